"""Making a counterexample smaller, in any space."""

from __future__ import annotations

from itertools import combinations

from ...logic.claims import Assignment, Claim
from ..budget import Clock
from .sweep import fails


def shrink(claim: Claim, found: Assignment, over: str, clock: Clock) -> Assignment:
    """A smaller counterexample nearby, by lowering one cell or one variable at a time."""
    space = claim.statement.space
    # The counts alternate between the base set and the rest. Equations often tie those of one kind.
    ms, ns = space.counts[::2], space.counts[1::2]
    groups = [g for size in (1, 2) for column in (ms, ns) for g in combinations(column, size)]
    groups = [*dict.fromkeys((*groups, ms, ns)), *((x,) for x in space.scales)]
    tries = 1500

    def moved(changes: Assignment) -> bool:
        nonlocal found, tries
        tries -= 1
        better = tries > 0 and clock.left > 0 and any(found[v] != x for v, x in changes.items())
        if better := better and fails(claim, {**found, **changes}, over):
            found = {**found, **changes}
        return better

    before = None
    while before != found:
        before = found
        for group in (space.counts, ms, ns):
            for divisor in (1000, 10, 3, 2, 1):
                while moved({v: found[v] // divisor for v in group}):
                    pass
        for group in groups:
            room = int(min(found[v] for v in group))
            # Round targets first, which make the counterexample easy to quote.
            targets = [0, 1, 2, 3, *(10**i for i in range(1, len(str(room))))]
            any(moved({v: found[v] - room + target for v in group}) for target in targets if target < room)
            step = int(min(found[v] for v in group)) // 2
            while step and moved({v: found[v] - 1 for v in group}):
                moved({v: found[v] - step for v in group})
                step //= 2
    return found
