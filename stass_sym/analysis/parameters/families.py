"""`family`: for each property, the values of a measure's one parameter for which it holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ...display import Displayed
from ...engine.results import Result, assume_key
from ...errors import InputError
from ...library.measure import Measure
from ...logic.statements import Property
from ...progress import counted
from ..equivalence.comparison import summary
from ..report import Report, check, valid_timeout
from .sets import ParameterSet, parameter_set


@dataclass(frozen=True, repr=False)
class ParameterSets(Displayed):
    """A sequence of parameter sets, which may also be looked up by property id. True only if each is."""

    topic = "families"
    report: Report  # on the whole range
    sets: tuple[ParameterSet, ...]

    def __iter__(self) -> Iterator[ParameterSet]:
        return iter(self.sets)

    def __len__(self) -> int:
        return len(self.sets)

    def __bool__(self) -> bool:
        return all(self.sets)

    def __getitem__(self, id: str | int) -> ParameterSet:
        return next(found for found in self.sets if found.whole.definition is self.report[id].definition)

    @property
    def results(self) -> list[Result]:
        """For a certificate."""
        return [result for found in self.sets for result in found.results]

    def to_dict(self) -> dict[str, Any]:
        found = summary(self.report.measure) | {"over": self.report.over} | assume_key(self.report.condition)
        return found | {"results": [one.to_dict() for one in self]}


class FamilyReport(Displayed):
    """A report on a family with one parameter, which also says where each refuted property does hold.

    `shown` is the report itself, or whatever else presents it.
    """

    topic = "families"
    text_width = 80

    def __init__(self, report: Report, shown: Any, timeout: float = 10) -> None:
        self.shown = shown
        self.sets = tuple(parameter_set(result, timeout) for result in report if result.verdict == "refuted")

    def to_dict(self) -> dict[str, Any]:
        found, sets = self.shown.to_dict(), {s.id: {"parameter_set": s.to_dict()} for s in self.sets}
        return found | {"results": [result | sets.get(result["property"], {}) for result in found["results"]]}


def _require_one_parameter(measure: Measure) -> None:
    names = [v.value[1:] for v in measure.parameters]
    if not names:
        raise InputError('the measure has no free parameter: declare one with its range, such as "0<p<1"')
    if len(names) > 1:
        raise InputError(
            f"a set of values is found for one parameter at a time, and this has {', '.join(names)}:"
            f' give the others values, such as "{names[-1]}=1"'
        )


def parameter_sets(
    measure: Any,
    properties: Iterable[str | Property] | str | None = None,
    over: str = "whole",
    timeout: float | None = 10,
    *,
    sets: Iterable[str] | str = (),
    assume: str | None = None,
    **options: Any,
) -> ParameterSets:
    """For each property, the values of the one parameter for which it holds. Arguments are as for `check`."""
    measure = Measure(measure, **options)
    _require_one_parameter(measure)
    report = check(measure, properties, over, timeout, sets=sets, assume=assume, near_misses=False)
    return ParameterSets(
        report,
        tuple(parameter_set(result, valid_timeout(timeout)) for result in counted(report.results, "ranges")),
    )
