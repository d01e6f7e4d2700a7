"""The lines that open a report: the range, the value at chance, and a known measure."""

from __future__ import annotations

from typing import Any

from ..analysis.summary import Known, Summary
from ..library.catalogue import meanings
from ..logic.tables import P
from ..syntax.reading import read, read_condition
from .document import Block, Inline, Math, Paragraph, Symbol, separated
from .phrases import on_z3

_TP, _FP, _FN, _TN = P.cells.values()
_INDEPENDENT = Math(_TP * _TN, " = ", _FP * _FN)
_RELATIONS = {
    "identical": "Equals {} on tables with both classes",
    "same-ranking": "Ranks like {} at fixed class sizes",
    "reversed-ranking": "Ranks in reverse of {} at fixed class sizes",
}


def _number(value: int | str) -> Math:
    if str(value).endswith("infinity"):
        return Math("-" * str(value).startswith("-"), Symbol("infinity", r"\infty"))
    return Math(read(str(value), "confusion").term)


def _table(cells: dict[str, int | str]) -> Math:
    return Math("(", *separated(map(_number, cells.values()), ","), ")")


def _bound(bound: dict[str, Any], side: str) -> Inline:
    if bound["kind"] == "unbounded":
        return f"no {side} bound"
    value, just = _number(bound["value"]), bound.get("just_where")
    words: Inline
    if bound["kind"] != "reached":
        name = "infimum " if side == "lower" else "supremum "
        words = [name, value, ", never reached" * (bound["kind"] == "approached")]
    elif just == "everywhere":
        words = [value, " wherever defined"]
    else:
        where: Inline = [" where ", Math(read_condition(just, "confusion"))] if just else []
        name = "minimum " if side == "lower" else "maximum "
        words = [name, value, where or [", as at ", _table(bound["at"])]]
    return [words, on_z3(bound.get("checked_by"))]


def _chance(found: dict[str, Any]) -> Inline:
    if found["kind"] == "varies":
        return "not constant (one-class tables included)"
    value = _number(found["value"]) if found["kind"] == "constant" else "undefined"
    return [value, on_z3(found.get("checked_by"))]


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
    if found := summary.edges:
        bounds = [
            _bound(found[side], side) for side in ("lower", "upper") if found[side]["kind"] != "unknown"
        ]
        bounds = bounds[:1] if found["lower"].get("just_where") == "everywhere" else bounds
        lines += [["Range: ", separated(bounds, "; "), "."]] if bounds else []
        if (chance := found["at_independence"])["kind"] != "unknown":
            lines.append(["At chance (", _INDEPENDENT, "): ", _chance(chance), "."])
    lines += [_known(summary.known)] if summary.known else []
    return [Paragraph(line) for line in lines]
