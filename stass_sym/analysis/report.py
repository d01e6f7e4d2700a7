"""`check`: a measure's verdicts on a list of properties."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any

from ..display import Displayed
from ..engine.budget import Clock, collector_at_rest
from ..engine.decide import PROOF, SMALL, decide
from ..engine.examiner import Examiner
from ..engine.results import Result, assume_key, spelling
from ..errors import InputError
from ..kernel.terms import FALSE, TRUE, ZERO, Term, all_of, defined, equal
from ..library import named
from ..library.axioms import DISTANCES, SETS
from ..library.matrix_measure import is_asked_of_matrices
from ..library.measure import DefinedNowhere, Measure
from ..library.properties import lookup
from ..library.selection import select
from ..logic.claims import Claim
from ..logic.faces import KINDS, ONE_CLASS, TWO_CLASS
from ..logic.points import is_met_somewhere, is_never_met
from ..logic.spaces import valid_over
from ..logic.statements import Property, Statement, f
from ..logic.tables import P, Table
from ..progress import counted
from ..syntax.printing import to_text
from .gaps import undefined_where

_GAPS = {"undefined_where": (TWO_CLASS,), "one_class_undefined_where": ONE_CLASS}


@dataclass(frozen=True, repr=False)
class Report(Displayed):
    """A measure's verdicts, in order or by property id. It is true only if each result is."""

    measure: Measure
    over: str
    condition: Term
    results: tuple[Result, ...]
    distances: tuple[Result, ...] = ()  # of a similarity: whether 1 - f and sqrt(1 - f) are metrics
    timeout: float = 10  # that each property had

    text_width = 80

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __bool__(self) -> bool:
        return all(self.results)

    def __contains__(self, id: object) -> bool:
        return any(result.id == id for result in self.results)

    def __getitem__(self, id: str | int) -> Result:
        if isinstance(id, int):
            return self.results[id]
        known = {result.id: result.definition for result in (*self.results, *self.distances)}
        wanted = known[id] if id in known else lookup(id, known)
        return next(result for result in (*self.results, *self.distances) if result.definition is wanted)

    @cached_property
    def undefined_where(self) -> Term | None:
        """On the domains that properties speak of, which have M > 0 and N > 0."""
        return undefined_where(self.measure, self.over)

    def to_dict(self, gaps: bool = True) -> dict[str, Any]:
        found = heading(self.measure, self.over, self.condition)
        for key, kinds in _GAPS.items() if gaps else ():
            where = undefined_where(self.measure, self.over, kinds)
            found[key] = None if where is None else to_text(where, spelling(self.measure.notation))
        found["results"] = [result.to_dict() for result in self.results]
        return found | ({"distances": [r.to_dict() for r in self.distances]} if self.distances else {})

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each property, and the keys of its JSON as columns."""
        import pandas

        rows = [result.to_dict() for result in (*self.results, *self.distances)]
        usual = ("property", "verdict", "scope", "checked_by", "holds_if", "counterexample")
        columns = dict.fromkeys((*usual, *(key for row in rows for key in row)))
        return pandas.DataFrame(rows, columns=list(columns)).set_index("property")


def heading(measure: Measure, over: str, condition: Term) -> dict[str, Any]:
    """The keys that open a report's JSON: the measure, and the tables that it speaks of."""
    found: dict[str, Any] = {"formula": to_text(measure.term, spelling(measure.notation))}
    found |= {"name": measure.name} if measure.name else {}
    found |= {"parameters": measure.to_dict()["params"]} if measure.parameters else {}
    return found | {"over": over} | assume_key(condition, measure.notation)


def valid_timeout(timeout: float | None) -> float:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"timeout is a positive number of seconds, such as 10, not {timeout!r}.")
    return inf if timeout is None else timeout


def valid_tolerance(tolerance: float) -> float:
    if not (isinstance(tolerance, int | float) and 0 < tolerance < 1):
        raise InputError(f"tolerance is a relative error between 0 and 1, such as 1e-6, not {tolerance!r}")
    return tolerance


def reusable(given: Any) -> Any:
    """An iterator as a list, for arguments that are read more than once."""
    return list(given) if isinstance(given, Iterator) else given


def assumed(assume: str | Term | None, *measures: Measure) -> Term:
    """The user's condition on the tables."""
    if assume is None or isinstance(assume, Term):
        return TRUE if assume is None else assume
    names = tuple(v.value[1:] for measure in measures for v in measure.parameters)
    return named.condition(assume, measures[0].notation if measures else None, names)


def require_a_value(measure: Measure, timeout: float) -> None:
    """`Measure` refuses what is evidently defined nowhere. It can take a proof to see that."""
    clock = Clock(min(timeout, 1))
    for kind in KINDS:
        formula = kind.restricted(measure.term)
        if is_met_somewhere(needs := all_of(measure.ranges, defined(formula))):
            return
        anywhere = Claim(Statement(FALSE, (equal(f(P), f(P)),)), (formula,), ranges=measure.ranges)
        if not (is_never_met(needs) or decide(anywhere, "real", clock, (PROOF,)).theorem):
            return
    raise DefinedNowhere(f"{measure} is defined nowhere: no table meets all that its parts need.")


def check(
    measure: Any,
    properties: Iterable[str | Property] | str | None = None,
    over: str = "whole",
    timeout: float | None = 10,
    *,
    sets: Iterable[str] | str = (),
    assume: str | None = None,
    near_misses: bool = True,
    classes: int | str | None = None,
    **options: Any,
) -> Any:
    """Prove or refute properties of a measure: by default, the core ones.

    `measure` and `options` (notation, params, undefined, name) are as for `Measure`. `over` is "whole",
    "integral" or "real". `timeout` is in seconds, for each property. `sets` names sets of axioms, and
    `assume` restricts the tables, as in "fp > 0, fn > 0".

    A measure on K classes has properties of its own, which are about every K unless `classes` gives one.
    """
    properties = reusable(properties)
    if is_asked_of_matrices([measure], classes, properties, options.get("notation")):
        from .classes.checking import MatrixExaminer, report

        return report(measure, properties, sets, MatrixExaminer(classes, over, timeout, assume), **options)
    measure = Measure(measure, **options)
    return report_on(measure, select(properties, sets, measure), over, timeout, assume, near_misses)


def report_on(
    measure: Measure,
    properties: list[Property],
    over: str,
    timeout: float | None,
    assume: str | None,
    near_misses: bool,
    beside_others: bool = False,
) -> Report:
    condition = assumed(assume, measure)
    require_a_value(measure, valid_timeout(timeout))
    examiner = Examiner(measure, over=valid_over(over), condition=condition, timeout=valid_timeout(timeout))

    with collector_at_rest():
        results = (
            examiner.result(definition, near_misses, beside_others)
            for definition in counted(properties, "properties")
        )
        report = Report(measure, over, condition, tuple(results), timeout=examiner.timeout)
        asks = (
            not beside_others
            and set(SETS["metric"]) <= set(properties)
            and _is_a_similarity(measure, examiner)
        )
        return replace(report, distances=tuple(map(examiner.verdict, DISTANCES))) if asks else report


def _is_a_similarity(measure: Measure, examiner: Examiner) -> bool:
    """Whether it ever scores a table with no error above one with some."""
    perfect = Table(P.M, P.N, P.M, ZERO)
    (claim,) = examiner.claims(Property("", "", (Statement(f(perfect) <= f(P)),)))
    found = decide(claim, "whole", Clock(examiner.timeout), (SMALL,), least=False)
    return not measure.is_distance and (
        found.status == "refuted" or not (found.has_instance or examiner.is_of_a_distance)
    )
