"""`screen`: check a long list of formulas on every core, as a stream of records."""

from __future__ import annotations

import json
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from hashlib import sha256
from itertools import chain, islice
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError
from ...kernel.terms import Term
from ...prover.budget import Clock
from ...prover.decide import FULL, SHORTLISTING, SIFTING, Schedule
from ...prover.examiner import Examiner
from ...prover.report import Report, assumed, require_a_value, valid_timeout
from ...prover.results import Result
from ...theory.measure import Measure
from ...theory.properties import CORE
from ...theory.selection import Asked, select
from ...theory.spaces import valid_over
from ...theory.statements import Property
from .grouping import Groups, sketch
from .listing import Line, lines
from .workers import Lost, spread, valid_jobs

Record = dict[str, Any]
VERSION = 1  # of the records
GRACE = 10  # seconds that a formula may overrun its properties' time limits before it is killed
MAX_RECORD = 10**7  # bytes
_OPENING = b'{"line": '


class _Screen(NamedTuple):
    """All that a line's record depends on."""

    properties: tuple[Property, ...]
    over: str
    condition: Term
    timeout: float
    notation: str | None
    undefined: str | None
    near_misses: bool
    fail_fast: bool
    group: bool

    def read(self, text: str) -> Measure:
        return Measure(text, self.notation, undefined=self.undefined)

    def _results(self, measure: Measure, methods: Schedule, timeout: float) -> Iterator[Result]:
        examiner = Examiner(
            measure, over=self.over, condition=self.condition, timeout=timeout, schedule=methods
        )
        for result in map(examiner.examine if self.near_misses else examiner.verdict, self.properties):
            yield result
            if self.fail_fast and result.verdict == "refuted":
                return

    def record(self, line: Line, thorough: bool) -> Record:
        if line.error or not line.text:
            return {"error": line.error or "There is no formula on this line."}
        try:
            require_a_value(measure := self.read(line.text), self.timeout)
        except InputError as error:
            return {"error": str(error)}
        clock = Clock(self.timeout)
        results = list(self._results(measure, FULL if thorough else SIFTING, self.timeout))
        verdicts = {result.verdict for result in results}
        may_yet_pass = "unknown" in verdicts and "refuted" not in verdicts
        if may_yet_pass and not thorough and clock.left >= self.timeout / 2:
            results = list(self._results(measure, SHORTLISTING, clock.left))
        record = Report(measure, self.over, self.condition, tuple(results)).to_dict()
        record["passed"] = all(result.verdict == "proved" for result in results)
        return record | ({"sketch": sketch(measure)} if self.group and record["passed"] else {})


def _earlier(path: Path, todo: Iterator[Line], run: str) -> Iterator[Record]:
    """The records of an interrupted run, each matched with its line. One that was cut short is removed."""
    with path.open("r+b") as file:
        for written in iter(lambda: file.readline(MAX_RECORD), b""):
            if not written.endswith(b"\n") and _OPENING.startswith(written[: len(_OPENING)]):
                file.truncate(file.tell() - len(written))
                return
            try:
                record = json.loads(written) if written.startswith(_OPENING) else {}
            except (ValueError, RecursionError):
                record = {}
            if "run" not in record:
                cause = "something other than a screen's records"
            elif record["run"] != run:
                cause = "a screen with other properties or options"
            elif (line := next(todo, None)) is None or not _label(line).items() <= record.items():
                cause = f"a screen of other formulas, from line {record['line']} on"
            else:
                yield record
                continue
            raise InputError(
                f"{path} holds {cause}, so it cannot be resumed. Name another file, or remove it."
            )


def _label(line: Line) -> Record:
    return {"line": line.number, "input": line.text} | ({"name": line.name} if line.name else {})


def _records(
    task: _Screen, thorough: bool, todo: Iterator[Line], output: Path | None, jobs: int, scheduler: str | None
) -> Generator[Record, None, None]:
    run = f"{VERSION}-{sha256(repr(task).encode()).hexdigest()[:8]}" + "-thorough" * thorough
    # No measure has every core property, so a screen for them all is read for its verdicts.
    work = partial(task.record, thorough=thorough or set(CORE.values()) <= set(task.properties))
    groups = Groups(task.read, task.over, task.timeout)
    if output and output.is_file():
        for record in _earlier(output, todo, run):
            if record.get("group") == record["line"]:
                groups.start(record["sketch"], record["line"], record["input"])
            yield record
    limit = None if task.timeout == inf else task.timeout * len(task.properties) + GRACE
    with ExitStack() as stack:
        file = output and stack.enter_context(output.open("ab", buffering=0))
        for line, found in stack.enter_context(closing(spread(work, todo, limit, jobs, scheduler))):
            found = {"error": f"No verdict: {found.reason}."} if isinstance(found, Lost) else found
            record = _label(line) | found | _label(line) | {"run": run}
            if "sketch" in record:
                record["group"] = groups.place(record["sketch"], line.number, line.text)
            if file:
                file.write(json.dumps(record).encode() + b"\n")
            yield record


def screen(
    formulas: str | PathLike[str] | Iterable[Any],
    properties: Iterable[Asked] | Asked | None = None,
    over: str = "whole",
    timeout: float | None = 10,
    *,
    sets: Iterable[str] | str = (),
    assume: str | None = None,
    notation: str | None = None,
    undefined: Any = None,
    near_misses: bool = False,
    fail_fast: bool = False,
    group: bool = False,
    thorough: bool = False,
    output: str | PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Record, None, None]:
    """Yield a record for each formula, in order: its report as `check` gives it, or an "error".

    `formulas` is a file's path, or any iterable of formulas or of (name, formula) pairs. The work is done as
    the records are read. `fail_fast` leaves a formula at its first refuted property, and `group` sorts
    those that pass by ranking. `thorough` adds the slow methods, which settle a few more claims. `output`
    is a JSON Lines file to write, or to resume. `jobs` is the number of local processes, and `scheduler`
    the address of a Dask cluster to use instead.
    """
    example = Measure("1", notation, undefined=undefined)  # so that bad options are refused at once
    chosen = tuple(select(properties, sets, None))
    settings = valid_over(over), assumed(assume), float(valid_timeout(timeout)), notation
    task = _Screen(chosen, *settings, example.to_dict()["undefined"], near_misses, fail_fast, group)
    todo = lines(formulas)
    todo = chain([*islice(todo, 1)], todo)
    return _records(
        task, thorough, todo, None if output is None else Path(output), valid_jobs(jobs), scheduler
    )
