"""The properties of measures on K classes. They follow Gösgens et al. and Opitz, at second hand.

Each is a few comparisons of f at two matrices. A matrix with a case at (a, b) is written as C plus that
case, so that C is any matrix at all, and few hypotheses are needed.
"""

from __future__ import annotations

from typing import NamedTuple

from ..kernel.terms import ONE, Term, all_of, apply, equal, substitute, var
from ..logic.matrices import NAMED, PERMUTED, G, H, I, J, Matrix, MatrixClaim, U, V, X, Y, treats_classes_alike
from ..logic.tables import s
from ..syntax.sums import C, K, T, bind, cell, col, row, total

a, b, c, d = NAMED


class Comparison(NamedTuple):
    """f(first) stands in the relation to f(second), where the hypotheses hold."""

    first: Matrix
    relation: str
    second: Matrix
    words: str  # what the two matrices are
    hypotheses: tuple[Term, ...] = ()

    def about(self, formula: Term) -> MatrixClaim:
        values = (self.first.put_in(formula), self.second.put_in(formula))
        conclusion, matrices = apply(self.relation, *values), (self.first, self.second)
        return MatrixClaim(conclusion, self.hypotheses, values, matrices, treats_classes_alike(formula))


class MatrixProperty(NamedTuple):
    id: str
    words: str
    comparisons: tuple[Comparison, ...]


def _plus(matrix: Matrix, *places: tuple[Term, Term]) -> Matrix:
    """With one more case at each place."""
    for x, y in places:
        here = (all_of(equal(I, x), equal(J, y)), equal(I, x), equal(J, y))
        parts = (apply("if", test, part + 1, part) for test, part in zip(here, matrix, strict=False))
        matrix = Matrix(*parts, matrix.total + 1)  # type: ignore[call-arg]
    return matrix


def _is_not_constant(matrix: Matrix) -> tuple[Term, ...]:
    return matrix.row < matrix.total, substitute(matrix.col, {J: I}) < matrix.total


def _move(before: tuple[Term, Term], after: tuple[Term, Term], relation: str, words: str) -> Comparison:
    first = _plus(ANY, before)
    return Comparison(first, relation, _plus(ANY, after), words, _is_not_constant(first) * (relation == "<"))


def _keeps(image: Matrix, words: str) -> tuple[Comparison]:
    return (Comparison(ANY, "==", image, words),)


def _swap(y: Term, x: Term) -> Comparison:
    words = "B has cases at (a,a) and (c,b) where A has them at (a,b) and (c,a)"
    return Comparison(_plus(ANY, (a, y), (x, a)), "<", _plus(ANY, (a, a), (x, y)), words)


def _independent(rows: Term, columns: Term) -> Matrix:
    """Whole counts are independent just if they are the products of two lists of whole numbers."""
    u, v = row(I, rows), row(J, columns)
    return Matrix(u * v, u * total(columns), total(rows) * v, total(rows) * total(columns))


ANY, DIAGONAL, HOLLOW = map(Matrix.free, (C, U, H))
ONES, INDEPENDENT = Matrix(ONE, K, K, K * K), _independent(U, V)
WITH_AN_ERROR, WITH_A_HIT = _plus(ANY, (a, b)), _plus(ANY, (a, a))
TRACE = bind("sum", cell(var("#i"), var("#i")), var("#i"))
_SCALED_ROW = Matrix(
    apply("if", equal(I, a), s * cell(I, J), cell(I, J)),
    apply("if", equal(I, a), s * row(I), row(I)),
    col(J) + (s - 1) * cell(a, J),
    T + (s - 1) * row(a),
)
# Its margins are those of C by the hypotheses of `margin-determined`, and are written so.
_OTHER_ERRORS = ANY._replace(cell=apply("if", equal(I, J), cell(I, I), cell(I, J, H)))
_SAME_MARGINS = (equal(cell(I, I) + row(I, H), row(I)), equal(cell(I, I) + col(I, H), col(I)))
_PREDICTION = _move((a, b), (a, a), "<", "B is A with one wrong prediction corrected")
_HIT_ADDED = "B is A with one more case on the diagonal"

