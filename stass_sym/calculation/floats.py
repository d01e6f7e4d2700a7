"""Terms on arrays of tables, in floats with a running bound on the error.

Floats only propose. Whatever the bound leaves in doubt is for `kernel.exact` to settle.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from ..kernel.exact import Evaluation, approximate
from ..kernel.signs import difference
from ..kernel.terms import MONOTONE, SIGNS, Term, apply, constant

Array = Any  # a NumPy array, or a scalar that stands for a constant one
EPSILON = 2.0**-50  # a few units in the last place, which also covers the library's functions
WHOLE_LIMIT = 2.0**53  # whole numbers below this add and multiply exactly
TINY = 1e-300  # an error that covers underflow
_COMPARISONS = dict(
    zip(SIGNS, (np.less, np.less_equal, np.equal, np.not_equal, np.greater_equal, np.greater), strict=True)
)


class Estimate(NamedTuple):
    """`value` is NaN where surely undefined. `error` is infinite where even that is in doubt.

    An error of None marks whole numbers held exactly.
    """

    value: Array
    error: Array | None
    most: float = np.inf  # no value is larger in size, which spares most checks for overflow

    @property
    def bound(self) -> Array:
        return 0.0 if self.error is None else self.error

    def spread(self, count: int) -> Estimate:
        """With a value and a bound for each of so many tables, even if it is a constant."""
        return Estimate(np.broadcast_to(self.value, count), np.broadcast_to(self.bound, count), self.most)


class Truth(NamedTuple):
    """Where a condition is surely true, and where surely false. Neither holds where it is undefined."""

    true: Array
    false: Array


def _largest(sizes: Array) -> float:
    return float(np.fmax.reduce(sizes, axis=None, initial=0))


def estimate_of(values: Array) -> Estimate:
    """An array of numbers, each exact or correctly rounded."""
    try:
        values = np.asarray(values, dtype=float)
    except OverflowError:
        huge = np.abs(values) > 1 / TINY
        rest = estimate_of(np.where(huge, 1, values))
        return _doubtful(rest.value, rest.bound, huge)
    sizes = np.abs(values)
    exact = (values == np.floor(values)) & (sizes < WHOLE_LIMIT)
    return Estimate(values, None if exact.all() else np.where(exact, 0.0, EPSILON * sizes), _largest(sizes))


@lru_cache(256)
def _number(term: Term) -> Estimate:
    is_plain = term.op == "num" and TINY < abs(term.value) < 1 / TINY
    value = np.float64(term.value if is_plain else approximate(term))
    if isinstance(term.value, int) and abs(value) < WHOLE_LIMIT:
        return Estimate(value, None, abs(float(value)))
    return _checked(value, EPSILON * abs(value) + TINY, abs(float(value)))


def _doubtful(value: Array, error: Array, doubt: Array) -> Estimate:
    """Give up where in doubt or on overflow, so that NaN keeps meaning surely undefined."""
    doubt = doubt | np.isinf(value)
    if not np.count_nonzero(doubt):
        return Estimate(value, error)
    return Estimate(np.where(doubt, 1.0, value), np.where(doubt, np.inf, error))


def _checked(value: Array, error: Array, most: float, doubt: Array | None = None) -> Estimate:
    if most < np.inf and (doubt is None or not doubt.any()):
        return Estimate(value, error, most)
    return _doubtful(value, error, False if doubt is None else doubt)


def _of_whole_numbers(value: Array, most: float) -> Estimate:
    """Their sum or product."""
    if most < WHOLE_LIMIT or (most := _largest(sizes := np.abs(value))) < WHOLE_LIMIT:
        return Estimate(value, None, most)
    return Estimate(value, EPSILON * sizes, most)


def _sum(a: Estimate, b: Estimate, combine: Any = np.add) -> Estimate:
    value, most = combine(a.value, b.value), a.most + b.most
    if a.error is None and b.error is None:
        return _of_whole_numbers(value, most)
    carried = b.error if a.error is None else a.error if b.error is None else a.error + b.error
    return _checked(value, carried + EPSILON * np.abs(value), most)


def _product(a: Estimate, b: Estimate) -> Estimate:
    value, most = a.value * b.value, a.most * b.most
    if a.error is None:
        if b.error is None:
            return _of_whole_numbers(value, most)
        a, b = b, a
    size = np.abs(value)
    if b.error is None:  # a whole factor cannot bring underflow
        error = EPSILON * size + a.error * np.abs(b.value)
        return _checked(value, error, most, np.isnan(error) > np.isnan(value))
    error = EPSILON * size + a.error * (np.abs(b.value) + b.error) + b.error * np.abs(a.value)
    underflow = (size < TINY) & np.logical_and(a.value, b.value)
    return _checked(value, error, most, underflow | (np.isnan(error) > np.isnan(value)))


def _quotient(a: Estimate, b: Estimate) -> Estimate:
    room = b.value if b.error is None else np.abs(b.value) - b.error
    value = a.value / np.where(room if b.error is None else room > 0, b.value, np.nan)
    size = np.abs(value)
    if a.error is None and b.error is None:
        return Estimate(value, EPSILON * size, a.most)
    underflow = np.logical_and(size < TINY, a.value)
    if b.error is None:
        return _checked(value, EPSILON * size + a.error / np.abs(room), a.most, underflow)
    error = EPSILON * size + (a.bound + size * b.error) / room
    doubt = underflow | ((room <= 0) & (b.error > 0) & (a.value == a.value))
    return _checked(value, error, _largest(size), doubt)


def _monotone(function: Any, x: Estimate) -> Estimate:
    """A function that is monotone on its domain, an interval that reaches 0."""
    value = function(x.value)
    if x.error is None:
        return _doubtful(value, EPSILON * np.abs(value), False)
    low, high = function(x.value - x.error), function(x.value + x.error)
    error = np.maximum(np.abs(high - value), np.abs(value - low)) + EPSILON * np.abs(value)
    straddles = (np.isnan(low) != np.isnan(high)) | (np.isnan(error) & (np.abs(x.value) < x.error))
    return _doubtful(value, error, straddles | np.isinf(high) | np.isinf(x.error))


def _log(x: Array) -> Array:
    return np.log(np.where(x > 0, x, np.nan))


def _power(x: Estimate, y: Estimate, exponent: Term) -> Estimate:
    k = constant(exponent)
    if k is not None and -64 <= k <= 64:
        if k < 0:
            return _quotient(Estimate(1.0, None), _power(x, y, -exponent))
        if k == 0:  # 1, but only where the base has a value
            return _sum(_product(x, Estimate(0.0, None)), Estimate(1.0, None))
        if k.denominator == 1:
            return reduce(_product, [x] * int(k))
        root = _monotone(lambda v: np.power(v, float(k)), x)
        return Estimate(root.value, root.bound + 64 * EPSILON * np.abs(root.value))
    power = _exp(_product(y, _monotone(_log, x)))
    zero = (x.value == 0) & (x.bound == 0) & (y.value > y.bound)
    doubt = ~(x.value > x.bound) & ~zero & ~np.isnan(x.value + y.value)
    return _doubtful(np.where(zero, 0.0, power.value), np.where(zero, 0.0, power.bound), doubt)


def _exp(x: Estimate) -> Estimate:
    power = _monotone(np.exp, x)
    return Estimate(power.value, power.bound + TINY)


def _normal(op: str, x: Estimate) -> Estimate:
    """The error function and its kin. SciPy's are good to about 1e-13 in the far tails."""
    from scipy import special

    function = getattr(special, {"normcdf": "ndtr", "probit": "ndtri"}.get(op, op))
    found = _monotone(lambda v: np.where(np.isinf(y := function(v)), np.nan, y), x)
    error = found.bound + 1e-12 * np.abs(found.value) + TINY * (op == "normcdf")
    ends = (0 if op == "probit" else -1, 1) if op in ("probit", "erfinv") else ()
    return _doubtful(
        found.value, error, reduce(np.logical_or, [abs(x.value - e) < x.bound for e in ends], False)
    )


