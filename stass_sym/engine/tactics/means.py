"""Witnesses that a measure's mean under random labelling is a constant, as `baseline` asks for them.

With the margins fixed, the measure must be a polynomial in tp. Each power of tp, from the highest down, is
then cancelled by one term of h, and what remains is the mean.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import factorial

from ...kernel.calculus import derivative
from ...kernel.normal import TooLarge, term_of
from ...kernel.signs import context
from ...kernel.terms import ONE, ZERO, M, N, Term, conjuncts, defined, m, n, substitute, var
from ...logic.baseline import sufficient
from ...logic.claims import Claim
from .derivatives import branches

MAX_DEGREE = 4
_CALLED = var("c")  # tp + fp


def _witness(formula: Term, ranges: Term) -> tuple[Term, Term] | None:
    margins = (M > 0, N > 0, _CALLED > 0, M + N > _CALLED, M >= m, *conjuncts(ranges))
    rest = substitute(formula, {n: _CALLED - m})
    algebra = context((M, N, m, _CALLED), (*margins, *conjuncts(defined(rest))))

    def normal(term: Term) -> Term:
        return term_of(algebra.form(term))

    h = ZERO
    for _ in range(MAX_DEGREE + 1):
        lead, degree = normal(rest), 0
        while m in lead.free and degree < MAX_DEGREE:
            lead, degree = normal(derivative(lead, {m: ONE})), degree + 1
        if m in lead.free:
            return None
        if not degree:
            return None if lead.free & {M, N, _CALLED} else (lead, substitute(normal(h), {_CALLED: m + n}))
        part = lead / (factorial(degree) * (degree - 1 - M - N)) * m ** (degree - 1)
        step = (_CALLED - m) * (M - m) * substitute(part, {m: m + 1}) - m * (N - _CALLED + m) * part
        h, rest = h + part, rest - step
    return None


def sufficient_claims(claim: Claim, has_instance: bool) -> Iterator[tuple[Claim, tuple[Term, ...]]]:
    """Claims about one table that would each imply this one about means, with their witnesses."""
    witnesses: list[tuple[Term, ...] | None] = [] if has_instance else [(ZERO,), (ONE,)]
    for formula in dict.fromkeys((claim.formulas[0], *branches(claim.formulas[0]))):
        with suppress(TooLarge):
            witnesses.append(_witness(formula, claim.ranges))
    for witness in dict.fromkeys(filter(None, witnesses)):
        yield Claim(sufficient(witness), claim.formulas, claim.condition, claim.ranges), witness
