"""A Python function of a matrix, or of true and predicted labels, against its formula."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import isqrt
from typing import Any

import numpy as np

from ...engine.classes import sizes_for
from ...engine.refute.matrices import RANDOM, counts, estimates
from ...errors import InputError
from ...kernel.terms import Operand
from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_values import AtMatrix
from ..equivalence.implementation import Audit, Auditor, Cells, name_of
from .results import MatrixExaminer, assume_key

SMALL, DRAWN = 220, 40  # matrices of each K
MAX_LABELS = 20_000  # cases that are listed one by one
_PREDICTED = re.compile("pred|hat|est|hyp|out|guess", re.IGNORECASE)
_TRUE = re.compile("true|truth|actual|gold|ref|target|label|obs|^y1?$", re.IGNORECASE)


@dataclass(repr=False)
class MatrixAudit(Audit):
    topic = "classes"
    measure: MatrixMeasure
    takes_labels: bool = field(kw_only=True)

    def _setting(self) -> dict[str, Any]:
        found = {"f": {"name": self.measure.name, "formula": str(self.measure)}}
        return found | assume_key(self.condition) | {"checked": {"matrices": self.tables}}


def _required(function: Callable) -> list[inspect.Parameter]:
    try:
        given = inspect.signature(function).parameters.values()
    except ValueError:  # some compiled functions do not say
        return []
    return [p for p in given if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def takes_a_matrix(function: Callable) -> bool:
    """Whether the names of its arguments say that it is not a function of four counts."""
    names = " ".join(p.name for p in _required(function))
    return re.fullmatch(r"(?i)c|cm|\w*matrix|conf\w*|y_?\w+ y_?\w+|labels_\w+ labels_\w+", names) is not None


def _caller(function: Callable) -> tuple[Callable[[np.ndarray], Any], bool]:
    """The function as one of a matrix, and whether it takes labels."""
    required = _required(function)
    kinds = [
        "pred" if _PREDICTED.search(p.name) else "true" if _TRUE.search(p.name) else "" for p in required
    ]
    if len(required) != 1 and (len(required) != 2 or kinds[0] == kinds[1]):
        raise InputError(
            f"the function takes ({', '.join(p.name for p in required)}). On K classes it takes one matrix,"
            " or labels named y_true, y_pred. Wrap it, as in lambda y_true, y_pred: function(...)"
        )

    def call(rows: np.ndarray) -> Any:
        values = [rows]
        if required[1:]:
            labels = [np.repeat(axis.ravel(), rows.ravel()) for axis in np.indices(rows.shape)]
            values = labels[:: -1 if kinds[0] == "pred" or kinds[1] == "true" else 1]
        by_name = {p.name: x for p, x in zip(required, values, strict=True) if p.kind is p.KEYWORD_ONLY}
        return function(*values[: len(values) - len(by_name)], **by_name)

    return call, len(required) == 2


def _matrices(classes: int | None, as_labels: bool, most: int, many: int) -> list[Cells]:
    """Labels cannot show a class that is neither true nor predicted of any case."""
    found: list[Cells] = []
    for size in sizes_for(classes):
        every = counts(size * size, most).astype(np.int64).reshape(-1, size, size)
        sizes, totals = every.sum(axis=1) + every.sum(axis=2), every.sum(axis=(1, 2))
        every = every[(sizes.min(axis=1) > 0) & (totals <= MAX_LABELS) if as_labels else totals > 0]
        chosen = every[: many // (size - 1) ** (size > 3)] if most else every[:: len(every) // many + 1]
        found += map(tuple, chosen.reshape(-1, size * size).tolist())
    return found


class _OnMatrices(Auditor):
    audit: MatrixAudit
    units, growing, tries_64_bits, is_slowed_by_size = "matrices", [], False, False

    def __init__(self, audit: MatrixAudit, function: Callable, classes: int | None) -> None:
        self.small = _matrices(classes, audit.takes_labels, 10 * SMALL, SMALL)
        self.random = _matrices(classes, audit.takes_labels, RANDOM, DRAWN)
        super().__init__(audit, function)

    def drawn(self) -> Iterator[list[Cells]]:
        yield self.random

    def matrix(self, cells: Cells) -> list[list[int]]:
        return np.reshape(cells, (isqrt(len(cells)), -1)).tolist()

    def exact(self, cells: Cells) -> Operand | None:
        return self.audit.measure.value(self.matrix(cells))

    def is_assumed(self, cells: Cells) -> bool:
        return bool(AtMatrix(np.array(self.matrix(cells))).truth(self.audit.condition))

    def returned(self, cells: Cells, inputs: str) -> Any:
        return self.function(np.array(self.matrix(cells)))

    def estimated(self, tables: list[Cells]) -> Iterator[tuple[Cells, float, float]]:
        for own in (list(group) for _, group in groupby(tables, len)):
            found = estimates(self.audit.measure.formula, list(map(self.matrix, own)))
            yield from zip(own, found.value.tolist(), np.asarray(found.bound).tolist(), strict=True)


def audit(
    formula: Any, function: Callable, ask: MatrixExaminer, tolerance: float = 1e-6, **options: Any
) -> Audit:
    measure, (call, as_labels) = MatrixMeasure(formula, **options), _caller(function)
    found = MatrixAudit(measure, name_of(function), [], tolerance, ask.condition, takes_labels=as_labels)
    return _OnMatrices(found, call, ask.classes).run(ask.timeout)
