"""Inequalities in one share, such as the prevalence, which may be tight at both ends of an interval.

The sign of f at a point follows from that of f' between there and a point where f is known. If f' changes
sign, take cases on its sign at the point, which makes that a known point for f', and go on to f''.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from ...calculation.floats import Array, Estimate, Floats, signs_of
from ...kernel.calculus import derivative
from ...kernel.normal import Form, is_rational, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.signs import context
from ...kernel.terms import (
    HALF,
    ONE,
    ZERO,
    M,
    N,
    Term,
    all_of,
    conjuncts,
    defined,
    equal,
    m,
    n,
    num,
    replace,
    var,
)
from ...logic.claims import Claim
from ...logic.spaces import ONE_TABLE
from ...logic.tables import P, Table
from .samples import samples
from .search import Search
from .substitution import excess, fresh, is_transcendental, tidy

MAX_DERIVATIVES, GRID = 4, 200
x = var("x")
_REST = 1 - x
# Each share, and a table on which it is x.
_SHARES = {
    M / (M + N): Table(x, _REST, x / 2, _REST / 2),
    (m + n) / (M + N): Table(HALF, HALF, x / 2, x / 2),
    (m + N - n) / (M + N): Table(HALF, HALF, x / 2, _REST / 2),
    m / (M + n): Table((1 + x) / 2, ONE, x, _REST / 2),
    m / M: Table(ONE, ONE, x, HALF),
    m / (m + n): Table(ONE, ONE, x, _REST),
}


class Point(NamedTuple):
    """An end of the interval, or a variable in it, at which a derivative may have a known sign."""

    term: Term
    where: Array  # the places on the grid where it may be
    order: int = -1
    sign: int = 0


class _Interval:
    def __init__(self, search: Search, h: Term, low: Term, high: Term) -> None:
        self.search, self.low, self.high = search, low, high
        self.inside = context((x,), (x > low, x < high))
        self.floats = Floats(
            {x: Estimate(np.linspace(float(low.value), float(high.value), GRID + 2)[1:-1], 0.0)}
        )
        self.derivatives = [h]

    def f(self, order: int, at: Term = x) -> Term:
        """A derivative of the one before. Once it is algebraic, only the factors that change sign count."""
        while len(self.derivatives) <= order:
            form = self.inside.form(derivative(self.derivatives[-1], {x: ONE}))
            mixed = tuple((f, k % 2) for f, k in form.powers if not self.inside.weak_sign(f))
            if mixed and not is_transcendental(term_of(form)):
                rest = Form(form.number, tuple(e for e in form.powers if self.inside.weak_sign(e[0])))
                form = Form(self.inside.weak_sign(term_of(rest)), mixed)
            self.derivatives.append(term_of(form))
        return replace(self.derivatives[order], x, at)

    def where(self, order: int, sign: int) -> Array:
        return signs_of(self.floats.estimate(self.f(order)))[1 + sign] & np.ones(GRID, dtype=bool)

    def signed(
        self, claim: Sequent, order: int, sign: int, t: Point, known: dict[int, list[Point]]
    ) -> Step | None:
        """Show that a derivative has this sign at t. `known` has the points below t, at -1, and above it."""
        if (proof := self.search.evident(claim)) or order == MAX_DERIVATIVES:
            return proof
        rises, falls = (t.where & self.where(order + 1, s) for s in (1, -1))
        if not (rises.any() and falls.any()):
            return self.moving(claim, order, sign, t, known, 1 if rises.any() else -1)
        slope = self.f(order + 1, t.term)
        cases = (
            partial(
                self.moving, order=order, sign=sign, t=Point(t.term, where, order + 1, s), known=known, way=s
            )
            for s, where in ((1, rises), (-1, falls))
        )
        return self.search.take(claim, Step("cases", ((slope >= 0, slope < 0),)), *cases)

    def moving(
        self, claim: Sequent, order: int, sign: int, t: Point, known: dict[int, list[Point]], way: int
    ) -> Step | None:
        """The same, where the next derivative has the sign `way`."""
        search, side, v = self.search, -sign * way, fresh(claim)
        end = Point(self.low if side < 0 else self.high, np.arange(GRID) == (0 if side < 0 else GRID - 1))
        start = next((p for p in known[side] if (p.order, p.sign) == (order, sign)), end)
        here, there = self.f(order, t.term), self.f(order, start.term)
        below, above = (start, t)[::-side]
        where = np.logical_or.accumulate(below.where) & np.logical_or.accumulate(above.where[::-1])[::-1]
        if not claim.entails(all_of(defined(there), sign * there >= 0)) or np.any(
            where & self.where(order + 1, -way)
        ):
            return None
        within = (*claim.hypotheses, v > self.low, v < self.high, v > below.term, v < above.term)
        length, speed = above.term - below.term, num(-side)
        path = (self.f(order, v), (v,), (speed,), (start.term,), (t.term,), length, var("z"), within, ())
        inner = {side: known[side], -side: [t, *known[-side]]}

        def onward(part: Sequent) -> Step | None:
            fact = Step("have", (way * self.f(order + 1, v) >= 0,))
            rest = partial(self.signed, order=order + 1, sign=way, t=Point(v, where), known=inner)
            return search.evident(part) or search.take(part, fact, rest, search.evident)

        def along(part: Sequent) -> Step | None:
            return search.take(part, Step("slope", path), search.prove, search.prove, onward)

        add_up = partial(search.chain, steps=[Step("note", ((here - there) + there,))], then=search.evident)
        return search.take(
            claim, Step("have", (here >= there if sign > 0 else here <= there,)), along, add_up
        )


def _from(search: Search, claim: Sequent, cuts: list[Term]) -> Step | None:
    """Cases on where x lies among the cuts. It is known to be at least the first."""
    low, *others = cuts

    def at_the_cut(case: Sequent) -> Step | None:
        return search.chain(case, [Step("put", (x, low))], search.evident) or search.evident(case)

    def below(case: Sequent) -> Step | None:
        interval = _Interval(search, excess(claim.goal), low, others[0])
        bounds = (x > low, x < others[0])
        inside = partial(
            interval.signed, order=0, sign=1, t=Point(x, np.ones(GRID, dtype=bool)), known={1: [], -1: []}
        )
        return search.from_only(case, bounds, inside)

    def above(case: Sequent) -> Step | None:
        cases = Step("cases", ((x < others[0], x >= others[0]),))
        return search.take(case, cases, below, partial(_from, search, cuts=others))

    if not others:
        return at_the_cut(claim)
    return search.take(claim, Step("cases", ((equal(x, low), x > low),)), at_the_cut, above)


def _tidied(term: Term) -> Term:
    return tidy(term) if is_rational(term) else Term(term.op, tuple(map(_tidied, term.args)), term.value)


def by_one_share(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The goal depends on the table only through one share. It is cut at a half, where many are tight."""
    if source.statement.space is not ONE_TABLE or claim.goal.op not in ("<=", ">="):
        return None
    if not is_transcendental(claim.goal) or not claim.goal.free.issubset(P):
        return None
    for share, table in _SHARES.items():
        goal = Term(claim.goal.op, tuple(_tidied(table.put_in(side)) for side in claim.goal.args))
        change = excess(claim.goal) - replace(excess(goal), x, share)
        if x in goal.free and not samples(claim).signs(change) - {0}:
            lemma = Step("lemma", ((x,), (x <= 1, *conjuncts(defined(goal))), goal, (share,)))
            return search.take(claim, lemma, partial(_from, search, cuts=[ZERO, HALF, ONE]), search.evident)
    return None
