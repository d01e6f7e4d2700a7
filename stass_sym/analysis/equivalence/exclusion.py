"""Whether no member of a family ranks as a given measure does.

Floats on a grid of members choose a few pairs of tables, such that each member orders one of them otherwise
than the measure. That this holds for every value of the parameters is then a claim about them alone.
"""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ...calculation.floats import Array
from ...calculation.local import TOO_HARD
from ...engine.budget import Clock, OutOfTime
from ...engine.decide import follows, searching
from ...engine.refute.enumeration import parameter_values
from ...engine.tactics import fingerprint
from ...engine.tactics.fingerprint import Order, Setting
from ...kernel.terms import Term, all_of, any_of, apply, conjuncts, defined, negation, num
from ...library.measure import Measure
from ...logic.spaces import ONE_TABLE
from ...logic.statements import Statement
from ...logic.tables import P, Table
from ..parameters.intervals import Interval, solve
from .samples import Sample

Pattern = tuple[tuple[int, int], ...]  # pairs of the sample, each with a sign
MAX_PAIRS, ATTEMPTS, SEARCH = 4, 8, searching(12)
_RELATIONS = {-1: "<", 0: "==", 1: ">"}


def _cover(wrong: Array) -> list[int] | None:
    """A few pairs, such that each member (a row) orders one of them (a column) wrongly."""
    if not wrong.any(axis=1).all():
        return None
    left, chosen = np.ones(len(wrong), bool), list[int]()
    overall = wrong.sum(axis=0)
    while left.any() and len(chosen) < MAX_PAIRS:
        chosen.append(int(np.argmax(wrong[left].sum(axis=0) * (len(wrong) + 1) + overall)))
        left &= ~wrong[:, chosen[-1]]
    return None if left.any() else chosen


class Family:
    """A measure with parameters, and how its members order a sample."""

    def __init__(self, measure: Measure, sample: Sample) -> None:
        self.measure, self.sample = measure, sample
        # Where a need of the parameters alone fails, there is no member.
        needs = (c for c in conjuncts(defined(measure.term)) if c.free.isdisjoint(P))
        self.ranges = all_of(measure.ranges, *needs)
        grid = parameter_values(measure.parameters, self.ranges, fine=True)
        self.grid = grid or (fingerprint.typical(measure.parameters, measure.ranges),)
        orders = (sample.order(measure.term, setting) for setting in self.grid)
        self.orders = Order(*map(np.array, zip(*orders, strict=True)))
        self.impossible: list[Pattern] = []  # no member orders these pairs so
        self.unproved: dict[Pattern, list[Setting]] = {}  # each with members that do, if any are known

    def excludes(self, term: Term, setting: Setting, order: Order, clock: Clock) -> bool:
        """Whether no member ranks as the term does, or in reverse, by a proof. `order` is the term's."""
        with suppress(*TOO_HARD, OutOfTime), clock.running():
            return all(self._excludes(term, setting, order, way, clock) for way in (1, -1))
        return False

    def disagreements(self, order: Order) -> Array:
        """For each member of the grid, the share of the pairs that it surely orders otherwise, at best."""
        clashes = (self.orders.clashes(order, way).sum(axis=1) for way in (1, -1))
        return np.minimum(*clashes) / np.maximum((self.orders.defined & order.defined).sum(axis=1), 1)

    def _excludes(self, term: Term, setting: Setting, order: Order, way: int, clock: Clock) -> bool:
        signs, usable = way * order.sign, order.defined.copy()

        def is_shown(pair: int, sign: int) -> bool:
            if not usable[pair] or signs[pair] != sign:
                return False
            usable[pair] = order.sure[pair] or self.sample.is_tie(term, setting, pair)
            return bool(usable[pair])

        if any(all(is_shown(*x) for x in pattern) for pattern in self.impossible):
            return True
        wrong = (self.orders.sign != signs) & self.orders.defined
        # A member whose floats overflow on most pairs is no guide, and the claim takes it in all the same.
        shared = (self.orders.defined & order.defined).sum(axis=1)
        wrong = wrong[2 * shared >= shared.max()]
        for _ in range(ATTEMPTS):
            clock.tick()
            # Sure pairs first: they leave room between the members that each rules out.
            if not (pairs := _cover(wrong & usable & order.sure) or _cover(wrong & usable)):
                return False
            pattern = tuple((pair, int(signs[pair])) for pair in pairs)
            if not all(is_shown(*x) for x in pattern):
                continue
            if pattern not in self.unproved:
                if (escapes := self._escapes(pattern, clock)) is None:
                    self.impossible.append(pattern)
                    return True
                self.unproved[pattern] = escapes
            more = [self.sample.order(self.measure.term, escape) for escape in self.unproved[pattern]]
            wrong = np.vstack([wrong, *((x.sign != signs) & x.defined for x in more)])
            usable[pairs[-1]] &= bool(more)
        return False

    def _escapes(self, pattern: Pattern, clock: Clock) -> list[Setting] | None:
        """Some members that may order the pairs so, if any are found. None is a proof that none does."""
        agreements = [
            apply(
                _RELATIONS[sign],
                *(Table(*map(num, x)).put_in(self.measure.term) for x in self.sample.pair(pair)),
            )
            for pair, sign in pattern
        ]
        if len(self.measure.parameters) == 1:
            possible = (any_of(*(negation(defined(x)) for x in c.args), c) for c in agreements)
            with suppress(*TOO_HARD):
                (x,) = self.measure.parameters
                values = list(map(Interval.sample, solve(all_of(self.ranges, *possible), x)))
                return [((x, value),) for value in values if not isinstance(value, Term)] if values else None
        needs = Statement(all_of(*(defined(x) for c in agreements for x in c.args)), (), ONE_TABLE)
        clash = Statement(negation(agreements[-1]), tuple(agreements[:-1]), ONE_TABLE)
        return None if all(follows(x, self.ranges, "real", clock, SEARCH) for x in (needs, clash)) else []
