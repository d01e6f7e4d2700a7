"""`compare`: whether two measures are identical, rank alike or rank in reverse, where both are defined."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from ...certificate.solver import is_algebraic
from ...display import Displayed
from ...engine.budget import Clock, OutOfTime, collector_at_rest
from ...engine.decide import (
    BRIEF,
    FULL,
    PROOF,
    QUICK,
    RANDOM,
    SMALL,
    Schedule,
    decide,
    follows,
    monotone_map,
    searching,
)
from ...engine.examiner import Examiner
from ...engine.results import Instance, Result, assume_key, spelling
from ...engine.tactics import monotone_maps
from ...engine.tactics.rankings import BOTH_CLASSES, SAME_VALUE, Conversion, functions, ranking
from ...engine.tactics.transfer import STEPS
from ...engine.verdict import Verdict
from ...errors import InputError
from ...kernel.terms import FALSE, TRUE, Term, all_of, any_of, conjuncts, defined, equal, negation
from ...library.matrix_catalogue import published
from ...library.matrix_measure import is_asked_of_matrices
from ...library.measure import Measure, several
from ...logic.claims import Claim
from ...logic.points import json_number
from ...logic.spaces import DOMAIN, ONE_TABLE, tables, valid_over
from ...logic.statements import Property, Statement, f, g, has_value
from ...logic.tables import P, Q
from ...syntax.printing import to_text
from ..gaps import undefined_where
from ..report import assumed, valid_timeout
from .inequalities import INEQUALITIES

IDENTICAL = Property("identical", "the two have the same value", (SAME_VALUE,))
SAME_RANKING = Property("same-ranking", "the two rank each domain alike", (ranking(DOMAIN, 1),))
REVERSED_RANKING = Property(
    "reversed-ranking", "the two rank each domain in opposite orders", (ranking(DOMAIN, -1),)
)
_APART = Property(
    "apart",
    "both are defined at no more than one point of a domain",
    (
        Statement(
            all_of(equal(P.m, Q.m), equal(P.n, Q.n)), tuple(has_value(h(x)) for x in (P, Q) for h in (f, g))
        ),
    ),
)
DIRECTIONS = {"identical": 1, "same-ranking": 1, "reversed-ranking": -1}


def _on_one_class(definition: Property) -> Property:
    (one,) = definition.statements
    cases = (Statement(one.conclusion, (equal(empty, 0), *one.hypotheses), ONE_TABLE) for empty in (P.M, P.N))
    return definition._replace(statements=tuple(cases))


def _status(result: Result) -> dict[str, Any]:
    return {"verdict": result.verdict} | ({"checked_by": result.checked_by} if result.checked_by else {})


def _tables(found: Instance) -> list[dict[str, Any]]:
    tables: Any = found.tables  # the counts are rational
    return [dict(zip("MNmn", map(json_number, table), strict=True)) for table in tables]


def _parameters(found: Instance) -> dict[str, Any]:
    return {"parameters": found.to_dict()["parameters"]} if found.parameters else {}


def _one_class_dict(result: Result) -> dict[str, Any]:
    if (found := result.counterexample) is None:
        return _status(result)
    ((M, N, *point),) = (table.values() for table in _tables(found))
    return _status(result) | {"counterexample": {"M": M, "N": N, "points": [point]} | _parameters(found)}


def _across_dict(result: Result) -> dict[str, Any]:
    found = result.counterexample
    return _status(result) | ({} if found is None else {"tables": _tables(found)} | _parameters(found))


class Gap(NamedTuple):
    """Where one measure has a value and the other has none. `result` is that there is no such table."""

    where: Term
    result: Result

    def to_dict(self, notation: str) -> dict[str, Any]:
        example = self.result.counterexample
        return {"where": to_text(self.where, notation), "example": example and example.to_dict()}


class Comparison(Displayed):
    """Two measures, f and g. It is true if they are proved to be identical, or to rank alike or in reverse.

    Each part of the answer is worked out when it is first asked for.
    """

    topic = "comparison"

    def __init__(
        self,
        first: Measure,
        second: Measure,
        over: str = "whole",
        timeout: float = 10,
        condition: Term = TRUE,
        lemmas: Sequence[Verdict] = (),
        brief: bool = False,
    ) -> None:
        """`lemmas` are proved matches of the first measure with others, through which a proof may go.

        With `brief`, the prover's slow methods are left out, and a counterexample need not be the smallest.
        """
        self.measures, self.over, self.timeout, self.condition = (first, second), over, timeout, condition
        self._lemmas, self._brief = lemmas, brief
        self._claim = Claim(
            SAME_VALUE, (first.term, second.term), condition, all_of(first.ranges, second.ranges)
        )
        self._functions = functions(self._claim, over)

    def __bool__(self) -> bool:
        return self.relation in DIRECTIONS

    def _decided(
        self, definition: Property, schedule: Schedule = FULL, least: bool = True, among: Term = TRUE
    ) -> Result:
        if definition.statements[0].conclusion is TRUE:  # so there is nothing to search for
            schedule, least = (PROOF,), False
        options: dict[str, Any] = {"condition": all_of(among, self.condition), "timeout": self.timeout}
        examiner = Examiner(*self.measures, over=self.over, schedule=schedule, least=least, **options)
        return replace(examiner.verdict(definition), condition=self.condition)

    def _on_free_tables(self, definition: Property, *options: Any) -> Result:
        """Free tables are whole or real, so only a proof over the reals covers the integral points."""
        found = self._decided(definition, *options)
        unknown = (Verdict(verdict.claim, self.over) for verdict in found.verdicts)
        return Result(self.measures, definition, tuple(unknown)) if found.scope == "integral" else found

    def _related(self, definition: Property) -> Result:
        schedule = (SMALL, monotone_map(self._lemmas), *(QUICK if self._brief else FULL))
        return self._decided(definition, schedule, least=not self._brief)

    @cached_property
    def identical(self) -> Result:
        return self._related(IDENTICAL)

    @cached_property
    def same_ranking(self) -> Result:
        return self._related(SAME_RANKING)

    @cached_property
    def reversed_ranking(self) -> Result:
        return self._related(REVERSED_RANKING)

    @cached_property
    def relations(self) -> tuple[Result, ...]:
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
        found = self._decided(_APART, least=False).verdict
        return {"refuted": "proved", "proved": "refuted"}.get(found, found)

    @property
    def vacuous(self) -> bool:
        """Whether a claim holds only because the two are hardly ever both defined."""
        return self.relations[-1].verdict == "proved" and self.relation == "different"

    @cached_property
    def relation(self) -> str:
        """identical, same-ranking, reversed-ranking, different or unknown."""
        last = self.relations[-1]
        if last.verdict != "proved":
            return "different" if all(r.verdict == "refuted" for r in self.relations[1:]) else "unknown"
        if self._overlap == "proved" or (last.id == "identical" and last.has_instance and not any(self.gaps)):
            return last.id
        return "different" if self._overlap == "refuted" else "unknown"

    @property
    def counterexample(self) -> Instance | None:
        """For measures that differ, the smallest pair of tables that they order differently."""
        return self.same_ranking.counterexample if self.relation == "different" and not self.vacuous else None

    @cached_property
    def map(self) -> Conversion | None:
        """The monotone map from one to the other, if they rank alike or in reverse and it is simple."""
        if self.relation not in ("same-ranking", "reversed-ranking"):
            return None
        if not (self._brief and monotone_maps.root_depth(self.measures[0].term) > 1):  # that is costly
            with suppress(OutOfTime), (clock := Clock(self.timeout)).running():
                return self._functions.conversion(clock)
        return self._functions.conversions.get((0, 1))

    @cached_property
    def map_identity(self) -> Result | None:
        """The verdict on the equation that `map` states."""
        if self.map is None:
            return None
        definition = Property("map", "one is a function of the other", (self.map.identity.claim.statement,))
        return Result(self.measures, definition, (self.map.identity,), self.condition)

    @cached_property
    def across_domains(self) -> Result | None:
        """Whether a ranking that is proved on each domain holds of any two tables with both classes."""
        if (direction := DIRECTIONS.get(self.relation)) is None:
            return None
        statement = ranking(tables("A", "B"), direction)
        definition = Property("across-domains", "the ranking holds of any two tables", (statement,))
        schedule = (SMALL, monotone_map((*self._lemmas, *self.identical.verdicts)), *QUICK, RANDOM)
        return self._on_free_tables(definition, schedule, not self._brief, BOTH_CLASSES)

    @cached_property
    def inequalities(self) -> tuple[Result, ...]:
        """Those that are proved on all tables where both are defined, of measures that are not identical."""
        asked = () if self.relations[0].verdict == "proved" else INEQUALITIES
        schedule = QUICK if is_algebraic(*self._claim.formulas) else BRIEF  # a search among logs is slow
        return tuple(filter(None, (self._on_free_tables(one, schedule, False) for one in asked)))

    def _covering(self, side: int) -> Property:
        own, other = (conjuncts(defined(self.measures[i].term)) for i in (side, 1 - side))
        needs = all_of(*(need for need in other if need not in own))
        return Property(
            "covered", "the other is defined too", (Statement(needs, (has_value((f, g)[side](P)),)),)
        )

    def covered(self, side: int) -> Result:
        """The verdict on whether the other measure is defined wherever f (side 0) or g (side 1) is."""
        return self._decided(self._covering(side))

    @cached_property
    def one_class(self) -> dict[str, Result]:
        """Verdicts on the tables with M = 0 or N = 0, which the relation leaves out."""
        asked = {"identical": IDENTICAL} if self.relation == "identical" else {}
        asked |= {"g_defined_where_f_is": self._covering(0), "f_defined_where_g_is": self._covering(1)}
        return {key: self._decided(_on_one_class(definition)) for key, definition in asked.items()}

    def _implies(self, given: Term, fact: Term, steps: int) -> bool:
        statement, clock = Statement(fact, conjuncts(given)), Clock(self.timeout)
        return follows(statement, self._claim.ranges, self.over, clock, searching(steps))

    def _gap(self, side: int) -> Gap | None:
        own, other = self.measures[side], self.measures[1 - side]
        missing = undefined_where(other, self.over)
        if missing is None or (result := self.covered(side)).verdict == "proved":
            return None
        if missing.op == "or":  # some of its cases may be one-class tables
            cases = [
                c
                for c in missing.args
                if defined(c) is not TRUE or not self._implies(self.condition, negation(c), 0)
            ]
            missing = any_of(*cases) if cases else missing
        own_gaps = undefined_where(own, self.over)
        provisos = () if own_gaps is None else conjuncts(negation(own_gaps))
        needed = (c for c in provisos if not self._implies(missing, c, STEPS))
        return Gap(all_of(missing, *needed), result)

    @cached_property
    def gaps(self) -> tuple[Gap | None, Gap | None]:
        """Where only f is defined, and only g, of tables with both classes. None is a proof of nowhere."""
        return self._gap(0), self._gap(1)

    @property
    def remarks(self) -> list[Result]:
        """The settled claims on the map, on other domains, and on where each measure is defined."""
        found = (self.map_identity, self.across_domains, *(gap.result for gap in self.gaps if gap))
        return [result for result in found if result is not None and result.verdict != "unknown"]

    @property
    def results(self) -> tuple[Result, ...]:
        """All that a certificate holds. The `relations` come last."""
        one_class = (result for result in self.one_class.values() if result.verdict != "unknown")
        return (*self.inequalities, *one_class, *self.remarks, *self.relations)

    def remarks_dict(self) -> dict[str, Any]:
        """The keys that a comparison shares with a match of `identify`."""
        found: dict[str, Any] = {}
        if self.across_domains is not None:
            found |= {"scope": self.relations[-1].scope, "checked_by": self.relations[-1].checked_by}
            found["map"] = self.map and self.map.text()
            found["across_domains"] = _across_dict(self.across_domains)
        found |= {"vacuous": True} if self.vacuous else {}
        found |= {"counterexample": self.counterexample.to_dict()} if self.counterexample else {}
        for key, gap in zip(("only_f_defined", "only_g_defined"), self.gaps, strict=True):
            found[key] = gap and gap.to_dict(spelling(self.measures[0].notation))
        return found

    @collector_at_rest()
    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"relation": self.relation}
        found |= {key: summary(x) for key, x in zip("fg", self.measures, strict=True)}
        found |= tables_dict(self.over, self.condition) | self.remarks_dict()
        found["inequalities"] = [
            {"statement": r.id, "scope": r.scope, "checked_by": r.checked_by} for r in self.inequalities
        ]
        found["one_class"] = {key: _one_class_dict(result) for key, result in self.one_class.items()}
        return found | {"results": [result.to_dict() for result in self.relations]}


def tables_dict(over: str, condition: Term) -> dict[str, Any]:
    """The tables that a relation speaks of, as JSON names them."""
    return {"over": over, "tables": to_text(BOTH_CLASSES, "naish")} | assume_key(condition)


def assumption(assume: str | Term | None, over: str, *measures: Measure) -> Term:
    """The user's condition, which must leave some table with both classes."""
    condition = assumed(assume, *measures)
    if condition is not TRUE:
        none = Claim(Statement(FALSE), (), condition, all_of(*(measure.ranges for measure in measures)))
        if decide(none, over, Clock(1), BRIEF, least=False).theorem:
            raise InputError(f"no table with both classes meets the assumption {to_text(condition)[:200]}")
    return condition


