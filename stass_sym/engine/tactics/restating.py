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
    var,
)
from ...logic.claims import Claim
from .polynomials import polynomial
from .samples import samples
from .search import Search, Tactic
from .squares import by_multiples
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


def subadditive(search: Search, claim: Sequent, then: Tactic) -> Step | None:
    """sqrt(a) <= sqrt(b) + sqrt(c) if a <= b + c, so that the root of a metric is a metric.

    It is enough that a <= b + 3c and a <= 3b + c, since 2 sqrt(bc) is at least twice the smaller.
    """
    if claim.goal.op != "<=" or claim.goal.args[1].op != "add":
        return None
    roots = (claim.goal.args[0], *claim.goal.args[1].args)
    if len(roots) != 3 or any(root_index(root) != 2 for root in roots):
        return None
    names = x, y, z = tuple(var(f"z{i}") for i in range(3))
    inside = {name: root.args[0] for name, root in zip(names, roots, strict=True)}
    choices = ((x <= y + z,), (x <= y + 3 * z, x <= 3 * y + z))
    given = next((c for c in choices if not samples(claim).refuting(substitute(all_of(*c), inside))), None)
    if given is None:
        return None
    fact = Step("have", (substitute(all_of(*given), inside),))
    use = Step("lemma", (names, given, x**HALF <= y**HALF + z**HALF, tuple(inside.values())))
    return search.take(claim, fact, then, lambda left: search.take(left, use, search.prove, search.evident))


def by_subadditivity(search: Search, _: Claim, claim: Sequent) -> Step | None:
    def prove(part: Sequent) -> Step | None:
        if part.goal.op == "and":
            return search.take(
                part, Step("each"), partial(search.from_only, hypotheses=claim.hypotheses, then=prove)
            )
        return search.opened(part) or by_multiples(search, part) or search.prove(part)

    return subadditive(search, claim, prove)
