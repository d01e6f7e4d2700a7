"""An inequality between piecewise rational functions, branch by branch, with each guard kept whole."""

from __future__ import annotations

from functools import partial

from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step
from ...kernel.signs import difference
from ...kernel.terms import SIGNS, ZERO, Term
from .samples import samples
from .search import Search
from .squares import by_multiples
from .substitution import INEQUALITIES, excess, split


def _branching(claim: Sequent, term: Term) -> Step | None:
    """Cases on a branch that is still open, as it is written. Those inside its guard come first."""
    if is_rational(term):
        return None
    context, parts = claim.context, term.args
    if term.op == "if":
        if (taken := context.decide(guard := parts[0])) is None:
            # A tie is set apart, since it would hide the signs of whatever the two sides' gap multiplies.
            return _branching(claim, guard) or (split(claim, *guard.args) if guard.op in SIGNS else None)
        parts = (parts[1 if taken else 2],)
    if step := next(filter(None, (_branching(claim, part) for part in parts)), None):
        return step
    a, b = (*parts, ZERO, ZERO)[:2]
    is_open = term.op in ("min", "max", "abs") and not context.weak_sign(difference(a >= b))
    return Step("cases", ((a >= b, a < b),)) if is_open else None


def by_branches(search: Search, claim: Sequent, start: int | None = None) -> Step | None:
    """Take each branch of the goal. Its guard is not solved for a variable, but is used in multiples.

    The hypotheses from `start` on are the guards so far.
    """
    start = len(claim.hypotheses) if start is None else start
    if proof := search.evident(claim):
        return proof
    if step := _branching(claim, claim.goal):
        return search.take(claim, step, partial(by_branches, search, start=start))
    gaps = tuple(excess(guard) for guard in claim.hypotheses[start:] if guard.op in INEQUALITIES)
    is_cycle = len(gaps) > 2 and not samples(claim).live.any()  # perhaps, as in a > b > c > a
    return (is_cycle and search.noting(Term("add", gaps[1:]))(claim)) or by_multiples(search, claim, True)
