"""Monotonicity across a removable gap, on a line of tables or on a ray from the origin.

On either side of the gap the derivative serves. Two tables on opposite sides are each compared with the limit
at the gap. L'Hôpital's rule only suggests that value: any other would do, if the two comparisons held.
"""

from __future__ import annotations

from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from ...kernel.calculus import derivative
from ...kernel.normal import is_rational, rational_form, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.signs import context
from ...kernel.terms import (
    ONE,
    ZERO,
    M,
    N,
    Term,
    all_of,
    conjuncts,
    defined,
    equal,
    m,
    n,
    num,
    substitute,
    subterms,
    var,
)
from ...logic.claims import Claim
from ...logic.tables import IN_CELLS, P, Q
from .derivatives import A_TABLE, Path, path_of
from .search import Search, Tactic
from .substitution import linear_parts, tidy

_CELLS = context((m, n, var("fn"), var("tn")), (m > 0,))


class Gap(NamedTuple):
    quotient: Term  # which is 0/0 there
    side: Term  # a polynomial that changes sign there


@lru_cache(64)
def removable_gap(formula: Term) -> Gap | None:
    """A quotient whose two parts vanish together inside the tables, just one of them being rational."""
    for part in subterms(formula):
        if part.op != "div" or len(plain := list(filter(is_rational, part.args))) != 1:
            continue
        for factor, k in rational_form(plain[0]).powers:
            if k == 1 and not _CELLS.weak_sign(side := tidy(substitute(factor, IN_CELLS))):
                for x, a, b in islice(linear_parts(side), 1):
                    there = (substitute(substitute(arg, IN_CELLS), {x: -b / a}) for arg in part.args)
                    if not any(_CELLS.form(arg).number for arg in there):
                        return Gap(part, factor)
    return None


def _limit(path: Path, gap: Gap, ranges: Term) -> Term | None:
    """At the point where the line through a table meets the gap."""
    along = path.direction
    rate = term_of(rational_form(derivative(gap.side, along)))
    if rate is ZERO or not rate.free.isdisjoint(along):
        return None
    top, bottom = (derivative(part, along) for part in gap.quotient.args)
    there = {x: term_of(rational_form(x - c * gap.side / rate)) for x, c in along.items()}
    limit = substitute(substitute(path.h, {gap.quotient: top / bottom}), there)
    known = context((*P, Q.m, Q.n), (M > 0, N > 0, ranges, *(x > 0 for x in there.values()), defined(limit)))
    return term_of(known.form(limit))


def _across(search: Search, claim: Sequent, path: Path, gap: Gap, ranges: Term) -> Step | None:
    if (limit := _limit(path, gap, ranges)) is None:
        return None
    first, last = (partial(path.at, values) for values in (path.start, path.end))
    relation = claim.goal.op

    def along(case: Sequent, sign: int) -> Step | None:
        return search.take(case, path._replace(within=(*path.within, sign * gap.side > 0)).step, search.prove)

    def compared(case: Sequent, facts: list[Term]) -> Step | None:
        if not facts:
            writing = (last(path.h) - last(limit)) + (first(limit) - first(path.h))
            return search.chain(case, [Step("note", (writing,))], search.opened)
        fact = facts[0]
        own = tuple(h for h in case.hypotheses if h.free <= fact.free | {M, N})
        prove = partial(search.from_only, hypotheses=own, then=search.prove)
        return search.take(case, Step("have", (fact,)), prove, partial(compared, facts=facts[1:]))

    def over(case: Sequent) -> Step | None:
        # An exponential is compared with the limit through its logarithm.
        levels = [at(limit) > 0 for at in (last, first) if path.h.op == "exp"]
        known = Step("have", (all_of(*levels, *map(defined, (last(limit), first(limit)))),))
        facts = [
            Term(relation, pair) for pair in ((last(path.h), last(limit)), (first(limit), first(path.h)))
        ]
        return search.take(case, known, search.prove, partial(compared, facts=facts))

    def split(case: Sequent, side: Term, *tactics: Tactic) -> Step | None:
        return search.take(
            case, Step("cases", ((side > 0, side < 0, equal(side, 0)),)), *tactics, search.prove
        )

    def from_side(case: Sequent, sign: int) -> Step | None:
        stays = partial(along, sign=sign)
        if (
            claim.context.weak_sign(derivative(gap.side, path.direction)) == sign
        ):  # it moves away from the gap
            return search.take(case, Step("have", (sign * last(gap.side) > 0,)), search.prove, stays)
        return split(case, last(gap.side), *(stays, over)[::sign])

    return split(claim, first(gap.side), partial(from_side, sign=1), partial(from_side, sign=-1))


def _on_a_ray(search: Search, source: Claim, claim: Sequent, gap: Gap) -> Step | None:
    """The first point is t times the second."""
    t = var("t")
    there = P._replace(m=t * Q.m, n=t * Q.n).put_in
    h, scaled = there(source.formulas[0]), Gap(*map(there, gap))
    within = (t > 0, *map(there, A_TABLE), Q.m + Q.n > 0, *conjuncts(source.ranges))
    steps = [Step("let", (n, t * (Q.m + Q.n) - m, t, (m + n) / (Q.m + Q.n) > 0)), Step("put", (m, t * Q.m))]

    def moved(case: Sequent, speed: int) -> Step | None:
        path = Path(h, (t,), (num(speed),), (ONE,), (t,), speed * (t - 1), var("v"), within, ())
        fact = Term(">" if speed > 0 else "<", (h, path.at(path.start, h)))
        rises = partial(_across, search, path=path, gap=scaled, ranges=source.ranges)
        known = Step("have", (defined(fact),))
        return search.take(
            case,
            known,
            search.prove,
            lambda rest: search.take(rest, Step("have", (fact,)), rises, search.evident),
        )

    def by_scale(case: Sequent) -> Step | None:
        ways = partial(moved, speed=1), partial(moved, speed=-1), search.prove
        return search.take(case, Step("cases", ((t > 1, t < 1, equal(t, 1)),)), *ways)

    return search.chain(claim, steps, by_scale)


def across_a_gap(search: Search, source: Claim, claim: Sequent) -> Step | None:
    if len(source.statement.calls) != 2 or (gap := removable_gap(source.formulas[0])) is None:
        return None
    if equal(m * (Q.m + Q.n), Q.m * (m + n)) in claim.stated:
        return _on_a_ray(search, source, claim, gap)
    path = path_of(search, source, claim)
    return path and _across(search, claim, path, gap, source.ranges)
