"""Exact values on the extended reals, by which attributes are ranked and classified.

x/0 is infinite with the sign of x, log 0 and probit 0 are minus infinity, and x over infinity is 0.
0/0, infinity minus infinity, 0 times infinity and infinity over infinity stay undefined.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import inf, prod

from ...kernel import exact
from ...kernel.terms import HALF, PI, SIGNS, Operand, Rational, Term, apply, is_integer, var

Value = Operand | float  # the only floats are the two infinities


class _Undefined(Exception):
    pass


def _sign(x: Value) -> int:
    return (x > 0) - (x < 0) if isinstance(x, float) else exact.sign(x)


def compare(a: Value, b: Value) -> int:
    if isinstance(a, float) or isinstance(b, float):
        x, y = (v if isinstance(v, float) else 0 for v in (a, b))
        return (x > y) - (x < y)
    return exact.compare(a, b)


def _infinite(sign: int) -> float:
    if not sign:
        raise _Undefined
    return sign * inf


def _power(x: Value, y: Value) -> Value:
    """Where the base or the exponent is infinite, or 0 is raised to a negative power."""
    if not _sign(y):
        return 1
    if _sign(x) < 0:
        if (
            not isinstance(x, float)
            or isinstance(y, float)
            or not exact.Evaluation({}).truth(is_integer(apply("add", y)))
        ):
            raise _Undefined
        return 0 if _sign(y) < 0 else inf if exact.Evaluation({}).truth(is_integer(HALF * y)) else -inf
    return max(0, _infinite(compare(x, 1) * _sign(y)))


def _limit(op: str, args: list[Value]) -> Value:
    """An operation that has no ordinary value at these arguments."""
    x, y = args[0], args[-1]
    match op:
        case "add" if len(infinities := {arg for arg in args if isinstance(arg, float)}) == 1:
            return infinities.pop()
        case "mul":
            return _infinite(prod(map(_sign, args)))
        case "div" if not isinstance(y, float):
            return _infinite(_sign(x) * (_sign(y) or 1))
        case "div" if not isinstance(x, float):
            return 0
        case "neg" | "abs":
            return inf if op == "abs" else -x
        case "min" | "max":
            return x if (compare(x, y) < 0) == (op == "min") else y
        case "pow":
            return _power(x, y)
        case "log" if _sign(x) >= 0:
            return inf if _sign(x) else -inf
        case "xlogy":
            return _applied("mul", [x, _applied("log", [y])]) if _sign(x) else 0
        case "exp":
            return inf if _sign(x) > 0 else 0
        case "erf" | "normcdf":
            return _sign(x) if op == "erf" else max(_sign(x), 0)
        case "erfinv" | "probit" if compare(x, 1) == 0 or compare(x, -1 if op == "erfinv" else 0) == 0:
            return inf if _sign(x) > 0 else -inf
        case "floor":
            return x
        case "atan":
            return _sign(x) * HALF * PI
    raise _Undefined


def beyond(op: str, args: list[Value]) -> Value | None:
    """An operation with an infinite argument, or at the open end of its domain. None if it is undefined."""
    try:
        return _limit(op, args)
    except _Undefined:
        return None


def _applied(op: str, args: list[Value]) -> Value:
    finite = [arg for arg in args if not isinstance(arg, float)]
    if len(finite) == len(args):
        names = [var(f"#{i}") for i in range(len(args))]
        found = exact.Evaluation(dict(zip(names, finite, strict=True))).value(Term(op, tuple(names)))
        if found is not None:
            return found
    return _limit(op, args)


def extended_value(term: Term, table: Mapping[Term, Rational]) -> Value | None:
    """None where it is undefined even so."""
    ordinary = exact.Evaluation(table)
    known: dict[Term, Value] = {}

    def truth(condition: Term) -> bool:
        if condition.op in ("and", "or"):
            return (all if condition.op == "and" else any)(map(truth, condition.args))
        return compare(*map(value, condition.args)) in SIGNS[condition.op]

    def value(t: Term) -> Value:
        if t not in known:
            if (found := ordinary.value(t)) is not None:
                known[t] = found
            elif t.op == "if":
                known[t] = value(t.args[1 if truth(t.args[0]) else 2])
            elif t.args:
                known[t] = _applied(t.op, list(map(value, t.args)))
            else:
                raise _Undefined
        return known[t]

    try:
        return value(term)
    except _Undefined:
        return None
