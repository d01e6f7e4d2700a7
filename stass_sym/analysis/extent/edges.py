"""A measure's edges: where it is undefined, its tight bounds, and its value at independence.

A bound has two halves. That no table passes it is a property, proved like any other. That it is tight is
shown by an exact table that reaches it, or an exact limit that approaches it.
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
    as_term,
    defined,
    equal,
    m,
    n,
    negation,
    substitute,
)
from ...prover.budget import Clock
from ...prover.examiner import Examiner
from ...prover.gaps import is_proved, undefined_where
from ...prover.report import valid_timeout
from ...prover.results import Result
from ...theory.claims import setting
from ...theory.faces import FACES, on_faces
from ...theory.measure import Measure, fixed
from ...theory.simplify import simplified
from ...theory.spaces import DOMAIN, valid_over
from ...theory.statements import Property, Statement, f
from ...theory.tables import D, P, Table, s
from .bounds import RATE, Bound, DomainBound, Edges, Independence
from .extremes import Extreme, estimates, extreme, furthest_from, reached_at, small_tables, value_on

ROUNDS = 3  # times that a counterexample to a guessed bound becomes the next guess
STEPS = 40  # to prove that a formula has a value
_AT_INDEPENDENCE = "value-at-independence", "the value where the two sets are independent"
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


class _Survey:
    def __init__(self, measure: Measure, over: str, timeout: float) -> None:
        self.measure, self.formula, self.over, self.timeout = measure, measure.term, over, timeout
        self.examiner = Examiner(measure, over=over, timeout=timeout)
        self.tables = small_tables(over)
        self.values = estimates(self.formula, over)
        self.live = np.isfinite(self.values.value) & np.isfinite(self.values.bound)

    def verdict(self, clock: Clock, id: str, words: str, *statements: Statement) -> Result:
        return self.examiner.verdict(Property(id, words, statements), clock)

    def proof(self, clock: Clock, id: str, words: str, *statements: Statement) -> Result | None:
        result = self.verdict(clock, id, words, *statements)
        return result if result.verdict == "proved" else None

    def always(self, term: Term, clock: Clock, *given: Term) -> bool:
        """Whether a condition is proved of all tables that meet the others."""
        tables = setting(Statement(TRUE), self.over)
        return term is TRUE or is_proved(tables.given(*given).show(term), clock, STEPS)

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
            result = self.verdict(clock, f"{_name(side)}-bound", "no table passes the bound", statement)
            if result.verdict == "proved":
                return self.sharpened(Bound(side, best, result), best, clock)
            if result.counterexample is None:
                break
            best = self.beyond(result, side, best)
        return Bound(side, best)

    def beyond(self, refuted: Result, side: int, best: Extreme) -> Extreme:
        """The counterexample's value, or its limit as some of its cells grow, whichever goes further."""
        at = refuted.counterexample
        if at is None or (found := reached_at(self.formula, at.M, at.N, *at.points[0])) is None:
            return best
        # Growing only some cells of a fractional integral point would leave the integral points.
        can_grow = self.over == "real" or all(isinstance(cell.value, int) for cell in found.cells)
        return furthest_from(self.formula, found, side) if can_grow else found

    def sharpened(self, bound: Bound, best: Extreme, clock: Clock) -> Bound:
        """With a proof of just where the bound is reached, which may be nowhere."""
        value, side = as_term(best.value), bound.side  # type: ignore[arg-type]
        id, short = f"{_name(side)}-bound-reached", _within(side, value, strictly=True)
        if not best.is_reached:
            result = self.verdict(clock, id, "no table reaches the bound", Statement(short))
            if (at := result.counterexample) is None:
                return replace(bound, strictly=result if result.verdict == "proved" else None)
            bound = replace(bound, best=reached_at(self.formula, at.M, at.N, *at.points[0]))
        if (where := self.ties(value)) is None:
            return bound
        statements = [Statement(equal(f(P), value), () if where is TRUE else (where,))]
        statements += [] if where is TRUE else [Statement(short, (negation(where),))]
        proof = self.proof(clock, id, "the bound is reached just where the condition holds", *statements)
        return bound if proof is None else replace(bound, strictly=proof, where=where)

    def ties(self, value: Term) -> Term | None:
        """A simple condition that picks out the small tables with this value."""
        tied = self.signs_against(value) == 0
        faces = [tuple(cell is not ZERO for cell in cells) for cells in self.tables]
        at, off = ({faces[i] for i in np.flatnonzero(self.live & mask)} for mask in (tied, ~tied))
        if at and not at & off:
            return on_faces(frozenset(at), self.measure.notation, frozenset(FACES) - at - off)
        matches = (tied == (estimates(D, self.over).value == 0))[self.live].all()
        return equal(N * m, M * n) if matches else None

    def domain_bound(self, side: int) -> DomainBound | None:
        clock = Clock(self.timeout)
        for point in _CORNERS + (_BESIDE if self.over != "real" else ()):
            there = Table(M, N, *point)
            value = there.put_in(self.formula)
            seen = self.signs_against(value)[self.live]
            if np.isnan(seen).any() or (seen == side).any():
                continue
            # The statement speaks only of domains on which the point has a value, so show that all do.
            if not self.always(all_of(DOMAIN.is_table(there), defined(value)), clock):
                continue
            statement = Statement(_within(side, f(there)))
            if proof := self.proof(
                clock, f"domain-{_name(side)}-bound", "no point passes this one", statement
            ):
                return DomainBound(self.tidied(value, clock), point, proof)
        return None

    def tidied(self, value: Term, clock: Clock) -> Term:
        """Simplified, if that is shown to leave no new gap."""
        forms = [simplified(value, "naish")]
        with suppress(TooLarge):  # knowing that M and N are positive settles min, max and branches
            forms.append(simplified(spell(context((M, N), (M > 0, N > 0)).form(value)), "naish"))
        forms.sort(key=lambda term: term.order[0])
        return next((short for short in forms if self.always(defined(short), clock)), value)

    def independence(self) -> Independence:
        clock = Clock(self.timeout)
        independent = np.flatnonzero(self.live & (estimates(D, self.over).value == 0))
        first = value_on(self.formula, self.tables[independent[0]]) if len(independent) else None
        level = ZERO if first is None else as_term(first.value)  # type: ignore[arg-type]
        result = self.verdict(clock, *_AT_INDEPENDENCE, Statement(equal(f(P), level), (equal(D, 0),)))
        if result.verdict == "proved":
            return (
                Independence(None if result.vacuous else level, result)
                if first or result.vacuous
                else Independence()
            )
        other = (at := result.counterexample) and reached_at(self.formula, at.M, at.N, *at.points[0])
        if first is None or not other:
            return Independence()
        by_rate = simplified(Table(M, N, s * M, s * N).put_in(self.formula), "naish")
        value = substitute(by_rate, {s: m / M})
        if self.always(defined(value), clock, equal(D, 0), defined(self.formula)):
            statement = Statement(equal(f(P), value), (equal(D, 0),))
            if proof := self.proof(clock, *_AT_INDEPENDENCE, statement):
                return Independence(substitute(by_rate, {s: RATE}), proof, (first, other))
        return Independence(differing=(first, other))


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
        undefined_where(measure, over),
        survey.bound(-1),
        survey.bound(1),
        survey.domain_bound(-1),
        survey.domain_bound(1),
        survey.independence(),
    )
