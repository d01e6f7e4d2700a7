"""`identify`: which published measures a formula is, ranks as or reverses, and which it comes nearest to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...calculation.local import TOO_HARD
from ...display import Displayed
from ...engine.budget import Clock, OutOfTime, collector_at_rest
from ...engine.decide import BRIEF, follows
from ...engine.results import Result
from ...engine.tactics import fingerprint
from ...engine.tactics.fingerprint import Order
from ...engine.verdict import Verdict
from ...errors import InputError
from ...kernel.terms import TRUE, Term, num, substitute
from ...library import catalogue
from ...library.matrix_measure import is_asked_of_matrices
from ...library.measure import Measure
from ...logic.spaces import valid_over
from ...logic.statements import Statement
from ...progress import counted
from ...syntax.printing import to_text
from ...syntax.reading import read
from ..report import valid_timeout
from .comparison import DIRECTIONS, Comparison, assumption, summary, tables_dict
from .exclusion import Family
from .members import Solution, members
from .samples import FIXED, Sample, sample_for

NEAREST = 3
SHARES = 3  # of the time, of which no claim may take more than one
MIN_PAIRS = 20  # of sampled tables, on which both must be defined to count as a match
MAX_RARE = 8  # entries that share fewer, if the prover is to be asked to rule them out
MAX_TIES = 5  # of one measure, that are looked at exactly
MAX_GUESSES = 4  # members of one family that go to the prover
CLOSE = 0.05  # of the pairs: an entry that clashes on more with each member of a grid is not solved for
VERY_CLOSE = 0.005  # on fewer, a member is looked for before the family is ruled out


class Match(NamedTuple):
    name: str  # a catalogue id
    comparison: Comparison  # of the user's measure, as f, with this one, as g
    parameters: dict[str, Term]  # of the member, if one of the two is a member of a family

    @property
    def relation(self) -> str:
        return self.comparison.relation

    def to_dict(self) -> dict[str, Any]:
        formula = summary(self.comparison.measures[1])["formula"]
        own: dict[str, Any] = {"name": self.name, "relation": self.relation, "formula": formula}
        if self.parameters:
            values = self.parameters.items()
            own["parameters"] = {k: str(v.value) if v.op == "num" else to_text(v) for k, v in values}
        return own | self.comparison.remarks_dict()


class Neighbour(NamedTuple):
    name: str
    agreement: float  # the share of the sampled pairs of tables that it orders as the measure does
    reversed: bool  # after being negated


@dataclass(frozen=True, repr=False)
class Identification(Displayed):
    """It is true if some entry of the catalogue is proved to match."""

    topic = "identification"
    measure: Measure
    over: str
    matches: tuple[Match, ...]
    members: tuple[Match, ...]  # of the user's family: each matches at some values of its parameters
    undecided: tuple[str, ...]  # neither matched nor ruled out
    nearest: tuple[Neighbour, ...]  # of the others
    searched: int  # catalogue entries
    condition: Term = TRUE  # on every table

    def __bool__(self) -> bool:
        return bool(self.matches)

    @property
    def results(self) -> list[Result]:
        """What a certificate holds: the claims behind each match and member."""
        compared = (match.comparison for match in self.matches + self.members)
        return [result for c in compared for result in (c.relations[-1], *c.remarks)]

    @collector_at_rest()
    def to_dict(self) -> dict[str, Any]:
        return summary(self.measure) | {
            **tables_dict(self.over, self.condition),
            "matches": [match.to_dict() for match in self.matches],
            "members": [match.to_dict() for match in self.members],
            "undecided": list(self.undecided),
            "nearest": [n._asdict() | {"agreement": round(n.agreement, 4)} for n in self.nearest],
            "searched": self.searched,
        }


@cache
def catalogue_orders() -> tuple[list[str], Order]:
    """The ids of the measures that have no parameter, and how each orders the sampled pairs."""
    fixed = [entry for entry in catalogue.entries() if not entry.params]
    orders = [FIXED.order(read(entry.formula, entry.notation).term) for entry in fixed]
    return [entry.id for entry in fixed], Order(*map(np.array, zip(*orders, strict=True)))


@lru_cache(512)
def catalogued(name: str) -> Measure:
    return Measure(name)


@cache
def _family(name: str) -> Family:
    return Family(catalogued(name), FIXED)


def _overlaps(own: Order, others: Order, sample: Sample) -> Any:
    """Whether both are defined on enough pairs, and not only on the edges of a domain."""
    both = own.defined & others.defined
    return (np.count_nonzero(both, axis=-1) >= MIN_PAIRS) & (both & sample.inside).any(axis=-1)


def _is_in_range(measure: Measure, family: Measure, values: Solution) -> bool:
    """Whether values that are written in the measure's parameters stay in the family's ranges."""
    wanted = substitute(family.ranges, values)
    return not wanted.free or follows(Statement(wanted), measure.ranges, "real", Clock(1), BRIEF)


class _Search:
    """Each entry of the catalogue ends as a match, as a member, ruled out, or in `undecided`."""

    def __init__(self, measure: Measure, over: str, clock: Clock, condition: Term) -> None:
        self.measure, self.over, self.clock, self.condition = measure, over, clock, condition
        self.timeout = clock.left / SHARES
        self.term = fingerprint.restricted(measure.term, condition)  # no other table may rule an entry out
        self.setting = fingerprint.typical(measure.parameters, measure.ranges)
        self.sample = sample_for(self.term, self.setting, self.timeout)
        self.order = self.sample.order(self.term, self.setting)
        self.undecided: set[str] = set()

    def fixed_matches(self) -> Iterator[Match]:
        names, orders = catalogue_orders()
        alike, rare = list[Measure](), list[Measure]()
        for i in np.flatnonzero(~FIXED.order(self.term, self.setting).differs(orders)):
            order = self.sample.order(catalogued(names[i]).term)
            if self.clock.left <= 0:
                self.undecided.add(names[i])
            elif not self.order.differs(order) and not self.breaks_a_tie(catalogued(names[i]).term, order):
                (alike if _overlaps(self.order, order, self.sample) else rare).append(catalogued(names[i]))
        compared: dict[str, Comparison] = {}
        alike.sort(key=lambda other: other.term.order)  # the simplest may lead to the rest
        for other in counted(alike, "likely matches"):
            known = [
                c.relations[-1].verdicts[0] for c in compared.values() if c and c.relation != "identical"
            ]
            compared[str(other.name)] = self.compared(self.measure, other, known)
        self.undecided |= {name for name, c in compared.items() if c.relation == "unknown"}
        for other in rare:
            if len(rare) > MAX_RARE or self.compared(self.measure, other).relation != "different":
                self.undecided.add(str(other.name))
        yield from (Match(name, compared[name], {}) for name in names if compared.get(name))

    def breaks_a_tie(self, term: Term, order: Order) -> bool:
        """Whether just one of the two ties some pair. The prover is slow to find one among large tables."""
        sides = ((self.measure.term, self.order, order), (term, order, self.order))
        return self.sample is not FIXED and any(
            self.sample.is_tie(formula, self.setting, i)
            for formula, own, other in sides
            for i in np.flatnonzero(own.defined & (own.sign == 0) & (other.sign != 0))[:MAX_TIES]
        )

    def compared(self, first: Measure, second: Measure, lemmas: Sequence[Verdict] = ()) -> Comparison:
        return Comparison(first, second, self.over, self.timeout, self.condition, lemmas, brief=True)

    def guesses(self, family: Family, target: Measure, order: Order) -> Iterator[tuple[Solution, Measure]]:
        """Members that the sample does not tell from the target: those solved for, then those of the grid."""
        setting = fingerprint.typical(target.parameters, target.ranges)

        def solutions() -> Iterator[Solution]:
            solved = members(target, family.measure, self.sample.ordinary(order))
            with suppress(*TOO_HARD, OutOfTime, StopIteration):
                while True:
                    with (clock := Clock(self.timeout)).running():
                        clock.tick()
                        solution = next(solved)
                    yield solution
            for i in np.flatnonzero(family.disagreements(order) == 0):
                yield {v: num(x) for v, x in family.grid[i]}

        seen: set[Term] = set()
        for values in solutions():
            term = substitute(family.measure.term, values)
            if term in seen:
                continue
            seen.add(term)
            own = self.sample.order(term, setting)
            is_alike = _overlaps(order, own, self.sample) and not order.differs(own)
            if is_alike and _is_in_range(target, family.measure, values):
                with suppress(InputError):  # its constants may be past the limits on a formula
                    yield values, Measure(term, family.measure.notation, name=family.measure.name)

    def family_matches(self) -> Iterator[Match]:
        """The measure as a member of each of the catalogue's families."""
        for name in counted([entry.id for entry in catalogue.entries() if entry.params], "families"):
            family = _family(name) if self.sample is FIXED else Family(catalogued(name), self.sample)
            is_likely = family.disagreements(self.order).min() <= VERY_CLOSE
            match = self.member(name, family) if is_likely else None
            if not match and family.excludes(
                self.measure.term, self.setting, self.order, Clock(self.timeout)
            ):
                continue
            if match := match if is_likely else self.member(name, family):
                yield match
            else:
                self.undecided.add(name)

    def member(self, name: str, family: Family) -> Match | None:
        for values, member in islice(self.guesses(family, self.measure, self.order), MAX_GUESSES):
            if comparison := self.compared(self.measure, member):
                return _match(name, comparison, values)
        return None

    def known_members(self, matches: Sequence[Match]) -> Iterator[Match]:
        """Each entry that a member of the user's family matches more closely than the whole family does."""
        family, clock = Family(self.measure, self.sample), Clock(self.timeout)
        matched = {match.name: match.relation for match in matches}
        for entry in counted([e for e in catalogue.entries() if matched.get(e.id) != "identical"], "entries"):
            target = catalogued(entry.id)
            term = fingerprint.restricted(target.term, self.condition)
            order = self.sample.order(term, fingerprint.typical(target.parameters, target.ranges))
            # Two families may share some members even though neither holds the other.
            if (
                entry.id not in matched
                and not entry.params
                and family.excludes(target.term, (), order, clock)
            ):
                self.undecided.discard(entry.id)
                continue
            is_close = family.disagreements(order).min() <= CLOSE
            guesses = self.guesses(family, target, order) if is_close else iter(())
            for values, member in islice(guesses, 1 if entry.id in matched else MAX_GUESSES):
                comparison = self.compared(member, target)
                is_news = entry.id not in matched or comparison.identical.verdict == "proved"
                if is_news and comparison:
                    self.undecided.discard(entry.id)
                    yield _match(entry.id, comparison, values)
                    break
            else:
                self.undecided |= {entry.id} - matched.keys()


