"""`check`, `prove` and `table`, for measures on K classes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...errors import InputError
from ...kernel.terms import TRUE, Term
from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_properties import MatrixProperty, Stated, selected
from ...progress import counted
from ...syntax.sums import matrix_text
from ..report import Results
from ..table import PropertyTable
from .edges import require_a_value
from .gaps import undefined_where
from .results import Asker, MatrixResult


@dataclass(frozen=True, repr=False)
class MatrixReport(Results[MatrixResult]):
    """The verdicts of a measure on K classes."""

    topic = "classes"
    measure: MatrixMeasure
    classes: int | None
    condition: Term
    results: tuple[MatrixResult, ...]

    over = "whole"

    def __getitem__(self, id: str | int) -> MatrixResult:
        if isinstance(id, int):
            return self.results[id]
        if (wanted := selected(id, ())[0].id) not in self:
            raise InputError(f"{wanted} is not in this report.")
        return next(result for result in self.results if result.id == wanted)

    @cached_property
    def undefined_where(self) -> str | None:
        return undefined_where(self.measure)

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"formula": str(self.measure)}
        found |= {"name": self.measure.name} if self.measure.name else {}
        found |= {"over": self.over, "classes": self.classes or "all", "rows": "true classes"}
        found |= {} if self.condition is TRUE else {"assume": matrix_text(self.condition)}
        return found | {"undefined_where": self.undefined_where, "results": [r.to_dict() for r in self]}

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each property, and the keys of its JSON as columns."""
        import pandas

        return pandas.DataFrame([result.to_dict() for result in self]).set_index("property")

    def certificate(self) -> str:
        from .saving import certificate

        return certificate(self.results, self.measure)


def report_on(measure: MatrixMeasure, properties: list[MatrixProperty], ask: Asker) -> MatrixReport:
    require_a_value(measure, ask.classes)
    results = (
        ask.result(one, one.about(measure.formula, ask.condition))
        for one in counted(properties, "properties")
    )
    return MatrixReport(measure, ask.classes, ask.condition, tuple(results))


def check(
    measure: Any,
    properties: Any,
    over: str,
    timeout: float | None,
    sets: Any,
    assume: str | None,
    classes: Any,
    **options: Any,
) -> MatrixReport:
    ask = Asker(classes, over, timeout, assume)
    return report_on(MatrixMeasure(measure, **options), selected(properties, sets), ask)


def prove(
    statement: str,
    where: Any,
    over: str,
    timeout: float | None,
    assume: str | None,
    classes: Any,
    **options: Any,
) -> MatrixResult:
    return Asker(classes, over, timeout, assume)(Stated.read(statement, named(where), **options))


def named(where: Mapping[str, Any] | Iterable[str] | None) -> dict[str, Any]:
    if where is None or isinstance(where, Mapping):
        return dict(where or {})
    parts = [text.partition("=") for text in ([where] if isinstance(where, str) else where)]
    if not all(name.strip().isidentifier() and formula.strip() for name, _, formula in parts):
        raise InputError('Give a name to a formula as in --where "g=macro(f1)".')
    return {name.strip(): formula.strip() for name, _, formula in parts}


class MatrixTable(PropertyTable):
    topic = "classes"

    def to_markdown(self) -> str:
        return self._renderer("classes").markdown(self)

    def to_csv(self) -> str:
        """A line for each measure and property, with the verdict and the K that it is about."""
        return self._renderer("classes").csv_text(self)
