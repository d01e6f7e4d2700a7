"""Tables as terms, and the maps between them that duals and properties are made of."""

from __future__ import annotations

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


def of_both_points(term: Term) -> tuple[Term, Term] | None:
    """(x, x') if the term is something at the first point minus the same at the second."""
    pair = operands(term)
    is_paired = (
        pair and pair[0].free.isdisjoint(TO_SECOND.values()) and substitute(pair[0], TO_SECOND) is pair[1]
    )
    return pair if is_paired else None


class Map(NamedTuple):
    """Sends each table to another, and carries a sign."""

    name: str
    words: str
    image: Table
    sign: int = 1

    def __call__(self, table: Table) -> Table:
        return Table(*map(table.put_in, self.image))

    def dual(self, formula: Term) -> Term:
        """The sign times the formula after the map."""
        moved = self.image.put_in(formula)
        return moved if self.sign > 0 else -moved


MAPS = {
    entry.name: entry
    for entry in (
        Map("uniform-scaling", "scaling the whole table", Table(s * M, s * N, s * m, s * n)),
        Map("general-scaling", "scaling each column", Table(s * M, t * N, s * m, t * n)),
        Map("add-true-negatives", "adding true negatives", Table(M, N + k, m, n)),
        Map("add-false-positives", "adding false positives", Table(M, N + k, m, n + k)),
        Map("inversion", "complementing both sets", Table(N, M, N - n, M - m)),
        Map("nm", "complementing the base set", Table(N, M, n, m), -1),
        Map("rotation", "complementing the attribute", Table(M, N, M - m, N - n), -1),
        Map(
            "correlation", "swapping the true and false positive rates", Table(M, N, M * n / N, N * m / M), -1
        ),
        Map("error", "swapping the two error rates", Table(M, N, M - M * n / N, N - N * m / M)),
        Map("transpose", "swapping the two sets", Table(m + n, (M - m) + (N - n), m, M - m)),
    )
}
DUALS = ("inversion", "nm", "rotation", "correlation", "error", "transpose")
