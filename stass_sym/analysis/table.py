"""`table`: several measures against the same properties, as a paper sets them side by side."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..display import Displayed
from ..errors import InputError
from ..library.matrix_measure import MatrixMeasure, is_asked_of_matrices
from ..library.measure import several
from ..library.selection import Asked, select
from ..progress import counted
from .report import Report, report_on, reusable

# A name is what stands before the first =, if no bracket or comparison sign comes first.
_NAMED = re.compile(r"\s*([^=(){}]*[^=(){}<>!\s])\s*=(?!=)(.+)", re.DOTALL)
_PART_OF_A_FORMULA = re.compile(r"\s(if|where|when|for|with)\s|^\$|\\(begin|text|math)")


def _named(source: Any) -> tuple[str | None, Any]:
    """Splits "mine=tp/(tp+fp)"."""
    match = _NAMED.fullmatch(source) if isinstance(source, str) else None
    if match is None or _PART_OF_A_FORMULA.search(match[1] + " "):
        return None, source.strip() if isinstance(source, str) else source
    return match[1], match[2].strip()


@dataclass(frozen=True, repr=False)
class PropertyTable(Displayed):
    """A report for each measure, by name, all on the same properties."""

    reports: dict[str, Report]
    transpose: bool = False  # whether each measure has a row, and not a column

    topic = "table"

    def __getitem__(self, name: str) -> Report:
        return self.reports[name]

    def __bool__(self) -> bool:
        return all(self.reports.values())

    @property
    def properties(self) -> list[str]:
        return [result.id for result in next(iter(self.reports.values()))]

    def to_dict(self) -> dict[str, Any]:
        measures = [report.to_dict() | {"name": name} for name, report in self.reports.items()]
        return {"properties": self.properties, "measures": measures}

    def to_frame(self) -> Any:
        """A pandas DataFrame of verdicts, with the near misses in `attrs["holds_if"][measure][property]`.

        `attrs["negated"][measure]` lists the properties for which a distance is judged as its negation.
        """
        import pandas

        columns = {name: [result.verdict for result in report] for name, report in self.reports.items()}
        frame = pandas.DataFrame(columns, pandas.Index(self.properties, name="property"))
        frame = frame.rename_axis(columns="measure")
        frame = frame.T if self.transpose else frame
        frame.attrs["holds_if"] = {
            name: {result.id: result.holds_if for result in report if result.holds_if}
            for name, report in self.reports.items()
        }
        frame.attrs["negated"] = {
            name: [result.id for result in report if result.negated] for name, report in self.reports.items()
        }
        return frame

    def to_markdown(self) -> str:
        return self._renderer("table").markdown(self)

    def to_csv(self) -> str:
        """A line for each measure and property, with the verdict and its qualifications."""
        return self._renderer("table").csv_text(self)


def table(
    measures: Iterable[Any] | Mapping[str, Any],
    properties: Iterable[Asked] | Asked | None = None,
    over: str = "whole",
    timeout: float | None = 10,
    *,
    sets: Iterable[str] | str = (),
    assume: str | None = None,
    near_misses: bool = True,
    transpose: bool = False,
    classes: int | str | None = None,
    **options: Any,
) -> PropertyTable:
    """Check several measures, with the arguments of `check`.

    `measures` maps names to measures, or lists them; "mine=FORMULA" gives one a name. Properties go
    down the side unless `transpose` is true.
    """
    if isinstance(measures, Mapping):
        named: list[tuple[str | None, Any]] = [(str(name), source) for name, source in measures.items()]
    else:
        is_one = isinstance(measures, str) or not isinstance(measures, Iterable)
        named = [_named(source) for source in ([measures] if is_one else measures)]
    if not named:
        raise InputError('a table needs at least one measure, as in ["jaccard", "mine=tp/(tp+fp)"]')
    sources, properties, sets = [source for _, source in named], reusable(properties), reusable(sets)
    on_matrices = is_asked_of_matrices(sources, classes, properties, options.get("notation"))
    built: list[Any] = (
        [MatrixMeasure(x, **options) for x in sources] if on_matrices else several(sources, **options)
    )
    labels = [
        " ".join((name or one.name or str(one)).split()) for (name, _), one in zip(named, built, strict=True)
    ]
    if twice := [label for i, label in enumerate(labels) if label in labels[:i]]:
        raise InputError(f"two measures are called {twice[0]}: name one of them, as in other=FORMULA")
    if on_matrices:
        from .classes.checking import MatrixExaminer, report

        ask = MatrixExaminer(classes, over, timeout, assume)
        reports: list[Report] = [report(one, properties, sets, ask) for one in counted(built, "measures")]
    else:
        asked = (select(properties, sets, built[0]), over, timeout, assume, near_misses)
        reports = [report_on(one, *asked, beside_others=True) for one in counted(built, "measures")]
    return PropertyTable(dict(zip(labels, reports, strict=True)), transpose)
