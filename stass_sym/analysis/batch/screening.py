"""`screen`: check a long list of formulas on every core, as a stream of records."""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import lru_cache, partial
from itertools import chain, islice
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.budget import Allowance, Clock
from ...engine.decide import FULL, PROOF, SEARCH, SHORTLISTING, SIFTING, Schedule
from ...engine.examiner import Examiner
from ...engine.results import Result
from ...errors import InputError
from ...kernel.terms import Term
from ...library.measure import Measure, on_trust, refuse_if_undefined
from ...library.properties import CORE
from ...library.selection import Asked, select
from ...logic.spaces import valid_over
from ...logic.statements import Property
from ...outputs import ADVICE, is_input, replacing
from ..report import Report, assumed, require_a_value, valid_timeout
from .failing_fast import refuting, until_one_fails
from .grouping import Groups, sketch
from .listing import Line, lines
from .records import MAX_RECORD, Record, decoded, encoded, judged, needs_proving_again, runs
from .workers import Lost, spread, valid_jobs

GRACE = 10  # seconds that a formula may overrun its properties' time limits before it is killed
REMEMBERED = 4096  # formulas whose records a process keeps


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

    def _drops(self, results: list[Result]) -> bool:
        """Whether the last is refuted, or has no instance, and that ends the work."""
        return self.fail_fast and results[-1].verdict != "unknown" and not results[-1]

    def _results(self, measure: Measure, thorough: bool) -> list[Result]:
        """Each schedule goes on from where the last stopped. All draw on one time limit for each property."""
        examiner = Examiner(measure, over=self.over, condition=self.condition, timeout=self.timeout)
        allowances = [Allowance(self.timeout) for _ in self.properties]

        def result(definition: Property, schedule: Schedule, clock: Clock) -> Result:
            with clock.overall():
                return examiner.result(definition, self.near_misses, schedule=schedule)

        def under(schedule: Schedule) -> list[Result]:
            results: list[Result] = []
            for definition, allowance in zip(self.properties, allowances, strict=True):
                results.append(allowance.spend(result, definition, schedule))
                if self._drops(results):
                    return [found for found in results if found.verdict != "unknown"]
            return results

        require = partial(refuse_if_undefined, measure.term, measure.ranges, measure.notation)
        for schedule in refuting(require, self.near_misses) if self.fail_fast else ():
            if self._drops(results := under(schedule)):
                return results
        require()
        require_a_value(measure, self.timeout)
        if thorough:
            return under(FULL)
        results = under(until_one_fails(SIFTING, SEARCH) if self.fail_fast else SIFTING)
        verdicts = {result.verdict for result in results}
        if "refuted" in verdicts or "unknown" not in verdicts:
            return results
        may_pass = all(result.has_instance for result in results)
        return under(until_one_fails(SHORTLISTING, PROOF, may_pass) if self.fail_fast else SHORTLISTING)

    def record(self, line: Line, thorough: bool) -> Record:
        if line.error or not line.text:
            return {"error": line.error or "There is no formula on this line."}
        return json.loads(self._written(line.text, thorough))

    @lru_cache(REMEMBERED)  # noqa: B019
    def _written(self, text: str, thorough: bool) -> str:
        """Generated formulas often repeat. Text is kept, so that no two records share a part."""
        return json.dumps(self._record(text, thorough))

    def _record(self, text: str, thorough: bool) -> Record:
        try:
            results = self._results(measure := on_trust(partial(self.read, text)), thorough)
        except InputError as error:
            return {"error": str(error)}
        report = Report(measure, self.over, self.condition, tuple(results))
        record = judged(report.to_dict(gaps=not self._drops(results)))
        return record | ({"sketch": sketch(measure)} if self.group and record["passed"] else {})


