"""Which column of a table holds the formulas, and which their names.

A name may be the catalogue's, and a formula cut at a comma may still be one. So the cells are read, not
only the header, and a row or a table that has two readings is refused.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ...errors import InputError
from ...library import catalogue
from ...syntax.markup import bare
from ...syntax.reading import read
from .markers import unmarked

SEPARATORS = "\t,;|"
MAX_TITLE = 50  # lines down to the header
_FORMULA = ("formula", "formulas", "formulae", "expression", "expr", "equation")
_DEFINITION = ("definition", "definitions")  # which may be in words
_NAME = ("name", "names", "id", "label", "measure", "measures", "metric", "coefficient")
_NOTES = ("", "#", "no", "source", "reference", "author", "year", "field", "note", "notes", "comment")
_HEADINGS = {*_FORMULA, *_DEFINITION, *_NAME, *_NOTES} - {""}
_OPERATOR = re.compile(r"[+*/^\\×÷√·−]|\s-\s|\b[a-z]{1,3}-[a-z]{1,3}\b")
_NUMBER = re.compile(r"[-+]?[\d.]+(?:e[-+]?\d+)?")


class Kind(IntEnum):
    """What a cell looks like, from the least like a formula to the most."""

    OTHER = 0
    CATALOGUED = 1
    DOUBTFUL = 2  # a lone cell's name, or a formula with a fault
    FORMULA = 3


@lru_cache(1024)
def kind_of(cell: str, notation: str | None) -> Kind:
    text = bare(unmarked(cell.strip())).strip()
    if not re.search(r"[^\W\d]", text) or re.match(r"(?i)n/a$|https?:|doi\b|www\.", text):
        return Kind.OTHER
    if catalogue.meanings(text):
        return Kind.CATALOGUED
    try:
        read(text, notation, ())
    except InputError:
        return Kind.DOUBTFUL if _OPERATOR.search(text) else Kind.OTHER
    return Kind.DOUBTFUL if text.isalnum() else Kind.FORMULA


def _cells(text: str, separator: str) -> list[str]:
    """A separator within brackets, as in max(tp, fp), parts nothing. Empty cells at the end are dropped."""
    text = text if separator == "\t" else text.strip()
    parts = next(
        csv.reader([text], delimiter=separator, skipinitialspace=True, strict=text.count('"') % 2 > 0)
    )
    cells: list[str] = []
    opened: list[int] = []  # the cell of each bracket that is still open
    for part in parts:
        cells.append(part)
        for bracket in re.findall(r"[][(){}]", part) if separator != "\t" else ():
            if bracket in "([{":
                opened.append(len(cells) - 1)
            elif opened:
                first = opened.pop()
                cells[first:] = [separator.join(cells[first:])]
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]


def _grid(texts: Sequence[str], separator: str) -> list[list[str]]:
    return [_cells(text + '"' * (text.count('"') % 2), separator) for text in texts]


def _at(cells: Sequence[str], column: int) -> str:
    return cells[column] if 0 <= column < len(cells) else ""


def _may_be_decimal(left: str, right: str, text: str) -> bool:
    """Whether the comma between two cells could be that of 0,5."""
    return bool(
        re.search(r"(?:^|[^\w. ]|\belse) *\d+$", left)
        and re.match(r"\d+(?![\d.])", right)
        and f"{left},{right}" in text
    )


class Layout(NamedTuple):
    separator: str
    header: int | None  # its place among the lines
    width: int
    formula: int
    name: int | None
    numeric: frozenset[int]  # the columns that some rows show to be of numbers
    notation: str | None

    def split(self, text: str) -> tuple[str, str | None] | None:
        """A row's formula and name, or None if it is empty or a rule."""
        try:
            cells = _cells(text, self.separator)
        except csv.Error:
            raise InputError("A quote is left open. Keep each row on one line.") from None
        if all(re.fullmatch(r"(:?--+:?)?", cell) for cell in cells):
            return None
        if len(cells) > self.width:
            if self.formula < self.width - 1:
                raise InputError("There are too many cells. Put the formula in quotes.")
            cells[self.formula :] = [self.separator.join(cells[self.formula :])]
        self._require_whole(cells, text)
        formula = _at(cells, self.formula)
        if catalogue.meanings(bare(formula).strip()):
            for cell in cells:
                if kind_of(cell, self.notation) == Kind.FORMULA:
                    raise InputError(
                        f"The formulas' column has the name {formula}, and another has the formula {cell}."
                        " Keep the formulas in one column."
                    )
        return formula, None if self.name is None else _at(cells, self.name)

    def _require_whole(self, cells: list[str], text: str) -> None:
        """Refuse a formula that may go on in the cell beside it."""
        before, formula, after = (_at(cells, self.formula + step) for step in (-1, 0, 1))
        sides = [(formula, after, self.formula + 1)]
        if self.header is None or len(cells) < self.width or not before.isdigit():
            sides.append((before, formula, self.formula - 1))
        for left, right, column in sides if self.separator == "," else ():
            is_number = column in self.numeric and _at(cells, column).isdigit()
            if _may_be_decimal(left, right, text) and not (is_number and len(cells) == self.width):
                raise InputError(
                    f"The comma in {left},{right} may be a decimal comma or may end a cell."
                    " Write decimals with a point, or put the formula in quotes."
                )
        if self.separator != "\t" and after and not _NUMBER.fullmatch(after):
            rest = self.separator.join(cells[self.formula :])
            for longer in (rest, rest + "|") if self.separator == "|" else (rest,):
                is_typed = self.separator != "|" or longer in text
                if is_typed and kind_of(longer, self.notation) == Kind.FORMULA:
                    raise InputError(f"The formula may go on past {self.separator}. Put it in quotes.")


