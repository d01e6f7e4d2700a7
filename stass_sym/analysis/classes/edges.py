"""A measure on K classes at its edges: a gap, its bounds, and its values at perfection and independence.

A search over small matrices suggests each figure, and it is reported only once it is proved.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np

from ...calculation.floats import Guesses
from ...display import Displayed
from ...engine.refute.matrices import FEW, RANDOM, counts, estimates
from ...kernel.exact import Evaluation, Undecided, approximate, compare
from ...kernel.normal import TooLarge
from ...kernel.terms import ONE, TRUE, Term, all_of, apply, equal, num
from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_properties import MatrixStatement
from ...library.measure import DefinedNowhere
from ...logic.matrices import MAX_CLASSES
from ...syntax.sums import K, T, matrix_text
from .gaps import undefined_where
from .results import MatrixExaminer, MatrixResult

Rows = list[list[int]]
_IN_K = (ONE / K, -ONE / (K - 1), ONE / (K - 1), (K - 2) / K, K, K - 1, apply("log", K), ONE / (2 * K - 1))


def _sample(formula: Term, size: int, condition: Term = TRUE) -> tuple[np.ndarray, np.ndarray]:
    """Small matrices in order of size, then random ones, and its floats there."""
    matrices = np.concatenate([counts(size * size, most) for most in (FEW, RANDOM)]).reshape(-1, size, size)
    found = estimates(formula, matrices)
    meets = estimates(apply("if", all_of(T > 0, condition), ONE, 0), matrices, Guesses)
    keep = (meets.value == 1) & ~np.isinf(found.bound)
    return matrices[keep].astype(int), found.value[keep]


def require_a_value(measure: MatrixMeasure, classes: int | None) -> None:
    sizes = range(2, MAX_CLASSES + 1) if classes is None else [classes]
    for size in sizes:
        rows = np.arange(1, size * size + 1).reshape(size, size) + 9 * np.eye(size, dtype=int)
        if measure.value(rows) is not None or not np.all(np.isnan(_sample(measure.formula, size)[1])):
            return
    where = "" if classes is None else f" of {classes} classes"
    raise DefinedNowhere(
        f"{str(measure)[:200]} has a value on none of thousands of matrices{where} that were tried."
    )


class Figure(NamedTuple):
    """A number or a formula in K, and the verdict on the statement that it makes."""

    value: Term
    result: MatrixResult
    attained_at: Rows | None = None

    def to_dict(self) -> dict[str, Any]:
        found = {"value": matrix_text(self.value), "classes": self.result.classes}
        return found | ({} if self.attained_at is None else {"attained_at": self.attained_at})


@dataclass(frozen=True, repr=False)
class MatrixEdges(Displayed):
    """A figure is None if none was proved."""

    topic = "classes"
    measure: MatrixMeasure
    classes: int | None
    undefined_where: str | None
    smallest_gap: Rows | None
    figures: dict[str, Figure | None]  # lower, upper, diagonal, independence
    seen: tuple[float, float]  # the least and the greatest value in the search

    def to_dict(self) -> dict[str, Any]:
        found = {"formula": str(self.measure), "classes": self.classes or "all"}
        gaps = {"undefined_where": self.undefined_where, "undefined_at": self.smallest_gap}
        figures = {key: figure and figure.to_dict() for key, figure in self.figures.items()}
        return found | gaps | figures | {"seen": list(self.seen)}

    @property
    def results(self) -> list[MatrixResult]:
        return [figure.result for figure in self.figures.values() if figure]


def _at(value: Term, size: int) -> Any:
    return Evaluation({K: size}).value(value)


def _fitting(values: dict[int, float]) -> Iterator[Term]:
    """Simple numbers, or formulas in K, that have these values."""
    for guess in (num(Fraction(next(iter(values.values()))).limit_denominator(100)), *_IN_K):
        if all(abs(approximate(_at(guess, size)) - x) < 1e-9 for size, x in values.items()):
            yield guess


class _Search:
    def __init__(self, measure: MatrixMeasure, ask: MatrixExaminer) -> None:
        self.measure, self.ask = measure, ask
        sizes = (2, 3, 4) if ask.classes is None else (ask.classes,)
        self.samples = {size: _sample(measure.formula, size, ask.condition) for size in sizes}
        self.defined = {
            k: (rows[ok], x[ok]) for k, (rows, x) in self.samples.items() if (ok := ~np.isnan(x)).any()
        }

    def gap(self) -> Rows | None:
        gaps = (rows for matrices, values in self.samples.values() for rows in matrices[np.isnan(values)][:5])
        return next((rows.tolist() for rows in gaps if self.measure.value(rows) is None), None)

    def attained(self, value: Term) -> Rows | None:
        for size, (matrices, values) in self.defined.items():
            for rows in matrices[np.abs(values - approximate(_at(value, size))) < 1e-9][:5]:
                with suppress(Undecided, TooLarge):
                    if (own := self.measure.value(rows)) is not None and not compare(own, _at(value, size)):
                        return rows.tolist()
        return None

    def bound(self, side: int) -> Figure | None:
        extremes = {size: side * float(np.max(side * values)) for size, (_, values) in self.defined.items()}
        utmost = side * max(side * x for x in extremes.values())
        if abs(utmost) > 100:
            return None
        whole = num(ceil(utmost - 1e-9) if side > 0 else floor(utmost + 1e-9))
        for value in dict.fromkeys((*_fitting(extremes), *_fitting(dict.fromkeys(extremes, utmost)), whole)):
            relation = "<=" if side > 0 else ">="
            stated = MatrixStatement.of(
                apply(relation, self.measure.formula, value), f"f {relation} {matrix_text(value)}"
            )
            if result := self.ask(stated):
                return Figure(value, result, self.attained(value))
        return None

    def level(self, kind: str) -> Figure | None:
        """The one value on the matrices of a kind."""

        def sample(x: np.ndarray) -> np.ndarray:
            return np.diag(x) if kind == "diagonal" else np.outer(x, x[::-1] + 1)

        exact = {size: self.measure.value(sample(np.arange(2, size + 2))) for size in self.defined}
        values = {size: approximate(x) for size, x in exact.items() if x is not None}
        for value in _fitting(values) if values else ():
            text = f"f = {matrix_text(value)}"
            if result := self.ask(MatrixStatement.of(equal(self.measure.formula, value), text, kind)):
                return Figure(value, result)
        return None


def edges(measure: MatrixMeasure, ask: MatrixExaminer) -> MatrixEdges:
    require_a_value(measure, ask.classes)
    if not (search := _Search(measure, ask)).defined:
        raise DefinedNowhere(f"{str(measure)[:200]} has a value on none of the matrices that were tried.")
    figures = {"lower": search.bound(-1), "upper": search.bound(1)}
    figures |= {"diagonal": search.level("diagonal"), "independence": search.level("independent")}
    values = np.concatenate([x for _, x in search.defined.values()])
    seen = float(values.min()), float(values.max())
    return MatrixEdges(measure, ask.classes, undefined_where(measure), search.gap(), figures, seen)
