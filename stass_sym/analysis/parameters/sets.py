"""The exact set of values of one parameter for which some claims hold.

The prover is asked about what is left of the range. Each counterexample that it finds is solved for every
value at which it fails, those values are taken out, and it is asked again.

A proof also covers values at which the claims have no instance. The same search tells those apart: it is
run on the claim that there is none, whose counterexamples are instances.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from ...calculation.local import TOO_HARD
from ...display import Displayed
from ...engine.budget import Clock
from ...engine.decide import FULL, SHORTLISTING, Schedule
from ...engine.examiner import Examiner
from ...engine.results import Instance, Result
from ...errors import InputError
from ...kernel.exact import approximate
from ...kernel.terms import Operand, Term, all_of, conjuncts, defined, num
from ...logic.claims import Claim
from ...logic.statements import Property, Statement
from .intervals import Interval, Region, common, listed, solve, union, without, written
from .witnesses import HUGE, Witness, member, rays

MAX_ROUNDS, MAX_RAYS = 16, 600
PLAIN_ROUNDS = 2  # with single tables, which are easier to check than growing ones
MAX_LONE = 4  # counterexamples that refute only isolated values
SHARE = 0.8  # of the time, for the property; the rest is kept for finding its instances


class Piece(NamedTuple):
    """A point or an interval, and a proof for the values there."""

    interval: Interval
    result: Result


@dataclass(frozen=True, repr=False)
class ParameterSet(Displayed):
    """The declared range, split into where a property or statement holds, fails, has no instance, and is
    unknown. It is true only if that holds on the whole range.
    """

    topic = "families"
    whole: Result  # the verdict on the range as a whole
    variable: Term
    proofs: tuple[Piece, ...]
    witnesses: tuple[Witness, ...]
    empty: tuple[Piece, ...]  # proofs that there is no instance
    unknown: Region

    def __bool__(self) -> bool:
        return not (self.witnesses or self.empty or self.unknown)

    @property
    def id(self) -> str:
        return self.whole.id

    @property
    def parameter(self) -> str:
        return self.variable.value[1:]

    @property
    def holds(self) -> Region:
        return _covered(self.proofs)

    @property
    def fails(self) -> Region:
        return _refuted(self.witnesses)

    @property
    def vacuous(self) -> Region:
        return _covered(self.empty)

    @property
    def exact(self) -> bool:
        return not self.unknown

    @property
    def rests_on(self) -> list[str]:
        """What the kernel has not checked: z3's word, and the solving of counterexamples for intervals."""
        on_z3 = any(result.checked_by == "z3" for _, result in (*self.proofs, *self.empty))
        return ["z3"] * on_z3 + ["solving"] * any(not part.is_point for part in self.fails)

    @property
    def results(self) -> list[Result]:
        """For a certificate: the proofs, and a counterexample at one value from each interval that fails."""
        over = self.whole.over
        samples = (w.at(self.variable, part.sample(), over) for w in self.witnesses for part in w.region)
        refuted = (
            Result(self.whole.measures, self.whole.definition, (verdict,))
            for verdict in samples
            if verdict and not verdict.claim.has_means  # a certificate's claims cannot hold a mean
        )
        return [*dict.fromkeys(result for _, result in (*self.proofs, *self.empty)), *refuted]

    def to_dict(self) -> dict[str, Any]:
        regions = {"holds": self.holds, "fails": self.fails, "vacuous": self.vacuous, "unknown": self.unknown}
        found: dict[str, Any] = {"property": self.id} | ({"negated": True} if self.whole.negated else {})
        found |= {"parameter": self.parameter, "exact": self.exact, "rests_on": self.rests_on}
        found |= {f"{key}_for": written(r, self.parameter) if r else None for key, r in regions.items()}
        found["intervals"] = {key: listed(region) for key, region in regions.items()}
        found["proofs"] = [{"for": written((i,), self.parameter)} | r.to_dict() for i, r in self.proofs]
        return found | {"counterexamples": [witness.to_dict() for witness in self.witnesses]}


def _covered(pieces: tuple[Piece, ...] | list[Piece]) -> Region:
    return union(*((piece.interval,) for piece in pieces))


def _refuted(witnesses: tuple[Witness, ...] | list[Witness]) -> Region:
    return union(*(witness.region for witness in witnesses))


def _claims(whole: Result, definition: Property) -> list[Claim]:
    return [whole.verdicts[0].claim._replace(statement=one) for one in definition.statements]


def parameters_of(result: Result) -> list[Term]:
    """Of its measures, its statements and its conditions."""
    return list(dict.fromkeys(x for claim in _claims(result, result.definition) for x in claim.parameters))


def _probes(region: Region) -> list[Operand]:
    """Values close to the ends of each interval, which a finite number of tables is least likely to reach."""
    found: list[Operand] = []
    for part in (part for part in region if not part.is_point):
        for end, way in ((part.low, 1), (part.high, -1)):
            found.append(-way * 10**6 if end is None else end + Fraction(way, 10**6))
    return [x for x in found if any(x in part for part in region)]


def _no_instance(statement: Statement) -> Statement:
    """The statement, made false at every one of its instances. It mentions the same tables and values."""
    return statement._replace(
        conclusion=all_of(statement.space.size < 0, statement.conclusion),
        hypotheses=(*statement.hypotheses, *conjuncts(defined(statement.conclusion))),
    )