_PROPERTIES = (
    MatrixProperty(
        "maximal-agreement",
        "diagonal matrices tie, and beat all others",
        (
            Comparison(Matrix.free(V), "==", DIAGONAL, "A and B are diagonal"),
            Comparison(WITH_AN_ERROR, "<", DIAGONAL, "B is diagonal, and A is not"),
        ),
    ),
    MatrixProperty(
        "minimal-agreement",
        "matrices with an empty diagonal tie, and lose to all others",
        (
            Comparison(Matrix.free(G), "==", HOLLOW, "A and B have empty diagonals"),
            Comparison(WITH_A_HIT, ">", HOLLOW, "B has an empty diagonal, and A has not"),
        ),
    ),
    MatrixProperty(
        "class-symmetric",
        "permuting rows and columns alike keeps f",
        _keeps(PERMUTED, "B is A with its classes in another order"),
    ),
    MatrixProperty(
        "transpose-symmetric",
        "transposing keeps f",
        _keeps(Matrix(cell(J, I), col(I), row(J), T), "B is A transposed"),
    ),
    MatrixProperty(
        "relabel-invariant",
        "permuting the columns alone keeps f",
        _keeps(
            ANY._replace(cell=cell(I, PERMUTED.cell.args[2]), col=PERMUTED.col),
            "B is A with its columns in another order",
        ),
    ),
    MatrixProperty(
        "scale-invariant",
        "multiplying the matrix by a whole number keeps f",
        _keeps(Matrix(*(s * part for part in ANY)), "B is a multiple of A"),
    ),
    MatrixProperty(
        "prevalence-invariant",
        "multiplying one row by a whole number keeps f",
        _keeps(_SCALED_ROW, "B is A with one row multiplied"),
    ),
    MatrixProperty(
        "prediction-monotone",
        "correcting a prediction raises f, unless one row or column held every case",
        (_PREDICTION,),
    ),
    MatrixProperty(
        "correction-monotone",
        "correcting a prediction or a true label raises f, unless one row or column held every case",
        (_PREDICTION, _move((a, b), (b, b), "<", "B is A with one true label changed to its prediction")),
    ),
    MatrixProperty(
        "strong-monotonicity",
        "adding a diagonal case or removing an error raises f, unless one row or column held every case,"
        " or both matrices are diagonal, or both have empty diagonals",
        (
            Comparison(ANY, "<", WITH_A_HIT, _HIT_ADDED, (*_is_not_constant(ANY), TRACE < T)),
            Comparison(
                WITH_AN_ERROR,
                "<",
                ANY,
                "B is A with one error removed",
                (*_is_not_constant(WITH_AN_ERROR), TRACE > 0),
            ),
        ),
    ),
    MatrixProperty(
        "cell-monotone",
        "adding a diagonal case never lowers f, and adding an error never raises it",
        (
            Comparison(ANY, "<=", WITH_A_HIT, _HIT_ADDED),
            Comparison(ANY, ">=", WITH_AN_ERROR, "B is A with one more error"),
        ),
    ),
    MatrixProperty(
        "swap-monotone",
        "replacing errors at (a,b) and (c,a) by cases at (a,a) and (c,b) raises f",
        (_swap(b, b), _swap(b, c)),
    ),
    MatrixProperty(
        "approximate-constant-baseline",
        "all independent matrices tie",
        (Comparison(INDEPENDENT, "==", _independent(X, Y), "A and B are independent"),),
    ),
    MatrixProperty(
        "chance-bounded",
        "no independent matrix beats the matrix of ones",
        (Comparison(INDEPENDENT, "<=", ONES, "A is independent, and B is the matrix of ones"),),
    ),
    MatrixProperty(
        "class-blind",
        "moving a case between two diagonal cells, or between two error cells, keeps f",
        tuple(
            _move(before, after, "==", f"B is A with one {kind} moved to another such cell")
            for kind, before, afters in (
                ("diagonal case", (a, a), [(b, b)]),
                ("error", (a, b), [(b, a), (a, c), (c, b), (b, c), (c, a), (c, d)]),
            )
            for after in afters
        ),
    ),
    MatrixProperty(
        "margin-determined",
        "matrices with the same diagonal and margins tie",
        (Comparison(ANY, "==", _OTHER_ERRORS, "A and B have the same diagonal and margins", _SAME_MARGINS),),
    ),
)
MATRIX_PROPERTIES = {one.id: one for one in _PROPERTIES}
