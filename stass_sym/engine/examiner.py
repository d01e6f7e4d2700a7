"""Verdicts on whole properties, with near misses. Properties that share a statement share its verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from ..kernel.terms import TRUE, Term, all_of
from ..library.axioms import is_an_axiom, takes_higher_as_better
from ..library.measure import Measure
from ..library.properties import CORE
from ..logic.claims import Claim
from ..logic.statements import Property
from .budget import Allowance, Clock, collector_at_rest
from .convincing import allowing_ties, convincing
from .decide import BRIEF, CURSORY, FULL, IN_PASSING, QUICK, SMALL, SPECIAL, Cost, Schedule, decide, run
from .decision import Decision
from .near_misses import FILLED, INTERIOR, in_cells, promising, weaker
from .refute.sweep import fails
from .results import Instance, Result
from .tactics.plans import is_on_a_curve
from .verdict import Verdict


class Examiner:
    """Examines the measures that some properties call. `timeout` is per property."""

    def __init__(
        self,
        *measures: Measure,
        over: str = "whole",
        condition: Term = TRUE,
        timeout: float = 10,
        schedule: Schedule = FULL,
        ranges: Term = TRUE,
        least: bool = True,
    ) -> None:
        """`ranges` bound any parameters that the measures do not. `least` is as for `decide`."""
        self.measures, self.over, self.condition, self.timeout = measures, over, condition, timeout
        self.schedule, self.least = schedule, least
        self.ranges = all_of(*(measure.ranges for measure in measures), ranges)
        self.known: dict[Claim, Verdict] = {}
        self.open: dict[Claim, Decision] = {}  # a longer schedule goes on from where a shorter one stopped

    def claims(self, definition: Property, given: Term = TRUE) -> list[Claim]:
        formulas = tuple(measure.term for measure in self.measures)
        return [Claim(one, formulas, self.condition, self.ranges, given) for one in definition.statements]

    def verdict(
        self,
        definition: Property,
        clock: Clock | None = None,
        claims: Sequence[Claim] = (),
        schedule: Schedule = (),
    ) -> Result:
        """The property, with no near miss. `claims` and `schedule` may stand in for the usual ones."""
        claims, clock = claims or self.claims(definition), clock or Clock(self.timeout)
        work = {c: Decision(c, self.over, clock, self.least) for c in claims if c not in self.known}
        for claim in work.keys() & self.open.keys():
            work[claim] = self.open.pop(claim)
            work[claim].clock = clock
        # A statement that is easy to refute should not wait for another that is hard to prove.
        for cost in (Cost.SLIGHT, Cost.LOW, *[Cost.HIGH] * (len(work) > 1), max(Cost)):
            methods = tuple([method for method in schedule or self.schedule if method.cost <= cost])
            verdicts = {c: self.known.get(c) or run(work[c], methods) for c in claims}
            failed = [verdict for verdict in verdicts.values() if verdict.counterexample]
            if failed or all(verdict.theorem and verdict.has_instance for verdict in verdicts.values()):
                break
        self.known |= {c: v for c, v in verdicts.items() if v.status != "unknown" or not (failed or schedule)}
        self.open |= {c: decision for c, decision in work.items() if c not in self.known}
        return Result(
            self.measures, definition, tuple(failed or map(verdicts.__getitem__, claims)), self.condition
        )

    def examine(self, definition: Property, clock: Clock | None = None, schedule: Schedule = ()) -> Result:
        """The property and, if it fails, the weakest simple condition under which it holds."""
        clock = clock or Clock(self.timeout)
        result = self.verdict(definition, clock, schedule=schedule)
        if result.verdict != "refuted":
            return result
        spare = Allowance(clock.left)
        later: dict[str, Any] = {"remedies": self._remedies}
        if result.space.kind == "domain":
            later |= {"reversal": self._reversal, "tie_proof": self._up_to_ties}
        later = {key: partial(spare.spend, find, result) for key, find in later.items()}
        return replace(result, **later)

    def result(
        self,
        definition: Property,
        near_misses: bool = True,
        beside_others: bool = False,
        schedule: Schedule = (),
    ) -> Result:
        """What to report. A distance is negated for the axioms that take higher as better and, where it is
        set `beside_others`, for such core properties too.
        """
        negated = self.measures[0].is_distance and takes_higher_as_better(definition)
        own = self.negated if negated and (beside_others or is_an_axiom(definition)) else self
        found = (own.examine if near_misses else own.verdict)(definition, schedule=schedule)
        return found if own is self else replace(found, negated=True)

    @cached_property
    def negated(self) -> Examiner:
        """Of -f."""
        options = {key: getattr(self, key) for key in ("over", "condition", "timeout", "schedule")}
        other = Examiner(-self.measures[0], **options)
        other.is_of_a_distance = False
        return other

    @cached_property
    def is_of_a_distance(self) -> bool:
        """Whether -f is monotone, if only under a simple condition, and f is not."""
        monotone, clock = CORE["monotone"], Clock(self.timeout)
        if self.measures[0].is_distance:
            return True
        for claim in self.claims(monotone, INTERIOR):
            opposite = claim._replace(formulas=(-claim.formulas[0],))
            if decide(opposite, self.over, clock, (SMALL,), least=False).counterexample:
                return False
        result = self.negated.examine(monotone, clock)
        return bool(result or result.near_miss)

    def _never_reversed(self, claim: Claim) -> Verdict | None:
        """A proof already at hand."""
        return next((v for v in map(self.known.get, (claim, allowing_ties(claim))) if v and v.theorem), None)

    def _reversal(self, refuted: Result, clock: Clock) -> Instance | None:
        for claim in self.claims(refuted.definition):
            inside = (self.known.get(claim._replace(given=cells)) for cells in FILLED)  # from a near miss
            if self._never_reversed(claim) or any(found and found.theorem for found in inside):
                continue
            smallest = next((v.counterexample for v in refuted.verdicts if v.claim == claim), None)
            if found := convincing(claim, smallest, self.over, clock):
                return Instance(claim, found, refuted.notation)
        return None

    def _up_to_ties(self, refuted: Result, clock: Clock) -> Result | None:
        verdicts = []
        for claim in self.claims(refuted.definition):
            known = self._never_reversed(claim)
            verdicts.append(known or decide(allowing_ties(claim), self.over, clock, IN_PASSING, least=False))
            if not verdicts[-1].theorem:
                return None
        return Result(self.measures, refuted.definition, tuple(verdicts), self.condition)

    def _remedies(self, refuted: Result, clock: Clock) -> tuple[Result | None, Result | None]:
        definition = refuted.definition
        with collector_at_rest():
            near_miss = self._near_miss(refuted, clock)
            if not (takes_higher_as_better(definition) and self.is_of_a_distance):
                return near_miss, None
            negation = self.negated.examine(definition, clock)
            return near_miss, negation if negation or negation.near_miss or is_an_axiom(definition) else None

    def _under_condition(self, claim: Claim, clock: Clock, left_open: int) -> Verdict:
        """A near miss is worth less effort: least where two signs must match, or others were left open."""
        for fewer in weaker(claim.given):
            if (known := self.known.get(claim._replace(given=fewer))) and known.theorem:
                return known
        if claim in self.known:
            return self.known[claim]
        statement = claim.statement
        if left_open > 1 and claim.given.op != "==":  # an equation removes a variable
            schedule: Schedule = SPECIAL
        elif statement.conclusion.op != "same":
            schedule = CURSORY if left_open else QUICK
        elif is_on_a_curve(statement):
            schedule = BRIEF
        else:
            schedule = SPECIAL if left_open and len(statement.calls) > 2 else IN_PASSING
        work = self.open.pop(claim, None) or Decision(claim, self.over, clock, least=False)
        work.clock = clock
        if (verdict := run(work, schedule)).status == "unknown":
            self.open[claim] = work
        else:
            self.known[claim] = verdict
        return verdict

    def _under(self, given: Term, definition: Property, clock: Clock, left_open: int) -> list[Verdict]:
        """The verdicts on a property's statements, up to the first that is not proved."""
        verdicts = []
        for claim in self.claims(definition, given):
            verdicts.append(self._under_condition(claim, clock, left_open))
            if not verdicts[-1].theorem:
                break
        return verdicts

    def _near_miss(self, refuted: Result, clock: Clock) -> Result | None:
        definition, plain = refuted.definition, self.claims(refuted.definition)
        seen = list(refuted.verdicts)
        for given, of, instance in () if plain[0].has_means else promising(plain, self.over):
            if clock.left <= 0:
                break
            failures = ((v.claim._replace(given=given), v.counterexample) for v in seen if v.counterexample)
            if any(fails(claim, found, self.over) for claim, found in failures):
                continue
            left_open = sum(v.status == "unknown" for v in seen)
            # What is not proved with every cell positive will hardly be proved with fewer.
            if left_open and given in FILLED and not self._under(INTERIOR, definition, clock, 1)[-1].theorem:
                continue
            seen += (verdicts := self._under(given, definition, clock, left_open))
            if verdicts[-1].theorem:
                shown = given if refuted.notation == "naish" else in_cells(given)
                verdicts = [
                    v.but(has_instance=v.has_instance or v.claim.statement == of.statement) for v in verdicts
                ]
                return Result(
                    self.measures, definition, tuple(verdicts), self.condition, shown, Instance(of, instance)
                )
        return None
