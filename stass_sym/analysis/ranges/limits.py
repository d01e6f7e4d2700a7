"""Exact limits as one variable grows without bound, from leading terms c x^a (log x)^b."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import inf, isnan
from typing import NamedTuple

from ...engine.budget import Clock
from ...engine.decide import follows
from ...kernel.calculus import derivative
from ...kernel.exact import Evaluation, Undecided, sign, simplest
from ...kernel.normal import Algebra, TooLarge, term_of
from ...kernel.signs import context, difference, two_values
from ...kernel.terms import (
    COUNTING,
    MONOTONE,
    ONE,
    SIGNS,
    TRUE,
    Operand,
    Rational,
    Term,
    all_of,
    apply,
    as_term,
    conjuncts,
    constant,
    defined,
    equal,
    subterms,
)
from ...logic.spaces import ONE_TABLE
from ...logic.statements import Statement
from ..data.extended import beyond

Limit = Operand | float  # a float is an infinity
Order = tuple[Rational | float, Rational]  # (a, b). An infinite a is past every power of x.
_FLAT: Order = (0, 0)


class Unsettled(Exception):
    """Leading terms do not tell."""


class _Lead(NamedTuple):
    """A size of 0 is a term that ends up exactly 0. None is one that is negligible beside this order."""

    size: Operand | None
    order: Order = _FLAT

    @property
    def is_zero(self) -> bool:
        return (
            self.size is not None
            and not (isinstance(self.size, Term) and self.size.free)
            and not sign(self.size)
        )


def _is_fixed(term: Term) -> bool:
    return all(v.value.startswith("$") for v in term.free)


class _Arithmetic(Algebra):
    """Of leading terms. A size may be a term in parameters, if it has one sign all over their ranges."""

    def __init__(self, ranges: Term) -> None:
        super().__init__()
        self.ranges = ranges

    def _always(self, condition: Term) -> bool:
        return condition is TRUE or follows(
            Statement(condition, (), ONE_TABLE), self.ranges, "real", Clock(1)
        )

    def _sign(self, size: Operand) -> int:
        if not isinstance(size, Term) or not size.free:
            return sign(size)
        for found, condition in ((1, size > 0), (-1, size < 0), (0, equal(size, 0))):
            if self._always(condition):
                return found
        raise Unsettled

    def _value(self, op: str, *args: Operand) -> Operand:
        term = as_term(args[0]) if op == "hold" else apply(op, *args)
        if term.free and self._always(defined(term)):
            term = term_of(context((), conjuncts(self.ranges)).form(term))
            if term.free:
                return term if self._sign(term) else 0
        if term.free or (value := Evaluation({}).value(term)) is None:
            raise Unsettled
        return simplest(value)

    def _times(self, p: _Lead, q: _Lead) -> _Lead:
        if p.is_zero or q.is_zero:
            return _Lead(0)
        if isnan(a := p.order[0] + q.order[0]):
            raise Unsettled
        size = None if p.size is None or q.size is None else self._value("mul", p.size, q.size)
        return _Lead(size, (a, p.order[1] + q.order[1]))

    def _raised(self, p: _Lead, k: Rational) -> _Lead:
        if not k or p.is_zero:
            return _Lead(self._value("pow", 0, k))
        if p.size is None and k < 0:
            raise Unsettled
        return _Lead(
            None if p.size is None else self._value("pow", p.size, k), (p.order[0] * k, p.order[1] * k)
        )

    def _sum(self, parts: list[_Lead]) -> _Lead:
        if not (parts := [p for p in parts if not p.is_zero]):
            return _Lead(0)
        order = max(p.order for p in parts)
        if order[0] in (inf, -inf):  # such terms are known by their signs alone
            signs = {None if p.size is None else self._sign(p.size) for p in parts if p.order[0] == order[0]}
            if len(signs) > 1 or None in signs:
                raise Unsettled
            return _Lead(signs.pop(), order)
        size = self._value("add", 0, *(p.size for p in parts if p.order == order and p.size is not None))
        return _Lead(size if self._sign(size) else None, order)

    def _limit(self, p: _Lead) -> Limit:
        if p.is_zero or p.order < _FLAT or (p.order == _FLAT and p.size is None):
            return 0
        if p.size is None:
            raise Unsettled
        return p.size if p.order == _FLAT else inf * self._sign(p.size)


class _Eventually(_Arithmetic):
    """What is true of terms in one variable once it is large enough."""

    def __init__(self, ranges: Term) -> None:
        super().__init__(ranges)
        self.leads: dict[Term, _Lead] = {}
        self.depth = 0  # of derivatives

    def sign(self, term: Term) -> int:
        if (size := self.lead(term).size) is None:
            raise Unsettled
        return self._sign(size)

    def weak_sign(self, term: Term) -> int:
        with suppress(Unsettled):
            return self.sign(term) or 1
        return 0

    def decide(self, condition: Term) -> bool:
        if condition.op in ("and", "or"):
            return (all if condition.op == "and" else any)(map(self.decide, condition.args))
        if condition.op not in SIGNS:
            raise Unsettled
        return self.sign(difference(condition)) in SIGNS[condition.op]

    def lead(self, term: Term) -> _Lead:
        if term not in self.leads:
            self.leads[term] = found = self._by_parts(term)
            if found.size is None and term.op == "add":  # the leading terms cancel, so do it exactly
                with suppress(Unsettled, TooLarge):
                    exact = self.lead(term_of(self.form(term)))
                    if exact.size is not None or exact.order < found.order:
                        self.leads[term] = exact
            if self.leads[term].size is None and (pair := two_values(term)) and term.args[0].op == "log":
                self.leads[term] = self._logarithm(pair[0] / pair[1])
            if self.leads[term] == _Lead(None):
                with suppress(Unsettled, TooLarge):
                    self.leads[term] = self._from_slope(term)
        return self.leads[term]

    def _from_slope(self, term: Term) -> _Lead:
        """L'Hôpital's rule: a term that tends to 0, with a derivative near c x^a, is near c x^(a+1)/(a+1)."""
        (x,) = (v for v in term.free if not v.value.startswith("$"))
        if self.depth > 1 or any(t.op in ("floor", *COUNTING) for t in subterms(term)):
            raise Unsettled
        self.depth += 1
        try:
            size, (a, b) = self.lead(derivative(term, {x: ONE}))
        finally:
            self.depth -= 1
        if size is None or isinstance(a, float) or a >= -1:
            raise Unsettled
        return _Lead(self._value("div", size, a + 1), (a + 1, b))

    def limit(self, term: Term) -> Limit:
        with suppress(Unsettled):
            return self._limit(self.lead(term))
        if term.op == "add":  # perhaps the limit has no one sign, as 1 - alpha has not
            parts = [x if _is_fixed(x) else self.limit(x) for x in term.args]
            if not any(isinstance(x, float) for x in parts):
                return apply("add", *parts)  # type: ignore[arg-type]
        if term.op != "exp":  # perhaps a power such as k^alpha, whose order is no number
            power = term_of(self.form(term))
            if power.op != "pow" or self.sign(power.args[0]) <= 0:
                raise Unsettled
            term = apply("exp", power.args[1] * apply("log", power.args[0]))
        exponent = self.limit(term.args[0])
        return max(exponent, 0) if isinstance(exponent, float) else self._value("exp", exponent)

    def _by_parts(self, term: Term) -> _Lead:
        if _is_fixed(term):
            return _Lead(self._value("hold", term))
        if term.op == "var":
            return _Lead(1, (1, 0))
        x, y = term.args[0], term.args[-1]
        match term.op:
            case "add":
                return self._sum([*map(self.lead, term.args)])
            case "mul":
                return reduce(self._times, map(self.lead, term.args))
            case "neg":
                return self._times(_Lead(-1), self.lead(x))
            case "div":
                return self._times(self.lead(x), self._raised(self.lead(y), -1))
            case "abs":
                size, order = self.lead(x)
                return _Lead(None if size is None else self._value("abs", size), order)
            case "pow" if (k := constant(y)) is not None:
                return self._raised(self.lead(x), k)
            case "pow" if self.sign(x) > 0:
                return self.lead(apply("exp", y * apply("log", x)))
            case "min" | "max":
                return self.lead(x if (self.sign(x - y) < 0) == (term.op == "min") else y)
            case "if":
                return self.lead(term.args[1 if self.decide(x) else 2])
            case "xlogy":
                return _Lead(0) if self.lead(x).is_zero else self.lead(x * apply("log", y))
            case "log":
                return self._logarithm(x)
            case "hypertail" if any(self.lead(cell).is_zero for cell in term.args[1:3]):
                tp, fp, fn, tn = term.args  # the tail holds just this table
                ways = apply("binomial", tp + fn, tp) * apply("binomial", fp + tn, fp)
                return self.lead(ways / apply("binomial", tp + fp + fn + tn, tp + fp))
            case "binomial":
                return self._binomial(x, y)
            case "floor" if self.lead(x).order > _FLAT and self.lead(x).size is not None:
                return self.lead(x)  # it is less by under 1
            case "probit" if (tail := self._tail(x)) is not None:
                return tail
            case op if op in (*MONOTONE, "sin", "cos", "tan"):
                return self._continuous(term.op, self.lead(x))
        raise Unsettled

    def _tail(self, p: Term) -> _Lead | None:
        """As p tends to 0, its normal quantile is about -sqrt(-2 log p)."""
        for side, small in ((-1, p), (1, 1 - p)):
            if self.lead(small).order < _FLAT:
                return self._times(
                    _Lead(side), self._raised(self.lead(-2 * apply("log", small)), Fraction(1, 2))
                )
        return None

    def _binomial(self, x: Term, y: Term) -> _Lead:
        """A polynomial in x, if y or x - y is a small whole number."""
        for count in (constant(term_of(self.form(below))) for below in (y, x - y)):
            if isinstance(count, int) and 0 <= count <= 20:
                return self.lead(apply("mul", 1, *((x - i) / (i + 1) for i in range(count))))
        raise Unsettled

    def _logarithm(self, x: Term) -> _Lead:
        size, (a, b) = self.lead(x)
        if a in (inf, -inf) and (split := term_of(self.form(apply("log", x)))).op != "log":
            return self.lead(split)
        if size is None or a in (inf, -inf) or (b and not a):
            raise Unsettled
        if a:
            return _Lead(a, (0, 1))  # type: ignore[arg-type]
        return _Lead(self._value("log", size)) if self._sign(size - 1) else self.lead(x - 1)

    def _continuous(self, op: str, inner: _Lead) -> _Lead:
        at = self._limit(inner)
        if not isinstance(at, float):
            if self._sign(value := self._value(op, at)):
                return _Lead(value)
            return inner if op in ("sin", "tan", "asin", "atan") and not self._sign(at) else _Lead(None)
        if op in ("atan", "erf", "normcdf"):
            return _Lead(end if self._sign(end := self._value("hold", beyond(op, [at]))) else None)  # type: ignore[arg-type]
        if op != "exp" or inner.order <= (0, 1):
            raise Unsettled
        return _Lead(1, (at, 0))


def limit(term: Term, condition: Term = TRUE, ranges: Term = TRUE) -> Limit | None:
    """As the term's one variable grows, for all values of any parameters in their ranges.

    None unless the condition is shown to end up true, and the term defined, with a limit.
    """
    eventually = _Eventually(ranges)
    with suppress(Unsettled, Undecided, TooLarge, RecursionError):
        if eventually.decide(all_of(defined(condition), condition, defined(term))):
            return eventually.limit(term)
    return None
