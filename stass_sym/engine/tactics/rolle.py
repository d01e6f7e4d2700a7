"""Inequalities in one share, such as the prevalence, which may be tight at both ends of an interval.

On an interval, f >= 0 if that is so at the end where a monotone f is least, or at both ends of a concave f.
The sign of f' or f'' is the same kind of question, and an interval on which neither has one sign is halved.
"""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from ...calculation.floats import Estimate, Floats, signs_of
from ...kernel.calculus import derivative
from ...kernel.normal import Form, is_rational, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.signs import context
from ...kernel.terms import HALF, ONE, ZERO, Term, all_of, defined, equal, num, replace, var
from .search import Search, Tactic
from .substitution import excess, fresh, is_transcendental

MAX_DERIVATIVES, GRID, NARROWEST = 4, 100, Fraction(1, 32)
x = var("x")


class _Sign(NamedTuple):
    """That a derivative has a weak sign at the variable t, which lies strictly between two numbers."""

    order: int
    sign: int
    t: Term
    low: Term
    high: Term

    @property
    def bounds(self) -> tuple[Term, ...]:
        """With some that follow, as the kernel does not chain inequalities."""
        t = self.t
        half = t < HALF if self.low.value < HALF.value else t > HALF
        return tuple(dict.fromkeys((t > 0, t < 1, half, t > self.low, t < self.high)))


class _Derivatives:
    def __init__(self, search: Search, h: Term) -> None:
        self.search, self.found = search, [h]

    def f(self, order: int, at: Term = x) -> Term:
        """The derivative of the one before. Once it is algebraic, only the factors that change sign count."""
        inside = context((x,), (x > 0, x < 1))
        while len(self.found) <= order:
            form = inside.form(derivative(self.found[-1], {x: ONE}))
            mixed = tuple((f, k % 2) for f, k in form.powers if not inside.weak_sign(f))
            if mixed and not is_transcendental(term_of(form)):
                rest = Form(form.number, tuple(e for e in form.powers if inside.weak_sign(e[0])))
                form = Form(inside.weak_sign(term_of(rest)), mixed)
            self.found.append(term_of(form))
        return replace(self.found[order], x, at)

    def _seen(self, order: int, aim: _Sign) -> int:
        """The one sign that a derivative seems to have on the interval, or 0."""
        grid = np.linspace(float(aim.low.value), float(aim.high.value), GRID + 2)[1:-1]
        negative, _, positive = signs_of(Floats({x: Estimate(grid, 0.0)}).estimate(self.f(order)))
        return int(np.any(positive)) - int(np.any(negative))

    def fact(self, aim: _Sign) -> Term:
        return self.f(aim.order, aim.t) >= 0 if aim.sign > 0 else self.f(aim.order, aim.t) <= 0

    def using(self, aim: _Sign, claim: Sequent) -> Step | None:
        """Show the sign, from which the goal is evident."""
        search, fact = self.search, self.fact(aim)

        def alone(case: Sequent) -> Step | None:
            step = Step("lemma", ((), aim.bounds, fact, ()))
            return search.take(case, step, partial(self._signed, aim), search.evident)

        bounded = Step("have", (all_of(*aim.bounds),))
        return search.evident(claim) or search.take(claim, bounded, search.prove, alone)

    def _signed(self, aim: _Sign, claim: Sequent) -> Step | None:
        search, order, t = self.search, aim.order, aim.t
        search.steps -= 1
        if is_rational(claim.goal):
            return search.prove(claim)
        if (proof := search.evident(claim)) or order == MAX_DERIVATIVES or search.steps < 0:
            return proof
        if way := self._seen(order + 1, aim):
            return self._from_an_end(aim, way, False, claim)
        if self._seen(order + 2, aim) == -aim.sign:
            slope = self.f(order + 1, t)
            sides = (partial(self._from_an_end, aim, way, True) for way in (1, -1))
            return search.take(claim, Step("cases", ((slope >= 0, slope < 0),)), *sides)
        if aim.high.value - aim.low.value <= NARROWEST:
            return None
        return self.cut(aim, claim)

    def cut(self, aim: _Sign, claim: Sequent) -> Step | None:
        t, middle = aim.t, num(Fraction(aim.low.value + aim.high.value, 2))
        below, above = (
            partial(self.using, half) for half in (aim._replace(high=middle), aim._replace(low=middle))
        )
        cases = Step("cases", ((t < middle, equal(t, middle), t > middle),))
        return self.search.take(claim, cases, below, partial(_at, self.search, t, middle), above)

    def _from_an_end(self, aim: _Sign, way: int, is_bent: bool, claim: Sequent) -> Step | None:
        """The next derivative has the sign `way`: everywhere, or if `is_bent` from t to the end."""
        end = aim.low if aim.sign == way else aim.high
        if not claim.entails(all_of(defined(there := self.f(aim.order, end)), aim.sign * there >= 0)):
            return None
        slope = aim._replace(order=aim.order + 1, sign=way, t=fresh(claim))
        if not is_bent:
            return self._along(aim, end, aim.sign * way, slope, (), partial(self.using, slope), claim)

        def steeper(part: Sequent) -> Step | None:
            bend = aim._replace(order=aim.order + 2, sign=-aim.sign, t=fresh(part))
            return self._along(slope, aim.t, -aim.sign * way, bend, (), partial(self.using, bend), part)

        def rising(part: Sequent) -> Step | None:
            return self.search.take(part, Step("have", (self.fact(slope),)), steeper, self.search.evident)

        known = (*claim.hypotheses, slope.t < aim.t if end is aim.low else slope.t > aim.t)
        return self._along(aim, end, aim.sign * way, slope, known, rising, claim)

    def _along(
        self, aim: _Sign, start: Term, speed: int, slope: _Sign, known: tuple, then: Tactic, claim: Sequent
    ) -> Step | None:
        """The sign at t from that at `start`, by the mean value theorem."""
        search, v = self.search, slope.t
        here, there = self.f(aim.order, aim.t), self.f(aim.order, start)
        length, within = aim.t - start if speed > 0 else start - aim.t, (*known, *slope.bounds)
        path = (self.f(aim.order, v), (v,), (num(speed),), (start,), (aim.t,), length, var("z"), within, ())

        def along(part: Sequent) -> Step | None:
            return search.take(part, Step("slope", path), search.prove, search.prove, then)

        add_up = search.noting((here - there) + there)
        return search.take(
            claim, Step("have", (here >= there if aim.sign > 0 else here <= there,)), along, add_up
        )


def _at(search: Search, t: Term, value: Term, claim: Sequent) -> Step | None:
    return search.evident(claim) or search.chain(claim, [Step("put", (t, value))], search.evident)


def on_the_unit_interval(search: Search, claim: Sequent) -> Step | None:
    """A weak inequality in x alone, which is known to be at most 1. Many are tight at a half."""
    inside = partial(_Derivatives(search, excess(claim.goal)).cut, _Sign(0, 1, x, ZERO, ONE))

    def positive(case: Sequent) -> Step | None:
        return search.take(case, Step("cases", ((equal(x, 1), x < 1),)), partial(_at, search, x, ONE), inside)

    return search.take(claim, Step("cases", ((equal(x, 0), x > 0),)), partial(_at, search, x, ZERO), positive)
