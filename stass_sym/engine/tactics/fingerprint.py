"""A measure's float values on a fixed sample of tables. They screen and suggest, and prove nothing.

The sample is not the refuter's, because stored sketches and indexes need it never to change.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, product
from random import Random
from typing import NamedTuple

import numpy as np

from ...calculation.floats import EPSILON, Array, Estimate, Floats, estimate_of
from ...errors import InputError
from ...kernel.exact import Evaluation, Undecided, approximate
from ...kernel.terms import COUNTING, TRUE, UNDEFINED, Rational, Term, apply, subterms
from ...logic.tables import P
from ..refute.enumeration import parameter_values

Setting = tuple[tuple[Term, Rational], ...]  # a value for each parameter
DOMAINS = ((1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (4, 3), (5, 9), (13, 7), (23, 31), (40003, 90001))
POINTS = 40  # at most, from one domain


def _points(M: int, N: int) -> list[tuple[int, int]]:
    if (M + 1) * (N + 1) <= POINTS:
        return list(product(range(M + 1), range(N + 1)))
    draw = Random(M).random  # the one method whose stream is the same in every version of Python
    return sorted({(int(draw() * (M + 1)), int(draw() * (N + 1))) for _ in range(POINTS)})


TABLES = [(*domain, *point) for domain in DOMAINS for point in _points(*domain)]
_M, _N, _m, _n = COLUMNS = np.array(TABLES).T
INTERIOR = (_m > 0) & (_n > 0) & (_m < _M) & (_n < _N)


def on_domain(domain: tuple[int, int]) -> Array:
    return (domain[0] == _M) & (domain[1] == _N)


@cache
def pairs() -> Array:
    """The indices of each two tables that share a domain."""
    return np.array([p for d in DOMAINS for p in combinations(np.flatnonzero(on_domain(d)).tolist(), 2)]).T


def typical(parameters: tuple[Term, ...], ranges: Term) -> Setting:
    """Values inside the ranges, nudged off the round numbers at which a family degenerates."""
    if not (rows := parameter_values(parameters, ranges)):
        raise InputError(
            "no rational values were found that are in all the parameters' ranges: give values, as in"
            " a=sqrt(2), or rename a parameter that two formulas share"
        )
    for row, direction in product(rows, (1, -1)):
        nudged = {v: x + Fraction(direction, 7 + 4 * i) for i, (v, x) in enumerate(row)}
        if Evaluation(nudged).truth(ranges):
            return tuple(nudged.items())
    return rows[0]


def restricted(term: Term, condition: Term) -> Term:
    """The term, with no value where the condition fails."""
    return term if condition is TRUE else apply("if", condition, term, UNDEFINED)


@lru_cache(16)
def _by_exact_values(term: Term, setting: Setting) -> Estimate:
    found = np.full(len(TABLES), np.inf)
    for i, table in enumerate(TABLES):
        with suppress(Undecided):
            if sum(table[:2]) < 100:
                value = Evaluation(dict(zip(P, table, strict=True)) | dict(setting)).value(term)
                found[i] = np.nan if value is None else approximate(value)
    return Estimate(np.where(np.isinf(found), 1.0, found), 2 * EPSILON * np.abs(found) + 1e-60)


def estimate(term: Term, columns: Array, setting: Setting = (), exact: Iterable[Term] = ()) -> Estimate:
    """At each of some tables, given as an array of M, one of N, one of m and one of n.

    On the fixed sample, some parts of the term may be worked out in `exact` arithmetic.
    """
    given = dict(zip(P, columns, strict=True)) | {v: float(x) for v, x in setting}
    known = {part: _by_exact_values(part, setting) for part in exact}
    found = Floats({v: estimate_of(x) for v, x in given.items()} | known).estimate(term)
    return found.spread(len(columns[0]))


@lru_cache(1024)
def values(term: Term, setting: Setting = (), scale: float = 1) -> Estimate:
    special = (part for part in subterms(term) if part.op in COUNTING)  # floats would import SciPy
    return estimate(term, scale * COLUMNS, setting, special if scale == 1 else ())


def has_value(term: Term, setting: Setting) -> Array:
    """On each table of the sample, unless floats show that it has none."""
    return ~np.isnan(values(term, setting).value)


class Order(NamedTuple):
    """How a measure orders some pairs of tables. The arrays may have a row for each of several measures."""

    sign: Array  # 0 for a tie, and where floats cannot tell
    sure: Array
    defined: Array

    def agreement(self, other: Order, direction: int) -> Array:
        """The share of the pairs, of those on which both are defined, that the two order alike."""
        both = self.defined & other.defined
        return (both & (self.sign == direction * other.sign)).sum(-1) / np.maximum(both.sum(-1), 1)

    def clashes(self, other: Order, direction: int) -> Array:
        return self.sure & other.sure & (self.sign != direction * other.sign)

    def differs(self, other: Order) -> Array:
        """Whether some pair is surely not ordered alike, and some pair surely not in reverse."""
        return self.clashes(other, 1).any(axis=-1) & self.clashes(other, -1).any(axis=-1)


def order(found: Estimate, among: Array) -> Order:
    (a, b), slack = found.value[among], found.bound[among].sum(0)
    with np.errstate(all="ignore"):
        sign = (a - b > slack).astype(np.int8) - (b - a > slack)
        defined = ~np.isnan(a - b) & np.isfinite(slack)
    return Order(sign, (sign != 0) | (defined & (slack == 0)), defined)
