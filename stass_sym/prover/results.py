"""What a check finds: a verdict on one property, with its evidence."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..display import Displayed
from ..kernel.exact import Evaluation, simplest
from ..kernel.rules import Step
from ..kernel.terms import TRUE, Operand, Rational, Term
from ..syntax.printing import to_text
from ..theory.claims import OVER, Claim, extras
from ..theory.measure import Measure
from ..theory.points import json_number
from ..theory.properties import Property
from ..theory.tables import P
from .decide import Outcome


def spelling(measure: Measure) -> str:
    """The notation for formulas in JSON: the two that need no `--notation` to be read back."""
    return "naish" if measure.notation == "naish" else "confusion"


@dataclass(frozen=True, repr=False)
class Counterexample(Displayed):
    """Values of a claim's variables at which it fails."""

    claim: Claim
    assignment: dict[Term, Rational]
    notation: str = "confusion"

    @property
    def M(self) -> Rational:
        return self.assignment[P.M]

    @property
    def N(self) -> Rational:
        return self.assignment[P.N]

    @property
    def points(self) -> list[tuple[Rational, Rational]]:
        return [(self.assignment[p.m], self.assignment[p.n]) for p in self.claim.statement.points]

    @property
    def extras(self) -> dict[str, Rational]:
        """s, t or k, where the property has them."""
        return {v.value: self.assignment[v] for v in extras(self.claim.statement)}

    @property
    def parameters(self) -> dict[str, Rational]:
        return {v.value[1:]: self.assignment[v] for v in self.claim.parameters}

    @property
    def tables(self) -> list[tuple[Operand, ...]]:
        """(M, N, m, n) for each table that the property mentions: the points, then their images."""
        return [tuple(map(self.value, table)) for table in self.claim.statement.tables]

    @cached_property
    def _evaluation(self) -> Evaluation:
        at = Evaluation(self.assignment)
        at.known |= {call: v for call, term in self.claim.values.items() if (v := at.value(term)) is not None}
        return at

    def value(self, term: Term) -> Operand:
        """The exact value here of any part of the statement, such as f at one of its tables."""
        value = self._evaluation.value(term)
        if value is None:
            raise ValueError("the term is undefined at this counterexample")
        return simplest(value)

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"M": json_number(self.M), "N": json_number(self.N)}
        found["points"] = [[json_number(x) for x in point] for point in self.points]
        found |= {name: json_number(value) for name, value in self.extras.items()}
        if self.parameters:
            found["parameters"] = {name: json_number(value) for name, value in self.parameters.items()}
        return found


def rests_on_solver(proof: Step) -> bool:
    return proof.rule == "solver" or any(map(rests_on_solver, proof.proofs))


@dataclass(frozen=True, repr=False)
class Result(Displayed):
    """The verdict on one property. `outcomes` has one entry for each statement that was examined."""

    measures: tuple[Measure, ...]  # f, and g if the property speaks of two
    definition: Property
    outcomes: tuple[Outcome, ...]
    condition: Term = TRUE  # on every table mentioned
    extra_condition: Term = TRUE  # of a near miss: what it assumes beyond the user's condition
    # Near misses cost more than verdicts, so they are looked for when first asked for.
    remedies: Callable[[], tuple[Result | None, Result | None]] | None = field(default=None, compare=False)

    @cached_property
    def _remedies(self) -> tuple[Result | None, Result | None]:
        return self.remedies() if self.remedies else (None, None)

    @property
    def near_miss(self) -> Result | None:
        """The same property, proved under its `extra_condition`."""
        return self._remedies[0]

    @property
    def negation(self) -> Result | None:
        """The same property of -f, where that is monotone and f is not."""
        return self._remedies[1]

    @property
    def measure(self) -> Measure:
        return self.measures[0]

    @property
    def id(self) -> str:
        return self.definition.id

    @property
    def over(self) -> str:
        return self.outcomes[0].over

    @property
    def verdict(self) -> str:
        verdicts = {outcome.verdict for outcome in self.outcomes}
        return next(v for v in ("refuted", "unknown", "proved") if v in verdicts)

    @property
    def scope(self) -> str | None:
        scopes = [outcome.scope for outcome in self.outcomes if outcome.scope]
        return min(scopes, key=OVER.index) if self.verdict == "proved" else None

    @property
    def checked_by(self) -> str | None:
        if self.verdict != "proved":
            return None
        return "z3" if any(o.proof and rests_on_solver(o.proof) for o in self.outcomes) else "kernel"

    @property
    def vacuous(self) -> bool:
        return all(outcome.vacuous for outcome in self.outcomes)

    @cached_property
    def counterexample(self) -> Counterexample | None:
        found = [
            Counterexample(o.claim, c, self.measure.notation)
            for o in self.outcomes
            if (c := o.counterexample)
        ]
        return min(found, key=lambda c: c.M + c.N, default=None)

    @property
    def holds_if(self) -> str | None:
        return to_text(self.near_miss.extra_condition, spelling(self.measure)) if self.near_miss else None

    @property
    def checked_up_to(self) -> int:
        """With an unknown verdict: no table with M + N up to this is a counterexample."""
        return min((o.checked for o in self.outcomes if o.verdict == "unknown"), default=0)

    @property
    def tried(self) -> list[str]:
        return list(dict.fromkeys(t for o in self.outcomes if o.verdict == "unknown" for t in o.tried))

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"property": self.id, "verdict": self.verdict}
        if self.verdict == "proved":
            found |= {"scope": self.scope, "checked_by": self.checked_by}
            found |= {"vacuous": True} if self.vacuous else {}
        elif self.counterexample is not None:
            found |= {"holds_if": self.holds_if} if self.near_miss else {}
            found["counterexample"] = self.counterexample.to_dict()
            found |= {"negation": self.negation.to_dict()} if self.negation else {}
        else:
            settings = [s for o in self.outcomes if o.verdict == "unknown" for s in o.settings]
            checked = {
                "max_total": self.checked_up_to,
                "points": self.over,
                "settings": list(dict.fromkeys(settings)),
            }
            found |= {"tried": self.tried, "checked": checked}
        return found
