"""The mean of a measure under random labelling, and what shows that it is one constant.

With both margins fixed, an arrangement of the predictions gives tp by the hypergeometric law p, for which
p(tp) fp fn = p(tp + 1) (tp + 1) (tn + 1). So for any h, the mean of

    fp fn h(tp + 1, fp - 1, fn - 1, tn + 1) - tp tn h(tp, fp, fn, tn)

telescopes to 0, and a measure that is a constant plus such a difference has that constant as its mean.
This turns a claim about sums of any length into an identity on one table, which the kernel can check.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import comb

from ..kernel.exact import MAX_COUNT, Undecided
from ..kernel.rules import Rejected
from ..kernel.terms import FALSE, ZERO, M, N, Term, all_of, any_of, defined, equal, m, n
from .spaces import cells_of, tables
from .statements import Statement, call, f, has_calls, has_value
from .tables import P, Table

MEAN = "mean f"  # no name that a user can give has a space in it
NEXT = Table(M, N, m + 1, n - 1)
_TP, _FP, _FN, _TN = P.cells.values()
_VARIED = (m + n > 0, _FN + _TN > 0)
_TWO = tables("A", "B")


def _varied(name: str) -> tuple[Term, ...]:
    """Neither margin is constant."""
    tp, fp, fn, tn = cells_of(name)
    return tp + fn > 0, fp + tn > 0, tp + fp > 0, fn + tn > 0


CONSTANT_MEAN = Statement(
    equal(*(call(MEAN, table) for table in _TWO.tables.values())),
    (*_varied("A"), *_varied("B")),
    _TWO,
)
# Every pair of margins has an arrangement of each of these two kinds, so a gap there leaves no mean.
NO_MEAN = tuple(
    Statement(FALSE, (*_VARIED, any_of(equal(a, 0), equal(b, 0)), has_value(f(P))))
    for a, b in ((_FP, _FN), (_TP, _TN))
)


def arrangements(M: int, N: int, m: int, n: int) -> Iterator[tuple[tuple[int, ...], Fraction]]:
    """Each table with the margins of this one, and its chance."""
    least, most = max(0, m + n - N), min(M, m + n)
    if most - least > 200 or min(m + n, M + N - m - n) > MAX_COUNT:
        raise Undecided
    for tp in range(least, most + 1):
        yield (M, N, tp, m + n - tp), Fraction(comb(M, tp) * comb(N, m + n - tp), comb(M + N, m + n))


def sufficient(witness: tuple[Term, ...]) -> Statement:
    """A statement that implies CONSTANT_MEAN. The witness is the constant and h, or picks one of NO_MEAN."""
    if len(witness) == 1:
        return NO_MEAN[witness[0] is not ZERO]
    level, h = witness
    if not level.free.isdisjoint(P) or any(map(has_calls, witness)):
        raise Rejected("the baseline is not a constant")
    if any(v not in P and not v.value.startswith("$") for term in witness for v in term.free):
        raise Rejected("the witness is not a function of the table")
    written = level + (_FP * _FN * NEXT.put_in(h) - _TP * _TN * h)
    return Statement(all_of(defined(written), equal(f(P), written)), _VARIED)
