"""A claim on a batch of instances: floats point at counterexamples, and exact arithmetic confirms them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache, partial, reduce

import numpy as np

from ...calculation.floats import EPSILON, Array, Estimate, Floats, Guesses, Truth, estimate_of
from ...kernel.exact import Undecided
from ...kernel.terms import TRUE, Rational, Term, all_of
from ...logic.baseline import MEAN
from ...logic.claims import Assignment, Claim
from ...logic.statements import Statement, called, has_calls
from ...logic.tables import P, Q, Table
from ..budget import Clock
from .enumeration import Batch

MAX_ARRANGEMENTS = 40  # in a mean that floats work out
SMALL = 5000  # instances
LIKELY = 24  # instances of each likely kind that are tried exactly
UNSURE = 8  # the same, of those on which floats cannot tell whether the measures have values


def _mean(variables: dict[Term, Estimate], formula_and_condition: tuple[Term, Term]) -> Estimate:
    """Over the tables with the same margins. It is left without a value where they are many."""
    formula, condition = formula_and_condition
    M, N, m, n = (variables[v].value for v in P)
    tp, most = np.maximum(m + n - N, 0), np.minimum(M, m + n)
    weight = np.where((most - tp < MAX_ARRANGEMENTS) & (M + N < 1e7), 1.0, np.nan)
    total = error = weights = np.zeros_like(weight)
    for _ in range(int(np.max((most - tp)[weight == 1], initial=0)) + 1):
        floats = Floats(variables | {P.m: estimate_of(tp), P.n: estimate_of(fp := m + n - tp)})
        value = floats.estimate(formula)
        weight = np.where(floats.guessing().truth(condition).false, np.nan, weight)
        total, weights = total + weight * value.value, weights + weight
        with np.errstate(invalid="ignore"):
            error = error + np.where(
                weight > 0, weight * (value.bound + 200 * EPSILON * np.abs(value.value)), 0
            )
        weight, tp = weight * fp * (M - tp) / ((tp + 1) * (N - fp + 1)), np.minimum(tp + 1, most)
    return Estimate(total / weights, error / weights)


def _guess(variables: dict[Term, Estimate], condition: Term) -> Truth:
    return Guesses(variables).truth(condition)


def _meeting(batch: Batch, live: Array, condition: Term, tables: Iterable[Table]) -> Array:
    """Those of the live instances on which each of these tables may meet the condition."""
    for table in () if condition is TRUE else tables:
        live = live > batch.at(table, _guess, condition).false
    return live


@lru_cache(256)
def _by_measure(statement: Statement, tables: tuple[Table, ...]) -> list[dict[Term, Table]]:
    """The calls at these tables."""
    groups: dict[str, dict[Term, Table]] = {}
    for call in statement.calls:
        if call.args in tables:
            groups.setdefault(call.op, {})[call] = Table(*call.args)
    return list(groups.values())


def evaluated(claim: Claim, batch: Batch, tables: tuple[Table, ...]) -> tuple[dict[Term, Estimate], Array]:
    """The value of each call at these tables, and the instances on which they may all count."""
    values: dict[Term, Estimate] = {}
    for calls in _by_measure(claim.statement, tables):
        formula = claim.formula(first := next(iter(calls)))
        if called(first) == MEAN:
            values |= {call: batch.at(at, _mean, (formula, claim.condition)) for call, at in calls.items()}
        else:
            values.update(zip(calls, batch.values(formula, tuple(calls.values())), strict=True))
    live = _meeting(batch, _are_finite(batch, [x.value for x in values.values()]), claim.condition, tables)
    return values, _meeting(batch, live, claim.given, set(claim.statement.starts).intersection(tables))


def _are_finite(batch: Batch, arrays: list[Array]) -> Array:
    found = np.isfinite(reduce(np.maximum, arrays) if arrays else 0)
    return found if found.ndim else np.full(batch.count, found)


def _has_truth(wanted: bool, claim: Claim, assignment: Assignment, over: str) -> bool:
    """Whether these values are known to be an instance at which the claim holds, or at which it fails."""
    try:
        return claim.truth_at(assignment, over, wanted)
    except Undecided:
        return False


holds, fails = partial(_has_truth, True), partial(_has_truth, False)


class Sweep:
    """`live` marks the instances that may count, and `wrong` those on which the claim surely fails."""

    floats: Floats
    live: Array
    sure: Array
    truth: Truth
    wrong: Array

    def __init__(self, claim: Claim, batch: Batch, over: str) -> None:
        self.claim, self.batch, self.over = claim, batch, over
        statement = claim.statement
        self.plain: Sweep | None = None
        if claim.given is not TRUE:  # a near miss: the same values, on fewer instances
            self.plain = plain = sweep(claim._replace(given=TRUE), batch, over)
            self.floats, self.sure, self.truth = plain.floats, plain.sure, plain.truth
            self.live = _meeting(batch, plain.live, claim.given, statement.starts)
            self.wrong = self.live & self.truth.false
            return
        values, self.live = evaluated(claim, batch, statement.tables)
        self.floats = Floats(batch.variables | values)
        self.sure = _are_finite(batch, [x.error for x in values.values() if x.error is not None])
        if on_f := [h for h in statement.hypotheses if has_calls(h)]:
            self.live &= ~self.floats.truth(all_of(*on_f)).false
        self.truth = self.floats.truth(statement.conclusion)
        self.wrong = self.live & self.truth.false

    @cached_property
    def size(self) -> Array:
        return self.floats.estimate(self.claim.statement.space.size).value

    @cached_property
    def apart(self) -> Array:
        """Where the two points differ, if there are two."""
        if not self.claim.statement.has_two_points:
            return np.True_
        variables = self.batch.variables
        return (variables[P.m].value != variables[Q.m].value) | (variables[P.n].value != variables[Q.n].value)

    @cached_property
    def doubtful(self) -> Array:
        return self.live > (self.truth.true | self.truth.false)

    @cached_property
    def suspect(self) -> Array:
        """Where it fails if the values that look equal are."""
        if not np.count_nonzero(self.doubtful):
            return self.doubtful
        if self.plain:
            return self.doubtful & self.plain.suspect
        return self.doubtful & self.floats.guessing().truth(self.claim.statement.conclusion).false

    @property
    def has_instance(self) -> bool:
        """Floats cannot tell if a root of about 0 has a value, so a few instances may be tried exactly."""
        if np.count_nonzero(self.live & self.sure):
            return True
        return any(holds(self.claim, self.batch.assignment(i), self.over) for i in self.live.nonzero()[0][:3])

    def may_fail_up_to(self, size: Rational) -> bool:
        return bool(np.count_nonzero((self.live > self.truth.true) & (self.size <= float(size))))

    def first_failure(self, among: Array, clock: Clock, most: int | None = None) -> int | None:
        for i in among.nonzero()[0][:most].tolist():
            clock.tick()
            if fails(self.claim, self.batch.assignment(i), self.over):
                return i
        return None

    def some_failure(self, clock: Clock) -> int | None:
        """An early instance that fails, among the likely ones."""
        before = int(self.wrong.argmax()) if self.wrong.any() else None
        found = self.first_failure(self.suspect[:before], clock, LIKELY)
        found = self.first_failure(self.wrong, clock, LIKELY) if found is None else found
        if found is None and not self.sure.all():
            return self.first_failure(self.doubtful & ~self.sure, clock, UNSURE)
        return found

    def least_failure(self, clock: Clock, thorough: bool, most: int | None = None) -> int | None:
        """A failure of least size. Unless `thorough`, None says only that no likely instance fails.

        With `most`, only so many of the smaller instances that floats leave in doubt are settled.
        """
        found = self.some_failure(clock)
        if found is None and not thorough:
            return None
        smaller = True if found is None else self.size < self.size[found]
        earlier = self.first_failure((self.doubtful | self.wrong) & smaller, clock, most)
        return found if earlier is None else earlier


_small, _large = lru_cache(96)(Sweep), lru_cache(12)(Sweep)


def sweep(claim: Claim, batch: Batch, over: str) -> Sweep:
    """A report's first sweeps are kept until its near misses need them."""
    return (_small if batch.count <= SMALL else _large)(claim, batch, over)
