"""How much a measure weighs m against n: Naish's set and cardinality m-weights (Definitions 22 and 23)."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...display import Displayed
from ...engine.budget import Clock, OutOfTime
from ...engine.results import Instance, Result
from ...errors import InputError
from ...kernel.exact import compare
from ...kernel.terms import Term, all_of, equal
from ...library.measure import Measure, several
from ...logic.claims import Claim
from ...logic.points import json_number
from ...logic.statements import Property, Statement, f, g
from ...logic.tables import P, Q
from ...progress import counted
from ..order import Points
from ..report import valid_timeout
from .domains import Scope, label, part_of, similarity

DISTANCES = ("inversions", "positions")
MAX_MEASURES, MAX_WORK = 60, 10**8  # of one diagram
# C(f(P), f(Q)) >= C(g(P), g(Q)) wherever m >= m'. Naish's second clause is this with the points swapped.
AT_LEAST = Property(
    "set-m-weight",
    "f favours the point with more true positives at least as much as g does",
    (
        Statement(f(P) > f(Q), (P.m >= Q.m, g(P) > g(Q))),
        Statement(f(P) >= f(Q), (P.m >= Q.m, g(P) >= g(Q))),
    ),
)


class Enumeration(NamedTuple):
    """What comparing every pair of points of one domain found. The kernel has no part in it."""

    witness: Instance | None  # of the failure of AT_LEAST

    def __bool__(self) -> bool:
        return self.witness is None

    @property
    def verdict(self) -> str:
        return "proved" if self else "refuted"


def witness_of(found: Result | Enumeration) -> Instance | None:
    return found.counterexample if isinstance(found, Result) else found.witness


def signs(witness: Instance) -> tuple[int, ...]:
    """Of h(p) - h(q), under the measure said to be heavier and then under the other."""
    return tuple(compare(witness.value(h(P)), witness.value(h(Q))) for h in (f, g))


def _direction_dict(found: Result | Enumeration) -> dict[str, Any]:
    data: dict[str, Any] = {"verdict": found.verdict}
    if (witness := witness_of(found)) is not None:
        heavier, lighter = signs(witness)
        return data | {"witness": witness.to_dict() | {"heavier": heavier, "lighter": lighter}}
    if isinstance(found, Enumeration):
        return data | {"checked_by": "enumeration"}
    return data | ({"checked_by": found.checked_by} if found.checked_by else {}) | {"proof": found.to_dict()}


@dataclass(frozen=True, repr=False)
class SetWeight(Displayed):
    """Two measures compared by set m-weight. It is true if the first is shown to be greater or equal."""

    topic: ClassVar[str] = "weight"
    first: Measure
    second: Measure
    scope: Scope
    at_least: Result | Enumeration  # first ⊒ second
    at_most: Result | Enumeration  # second ⊒ first
    left_out: int = 0  # points where either is undefined

    def __bool__(self) -> bool:
        return self.relation in ("greater", "equal")

    @property
    def relation(self) -> str:
        """greater, less, equal, incomparable or unknown."""
        if not (self.at_least or self.at_most) and "proved" in (self.at_least.verdict, self.at_most.verdict):
            return "unknown"  # no instance was found
        return {
            ("proved", "proved"): "equal",
            ("proved", "refuted"): "greater",
            ("refuted", "proved"): "less",
            ("refuted", "refuted"): "incomparable",
        }.get((self.at_least.verdict, self.at_most.verdict), "unknown")

    def to_dict(self) -> dict[str, Any]:
        return {
            "first": label(self.first),
            "second": label(self.second),
            **self.scope.to_dict(),
            "relation": self.relation,
            "at_least": _direction_dict(self.at_least),
            "at_most": _direction_dict(self.at_most),
            "left_out": self.left_out,
        }


@dataclass(frozen=True, repr=False)
class WeightOrder(Displayed):
    """The Hasse diagram of some measures."""

    topic: ClassVar[str] = "weight"
    scope: Scope
    classes: tuple[tuple[Measure, ...], ...]  # measures of equal weight; a heavier class comes first
    covers: tuple[tuple[int, int], ...]  # class i is just above class j
    left_out: int  # points where any is undefined

    def to_dict(self) -> dict[str, Any]:
        return self.scope.to_dict() | {
            "classes": [list(map(label, group)) for group in self.classes],
            "covers": [list(pair) for pair in self.covers],
            "left_out": self.left_out,
        }


@dataclass(frozen=True, repr=False)
class CardinalityWeight(Displayed):
    """1 for the order (m, -n), and 0 for the order (-n, m)."""

    topic: ClassVar[str] = "weight"
    measure: Measure
    scope: Scope
    distance: str
    weight: Fraction
    points: int
    left_out: int  # points where the measure is undefined

    def __float__(self) -> float:
        return float(self.weight)

    def to_dict(self) -> dict[str, Any]:
        return {
            "measure": label(self.measure),
            **self.scope.to_dict(),
            "distance": self.distance,
            "weight": json_number(self.weight),
            "approximate": float(self),
            "points": self.points,
            "left_out": self.left_out,
        }


def _ranked(measures: list[Measure], points: Points, timeout: float | None) -> tuple[Points, list[Array]]:
    """The points where all the measures are defined, and each one's ranks there."""
    try:
        with Clock(valid_timeout(timeout)).running():
            ranks = [points.ranks(measure.term) for measure in counted(measures, "measures")]
    except OutOfTime:
        raise InputError(
            f"the points were not put in order within the time limit of {timeout:g} s: raise it, or take a"
            " smaller domain"
        ) from None
    kept = np.min(ranks, axis=0) >= 0
    if np.count_nonzero(kept) < 2:
        names = " and ".join(map(label, measures))
        raise InputError(
            f"fewer than two of these points give {names} a value, so there is no order to weigh"
        )
    return (points, ranks) if kept.all() else (points[kept], [r[kept] for r in ranks])


