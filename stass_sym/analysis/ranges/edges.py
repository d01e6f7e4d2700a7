"""A measure's edges: where it is undefined, its tight bounds, and its value at independence.

A bound has two halves. That no table passes it is a claim, proved like any other. That it is tight is
shown by an exact table that reaches it, or an exact limit that approaches it. One-class tables count.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ...calculation.simplify import simplified
from ...engine.budget import Clock, collector_at_rest
from ...engine.refute.enumeration import parameter_values
from ...engine.refute.grids import Cells
from ...engine.refute.sweep import fails
from ...engine.results import Instance, Result
from ...engine.verdict import Verdict
from ...errors import InputError
from ...kernel.exact import Evaluation, Undecided, sign
from ...kernel.terms import (
    TRUE,
    ZERO,
    M,
    N,
    Term,
    all_of,
    apply,
    as_term,
    defined,
    equal,
    m,
    n,
    negation,
    num,
    substitute,
)
from ...library.matrix_measure import MatrixMeasure, is_asked_of_matrices
from ...library.measure import Measure
from ...logic.faces import FACES, KINDS, on_faces
from ...logic.spaces import valid_over
from ...logic.statements import f
from ...logic.tables import D, P, Table, s
from ..gaps import undefined_where
from ..report import assumed, valid_timeout
from .asking import Asker, says, within
from .bounds import RATE, Bound, Edges, Independence
from .domains import domain_bound
from .extremes import Extreme, number
from .gap_limits import gap_limits

ROUNDS = 3  # times that a counterexample to a guessed bound becomes the next guess
LONG = 150  # symbols in a formula that nobody would read, and that is slow to prove
# Of the cases that have the attribute, in two ways that agree where tp tn = fp fn.
_SHARES = ((m + n) / (M + N), apply("if", M > 0, m / M, n / N))


def _cells(found: Instance) -> Cells:
    return tuple(as_term(found.value(cell)) for cell in P.cells.values())


class _Search(Asker):
    def attained(self, best: Extreme, clock: Clock) -> Result | None:
        """That a table has the value: it refutes a claim, or for a family it is proved of every member."""
        table, value = Table.of_cells(*best.cells), as_term(best.value)  # type: ignore[arg-type]
        if self.measure.parameters:
            there, condition = table.put_in(self.formula), table.put_in(self.condition)
            needs = (defined(there), defined(value), defined(condition), condition, equal(there, value))
            return self.proof(clock, says(all_of(*needs)))
        definition = self.posed([says(Term("!=", (f(P), value)))])
        at: Any = {v: Evaluation({}).value(x) for v, x in zip(P, table, strict=True)}
        for claim in self.examiner.claims(definition):
            if fails(claim, at, self.over):
                return Result((self.measure,), definition, (Verdict(claim, self.over, counterexample=at),))
        return None

    def bound(self, side: int) -> Bound:
        clock, is_family = Clock(self.timeout), bool(self.measure.parameters)
        best = self.guesser.extreme(side, clock)
        for _ in range(ROUNDS):
            if best is None or isinstance(best.value, float):
                break
            result = self.verdict(clock, says(within(side, as_term(best.value))))
            if result.verdict == "proved":
                bound = self.sharpened(Bound(side, best, result), best, clock)
                # A family's guess comes from a few members, and its table may not serve the others.
                return (
                    Bound(side, None)
                    if is_family and bound.kind == "reached" and bound.attained is None
                    else bound
                )
            if result.counterexample is None:
                break
            cells = _cells(result.counterexample)
            # Growing only some cells of a fractional integral point would leave the integral points.
            can_grow = self.over == "real" or all(isinstance(cell.value, int) for cell in cells)
            best = can_grow and self.guesser.furthest_from(cells, side, clock) or self.guesser.value_on(cells)
        bound = Bound(side, best)
        return Bound(side, None) if is_family and bound.kind == "unknown" else bound

    def sharpened(self, bound: Bound, best: Extreme, clock: Clock) -> Bound:
        """With a proof of just where the bound is reached, which may be nowhere."""
        value = as_term(best.value)  # type: ignore[arg-type]
        short = within(bound.side, value, strictly=True)
        if any(cell.op == "floor" for cell in best.cells):  # that a number is irrational is past the kernel
            return bound
        if not best.is_reached:
            result = self.verdict(clock, says(short))
            if result.counterexample is None or self.measure.parameters:
                return replace(bound, strictly=result if result.verdict == "proved" else None)
            best = best._replace(cells=_cells(result.counterexample))
        bound = replace(bound, best=best, attained=self.attained(best, clock))
        if (where := self.ties(value)) is None:
            return bound
        elsewhere = [] if where is TRUE else [says(short, negation(where))]
        proof = self.proof(clock, says(equal(f(P), value), where), *elsewhere)
        return bound if proof is None else replace(bound, strictly=proof, where=where)

    def ties(self, value: Term) -> Term | None:
        """A simple condition that picks out the small tables with this value."""
        guesser, tied = self.guesser, self.guesser.signs(self.formula, value) == 0
        at, off = (guesser.small.faces((guesser.live & mask).any(axis=0)) for mask in (tied, ~tied))
        if at and not at & off:
            return on_faces(at, self.measure.notation, FACES - at - off)
        return equal(N * m, M * n) if (tied == guesser.meets(equal(D, 0)))[guesser.live].all() else None

    def independence(self, with_formula: bool = True) -> Independence:
        """Every one-class table has tp tn = fp fn, so all of them count here."""
        clock, guesser, independent = Clock(self.timeout), self.guesser, equal(D, 0)
        among = guesser.live & guesser.meets(independent)
        first = next((guesser.value_on(guesser.small[i]) for i in np.flatnonzero(among.all(axis=0))), None)
        if first is None:
            result = self.examiner.verdict(self.posed([says(equal(f(P), ZERO), independent)]), clock)
            return Independence(None, result) if result.vacuous else Independence()
        level = as_term(first.value)  # type: ignore[arg-type]
        result = self.verdict(clock, says(all_of(defined(level), equal(f(P), level)), independent))
        if (found := result.counterexample) is None:
            return Independence(level, result) if result.verdict == "proved" else Independence()
        setting = {v: num(found.assignment[v]) for v in self.measure.parameters}
        if not (differing := self.examples((first.cells, _cells(found)), setting)):
            return Independence()
        varies = Independence(differing=differing, setting=tuple(setting.items()))
        if not with_formula:
            return varies
        by_rate = simplified(Table(M, N, s * M, s * N).put_in(self.formula), "naish")
        if by_rate.order[0] > LONG:
            return varies
        kinds = self.served(guesser.signs(self.formula, substitute(by_rate, {s: _SHARES[0]})) == 0, among)
        for chosen, share in product(
            [kinds, kinds[:1]][: len(kinds)] if self.kinds[0] in kinds else (), _SHARES
        ):
            value = substitute(by_rate, {s: share})
            where = self.on_kinds(chosen)
            if (exists := self.lemma(clock, defined(value), independent, where)) is None:
                continue
            if (proof := self.proof(clock, says(equal(f(P), value), independent, where))) is not None:
                return replace(
                    varies, value=substitute(by_rate, {s: RATE}), proof=proof, exists=exists, where=where
                )
        return varies

    def examples(self, tables: tuple[Cells, Cells], setting: dict[Term, Term]) -> tuple[Extreme, ...]:
        """One member's values at these tables, if it has them, they both count, and they differ."""
        found = []
        for cells in tables:
            table = Table.of_cells(*cells)
            value, condition = (substitute(table.put_in(x), setting) for x in (self.formula, self.condition))
            if (exact := number(value)) is None or not Evaluation({}).truth(condition):
                return ()
            found.append(Extreme(exact, cells))
        # A family's level is only a guess, so a table that refutes it may still agree with the first.
        gap = number(as_term(found[0].value) - as_term(found[1].value))  # type: ignore[arg-type]
        with suppress(Undecided):
            return tuple(found) if gap is not None and sign(gap) else ()
        return ()


