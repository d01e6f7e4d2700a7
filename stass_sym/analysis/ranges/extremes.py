"""Guesses at a measure's extremes: its best small table, and its best limit along a line of tables.

Floats choose where to look. Each value returned is exact, and is reached or approached as it says. A
family's value is a term in its parameters, and its members at a few settings stand in for it in each guess.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import product
from math import inf
from typing import NamedTuple

import numpy as np

from ...calculation.floats import Array, Estimate, Floats, Guesses
from ...calculation.simplify import simplified
from ...engine.budget import Clock
from ...engine.refute.enumeration import parameter_values
from ...engine.refute.grids import Cells, face, grids
from ...engine.tactics.fingerprint import restricted
from ...kernel.exact import Evaluation, Undecided, compare, simplest
from ...kernel.terms import ONE, ZERO, Operand, Term, as_term, num, substitute, subterms
from ...library.measure import Measure
from ...logic.faces import TWO_CLASS
from ...logic.tables import P, Table, k, operands
from . import optimum
from .limits import Limit, limit

NEAR, FAR = 2**10, 2**20  # values of k at which a line is looked at
LINES = 8  # tried exactly, of those that end highest and of those that rise fastest
MEMBERS = 4  # settings of the parameters that are tried


class Extreme(NamedTuple):
    value: Limit
    cells: Cells

    @property
    def is_reached(self) -> bool:
        return not any(cell.free for cell in self.cells)


def _best(scores: Array, count: int) -> list[int]:
    return [i for i in np.argsort(-scores, kind="stable")[:count].tolist() if scores[i] > -inf]


class Guesser:
    """A measure on the small tables and the lines that meet a condition. Arrays have a row a member."""

    def __init__(self, measure: Measure, condition: Term, over: str) -> None:
        self.measure, self.condition, self.is_whole = measure, condition, over != "real"
        settings = parameter_values(measure.parameters, measure.ranges)[:MEMBERS]
        self.members = [{v: num(x) for v, x in setting} for setting in settings]
        self.small, self.lines = grids(over, condition)
        self.values = self.estimates(measure.term)
        self.live = np.isfinite(self.values.value) & np.isfinite(self.values.bound) & self.meets(condition)

    def _variables(self, at: int) -> dict[Term, Estimate]:
        """Of the lines at a value of k, or of the small tables if that is 0."""
        return (self.lines if at else self.small).variables(at)

    def _rows(self, rows: list[Array], at: int) -> Array:
        return np.array([np.broadcast_to(row, len(self._variables(at)[P.M].value)) for row in rows])

    def estimates(self, term: Term, at: int = 0) -> Estimate:
        found = [Floats(self._variables(at)).estimate(substitute(term, one)) for one in self.members]
        return Estimate(self._rows([x.value for x in found], at), self._rows([x.bound for x in found], at))

    def meets(self, condition: Term, at: int = 0) -> Array:
        guesses = Guesses(self._variables(at))
        return self._rows([guesses.truth(substitute(condition, one)).true for one in self.members], at)

    def signs(self, term: Term, other: Term) -> Array:
        """How two terms seem to compare on each small table: NaN if either is undefined."""
        a, b = (self.values if x is self.measure.term else self.estimates(x) for x in (term, other))
        with np.errstate(all="ignore"):
            return np.sign(difference := a.value - b.value) * (abs(difference) > a.bound + b.bound)

    def tidied(self, term: Term) -> Term:
        """A guess at a shorter form, such as 0 for 0^alpha. Whoever uses it has the two proved equal."""
        powers = (p for p in subterms(term) if p.op == "pow" and p.args[1].free and number(p.args[0]) == 0)
        vanishing = (p for p in powers if all(number(substitute(p, one)) == 0 for one in self.members))
        term = simplified(substitute(term, dict.fromkeys(vanishing, ZERO)), "naish")
        pair = operands(term.args[0]) if term.op == "neg" else None
        return term if pair is None else pair[1] - pair[0]

    def value_on(self, cells: Cells) -> Extreme | None:
        """The value at a table, or the limit along a line of them. None if the condition is not met there."""
        table = Table.of_cells(*cells)
        term, condition = table.put_in(self.measure.term), table.put_in(self.condition)
        found: Limit | None = None
        with suppress(Undecided):
            if any(cell.free for cell in cells):
                found = limit(term, condition, self.measure.ranges)
                found = self.tidied(found) if isinstance(found, Term) and found.free else found
            elif all(Evaluation({}).truth(substitute(condition, one)) for one in self.members):
                found = self.tidied(term) if term.free else term
        if isinstance(found, Term) and not found.free:
            found = number(found)
        return None if found is None else Extreme(found, cells)

    def beats(self, found: Extreme, other: Extreme | None, side: int) -> bool:
        if other is None:
            return True
        a, b = found.value, other.value
        if isinstance(a, float) or isinstance(b, float):
            return side * (a if isinstance(a, float) else 0) > side * (b if isinstance(b, float) else 0)
        with suppress(Undecided):
            differences = [number(substitute(as_term(a) - as_term(b), one)) for one in self.members]
            signs = {0 if difference is None else compare(difference, 0) for difference in differences}
            return side in signs and -side not in signs
        return False

    def _surely(self, side: int, at: int = 0) -> Array:
        """A float that the value, taken with the side's sign, is at least. To ten digits, so ties stay."""
        found = self.estimates(self.measure.term, at) if at else self.values
        with np.errstate(all="ignore"):
            least = np.where(self.meets(self.condition, at), side * found.value - found.bound, -inf)
            fraction, exponent = np.frexp(least.sum(axis=0))
            return np.nan_to_num(np.ldexp(fraction.round(10), exponent).round(12), nan=-inf, neginf=-inf)

    def _simplest_line(self, found: Extreme, side: int) -> Extreme:
        """The same limit, with each cell growing as plainly as it can."""

        def if_as_good(cells: Cells) -> Extreme:
            keeps_its_classes = face(cells) in TWO_CLASS.faces or face(found.cells) not in TWO_CLASS.faces
            is_new = any(face(cells)) and keeps_its_classes and cells != found.cells
            other = self.value_on(cells) if is_new else None
            return found if other is None or self.beats(found, other, side) else other

        for change in ({k + 1: k, 2 * k: k, k**2: k}, {k + 1: k, 2 * k: k}):
            found = if_as_good(tuple(substitute(cell, change) for cell in found.cells))
        plainest = (ZERO, ONE, k)
        for i, rank in product(range(4), (2, 1, 0)):
            if found.cells[i] not in plainest[:rank]:
                found = if_as_good((*found.cells[:i], plainest[rank], *found.cells[i + 1 :]))
        return if_as_good(tuple(substitute(cell, {k**2: k}) for cell in found.cells))

    def _furthest(self, candidates: list[Cells], side: int, clock: Clock) -> Extreme | None:
        best: Extreme | None = None
        for cells in dict.fromkeys(candidates):
            if clock.left > 0 and (found := self.value_on(cells)) and self.beats(found, best, side):
                best = found
        return best if best is None or best.is_reached or clock.left <= 0 else self._simplest_line(best, side)

    def extreme(self, side: int, clock: Clock) -> Extreme | None:
        """The greatest value in sight if `side` is 1, the least if -1. A table wins a tie with a limit."""
        near, far = (self._surely(side, at) for at in (NEAR, FAR))
        with np.errstate(all="ignore"):
            rise = np.where((near > -inf) & (far > near), far - near, -inf)
            overflows = np.where((near > 1e30) & (far == -inf), near, -inf)
        small = self._surely(side)
        candidates, far = [self.small[i] for i in _best(small, 3)], np.where(far > small.max(), far, -inf)
        two_class = self.lines.on(TWO_CLASS.faces)
        # Taken apart, so that neither kind of line crowds the other out.
        for among, count in ((two_class, LINES), (~two_class, LINES // 2)):
            for scores in (rise, far, overflows):
                candidates += [self.lines[i] for i in _best(np.where(among, scores, -inf), count)]
        return self._furthest(candidates, side, clock)

    def furthest_from(self, start: Cells, side: int, clock: Clock) -> Extreme | None:
        """A table's value, or its limit as some of its cells are scaled up, or the optimum near it."""
        choices = [(c,) if c is ZERO else (c, k if c is ONE else c * k) for c in start]
        candidates = list(product(*choices))
        if not self.measure.parameters:
            term = restricted(self.measure.term if side > 0 else -self.measure.term, self.condition)
            candidates += optimum.lines(term, start, self.is_whole)
        return self._furthest(candidates, side, clock)


def number(term: Term) -> Operand | None:
    with suppress(Undecided):
        return None if term.free or (value := Evaluation({}).value(term)) is None else simplest(value)
    return None
