"""The search stops at its first proof. Where that is long, a reader is given the shorter of two."""

from __future__ import annotations

from contextlib import suppress
from math import inf

from ...calculation.local import TOO_HARD
from ...engine.budget import Clock
from ...engine.tactics.classical import with_classical_steps
from ...engine.tactics.derivatives import by_derivative
from ...engine.tactics.search import Search, Untrue
from ...engine.verdict import Verdict
from ...kernel.normal import is_rational
from ...kernel.rules import Rejected, Sequent, Step, check, premises
from ...kernel.signs import difference
from ...kernel.terms import SIGNS, subterms
from .place import is_direct
from .substitution import steps

EFFORT = 30  # steps of a search
MANY = 150  # steps of a proof
TERMS = 10  # of a polynomial that a derivative may well improve on


def _terms(claim: Sequent, proof: Step) -> int:
    """The terms of the longest polynomial that is printed, in a proof with no cases."""
    while proof.proofs:
        claim, proof = premises(claim, proof.rule, proof.terms)[-1], proof.proofs[-1]
    form = claim.context.form(difference(claim.goal))
    return max((len(x.args) for x, k in form.powers if k > 0 and x.op == "add"), default=0)


def shortest(verdict: Verdict) -> Step:
    """A proof of the same sequent, which the kernel has checked."""
    assert verdict.proof is not None and verdict.scope is not None
    source, proof, search = verdict.claim, verdict.proof, Search(Clock(inf), EFFORT)
    claim, other = source.sequent(verdict.scope), None
    with suppress(*TOO_HARD, Untrue, Rejected):
        if (size := len([*steps(proof)])) > MANY and any(t.op == "xlogy" for t in subterms(claim.goal)):
            found = with_classical_steps(search, source, claim)
            other = found if found and len([*steps(found)]) < size else None
        elif (
            is_direct(proof)
            and claim.goal.op in SIGNS
            and is_rational(claim.goal)
            and (terms := _terms(claim, proof)) >= TERMS
        ):
            found = by_derivative(search, source, claim)
            is_plain = found and found.rule == "slope" and is_direct(found.proofs[2])
            other = found if found and is_plain and _terms(claim, found) < terms - 2 else None
        if other is not None and not check(claim, other):
            return other
    return proof
