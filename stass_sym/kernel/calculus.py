"""Derivatives and continuity along a line.

Along a segment on which it is defined, a term is analytic away from a countable closed set, and off
that set each of its subterms is either non-zero or zero all around. Call such points generic.
`derivative` is right at every generic point. A function that is continuous on a segment and has a
positive derivative at all but countably many points of it is strictly increasing there.
"""

from __future__ import annotations

from collections.abc import Mapping

from .normal import is_rational
from .terms import (
    COUNTING,
    FALSE,
    HALF,
    ONE,
    PI,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    apply,
    constant,
    defined,
    domain,
    equal,
    negation,
    num,
    subterms,
    unequal,
)

Direction = Mapping[Term, Term]  # the constant speed of each variable that moves


def _sum(*parts: Term) -> Term:
    parts = tuple(part for part in parts if part is not ZERO)
    total = parts[0] if len(parts) == 1 else Term("add", parts)
    return total if (value := constant(total)) is None else num(value)


def _product(*parts: Term) -> Term:
    parts = tuple(part for part in parts if part is not ONE)
    return ZERO if ZERO in parts else parts[0] if len(parts) == 1 else Term("mul", parts)


def _minus(term: Term) -> Term:
    return num(-term.value) if term.op == "num" else -term


def _if(guard: Term, then: Term, otherwise: Term) -> Term:
    return then if then is otherwise else apply("if", guard, then, otherwise)


def _step(t: Term, slopes: list[Term]) -> Term:
    """The derivative of t, from those of its arguments.

    It must have a value at each generic point where t has, or a claim about its sign would be empty.
    Hence the branches: a root, power, xlogy, asin or acos at the edge of its domain is constant there.
    """
    (x, y), (dx, dy) = (t.args[0], t.args[-1]), (slopes[0], slopes[-1])
    match t.op:
        case "add":
            return _sum(*slopes)
        case "mul":
            return _sum(*(_product(*t.args[:i], d, *t.args[i + 1 :]) for i, d in enumerate(slopes)))
        case "neg":
            return _minus(dx)
        case "div":
            return dx / y if dy is ZERO else _sum(_product(dx, y), _minus(_product(x, dy))) / y**2
        case "pow" if (k := constant(y)) is not None:
            slope = _product(num(k), x if k == 2 else x ** (k - 1), dx)
            return _if(equal(x, 0), ZERO, slope) if 0 < k < 1 else slope if k else ZERO
        case "pow":
            growth = _sum(_product(dy, apply("log", x)), _product(y, dx) / x)
            return _if(equal(x, 0), ZERO, t * growth)
        case "log":
            return dx / x
        case "xlogy":
            return _if(equal(x, 0), ZERO, _sum(_product(dx, apply("log", y)), _product(x, dy) / y))
        case "exp":
            return _product(t, dx)
        case "sin":
            return _product(apply("cos", x), dx)
        case "cos":
            return -_product(apply("sin", x), dx)
        case "tan":
            return _product(1 + t**2, dx)
        case "atan":
            return dx / (1 + x**2)
        case "asin" | "acos":
            return _if(equal(x**2, 1), ZERO, (dx if t.op == "asin" else _minus(dx)) / (1 - x**2) ** HALF)
        case "erf":
            return _product(2 * apply("exp", -(x**2)) / PI**HALF, dx)
        case "erfinv":
            return _product(PI**HALF * apply("exp", t**2) / 2, dx)
        case "normcdf":
            return _product(apply("exp", -(x**2) / 2) / (2 * PI) ** HALF, dx)
        case "probit":
            return _product((2 * PI) ** HALF * apply("exp", t**2 / 2), dx)
        case "abs":
            return _if(x >= 0, dx, _minus(dx))
        case "min" | "max":
            return _if(x <= y if t.op == "min" else x >= y, dx, dy)
        case "if":
            return _if(x, slopes[1], dy)
    return ZERO  # a condition, or a function that `continuity` lets no one differentiate


def derivative(term: Term, direction: Direction) -> Term:
    slopes: dict[Term, Term] = {}
    for t in subterms(term):
        parts = [slopes[arg] for arg in t.args]
        slopes[t] = _step(t, parts) if any(d is not ZERO for d in parts) else direction.get(t, ZERO)
    return slopes[term]


def comparisons(condition: Term) -> list[Term]:
    if condition.op in ("and", "or"):
        return [comparison for part in condition.args for comparison in comparisons(part)]
    return [condition]


def continuity(term: Term, direction: Direction) -> Term:
    """A condition under which the term is defined at a point and continuous there, within its domain."""
    needs: dict[Term, Term] = {}
    for t in subterms(term):
        parts = [needs[arg] for arg in t.args]
        moving = [not arg.free.isdisjoint(direction) for arg in t.args]
        extra = TRUE
        if not any(moving):
            parts, extra = [], defined(t)
        elif t.op in (*COUNTING, "floor", "hold", "same", "differ"):
            extra = FALSE  # `derivative` knows nothing of these
        elif t.op == "pow" and moving[1]:
            extra = t.args[0] > 0  # 0^y jumps at y = 0
        elif t.op == "xlogy" and not all(map(is_rational, t.args)):  # else x vanishes faster than log y grows
            extra = unequal(t.args[1], 0)
        elif t.op == "if":  # no comparison is at its boundary, or else the branches meet
            guard, then, otherwise = t.args
            apart = all_of(
                *(unequal(*c.args) for c in comparisons(guard) if not c.free.isdisjoint(direction))
            )
            meet = any_of(apart, all_of(parts[1], parts[2], equal(then, otherwise)))
            parts = [parts[0], any_of(negation(guard), parts[1]), any_of(guard, parts[2]), meet]
        needs[t] = all_of(*parts, extra, domain(t))
    return needs[term]
