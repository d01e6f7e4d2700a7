"""Plans for an inequality on one table that is tight at independence, as those on information are."""

from __future__ import annotations

from functools import partial

from ...kernel.calculus import derivative
from ...kernel.normal import is_rational, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.terms import (
    TRUE,
    ZERO,
    M,
    N,
    Term,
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
from ...logic.tables import IN_CELLS, D, P
from . import substitution
from .gibbs import by_gibbs
from .samples import samples
from .search import Search, Tactic
from .substitution import excess, is_transcendental

_TOTAL = M + N
_AT_CHANCE = P._replace(m=M * (m + n) / _TOTAL, n=N * (m + n) / _TOTAL)  # with the same margins
_INSIDE = (m > 0, n > 0, M > m, N > n)
_TP, _FP, _FN, _TN = m, n, var("fn"), var("tn")


def _is_suited(goal: Term) -> bool:
    """Whether it is a weak inequality, and not an algebraic one."""
    return goal.op in ("<=", ">=") and is_transcendental(goal)


def _with_margins(term: Term) -> Term:
    """The term with each sum that depends on the class sizes alone written so, which shortens derivatives."""
    sums = (t for t in subterms(term) if t.op == "add" and is_rational(t) and m in t.free)
    return substitute(term, {t: tidy for t in sums if (tidy := substitution.tidy(t)).free.isdisjoint((m, n))})


def by_taylor(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """With the margins fixed, the excess and its derivative are 0 at independence, and it is convex.

    Differentiating twice removes every x log x.
    """
    if set(claim.nonnegative) != set(P) or not _is_suited(claim.goal):
        return None
    ranges = tuple(c for c in claim.hypotheses if c.free.isdisjoint(P))
    inside = Sequent((_TP, _FP, _FN, _TN), frozenset(), (_TP * _FP * _FN * _TN > 0, *ranges), TRUE)
    along = {m: num(1), n: num(-1)}
    slope = derivative(h := _with_margins(excess(claim.goal)), along)
    expected = (
        (_AT_CHANCE.put_in(h), {0}),
        (_AT_CHANCE.put_in(slope), {0}),
        (derivative(slope, along), {0, 1}),
    )
    if any(samples(inside).signs(substitute(x, IN_CELLS)) - signs for x, signs in expected):
        return None
    if is_transcendental(term_of(inside.context.form(substitute(expected[-1][0], IN_CELLS)))):
        return None

    def away(case: Sequent, side: int, times: int) -> Step | None:
        if not times:
            return search.from_only(case, (*_INSIDE, *ranges), search.prove)
        h = _with_margins(excess(case.goal))
        start, length, v = _AT_CHANCE.put_in(h), side * D / _TOTAL, var("v")
        within = (*_INSIDE, side * D > 0, *ranges)
        path = (
            h,
            tuple(P),
            (ZERO, ZERO, num(side), num(-side)),
            tuple(_AT_CHANCE),
            tuple(P),
            length,
            v,
            within,
            (),
        )
        shrinking = (n, M - m) if side > 0 else (m, N - n)
        between = partial(
            search.chain, steps=[Step("note", (x + (length - v),)) for x in shrinking], then=search.prove
        )

        def rising(part: Sequent) -> Step | None:
            return search.take(
                part, Step("slope", path), search.prove, between, partial(away, side=side, times=times - 1)
            )

        def known(part: Sequent) -> Step | None:
            return search.take(part, Step("have", (h >= start,)), rising, search.opened)

        return search.take(case, Step("have", (defined(start),)), search.prove, known) or known(case)

    plain = Search(search.clock, int(search.steps), search.proved)  # at independence it is an identity
    in_ratio = partial(plain.chain, steps=[Step("put", (n, N * m / M))], then=plain.prove)

    def independent(case: Sequent) -> Step | None:
        return plain.take(case, Step("cases", ((M > 0, equal(M, 0)),)), in_ratio, plain.prove)

    sides: list[Tactic] = [partial(away, side=side, times=2) for side in (1, -1)]
    return search.take(claim, Step("cases", ((D > 0, D < 0, equal(D, 0)),)), *sides, independent)


def _in_rates(tp: Term, fp: Term, fn: Term, tn: Term) -> list[Step]:
    """The classes become (b + d) x, c x and b, c + d: an independent table, and d times a perfect one."""
    x, c, d = map(var, "xcd")
    return [
        Step("let", (tp, x * (fp + tn) - fn, x, (tp + fn) / (fp + tn) > 0)),
        Step("let", (fn, c * x, c, fn / x >= 0)),
        Step("let", (tn, c + d, d, tn - c > 0)),
    ]


def in_rates(search: Search, claim: Sequent) -> Step | None:
    """Gibbs' inequality, after taking as variables the rates within each true or predicted class."""

    def in_cells(case: Sequent) -> Step | None:
        if not {_TP, _FP, _FN, _TN} <= set(case.nonnegative):
            return None
        quotients = (t for t in subterms(case.goal) if t.op == "div" and is_rational(t.args[1]))
        divisors = {f.free for t in quotients for f, _ in case.context.form(t.args[1]).powers}
        for tp, fp, fn, tn in ((_TP, _FP, _FN, _TN), (_TP, _FN, _FP, _TN)):
            if {frozenset((tp, fn)), frozenset((fp, tn))} <= divisors:
                orders = ((tp, fp, fn, tn), (fn, tn, tp, fp))
                sides = [
                    partial(search.chain, steps=_in_rates(*cells), then=partial(by_gibbs, search))
                    for cells in orders
                ]
                split = Step("cases", ((tp * tn > fp * fn, tp * tn < fp * fn, equal(tp * tn, fp * fn)),))
                return search.take(case, split, *sides, search.clear)
        return None

    return search.chain(claim, substitution.opening(claim), in_cells) if _is_suited(claim.goal) else None
