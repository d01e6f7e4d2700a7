"""Checks a saved result on K classes. Its claims are rebuilt from what a reader of the file sees.

A proof for every K is the lines of `logic/summation.py`. A proof at one K may instead be a kernel proof for
each choice of the named classes. A counterexample has the counts from which its matrices are made.
"""

from __future__ import annotations

from itertools import islice
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel.exact import Evaluation
from ..kernel.rules import Rejected, Step
from ..kernel.terms import FALSE
from ..kernel.theorems import Theorem
from ..library.matrix_measure import MatrixMeasure
from ..library.matrix_properties import MATRIX_PROPERTIES, MatrixStatement, claims_of, condition_on
from ..library.measure import Measure
from ..logic.assignments import read_number
from ..logic.claims import Assignment, Claim
from ..logic.matrices import MAX_CLASSES, MatrixClaim, Placing
from ..logic.summation import RULES, GeneralTheorem, Line
from .formats import fields
from .packing import Unpacker

_SUBJECTS: dict[str, Any] = dict.fromkeys(("property", "statement", "diagonal", "independent"), str)
_SUBJECTS["same_ranking"] = list
_EVIDENCE: dict[str, dict[str, Any]] = {
    "proved": {"proofs": list, "vacuous": bool | None},
    "refuted": {"counterexample": dict, "instance": dict},
    "unknown": {},
}
_INSTANCE = {"comparison": int, "named": list, "permutation": list, "counts": dict}
Shown = list[tuple[Claim, Theorem | Assignment]]  # the ordinary claims that were confirmed, and by what


class Saved(NamedTuple):
    label: str
    words: str
    claims: list[MatrixClaim]
    size: int | None


def subject(entry: dict[str, Any], measure: Measure | None, assume: str | None) -> Saved:
    if (verdict := entry.get("verdict")) not in ("proved", "refuted", "unknown"):
        raise InputError("a result's verdict is not proved, refuted or unknown")
    key = next((key for key in _SUBJECTS if key in entry), "property")
    fields(
        entry, {key: _SUBJECTS[key], "classes": int | str, "verdict": str} | _EVIDENCE[verdict], "a result"
    )
    if (size := entry["classes"]) not in ("all", *range(2, MAX_CLASSES + 1)):
        raise InputError(f'"classes" is "all", or a number from 2 to {MAX_CLASSES}')
    words = verdict + " vacuously" * bool(entry.get("vacuous"))
    words += " for every K" if size == "all" else f" for K = {size}"
    if key != "property":
        definition, _, formulas, _ = MatrixStatement.from_saved(key, entry[key])
    elif isinstance(measure, MatrixMeasure) and entry[key] in MATRIX_PROPERTIES:
        definition, formulas = MATRIX_PROPERTIES[entry[key]], (measure.formula,)
    else:
        raise InputError("a result on K classes needs a measure and a property on K classes")
    claims = map(MatrixClaim.of, claims_of(definition, formulas, condition_on(assume)))
    return Saved(definition.id, words, list(claims), None if size == "all" else size)


def counterexample(entry: dict[str, Any], saved: Saved) -> Shown:
    at = fields(entry["instance"], _INSTANCE, "an instance")
    if saved.size is None or at["comparison"] not in range(len(saved.claims)):
        raise InputError("a counterexample is to one comparison, at one K")
    claim, classes = saved.claims[at["comparison"]], list(range(1, saved.size + 1))
    named, order = at["named"], at["permutation"]
    if not (
        all(type(i) is int and i in classes for i in (*named, *order))
        and len(set(named)) == len(named) == len(claim.named)
        and sorted(order) == classes * claim.is_permuted
    ):
        raise Rejected("the classes that it names are not distinct classes")
    fixed = claim.at(placing := Placing(saved.size, tuple(named), tuple(order)))
    variables = {v.value: v for v in fixed.statement.space.variables}
    counts = fields(at["counts"], dict.fromkeys(variables, int), "an instance's counts")
    values = {v: read_number(counts[name]) for name, v in variables.items()}
    rows = [[[Evaluation(values).value(x) for x in row] for row in matrix] for matrix in claim.rows(placing)]
    if entry["counterexample"] != {"matrices": rows} or not fixed.fails_at(values, "whole"):
        raise Rejected("the claim does not fail at the counterexample")
    return [(fixed, values)]


def _line(row: Any, rows: Unpacker) -> Line:
    match row:
        case [str(rule), int(depth), about, list(given), list(opaque), proof] if rule in RULES:
            term = rows.on_matrices(
                about, "x" if rule in ("bound", "evaluate", "exchange", "reorder") else "c"
            )
            facts = tuple(rows.on_matrices(x, "c" if rule == "deduce" else "x") for x in given)
            unknowns = tuple(rows.on_matrices(x, "x") for x in opaque)
            return Line(rule, depth, term, facts, unknowns, None if proof is None else rows.step(proof))
    raise InputError(f"{row!r:.60} is not a well-formed line")


def _theorem(claim: Claim, step: Step) -> Theorem:
    """A proof for real counts covers whole ones, but its steps need not fit their sequent."""
    try:
        return Theorem(claim.sequent("real"), step)
    except Rejected:
        return Theorem(claim.sequent("whole"), step)


def proof(entry: dict[str, Any], saved: Saved, rows: Unpacker) -> Shown:
    if len(entry["proofs"]) != len(saved.claims):
        raise Rejected("there is not one proof for each comparison of the property")
    shown: Shown = []
    is_written_out = True
    for claim, found in zip(saved.claims, entry["proofs"], strict=True):
        claim = claim._replace(conclusion=FALSE) if entry.get("vacuous") else claim
        if isinstance(found, dict) and "lines" in found:
            GeneralTheorem(
                claim, [_line(row, rows) for row in fields(found, {"lines": list}, "a proof")["lines"]]
            )
            is_written_out = False
            continue
        steps = fields(found, {"steps": list}, "a proof")["steps"]
        placings = list(islice(claim.placings(saved.size or 0), len(steps) + 1))
        if saved.size is None or len(placings) != len(steps):
            raise Rejected("the proof does not cover the classes stated")
        for fixed, step in zip(map(claim.at, placings), steps, strict=True):
            if (theorem := _theorem(fixed, rows.step(step))).assumed:
                raise Rejected("the proof is left to z3")
            shown.append((fixed, theorem))
    return shown if is_written_out else []
