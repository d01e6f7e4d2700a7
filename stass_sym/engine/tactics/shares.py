"""Plans for an inequality that depends on a table only through one share, two rates or a known metric."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step
from ...kernel.terms import (
    HALF,
    ONE,
    ZERO,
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
from .substitution import excess, in_cells, is_transcendental, slope_from, tidy

y, _REST = var("y"), 1 - x
_SIDES = (var("z0"), var("z1"), var("z2"))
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
_ERRORS = M - m + n
_METRICS = {  # Hamming's, Jaccard's, and the error rate
    _ERRORS: Table(ONE, 1 + x, ONE, x),
    _ERRORS / (M + n): Table(_REST, 1 + x, _REST, x),
    _ERRORS / (M + N): Table(_REST / 2, (1 + x) / 2, _REST / 2, x),
}


def _tidied(term: Term) -> Term:
    return tidy(term) if is_rational(term) else Term(term.op, tuple(map(_tidied, term.args)), term.value)


def _in_cells(search: Search, lemma: Step, then: Tactic, claim: Sequent) -> Step | None:
    if (step := in_cells(claim)) is None:
        return search.take(claim, lemma, then, search.evident)
    return search.take(claim, step, partial(_in_cells, search, lemma, then))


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
            return _in_cells(search, lemma, then, claim)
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
    slope = slope_from(low, high, 1, h, var("z"), within)

    def rising(part: Sequent) -> Step | None:
        return search.take(part, slope, search.prove)

    return search.take(claim, Step("have", (h >= start,)), rising, search.prove)


def by_two_rates(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The inequality is tight where the two rates are equal, as one between two effect sizes is."""

    def in_order(case: Sequent) -> Step | None:
        sides = partial(_apart, search, x, y), search.prove, partial(_apart, search, y, x)
        return search.take(case, Step("cases", ((x > y, equal(x, y), x < y),)), *sides)

    return _restated(search, source, claim, _TWO.items(), in_order)


def _from(search: Search, moving: Term, start: Term, speed: int, then: Tactic, claim: Sequent) -> Step | None:
    """The excess rises as a variable moves away from `start`, where the tactic proves the goal."""
    h, length = excess(claim.goal), moving - start if speed > 0 else start - moving
    first = replace(h, moving, start)
    slope = slope_from(start, moving, speed, h, y, (moving > 0,))

    def rises(case: Sequent) -> Step | None:
        cases = Step("cases", ((length > 0, equal(length, 0)),))
        return search.take(case, cases, lambda part: search.take(part, slope, search.prove), search.prove)

    def rest(case: Sequent) -> Step | None:
        add_up = search.noting((h - first) + first)
        return search.take(case, Step("have", (h >= first,)), rises, add_up)

    return search.take(claim, Step("lemma", ((), (), first >= 0, ())), then, rest)


def _subadditive(search: Search, claim: Sequent) -> Step | None:
    longest, one, other = _SIDES
    concave = partial(_from, search, other, ZERO, 1, search.prove)
    return _from(search, longest, one + other, -1, lambda case: search.attempt(case) or concave(case), claim)


def by_function_of_a_metric(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """A rising, concave function of a metric obeys the triangle inequality."""
    conclusion = source.statement.conclusion
    calls = [t for t in subterms(conclusion) if t in source.statement.calls]
    if source.statement.space.kind != "sets" or conclusion.op != "<=" or len(calls) != len(_SIDES):
        return None
    for metric, table in _METRICS.items():
        g = _tidied(table.put_in(source.formulas[0]))
        values = tuple(Table(*call.args).put_in(metric) for call in calls)
        if x in g.free and not samples(claim).signs(source.values[calls[0]] - replace(g, x, values[0])) - {0}:
            goal = substitute(conclusion, {c: replace(g, x, z) for c, z in zip(calls, _SIDES, strict=True)})
            lemma = Step("lemma", (_SIDES, (_SIDES[0] <= _SIDES[1] + _SIDES[2],), goal, values))
            use = partial(_in_cells, search, lemma, partial(_subadditive, search))
            return search.take(claim, Step("have", (values[0] <= values[1] + values[2],)), search.prove, use)
    return None
