"""Plans for a goal with a sum in it: its terms one by one, their geometric mean, or each weighted."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from ...kernel.rules import Sequent, Step
from ...kernel.signs import difference
from ...kernel.terms import Term, all_of, apply, constant, equal, num, substitute, subterms, var
from ...logic.claims import Claim
from .samples import samples
from .search import Search
from .substitution import smaller_and_larger

MAX_TERMS = 4
_WEAK = ("<=", ">=")


def terms_of(term: Term) -> list[Term]:
    """The terms of a sum, each with any number that multiplies or divides the whole."""
    if term.op == "add":
        return [part for arg in term.args for part in terms_of(arg)]
    varying = [arg for arg in term.args if constant(arg) is None]
    if len(varying) == 1 and (term.op == "mul" or (term.op == "div" and varying[0] is term.args[0])):
        return [substitute(term, {varying[0]: part}) for part in terms_of(varying[0])]
    return [term]


def term_by_term(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The claim is linear in one measure, and holds of each of its terms, as concavity may."""
    conclusion = source.statement.conclusion
    calls = [call for call in source.statement.calls if call in subterms(conclusion)]
    if len({*map(source.formula, calls)}) != 1 or len(calls) < 2 or claim.goal.op not in _WEAK:
        return None
    count, terms = len(source.formulas), terms_of(source.formula(calls[0]))
    facts = [substitute(conclusion, source._replace(formulas=(t,) * count).values) for t in terms]
    return as_a_sum(search, claim, facts)


def as_a_sum(search: Search, claim: Sequent, facts: list[Term]) -> Step | None:
    """The goal is the sum of these inequalities."""
    if not 1 < len(facts) <= MAX_TERMS or any(samples(claim).refuting(fact) for fact in facts):
        return None
    writing = apply("add", *map(difference, facts))
    if claim.context.form(writing - difference(claim.goal)).number:
        return None

    def alone(part: Sequent) -> Step | None:  # the other terms would only get in the way
        return search.from_only(part, claim.hypotheses, search.prove)

    noted = search.noting(writing)
    each = partial(search.chain, steps=[Step("each")], then=alone)
    return search.take(claim, Step("have", (all_of(*facts),)), each, noted)


def by_geometric_mean(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """The larger side is a sum of k terms, and so is at least k times their geometric mean."""
    if claim.goal.op not in _WEAK:
        return None
    smaller, larger = smaller_and_larger(claim.goal)
    terms = terms_of(larger)
    if not 1 < len(terms) <= MAX_TERMS or not claim.entails(all_of(*(t >= 0 for t in terms))):
        return None
    names = tuple(var(f"z{i}") for i in range(len(terms)))
    mean = num(len(names)) * apply("mul", *names) ** Fraction(1, len(names))
    there = substitute(mean, dict(zip(names, terms, strict=True)))
    if samples(claim).refuting(smaller <= there) is not None:
        return None
    lemma = Step("lemma", (names, (), apply("add", *names) >= mean, tuple(terms)))
    writing = (apply("add", *terms) - there) + (there - smaller)
    noted = search.noting(writing)
    return search.take(
        claim,
        Step("have", (there >= smaller,)),
        search.prove,
        lambda rest: search.take(rest, lemma, search.prove, noted),
    )


def in_totals(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """On tables of one size, compare each entropy times its table's size: those add up cell by cell."""
    if len(source.statement.calls) < 3 or not any(h.op == "==" for h in claim.hypotheses):
        return None
    if claim.goal.op not in _WEAK or all(t.op != "xlogy" for t in subterms(claim.goal)):
        return None
    sizes = {}
    for call in source.statement.calls:
        size = call.args[0] + call.args[1]
        # How many tables it sums: 2 for A + B.
        count = constant(substitute(size, dict.fromkeys(size.free, num(Fraction(1, 4)))))
        sizes[call] = size / (count or 1)
    fact = substitute(source.statement.conclusion, {c: f * sizes[c] for c, f in source.values.items()})
    if samples(claim).refuting(fact) is not None:
        return None
    search.steps *= 3  # each empty cell may be a case, and this plan is seldom the wrong one
    first, *others = dict.fromkeys(sizes.values())
    same_size = Step("have", (all_of(*(equal(size, first) for size in others)),))
    # With one size for all, the fact is a multiple of the goal.
    cancel = partial(search.chain, steps=[Step("put", (size, first)) for size in others], then=search.opened)
    return search.take(
        claim,
        same_size,
        search.prove,
        lambda rest: search.take(rest, Step("have", (fact,)), search.prove, cancel),
    )
