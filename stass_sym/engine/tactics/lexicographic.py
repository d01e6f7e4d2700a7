"""The plan for two rankings led by one count, such as m: a lemma on two points serves for all four."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...kernel.normal import is_rational, rational_form, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.terms import M, N, Term, equal, m, n, substitute
from ...logic.claims import Claim
from ...logic.statements import Statement, f
from ...logic.tables import TO_SECOND, P, Q, Table, of_both_points
from ..refute.sampling import at_hand
from ..refute.sweep import sweep
from .derivatives import by_derivative
from .search import Search

COUNTS = (m, n, m + n, m - n)  # those that may lead
_VARIABLES = (*P, Q.m, Q.n)


class _Side(NamedTuple):
    """One ranking: that of the sign times the formula, at the images of the two points."""

    formula: Term
    sign: int
    first: Table
    second: Table


def _sides(source: Claim) -> list[_Side]:
    statement, found = source.statement, []
    for pair in map(of_both_points, statement.conclusion.args if statement.compares_rankings else ()):
        if pair is not None:
            first, second = (x.args[0] if x.op == "neg" else x for x in pair)
            if first in statement.calls and first.args[:2] == second.args[:2]:
                sign = 1 if first is pair[0] else -1
                found.append(_Side(source.formula(first), sign, Table(*first.args), Table(*second.args)))
    return found if len(found) == 2 else []


def _difference(count: Term) -> Term:
    return count - substitute(count, TO_SECOND)


def _direction(source: Claim, count: Term, tied: tuple[Term, ...]) -> int:
    """1 if the first ranking seems to rise with the count where the others are tied, -1 to fall, else 0."""
    seen: set[int] = set()
    for batch in at_hand(source, "whole"):
        swept = sweep(source, batch, "whole")
        floats = swept.floats.guessing()
        among: Array = swept.live & floats.truth(_difference(count) * _difference(count) > 0).true
        for other in tied:
            among = among & floats.truth(equal(_difference(other), 0)).true
        change = source.statement.conclusion.args[0] * _difference(count)
        seen |= {sign for sign in (1, -1) if np.any(among & swept.floats.truth(sign * change <= 0).true)}
    return -seen.pop() if len(seen) == 1 else 0


def _by_lemma(
    search: Search, source: Claim, claim: Sequent, sides: list[_Side], counts: tuple[Term, ...], rises: int
) -> Step | None:
    """The case in which the last count differs: both sides are positive if `rises` is 1, negative if -1."""
    *tied, count = counts
    a, b = count, substitute(count, TO_SECOND)
    ties = [equal(x, substitute(x, TO_SECOND)) for x in tied]
    uses: dict[Claim, list[tuple[Term, ...]]] = {}
    for side in sides:
        high, low = (side.first, side.second)[:: side.sign * rises]
        if not (order := claim.frame_context.weak_sign(high.put_in(count) - low.put_in(count))):
            return None
        given = (*ties, a > b if order > 0 else a < b)
        lemma = source._replace(statement=Statement(f(P) > f(Q), given), formulas=(side.formula,))
        uses.setdefault(lemma, []).append((*high, *low[2:]))

    def use(part: Sequent, left: list[Claim]) -> Step | None:
        if not left:
            facts = part.hypotheses[len(claim.hypotheses) :]
            held = [Step("hold", (tuple(source.values.values()),))]
            return search.from_only(part, facts, partial(search.chain, steps=held, then=search.evident))
        general = left[0].sequent("real")
        step = Step("lemma", (_VARIABLES, general.hypotheses, general.goal, *uses[left[0]]))
        return search.take(part, step, partial(_monotone, search, left[0]), partial(use, left=left[1:]))

    return use(claim, list(uses))


def _idle(term: Term) -> dict[Term, Term]:
    """Each part that names a coordinate to no effect, such as n + (N - n), and how to write it without."""
    if not is_rational(term):
        return {old: new for arg in term.args for old, new in _idle(arg).items()}
    plain = term_of(rational_form(term))
    return {} if term.free & {m, n} <= plain.free else {term: plain}


def _monotone(search: Search, lemma: Claim, claim: Sequent) -> Step | None:
    """A coordinate that the formula can do without may as well be the same at both points."""
    idle = _idle(lemma.formulas[0])
    formula = substitute(lemma.formulas[0], idle)
    second = Table(M, N, *(y if x in formula.free else x for x, y in TO_SECOND.items()))
    if second == Q:
        idle, formula = {}, lemma.formulas[0]
    on_a_line = lemma._replace(statement=Statement(f(P) > f(second)), formulas=(formula,))
    steps = [Step("put", tuple(map(point.put_in, pair))) for pair in idle.items() for point in (P, Q)]
    return search.chain(
        claim, steps, lambda left: by_derivative(search, on_a_line, left) or search.prove(left)
    )


def by_lexicographic_order(
    search: Search, source: Claim, claim: Sequent, tied: tuple[Term, ...] = ()
) -> Step | None:
    """Both rankings follow the count wherever it differs. Where it is tied, they may follow another."""
    sides = _sides(source)
    choices = ((count, _direction(source, count, tied)) for count in COUNTS if sides and count not in tied)
    count, direction = next((choice for choice in choices if choice[1]), (m, 0))
    if not direction:
        return None
    a, b, counts = count, substitute(count, TO_SECOND), (*tied, count)

    def unequal(rises: int, part: Sequent) -> Step | None:
        return _by_lemma(search, source, part, sides, counts, rises)

    def tie(part: Sequent) -> Step | None:
        return (None if tied else by_lexicographic_order(search, source, part, counts)) or search.prove(part)

    step = Step("cases", ((a > b, equal(a, b), a < b)[::direction],))
    return search.take(claim, step, partial(unequal, 1), tie, partial(unequal, -1))
