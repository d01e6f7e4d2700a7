"""Instances for a measure that has a value on few tables, as sqrt(sqrt(tp) - fp*fn) has.

Random instances seldom have a value at every table that they mention, so these start from tables that do.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ...calculation.floats import Array, Guesses
from ...kernel.terms import Term, all_of, defined, num
from ...logic.claims import Claim
from ...logic.faces import TWO_CLASS
from ...logic.tables import P
from .enumeration import Batch, Rows, parameter_values
from .grids import Grid
from .sampling import CELLS, STEPS, draw, instances

COUNT = 900  # instances
_COUNTS = (0, 1, 2, 3, 4, 6, 10, 30, 200, 10**4, 10**6)  # that a cell takes


@lru_cache(4)
def of_every_shape(rows: Rows) -> Batch:
    """Tables whose cells differ by any order of magnitude, simplest first, at the first of these settings."""
    grid = Grid(tuple(map(num, _COUNTS)))
    kept = grid.on(TWO_CLASS.faces)
    columns = {v: x.value[kept].astype(int) for v, x in grid.variables(0).items()}
    return Batch(columns | {v: np.full(kept.sum(), x) for v, x in rows[0]})


@lru_cache(8)
def with_a_value(needs: Term, batch: Batch) -> Array:
    """Which of the tables seem to meet what a formula needs."""
    guesses = Guesses(batch.variables)
    truth = guesses.truth(needs)
    # Floats are in doubt where a root is of 0, and on large tables elsewhere too.
    return truth.true | ~truth.false & (guesses.estimate(P.M + P.N).value < 20)


def near_values(claim: Claim, over: str) -> Batch | None:
    """The first point has a value, and the second is a few cases away. None if no table seems to have one."""
    rows, random = parameter_values(claim.parameters, claim.ranges), np.random.default_rng(0)
    tables = of_every_shape(rows)
    found = np.flatnonzero(with_a_value(all_of(*map(defined, claim.formulas)), tables))
    if not len(found):
        return None
    chosen = found[(np.linspace(0, 1, COUNT, endpoint=False) ** 2 * len(found)).astype(int)]
    M, N, m, n = (tables.columns[v][chosen] for v in P)
    steps = random.choice([0, 1, 1, 1, 2, 3], (2, COUNT)) * random.choice([1, -1], (2, COUNT))
    own = dict(zip((*CELLS, *STEPS), np.array([m, n, M - m, N - n, *steps], dtype=object), strict=True))
    return instances(claim.statement, draw(claim.statement.space, rows[:1], random, COUNT, 3) | own, over)
