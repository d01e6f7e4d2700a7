"""The exact order of a measure's values at many points.

Floats sort the points into runs whose error bounds overlap. Within a run, `surds` finds the ties and
orders what it can; `kernel.exact` compares the few values that are left.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from math import inf

import numpy as np

from ..calculation.floats import EPSILON, TINY, Array, Estimate, Floats, estimate_of
from ..errors import InputError
from ..kernel import exact, terms
from ..kernel.normal import interruption
from ..kernel.terms import Operand, Rational, Term
from ..logic.tables import P
from ..progress import counted
from .surds import Surd, Surds, first_equal, lowest, packed, size

BLOCK = 1 << 15  # points evaluated at a time, so that the arrays of each subterm stay in the cache
MAX_HELD = 1 << 23  # those points, times the size of the formula


def _fraction(top: int, bottom: int) -> Rational:
    return top // bottom if top % bottom == 0 else Fraction(top, bottom)


@dataclass(frozen=True)
class Points:
    """The points (m / denominator, n / denominator) of the domain (M, N), for arrays of integers m and n.

    M and N are rationals or, for tables of several domains, arrays of integers too.
    """

    M: Array
    N: Array
    m: Array
    n: Array
    denominator: int = 1

    def __len__(self) -> int:
        return len(self.m)

    def __getitem__(self, which: Array | slice) -> Points:
        M, N = (side[which] if np.ndim(side) else side for side in (self.M, self.N))
        return Points(M, N, self.m[which], self.n[which], self.denominator)

    def at(self, i: int) -> tuple[Rational, Rational]:
        return _fraction(int(self.m[i]), self.denominator), _fraction(int(self.n[i]), self.denominator)

    def table(self, i: int) -> dict[Term, Rational]:
        sides = [int(side[i]) if isinstance(side, np.ndarray) else side for side in (self.M, self.N)]
        return dict(zip(P, (*sides, *self.at(i)), strict=True))

    def exactly(self, i: int) -> exact.Evaluation:
        interruption.get()()
        return exact.Evaluation(self.table(i))

    def _values(self) -> dict[Term, Surd]:
        def one(integer: int) -> Array:
            return packed(np.array([integer], object))

        sides = [
            Surd(side, one(1)) if isinstance(side, np.ndarray) else Surd(*map(one, side.as_integer_ratio()))
            for side in (self.M, self.N)
        ]
        counts = [Surd(top, one(self.denominator)) for top in (self.m, self.n)]
        return dict(zip(P, sides + counts, strict=True))

    def floats(self) -> Floats:
        def estimate(x: Surd) -> Estimate:
            if x.bottom[0] == 1:
                return estimate_of(x.top)
            value = (x.top / x.bottom).astype(float)
            whole = (x.top % x.bottom == 0) & (abs(x.top) < 1 << 53)
            return Estimate(value, np.where(whole, 0.0, EPSILON * np.abs(value)))

        return Floats({variable: estimate(x) for variable, x in self._values().items()})

    def estimate(self, term: Term) -> tuple[Array, Array]:
        """A float for each point, and a bound on its error."""
        value, error = np.empty((2, len(self)))
        step = min(BLOCK, MAX_HELD // term.order[0] + 1)
        for block in (slice(start, start + step) for start in range(0, len(self), step)):
            interruption.get()()
            x = self[block].floats().estimate(term)
            value[block], error[block] = x.value, x.bound
        return value, error

    def surds(self) -> Surds:
        return Surds(self._values(), self.floats(), len(self))

    def ranks(self, term: Term) -> Array:
        """Dense ranks of the term's values: 0 for the lowest, and -1 where it is undefined."""
        try:
            return _ranks(term, self)
        except exact.Undecided:
            hint = ". Try whole points only, with --over whole" * (self.denominator > 1)
            cause = (
                f"hypertail is exact only for whole counts, one of them at most {exact.MAX_COUNT:,}"
                if any(part.op == "hypertail" for part in terms.subterms(term))
                else "some can be neither told apart nor proved equal"
            )
            raise InputError(
                f"the exact order of this measure's values could not be settled: {cause}{hint}"
            ) from None


