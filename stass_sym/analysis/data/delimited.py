"""Counts from a delimited text file."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from ...calculation.floats import Array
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

BLOCK = 1 << 17  # characters at a time, so that each pass over them stays in the cache
MAX_TITLE = 50  # rows down to the header
SEPARATORS = ",;\t|"
_WORDS = [("1.0", "0.0"), ("TRUE", "FALSE"), ("True", "False"), ("true", "false"), ("yes", "no"), ("T", "F")]


class Header(NamedTuple):
    start: int  # lines above it; once it is read, lines above the next row
    separator: str
    names: list[str]

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))


def is_filled(line: str) -> bool:
    return bool(line.strip(SEPARATORS + ' "\n'))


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


def _header(lines: list[str], base: Any) -> Header:
    """The row that names the columns needed. A title above it may mention the base, but is narrower."""
    filled = [i for i, line in enumerate(lines) if is_filled(line)]
    is_spaced = 2 * sum(any(x in lines[i] for x in SEPARATORS) for i in filled) < len(filled)
    seen: list[Header] = []
    found: list[Header] = []
    for i in filled[:MAX_TITLE]:
        rows = [
            Header(i, separator, _names(lines, i, separator)) for separator in SEPARATORS + " " * is_spaced
        ]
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
        return found[-1] if is_spaced else max(found, key=lambda row: row.width)
    if not seen:
        raise InputError("the file is empty")
    widest = max(row.width for row in seen)
    likeliest = next(row for row in seen if row.width >= min(max(widest - 1, 2), widest))
    for i in range(likeliest.start + 1):
        if lines[i].count('"') % 2:
            raise _open_quote(i + 1)
    if widest < 2:
        raise InputError(
            "the file cannot be read as columns: part them by commas, semicolons, tabs or spaces"
        )
    if base is not None:
        column_of(base, likeliest.names)
    raise InputError(NO_COUNTS)


def _names(lines: list[str], start: int, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(_reader(islice(lines, start, None), separator))]
    except csv.Error:  # one huge cell, as a wide row is under the wrong separator
        return []


def _rows(
    block: list[str], rest: Iterator[str], header: Header, needed: int
) -> tuple[list[tuple[int, list[str]]], int]:
    """The rows of the block that hold anything, each with its line. A row has `needed` values.

    The last may run on into the rest. With them comes the number of lines that were read.
    """
    spanned: list[str] = []
    rows = []

    def remembered() -> Iterator[str]:
        for line in chain(block, rest):
            spanned.append(line)
            yield line

    reader, width = _reader(remembered(), header.separator), len(header.names)
    while (done := reader.line_num) < len(block):
        number = header.start + done + 1
        spanned.clear()
        try:
            row = next(reader)
            if spanned[1:] or spanned[0].count('"') % 2 and row[-1].endswith("\n"):
                # A cell may hold line breaks, but two stray quotes must not make one cell of several rows.
                next(_reader(spanned, header.separator, strict=True))
                if sum(_is_data(line, header.separator, needed) for line in spanned) > 1:
                    raise _open_quote(number)
        except csv.Error as error:
            if "limit" not in str(error) or spanned[1:]:
                raise _open_quote(number) from None
            raise InputError(
                f"line {number} has a cell of over {csv.field_size_limit():,} characters"
            ) from None
        if any(map(str.strip, row)) and not row[0].lstrip().startswith(("```", "~~~")):  # a closing fence
            rows.append((number, row + [""] * (width - len(row))))
    return rows, done


def _plain(text: str, header: Header, columns: Array, unnamed: list[int]) -> Array | None:
    """The flags in these columns, if each row is one line with every cell in its place. Else None.

    Nearly all large files are like that, and no Python object is made for a cell of theirs.
    """
    separator, width = header.separator, len(header.names)
    if '"' in text:
        inner = f"[^{re.escape(separator)}\n]"
        text = re.sub(f'"(?<!{inner}")[^"\n]*"(?!{inner})', "_", text)
    if '"' in text or (separator == " " and ("  " in text or "\n " in text or text[:1] == " ")):
        return None
    top = text[: text.find("\n")]
    text = text.replace(separator + " ", separator) if separator + " " in top else text
    for true, false in _WORDS:
        if true in top or false in top:
            text = text.replace(true, "1").replace(false, "0")
    data = np.frombuffer((text if text.endswith("\n") else text + "\n").encode(), np.uint8)
    if len(data) % (2 * width) == 0 and not unnamed:  # perhaps every cell is one character
        pairs = data.view("<u2").reshape(-1, width) - np.uint16(ord("0") + 256 * ord(separator))
        pairs[:, -1] += np.uint16(256 * (ord(separator) - ord("\n")) % 65536)
        if (pairs <= 1).all():
            return pairs.astype(bool).take(columns, axis=1)
    breaks = data == ord("\n")
    ends = np.flatnonzero(breaks | (data == ord(separator)))
    if len(ends) != np.count_nonzero(breaks) * width or not breaks[ends[width - 1 :: width]].all():
        return None
    lengths = np.diff(ends, prepend=-1).reshape(-1, width)  # with the separator
    cells = data[ends - 1].reshape(-1, width).take(columns, axis=1) - ord("0")
    is_plain = (cells <= 1).all() and (lengths == 2).take(columns, axis=1).all()
    return cells.view(bool) if is_plain and (lengths[:, unnamed] == 1).all() else None


def _block(lines: Iterator[str]) -> list[str]:
    block, size = [], 0
    for line in lines:
        block.append(line)
        if (size := size + len(line)) > BLOCK:
            break
    return block


def count_rows(lines: Iterator[str], header: Header, own: int, ignore: Iterable[Any]) -> Counts:
    """The lines follow the header's, and column `own` marks the base set."""
    names, width = header.names, len(header.names)
    others = attribute_columns(names, ignore, own)
    kept = [j for j in others if names[j]]
    unnamed = [j for j in others if j and not names[j]]  # a first column with no name holds the rows' labels
    columns, found = np.array([own, *kept]), np.zeros((2, len(kept)), np.int64)
    cases = members = 0
    batch: list[tuple[int, list[str]]] = []

    def place(row: int, column: int) -> str:
        return f"line {batch[row][0]}, column {names[columns[column]]!r}"

    while block := _block(lines):
        chunk, read = _plain("".join(block), header, columns, unnamed), len(block)
        if chunk is None:
            batch, read = _rows(block, lines, header, len(columns))
            for line, row in batch if unnamed or any(len(row) > width for _, row in batch) else ():
                if filled := [j for j in (*unnamed, *range(width, len(row))) if row[j].strip()]:
                    raise InputError(f"line {line} has a cell in column {filled[0] + 1}, which has no name")
                del row[width:]
            chunk = flags(np.array([row for _, row in batch], object).reshape(-1, width)[:, columns], place)
        found += matches(chunk[:, 1:], chunk[:, 0], place)
        cases, members = cases + len(chunk), members + int(chunk[:, 0].sum())
        header = header._replace(start=header.start + read)
    return Counts([names[j] for j in kept], members, cases - members, *found)


