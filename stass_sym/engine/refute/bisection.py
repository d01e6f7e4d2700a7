"""The search for counterexamples that hide: far out, on a thin set, or in a narrow dip.

Whatever is odd about a formula happens where one of its sums changes sign, or its slope turns. So the
search takes random lines of instances, bisects each to such a place, and tests every instance on the way.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import isqrt

import numpy as np

from ...calculation.floats import Array, Floats
from ...kernel.calculus import derivative
from ...kernel.signs import difference
from ...kernel.terms import ONE, SIGNS, Term, constant, substitute, subterms
from ...logic.claims import Assignment, Claim
from ...logic.statements import Statement
from ...logic.tables import P, Table
from ..budget import Clock
from ..tactics.substitution import sides
from .enumeration import Batch, Rows, parameter_values, searched
from .sampling import STEPS, Columns, are_instances, axes, draw, instances, magnitudes, place
from .sweep import Sweep, sweep

LINES, MAX_CRITICAL = 300, 60
_LEGS = ((300, 3), (900, 12), (6000, 2), (6000, 4), (4000, 12), (1000, 40))  # instances, and their digits
_roots = np.frompyfunc(isqrt, 1, 1)


@lru_cache(64)
def special_values(*terms: Term) -> tuple[int, ...]:
    """Whole numbers at and beside the terms' constants, their reciprocals and their roots."""
    constants = {Fraction(max(c, -c)) for t in subterms(*terms) if (c := constant(t))}
    sizes = {int(c if c > 1 else c**-1) for c in constants} | {
        part for c in constants for part in c.as_integer_ratio()
    }
    sizes = {
        x for size in sizes if 2 < size < 10**100 for x in (size, isqrt(size), size // 2, 2 * size, 10 * size)
    }
    return tuple(sorted({x + step for x in sizes for step in (-1, 0, 1)}))


def special_to(claim: Claim) -> tuple[int, ...]:
    return special_values(
        *claim.formulas, claim.condition, claim.statement.conclusion, *claim.statement.hypotheses
    )


def _critical_terms(claim: Claim) -> list[Term]:
    """Terms in the statement's variables whose changes of sign are worth a visit."""
    terms = [substitute(side, claim.values) for side in sides(claim.statement.conclusion) for _ in range(4)]
    for call in claim.statement.calls:
        formula = claim.formula(call)
        inner = [
            difference(t) if t.op in SIGNS else t
            for t in subterms(formula)
            if t.op in ("add", "sin", "cos", *SIGNS)
        ]
        inner += [t.args[0] - t.args[1] for t in subterms(formula) if t.op in ("min", "max")]
        if formula.order[0] < 80 and Table(*call.args) == P:
            inner += [derivative(derivative(formula, {x: ONE}), {x: ONE}) for x in (P.m, P.n)]
        terms += map(Table(*call.args).put_in, inner[-MAX_CRITICAL:])
    return terms


def _middle(a: Array, b: Array) -> Array:
    """Halfway, in orders of magnitude while the two are far apart."""
    far = (np.minimum(a, b) >= 0) & (np.maximum(a, b) > 4 * np.minimum(a, b) + 8)
    return np.where(far, _roots(np.where(far, (a + 1) * (b + 1), 0)), (a + b) // 2)


class _Lines:
    def __init__(self, claim: Claim, over: str, clock: Clock) -> None:
        self.claim, self.over, self.clock = claim, over, clock
        self.statement = searched(claim)
        self.random = np.random.default_rng(1)
        self.special = special_to(claim)
        self.rows = parameter_values(claim.parameters, claim.ranges)

    @cached_property
    def critical(self) -> list[Term]:
        return _critical_terms(self.claim)

    def draw(self, count: int, reach: float) -> Columns:
        return draw(self.statement.space, self.rows, self.random, count, reach, self.special)

    def test(self, coordinates: Columns, exactly: int) -> Assignment | None:
        self.clock.tick()
        batch = instances(self.statement, coordinates, self.over)
        return self.failure(Sweep(self.claim, batch, self.over), exactly)

    def failure(self, swept: Sweep, exactly: int) -> Assignment | None:
        """So many of the instances that floats cannot settle are done exactly."""
        batch = swept.batch
        found = swept.first_failure(swept.wrong, self.clock, 8)
        for doubts in (swept.suspect, swept.doubtful) if found is None and exactly else ():
            chosen = self.random.random(batch.count) * np.count_nonzero(doubts) < exactly
            if (found := swept.first_failure(doubts & chosen, self.clock)) is not None:
                break
        return None if found is None else batch.assignment(found)

    def signs(self, coordinates: Columns) -> Array:
        batch = Batch(place(self.statement, coordinates, self.over))
        floats = Floats(batch.variables)
        signs = np.sign([np.broadcast_to(floats.estimate(term).value, batch.count) for term in self.critical])
        return np.where(are_instances(self.statement, batch), signs, np.nan)

    def follow(self, start: Columns, reach: float) -> tuple[Assignment | None, Columns]:
        """Bisect along one coordinate of each start. Returns a failure, and the places reached."""
        free = axes(self.statement.space)
        axis = self.random.integers(0, len(free), LINES)

        def at(values: Array) -> Columns:
            return start | {v: np.where(axis == i, values, start[v]) for i, v in enumerate(free)}

        near = np.choose(axis, [start[v] for v in free])
        other = self.draw(LINES, reach)
        far = np.choose(
            axis, [other[v] if v in STEPS else magnitudes(self.random, LINES, 2 * reach) for v in free]
        )
        signs = self.signs(start)
        changes = signs * self.signs(at(far)) < 0
        chosen = np.argmax(changes * self.random.random(changes.shape), axis=0), np.arange(LINES)
        far = np.where(changes.any(axis=0), far, near)
        while np.any(abs(far - near) > 1):
            middle = _middle(near, far)
            if found := self.test(at(middle), 0):
                return found, start
            same = self.signs(at(middle))[chosen] == signs[chosen]
            near, far = np.where(same, middle, near), np.where(same, far, middle)
        for end in (near, far, far + 1):
            if found := self.test(at(end), 40):
                return found, start
        return None, at(far)


@lru_cache(16)
def _drawn(statement: Statement, rows: Rows, special: tuple[int, ...], over: str, leg: int) -> Batch:
    count, reach = _LEGS[leg]
    drawn = draw(statement.space, rows, np.random.default_rng(leg), count, reach, special)
    return instances(statement, drawn, over)


def _at_random(claim: Claim, over: str, clock: Clock, legs: range, exactly: int) -> Assignment | None:
    """Measures with the same constants share the instances, as do a claim and its near misses."""
    search = _Lines(claim, over, clock)
    for leg in legs:
        clock.tick()
        batch = _drawn(search.statement, search.rows, search.special, over, leg)
        if found := search.failure(sweep(claim, batch, over), exactly):
            return found
    return None


at_constants = partial(_at_random, legs=range(2), exactly=10)  # at the formula's own scales
at_every_scale = partial(_at_random, legs=range(2, len(_LEGS)), exactly=40)


def bisect(claim: Claim, over: str, clock: Clock) -> Assignment | None:
    search = _Lines(claim, over, clock)
    for reach in (2, 4, 7) if search.critical else ():
        start = search.draw(LINES, reach)
        for _ in range(3):  # a second and third leg reach the places where two things happen at once
            found, start = search.follow(start, reach)
            if found:
                return found
    return None
