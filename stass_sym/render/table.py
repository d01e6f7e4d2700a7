"""The table of measures against properties: as a document, as Markdown and as CSV."""

from __future__ import annotations

import csv
import io
import re
from typing import Any

from ..analysis.table import PropertyTable
from ..engine.results import Result
from ..library.measure import Measure
from .document import Block, Heading, Inline, Math, Styled, Symbol, Table, pieces
from .phrases import near_miss, tables_meant
from .terminal import inert, plain

MARKS = {
    "proved": Symbol("yes", r"\checkmark"),
    "refuted": Symbol("no", r"\times"),
    "unknown": Symbol("?", r"\text{?}"),
}
_NEGATED = "a distance, for which lower is better, so the verdict is on its negation"


def _footnote(result: Result, like: Measure) -> Inline:
    if result.vacuous:
        return "vacuous: no instance has every value defined"
    if result.negation is not None:
        return ["a distance, for which lower is better: ", near_miss(result, like)]
    return "rests on z3" if result.checked_by == "z3" else near_miss(result, like)


def _grid(table: PropertyTable) -> Table:
    first = next(iter(table.reports.values()))
    lines = [list(report) for report in table.reports.values()]
    side, top = list(table.reports), table.properties
    if not table.transpose:
        lines, side, top = [list(line) for line in zip(*lines, strict=True)], top, side
    notes: dict[str, tuple[Styled, Inline]] = {}

    def cell(result: Result) -> Inline:
        mark = Math(MARKS[result.verdict])
        own = filter(None, (_NEGATED * result.negated, _footnote(result, first.measure)))
        return [
            mark,
            *(notes.setdefault(plain(x), (Styled("superscript", str(len(notes) + 1)), x))[0] for x in own),
        ]

    rows = [[name, *map(cell, line)] for name, line in zip(side, lines, strict=True)]
    meant = tables_meant(first.measure, first.over, first.condition, first)
    key: list[Inline] = [Math(MARKS["proved"]), ": proved for all ", meant, "; "]
    key += [Math(MARKS["refuted"]), ": refuted by a counterexample"]
    if any(result.verdict == "unknown" for line in lines for result in line):
        key += ["; ", Math(MARKS["unknown"]), ": neither"]
    footnotes: list[Inline] = [[label, " ", note] for label, note in notes.values()]
    return Table(["", *top], rows, "l" + "c" * len(top), notes=[[*key, "."], *footnotes])


def describe(table: PropertyTable) -> list[Block]:
    return [Heading("Measures and their properties", 0), _grid(table)]


def _marked_down(content: Inline) -> str:
    def spell(piece: Any) -> str:
        if isinstance(piece, Math):
            text = piece.spelt("text")
            return text if piece.parts[0] in MARKS.values() else f"`{text}`"
        if isinstance(piece, Styled):
            return f"<sup>{piece.text}</sup>"
        return re.sub(r"[\\`*_\[\]<>|&$~#!@]", r"\\\g<0>", piece)

    return "".join(map(spell, pieces(content)))


def markdown(table: PropertyTable) -> str:
    from tabulate import tabulate

    grid = _grid(table)
    header, *rows = [[_marked_down(cell) for cell in row] for row in (grid.header, *grid.rows)]
    align = ["left", *["center"] * (len(header) - 1)]
    text = tabulate(rows, header, "pipe", colalign=align, disable_numparse=True)
    return "\n\n".join([text, *map(_marked_down, grid.notes)]) + "\n"


def csv_text(table: PropertyTable) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(
        ["measure", "property", "verdict", "holds_if", "scope", "checked_by", "vacuous", "negated"]
    )
    for name, report in table.reports.items():
        for r in report:
            flags = ("true" * flag for flag in (r.vacuous, r.negated))
            cells = (name, r.id, r.verdict, r.holds_if, r.scope, r.checked_by, *flags)
            writer.writerow([inert(cell or "") for cell in cells])
    return out.getvalue()
