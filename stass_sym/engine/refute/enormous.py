"""Tables too large for floats: a few of them, worked out exactly."""

from __future__ import annotations

import numpy as np

from ...logic.claims import Assignment, Claim
from ..budget import Clock
from .enumeration import parameter_values, searched
from .sampling import draw, place
from .sweep import fails

COUNT, SIZES = 40, (10**60, 10**1000)


def on_enormous_tables(claim: Claim, over: str, clock: Clock) -> Assignment | None:
    statement, rows = searched(claim), parameter_values(claim.parameters, claim.ranges)
    for size in SIZES:
        coordinates = draw(statement.space, rows, np.random.default_rng(2), COUNT, 1, (size,))
        columns = place(statement, coordinates, over)
        for i in range(COUNT):
            clock.tick()
            if fails(claim, instance := {v: column[i] for v, column in columns.items()}, over):
                return instance
    return None
