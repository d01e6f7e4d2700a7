"""Counts from a delimited text file."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from charset_normalizer import from_bytes

from ...errors import InputError
from .counting import (
    NO_COUNTS,
    Counts,
    attribute_columns,
    column_of,
    columns_named,
    count_columns,
    flags,
    matches,
    meaning,
    ready_counts,
)

BATCH = 1 << 16  # cells at a time
MAX_TITLE = 50  # rows down to the header
SEPARATORS = ",;\t|"


class _Header(NamedTuple):
    start: int  # the index of its line
    separator: str
    names: list[str]

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))


def _lines(path: Path) -> list[str]:
    text = from_bytes(path.read_bytes(), threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None or "\0" in str(text):
        raise InputError(f"{path} is not a text file in UTF-8, UTF-16 or Windows-1252: save it as CSV")
    return [line + "\n" for line in str(text).replace("\r\n", "\n").replace("\r", "\n").split("\n")]


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _is_data(line: str, separator: str, needed: int) -> bool:
    """Whether the line, quotes aside, has this many cells that are flags or counts."""
    cells = (cell.strip(' "\t\n') for cell in line.split(separator))
    values = (cell for cell in cells if cell.isdigit() or meaning(cell) >= 0)
    return len(list(islice(values, needed))) == needed


def _open_quote(line: int) -> InputError:
    return InputError(
        f"line {line} opens a quotation mark that is not closed in its cell, and so takes in the rows below."
        " Close it or remove it."
    )


def _header(lines: list[str], base: Any) -> _Header:
    """The row that names the columns needed. A title above it may mention the base, but is narrower."""
    filled = (i for i, line in enumerate(lines) if line.strip(SEPARATORS + ' "\n'))
    seen: list[_Header] = []
    found: list[_Header] = []
    for i in islice(filled, MAX_TITLE):
        rows = [_Header(i, separator, _names(lines, i, separator)) for separator in SEPARATORS]
        seen += rows
        naming = [
            row
            for row in rows
            if row.width > 1
            and (count_columns(row.names) if base is None else columns_named(base, row.names))
        ]
        # A base called 0 or 1 is in the rows below too.
        if found and (not naming or meaning(base) >= 0) and _is_data(lines[i], found[-1].separator, 2):
            break
        found += naming
    if found:
        return max(found, key=lambda row: row.width)
    if not seen:
        raise InputError("the file is empty")
    widest = max(row.width for row in seen)
    likeliest = next(row for row in seen if row.width >= min(max(widest - 1, 2), widest))
    for i in range(likeliest.start + 1):
        if lines[i].count('"') % 2:
            raise _open_quote(i + 1)
    if widest < 2:
        raise InputError("the file cannot be read as columns: part them by commas, semicolons, tabs or bars")
    if base is not None:
        column_of(base, likeliest.names)
    raise InputError(NO_COUNTS)


def _names(lines: list[str], start: int, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(_reader(islice(lines, start, None), separator))]
    except csv.Error:  # one huge cell, as a wide row is under the wrong separator
        return []


def _rows(lines: list[str], header: _Header, needed: int) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header that hold anything, each with its line. A row has `needed` values."""
    reader, start = _reader(islice(lines, header.start, None), header.separator), header.start
    width = len(header.names)
    try:
        for row in reader:
            end = header.start + reader.line_num
            if end > start + 1:
                # A cell may hold line breaks, but two stray quotes must not make one cell of several rows.
                next(_reader(spanned := lines[start:end], header.separator, strict=True))
                if sum(_is_data(line, header.separator, needed) for line in spanned) > (start > header.start):
                    raise _open_quote(start + 1)
            if start > header.start and any(map(str.strip, row)):
                yield start + 1, row if len(row) >= width else row + [""] * (width - len(row))
            start = end
    except csv.Error:
        if header.start + reader.line_num > start + 1:
            raise _open_quote(start + 1) from None
        raise InputError(
            f"line {start + 1} has a cell of over {csv.field_size_limit():,} characters"
        ) from None


def _count_rows(lines: list[str], header: _Header, base: Any, ignore: Iterable[Any]) -> Counts:
    names, width = header.names, len(header.names)
    own = column_of(base, names)
    others = attribute_columns(names, ignore, own)
    kept = [j for j in others if names[j]]
    unnamed = [j for j in others if j and not names[j]]  # a first column with no name holds the rows' labels
    found, cases, members = np.zeros((2, len(kept)), np.int64), 0, 0
    rows = _rows(lines, header, len(kept) + 1)

    def place(row: int, column: int) -> str:
        return f"line {batch[row][0]}, column {names[[own, *kept][column]]!r}"

    while batch := list(islice(rows, BATCH // width + 1)):
        for line, row in batch:
            if unnamed or len(row) > width:
                if filled := [j for j in (*unnamed, *range(width, len(row))) if row[j].strip()]:
                    raise InputError(f"line {line} has a cell in column {filled[0] + 1}, which has no name")
                del row[width:]
        chunk = flags(np.array([row for _, row in batch], object)[:, [own, *kept]], place)
        found += matches(chunk[:, 1:], chunk[:, 0], place)
        cases, members = cases + len(batch), members + int(chunk[:, 0].sum())
    return Counts([names[j] for j in kept], members, cases - members, *found)


def count_file(path: str | PathLike, base: Any, ignore: Iterable[Any]) -> Counts:
    """With no base, the file holds ready counts."""
    header = _header(lines := _lines(Path(path)), base)
    if base is not None:
        return _count_rows(lines, header, base, ignore)
    kept = [j for j in attribute_columns(header.names, ignore, None) if header.names[j] or j == 0]
    rows = ([row[j].strip() for j in kept] for _, row in _rows(lines, header, 4))
    return ready_counts([header.names[j] for j in kept], rows, None)
