"""The work on one claim: what has been learnt so far, and the ways to learn more."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import islice
from math import inf, lcm
from typing import Any, NamedTuple

import numpy as np

from ..certificate import solver
from ..kernel.exact import Undecided
from ..kernel.normal import TooLarge
from ..kernel.rules import Rejected, Sequent, Step
from ..kernel.terms import TRUE, Rational, Term
from ..kernel.theorems import Theorem
from ..library.properties import CORE
from ..logic.claims import Assignment, Claim
from .budget import Clock
from .refute.enumeration import Batch, exact, exhaustive
from .refute.sampling import at_hand, pool
from .refute.shrinking import shrink
from .refute.sweep import Sweep, fails, sweep
from .tactics.bounded_cells import by_bounded_cells
from .tactics.divisors import clear_of_poles, poles_between_tables
from .tactics.gaps import across_a_gap
from .tactics.plans import ROUNDING, Plan, by_order, directly, no_instance, plans_for
from .tactics.search import Search, Untrue
from .verdict import Verdict

SOLVER_SECONDS = 3.0
MAX_DOUBTS = 1500  # ties in one batch that are settled exactly
FEW_DOUBTS = 100  # the same, past the first batch, when only the size of a counterexample is at stake
# On a measure's own two rankings, these succeed in so many steps or hardly at all. True is over the reals.
_ON_ITS_RANKINGS: dict[tuple[Plan, bool], int] = {
    (by_order, False): 26,
    (directly, False): 16,
    (by_order, True): 8,
}

_PROPORTIONS = CORE["absolute-uniform-scalable"].statements[0]

Finder = Callable[[Claim, str, Clock], Assignment | None]


class Effort(NamedTuple):
    steps: int  # for each plan
    general: int | None  # how many of the general plans to try, as for `plans_for`
    whole: bool  # whether to try whole numbers even while the real claim may be true
    thorough: bool = False  # whether to do so in full even if scaling a table changes no value


def _suits_whole(plan: Plan, effort: Effort) -> bool:
    """Whether to try it on whole points at once, before the general plans search the reals at length."""
    # Where a cell can only be 0 or 1, the points between them are seldom worth a search.
    return plan is by_bounded_cells or (effort.whole and plan in ROUNDING)


class Decision:
    """Without `least`, any counterexample will do."""

    def __init__(self, claim: Claim, over: str, clock: Clock, least: bool = True) -> None:
        self.claim, self.over, self.clock, self.least = claim, over, clock, least
        self.verdict = Verdict(claim, over, has_instance=False)
        self.done: set[str] = set()  # the names of methods
        self.false_on: set[str] = set()  # scopes on which a sample point refutes it
        self.proved: dict[Sequent, Step] = {}
        self.failed: dict[tuple[str, Plan], float] = {}  # the steps that were not enough
        self.emptiness: Decision | None = None  # the work on the claim that this one has no instance

    def learn(self, **found: Any) -> None:
        self.verdict = self.verdict.but(**found)

    @property
    def is_open(self) -> bool:
        return self.verdict.status == "unknown"

    def _swept(self, batch: Batch) -> Sweep:
        swept = sweep(self.claim, batch, self.over)
        if not self.verdict.has_instance and swept.has_instance:
            self.learn(has_instance=True)
        return swept

    def exhaust(self, levels: int | None, thorough: bool, below: Rational | None = None) -> None:
        """Every instance of the first few levels of size. `below` is the size of a known counterexample.

        If `thorough`, ties that floats leave in doubt are settled exactly, for as long as is reasonable.
        """
        for level, (sizes, batch) in enumerate(islice(exhaustive(self.claim, self.over), levels)):
            if below is not None and sizes.start >= below:
                return
            if sizes[-1] <= self.verdict.checked:
                continue
            self.clock.tick()
            swept = self._swept(batch)
            if below is not None and below < sizes[-1] and not swept.may_fail_up_to(below):
                return
            doubts = np.count_nonzero(swept.doubtful)
            if thorough and level and doubts > (MAX_DOUBTS if below is None else FEW_DOUBTS):
                thorough = False
            found = (
                swept.least_failure(self.clock, thorough, FEW_DOUBTS if level and not thorough else None)
                if self.least or thorough
                else swept.some_failure(self.clock)
            )
            leaves_none_out = not level or self.verdict.checked + 1 == sizes.start
            if found is not None:
                if below is None or swept.size[found] <= below:
                    self._refuted(batch.assignment(found), None if leaves_none_out else sizes.start)
                return
            if (thorough or not doubts) and leaves_none_out:
                self.learn(checked=sizes[-1])

    def _refuted(self, found: Assignment, doubts_below: int | None) -> None:
        """Keep a counterexample, and look for a smaller one among instances that were left in doubt."""
        self.learn(counterexample=found)
        if not self.least:
            return
        if any(x > 10 for v, x in found.items() if v not in self.claim.statement.space.counts):
            self.learn(counterexample=shrink(self.claim, found, self.over, self.clock))
        if doubts_below:
            self.exhaust(None, thorough=True, below=doubts_below)

    def _found(self, found: Assignment | None) -> None:
        """Keep a counterexample that may be large, and look for the least."""
        if found is None:
            return
        self.learn(counterexample=found)
        if self.least:
            self.exhaust(None, thorough=True, below=self.claim.size_at(found))
            if self.verdict.counterexample is found:
                self.learn(counterexample=shrink(self.claim, found, self.over, self.clock))

    def sample(self) -> None:
        """The few hundred random instances that are kept for the statement."""
        self.test(pool(self.claim, self.over))

    def test(self, batch: Batch) -> None:
        swept = self._swept(batch)
        found = swept.first_failure(swept.wrong, self.clock, 8)
        self._found(None if found is None else batch.assignment(found))

    def refute(self, by: Finder) -> None:
        self._found(by(self.claim, self.over, self.clock))

    def _scopes(self) -> list[str]:
        return [scope for scope in dict.fromkeys(("real", self.over)) if scope not in self.false_on]

    def _try(self, plan: Plan, scope: str, steps: int) -> None:
        """A sample point that refutes the claim is followed up."""
        claim, search = self.claim.sequent(scope), Search(self.clock, steps, self.proved)
        try:
            if proof := clear_of_poles(search, self.claim, claim, partial(plan, search, self.claim)):
                self.learn(theorem=Theorem(claim, proof), scope=scope, vacuous=plan is no_instance)
        except (TooLarge, Undecided, Rejected, RecursionError):
            pass
        except Untrue as untrue:
            self.false_on.add(scope)
            self._try_near(untrue.point)
        self.failed[scope, plan] = inf if search.steps > 0 else steps

    def _between_whole_points(self) -> None:
        """A failure there spares the search for a proof over the reals, and may lead to one that counts."""
        for batch in at_hand(self.claim, "real"):
            swept = sweep(self.claim, batch, "real")
            if (found := swept.first_failure(swept.wrong, self.clock, 2)) is not None:
                self.false_on.add("real")
                self._try_near(batch.assignment(found))
                return

    def prove(self, effort: Effort) -> None:
        if effort.general is not None and len(self._scopes()) > 1:
            self._between_whole_points()
        for plan, scope in self._attempts(effort):
            if not self.is_open:
                return
            steps = self._steps(effort, plan, scope)
            if scope not in self.false_on and steps > self.failed.get((scope, plan), -1):
                self._try(plan, scope, steps)

    def _steps(self, effort: Effort, plan: Plan, scope: str) -> int:
        if plan is no_instance:
            return max(effort.steps, 30)
        if effort.thorough or len(self.claim.formulas) != 1 or not self.claim.statement.compares_rankings:
            return effort.steps
        return min(effort.steps, _ON_ITS_RANKINGS.get((plan, scope == "real"), effort.steps))

    def search(self, steps: int, plan: Plan = directly) -> None:
        """One plan alone, with no look at any table first."""
        for scope in self._scopes():
            if self.is_open:
                self._try(plan, scope, steps)

    def _depends_on_proportions(self) -> bool:
        """No real point is known to refute it, and its measures seem to depend only on proportions."""
        claim = self.claim
        if "real" in self.false_on or claim.statement.space.kind != "domain" or not claim.formulas:
            return False
        scaled = (Claim(_PROPORTIONS, (formula,), ranges=claim.ranges) for formula in claim.formulas)
        return not any(sweep(c, batch, "whole").wrong.any() for c in scaled for batch in at_hand(c, "whole"))

    def _attempts(self, effort: Effort) -> Iterator[tuple[Plan, str]]:
        yield from ((no_instance, scope) for scope in self._scopes() if not self.verdict.has_instance)
        scopes = self._scopes()
        if effort.general is not None and self.claim.given is TRUE and poles_between_tables(self.claim):
            # The reals hold those poles, so a long search of them comes last.
            scopes = scopes[::-1] if effort.thorough else scopes[-1:]
        for scope in scopes:
            is_brief = scope != "real" and not effort.thorough
            plans = plans_for(self.claim, scope, effort.general, is_brief)
            if is_brief and self._depends_on_proportions():
                plans = (across_a_gap,)  # the others would fail as they did over the reals
            for plan in plans:
                yield from ((plan, s) for s in (self._scopes() if _suits_whole(plan, effort) else [scope]))
            if not (effort.whole or effort.general is not None and scope in self.false_on):
                return

    def solve(self) -> None:
        for scope in self._scopes():
            self.clock.tick()
            answer = solver.ask(claim := self.claim.sequent(scope), min(SOLVER_SECONDS, self.clock.left / 2))
            if answer is True:
                self.learn(theorem=Theorem(claim, Step("solver")), scope=scope)
            elif answer:
                self._try_near(answer)
            if not self.is_open:
                return

    def _try_near(self, point: Mapping[Term, Rational]) -> None:
        self._found(next((c for c in self._near(point) if fails(self.claim, c, self.over)), None))

    def _near(self, point: Mapping[Term, Rational]) -> Iterator[Assignment]:
        """Exact instances suggested by a real point: itself, scaled up, and rounded."""
        space = self.claim.statement.space
        variables = (*space.variables, *self.claim.parameters)
        for limit in (10**3, 10**12):
            near = {v: Fraction(point.get(v, 1)).limit_denominator(limit) for v in variables}
            scale = lcm(*(near[v].denominator for v in space.counts))
            yield {v: exact(x) for v, x in near.items()}
            yield {v: exact(x * scale if v in space.counts else x) for v, x in near.items()}
            yield {v: x if v in self.claim.parameters else round(x) for v, x in near.items()}
