"""Polynomials in a table's counts: their evident signs, and the way to write them in a notation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from ..kernel.normal import Ring, is_arithmetic
from ..kernel.terms import (
    CACHED,
    HALF,
    PI,
    M,
    N,
    Rational,
    Term,
    constant,
    m,
    n,
    num,
    substitute,
    subterms,
    var,
)
from ..logic.spaces import REGIONS, TABLE_NAMES, cells_of
from ..logic.tables import Q, k, s, t
from ..syntax.cells import product_of, sum_of

Monomial = tuple[int, dict[Term, int]]

_FN, _TN = var("fn"), var("tn")
_CELLS = (m, n, _FN, _TN, M - m, N - n, Q.m, Q.n, M - Q.m, N - Q.n)
_FREE = (*(cell for name in TABLE_NAMES for cell in cells_of(name)), *REGIONS)
_ORDER = {term: i for i, term in enumerate((s, t, k, M, N, *_CELLS, *_FREE))}


def place(term: Term) -> tuple:
    """Where a factor goes: numbers, parameters, counts, then sums in the order of what they hold."""
    if not term.free:
        return (0, term.order)
    if term in _ORDER or term.op == "var":
        return (2, _ORDER[term]) if term in _ORDER else (1, 0, term.value)
    inside = [place(arg) for arg in term.args]
    return (1 if term.free.isdisjoint(_ORDER) else 3 if term.op == "add" else 4, len(inside), inside, term.op)


def monomials(polynomial: Term) -> Iterator[Monomial]:
    """Of a polynomial as the normal form writes it."""
    for part in polynomial.args if polynomial.op == "add" else [polynomial]:
        number, powers = 1, {}
        for factor in part.args if part.op == "mul" else [part]:
            if factor.op == "num":
                number = factor.value
            elif factor.op == "pow" and isinstance(factor.args[1].value, int):
                powers[factor.args[0]] = factor.args[1].value
            else:
                powers[factor] = 1
        yield number, powers


_A, _B = var("#fn"), var("#tn")  # stand for M - m and N - n during a change of variables


@lru_cache(16)
def _ring(polynomial: Term) -> Ring:
    return Ring([polynomial, M, N, m, n, _A, _B])


def _expanded(polynomial: Term, replacements: dict[Term, Term]) -> Any:
    """As an element of its ring, which is far cheaper than a term."""
    ring = _ring(polynomial)
    return ring.expand(polynomial).compose(*(ring.expand(replacements.get(g, g)) for g in ring.generators))


def _signs(element: Any) -> set[int]:
    return {1 if c > 0 else -1 for c in element.coeffs()}


@lru_cache(CACHED)
def sign_in_cells(polynomial: Term) -> int:
    """1 if it is evidently never negative, -1 if never positive, else 0."""
    for tp, fp in product(*({x, y} & polynomial.free or {x} for x, y in ((m, Q.m), (n, Q.n)))):
        found = _expanded(polynomial, {M: tp + _A, N: fp + _B})
        signed = [i for i, g in enumerate(_ring(polynomial).generators) if g not in {*_ORDER, _A, _B}]
        if len(signs := _signs(found)) == 1 and not any(p[i] % 2 for i in signed for p in found.monoms()):
            return signs.pop()
    return 0


def _is_of_a_polynomial(part: Term) -> bool:
    """Of one with whole coefficients."""
    if part.op == "num":
        return isinstance(part.value, int)
    return part.op == "var" or (is_arithmetic(part) and (part.op != "pow" or part.args[1].value >= 0))


def is_positive(term: Term) -> bool:
    """Whether it is evidently a polynomial above 0 on every table."""
    if not term.free:
        return term is PI or (term.op == "num" and term.value > 0)
    if not all(map(_is_of_a_polynomial, subterms(term))):
        return False
    if not term.free <= {M, N, m, n, s, t, k} or sign_in_cells(term) <= 0:
        return False
    # With no negative coefficient, it is enough to look where each column has just one cell.
    corners = ({**dict.fromkeys(term.free, num(1)), m: num(x), n: num(y)} for x in (0, 1) for y in (0, 1))
    return all(constant(substitute(term, corner)) for corner in corners)


def opposite(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def summands(term: Term, cells_whole: bool = True) -> list[Term]:
    """The parts of a sum. M - m and N - n are cells, so stay whole unless told otherwise."""
    return list(term.args) if term.op == "add" and not (cells_whole and term in _ORDER) else [term]


def signed_sum(parts: list[Term]) -> Term:
    """The sum, with what is added before what is taken away, and a number last."""
    parts = sorted(parts, key=lambda part: part.op == "neg")
    if len(parts) > 2 and parts[0].op != "neg":  # M - m + 1, but 1 - p
        parts[1:] = sorted(parts[1:], key=lambda part: not part.free)
    return sum_of(parts)


def _as_sum(found: list[Monomial], sign: Rational) -> Term:
    def key(monomial: Monomial) -> tuple:
        counts = sorted(_ORDER[g] for g, e in monomial[1].items() if g in _ORDER for _ in range(e))
        return -len(counts), counts, not monomial[1], sorted(map(place, monomial[1]))

    parts = []
    for number, powers in sorted(found, key=key):
        factors = [g if powers[g] == 1 else g ** powers[g] for g in sorted(powers, key=place)]
        factors[:0] = [num(abs(number))] if abs(number) != 1 or not factors else []
        size = product_of(factors)
        parts.append(size if number * sign > 0 else -size)
    return signed_sum(parts)


@lru_cache(CACHED)
def written(polynomial: Term, in_margins: bool) -> tuple[int, Term]:
    """(sign, p) such that the polynomial is sign times p, with p in the cells or in M, N, m, n."""
    columns = []
    for total, top, other, rest in ((M, m, Q.m, _A), (N, n, Q.n, _B)):
        ways = []  # a change of variable, and the cell that `rest` then stands for
        for x in [x for x in (top, other) if x in polynomial.free] or [top]:
            ways += [(change, total - x) for change in ({total: x + rest}, {}, {x: total - rest})]
        columns.append(ways)
    known, choices = sign_in_cells(polynomial), []
    for (left, fn), (right, tn) in product(*columns):
        element = _expanded(polynomial, left | right)
        hides_sign = not in_margins and bool(known) and -known in _signs(element)
        choices.append((hides_sign, element, {_A: fn, _B: tn}))
    hidden, fewest = min((hides_sign, len(element)) for hides_sign, element, _ in choices)

    def listed(element: Any, names: dict[Term, Term]) -> list[Monomial]:
        counts = [names.get(g, g) for g in _ring(polynomial).generators]
        return [
            (int(c), {g: int(e) for g, e in zip(counts, powers, strict=True) if e})
            for powers, c in element.terms()
        ]

    short = (listed(e, names) for hides, e, names in choices if hides == hidden and len(e) <= 2 * fewest + 8)
    found = min(short, key=lambda found: _size(found, in_margins))
    sign = known or _usual_sign(polynomial, found)
    return sign, _as_sum(found, sign)


def _size(found: list[Monomial], in_margins: bool) -> int:
    """About how long it is in print, where the counts that the notation lacks are bracketed."""
    bracketed = _CELLS[4:6] + _CELLS[8:] if in_margins else (M, N)
    return sum(
        1 + (abs(c) > 1) + sum(2 + 4 * (g in bracketed) + (e > 1) for g, e in ps.items()) for c, ps in found
    )


def _usual_sign(polynomial: Term, found: list[Monomial]) -> int:
    """The sign that makes it positive on a table of good agreement, as tp tn - fp fn is."""
    good = {M: num(12), N: num(11), m: num(10), n: num(2), Q.m: num(5), Q.n: num(1), s: num(2), t: num(3)}
    value = constant(substitute(polynomial, dict.fromkeys(polynomial.free, HALF) | good))
    signs = {number > 0 for number, _ in found}
    return 1 if (signs.pop() if len(signs) == 1 else (value or 0) >= 0) else -1
