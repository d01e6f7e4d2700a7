"""The least and greatest values on one domain, as formulas in M and N.

A point at or beside a corner, or the centre of a real domain, is guessed from the small tables and is proved
to serve. If none serves every domain, they are cut into regions, such as M = 1 and M > N, that each have one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product
from math import inf
from typing import NamedTuple

from ...calculation.floats import Array
from ...calculation.simplify import simplified
from ...engine.budget import Clock
from ...kernel.normal import TooLarge, term_of
from ...kernel.signs import context
from ...kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    M,
    N,
    Term,
    all_of,
    conjuncts,
    defined,
    equal,
    num,
    substitute,
)
from ...logic.faces import TWO_CLASS, DomainKind
from ...logic.statements import f
from ...logic.tables import Table
from .asking import Asker, says, within
from .bounds import DomainBound

Point = tuple[Term, Term]
Piece = tuple[Term, DomainBound | None]  # a condition on M and N, and the bound where it holds
_CORNERS = ((M, ZERO), (ZERO, N), (ZERO, ZERO), (M, N))
_BESIDE = (
    (M - 1, ONE),
    (ONE, N - 1),
    (M, ONE),
    (M - 1, ZERO),
    (ONE, N),
    (ZERO, N - 1),
    (ONE, ZERO),
    (ZERO, ONE),
    (ONE, ONE),
    (M - 1, N - 1),
)
_NEAR = tuple(product((ZERO, M, ONE, M - 1, num(2), M - 2), (ZERO, N, ONE, N - 1, num(2), N - 2)))
FEW = 2  # the largest M or N that may have a region to itself
MAX_REGIONS = 6


class Region(NamedTuple):
    """The domains on which M and N are at least `least`, or just that if `fixed`."""

    least: tuple[int, ...]
    fixed: tuple[bool, ...]
    order: str = ""  # how M compares with N

    @property
    def values(self) -> dict[Term, Term]:
        return {x: num(low) for x, low, fixed in zip((M, N), self.least, self.fixed, strict=True) if fixed}

    @property
    def condition(self) -> Term:
        sizes = zip((M, N), self.least, self.fixed, strict=True)
        own = [equal(x, low) if fixed else x > low - 1 for x, low, fixed in sizes]
        if self.order:  # that the larger is positive then goes without saying
            own = [c for c in own if c is not ((N if "<" in self.order else M) > 0)] + [
                Term(self.order, (M, N))
            ]
        return all_of(*own)

    def cuts(self, is_whole: bool) -> Iterator[tuple[Region, Region]]:
        """Ways to cut it in two, with the larger part first."""
        if not any(self.fixed) and not self.order:
            yield from (
                (self._replace(order=a), self._replace(order=b)) for a, b in ((">=", "<"), ("<=", ">"))
            )
        for i in (i for i in range(2) if is_whole and not self.fixed[i] and self.least[i] <= FEW):
            least = tuple(x + (j == i) for j, x in enumerate(self.least))
            fixed = tuple(x or j == i for j, x in enumerate(self.fixed))
            yield self._replace(least=least), self._replace(fixed=fixed)


Cover = list[tuple[Region, list[Point]]]  # with the points that seem to serve each


def _on(kind: DomainKind, point: Point) -> Point:
    """With 0 for the count of an empty class."""
    return ZERO if kind.table.M is ZERO else point[0], ZERO if kind.table.N is ZERO else point[1]


class _Search:
    """For the greatest value if `side` is 1, and the least if -1."""

    def __init__(self, ask: Asker, side: int) -> None:
        self.ask, self.side, self.clock = ask, side, Clock(ask.timeout)
        self.guesser, self.is_whole = ask.guesser, ask.over != "real"
        self.points = _CORNERS + (_BESIDE if self.is_whole else ((M / 2, N / 2),))

    def needs(self, point: Point) -> Term:
        """A claim about a point says nothing of a domain unless it is a point of it, and has a value."""
        there = Table(M, N, *point)
        value, condition = there.put_in(self.ask.formula), there.put_in(self.ask.condition)
        return all_of(*(c >= 0 for c in there.cells.values()), defined(value), defined(condition), condition)

    def value(self, point: Point) -> Term:
        return Table(M, N, *point).put_in(self.ask.formula)

    def bounded(self, point: Point) -> Array:
        """The small tables that seem not to pass the point, if it is one of their domain."""
        return self.side * self.guesser.signs(self.ask.formula, self.value(point)) <= 0

    def forms(self, value: Term, where: Term) -> list[Term]:
        """Ways to write it, the shortest first."""
        forms = [self.guesser.tidied(value)]
        with suppress(TooLarge):  # what is known of M and N settles min, max and branches
            known = context((M, N), conjuncts(all_of(where, self.ask.measure.ranges)))
            forms += [simplified(term_of(known.form(value)), "naish")] if known.faces else []
        return list(dict.fromkeys((*sorted(forms, key=lambda term: term.order[0]), value)))

    def proved(self, point: Point, short: Term, where: Term) -> DomainBound | None:
        is_there = all_of(self.needs(point), defined(short), equal(self.value(point), short))
        if (attained := self.ask.lemma(self.clock, is_there, where)) is None:
            return None
        proof = self.ask.proof(self.clock, says(within(self.side, f(Table(M, N, *point))), where))
        return None if proof is None else DomainBound(short, point, proof, attained, where)

    def on_kinds(
        self, wanted: list[DomainKind], points: Sequence[Point]
    ) -> tuple[DomainBound, list[DomainKind]] | None:
        """On the first of these kinds of domain, and on those of the others that it serves."""
        first, ask = wanted[0], self.ask
        for point in dict.fromkeys(_on(first, point) for point in points):
            if first not in ask.served(plausible := self.bounded(point)):
                continue
            if first not in ask.served(plausible := plausible & self.guesser.meets(self.needs(point))):
                continue
            for short in self.forms(first.restricted(value := self.value(point)), TWO_CLASS.condition):
                served = ask.served(plausible & (self.guesser.signs(value, short) == 0))
                kinds = [kind for kind in wanted if kind in served]
                for chosen in [kinds, [first]][: len(kinds)] if first in kinds else ():
                    if found := self.proved(point, short, ask.on_kinds(chosen)):
                        return found, chosen
        return None

    def regions(self, kind: DomainKind) -> Cover:
        """The fewest regions that each seem to have a point, the largest first. Small ones may have none."""
        live, meets = self.ask.live[kind], self.guesser.meets
        near = (*self.points, *_NEAR * self.is_whole)
        points = dict.fromkeys(_on(kind, point) for point in near)
        missed = {point: live & ~(self.bounded(point) & meets(self.needs(point))) for point in points}

        def cost(cover: Cover) -> float:
            return sum(1 if own else MAX_REGIONS if any(region.fixed) else inf for region, own in cover)

        @cache
        def best(region: Region) -> Cover:
            inside = meets(region.condition)
            whole = [(region, [point for point, tables in missed.items() if not tables[inside].any()])]
            cuts = () if whole[0][1] else region.cuts(self.is_whole)
            return min((whole, *(best(a) + best(b) for a, b in cuts)), key=cost)

        empty = tuple(size is ZERO for size in kind.table[:2])
        cover = best(Region(tuple(int(not x) for x in empty), empty))
        return cover if cost(cover) < inf and 1 < len(cover) <= MAX_REGIONS else []

    def on_region(self, region: Region, points: list[Point]) -> DomainBound | None:
        def fixed(term: Term) -> Term:
            return simplified(substitute(term, region.values), "naish")

        where, inside = region.condition, self.guesser.live & self.guesser.meets(region.condition)
        for point in list(dict.fromkeys((fixed(tp), fixed(fp)) for tp, fp in points))[:2]:
            value = self.value(point)
            forms = self.forms(substitute(value, region.values), where)
            short = next((x for x in forms if (self.guesser.signs(value, x) == 0)[inside].all()), value)
            if found := self.proved(point, short, where):
                return found
        return None

    def by_regions(self, kind: DomainKind) -> list[Piece]:
        """Empty unless the largest region has a bound."""
        pieces: list[Piece] = []
        for region, points in self.regions(kind):
            pieces.append((region.condition, self.on_region(region, points)))
            if pieces[0][1] is None:
                return []
        return pieces


def domain_bound(ask: Asker, side: int) -> DomainBound | None:
    """One formula for as many domains as it serves, and one for each other region or kind of domain."""
    search = _Search(ask, side)
    if found := search.on_kinds(ask.kinds, search.points):
        first, served, pieces = *found, []
    elif (pieces := search.by_regions(ask.kinds[0])) and (largest := pieces.pop(0)[1]):
        first, served = largest, ask.kinds[:1]
    else:
        return None
    for kind in (kind for kind in ask.kinds if kind not in served):
        own = search.on_kinds([kind], (first.point, *search.points))
        pieces += [(kind.condition, own[0])] if own else search.by_regions(kind) or [(kind.condition, None)]
    return replace(first, otherwise=tuple((where, own and replace(own, where=TRUE)) for where, own in pieces))
