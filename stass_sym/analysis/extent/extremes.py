"""Guesses at a measure's extremes: its best small table, and its best limit along a line of tables.

Floats choose where to look. Each value returned is exact, and is reached or approached as it says.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from math import inf
from typing import NamedTuple

import numpy as np

from ...kernel.exact import Evaluation, Undecided, compare, simplest
from ...kernel.terms import ONE, ZERO, Term, num, substitute
from ...prover.budget import Clock
from ...theory.faces import TWO_CLASS, DomainKind, Face
from ...theory.floats import Array, Estimate, Floats, estimate_of
from ...theory.tables import P, Table, k
from .limits import Limit, limit

Cells = tuple[Term, ...]  # tp, fp, fn, tn: numbers, or terms in k
SMALL = 6  # the largest cell of a small table
NEAR, FAR = 2**10, 2**20  # values of k at which a line is looked at
LINES = 8  # tried exactly, of those that end highest and of those that rise fastest
_GROWTHS = (ZERO, ONE, k, k + 1, 2 * k, k**2)


class Extreme(NamedTuple):
    value: Limit
    cells: Cells

    @property
    def is_reached(self) -> bool:
        return not any(cell.free for cell in self.cells)

    def beats(self, other: Extreme | None, side: int) -> bool:
        if other is None:
            return True
        a, b = self.value, other.value
        if isinstance(a, float) or isinstance(b, float):
            return side * (a if isinstance(a, float) else 0) > side * (b if isinstance(b, float) else 0)
        with suppress(Undecided):
            return compare(a, b) == side
        return False


def table(cells: Cells) -> Table:
    tp, fp, fn, tn = cells
    return Table(tp + fn, fp + tn, tp, fp)


def face(cells: Cells) -> Face:
    return tuple(cell is not ZERO for cell in cells)


def value_on(formula: Term, cells: Cells) -> Extreme | None:
    """The value at a table, or the limit along a line of them."""
    term = table(cells).put_in(formula)
    found: Limit | None = None
    with suppress(Undecided):
        found = limit(term) if any(cell.free for cell in cells) else Evaluation({}).value(term)
    return None if found is None else Extreme(found if isinstance(found, float) else simplest(found), cells)


def _tables(choices: tuple[Term, ...]) -> list[Cells]:
    """Those with two classes first; then simplest first, by the places of the cells among the choices."""
    places = sorted(
        filter(any, product(range(len(choices)), repeat=4)),
        key=lambda p: (not (p[0] + p[2] and p[1] + p[3]), sum(p), [-i for i in p]),
    )
    return [tuple(choices[i] for i in p) for p in places]


@cache
def small_tables(over: str) -> list[Cells]:
    halves = [Fraction(1, 2)] if over == "real" else []
    return _tables(tuple(map(num, (*range(SMALL + 1), *halves))))


@cache
def _lines(over: str) -> list[Cells]:
    shrinking = (1 / k, 1 / k**2) if over == "real" else ()
    return [cells for cells in _tables(_GROWTHS + shrinking) if any(cell.free for cell in cells)]


@cache
def is_of(kind: DomainKind, over: str, lines: bool = False) -> Array:
    """Which of the small tables, or of the lines, are of this kind."""
    return np.array([face(cells) in kind.faces for cells in (_lines if lines else small_tables)(over)])


@cache
def _variables(over: str, at: int | None) -> dict[Term, Estimate]:
    """Of the small tables, or of the lines at one value of k."""
    rows = small_tables(over) if at is None else _lines(over)
    numbers = Evaluation({k: at or 0})
    exact = {cell: numbers.value(cell) for cell in {cell for cells in rows for cell in cells}}
    tp, fp, fn, tn = np.array([[exact[cell] for cell in cells] for cells in rows], dtype=object).T
    return dict(zip(P, map(estimate_of, (tp + fn, fp + tn, tp, fp)), strict=True))


def estimates(term: Term, over: str, at: int | None = None) -> Estimate:
    variables = _variables(over, at)
    found = Floats(variables).estimate(term)
    return Estimate(*(np.broadcast_to(x, len(variables[P.M].value)) for x in (found.value, found.bound)))


def _surely(formula: Term, side: int, over: str, at: int | None = None) -> Array:
    """A float that the value, taken with the side's sign, is at least. To ten digits, so that ties stay."""
    found = estimates(formula, over, at)
    with np.errstate(all="ignore"):
        fraction, exponent = np.frexp(side * found.value - found.bound)
        return np.nan_to_num(np.ldexp(fraction.round(10), exponent).round(12), nan=-inf, neginf=-inf)


def _best(scores: Array, count: int) -> list[int]:
    return [i for i in np.argsort(-scores, kind="stable")[:count].tolist() if scores[i] > -inf]


def _simplest_line(formula: Term, found: Extreme, side: int) -> Extreme:
    """The same limit, with each cell growing as plainly as it can."""

    def if_as_good(cells: Cells) -> Extreme:
        keeps_its_classes = face(cells) in TWO_CLASS.faces or face(found.cells) not in TWO_CLASS.faces
        other = (
            value_on(formula, cells)
            if any(face(cells)) and keeps_its_classes and cells != found.cells
            else None
        )
        return found if other is None or found.beats(other, side) else other

    for change in ({k + 1: k, 2 * k: k, k**2: k}, {k + 1: k, 2 * k: k}):
        found = if_as_good(tuple(substitute(cell, change) for cell in found.cells))
    plainest = (ZERO, ONE, k)
    for i, rank in product(range(4), (2, 1, 0)):
        if found.cells[i] not in plainest[:rank]:
            found = if_as_good((*found.cells[:i], plainest[rank], *found.cells[i + 1 :]))
    return found


def extreme(formula: Term, side: int, over: str, clock: Clock) -> Extreme | None:
    """The greatest value in sight if `side` is 1, the least if it is -1. A table wins a tie with a limit."""
    near, far = (_surely(formula, side, over, at) for at in (NEAR, FAR))
    with np.errstate(all="ignore"):
        rise = np.where((near > -inf) & (far > near), far - near, -inf)
        overflows = np.where((near > 1e30) & (far == -inf), near, -inf)
    candidates = [small_tables(over)[i] for i in _best(_surely(formula, side, over), 3)]
    two_class = is_of(TWO_CLASS, over, lines=True)
    # Taken apart, so that neither kind of line crowds the other out.
    for among, count in ((two_class, LINES), (~two_class, LINES // 2)):
        for scores in (rise, far, overflows):
            candidates += [_lines(over)[i] for i in _best(np.where(among, scores, -inf), count)]
    best: Extreme | None = None
    for cells in dict.fromkeys(candidates):
        if clock.left > 0 and (found := value_on(formula, cells)) is not None and found.beats(best, side):
            best = found
    return best if best is None or best.is_reached or clock.left <= 0 else _simplest_line(formula, best, side)


def furthest_from(formula: Term, start: Extreme, side: int) -> Extreme:
    """A table's value, or its limit as some of its cells are scaled up, whichever goes further."""
    best = start
    for grown in product((False, True), repeat=4):
        scaled = zip(start.cells, grown, strict=True)
        cells = tuple((k if c is ONE else c * k) if grows and c is not ZERO else c for c, grows in scaled)
        if (found := value_on(formula, cells)) is not None and found.beats(best, side):
            best = found
    return best if best.is_reached else _simplest_line(formula, best, side)
