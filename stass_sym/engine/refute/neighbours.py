"""If two rankings of a domain differ, they differ on points that are adjacent in one of them.

So a domain takes a sort, where the exhaustive search takes every pair of its points.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ...calculation.floats import Guesses
from ...kernel.terms import Rational, Term
from ...logic.claims import Assignment, Claim
from ...logic.tables import TO_SECOND, P, Q
from ..budget import Clock
from .enumeration import Batch, settings, take
from .sweep import Sweep, evaluated

Domains = tuple[tuple[int, int], ...]


def _of_sizes(*sizes: int) -> Domains:
    return tuple((a, size - a) for size in sizes for a in range(1, size, 1 + size // 50))


def _lopsided(short: range, long: tuple[int, ...]) -> Domains:
    return tuple(domain for b in long for a in short for domain in ((a, b), (b, a)))


NEAR = (_of_sizes(9, 10, 11, 12, 13, 15, 18) + _lopsided(range(2, 5), (19, 40, 90)),)
MIDDLE = (_of_sizes(14, 16, 17, *range(19, 27)), _lopsided(range(1, 7), (27, 60, 150, 400)))
FAR = (_of_sizes(*range(27, 35)), _of_sizes(*range(35, 41)), _of_sizes(*range(41, 46)), _of_sizes(60, 101))


def _points(domains: Domains, setting: tuple[tuple[Term, Rational], ...]) -> Batch:
    blocks = [np.indices((a + 1, b + 1)).reshape(2, -1) for a, b in domains]
    margins = np.repeat(np.array(domains).T, [block.shape[1] for block in blocks], axis=1)
    columns = dict(zip(P, np.vstack([margins, np.hstack(blocks)]), strict=True))
    return Batch(columns | {v: np.full(margins.shape[1], x) for v, x in setting})


_remembered = lru_cache(12)(_points)


def neighbours(claim: Claim, over: str, clock: Clock, groups: tuple[Domains, ...]) -> Assignment | None:
    statement = claim.statement
    own = tuple(table for table in statement.tables if all(x.free.isdisjoint((Q.m, Q.n)) for x in table))
    for domains in groups if statement.calls and statement.compares_rankings else ():
        clock.tick()
        points = (_points if domains in FAR else _remembered)(domains, settings(claim, over)[0])
        values, live = evaluated(claim, points, own)
        rows, columns = points.columns[P.M], points.columns[P.N]
        leading = next(iter(values.values())).value + 0 * rows
        order = np.flatnonzero(live)[np.lexsort((leading[live], columns[live], rows[live]))]
        together = (np.diff(rows[order]) == 0) & (np.diff(columns[order]) == 0)
        first, second = order[:-1][together], order[1:][together]
        estimates = points.variables | values
        known = {term: take(x, first) for term, x in estimates.items()}
        known |= {Q.put_in(term): take(x, second) for term, x in estimates.items()}
        odd = np.flatnonzero(np.broadcast_to(~Guesses(known).truth(statement.conclusion).true, first.shape))
        pairs = {v: x[first[odd]] for v, x in points.columns.items()}
        batch = Batch(pairs | {y: points.columns[x][second[odd]] for x, y in TO_SECOND.items()})
        if len(odd) and (found := Sweep(claim, batch, over).some_failure(clock)) is not None:
            return batch.assignment(found)
    return None
