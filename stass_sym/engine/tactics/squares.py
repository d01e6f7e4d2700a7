"""A polynomial as a sum of squares and hypotheses, each times a monomial, found by linear programming."""

from __future__ import annotations

from fractions import Fraction
from itertools import islice
from math import sqrt
from typing import Any

from ...kernel.rules import Sequent
from ...kernel.terms import Term, num
from .polynomials import Monomial, Polynomial, coefficients
from .substitution import unused_facts

MAX_TERMS, MAX_PIECES = 400, 3000
Piece = tuple[Monomial, Any, int]  # a monomial times a polynomial to the power 1 or 2


def _squares(poly: Polynomial, target: dict[Monomial, int]) -> list[Piece]:
    """w (a - r b)^2 for each negative term w a b that lies midway between two positive ones."""
    pieces = []
    positive = [powers for powers, c in target.items() if c > 0]
    for middle in (powers for powers, c in target.items() if c < 0):
        for left in positive:
            right = tuple(2 * b - a for a, b in zip(left, middle, strict=True))
            if left > right and target.get(right, 0) > 0:
                w = tuple(map(min, left, right))
                a, b = (tuple((e - f) // 2 for e, f in zip(end, w, strict=True)) for end in (left, right))
                natural = Fraction(sqrt(target[right] / target[left])).limit_denominator(1000)
                for r in dict.fromkeys((Fraction(1), natural or Fraction(1), Fraction(2), Fraction(1, 2))):
                    pieces.append((w, poly.built({a: r.denominator, b: -r.numerator}), 2))
    return pieces


def _multiples(fact: Any, target: dict[Monomial, int]) -> list[Piece]:
    """The fact times each monomial that lets it account for a negative term."""
    debts = [powers for powers, c in coefficients(fact).items() if c < 0]
    weights = (
        tuple(a - b for a, b in zip(powers, debt, strict=True))
        for powers, c in target.items()
        if c < 0
        for debt in debts
    )
    return [(w, fact, 1) for w in dict.fromkeys(weights) if min(w) >= 0]


def _weights(target: dict[Monomial, int], columns: list[dict[Monomial, int]]) -> list[Fraction] | None:
    """Non-negative multiples of the columns that leave no negative coefficient, if there seem to be any."""
    if len(columns) == 1:
        return [max(Fraction(c, columns[0].get(powers, c)) for powers, c in target.items() if c < 0)]
    import highspy  # few proofs need it

    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("threads", 1)
    rows = {
        powers: i for i, powers in enumerate(dict.fromkeys(e for table in (target, *columns) for e in table))
    }
    for powers in rows:
        solver.addRow(-highspy.kHighsInf, target.get(powers, 0), 0, [], [])
    for column in columns:
        solver.addCol(1, 0, highspy.kHighsInf, len(column), [rows[e] for e in column], list(column.values()))
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return [Fraction(x).limit_denominator(10**6) for x in solver.getSolution().col_value]


def decomposition(claim: Sequent, factor: Term, aim: int) -> Term | None:
    """The factor, written so that it evidently has the weak sign `aim`."""
    facts = [(p, relation) for p, relation in unused_facts(claim) if p.free & factor.free]
    poly = Polynomial(factor, *(p for p, _ in facts))
    target = coefficients(aim * poly.value)
    if len(target) > MAX_TERMS or min(target.values()) > 0 or max(map(abs, target.values())) > 10**15:
        return None
    pieces = _squares(poly, target)
    for p, relation in facts:
        for sign in (1, -1) if relation == "==" else (1,):
            pieces += _multiples(sign * poly.ring.expand(p), target)
    pieces = list(islice(pieces, MAX_PIECES))
    columns = [coefficients(poly.built({w: 1}) * base**k) for w, base, k in pieces]
    owed = {powers for column in columns for powers, c in column.items() if c < 0}
    if any(c < 0 and powers not in owed for powers, c in target.items()):
        return None
    # One piece often suffices, and then no solver has to be loaded.
    for chosen in [*([i] for i in range(min(len(pieces), 8))), list(range(len(pieces)))]:
        rest: dict[Monomial, Any] = dict(target)
        parts = []
        for i, weight in zip(chosen, _weights(target, [columns[i] for i in chosen]) or (), strict=False):
            if weight > 0:
                w, base, k = pieces[i]
                parts.append(Term("mul", (num(weight), poly.term(poly.built({w: 1})), poly.term(base) ** k)))
                for powers, c in columns[i].items():
                    rest[powers] = rest.get(powers, 0) - weight * c
        if parts and min(rest.values()) >= 0:
            parts += [num(c) * poly.term(poly.built({powers: 1})) for powers, c in rest.items() if c]
            return Term("add", tuple(parts)) if aim > 0 else -Term("add", tuple(parts))
    return None
