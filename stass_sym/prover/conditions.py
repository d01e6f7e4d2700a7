"""The simple conditions under which a refuted property is tried again."""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..kernel.terms import M, N, Term, all_of, apply, m, n, substitute
from ..theory.claims import Claim
from ..theory.floats import Array, Estimate, Guesses
from ..theory.properties import Statement
from .instances import Batch
from .scatter import at_hand
from .sweep import sweep

_POSITIVE = (m > 0, n > 0, M > m, N > n)
INTERIOR = all_of(*_POSITIVE)
_RELATIONS = ("==", ">", "<", ">=", "<=", "!=")  # of two that leave the same instances, the first says so
CONDITIONS = (
    *(all_of(*cells) for size in range(1, 5) for cells in combinations(_POSITIVE, size)),
    *(apply(relation, N * m, M * n) for relation in _RELATIONS),
    *(apply(relation, M, N) for relation in _RELATIONS),
)


def in_cells(condition: Term) -> Term:
    """The same condition, in terms that print as tp, fp, fn and tn."""
    return substitute(condition, {N * m: m * (N - n), M * n: n * (M - m), M > m: M - m > 0, N > n: N - n > 0})


class _Met(NamedTuple):
    bits: Array  # bit i is set where condition i holds


def _met(variables: dict[Term, Estimate], _: None) -> _Met:
    guesses = Guesses(variables)
    return _Met(sum(guesses.truth(c).true.astype(np.int32) << i for i, c in enumerate(CONDITIONS)))


@lru_cache(128)
def _met_by_all_tables(statement: Statement, batch: Batch) -> Array:
    bits = np.full(batch.count, -1, dtype=np.int32)
    for table in statement.tables:
        bits &= batch.at(table, _met, None).bits
    return bits


@lru_cache(128)
def _strength(statement: Statement, batch: Batch) -> Array:
    """For each condition, the share of the instances that it rules out."""
    bits = _met_by_all_tables(statement, batch)
    return np.array(
        [1 - np.count_nonzero(bits >> i & 1) / max(batch.count, 1) for i in range(len(CONDITIONS))]
    )


def promising(claims: list[Claim], over: str) -> list[Term]:
    """The conditions that leave some instance and rule out every failure in sight, weakest first."""
    alive, inhabited = (1 << len(CONDITIONS)) - 1, 0
    strength = np.zeros(len(CONDITIONS))
    for batches in zip(*(at_hand(claim, over) for claim in claims), strict=True):
        for claim, batch in zip(claims, batches, strict=True):
            if alive:
                swept, bits = sweep(claim, batch, over), _met_by_all_tables(claim.statement, batch)
                alive &= ~int(np.bitwise_or.reduce(bits[swept.wrong]))
                inhabited |= int(np.bitwise_or.reduce(bits[swept.live & swept.sure & swept.apart]))
                strength += _strength(claim.statement, batch)
    return [CONDITIONS[i] for i in np.argsort(strength, kind="stable") if (alive & inhabited) >> int(i) & 1]
