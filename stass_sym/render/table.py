"""The table of measures against properties: as a document, as Markdown and as CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Sequence
from functools import partial
from string import ascii_lowercase
from typing import Any

from ..analysis.table import PropertyTable
from ..engine.results import Result
from ..library.measure import Measure
from .document import Block, Heading, Inline, Math, Styled, Symbol, Table, pieces, separated
from .phrases import VACUOUS, near_miss, published, tables_meant, with_settings
from .terminal import inert, plain

MARKS = {
    "proved": Symbol("yes", r"\checkmark"),
    "refuted": Symbol("no", r"\times"),
    "unknown": Symbol("?", r"\text{?}"),
}
_COLUMNS = {
    "verdicts": ("holds_if", "scope", "checked_by", "vacuous", "negated"),
    "classes": ("classes", "proved_for"),
}
_ABSOLUTE = "absolute-"
_NEGATED = "a distance, for which lower is better, so the verdict is on its negation"


def _footnote(result: Any, like: Measure) -> Inline:
    if result.topic == "classes":
        from .classes import footnote

        return footnote(result)
    if result.vacuous:
        return VACUOUS
    if result.negation is not None:
        return ["a distance, for which lower is better: ", near_miss(result, like)]
    return "rests on z3" if result.checked_by == "z3" else near_miss(result, like)


def _notes(result: Result, like: Measure) -> list[Inline]:
    return [note for note in (_NEGATED * result.negated, _footnote(result, like)) if note]


def _like(table: PropertyTable) -> Measure:
    """Whose notation the footnotes are in: the first measure's or, if the user did not choose it, cells."""
    first = next(iter(table.reports.values())).measure
    return Measure(first, "confusion") if published(first) else first


def _key(table: PropertyTable) -> Inline:
    first: Any = next(iter(table.reports.values()))
    if first.topic == "classes":
        from .classes import covered

        meant = covered(first)
    else:
        meant = ["for all ", tables_meant(_like(table), first.over, first.condition, first)]
    key: list[Inline] = [Math(MARKS["proved"]), ": proved ", meant, "; "]
    key += [Math(MARKS["refuted"]), ": refuted by a counterexample"]
    if any(result.verdict == "unknown" for report in table.reports.values() for result in report):
        key += ["; ", Math(MARKS["unknown"]), ": neither"]
    return [*key, "."]


def _laid_out(
    table: PropertyTable,
    measures: Sequence[Inline],
    properties: dict[int, Inline],
    cell: Callable[[str, list[int]], Inline],
) -> tuple[Table, list[Inline]]:
    """The grid, and its footnotes in order. `cell` is given a verdict and the places of its footnotes."""
    lines = [[report[i] for i in properties] for report in table.reports.values()]
    side, top, like = measures, [*properties.values()], _like(table)
    if not table.transpose:
        lines, side, top = [list(line) for line in zip(*lines, strict=True)], top, [*side]
    notes: dict[str, tuple[int, Inline]] = {}

    def places(result: Result) -> list[int]:
        return [notes.setdefault(plain(x), (len(notes), x))[0] for x in _notes(result, like)]

    rows = [
        [name, *(cell(r.verdict, places(r)) for r in line)] for name, line in zip(side, lines, strict=True)
    ]
    return Table(["", *top], rows, "l" + "c" * len(top)), [note for _, note in notes.values()]


def _grid(table: PropertyTable) -> Table:
    def numbers(*places: int) -> Inline:
        """In one superscript, as 1 beside 2 would read as 12."""
        return Styled("superscript", ",".join(str(i + 1) for i in places)) if places else ""

    def cell(verdict: str, places: list[int]) -> Inline:
        return [Math(MARKS[verdict]), numbers(*places)]

    grid, notes = _laid_out(table, list(table.reports), dict(enumerate(table.properties)), cell)
    footnotes: list[Inline] = [[numbers(i), " ", note] for i, note in enumerate(notes)]
    return grid._replace(notes=[_key(table), *footnotes], in_print=partial(_printed, table))


def _letters(places: list[int]) -> Symbol:
    """Footnote marks, which are narrower as letters: a to z, then aa."""
    marks = ",".join(ascii_lowercase[i % 26] * (1 + i // 26) for i in places)
    return Symbol(marks and f"[{marks}]", marks and f"^{{{marks}}}")


def _proper_name(label: str, measure: Measure) -> str:
    entry = published(measure)
    return with_settings(entry.name if entry and label == entry.id else label, measure)


def _printed(table: PropertyTable) -> Table:
    """Narrow and short enough for eight measures and the core properties to share a page."""
    ids = table.properties
    names: dict[int, Inline] = {}
    for i, id in enumerate(ids):
        if table.transpose or id.removeprefix(_ABSOLUTE) not in set(ids) - {id}:
            names[i] = id
        if not table.transpose and _ABSOLUTE + id in ids:
            names[ids.index(_ABSOLUTE + id)] = [Math(Symbol("", r"\quad")), "absolute"]
    measures = [_proper_name(label, report.measure) for label, report in table.reports.items()]
    grid, notes = _laid_out(table, measures, names, lambda verdict, at: Math(MARKS[verdict], _letters(at)))
    absolute = " Absolute: the property above holds of the values, and not only of the ranking."
    key: Inline = [_key(table), absolute * any(name not in ids for name in names.values())]
    footnotes = separated(([Math(Symbol("", "{}"), _letters([i])), x] for i, x in enumerate(notes)), "; ")
    return grid._replace(notes=[key, [*footnotes, "."]] if notes else [key])


def describe(table: PropertyTable) -> list[Block]:
    return [Heading("Measures and their properties", 0), _grid(table)]


def _marked_down(content: Inline) -> str:
    def spell(piece: Any) -> str:
        if isinstance(piece, Math):
            text = piece.spelt("text")
            return text if piece.parts[0] in MARKS.values() else f"`{text}`"
        if isinstance(piece, Styled):
            return f"<sup>{piece.text}</sup>"
        return re.sub(r"[\\`*_\[\]<>|&$~#!@]", r"\\\g<0>", re.sub(r"\s", " ", piece))

    return "".join(map(spell, pieces(content)))


def markdown(table: PropertyTable) -> str:
    from tabulate import tabulate

    grid = _grid(table)
    header, *rows = [[_marked_down(cell) for cell in row] for row in (grid.header, *grid.rows)]
    align = ["left", *["center"] * (len(header) - 1)]
    text = tabulate(rows, header, "pipe", colalign=align, disable_numparse=True)
    return "\n\n".join([text, *map(_marked_down, grid.notes)]) + "\n"


def _in_csv(value: Any) -> str:
    words = " ".join(map(str, value)) if isinstance(value, list) else "true" if value is True else value
    return inert(str(words or ""))


def csv_text(table: PropertyTable) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    columns = _COLUMNS[next(iter(table.reports.values())).topic]
    writer.writerow(["measure", "property", "verdict", *columns])
    for name, report in table.reports.items():
        for r in report:
            cells = (name, r.id, r.verdict, *(getattr(r, column) for column in columns))
            writer.writerow(map(_in_csv, cells))
    return out.getvalue()
