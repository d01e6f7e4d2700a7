"""The exact set of values of a family's one parameter for which a property holds.

The prover is asked about what is left of the range. Each counterexample that it finds is solved for every
value at which it fails, those values are taken out, and it is asked again.

A proof also covers values at which the property has no instance. The same search tells those apart: it is
run on the claim that there is none, whose counterexamples are instances.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import islice, pairwise, product
from operator import add
from typing import Any, NamedTuple

from ...display import Displayed
from ...errors import InputError
from ...kernel.exact import Evaluation, approximate
from ...kernel.terms import (
    Operand,
    Rational,
    Term,
    all_of,
    as_term,
    conjuncts,
    defined,
    negation,
    num,
    substitute,
)
from ...prover.budget import Clock
from ...prover.decide import FULL, SHORTLISTING, Schedule
from ...prover.examiner import Examiner
from ...prover.report import Report, check, valid_timeout
from ...prover.results import Instance, Result
from ...prover.sweep import fails
from ...syntax.printing import to_text
from ...theory.claims import Claim, frame
from ...theory.measure import DefinedNowhere, Measure
from ...theory.points import json_number
from ...theory.statements import Property, Statement
from ...theory.tables import P
from ..likeness.comparison import summary
from ..local import TOO_HARD
from .intervals import LARGE, Interval, Region, common, solve, union, without

MAX_ROUNDS, MAX_RAYS = 16, 600
PLAIN_ROUNDS = 2  # with single tables, which are easier to check than growing ones
MAX_LONE = 4  # counterexamples that refute only isolated values
SHARE = 0.8  # of the time, for the property; the rest is kept for finding its instances
Values = dict[Term, Term]


def _json(x: Operand | None) -> int | str | None:
    return None if x is None else to_text(x) if isinstance(x, Term) else json_number(x)


def written(region: Region, name: str) -> str:
    """A set of values as a condition, such as 1/2 < p < 1."""

    def part(interval: Interval) -> str:
        low, high = (_json(end) for end in interval[:2])
        below, above = ("<=" if closed else "<" for closed in interval[2:])
        if interval.is_point:
            return f"{name} = {low}"
        if high is None:
            return f"any {name}" if low is None else f"{name} {below.replace('<', '>')} {low}"
        return f"{'' if low is None else f'{low} {below} '}{name} {above} {high}"

    return " or ".join(map(part, region)) or f"no {name}"


def _listed(region: Region) -> list[dict[str, Any]]:
    return [i._asdict() | {"low": _json(i.low), "high": _json(i.high)} for i in region]


class Witness(NamedTuple):
    """One instance of a statement, which fails for each value in a region.

    If it is written in j, then for each such value it fails once the whole number j is large enough.
    """

    claim: Claim
    values: Values
    region: Region

    @property
    def grows(self) -> bool:
        return any(LARGE in value.free for value in self.values.values())

    def to_dict(self) -> dict[str, Any]:
        def shown(v: Term) -> int | str | None:
            return _json(self.values[v] if self.values[v].free else self.values[v].value)

        statement = self.claim.statement
        found: dict[str, Any] = {"M": shown(P.M), "N": shown(P.N)}
        found["points"] = [[shown(point.m), shown(point.n)] for point in statement.points]
        found |= {v.value: shown(v) for v in statement.space.scales}
        return found | ({"for_large": "j"} if self.grows else {}) | {"fails_on": _listed(self.region)}


class Piece(NamedTuple):
    """A point or an interval, and the property's proof for the members of the family there."""

    interval: Interval
    result: Result


@dataclass(frozen=True, repr=False)
class ParameterSet(Displayed):
    """The declared range, split into where one property holds, fails, has no instance, and is unknown."""

    topic = "families"
    measure: Measure
    definition: Property
    proofs: tuple[Piece, ...]
    witnesses: tuple[Witness, ...]
    vacuous: Region
    unknown: Region

    @property
    def id(self) -> str:
        return self.definition.id

    @property
    def parameter(self) -> str:
        return self.measure.parameters[0].value[1:]

    @property
    def holds(self) -> Region:
        return union(*((piece.interval,) for piece in self.proofs))

    @property
    def fails(self) -> Region:
        return union(*(witness.region for witness in self.witnesses))

    @property
    def exact(self) -> bool:
        return not self.unknown

    def to_dict(self) -> dict[str, Any]:
        regions = {"holds": self.holds, "fails": self.fails, "vacuous": self.vacuous, "unknown": self.unknown}
        found: dict[str, Any] = {"property": self.id, "parameter": self.parameter, "exact": self.exact}
        found |= {f"{key}_for": written(r, self.parameter) if r else None for key, r in regions.items()}
        found["intervals"] = {key: _listed(region) for key, region in regions.items()}
        found["proofs"] = [{"for": written((i,), self.parameter)} | r.to_dict() for i, r in self.proofs]
        return found | {"counterexamples": [witness.to_dict() for witness in self.witnesses]}


