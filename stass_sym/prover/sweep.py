"""A claim on a batch of instances: floats point at counterexamples, and exact arithmetic confirms them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from ..kernel.exact import Undecided
from ..kernel.terms import TRUE, Term, all_of
from ..theory.claims import Claim
from ..theory.floats import Array, Estimate, Floats, Guesses, Truth
from ..theory.tables import P, Q, Table
from .budget import Clock
from .instances import Assignment, Batch, is_free_of_f


def _estimate(variables: dict[Term, Estimate], term: Term) -> Estimate:
    return Floats(variables).estimate(term)


def _guess(variables: dict[Term, Estimate], condition: Term) -> Truth:
    return Guesses(variables).truth(condition)


def evaluated(claim: Claim, batch: Batch, tables: Sequence[Table]) -> tuple[dict[Term, Estimate], Array]:
    """The value of each call at these tables, and the instances on which they may all count."""
    calls = (call for call in claim.statement.calls if call.args in tables)
    values = {call: batch.at(Table(*call.args), _estimate, claim.formula(call)) for call in calls}
    live = np.ones(batch.count, dtype=bool)
    for estimate in values.values():
        live &= ~np.isnan(estimate.value)
    for table in () if claim.condition is TRUE else tables:
        live &= ~batch.at(table, _guess, claim.condition).false
    return values, live


def fails(claim: Claim, assignment: Assignment, over: str) -> bool:
    """Whether the claim is known to fail there."""
    try:
        return claim.fails_at(assignment, over)
    except Undecided:
        return False


class Sweep:
    """`live` marks the instances that may count, and `wrong` those on which the claim surely fails."""

    def __init__(self, claim: Claim, batch: Batch, over: str) -> None:
        self.claim, self.batch, self.over = claim, batch, over
        statement = claim.statement
        values, self.live = evaluated(claim, batch, statement.tables)
        self.floats = Floats(batch.variables | values)
        self.sure = np.ones(batch.count, dtype=bool)
        for estimate in values.values():
            self.sure &= np.isfinite(estimate.bound)
        if on_f := [h for h in statement.hypotheses if not is_free_of_f(h)]:
            self.live &= ~self.floats.truth(all_of(*on_f)).false
        self.truth = self.floats.truth(statement.conclusion)
        self.wrong = self.live & self.truth.false

    @cached_property
    def apart(self) -> Array:
        """Where the two points differ, if there are two."""
        if len(self.claim.statement.points) < 2:
            return np.True_
        variables = self.batch.variables
        return (variables[P.m].value != variables[Q.m].value) | (variables[P.n].value != variables[Q.n].value)

    @cached_property
    def doubtful(self) -> Array:
        return self.live & ~self.truth.true & ~self.wrong

    @cached_property
    def suspect(self) -> Array:
        """Where it fails if the values that look equal are."""
        return self.doubtful & self.floats.guessing().truth(self.claim.statement.conclusion).false

    def first_failure(self, among: Array, clock: Clock, most: int | None = None) -> int | None:
        return self._first(np.flatnonzero(among)[:most], clock)

    def _first(self, indices: Iterable[int], clock: Clock) -> int | None:
        for i in indices:
            clock.tick()
            if fails(self.claim, self.batch.assignment(i), self.over):
                return i
        return None

    def some_failure(self, clock: Clock, most: int = 24) -> int | None:
        """An early instance that fails, among the likely ones."""
        found = self.first_failure(self.wrong, clock, most)
        earlier = self.first_failure(self.suspect[:found], clock, most)
        if found is None and earlier is None and not np.all(self.sure):
            return self.first_failure(self.doubtful & ~self.sure, clock, most)
        return found if earlier is None else earlier

    def least_failure(self, clock: Clock, thorough: bool, most: int | None = None) -> int | None:
        """A failure with least M + N. Unless `thorough`, None says only that no likely instance fails.

        With `most`, only so many of the smaller instances that floats leave in doubt are settled.
        """
        found = self.some_failure(clock)
        if found is None and not thorough:
            return None
        smaller = True if found is None else self.batch.size < self.batch.size[found]
        earlier = self.first_failure((self.doubtful | self.wrong) & smaller, clock, most)
        return found if earlier is None else earlier


sweep = lru_cache(16)(Sweep)
