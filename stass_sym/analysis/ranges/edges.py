"""A measure's edges: where it is undefined, its tight bounds, and its value at independence.

A bound has two halves. That no table passes it is a claim, proved like any other. That it is tight is
shown by an exact table that reaches it, or an exact limit that approaches it. One-class tables count.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ...calculation.floats import Array
from ...calculation.simplify import simplified
from ...engine.budget import Clock, collector_at_rest
from ...engine.decide import DIRECT, PROOF, SMALL, Schedule, decide
from ...engine.examiner import Examiner
from ...engine.refute.enumeration import parameter_values
from ...engine.refute.sweep import fails
from ...engine.results import Instance, Result
from ...engine.verdict import Verdict
from ...errors import InputError
from ...kernel.exact import Evaluation
from ...kernel.normal import TooLarge, term_of
from ...kernel.signs import context
from ...kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    M,
    N,
    Term,
    all_of,
    any_of,
    apply,
    as_term,
    conjuncts,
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
from ...logic.faces import FACES, KINDS, ONLY_NEGATIVES, TWO_CLASS, DomainKind, on_faces
from ...logic.points import is_never_met
from ...logic.spaces import DOMAIN, ONE_TABLE, valid_over
from ...logic.statements import Property, Statement, f
from ...logic.tables import D, P, Table, s
from ..gaps import undefined_where
from ..report import assumed, valid_timeout
from .bounds import RATE, Bound, DomainBound, Edges, Independence
from .extremes import Cells, Extreme, Guesser, number
from .gap_limits import gap_limits

ROUNDS = 3  # times that a counterexample to a guessed bound becomes the next guess
LONG = 150  # symbols in a formula that nobody would read, and that is slow to prove
LEMMA = (*DIRECT, SMALL, PROOF)
# Of the cases that have the attribute, in two ways that agree where tp tn = fp fn.
_SHARES = ((m + n) / (M + N), apply("if", M > 0, m / M, n / N))
Point = tuple[Term, Term]
_CORNERS = ((M, ZERO), (ZERO, N), (ZERO, ZERO), (M, N))
_BESIDE = (
    (M - 1, ONE),
    (ONE, N - 1),
    (M, ONE),
    (M - 1, ZERO),
    (ONE, N),
    (ZERO, N - 1),
    (ONE, ZERO),
    (ZERO, ONE),
)


def _within(side: int, bound: Term, strictly: bool = False) -> Term:
    return Term(("<" if side > 0 else ">") + ("" if strictly else "="), (f(P), bound))


def _says(conclusion: Term, *hypotheses: Term) -> Statement:
    return Statement(conclusion, conjuncts(all_of(*hypotheses)), ONE_TABLE, ("f",))


def _cells(found: Instance) -> Cells:
    return tuple(as_term(found.value(cell)) for cell in P.cells.values())


class _Search:
    def __init__(self, measure: Measure, condition: Term, over: str, timeout: float) -> None:
        self.measure, self.formula, self.condition = measure, measure.term, condition
        self.over, self.timeout = over, timeout
        self.examiner = Examiner(measure, over=over, condition=condition)
        self.guesser = Guesser(measure, condition, over)
        self.live = {kind: self.guesser.live & self.guesser.small.on(kind.faces) for kind in KINDS}
        self.kinds = [kind for kind in KINDS if self.live[kind].any() or not self.has_no_value(kind)]

    def posed(self, statements: Iterable[Statement]) -> Property:
        if self.over == "integral":  # only a domain with both classes has integral points that are not whole
            either, parts = any_of(equal(M, 0), equal(N, 0)), list(statements)
            statements = [one._replace(within=DOMAIN) for one in parts]
            statements += [one._replace(hypotheses=(*one.hypotheses, either)) for one in parts]
        return Property("edges", "a claim about the measure's range", tuple(statements))

    def verdict(self, clock: Clock, *statements: Statement) -> Result:
        """The small tables have been looked at already, so a short search for a proof comes first."""
        definition = self.posed(statements)
        result = self.by(DIRECT, definition, clock)
        return result if result.verdict == "proved" else self.examiner.verdict(definition, clock)

    def by(self, schedule: Schedule, definition: Property, clock: Clock) -> Result:
        claims = self.examiner.claims(definition)
        verdicts = tuple(decide(claim, self.over, clock, schedule, least=False) for claim in claims)
        return Result((self.measure,), definition, verdicts, self.condition)

    def proof(self, clock: Clock, *statements: Statement) -> Result | None:
        result = self.verdict(clock, *statements)
        return result if result.verdict == "proved" else None

    def lemma(self, clock: Clock, fact: Term, *given: Term) -> Result | None:
        """A fact on the way to another, wherever the measure has a value. It is worth less effort."""
        result = self.by(LEMMA, self.posed([_says(fact, defined(self.formula), *given)]), clock)
        return result if result.verdict == "proved" else None

    def has_no_value(self, kind: DomainKind) -> bool:
        needs = kind.restricted(all_of(self.measure.ranges, defined(self.formula), self.condition))
        return (
            is_never_met(needs) or self.lemma(Clock(min(self.timeout, 1)), FALSE, kind.condition) is not None
        )

    def on_kinds(self, kinds: Sequence[DomainKind]) -> Term:
        """A condition on M and N that picks these out of the domains on which the measure has a value."""
        if set(self.kinds) <= set(kinds):
            return TRUE
        if TWO_CLASS not in kinds:
            return any_of(*(kind.condition for kind in kinds))
        return all_of(
            *(M > 0 if kind is ONLY_NEGATIVES else N > 0 for kind in self.kinds if kind not in kinds)
        )

    def served(self, seems_true: Array, among: Array | bool = True) -> list[DomainKind]:
        return [kind for kind in self.kinds if seems_true[self.live[kind] & among].all()]

    def attained(self, best: Extreme, clock: Clock) -> Result | None:
        """That a table has the value: it refutes a claim, or for a family it is proved of every member."""
        table, value = Table.of_cells(*best.cells), as_term(best.value)  # type: ignore[arg-type]
        if self.measure.parameters:
            there, condition = table.put_in(self.formula), table.put_in(self.condition)
            needs = (defined(there), defined(value), defined(condition), condition, equal(there, value))
            return self.proof(clock, _says(all_of(*needs)))
        definition = self.posed([_says(Term("!=", (f(P), value)))])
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
            result = self.verdict(clock, _says(_within(side, as_term(best.value))))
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
        short = _within(bound.side, value, strictly=True)
        if any(cell.op == "floor" for cell in best.cells):  # that a number is irrational is past the kernel
            return bound
        if not best.is_reached:
            result = self.verdict(clock, _says(short))
            if result.counterexample is None or self.measure.parameters:
                return replace(bound, strictly=result if result.verdict == "proved" else None)
            best = best._replace(cells=_cells(result.counterexample))
        bound = replace(bound, best=best, attained=self.attained(best, clock))
        if (where := self.ties(value)) is None:
            return bound
        elsewhere = [] if where is TRUE else [_says(short, negation(where))]
        proof = self.proof(clock, _says(equal(f(P), value), where), *elsewhere)
        return bound if proof is None else replace(bound, strictly=proof, where=where)

    def ties(self, value: Term) -> Term | None:
        """A simple condition that picks out the small tables with this value."""
        guesser, tied = self.guesser, self.guesser.signs(self.formula, value) == 0
        at, off = (guesser.small.faces((guesser.live & mask).any(axis=0)) for mask in (tied, ~tied))
        if at and not at & off:
            return on_faces(at, self.measure.notation, FACES - at - off)
        return equal(N * m, M * n) if (tied == guesser.meets(equal(D, 0)))[guesser.live].all() else None

    def domain_bound(self, side: int) -> DomainBound | None:
        """One formula for as many kinds of domain as it serves, and one for each of the others."""
        clock = Clock(self.timeout)
        points = _CORNERS + (_BESIDE if self.over != "real" else ())
        if (found := self.bound_on(self.kinds, side, points, clock)) is None:
            return None
        first, kinds = found
        others = (
            (kind, self.bound_on([kind], side, (first.point, *points), clock))
            for kind in self.kinds
            if kind not in kinds
        )
        return replace(
            first, otherwise=tuple((kind, own and replace(own[0], where=TRUE)) for kind, own in others)
        )

    def bound_on(
        self, wanted: list[DomainKind], side: int, points: tuple[Point, ...], clock: Clock
    ) -> tuple[DomainBound, list[DomainKind]] | None:
        """On the first of these kinds of domain, and on those of the others that it serves."""
        first, guesser = wanted[0], self.guesser
        for point in dict.fromkeys((first.restricted(tp), first.restricted(fp)) for tp, fp in points):
            there = Table(M, N, *point)
            value, condition = there.put_in(self.formula), there.put_in(self.condition)
            # The claim says nothing of a domain unless the point is one of it and has a value there.
            needs = all_of(
                *(c >= 0 for c in there.cells.values()), defined(value), defined(condition), condition
            )
            plausible = side * guesser.signs(self.formula, value) <= 0
            if first not in self.served(plausible) or first not in self.served(
                plausible := plausible & guesser.meets(needs)
            ):
                continue
            for short in self.forms(first.restricted(value)):
                served = self.served(plausible & (guesser.signs(value, short) == 0))
                kinds = [kind for kind in wanted if kind in served]
                for chosen in [kinds, [first]][: len(kinds)] if first in kinds else ():
                    where = self.on_kinds(chosen)
                    attained = self.lemma(clock, all_of(needs, defined(short), equal(value, short)), where)
                    if attained is None:
                        continue
                    if (proof := self.proof(clock, _says(_within(side, f(there)), where))) is not None:
                        return DomainBound(short, point, proof, attained, where), chosen
        return None

    def forms(self, value: Term) -> list[Term]:
        """Ways to write it, the shortest first."""
        forms = [self.guesser.tidied(value)]
        with suppress(TooLarge):  # knowing that M and N are positive settles min, max and branches
            known = context((M, N), (M > 0, N > 0, *conjuncts(self.measure.ranges)))
            forms.append(simplified(term_of(known.form(value)), "naish"))
        return list(dict.fromkeys((*sorted(forms, key=lambda term: term.order[0]), value)))

    def independence(self, with_formula: bool = True) -> Independence:
        """Every one-class table has tp tn = fp fn, so all of them count here."""
        clock, guesser, independent = Clock(self.timeout), self.guesser, equal(D, 0)
        among = guesser.live & guesser.meets(independent)
        first = next((guesser.value_on(guesser.small[i]) for i in np.flatnonzero(among.all(axis=0))), None)
        if first is None:
            result = self.examiner.verdict(self.posed([_says(equal(f(P), ZERO), independent)]), clock)
            return Independence(None, result) if result.vacuous else Independence()
        level = as_term(first.value)  # type: ignore[arg-type]
        result = self.verdict(clock, _says(all_of(defined(level), equal(f(P), level)), independent))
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
            if (proof := self.proof(clock, _says(equal(f(P), value), independent, where))) is not None:
                return replace(
                    varies, value=substitute(by_rate, {s: RATE}), proof=proof, exists=exists, where=where
                )
        return varies

    def examples(self, tables: tuple[Cells, ...], setting: dict[Term, Term]) -> tuple[Extreme, ...]:
        """One member's values at these tables, if it has them and they all count."""
        found = []
        for cells in tables:
            table = Table.of_cells(*cells)
            value, condition = (substitute(table.put_in(x), setting) for x in (self.formula, self.condition))
            if (exact := number(value)) is None or not Evaluation({}).truth(condition):
                return ()
            found.append(Extreme(exact, cells))
        return tuple(found)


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

        ask = on_matrices.Asker(classes, over, timeout, assume)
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
        least, greatest = map(search.domain_bound, (-1, 1))
        gaps = undefined_where(measure, over, KINDS)
        level, limits = search.independence(), gap_limits(measure, over, Clock(search.timeout))
        return Edges(measure, over, condition, gaps, lower, upper, least, greatest, level, limits)
