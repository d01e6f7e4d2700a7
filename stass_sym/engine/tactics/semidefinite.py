"""A small interior-point solver for semidefinite feasibility, in floats. Its answers are only hints."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
MAX_ITERATIONS = 45


def _independent(blocks: list[Matrix], target: Matrix) -> tuple[list[Matrix], Matrix] | None:
    """The same equations with orthonormal rows, or None if they contradict each other."""
    flat = np.hstack([block.reshape(len(target), -1) for block in blocks])
    values, vectors = np.linalg.eigh(flat @ flat.T)
    kept = values > 1e-12 * values[-1]
    if np.linalg.norm(vectors[:, ~kept].T @ target) > 1e-7 * np.linalg.norm(target):
        return None
    change = (vectors[:, kept] / np.sqrt(values[kept])).T
    return [np.tensordot(change, block, 1) for block in blocks], change @ target


def _step(matrices: list[Matrix], moves: list[Matrix]) -> list[Matrix]:
    """Make the moves, or most of what keeps each matrix positive definite."""
    roots = [np.linalg.inv(np.linalg.cholesky(matrix)) for matrix in matrices]
    least = min(np.linalg.eigvalsh(r @ move @ r.T)[0] for r, move in zip(roots, moves, strict=True))
    length = 0.9 / max(0.9, -least)
    return [matrix + length * move for matrix, move in zip(matrices, moves, strict=True)]


@np.errstate(all="ignore")  # on an infeasible problem the iterates overflow
def interior_point(blocks: list[Matrix], target: Matrix, tick: Callable[[], None]) -> list[Matrix] | None:
    """Positive semidefinite X_k, of the greatest rank, such that the sum of <blocks[k][i], X_k> is target[i].

    It follows the central path from an infeasible start, in the Helmberg-Kojima-Monteiro direction.
    """
    if (equations := _independent(blocks, target)) is None:
        return None
    blocks, target = equations
    scale = float(np.linalg.norm(target))
    target = target / scale

    def applied(matrices: list[Matrix]) -> Matrix:
        return np.sum([np.tensordot(a, x, 2) for a, x in zip(blocks, matrices, strict=True)], axis=0)

    primal = dual = [np.eye(block.shape[1]) for block in blocks]
    best, error = primal, np.inf
    with suppress(np.linalg.LinAlgError):  # near a singular solution, this is how it ends
        for _ in range(MAX_ITERATIONS):
            tick()
            residual = float(np.linalg.norm(applied(primal) - target))
            if residual < error:
                best, error = primal, residual
            if residual < 1e-13 or residual > 10 * error:
                break
            inverses = [np.linalg.inv(s) for s in dual]
            gap = sum(np.vdot(x, s) for x, s in zip(primal, dual, strict=True)) / sum(map(len, primal))
            schur = sum(
                a.reshape(len(a), -1) @ (x @ a @ inverse).reshape(len(a), -1).T
                for a, x, inverse in zip(blocks, primal, inverses, strict=True)
            )
            # With no objective, the new dual is a combination of the equations.
            centres = [x + 0.2 * gap * inverse for x, inverse in zip(primal, inverses, strict=True)]
            weights = np.linalg.solve(schur, applied(centres) - target)
            aims = [np.tensordot(weights, a, 1) for a in blocks]
            moves = [
                centre - x - x @ aim @ inverse
                for centre, x, aim, inverse in zip(centres, primal, aims, inverses, strict=True)
            ]
            primal = _step(primal, [(move + move.T) / 2 for move in moves])
            dual = _step(dual, [aim - s for aim, s in zip(aims, dual, strict=True)])
    return [scale * x for x in best] if error < 1e-6 else None
