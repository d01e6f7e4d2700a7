"""The plan for two tables on a line: the sign of the derivative along it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...kernel.calculus import derivative
from ...kernel.normal import generators, is_rational
from ...kernel.rules import Rejected, Sequent, Step, Terms, premises
from ...kernel.signs import difference, same_sign_as
from ...kernel.terms import (
    ZERO,
    M,
    N,
    Term,
    all_of,
    apply,
    conjuncts,
    constant,
    defined,
    m,
    n,
    num,
    substitute,
    subterms,
)
from ...logic.claims import Claim
from ...logic.statements import called
from ...logic.tables import P, Table
from . import substitution
from .samples import samples
from .search import Search, Tactic

A_TABLE = (M > 0, N > 0, M >= m, N >= n)


class Path(NamedTuple):
    """The terms of a step by the mean value theorem."""

    h: Term
    variables: Terms
    speeds: Terms
    start: Terms
    end: Terms
    length: Term
    v: Term
    within: Terms
    generic: Terms

    @property
    def step(self) -> Step:
        return Step("slope", tuple(self))

    @property
    def direction(self) -> dict[Term, Term]:
        return {x: c for x, c in zip(self.variables, self.speeds, strict=True) if c is not ZERO}

    def at(self, values: Terms, term: Term) -> Term:
        return substitute(term, dict(zip(self.variables, values, strict=True)))


def branches(term: Term) -> Iterator[Term]:
    """The term with every choice made the first way, then the other way."""
    for side in (-2, -1):
        chosen = term
        while choices := [t for t in subterms(chosen) if t.op in ("if", "min", "max")]:
            chosen = substitute(chosen, {t: t.args[side] for t in choices})
        yield chosen
        if chosen is term:
            return


def _line(claim: Sequent, start: Table, end: Table) -> tuple[tuple[Term, ...], Term] | None:
    """Constant speeds and a positive length that lead from one table to the other."""
    changes = [b - a for a, b in zip(start, end, strict=True)]
    bare = claim._replace(hypotheses=claim.frame, goal=Term("list", tuple(changes)))
    for step in substitution.opening(claim):
        (bare,) = premises(bare, step.rule, step.terms)
    forms = [bare.context.form(term) for term in bare.goal.args]
    moved = next((i for i, form in enumerate(forms) if form.number), None)
    if moved is None or any(form.number and form.powers != forms[moved].powers for form in forms):
        return None
    sign = bare.context.weak_sign(bare.goal.args[moved])
    speeds = (constant(sign * num(form.number) / num(forms[moved].number)) for form in forms)
    length = changes[moved] if sign > 0 else start[moved] - end[moved]
    return (tuple(num(c or 0) for c in speeds), length) if sign else None


def _turning_points(claim: Sequent, h: Term, speeds: tuple[Term, ...]) -> tuple[Term, ...]:
    """Polynomials at whose zeros the derivative may vanish or change its formula."""
    direction = {x: c for x, c in zip(P, speeds, strict=True) if c is not ZERO}
    cuts = [difference(t) for t in subterms(h) if t.op in ("<", "<=", ">", ">=", "==", "!=")]
    cuts += [t.args[0] for t in subterms(h) if t.op in ("abs", "pow")]
    cuts += [t.args[0] - t.args[1] for t in subterms(h) if t.op in ("min", "max")]
    for branch in branches(h):
        # The derivative of xlogy has a branch for an empty cell.
        branch = substitute(
            branch, {t: t.args[0] * apply("log", t.args[1]) for t in subterms(branch) if t.op == "xlogy"}
        )
        slope = [f for f, _ in claim.context.form(derivative(branch, direction)).powers]
        cuts += [*slope, *(inner for f in slope if (inner := same_sign_as(f)) is not None)]
    factors = (f for cut in cuts if is_rational(cut) for f, _ in claim.context.form(cut).powers)
    moving = [f for f in dict.fromkeys(factors) if not generators(f).isdisjoint(direction)]
    return tuple(f for f in moving if {-1, 1} <= samples(claim).signs(f))


def path_of(search: Search, source: Claim, claim: Sequent) -> Path | None:
    """The line from one of the claim's two tables to the other."""
    conclusion = source.statement.conclusion
    if conclusion.op not in (">", ">=", "<", "<=") or not called(conclusion.args[0]):
        return None
    if conclusion.args[0].op != conclusion.args[1].op:
        return None
    end, start = (Table(*side.args) for side in conclusion.args)
    if (line := _line(claim, start, end)) is None:
        return None
    speeds, length = line
    h = source.formula(conclusion.args[0])
    dM, dN, dm, dn = (c.value for c in speeds)
    cells = ((m, ZERO, dm), (n, ZERO, dn), (M, m, dM - dm), (N, n, dN - dn))
    inside = [*A_TABLE, *(a > b for a, b, speed in cells if speed)]
    inside += conjuncts(source.ranges)
    if start == P:  # a sum of cells that is positive at the start stays so, short of the end
        stated = (h for h in source.statement.hypotheses if h in claim.frame and h.free <= set(P))
        inside += [h for h in stated if h.op == ">" and h.args[1] is ZERO]
    if claim.whole:  # a cell that is positive at two whole tables is at least 1 between them
        ends = zip(P.cells.values(), start.cells.values(), end.cells.values(), strict=True)
        inside += [cell >= 1 for cell, a, b in ends if search.opened(claim.show(all_of(a > 0, b > 0)))]
    table = Sequent(tuple(P), frozenset(), (*A_TABLE, (M - m) + (N - n) >= 0), claim.goal)
    generic = _turning_points(table, h, speeds)
    v = substitution.fresh(claim, "vwz")
    return Path(h, tuple(P), speeds, tuple(start), tuple(end), length, v, conjuncts(all_of(*inside)), generic)


