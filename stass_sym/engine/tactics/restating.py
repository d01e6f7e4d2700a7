"""Plans that put an easier claim in place of the one given."""

from __future__ import annotations

from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step
from ...kernel.terms import HALF, SIGNS, Term, apply, negation, substitute, var
from ...logic.claims import Claim
from ...logic.statements import has_calls
from .samples import samples
from .search import Search


def _weight(condition: Term) -> tuple[bool, int]:
    return not is_rational(condition), condition.order[0]


def by_contraposition(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """Suppose the goal false, and refute a longer hypothesis. The shorter is easier to solve for a cell."""
    values = source.values
    stated = (substitute(h, values) for h in source.statement.hypotheses if h.op in SIGNS and has_calls(h))
    hardest = max((h for h in stated if h.op != "=="), key=_weight, default=None)
    if hardest is None or claim.goal.op not in SIGNS or _weight(hardest) <= _weight(claim.goal):
        return None

    def refute(case: Sequent) -> Step | None:
        others = tuple(h for h in case.hypotheses if h is not hardest)
        return search.take(
            case, Step("lemma", ((), others, negation(hardest), ())), search.prove, search.evident
        )

    return search.take(claim, Step("cases", ((claim.goal, negation(claim.goal)),)), search.evident, refute)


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
