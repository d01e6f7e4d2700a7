"""The plan for whole tables of bounded size: there are few, so take each in turn."""

from __future__ import annotations

from functools import partial
from math import comb

from ...kernel.rules import Sequent, Step
from ...kernel.terms import ONE, ZERO, constant, equal, substitute
from ...logic.claims import Claim
from .polynomials import polynomial
from .restating import contraposed
from .search import Search, Tactic
from .substitution import fresh, opening, unused_facts


def _count(claim: Sequent) -> int | None:
    """At most how many points there are, if a linear hypothesis bounds every variable."""
    for p, _ in unused_facts(claim._replace(hypotheses=claim.frame)):
        slopes = [c for powers, c in polynomial(p).coefficients.items() if any(powers)]
        if claim.goal.free <= p.free <= claim.whole and max(slopes) < 0:
            room = int(constant(substitute(p, dict.fromkeys(p.free, ZERO))) or 0) // -max(slopes)
            return comb(max(room, 0) + len(slopes), len(slopes))
    return None


def _in_turn(search: Search, claim: Sequent) -> Step | None:
    x = next((x for x in reversed(claim.nonnegative) if x in claim.goal.free), None)
    if x is None or not claim.frame_context.faces:
        return search.evident(claim)
    u = fresh(claim)

    def after(*steps: Step) -> Tactic:
        return partial(search.chain, steps=steps, then=partial(_in_turn, search))

    if claim.frame_context.possible(x) == (0,):
        return after(Step("put", (x, ZERO)))(claim)
    larger = after(Step("whole", (x,)), Step("let", (x, ONE + u, u, x >= 1)))
    return search.take(claim, Step("cases", ((equal(x, 0), x > 0),)), after(Step("put", (x, ZERO))), larger)


def by_enumeration(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The bound is a hypothesis, or else what the goal denies. Each table counts as a step."""

    def if_few(case: Sequent) -> Step | None:
        count = _count(case)
        is_few = count is not None and count <= search.steps
        return _in_turn(search, case) if is_few else None

    def in_cells(case: Sequent) -> Step | None:
        return search.chain(case, opening(case), if_few)

    if not claim.whole:
        return None
    return in_cells(claim) or contraposed(search, source, claim, in_cells)
