"""Statements in which the measures are left open, and properties, which are made of them."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ..kernel.terms import Term, apply, subterms
from .spaces import DOMAIN, Space
from .tables import Q, Table, of_both_points


def call(name: str, table: tuple[Term, ...]) -> Term:
    """A named measure at a table or a matrix. The mark keeps it apart from every operation of the kernel."""
    return Term(f"@{name}", table)


def called(term: Term) -> str:
    """The measure's name, or nothing if the term is not a call."""
    return term.op[1:] if term.op[0] == "@" else ""


@lru_cache(1024)
def has_calls(term: Term) -> bool:
    return any(map(called, subterms(term)))


def f(table: tuple[Term, ...]) -> Term:
    return call("f", table)


def g(table: tuple[Term, ...]) -> Term:
    return call("g", table)


def same_sign(x: Term, y: Term) -> Term:
    return apply("same", x, y)


def comparisons(*conditions: Term) -> list[Term]:
    """What they join by `and` and `or`."""
    joins = ("and", "or")
    return [t for t in subterms(*conditions, into=lambda t: t.op in joins) if t.op not in joins]


def sides(*conditions: Term) -> tuple[Term, ...]:
    return tuple(side for comparison in comparisons(*conditions) for side in comparison.args)


def has_value(term: Term) -> Term:
    """A hypothesis that only mentions the term, so that it must be defined."""
    return same_sign(term, term)


class Statement(NamedTuple):
    """Wherever the hypotheses hold and every value of a measure in it is defined, the conclusion holds.

    It may call the measures at any tables made from the variables of its space. Those must be tables too.
    """

    conclusion: Term
    hypotheses: tuple[Term, ...] = ()
    within: Space = DOMAIN
    names: tuple[str, ...] = ("f", "g")  # of the measures, in the order in which a claim gives them

    @property
    def calls(self) -> tuple[Term, ...]:
        return _parts(self).calls

    @property
    def called(self) -> frozenset[str]:
        return _parts(self).called

    @property
    def space(self) -> Space:
        return _parts(self).space

    @property
    def variables(self) -> frozenset[Term]:
        return _parts(self).variables

    @property
    def points(self) -> tuple[Table, ...]:
        """The tables of the space."""
        return tuple(self.space.tables.values())

    @property
    def tables(self) -> tuple[Table, ...]:
        """The points, then their images."""
        return _parts(self).tables

    @property
    def starts(self) -> tuple[Table, ...]:
        """The tables that one starts from, as against their images.

        Equations may make the second point an image of the first. A table made of scales alone is no image.
        """
        return _starts(self)

    @property
    def has_two_points(self) -> bool:
        """Of one domain."""
        return Q in self.points

    @property
    def compares_rankings(self) -> bool:
        """Whether it says that two functions of a point order every pair of points alike."""
        is_plain = self.conclusion.op == "same" and not self.hypotheses
        return is_plain and all(map(of_both_points, self.conclusion.args))


class _Parts(NamedTuple):
    calls: tuple[Term, ...]
    space: Space
    tables: tuple[Table, ...]
    called: frozenset[str]
    variables: frozenset[Term]


@lru_cache(1024)
def _parts(statement: Statement) -> _Parts:
    terms = (statement.conclusion, *statement.hypotheses)
    calls = tuple(filter(called, subterms(*terms)))
    space = statement.within.using(used := frozenset().union(*(term.free for term in terms)))
    tables = dict.fromkeys((*space.tables.values(), *(Table(*one.args) for one in calls)))
    return _Parts(calls, space, tuple(tables), frozenset(map(called, calls)), used.union(space.variables))


@lru_cache(1024)
def _starts(statement: Statement) -> tuple[Table, ...]:
    settled = {h.args[0] for h in statement.hypotheses if h.op == "==" and h.args[1].free.isdisjoint(Q[2:])}
    used = {table: frozenset().union(*(x.free for x in table)) for table in statement.tables}
    built = (table for table, free in used.items() if free and free.issubset(statement.space.scales))
    return (*statement.points[: 1 if settled.issuperset(Q[2:]) else None], *built)


class Property(NamedTuple):
    """A property holds if each of its statements does."""

    id: str
    words: str
    statements: tuple[Statement, ...]