@dataclass(frozen=True, repr=False)
class ParameterSets(Displayed):
    """A sequence of parameter sets, which may also be looked up by property id."""

    topic = "families"
    report: Report  # on the whole range
    sets: tuple[ParameterSet, ...]

    def __iter__(self) -> Iterator[ParameterSet]:
        return iter(self.sets)

    def __len__(self) -> int:
        return len(self.sets)

    def __getitem__(self, id: str | int) -> ParameterSet:
        return next(found for found in self.sets if found.definition is self.report[id].definition)

    def to_dict(self) -> dict[str, Any]:
        return summary(self.report.measure) | {
            "over": self.report.over,
            "results": [s.to_dict() for s in self],
        }


def _failure(claim: Claim, values: Values) -> Term:
    """The condition on the parameter under which an instance refutes a claim."""
    sequent = claim.sequent("real")
    parts = (*frame(claim.statement), *sequent.hypotheses, negation(sequent.goal))
    return substitute(all_of(*(all_of(defined(part), part) for part in parts)), values)


def _rays(found: Instance) -> Iterator[Values]:
    """The instance with some of its gaps, such as M - m or m - m', and of s, t and k, grown as j or j^2."""
    statement, at = found.claim.statement, found.assignment
    axes = [[P.M, *(p.m for p in statement.points)], [P.N, *(p.n for p in statement.points)]]
    axes += [[v] for v in statement.space.scales]
    gaps = [
        (i, a, b) for i, axis in enumerate(axes) for a, b in pairwise(sorted({0, *(at[v] for v in axis)}))
    ]
    for powers in sorted(product(range(3), repeat=len(gaps)), key=lambda powers: (max(powers), sum(powers))):
        for in_ratio in (False, True) if 1 in powers else ():  # an equation may need the gaps' ratios kept
            sizes = [
                (b - a if in_ratio or not k else 1, k) for (_, a, b), k in zip(gaps, powers, strict=True)
            ]
            yield {
                v: _in_j(
                    [size for size, (on, _, b) in zip(sizes, gaps, strict=True) if on == i and b <= at[v]]
                )
                for i, axis in enumerate(axes)
                for v in axis
            }


def _in_j(monomials: list[tuple[Rational, int]]) -> Term:
    c = [sum(size for size, k in monomials if k == power) for power in range(3)]
    parts = [x if size == 1 else size * x for size, x in ((c[2], LARGE**2), (c[1], LARGE)) if size]
    parts += [num(c[0])] if c[0] or not parts else []
    return reduce(add, parts)


def _probes(region: Region) -> list[Operand]:
    """Values close to the ends of each interval, which a finite number of tables is least likely to reach."""
    found: list[Operand] = []
    for part in (part for part in region if not part.is_point):
        for end, way in ((part.low, 1), (part.high, -1)):
            found.append(-way * 10**6 if end is None else end + Fraction(way, 10**6))
    return [x for x in found if any(x in part for part in region)]


def _no_instance(definition: Property) -> Property:
    """Each statement, made false at every one of its instances. It mentions the same tables and values."""
    statements = (
        Statement(all_of(P.M < 0, s.conclusion), (*s.hypotheses, *conjuncts(defined(s.conclusion))))
        for s in definition.statements
    )
    return definition._replace(statements=tuple(statements))


