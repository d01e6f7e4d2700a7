"""Whether exchanging the two points of a claim leaves it as it is, so that half of its cases will do."""

from __future__ import annotations

from ..kernel.normal import TooLarge, is_rational, rational_form
from ..kernel.rules import is_identity
from ..kernel.signs import difference
from ..kernel.terms import SIGNS, TRUE, Term, conjuncts, substitute
from ..logic.claims import Claim
from ..logic.tables import TO_SECOND, Q, of_both_points

_EXCHANGE = TO_SECOND | {second: first for first, second in TO_SECOND.items()}


def _meaning(condition: Term) -> object:
    """Equal for comparisons that differ only in how they are arranged."""
    if condition.op not in SIGNS or not is_rational(condition):
        return condition
    try:
        form = rational_form(difference(condition))
    except TooLarge:
        return condition
    way = (form.number > 0) - (form.number < 0)
    return way != 0, form.powers, frozenset(sign * (way or 1) for sign in SIGNS[condition.op])


def mirrored(condition: Term, other: Term) -> bool:
    """Whether the one is the other with the two points exchanged."""
    exchanged = conjuncts(substitute(condition, _EXCHANGE))
    return set(map(_meaning, exchanged)) == set(map(_meaning, conjuncts(other)))


def is_symmetric(claim: Claim) -> bool:
    statement = claim.statement
    if statement.conclusion.op != "same" or not all(map(of_both_points, statement.conclusion.args)):
        return False
    hypotheses = Term("and", statement.hypotheses)
    if mirrored(hypotheses, hypotheses):
        return claim.given is TRUE or Q in statement.starts
    # Equations that make the second point an image of the first, under a map that is its own inverse.
    image = {h.args[0]: h.args[1] for h in statement.hypotheses if h.op == "=="}
    if claim.given is not TRUE or len(statement.hypotheses) != 2 or set(image) != set(Q[2:]):
        return False
    back = [substitute(substitute(h, _EXCHANGE), image) for h in statement.hypotheses]
    return all(map(is_identity, back))
