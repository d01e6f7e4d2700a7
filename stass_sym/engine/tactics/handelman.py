"""A form as a sum of products of the hypotheses and the variables, after Handelman.

`squares` offers a few pieces that each pay for a negative term. Here every product of the right degree is
offered, since one may pay for another's negative terms, so the linear programme is built in bulk.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, lcm, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...kernel.rules import Sequent
from ...kernel.terms import Term
from .polynomials import Polynomial
from .semidefinite import linear_programme
from .squares import polynomial_facts

MAX_VARIABLES, MAX_HEIGHT, MAX_ENTRIES = 12, 10**6, 10**7
# How many hypotheses a product may have, and the power of the variables' sum that multiplies the form.
_ATTEMPTS = ((1, 0), (2, 0), (2, 1), (2, 2))
Powers = NDArray[np.int64]  # a row for each monomial


@cache
def _monomials(count: int, degree: int) -> Powers:
    choices = combinations_with_replacement(range(count), degree)
    return np.array([list(map(chosen.count, range(count))) for chosen in choices])


def _degree(value: Any) -> int:
    """Of a form. It is -1 if the terms' degrees differ."""
    degrees = set(map(sum, value.monoms()))
    return int(degrees.pop()) if len(degrees) == 1 else -1


def _is_usable(value: Any) -> bool:
    """It is a form, with coefficients that floats can work with."""
    return _degree(value) > 0 and max(map(abs, value.coeffs())) <= MAX_HEIGHT


def _multiples(value: Any, degree: int) -> NDArray[np.float64]:
    """The coefficients of the form times each monomial that brings it to this degree."""
    count = value.context().nvars()
    digits = (degree + 1) ** np.arange(count)[::-1]  # a product's code is then the sum of its factors'
    every, shifts = (_monomials(count, d) @ digits for d in (degree, degree - _degree(value)))
    codes = shifts[:, None] + np.array(value.monoms(), dtype=int) @ digits
    table = np.zeros((len(shifts), len(every)))
    np.put_along_axis(table, np.searchsorted(-every, -codes), np.array(value.coeffs(), dtype=float), axis=1)
    return table


def _written(poly: Polynomial, target: Any, products: list[tuple[Any, ...]]) -> Term | None:
    count, degree = target.context().nvars(), _degree(target)
    tables = [_multiples(prod(factors), degree) for factors in products]
    (wanted,) = _multiples(target, degree)
    if (found := linear_programme(np.vstack(tables), np.full(len(wanted), -np.inf), wanted)) is None:
        return None
    weights = {i: Fraction(found[i]).limit_denominator(10**6) for i in np.flatnonzero(found > 1e-9)}
    scale = lcm(*(weight.denominator for weight in weights.values()))
    rest, parts, start = scale * target, [], 0
    for factors in products:
        shifts = _monomials(count, degree - _degree(prod(factors))).tolist()
        own = {
            tuple(shifts[i - start]): int(scale * w)
            for i, w in weights.items()
            if 0 <= i - start < len(shifts)
        }
        start += len(shifts)
        if multiplier := poly.built(own):
            rest -= multiplier * prod(factors)
            parts.append(Term("mul", tuple(map(poly.term, (multiplier, *factors)))))
    return Term("add", (*parts, poly.term(rest))) if parts and min(rest.coeffs(), default=0) >= 0 else None


def combination(claim: Sequent, factor: Term, aim: int) -> Term | None:
    """A positive multiple of aim times the factor, written so that it is evidently not negative."""
    facts = list(polynomial_facts(claim))
    poly = Polynomial(factor, *(p for p, _ in facts))
    known = [
        sign * poly.ring.expand(p) for p, relation in facts for sign in (1, -1)[: 1 + (relation == "==")]
    ]
    forms, count = list(filter(_is_usable, known)), len(poly.ring.generators)
    total = sum(poly.ring.context.gens())
    for size, power in _ATTEMPTS if count <= MAX_VARIABLES and _is_usable(poly.value) else ():
        degree = _degree(target := aim * poly.value * total**power)
        choices = (x for k in range(size) for x in combinations_with_replacement(forms, k + 1))
        products = [factors for factors in choices if _degree(prod(factors)) <= degree]
        rows, *columns = (
            comb(count + d - 1, d) for d in (degree, *(degree - _degree(prod(x)) for x in products))
        )
        if rows * sum(columns) > MAX_ENTRIES:
            return None
        if products and (writing := _written(poly, target, products)) is not None:
            return writing / poly.term(total) ** power if power else writing
    return None
