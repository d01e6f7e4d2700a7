"""The lines that open a report: the range, the value at chance, and a known measure."""

from __future__ import annotations

from typing import Any

from ..analysis.ranges.bounds import Bound, Independence, checked_by
from ..analysis.ranges.extremes import Extreme
from ..analysis.summary import Known, Summary
from ..calculation.simplify import simplified
from ..kernel.terms import TRUE, as_term
from ..library.catalogue import meanings
from ..logic.tables import P
from .document import Block, Inline, Math, Paragraph, separated
from .phrases import on_z3

_TP, _FP, _FN, _TN = P.cells.values()
_INDEPENDENT = Math(_TP * _TN, " = ", _FP * _FN)
_RELATIONS = {
    "identical": "Equals {} on tables with both classes",
    "same-ranking": "Ranks like {} at fixed class sizes",
    "reversed-ranking": "Ranks in reverse of {} at fixed class sizes",
}


def _number(value: Any) -> Math:
    term = as_term(value)
    return Math(term if term.op == "num" else simplified(term))


def _bound(bound: Bound, best: Extreme) -> Inline:
    if bound.kind == "unbounded":
        return f"no {'upper' if bound.side > 0 else 'lower'} bound"
    value = _number(best.value)
    words: Inline
    if bound.kind != "reached":
        words = [
            "supremum " if bound.side > 0 else "infimum ",
            value,
            ", never reached" * (bound.kind == "approached"),
        ]
    elif bound.where is TRUE:
        words = [value, " wherever defined"]
    else:
        table = Math("(", *separated(map(Math, best.cells), ","), ")")
        where: Inline = [", as at ", table] if bound.where is None else [" where ", Math(bound.where)]
        words = ["maximum " if bound.side > 0 else "minimum ", value, where]
    return [words, on_z3(checked_by(*bound.results))]


def _chance(found: Independence) -> Inline:
    if found.kind == "varies":
        return "not constant (one-class tables included)"
    return ["undefined" if found.value is None else _number(found.value), on_z3(checked_by(*found.results))]


def _known(known: Known) -> Inline:
    entry = known.entry
    name = entry.name if meanings(entry.name) == [entry] else f"{entry.name} ({entry.id})"
    return [
        _RELATIONS[known.relation].format(name),
        ", where both are defined",
        on_z3(known.checked_by),
        ".",
    ]


def describe(summary: Summary) -> list[Block]:
    lines: list[Inline] = []
    if summary.edges:
        lower, upper, chance = summary.edges
        sides = (lower,) if lower.where is TRUE else (lower, upper)
        bounds = [_bound(bound, bound.best) for bound in sides if bound.best and bound.kind != "unknown"]
        lines += [["Range: ", separated(bounds, "; "), "."]] if bounds else []
        if chance.kind != "unknown":
            lines.append(["At chance (", _INDEPENDENT, "): ", _chance(chance), "."])
    lines += [_known(summary.known)] if summary.known else []
    return [Paragraph(line) for line in lines]