class _Search:
    """Splits a region into where a property is proved, where it is refuted, and what stays open."""

    def __init__(
        self, whole: Result, definition: Property, region: Region, clock: Clock, schedule: Schedule = FULL
    ) -> None:
        self.definition, self.range, self.clock, self.over = definition, region, clock, whole.over
        self.claims, (self.x,) = _claims(whole, definition), parameters_of(whole)
        self.examiner = Examiner(
            *whole.measures, over=self.over, condition=whole.condition, schedule=schedule
        )
        self.proofs: list[Piece] = []
        self.witnesses: list[Witness] = []

    def claims_on(self, piece: Interval) -> list[Claim]:
        if piece.is_point:
            return [member(claim, self.x, piece.sample()) for claim in self.claims]
        return [claim._replace(ranges=piece.condition(self.x)) for claim in self.claims]

    def ask(self, piece: Interval, with_rays: bool) -> Region:
        """Returns the values that need not be asked about again."""
        result = self.examiner.verdict(self.definition, self.clock, claims := self.claims_on(piece))
        if (found := result.counterexample) is not None:
            return self.refute(piece, claims.index(found.claim), found, with_rays)
        if result.verdict == "proved":
            self.proofs.append(Piece(piece, result))
        return (piece,)

    def refute(self, piece: Interval, index: int, found: Instance, with_rays: bool) -> Region:
        """Keep the witness made from this counterexample that leaves the least of the piece."""
        claim, value = self.claims[index], found.assignment.get(self.x, piece.sample())
        values = {v: num(found.assignment[v]) for v in claim.statement.space.variables}
        lone = Witness(claim, values, (Interval(value, value, True, True),))
        best = lone.solved(self.x, self.range, self.over) or lone
        whole = self.over == "real" or all(x.value.denominator == 1 for x in values.values())
        probes = (
            _probes(without((piece,), best.region)) if with_rays and whole and not claim.has_means else []
        )
        for ray in islice(rays(claim.statement, values), MAX_RAYS if probes else 0):
            if self.clock.left <= 0 or not probes:
                break
            if any(Witness(claim, ray).at(self.x, x, self.over, (HUGE,)) for x in probes):
                other = Witness(claim, ray).solved(self.x, self.range, self.over)
                if other and not without(common((piece,), best.region), other.region):
                    best, probes = other, _probes(without((piece,), other.region))
        self.witnesses.append(best)
        return best.region

    def run(self, whole: Result | None = None) -> _Search:
        """`whole` is the verdict on all of the region, if that is known."""
        left, verdict = self.open, None if whole is None else whole.verdict
        if whole is not None and verdict == "proved":
            self.proofs, left = [Piece(piece, whole) for piece in left], ()
        elif whole is not None and (found := whole.counterexample) is not None and self.x in found.assignment:
            piece = next(piece for piece in left if found.assignment[self.x] in piece)
            left = without(left, self.refute(piece, self.claims.index(found.claim), found, False))
        for turn in range(0 if verdict == "unknown" else MAX_ROUNDS):
            lone = sum(all(part.is_point for part in witness.region) for witness in self.witnesses)
            if left and lone < MAX_LONE and self.clock.left > 0:
                left = without(left, self.ask(left[turn % len(left)], turn >= PLAIN_ROUNDS))
        for piece in self.open:  # what is still open may hold a simple threshold
            for part in () if piece.is_point else piece.cut():
                if self.clock.left > 0 and common((part,), self.open):
                    self.ask(part, with_rays=True)
        return self

    @property
    def refuted(self) -> Region:
        return _refuted(self.witnesses)

    @property
    def open(self) -> Region:
        return without(self.range, union(_covered(self.proofs), self.refuted))


def _fewest(witnesses: list[Witness]) -> tuple[Witness, ...]:
    """Drop each that adds nothing to the others, the more intricate first."""
    kept = list(witnesses)
    for i in reversed(range(len(kept))):
        if not without(kept[i].region, _refuted(kept[:i] + kept[i + 1 :])):
            del kept[i]
    return tuple(kept)


def parameter_set(whole: Result, seconds: float) -> ParameterSet:
    """From the verdict on the whole range of its one parameter."""
    clock, (x,), ranges = Clock(seconds), parameters_of(whole), whole.verdicts[0].claim.ranges
    whole = Result(whole.measures, whole.definition, whole.verdicts, whole.condition, negated=whole.negated)
    try:
        declared = solve(all_of(defined(ranges), ranges), x)
    except TOO_HARD:
        raise InputError("the ends of the parameter's range must be explicit numbers, as in 0<p<1") from None
    found = _Search(whole, whole.definition, declared, Clock(SHARE * seconds)).run(whole)
    unrefuted, empty = without(declared, found.refuted), [p for p in found.proofs if p.result.vacuous]
    none = whole.definition._replace(statements=tuple(map(_no_instance, whole.definition.statements)))
    # These methods leave z3 out, so that the kernel vouches for the values that they find no instance at.
    instances = _Search(whole, none, without(unrefuted, _covered(empty)), clock, SHORTLISTING)
    for witness in found.witnesses[:1] if instances.range else ():  # often an instance for every value
        witness = witness._replace(claim=instances.claims[found.claims.index(witness.claim)])
        instances.witnesses += filter(None, [witness.solved(x, instances.range, whole.over)])
    empty += instances.run().proofs
    proofs = [
        Piece(part, replace(result, verdicts=tuple(replace(v, has_instance=True) for v in result.verdicts)))
        for interval, result in found.proofs
        for part in common((interval,), instances.refuted)
    ]
    proofs.sort(key=lambda proof: approximate(proof.interval.sample()))
    unknown = without(unrefuted, _covered(empty + proofs))
    return ParameterSet(whole, x, tuple(proofs), _fewest(found.witnesses), tuple(empty), unknown)