class _Search:
    """Splits a region into where a property is proved, where it is refuted, and what stays open."""

    def __init__(
        self, report: Report, definition: Property, region: Region, clock: Clock, methods: Schedule = FULL
    ) -> None:
        self.report, self.definition, self.range = report, definition, region
        self.clock, self.methods = clock, methods
        (self.x,) = report.measure.parameters
        self.proofs: list[Piece] = []
        self.witnesses: list[Witness] = []
        self.undefined: Region = ()  # where a member has no value at all

    def examine(self, piece: Interval) -> Result | None:
        """The verdict on the members in one piece. None if they are defined nowhere, or cannot be made."""
        report, name = self.report, self.x.value[1:]
        # A member has values wherever a convention gives it some, even if the formula gives it none.
        source = report.measure if report.measure.to_dict()["undefined"] is None else report.measure.term
        try:
            params = written((piece,), name).removeprefix("any ")
            member = Measure(source, report.measure.notation, params=params)
        except DefinedNowhere:
            self.undefined = union(self.undefined, (piece,))
            return None
        except InputError:
            return None
        fixed = {self.x: as_term(piece.sample())} if piece.is_point else {}
        condition = substitute(report.condition, fixed)
        examiner = Examiner(member, over=report.over, condition=condition, schedule=self.methods)
        definition = self.definition  # a user's own property may mention the parameter
        statements = tuple(
            Statement(substitute(s.conclusion, fixed), tuple(substitute(h, fixed) for h in s.hypotheses))
            for s in definition.statements
        )
        return examiner.verdict(definition._replace(statements=statements), self.clock)

    def witness(self, claim: Claim, values: Values) -> Witness | None:
        with suppress(*TOO_HARD):
            found = Witness(claim, values, solve(_failure(claim, values), self.x, self.range))
            return found if all(self.is_confirmed(found, part.sample()) for part in found.region) else None
        return None

    def is_confirmed(
        self, witness: Witness, value: Operand, sizes: tuple[int, ...] = (10**3, 10**60)
    ) -> bool:
        """A second opinion, from the kernel's own arithmetic, at one value from each interval."""
        for j in sizes if witness.grows else (1,):
            at = Evaluation({LARGE: j})
            instance = {v: at.value(term) for v, term in witness.values.items()} | {self.x: value}
            if fails(witness.claim, instance, self.report.over):  # type: ignore[arg-type]
                return True
        return False

    def refute(self, piece: Interval, verdict: Result, found: Instance, rays: bool) -> Witness:
        """The witness made from this counterexample that leaves the least of the piece."""
        general = self.definition.statements[verdict.definition.statements.index(found.claim.statement)]
        claim = Claim(general, (self.report.measure.term,), self.report.condition)
        value = found.assignment.get(self.x, piece.sample())
        values = {
            v: num(x)
            for v, x in found.assignment.items()
            if v in claim.statement.variables and v is not self.x
        }
        best = self.witness(claim, values) or Witness(claim, values, (Interval(value, value, True, True),))
        whole = self.report.over == "real" or all(x.value.denominator == 1 for x in values.values())
        probes = _probes(without((piece,), best.region)) if rays and whole else []
        for ray in islice(_rays(found), MAX_RAYS):
            if self.clock.left <= 0 or not probes:
                break
            if any(self.is_confirmed(Witness(claim, ray, ()), x, (10**60,)) for x in probes):
                other = self.witness(claim, ray)
                if other and not without(common((piece,), best.region), other.region):
                    best, probes = other, _probes(without((piece,), other.region))
        return best

    def step(self, piece: Interval, verdict: Result | None, rays: bool) -> Region:
        """Take in a verdict on a piece. Returns the values that need not be asked about again."""
        if verdict and verdict.counterexample:
            self.witnesses.append(self.refute(piece, verdict, verdict.counterexample, rays))
            return self.witnesses[-1].region
        if verdict and verdict.verdict == "proved":
            self.proofs.append(Piece(piece, verdict))
        return (piece,)

    def run(self, whole: Result | None = None) -> _Search:
        """`whole` is the verdict on all of the region, if that is known."""
        left = self.open if self.witnesses else self.range
        if whole and whole.verdict == "proved":
            self.proofs, left = [Piece(piece, whole) for piece in left], ()
        elif whole and (found := whole.counterexample) is not None:
            piece = next(piece for piece in left if found.assignment[self.x] in piece)
            left = without(left, self.step(piece, whole, rays=False))
        for turn in range(0 if whole and whole.verdict == "unknown" else MAX_ROUNDS):
            lone = sum(all(part.is_point for part in witness.region) for witness in self.witnesses)
            if left and lone < MAX_LONE and self.clock.left > 0:
                piece = left[turn % len(left)]
                left = without(left, self.step(piece, self.examine(piece), turn >= PLAIN_ROUNDS))
        for piece in self.open:  # what is still open may hold a simple threshold
            for part in () if piece.is_point else piece.cut():
                if self.clock.left > 0 and common((part,), self.open):
                    self.step(part, self.examine(part), rays=True)
        return self

    @property
    def proved(self) -> Region:
        return union(self.undefined, *((piece.interval,) for piece in self.proofs))

    @property
    def refuted(self) -> Region:
        return union(*(witness.region for witness in self.witnesses))

    @property
    def open(self) -> Region:
        return without(self.range, union(self.proved, self.refuted))


