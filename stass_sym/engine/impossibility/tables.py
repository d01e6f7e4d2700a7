"""A growing set of tables. Each is a term in a goal's variables, known by its values on some samples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product

import numpy as np

from ...calculation.floats import Array, Guesses, estimate_of
from ...calculation.simplify import simplified
from ...kernel.terms import HALF, Term, all_of, constant, num, substitute, var
from ...library.properties import CORE
from ...logic.arguments import NO_EMPTY_MARGIN
from ...logic.spaces import DOMAIN
from ...logic.statements import Statement
from ...logic.tables import P, Q, Table
from ..refute.enumeration import small_tables

Y = Table(*(var(f"Y.{x.value}") for x in P))  # a second table, of any domain
Columns = Mapping[Term, Array]  # a row for each instance, and a column for each sample
MAX_TABLES = 400  # past which no more are made from others

_IS_A_TABLE = all_of(DOMAIN.is_table(P), NO_EMPTY_MARGIN)

# Tables on a way from P to Y that changes one of m and n at a time, or one cell at a time.
CORNER = [Table(P.M, P.N, P.m, Y.n)]
MIDWAY = [Table(P.M, P.N, P.m, HALF * (P.n + Y.n))]
MIXED = [Table.of_cells(*cells) for cells in product(*zip(P.cells.values(), Y.cells.values(), strict=True))]


def floats(columns: Columns) -> Guesses:
    return Guesses({v: estimate_of(column) for v, column in columns.items()})


def evaluated(terms: Iterable[Term], columns: Columns) -> Array:
    """Indexed by row, term and sample."""
    at, shape = floats(columns), next(iter(columns.values())).shape
    return np.stack([np.broadcast_to(at.estimate(x).value, shape) for x in terms], axis=1)


def holds(condition: Term, columns: Columns) -> Array:
    return np.broadcast_to(floats(columns).truth(condition).true, next(iter(columns.values())).shape)


def is_whole(values: Array) -> Array:
    """On every sample."""
    with np.errstate(invalid="ignore"):
        return (np.abs(values - np.rint(values)) < 1e-9).all(axis=-1)


def keys(values: Array) -> Array:
    """A hash of each row, which rounding errors do not change."""
    rounded = np.rint(np.nan_to_num(values).clip(-1e12, 1e12) * 1e6 + 0.123).astype(np.int64)
    rounded = rounded.reshape(len(values), values.shape[1] * values.shape[2])
    return rounded @ np.random.default_rng(0).integers(1 << 62, size=rounded.shape[1])


def tidy(term: Term) -> Term:
    return simplified(term, "naish") if (value := constant(term)) is None else num(value)


@cache
def images(statement: Statement) -> list[Table]:
    """The tables that a statement makes of one point and the scales."""
    settled = {h.args[0]: h.args[1] for h in statement.hypotheses if h.op == "==" and h.args[0] in Q[2:]}
    tables = (Table(*(substitute(x, settled) for x in table)) for table in statement.tables)
    own = {*P, *statement.space.scales}
    return [table for table in tables if table != P and all(x.free <= own for x in table)]


class Tables:
    """The first sample leads: an instance is worth trying if it is one there."""

    def __init__(self, samples: Columns, over: str) -> None:
        self.samples, self.over = samples, over
        self.values = np.zeros((0, 4, next(iter(samples.values())).shape[1]))
        self.positions: dict[int, int] = {}
        self._sources: list[tuple[Table, int | None, int | None]] = []  # terms in P and Y, and those tables

    def __len__(self) -> int:
        return len(self.values)

    def term(self, position: int) -> Table:
        table, first, second = self._sources[position]
        return Table(*(self.at(x, first, second) for x in table))

    def at(self, term: Term, first: int | None, second: int | None) -> Term:
        """A term in P and Y, at two of the tables. `_goal.x` stands for the goal's own x."""
        put = {v: var(v.value.removeprefix("_goal.")) for v in term.free}
        for names, position in ((P, first), (Y, second)):
            if position is not None and not term.free.isdisjoint(names):
                put |= dict(zip(names, self.term(position), strict=True))
        return tidy(substitute(term, put))

    def columns(self, first: Array, second: Array, samples: slice = slice(None)) -> dict[Term, Array]:
        found = {x: self.values[first, i, samples] for i, x in enumerate(P)}
        found |= {x: self.values[second, i, samples] for i, x in enumerate(Y)}
        return found | {of_the_goal(v): column[:, samples] for v, column in self.samples.items()}

    def find(self, values: Array) -> Array:
        """The position of each table, or -1."""
        return np.array([self.positions.get(key, -1) for key in keys(values).tolist()], dtype=int)

    def _add(self, values: Array, sources: Sequence[tuple[Table, int | None, int | None]]) -> None:
        lead = dict(zip(P, values[:, :, 0].T, strict=True))
        is_table = holds(_IS_A_TABLE, lead)
        new = []
        for i, key in zip(np.flatnonzero(is_table).tolist(), keys(values[is_table]).tolist(), strict=True):
            if key not in self.positions:
                self.positions[key] = len(self._sources)
                self._sources.append(sources[i])
                new.append(i)
        self.values = np.concatenate([self.values, values[new]])

    def add(self, tables: Sequence[Table]) -> None:
        """Terms in the goal's variables."""
        values = evaluated((x for table in tables for x in table), self.samples)
        self._add(values.reshape(len(tables), 4, -1), [(table, None, None) for table in tables])

    @property
    def points(self) -> Array:
        """The tables that a property may start from."""
        M, N, m, n = self.values.transpose(1, 0, 2)
        with np.errstate(all="ignore"):
            off = [np.abs(x - np.rint(x)) for x in (m, n, N * m / M, M * n / N)]
        plain, scaled = off[0] + off[1], off[2] + off[3]
        within = (np.fmin(plain, scaled) if self.over == "integral" else plain) < 1e-9
        return np.flatnonzero((within.all(axis=1) & is_whole(M) & is_whole(N)) | (self.over == "real"))

    def beside(self, first: Array) -> tuple[Array, Array]:
        """(i, q) for each point q of the domain of first[i]."""
        domains, points = keys(self.values[:, :2]), self.points
        rows, columns = np.nonzero(domains[first][:, None] == domains[points])
        return rows, points[columns]

    def _derive(self, made: Iterable[Table], first: Array, second: Array) -> None:
        columns = self.columns(first, second)
        for table in made:
            self._add(evaluated(table, columns), [(table, *pair) for pair in zip(first, second, strict=True)])

    def add_images(self, statements: Iterable[Statement], scales: Sequence[Term] = ()) -> None:
        """Under each statement, with its scales taken from these terms in the goal's variables."""
        made = [
            Table(*(substitute(x, dict(zip(one.space.scales, chosen, strict=True))) for x in table))
            for one in statements
            for chosen in product(map(of_the_goal, scales), repeat=len(one.space.scales))
            for table in images(one)
        ]
        points = self.points
        if len(made) * len(points) <= 2 * MAX_TABLES or not scales:
            self._derive(dict.fromkeys(made), points, points)

    def add_mixed(self) -> None:
        first, second = (self.points[x] for x in np.triu_indices(len(self.points), 1))
        if len(first) * len(MIXED) <= MAX_TABLES:
            self._derive(MIXED, first, second)

    def add_between(self, made: Sequence[Table]) -> None:
        rows, second = self.beside(points := self.points)
        if len(rows) <= MAX_TABLES:
            self._derive(made, points[rows], second)


_CORE = tuple(statement for definition in CORE.values() for statement in definition.statements)


def whole(size: int, over: str) -> Tables:
    """Every whole table of at most so many cases."""
    tables = Tables({P.M: np.ones((1, 1))}, over)
    tables.add([Table(*map(num, table)) for table in small_tables(size).T.tolist()])
    return tables


@lru_cache(16)
def _up_to(size: int, over: str, others: tuple[Statement, ...]) -> Tables:
    tables = whole(size, over)
    tables.add_images((*_CORE, *others))
    return tables


def up_to(size: int, over: str, statements: Iterable[Statement]) -> Tables:
    """The whole tables of at most so many cases, their duals, and their images under the statements."""
    others = (one for one in statements if one not in _CORE and images(one) and not one.space.scales)
    return _up_to(size, over, tuple(others))


def of_the_goal(term: Term) -> Term:
    """With the goal's variables kept apart from those of a statement, which have the same names."""
    return substitute(term, {v: var(f"_goal.{v.value}") for v in term.free})


def number(value: float) -> Term:
    return num(Fraction(value).limit_denominator(10**6))
