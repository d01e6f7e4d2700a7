"""A Python function against the formula that it should compute. A search can refute that, never prove it."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...display import Displayed
from ...engine.budget import Clock
from ...engine.refute.bisection import special_values
from ...engine.refute.enumeration import small_tables
from ...engine.refute.sampling import random_tables
from ...engine.results import assume_key
from ...engine.tactics.fingerprint import estimate
from ...errors import InputError
from ...kernel.exact import Evaluation, Undecided, approximate
from ...kernel.terms import TRUE, Operand, Term
from ...library.measure import Measure, fixed
from ...logic.points import CELLS
from ...logic.tables import P
from ..report import assumed, valid_tolerance
from .arguments import Argument, Cells, arguments_of, call
from .comparison import summary

EVERY_TOTAL, MAX_DIGITS, DRAWS = 12, 10, 900
SLOW = 0.02  # seconds: if a table's size adds this much to a call, larger tables might never return
_GROWING: list[Cells] = [(9 * 10**k + 2, 5 * 10**k, 4 * 10**k - 1, 7 * 10**k) for k in range(MAX_DIGITS)]
_KINDS = {"int": int, "numpy.int64": np.int64}  # scikit-learn and pandas count in the second, which overflows


class Observation(NamedTuple):
    """A table, and what each side makes of it. None is no value."""

    cells: Cells
    formula: float | None
    code: float | None
    returned: str  # the code's value or exception, as Python shows it
    inputs: str
    matrix: list[list[int]] | None = None  # on K classes, the cells row by row

    def to_dict(self) -> dict[str, Any]:
        seen = {"formula": self.formula, "code": self.code, "returned": self.returned}
        if self.matrix:
            return {"matrices": [self.matrix]} | seen
        tp, fp, fn, tn = self.cells
        where = {"M": tp + fn, "N": fp + tn, "points": [[tp, fp]]} | dict(zip(CELLS, self.cells, strict=True))
        return where | seen | {"inputs": self.inputs}


@dataclass(repr=False)
class Audit(Displayed):
    topic = "implementation"
    measure: Measure
    name: str
    arguments: list[Argument]
    tolerance: float
    condition: Term = TRUE  # on the tables that are tried
    counterexample: Observation | None = None
    overflow: Observation | None = None  # a departure that only 64-bit counts bring out
    only_formula: Observation | None = None  # the smallest table found on which only the formula has a value
    only_code: Observation | None = None
    tables: int = 0  # on which both have a value
    every_total: int = 0  # every table with up to so many cases was tried
    largest_total: int = 0

    def __bool__(self) -> bool:
        """A test never proves that the code is right."""
        return False

    @property
    def relation(self) -> str:
        return "different" if self.counterexample else "unknown"

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"relation": self.relation, "g": {"function": self.name}}
        found |= {"counterexample": self.counterexample.to_dict()} if self.counterexample else {}
        gaps = {"only_f_defined": self.only_formula, "only_g_defined": self.only_code}
        found |= {key: gap and {"example": gap.to_dict()} for key, gap in gaps.items()}
        return found | self._setting() | {"tolerance": self.tolerance}

    def _setting(self) -> dict[str, Any]:
        checked = {"tables": self.tables, "max_total": self.every_total, "largest_total": self.largest_total}
        found = {"overflow": self.overflow and self.overflow.to_dict(), "checked": checked}
        return {"f": summary(self.measure)} | assume_key(self.condition) | found


def _in_cells(tables: Array) -> list[Cells]:
    found = {(m, n, M - m, N - n) for M, N, m, n in tables.T.tolist() if M + N}
    return sorted(found, key=lambda cells: (sum(cells), cells))


_SMALL = _in_cells(small_tables(EVERY_TOTAL))


def _table(tp: Any, fp: Any, fn: Any, tn: Any) -> dict:
    return dict(zip(P, (tp + fn, fp + tn, tp, fp), strict=True))


def _is_smaller(cells: Cells, than: Observation | None) -> bool:
    return than is None or sum(cells) < sum(than.cells)


class Auditor:
    """It works on lists of counts, and its first few methods say that they are 2x2 tables."""

    units, small, growing, tries_64_bits = "tables", _SMALL, _GROWING, True

    def __init__(self, audit: Audit, function: Callable) -> None:
        self.audit, self.function = audit, function
        valid_tolerance(audit.tolerance)
        sizes = [abs(value) for _, value, error in self.estimated(self.small) if abs(value) > error]
        self.scale = min(float(np.median(sizes)), 1) if sizes else 1
        self.quickest, self.slowest = math.inf, 0.0

    def drawn(self) -> Iterator[list[Cells]]:
        """Random tables of each size."""
        random, own = np.random.default_rng(0), special_values(self.audit.measure.term)
        for digits in np.arange(1.5, MAX_DIGITS + 0.1, 0.5):
            yield _in_cells(random_tables(random, DRAWS, digits, tuple(x for x in own if x < 10**digits)))

    def exact(self, cells: Cells) -> Operand | None:
        return Evaluation(_table(*cells)).value(self.audit.measure.term)

    def is_assumed(self, cells: Cells) -> bool:
        return bool(Evaluation(_table(*cells)).truth(self.audit.condition))

    def returned(self, cells: Cells, inputs: str) -> Any:
        return call(self.function, self.audit.arguments, cells, _KINDS[inputs])

    def matrix(self, cells: Cells) -> list[list[int]] | None:
        return None

    def estimated(self, tables: list[Cells]) -> Iterator[tuple[Cells, float, float]]:
        """Each table, with the formula's value and a bound on its error."""
        values, errors, _ = estimate(
            self.audit.measure.term, np.array([*_table(*np.array(tables).T).values()])
        )
        return zip(tables, values.tolist(), np.asarray(errors).tolist(), strict=True)

    @property
    def is_slowed_by_size(self) -> bool:
        return self.slowest > SLOW + 2 * (self.quickest if math.isfinite(self.quickest) else 0)

    def call(self, cells: Cells, inputs: str) -> tuple[float | None, Any]:
        start = perf_counter()
        try:
            returned = self.returned(cells, inputs)
            value = float(returned.item() if isinstance(returned, np.ndarray) else returned)
        except Exception as error:  # whatever the user's code does where it has no value
            returned, value = error, math.nan
        seconds = perf_counter() - start
        self.slowest = max(self.slowest, seconds)
        if math.isfinite(value):  # failing may be quicker than working
            self.quickest = min(self.quickest, seconds)
        return value if math.isfinite(value) else None, returned

    def agree(self, cells: Cells, expected: float, got: float) -> bool:
        """Code that subtracts two proportions of a large total loses that many digits, through no fault."""
        slack = max(self.audit.tolerance, 16 * sum(cells) * 2.0**-52)
        return abs(got - expected) <= slack * max(abs(expected), self.scale)

    def look(self, cells: Cells, inputs: str, near: float, error: float) -> None:
        audit, (got, returned) = self.audit, self.call(cells, inputs)
        if got is not None and self.agree(cells, near, got) and self.agree(cells, near + error, got):
            audit.tables += inputs == "int"
            return
        if math.isnan(near) and (got is None or not _is_smaller(cells, audit.only_code)):
            return
        with suppress(Undecided):
            expected = None if (exact := self.exact(cells)) is None else approximate(exact)
            seen = Observation(cells, expected, got, repr(returned)[:200], inputs, self.matrix(cells))
            if expected is None:
                if got is not None and _is_smaller(cells, audit.only_code):
                    audit.only_code = seen
            elif not math.isfinite(expected):
                return  # no float could be right
            elif got is None and self.is_gap(cells, inputs):
                audit.only_formula = seen if _is_smaller(cells, audit.only_formula) else audit.only_formula
            elif got is None or not self.agree(cells, expected, got):
                setattr(audit, "counterexample" if inputs == "int" else "overflow", seen)
            else:
                audit.tables += inputs == "int"

    def is_gap(self, cells: Cells, inputs: str) -> bool:
        """Whether the code lacks a value because of the table's shape, and not because of its size."""
        if sum(cells) <= EVERY_TOTAL:
            return True
        sizes = sorted({0, *cells})
        return self.call(tuple(map(sizes.index, cells)), inputs)[0] is None

    def visit(self, cells: Cells, near: float, error: float) -> None:
        audit = self.audit
        if audit.condition is not TRUE and not self.is_assumed(cells):
            return
        self.look(cells, "int", near, error)
        is_new = _is_smaller(cells, audit.overflow) and _is_smaller(cells, audit.counterexample)
        if is_new and self.tries_64_bits and sum(cells) > EVERY_TOTAL:
            self.look(cells, "numpy.int64", near, error)
        audit.largest_total = max(audit.largest_total, sum(cells))

    def climb(self, clock: Clock) -> None:
        """One table of each size, so that slow code meets huge ones before its time is up."""
        for i, entry in enumerate(self.estimated(self.growing)):
            self.slowest = 0.0
            self.visit(*entry)
            is_slow = i > 0 and self.is_slowed_by_size  # the first call may have modules to load
            if self.audit.counterexample or clock.left <= 0 or is_slow:
                return

    def search(self, clock: Clock) -> None:
        audit = self.audit
        self.climb(clock)
        for tables in chain([self.small], self.drawn()):
            self.slowest, early = 0.0, audit.counterexample
            for cells, value, error in self.estimated(tables):
                audit.every_total = sum(cells) - 1 if tables is self.small else EVERY_TOTAL
                if _is_smaller(cells, early):
                    self.visit(cells, value, error)
                if clock.left <= 0 or audit.counterexample is not early:
                    return
            audit.every_total = EVERY_TOTAL
            is_slow = self.is_slowed_by_size and tables is not self.small
            if is_slow or (audit.only_formula and not audit.tables):
                return

    def run(self, timeout: float) -> Audit:
        """Look for a table on which the function departs from the formula by more than rounding."""
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            self.search(Clock(timeout))
        found = self.audit
        if found.condition is not TRUE and not found.largest_total:
            raise InputError(f"none of the {self.units} tried meets the assumption")
        if not found.tables and not found.counterexample and (failed := found.only_formula):
            place = failed.matrix or f"tp, fp, fn, tn = {', '.join(map(str, failed.cells))}"
            raise InputError(
                f"the function gave a number on none of the {self.units} where the formula has one."
                f" At {place} it gave {failed.returned}"
            )
        return found


def name_of(function: Callable) -> str:
    return getattr(getattr(function, "func", function), "__name__", "function")  # a partial has `func`


def audit(
    formula: Any, function: Callable, timeout: float, assume: Any, tolerance: float = 1e-6, **options: Any
) -> Audit:
    measure, arguments = fixed(Measure(formula, **options)), arguments_of(function, options.get("notation"))
    found = Audit(measure, name_of(function), arguments, tolerance, assumed(assume, measure))
    return Auditor(found, function).run(timeout)
