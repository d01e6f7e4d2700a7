"""Checking an answer to `possible`: an argument about every measure, or a measure and its verdicts."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from typing import Any

from ..errors import InputError
from ..kernel.rules import Rejected
from ..kernel.terms import CONDITIONS
from ..kernel.theorems import Theorem
from ..library.measure import Measure
from ..library.selection import resolve
from ..logic import arguments
from ..logic.arguments import CONTRADICTION, EQUAL_TABLES, NO_EMPTY_MARGIN, Argument, Case, Use, has_no_gap
from ..logic.statements import Statement
from ..logic.tables import P
from ..syntax.printing import to_text
from .formats import fields, valid_result
from .packing import Unpacker
from .verification import REJECTED, Checked, Entry, _measure, _Replay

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


def _possible(file: _Replay, entry: Entry, measure: Measure) -> str | None:
    """Each result is an ordinary one of this measure, on 2x2 tables with no empty margin."""
    file = copy(file)
    file.measure, file.assume = measure, to_text(NO_EMPTY_MARGIN)
    wanted = [(p, "proved") for p in entry["having"]] + [(p, "refuted") for p in entry["lacking"]]
    results = list(map(valid_result, entry["results"]))
    if [(r.get("property"), r["verdict"]) for r in results] != wanted or any(
        r.get("negated") or "classes" in r for r in results
    ):
        raise Rejected("the results are not the verdicts asked for")
    if measure.parameters or not measure.term.free <= set(P):
        raise Rejected("the measure is not one function of a 2x2 table")
    if any(resolve(text, measure) != resolve(text) for text, _ in wanted):
        raise Rejected("the measure's notation changes what a property says")
    if Theorem(has_no_gap(measure.term).sequent("real"), file.rows.step(entry["defined"])).assumed:
        raise Rejected("that the measure has no gap rests on z3")
    found = [claim for result in results for claim in file.checked(result)]
    for claim in found:
        if claim.status == REJECTED:
            raise Rejected(f"{claim.property}: {claim.reason}")
    return next((claim.reason for claim in found if claim.reason), None)


def checked(file: _Replay, entry: Entry) -> Iterator[Checked]:
    is_possible = entry.get("verdict") == "possible"
    fields(entry, _POSSIBLE if is_possible else _IMPOSSIBLE, "an answer on all measures")
    if not all(isinstance(text, str) for text in (*entry["having"], *entry["lacking"])):
        raise InputError("a property is not given as text")
    if entry["verdict"] not in ("possible", "impossible") or file.assume or file.measure:
        raise InputError("an answer on all measures is possible or impossible, and its file assumes nothing")
    label = ", ".join([*entry["having"], *(f"not {text}" for text in entry["lacking"])])
    words = f"{entry['verdict']} on tables with no empty margin"
    if is_possible:
        measure = _measure(entry["measure"])
        yield file.attempt(
            label, f"{words}: f = {to_text(measure.term)}", lambda: _possible(file, entry, measure)
        )
    else:
        yield file.attempt(label, words, lambda: _impossible(file, entry))