def _headed(grid: list[list[str]], notation: str | None) -> tuple[tuple[bool, int], int | None]:
    """How surely some line above the first formula is a header, by its words, and which line."""
    best: tuple[tuple[bool, int], int | None] = (False, 0), None
    for i, cells in enumerate(grid[:MAX_TITLE]):
        words = [cell.lower() for cell in cells]
        score = any(word in _FORMULA for word in words), sum(word in _HEADINGS for word in words)
        kinds = {kind_of(cell, notation) for cell in cells}
        if Kind.FORMULA in kinds:
            break
        if score > best[0] and len(cells) > 1 and (score[0] or not any(kinds)):
            best = score, i
    return best


def _separator(texts: Sequence[str], notation: str | None) -> str:
    """The one that sets the most formulas and names apart, unless more lines are formulas as they stand."""

    def parted(separator: str) -> int:
        return sum(
            sum(map(bool, cells)) > 1
            and any(kind_of(cell, notation) for cell in cells)
            and (separator == "\t" or kind_of(text, notation) not in (Kind.FORMULA, Kind.CATALOGUED))
            for text, cells in zip(texts, _grid(texts, separator), strict=True)
        )

    best = max(SEPARATORS, key=parted)
    whole = sum(
        kind_of(text, notation) in (Kind.FORMULA, Kind.CATALOGUED)
        and (best != "\t" or best not in text.strip())
        for text in texts
    )
    return best if parted(best) > whole else ""


def _formula_column(words: list[str], rows: list[list[str]], notation: str | None) -> int:
    if headed := [words.index(word) for word in _FORMULA if word in words]:
        return headed[0]
    found = [(kind_of(cell, notation), j) for cells in rows for j, cell in enumerate(cells)]
    best = max((kind for kind, _ in found), default=Kind.OTHER)
    if best < Kind.FORMULA and (headed := [j for j, word in enumerate(words) if word in _DEFINITION]):
        return headed[0]
    counts = Counter(j for kind, j in found if kind == best).most_common(2)
    if not counts:
        return 0
    (column, most), *others = counts
    is_clear = best > Kind.OTHER and all(2 * count < most for _, count in others)
    if best == Kind.CATALOGUED:  # they may only be the names of what another column defines
        beside = {j for _, j in found} - {column}
        is_clear &= all(_at(words, j) in (*_NAME, *_NOTES) for j in beside) if words else beside <= {0}
    if not is_clear:
        raise InputError(
            'It is not clear which column holds the formulas. Add a header that calls it "formula".'
            " If a comma is a decimal one, write a point."
        )
    return column


def layout_of(texts: Sequence[str], notation: str | None) -> Layout | None:
    """From a file's first lines. None if it has a formula a line."""
    grids = {separator: _grid(texts, separator) for separator in SEPARATORS}
    headers = {separator: _headed(grid, notation) for separator, grid in grids.items()}
    separator = max(",;\t|", key=lambda one: headers[one][0])
    if (header := headers[separator][1]) is None and not (separator := _separator(texts, notation)):
        # A table of one column is known by its heading or its quotes.
        header = 0 if _at(grids[","][0], 0).lower() in _HEADINGS else None
        is_table = header == 0 or any(text.lstrip().startswith('"') for text in texts)
        return Layout(",", header, 1, 0, None, frozenset(), notation) if is_table else None
    grid = grids[separator]
    words = [] if header is None else [cell.lower() for cell in grid[header]]
    start = 0 if header is None else header + 1
    formula = _formula_column(words, grid[start:], notation)
    full = [(i, cells) for i, cells in enumerate(grid) if i >= start and _at(cells, formula)]
    if header is None:
        i, cells = next(((i, cells) for i, cells in full if sum(map(bool, cells)) > 1), full[0])
        if not any(kind_of(cell, notation) for cell in cells):  # a header in words of its own
            header, words = i, cells
    widths = Counter(len(cells) for _, cells in full)
    width = max(len(words) or max(widths, key=widths.__getitem__), formula + 1)
    numeric = frozenset(
        j
        for i, cells in full
        for j, pair in ((formula - 1, formula - 1), (formula + 1, formula))
        if _NUMBER.fullmatch(_at(cells, j))
        and not _may_be_decimal(_at(cells, pair), _at(cells, pair + 1), texts[i])
    )
    others = [j for j in range(width) if j != formula and any(_at(cells, j) for _, cells in full)]
    named = [words.index(word) for word in _NAME if word in words and words.index(word) != formula]
    worded = [j for j in others if not all(_NUMBER.fullmatch(_at(c, j)) for i, c in full if i != header)]
    unheaded = [j for j in worded or others * (not words) if _at(words, j) not in _HEADINGS]
    return Layout(separator, header, width, formula, next(iter(named + unheaded), None), numeric, notation)
