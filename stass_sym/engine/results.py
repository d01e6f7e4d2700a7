"""What a check finds: a verdict on one property, with its evidence."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..display import Displayed
from ..kernel.exact import Evaluation, simplest
from ..kernel.terms import TRUE, Operand, Rational, Term, all_of, substitute
from ..library.axioms import DISTANCES
from ..library.measure import Measure
from ..logic.assignments import written
from ..logic.claims import Assignment, Claim
from ..logic.spaces import OVER, Space, cells_of
from ..logic.statements import Property
from ..logic.tables import P
from ..syntax.printing import to_text
from .near_misses import in_cells
from .verdict import Verdict


def spelling(notation: str) -> str:
    """The notation for formulas in JSON: the two that need no `--notation` to be read back."""
    return "naish" if notation == "naish" else "confusion"


def assume_key(condition: Term, notation: str = "confusion") -> dict[str, Any]:
    """What is assumed of every table, if anything, as JSON has it."""
    return {} if condition is TRUE else {"assume": to_text(condition, spelling(notation))}


@dataclass(frozen=True, repr=False)
class Instance(Displayed):
    """Values of a claim's variables. Those at which it fails are a counterexample."""

    claim: Claim
    assignment: Assignment
    notation: str = "confusion"

    @property
    def M(self) -> Any:
        return self.value(self.claim.statement.points[0].M)

    @property
    def N(self) -> Any:
        return self.value(self.claim.statement.points[0].N)

    @property
    def size(self) -> Any:
        return self.claim.size_at(self.assignment)

    @property
    def points(self) -> list[tuple[Any, Any]]:
        return [(self.value(p.m), self.value(p.n)) for p in self.claim.statement.points]

    @property
    def extras(self) -> dict[str, Rational]:
        """s, t or k, where the property has them."""
        return {v.value: self.assignment[v] for v in self.claim.statement.space.scales}

    @property
    def parameters(self) -> dict[str, Rational]:
        return {v.value[1:]: self.assignment[v] for v in self.claim.parameters}

    @property
    def tables(self) -> list[tuple[Operand, ...]]:
        """(M, N, m, n) for each table that the property mentions: the points, then their images."""
        return [tuple(map(self.value, table)) for table in self.claim.statement.tables]

    @cached_property
    def _evaluation(self) -> Evaluation:
        return self.claim.evaluation(self.assignment) or Evaluation(self.assignment)

    def value(self, term: Term) -> Operand:
        """The exact value here of any part of the statement, such as f at one of its tables."""
        value = self._evaluation.value(term)
        if value is None:
            raise ValueError("the term is undefined at this instance")
        return simplest(value)

    def to_dict(self) -> dict[str, Any]:
        return written(self.claim, self.assignment)


