"""Batches of instances of a statement: values for all of its variables, held as arrays."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count, product
from typing import Any, TypeVar

import numpy as np

from ...calculation.floats import Array, Estimate, Floats, Guesses, estimate_of
from ...kernel.exact import Evaluation
from ...kernel.terms import Rational, Term, all_of, conjuncts, constant, defined, substitute, subterms
from ...logic.claims import Assignment, Claim, frame
from ...logic.spaces import Space
from ...logic.statements import Statement, has_calls
from ...logic.tables import P, Table, k, s, t

Rows = tuple[tuple[tuple[Term, Rational], ...], ...]  # settings of the scales and the parameters
T = TypeVar("T", bound=tuple)

FIRST_SIZE = 5  # nearly every false claim fails on no more cases than this
MAX_INSTANCES = 150_000  # in the exhaustive search of one claim
SIFTED = 10  # combinations of independent tables that cost as much as one instance
FEW_INSTANCES = 1000
MAX_KEPT = 100_000  # values of parts of formulas, for one image of a grid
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
_PARAMETERS = "1 2 1/2 0 3 -1 1/3 3/4 1/100 100"
_FINER = (
    "4 1/4 3/2 2/3 10 1/10 -2 -1/2 9/10 99/100 5 1/5 2/5 3/5 4/5 5/4 5/2 7 1/7 6/7 20 1/20 19/20 -3 -1/4 -10"
    " 1/1000000 999999/1000000"
)


def exact(value: Any) -> Rational:
    if type(value) is int:
        return value
    value = Fraction(value.item() if isinstance(value, np.generic) else value)
    return int(value) if value.denominator == 1 else value


@lru_cache(128)
def searched(claim: Claim) -> Statement:
    """The statement whose instances are searched.

    A property's instances serve for every measure. A statement on free tables has measures of its own, so
    its hypotheses are written out, and can narrow the search.
    """
    if claim.statement.space.kind != "tables" or claim.has_means:
        return claim.statement
    values = claim.values
    needs = (*map(defined, values.values()), *(substitute(h, values) for h in claim.assumptions[1:]))
    return claim.statement._replace(hypotheses=conjuncts(all_of(*needs)))


@lru_cache(128)
def needs(statement: Statement) -> tuple[Term, ...]:
    """What an instance must meet, whatever the measures are."""
    plain = [h for h in statement.hypotheses if not has_calls(h)]
    return conjuncts(all_of(*map(defined, plain), *plain, *frame(statement)))


def may_meet(conditions: Iterable[Term], variables: dict[Term, Estimate], count: int) -> Array:
    return np.broadcast_to(~Guesses(variables).truth(all_of(*conditions)).false, count)


@lru_cache(64)
def parameter_values(parameters: tuple[Term, ...], ranges: Term, fine: bool = False) -> Rows:
    """A spread of settings inside the declared ranges, simplest first: a few, or a `fine` grid of them."""
    edges = sorted({c for part in subterms(ranges) if (c := constant(part)) is not None})
    near = [x for e in edges for x in (e, e + 1, e - 1, e + Fraction(1, 100), e - Fraction(1, 100))]
    near += [Fraction(a + b) / 2 for a, b in zip(edges, edges[1:], strict=False)]
    values = list(dict.fromkeys(map(exact, (*_PARAMETERS.split(), *near, *_FINER.split() * fine))))
    width = {1: None if fine else 24, 2: 24}.get(len(parameters), 6)
    settings = [
        (sum(map(values.index, choice)), tuple(zip(parameters, choice, strict=True)))
        for choice in product(values[:width], repeat=len(parameters))
        if Evaluation(dict(zip(parameters, choice, strict=True))).truth(ranges)
    ]
    return tuple(setting for _, setting in sorted(settings, key=lambda pair: pair[0])[: 100 if fine else 16])


def settings(claim: Claim, over: str) -> Rows:
    """The values of s, t, k and the parameters that the exhaustive search tries on each domain."""
    return _settings(claim.statement.space.scales, claim.parameters, claim.ranges, over)


@lru_cache(64)
def _settings(names: tuple[Term, ...], parameters: tuple[Term, ...], ranges: Term, over: str) -> Rows:
    scales = (*_SCALES, Fraction(1, 2)) if over == "real" else _SCALES
    axes: list[list[tuple]] = []
    if s in names and t in names:
        axes.append([((s, a), (t, b)) for a, b in _PAIRS])
    else:
        axes += [[((v, x),) for x in scales] for v in names if v is not k]
    axes += [[((k, x),) for x in (1, *scales)]] if k in names else []
    axes.append(list(parameter_values(parameters, ranges)))
    return tuple(sum(choice, ()) for choice in product(*axes))


class Batch:
    """Instances given one by one, as arrays of exact rationals."""

    def __init__(self, columns: dict[Term, Array]) -> None:
        self.columns = columns
        self.count = len(next(iter(columns.values())))

    @cached_property
    def variables(self) -> dict[Term, Estimate]:
        return {v: estimate_of(column) for v, column in self.columns.items()}

    def assignment(self, i: int) -> Assignment:
        return {v: exact(column[i]) for v, column in self.columns.items()}

    def only(self, rows: Array) -> Batch:
        batch = Batch({v: column[rows] for v, column in self.columns.items()})
        batch.variables = {v: take(x, rows) for v, x in self.variables.items()}
        return batch

    @lru_cache(4)  # noqa: B019
    def _table(self, table: Table) -> dict[Term, Estimate]:
        floats = Floats(self.variables)
        return {**self.variables, **{v: floats.estimate(term) for v, term in zip(P, table, strict=True)}}

    def at(self, table: Table, compute: Callable[[dict[Term, Estimate], Any], T], what: Any) -> T:
        """compute(variables, what), with M, N, m, n those of the table, for each instance."""
        return compute(self._table(table), what)

    @cached_property
    def _stacks(self) -> dict[tuple[Table, ...], dict[Term, Estimate]]:
        return {}

    def values(self, formula: Term, tables: tuple[Table, ...]) -> list[Estimate]:
        """At each table. Few instances go end to end, as NumPy takes little longer on a longer array."""
        if self.count > FEW_INSTANCES:
            return [self.at(table, _estimate, formula) for table in tables]
        stack = self._stacks.setdefault(tables, {})
        if missing := formula.free.difference(stack):
            each = [self._table(table) for table in tables]
            stack |= {v: _end_to_end([variables[v] for variables in each], self.count) for v in missing}
        found = Floats(stack).estimate(formula)
        return [take(found, slice(i * self.count, (i + 1) * self.count)) for i in range(len(tables))]


def _end_to_end(parts: list[Estimate], count: int) -> Estimate:
    value, error = np.empty((2, len(parts), count))
    for i, part in enumerate(parts):
        value[i], error[i] = part.value, part.bound
    is_whole = all(part.error is None for part in parts)
    return Estimate(value.ravel(), None if is_whole else error.ravel(), max(part.most for part in parts))


def _estimate(variables: dict[Term, Estimate], term: Term) -> Estimate:
    return Floats(variables).estimate(term)


class _Grid(Batch):
    """Every table of some sizes, under each setting. Its results are shared between statements."""

    def __init__(self, sizes: range, least: int, over: str, rows: Rows) -> None:
        """`least` is the smallest M or N."""
        domains = [(a, size - a) for size in sizes for a in range(least, size + 1 - least)]
        self.domains = [_points(a, b, over) for a, b in domains]
        self.points = np.concatenate([np.empty((0, len(P)), dtype=int), *self.domains])
        self.rows = rows
        columns = dict(zip(P, np.tile(self.points.T.astype(float), len(rows)), strict=True))
        for i, (v, _) in enumerate(rows[0] if rows else ()):
            columns[v] = np.repeat([float(row[i][1]) for row in rows], len(self.points))
        super().__init__(columns)
        self.totals = (columns[P.M] + columns[P.N]).astype(np.int16)
        self.fractional = (columns[P.m] > np.floor(columns[P.m])) | (columns[P.n] > np.floor(columns[P.n]))
        self.tables: dict[Table, dict[Term, Estimate]] = {}
        self.parts: dict[Table, Floats] = {}
        self._meets = lru_cache(256)(lambda condition: may_meet((condition,), self.variables, self.count))

    def meeting(self, conditions: Iterable[Term]) -> Array:
        """Which tables may meet them all, with a row for each setting."""
        mask = np.ones(self.count, dtype=bool)
        for condition in conditions:
            mask &= self._meets(condition)
        return mask.reshape(len(self.rows), -1)

    def _table(self, table: Table) -> dict[Term, Estimate]:  # type: ignore[override]
        if table not in self.tables:
            self.tables[table] = Batch._table.__wrapped__(self, table)
        return self.tables[table]

    def at(self, table: Table, compute: Callable[[dict[Term, Estimate], Any], T], what: Any) -> T:
        """On few tables, the values of a formula's parts are kept: other formulas have the same parts."""
        if compute is not _estimate or self.count > FEW_INSTANCES:
            return super().at(table, compute, what)
        if table not in self.parts or len(self.parts[table].known) * self.count > MAX_KEPT:
            self.parts[table] = Floats(self._table(table))
        return self.parts[table].estimate(what)  # type: ignore[return-value]

    @cached_property
    def floats(self) -> Floats:
        return Floats(self.variables)

    @cached_property
    def pairs(self) -> Array:
        """Of points on one domain."""
        starts = np.cumsum([0, *map(len, self.domains)])
        pairs = [
            np.indices((len(own), len(own))).reshape(2, -1) + at
            for own, at in zip(self.domains, starts, strict=False)
        ]
        return np.concatenate(pairs, axis=1)