def _offenders(f: Array, g: Array, m: Array) -> Array:
    """Points p with some q where m >= m', f(p) <= f(q) and g(p) >= g(q), but not both tied.

    It is empty just when there are none. The points come with m rising.
    """
    span = int(max(f.max(), g.max())) + 1
    order = np.argsort(g * span - f)
    # Such a q now comes before p, and is higher.
    height = np.unique(f * span - g, return_inverse=True)[1][order]
    row = np.cumsum(np.r_[False, m[1:] != m[:-1]])[order]
    # m' = m, or else the two row numbers first differ in some bit: take each bit in turn.
    levels, top = int(row.max()).bit_length(), int(height.max()) + 1
    for level in range(levels, -1, -1):
        block = row >> level
        lifted = height + block * top  # so that a running maximum starts afresh in each block
        later = (row >> (level - 1)) & 1 == 1 if level else np.False_
        found = np.maximum.accumulate(np.where(later, 0, lifted)) > lifted
        if (found := found & later if level else found).any():
            return order[found]
        if level:
            split = np.argsort((row >> (level - 1)).astype(np.min_scalar_type(2**levels - 1)), kind="stable")
            order, height, row = order[split], height[split], row[split]
    return order[:0]


def _enumerated(f: Array, g: Array, points: Points, measures: list[Measure], where: Term) -> Enumeration:
    """`f` and `g` are the measures' ranks."""

    def simplest(among: Array) -> int:
        m, n, unit = points.m[among], points.n[among], points.denominator
        return int(among[np.lexsort((m, m + n, (m % unit != 0) | (n % unit != 0)))[0]])

    offenders = _offenders(f, g, points.m)
    if not len(offenders):
        return Enumeration(None)
    p = simplest(offenders)
    by_f, by_g = np.sign(f[p] - f), np.sign(g[p] - g)
    q = simplest(np.flatnonzero((points.m <= points.m[p]) & (by_f < by_g)))
    values = (points.M, points.N, *points.at(p), *points.at(q))
    domain = all_of(equal(P.M, points.M), equal(P.N, points.N), where)
    claim = Claim(AT_LEAST.statements[int(by_g[q] == 0)], tuple(x.term for x in measures), domain)
    return Enumeration(Instance(claim, dict(zip((*P, Q.m, Q.n), values, strict=True)), "naish"))


def set_weight(
    first: Any,
    second: Any,
    M: int,
    N: int,
    *,
    over: str = "integral",
    where: str | Term | None = None,
    assume: str | Term | None = None,
    timeout: float | None = None,
    **options: Any,
) -> SetWeight:
    """Compare two measures by set m-weight on the domain (M, N), or on the part of it that meets a condition.

    That is `assume` or `where`. `options` (notation, params, undefined) are shared between the measures.
    """
    measures = list(map(similarity, several((first, second), **options)))
    scope, every = part_of(M, N, over, where, assume)
    points, (f, g) = _ranked(measures, every, timeout)
    at_least = _enumerated(f, g, points, measures, scope.where)
    at_most = _enumerated(g, f, points, measures[::-1], scope.where)
    return SetWeight(measures[0], measures[1], scope, at_least, at_most, len(every) - len(points))


