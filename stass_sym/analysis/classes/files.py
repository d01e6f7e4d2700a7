"""A confusion matrix from a file, with or without labels, as pandas, R, NumPy and spreadsheets write one."""

from __future__ import annotations

import csv
import re
from contextlib import ExitStack, suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...library.matrix_counts import counts_of, in_order
from ..data.datafile import lines_of

MAX_BYTES = 120 * 10**6
_NUMBER = re.compile(r"[-+]?(?:\d[\d.,]*|\.\d+)(?:[eE][-+]?\d+)?")
_IDLE = re.compile(r"[\s,;]*|\s*(?:# |sep=|```|~~~).*|\s*\|[-:|\s]*")  # or a comment, a fence or a rule
_TOTALS = ("all", "sum", "total", "totals", "__all__")
_PREDICTED = re.compile(r"pred", re.IGNORECASE)


class MatrixFile(NamedTuple):
    counts: np.ndarray
    labels: list[str] | None
    notes: list[str]


def _cells(text: str) -> list[list[str]]:
    lines = [line for line in text.splitlines() if not _IDLE.fullmatch(line)]
    if all(line.lstrip().startswith("|") for line in lines):  # a Markdown table
        return [
            [cell.strip(" *") for cell in line.strip()[1:].removesuffix("|").split("|")] for line in lines
        ]
    if re.match(r"\s*(?:array\()?\[", lines[0]) and not lines[0].lstrip().startswith("[,"):
        # As Python prints it.
        return [row.replace(",", " ").split() for row in re.findall(r"\[([^][]*)\]", text)]
    last = re.sub(r'"[^"]*"', "", lines[-1])
    separator = next((x for x in "\t;," if x in last.replace(",]", "")), " ")
    lines = [line.strip() for line in lines] if separator == " " else lines
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(f"It cannot be read as CSV: {error}.") from None
    while (
        len(rows) > 2
        and rows[0][0].strip()
        and _is_label(rows[0][0])
        and not any(map(str.strip, rows[0][1:]))
    ):
        rows = rows[1:]  # a title
    while rows and all(len(row) > 1 and not row[-1].strip() for row in rows):
        rows = [row[:-1] for row in rows]
    return rows


def _is_label(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is None


def _parts(rows: list[list[str]]) -> tuple[str, list[str] | None, list[str] | None, list[list[str]]]:
    """The corner, the labels of the columns and of the rows, and the counts."""
    first, width = [cell.strip() for cell in rows[0]], len(rows[-1])
    if len(rows) > 1 and len(first) == width - 1 == len(rows) - 1:  # R leaves out the corner
        first = ["", *first]
    numbered = ([str(i + start) for i in range(width)] for start in (0, 1))
    has_header = any(map(_is_label, first[1:] if len(rows) < width else first))
    has_header |= len(rows) == width + 1 and first in numbered
    body = rows[has_header:]
    left = [row[0].strip() for row in body if row]
    # Under a word, numbers are labels only if the rows and the columns share some.
    has_corner = has_header and _is_label(first[0]) and len(body) == width - 1
    has_corner &= not first[0] or any(map(_is_label, first[1:])) or not set(left).isdisjoint(first)
    has_side = bool(body) and (has_corner or all(map(_is_label, left)))
    if has_header and not has_side and len(body) != width and any(not _is_label(x) for x in first):
        has_header = len(rows) != width or not first[0]  # a stray word in a plain matrix is a bad count
        body = rows[has_header:]
    top = first[has_side:] if has_header else None
    side = left if has_side else None
    return first[0] if has_header and has_side else "", top, side, [row[has_side:] for row in body]


def _read(text: str) -> MatrixFile:
    if not (rows := _cells(text)):
        raise InputError("It has no counts.")
    corner, top, side, body = _parts(rows)
    if top is not None and any(len(row) != len(top) for row in body):
        raise InputError(f"Its heading names {len(top)} classes, and some row has another number of counts.")
    numbers: object = body
    if not any(re.search(r"\.000\b|[^\d\s.eE+]", " ".join(row)) for row in body):
        with suppress(ValueError):
            numbers = floats if np.all((floats := np.array(body, dtype=float)) < 2**53) else body
    counts, notes = counts_of(numbers), []
    if top is not None and side is not None:
        counts = counts[:, (order := in_order(side, top))]
        notes += ["The columns are put in the order of the rows."] * (order != sorted(order))
    labels = side or top
    has_totals = np.all(counts[:-1].sum(axis=0) == counts[-1]) and np.all(
        counts[:, :-1].sum(axis=1) == counts[:, -1]
    )
    if labels and labels[-1].lower() in _TOTALS and has_totals:
        counts, labels = counts_of(counts[:-1, :-1]), labels[:-1]
        notes.append("The last row and column are totals, and are left out.")
    if all(_PREDICTED.match(x) for x in side or [re.split(r"[/\\]", corner)[0]]) or _PREDICTED.match(corner):
        counts = counts.T
        notes.append("The file's rows are named as predictions, so it is read transposed.")
    return MatrixFile(counts, labels, notes)


def read_matrix(source: str) -> MatrixFile:
    """`source` is a path, or the rows themselves, as in [[7, 2], [3, 5]]."""
    if re.match(r"\s*\[\s*\[", source):
        return _read(source)
    if not (path := Path(source)).exists() or path.is_dir():
        raise InputError(f"There is no file {source}. Give a CSV file, or rows such as [[7, 2], [3, 5]].")
    try:
        with ExitStack() as stack:
            if len(data := stack.enter_context(path.open("rb")).read(MAX_BYTES + 1)) > MAX_BYTES:
                raise InputError(f"It is past the limit of {MAX_BYTES // 10**6} MB.")
            return _read("".join(lines_of(BytesIO(data), stack)))
    except InputError as error:
        raise InputError(f"Cannot read a confusion matrix from {source}: {error}") from None