def outline(measure: Measure, over: str, timeout: float) -> tuple[Bound, Bound, Independence] | None:
    """The two bounds, and whether the value at independence is a constant: what opens a report."""
    with collector_at_rest():
        search = _Search(measure, TRUE, over, timeout)
        return (search.bound(-1), search.bound(1), search.independence(False)) if search.kinds else None


def edges(
    measure: Any,
    over: str = "whole",
    timeout: float | None = 10,
    *,
    assume: str | None = None,
    classes: int | str | None = None,
    **options: Any,
) -> Any:
    """Where a measure is undefined, its tight bounds, and its value at independence.

    `measure` and `options` (notation, params, undefined, name) are as for `Measure`. A family's bounds are
    formulas in its parameters. `assume` restricts the tables, as in "TPR >= 0.9, TNR >= 0.9". `timeout` is
    in seconds, for each of the four bounds, the value at independence and the limits at the gaps.
    """
    if is_asked_of_matrices([measure], classes, notation=options.get("notation")):
        from ..classes import edges as on_matrices

        ask = on_matrices.MatrixExaminer(classes, over, timeout, assume)
        return on_matrices.edges(MatrixMeasure(measure, **options), ask)
    measure = Measure(measure, **options)
    condition = assumed(assume, measure)
    if not parameter_values(measure.parameters, measure.ranges):
        raise InputError("no simple values were found in the parameters' ranges: widen them, or give values")
    with collector_at_rest():
        search = _Search(measure, condition, valid_over(over), valid_timeout(timeout))
        if not search.kinds:
            raise InputError(
                f"{measure} has a value on no table{'' if assume is None else f' with {assume}'}."
            )
        lower, upper = map(search.bound, (-1, 1))
        least, greatest = (domain_bound(search, side) for side in (-1, 1))
        gaps = undefined_where(measure, over, KINDS)
        level, limits = search.independence(), gap_limits(measure, over, Clock(search.timeout))
        return Edges(measure, over, condition, gaps, lower, upper, least, greatest, level, limits)
