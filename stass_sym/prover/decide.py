"""One claim, proved or refuted: the order in which the methods are tried, and what each may spend."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from math import lcm
from typing import NamedTuple

import numpy as np

from ..kernel import rules
from ..kernel.exact import Undecided
from ..kernel.normal import TooLarge
from ..kernel.rules import Rejected, Sequent, Step
from ..kernel.terms import Rational, Term
from ..theory.claims import Claim
from ..theory.tables import P, Q
from . import hunt, solver
from .budget import Clock, OutOfTime
from .confinement import by_confinement
from .instances import Assignment, exact, exhaustive, parameter_values, settings
from .neighbours import FAR, MIDDLE, NEAR, neighbours
from .plans import Plan, no_instance, plans_for
from .scatter import at_hand, pool
from .search import Search, Untrue
from .sweep import fails, sweep

Methods = tuple[str, ...]  # of a Decision, in the order to try them
QUICK_STEPS, FULL_STEPS = 70, 400
SHORT = 30  # symbols in a formula
SOLVER_SECONDS = 3.0
MAX_DOUBTS = 1500  # ties in one batch that are settled exactly
FEW_DOUBTS = 100  # the same, past the first batch, when only the size of a counterexample is at stake


@dataclass
class Outcome:
    """What is known of a claim. A proof of one `solver` step rests on z3."""

    claim: Claim
    over: str
    proof: Step | None = None
    scope: str | None = None  # the widest set of points that the proof covers
    vacuous: bool = False
    counterexample: Assignment | None = None
    checked: int = 0  # the claim holds on every domain with M + N up to this
    tried: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return "proved" if self.proof else "refuted" if self.counterexample else "unknown"

    @property
    def settings(self) -> list[str]:
        """The values of s, t, k and the parameters under which the domains were checked."""
        rows = settings(self.claim, self.over)
        return [", ".join(f"{v.value.lstrip('$')} = {x}" for v, x in row) for row in rows if row]


def _size(assignment: Assignment) -> Fraction:
    return Fraction(assignment[P.M] + assignment[P.N])


class Effort(NamedTuple):
    steps: int  # for each plan
    general: int  # how many of the general plans to try
    whole: bool  # whether to try whole numbers even while the real claim may be true


class Decision:
    """The work on one claim. Each public method is a way to settle it, which `run` calls by name."""

    def __init__(self, claim: Claim, over: str, clock: Clock, least: bool) -> None:
        self.claim, self.over, self.clock, self.least = claim, over, clock, least
        self.outcome = Outcome(claim, over)
        self.done: set[str] = set()
        self.has_instance = False
        self.false_on: set[str] = set()  # scopes on which a sample point refutes it
        self.proved: dict[Sequent, Step] = {}
        self.hopeless: set[tuple[str, Plan]] = set()

    def run(self, methods: Methods) -> Outcome:
        # Without values for the parameters there is nothing to sweep.
        methods = methods if parameter_values(self.claim.parameters, self.claim.ranges) else ("prove",)
        try:
            with self.clock.running():
                self._apply(methods)
        except OutOfTime:
            self.outcome.tried.append("stopped at the time limit")
        return self.outcome

    def _apply(self, methods: Methods) -> None:
        for method in methods:
            if self.outcome.verdict == "unknown" and method not in self.done:
                getattr(self, method)()
                self.done.add(method)

    def small(self) -> None:
        self._exhaust(levels=1, thorough=False)

    def medium(self) -> None:
        self._exhaust(levels=2, thorough=False)

    def every(self) -> None:
        self._exhaust(levels=None, thorough=False)

    def exactly(self) -> None:
        """The fallback: settle every tie that floats leave in doubt, for as long as is reasonable."""
        self._exhaust(levels=2, thorough=True)

    def exactly_all(self) -> None:
        self._exhaust(levels=None, thorough=True)

    def _exhaust(self, levels: int | None, thorough: bool, below: Fraction | None = None) -> None:
        """`below` is the M + N of a counterexample that is already known."""
        for sizes, batch in islice(exhaustive(self.claim, self.over), levels):
            if below is not None and sizes.start >= below:
                return
            if sizes[-1] <= self.outcome.checked:
                continue
            self.clock.tick()
            swept = sweep(self.claim, batch, self.over)
            self.has_instance |= bool(np.any(swept.live & swept.sure))
            doubts, is_first = np.count_nonzero(swept.doubtful), sizes.start == 2
            if thorough and not is_first and doubts > (MAX_DOUBTS if below is None else FEW_DOUBTS):
                thorough = False
            most = None if thorough or is_first else FEW_DOUBTS
            found = (
                swept.least_failure(self.clock, thorough, most)
                if self.least or thorough
                else swept.some_failure(self.clock)
            )
            if found is not None:
                if below is None or batch.size[found] <= below:
                    self._refuted(batch.assignment(found), sizes.start)
                return
            if (thorough or not doubts) and max(self.outcome.checked, 1) + 1 == sizes.start:
                self.outcome.checked = sizes[-1]

    def _refuted(self, found: Assignment, swept_from: int) -> None:
        """Keep a counterexample, and look for one on a smaller domain than the search has ruled out."""
        self.outcome.counterexample = found
        if not self.least:
            return
        if any(found[v] > 10 for v in found if v not in (*P, *Q)):
            self.outcome.counterexample = hunt.shrink(self.claim, found, self.over, self.clock)
        if self.outcome.checked + 1 < swept_from > 2:
            self._exhaust(None, thorough=True, below=Fraction(swept_from))

    def _found(self, found: Assignment | None) -> None:
        """Keep a counterexample that may be large, and look for the least."""
        self.outcome.counterexample = found
        if found is not None and self.least:
            self._exhaust(None, thorough=True, below=_size(found))
            if self.outcome.counterexample is found:
                self.outcome.counterexample = hunt.shrink(self.claim, found, self.over, self.clock)

    def large(self) -> None:
        batch = pool(self.claim, self.over)
        swept = sweep(self.claim, batch, self.over)
        self.has_instance |= bool(np.any(swept.live & swept.sure))
        found = swept.first_failure(swept.wrong, self.clock, 8)
        self._found(None if found is None else batch.assignment(found))

    def glance(self) -> None:
        """A formula with large constants can change its ways where no small table shows it."""
        if any(value > 100 for value in hunt.special_values(self.claim)):
            self._found((hunt.scan if self.least else hunt.glance)(self.claim, self.over, self.clock))

    def near(self) -> None:
        self._found(neighbours(self.claim, self.over, self.clock, NEAR))

    def middle(self) -> None:
        self._found(neighbours(self.claim, self.over, self.clock, MIDDLE))

    def far(self) -> None:
        self._found(neighbours(self.claim, self.over, self.clock, FAR))

    def scan(self) -> None:
        self._found(hunt.scan(self.claim, self.over, self.clock))

    def hunt(self) -> None:
        self.outcome.tried.append("random, large and targeted tables")
        self._found(hunt.hunt(self.claim, self.over, self.clock))

    def _scopes(self) -> list[str]:
        return [scope for scope in dict.fromkeys(("real", self.over)) if scope not in self.false_on]

    def _try(self, plan: Plan, scope: str, steps: int) -> bool:
        """Whether the plan gives a proof. A sample point that refutes the claim is followed up."""
        claim, search = self.claim.sequent(scope), Search(self.clock, steps, self.proved)
        try:
            if (proof := plan(search, self.claim, claim)) and not rules.check(claim, proof):
                self.outcome.proof, self.outcome.scope = proof, scope
                self.outcome.vacuous = plan is no_instance
                return True
        except (TooLarge, Undecided, Rejected, RecursionError):
            pass
        except Untrue as untrue:
            self.false_on.add(scope)
            self._try_near(untrue.point)
        if search.steps > 0:  # it did not fail for want of steps
            self.hopeless.add((scope, plan))
        return False

    def _between_whole_points(self) -> None:
        """A failure there spares the search for a proof over the reals, and may lead to one that counts."""
        for batch in at_hand(self.claim, "real"):
            swept = sweep(self.claim, batch, "real")
            if (found := swept.first_failure(swept.wrong, self.clock, 2)) is not None:
                self.false_on.add("real")
                self._try_near(batch.assignment(found))
                return

    def _prove(self, effort: Effort) -> None:
        if effort.general and len(self._scopes()) > 1:
            self._between_whole_points()
        for plan, scope in self._attempts(effort):
            if self.outcome.verdict != "unknown":
                return
            if scope not in self.false_on and (scope, plan) not in self.hopeless:
                self._try(plan, scope, max(effort.steps, 30 * (plan is no_instance)))

    def _attempts(self, effort: Effort) -> Iterator[tuple[Plan, str]]:
        yield from ((no_instance, scope) for scope in self._scopes() if not self.has_instance)
        for scope in self._scopes():
            for plan in plans_for(self.claim.statement, scope, effort.general):
                # Where a cell is confined to 0 and 1, the points between them are seldom worth a search.
                yield from ((plan, s) for s in (self._scopes() if plan is by_confinement else [scope]))
            if not (effort.whole or effort.general and scope in self.false_on):
                return

    def prove_at_once(self) -> None:
        """Before larger tables are tried, unless the algebra is long or the small ones had nothing to say."""
        if not self.has_instance or max(f.order[0] for f in self.claim.formulas) > SHORT:
            self._apply(("large", "medium"))
        self._prove(Effort(steps=2, general=0, whole=False))

    def prove_in_passing(self) -> None:
        self._prove(Effort(steps=7, general=1, whole=False))

    def prove_briefly(self) -> None:
        self.outcome.tried.append("normal forms, signs of factors, derivatives and case splits")
        self._prove(Effort(steps=26, general=1, whole=False))

    def prove(self) -> None:
        self._prove(Effort(QUICK_STEPS, general=2, whole=True))

    def prove_harder(self) -> None:
        self.outcome.tried.append("a longer search for a proof")
        self._prove(Effort(FULL_STEPS, general=2, whole=True))

    def solve(self) -> None:
        if not solver.is_algebraic(*self.claim.formulas):
            return
        self.outcome.tried.append("z3")
        for scope in self._scopes():
            self.clock.tick()
            answer = solver.ask(self.claim.sequent(scope), min(SOLVER_SECONDS, self.clock.left / 2))
            if answer is True:
                self.outcome.proof, self.outcome.scope = Step("solver"), scope
            elif answer:
                self._try_near(answer)
            if self.outcome.verdict != "unknown":
                return

    def _try_near(self, point: Mapping[Term, Rational]) -> None:
        self._found(next((c for c in self._near(point) if fails(self.claim, c, self.over)), None))

    def _near(self, point: Mapping[Term, Rational]) -> Iterator[Assignment]:
        """Exact instances suggested by a real point: itself, scaled up, and rounded."""
        variables = (*self.claim.statement.variables, *self.claim.parameters)
        for limit in (10**3, 10**12):
            near = {v: Fraction(point.get(v, 1)).limit_denominator(limit) for v in variables}
            scale = lcm(*(x.denominator for v, x in near.items() if v in (*P, *Q)))
            yield {v: exact(x) for v, x in near.items()}
            yield {v: exact(x * scale if v in (*P, *Q) else x) for v, x in near.items()}
            yield {v: x if v in self.claim.parameters else round(x) for v, x in near.items()}


BRIEF = ("small", "prove_at_once", "large", "medium", "near", "prove_briefly")
IN_PASSING = ("small", "prove_at_once", "large", "medium", "glance", "prove_in_passing")
QUICK = (*BRIEF, "glance", "middle", "every", "prove")
FULL = (*QUICK, "scan", "exactly", "far", "prove_harder", "hunt", "solve", "exactly_all")
SIFTING, SHORTLISTING = (*QUICK[:-1], "exactly"), FULL[: FULL.index("prove_harder")]


def decide(claim: Claim, over: str, clock: Clock, methods: Methods = FULL, least: bool = True) -> Outcome:
    """Without `least`, any counterexample will do."""
    return Decision(claim, over, clock, least).run(methods)