def _match(name: str, comparison: Comparison, values: Solution) -> Match:
    return Match(name, comparison, {v.value[1:]: x for v, x in values.items()})


def _by_relation(found: Iterable[Match]) -> tuple[Match, ...]:
    return tuple(sorted(found, key=lambda match: list(DIRECTIONS).index(match.relation)))


def _nearest(own: Order, left_out: set[str]) -> tuple[Neighbour, ...]:
    names, orders = catalogue_orders()
    forward, backward = own.agreement(orders, 1), own.agreement(orders, -1)
    wide = 2 * np.count_nonzero(own.defined & orders.defined, axis=1) > np.count_nonzero(own.defined)
    best = np.maximum(forward, backward)
    found: dict[float, Neighbour] = {}  # measures that rank alike score alike, and one of them will do
    for i in np.lexsort((backward > forward, -best)):
        if len(found) < NEAREST and wide[i] and names[i] not in left_out:
            found.setdefault(best[i], Neighbour(names[i], float(best[i]), bool(backward[i] > forward[i])))
    return tuple(found.values())


@collector_at_rest()
def identify(
    measure: Any,
    over: str = "whole",
    timeout: float | None = 30,
    *,
    assume: str | Term | None = None,
    classes: int | str | None = None,
    **options: Any,
) -> Any:
    """Find each catalogue measure that is this one, or ranks the same or in reverse on every domain.

    For a family, also find the catalogue measures that its members match.
    `measure` and `options` (notation, params, undefined, name) are as for `Measure`. `timeout` is in seconds,
    for the whole search, and what it leaves is `undecided`. `assume` and `classes` are as for `check`.
    """
    if is_asked_of_matrices([measure], classes, notation=options.get("notation")):
        from ..classes import comparing

        return comparing.identify(
            measure, comparing.MatrixExaminer(classes, over, timeout, assume), **options
        )
    measure, over, seconds = Measure(measure, **options), valid_over(over), valid_timeout(timeout)
    condition = assumption(assume, over, measure)
    if not condition.free.isdisjoint(measure.parameters):
        raise InputError('here an assumption is about the table alone: give a range as in --param "a>0"')
    catalogue_orders()  # it is read once in a process, which is no part of the search
    with (clock := Clock(seconds)).overall():
        search = _Search(measure, over, clock, condition)
        matches = _by_relation((*search.fixed_matches(), *search.family_matches()))
        known = _by_relation(search.known_members(matches)) if measure.parameters else ()
    undecided = tuple(entry.id for entry in catalogue.entries() if entry.id in search.undecided)
    own = FIXED.order(search.term, search.setting)
    listed = {match.name for match in matches + known}.union(undecided)
    nearest = _nearest(own, listed) if _overlaps(own, own, FIXED) else ()
    return Identification(
        measure, over, matches, known, undecided, nearest, len(catalogue.entries()), condition
    )
