"""Claims about a measure on one table, which may have one class."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...calculation.floats import Array
from ...engine.budget import Clock
from ...engine.decide import DIRECT, PROOF, SMALL
from ...engine.examiner import Examiner
from ...engine.results import Result
from ...kernel.terms import (
    FALSE,
    TRUE,
    M,
    N,
    Term,
    all_of,
    any_of,
    conjuncts,
    defined,
    equal,
)
from ...library.measure import Measure
from ...logic.faces import KINDS, ONLY_NEGATIVES, TWO_CLASS, DomainKind
from ...logic.points import is_never_met
from ...logic.spaces import DOMAIN, ONE_TABLE
from ...logic.statements import Property, Statement, f
from ...logic.tables import P
from .extremes import Guesser

LEMMA = (*DIRECT, SMALL, PROOF)


def within(side: int, bound: Term, strictly: bool = False) -> Term:
    return Term(("<" if side > 0 else ">") + ("" if strictly else "="), (f(P), bound))


def says(conclusion: Term, *hypotheses: Term) -> Statement:
    return Statement(conclusion, conjuncts(all_of(*hypotheses)), ONE_TABLE, ("f",))


class Asker:
    """Poses claims about one measure, and knows the kinds of domain on which it may have a value."""

    def __init__(self, measure: Measure, condition: Term, over: str, timeout: float) -> None:
        self.measure, self.formula, self.condition = measure, measure.term, condition
        self.over, self.timeout = over, timeout
        self.examiner = Examiner(measure, over=over, condition=condition)
        self.brief = Examiner(measure, over=over, condition=condition, schedule=LEMMA, least=False)
        self.guesser = Guesser(measure, condition, over)
        self.live = {kind: self.guesser.live & self.guesser.small.on(kind.faces) for kind in KINDS}
        self.kinds = [kind for kind in KINDS if self.live[kind].any() or not self.has_no_value(kind)]

    def posed(self, statements: Iterable[Statement]) -> Property:
        if self.over == "integral":  # only a domain with both classes has integral points that are not whole
            either, parts = any_of(equal(M, 0), equal(N, 0)), list(statements)
            statements = [one._replace(within=DOMAIN) for one in parts]
            statements += [one._replace(hypotheses=(*one.hypotheses, either)) for one in parts]
        return Property("edges", "a claim about the measure's range", tuple(statements))

    def verdict(self, clock: Clock, *statements: Statement) -> Result:
        """The small tables have been looked at already, so a short search for a proof comes first."""
        definition = self.posed(statements)
        result = self.brief.verdict(definition, clock, schedule=DIRECT)
        return result if result.verdict == "proved" else self.examiner.verdict(definition, clock)

    def proof(self, clock: Clock, *statements: Statement) -> Result | None:
        result = self.verdict(clock, *statements)
        return result if result.verdict == "proved" else None

    def lemma(self, clock: Clock, fact: Term, *given: Term) -> Result | None:
        """A fact on the way to another, wherever the measure has a value. It is worth less effort."""
        result = self.brief.verdict(self.posed([says(fact, defined(self.formula), *given)]), clock)
        return result if result.verdict == "proved" else None

    def has_no_value(self, kind: DomainKind) -> bool:
        needs = kind.restricted(all_of(self.measure.ranges, defined(self.formula), self.condition))
        return (
            is_never_met(needs) or self.lemma(Clock(min(self.timeout, 1)), FALSE, kind.condition) is not None
        )

    def on_kinds(self, kinds: Sequence[DomainKind]) -> Term:
        """A condition on M and N that picks these out of the domains on which the measure has a value."""
        if set(self.kinds) <= set(kinds):
            return TRUE
        if TWO_CLASS not in kinds:
            return any_of(*(kind.condition for kind in kinds))
        return all_of(
            *(M > 0 if kind is ONLY_NEGATIVES else N > 0 for kind in self.kinds if kind not in kinds)
        )

    def served(self, seems_true: Array, among: Array | bool = True) -> list[DomainKind]:
        return [kind for kind in self.kinds if seems_true[self.live[kind] & among].all()]
