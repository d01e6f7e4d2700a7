"""What is known of one claim."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..kernel.rules import Step
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from ..logic.claims import Assignment, Claim
from .refute.enumeration import settings

if TYPE_CHECKING:
    from ..logic.matrices import Placing
    from ..logic.summation import GeneralTheorem


@dataclass(frozen=True)
class Verdict:
    """Proved with a theorem, refuted with an assignment, or unknown."""

    claim: Claim
    over: str
    theorem: Theorem | None = None
    scope: str | None = None  # the widest set of points that the theorem covers
    vacuous: bool = False  # it is proved to have no instance
    counterexample: Assignment | None = None
    has_instance: bool = True  # the search met one
    checked: int = 0  # the claim holds on every instance up to this size
    tried: tuple[str, ...] = ()
    witness: tuple[Term, ...] = ()  # of a claim about means, for which `claim` is then a sufficient one
    # Of a claim on confusion matrices: a theorem for every K, and those for the claim written out at some K.
    general: GeneralTheorem | None = None
    written_out: Mapping[int, tuple[Theorem, ...]] = field(default_factory=dict, compare=False)
    placing: Placing | None = None  # the classes of the counterexample
    reached: Mapping[int, int] = field(default_factory=dict, compare=False)  # `checked`, for each K

    def __post_init__(self) -> None:
        if self.theorem is not None and self.theorem.sequent != self.claim.sequent(self.scope or ""):
            raise ValueError("the theorem is about another claim")

    def but(self, **changes: Any) -> Verdict:
        """As `dataclasses.replace`, which is several times slower."""
        other = object.__new__(Verdict)
        vars(other).update(vars(self), **changes)
        other.__post_init__()
        return other

    def covers(self, classes: int | None) -> bool:
        """Whether a claim on matrices is proved for this K. None is every K."""
        return self.general is not None or classes in self.written_out

    @property
    def status(self) -> str:
        if self.theorem or self.covers(self.claim.statement.within.classes):
            return "proved"
        return "refuted" if self.counterexample else "unknown"

    @property
    def proof(self) -> Step | None:
        return self.theorem and self.theorem.proof  # type: ignore[return-value]

    @property
    def rests_on_solver(self) -> bool:
        return bool(self.theorem and self.theorem.assumed)

    @property
    def settings(self) -> list[str]:
        """The values of the scales and the parameters under which the instances were checked."""
        rows = settings(self.claim, self.over)
        return [", ".join(f"{v.value.lstrip('$')} = {x}" for v, x in row) for row in rows if row]
