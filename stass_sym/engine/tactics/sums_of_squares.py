"""A polynomial in non-negative variables as a sum of squares, each times a monomial and perhaps a hypothesis.

A semidefinite programme finds a Gram matrix for each multiplier. Where the inequality is tight the matrices
are singular, so their ranges are rounded to exact bases and it is solved again (facial reduction). A linear
programme then picks a few squares in those bases, whose weights are worked out exactly.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from math import ceil, log2, prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_mat

from ...kernel.normal import interruption
from ...kernel.terms import ONE, Term, num
from .polynomials import Monomial, Polynomial, coefficients
from .semidefinite import Matrix, interior_point, linear_programme

MAX_VARIABLES, MAX_BOX, MAX_MONOMIALS, MAX_REDUCTIONS = 8, 10**5, 420, 5
MAX_WORK = 2 * 10**8  # multiplications in one iteration of the solver


class Block(NamedTuple):
    """The squares that one square-free monomial and one hypothesis multiply."""

    fact: Any  # a polynomial that is not negative, perhaps 1
    weight: Monomial
    monomials: list[Monomial]
    basis: Matrix  # whole numbers: each row is a polynomial in the monomials


class Piece(NamedTuple):
    fact: Any
    monomial: Any
    base: Any

    @property
    def value(self) -> Any:
        return self.fact * self.monomial * self.base**2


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


def _blocks(fact: Any, points: list[Monomial]) -> list[Block]:
    """For the multiples of the fact that stay among the points."""
    exponents = np.array(list(coefficients(fact)))
    shifted = ({tuple(p) for p in (np.array(points) - e).tolist() if min(p) >= 0} for e in exponents)
    halves: dict[Monomial, list[Monomial]] = {}
    for point in sorted(set.intersection(*shifted)):
        halves.setdefault(tuple(e % 2 for e in point), []).append(tuple(e // 2 for e in point))
    return [Block(fact, weight, monomials, np.eye(len(monomials))) for weight, monomials in halves.items()]


def _products(block: Block) -> Iterator[tuple[list[Monomial], int]]:
    """For each term of the fact, its product with each pair of the monomials, and its coefficient."""
    monomials = np.array(block.monomials)
    pairs = (monomials[:, None] + monomials + block.weight).reshape(-1, len(block.weight))
    for powers, c in coefficients(block.fact).items():
        yield list(map(tuple, (pairs + powers).tolist())), c


def _equations(block: Block, rows: dict[Monomial, int]) -> Matrix:
    """For each monomial, its coefficient in the product of any two polynomials of the basis."""
    size = len(block.monomials)
    plain = np.zeros((len(rows), size * size))
    for products, c in _products(block):
        plain[[rows[powers] for powers in products], range(size * size)] = c
    return block.basis @ plain.reshape(-1, size, size) @ block.basis.T


def _rounded_span(vectors: Matrix) -> Matrix:
    """Rows of small whole numbers with about the same span, by way of an echelon form."""
    rows = vectors.copy()
    for i in range(len(rows)):
        pivot = np.argmax(abs(rows[i]) > 0.999 * abs(rows[i]).max())
        row = rows[i] / rows[i, pivot]
        rows -= np.outer(rows[:, pivot], row)
        rows[i] = row
    # By Dirichlet's theorem, one of these multiples of an entry is that close to a whole number.
    multiples = rows[..., None] * np.arange(1, 51)
    denominators = 1 + np.argmax(abs(multiples - multiples.round()) < 0.02, axis=-1)
    return (rows * denominators).round() * (np.lcm.reduce(denominators, axis=1)[:, None] // denominators)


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


def _exactly(value: Any, pieces: list[Piece]) -> list[tuple[Fraction, Piece]] | None:
    """The value as a sum of the pieces, if no weight is negative."""
    tables = [dict(p.terms()) for p in (*(piece.value for piece in pieces), value)]
    rows = [[table.get(powers, 0) for table in tables] for powers in set().union(*tables)]
    echelon, divisor, rank = fmpz_mat(rows).rref()
    parts, i = [], 0
    for row in range(rank):
        while not echelon[row, i]:
            i += 1
        weight = Fraction(int(echelon[row, len(pieces)]), int(divisor))
        if i == len(pieces) or weight < 0:
            return None
        parts += [(weight, pieces[i])] if weight else []
    return parts


def _piece(poly: Polynomial, block: Block, row: Matrix) -> Piece:
    base = dict(zip(block.monomials, map(int, row @ block.basis), strict=True))
    return Piece(block.fact, poly.built({block.weight: 1}), poly.built(base))


def _written(poly: Polynomial, weight: Fraction, piece: Piece) -> Term:
    fact, monomial, base = piece
    factors = (
        [poly.term(monomial * base**2)] if len(base) == 1 else [poly.term(monomial), poly.term(base) ** 2]
    )
    return Term("mul", (num(weight), *(f for f in (poly.term(fact), *factors) if f is not ONE)))


def _rounded(
    poly: Polynomial, value: Any, blocks: list[Block], grams: list[Matrix], rows: dict[Monomial, int]
) -> list[tuple[Fraction, Piece]] | None:
    """The value as a few pieces, with the short ones preferred."""
    wanted = coefficients(value)
    target = np.array([wanted.get(powers, 0) for powers in rows], dtype=float)
    target /= min(map(abs, wanted.values()))
    equations = [_equations(block, rows) for block in blocks]
    for precision in (0, 10, 100, 1000):
        interruption.get()()
        squares = [_candidates(gram, precision) for gram in grams]
        columns = np.vstack(
            [((a @ s.T) * s.T).sum(axis=1).T for a, s in zip(equations, squares, strict=True)]
        )
        sizes = np.maximum(abs(columns).max(axis=1, keepdims=True), 1)
        if (weights := linear_programme(columns / sizes, target, target)) is not None:
            bases = [(block, row) for block, s in zip(blocks, squares, strict=True) for row in s]
            if parts := _exactly(value, [_piece(poly, *bases[i]) for i in np.flatnonzero(weights > 1e-9)]):
                return parts
    return None


@lru_cache(64)
def sum_of_squares(
    factor: Term, aim: int, facts: tuple[Term, ...] = (), strict: bool = False, max_work: int = MAX_WORK
) -> Term | None:
    """The factor, written so that it evidently has the weak sign `aim`. No generator or fact may be negative.

    If `strict`, it has a share of each monomial that it can, so that its zeros show too.
    """
    poly = Polynomial(factor, *facts)
    value = aim * poly.value
    wanted = coefficients(value)
    points = _newton_polytope(np.array(list(wanted)))
    if not 0 < len(points) <= MAX_MONOMIALS or max(map(abs, wanted.values())) > 10**12:
        return None
    blocks = [block for fact in (ONE, *facts) for block in _blocks(poly.ring.expand(fact), points)]
    if len(points) ** 2 * sum(len(block.monomials) ** 2 for block in blocks) > max_work:
        return None
    products = (powers for block in blocks for some, _ in _products(block) for powers in some)
    rows = {powers: i for i, powers in enumerate(dict.fromkeys(products))}
    target = np.array([wanted.get(powers, 0) for powers in rows], dtype=float)
    for _ in range(MAX_REDUCTIONS):
        if (
            grams := interior_point([_equations(b, rows) for b in blocks], target, interruption.get())
        ) is None:
            return None
        if (smaller := _reduced(blocks, grams)) is None:
            break
        blocks = smaller
    else:
        return None
    spare, scale = [], 1
    if strict:
        units = (_piece(poly, block, row) for block in blocks for row in np.eye(len(block.basis)))
        spare = [piece for piece in units if len(piece.base) == 1]
        scale = 2 ** max(0, ceil(3 - log2(min(np.linalg.eigvalsh(gram)[0] for gram in grams))))
    parts = _rounded(poly, scale * value - sum(piece.value for piece in spare), blocks, grams, rows)
    if parts is None:
        return None
    parts += [(Fraction(1), piece) for piece in spare]
    writing = Term("add", tuple(_written(poly, weight / scale, piece) for weight, piece in parts))
    return writing if aim > 0 else -writing
