"""An inequality between piecewise rational functions, branch by branch, with each guard kept whole."""

from __future__ import annotations

from functools import partial

from ...kernel.normal import is_arithmetic, is_rational, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.signs import difference
from ...kernel.terms import SIGNS, ZERO, Term, negation
from ...logic.claims import Claim
from ...logic.spaces import THREE_SETS
from .handelman import combination
from .samples import samples
from .search import Search
from .squares import by_multiples, decomposition
from .substitution import INEQUALITIES, excess, split


def is_piecewise_rational(term: Term) -> bool:
    is_simple = is_arithmetic(term) or term.op in ("div", "abs", "min", "max", "if")
    return is_rational(term) or (is_simple and all(map(is_piecewise_rational, term.args)))


def _cases(claim: Sequent, guard: Term) -> Step:
    """On the one factor whose sign is open, since a product's sign says nothing of it where another is 0."""
    context, gap = claim.context, difference(guard)
    mixed = [f for f, k in context.form(gap).powers if k % 2 and not context.weak_sign(f)]
    if guard.op not in INEQUALITIES or not mixed:
        return split(claim, *guard.args)
    if len(mixed) == 1 and 0 in context.possible(term_of(context.form(gap / mixed[0]))):
        guard = mixed[0] >= 0
    return Step("cases", ((guard, negation(guard)),))


def _branching(claim: Sequent, term: Term) -> Step | None:
    """Cases on a branch that is still open, as it is written. Those inside its guard come first."""
    if is_rational(term):
        return None
    context, parts = claim.context, term.args
    if term.op == "if":
        if (taken := context.decide(guard := parts[0])) is None:
            return _branching(claim, guard) or (_cases(claim, guard) if guard.op in SIGNS else None)
        parts = (parts[1 if taken else 2],)
    if step := next(filter(None, (_branching(claim, part) for part in parts)), None):
        return step
    a, b = (*parts, ZERO, ZERO)[:2]
    is_open = term.op in ("min", "max", "abs") and not context.weak_sign(difference(a >= b))
    return _cases(claim, a >= b) if is_open else None


def by_branches(search: Search, claim: Sequent, start: int | None = None) -> Step | None:
    """Take each branch of the goal. Its guard is not solved for a variable, but is used in multiples.

    The hypotheses from `start` on are the guards so far.
    """
    start = len(claim.hypotheses) if start is None else start
    if proof := search.evident(claim):
        return proof
    if search.steps <= 0:
        return None
    if step := _branching(claim, claim.goal):
        return search.take(claim, step, partial(by_branches, search, start=start))
    search.steps -= 1
    gaps = tuple(excess(guard) for guard in claim.hypotheses[start:] if guard.op in INEQUALITIES)
    is_cycle = len(gaps) > 2 and not samples(claim).live.any()  # perhaps, as in a > b > c > a
    return (is_cycle and search.noting(Term("add", gaps[1:]))(claim)) or by_multiples(
        search, claim, (combination, decomposition)
    )


def by_each_branch(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """On three sets there are too many cells to solve the guards for, as the general tactic would."""
    is_suited = source.statement.space is THREE_SETS and claim.goal.op in INEQUALITIES and not claim.whole
    return (
        by_branches(search, claim) if is_suited and all(map(is_piecewise_rational, source.formulas)) else None
    )