def _floor(x: Estimate) -> Estimate:
    return _doubtful(
        np.floor(x.value), np.floor(x.value + x.bound) - np.floor(x.value - x.bound), np.isinf(x.bound)
    )


@lru_cache(1 << 16)
def _twotail(*cells: int) -> float:
    return approximate(Evaluation({}).value(apply("twotail", *cells)) or 0)


def _special(op: str, args: list[Estimate]) -> Estimate:
    """Factorials and their kin, through log-gamma. Outside non-negative arguments, in doubt."""
    from scipy.special import gammaln  # slow to import, and few formulas need it

    x, y = args[0].value, args[-1].value
    size = sum(np.abs(a.value) for a in args) + 2
    slack = (sum(a.bound for a in args) + 16 * EPSILON * size) * 4 * np.log(size)
    doubt = reduce(np.logical_or, [a.value < a.bound for a in args])
    if op == "twotail":  # floats cannot tell which tables tie in chance, so small ones are done exactly
        doubt = (
            doubt | (size > 100) | reduce(np.logical_or, [(a.value % 1 > 0) | (a.bound > 0) for a in args])
        )
        cells = [np.where(doubt | np.isnan(size), 0, a.value).astype(int) for a in args]
        value = np.vectorize(_twotail, [float])(*(cell.astype(object) for cell in cells)) + 0 * size
        return _doubtful(value, EPSILON * value, doubt)
    if op == "hypertail":
        from scipy.stats import hypergeom

        tp, fp, fn, tn = (a.value for a in args)
        # SciPy takes time in proportion to the total, so many large tables are left to exact arithmetic.
        doubt = (
            doubt
            | (size > (1e7 if np.size(size) < 50 else 2e4))
            | reduce(np.logical_or, [a.value % 1 > 0 for a in args])
        )
        total = np.where(doubt, 0, tp + fp + fn + tn)
        value = hypergeom.sf(tp - 1, total, tp + fn, tp + fp)
        return _doubtful(value, value * (slack + 1e-9) + TINY, doubt)
    value = np.exp(gammaln(x + 1) - (gammaln(y + 1) + gammaln(x - y + 1) if op == "binomial" else 0))
    return _doubtful(value, value * np.expm1(slack), doubt | (x < y))


