"""Orders of magnitude as up to three variables tend to 0 together."""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations, product
from math import lcm
from operator import add, ge
from typing import NamedTuple

import numpy as np

from ...kernel.terms import Rational
from .limits import Unsettled

Monomials = frozenset[tuple[Rational, ...]]  # their sum, each by its exponents
MAX_MONOMIALS = 14


def leading(monomials: set[tuple[Rational, ...]]) -> Monomials:
    """Without those that are negligible beside another."""
    kept = frozenset(a for a in monomials if not any(a != b and all(map(ge, a, b)) for b in monomials))
    if len(kept) > MAX_MONOMIALS:
        raise Unsettled
    return kept


def _product(a: Monomials, b: Monomials) -> Monomials:
    return leading({tuple(map(add, x, y)) for x, y in product(a, b)})


class Size(NamedTuple):
    """An order of magnitude: one sum of monomials in the three small variables, over another."""

    top: Monomials
    bottom: Monomials = frozenset({(0, 0, 0)})

    def times(self, other: Size) -> Size:
        return Size(_product(self.top, other.top), _product(self.bottom, other.bottom))

    def plus(self, other: Size) -> Size:
        if self.bottom == other.bottom:
            return Size(leading({*self.top, *other.top}), self.bottom)
        top = leading({*_product(self.top, other.bottom), *_product(other.top, self.bottom)})
        return Size(top, _product(self.bottom, other.bottom))

    def power(self, k: Rational) -> Size:
        sides = (
            frozenset(tuple(max(k, -k) * e for e in x) for x in side) for side in self[:: 1 if k > 0 else -1]
        )
        return Size(*sides)


UNIT = Size(frozenset({(0, 0, 0)}))


def is_negligible(size: Size) -> bool:
    return _is_small(size, strictly=True)


def is_bounded(size: Size) -> bool:
    return _is_small(size, strictly=False)


@lru_cache(256)
def _is_small(size: Size, strictly: bool) -> bool:
    """With the variables at exp(-w), a sum of monomials is about exp(-(the least of some linear forms in w)).

    On each cone where the bottom's least form and the least of w are linear, the top's gain over the bottom
    is concave. So it is bounded if it loses on no edge, and negligible if it also gains on each edge along
    which all of w grows.
    """
    scale = lcm(*(e.denominator for side in size for x in side for e in x))
    top, bottom = (np.array([[int(e * scale) for e in x] for x in side], dtype=object) for side in size)
    axes = np.eye(3, dtype=int).astype(object)
    walls = np.array([*axes, *(a - b for rows in (axes, bottom) for a, b in combinations(rows, 2))])
    i, j = np.triu_indices(len(walls), 1)
    edges = np.vstack([crossed := np.cross(walls[i], walls[j]), -crossed])
    edges = edges[(edges >= 0).all(axis=1)]
    gain = (edges @ top.T).min(axis=1) - (edges @ bottom.T).min(axis=1)
    return bool((gain >= ((edges > 0).all(axis=1) & strictly)).all())
