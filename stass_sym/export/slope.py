"""Derivatives and conditions for continuity, just as theories/Slope.v computes them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from ..kernel.normal import is_rational, rational_form, root_index
from ..kernel.terms import ONE, TRUE, ZERO, Term, apply, equal, negation, num, substitute, subterms, unequal
from .terms import both, either, is_arithmetic, root, written


def _last_apart(t: Term) -> tuple[Term, Term]:
    """A long sum or product is its last term and the rest."""
    return Term(t.op, t.args[:-1]) if len(t.args) > 2 else t.args[0], t.args[-1]


def _unless(edge: Term, slope: Term) -> Term:
    return apply("if", edge, 0, slope)


def _of_one(t: Term, da: Term) -> Term:
    a = t.args[0]
    match t.op:
        case "neg":
            return -da
        case "pow" if is_arithmetic(t):
            k = t.args[1].value
            return da if k == 1 else num(k) * a ** (k - 1) * da
        case "pow":
            return _unless(equal(a, 0), t / (root_index(t) * a) * da)
        case "abs":
            return apply("if", a >= 0, da, -da)
        case "asin" | "acos":
            slope = _unless(equal(a * a, 1), 1 / root(1 - a * a, 2) * da)
            return slope if t.op == "asin" else -slope
        case "hold":
            return da
    outer = {"log": 1 / a, "exp": t, "sin": apply("cos", a), "cos": -apply("sin", a), "atan": 1 / (1 + a**2)}
    return outer[t.op] * da


def derivative(term: Term, speeds: Mapping[Term, Term]) -> Term:
    def moves(t: Term) -> bool:
        return not t.free.isdisjoint(speeds)

    @cache
    def slope(t: Term) -> Term:
        if not moves(t) or t.op == "var":
            return speeds.get(t, ZERO)
        if t.op == "if":
            return apply("if", t.args[0], slope(t.args[1]), slope(t.args[2]))
        if len(t.args) == 1 or t.op == "pow":
            return _of_one(t, slope(t.args[0]))
        a, b = _last_apart(t)
        da, db = slope(a), slope(b)
        match t.op:
            case "add":
                return da + db if moves(a) and moves(b) else da if moves(a) else db
            case "mul":
                return da * b + a * db if moves(a) and moves(b) else da * b if moves(a) else a * db
            case "div":
                return (da * b - db * a) / b**2 if moves(b) else da / b
            case "min" | "max":
                return apply("if", a <= b if t.op == "min" else a >= b, da, db)
            case "xlogy":
                return _unless(equal(a, 0), da * apply("log", b) + a * (1 / b * db))
        return _unless(equal(a, 0), t * (db * apply("log", a) + b * (1 / a * da)))

    return slope(term)


def continuity(term: Term, moving: frozenset[Term]) -> Term:
    def moves(t: Term) -> bool:
        return not t.free.isdisjoint(moving)

    @cache
    def needs(t: Term) -> Term:
        if not moves(t) or not t.args:
            return TRUE
        a, b = t.args[0], t.args[-1]
        if t.op == "if":
            yes, no = needs(t.args[1]), needs(b)
            meet = either(unequal(*a.args), both(yes, no, equal(t.args[1], b))) if moves(a) else TRUE
            return both(*map(needs, a.args), either(negation(a), yes), either(a, no), meet)
        if len(t.args) == 1 or t.op == "pow":
            is_root = t.op == "pow" and not is_arithmetic(t)
            own = {"log": a > 0, "asin": both(a >= -ONE, a <= 1), "acos": both(a >= -ONE, a <= 1)}
            return both(needs(a), a >= 0 if is_root else own.get(t.op, TRUE))
        a, b = _last_apart(t)
        own = {
            "div": unequal(b, 0),
            "xlogy": a >= 0 if a is b else b > 0 if moves(a) else either(equal(a, 0), b > 0),
            "power": a > 0 if moves(b) else either(a > 0, both(equal(a, 0), b > 0)),
        }
        return both(needs(a), needs(b), own.get(t.op, TRUE))

    return needs(term)


def with_plain_entropies(term: Term) -> Term:
    """x log(x r) as x log x + x log r. Where x reaches 0, only this spelling meets `continuity`."""
    split = {}
    for t in subterms(term):
        if t.op == "xlogy" and all(map(is_rational, t.args)):
            x, y = t.args
            if set(rational_form(x).powers) < set(rational_form(y).powers):
                split[t] = apply("xlogy", x, x) + apply("xlogy", x, written(rational_form(y / x)))
    return substitute(term, split)
