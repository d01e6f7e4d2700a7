"""Checking an answer to `possible`: an argument about every measure, or a measure and its verdicts."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..kernel.exact import Undecided
from ..kernel.normal import TooLarge
from ..kernel.rules import Rejected
from ..kernel.terms import CONDITIONS
from ..kernel.theorems import Theorem
from ..library.selection import resolve
from ..logic import arguments
from ..logic.arguments import CONTRADICTION, EQUAL_TABLES, NO_EMPTY_MARGIN, Argument, Case, Use
from ..logic.statements import Statement
from ..syntax.printing import to_text
from . import verification
from .formats import fields
from .packing import Unpacker

if TYPE_CHECKING:
    from .verification import Checked, Entry, _Replay

_QUESTION = {"having": list, "lacking": list, "verdict": str}
_IMPOSSIBLE = _QUESTION | {"arguments": list}
_POSSIBLE = _QUESTION | {"measure": dict, "defined": int, "results": list}
_ARGUMENT = {"cases": list, "cover": int}
_CASE = {"if": int, "uses": list, "steps": list}


def statements(texts: list[str]) -> list[Statement]:
    """Those that a use may name by position."""
    return [EQUAL_TABLES, *(statement for text in texts for statement in resolve(text).statements)]


def _use(row: Any, known: list[Statement], rows: Unpacker) -> Use:
    match row:
        case [int(position), *values] if 0 <= position < len(known):
            return Use(known[position], tuple(map(rows.quantity, values)))
    raise InputError(f"{row!r:.60} is not a well-formed use of a property")


def _case(saved: Any, known: list[Statement], rows: Unpacker) -> Case:
    if (condition := rows.term(fields(saved, _CASE, "a case")["if"])).op not in CONDITIONS:
        raise InputError("a number stands for the condition of a case")
    uses = tuple(_use(row, known, rows) for row in saved["uses"])
    return Case(condition, uses, tuple(map(rows.step, saved["steps"])))


def _impossible(file: _Replay, entry: Entry) -> None:
    """The properties contradict each other, or imply one that is to be lacked."""
    known = statements(entry["having"])
    goals = statements(entry["lacking"])[1:] or [CONTRADICTION]
    if len(entry["arguments"]) != len(goals):
        raise Rejected("there is not one argument for each statement to be shown")
    for goal, saved in zip(goals, entry["arguments"], strict=True):
        cases = tuple(_case(c, known, file.rows) for c in fields(saved, _ARGUMENT, "an argument")["cases"])
        arguments.check(Argument(goal, cases, file.rows.step(saved["cover"])), known, file.over)


def _possible(file: _Replay, entry: Entry) -> str | None:
    """`file` is of the entry's measure, on tables with no empty margin."""
    assert file.measure is not None
    wanted = [(p, "proved") for p in entry["having"]] + [(p, "refuted") for p in entry["lacking"]]
    results = [r if isinstance(r, dict) and not r.get("negated") else {} for r in entry["results"]]
    if [(r.get("property"), r.get("verdict")) for r in results] != wanted or file.measure.parameters:
        raise Rejected("the results are not the verdicts asked for, on one measure")
    if any(resolve(text, file.measure) != resolve(text) for text, _ in wanted):
        raise Rejected("the measure's notation changes what a property says")
    if Theorem(
        arguments.has_no_gap(file.measure.term).sequent("real"), file.rows.step(entry["defined"])
    ).assumed:
        raise Rejected("that the measure has no gap rests on z3")
    found = [claim for result in results for claim in file.checked(result)]
    for claim in found:
        if claim.status == verification.REJECTED:
            raise Rejected(f"{claim.property}: {claim.reason}")
    return next((claim.reason for claim in found if claim.reason), None)


def checked(file: _Replay, entry: Entry) -> Iterator[Checked]:
    is_possible = entry.get("verdict") == "possible"
    fields(entry, _POSSIBLE if is_possible else _IMPOSSIBLE, "an answer on all measures")
    if not all(isinstance(text, str) for text in (*entry["having"], *entry["lacking"])):
        raise InputError("a property is not given as text")
    if entry["verdict"] not in ("possible", "impossible") or file.assume or file.measure:
        raise InputError(
            "an answer on all measures is possible or impossible, in a file that assumes nothing"
        )
    label = ", ".join([*entry["having"], *(f"not {text}" for text in entry["lacking"])])
    words = f"{entry['verdict']} on tables with no empty margin"
    try:
        if is_possible:
            file = copy(file)
            file.measure, file.assume = verification._measure(entry["measure"]), to_text(NO_EMPTY_MARGIN)
            words += f": f = {to_text(file.measure.term)}"
        gap = _possible(file, entry) if is_possible else _impossible(file, entry)  # type: ignore[func-returns-value]
        status, reason = (verification.NOT_REPLAYED, gap) if gap else (verification.CONFIRMED, None)
    except Rejected as error:
        status, reason = verification.REJECTED, str(error)
    except (TooLarge, Undecided, OverflowError, RecursionError):
        status, reason = verification.REJECTED, "it is past the kernel's limits"
    yield verification.Checked(label, words, status, reason)
