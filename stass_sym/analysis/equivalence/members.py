"""The values of its parameters at which a family may be a given measure, or rank as it does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice

from ...calculation.local import TOO_HARD, Local
from ...calculation.simplify import simplified
from ...engine.refute.enumeration import parameter_values
from ...engine.tactics import fingerprint, monotone_maps
from ...engine.tactics.polynomials import polynomial
from ...kernel.calculus import derivative
from ...kernel.exact import Evaluation
from ...kernel.normal import generators
from ...kernel.terms import ONE, ZERO, Operand, Term, constant, m, n, num, substitute
from ...library.measure import Measure
from ...logic.tables import Table

Solution = dict[Term, Term]
# Two tables with positive correlation and one with negative, none of them special in any other way.
_TABLES = [Table(*map(num, table)) for table in ((11, 17, 7, 3), (19, 13, 14, 6), (23, 29, 5, 18))]
_GENERIC = Fraction(5, 7)


@lru_cache(16)
def _slopes(term: Term) -> tuple[Term, Term]:
    return derivative(term, {m: ONE}), derivative(term, {n: ONE})


def _roots(equation: Term, unknowns: tuple[Term, ...], near: Local) -> Iterator[tuple[Term, Term]]:
    """Where a factor that is linear in an unknown, or in a power of it, is zero."""
    for factor, k in near.form(equation).powers:
        for x in unknowns:
            if k > 0 and [g for g in generators(factor) if x in g.free] == [x]:
                poly = polynomial(factor)
                low, *middle, high = poly.in_powers_of(x)
                if not any(middle):
                    value = near.normal(poly.term(-low) / poly.term(high))
                    yield x, value ** Fraction(1, len(middle) + 1) if middle else value
                    break


def _solutions(
    equations: list[Term], unknowns: tuple[Term, ...], near: Local, known: Solution
) -> Iterator[Solution]:
    """Eliminate one unknown for each equation. Some may be left over."""
    if not equations:
        yield known
        return
    with suppress(*TOO_HARD):
        equation = substitute(equations[0], known)
        if near.normal(equation) is ZERO:
            yield from _solutions(equations[1:], unknowns, near, known)
        for x, value in _roots(equation, unknowns, near):
            more = {v: substitute(old, {x: value}) for v, old in known.items()} | {x: value}
            yield from _solutions(equations[1:], unknowns, near, more)


def _tidy(value: Term) -> Term:
    """A root is kept whole: sqrt(1/15), not sqrt(15)/15."""
    if value.op == "pow" and (short := simplified(value)).order[0] > 3:
        return simplified(value.args[0]) ** value.args[1] if constant(short) is None else short
    return simplified(value) if (exact := constant(value)) is None else num(exact)


def members(measure: Measure, family: Measure, spare: Iterable[tuple[int, ...]]) -> Iterator[Solution]:
    """Likely values in the family's ranges, first those that would make the two identical.

    A value may be written in the measure's own parameters. The `spare` tables serve where the measure has no
    value at the usual ones.
    """
    own = dict(fingerprint.typical(measure.parameters, measure.ranges))
    hidden = {v: Term("var", (), f"?{v.value}") for v in family.parameters}  # the two may share a name
    f, g, unknowns = measure.term, substitute(family.term, hidden), tuple(hidden.values())
    point: dict[Term, Operand] = {**own, **dict.fromkeys(unknowns, _GENERIC)}
    *_, (core, _) = monotone_maps.cores(f)  # outer functions leave the contours as they are
    near, (f_m, f_n), (g_m, g_n) = Local(point), _slopes(core), _slopes(g)
    every = chain(_TABLES, (Table(*map(num, table)) for table in spare))
    tables = list(
        islice((table for table in every if near.at.value(table.put_in(f)) is not None), len(_TABLES))
    )
    parallel = [table.put_in(f_m * g_n - f_n * g_m) for table in tables]  # their contours have one direction
    level = [table.put_in(f - g) for table in tables]
    defaults = parameter_values(family.parameters, family.ranges)[0]
    for ranking in _solutions(parallel, unknowns, near, {}) if tables else ():
        for solution in (*_solutions(level, unknowns, near, ranking), ranking):
            rest = {hidden[v]: num(x) for v, x in defaults}
            with suppress(*TOO_HARD):
                found = {v: substitute(solution.get(x, x), rest) for v, x in hidden.items()}
                if Evaluation(own).truth(substitute(family.ranges, found)):
                    yield {v: _tidy(value) for v, value in found.items()}
