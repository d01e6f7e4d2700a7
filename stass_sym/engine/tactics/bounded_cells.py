"""The plan for a measure that has a value on no table, or only where some cell is 0 or 1.

That is a fact about one table, so it is proved once and serves each table of every claim.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import chain
from math import inf

from ...calculation.floats import Guesses
from ...kernel.rules import Sequent, Step
from ...kernel.terms import FALSE, TRUE, Term, all_of, conjuncts, defined, equal
from ...logic.claims import Claim
from ...logic.statements import Statement, f
from ...logic.tables import P
from ..budget import Clock
from ..refute.enumeration import parameter_values
from ..refute.rare_values import of_every_shape, with_a_value
from ..refute.sampling import at_hand
from . import substitution
from .clashes import by_clash
from .derivatives import A_TABLE
from .search import Search

STEPS = 12  # for the fact about one table


@lru_cache(64)
def _seen(formula: Term, ranges: Term) -> dict[Term, int] | None:
    """Each cell that is never seen above 1 where the formula has a value, and its largest value.

    None if it is never seen to have one.
    """
    anywhere = Claim(Statement(equal(f(P), f(P))), (formula,), ranges=ranges)
    bounds, has_value = dict.fromkeys(P.cells.values(), 0), False
    rows = parameter_values(anywhere.parameters, ranges)
    wide = map(of_every_shape, [rows] if rows else [])  # built only if the small tables leave a cell bounded
    for batch in chain(at_hand(anywhere, "whole"), wide):
        guesses, live = Guesses(batch.variables), with_a_value(defined(formula), batch)
        has_value = has_value or live.any()
        most = {cell: int(guesses.estimate(cell).value[live].max(initial=x)) for cell, x in bounds.items()}
        if not (bounds := {cell: x for cell, x in most.items() if x <= 1}):
            break
    return bounds if has_value else None


def _by_contradiction(search: Search, claim: Sequent) -> Step | None:
    """The goal is false, or bounds some cells."""
    then: Callable[[Sequent], Step | None] = partial(by_clash, search)
    if claim.goal is FALSE:
        return then(claim)
    if claim.goal.op == "and":
        return search.take(claim, Step("each"), partial(_by_contradiction, search))
    cell, most = claim.goal.args
    if claim.goal.op == "<=" and claim.is_whole(cell):
        then = partial(search.chain, steps=[Step("whole", (cell - most,))], then=then)
    return search.take(claim, Step("cases", ((cell > most, cell <= most),)), then, search.evident)


@lru_cache(64)
def _of_one_table(claim: Sequent) -> Step | None:
    search = Search(Clock(inf), STEPS)  # the running clock still stops the kernel's algebra
    return search.chain(claim, substitution.opening(claim), partial(_by_contradiction, search))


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
    given = (*A_TABLE, *conjuncts(all_of(source.ranges, defined(formula))))
    tables = [call.args for call in statement.calls]
    if (seen := _seen(formula, source.ranges)) is None:
        search.steps = 0  # if this fails, a search over several tables would do no better
        step = Step("lemma", (tuple(P), given, FALSE, *tables[:1]))
        return search.take(claim, step, _of_one_table, search.evident)
    if not (bounds := {cell: most for cell, most in seen.items() if claim.whole or not most}):
        return None
    fact = all_of(*(cell <= 1 if most else equal(cell, 0) for cell, most in bounds.items()))
    first = [cell for cell, most in bounds.items() if most][:1]
    cells = [point.put_in(cell) for cell in first for point in statement.points]
    scales = [Step("whole", (x,)) for x in statement.space.scales if cells]  # often this leaves only s = 1
    rest = partial(search.chain, steps=scales, then=partial(_in_turn, search, cells))
    return search.take(claim, Step("lemma", (tuple(P), given, fact, *tables)), _of_one_table, rest)