def by_derivative(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The two tables lie on a line, along which the derivative has one sign."""
    if (path := path_of(search, source, claim)) is None:
        return None
    for within in dict.fromkeys((all_of(*path.within, source.condition, source.given), all_of(*path.within))):
        step = path._replace(within=conjuncts(within)).step
        # The derivative's sign is the likeliest part to fail, and the cheapest to try.
        sign = premises(claim, step.rule, step.terms)[2]
        if search.attempt(sign) and (proof := search.take(claim, step, search.prove)):
            return proof
    return None


def by_each_coordinate(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """Two points of one domain are joined by a move in m and a move in n, each by its derivative."""
    conclusion = source.statement.conclusion
    calls = [side for side in conclusion.args if called(side) and side.op == conclusion.args[0].op]
    if conclusion.op not in ("<=", ">=") or len(calls) != 2 or calls[0].args[:2] != calls[1].args[:2]:
        return None
    start, end = (Table(*one.args) for one in calls)

    def leg(a: Table, b: Table) -> Claim:
        stated = Term(conclusion.op, (Term(calls[0].op, a), Term(calls[0].op, b)))
        return source._replace(statement=source.statement._replace(conclusion=stated))

    def along(own: Claim, part: Sequent) -> Step | None:
        def case(rest: Sequent) -> Step | None:
            with suppress(Rejected):
                if proof := search.opened(rest) or by_derivative(search, own, rest):
                    return proof
            return search.prove(rest)

        tables = (side.args for side in own.statement.conclusion.args)
        a, b = next((a, b) for a, b in zip(*tables, strict=True) if a is not b)
        return search.take(part, substitution.split(part, a, b), case)

    for middle in (start._replace(m=end.m), start._replace(n=end.n)) if not {*start[2:]} & {*end[2:]} else ():
        legs = [leg(start, middle), leg(middle, end)]
        facts = [substitute(one.statement.conclusion, one.values) for one in legs]
        if samples(claim).refuting(all_of(defined(facts[0]), *facts)) is None:
            proof = search.noting(apply("add", *map(substitution.excess, facts)))
            for one, fact in zip(legs, facts, strict=True):
                proof = partial(_having, search, fact, partial(along, one), proof)
            if not claim.entails(needs := defined(facts[0])):
                proof = partial(_having, search, needs, search.prove, proof)
            return proof(claim)
    return None


def _having(search: Search, fact: Term, by: Tactic, then: Tactic, claim: Sequent) -> Step | None:
    return search.take(claim, Step("have", (fact,)), by, then)
