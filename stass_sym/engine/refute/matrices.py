"""Counterexamples on confusion matrices: every small one in order of size, and random lopsided ones."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from math import comb

import numpy as np

from ...calculation.floats import Array, Estimate, Floats, estimate_of
from ...kernel.terms import Term, all_of, constant
from ...logic.claims import Assignment
from ...logic.matrices import B, MatrixClaim, Placing, cells_of, count_name, written_out
from ...logic.tables import s
from ...syntax.cells import sum_of
from ...syntax.sums import C, loose
from ..budget import Clock
from .enumeration import Batch, may_meet
from .sweep import Sweep

FEW, MANY, MOST = 2100, 25_000, 100_000  # matrices in an exhaustive search
RANDOM, DRAWS = 0, 1500
MAX_PLACINGS = 30


def reach(width: int, most: int) -> int:
    """The largest total for which so many counts can be listed in at most so many ways."""
    return next(total for total in range(1, 41) if total == 40 or comb(width + total + 1, width) > most)


@lru_cache(16)
def _every(width: int, total: int) -> Array:
    """Each list of counts up to a total, least first. Among equals, the first cells fill first."""
    levels, last = [np.zeros((1, width), dtype=np.int8)], np.zeros(1, dtype=int)
    for _ in range(total):
        parent, last = np.nonzero(np.arange(width) >= last[:, None])
        levels.append(levels[-1][parent] + np.eye(width, dtype=np.int8)[last])
    return np.concatenate(levels)


@lru_cache(16)
def _random(width: int) -> Array:
    """Sparse and dense, small and large, and often with one or two counts far above the rest."""
    random, shape = np.random.default_rng(width), (DRAWS, width)
    sizes = 10 ** (random.random((DRAWS, 1)) ** 3 * 4 + 0.3)
    counts = sizes ** random.random(shape) * (random.random(shape) < random.uniform(0.2, 1.1, (DRAWS, 1)))
    heavy = random.random(shape) < random.choice([0, 1, 2], (DRAWS, 1)) / width
    counts = np.floor(np.where(heavy, (counts + 1) * 10 ** (random.random((DRAWS, 1)) * 3), counts))
    return counts[np.argsort(counts.sum(axis=1), kind="stable")]


def _names(matrices: list[Term], size: int) -> list[Term]:
    return [count_name(of, *place) for of in matrices for place in cells_of(of, size)]


def counts(width: int, most: int) -> Array:
    return _every(width, reach(width, most)) if most else _random(width)


def _columns(names: list[Term], most: int) -> dict[Term, Array]:
    return dict(zip(names, counts(len(names), most).T.astype(float), strict=True))


def estimates(term: Term, matrices: Array, kind: type[Floats] = Floats) -> Estimate:
    """A term on C, at each of some matrices of one size."""
    size, columns = len(matrices[0]), np.reshape(matrices, (len(matrices), -1)).T.astype(float)
    floats = kind(dict(zip(_names([C], size), map(estimate_of, columns), strict=True)))
    found = floats.estimate(written_out(term, Placing(size, ())))
    return found.spread(len(matrices))


def _meeting(conditions: list[Term], columns: dict[Term, Array]) -> dict[Term, Array]:
    batch = Batch(columns)
    keep = may_meet(conditions, batch.variables, batch.count)
    return {v: column[keep] for v, column in columns.items()}


def _least_partner(claim: MatrixClaim, placing: Placing, names: list[Term]) -> dict[Term, float] | None:
    """If every matrix compares rightly with one other, they compare rightly among themselves, or nearly."""
    own = [h for h in claim.at(placing).statement.hypotheses if h.free.issubset(names)]
    for most in (200, FEW, RANDOM) if names else ():
        if len((found := _meeting(own, _columns(names, most)))[names[0]]):
            return {v: column[0] for v, column in found.items()}
    return None if names else {}


def _with_same_margins(columns: dict[Term, Array], of: Term, size: int) -> dict[Term, Array]:
    """Add a cycle of errors to C, and give `of` the errors of C with another cycle of the same margins."""
    cycles = [([(1, 2), (2, 3), (3, 1)], [(2, 1), (3, 2), (1, 3)]), ([(1, 2), (3, 4)], [(1, 4), (3, 2)])]
    cycles += [([(1, 3), (2, 4)], [(1, 4), (2, 3)]), ([(1, 2), (4, 3)], [(1, 3), (4, 2)])]
    cycles = [pair for pair in cycles if max(map(max, pair[0])) <= size] or [([], [])]
    return {
        count_name(own, *at): np.stack(
            [columns[count_name(C, *at)] + (at in c[side]) for c in cycles], 1
        ).ravel()
        for side, own in enumerate((C, of))
        for at in cells_of(own, size)
    }


def _with_same_rows(size: int, most: int) -> dict[Term, Array]:
    """Every such pair of small matrices; or random ones, each beside another spread of its rows."""
    first = counts(size * size, most // 8).reshape(-1, size, size)
    if most:
        keys = np.unique(first.sum(axis=2), axis=0, return_inverse=True)[1].ravel()
        pairs = [np.flatnonzero(keys == key) for key in range(keys.max() + 1)]
        one, other = np.concatenate(
            [group[np.array(np.triu_indices(len(group), 1))] for group in pairs], axis=1
        )
        first, second = first[one], first[other]
    else:
        shares = (first + 1) * np.random.default_rng(size).uniform(0.3, 1, first.shape)
        rows = first.sum(axis=2).astype(int)
        second = np.random.default_rng(size).multinomial(rows, shares / shares.sum(axis=2, keepdims=True))
    both = np.concatenate([first, second], axis=1).reshape(len(first), -1)
    return dict(zip(_names([C, B], size), both.T.astype(float), strict=True))


def _instances(claim: MatrixClaim, placing: Placing, most: int) -> Batch | None:
    first = [of for of in claim.free if any(of in loose(part) for part in claim.matrices[0])]
    second = [of for of in claim.free if of not in first]
    columns = _columns(_names(first, placing.size), most)
    count = len(next(iter(columns.values())))
    if second == [B]:
        columns = _with_same_rows(placing.size, most)
    elif second and C in loose(claim.matrices[-1].cell):
        columns = _with_same_margins(columns, second[0], placing.size)
    elif (partner := _least_partner(claim, placing, _names(second, placing.size))) is None:
        return None
    else:
        columns |= {v: np.full(count, x) for v, x in partner.items()}
    if s in claim.variables:
        columns[s] = np.full(count, 2.0) if most else np.resize([2.0, 3, 10, 1000], count)
    columns = _meeting([all_of(*claim.at(placing).statement.hypotheses)], columns)
    if not len(next(iter(columns.values()))):
        return None
    totals = written_out(sum_of([matrix.total for matrix in claim.matrices]), placing)
    if constant(totals) is None:
        order = np.argsort(
            Floats({v: estimate_of(x) for v, x in columns.items()}).estimate(totals).value, kind="stable"
        )
        columns = {v: column[order] for v, column in columns.items()}
    return Batch(columns)


def failures(
    claim: MatrixClaim, size: int, most: int, clock: Clock
) -> Iterator[tuple[Placing, Assignment | None]]:
    """For each choice of the named classes that has an instance, its least failure among so many, if any."""
    for placing in islice(claim.placings(size), MAX_PLACINGS):
        clock.tick()
        if (batch := _instances(claim, placing, most)) is not None:
            found = Sweep(claim.at(placing), batch, "whole").least_failure(clock, thorough=False, most=40)
            yield placing, None if found is None else batch.assignment(found)
