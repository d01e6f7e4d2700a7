"""A measure's edges: where it is undefined, its tight bounds, and its value at independence.

A bound has two halves. That no table passes it is a property, proved like any other. That it is tight is
shown by an exact table that reaches it, or an exact limit that approaches it. One-class tables count.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...kernel.normal import TooLarge, spell
from ...kernel.signs import context
from ...kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    M,
    N,
    Term,
    all_of,
    any_of,
    as_term,
    defined,
    equal,
    m,
    n,
    negation,
    substitute,
)
from ...prover.budget import Clock
from ...prover.gaps import undefined_where
from ...prover.report import valid_timeout
from ...theory.faces import FACES, KINDS, ONLY_NEGATIVES, TWO_CLASS, DomainKind, on_faces
from ...theory.measure import Measure, fixed
from ...theory.simplify import simplified
from ...theory.spaces import valid_over
from ...theory.statements import Property, Statement, f
from ...theory.tables import D, P, Table, s
from .bounds import RATE, Bound, DomainBound, Edges, Independence, Proofs
from .extremes import Extreme, estimates, extreme, face, furthest_from, is_of, small_tables, value_on
from .tables import Tables, all_proved

ROUNDS = 3  # times that a counterexample to a guessed bound becomes the next guess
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


def _name(side: int) -> str:
    return "upper" if side > 0 else "lower"


def _at_independence(value: Term) -> Property:
    words = "the value where the two sets are independent"
    return Property("value-at-independence", words, (Statement(equal(f(P), value), (equal(D, 0),)),))


class _Survey:
    def __init__(self, measure: Measure, over: str, timeout: float) -> None:
        self.measure, self.formula, self.over, self.timeout = measure, measure.term, over, timeout
        self.tables, self.small = Tables(measure, over), small_tables(over)
        self.kinds = list(self.tables.examiners)
        self.values = estimates(self.formula, over)
        self.live = np.isfinite(self.values.value) & np.isfinite(self.values.bound)

    def on_kinds(self, proof: Proofs) -> Term:
        """A condition on M and N that picks out the domains which a proof covers."""
        if set(self.kinds) <= set(proof):
            return TRUE
        if TWO_CLASS not in proof:
            return any_of(*(kind.condition for kind in proof))
        left_out = (kind for kind in self.kinds if kind not in proof)
        return all_of(*(M > 0 if kind is ONLY_NEGATIVES else N > 0 for kind in left_out))

    def signs_against(self, term: Term) -> Any:
        """How the measure seems to compare with a term on each small table: NaN if either is undefined."""
        other = estimates(term, self.over)
        with np.errstate(all="ignore"):
            gap = self.values.value - other.value
            return np.sign(gap) * (abs(gap) > self.values.bound + other.bound)

    def bound(self, side: int) -> Bound:
        clock = Clock(self.timeout)
        best = extreme(self.formula, side, self.over, clock)
        for _ in range(ROUNDS):
            if best is None or isinstance(best.value, float):
                break
            statement = Statement(_within(side, as_term(best.value)))
            claim = Property(f"{_name(side)}-bound", "no table passes the bound", (statement,))
            if all_proved(results := self.tables.verdicts(claim, clock)):
                return self.sharpened(Bound(side, best, results), best, clock)
            if (found := self.tables.counterexample(results)) is None:
                break
            # Growing only some cells of a fractional integral point would leave the integral points.
            can_grow = self.over == "real" or all(isinstance(cell.value, int) for cell in found.cells)
            best = furthest_from(self.formula, found, side) if can_grow else found
        return Bound(side, best)

    def sharpened(self, bound: Bound, best: Extreme, clock: Clock) -> Bound:
        """With a proof of just where the bound is reached, which may be nowhere."""
        value, side = as_term(best.value), bound.side  # type: ignore[arg-type]
        id, short = f"{_name(side)}-bound-reached", _within(side, value, strictly=True)
        if not best.is_reached:
            claim = Property(id, "no table reaches the bound", (Statement(short),))
            results = self.tables.verdicts(claim, clock)
            if (found := self.tables.counterexample(results)) is None:
                return replace(bound, strictly=results if all_proved(results) else None)
            bound = replace(bound, best=found)
        if (where := self.ties(value)) is None:
            return bound
        statements = [Statement(equal(f(P), value), () if where is TRUE else (where,))]
        statements += [] if where is TRUE else [Statement(short, (negation(where),))]
        claim = Property(id, "the bound is reached just where the condition holds", tuple(statements))
        proof = self.tables.proof(claim, clock)
        return bound if proof is None else replace(bound, strictly=proof, where=where)

    def ties(self, value: Term) -> Term | None:
        """A simple condition that picks out the small tables with this value."""
        tied = self.signs_against(value) == 0
        faces = list(map(face, self.small))
        at, off = ({faces[i] for i in np.flatnonzero(self.live & mask)} for mask in (tied, ~tied))
        if at and not at & off:
            return on_faces(frozenset(at), self.measure.notation, FACES - at - off)
        matches = (tied == (estimates(D, self.over).value == 0))[self.live].all()
        return equal(N * m, M * n) if matches else None

    def domain_bound(self, side: int) -> DomainBound | None:
        """One formula for as many kinds of domain as it serves, and one for each of the others."""
        clock = Clock(self.timeout)
        points = _CORNERS + (_BESIDE if self.over != "real" else ())
        if not self.kinds or (first := self.bound_on(self.kinds[0], side, points, clock)) is None:
            return None
        proof, otherwise = dict(first.proof), []
        for kind in self.kinds[1:]:
            own = self.bound_on(kind, side, (first.point, *points), clock)
            if own and self.serves(first, kind, own, clock):
                proof |= own.proof
            else:
                otherwise.append((kind, own))
        return replace(first, proof=proof, where=self.on_kinds(proof), otherwise=tuple(otherwise))

    def serves(self, bound: DomainBound, kind: DomainKind, own: DomainBound, clock: Clock) -> bool:
        """Whether it has the same point and value as the bound that was found for this kind."""
        same = all_of(defined(bound.value), equal(bound.value, own.value))
        is_there = tuple(map(kind.restricted, bound.point)) == own.point
        return is_there and self.tables.always(kind, same, clock, defined(self.formula))

    def bound_on(
        self, kind: DomainKind, side: int, points: tuple[tuple[Term, Term], ...], clock: Clock
    ) -> DomainBound | None:
        live = self.live & is_of(kind, self.over)
        for tp, fp in dict.fromkeys((kind.restricted(tp), kind.restricted(fp)) for tp, fp in points):
            there = Table(M, N, tp, fp)
            value, cells = there.put_in(self.formula), there.cells.values()
            if any((estimates(cell, self.over).value[live] < 0).any() for cell in cells):
                continue
            seen = self.signs_against(value)[live]
            if np.isnan(seen).any() or (seen == side).any():
                continue
            # The statement says nothing of a domain unless the point is one of it and has a value there.
            needs = all_of(*(cell >= 0 for cell in cells), defined(value))
            if not any(self.tables.always(kind, needs, clock, x) for x in (TRUE, defined(self.formula))):
                continue
            short = self.tidied(kind, value, clock)
            statement = Statement(_within(side, f(there) if kind is TWO_CLASS else short))
            claim = Property(f"domain-{_name(side)}-bound", "no point passes this one", (statement,))
            if proof := self.tables.proof(claim, clock, [kind]):
                return DomainBound(short, (tp, fp), proof)
        return None

    def tidied(self, kind: DomainKind, value: Term, clock: Clock) -> Term:
        """Simplified, if that is shown to leave no new gap."""
        value = kind.restricted(value)
        forms = [simplified(value, "naish")]
        with suppress(TooLarge):  # knowing that M and N are positive settles min, max and branches
            forms.append(simplified(spell(context((M, N), (M > 0, N > 0)).form(value)), "naish"))
        forms.sort(key=lambda term: term.order[0])
        return next((x for x in forms if self.tables.always(kind, defined(x), clock, defined(value))), value)

    def independence(self) -> Independence:
        """Every one-class table has tp tn = fp fn, so all of them count here."""
        clock = Clock(self.timeout)
        independent = np.flatnonzero(self.live & (estimates(D, self.over).value == 0))
        first = value_on(self.formula, self.small[independent[0]]) if len(independent) else None
        level = ZERO if first is None else as_term(first.value)  # type: ignore[arg-type]
        if all_proved(results := self.tables.verdicts(_at_independence(level), clock)):
            if first is not None:
                return Independence(level, results)
            is_vacuous = all(result.vacuous for result in results.values())
            return Independence(None, results) if is_vacuous else Independence()
        if first is None or (other := self.tables.counterexample(results)) is None:
            return Independence()
        by_rate = simplified(Table(M, N, s * M, s * N).put_in(self.formula), "naish")
        proof: Proofs = {}
        for kind in self.kinds:
            value = substitute(by_rate, {s: n / N if kind is ONLY_NEGATIVES else m / M})
            if self.tables.always(kind, defined(value), clock, equal(D, 0), defined(self.formula)):
                proof |= self.tables.proof(_at_independence(value), clock, [kind]) or {}
            if not proof:
                return Independence(differing=(first, other))
        return Independence(substitute(by_rate, {s: RATE}), proof, (first, other), self.on_kinds(proof))


def edges(measure: Any, over: str = "whole", timeout: float | None = 10, **options: Any) -> Edges:
    """Where a measure is undefined, its tight bounds, and its value at independence.

    `measure` and `options` (notation, params, undefined, name) are as for `Measure`; each parameter needs a
    value. `timeout` is in seconds, for each of the four bounds and for the value at independence.
    """
    measure = fixed(Measure(measure, **options))
    survey = _Survey(measure, valid_over(over), valid_timeout(timeout))
    return Edges(
        measure,
        over,
        undefined_where(measure, over, KINDS),
        survey.bound(-1),
        survey.bound(1),
        survey.domain_bound(-1),
        survey.domain_bound(1),
        survey.independence(),
    )
