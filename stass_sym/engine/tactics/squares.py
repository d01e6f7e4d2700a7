"""A polynomial as a sum of squares and hypotheses, each times a monomial, found by linear programming."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from ...kernel.normal import is_rational, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.terms import Term, num
from .polynomials import Monomial, Polynomial, coefficients
from .samples import samples
from .semidefinite import linear_programme
from .substitution import INEQUALITIES, excess, unused_facts

if TYPE_CHECKING:
    from .search import Search

MAX_TERMS, MAX_PIECES = 400, 3000
FEW_DEBTS = 20  # negative terms, with which a polynomial may be longer
Piece = tuple[Monomial, Any, int]  # a monomial times a polynomial to the power 1 or 2
Writer = Callable[[Sequent, Term, int], Term | None]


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
    rows = {e: i for i, e in enumerate(dict.fromkeys(e for table in (target, *columns) for e in table))}
    matrix = np.zeros((1 + len(columns), len(rows)))
    for line, table in zip(matrix, (target, *columns), strict=True):
        line[[rows[e] for e in table]] = list(table.values())
    found = linear_programme(matrix[1:], np.full(len(rows), -np.inf), matrix[0])
    return None if found is None else [Fraction(x).limit_denominator(10**6) for x in found]


def polynomial_facts(claim: Sequent) -> Iterator[tuple[Term, str]]:
    """The unused facts, and each product that is known not to be negative though its factors may be."""
    yield from unused_facts(claim)
    for factors in (key for key in claim.context.facts if isinstance(key, tuple)):
        product = Term("mul", factors)
        if is_rational(product) and (sign := claim.context.weak_sign(product)):
            yield (product if sign > 0 else -product), ">="


def decomposition(claim: Sequent, factor: Term, aim: int) -> Term | None:
    """The factor, written so that it evidently has the weak sign `aim`."""
    facts = [(p, relation) for p, relation in polynomial_facts(claim) if p.free & factor.free]
    poly = Polynomial(factor, *(p for p, _ in facts))
    target = coefficients(aim * poly.value)
    debts = sum(c < 0 for c in target.values())
    if (
        not debts
        or (len(target) > MAX_TERMS and debts > FEW_DEBTS)
        or max(map(abs, target.values())) > 10**15
    ):
        return None
    known = [
        sign * poly.ring.expand(p) for p, relation in facts for sign in (1, -1)[: 1 + (relation == "==")]
    ]
    multiples = [piece for fact in known for piece in _multiples(fact, target)]
    writing = _written(poly, target, _squares(poly, target) + multiples)
    return writing if writing is None or aim > 0 else -writing


def _written(poly: Polynomial, target: dict[Monomial, int], pieces: list[Piece]) -> Term | None:
    pieces = pieces[:MAX_PIECES]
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
            return Term("add", tuple(parts))
    return None


def aim_of(claim: Sequent, factor: Term) -> int:
    """The sign that a factor of the goal seems to keep, or 0. If there are no samples, the goal tells."""
    seen = samples(claim).signs(factor) - {0}
    if seen or claim.goal.op not in INEQUALITIES:
        return sum(seen)
    return claim.context.weak_sign(term_of(claim.context.form(excess(claim.goal) / factor)))


def by_multiples(search: Search, claim: Sequent, writers: Sequence[Writer] = (decomposition,)) -> Step | None:
    """The goal is a combination of the hypotheses, so that none has to be solved for a variable."""
    if claim.goal.op not in INEQUALITIES:
        return None
    context = claim.context
    factors = [f for f, k in context.form(excess(claim.goal)).powers if k % 2 and not context.weak_sign(f)]
    if len(factors) != 1 or not is_rational(factors[0]) or not (aim := aim_of(claim, factors[0])):
        return None
    writing = next((x for write in writers if (x := write(claim, factors[0], aim)) is not None), None)
    return None if writing is None else search.noting(writing)(claim)
