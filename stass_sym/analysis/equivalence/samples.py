"""Pairs of tables on which a measure has values: the fixed sample, and more if it has few there."""

from __future__ import annotations

from contextlib import suppress
from itertools import combinations

import numpy as np

from ...calculation.floats import Array, Estimate
from ...engine.budget import Clock
from ...engine.decide import BISECTION, RANDOM, decide
from ...engine.refute import bisection, sampling
from ...engine.tactics import fingerprint
from ...engine.tactics.fingerprint import Order, Setting
from ...kernel.exact import Evaluation, Undecided, compare
from ...kernel.terms import FALSE, TRUE, Term, all_of, num, substitute
from ...logic.claims import Claim
from ...logic.statements import Statement, f, has_value
from ...logic.tables import P

Counts = tuple[int, ...]  # M, N, m, n
PLENTY = 400  # pairs with no empty cell
DRAWS, DIGITS, DOMAINS, POINTS = 8000, 14, 8, 24
_NO_VALUE_INSIDE = Statement(FALSE, (has_value(f(P)), all_of(*(x > 0 for x in P.cells.values()))))


class Sample:
    """The fixed sample, then the given tables of some more domains."""

    def __init__(self, domains: tuple[list[Counts], ...] = ()) -> None:
        self.tables: list[Counts] = list(fingerprint.TABLES)
        more: list[tuple[int, int]] = []
        for tables in domains:
            more += combinations(range(len(self.tables), len(self.tables) + len(tables)), 2)
            self.tables += tables
        self.pairs = np.c_[fingerprint.pairs(), np.array(more, int).reshape(-1, 2).T]
        self.inside = np.array([*map(_is_interior, self.tables)])[self.pairs].all(axis=0)
        self._added = np.array(self.tables[len(fingerprint.TABLES) :], float).T

    def order(self, term: Term, setting: Setting = ()) -> Order:
        found = fingerprint.values(term, setting)
        if self._added.size:
            added = fingerprint.estimate(term, self._added, setting)
            found = Estimate(np.r_[found.value, added.value], np.r_[found.bound, added.bound])
        return fingerprint.order(found, self.pairs)

    def pair(self, i: int) -> list[Counts]:
        return [self.tables[j] for j in self.pairs[:, i]]

    def is_tie(self, term: Term, setting: Setting, i: int) -> bool:
        """Whether a pair is shown to be tied. Floats do not tell a tie from a near one."""
        with suppress(Undecided):
            a, b = (
                Evaluation(dict(zip(P, x, strict=True)) | dict(setting)).value(term) for x in self.pair(i)
            )
            return a is not None and b is not None and compare(a, b) == 0
        return False

    def ordinary(self, order: Order) -> list[Counts]:
        """Tables with no empty cell where a measure has a value, those with the most unlike counts first."""
        found = (self.tables[i] for i in np.unique(self.pairs[:, order.defined & self.inside]))
        return sorted(found, key=lambda t: (-len({*t, t[0] - t[2], t[1] - t[3]} - {1}), sum(t)))


def _is_interior(table: Counts) -> bool:
    return 0 < table[2] < table[0] and 0 < table[3] < table[1]


FIXED = Sample()


def _with_values(term: Term, setting: Setting, columns: Array) -> list[Counts]:
    values = fingerprint.estimate(term, np.array(columns, float), setting)
    found = map(tuple, np.array(columns, object).T[np.isfinite(values.value + values.bound)].tolist())
    return list(dict.fromkeys(filter(_is_interior, found)))


def _around(table: Counts, random: np.random.Generator) -> Array:
    """Other points of its domain, at every distance from it."""
    columns = [np.full(10 * POINTS, x, object) for x in table]
    for i in (2, 3):
        steps = sampling.magnitudes(random, 10 * POINTS, len(str(table[i - 2])))
        columns[i] += random.permutation(steps) * random.choice([-1, 1], 10 * POINTS)
    return columns


def sample_for(term: Term, setting: Setting, timeout: float) -> Sample:
    if np.count_nonzero(FIXED.order(term, setting).defined & FIXED.inside) >= PLENTY:
        return FIXED
    claim = Claim(_NO_VALUE_INSIDE, (substitute(term, {v: num(x) for v, x in setting}),), TRUE)
    random = np.random.default_rng(0)
    drawn = sampling.random_tables(random, DRAWS, DIGITS, bisection.special_values(*claim.formulas))
    seeds = sorted(_with_values(term, setting, drawn), key=sum)
    if not seeds:
        found = decide(claim, "whole", Clock(timeout), (RANDOM, BISECTION), least=False).counterexample
        seeds = [tuple(int(found[v]) for v in P)] if found else []
    # The smallest domains have few such points, and on the largest floats tell few apart.
    seeds = seeds[: max(3 * len(seeds) // 4, DOMAINS)]
    seeds = seeds[:: max(len(seeds) // DOMAINS, 1)]
    return Sample(tuple(_with_values(term, setting, _around(seed, random))[:POINTS] for seed in seeds))
