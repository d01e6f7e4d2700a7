"""A statement's instances among some tables, as linear constraints on the values of f."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ...calculation.floats import Array, signs_of
from ...kernel.signs import difference
from ...kernel.terms import (
    ONE,
    SIGNS,
    ZERO,
    Term,
    all_of,
    apply,
    constant,
    defined,
    num,
    replace,
    substitute,
    var,
)
from ...logic.arguments import Use, assertion, is_about_f, requirements
from ...logic.statements import Statement, called, has_calls
from ...logic.tables import P, Q
from .tables import Columns, Tables, Y, evaluated, floats, holds, images, is_whole, number

MAX_PAIRS = 400_000  # of points of one domain, times the samples
MAX_CASES = 4  # in three sets


class Shape(NamedTuple):
    """What a statement says, with a variable for each call and for each part that has none."""

    condition: Term
    calls: tuple[Term, ...]
    numbers: tuple[Term, ...]
    signs: tuple[Term, ...]  # the parts of which only the sign matters

    @property
    def variables(self) -> list[Term]:
        sizes = zip("vcs", map(len, self[1:]), strict=True)
        return [var(f"{letter}{i}") for letter, size in sizes for i in range(size)]


class _NotLinear(Exception):
    pass


@cache
def shape(statement: Statement) -> Shape | None:
    """None unless the statement is linear in the values of f."""
    parts: dict[str, dict[Term, Term]] = {"v": {}, "c": {}, "s": {}}

    def named(letter: str, term: Term) -> Term:
        return parts[letter].setdefault(term, var(f"{letter}{len(parts[letter])}"))

    def linear(term: Term) -> Term:
        if not has_calls(term):
            return named("c", term) if (value := constant(term)) is None else num(value)
        if called(term):
            return named("v", term)
        varying = list(map(has_calls, term.args))
        if (
            term.op in ("add", "neg")
            or (term.op, sum(varying)) == ("mul", 1)
            or (term.op == "div" and not varying[1])
        ):
            return Term(term.op, tuple(map(linear, term.args)))
        raise _NotLinear

    def walk(condition: Term) -> Term:
        if condition.op in ("and", "or"):
            return Term(condition.op, tuple(map(walk, condition.args)))
        if condition.op not in SIGNS:
            return apply(
                condition.op, *(linear(x) if has_calls(x) else named("s", x) for x in condition.args)
            )
        if not has_calls(condition):
            return apply(condition.op, named("s", difference(condition)), 0)
        return apply(condition.op, *map(linear, condition.args))

    try:
        found = walk(assertion(statement)) if is_about_f(statement) else None
    except _NotLinear:
        return None
    return None if found is None else Shape(found, *map(tuple, parts.values()))


class Constraint(NamedTuple):
    """What one instance of a statement asks of the values of f."""

    shape: Shape
    tables: tuple[int, ...]  # positions, one for each call
    constants: tuple[float, ...]  # the shape's numbers and signs, at the leading sample
    is_general: bool  # it is the same instance at every sample
    use: Callable[[], Use]

    def condition(self, values: list[Term]) -> Term:
        """With these terms for the values of f."""
        given = (*values, *map(number, self.constants))
        return substitute(self.shape.condition, dict(zip(self.shape.variables, given, strict=True)))


def instances_at(
    statement: Statement, columns: Columns, tables: Tables, use: Callable[[int], Use]
) -> Iterator[Constraint]:
    """The rows that are instances at the leading sample, with all their tables among those given."""
    if (own := shape(statement)) is None:
        return
    has_value = defined(substitute(assertion(statement), dict.fromkeys(statement.calls, ONE)))
    met = holds(all_of(requirements(statement), has_value), columns)
    rows = np.flatnonzero(met[:, 0])
    columns = {v: column[rows] for v, column in columns.items()}
    places = [tables.find(evaluated(call.args, columns)) for call in own.calls]
    at = floats(columns)
    constants: list[Array] = []
    is_usable, is_general = np.ones(len(rows), dtype=bool), met[rows].all(axis=1)
    for term in (*own.numbers, *own.signs):
        value = np.broadcast_to((found := at.estimate(term)).value, met[rows].shape)
        if len(constants) >= len(own.numbers):
            negative, _, positive = signs_of(found)
            value = 0 * value + positive - negative
        is_fixed = np.isclose(value, value[:, :1]).all(axis=1)
        is_usable &= np.isfinite(value[:, 0]) & (is_fixed | (len(constants) >= len(own.numbers)))
        is_general &= is_fixed
        constants.append(value[:, 0])
    kept = np.flatnonzero(np.all([is_usable, *(place >= 0 for place in places)], axis=0))
    lists = (np.reshape(x, (len(x), len(rows))).T[kept].tolist() for x in (places, constants))
    for i, where, fixed in zip(kept.tolist(), *lists, strict=True):
        yield Constraint(own, tuple(where), tuple(fixed), bool(is_general[i]), partial(use, rows[i]))


@cache
def _solved(statement: Statement) -> tuple[tuple[Term, ...], dict[Term, Term]] | None:
    """An image of P, and the scales that would make it Y, in terms of the two tables."""
    for image in images(statement):
        scales: dict[Term, Term] = {}
        for own, wanted in [*zip(image, Y, strict=True)] * 2:
            own = substitute(own, scales)
            if len(left := own.free.intersection(statement.space.scales)) == 1:
                (v,) = left
                scales[v] = (wanted - replace(own, v, ZERO)) / (replace(own, v, ONE) - replace(own, v, ZERO))
        if len(scales) == len(statement.space.scales):
            return tuple(substitute(x, scales) for x in image), scales
    return None


def _settings(statement: Statement, tables: Tables) -> Iterator[tuple[Array, Array, dict[Term, Term]]]:
    """Points, other tables, and the scales in terms of the two."""
    points, scales = tables.points, statement.space.scales
    if not scales or (solved := _solved(statement)) is None:
        for chosen in product((ONE, num(2)), repeat=len(scales)):
            yield points, points, dict(zip(scales, chosen, strict=True))
        return
    first, second = (x.ravel() for x in np.meshgrid(points, np.arange(len(tables)), indexing="ij"))
    lead = tables.columns(first, second, slice(1))
    reached = np.abs(evaluated(solved[0], lead) - tables.values[second, :, :1]) < 1e-9
    kept = reached.all(axis=(1, 2)) & (first != second)
    first, second = first[kept], second[kept]
    values = evaluated(solved[1].values(), tables.columns(first, second))
    kept = (values[:, :, 0] > 1e-9).all(axis=1) & (is_whole(values).all(axis=1) | (tables.over == "real"))
    yield first[kept], second[kept], solved[1]


def _on_three_sets(statement: Statement, tables: Tables) -> Iterator[Constraint]:
    regions = statement.space.variables
    rows = [row for row in product(range(3), repeat=len(regions)) if sum(row) <= MAX_CASES]
    counts = np.repeat(np.array(rows, dtype=float).T[:, :, None], tables.values.shape[2], axis=2)
    columns = dict(zip(regions, counts, strict=True))
    return instances_at(statement, columns, tables, lambda i: Use(statement, tuple(map(num, rows[i]))))


def instances(statement: Statement, tables: Tables) -> Iterator[Constraint]:
    if statement.space.kind == "sets":
        yield from _on_three_sets(statement, tables)
    if P.M not in statement.space.counts:
        return
    for first, second, scales in _settings(statement, tables):
        other = first
        if statement.has_two_points:
            rows, other = tables.beside(first)
            kept = (first[rows] < other) if statement.compares_rankings else slice(None)
            most = MAX_PAIRS // tables.values.shape[2]
            first, second, other = (x[kept][:most] for x in (first[rows], second[rows], other))
        variables = statement.space.variables
        terms = [scales.get(v, v) for v in variables]
        columns = tables.columns(first, second) | {Q.m: tables.values[other, 2], Q.n: tables.values[other, 3]}
        values = dict(zip(variables, evaluated(terms, columns).transpose(1, 0, 2), strict=True))
        use = partial(_use, statement, tables, terms, np.stack([first, second, other], axis=1))
        yield from instances_at(statement, values, tables, use)


@lru_cache(256)
def among(statement: Statement, tables: Tables) -> list[Constraint]:
    """For tables that are no longer added to."""
    return list(instances(statement, tables))


def _use(statement: Statement, tables: Tables, terms: list[Term], places: Array, row: int) -> Use:
    first, second, other = places[row]
    point = dict(zip(Q, tables.term(other), strict=True))
    return Use(statement, tuple(point[x] if x in Q[2:] else tables.at(x, first, second) for x in terms))
