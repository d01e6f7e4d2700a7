"""`compare`: whether two measures are identical, rank alike or rank in reverse, where both are defined."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

from ...display import Displayed
from ...errors import InputError
from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step
from ...kernel.terms import TRUE, ZERO, Term, all_of, any_of, conjuncts, defined, equal, negation, substitute
from ...kernel.theorems import Theorem
from ...prover.budget import Clock, OutOfTime
from ...prover.decide import QUICK, SMALL, decide
from ...prover.examiner import Examiner
from ...prover.gaps import is_proved, undefined_where
from ...prover.report import valid_timeout
from ...prover.results import Result, spelling
from ...prover.search import Search
from ...prover.verdict import Verdict
from ...syntax.printing import to_text
from ...theory.claims import Claim
from ...theory.measure import Measure, several
from ...theory.spaces import valid_over
from ...theory.statements import Property, Statement, f, g, same_sign
from ...theory.tables import TO_SECOND, P, Q
from . import fingerprint, maps, transfer
from .across import Across, Plan, across
from .transfer import Link


def _has_values(*calls: Term) -> tuple[Term, ...]:
    """Hypotheses that say nothing, but by mentioning these values confine a statement to where they exist."""
    return tuple(same_sign(call, call) for call in calls)


IDENTICAL = Property("identical", "the two have the same value", (Statement(equal(f(P), g(P))),))
SAME_RANKING = Property(
    "same-ranking", "the two rank each domain alike", (Statement(same_sign(f(P) - f(Q), g(P) - g(Q))),)
)
REVERSED_RANKING = Property(
    "reversed-ranking",
    "the two rank each domain in opposite orders",
    (Statement(same_sign(f(P) - f(Q), -g(P) - -g(Q))),),
)
_APART = Property(
    "apart",
    "both are defined at no more than one point of a domain",
    (Statement(all_of(equal(P.m, Q.m), equal(P.n, Q.n)), _has_values(f(P), g(P), f(Q), g(Q))),),
)
_RANKINGS = {1: SAME_RANKING, -1: REVERSED_RANKING}
MAX_THIRDS = 2
BOTH_CLASSES = "M > 0 and N > 0"  # the tables that a relation speaks of
DIRECTIONS = {"identical": 1, "same-ranking": 1, "reversed-ranking": -1}


def _link(outcome: Verdict | None) -> Link | None:
    if outcome is None or outcome.scope is None or outcome.proof is None or outcome.rests_on_solver:
        return None
    return outcome.claim.sequent(outcome.scope), outcome.proof


def _until(clock: Clock, guesses: Iterator[tuple[Term, int]]) -> Iterator[tuple[Term, int]]:
    """Those that are worked out in time."""
    with suppress(OutOfTime):
        while True:
            with clock.running():
                guess = next(guesses, None)
            if guess is None:
                return
            yield guess


class Conversion(NamedTuple):
    """One measure is proved to be φ of the other, wherever both are defined."""

    phi: Term  # in maps.X
    source: int  # 0 if g = φ(f), and 1 if f = φ(g)
    identity: Result

    def text(self) -> str:
        return f"{'gf'[self.source]} = {to_text(self.phi, 'naish', {maps.X: 'fg'[self.source]})}"


class Gap(NamedTuple):
    """Where one measure has a value and the other has none. `result` is that there is no such table."""

    where: Term
    result: Result

    def to_dict(self, notation: str) -> dict[str, Any]:
        example = self.result.counterexample
        return {"where": to_text(self.where, notation), "example": example and example.to_dict()}


class OneClass(NamedTuple):
    """Verdicts on the tables with M = 0 or N = 0, which the relation leaves out."""

    identical: Result | None  # asked only of measures that are identical on the other tables
    covered: tuple[Result, Result]  # g is defined wherever f is, and f wherever g is

    def to_dict(self) -> dict[str, Any]:
        keys = ("identical", "g_defined_where_f_is", "f_defined_where_g_is")
        return {
            key: {"verdict": result.verdict}
            | ({"counterexample": result.counterexample.to_dict()} if result.counterexample else {})
            for key, result in zip(keys, (self.identical, *self.covered), strict=True)
            if result is not None
        }


class Comparison(Displayed):
    """Two measures, f and g. Each part of the answer is worked out when it is first asked for."""

    topic = "comparison"

    def __init__(
        self,
        first: Measure,
        second: Measure,
        over: str = "whole",
        timeout: float = 10,
        known: Sequence[Comparison] = (),
        brief: bool = False,
    ) -> None:
        """`known` are proved matches of the first measure with others, through which a proof may go.

        With `brief`, the prover's slow methods are left out, and a counterexample need not be the smallest.
        """
        self._known, self._brief = known, brief
        self.measures, self.over, self.timeout = (first, second), over, timeout
        self._examiner = Examiner(first, second, over=over, timeout=timeout)
        (self._at_one_table,) = self._examiner.claims(IDENTICAL)
        self._setting = fingerprint.typical(self._at_one_table.parameters, self._examiner.ranges)

    @cached_property
    def identical(self) -> Result:
        return self._verdict(IDENTICAL)

    @cached_property
    def same_ranking(self) -> Result:
        return self._ranking(1)

    @cached_property
    def reversed_ranking(self) -> Result:
        return self._ranking(-1)

    @cached_property
    def results(self) -> tuple[Result, ...]:
        """The three claims in turn, as far as the first that is proved."""
        found = []
        for name in ("identical", "same_ranking", "reversed_ranking"):
            found.append(getattr(self, name))
            if found[-1].verdict == "proved":
                break
        return tuple(found)

    @cached_property
    def _overlap(self) -> str:
        """The verdict on whether some domain has two points where both are defined."""
        found = self._examiner.verdict(_APART).verdict
        return {"refuted": "proved", "proved": "refuted"}.get(found, found)

    @property
    def vacuous(self) -> bool:
        """Whether a claim holds only because the two are hardly ever both defined."""
        return self.results[-1].verdict == "proved" and self.relation == "different"

    @cached_property
    def relation(self) -> str:
        """identical, same-ranking, reversed-ranking, different or unknown."""
        last = self.results[-1]
        if last.verdict != "proved":
            return "different" if all(r.verdict == "refuted" for r in self.results[1:]) else "unknown"
        if self._overlap == "proved" or (last.id == "identical" and not any(self.gaps)):
            return last.id
        return "different" if self._overlap == "refuted" else "unknown"

    @property
    def counterexample(self) -> Any:
        """For measures that differ, the smallest pair of tables that they order differently."""
        return self.same_ranking.counterexample if self.relation == "different" and not self.vacuous else None

    @cached_property
    def _conversion(self) -> Conversion | None:
        return self._converted((0, 1))

    def _converted(self, sources: tuple[int, ...]) -> Conversion | None:
        clock, calls = Clock(self.timeout), (f(P), g(P))
        terms = [measure.term for measure in self.measures]
        for phi, source in _until(clock, maps.guesses(terms, self._setting)):
            image = maps.of(phi, calls[source])
            statement = Statement(all_of(defined(image), equal(calls[1 - source], image)))
            definition = Property("map", "one is a function of the other", (statement,))
            (claim,) = self._examiner.claims(definition)
            if source not in sources or decide(claim, self.over, clock, (SMALL,), least=False).counterexample:
                continue
            if outcome := self._by(partial(transfer.identity, terms), claim, clock):
                return Conversion(phi, source, Result(self.measures, definition, (outcome,)))
        return None

    @property
    def map(self) -> Conversion | None:
        """The monotone map from one to the other, if they rank alike or in reverse and it is simple."""
        if self.relation not in ("same-ranking", "reversed-ranking"):
            return None
        is_costly = self._brief and maps.root_depth(self.measures[0].term) > 1
        return vars(self).get("_conversion") if is_costly else self._conversion

    def _by(
        self, plan: Callable[[Search, Sequent], Step | None], claim: Claim, clock: Clock, scope: str = "real"
    ) -> Verdict | None:
        for points in dict.fromkeys((scope, self.over)):
            if proof := transfer.checked(plan, claim.sequent(points), clock):
                return Verdict(claim, self.over, Theorem(claim.sequent(points), proof), points)
        return None

    def _scope(self, direction: int) -> str:
        """The widest points worth a proof. A map with M and N in it may turn over on tiny tables."""
        tiny = (fingerprint.values(measure.term, self._setting, 2**-12) for measure in self.measures)
        first, second = (fingerprint.order(values, fingerprint.pairs()) for values in tiny)
        return self.over if first.clashes(second, direction).any() else "real"

    def _by_map(self, direction: int) -> Iterator[Plan]:
        def plan(phi: Term, source: int, identity: Result) -> Plan:
            terms = self.measures[source].term, self.measures[1 - source].term
            return partial(transfer.through, *terms, phi, direction, _link(identity.verdicts[0]))

        if self.identical.verdict == "proved":
            yield plan(maps.X, 1, self.identical)
        elif found := self._conversion:
            yield plan(*found)
            if inverse := self._converted((1 - found.source,)):
                yield plan(*inverse)

    def _thirds(self) -> Iterator[Comparison]:
        """Comparisons of f with measures that may lie between the two: its matches, and what each wraps."""
        yield from self._known
        for measure in self.measures:
            *_, (core, _) = maps.cores(measure.term)
            if core.free & {P.m, P.n} and all(core is not own.term for own in self.measures):
                yield _between(self.measures[0], Measure(core, "confusion"), self.over, self.timeout)

    def _may_bridge(self, near: Comparison) -> bool:
        """Whether the third measure has a value on each table of the sample that f and g both have one on."""
        first, second, third = (
            fingerprint.has_value(x.term, self._setting) for x in (*self.measures, near.measures[1])
        )
        return not (first & second & ~third).any()

    def _by_third(
        self, direction: int, link: Callable[[Comparison, int], Link | None], thirds: Iterable[Comparison]
    ) -> Iterator[Plan]:
        for near in islice(filter(self._may_bridge, thirds), MAX_THIRDS):
            far = _between(near.measures[1], self.measures[1], self.over, self.timeout)
            way = next((way for way in (1, -1) if near._link_within(way)), 0)
            if way and (second := link(far, way * direction)) and (first := link(near, way)):
                terms = (*(x.term for x in near.measures), self.measures[1].term)
                yield partial(transfer.chained, (first, second), terms)

    def _plans(self, direction: int, link: Callable[[Comparison, int], Link | None]) -> Iterator[Plan]:
        """A proof through the map reads best, but maps are hard to follow from a large irrational formula."""
        own = self.measures[0].term
        simpler = [c for c in self._known if not is_rational(own) and c.measures[1].term.order < own.order]
        yield from self._by_third(direction, link, simpler)
        yield from self._by_map(direction)
        yield from self._by_third(direction, link, (c for c in self._thirds() if c not in simpler))

    def _planned(self, direction: int, plans: Iterator[Plan]) -> Verdict | None:
        """A small counterexample, or a proof by one of the plans, if there is one."""
        (claim,), known = self._examiner.claims(_RANKINGS[direction]), self._examiner.known
        clock = Clock(self.timeout)
        if claim not in known and (early := decide(claim, self.over, clock, (SMALL,))).counterexample:
            known[claim] = early
        while claim not in known and clock.left > 0 and (plan := next(plans, None)):
            if outcome := self._by(partial(plan, TO_SECOND), claim, clock, self._scope(direction)):
                known[claim] = outcome
        return known.get(claim)

    def _ranking(self, direction: int) -> Result:
        self._planned(direction, self._plans(direction, Comparison._link_within))
        return self._verdict(_RANKINGS[direction])

    def _verdict(self, definition: Property) -> Result:
        (claim,), known = self._examiner.claims(definition), self._examiner.known
        if self._brief and claim not in known:
            known[claim] = decide(claim, self.over, Clock(self.timeout), QUICK, least=False)
        return self._examiner.verdict(definition)

    def _link_within(self, direction: int) -> Link | None:
        return _link(self._planned(direction, self._by_map(direction)))

    def _link_across(self, direction: int) -> Link | None:
        found = self._across(direction, "real", self._by_map(direction))
        return (found.claim, found.proof) if found.claim and found.proof else None

    def _across(self, direction: int, scope: str, plans: Iterator[Plan]) -> Across:
        return across(self._at_one_table, direction, scope, plans, Clock(self.timeout))

    @cached_property
    def across_domains(self) -> Across | None:
        """For measures that rank alike or in reverse: whether that holds of any two tables at all."""
        if (direction := DIRECTIONS.get(self.relation)) is None:
            return None
        plans = self._plans(direction, Comparison._link_across)
        return self._across(direction, self.results[-1].scope or self.over, plans)

    def _covering(self, side: int) -> Property:
        own, other = (conjuncts(defined(self.measures[i].term)) for i in (side, 1 - side))
        needs = all_of(*(need for need in other if need not in own))
        return Property(
            "covered", "the other is defined too", (Statement(needs, _has_values((f, g)[side](P))),)
        )

    def covered(self, side: int) -> Result:
        """The verdict on whether the other measure is defined wherever f (side 0) or g (side 1) is."""
        return self._examiner.verdict(self._covering(side))

    def _on_one_class(self, definition: Property) -> Result:
        """With one column put to zero in the formulas, it is a claim about the other column of any table."""
        (claim,), outcomes = self._examiner.claims(definition), []
        over = "real" if self.over == "real" else "whole"  # with one class, no dual has a point to add
        for column in ((P.M, P.m), (P.N, P.n)):
            empty = dict.fromkeys(column, ZERO)
            needs = claim.statement.conclusion
            statement = Statement(
                needs if definition is IDENTICAL else substitute(needs, empty), claim.statement.hypotheses
            )
            formulas = tuple(substitute(formula, empty) for formula in claim.formulas)
            outcome = decide(Claim(statement, formulas, TRUE, claim.ranges), over, Clock(self.timeout))
            if found := outcome.counterexample:
                outcome = Verdict(claim, over, counterexample={**found, **dict.fromkeys(column, 0)})
            outcomes.append(outcome)
        return Result(self.measures, definition, tuple(outcomes))

    @cached_property
    def one_class(self) -> OneClass:
        identical = self._on_one_class(IDENTICAL) if self.relation == "identical" else None
        return OneClass(
            identical, (self._on_one_class(self._covering(0)), self._on_one_class(self._covering(1)))
        )

    def _gap(self, side: int) -> Gap | None:
        own, other = self.measures[side], self.measures[1 - side]
        missing = undefined_where(other, self.over)
        if missing is None or (result := self.covered(side)).verdict == "proved":
            return None
        if missing.op == "or":  # some of its cases may be one-class tables
            tables = Claim(Statement(TRUE), (), TRUE, self._examiner.ranges).sequent(self.over)
            cases = [c for c in missing.args if defined(c) is not TRUE or not tables.entails(negation(c))]
            missing = any_of(*cases) if cases else missing
        own_gaps = undefined_where(own, self.over)
        provisos = () if own_gaps is None else conjuncts(negation(own_gaps))
        there = Claim(Statement(TRUE), (), missing, self._examiner.ranges).sequent(self.over)
        needed = (c for c in provisos if not is_proved(there.show(c), Clock(self.timeout), transfer.STEPS))
        return Gap(all_of(missing, *needed), result)

    @cached_property
    def gaps(self) -> tuple[Gap | None, Gap | None]:
        """Where only f is defined, and only g, of tables with both classes. None is a proof of nowhere."""
        return self._gap(0), self._gap(1)

    def to_dict(self, one_class: bool = True) -> dict[str, Any]:
        found: dict[str, Any] = {"relation": self.relation}
        found |= {key: summary(x) for key, x in zip("fg", self.measures, strict=True)} | {"over": self.over}
        found["tables"] = BOTH_CLASSES
        if self.across_domains:
            found |= {"scope": self.results[-1].scope, "checked_by": self.results[-1].checked_by}
            found["map"] = self.map and self.map.text()
            found["across_domains"] = self.across_domains.to_dict()
        found |= {"vacuous": True} if self.vacuous else {}
        found |= {"counterexample": self.counterexample.to_dict()} if self.counterexample else {}
        for key, gap in zip(("only_f_defined", "only_g_defined"), self.gaps, strict=True):
            found[key] = gap and gap.to_dict(spelling(self.measures[0].notation))
        found |= {"one_class": self.one_class.to_dict()} if one_class else {}
        return found | {"results": [result.to_dict() for result in self.results]}


@lru_cache(64)
def _between(first: Measure, second: Measure, over: str, timeout: float) -> Comparison:
    """One step of a proof through a third measure. The claims within and across domains share its map."""
    return Comparison(first, second, over, timeout)


def summary(measure: Measure) -> dict[str, Any]:
    """A measure, as JSON names it."""
    found = {"formula": to_text(measure.term, spelling(measure.notation))}
    found |= {"name": measure.name} if measure.name else {}
    return found | ({"parameters": params} if (params := measure.to_dict()["params"]) else {})


def compare(first: Any, second: Any, over: str = "whole", timeout: float | None = 10, **options: Any) -> Any:
    """Prove that two measures are identical, rank alike or rank in reverse, or show where they disagree.

    Each is whatever `Measure` accepts, with `options` (notation, params, undefined) shared between them.
    `timeout` is in seconds, for each claim. One of the two may be a Python function of the counts, which
    is then tested against the formula to within a relative `tolerance`.
    """
    over, seconds = valid_over(over), valid_timeout(timeout)
    if _is_code(first) or _is_code(second):
        from .implementation import audit

        if _is_code(first) and _is_code(second):
            raise InputError("one of the two must be a formula: a function is tested against exact values")
        return audit(*((second, first) if _is_code(first) else (first, second)), seconds, **options)
    one, other = several((first, second), **options)
    comparison = Comparison(one, other, over, seconds)
    _ = comparison.relation  # so that the wait, and any error, come here
    return comparison


def _is_code(source: Any) -> bool:
    return callable(source) and not isinstance(source, Measure) and not hasattr(source, "free_symbols")