@dataclass(frozen=True, repr=False)
class Result(Displayed):
    """The verdict on one property. It is true only if the property is proved, and has an instance."""

    measures: tuple[Measure, ...]  # what the names in its statements stand for
    definition: Property
    verdicts: tuple[Verdict, ...]  # one for each statement that was examined
    condition: Term = TRUE  # on every table mentioned
    given: Term = TRUE  # of a near miss: on the tables that one starts from
    instance: Instance | None = None  # of a near miss: one that its condition leaves
    negated: bool = False  # the user's measure is a distance, and `measure` is its negation
    # Near misses cost more than verdicts, so they are looked for when first asked for.
    remedies: Callable[[], tuple[Result | None, Result | None]] | None = field(default=None, compare=False)
    reversal: Callable[[], Instance | None] | None = field(default=None, compare=False)
    tie_proof: Callable[[], Result | None] | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "proved" and self.has_instance

    @cached_property
    def _remedies(self) -> tuple[Result | None, Result | None]:
        return self.remedies() if self.remedies else (None, None)

    @property
    def near_miss(self) -> Result | None:
        """The same property, proved where it is `given` a condition."""
        return self._remedies[0]

    @property
    def negation(self) -> Result | None:
        """The same property of -f, where f is a distance. Of a core property, only if it nearly holds."""
        return self._remedies[1]

    @property
    def measure(self) -> Measure:
        return self.measures[0]

    @property
    def space(self) -> Space:
        return self.definition.statements[0].space

    @property
    def notation(self) -> str:
        return self.measure.notation if self.measures and P.M in self.space.counts else "confusion"

    @property
    def parameters(self) -> tuple[Term, ...]:
        return self.verdicts[0].claim.parameters

    @property
    def id(self) -> str:
        return self.definition.id

    @property
    def over(self) -> str:
        return self.verdicts[0].over

    @property
    def verdict(self) -> str:
        statuses = {verdict.status for verdict in self.verdicts}
        return next(x for x in ("refuted", "unknown", "proved") if x in statuses)

    @property
    def scope(self) -> str | None:
        scopes = [verdict.scope or self.over for verdict in self.verdicts]
        return min(scopes, key=OVER.index) if self.verdict == "proved" else None

    @property
    def checked_by(self) -> str | None:
        if self.verdict != "proved":
            return None
        return "z3" if any(verdict.rests_on_solver for verdict in self.verdicts) else "kernel"

    @property
    def vacuous(self) -> bool:
        return all(verdict.vacuous for verdict in self.verdicts)

    @property
    def has_instance(self) -> bool:
        """Whether the search met one. If it met none, a proof may be vacuous without being shown so."""
        # A function that has no value between a set and itself is not a metric in any useful sense.
        some = all if self.definition in DISTANCES else any
        return some(verdict.has_instance and not verdict.vacuous for verdict in self.verdicts)

    @cached_property
    def counterexample(self) -> Instance | None:
        found = [Instance(v.claim, c, self.notation) for v in self.verdicts if (c := v.counterexample)]
        return min(found, key=lambda instance: instance.size) if found[1:] else next(iter(found), None)

    @cached_property
    def convincing(self) -> Instance | None:
        """A counterexample that has no empty cell and is no mere tie, if a light search finds one."""
        return self.reversal() if self.reversal else None

    @cached_property
    def up_to_ties(self) -> Result | None:
        """A proof that the order is never reversed, so that the property fails only by ties."""
        return self.tie_proof() if self.tie_proof and not self.convincing else None

    @property
    def stated_condition(self) -> Term:
        """A near miss's condition as a reader takes it. Among several free tables, it names each."""
        if self.space.kind != "tables" or not self.space.names[1:]:
            return self.given
        cells = (dict(zip(P.cells.values(), cells_of(name), strict=True)) for name in self.space.names)
        places = zip(cells, self.space.tables.values(), strict=True)
        return all_of(*(substitute(in_cells(self.given), own | {P.M: at.M, P.N: at.N}) for own, at in places))

    @property
    def holds_if(self) -> str | None:
        near = self.near_miss
        return None if near is None else to_text(near.stated_condition, spelling(self.notation))

    @property
    def checked_up_to(self) -> int:
        """With an unknown verdict: no instance with up to this many cases is a counterexample."""
        return min((v.checked for v in self.verdicts if v.status == "unknown"), default=0)

    @property
    def tried(self) -> list[str]:
        return list(dict.fromkeys(t for v in self.verdicts if v.status == "unknown" for t in v.tried))

    @property
    def settings(self) -> list[str]:
        return list(dict.fromkeys(s for v in self.verdicts if v.status == "unknown" for s in v.settings))

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"property": self.id} | ({"negated": True} if self.negated else {})
        found["verdict"] = self.verdict
        if self.verdict == "proved":
            found |= {"scope": self.scope, "checked_by": self.checked_by}
            found |= {} if self else {"vacuous": True} if self.vacuous else {"instance_found": False}
        elif self.counterexample is not None:
            found |= {"holds_if": self.holds_if} if self.near_miss else {}
            found["counterexample"] = self.counterexample.to_dict()
            found |= {} if self.negation is None else {"negation": self.negation.to_dict()}
        else:
            checked = {"max_total": self.checked_up_to, "points": self.over, "settings": self.settings}
            found |= {"tried": self.tried, "checked": checked}
        return found
