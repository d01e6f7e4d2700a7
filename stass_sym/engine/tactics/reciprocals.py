"""Plans for an order on whole tables, where a sum has divisors that are hard to handle but easy to bound.

The derivative of a product of logarithms has the sign of a sum of c/log x. A sum with a pole, such as
tp^2 + tn/(tp - tn), stays clear of it because a whole divisor is at least 1 in size.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from ...kernel.normal import generators, is_rational, rational_form, term_of
from ...kernel.rules import Sequent, Step, premises
from ...kernel.terms import ONE, ZERO, Term, all_of, apply, equal, replace, substitute, subterms
from ...logic.claims import Claim
from ...logic.tables import Q, Table
from .bounds import BOUNDS, z
from .derivatives import path_of
from .next_steps import NextSteps
from .samples import samples
from .search import Search, Tactic
from .substitution import after_opening, exact_change, excess, logarithms, opening, tidy
from .termwise import terms_of

MAX_LOGS = 4


def _adding(search: Search, facts: list[Step], by: Tactic, last: list[Step], claim: Sequent) -> Step | None:
    """Bring in each fact, proved by the tactic. After the last steps the goal is evident."""
    if not facts:
        return search.chain(claim, last, search.evident)
    return search.take(claim, facts[0], by, partial(_adding, search, facts[1:], by, last))


class _Reciprocal(NamedTuple):
    """c/log x, and a rational bound on log z that makes it no larger."""

    c: Term
    log: Term
    bound: Term
    is_upper: bool

    @property
    def value(self) -> Term:
        return replace(self.bound, z, self.log.args[0])

    @property
    def lemma(self) -> Step:
        fact = apply("<" if self.is_upper else ">", apply("log", z) - self.bound, 0)
        return Step("lemma", ((z,), (z > 1,), fact, self.log.args))

    @property
    def error(self) -> Term:
        held = apply("hold", self.log)
        return -self.c * (held - self.value) / (held * self.value)


def _reciprocals(claim: Sequent, logs: list[Term]) -> Iterator[tuple[_Reciprocal, ...]]:
    """Each choice of bounds, simplest first. The factor in doubt is taken to be a sum of c/log x."""
    held = {log: apply("hold", log) for log in logs}
    there = claim.given(*(log > 0 for log in logs)).rewritten(held)
    factors = [f for f, _ in there.context.form(excess(there.goal)).powers if not there.context.weak_sign(f)]
    if len(factors) != 1 or len(aim := samples(claim).signs(factors[0]) - {0}) != 1:
        return
    ones, choices, (_, lower, upper) = dict.fromkeys(held.values(), ONE), [], BOUNDS["log"]
    for log in (log for log in logs if held[log] in generators(factors[0])):
        c = tidy(min(aim) * substitute(factors[0], ones | {held[log]: ZERO}))
        is_upper = claim.context.weak_sign(c) > 0
        choices.append(
            [_Reciprocal(c, log, b, is_upper) for b in (upper if is_upper else lower) if is_rational(b)]
        )
    yield from product(*choices) if choices else ()


def _over_logarithms(search: Search, claim: Sequent) -> Step | None:
    again, logs = partial(_over_logarithms, search), logarithms(claim.goal)
    if proof := search.evident(claim):
        return proof
    if (guard := NextSteps(claim).first_branch(excess(claim.goal))) is not None:
        return search.take(claim, next(NextSteps(claim).of_guard(guard)), again)
    if (step := exact_change(claim)) is not None:
        return search.take(claim, step, again)
    positive = all_of(*(log > 0 for log in logs))
    for parts in _reciprocals(claim, logs) if claim.entails(positive) else ():
        rest = apply("add", *(part.c / part.value for part in parts))
        if samples(claim).refuting(easier := Term(claim.goal.op, (rest, ZERO))) is None:
            facts = [Step("have", (easier,)), *(part.lemma for part in parts), Step("have", (positive,))]
            writing = apply("add", *(part.error for part in parts), rest)
            return _adding(
                search, facts, search.prove, [Step("hold", (tuple(logs),)), Step("note", (writing,))], claim
            )
    return None


def by_product_of_logarithms(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The bounds may be too loose on tables with less than one true positive, so tp = 0 is a case."""
    logs = logarithms(source.formulas[0])
    if claim.goal.op not in (">", ">=") or not claim.whole or not 1 < len(logs) <= MAX_LOGS:
        return None

    def along(case: Sequent) -> Step | None:
        if (path := path_of(search, source, case)) is None:
            return None
        sign = premises(case, "slope", tuple(path))[2]
        proof = search.chain(sign, opening(sign), partial(_over_logarithms, search))
        return proof and search.take(case, path.step, search.prove, search.prove, lambda _: proof)

    return search.take(claim, Step("cases", ((Q.m > 0, equal(Q.m, 0)),)), along, search.prove)


def _has_pole(claim: Sequent, term: Term) -> bool:
    """Whether it divides by a function of a whole number of either sign."""
    divisors = (t.args[1] for t in subterms(term) if t.op == "div")
    parts = subterms(*divisors, into=lambda t: not is_rational(t))
    return any(claim.is_whole(t) and not claim.frame_context.weak_sign(t) for t in parts)


def _lower_bounds(claim: Sequent, high: Term, low: Term) -> Iterator[tuple[Term, Term]]:
    """high - low in pieces, each with a guess at a simple lower bound."""
    if is_rational(change := high - low):
        change = term_of(rational_form(change))
        yield change, -apply("abs", change.args[0]) if _has_pole(claim, change) else change
    elif low.op == "div" and _has_pole(claim, low):
        yield from ((high, ZERO), (-low, -low.args[0]))
    else:
        yield change, ZERO


def by_whole_divisors(search: Search, source: Claim, claim: Sequent) -> Step | None:
    calls, terms = source.statement.conclusion.args, terms_of(source.formulas[0])
    if claim.goal.op not in (">", ">=") or calls != source.statement.calls or len(terms) < 2:
        return None
    highs, lows = ([Table(*call.args).put_in(t) for t in terms] for call in calls)
    if not any(_has_pole(claim, term) for term in highs):
        return None
    highs, lows = ([after_opening(claim, t) for t in side] for side in (highs, lows))

    def in_cells(case: Sequent) -> Step | None:
        pieces = [piece for pair in zip(highs, lows, strict=True) for piece in _lower_bounds(case, *pair)]
        facts = [piece - bound >= 0 for piece, bound in pieces if bound not in (piece, ZERO)]
        # What is dropped may be all that makes the order strict.
        facts += [x > 0 if samples(case).signs(x) == {1} else x >= 0 for x, bound in pieces if bound is ZERO]
        facts.append(apply("add", *(bound for _, bound in pieces if bound is not ZERO)) >= 0)
        if samples(case).refuting(all_of(*facts)) is not None:
            return None
        alone = partial(search.from_only, hypotheses=case.hypotheses, then=search.prove)
        note = Step("note", (apply("add", *map(excess, facts)),))
        return _adding(search, [Step("have", (fact,)) for fact in facts], alone, [note], case)

    return search.chain(claim, opening(claim), in_cells)
