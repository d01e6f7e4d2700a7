"""A confusion matrix as users hold it: rows, an array or a data frame."""

from __future__ import annotations

from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np

from ..errors import InputError

MAX_SIZE = 2000  # classes in a matrix that is evaluated
MAX_DIGITS = 100


def _count(value: Any, i: int, j: int) -> int:
    with suppress(ArithmeticError, ValueError):
        exact = Decimal(text := str(value).strip())
        is_doubtful = len(text) < 8 and text.endswith(".000")  # one, or a thousand?
        if exact.adjusted() < MAX_DIGITS and exact >= 0 and exact == int(exact) and not is_doubtful:
            return int(exact)
    raise InputError(
        f"A count must be a whole number, not negative and of at most {MAX_DIGITS} digits, but row {i + 1},"
        f" column {j + 1} has {str(value)[:40]!r}."
    )


def in_order(rows: list, columns: list) -> list[int]:
    """The place of each row's class among the columns. Labels that are not shared give no order."""
    if len(set(rows)) == len(rows) and set(rows) == set(columns):
        places = {label: i for i, label in enumerate(columns)}
        return [places[label] for label in rows]
    if set(rows).isdisjoint(columns) or len(rows) != len(columns):
        return list(range(len(columns)))
    odd = [x for x in (*rows, *columns) if rows.count(x) != 1 or columns.count(x) != 1][0]
    raise InputError(f"The rows and the columns must name the same classes once each, but {odd!r} does not.")


def counts_of(matrix: Any) -> np.ndarray:
    """A square array of whole numbers. A data frame's columns are matched to its rows by their labels."""
    if hasattr(matrix, "columns") and hasattr(matrix, "iloc"):
        places = in_order(*(list(map(str, labels)) for labels in (matrix.index, matrix.columns)))
        matrix = matrix.to_numpy()[:, places]
    if hasattr(matrix, "tolist") and not isinstance(matrix, np.ndarray):
        matrix = matrix.tolist()
    is_list = isinstance(matrix, list | tuple) or getattr(matrix, "ndim", 0) == 2
    if not is_list or not all(isinstance(row, list | tuple) or np.ndim(row) > 0 for row in matrix):
        raise InputError("A matrix is a list of rows of counts, as in [[7, 2], [3, 5]].")
    matrix = np.asarray(matrix) if isinstance(matrix, np.ndarray) else matrix
    size = len(matrix)
    if odd := [(i, len(row)) for i, row in enumerate(matrix, 1) if len(row) != size]:
        rows, (i, width) = f"{size} row{'s' * (size > 1)}", odd[0]
        raise InputError(f"A confusion matrix is square. This has {rows}, and {width} counts in row {i}.")
    if not 2 <= size <= MAX_SIZE:
        raise InputError(
            f"A confusion matrix has from 2 classes to the limit of {MAX_SIZE}, and this has {size}."
        )
    with suppress(ValueError, OverflowError):
        counts = np.asarray(matrix)
        is_small = (
            counts.ndim == 2 and counts.dtype.kind in "iuf" and np.all((counts >= 0) & (counts < 2**53))
        )
        if is_small and np.all((whole := counts.astype(np.int64)) == counts):
            return whole
    return np.array(
        [[_count(x, i, j) for j, x in enumerate(row)] for i, row in enumerate(matrix)], dtype=object
    )