def summary(measure: Measure) -> dict[str, Any]:
    """A measure, as JSON names it."""
    found = {"formula": to_text(measure.term, spelling(measure.notation))}
    found |= {"name": measure.name} if measure.name else {}
    return found | ({"parameters": params} if (params := measure.to_dict()["params"]) else {})


def compare(
    first: Any,
    second: Any,
    over: str = "whole",
    timeout: float | None = 10,
    *,
    assume: str | Term | None = None,
    classes: int | str | None = None,
    **options: Any,
) -> Any:
    """Prove that two measures are identical, rank alike or rank in reverse, or show where they disagree.

    Each is whatever `Measure` accepts, with `options` (notation, params, undefined) shared between them.
    `assume` restricts every table. `timeout` is in seconds, for each claim. One of the two may be a Python
    function of the counts, which is then tested against the formula to within a relative `tolerance`.
    Measures on K classes are compared for every K unless `classes` gives one, and a function then takes a
    matrix, or `y_true, y_pred`.
    """
    over, seconds = valid_over(over), valid_timeout(timeout)
    if _is_code(first) and _is_code(second):
        raise InputError("one of the two must be a formula: a function is tested against exact values")
    first, second = (second, first) if _is_code(first) else (first, second)
    on_matrices = is_asked_of_matrices([first, second], classes, notation=options.get("notation"))
    if on_matrices or _is_of_labels(first, second):
        from ..classes import comparing, implementation

        examiner = comparing.MatrixExaminer(classes, over, seconds, assume)
        compared = implementation.audit if _is_code(second) else comparing.compare
        return compared(first, second, examiner, **options)
    if _is_code(second):
        from .implementation import audit

        return audit(first, second, seconds, assume, **options)
    one, other = several((first, second), **options)
    comparison = Comparison(one, other, over, seconds, assumption(assume, over, one, other))
    _ = comparison.relation  # so that the wait, and any error, come here
    return comparison


def _is_of_labels(name: Any, function: Any) -> bool:
    """Whether a name such as accuracy meets a function of labels or of a matrix."""
    if not (_is_code(function) and isinstance(name, str) and published(name)):
        return False
    from ..classes.implementation import takes_a_matrix

    return takes_a_matrix(function)


def _is_code(source: Any) -> bool:
    return callable(source) and not isinstance(source, Measure) and not hasattr(source, "free_symbols")
