"""`identify`: which published measures a formula is, ranks as or reverses, and which it comes nearest to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...display import Displayed
from ...kernel.terms import TRUE, Term, substitute
from ...prover.budget import Clock, collector_at_rest
from ...prover.gaps import is_proved
from ...prover.report import valid_timeout
from ...syntax.printing import to_text
from ...syntax.reading import read
from ...theory import catalogue
from ...theory.claims import Claim
from ...theory.measure import Measure
from ...theory.spaces import valid_over
from ...theory.statements import Statement
from . import fingerprint
from .comparison import DIRECTIONS, Comparison, summary
from .fingerprint import Order, Setting
from .members import Solution, members
from .transfer import STEPS

NEAREST = 3
MIN_PAIRS = 20  # of sampled tables with no empty cell, on which both must be defined to count as a match


class Match(NamedTuple):
    name: str  # a catalogue id
    comparison: Comparison  # of the user's measure, as f, with this one, as g
    parameters: dict[str, Term]  # of a member of a family

    @property
    def relation(self) -> str:
        return self.comparison.relation

    def to_dict(self) -> dict[str, Any]:
        found = self.comparison.to_dict()
        own: dict[str, Any] = {"name": self.name, "relation": self.relation, "formula": found["g"]["formula"]}
        own |= (
            {
                "parameters": {
                    k: str(v.value) if v.op == "num" else to_text(v) for k, v in self.parameters.items()
                }
            }
            if self.parameters
            else {}
        )
        return own | {key: x for key, x in found.items() if key not in ("f", "g", "over", "results")}


class Neighbour(NamedTuple):
    name: str
    agreement: float  # the share of the sampled pairs of tables that it orders as the measure does
    reversed: bool  # after being negated


@dataclass(frozen=True, repr=False)
class Identification(Displayed):
    topic = "identification"
    measure: Measure
    over: str
    matches: tuple[Match, ...]
    undecided: tuple[Match, ...]  # no disagreement was found, and no proof
    nearest: tuple[Neighbour, ...]  # of the others
    searched: int  # catalogue entries; 0 if the measure is defined on too few of the sampled tables

    def to_dict(self) -> dict[str, Any]:
        return summary(self.measure) | {
            "over": self.over,
            "matches": [match.to_dict() for match in self.matches],
            "undecided": [match.name for match in self.undecided],
            "nearest": [n._asdict() | {"agreement": round(n.agreement, 4)} for n in self.nearest],
            "searched": self.searched,
        }


def _order(term: Term, setting: Setting = ()) -> Order:
    return fingerprint.order(fingerprint.values(term, setting), fingerprint.pairs())


@cache
def _catalogue() -> tuple[list[str], Order]:
    """The ids of the measures that have no parameter, and how each orders the sampled pairs."""
    fixed = [entry for entry in catalogue.entries() if not entry.params]
    orders = [_order(read(entry.formula, entry.notation).term) for entry in fixed]
    return [entry.id for entry in fixed], Order(*map(np.array, zip(*orders, strict=True)))


@lru_cache(512)
def _measure(name: str) -> Measure:
    return Measure(name)


def _may_match(own: Order, others: Order) -> Any:
    """Whether floats leave a match open, and the two are both defined on more than the edges of a domain."""
    inside = fingerprint.INTERIOR[fingerprint.pairs()].all(axis=0)
    enough = np.count_nonzero(own.defined & others.defined & inside, axis=-1) >= MIN_PAIRS
    return enough & ~(own.clashes(others, 1).any(axis=-1) & own.clashes(others, -1).any(axis=-1))


def _is_in_range(measure: Measure, family: Measure, values: Solution) -> bool:
    """Whether values that are written in the measure's parameters stay in the family's ranges."""
    wanted = substitute(family.ranges, values)
    claim = Claim(Statement(wanted), (measure.term,), TRUE, measure.ranges)
    return not wanted.free or is_proved(claim.sequent("real"), Clock(1), STEPS)


def _members(measure: Measure, setting: Setting, over: str, timeout: float) -> Iterator[Match]:
    own = _order(measure.term, setting)
    for family in (_measure(entry.id) for entry in catalogue.entries() if entry.params):
        for values in members(measure, family):
            term = substitute(family.term, values)
            if _may_match(own, _order(term, setting)) and _is_in_range(measure, family, values):
                comparison = Comparison(
                    measure, Measure(term, "confusion", name=family.name), over, timeout, brief=True
                )
                if comparison.relation != "different":
                    yield Match(str(family.name), comparison, {v.value[1:]: x for v, x in values.items()})
                    break


def _nearest(own: Order, left_out: set[str]) -> tuple[Neighbour, ...]:
    names, orders = _catalogue()
    forward, backward = own.agreement(orders, 1), own.agreement(orders, -1)
    wide = 2 * np.count_nonzero(own.defined & orders.defined, axis=1) > np.count_nonzero(own.defined)
    best = np.maximum(forward, backward)
    found: dict[float, Neighbour] = {}  # measures that rank alike score alike, and one of them will do
    for i in np.lexsort((backward > forward, -best)):
        if len(found) < NEAREST and wide[i] and names[i] not in left_out:
            found.setdefault(best[i], Neighbour(names[i], float(best[i]), bool(backward[i] > forward[i])))
    return tuple(found.values())


@collector_at_rest()
def identify(measure: Any, over: str = "whole", timeout: float | None = 10, **options: Any) -> Identification:
    """Find each catalogue measure that is this one, or ranks the same or in reverse on every domain.

    `measure` and `options` (notation, params, undefined, name) are as for `Measure`. `timeout` is in seconds,
    for each claim about a candidate.
    """
    measure, over, seconds = Measure(measure, **options), valid_over(over), valid_timeout(timeout)
    setting = fingerprint.typical(measure.parameters, measure.ranges)
    own = _order(measure.term, setting)
    if not _may_match(own, own):
        return Identification(measure, over, (), (), (), 0)
    names, orders = _catalogue()
    candidates = [_measure(names[i]) for i in np.flatnonzero(_may_match(own, orders))]
    compared: dict[str | None, Comparison] = {}
    for other in sorted(candidates, key=lambda other: other.term.order):  # the simplest may lead to the rest
        known = [c for c in compared.values() if c.relation in DIRECTIONS and c.relation != "identical"]
        compared[other.name] = Comparison(measure, other, over, seconds, known, brief=True)
    found = [Match(name, compared[name], {}) for name in names if name in compared]
    found += _members(measure, setting, over, seconds)
    matches = tuple(match for relation in DIRECTIONS for match in found if match.relation == relation)
    undecided = tuple(match for match in found if match.relation == "unknown")
    nearest = _nearest(own, {match.name for match in matches + undecided})
    return Identification(measure, over, matches, undecided, nearest, len(catalogue.entries()))


class RankClass(NamedTuple):
    """Catalogue ids. Each two rank alike on every domain or, if from different lists, in reverse."""

    same: tuple[str, ...]
    reversed: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"same": list(self.same), "reversed": list(self.reversed)}


class _Class:
    """Measures that match the first, which is the most widely defined.

    Two of them match each other if the first is defined wherever one of the two is. Others are compared.
    """

    def __init__(self, first: str, compared: Callable[[str, str], Comparison]) -> None:
        self.first, self.compared = first, compared
        self.directions, self.uncovered = {first: 1}, list[str]()

    def admits(self, name: str) -> bool:
        comparison = self.compared(self.first, name)
        if (way := DIRECTIONS.get(comparison.relation)) is None:
            return False
        if comparison.covered(1).verdict != "proved":
            ways = (
                DIRECTIONS.get(self.compared(x, name).relation) == way * self.directions[x]
                for x in self.uncovered
            )
            if not all(ways):
                return False
            self.uncovered.append(name)
        self.directions[name] = way
        return True


def classes(over: str = "whole", timeout: float | None = 10) -> list[RankClass]:
    """The catalogue's classes of two or more measures, largest first.

    Ranking alike where both are defined is not transitive. One that could join two joins the larger.
    """
    over, seconds = valid_over(over), valid_timeout(timeout)
    names, orders = _catalogue()
    place = {name: i for i, name in enumerate(names)}
    width, distance = orders.defined.sum(axis=1), [catalogue.lookup(name).distance for name in names]
    groups: list[_Class] = []
    for j in np.lexsort(([_measure(name).term.order[0] for name in names], distance, -width)):
        close = _may_match(Order(*(rows[j] for rows in orders)), orders)
        near = [group for group in groups if all(close[place[name]] for name in group.directions)]
        if not any(
            group.admits(names[j]) for group in sorted(near, key=lambda group: -len(group.directions))
        ):
            groups.append(_Class(names[j], lambda a, b: Comparison(_measure(a), _measure(b), over, seconds)))
    found = []
    for group in sorted(groups, key=lambda group: -len(group.directions)):
        listed = sorted(group.directions, key=lambda name: (distance[place[name]], place[name]))
        lead = group.directions[listed[0]]
        sides = (tuple(name for name in listed if group.directions[name] == way) for way in (lead, -lead))
        found += [RankClass(*sides)] if len(listed) > 1 else []
    return found
