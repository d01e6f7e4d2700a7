"""Plans that put an easier claim in place of the one given."""

from __future__ import annotations

from functools import partial

from ...kernel.normal import is_rational, root_index
from ...kernel.rules import Sequent, Step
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
    var,
)
from ...logic.claims import Claim
from .samples import samples
from .search import Search, Tactic
from .substitution import INEQUALITIES, excess


def _weight(condition: Term) -> tuple[bool, int]:
    return not is_rational(condition), condition.order[0]


def contraposed(search: Search, source: Claim, claim: Sequent, then: Tactic) -> Step | None:
    """Suppose the goal false, and refute a longer hypothesis. The shorter is easier to solve for a cell."""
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


def _square(term: Term) -> Term:
    if term.op in ("mul", "div"):
        return Term(term.op, tuple(map(_square, term.args)))
    return _square(term.args[0]) if term.op == "abs" else term.args[0] if root_index(term) == 2 else term**2


def by_squaring(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """Two sides that are not negative compare as their squares do, and those may be free of roots."""
    if claim.goal.op not in INEQUALITIES or not any(root_index(t) and t.free for t in subterms(claim.goal)):
        return None
    sides = claim.goal.args
    squares = list(map(_square, sides))
    if not all(map(is_rational, squares)) or not claim.entails(all_of(*(side >= 0 for side in sides))):
        return None
    fact = apply(claim.goal.op, *squares)
    given = (*filter(is_rational, claim.hypotheses), *conjuncts(defined(fact)))
    # What is under a root is not negative, though the signs of its factors may not show.
    held = {t.args[0]: apply("hold", t.args[0]) for t in subterms(*sides) if root_index(t) and t.free}
    note = Step("note", (substitute(squares[0] ** HALF - squares[1] ** HALF, held),))
    unsquared = partial(search.chain, steps=[Step("hold", (tuple(held),)), note], then=search.evident)
    return search.take(claim, Step("lemma", ((), given, fact, ())), search.prove, unsquared)


def by_subadditivity(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """sqrt(a) <= sqrt(b) + sqrt(c) if a <= b + c: the root of a metric is a metric."""
    if claim.goal.op != "<=" or claim.goal.args[1].op != "add":
        return None
    roots = (claim.goal.args[0], *claim.goal.args[1].args)
    if any(root.op != "pow" or root.args[1] is not HALF for root in roots):
        return None
    a, *rest = inside = tuple(root.args[0] for root in roots)
    fact = a <= apply("add", *rest)
    if samples(claim).refuting(fact) is not None:
        return None
    x, *others = names = tuple(var(f"z{i}") for i in range(len(inside)))
    general = x**HALF <= apply("add", *(y**HALF for y in others))
    use = Step("lemma", (names, (x <= apply("add", *others),), general, inside))
    return search.take(
        claim,
        Step("have", (fact,)),
        search.prove,
        lambda left: search.take(left, use, search.prove, search.evident),
    )