def _has_row_labels(lines: list[str], header: Header) -> bool:
    """R leaves the column of row names out of its header."""
    try:
        rows = [row for row in _reader(islice(lines, 10), header.separator) if any(row)]
    except csv.Error:
        return False
    labels = {row[0] for row in rows if len(row) == len(header.names) + 1 and row[-1].strip()}
    return len(labels) == len(rows) and any(meaning(label) < 0 for label in labels)


def count_delimited(first: list[str], rest: Iterator[str], base: Any, ignore: Iterable[Any]) -> Counts:
    """The header is among the first lines. With no base, the file holds ready counts."""
    header = _header(first, base)
    reader = _reader(islice(first, header.start, None), header.separator)
    next(reader)
    top, first = first[header.start : header.start + reader.line_num], first[header.start + reader.line_num :]
    if top[1:] and any(_is_data(line, header.separator, header.width) for line in top[1:]):
        raise _open_quote(header.start + 1)
    names = [""] * _has_row_labels(first, header) + header.names
    header, lines = Header(header.start + len(top), header.separator, names), chain(first, rest)
    if base is not None:
        return count_rows(lines, header, column_of(base, names), ignore)
    kept = [j for j in attribute_columns(names, ignore, None) if names[j] or j == 0]
    rows = ([row[j].strip() for j in kept] for _, row in _rows(list(lines), lines, header, 4)[0])
    return ready_counts([names[j] for j in kept], rows, None)
