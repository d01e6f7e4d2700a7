"""Linear and semidefinite feasibility, in floats. The answers are only hints."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from ..budget import running_clock

Matrix = NDArray[np.float64]
MAX_ITERATIONS = 40
FEW_ROWS = 1000  # presolving a linear programme pays only past so many, where the simplex method can stall


def linear_programme(columns: Matrix, lower: Matrix, upper: Matrix) -> Matrix | None:
    """Non-negative weights, of the least sum, that put a combination of the columns between the bounds."""
    import highspy  # few proofs need it

    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("presolve", "on" if len(upper) > FEW_ROWS else "off")
    solver.setOptionValue("time_limit", max((clock := running_clock()).left, 0.0))
    count, (owners, rows) = len(columns), np.nonzero(columns)
    starts, ones = np.searchsorted(owners, range(count)), np.ones(count)
    solver.addRows(len(upper), lower, upper, 0, [], [], [])
    solver.addCols(count, ones, 0 * ones, np.inf * ones, len(rows), starts, rows, columns[owners, rows])
    solver.run()
    clock.tick()  # a programme that was cut short must not be remembered as having no solution
    is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return np.array(solver.getSolution().col_value) if is_solved else None


def _independent(rows: Matrix, target: Matrix) -> tuple[Matrix, Matrix] | None:
    """The same equations with orthonormal rows, or None if they contradict each other."""
    values, vectors = np.linalg.eigh(rows @ rows.T)
    kept = values > 1e-12 * values[-1]
    if np.linalg.norm(vectors[:, ~kept].T @ target) > 1e-7 * np.linalg.norm(target):
        return None
    change = (vectors[:, kept] / np.sqrt(values[kept])).T
    return change @ rows, change @ target


def _length(matrix: Matrix, move: Matrix) -> float:
    """The whole move, or most of what keeps the matrix positive definite."""
    root = np.linalg.inv(np.linalg.cholesky(matrix))
    return 0.97 / max(0.97, -np.linalg.eigvalsh(root @ move @ root.T)[0])


@np.errstate(all="ignore")  # on an infeasible problem the iterates overflow
def interior_point(blocks: list[Matrix], target: Matrix, tick: Callable[[], None]) -> list[Matrix] | None:
    """Positive semidefinite X_k, of the greatest rank, such that the sum of <blocks[k][i], X_k> is target[i].

    It follows the central path from an infeasible start, in the Helmberg-Kojima-Monteiro direction, with
    Mehrotra's correction. The X_k are small, so they are kept along the diagonal of one matrix.
    """
    if (equations := _independent(np.hstack([b.reshape(len(target), -1) for b in blocks]), target)) is None:
        return None
    rows, target = equations
    scale = float(np.linalg.norm(target))
    target = target / scale
    sizes = [block.shape[1] for block in blocks]
    spans = [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
    columns = np.hsplit(rows, np.cumsum(np.square(sizes))[:-1])
    blocks = [part.reshape(-1, size, size).copy() for part, size in zip(columns, sizes, strict=True)]
    owner = np.repeat(range(len(sizes)), sizes)
    inside = owner[:, None] == owner

    def moves(centre: Matrix) -> tuple[Matrix, Matrix]:
        """With no objective, the new dual is a combination of the equations."""
        aim = np.zeros_like(dual)
        aim[inside] = np.linalg.solve(schur, rows @ (primal + centre)[inside] - target) @ rows
        move = centre - primal @ aim @ inverse
        return (move + move.T) / 2, aim - dual

    best = primal = dual = np.eye(len(owner))
    error = np.inf
    with suppress(np.linalg.LinAlgError):  # near a singular solution, this is how it ends
        for _ in range(MAX_ITERATIONS):
            tick()
            residual = float(np.linalg.norm(rows @ primal[inside] - target))
            has_stalled = error < 1e-6 and residual > 0.7 * error
            if residual < error:
                best, error = primal, residual
            # A dual that is negative on the target shows that there is no solution.
            is_infeasible = target @ (rows @ dual[inside]) < -1e4 * np.vdot(primal, dual)
            if residual < 1e-10 or residual > 10 * error or has_stalled or is_infeasible:
                break
            inverse = np.linalg.inv(dual)
            scaled = (primal[s, s] @ a @ inverse[s, s] for a, s in zip(blocks, spans, strict=True))
            schur = rows @ np.hstack([a.reshape(len(a), -1) for a in scaled]).T
            dx, ds = moves(0 * primal)
            gap = np.vdot(primal, dual) / len(primal)
            dx, ds = moves((0.05 * gap * np.eye(len(primal)) - dx @ ds) @ inverse)
            length = min(_length(primal, dx), _length(dual, ds))
            primal, dual = primal + length * dx, dual + length * ds
    return [scale * best[s, s] for s in spans] if error < 1e-6 else None
