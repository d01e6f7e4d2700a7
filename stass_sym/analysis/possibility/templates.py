"""Sums of given terms, with small whole coefficients that z3 solves for from counterexamples."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...calculation.polynomials import signed_sum
from ...engine.budget import Clock
from ...engine.impossibility.cores import Solver, smt
from ...engine.impossibility.instances import Constraint
from ...engine.impossibility.tables import number
from ...kernel.terms import ZERO, Term, all_of, any_of, negation, unequal, var
from ...logic.statements import Property
from .formulas import Candidate, read, tidied
from .sifting import Sieve, values

_COUNTS, _RATES = "m, n, M, N, 1", "m/M, n/N, 1"
PLANAR = (_COUNTS, _RATES, "m/(M + N), n/(M + N), M/(M + N), 1")
CURVED = (
    "m/(m + n), (M - m)/(M + N - m - n), m/M, n/N, M/(M + N), 1",
    "m/(M + n), n/(M + n), m/(M + N - n), (N - n)/(M + N - n), m/(M + m + n), 1",
    f"sign(N*m - M*n), sign(m), sign(n), sign(M - m), sign(N - n), {_RATES}",
    f"m^2, m*n, n^2, M*m, M*n, N*m, N*n, M*N, M^2, N^2, {_COUNTS}",
    f"m^2/M^2, m*n/(M*N), n^2/N^2, {_RATES}",
)
FLAT = ("M, N, 1",)
ROUNDS, EFFORT = 30, 50_000  # counterexamples for one template, and z3's steps for each
BOUNDS = (2, 3, 4, 6, 9, 14, 24, 1000)  # on the sum of the coefficients' sizes, which is kept low
FAILURES = 24  # instances, of which one must fail for a property to be lacked


def _solved(
    terms: list[Term], having: Sequence[Property], lacking: Sequence[Property], sieve: Sieve, clock: Clock
) -> Term | None:
    unknowns = [var(f"c{i}") for i in range(len(terms))]
    columns = [values(x, sieve.tables).value for x in terms]
    solver, bounds = Solver(clock, EFFORT), list(BOUNDS)

    def at(one: Constraint) -> Term:
        rows = ([number(column[i]) for column in columns] for i in one.tables)
        return one.condition([Term("add", tuple(map(Term.__mul__, row, unknowns))) for row in rows])

    def require(condition: Term) -> None:
        solver.run(f"(assert {smt(condition)})")

    solver.run("".join(f"(declare-const {c.value} Int)" for c in unknowns))
    total = " ".join(f"(abs {c.value})" for c in unknowns)
    for bound in bounds:
        solver.run(f"(declare-const within{bound} Bool)(assert (=> within{bound} (<= (+ {total}) {bound})))")
    if ranking := [unequal(c, 0) for c, x in zip(unknowns, terms, strict=True) if sieve.ranks(x)]:
        require(any_of(*ranking))
    for found in filter(None, map(sieve.instances, lacking)):
        require(any_of(*(negation(at(one)) for one in found[:: len(found) // FAILURES + 1])))
    for _ in range(ROUNDS):
        if solver.check() != "sat":
            return None
        while (answer := solver.check(f"within{bounds[0]}")) == "unsat" and bounds[1:]:
            bounds.pop(0)
        if answer != "sat":
            return None
        model = solver.run(f"(get-value ({' '.join(c.value for c in unknowns)}))")
        coefficients = [int(minus + size) for minus, size in re.findall(r"\(c\d+ \(?(-?) ?(\d+)", model)]
        formula = signed_sum([c * x for c, x in zip(coefficients, terms, strict=True) if c] or [ZERO])
        if not (failures := [one for definition in having for one in sieve.failures(formula, definition)]):
            return formula
        require(all_of(*map(at, failures)))
    return None


def solved(
    having: Sequence[Property],
    lacking: Sequence[Property],
    sieve: Sieve,
    clock: Clock,
    templates: Sequence[str],
) -> Iterator[Candidate]:
    for template in templates:
        terms = list(map(read, template.split(", ")))
        if (formula := _solved(terms, having, lacking, sieve, clock)) is not None:
            yield Candidate(tidied(formula))
