"""Random instances of a statement: large, lopsided, near the edges and near each other.

An instance is drawn as free coordinates (cells, the step to a second point of the domain, and scales),
and then moved so that the statement's equations hold.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice
from operator import add, mul

import numpy as np

from ...calculation.floats import Array
from ...kernel.normal import TooLarge, is_rational, rational_form
from ...kernel.signs import difference
from ...kernel.terms import Term, all_of, var
from ...logic.claims import Claim
from ...logic.spaces import Space
from ...logic.statements import Statement, has_value
from ...logic.tables import P, Q
from ..tactics.substitution import linear_parts
from .enumeration import Batch, Rows, exhaustive, may_meet, needs, parameter_values, searched

Columns = dict[Term, Array]  # of Python numbers, so that nothing overflows
CELLS = tp, fp, fn, tn = tuple(map(var, ("tp", "fp", "fn", "tn")))
STEPS = dm, dn = var("dm"), var("dn")
_GRAIN = var("grain")  # picks the fractional points, where they count
NATIVE = 12  # digits of numbers whose arithmetic here stays inside 64 bits
_as_fraction = np.frompyfunc(Fraction, 2, 1)
_whole = np.frompyfunc(int, 1, 1)


def magnitudes(random: np.random.Generator, count: int, reach: float, special: tuple[int, ...] = ()) -> Array:
    """Whole numbers: zero, tiny, special, or of any size up to 10^reach, larger towards the end."""
    sizes = 10 ** (random.random(count) * np.linspace(1, reach, count))
    values = sizes.astype(np.int64) if reach <= NATIVE else _whole(sizes)
    kind = random.random(count)
    tiny = np.where(np.arange(count) % 3, 0.3, 0.7)  # every third row is close to a corner
    values = np.where(kind < tiny, random.integers(0, 5, count) // 2, values)
    if special:
        values = np.where(
            kind > 0.7, np.array(special, dtype=object)[random.integers(0, len(special), count)], values
        )
    return values


def _one_table(
    scales: tuple[Term, ...], random: np.random.Generator, count: int, reach: float, special: tuple[int, ...]
) -> Columns:
    """Four cells, a step from them that keeps M and N, and the scales."""

    def some() -> Array:
        return magnitudes(random, count, reach, special)

    columns = {cell: some() for cell in CELLS} | {v: 1 + some() for v in scales}
    # Some have M = N and some D = 0, which chance would seldom give.
    kind = random.random(count)
    kept = object if reach > NATIVE or special else np.int64
    a, b, c, d = (magnitudes(random, count, reach / 2, special).astype(kept) for _ in range(4))
    for cell, independent in zip(CELLS, (a * c, a * d, b * c, b * d), strict=True):
        columns[cell] = np.where(kind < 0.12, independent, columns[cell])
    excess = np.where(kind > 0.85, columns[tp] + columns[fn] - columns[fp] - columns[tn], 0)
    columns |= {tn: columns[tn] + np.maximum(excess, 0), fn: columns[fn] - np.minimum(excess, 0)}
    for step, below, above in ((dm, tp, fn), (dn, fp, tn)):
        room = np.where(random.random(count) < 0.5, -columns[below], columns[above])
        near = np.sign(room) * np.minimum(abs(room), some())
        anywhere = room * np.minimum(random.random(count) * 1200, 1000).astype(np.int64) // 1000
        columns[step] = np.where(random.random(count) < 0.6, near, anywhere)
    along = np.minimum(b, some())
    columns |= {step: np.where(kind < 0.08, along * unit, columns[step]) for step, unit in ((dm, c), (dn, d))}
    return {v: column.astype(object) for v, column in columns.items()}


def axes(space: Space) -> tuple[Term, ...]:
    """The coordinates in which instances are drawn."""
    return (*CELLS, *STEPS[: len(space.counts) - 4], *space.scales) if P.M in space.counts else space.counts


def draw(
    space: Space,
    rows: Rows,
    random: np.random.Generator,
    count: int,
    reach: float,
    special: tuple[int, ...] = (),
) -> Columns:
    columns = first = _one_table(space.scales, random, count, reach, special)
    if P.M not in space.counts:
        columns, step = {}, (first[dm], first[dn], -first[dm], -first[dn])
        for block in space.blocks:  # after the first, each is on its domain, or holds it, or is independent
            own, kind = _one_table((), random, count, reach, special), random.random(count) * bool(columns)
            for v, cell, change in zip(block, CELLS, step, strict=True):
                near = first[cell] + np.where(kind < 0.35, change * bool(columns), own[cell])
                columns[v] = np.where(kind < 0.5, near, own[cell])
    columns[_GRAIN] = random.integers(0, 1 << 16, count)
    chosen = random.integers(0, len(rows), count)
    for i, (parameter, _) in enumerate(rows[0]):
        columns[parameter] = np.array([row[i][1] for row in rows], dtype=object)[chosen]
    return columns


def random_tables(
    random: np.random.Generator, count: int, reach: float, special: tuple[int, ...] = ()
) -> Array:
    """The rows M, N, m, n of whole tables, of which a few may have no case."""
    cells = _one_table((), random, count, reach, special)
    return np.array([cells[tp] + cells[fn], cells[fp] + cells[tn], cells[tp], cells[fp]])


def _polynomial(term: Term, columns: Columns) -> Array:
    if not term.args:
        return columns[term] if term.op == "var" else term.value
    parts = [_polynomial(arg, columns) for arg in term.args]
    return parts[0] ** parts[1] if term.op == "pow" else reduce(add if term.op == "add" else mul, parts)


@lru_cache(64)
def _equations(statement: Statement) -> list[tuple[Term, Term, Term]]:
    """(x, a, b) with a x + b = 0, for each equation among the hypotheses that can be solved in turn."""
    solved: list[tuple[Term, Term, Term]] = []
    movable = [x for x in reversed(statement.space.counts) if x not in P[:2]]
    for hypothesis in statement.hypotheses:
        with suppress(TooLarge):
            if hypothesis.op != "==" or not is_rational(hypothesis):
                continue
            factors = [f for f, power in rational_form(difference(hypothesis)).powers if power > 0]
            choices = {x: (x, a, b) for f in factors[-1:] for x, a, b in linear_parts(f)}
            used = frozenset().union(*(a.free | b.free | {x} for x, a, b in solved))
            solved += [choices[x] for x in movable if x in choices and x not in used][:1]
    return solved


def place(statement: Statement, coordinates: Columns, over: str) -> Columns:
    """The values of the statement's variables. Some rows may not be instances."""
    c, space = coordinates, statement.space
    sizes, least = space.counts, int(space.kind == "domain")
    columns = {v: column for v, column in c.items() if v not in (*CELLS, *STEPS, _GRAIN)}
    if P.M in sizes:
        columns |= {P.M: np.maximum(c[tp] + c[fn], least), P.N: np.maximum(c[fp] + c[tn], least)}
        columns |= {P.m: c[tp], P.n: c[fp]}
    if statement.has_two_points:
        columns |= {Q.m: c[tp] + c[dm], Q.n: c[fp] + c[dn]}
    for bit, point in enumerate(statement.points if over == "integral" and least else ()):
        swap = c[_GRAIN] >> bit & 1 == 1
        a, b = columns[point.m], columns[point.n]
        columns[point.m] = np.where(swap, _as_fraction(columns[P.M] * b, columns[P.N]), a)
        columns[point.n] = np.where(swap, _as_fraction(columns[P.N] * a, columns[P.M]), b)
    for x, a, b in _equations(statement):
        top, bottom = (_polynomial(term, columns) + 0 * columns[x] for term in (b, a))
        flat = bottom == 0
        value = _as_fraction(np.where(flat, columns[x], -top), np.where(flat, 1, bottom))
        scale = np.array([v.denominator for v in value], dtype=object)
        columns[x] = value
        if over == "whole":  # the equations here are homogeneous, as a rule
            columns |= {v: _whole(columns[v] * scale) for v in sizes}
    if over == "real":
        grain = np.array([1, 2, 3, 4, 10, 100, 10**4, 10**9], dtype=object)
        columns |= {v: _as_fraction(columns[v], grain[c[_GRAIN] % 8]) for v in sizes}
        columns |= {v: _as_fraction(columns[v], grain[c[_GRAIN] // 8 % 8]) for v in space.scales}
    return columns


def are_instances(statement: Statement, batch: Batch) -> Array:
    return may_meet(needs(statement), batch.variables, batch.count)


def instances(statement: Statement, coordinates: Columns, over: str) -> Batch:
    batch = Batch(place(statement, coordinates, over))
    return batch.only(are_instances(statement, batch))


@lru_cache(32)
def _drawn(space: Space, rows: Rows) -> Columns:
    count = 800 if len(space.blocks) > 1 else 300
    return draw(space, rows, np.random.default_rng(0), count, 7)


@lru_cache(32)
def _placed(equations: Statement, rows: Rows, over: str) -> Batch:
    return Batch(place(equations, _drawn(equations.space, rows), over))


@lru_cache(128)
def _pool(statement: Statement, rows: Rows, over: str) -> Batch:
    """Statements with the same variables and equations start from the same instances."""
    equations = tuple(h for h in statement.hypotheses if h.op == "==")
    bare = Statement(all_of(*map(has_value, statement.space.variables)), equations, statement.within)
    batch = _placed(bare, rows, over)
    return batch.only(are_instances(statement, batch))


def pool(claim: Claim, over: str) -> Batch:
    """The same few hundred instances for every measure."""
    return _pool(searched(claim), parameter_values(claim.parameters, claim.ranges), over)


def at_hand(claim: Claim, over: str, levels: int = 1) -> Iterator[Batch]:
    """The first exhaustive batches and the pool, or none if no values are known for the parameters."""
    if parameter_values(claim.parameters, claim.ranges):
        yield from (batch for _, batch in islice(exhaustive(claim, over), levels))
        yield pool(claim, over)
