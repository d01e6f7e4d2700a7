"""Batches of instances of a statement: values for all of its variables, held as arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count, product
from typing import Any, TypeVar

import numpy as np

from ..kernel.exact import Evaluation
from ..kernel.terms import Rational, Term, all_of, constant, substitute, subterms
from ..theory.claims import Claim, extras, frame
from ..theory.floats import Array, Estimate, Floats, Guesses, estimate_of
from ..theory.properties import Statement
from ..theory.tables import P, Q, Table, k, s, t

Assignment = dict[Term, Rational]
Rows = tuple[tuple[tuple[Term, Rational], ...], ...]  # settings of s, t, k and the parameters
T = TypeVar("T", bound=tuple)

FIRST_SIZES = range(2, 6)  # of M + N: nearly every false claim fails here
MAX_INSTANCES = 150_000  # in the exhaustive search of one claim
MAX_SIZE = 40
_SCALES = (2, 3, 10, 1000, 10**9)
_PAIRS = (
    (1, 2),
    (2, 1),
    (2, 2),
    (1, 3),
    (3, 1),
    (2, 3),
    (3, 2),
    (1, 10),
    (10, 1),
    (1, 10**6),
    (10**6, 1),
    (10**6, 10**6),
    (1, 1),
)
_PARAMETERS = (1, 2, Fraction(1, 2), 0, 3, -1, Fraction(1, 3), Fraction(3, 4), Fraction(1, 100), 100)
_TO_FIRST = {Q.m: P.m, Q.n: P.n}


def exact(value: Any) -> Rational:
    value = Fraction(value.item() if isinstance(value, np.generic) else value)
    return int(value) if value.denominator == 1 else value


def is_free_of_f(term: Term) -> bool:
    return all(part.op not in ("f", "g") for part in subterms(term))


@lru_cache(64)
def parameter_values(parameters: tuple[Term, ...], ranges: Term) -> Rows:
    """A spread of settings inside the declared ranges, simplest first."""
    edges = sorted({c for part in subterms(ranges) if (c := constant(part)) is not None})
    near = [x for e in edges for x in (e, e + 1, e - 1, e + Fraction(1, 100), e - Fraction(1, 100))]
    near += [Fraction(a + b) / 2 for a, b in zip(edges, edges[1:], strict=False)]
    values = list(dict.fromkeys(map(exact, (*_PARAMETERS, *near))))
    settings = [
        (sum(map(values.index, choice)), tuple(zip(parameters, choice, strict=True)))
        for choice in product(values[: 24 if len(parameters) < 3 else 6], repeat=len(parameters))
        if Evaluation(dict(zip(parameters, choice, strict=True))).truth(ranges)
    ]
    return tuple(setting for _, setting in sorted(settings, key=lambda pair: pair[0])[:16])


def settings(claim: Claim, over: str) -> Rows:
    """The values of s, t, k and the parameters that the exhaustive search tries on each domain."""
    names = extras(claim.statement)
    scales = (*_SCALES, Fraction(1, 2)) if over == "real" else _SCALES
    axes: list[list[tuple]] = []
    if s in names and t in names:
        axes.append([((s, a), (t, b)) for a, b in _PAIRS])
    else:
        axes += [[((v, x),) for x in scales] for v in names if v is not k]
    axes += [[((k, x),) for x in (1, *scales)]] if k in names else []
    axes.append(list(parameter_values(claim.parameters, claim.ranges)))
    return tuple(sum(choice, ()) for choice in product(*axes))


class Batch:
    """Instances given one by one, as arrays of exact rationals."""

    def __init__(self, columns: dict[Term, Array]) -> None:
        self.columns = columns
        self.count = len(columns[P.M])

    @cached_property
    def variables(self) -> dict[Term, Estimate]:
        return {v: estimate_of(column) for v, column in self.columns.items()}

    @cached_property
    def size(self) -> Array:
        return self.variables[P.M].value + self.variables[P.N].value

    def assignment(self, i: int) -> Assignment:
        return {v: exact(column[i]) for v, column in self.columns.items()}

    @lru_cache(4)  # noqa: B019
    def _table(self, table: Table) -> dict[Term, Estimate]:
        floats = Floats(self.variables)
        return {**self.variables, **{v: floats.estimate(term) for v, term in zip(P, table, strict=True)}}

    def at(self, table: Table, compute: Callable[[dict[Term, Estimate], Any], T], what: Any) -> T:
        """compute(variables, what), with M, N, m, n those of the table, for each instance."""
        return compute(self._table(table), what)


class _Grid(Batch):
    """Every point of some domains, under each setting. Its results are shared between statements."""

    def __init__(self, sizes: range, over: str, rows: Rows) -> None:
        domains = [(a, size - a) for size in sizes for a in range(1, size)]
        self.blocks = [_points(a, b, over) for a, b in domains]
        self.points = [
            (*domain, *point) for domain, block in zip(domains, self.blocks, strict=True) for point in block
        ]
        self.rows = rows
        columns = dict(zip(P, np.tile(np.array(self.points, dtype=float).T, len(rows)), strict=True))
        for i, (v, _) in enumerate(rows[0] if rows else ()):
            columns[v] = np.repeat([float(row[i][1]) for row in rows], len(self.points))
        super().__init__(columns)
        self.tables: dict[Table, dict[Term, Estimate]] = {}

    def _table(self, table: Table) -> dict[Term, Estimate]:  # type: ignore[override]
        if table not in self.tables:
            self.tables[table] = Batch._table.__wrapped__(self, table)
        return self.tables[table]

    @cached_property
    def pairs(self) -> Array:
        starts = np.cumsum([0, *map(len, self.blocks)])
        blocks = [
            np.indices((len(b), len(b))).reshape(2, -1) + at
            for b, at in zip(self.blocks, starts, strict=False)
        ]
        return np.concatenate(blocks, axis=1)


def _points(rows: int, columns: int, over: str) -> list[tuple[Rational, Rational]]:
    whole: list[tuple[Rational, Rational]] = list(product(range(rows + 1), range(columns + 1)))
    if over == "whole":
        return whole
    if over == "integral":
        more = [(Fraction(rows * b, columns), Fraction(columns * a, rows)) for a, b in whole]
    else:
        more = [(Fraction(a, 2), Fraction(b, 2)) for a in range(2 * rows + 1) for b in range(2 * columns + 1)]
    return list(dict.fromkeys(whole + more))


_grid = lru_cache(32)(_Grid)
_on_grid = lru_cache(128)(Batch.at)


class Exhaustive(Batch):
    """Every instance of a statement on some sizes of domain, simplest first."""

    def __init__(self, statement: Statement, sizes: range, over: str, rows: Rows) -> None:
        self.grid = grid = _grid(sizes, over, rows)
        self.plain = _grid(
            sizes, over, tuple(dict.fromkeys(tuple(e for e in row if e[0] not in (s, t, k)) for row in rows))
        )
        self.statement = statement
        width = len(grid.points)
        pairs = grid.pairs if len(statement.points) == 2 else np.tile(np.arange(width), (2, 1))
        if statement.compares_rankings:  # it holds of a point and itself, and the order is immaterial
            pairs = pairs[:, pairs[0] < pairs[1]]
        needs = all_of(*filter(is_free_of_f, (*statement.hypotheses, *frame(statement))))
        early = all_of(*(h for h in needs.args if h.free <= {*P, *Q}))
        self.index = pairs
        self.index = pairs = pairs[
            :, np.broadcast_to(Guesses(self._gathered()).truth(early).true, pairs.shape[1])
        ]
        self.index = (pairs[:, None, :] + width * np.arange(len(rows))[:, None]).reshape(2, -1)
        variables = self._gathered()
        keep = np.flatnonzero(np.broadcast_to(Guesses(variables).truth(needs).true, self.index.shape[1]))
        fractional = (
            sum(variables[v].value[keep] % 1 > 0 for point in statement.points for v in point[2:]) > 0
        )
        sizes_ = (variables[P.M].value + variables[P.N].value)[keep]
        self.index = self.index[:, keep[np.lexsort((fractional, sizes_))]]
        self.count = self.index.shape[1]
        self.variables = self._gathered()

    def _gathered(self) -> dict[Term, Estimate]:
        source = self.grid.variables
        first = {v: take(estimate, self.index[0]) for v, estimate in source.items()}
        return first | {v: take(source[w], self.index[1]) for v, w in _TO_FIRST.items()}

    def assignment(self, i: int) -> Assignment:
        points = self.grid.points
        row, first = divmod(int(self.index[0, i]), len(points))
        values = dict(zip(P, map(exact, points[first]), strict=True)) | dict(self.grid.rows[row])
        if len(self.statement.points) == 2:
            values |= dict(zip(Q[2:], map(exact, points[self.index[1, i] % len(points)][2:]), strict=True))
        return values

    def at(self, table: Table, compute: Callable[[dict[Term, Estimate], Any], T], what: Any) -> T:
        first = _as_first(table)
        index = self.index[0 if first == table else 1]
        if len(self.plain.rows) == 1 and all(term.free.isdisjoint((s, t, k)) for term in first):
            return take(_on_grid(self.plain, first, compute, what), index % len(self.grid.points))
        return take(_on_grid(self.grid, first, compute, what), index)


@lru_cache(256)
def _as_first(table: Table) -> Table:
    return Table(*(substitute(term, _TO_FIRST) for term in table))


def take(arrays: T, index: Array) -> T:
    return arrays._make(a[index] if np.ndim(a) else a for a in arrays)  # type: ignore[attr-defined]


_small, _large = lru_cache(128)(Exhaustive), lru_cache(12)(Exhaustive)


def exhaustive(claim: Claim, over: str) -> Iterator[tuple[range, Batch]]:
    """Batches of ever larger domains, until the instances number about MAX_INSTANCES."""
    rows = settings(claim, over)
    statement = claim.statement
    two = len(statement.points) == 2
    # Equations leave few instances in each domain, so more domains can be taken at a time.
    sparse = (
        over == "whole" and len(rows) == 1 and (not two or any(h.op == "==" for h in statement.hypotheses))
    )
    sizes, work = FIRST_SIZES if over != "real" else FIRST_SIZES[:-1], 0
    for level in count() if rows else ():
        batch = (_small if level < 2 else _large)(statement, sizes, over, rows)
        yield sizes, batch
        work += max(batch.count, batch.grid.pairs.shape[1] if two else 0)
        more = 8 if not two or (sparse and level == 0) else 3 if level == 0 and over == "whole" else 1
        sizes = range(sizes.stop, min(sizes.stop + more, MAX_SIZE + 1))
        if work > MAX_INSTANCES or not sizes:
            return
