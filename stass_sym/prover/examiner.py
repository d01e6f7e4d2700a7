"""Verdicts on whole properties, with near misses. Properties that share a statement share its outcome."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ..kernel.terms import TRUE, Term, all_of
from ..theory.claims import Claim
from ..theory.measure import Measure
from ..theory.properties import CORE, Property
from .budget import Clock, collector_at_rest
from .conditions import INTERIOR, in_cells, promising
from .decide import BRIEF, FULL, IN_PASSING, QUICK, Decision, Methods, Outcome, decide
from .plans import is_on_a_curve
from .results import Result
from .sweep import fails

MAX_UNSETTLED = 2  # conditions that may be left unknown before the search for a near miss ends


class Examiner:
    """Examines one measure, or two for a property that compares them. `timeout` is per property."""

    def __init__(
        self,
        *measures: Measure,
        over: str = "whole",
        condition: Term = TRUE,
        timeout: float = 10,
        methods: Methods = FULL,
    ) -> None:
        self.measures, self.over, self.condition, self.timeout = measures, over, condition, timeout
        self.methods = methods
        self.ranges = all_of(*(measure.ranges for measure in measures))
        self.known: dict[Claim, Outcome] = {}
        self.near_misses: dict[Claim, Outcome] = {}

    def claims(self, definition: Property, extra: Term = TRUE) -> list[Claim]:
        formulas, condition = tuple(measure.term for measure in self.measures), all_of(self.condition, extra)
        return [Claim(statement, formulas, condition, self.ranges) for statement in definition.statements]

    def verdict(self, definition: Property, clock: Clock | None = None) -> Result:
        """The property, with no near miss."""
        clock = clock or Clock(self.timeout)
        claims = self.claims(definition)
        decisions = {c: Decision(c, self.over, clock, least=True) for c in claims if c not in self.known}
        outcomes = [self.known[c] if c in self.known else decisions[c].outcome for c in claims]
        # A statement that is easy to refute should not wait for another that is hard to prove.
        for methods in (("small",), BRIEF, self.methods):
            for decision in decisions.values():
                decision.run(methods)
            if failed := [outcome for outcome in outcomes if outcome.counterexample]:
                break
        self.known |= {o.claim: o for o in outcomes if o.verdict != "unknown" or not failed}
        return Result(self.measures, definition, tuple(failed or outcomes), self.condition)

    def _under_condition(self, plain: Claim, claim: Claim, clock: Clock) -> Outcome:
        if plain in self.known and self.known[plain].proof:
            return self.known[plain]
        if claim not in self.near_misses:
            # A near miss is worth less effort, and least where two signs must be matched.
            statement = claim.statement
            methods = (
                QUICK
                if statement.conclusion.op != "same"
                else BRIEF
                if is_on_a_curve(statement)
                else IN_PASSING
            )
            self.near_misses[claim] = decide(claim, self.over, clock, methods, least=False)
        return self.near_misses[claim]

    def examine(self, definition: Property, clock: Clock | None = None, distances: bool = True) -> Result:
        """The property and, if it fails, the weakest simple condition under which it holds."""
        clock = clock or Clock(self.timeout)
        result = self.verdict(definition, clock)
        if result.verdict != "refuted":
            return result
        return replace(result, remedies=partial(self._remedies, result, clock.left, distances))

    def _remedies(
        self, refuted: Result, seconds: float, distances: bool
    ) -> tuple[Result | None, Result | None]:
        clock = Clock(seconds)
        with collector_at_rest():
            near_miss = self._near_miss(refuted, clock)
            may_be_a_distance = distances and near_miss is None and refuted.definition == CORE["monotone"]
            return near_miss, self._negation(refuted.definition, clock) if may_be_a_distance else None

    def _near_miss(self, refuted: Result, clock: Clock) -> Result | None:
        definition = refuted.definition
        failures = [o for o in refuted.outcomes if o.counterexample]
        unsettled = 0
        for extra in promising(self.claims(definition), self.over):
            claims = self.claims(definition, extra)
            if unsettled >= MAX_UNSETTLED or clock.left <= 0:
                break
            bound = claims[0].condition
            if any(
                fails(o.claim._replace(condition=bound), o.counterexample or {}, self.over) for o in failures
            ):
                continue
            outcomes = []
            for plain, claim in zip(self.claims(definition), claims, strict=True):
                outcomes.append(self._under_condition(plain, claim, clock))
                if not outcomes[-1].proof:
                    break
            shown = extra if refuted.measure.notation == "naish" else in_cells(extra)
            found = Result(self.measures, definition, tuple(outcomes), bound, extra_condition=shown)
            if found.verdict == "proved" and not found.vacuous:
                return found
            failures += [o for o in outcomes if o.counterexample]
            unsettled += found.verdict == "unknown"
        return None

    def _negation(self, definition: Property, clock: Clock) -> Result | None:
        """A distance is not monotone, but its negation is: everywhere, or but for some zero cells."""
        inside = self.claims(definition, INTERIOR)
        if any(
            decide(c._replace(formulas=(-c.formulas[0],)), self.over, clock, ("small",), False).counterexample
            for c in inside
        ):
            return None
        negated = Examiner(-self.measures[0], over=self.over, condition=self.condition)
        result = negated.examine(definition, clock, distances=False)
        return result if result.verdict == "proved" or result.near_miss else None
