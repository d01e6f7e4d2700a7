"""Limits as some variables tend to 0 together, along every path on which the term is defined.

A continuous function of limits gives a limit. Where that leaves 0/0 or 0 times infinity, a limit is guessed
and the difference is shown to be negligible, by orders of magnitude: up to a constant factor, a polynomial is
at most its largest monomial, and at least that if its leading coefficients have one sign.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import combinations, product
from math import inf, lcm
from operator import add, ge
from typing import Any, NamedTuple

import numpy as np

from ...engine.tactics.polynomials import polynomial
from ...kernel.calculus import derivative
from ...kernel.exact import Undecided
from ...kernel.normal import Algebra, Form, TooLarge, is_rational, root_index, term_of
from ...kernel.signs import Context, difference
from ...kernel.terms import (
    ONE,
    SIGNS,
    TAILS,
    UNDEFINED,
    ZERO,
    Rational,
    Term,
    as_term,
    constant,
    defined,
    domain,
    num,
    replace,
    subterms,
)
from ..data import extended
from .limits import Unsettled

Limit = Term | float  # a float is an infinity
Monomials = frozenset[tuple[Rational, ...]]  # their sum, each by its exponents
MAX_MONOMIALS = 14
SLIGHT = Fraction(1, 64)  # |log x| is at most a multiple of x^SLIGHT + x^-SLIGHT
_TOO_HARD = (Unsettled, TooLarge, Undecided)
_BOUNDED = ("sin", "asin", "atan", "erf")


def _leading(monomials: set[tuple[Rational, ...]]) -> Monomials:
    """Without those that are negligible beside another."""
    kept = frozenset(a for a in monomials if not any(a != b and all(map(ge, a, b)) for b in monomials))
    if len(kept) > MAX_MONOMIALS:
        raise Unsettled
    return kept


def _product(a: Monomials, b: Monomials) -> Monomials:
    return _leading({tuple(map(add, x, y)) for x, y in product(a, b)})


class Size(NamedTuple):
    """An order of magnitude: one sum of monomials in the three small variables, over another."""

    top: Monomials
    bottom: Monomials = frozenset({(0, 0, 0)})

    def times(self, other: Size) -> Size:
        return Size(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def plus(self, other: Size) -> Size:
        if self.bottom == other.bottom:
            return Size(_leading({*self.top, *other.top}), self.bottom)
        top = _leading({*_product(self.top, other.bottom), *_product(other.top, self.bottom)})
        return Size(top, _product(self.bottom, other.bottom))

    def power(self, k: Rational) -> Size:
        sides = (
            frozenset(tuple(max(k, -k) * e for e in x) for x in side) for side in self[:: 1 if k > 0 else -1]
        )
        return Size(*sides)


UNIT = Size(frozenset({(0, 0, 0)}))


@lru_cache(256)
def is_negligible(size: Size) -> bool:
    """With the variables at exp(-w), a sum of monomials is about exp(-(the least of some linear forms in w)).

    On each cone where the bottom's least form and the least of w are linear, the top's gain over the bottom
    is concave. So it is enough that it gains on each edge along which all of w grows, and loses on none.
    """
    scale = lcm(*(e.denominator for side in size for x in side for e in x))
    top, bottom = (np.array([[int(e * scale) for e in x] for x in side], dtype=object) for side in size)
    axes = np.eye(3, dtype=int).astype(object)
    walls = np.array([*axes, *(a - b for rows in (axes, bottom) for a, b in combinations(rows, 2))])
    i, j = np.triu_indices(len(walls), 1)
    edges = np.vstack([crossed := np.cross(walls[i], walls[j]), -crossed])
    edges = edges[(edges >= 0).all(axis=1)]
    gain = (edges @ top.T).min(axis=1) - (edges @ bottom.T).min(axis=1)
    return bool((gain >= (edges > 0).all(axis=1)).all())


class Nearby(Algebra):
    """Near any point at which the `small` variables, three at most, are 0.

    `known` holds there and all around it. A limit is a term in the other variables, and is continuous.
    """

    def __init__(self, small: tuple[Term, ...], known: Context) -> None:
        super().__init__()
        self.small, self.known = small, known
        self.limits: dict[Term, Limit | None] = {}

    def limit(self, term: Term) -> Limit:
        if term not in self.limits:
            self.limits[term] = None
            for way in (self._by_parts, self._by_sizes, self._by_derivatives):
                with suppress(*_TOO_HARD):
                    self.limits[term] = way(term)
                    break
        if (found := self.limits[term]) is None:
            raise Unsettled
        return found

    def _sign(self, value: Limit) -> int:
        signs = (1 if value > 0 else -1,) if isinstance(value, float) else self.known.possible(value)
        if len(signs) != 1:
            raise Unsettled
        return signs[0]

    def _strict_sign(self, term: Term) -> int:
        """0 unless its limit shows that it has one."""
        with suppress(Unsettled):
            return self._sign(self.limit(term))
        return 0

    def weak_sign(self, term: Term) -> int:
        return self.known.weak_sign(term) or self._strict_sign(term)

    def decide(self, condition: Term) -> bool | None:
        if condition.op in SIGNS and (sign := self._strict_sign(difference(condition))):
            return sign in SIGNS[condition.op]
        return self.known.decide(condition)

    def _by_parts(self, term: Term) -> Limit:
        if term is UNDEFINED or term.op in ("floor", *TAILS):
            raise Unsettled
        if not term.args:
            return ZERO if term in self.small else term
        if term.op == "if":
            branches = {True: term.args[1:2], False: term.args[2:], None: term.args[1:]}[
                self.decide(term.args[0])
            ]
            found = {self.limit(branch) for branch in branches if branch is not UNDEFINED}
            if len(found) != 1:
                raise Unsettled
            return found.pop()
        limits = list(map(self.limit, term.args))
        finite = [x for x in limits if isinstance(x, Term)]
        if len(finite) == len(limits) and self._is_continuous(term, value := Term(term.op, tuple(finite))):
            form = self.known.form(value)
            return value if form.powers else num(form.number)
        return self._infinite(term, limits)

    def _is_continuous(self, term: Term, value: Term) -> bool:
        x, y = value.args[0], value.args[-1]
        if term.op == "pow" and constant(term.args[1]) is None:
            return self.known.holds(x > 0) or (self.known.holds(x >= 0) and self.known.holds(y > 0))
        return self.known.holds(y > 0 if term.op == "xlogy" else domain(value))

    def _infinite(self, term: Term, limits: list[Limit]) -> Limit:
        """Some limit is infinite, or lies outside the function's domain."""
        args: list[Any] = [x if isinstance(x, float) or constant(x) is None else constant(x) for x in limits]
        op, side = term.op, 1
        if op in ("mul", "div"):
            args = [x if isinstance(x, float) else self._sign(x) for x in limits]
            side = self.weak_sign(term.args[1]) if op == "div" and args[1] == 0 else 1
        elif op == "pow":
            side = constant(term.args[1]) is not None and (
                isinstance(args[0], float) or self.weak_sign(term.args[0]) == 1
            )
        is_symbolic = op not in ("add", "min", "max") and any(isinstance(x, Term) for x in args)
        if not side or is_symbolic or op == "xlogy" or (found := extended.beyond(op, args)) is None:
            raise Unsettled
        return side * found if isinstance(found, float) else as_term(found)

    def _by_sizes(self, term: Term) -> Limit:
        form = self.form(term)
        with suppress(Unsettled):
            return self._by_parts(term_of(form))
        with suppress(Unsettled):
            if not form.number or is_negligible(self._of_form(form, 1)):
                return ZERO
        with suppress(Unsettled):
            if is_negligible(self._of_form(form, -1).power(-1)) and (sign := self.weak_sign(term_of(form))):
                return sign * inf
        guess = term_of(form)
        for x in self.small:
            guess = term_of(self.known.form(replace(guess, x, ZERO)))
        # Taking the guess's own limit shows that it is continuous.
        if guess is term or guess is ZERO or not isinstance(value := self.limit(guess), Term):
            raise Unsettled
        if (error := self.form(term - value)).number and not is_negligible(self._of_form(error, 1)):
            raise Unsettled
        return value

    def _by_derivatives(self, term: Term) -> Limit:
        """L'Hôpital's rule in one small variable. It is uniform in the others, as both parts are analytic."""
        if term.op != "div" or len(self.small) > 1 or not all(map(self._is_analytic, subterms(*term.args))):
            raise Unsettled
        slopes = [derivative(part, {self.small[0]: ONE}) for part in term.args]
        if any(self.limit(part) is not ZERO for part in term.args) or not self._strict_sign(slopes[1]):
            raise Unsettled
        return self.limit(slopes[0] / slopes[1])

    def _is_analytic(self, term: Term) -> bool:
        if term.op in ("div", "log") or (term.op == "pow" and defined(term) is not defined(term.args[0])):
            sign = self._strict_sign(term.args[term.op == "div"])
            return sign > 0 or (sign < 0 and term.op == "div")
        return term.op in ("num", "var", "pi", "add", "mul", "neg", "pow", "exp", "atan", "sin", "cos", "erf")

    def _of_form(self, form: Form, side: int) -> Size:
        """What its size is at most (`side` 1) or at least (-1), up to a constant factor."""
        if not form.number:
            raise Unsettled
        sizes = (self._of_factor(f, side if k > 0 else -side).power(k) for f, k in form.powers)
        return reduce(Size.times, sizes, UNIT)

    def _of_factor(self, factor: Term, side: int) -> Size:
        if factor in self.small:
            return Size(frozenset({tuple(int(i == self.small.index(factor)) for i in range(3))}))
        if factor.op == "add" and is_rational(factor):
            return self._of_polynomial(factor, side)
        with suppress(Unsettled):
            value = self._by_parts(factor)
            if self._sign(value) if side < 0 else isinstance(value, Term) and value is not ZERO:
                return UNIT
        x = factor.args[0] if factor.args else factor
        if factor.op in ("abs", "neg") or root_index(factor):
            return self._of_form(self.form(x), side).power(Fraction(1, root_index(factor) or 1))
        if factor.op == "add" and (side > 0 or {*map(self.weak_sign, factor.args)} in ({1}, {-1})):
            return reduce(Size.plus, (self._of_form(self.form(part), side) for part in factor.args))
        if factor.op == "log" and side > 0:
            most, least = (self._of_form(self.form(x), way) for way in (1, -1))
            return most.power(SLIGHT).plus(least.power(-SLIGHT))
        if factor.op in _BOUNDED and side > 0:
            return self._of_form(self.form(x), 1) if self.limits.get(x) is ZERO else UNIT
        raise Unsettled

    def _of_polynomial(self, factor: Term, side: int) -> Size:
        poly = polynomial(factor)
        places = [poly.ring.generators.index(x) if x in poly.degrees else None for x in self.small]
        groups: dict[tuple[Rational, ...], dict] = {}
        for powers, c in poly.coefficients.items():
            key = (*(0 if i is None else powers[i] for i in places), 0, 0)[:3]
            groups.setdefault(key, {})[tuple(0 if i in places else e for i, e in enumerate(powers))] = c
        leading = _leading(set(groups))
        signs = (self._sign(poly.term(poly.built(groups[key]))) for key in leading)
        if side < 0 and set(signs) not in ({1}, {-1}):
            raise Unsettled
        return Size(leading)
