"""Limits as some variables tend to 0 together, along every path on which the term is defined.

A continuous function of limits gives a limit. Where that leaves 0/0 or 0 times infinity, a limit is guessed
and the difference is shown to be negligible, by orders of magnitude: up to a constant factor, a polynomial is
at most its largest monomial, and at least that if its leading coefficients have one sign.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from math import inf, prod
from typing import Any, NamedTuple

from ...engine.tactics.polynomials import polynomial
from ...kernel.calculus import derivative
from ...kernel.exact import Undecided
from ...kernel.normal import Algebra, Form, TooLarge, is_rational, root_index, term_of
from ...kernel.rules import Sequent
from ...kernel.signs import difference
from ...kernel.terms import (
    ONE,
    SIGNS,
    TAILS,
    UNDEFINED,
    ZERO,
    Rational,
    Term,
    apply,
    as_term,
    constant,
    defined,
    domain,
    negation,
    num,
    replace,
    substitute,
    subterms,
    var,
)
from ..data import extended
from .limits import Unsettled, limit
from .magnitudes import UNIT, Size, is_bounded, is_negligible, leading

Limit = Term | float  # a float is an infinity
SLIGHT = Fraction(1, 64)  # |log x| is at most a multiple of x^SLIGHT + x^-SLIGHT
MAX_ORDERS = 6  # that are kept for one term
MAX_EXTREMES = 3  # in a quotient that is taken case by case
_TOO_HARD = (Unsettled, TooLarge, Undecided)
_BOUNDED = ("sin", "asin", "atan", "erf")


_SMOOTH = ("num", "var", "pi", "add", "mul", "neg", "div", "pow", "log", "exp", "atan", "sin", "cos", "erf")
_Z = var("z")


class _Order(NamedTuple):
    """A bound on a term's size, above or below. If `strictly`, their ratio tends to 0 or to infinity."""

    size: Size
    strictly: bool = False

    def times(self, other: _Order) -> _Order:
        return _Order(self.size.times(other.size), self.strictly or other.strictly)

    def power(self, k: Rational) -> _Order:
        return _Order(self.size.power(k), self.strictly)

    @property
    def vanishes(self) -> bool:
        return is_negligible(self.size) or (self.strictly and is_bounded(self.size))


def rational_parts(term: Term) -> list[Term]:
    """The largest ones that vary."""
    return [t for t in subterms(term, into=lambda t: not is_rational(t)) if t.free and is_rational(t)]


