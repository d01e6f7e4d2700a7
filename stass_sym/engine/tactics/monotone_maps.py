"""Guesses at a function φ with g = φ(f), whose coefficients may depend on M, N and the parameters.

f is unwrapped from the outside in, and g is built from the inside out. Between the two stands a Möbius
map of a power. Floats on one domain choose the power, and derivatives give the coefficients exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ...calculation.floats import Array, Floats, estimate_of
from ...calculation.local import TOO_HARD, Local
from ...calculation.simplify import simplified
from ...kernel.terms import (
    CONDITIONS,
    HALF,
    MONOTONE,
    ONE,
    PI,
    ZERO,
    Rational,
    Term,
    apply,
    constant,
    m,
    n,
    substitute,
    subterms,
    var,
)
from ...logic.tables import P
from ...syntax.printing import to_text
from . import fingerprint
from .fingerprint import Setting

X = var("x")
_DOMAIN = fingerprint.on_domain(fingerprint.DOMAINS[-2]) & fingerprint.INTERIOR
_POWERS = tuple(map(Fraction, ("2", "1/2", "3", "1/3", "4", "1/4", "3/2", "2/3", "3/4", "4/3")))
_BASES = (X, -X, 1 - X, 1 + X, X / (1 - X), (1 + X) / (1 - X), (2 - X) / X)
MAX_SIZE = 200  # of a map that still counts as simple


class View(NamedTuple):
    """An invertible function of X, and its inverse."""

    forth: Term
    back: Term


def of(function: Term, argument: Term) -> Term:
    return substitute(function, {X: argument})


def _moves(term: Term) -> bool:
    return not term.free.isdisjoint((m, n))


def _signed_power(k: Rational) -> Term:
    return X * apply("abs", X) if k == 2 else apply("if", X >= 0, X**k, -((-X) ** k))


_SAME, _SQUARE = View(X, X), View(X**2, X**HALF)
_SIGNED_SQUARE = View(_signed_power(2), _signed_power(Fraction(1, 2)))
_ODD = View(X**2, X)  # the root that has the sign of u
_INNER = (
    X,
    *(base**k for base in _BASES for k in _POWERS),
    *map(_signed_power, _POWERS[:2]),
    *(apply("log", base) for base in _BASES),
    apply("exp", X),
)


def _undone(term: Term, inner: Term) -> Term | None:
    """The one argument that moves, as a function of the term's value."""
    rest = [arg for arg in term.args if arg is not inner]
    if len(rest) != len(term.args) - 1:
        return None
    first = term.args[0] is inner
    match term.op:
        case "add" | "mul":
            others = Term(term.op, tuple(rest)) if len(rest) > 1 else rest[0]
            return X - others if term.op == "add" else X / others
        case "neg":
            return -X
        case "div":
            return X * rest[0] if first else rest[0] / X
        case "pow" if first:
            k = constant(rest[0])
            return X ** (1 / Fraction(k)) if k else X ** (1 / rest[0])
        case "pow":
            return apply("log", X) / apply("log", rest[0])
    return apply(MONOTONE[term.op].inverse, X) if term.op in MONOTONE else None


def cores(term: Term) -> Iterator[tuple[Term, Term]]:
    """The term and what lies inside its outer functions, each with the map from the term to it."""
    way = X
    while True:
        yield term, way
        inner = [arg for arg in term.args if _moves(arg)]
        if len(inner) != 1 or (step := _undone(term, inner[0])) is None:
            return
        term, way = inner[0], of(step, way)


def innermost(term: Term) -> Term:
    """The smallest part through which alone the term depends on the point, as u is in exp(u) + u."""
    parts = sorted(filter(_moves, subterms(term)), key=lambda part: part.order)
    return next((part for part in parts if not _moves(substitute(term, {part: X}))), term)


def _sample(term: Term, setting: Setting) -> Array:
    found = fingerprint.values(term, setting)
    return np.where(found.bound < 1e-9 * (1 + np.abs(found.value)), found.value, np.nan)


