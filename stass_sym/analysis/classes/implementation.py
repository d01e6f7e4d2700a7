"""A Python function of a matrix, or of true and predicted labels, against its formula."""

from __future__ import annotations

import inspect
import math
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...display import Displayed
from ...engine.budget import Clock
from ...engine.refute.matrices import RANDOM, counts
from ...errors import InputError
from ...kernel.exact import approximate
from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_values import AtMatrix
from ..report import valid_tolerance
from .results import Asker

SMALL, DRAWN = 220, 40  # matrices of each K
MAX_LABELS = 20_000  # cases that are listed one by one
_PREDICTED = re.compile("pred|hat|est|hyp|out|guess", re.IGNORECASE)
_TRUE = re.compile("true|truth|actual|gold|ref|target|label|obs|^y1?$", re.IGNORECASE)


class Observation(NamedTuple):
    """A matrix, and what each side makes of it. None is no value."""

    matrix: list[list[int]]
    formula: float | None
    code: float | None
    returned: str  # the code's value or exception, as Python shows it

    def to_dict(self) -> dict[str, Any]:
        return {
            "matrices": [self.matrix],
            "formula": self.formula,
            "code": self.code,
            "returned": self.returned,
        }


@dataclass(repr=False)
class MatrixAudit(Displayed):
    topic = "classes"
    measure: MatrixMeasure
    name: str
    takes_labels: bool
    tolerance: float
    counterexample: Observation | None = None
    only_formula: Observation | None = None  # the first matrix on which only the formula has a value
    only_code: Observation | None = None
    matrices: int = 0  # on which the two agree

    def __bool__(self) -> bool:
        """A test never proves that the code is right."""
        return False

    @property
    def relation(self) -> str:
        return "different" if self.counterexample else "unknown"

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"relation": self.relation}
        found |= {
            "f": {"name": self.measure.name, "formula": str(self.measure)},
            "g": {"function": self.name},
        }
        found |= {"counterexample": self.counterexample.to_dict()} if self.counterexample else {}
        gaps = {"only_f_defined": self.only_formula, "only_g_defined": self.only_code}
        examples = {key: gap and {"example": gap.to_dict()} for key, gap in gaps.items()}
        return found | examples | {"checked": {"matrices": self.matrices}, "tolerance": self.tolerance}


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
        values = [rows.copy()]
        if required[1:]:
            labels = [np.repeat(axis.ravel(), rows.ravel()) for axis in np.indices(rows.shape)]
            values = labels[:: -1 if kinds[0] == "pred" or kinds[1] == "true" else 1]
        by_name = {p.name: x for p, x in zip(required, values, strict=True) if p.kind is p.KEYWORD_ONLY}
        return function(*values[: len(values) - len(by_name)], **by_name)

    return call, len(required) == 2


def _matrices(classes: int | None, as_labels: bool) -> Iterator[np.ndarray]:
    """Small ones first. Labels cannot show a class that is neither true nor predicted of any case."""
    for most, many in ((SMALL * 10, SMALL), (RANDOM, DRAWN)):
        for size in (2, 3, 4, 5) if classes is None else (classes,):
            every = counts(size * size, most).astype(np.int64).reshape(-1, size, size)
            sizes, totals = every.sum(axis=1) + every.sum(axis=2), every.sum(axis=(1, 2))
            every = every[(sizes.min(axis=1) > 0) & (totals <= MAX_LABELS) if as_labels else totals > 0]
            yield from every[: many // (size - 1) ** (size > 3)] if most else every[:: len(every) // many + 1]


def audit(measure: MatrixMeasure, function: Callable, ask: Asker, tolerance: float = 1e-6) -> MatrixAudit:
    """Look for a matrix on which the function departs from the formula by more than rounding."""
    tolerance = valid_tolerance(tolerance)
    (call, as_labels), clock = _caller(function), Clock(ask.timeout)
    name = getattr(getattr(function, "func", function), "__name__", "function")
    found = MatrixAudit(measure, name, as_labels, tolerance)
    for rows in _matrices(ask.classes, as_labels):
        if clock.left <= 0 or found.counterexample:
            break
        if not AtMatrix(rows).truth(ask.condition):
            continue
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                got = float(returned := call(rows))
        except Exception as error:  # whatever the user's code does where it has no value
            got, returned = math.nan, error
        expected = None if (exact := measure.value(rows)) is None else approximate(exact)
        seen = Observation(rows.tolist(), expected, got if math.isfinite(got) else None, repr(returned)[:200])
        if expected is None:
            found.only_code = found.only_code or (None if seen.code is None else seen)
        elif seen.code is None:
            found.only_formula = found.only_formula or seen
        elif math.isclose(got, expected, rel_tol=tolerance, abs_tol=tolerance / 10):
            found.matrices += 1
        else:
            found.counterexample = seen
    if not found.matrices and not found.counterexample and (failed := found.only_formula):
        raise InputError(
            f"the function gave a number on no matrix where the formula has one. At {failed.matrix} it gave"
            f" {failed.returned}"
        )
    return found