def _earlier(
    path: Path, todo: Iterator[Line], marks: list[str], groups: Groups, work: Callable[[Line], Record]
) -> Generator[Record, None, list[Line]]:
    """The records of an interrupted run, each matched with its line.

    One that was cut short is removed, and its line is returned. One that says less than this version would,
    or more than is so, is corrected in the file too.
    """
    again, is_outdated, redone = [], False, {}
    with path.open("r+b") as file:
        for written in iter(lambda: file.readline(MAX_RECORD), b""):
            line = next(todo, None)
            if line and not written.endswith(b"\n"):
                opening = encoded(_label(line))[:-2]
                if opening.startswith(written[: len(opening)]):
                    file.truncate(file.tell() - len(written))
                    again.append(line)
                    break
            if not (record := decoded(written)):
                cause = "something other than a screen's records"
            elif record["run"] not in marks:
                cause = "a screen with other properties or options"
            elif line is None or not _label(line).items() <= record.items():
                cause = f"a screen of other formulas, from line {record['line']} on"
            else:
                if needs_proving_again(record):
                    group = {key: record[key] for key in ("sketch", "group") if key in record}
                    record = _label(line) | work(line) | _label(line) | {"run": marks[0]}
                    record.pop("sketch", None)
                    record = redone[written] = record | (group if record.get("passed") else {})
                is_outdated |= record != json.loads(written)
                if record.get("group") == line.number:
                    groups.start(record["sketch"], line.number, line.text)
                yield record
                continue
            raise InputError(f"{path} holds {cause}, so it cannot be resumed. {ADVICE}")
    if is_outdated:
        with replacing(path) as scratch, scratch.open("wb") as new, path.open("rb") as old:
            new.writelines(encoded(redone.get(written) or decoded(written)) for written in old)
    return again


def _label(line: Line) -> Record:
    return {"line": line.number, "input": line.text} | ({"name": line.name} if line.name else {})


def _records(
    task: _Screen,
    thorough: bool,
    todo: Iterator[Line],
    output: Path | None,
    force: bool,
    jobs: int,
    scheduler: str | None,
) -> Generator[Record, None, None]:
    marks = runs(task, thorough)
    # No measure has every core property, so a screen for them all is read for its verdicts.
    work = partial(task.record, thorough=thorough or set(CORE.values()) <= set(task.properties))
    groups = Groups(task.read, task.over, task.timeout)
    if output and output.is_file() and not force:
        todo = chain((yield from _earlier(output, todo, marks, groups, work)), todo)
    limit = None if task.timeout == inf else task.timeout * len(task.properties) + GRACE
    with ExitStack() as stack:
        file = output and stack.enter_context(output.open("wb" if force else "ab", buffering=0))
        for line, found in stack.enter_context(closing(spread(work, todo, limit, jobs, scheduler))):
            found = {"error": f"No verdict: {found.reason}."} if isinstance(found, Lost) else found
            record = _label(line) | found | _label(line) | {"run": marks[0]}
            if "sketch" in record:
                record["group"] = groups.place(record["sketch"], line.number, line.text)
            if file:
                file.write(encoded(record))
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
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Record, None, None]:
    """Yield a record for each formula, in order: its report as `check` gives it, or an "error".

    `formulas` is a file's path, or any iterable of formulas or of (name, formula) pairs. The work is done as
    the records are read. `fail_fast` leaves a formula once it cannot pass, and `group` sorts
    those that pass by ranking. `thorough` adds the slow methods, which settle a few more claims. `output`
    is a JSON Lines file to write or to resume, or with `force` to start afresh. `jobs` is the number of
    local processes, and `scheduler` the address of a Dask cluster to use instead.
    """
    example = Measure("1", notation, undefined=undefined)  # so that bad options are refused at once
    chosen = tuple(select(properties, sets, None))
    settings = valid_over(over), assumed(assume), float(valid_timeout(timeout)), notation
    task = _Screen(chosen, *settings, example.to_dict()["undefined"], near_misses, fail_fast, group)
    todo = lines(formulas, notation)
    todo = chain([*islice(todo, 1)], todo)
    path = None if output is None else Path(output)
    if force and path and isinstance(formulas, str | PathLike) and is_input(path, formulas):
        raise InputError(f"Writing to {path} would destroy the formulas. Name another file.")
    return _records(task, thorough, todo, path, force, valid_jobs(jobs), scheduler)
