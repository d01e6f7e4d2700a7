"""Plans for an inequality that depends on the table only through one share, or through two rates."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step
from ...kernel.terms import (
    HALF,
    ONE,
    M,
    N,
    Term,
    conjuncts,
    defined,
    equal,
    m,
    n,
    replace,
    substitute,
    subterms,
    var,
)
from ...logic.claims import Claim
from ...logic.spaces import ONE_TABLE
from ...logic.tables import IN_CELLS, P, Table
from .rolle import on_the_unit_interval, x
from .samples import samples
from .search import Search, Tactic
from .substitution import excess, in_cells, is_transcendental, tidy

y, _REST = var("y"), 1 - x
# Shares, and a table on which they are x and y.
_ONE = {
    (M / (M + N),): Table(x, _REST, x / 2, _REST / 2),
    ((m + n) / (M + N),): Table(HALF, HALF, x / 2, x / 2),
    ((m + N - n) / (M + N),): Table(HALF, HALF, x / 2, _REST / 2),
    (m / (M + n),): Table((1 + x) / 2, ONE, x, _REST / 2),
    (m / M,): Table(ONE, ONE, x, HALF),
    (n / N,): Table(ONE, ONE, HALF, x),
    (m / (m + n),): Table(ONE, ONE, x, _REST),
}
_TWO = {
    (m / M, n / N): Table(ONE, ONE, x, y),
    (m / (m + n), (M - m) / (M + N - m - n)): Table(x + y, 2 - x - y, x, _REST),
}


def _tidied(term: Term) -> Term:
    return tidy(term) if is_rational(term) else Term(term.op, tuple(map(_tidied, term.args)), term.value)


def _in_cells(search: Search, then: Tactic, claim: Sequent) -> Step | None:
    step = in_cells(claim)
    return then(claim) if step is None else search.take(claim, step, partial(_in_cells, search, then))


def _restated(
    search: Search,
    source: Claim,
    claim: Sequent,
    choices: Iterable[tuple[tuple[Term, ...], Table]],
    then: Tactic,
) -> Step | None:
    if source.statement.space is not ONE_TABLE or claim.goal.op not in ("<=", ">="):
        return None
    for shares, table in choices if is_transcendental(claim.goal) and claim.goal.free.issubset(P) else ():
        names = (x, y)[: len(shares)]
        goal = Term(claim.goal.op, tuple(_tidied(table.put_in(side)) for side in claim.goal.args))
        change = excess(claim.goal) - substitute(excess(goal), dict(zip(names, shares, strict=True)))
        if goal.free == {*names} and not samples(claim).signs(change) - {0}:
            given = (*(v <= 1 for v in names), *conjuncts(defined(goal)))
            lemma = Step("lemma", (names, given, goal, tuple(substitute(s, IN_CELLS) for s in shares)))
            return _in_cells(search, lambda case: search.take(case, lemma, then, search.evident), claim)
    return None


def by_one_share(search: Search, source: Claim, claim: Sequent) -> Step | None:
    return _restated(search, source, claim, _ONE.items(), partial(on_the_unit_interval, search))


def _apart(search: Search, high: Term, low: Term, claim: Sequent) -> Step | None:
    """The excess rises with the larger rate, from where the two are equal."""
    for size in (t for t in subterms(claim.goal) if t.op == "abs"):
        if len(signs := samples(claim).signs(inside := size.args[0]) - {0}) != 1:
            return None
        inside = inside if signs == {1} else -inside
        rest = partial(
            search.chain, steps=[Step("put", (size, inside))], then=partial(_apart, search, high, low)
        )
        if claim.entails(inside >= 0):
            return rest(claim)
        return search.take(claim, Step("have", (inside >= 0,)), partial(_apart, search, high, low), rest)
    h = excess(claim.goal)
    start, within = replace(h, high, low), (high > low, high < 1)
    slope = Step("slope", (h, (high,), (ONE,), (low,), (high,), high - low, var("z"), within, ()))

    def rising(part: Sequent) -> Step | None:
        return search.take(part, slope, search.prove)

    return search.take(claim, Step("have", (h >= start,)), rising, search.prove)


def by_two_rates(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The inequality is tight where the two rates are equal, as one between two effect sizes is."""

    def in_order(case: Sequent) -> Step | None:
        sides = partial(_apart, search, x, y), search.prove, partial(_apart, search, y, x)
        return search.take(case, Step("cases", ((x > y, equal(x, y), x < y),)), *sides)

    return _restated(search, source, claim, _TWO.items(), in_order)
