"""The plan for a measure that has a value only where some cell is 0 or 1: take those values in turn."""

from __future__ import annotations

from functools import lru_cache, partial

import numpy as np

from ...calculation.floats import Floats
from ...kernel.rules import Sequent, Step
from ...kernel.terms import TRUE, Term, all_of, conjuncts, defined, equal
from ...logic.claims import Claim
from ...logic.statements import Statement, f
from ...logic.tables import P
from ..refute.sampling import at_hand
from ..refute.sweep import evaluated
from .derivatives import A_TABLE
from .search import Search


@lru_cache(64)
def _cell_bounds(formula: Term, ranges: Term) -> dict[Term, int]:
    """Each cell that is never seen above 1 where the formula has a value, and its largest value."""
    anywhere = Claim(Statement(equal(f(P), f(P))), (formula,), ranges=ranges)
    bounds, has_value = dict.fromkeys(P.cells.values(), 0), False
    for batch in at_hand(anywhere, "whole", levels=2):
        values, live = evaluated(anywhere, batch, [P])
        sure, has_value = live & np.isfinite(values[f(P)].bound), has_value or live.any()
        for cell in list(bounds):
            counts = Floats(batch.variables).estimate(cell).value
            bounds[cell] |= bool(np.any(counts[live] == 1))  # floats are in doubt on the edge of a domain
            if np.any(counts[sure] > 1):
                del bounds[cell]
        if not bounds:
            break
    return bounds if has_value else {}


def _in_turn(search: Search, cells: list[Term], claim: Sequent) -> Step | None:
    if not cells:
        return search.prove(claim)
    cell, then = cells[0], partial(_in_turn, search, cells[1:])
    at_least_one = partial(search.chain, steps=[Step("whole", (cell,))], then=then)
    return search.take(claim, Step("cases", ((cell > 0, equal(cell, 0)),)), at_least_one, then)


def by_bounded_cells(search: Search, source: Claim, claim: Sequent) -> Step | None:
    statement = source.statement
    if statement.space.kind != "domain" or len(source.formulas) != 1:
        return None
    if defined(formula := source.formulas[0]) is TRUE:
        return None
    bounds = {
        cell: most for cell, most in _cell_bounds(formula, source.ranges).items() if claim.whole or not most
    }
    if not bounds:
        return None
    fact = all_of(*(cell <= 1 if most else equal(cell, 0) for cell, most in bounds.items()))
    given = (*A_TABLE, *conjuncts(all_of(source.ranges, defined(formula))))
    step = Step("lemma", (tuple(P), given, fact, *(call.args for call in statement.calls)))
    first = [cell for cell, most in bounds.items() if most][:1]
    cells = [point.put_in(cell) for cell in first for point in statement.points]
    scales = [Step("whole", (x,)) for x in statement.space.scales if cells]  # often this leaves only s = 1
    rest = partial(search.chain, steps=scales, then=partial(_in_turn, search, cells))
    return search.take(claim, step, search.prove, rest)
