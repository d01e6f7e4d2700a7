"""Counterexamples that convince: no cell is empty, and the order is reversed, not merely tied.

Such an instance is a counterexample to a narrower claim, which goes to `decide` like any other.
"""

from __future__ import annotations

from ..kernel.terms import Term, all_of, conjuncts
from ..logic.claims import Assignment, Claim
from .budget import Clock
from .decide import EVERY, SAMPLE, decide
from .near_misses import INTERIOR
from .refute.shrinking import shrink
from .refute.sweep import fails

LARGE = 20  # a count or scale past this is worth shrinking


def allowing_ties(claim: Claim) -> Claim:
    """The claim that the order is never reversed. It is the same claim if no tie breaks it."""
    conclusion = claim.statement.conclusion
    if conclusion.op == "same":
        conclusion = conclusion.args[0] * conclusion.args[1] >= 0
    elif conclusion.op in ("<", ">"):
        conclusion = Term(conclusion.op + "=", conclusion.args)
    return claim._replace(statement=claim.statement._replace(conclusion=conclusion))


def _narrowed(claim: Claim) -> Claim:
    statement = allowing_ties(claim).statement
    # The condition says it of every table. As hypotheses on the points, it also thins the enumeration.
    filled = conjuncts(all_of(*(point.put_in(INTERIOR) for point in statement.points)))
    statement = statement._replace(hypotheses=(*statement.hypotheses, *filled))
    return claim._replace(statement=statement, condition=all_of(claim.condition, INTERIOR))


def convincing(claim: Claim, smallest: Assignment | None, over: str, clock: Clock) -> Assignment | None:
    """A counterexample to the claim that convinces. None says only that a light search met none."""
    narrowed = _narrowed(claim)
    if smallest and fails(narrowed, smallest, over):
        return smallest
    found = decide(narrowed, over, clock, (EVERY, SAMPLE), least=False).counterexample
    if found and max(found[v] for v in claim.statement.space.variables) > LARGE:
        found = shrink(narrowed, found, over, clock)
    return found if found and fails(claim, found, over) else None
