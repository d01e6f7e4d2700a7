"""A claim on products, roots or minima of entropies, reduced to which of them is the larger."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from ...kernel.rules import Sequent, Step
from ...kernel.terms import CONDITIONS, Term, conjuncts, defined, substitute, subterms, var
from ...logic.claims import Claim
from .samples import samples
from .search import Search
from .substitution import opening

MAX_ENTROPIES = 5


def _logs(term: Term) -> int:
    return sum(t.op in ("log", "xlogy") and bool(t.free) for t in subterms(term))


def _is_linear(term: Term) -> bool:
    """Whether it is linear in logarithms."""
    parts = [arg for arg in term.args if _logs(arg)]
    if term.op in ("log", "xlogy"):
        return not parts
    scales = (term.op == "mul" and len(parts) == 1) or (term.op == "div" and not _logs(term.args[1]))
    return (scales or term.op in ("add", "neg")) and all(map(_is_linear, parts))


def _entropies(claim: Sequent, term: Term) -> Iterator[Term]:
    """The smallest sums of several logarithms in the term that seem never to be negative."""
    inner = [found for arg in term.args if _logs(arg) > 1 for found in _entropies(claim, arg)]
    if not _is_linear(term) or not _logs(substitute(term, dict.fromkeys(inner, var("z")))):
        yield from inner
    elif term.op not in CONDITIONS and samples(claim).signs(term) - {0} == {1}:
        yield term


def _by_order(search: Search, claim: Sequent) -> Step | None:
    entropies = tuple(dict.fromkeys(_entropies(claim._replace(whole=frozenset()), claim.goal)))
    names = tuple(var(f"z{i}") for i in range(len(entropies)))
    goal = substitute(claim.goal, dict(zip(entropies, names, strict=True)))
    if not 0 < len(names) <= MAX_ENTROPIES or not goal.free.issubset(names):
        return None
    meanings = dict(zip(names, entropies, strict=True))
    general = Sequent(names, frozenset(), (), goal).given(defined(goal))
    orders = [a <= b for a, b in permutations(names, 2)]
    orders = [c for c in orders if samples(claim).refuting(substitute(c, meanings)) is None]
    if samples(general.given(*orders)).refuting(goal) is not None:
        return None
    for order in list(orders):
        others = [c for c in orders if c is not order]
        orders = others if samples(general.given(*others)).refuting(goal) is None else orders
    lemma = Step("lemma", (names, general.given(*orders).hypotheses, goal, entropies))

    def establish(case: Sequent, facts: list[Term]) -> Step | None:
        if not facts:
            return search.take(case, lemma, search.prove, search.evident)

        def alone(part: Sequent) -> Step | None:  # the facts so far would only slow the kernel
            return search.from_only(part, claim.hypotheses, search.prove)

        return search.take(case, Step("have", (facts[0],)), alone, lambda rest: establish(rest, facts[1:]))

    return establish(claim, [substitute(c, meanings) for c in (*(z >= 0 for z in names), *orders)])


def by_order_of_entropies(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """Prove the claim for any numbers that are in the same order as its entropies."""
    if all(_is_linear(side) or not _logs(side) for c in conjuncts(claim.goal) for side in c.args):
        return None
    return search.chain(claim, opening(claim), partial(_by_order, search))
