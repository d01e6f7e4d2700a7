"""Tables, and lines of tables such as (k, 1, 0, k^2), with each cell taken from a short list."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from ...calculation.floats import Array, Estimate, estimate_of
from ...kernel.exact import Evaluation
from ...kernel.terms import ONE, ZERO, Rational, Term, constant, num, subterms
from ...logic.faces import Face, Faces
from ...logic.tables import P, k

Cells = tuple[Term, ...]  # tp, fp, fn, tn: numbers, or terms in k
SMALL = 6  # the largest cell of a small table
COUNTS = 3  # how many counts from a condition are tried


def face(cells: Cells) -> Face:
    return tuple(cell is not ZERO for cell in cells)


class Grid:
    """Every table, or line of tables, whose cells are among some choices.

    Those with two classes come first; then the simplest, by the places of the cells among the choices.
    """

    def __init__(self, choices: tuple[Term, ...]) -> None:
        places = np.array(list(product(range(len(choices)), repeat=4))[1:])
        if (grows := np.array([bool(choice.free) for choice in choices])).any():
            places = places[grows[places].any(axis=1)]
        one_class = (places[:, 0] + places[:, 2]) * (places[:, 1] + places[:, 3]) == 0
        self.choices = choices
        self.places = places[np.lexsort((*-places.T[::-1], places.sum(axis=1), one_class))]

    def __getitem__(self, i: int | np.integer) -> Cells:
        return tuple(self.choices[place] for place in self.places[i])

    @cached_property
    def _faces(self) -> Array:
        return (self.places > 0) @ (8, 4, 2, 1)

    def on(self, faces: Faces) -> Array:
        return np.isin(self._faces, [np.dot(one, (8, 4, 2, 1)) for one in faces])

    def faces(self, among: Array) -> Faces:
        return frozenset(face(self[i]) for i in np.flatnonzero(among)[np.unique(self._faces[among], True)[1]])

    @lru_cache(16)  # noqa: B019
    def variables(self, at: int) -> dict[Term, Estimate]:
        values = np.array([Evaluation({k: at}).value(choice) for choice in self.choices], dtype=object)
        tp, fp, fn, tn = values[self.places].T
        return dict(zip(P, map(estimate_of, (tp + fn, fp + tn, tp, fp)), strict=True))


@lru_cache(8)
def grids(over: str, condition: Term) -> tuple[Grid, Grid]:
    """The small tables, and the lines along which k grows."""
    counts = _counts(condition)
    small = map(num, (*range(SMALL + 1), *counts, *[Fraction(1, 2)] * (over == "real")))
    growths = [ZERO, ONE, k, k + 1, *(x for c in counts for x in (num(c), c * k, c * k + 1)), 2 * k, k**2]
    growths += [1 / k, 1 / k**2] * (over == "real")
    return Grid(tuple(dict.fromkeys(small))), Grid(tuple(dict.fromkeys(growths)))


def _counts(condition: Term) -> tuple[int, ...]:
    """Cells that may lie on the edge of a condition: a rate of 17/20 takes 17 against 3."""
    found: list[Rational] = []
    for c in (abs(Fraction(c)) for part in subterms(condition) if (c := constant(part)) is not None):
        found += [c.numerator, abs(c.denominator - c.numerator), c.denominator * (c > 1)]
    return tuple(dict.fromkeys(int(c) for c in found if 1 < c < 10**6))[:COUNTS]
