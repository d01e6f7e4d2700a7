"""The functions that a formula may call, in terms of the kernel's operations."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from ..kernel.terms import ARITY, HALF, ONE, ZERO, Term, apply, equal, negation, num
from .limits import MAX_DEPTH

EULER = apply("exp", 1)
TINY = num(Fraction(1, 10**9))


def sign(x: Term) -> Term:
    return apply("if", x > 0, ONE, apply("if", x < 0, -1, ZERO))


def tnz(x: Term, tiny: Term = TINY) -> Term:
    return apply("if", equal(x, 0), tiny, x)


def log(x: Term, base: Term = EULER) -> Term:
    return apply("log", x) if base is EULER else apply("log", x) / apply("log", base)


def power(base: Term, exponent: Term) -> Term:
    return apply("exp", exponent) if base is EULER else base**exponent


def root(x: Term, index: Term) -> Term:
    return x ** (num(1 / Fraction(index.value)) if index.op == "num" and index.value else 1 / index)


def gamma(x: Term) -> Term:
    is_successor = x.op == "add" and len(x.args) == 2 and x.args[1] is ONE
    return apply("factorial", x.args[0] if is_successor else x - 1)


def _exponentials(x: Term, sign: int) -> Term:
    return apply("exp", x) + apply("exp", -x) if sign > 0 else apply("exp", x) - apply("exp", -x)


def _folded(op: str, *args: Term) -> Term:
    return reduce(partial(apply, op), args)


def _joined(op: str, *args: Term) -> Term:
    return Term(op, args)


class Function(NamedTuple):
    build: Callable[..., Term]
    least: int = 1  # arguments
    most: int = 1
    conditions: int = 0  # how many of its first arguments are conditions


_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
CONDITION_FUNCTIONS = frozenset([*_COMPARISONS, "and", "or", "not"])
FUNCTIONS = {
    **{op: Function(partial(apply, op), count, count) for op, count in ARITY.items()},
    **{op: Function(partial(_folded, op), 2, MAX_DEPTH) for op in ("min", "max")},
    **{op: Function(partial(_joined, op), 1, MAX_DEPTH, MAX_DEPTH) for op in ("and", "or")},
    **{name: Function(partial(apply, op), 2, 2) for name, op in _COMPARISONS.items()},
    "not": Function(negation, conditions=1),
    "sqrt": Function(lambda x: x**HALF),
    "cbrt": Function(lambda x: root(x, num(3))),
    "root": Function(root, 2, 2),
    "pow": Function(power, 2, 2),
    "rational": Function(partial(apply, "div"), 2, 2),
    "log": Function(log, 1, 2),
    "ln": Function(log),
    "log2": Function(lambda x: log(x, num(2))),
    "log10": Function(lambda x: log(x, num(10))),
    "log1p": Function(lambda x: log(1 + x)),
    "sinh": Function(lambda x: _exponentials(x, -1) / 2),
    "cosh": Function(lambda x: _exponentials(x, 1) / 2),
    "tanh": Function(lambda x: _exponentials(x, -1) / _exponentials(x, 1)),
    "atanh": Function(lambda x: log((1 + x) / (1 - x)) / 2),
    "erfc": Function(lambda x: 1 - apply("erf", x)),
    "erfcinv": Function(lambda x: apply("erfinv", 1 - x)),
    "gamma": Function(gamma),
    "lgamma": Function(lambda x: log(apply("abs", gamma(x)))),
    "ceiling": Function(lambda x: -apply("floor", -x)),
    "sign": Function(sign),
    "tnz": Function(tnz, 1, 2),
    "ifelse": Function(partial(apply, "if"), 3, 3, 1),
}

# Every spelling, in lower case, with the function that it stands for. A bare gamma may be a parameter.
SPELLINGS = {name: name for name in [*FUNCTIONS, "piecewise"] if name != "gamma"} | {
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arctanh": "atanh",
    "artanh": "atanh",
    "binom": "binomial",
    "ceil": "ceiling",
    "choose": "binomial",
    "comb": "binomial",
    "fabs": "abs",
    "gammaln": "lgamma",
    "maximum": "max",
    "minimum": "min",
    "ndtr": "normcdf",
    "ndtri": "probit",
    "norminv": "probit",
    "pnorm": "normcdf",
    "power": "pow",
    "qnorm": "probit",
    "sgn": "sign",
}
