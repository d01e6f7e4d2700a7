"""The maps between tables that duals and properties are made of."""

from __future__ import annotations

from typing import NamedTuple

from ..kernel.terms import M, N, Term, m, n
from ..logic.tables import Table, k, s, t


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
