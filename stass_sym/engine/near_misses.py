"""The simple conditions under which a refuted property is tried again."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..calculation.floats import Array, Estimate, Guesses
from ..kernel.terms import M, N, Term, all_of, apply, conjuncts, m, n, substitute, unequal
from ..logic.claims import Assignment, Claim
from ..logic.tables import Table
from .refute.enumeration import Batch
from .refute.sampling import at_hand
from .refute.sweep import Sweep, fails, holds, sweep

_POSITIVE = (m > 0, n > 0, M > m, N > n)
INTERIOR = all_of(*_POSITIVE)
_RELATIONS = (">", "<", ">=", "<=", "!=")  # of two that leave the same instances, the first says so
FILLED = tuple(all_of(*cells) for size in range(1, 5) for cells in combinations(_POSITIVE, size))
CONDITIONS = (
    *FILLED,
    *(apply(relation, N * m, M * n) for relation in _RELATIONS),
    *(apply(relation, M, N) for relation in ("==", *_RELATIONS)),
    *(M > 0, N > 0, all_of(M > 0, N > 0)),
)
_DEPENDENT = 1 << CONDITIONS.index(unequal(N * m, M * n))


@lru_cache(64)
def weaker(condition: Term) -> list[Term]:
    """The conditions that ask for only some of its parts, or none."""
    parts = conjuncts(condition)
    return [all_of(*some) for size in range(len(parts)) for some in combinations(parts, size)]


def in_cells(condition: Term) -> Term:
    """The same condition, in terms that print as tp, fp, fn and tn."""
    return substitute(condition, {N * m: m * (N - n), M * n: n * (M - m), M > m: M - m > 0, N > n: N - n > 0})


class _Bits(NamedTuple):
    bits: Array  # bit i is set where condition i holds


def _at_a_table(variables: dict[Term, Estimate], _: None) -> _Bits:
    guesses = Guesses(variables)
    return _Bits(sum(guesses.truth(c).true.astype(np.int32) << i for i, c in enumerate(CONDITIONS)))


class _Met(NamedTuple):
    bits: Array  # the conditions that all the starting tables of each instance meet
    dependent: Array  # where one of them has D != 0
    strength: Array  # for each condition, the share of the instances that it rules out


@lru_cache(128)
def _met(starts: tuple[Table, ...], batch: Batch) -> _Met:
    each = [np.broadcast_to(batch.at(table, _at_a_table, None).bits, batch.count) for table in starts]
    bits = np.bitwise_and.reduce(each)
    kept = np.array([np.count_nonzero(bits >> i & 1) for i in range(len(CONDITIONS))])
    return _Met(bits, np.bitwise_or.reduce(each) & _DEPENDENT > 0, 1 - kept / max(batch.count, 1))


def _surviving(alive: int, swept: Sweep, bits: Array) -> int:
    """The conditions that no failure meets. A failure by a tie must be confirmed, so the widest go first."""
    alive &= ~int(np.bitwise_or.reduce(bits[swept.wrong]))
    rows = swept.suspect.nonzero()[0] if alive else ()
    while len(rows) and (met := bits[rows] & alive).any():
        row = rows[np.bitwise_count(met).argmax()]
        if not fails(swept.claim, swept.batch.assignment(row), swept.over):
            break
        alive &= ~int(bits[row])
    return alive


def promising(claims: list[Claim], over: str) -> Iterator[tuple[Term, Claim, Assignment]]:
    """The conditions that rule out every failure in sight, weakest first, with an instance that each leaves.

    A condition that leaves only independent tables says no more than D = 0, and is left out, unless the
    property speaks of no others.
    """
    alive, strength, seen = (1 << len(CONDITIONS)) - 1, np.zeros(len(CONDITIONS)), []
    for batches in zip(*(at_hand(claim, over) for claim in claims), strict=True):
        for claim, batch in zip(claims, batches, strict=True):
            swept, met = sweep(claim, batch, over), _met(claim.statement.starts, batch)
            if not (alive := _surviving(alive, swept, met.bits)):
                return
            strength += met.strength
            seen.append((claim, batch, met, swept.live & swept.sure & swept.apart))
    dependent = [(claim, batch, met, live & met.dependent) for claim, batch, met, live in seen]
    seen = dependent if any(live.any() for *_, live in dependent) else seen
    for i in (i for i in np.argsort(strength, kind="stable").tolist() if alive >> i & 1):
        candidates = (
            (claim, batch.assignment(row))
            for claim, batch, met, live in seen
            for row in np.logical_and(live, met.bits & 1 << i).nonzero()[0][:3].tolist()
        )
        if found := next(
            (c for c in candidates if holds(c[0]._replace(given=CONDITIONS[i]), c[1], over)), None
        ):
            yield CONDITIONS[i], *found
