"""A polynomial in non-negative variables as a sum of monomials times squares of any length.

A semidefinite programme finds a Gram matrix for each monomial. Where the inequality is tight the matrices
are singular, so their ranges are rounded to exact bases and it is solved again (facial reduction). A linear
programme then picks a few squares in those bases, whose weights are worked out exactly.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from math import lcm, prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_mat

from ...kernel.normal import interruption
from ...kernel.terms import Term, num
from .polynomials import Monomial, Polynomial, coefficients, polynomial
from .semidefinite import Matrix, interior_point

MAX_VARIABLES, MAX_BOX, MAX_MONOMIALS, MAX_REDUCTIONS = 8, 10**5, 420, 5
MAX_WORK = 2 * 10**8  # multiplications in one iteration of the solver


class Block(NamedTuple):
    """The squares that one square-free monomial multiplies."""

    weight: Monomial
    monomials: list[Monomial]
    basis: Matrix  # whole numbers: each row is a polynomial in the monomials


def _newton_polytope(support: Any) -> list[Monomial]:
    """The lattice points of a polytope around the exponents: only these can be the square of a term."""
    count, spans = support.shape[1], np.ptp(support, axis=0) + 1
    if count > MAX_VARIABLES or len(support) > MAX_MONOMIALS or prod(map(int, spans)) > MAX_BOX:
        return []
    points = np.indices(spans).reshape(count, -1).T + support.min(axis=0)
    _, sizes, axes = np.linalg.svd(support - support[0])
    points = points[
        np.all(abs((points - support[0]) @ axes[np.count_nonzero(sizes > 1e-8) :].T) < 1e-8, axis=1)
    ]
    directions = np.array(list(product((-1, 0, 1) if count > 4 else range(-2, 3), repeat=count)))
    for some in np.array_split(directions, len(directions) // 100 + 1):
        points = points[np.all(points @ some.T <= (support @ some.T).max(axis=0), axis=1)]
    return [tuple(map(int, point)) for point in points]


def _blocks(points: list[Monomial]) -> list[Block]:
    halves: dict[Monomial, list[Monomial]] = {}
    for point in points:
        halves.setdefault(tuple(e % 2 for e in point), []).append(tuple(e // 2 for e in point))
    return [Block(weight, monomials, np.eye(len(monomials))) for weight, monomials in halves.items()]


def _products(block: Block) -> list[Monomial]:
    return [
        tuple(map(sum, zip(block.weight, *pair, strict=True))) for pair in product(block.monomials, repeat=2)
    ]


def _equations(block: Block, rows: dict[Monomial, int]) -> Matrix:
    """For each monomial, its coefficient in the product of any two polynomials of the basis."""
    size = len(block.monomials)
    plain = np.zeros((len(rows), size * size))
    plain[[rows[powers] for powers in _products(block)], range(size * size)] = 1
    return block.basis @ plain.reshape(-1, size, size) @ block.basis.T


def _rounded_span(vectors: Matrix) -> Matrix:
    """Rows of small whole numbers with about the same span, by way of an echelon form."""
    rows = vectors.copy()
    for i in range(len(rows)):
        pivot = np.argmax(abs(rows[i]) > 0.999 * abs(rows[i]).max())
        row = rows[i] / rows[i, pivot]
        rows -= np.outer(rows[:, pivot], row)
        rows[i] = row
    for row in rows:
        nearest = ((Fraction(x).limit_denominator(d) for d in (1, 4, 12, 60, 400)) for x in row)
        exact = [
            next((q for q in near if abs(q - x) < 0.02 / q.denominator), Fraction(round(x)))
            for near, x in zip(nearest, row, strict=True)
        ]
        row[:] = np.array(exact) * lcm(*(q.denominator for q in exact))
    return rows


def _reduced(blocks: list[Block], grams: list[Matrix]) -> list[Block] | None:
    """The blocks without the directions in which the matrices vanish. None if there are none."""
    spectra = [np.linalg.eigh(gram) for gram in grams]
    values = np.sort(np.concatenate([values for values, _ in spectra]))
    values = np.maximum(values, 1e-11 * values[-1])
    small = np.count_nonzero(values < 1e-6 * values[-1])
    if not small:
        return None
    cut = values[np.argmax(values[1 : small + 1] / values[:small])]
    return [
        block._replace(basis=_rounded_span(vectors[:, own > cut].T @ block.basis))
        for block, (own, vectors) in zip(blocks, spectra, strict=True)
        if own[-1] > cut
    ]


def _candidates(gram: Matrix, precision: int) -> Matrix:
    """Basis polynomials alone and in pairs, and then the rounded squares of most of the matrix."""
    unit = np.eye(len(gram))
    found = [*unit, *(a + sign * b for a, b in combinations(unit, 2) for sign in (1, -1))]
    if precision:
        values, vectors = np.linalg.eigh(gram)
        found += list(np.round(precision * vectors.T[values > 0]))
    return np.array(found)


def _chosen(columns: Matrix, target: Matrix) -> list[int]:
    """The columns that a non-negative solution uses, with the short ones preferred."""
    import highspy  # few proofs need it

    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("threads", 1)
    for value in target:
        solver.addRow(value, value, 0, [], [])
    for column in columns:
        used = np.flatnonzero(column)
        solver.addCol(1, 0, highspy.kHighsInf, len(used), used, column[used] / abs(column).max())
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [i for i, x in enumerate(solver.getSolution().col_value) if x > 1e-9]


def _exactly(poly: Polynomial, value: Any, pieces: list[tuple[Any, Any]]) -> Term | None:
    """The value as a sum of the pieces, each a monomial times a square, if no weight is negative."""
    tables = [*(coefficients(monomial * base**2) for monomial, base in pieces), coefficients(value)]
    rows = [[table.get(powers, 0) for table in tables] for powers in set().union(*tables)]
    echelon, divisor, rank = fmpz_mat(rows).rref()
    parts = []
    for row in echelon.tolist()[:rank]:
        i = next(i for i, entry in enumerate(row) if entry)
        weight = Fraction(int(row[-1]), int(divisor))
        if i == len(pieces) or weight < 0:
            return None
        monomial, base = pieces[i]
        factors = (
            [poly.term(monomial * base**2)] if len(base) == 1 else [poly.term(monomial), poly.term(base) ** 2]
        )
        parts += [Term("mul", (num(weight), *factors))] if weight else []
    return Term("add", tuple(parts))


@lru_cache(64)
def sum_of_squares(factor: Term, aim: int) -> Term | None:
    """The factor, written so that it evidently has the weak sign `aim`. No generator may be negative."""
    poly, tick = polynomial(factor), interruption.get()
    wanted = coefficients(aim * poly.value)
    points = _newton_polytope(np.array(list(wanted)))
    if not 0 < len(points) <= MAX_MONOMIALS or max(map(abs, wanted.values())) > 10**12:
        return None
    blocks = _blocks(points)
    if len(points) ** 2 * sum(len(block.monomials) ** 2 for block in blocks) > MAX_WORK:
        return None
    rows = {powers: i for i, powers in enumerate(dict.fromkeys(e for b in blocks for e in _products(b)))}
    target = np.array([wanted.get(powers, 0) for powers in rows], dtype=float)
    for _ in range(MAX_REDUCTIONS):
        equations = [_equations(block, rows) for block in blocks]
        if (grams := interior_point(equations, target, tick)) is None:
            return None
        if (smaller := _reduced(blocks, grams)) is None:
            break
        blocks = smaller
    else:
        return None
    for precision in (0, 10, 100, 1000):
        tick()
        squares = [_candidates(gram, precision) for gram in grams]
        columns = [((a @ s.T) * s.T).sum(axis=1).T for a, s in zip(equations, squares, strict=True)]
        bases = [(block, row) for block, s in zip(blocks, squares, strict=True) for row in s @ block.basis]
        pieces = [
            (
                poly.built({block.weight: 1}),
                poly.built(dict(zip(block.monomials, map(int, row), strict=True))),
            )
            for block, row in map(bases.__getitem__, _chosen(np.vstack(columns), target))
        ]
        if pieces and (writing := _exactly(poly, aim * poly.value, pieces)) is not None:
            return writing if aim > 0 else -writing
    return None
