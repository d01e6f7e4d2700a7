"""Sums of x log y, by Gibbs' inequality, x log(x/y) >= x - y, and two sharper bounds.

The logarithms are gathered by cell, so that each cell x has one term x log(x/y). With a bound in place
of each, an algebraic claim is left. The bounds hold at x = 0, so an empty cell needs no case of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from itertools import product
from math import gcd
from typing import NamedTuple

from ...kernel.normal import generators, root_index
from ...kernel.rules import Sequent, Step
from ...kernel.terms import HALF, Term, any_of, apply, equal, substitute, subterms, var
from ...syntax.functions import EULER
from . import substitution
from .polynomials import Monomial, coefficients, polynomial
from .rewrites import normal
from .samples import samples
from .search import Search
from .squares import aim_of

MAX_CELLS, MAX_EXPONENT = 16, 8
x, y = var("x"), var("y")
DIVERGENCE = apply("xlogy", x, x) - apply("xlogy", x, y)
TANGENT = x - y
PADE = x - y + 3 * (x - y) ** 2 / (2 * (x + 2 * y))  # the bound behind Pinsker's inequality


class Sum(NamedTuple):
    """weight * (the sum of x log r over the cells) + rest. Neither the weight nor any x is negative."""

    weight: Term
    cells: list[tuple[Term, Term]]
    rest: Term


def _gathered(claim: Sequent, factor: Term, aim: int, logs: tuple[Term, ...]) -> Sum | None:
    """The factor times `aim`, with one cell for the monomials that multiply the same sum of logarithms."""
    poly = polynomial(factor)
    value = aim * poly.value
    weights = [value.derivative(poly.ring.generators.index(log)) for log in logs]
    if any(t.op == "log" and t.free for t in subterms(*map(poly.term, weights))):
        return None
    rest = value - sum(w * poly.ring.known[log] for w, log in zip(weights, logs, strict=True))
    common = reduce(lambda a, b: a.gcd(b), weights)
    if not (common := common * claim.context.weak_sign(poly.term(common))):
        return None
    tables = [coefficients(w / common) for w in weights]
    groups: dict[tuple[int, ...], dict[Monomial, int]] = {}
    for powers in dict.fromkeys(e for table in tables for e in table):
        exponents = [table.get(powers, 0) for table in tables]
        size = gcd(*exponents)
        groups.setdefault(tuple(k // size for k in exponents), {})[powers] = size
    if len(groups) > MAX_CELLS or any(abs(k) > MAX_EXPONENT for ks in groups for k in ks):
        return None
    cells = [poly.term(poly.built(group)) for group in groups.values()]
    if any(claim.context.weak_sign(cell) != 1 for cell in cells):
        return None
    ratios = [apply("mul", *(g.args[0] ** k for g, k in zip(logs, ks, strict=True) if k)) for ks in groups]
    return Sum(poly.term(common), list(zip(cells, ratios, strict=True)), poly.term(rest))


def _attempts(claim: Sequent, factor: Term, aim: int) -> Iterator[tuple[Sum, Term]]:
    """The log of a number may belong with the cells, as in H <= log 2, or with the rest, as in bits."""
    logs = tuple(g for g in polynomial(factor).degrees if g.op == "log")
    choices = dict.fromkeys((logs, tuple(g for g in logs if g.free)))
    sums = [found for chosen in choices if (found := _gathered(claim, factor, aim, chosen))]
    yield from ((found, TANGENT) for found in sums)
    if any(map(root_index, subterms(factor))):  # log r = 2 log sqrt(r) gives Hellinger's bound
        yield from ((Sum(2 * w, [(c, r**HALF) for c, r in cells], rest), TANGENT) for w, cells, rest in sums)
    yield from ((found, PADE) for found in sums)
    if EULER in subterms(factor):  # -x log x is greatest at 1/e, so the tangent is taken there
        for (w, cells, rest), k in product(sums, (1, 2)):
            shifted = [(c, (r if k == 1 else r**HALF) * EULER) for c, r in cells]
            yield Sum(k * w, shifted, rest - k * w * apply("add", *(c for c, _ in cells))), TANGENT


def _prove_bound(search: Search, claim: Sequent) -> Step | None:
    """The error is 0 at y = x, and grows as y moves away."""
    error = claim.goal.args[0]

    def side(case: Sequent, speed: int) -> Step | None:
        length = y - x if speed > 0 else x - y
        within = (x > 0, y > 0, length > 0)
        slope = substitution.slope_from(x, y, speed, error, var("v"), within)
        rises = Step("have", (error >= substitute(error, {y: x}),))
        return search.take(case, rises, lambda part: search.take(part, slope, search.prove), search.prove)

    def positive(case: Sequent) -> Step | None:
        sides = Step("cases", ((y > x, y < x, equal(y, x)),))
        return search.take(case, sides, partial(side, speed=1), partial(side, speed=-1), search.prove)

    return search.take(claim, Step("cases", ((x > 0, equal(x, 0)),)), positive, search.prove)


def _doubtful_divisor(claim: Sequent, terms: list[Term]) -> Term | None:
    divisors = (t.args[1] for t in subterms(*terms) if t.op == "div")
    factors = (f for d in divisors for f, _ in claim.context.form(d).powers)
    return min((f for f in factors if 0 in claim.context.possible(f)), key=lambda f: f.order, default=None)


def _by_bound(search: Search, claim: Sequent, gathered: Sum, bound: Term) -> Step | None:
    """Show that the sum is not negative, or is positive if the goal is strict, and go on from there."""
    weight, cells, rest = gathered
    pairs = [(cell, normal(claim, cell / ratio)) for cell, ratio in cells]
    error = DIVERGENCE - bound
    divergences, bounds, errors = (
        [substitute(t, {x: a, y: b}) for a, b in pairs] for t in (DIVERGENCE, bound, error)
    )
    algebraic = weight * apply("add", *bounds) + rest
    relation = ">" if claim.goal.op in ("<", ">", "!=") else ">="
    if samples(claim).signs(algebraic) & ({-1, 0} if relation == ">" else {-1}):
        return None
    if relation == ">" and not claim.context.form(algebraic).number:
        return None
    if (divisor := _doubtful_divisor(claim, bounds)) is not None:
        return search.take(claim, substitution.split(claim, divisor), search.clear)
    given = (any_of(equal(x, 0), y > 0), *([x + 2 * y > 0] if bound is PADE else []))
    lemma = Step("lemma", ((x, y), given, error >= 0, *pairs))
    # Held as unknown numbers, the terms add up with no common denominator to expand.
    held = {t: apply("hold", t) for t in (*divergences, *bounds)}
    writing = substitute(weight * apply("add", *errors) + algebraic, held)
    steps = [Step("hold", (tuple(held),)), Step("note", (writing,))]

    def add_up(case: Sequent) -> Step | None:
        noted = partial(search.chain, steps=steps, then=search.evident)
        return search.take(case, lemma, partial(_prove_bound, search), noted)

    def bounded(case: Sequent) -> Step | None:
        return search.take(case, Step("have", (apply(relation, algebraic, 0),)), search.clear, add_up)

    fact = apply(relation, weight * apply("add", *divergences) + rest, 0)
    return search.take(claim, Step("have", (fact,)), bounded, search.clear)


def by_gibbs(search: Search, claim: Sequent) -> Step | None:
    """Settle a factor of the goal that is linear in logarithms."""
    context = claim.context
    factors = (f for side in substitution.sides(claim.goal) for f, _ in context.form(side).powers)
    for factor in (f.args[0] if f.op == "abs" else f for f in factors):
        kinds = {g.op for g in generators(factor) if g.free}
        # The general search takes the branches first.
        if factor.op != "add" or "log" not in kinds or kinds & {"abs", "if"} or context.weak_sign(factor):
            continue
        if aim := aim_of(claim, factor):
            proofs = (_by_bound(search, claim, *attempt) for attempt in _attempts(claim, factor, aim))
            return next(filter(None, proofs), None)
    return None
