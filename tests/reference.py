"""The meaning of a term, in fractions and mpmath's intervals. It shares no code with the kernel.

Only a term's `op`, `args` and `value` are read.
"""

import math
import operator
from fractions import Fraction
from functools import reduce

from mpmath import MPContext
from mpmath.ctx_iv import MPIntervalContext

iv = MPIntervalContext()
iv.dps = 120
mp = MPContext()
mp.dps = 160
RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
ZERO, ONE = Fraction(0), Fraction(1)


class Undefined(Exception):
    pass


class Unsure(Exception):
    """An interval holds 0, or a number is too large to compute."""


def exact(*values):
    return all(isinstance(x, Fraction) for x in values)


def interval(x):
    return iv.mpf(x.numerator) / x.denominator if exact(x) else x


def sign(x):
    if exact(x):
        return (x > 0) - (x < 0)
    if 0 in x:
        raise Unsure
    return 1 if x.a > 0 else -1


def add(x, y):
    return x + y if exact(x, y) else interval(x) + interval(y)


def minus(x, y):
    return add(x, -y)


def mul(x, y):
    if exact(x, y):
        return x * y
    return ZERO if any(exact(v) and not v for v in (x, y)) else interval(x) * interval(y)


def overlap(x, y):
    """Whether the two may be equal."""
    gap = minus(x, y)
    return gap == 0 if exact(gap) else 0 in gap


def need(truth):
    if not truth:
        raise Undefined


def moderate(x, limit=10**12):
    if not abs(interval(x)).b < limit:
        raise Unsure
    return interval(x)


def div(x, y):
    need(sign(y))
    return mul(x, 1 / y)


def log(x):
    need(sign(x) > 0)
    return ZERO if exact(x) and x == 1 else iv.log(interval(x))


def exp(x):
    return ONE if exact(x) and not x else iv.exp(moderate(x))


def is_whole(x):
    if exact(x):
        return x.denominator == 1
    sign(iv.sin(iv.pi * moderate(x)))
    return False


def power(x, y):
    if exact(y) and y.denominator == 1 and abs(y) <= 100:
        return div(ONE, x ** int(-y)) if y < 0 else x ** int(y) if y else ONE
    if not sign(x):
        need(sign(y) >= 0)
        return ZERO if sign(y) else ONE
    if sign(x) < 0:
        need(is_whole(y))
        return mul(Fraction(-1 if y % 2 else 1), power(-x, y))
    if exact(x, y) and max(x.numerator, x.denominator) < 2**53 and y.denominator < 10 and y.denominator > 1:
        root = Fraction(*(round(part ** (1 / y.denominator)) for part in (x.numerator, x.denominator)))
        if root**y.denominator == x:
            return power(root, Fraction(y.numerator))
    return exp(mul(y, log(x)))


def sin(x):
    return ZERO if exact(x) and not x else iv.sin(moderate(x))


def cos(x):
    return ONE if exact(x) and not x else iv.cos(moderate(x))


def atan(x):
    return ZERO if exact(x) and not x else iv.atan2(interval(x), 1)


def asin(x):
    rest = minus(ONE, power(x, Fraction(2)))
    need(sign(rest) >= 0)
    return atan(div(x, power(rest, ONE / 2))) if sign(rest) else sign(x) * iv.pi / 2


def acos(x):
    return ZERO if exact(x) and x == 1 else minus(iv.pi / 2, asin(x))


def rising(function, x):
    """From its values at the ends, worked out to 40 more digits than are kept."""
    if exact(x) and not x:
        return ZERO
    ends = [iv.mpf(function(mp.mpf(end))) for end in (moderate(x, 1000).a, interval(x).b)]
    return iv.mpf([ends[0].a, ends[1].b]) * (1 + iv.mpf([-1, 1]) / 10**118)


def erf(x):
    return rising(mp.erf, x)


def erfinv(x):
    need(sign(minus(ONE, abs(x))) > 0)
    moderate(div(ONE, minus(ONE, abs(x))), 10**30)
    return rising(mp.erfinv, x)


def floor(x):
    return Fraction(math.floor(x) if exact(x) else is_whole(x) or int(mp.floor(mp.mpf(x.a))))