def _through(functions: tuple[Term, ...], values: Array) -> Array:
    floats = Floats({X: estimate_of(values)})
    rows = (floats.estimate(function) for function in functions)
    return np.array([np.where(np.isfinite(row.bound), row.value, np.nan) for row in rows])


@lru_cache(64)
def _inner_values(term: Term, setting: Setting) -> Array:
    return _through(_INNER, _sample(term, setting))


def _is_mobius(u: Array, v: Array) -> Array:
    """For each row of u, whether v is a Möbius map of it. Those are the maps that keep cross-ratios."""
    order = np.argsort(v)
    i, j, k = order[0], order[len(v) // 2], order[-1]
    with np.errstate(all="ignore"):
        left = (u - u[:, [i]]) * (u[:, [j]] - u[:, [k]]) * (v - v[k]) * (v[j] - v[i])
        right = (u - u[:, [k]]) * (u[:, [j]] - u[:, [i]]) * (v - v[i]) * (v[j] - v[k])
        size = np.abs(left).max(axis=1)
        return (size > 0) & (np.abs(left - right).max(axis=1) < 1e-8 * size)


def _mobius(u: Term, v: Term, near: Local) -> Term | None:
    """v as a function of u, if v = a u + b or v = a + b / (u + c)."""
    x = next((x for x in (m, n) if near.slope(u, x) is not ZERO), None)
    if x is None:
        return None
    slope = near.normal(near.slope(v, x) / near.slope(u, x))
    if not _moves(slope):
        offset = near.normal(v - slope * u)
        return None if _moves(offset) else slope * X + offset
    c = near.normal(-2 * slope * near.slope(u, x) / near.slope(slope, x) - u)
    b = near.normal(-slope * (u + c) ** 2)
    a = near.normal(v - b / (u + c))
    return None if any(map(_moves, (a, b, c))) else a + b / (X + c)


def _constant_mobius(u: Array, v: Array) -> Term | None:
    """v as a Möbius map of u, if its coefficients are small fractions, or such fractions of π."""
    kept = np.isfinite(u + v) & (np.abs(u) + np.abs(v) < 1e4)
    for unit, size in ((ONE, 1), (PI, np.pi)) if np.count_nonzero(kept) > 20 else ():
        rows = np.column_stack([u, np.ones(len(u)), -u * v / size, -v / size])[kept]
        null = np.linalg.svd(rows, full_matrices=False)[2][-1]
        if np.abs(null[2:]).max() < 1e-12:  # u is constant on these tables
            return None
        a, b, c, d = (Fraction(x).limit_denominator(200) for x in null / np.abs(null[2:]).max())
        if a * d != b * c and np.abs(rows @ np.array([a, b, c, d], float)).max() < 1e-8:
            return unit * (a * X + b) / (c * X + d)
    return None


class _Fitter:
    """Writes terms as functions of u."""

    def __init__(self, u: Term, setting: Setting) -> None:
        self.u, self.setting = u, setting
        self.known: dict[Term, Term | None] = {u: X}

    def express(self, term: Term) -> Term | None:
        if not _moves(term):
            return term
        if term not in self.known:
            ways = (self._fitted(term, 1), self._built(term), self._fitted(term, len(_INNER)))
            self.known[term] = next((phi for way in ways for phi in way), None)
        return self.known[term]

    def _built(self, term: Term) -> Iterator[Term]:
        parts = tuple(takewhile(lambda part: part is not None, map(self.express, term.args)))
        if parts and len(parts) == len(term.args):
            yield Term(term.op, parts)  # type: ignore[arg-type]

    def _fitted(self, term: Term, count: int) -> Iterator[Term]:
        """The term, or its square, as a Möbius map of one of the first few functions of u."""
        if term.op in CONDITIONS:
            return
        us, v = _inner_values(self.u, self.setting)[:count], _sample(term, self.setting)
        both = np.flatnonzero(_DOMAIN & ~np.isnan(us[0] + v))
        if len(both) < 6:
            return
        near = Local(dict(zip(P, fingerprint.TABLES[both[len(both) // 2]], strict=True)) | dict(self.setting))
        squares = [_SQUARE] if v[both].min() >= 0 else [_SIGNED_SQUARE, _ODD]
        for outer in [_SAME] if count == 1 else [_SAME, *squares]:
            w = _through((outer.forth,), v)[0]
            for i in np.flatnonzero(_is_mobius(us[:, both], w[both]))[:2]:
                with suppress(*TOO_HARD):
                    link = _constant_mobius(us[i], w)
                    link = (
                        _mobius(of(_INNER[i], self.u), of(outer.forth, term), near) if link is None else link
                    )
                    if link is not None and outer is _ODD:
                        yield X * near.normal(of(link, _INNER[i]) / X**2) ** HALF
                    elif link is not None:
                        yield of(outer.back, of(link, _INNER[i]))


def _over_one_line(phi: Term, near: Local) -> Term:
    """(a/b)^k as a^k/b^k, with the denominators then cleared."""
    powers = [t for t in subterms(phi) if t.op == "pow" and t.args[0].op == "div" and X in t.args[0].free]
    parts = {t: [apply("hold", side ** t.args[1]) for side in t.args[0].args] for t in powers}
    cleared = near.normal(substitute(phi, {t: top / bottom for t, (top, bottom) in parts.items()}))
    return substitute(cleared, {held: held.args[0] for pair in parts.values() for held in pair})


def _tidy(phi: Term, f: Term, setting: Setting) -> list[Term]:
    """Ways to write a map, shortest first. Clearing its inner fractions may close a gap that they have."""
    ways = [phi]
    seen = np.sort(_sample(f, setting)[_DOMAIN])
    if (seen := seen[~np.isnan(seen)]).size and not any(t.op in ("if", "abs") for t in subterms(phi)):
        point = dict(zip(P[:2], fingerprint.DOMAINS[-2], strict=True)) | dict(setting)
        with suppress(*TOO_HARD):
            near = Local(point | {X: Fraction(seen[len(seen) // 2])})
            ways += [near.normal(phi), _over_one_line(phi, near)]
    ways = [way for way in ways if way.order[0] <= 3 * MAX_SIZE]  # the longest are slow to simplify
    neat = [substitute(simplified(way, "naish", factored=False), {ONE / 2: HALF}) for way in reversed(ways)]
    neat.sort(key=lambda way: len(to_text(way, "naish")) + 3 * _divisions(way))
    return list(dict.fromkeys(neat))


def _divisions(term: Term) -> int:
    return (term.op == "div") + sum(map(_divisions, term.args))


def _guesses(f: Term, g: Term, setting: Setting) -> list[Term]:
    """Terms in X that may give g when X is f, simplest first."""
    for core, way in cores(f):
        phi = _Fitter(core, setting).express(g) if _moves(core) else None
        if phi is not None and X in phi.free:
            return [way for way in _tidy(of(phi, way), f, setting) if way.order[0] <= MAX_SIZE]
    return []


def root_depth(term: Term) -> int:
    """Of roots within roots."""
    depths: dict[Term, int] = {}
    for t in subterms(term):
        is_root = t.op == "pow" and bool(t.free) and not isinstance(constant(t.args[1]), int)
        depths[t] = is_root + max((depths[arg] for arg in t.args), default=0)
    return depths[term]


def guesses(terms: Sequence[Term], setting: Setting) -> Iterator[tuple[Term, int]]:
    """Each (φ, i) for which the other term may be φ of term i.

    Maps from the first come first, unless they have cases or undo an arc or a nested root, which the kernel
    can hardly follow.
    """
    f, g = terms
    forward = [(phi, 0) for phi in _guesses(f, g, setting)]
    awkward = (
        any(t.op == "if" for phi, _ in forward[:1] for t in subterms(phi))
        or any(t.op in ("asin", "acos", "atan") for t in subterms(f))
        or root_depth(f) > max(root_depth(g), 1)
    )
    yield from () if awkward else forward
    yield from ((phi, 1) for phi in _guesses(g, f, setting))
    yield from forward if awkward else ()
