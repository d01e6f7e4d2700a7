"""Making a counterexample smaller, in any space."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ...logic.claims import Assignment, Claim
from ...logic.spaces import Space
from ..budget import Clock
from .enumeration import Batch
from .sampling import are_instances
from .sweep import Sweep, fails

MAX_ROUNDS, MAX_EXACT = 80, 1000  # moves made, and instances settled exactly


def _moves(space: Space, found: Assignment) -> Iterator[Assignment]:
    """Some counts divided, or lowered by the same amount."""
    # The counts alternate between the base set and the rest. Equations often tie those of one kind.
    ms, ns = space.counts[::2], space.counts[1::2]
    for group in (space.counts, ms, ns):
        yield from ({v: found[v] // divisor for v in group} for divisor in (1000, 10, 3, 2, 1))
    groups = [g for size in (1, 2) for column in (ms, ns) for g in combinations(column, size)]
    for group in dict.fromkeys((*groups, ms, ns, *((x,) for x in space.scales))):
        room = int(min(found[v] for v in group))
        targets = {0, 1, 2, 3, *(10**i for i in range(1, len(str(room))))}
        steps = {room - target for target in targets} | {room >> i for i in range(room.bit_length())}
        yield from ({v: found[v] - step for v in group} for step in sorted(steps) if step > 0)


def shrink(claim: Claim, found: Assignment, over: str, clock: Clock) -> Assignment:
    """A smaller counterexample nearby. Of two, the smaller has the lesser sum of its variables."""
    tries = MAX_EXACT
    for _ in range(MAX_ROUNDS):
        moves = [(sum(x - found[v] for v, x in m.items()), m) for m in _moves(claim.statement.space, found)]
        nearby = [{**found, **move} for gain, move in sorted(moves, key=lambda pair: pair[0]) if gain]
        batch = Batch({v: np.array([other[v] for other in nearby]) for v in found})
        swept = Sweep(claim, batch, over)
        likely = are_instances(claim.statement, batch) & (swept.wrong | swept.doubtful)
        for i in np.flatnonzero(likely):
            if (tries := tries - 1) < 0 or clock.left <= 0:
                return found
            if fails(claim, nearby[i], over):
                found = nearby[i]
                break
        else:
            break
    return found
