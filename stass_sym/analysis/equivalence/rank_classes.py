"""The catalogue's measures, sorted into classes that are proved to rank alike or in reverse."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...engine.tactics.fingerprint import Order
from ...library import catalogue
from ...logic.spaces import valid_over
from ..report import valid_timeout
from .comparison import DIRECTIONS, Comparison
from .identification import MIN_PAIRS, catalogue_orders, catalogued
from .samples import FIXED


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
    names, orders = catalogue_orders()
    place = {name: i for i, name in enumerate(names)}
    width, distance = orders.defined.sum(axis=1), [catalogue.lookup(name).distance for name in names]
    groups: list[_Class] = []
    for j in np.lexsort(([catalogued(name).term.order[0] for name in names], distance, -width)):
        own = Order(*(rows[j] for rows in orders))
        shared = np.count_nonzero(own.defined & orders.defined & FIXED.inside, axis=1)
        close = (shared >= MIN_PAIRS) & ~own.differs(orders)
        near = [group for group in groups if all(close[place[name]] for name in group.directions)]
        if not any(
            group.admits(names[j]) for group in sorted(near, key=lambda group: -len(group.directions))
        ):
            groups.append(
                _Class(names[j], lambda a, b: Comparison(catalogued(a), catalogued(b), over, seconds))
            )
    found = []
    for group in sorted(groups, key=lambda group: -len(group.directions)):
        listed = sorted(group.directions, key=lambda name: (distance[place[name]], place[name]))
        lead = group.directions[listed[0]]
        sides = (tuple(name for name in listed if group.directions[name] == way) for way in (lead, -lead))
        found += [RankClass(*sides)] if len(listed) > 1 else []
    return found