def _select(truth: Truth, then: Estimate, otherwise: Estimate) -> Estimate:
    value = np.where(truth.true, then.value, otherwise.value)
    error = np.where(truth.true, then.bound, otherwise.bound)
    return _checked(value, error, max(then.most, otherwise.most), ~(truth.true | truth.false))


def signs_of(x: Estimate) -> tuple[Array, Array, Array]:
    """Where it is surely negative, surely zero and surely positive."""
    if x.error is None:
        return x.value < 0, x.value == 0, x.value > 0
    return x.value < -x.error, ~np.logical_or(x.value, x.error), x.value > x.error


class Floats:
    """The estimates of terms, given those of their variables or of any other subterms."""

    def __init__(self, given: Mapping[Term, Estimate]) -> None:
        self.known = dict(given)

    def _signs(self, term: Term) -> tuple[Array, Array, Array]:
        return signs_of(self._estimate(term))

    def estimate(self, term: Term) -> Estimate:
        with np.errstate(all="ignore"):
            return self._estimate(term)

    def truth(self, condition: Term) -> Truth:
        with np.errstate(all="ignore"):
            return self._truth(condition)

    def guessing(self) -> Guesses:
        """The same estimates, read as guesses."""
        return Guesses(self.known)

    def _estimate(self, term: Term) -> Estimate:
        if (found := self.known.get(term)) is None:
            found = self.known[term] = self._compute(term)
        return found

    def _truth(self, condition: Term) -> Truth:
        if condition.op in ("and", "or"):
            parts = [self._truth(part) for part in condition.args]
            if condition.op == "or":
                parts = [Truth(part.false, part.true) for part in parts]
            true, false = parts[0] if parts else (np.True_, np.False_)
            for part in parts[1:]:
                true, false = true & part.true, false | (true & part.false)
            return Truth(true, false) if condition.op == "and" else Truth(false, true)
        a, b = condition.args
        if condition.op in SIGNS:
            x, y = self._estimate(a), self._estimate(b)
            if x.error is None and y.error is None:
                true = _COMPARISONS[condition.op](x.value, y.value)
                return Truth(true, ~true)
            sure = dict(zip((-1, 0, 1), self._signs(difference(condition)), strict=True))
            true = reduce(np.logical_or, [sure.pop(sign) for sign in SIGNS[condition.op]])
            return Truth(true, reduce(np.logical_or, sure.values()))
        (n1, z1, p1), (n2, z2, p2) = self._signs(a), self._signs(b)
        known = (n1 | z1 | p1) & (n2 | z2 | p2)
        differ = known & ((n1 ^ n2) | (p1 ^ p2))
        same = known ^ differ
        return Truth(same, differ) if condition.op == "same" else Truth(differ, same)

    def _compute(self, term: Term) -> Estimate:
        if term.op in ("num", "pi"):
            return _number(term)
        if term.op == "undefined":
            return Estimate(np.float64("nan"), 0.0)
        if term.op == "if":
            return _select(self._truth(term.args[0]), *map(self._estimate, term.args[1:]))
        is_difference = term.op == "add" and len(term.args) == 2 and term.args[1].op == "neg"
        if is_difference and term.args[1] not in self.known:
            return _sum(self._estimate(term.args[0]), self._estimate(term.args[1].args[0]), np.subtract)
        args = list(map(self._estimate, term.args))
        x, y = args[0], args[-1]
        match term.op:
            case "add" | "mul":
                return reduce(_sum if term.op == "add" else _product, args)
            case "neg" | "abs":
                return Estimate(-x.value if term.op == "neg" else np.abs(x.value), x.error, x.most)
            case "div":
                return _quotient(x, y)
            case "pow":
                return _power(x, y, term.args[1])
            case "min" | "max":
                error = None if x.error is None and y.error is None else np.maximum(x.bound, y.bound)
                choose = np.minimum if term.op == "min" else np.maximum
                return Estimate(choose(x.value, y.value), error, max(x.most, y.most))
            case "exp":
                return _exp(x)
            case "log" | "asin" | "acos" | "atan":
                return _monotone(_log if term.op == "log" else getattr(np, term.op), x)
            case op if op in MONOTONE:
                return _normal(op, x)
            case "floor":
                return _floor(x)
            case "sin" | "cos":
                return Estimate(getattr(np, term.op)(x.value), x.bound + EPSILON)
            case "tan":
                return _quotient(*(self._estimate(Term(op, term.args)) for op in ("sin", "cos")))
            case "xlogy":
                negative, zero, positive = signs_of(x)
                flat = Estimate(0 * y.value, np.where(np.isinf(y.bound), np.inf, 0.0))
                return _select(Truth(zero, negative | positive), flat, _product(x, _monotone(_log, y)))
            case "hold":
                return x
        return _special(term.op, args)


class Guesses(Floats):
    """Takes values that the error bound cannot separate to be equal, as they usually are."""

    def _signs(self, term: Term) -> tuple[Array, Array, Array]:
        value, error, _ = x = self._estimate(term)
        if error is None:
            return signs_of(x)
        return value < -error, (np.abs(value) <= error) & (error < np.inf), value > error
