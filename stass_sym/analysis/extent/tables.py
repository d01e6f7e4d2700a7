"""Statements about one table, decided on one-class tables as well as on two-class ones."""

from __future__ import annotations

from collections.abc import Iterable

from ...kernel.terms import TRUE, Term, defined, negation, num, substitute
from ...prover.budget import Clock
from ...prover.examiner import Examiner
from ...prover.gaps import has_no_value, is_proved
from ...prover.results import Result
from ...theory.claims import setting
from ...theory.faces import KINDS, TWO_CLASS, DomainKind
from ...theory.measure import Measure
from ...theory.points import is_never_met
from ...theory.statements import Property, Statement, f
from ...theory.tables import P
from .bounds import Proofs
from .extremes import Extreme, value_on

STEPS = 40  # to prove that a formula has a value


class Tables:
    """A measure on each kind of domain where it may have a value."""

    def __init__(self, measure: Measure, over: str) -> None:
        self.measure, self.over = measure, over
        self.examiners: dict[DomainKind, Examiner] = {}
        for kind in KINDS:
            formula = kind.restricted(measure.term)
            if not (is_never_met(defined(formula)) or has_no_value(measure, over, kind)):
                own = measure if kind is TWO_CLASS else Measure(formula, measure.notation)
                self.examiners[kind] = Examiner(own, over=kind.points(over))

    def always(self, kind: DomainKind, term: Term, clock: Clock, *given: Term) -> bool:
        """Whether a condition is proved of all tables of a kind that meet the others."""
        tables = setting(Statement(TRUE), kind.points(self.over)).given(*map(kind.restricted, given))
        return term is TRUE or is_proved(tables.show(kind.restricted(term)), clock, STEPS)

    def _restricted(self, kind: DomainKind, statement: Statement) -> Statement | None:
        """None if it evidently says nothing of these tables."""
        if kind is TWO_CLASS:
            return statement
        tables = setting(Statement(TRUE), "real")
        hypotheses = [kind.restricted(h) for h in statement.hypotheses]
        if any(tables.entails(negation(h)) for h in hypotheses):
            return None
        # The measure is restricted already, so f(P) stays as it is.
        conclusion = substitute(kind.restricted(statement.conclusion), {f(kind.table): f(P)})
        return Statement(conclusion, tuple(h for h in hypotheses if not tables.entails(h)))

    def verdicts(
        self, definition: Property, clock: Clock, kinds: Iterable[DomainKind] | None = None
    ) -> dict[DomainKind, Result]:
        """On each kind in turn, as far as the first on which it is not proved."""
        results = {}
        for kind in self.examiners if kinds is None else kinds:
            statements = tuple(filter(None, (self._restricted(kind, s) for s in definition.statements)))
            if statements:
                results[kind] = self.examiners[kind].verdict(
                    definition._replace(statements=statements), clock
                )
                if results[kind].verdict != "proved":
                    break
        return results

    def proof(
        self, definition: Property, clock: Clock, kinds: Iterable[DomainKind] | None = None
    ) -> Proofs | None:
        results = self.verdicts(definition, clock, kinds)
        return results if all_proved(results) else None

    def counterexample(self, results: dict[DomainKind, Result]) -> Extreme | None:
        """The table that refutes one of them, with the measure's value there."""
        for kind, result in results.items():
            if (found := result.counterexample) is not None:
                cells = (num(found.value(cell)) for cell in kind.table.cells.values())  # type: ignore[arg-type]
                return value_on(self.measure.term, tuple(cells))
        return None


def all_proved(results: dict[DomainKind, Result]) -> bool:
    return all(result.verdict == "proved" for result in results.values())
