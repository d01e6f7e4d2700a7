"""A guess at the proportions of the cells at which a term is greatest, which may be irrational."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from math import isclose, lcm

import numpy as np

from ...calculation.floats import Array, Estimate, Floats
from ...kernel.exact import approximate
from ...kernel.terms import HALF, ONE, ZERO, M, N, Term, apply, m, n, num, substitute
from ...logic.tables import IN_CELLS, k
from ..gaps import CELLS

SIZE, STEPS = 1e14, 150  # of the tables that are looked at; of the search
_UNITS = (apply("exp", 1), *(num(p) ** HALF for p in (2, 3, 5)))
_MOVES = np.array(list(product((0, -1, 1), repeat=4)), dtype=float)


@cache
def _numbers() -> tuple[list[tuple[int, int, int, Term]], Array]:
    """(a, b, c, u) for each (a + b u)/c with small a, b and c, simplest first; and their values."""
    rows = sorted(
        product(range(-6, 7), range(-6, 7), range(1, 7), _UNITS), key=lambda r: sum(map(abs, r[:3]))
    )
    units = {u: approximate(u) for u in _UNITS}
    return rows, np.array([(a + b * units[u]) / c for a, b, c, u in rows])


def _recognised(x: float) -> Term | None:
    if abs((ratio := Fraction(x).limit_denominator(60)) - x) < 1e-5 * x:
        return num(ratio)
    rows, values = _numbers()
    for i in np.flatnonzero(abs(values - x) < 1e-5 * x)[:1]:
        a, b, c, unit = rows[i]
        top = unit if b == 1 else b * unit
        top = top if not a else top + a if a > 0 else top - (-a)
        return top if c == 1 else top / c
    return None


def _climbed(term: Term, start: Array) -> Array:
    """A local maximum, by ever finer steps in the logarithms of the cells. Each stays 0, or at least 1."""
    term = substitute(term, {M - m: CELLS[2], N - n: CELLS[3], **IN_CELLS})
    best, step = start, 2.0
    for _ in range(STEPS):
        tables = best * np.exp(step * _MOVES)
        tables = np.maximum(tables * SIZE / tables.max(axis=1, keepdims=True), best > 0)
        found = Floats({x: Estimate(cell, 0.0) for x, cell in zip(CELLS, tables.T, strict=True)}).estimate(
            term
        )
        scores = np.broadcast_to(np.where(found.bound < 1e-6, found.value, -np.inf), len(tables))
        gains = scores[i := scores.argmax()] > scores[0] and not isclose(scores[i], scores[0], rel_tol=1e-13)
        best, step = (tables[i], step) if gains else (tables[0], step / 2)
        if step < 1e-8:
            break
    return best


def _in_proportion(cells: Array, size: Term, whole: bool) -> list[Term] | None:
    """Multiples of the size, if the cells' proportions are simple numbers."""
    for unit in cells:
        ratios = [ratio for x in cells if (ratio := _recognised(x / unit)) is not None]
        if len(ratios) == len(cells):
            scale = lcm(*(ratio.value.denominator for ratio in ratios if ratio.op == "num"))
            return [_multiple(ratio, scale, size, whole) for ratio in ratios]
    return None


def lines(term: Term, start: tuple[Term, ...], whole: bool) -> Iterator[tuple[Term, ...]]:
    """Lines of tables towards the local maximum nearest a table. Cells far below the rest grow slower."""
    best = _climbed(term, np.array([approximate(cell) for cell in start]))
    is_large = best > 1e-5 * SIZE
    lesser = best[(best > 0) & ~is_large]
    ways = [(k, [ONE] * len(lesser))] + [(k**2, _in_proportion(lesser, k, whole))] * (len(lesser) > 1)
    for size, small in ways:
        if small is not None and (large := _in_proportion(best[is_large], size, whole)):
            yield tuple(
                (large if big else small).pop(0) if x else ZERO for x, big in zip(best, is_large, strict=True)
            )


def _multiple(ratio: Term, scale: int, size: Term, whole: bool) -> Term:
    if ratio.op == "num":
        return size if ratio.value * scale == 1 else ratio.value * scale * size
    cell = ratio * (size if scale == 1 else scale * size)
    return apply("floor", cell) if whole else cell