def weight_order(
    measures: Iterable[Any],
    M: int,
    N: int,
    *,
    over: str = "integral",
    where: str | Term | None = None,
    assume: str | Term | None = None,
    timeout: float | None = None,
    **options: Any,
) -> WeightOrder:
    """The partial order of set m-weight, on the points where all the measures are defined."""
    listed = list(map(similarity, several([measures] if isinstance(measures, str) else measures, **options)))
    if not 0 < len(listed) <= MAX_MEASURES:
        raise InputError(f"a diagram takes from 1 to {MAX_MEASURES} measures, not {len(listed)}")
    scope, every = part_of(M, N, over, where, assume)
    if len(listed) ** 2 * len(every) > MAX_WORK:
        raise InputError(
            f"the square of the number of measures, times the points, may be at most {MAX_WORK:,}"
        )
    points, ranks = _ranked(listed, every, timeout)
    at_least = np.eye(len(listed), dtype=bool)
    for i, j in permutations(range(len(listed)), 2):
        at_least[i, j] = not len(_offenders(ranks[i], ranks[j], points.m))
    leader = (at_least & at_least.T).argmax(axis=1).tolist()
    leaders = sorted(set(leader), key=lambda i: (at_least[:, i].sum(), i))
    above = (at_least & ~at_least.T)[np.ix_(leaders, leaders)]
    covers = tuple((i, j) for i, j in np.argwhere(above & ~(above @ above)).tolist())
    classes = tuple(tuple(f for f, own in zip(listed, leader, strict=True) if own == i) for i in leaders)
    return WeightOrder(scope, classes, covers, len(every) - len(points))


def _inversions(order: Array) -> int:
    """Of a permutation of 0, 1, 2, ...: a radix sort from the top bit counts them as it goes."""
    half = 1 << (len(order) - 1).bit_length() >> 1
    x = np.r_[order, np.arange(len(order), 2 * half)].astype(np.int32)
    total = 0
    while half:
        # x is in blocks of 2 half numbers that share their higher bits. Each 0 passes the 1s before it.
        high = (x & half).astype(bool)
        zeros = np.flatnonzero(~high)
        total += int((zeros & (2 * half - 1)).sum()) - len(zeros) * (half - 1) // 2
        x, half = np.concatenate([x.take(zeros), x.compress(high)]), half // 2
    return total


def _doubled_distance(ranks: Array, distance: str) -> int:
    """Twice the distance of some ranks from the order that they come in."""
    sizes = np.bincount(ranks)
    if distance == "positions":
        middles = 2 * np.cumsum(sizes) - sizes - 1
        return int(np.abs(middles[ranks] - 2 * np.arange(len(ranks))).sum())
    order = np.sort(ranks * len(ranks) + np.arange(len(ranks))) % len(ranks)  # a stable argsort, but quicker
    return 2 * _inversions(order) + int((sizes * (sizes - 1) // 2).sum())


def cardinality_weight(
    measure: Any,
    M: int,
    N: int,
    *,
    over: str = "integral",
    where: str | Term | None = None,
    assume: str | Term | None = None,
    distance: str = "inversions",
    timeout: float | None = None,
    **options: Any,
) -> CardinalityWeight:
    """The cardinality m-weight on the domain (M, N), or on the part of it that meets `assume` or `where`.

    Two rankings are as far apart as their `inversions`, where a tie against a strict order counts a half,
    or as the sum of the differences in `positions`, which is the formula that Naish prints.
    """
    if distance not in DISTANCES:
        raise InputError(f"the distance is {' or '.join(DISTANCES)}, not {distance!r}")
    f = similarity(Measure(measure, **options))
    scope, every = part_of(M, N, over, where, assume)
    points, (ranks,) = _ranked([f], every, timeout)
    bottom = np.empty(len(points), int)
    bottom[np.argsort(-points.n, kind="stable")] = np.arange(len(points))
    if not (furthest := _doubled_distance(bottom, distance)):
        raise InputError("m and -n never disagree on these points, so there is nothing to weigh")
    weight = 1 - Fraction(_doubled_distance(ranks, distance), furthest)
    return CardinalityWeight(f, scope, distance, weight, len(points), len(every) - len(points))