def _parameter_set(report: Report, whole: Result, declared: Region, seconds: float) -> ParameterSet:
    clock = Clock(seconds)
    found = _Search(report, whole.definition, declared, Clock(SHARE * seconds)).run(whole)
    unrefuted = without(declared, found.refuted)
    # These methods leave z3 out, so that the kernel vouches for each value that is said to have no instance.
    empty = _Search(report, _no_instance(whole.definition), unrefuted, clock, SHORTLISTING)
    for claim, values, _ in found.witnesses[:1] if unrefuted else ():  # often an instance for every value
        statement = empty.definition.statements[whole.definition.statements.index(claim.statement)]
        empty.witnesses += filter(None, [empty.witness(claim._replace(statement=statement), values)])
    vacuous = unrefuted if whole.vacuous else union(found.undefined, empty.run().proved)
    inhabited = empty.refuted
    proofs = [Piece(part, result) for i, result in found.proofs for part in common((i,), inhabited)]
    proofs.sort(key=lambda proof: approximate(proof.interval.sample()))
    unknown = without(unrefuted, union(vacuous, *((proof.interval,) for proof in proofs)))
    witnesses = _fewest(found.witnesses)
    return ParameterSet(report.measure, whole.definition, tuple(proofs), witnesses, vacuous, unknown)


def _fewest(witnesses: list[Witness]) -> tuple[Witness, ...]:
    """Drop each that adds nothing to the others, the more intricate first."""
    kept = list(witnesses)
    for i in reversed(range(len(kept))):
        if not without(kept[i].region, union(*(w.region for w in kept[:i] + kept[i + 1 :]))):
            del kept[i]
    return tuple(kept)


def refine(report: Report, timeout: float | None = 10) -> ParameterSets:
    """The parameter sets behind a report on a family with one parameter."""
    _require_one_parameter(report.measure)
    seconds, ranges = valid_timeout(timeout), report.measure.ranges
    try:
        declared = solve(all_of(defined(ranges), ranges), report.measure.parameters[0])
    except TOO_HARD:
        raise InputError("the ends of the parameter's range must be explicit numbers, as in 0<p<1") from None
    return ParameterSets(report, tuple(_parameter_set(report, r, declared, seconds) for r in report))


class FamilyReport(Displayed):
    """A report on a family with one parameter, which also says where each refuted property does hold.

    `shown` is the report itself, or whatever else presents it.
    """

    topic = "families"

    def __init__(self, report: Report, shown: Any, timeout: float = 10) -> None:
        refuted = replace(report, results=tuple(r for r in report if r.verdict == "refuted"))
        self.shown, self.sets = shown, refine(refuted, timeout).sets

    def to_dict(self) -> dict[str, Any]:
        found, sets = self.shown.to_dict(), {s.id: {"parameter_set": s.to_dict()} for s in self.sets}
        return found | {"results": [result | sets.get(result["property"], {}) for result in found["results"]]}


def _require_one_parameter(measure: Measure) -> None:
    names = [v.value[1:] for v in measure.parameters]
    if not names:
        raise InputError('the measure has no free parameter: declare one with its range, such as "0<p<1"')
    if len(names) > 1:
        raise InputError(
            f"a set of values is found for one parameter at a time, and this has {', '.join(names)}:"
            f' give the others values, such as "{names[-1]}=1"'
        )


def parameter_sets(
    measure: Any,
    properties: Iterable[str | Property] | str | None = None,
    over: str = "whole",
    timeout: float | None = 10,
    *,
    sets: Iterable[str] | str = (),
    assume: str | None = None,
    **options: Any,
) -> ParameterSets:
    """For each property, the values of the one parameter for which it holds. Arguments are as for `check`."""
    measure = Measure(measure, **options)
    _require_one_parameter(measure)
    return refine(
        check(measure, properties, over, timeout, sets=sets, assume=assume, near_misses=False), timeout
    )
