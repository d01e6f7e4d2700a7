"""Formulas against the instances of properties on small tables. This only says which are worth a proof."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from ...calculation.floats import Array, Estimate, Guesses, estimate_of
from ...engine.impossibility.instances import Constraint, among
from ...engine.impossibility.tables import Tables, keys, up_to
from ...kernel.terms import Term
from ...logic.statements import Property, Statement
from ...logic.tables import P

SIZE = 8  # cases in a table


@lru_cache(1024)
def values(formula: Term, tables: Tables) -> Estimate:
    found = Guesses(dict(zip(P, map(estimate_of, tables.values[:, :, 0].T), strict=True))).estimate(formula)
    return found.spread(len(tables))


@lru_cache(256)
def _columns(statement: Statement, tables: Tables) -> tuple[Array, Array]:
    found = among(statement, tables)
    return np.array([one.tables for one in found]).T, np.array([one.constants for one in found]).T


@lru_cache(1 << 15)
def _failure(formula: Term, statement: Statement, tables: Tables) -> Constraint | None:
    if not (found := among(statement, tables)):
        return None
    (places, constants), (value, error, _) = _columns(statement, tables), values(formula, tables)
    given = (*(Estimate(value[i], error[i]) for i in places), *map(estimate_of, constants))  # type: ignore[index]
    wrong = (
        Guesses(dict(zip(found[0].shape.variables, given, strict=True))).truth(found[0].shape.condition).false
    )
    return found[np.argmax(wrong)] if wrong.any() else None


class Sieve:
    def __init__(self, properties: Iterable[Property], over: str) -> None:
        self.tables = up_to(SIZE, over, (one for definition in properties for one in definition.statements))

    def instances(self, definition: Property) -> list[Constraint]:
        return [one for statement in definition.statements for one in among(statement, self.tables)]

    def failures(self, formula: Term, definition: Property) -> Iterator[Constraint]:
        found = (_failure(formula, statement, self.tables) for statement in definition.statements)
        return filter(None, found)

    def fits(self, formula: Term, having: Sequence[Property], lacking: Sequence[Property]) -> bool:
        """A property with no instance here may be had or lacked."""
        return (
            not any(any(self.failures(formula, one)) for one in having)
            and all(any(self.failures(formula, one)) or not self.instances(one) for one in lacking)
            and bool(np.isfinite(np.array(values(formula, self.tables)[:2])).all())
        )

    def ranks(self, formula: Term) -> bool:
        """Whether it is not constant on every domain."""
        _, first, domains = np.unique(keys(self.tables.values[:, :2]), return_index=True, return_inverse=True)
        value = values(formula, self.tables).value
        return not np.allclose(value, value[first][domains], atol=1e-12)
