"""What the variables of a claim range over.

A space is made of 2x2 tables of counts, which it calls blocks, and perhaps of positive scales. An
instance gives each block its counts, and its size is the number of cases. That is all that the
enumerator, the sampler and the shrinker need to know, so they serve each of these.

    DOMAIN      one or two points of a domain with M > 0 and N > 0, and scales s, t, k: the papers' setting
    tables()    up to three independent tables A, B, C, each with at least one case
    THREE_SETS  sets x, y, z of the same cases; the blocks set x against y, outside z and inside it

Confusion matrices of K classes have no blocks. Their space is in `matrices.py`.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, cached_property

from ..errors import InputError
from ..kernel.terms import M, N, Rational, Term, all_of, any_of, equal, m, n, var
from ..syntax.cells import sum_of
from .tables import P, Q, Table, k, s, t

OVER = ("whole", "integral", "real")  # each holds the points of those before it
TABLE_NAMES = ("A", "B", "C")
REGIONS = tuple(var(f"n{i:03b}") for i in range(8))  # the bits say whether a case is in x, y and z

Block = dict[Term, Term]  # each variable that a block of counts settles, in terms of that block's M, N, m, n


def valid_over(over: str) -> str:
    if over not in OVER:
        raise InputError(f"over must be 'whole', 'integral' or 'real', not {over!r}.")
    return over


def cells_of(name: str) -> tuple[Term, ...]:
    """The variables for tp, fp, fn and tn of one among several tables."""
    return tuple(var(f"{name}.{cell}") for cell in P.cells)


def _block(cells: tuple[Term, ...]) -> Block:
    return dict(zip(cells, P.cells.values(), strict=True))


class Space:
    """`tables` are those that a claim starts from, by name. `variables` are never negative."""

    kind: str
    tables: dict[str, Table]
    blocks: tuple[Block, ...]
    size: Term
    least = 1  # cases in a block
    classes: int | None = None  # of confusion matrices, where None is every K

    def __init__(self, names: tuple[str, ...], scales: tuple[Term, ...]) -> None:
        self.names, self.scales = names, scales

    def __reduce__(self) -> tuple:
        return space, (self.kind, self.names, self.scales)

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join((*self.names, *map(repr, self.scales)))})"

    @cached_property
    def counts(self) -> tuple[Term, ...]:
        """The variables that count cases."""
        return tuple(v for block in self.blocks for v in block)

    @property
    def variables(self) -> tuple[Term, ...]:
        return (*self.counts, *self.scales)

    def using(self, variables: frozenset[Term]) -> Space:
        """The part of the space that a claim with these variables is about."""
        return self

    def is_table(self, table: Table) -> Term:
        """What the space asks of any table that a claim mentions."""
        return all_of(*_has_no_negative_cell(table), table.M + table.N > 0)

    def hypotheses(self) -> list[Term]:
        """What holds of the variables, beyond their signs."""
        plain = [M >= m, N >= n] if M in self.counts else []
        return [*plain, *(table.M + table.N > 0 for table in self.tables.values())]

    def sorts(self, over: str) -> tuple[tuple[Term, ...], list[Term]]:
        """The variables that are integers on these points, and any hypotheses that tie others to them."""
        return () if over == "real" else self.variables, []

    def admits(self, assignment: Mapping[Term, Rational], over: str) -> bool:
        """Whether the values have the sorts that `over` asks for."""
        values = [assignment[v] for v in self.variables]
        return all(x >= 0 and (over == "real" or not x % 1) for x in values)


def _has_no_negative_cell(table: Table) -> tuple[Term, ...]:
    return table.M >= table.m, table.N >= table.n, table.m >= 0, table.n >= 0


class _Tables(Space):
    """A single table is written in M, N, m, n, as a measure is. Several are written in their cells."""

    kind = "tables"

    def __init__(self, names: tuple[str, ...], scales: tuple[Term, ...]) -> None:
        super().__init__(names, scales)
        if names[1:]:
            self.tables = {name: Table.of_cells(*cells_of(name)) for name in names}
            self.blocks = tuple(_block(cells_of(name)) for name in names)
        else:
            self.tables, self.blocks = {names[0]: P}, ({v: v for v in P},)
        self.size = sum_of([margin for table in self.tables.values() for margin in table[:2]])


class _Sets(Space):
    kind, least = "sets", 0

    def __init__(self, names: tuple[str, ...], scales: tuple[Term, ...]) -> None:
        super().__init__(names, scales)
        self.blocks = tuple(_block(tuple(REGIONS[xy + z] for xy in (6, 4, 2, 0))) for z in (0, 1))
        self.tables = {name: self._between(*name) for name in names}
        self.size = sum_of(REGIONS)

    @staticmethod
    def _between(first: str, second: str) -> Table:
        """tp counts the cases in both sets, and fp those in the first alone."""
        a, b = (1 + "xyz".index(name) for name in (first, second))
        cells = ("11", "10", "01", "00")
        return Table.of_cells(*(sum_of([r for r in REGIONS if r.value[a] + r.value[b] == c]) for c in cells))


class _Domain(Space):
    kind, least = "domain", 2

    def __init__(self, names: tuple[str, ...], scales: tuple[Term, ...]) -> None:
        super().__init__(names, scales)
        self.tables = dict(zip(names, (P, Q), strict=False))
        self.blocks = ({v: v for v in P}, {Q.m: m, Q.n: n})[: len(names)]
        self.size = M + N

    @property
    def variables(self) -> tuple[Term, ...]:
        return (M, N, *self.scales, *self.counts[2:])

    def using(self, variables: frozenset[Term]) -> Space:
        names = self.names[:1] if variables.isdisjoint((Q.m, Q.n)) else self.names
        return space(self.kind, names, tuple(v for v in self.scales if v in variables))

    def is_table(self, table: Table) -> Term:
        return all_of(table.M > 0, table.N > 0, *_has_no_negative_cell(table))

    def hypotheses(self) -> list[Term]:
        within = (c for point in self.tables.values() for c in (M >= point.m, N >= point.n))
        return [*(v > 0 for v in (M, N, *self.scales)), *within]

    def sorts(self, over: str) -> tuple[tuple[Term, ...], list[Term]]:
        if over != "integral":
            return super().sorts(over)
        whole, ties = (M, N, *self.scales), []
        for primes, point in enumerate(self.tables.values()):
            i, j = var("i" + "'" * primes), var("j" + "'" * primes)
            scaled = all_of(equal(N * point.m, M * i), equal(M * point.n, N * j))
            ties.append(any_of(all_of(equal(point.m, i), equal(point.n, j)), scaled))
            whole = (*whole, i, j)
        return whole, ties

    def admits(self, assignment: Mapping[Term, Rational], over: str) -> bool:
        if over != "integral":
            return super().admits(assignment, over)
        rows, columns = assignment[M], assignment[N]
        if not rows or not columns or any(assignment[v] % 1 for v in (M, N, *self.scales)):
            return False
        points = [(assignment[point.m], assignment[point.n]) for point in self.tables.values()]
        return all(not (a % 1 or b % 1) or not (columns * a % rows or rows * b % columns) for a, b in points)


class _Counts(Space):
    """Any counts, such as the cells of confusion matrices. It has no 2x2 table, and so no block."""

    kind, least = "counts", 0

    def __init__(self, names: tuple[str, ...], scales: tuple[Term, ...]) -> None:
        super().__init__(names, scales)
        self.tables, self.blocks = {}, ()
        self.counts = tuple(map(var, names))
        self.size = sum_of(self.counts)


@cache
def space(kind: str, names: tuple[str, ...], scales: tuple[Term, ...], /) -> Space:
    """Equal spaces are one object."""
    return {"domain": _Domain, "tables": _Tables, "sets": _Sets, "counts": _Counts}[kind](names, scales)


def tables(*names: str) -> Space:
    """Independent tables, named from TABLE_NAMES."""
    return space("tables", names, ())


DOMAIN = space("domain", ("X", "X'"), (s, t, k))
ONE_TABLE = tables("A")
THREE_SETS = space("sets", ("xy", "yz", "xz"), ())