class Nearby(Algebra):
    """Near any point at which the `small` variables, three at most, are 0.

    The hypotheses of `around` hold there and all around it. A limit is a term in the other variables, and is
    continuous. Only the tables that meet the `guards` count, and the point itself need not meet them.
    """

    def __init__(self, small: tuple[Term, ...], around: Sequent, guards: tuple[Term, ...] = ()) -> None:
        super().__init__()
        self.small, self.around, self.known, self.guards = small, around, around.context, guards
        self.limits: dict[Term, Limit | None] = {}
        self.orders: dict[tuple[Term, int], list[_Order]] = {}

    def limit(self, term: Term) -> Limit:
        if term not in self.limits:
            self.limits[term] = None
            ways = (self._by_parts, self._by_sizes, self._by_derivatives, self._by_orders, self._by_dominance)
            for way in (*ways, self._by_choice, self._by_mean_value, self._by_each_part):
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
        if sign := self.known.weak_sign(term) or self._strict_sign(term):
            return sign
        return prod(map(self.weak_sign, term.args)) if term.op == "mul" else 0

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
        return term.op in _SMOOTH

    def _by_orders(self, term: Term) -> Limit:
        if not any(order.vanishes for order in self._orders(term, 1)):
            raise Unsettled
        return ZERO

    def _limit_if_any(self, term: Term) -> Limit | None:
        with suppress(Unsettled):
            return self.limit(term)
        return None

    def _by_dominance(self, term: Term) -> Limit:
        """A sum tends to infinity with a part beside which the others are negligible."""
        for i, part in enumerate(term.args if term.op == "add" else ()):
            others = (*term.args[:i], *term.args[i + 1 :])
            is_infinite = isinstance(found := self._limit_if_any(part), float)
            if is_infinite and all(self._limit_if_any(other / part) is ZERO for other in others):
                return found  # type: ignore[return-value]
        raise Unsettled

    def _by_choice(self, term: Term) -> Limit:
        """Each branch counts only where it is taken. A maximum follows a part that is never passed."""
        if term.op == "if":
            guards = (term.args[0], negation(term.args[0]))
            within = (Nearby(self.small, self.around, (*self.guards, guard)) for guard in guards)
            first, second = (x.limit(branch) for x, branch in zip(within, term.args[1:], strict=True))
            if first == second:
                return first
        for part, other in (term.args, term.args[::-1]) if term.op in ("min", "max") else ():
            if isinstance(value := self._limit_if_any(part), Term):
                fits = apply("<=" if term.op == "max" else ">=", self._settled(other), value)
                if self.around.given(*self.guards).entails(fits):
                    return value
        raise Unsettled

    def _by_each_part(self, term: Term) -> Limit:
        """On each table a maximum is one of its parts, so a limit that both parts give is the limit."""
        extremes = [t for t in subterms(term) if t.op in ("min", "max") and t is not term]
        if not 0 < len(extremes) <= MAX_EXTREMES or term.op != "div":
            raise Unsettled
        x = extremes[0]
        taken = self.decide(apply("<=" if x.op == "min" else ">=", *x.args))
        parts = {True: x.args[:1], False: x.args[1:], None: x.args}[taken]
        found = {self.limit(substitute(term, {x: part})) for part in parts}
        if len(found) != 1:
            raise Unsettled
        return found.pop()

    def _settled(self, term: Term) -> Term:
        """With its limit for each summand that has one, which changes it negligibly."""
        if isinstance(value := self._limit_if_any(term), Term):
            return value
        return Term(term.op, tuple(map(self._settled, term.args))) if term.op in ("add", "neg") else term

    def _by_mean_value(self, term: Term) -> Limit:
        if term.op != "div" or is_rational(term):
            raise Unsettled
        (top, rise), (bottom, run) = map(self._linearised, term.args)
        if not self._sign(run):
            raise Unsettled
        ratio = self.limit(top / bottom)
        if isinstance(ratio, float) or isinstance(rise, float) or isinstance(run, float):
            return self._infinite(term, [self._infinite(top * top, [ratio, rise]), run])
        return self.limit(ratio * rise / run)

    def _linearised(self, term: Term) -> tuple[Term, Limit]:
        """a - b and the limit of h', if the term is h(a) - h(b) and a and b have one limit."""
        if is_rational(term):
            return term, ONE
        inner, parts = rational_parts(term), list(subterms(term))
        is_smooth = 0 < len(inner) <= 2 and all(part.op in _SMOOTH for part in parts)
        if not is_smooth or not isinstance(end := self.limit(inner[0]), Term):
            raise Unsettled
        a, b = (*inner, end)[:2]
        h = substitute(term, {a: _Z})
        if self.form(replace(h, _Z, b)).number or self.limit(a - b) is not ZERO:
            raise Unsettled
        slope = derivative(h, {_Z: ONE})
        if all(map(self._is_analytic, parts)):
            return a - b, self.limit(replace(slope, _Z, a))
        # Between two small positive numbers, h is smooth if its derivative has a limit.
        is_small = end is ZERO and self.known.weak_sign(a) == self.known.weak_sign(b) == 1
        if not is_small or slope.free != {_Z} or (found := limit(replace(slope, _Z, 1 / _Z))) is None:
            raise Unsettled
        return a - b, found if isinstance(found, float) else as_term(found)

    def _orders(self, term: Term, side: int) -> list[_Order]:
        """What its size is at most (`side` 1) or at least (-1), from the term as it is written."""
        if (term, side) not in self.orders:
            found = self.orders[term, side] = []
            with suppress(*_TOO_HARD):
                found += islice(self._of_parts(term, side), MAX_ORDERS)
            with suppress(Unsettled):
                value = self.limit(term)
                is_extreme = isinstance(value, float) if side < 0 else value is ZERO
                if is_extreme or (self._sign(value) if side < 0 else isinstance(value, Term)):
                    found.append(_Order(UNIT, is_extreme))
        return self.orders[term, side]

    def _of_parts(self, term: Term, side: int) -> Iterator[_Order]:
        x, y = term.args[:1] + term.args[-1:] or (term, term)
        if is_rational(term):
            yield _Order(self._of_form(self.form(term), side))
        elif term.op in ("neg", "abs"):
            yield from self._orders(x, side)
        elif term.op == "xlogy":
            yield from self._orders(x * apply("log", y), side)
        elif term.op in ("mul", "div"):
            factors = [self._orders(arg, side) for arg in (term.args if term.op == "mul" else (x,))]
            factors += [[order.power(-1) for order in self._orders(y, -side)]] if term.op == "div" else []
            yield from (reduce(_Order.times, choice) for choice in product(*factors))
        elif term.op == "pow" and (k := constant(y)):
            yield from (order.power(k) for order in self._orders(x, side if k > 0 else -side))
        elif term.op in ("min", "max") and (is_less := self.decide(x < y)) is not None:
            yield from self._orders(x if is_less == (term.op == "min") else y, side)
        elif term.op in ("add", "min", "max") and side > 0:
            for choice in product(*(self._orders(arg, side) for arg in term.args)):
                yield _Order(reduce(Size.plus, (o.size for o in choice)), all(o.strictly for o in choice))
        elif term.op == "add" and {*map(self.weak_sign, term.args)} in ({1}, {-1}):
            yield from (order for arg in term.args for order in self._orders(arg, side))
        elif term.op == "log" and self._limit_if_any(x) is ONE:
            yield from self._orders(x - 1, side)
        elif term.op == "log" and side > 0:
            for most, least in product(self._orders(x, 1), self._orders(x, -1)):
                yield _Order(most.size.power(SLIGHT).plus(least.size.power(-SLIGHT)))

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
        largest = leading(set(groups))
        signs = (self._sign(poly.term(poly.built(groups[key]))) for key in largest)
        if side < 0 and set(signs) not in ({1}, {-1}):
            raise Unsettled
        return Size(largest)
