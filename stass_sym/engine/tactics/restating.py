"""Plans that put an easier claim in place of the one given."""

from __future__ import annotations

from functools import partial

from ...kernel.normal import is_rational, rational_form, root_index
from ...kernel.rules import Sequent, Step
from ...kernel.signs import difference
from ...kernel.terms import (
    HALF,
    SIGNS,
    Term,
    all_of,
    apply,
    conjuncts,
    defined,
    negation,
    substitute,
    subterms,
)
from ...logic.claims import Claim
from .polynomials import polynomial
from .search import Search, Tactic
from .substitution import INEQUALITIES, excess


def _weight(condition: Term) -> tuple[bool, int]:
    """Whether it has roots or functions, and then its length, or else its degree."""
    if not is_rational(condition):
        return True, condition.order[0]
    factors = (f for f, k in rational_form(difference(condition)).powers if k > 0)
    return False, max((int(polynomial(f).value.total_degree()) for f in factors), default=0)


def contraposed(search: Search, source: Claim, claim: Sequent, then: Tactic) -> Step | None:
    """Suppose the goal false, and refute a harder hypothesis. The simpler is easier to solve for a cell."""
    values = source.values
    stated = (substitute(h, values) for h in source.statement.hypotheses if h.op in SIGNS)
    hardest = max((h for h in stated if h.op != "=="), key=_weight, default=None)
    if hardest is None or claim.goal.op not in SIGNS or _weight(hardest) <= _weight(claim.goal):
        return None

    def refute(case: Sequent) -> Step | None:
        others = tuple(h for h in case.hypotheses if h is not hardest)
        # Between whole numbers, a strict inequality holds by at least 1.
        is_rounded = claim.goal.op in ("<=", ">=") and claim.is_whole(gap := excess(negation(claim.goal)))
        steps = [Step("whole", (gap,))] if is_rounded and claim.whole else []
        prove = partial(search.chain, steps=steps, then=then)
        return search.take(case, Step("lemma", ((), others, negation(hardest), ())), prove, search.evident)

    return search.take(claim, Step("cases", ((claim.goal, negation(claim.goal)),)), search.evident, refute)


def by_contraposition(search: Search, source: Claim, claim: Sequent) -> Step | None:
    return contraposed(search, source, claim, search.prove)


def square(term: Term) -> Term:
    """With the square roots among its factors undone."""
    if term.op in ("mul", "div"):
        return Term(term.op, tuple(map(square, term.args)))
    return square(term.args[0]) if term.op == "abs" else term.args[0] if root_index(term) == 2 else term**2


def by_squaring(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """Two sides that are not negative compare as their squares do, and those may be free of roots."""
    if claim.goal.op not in INEQUALITIES or not any(root_index(t) and t.free for t in subterms(claim.goal)):
        return None
    sides = claim.goal.args
    squares = list(map(square, sides))
    if not all(map(is_rational, squares)) or not claim.entails(all_of(*(side >= 0 for side in sides))):
        return None
    fact = apply(claim.goal.op, *squares)
    given = (*filter(is_rational, claim.hypotheses), *conjuncts(defined(fact)))
    # What is under a root is not negative, though the signs of its factors may not show.
    held = {t.args[0]: apply("hold", t.args[0]) for t in subterms(*sides) if root_index(t) and t.free}
    steps = [Step("hold", (tuple(held),))]
    for side, squared in zip(sides, squares, strict=True):
        old, new = substitute(side, held), substitute(squared, held) ** HALF
        steps += [Step("put", (old, new))] if old is not new else []
    unsquared = partial(search.chain, steps=steps, then=search.evident)
    return search.take(claim, Step("lemma", ((), given, fact, ())), search.prove, unsquared)