def _points(rows: int, columns: int, over: str) -> Array:
    """The M, N, m, n of each point of a domain, exactly."""
    tables = np.indices((1, 1, rows + 1, columns + 1)).reshape(len(P), -1).T + (rows, columns, 0, 0)
    if over == "whole":
        return tables
    whole = list(map(tuple, tables[:, 2:].tolist()))
    if over == "integral":
        more = [(Fraction(rows * b, columns), Fraction(columns * a, rows)) for a, b in whole]
    else:
        more = [(Fraction(a, 2), Fraction(b, 2)) for a in range(2 * rows + 1) for b in range(2 * columns + 1)]
    return np.array([(rows, columns, *point) for point in dict.fromkeys(whole + more)], dtype=object)


_grid = lru_cache(32)(_Grid)
_on_grid = lru_cache(128)(Batch.at)


def small_tables(most: int) -> Array:
    """The rows M, N, m, n of every whole table with up to so many cases, fewest first."""
    return _grid(range(1, most + 1), 0, "whole", ((),)).points.T.copy()


class Exhaustive(Batch):
    """Every instance of a statement of some sizes, simplest first. `index` has each block's row of a grid."""

    def __init__(self, statement: Statement, sizes: range, over: str, rows: Rows) -> None:
        self.space = space = statement.space
        on_a_domain, several = space.kind == "domain", len(space.blocks) > 1
        over = over if on_a_domain or (over == "real" and not several) else "whole"
        shape = (range(space.least, sizes.stop) if several and not on_a_domain else sizes, on_a_domain, over)
        self.grid = grid = _grid(*shape, rows)
        unscaled = (tuple(e for e in row if e[0] not in space.scales) for row in rows)
        self.plain = _grid(*shape, tuple(dict.fromkeys(unscaled)))
        # A condition on one block is settled on the grid, where the tables are far fewer than the instances.
        own, joint = _by_block(statement)
        fits = [grid.meeting(conditions) for conditions in own]
        ever = [mask.any(axis=0) for mask in fits]
        index = grid.pairs if statement.has_two_points else self._combined(sizes, ever)
        self.combinations = index.shape[1]
        keep = np.logical_and.reduce([mask[i] for mask, i in zip(ever, index, strict=True)])
        if statement.compares_rankings:  # it holds of a point and itself, and the order is immaterial
            keep &= index[0] < index[1]
        early = [h for h in joint if h.free.issubset(space.counts)]
        index = self._meeting(early, index[:, keep])
        row, column = np.logical_and.reduce([m[:, i] for m, i in zip(fits, index, strict=True)]).nonzero()
        index = self._meeting([h for h in joint if h not in early], index[:, column] + len(grid.points) * row)
        size = grid.totals[index[: 1 if on_a_domain else None]].sum(axis=0)
        self.index = index[:, np.argsort(2 * size + grid.fractional[index].any(axis=0), kind="stable")]
        self.count = self.index.shape[1]
        self.variables = self._gathered(self.index, {*grid.variables, *space.counts})

    def _meeting(self, conditions: list[Term], index: Array) -> Array:
        variables = self._gathered(index, all_of(*conditions).free)
        return index[:, may_meet(conditions, variables, index.shape[1])] if conditions else index

    def _combined(self, sizes: range, fits: list[Array]) -> Array:
        """Each choice of a table that fits each block, of these sizes in all."""
        totals = self.grid.totals
        index, used = np.zeros((0, 1), dtype=int), np.zeros(1)
        for left, mask in reversed(list(enumerate(reversed(fits)))):
            rows = np.flatnonzero(mask)
            low = np.searchsorted(totals[rows], (0 if left else sizes.start) - used)
            counts = np.maximum(np.searchsorted(totals[rows], sizes.stop - used) - low, 0)
            earlier = np.repeat(np.arange(len(used)), counts)
            chosen = rows[np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts - low, counts)]
            index, used = np.vstack([index[:, earlier], chosen]), used[earlier] + totals[chosen]
        return index

    def _gathered(self, index: Array, wanted: Collection[Term]) -> dict[Term, Estimate]:
        found = {v: take(x, index[0]) for v, x in self.grid.variables.items() if v in wanted and v not in P}
        for block, rows in zip(self.space.blocks, index, strict=True):
            found |= {v: take(self.grid.floats.estimate(x), rows) for v, x in block.items() if v in wanted}
        return found

    def assignment(self, i: int) -> Assignment:
        points = self.grid.points
        values = dict(self.grid.rows[self.index[0, i] // len(points)])
        for block, row in enumerate(self.index[:, i].tolist()):
            values.update(_in_block(self.space, block, tuple(points[row % len(points)].tolist())))
        return values

    @cached_property
    def _unscaled(self) -> Array:
        return self.index % len(self.grid.points)

    def at(self, table: Table, compute: Callable[[dict[Term, Estimate], Any], T], what: Any) -> T:
        if (found := _in_one_block(self.space, table)) is None:
            return super().at(table, compute, what)
        block, table, is_scaled = found
        if len(self.plain.rows) == 1 and not is_scaled:
            return take(_on_grid(self.plain, table, compute, what), self._unscaled[block])
        return take(_on_grid(self.grid, table, compute, what), self.index[block])

    def values(self, formula: Term, tables: tuple[Table, ...]) -> list[Estimate]:
        return [self.at(table, _estimate, formula) for table in tables]


@lru_cache(1024)
def _in_block(space: Space, block: int, table: tuple[Rational, ...]) -> Assignment:
    at = Evaluation(dict(zip(P, map(exact, table), strict=True)))
    return {v: exact(at.value(term)) for v, term in space.blocks[block].items()}


def _block_of(space: Space, *terms: Term) -> int | None:
    """The block that settles the terms, if one does."""
    used = {v for term in terms for v in term.free if v in space.counts}
    return next((i for i, block in enumerate(space.blocks) if used <= {*block, P.M, P.N}), None)


@lru_cache(128)
def _by_block(statement: Statement) -> tuple[list[list[Term]], list[Term]]:
    """What an instance needs of each block, in that block's M, N, m, n, and what it needs of several."""
    blocks = statement.space.blocks
    own: list[list[Term]] = [[] for _ in blocks]
    joint = []
    for condition in needs(statement):
        if (i := _block_of(statement.space, condition)) is None:
            joint.append(condition)
        else:
            own[i].append(substitute(condition, blocks[i]))
    return own, joint


@lru_cache(256)
def _in_one_block(space: Space, table: Table) -> tuple[int, Table, bool] | None:
    """The block that settles a table, if any; the table in its M, N, m, n; and whether it has a scale."""
    if (i := _block_of(space, *table)) is None:
        return None
    is_scaled = any(not term.free.isdisjoint(space.scales) for term in table)
    return i, Table(*(substitute(term, space.blocks[i]) for term in table)), is_scaled


def take(arrays: T, index: Array) -> T:
    parts = [a[index] if type(a) is np.ndarray and a.ndim else a for a in arrays]
    return tuple.__new__(type(arrays), parts)


_small, _large = lru_cache(128)(Exhaustive), lru_cache(12)(Exhaustive)


def _more(statement: Statement, over: str, level: int, settings: int) -> int:
    """How many sizes the level after this one takes."""
    if len(statement.space.blocks) == 1:
        return 8
    if not statement.has_two_points:
        return 2 if level < 2 and len(statement.space.blocks) == 2 else 1
    if level or over != "whole":
        return 1
    # Equations leave few instances in each domain, so more domains can be taken at a time.
    return 8 if settings == 1 and any(h.op == "==" for h in statement.hypotheses) else 3


def exhaustive(claim: Claim, over: str) -> Iterator[tuple[range, Batch]]:
    """Batches of ever larger instances, until they number about MAX_INSTANCES."""
    rows, statement = settings(claim, over), searched(claim)
    sizes, work = range(max(statement.space.least, 1), FIRST_SIZE + (over != "real")), 0
    for level in count() if rows else ():
        batch = (_small if level < 2 else _large)(statement, sizes, over, rows)
        yield sizes, batch
        work += max(batch.count, batch.combinations // (1 if statement.has_two_points else SIFTED))
        sizes = range(sizes.stop, min(sizes.stop + _more(statement, over, level, len(rows)), MAX_SIZE + 1))
        if work > MAX_INSTANCES or not sizes:
            return