def _enclosure(value: Operand | None) -> tuple[float, float]:
    """Floats on either side of an exact value."""
    if value is None:
        return np.nan, np.nan
    near = exact.approximate(value)
    near = min(max(near, -1 / TINY), 1 / TINY) if near == near else 0.0
    low, high = near - EPSILON * abs(near) - TINY, near + EPSILON * abs(near) + TINY
    with suppress(exact.Undecided):
        above, below = exact.compare(value, Fraction(low)) >= 0, exact.compare(value, Fraction(high)) <= 0
        return low if above else -inf, high if below else inf
    return -inf, inf


def enclosures(term: Term, points: Points) -> tuple[Array, Array]:
    """Floats below and above each value, which are NaN just where the term is undefined."""
    value, error = points.estimate(term)
    slack = np.where(np.isnan(error), inf, 2 * error)  # doubled, as the next line rounds
    low, high = value - slack, value + slack
    for i in np.flatnonzero(np.isinf(low) | np.isinf(high)).tolist():
        low[i], high[i] = _enclosure(points.exactly(i).value(term))
    return low, high


def _ranks(term: Term, points: Points) -> Array:
    low, high = enclosures(term, points)
    order = np.argsort(low)[: np.count_nonzero(~np.isnan(low))]
    ranks = np.full(len(points), -1)
    if not len(order):
        return ranks
    low, high = low[order], high[order]
    opens = np.r_[True, low[1:] > np.maximum.accumulate(high)[:-1]]
    run, starts = np.cumsum(opens) - 1, np.flatnonzero(opens)
    crowded = np.diff(starts, append=len(order)) > 1
    doubt = np.flatnonzero((crowded & np.logical_or.reduceat(low < high, starts))[run])
    within = np.zeros(len(order), int)
    cuts = np.unique(np.searchsorted(run[doubt], run[doubt[::BLOCK]]))
    for now in np.split(doubt, cuts)[1:]:  # whole runs at a time
        within[now] = _ranks_within(term, points[order[now]], run[now])
    widths = np.maximum.reduceat(within, starts) + 1
    ranks[order] = (np.cumsum(widths) - widths)[run] + within
    return ranks


def _ranks_within(term: Term, points: Points, run: Array) -> Array:
    """Dense ranks inside each run. The runs come one after another."""
    x = lowest(points.surds().value(term))
    top, bottom, atoms = (np.broadcast_to(column, len(run)) for column in (x.top, x.bottom, x.atoms))
    first = first_equal([run, top, bottom, atoms])
    leaders = np.flatnonzero(first == np.arange(len(run)))
    starts = np.flatnonzero(np.diff(run[leaders], prepend=-1))
    ends = np.r_[starts[1:], len(leaders)]
    within = np.zeros(len(run), int)
    for start, end in zip(starts[ends - starts > 1], ends[ends - starts > 1], strict=True):
        group = leaders[start:end]
        if atoms[group].any():
            within[group] = _sorted_ranks(
                [points.exactly(i).value(term) for i in counted(group, "near ties")]
            )
        else:  # unequal fractions differ by at least 1/b^2, where b bounds their denominators
            scaled = top[group].astype(object) * size(bottom[group]) ** 2 // bottom[group].astype(object)
            within[group] = np.unique(scaled, return_inverse=True)[1]
    return within[first]


def _compare(a: Operand, b: Operand) -> int:
    interruption.get()()
    return exact.compare(a, b)


def _sorted_ranks(values: list) -> list[int]:
    key = cmp_to_key(_compare)
    order = sorted(range(len(values)), key=lambda i: key(values[i]))
    ranks = [0] * len(values)
    for before, i in zip(order, order[1:], strict=False):
        ranks[i] = ranks[before] + (exact.compare(values[i], values[before]) > 0)
    return ranks
