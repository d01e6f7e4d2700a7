"""Whether two measures that rank alike on each domain also do on tables from different domains."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from ...kernel.exact import Evaluation, Undecided, compare
from ...kernel.rules import Sequent, Step
from ...kernel.terms import Term, substitute, var
from ...prover.budget import Clock, OutOfTime
from ...prover.instances import parameter_values
from ...prover.search import Search
from ...theory.claims import Claim
from ...theory.floats import Array
from ...theory.points import json_number
from ...theory.statements import same_sign
from ...theory.tables import P
from . import fingerprint
from .fingerprint import Setting
from .transfer import checked

Counts = tuple[int, ...]  # M, N, m, n
Plan = Callable[[dict[Term, Term], Search, Sequent], Step | None]
MAX_EXACT = 400  # pairs of one batch that are looked at exactly


class Across(NamedTuple):
    """A proof of `claim`, or two tables that the measures order differently, or neither."""

    claim: Sequent | None = None
    proof: Step | None = None
    tables: tuple[Counts, Counts] | None = None
    setting: Setting = ()

    @property
    def verdict(self) -> str:
        return "proved" if self.proof else "refuted" if self.tables else "unknown"

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"verdict": self.verdict}
        if self.tables:
            found["tables"] = [dict(zip("MNmn", table, strict=True)) for table in self.tables]
            found |= (
                {"parameters": {v.value[1:]: json_number(x) for v, x in self.setting}} if self.setting else {}
            )
        return found | ({"checked_by": "kernel"} if self.proof else {})


@cache
def _batch(large: bool) -> tuple[list[Counts], Array]:
    """Tables, and each two of them: small ones by their total size, or large ones with their multiples."""
    if large:
        digits = np.random.default_rng(0).random((80, 4)) * np.linspace(1, 7, 80)[:, None]
        cells = (10**digits - 1).astype(np.int64).tolist()
        cells = [[k * x for x in row] for row in cells for k in (1, 2, 1000)]
    else:
        cells = [list(row) for row in product(range(5), repeat=4) if sum(row) <= 5]
    tables: list[Counts] = [(tp + fn, fp + tn, tp, fp) for tp, fp, fn, tn in cells if tp + fn and fp + tn]
    tables.sort(key=lambda table: (sum(table[:2]), table))
    pairs, size = np.array(np.triu_indices(len(tables), 1)), np.array(tables)[:, :2].sum(axis=1)
    return tables, pairs[:, np.argsort(size[pairs].sum(axis=0), kind="stable")]


def _suspects(
    formulas: tuple[Term, ...], direction: int, setting: Setting, large: bool
) -> Iterator[tuple[Counts, Counts]]:
    tables, pairs = _batch(large)
    first, second = (
        fingerprint.order(fingerprint.estimate(f, np.array(tables).T, setting), pairs) for f in formulas
    )
    apart = first.defined & second.defined & (first.sign != direction * second.sign)
    return ((tables[i], tables[j]) for i, j in pairs[:, apart].T[:MAX_EXACT])


def _disagree(
    formulas: tuple[Term, ...], direction: int, setting: Setting, tables: tuple[Counts, ...]
) -> bool:
    places = [Evaluation(dict(zip(P, table, strict=True)) | dict(setting)) for table in tables]
    with suppress(Undecided):
        values = [value for f in formulas for at in places if (value := at.value(f)) is not None]
        return len(values) == 4 and compare(*values[:2]) != direction * compare(*values[2:])
    return False


def _sequent(one: Claim, scope: str, direction: int) -> tuple[Sequent, dict[Term, Term]]:
    """The claim about any two tables, made from two copies of what a claim about one table assumes."""
    base = one.sequent(scope)
    second = {v: var(v.value + "'") for v in base.nonnegative}
    by_f, by_g = (h - substitute(h, second) for h in one.formulas)
    both = Sequent(
        (*second, *second.values()),
        base.whole | {second[v] for v in base.whole},
        base.hypotheses,
        same_sign(by_f, by_g if direction > 0 else -by_g),
    )
    return both.given(*(substitute(h, second) for h in base.hypotheses)), second


def across(one: Claim, direction: int, scope: str, plans: Iterable[Plan], clock: Clock) -> Across:
    """`one` is any claim about both measures at a single table. The plans are tried first."""
    claim, second = _sequent(one, scope, direction)
    stages = ((False, (partial(plan, second) for plan in plans)), (True, iter([Search.prove])))
    with suppress(OutOfTime):
        for large, attempts in stages:
            for setting in islice(parameter_values(one.parameters, one.ranges), 4):
                for tables in _suspects(one.formulas, direction, setting, large):
                    clock.tick()
                    if _disagree(one.formulas, direction, setting, tables):
                        return Across(tables=tables, setting=setting)
            if proof := next(filter(None, (checked(attempt, claim, clock) for attempt in attempts)), None):
                return Across(claim, proof)
    return Across()
