"""A formula's values on arrays of tables, in floats, with exact arithmetic wherever those are in doubt."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..errors import InputError
from ..kernel.exact import Evaluation, Undecided, approximate, simplest
from ..kernel.terms import M, N, Rational, Term, m, n, substitute, var
from ..logic.points import table_of
from ..logic.tables import IN_CELLS
from .floats import Array, Floats, estimate_of

TOLERANCE = 1e-8  # of a value, or of SMALL if that is more
SMALL = 1e-4
_CELLS = {"tp": m, "fp": n, "fn": var("fn"), "tn": var("tn")}


def _columns(cells: Mapping[str, Any]) -> Array:
    try:
        columns = np.stack(np.broadcast_arrays(*(np.asarray(cells[name], dtype=float) for name in _CELLS)))
    except (TypeError, ValueError, OverflowError):
        raise InputError("tp, fp, fn and tn must be numbers, or arrays of numbers of one shape") from None
    for name, column in zip(_CELLS, columns, strict=True):
        if np.any(bad := (column < 0) | np.isinf(column)):
            raise InputError(f"{name} must be finite and not negative; it holds {column[bad][0]:g}")
    return columns


def exact_float(term: Term, table: Mapping[Term, Rational]) -> float:
    """The nearest float to the value at a table, or NaN where it is undefined."""
    try:
        value = Evaluation(table).value(term)
        return np.nan if value is None else approximate(simplest(value))
    except Undecided:
        at = ", ".join(f"{variable.value} = {count}" for variable, count in table.items())
        raise InputError(f"the value at {at} is past the limits of exact arithmetic") from None


def values_at(term: Term, cells: Mapping[str, Any]) -> Array:
    """NaN where the formula is undefined, where the table has no case, and where a cell is NaN."""
    columns = _columns(cells)
    is_table = columns.max(axis=0) > 0
    tables = columns[:, is_table]
    floats = Floats({v: estimate_of(column) for v, column in zip(_CELLS.values(), tables, strict=True)})
    estimate = floats.estimate(substitute(term, {M - m: _CELLS["fn"], N - n: _CELLS["tn"], **IN_CELLS}))
    found = np.array(np.broadcast_to(estimate.value, tables.shape[1:]), dtype=float)
    in_doubt = ~np.isnan(found) & ~(estimate.bound <= TOLERANCE * np.maximum(np.abs(found), SMALL))
    if in_doubt.any():
        distinct, places = np.unique(tables[:, in_doubt].T, axis=0, return_inverse=True)
        exact = [exact_float(term, table_of(dict(zip(_CELLS, x, strict=True)))) for x in distinct.tolist()]
        found[in_doubt] = np.array(exact)[places.ravel()]
    values = np.full(is_table.shape, np.nan)
    values[is_table] = found
    return values
