"""`check`, for measures on K classes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_properties import selected
from ...progress import counted
from ..report import Report
from .edges import require_a_value
from .gaps import undefined_where
from .results import MatrixExaminer, assume_key


@dataclass(frozen=True, repr=False)
class MatrixReport(Report):
    topic, text_width = "classes", 100
    measure: MatrixMeasure
    classes: int | None = field(kw_only=True)

    @cached_property
    def undefined_where(self) -> str | None:  # type: ignore[override]
        return undefined_where(self.measure)

    def to_dict(self, gaps: bool = True) -> dict[str, Any]:
        found: dict[str, Any] = {"formula": str(self.measure)}
        found |= {"name": self.measure.name} if self.measure.name else {}
        found |= {"over": self.over, "classes": self.classes or "all", "rows": "true classes"}
        found |= assume_key(self.condition) | ({"undefined_where": self.undefined_where} if gaps else {})
        return found | {"results": [result.to_dict() for result in self]}


def report(source: Any, properties: Any, sets: Any, ask: MatrixExaminer, **options: Any) -> MatrixReport:
    measure, chosen = MatrixMeasure(source, **options), selected(properties, sets)
    require_a_value(measure, ask.classes)
    results = tuple(ask.verdict(one, measure) for one in counted(chosen, "properties"))
    return MatrixReport(measure, "whole", ask.condition, results, timeout=ask.timeout, classes=ask.classes)