def factorial(x):
    moderate(x, 3000)
    if is_whole(x):
        need(x >= 0)
        return Fraction(math.factorial(int(x)))
    if interval(x).a < -2:  # by reflection, since mpmath would recurse once for each unit
        return div(iv.pi, mul(sin(iv.pi * interval(add(x, ONE))), iv.gamma(-interval(x))))
    return iv.gamma(interval(x) + 1)


def binomial(x, y):
    top, below = factorial(x), (y, minus(x, y))
    if any(is_whole(v) and v < 0 for v in below):
        return ZERO
    return div(top, mul(*map(factorial, below)))


def hypertail(tp, fp, fn, tn):
    need(all(sign(cell) >= 0 for cell in (tp, fp, fn, tn)))
    if not exact(tp, fp, fn, tn) or min(fp, fn) > 20:
        raise Unsure
    more = range(int(min(fp, fn)) + 1)
    ways = reduce(add, (mul(binomial(tp + fn, tp + j), binomial(fp + tn, fp - j)) for j in more))
    return div(ways, binomial(tp + fp + fn + tn, tp + fp))


def twotail(tp, fp, fn, tn):
    need(all(sign(cell) >= 0 for cell in (tp, fp, fn, tn)))
    if not exact(tp, fp, fn, tn) or min(fp, fn) + min(tp, tn) > 40:
        raise Unsure
    shifts = range(-int(min(tp, tn)), int(min(fp, fn)) + 1)
    ways = {j: mul(binomial(tp + fn, tp + j), binomial(fp + tn, fp - j)) for j in shifts}
    kept = [count for j, count in ways.items() if not j or sign(minus(count, ways[0])) <= 0]
    return div(reduce(add, kept), binomial(tp + fp + fn + tn, tp + fp))


FUNCTIONS = {
    **{f.__name__: f for f in (erf, erfinv, floor, twotail)},
    "normcdf": lambda x: mul(ONE / 2, add(ONE, erf(div(x, iv.sqrt(2))))),
    "probit": lambda x: mul(iv.sqrt(2), erfinv(minus(add(x, x), ONE))),
    **{f.__name__: f for f in (div, log, exp, sin, cos, atan, asin, acos, factorial, binomial, hypertail)},
    "add": lambda *parts: reduce(add, parts),
    "mul": lambda *parts: reduce(mul, parts),
    "neg": operator.neg,
    "abs": abs,
    "pow": power,
    "tan": lambda x: div(sin(x), cos(x)),
    "min": lambda x, y: x if sign(minus(x, y)) < 0 else y,
    "max": lambda x, y: x if sign(minus(x, y)) > 0 else y,
    "xlogy": lambda x, y: mul(x, log(y)) if sign(x) else ZERO,
    "hold": lambda x: x,
    "pi": lambda: +iv.pi,
    "undefined": lambda: need(False),
    "same": lambda x, y: sign(x) == sign(y),
    "differ": lambda x, y: sign(x) != sign(y),
}


class Point:
    """Terms at given values of the variables.

    With `log_of_zero`, each log of 0 is a large negative number of its own, as it is in a normal form.
    """

    def __init__(self, values, log_of_zero=False):
        self.known = {v: Fraction(x) if isinstance(x, int) else x for v, x in values.items()}
        self.log_of_zero = -(10**6) if log_of_zero else None

    def __call__(self, term):
        """A number, a truth value, or None where the term is undefined. It may raise `Unsure`."""
        try:
            return self.value(term)
        except Undefined:
            return None

    def value(self, term):
        if term not in self.known:
            self.known[term] = self.compute(term)
        return self.known[term]

    def compute(self, term):
        if term.op == "num":
            return Fraction(term.value)
        if term.op in ("and", "or"):
            return (all if term.op == "and" else any)(map(self.value, term.args))
        if term.op == "if":
            return self.value(term.args[1 if self.value(term.args[0]) else 2])
        values = [self.value(arg) for arg in term.args]
        if term.op in RELATIONS:
            return RELATIONS[term.op](sign(minus(*values)), 0)
        if term.op == "log" and self.log_of_zero and not sign(values[0]):
            self.log_of_zero -= 1001
            return Fraction(self.log_of_zero)
        return FUNCTIONS[term.op](*values)
