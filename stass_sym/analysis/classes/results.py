"""What is found of a claim on K classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from ...engine.budget import Allowance, Clock, collector_at_rest
from ...engine.classes import MatrixInstance, glance_for, schedule_for, sizes_for, together
from ...engine.convincing import allowing_ties
from ...engine.results import Result
from ...engine.summing.lemmas import Lemmas
from ...engine.verdict import Verdict
from ...errors import InputError
from ...kernel.terms import TRUE, Term
from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_properties import MatrixStatement, claims_of, condition_on
from ...logic.claims import Claim
from ...logic.matrices import MAX_CLASSES
from ...logic.statements import Property
from ...syntax.sums import matrix_text
from ..report import valid_timeout


def valid_classes(classes: Any, over: str = "whole") -> int | None:
    if over != "whole":
        raise InputError(f"A confusion matrix of K classes holds whole counts, so over cannot be {over!r}.")
    if classes is None or (isinstance(classes, str) and classes == "all"):
        return None
    if isinstance(classes, str) and classes.isdecimal() and len(classes) < 9:
        classes = int(classes)
    if not hasattr(classes, "__index__") or not 2 <= classes <= MAX_CLASSES:
        raise InputError(
            f"classes is a whole number from 2 to the limit of {MAX_CLASSES}, not {classes!r:.30}."
            " For every number of classes, give all."
        )
    return int(classes)


def assume_key(condition: Term) -> dict[str, Any]:
    return {} if condition is TRUE else {"assume": matrix_text(condition)}


def _least(verdicts: Sequence[Verdict]) -> MatrixInstance | None:
    return min(filter(None, map(MatrixInstance.of, verdicts)), key=lambda found: found.size, default=None)


@dataclass(frozen=True, repr=False)
class MatrixResult(Result):
    """A result that also says which K it is about. `stated` is None for a property."""

    topic = "classes"
    stated: MatrixStatement | None = field(kw_only=True, compare=False)

    @cached_property
    def counterexample(self) -> MatrixInstance | None:
        return _least(self.verdicts)

    @property
    def _asked(self) -> int | None:
        return self.verdicts[0].claim.statement.within.classes

    @property
    def classes(self) -> int | str:
        """The K that the verdict is about, or "all"."""
        if self.counterexample is not None:
            return self.counterexample.classes
        return "all" if self._asked is None or all(v.general for v in self.verdicts) else self._asked

    @property
    def proved_for(self) -> list[int]:
        """With an unknown verdict, the K for which it is proved."""
        sizes = sizes_for(self._asked) if self.verdict == "unknown" else ()
        return [size for size in sizes if all(verdict.covers(size) for verdict in self.verdicts)]

    @property
    def checked(self) -> dict[int, int]:
        """For each K that is left open, the total up to which every matrix was tried as the first."""
        reached = {
            size: min((v.reached.get(size, 0) for v in self.verdicts if not v.covers(size)), default=0)
            for size in sizes_for(self._asked)
        }
        return {size: total for size, total in reached.items() if total}

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"statement" if self.stated else "property": self.id, "verdict": self.verdict}
        found |= {"classes": self.classes}
        if self.verdict == "unknown":
            checked = [{"classes": size, "max_total": total} for size, total in self.checked.items()]
            return found | {"proved_for": self.proved_for, "checked": checked}
        found |= {key: value for key, value in super().to_dict().items() if key != "property"}
        found |= {"tie": self.counterexample.is_tie} if self.counterexample else {}
        return found | ({"convincing": self.convincing.to_dict()} if self.convincing else {})


class MatrixExaminer:
    """Settles claims under one set of options. They share the lemmas that are proved."""

    def __init__(self, classes: Any, over: str, timeout: float | None, assume: Any) -> None:
        self.classes, self.timeout = valid_classes(classes, over), valid_timeout(timeout)
        self.condition = condition_on(assume)
        self.lemmas: Lemmas = {}

    def verdict(self, definition: Property, measure: MatrixMeasure) -> MatrixResult:
        return replace(self._result(definition, (measure.formula,), None), measures=(measure,))

    def __call__(self, stated: MatrixStatement) -> MatrixResult:
        return self._result(stated.definition, stated.formulas, stated)

    @collector_at_rest()
    def _result(
        self, definition: Property, formulas: tuple[Term, ...], stated: MatrixStatement | None
    ) -> MatrixResult:
        claims, clock = claims_of(definition, formulas, self.condition, self.classes), Clock(self.timeout)
        verdicts = tuple(together(claims, clock, schedule_for(self.classes), self.lemmas))
        is_tie = (found := _least(verdicts)) is not None and found.is_tie
        reversal = partial(Allowance(clock.left).spend, self._reversal, claims) if is_tie else None
        return MatrixResult((), definition, verdicts, self.condition, reversal=reversal, stated=stated)

    def _reversal(self, claims: list[Claim], clock: Clock) -> MatrixInstance | None:
        weak = [allowing_ties(claim) for claim in claims if claim.statement.conclusion.op in ("<", ">")]
        return _least(together(weak, clock, glance_for(self.classes), self.lemmas))
