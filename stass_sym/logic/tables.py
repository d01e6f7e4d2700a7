"""Tables as terms."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ..kernel.terms import M, N, Term, m, n, substitute, var

s, t, k = var("s"), var("t"), var("k")


class Table(NamedTuple):
    """A domain (M, N) and a point (m, n)."""

    M: Term
    N: Term
    m: Term
    n: Term

    @classmethod
    def of_cells(cls, tp: Term, fp: Term, fn: Term, tn: Term) -> Table:
        return cls(tp + fn, fp + tn, tp, fp)

    def put_in(self, term: Term) -> Term:
        """The term, which is in M, N, m, n, at this table."""
        return substitute(term, dict(zip((M, N, m, n), self, strict=True)))

    @property
    def cells(self) -> dict[str, Term]:
        return {"tp": self.m, "fp": self.n, "fn": self.M - self.m, "tn": self.N - self.n}


P = Table(M, N, m, n)
Q = Table(M, N, var("m'"), var("n'"))  # a second point of the same domain
D = N * m - M * n
TO_SECOND = {P.m: Q.m, P.n: Q.n}
IN_CELLS = {M: m + var("fn"), N: n + var("tn")}


def operands(difference: Term) -> tuple[Term, Term] | None:
    """(a, b), if the term is a - b."""
    if difference.op == "add" and len(difference.args) == 2 and difference.args[1].op == "neg":
        return difference.args[0], difference.args[1].args[0]
    return None


@lru_cache(1024)
def at_second(term: Term) -> Term:
    return substitute(term, TO_SECOND)


def of_both_points(term: Term) -> tuple[Term, Term] | None:
    """(x, x') if the term is something at the first point minus the same at the second."""
    pair = operands(term)
    is_paired = pair and pair[0].free.isdisjoint(TO_SECOND.values()) and at_second(pair[0]) is pair[1]
    return pair if is_paired else None
