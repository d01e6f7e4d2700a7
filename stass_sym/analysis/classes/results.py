"""What is found of a claim on K classes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...display import Displayed
from ...engine.budget import Clock, collector_at_rest
from ...engine.classes import Findings
from ...engine.refute.matrices import Failure, reach
from ...engine.summing.lemmas import Lemmas
from ...errors import InputError
from ...kernel.exact import Evaluation, compare, simplest
from ...kernel.terms import TRUE, Operand, Term
from ...library.matrix_properties import MatrixProperty, Stated, condition_on
from ...logic.matrices import MAX_CLASSES, MatrixClaim, written_out
from ..report import valid_timeout


def valid_classes(classes: Any, over: str = "whole") -> int | None:
    if over != "whole":
        raise InputError(f"A confusion matrix of K classes holds whole counts, so over cannot be {over!r}.")
    if isinstance(classes, str):
        classes = (
            None
            if classes == "all"
            else int(classes)
            if classes.isdecimal() and len(classes) < 9
            else classes
        )
    if classes is not None and (not hasattr(classes, "__index__") or not 2 <= classes <= MAX_CLASSES):
        raise InputError(
            f"classes is a whole number from 2 to the limit of {MAX_CLASSES}, not {classes!r:.30}."
            " For every number of classes, give all."
        )
    return None if classes is None else int(classes)


@dataclass(frozen=True, repr=False)
class MatrixInstance(Displayed):
    """The matrices at which a claim fails."""

    topic = "classes"
    failure: Failure

    @property
    def matrices(self) -> list[list[list[int]]]:
        return self.failure.matrices

    @property
    def classes(self) -> int:
        return self.failure.placing.size

    @cached_property
    def values(self) -> list[Operand]:
        """Those that the claim compares."""
        at, placing = Evaluation(self.failure.assignment), self.failure.placing
        return [simplest(at.value(written_out(x, placing))) for x in self.failure.claim.values]

    @property
    def is_tie(self) -> bool:
        """Whether a strict comparison fails only because its two sides are equal."""
        return self.failure.claim.conclusion.op in ("<", ">") and compare(*self.values[:2]) == 0

    def to_dict(self) -> dict[str, Any]:
        return {"matrices": self.matrices}


@dataclass(frozen=True, repr=False)
class MatrixResult(Displayed):
    """The verdict on a property or a statement. It is true only if that is proved, and has an instance."""

    topic = "classes"
    definition: MatrixProperty | Stated
    findings: Findings
    condition: Term = TRUE
    seconds_left: float = field(default=0, compare=False)

    holds_if, negated = None, False

    def __bool__(self) -> bool:
        return self.verdict == "proved" and self.findings.has_instance

    @property
    def id(self) -> str:
        return self.definition.id

    @property
    def verdict(self) -> str:
        return self.findings.status

    @property
    def vacuous(self) -> bool:
        return self.findings.vacuous

    @property
    def scope(self) -> str | None:
        return "whole" if self.verdict == "proved" else None

    @property
    def checked_by(self) -> str | None:
        return "kernel" if self.verdict == "proved" else None

    @property
    def classes(self) -> int | str:
        """The K that the verdict is about, or "all"."""
        found = self.findings
        if found.failure is not None:
            return found.failure.placing.size
        return "all" if found.classes is None or set(found.claims) <= found.general.keys() else found.classes

    @property
    def proved_for(self) -> list[int]:
        """With an unknown verdict, the K for which it is proved."""
        return self.findings.proved_for if self.verdict == "unknown" else []

    @cached_property
    def counterexample(self) -> MatrixInstance | None:
        return None if self.findings.failure is None else MatrixInstance(self.findings.failure)

    @cached_property
    def convincing(self) -> MatrixInstance | None:
        """Where the smallest counterexample is a tie: one that reverses the order, if a search finds any."""
        if self.counterexample is None or not self.counterexample.is_tie:
            return None
        found = self.findings.reversal(Clock(self.seconds_left))
        return None if found is None else MatrixInstance(found)

    @property
    def checked(self) -> dict[int, int]:
        """For each K that is left open, the total up to which every matrix was tried as the first."""
        found = self.findings
        sizes = [size for size in found.sizes if size not in self.proved_for and found.exhausted(size)]
        return {size: reach(size * size, found.exhausted(size)) for size in sizes}

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "property" if isinstance(self.definition, MatrixProperty) else "statement": self.id
        }
        found |= {"verdict": self.verdict, "classes": self.classes}
        if self.verdict == "proved":
            found |= {"scope": self.scope, "checked_by": self.checked_by}
            return found | ({} if self else {"vacuous": True} if self.vacuous else {"instance_found": False})
        if self.counterexample is not None:
            found |= {"counterexample": self.counterexample.to_dict(), "tie": self.counterexample.is_tie}
            return found | ({"convincing": self.convincing.to_dict()} if self.convincing else {})
        checked = [{"classes": size, "max_total": total} for size, total in self.checked.items()]
        return found | {"proved_for": self.proved_for, "checked": checked}

    def certificate(self) -> str:
        from .saving import certificate

        return certificate([self])


class Asker:
    """Settles claims under one set of options. They share the lemmas that are proved."""

    def __init__(self, classes: Any, over: str, timeout: float | None, assume: Any) -> None:
        self.classes, self.timeout = valid_classes(classes, over), valid_timeout(timeout)
        self.condition = condition_on(assume)
        self.lemmas: Lemmas = {}

    def result(self, definition: MatrixProperty | Stated, claims: list[MatrixClaim]) -> MatrixResult:
        with collector_at_rest():
            found = Findings(claims, self.classes).settle(clock := Clock(self.timeout), self.lemmas)
        return MatrixResult(definition, found, self.condition, clock.left)

    def __call__(self, stated: Stated) -> MatrixResult:
        return self.result(stated, [stated.claim(self.condition)])
