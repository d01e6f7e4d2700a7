"""The properties of measures on K classes. They follow Gösgens et al. and Opitz, at second hand.

Each is a few comparisons of f at two matrices. A matrix with a case at (a, b) is written as C plus that
case, so that C is any matrix at all, and few hypotheses are needed.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel.terms import ONE, TRUE, Term, all_of, any_of, apply, conjuncts, equal, negation, substitute, var
from ..logic.claims import Claim
from ..logic.matrices import NAMED, PERMUTED, B, G, H, I, J, Matrices, Matrix, U, V, X, Y
from ..logic.parameters import declarations
from ..logic.statements import Property, Statement, f, g, same_sign
from ..logic.tables import s
from ..syntax.matrices import read_matrix_formula, read_matrix_statement
from ..syntax.sums import C, K, T, bind, cell, col, matrix_text, row, total
from .matrix_measure import vocabulary
from .properties import lookup

a, b, c, d = NAMED


def _compared(first: Matrix, relation: str, second: Matrix, words: str, given: tuple = ()) -> Statement:
    """`words` say what the two matrices are."""
    return Statement(apply(relation, f(first), f(second)), given, Matrices((first, second), words))


def claims_of(
    definition: Property, formulas: tuple[Term, ...], condition: Term = TRUE, classes: int | None = None
) -> list[Claim]:
    """About so many classes, or every number of them."""
    return [
        Claim(one._replace(within=replace(one.within, classes=classes)), formulas, condition)  # type: ignore[type-var]
        for one in definition.statements
    ]


def _plus(matrix: Matrix, *places: tuple[Term, Term]) -> Matrix:
    """With one more case at each place."""
    for x, y in places:
        here = (all_of(equal(I, x), equal(J, y)), equal(I, x), equal(J, y))
        parts = (apply("if", test, part + 1, part) for test, part in zip(here, matrix, strict=False))
        matrix = Matrix(*parts, matrix.total + 1)  # type: ignore[call-arg]
    return matrix


def _is_not_constant(matrix: Matrix) -> tuple[Term, ...]:
    return matrix.row < matrix.total, substitute(matrix.col, {J: I}) < matrix.total


def _move(before: tuple[Term, Term], after: tuple[Term, Term], relation: str, words: str) -> Statement:
    first = _plus(ANY, before)
    return _compared(first, relation, _plus(ANY, after), words, _is_not_constant(first) * (relation == "<"))


def _keeps(image: Matrix, words: str) -> tuple[Statement]:
    return (_compared(ANY, "==", image, words),)


def _swap(y: Term, x: Term) -> Statement:
    words = "B has cases at (a,a) and (c,b) where A has them at (a,b) and (c,a)"
    return _compared(_plus(ANY, (a, y), (x, a)), "<", _plus(ANY, (a, a), (x, y)), words)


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
    Property(
        "maximal-agreement",
        "diagonal matrices tie, and beat all others",
        (
            _compared(Matrix.free(V), "==", DIAGONAL, "A and B are diagonal"),
            _compared(WITH_AN_ERROR, "<", DIAGONAL, "B is diagonal, and A is not"),
        ),
    ),
    Property(
        "minimal-agreement",
        "matrices with an empty diagonal tie, and lose to all others",
        (
            _compared(Matrix.free(G), "==", HOLLOW, "A and B have empty diagonals"),
            _compared(WITH_A_HIT, ">", HOLLOW, "B has an empty diagonal, and A has not"),
        ),
    ),
    Property(
        "class-symmetric",
        "permuting rows and columns alike keeps f",
        _keeps(PERMUTED, "B is A with its classes in another order"),
    ),
    Property(
        "transpose-symmetric",
        "transposing keeps f",
        _keeps(Matrix(cell(J, I), col(I), row(J), T), "B is A transposed"),
    ),
    Property(
        "relabel-invariant",
        "permuting the columns alone keeps f",
        _keeps(
            ANY._replace(cell=cell(I, PERMUTED.cell.args[2]), col=PERMUTED.col),
            "B is A with its columns in another order",
        ),
    ),
    Property(
        "scale-invariant",
        "multiplying the matrix by a whole number keeps f",
        _keeps(Matrix(*(s * part for part in ANY)), "B is a multiple of A"),
    ),
    Property(
        "prevalence-invariant",
        "multiplying one row by a whole number keeps f",
        _keeps(_SCALED_ROW, "B is A with one row multiplied"),
    ),
    Property(
        "prediction-monotone",
        "correcting a prediction raises f, unless one row or column held every case",
        (_PREDICTION,),
    ),
    Property(
        "correction-monotone",
        "correcting a prediction or a true label raises f, unless one row or column held every case",
        (_PREDICTION, _move((a, b), (b, b), "<", "B is A with one true label changed to its prediction")),
    ),
    Property(
        "strong-monotonicity",
        "adding a diagonal case or removing an error raises f, unless one row or column held every case,"
        " or both matrices are diagonal, or both have empty diagonals",
        (
            _compared(ANY, "<", WITH_A_HIT, _HIT_ADDED, (*_is_not_constant(ANY), TRACE < T)),
            _compared(
                WITH_AN_ERROR,
                "<",
                ANY,
                "B is A with one error removed",
                (*_is_not_constant(WITH_AN_ERROR), TRACE > 0),
            ),
        ),
    ),
    Property(
        "cell-monotone",
        "adding a diagonal case never lowers f, and adding an error never raises it",
        (
            _compared(ANY, "<=", WITH_A_HIT, _HIT_ADDED),
            _compared(ANY, ">=", WITH_AN_ERROR, "B is A with one more error"),
        ),
    ),
    Property(
        "swap-monotone",
        "replacing errors at (a,b) and (c,a) by cases at (a,a) and (c,b) raises f",
        (_swap(b, b), _swap(b, c)),
    ),
    Property(
        "approximate-constant-baseline",
        "all independent matrices tie",
        (_compared(INDEPENDENT, "==", _independent(X, Y), "A and B are independent"),),
    ),
    Property(
        "chance-bounded",
        "no independent matrix beats the matrix of ones",
        (_compared(INDEPENDENT, "<=", ONES, "A is independent, and B is the matrix of ones"),),
    ),
    Property(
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
    Property(
        "margin-determined",
        "matrices with the same diagonal and margins tie",
        (_compared(ANY, "==", _OTHER_ERRORS, "A and B have the same diagonal and margins", _SAME_MARGINS),),
    ),
)
MATRIX_PROPERTIES = {one.id: one for one in _PROPERTIES}


def selected(properties: Any, sets: Any) -> list[Property]:
    """Each once, in the order asked for. With none asked for, all of them."""
    asked = [properties] if isinstance(properties, str | Property) or callable(properties) else properties
    if [name for name in ([sets] if isinstance(sets, str) else sets or ()) if str(name).lower() != "classes"]:
        raise InputError("The named sets of properties are of 2x2 tables. For K classes, leave --set out.")
    names = (name for one in asked or () for name in str(getattr(one, "id", one)).split(","))
    found = [lookup(name, MATRIX_PROPERTIES, " of measures on K classes", " --set classes") for name in names]
    return list(dict.fromkeys(found + list(_PROPERTIES) * (bool(sets) or not found)))


# The row totals of the second matrix are those of the first by the hypothesis, and are written so.
_SAME_ROWS = Matrix(cell(I, J, B), row(I), col(J, B), T)
_RANKING = Statement(
    same_sign(f(ANY) - f(_SAME_ROWS), g(ANY) - g(_SAME_ROWS)),
    (equal(row(I, B), row(I)),),
    Matrices((ANY, _SAME_ROWS)),
)
_KINDS = {"statement": ANY, "diagonal": DIAGONAL, "independent": INDEPENDENT}


class MatrixStatement(NamedTuple):
    """A statement on one matrix, or that two measures rank alike. `saved` needs no catalogue to be read."""

    definition: Property
    saved: dict[str, Any]
    formulas: tuple[Term, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def from_saved(cls, kind: str, saved: Any) -> MatrixStatement:
        plain = vocabulary([], {})
        if kind in _KINDS:
            conclusion, given = read_matrix_statement(saved, plain)
            words = saved + f", on {kind} matrices" * (kind != "statement")
            statement = Statement(conclusion, conjuncts(given), Matrices((_KINDS[kind],)))
            return cls(Property(words, words, (statement,)), {kind: saved})
        if len(saved) != 2 or not all(isinstance(text, str) for text in saved):
            raise InputError("a ranking is of two formulas")
        words = f"{saved[0]} ranks as {saved[1]} does, given the row totals"
        formulas = tuple(read_matrix_formula(text, plain).term for text in saved)
        return cls(Property(words, words, (_RANKING,)), {kind: saved}, formulas)

    def called(self, id: str, words: str) -> MatrixStatement:
        return self._replace(definition=self.definition._replace(id=id, words=words))

    @classmethod
    def of(cls, conclusion: Term, id: str, kind: str = "statement", given: Term = TRUE) -> MatrixStatement:
        text = matrix_text(conclusion) + ("" if given is TRUE else f" if {matrix_text(given)}")
        return cls.from_saved(kind, text).called(id, id + f" on {kind} matrices" * (kind != "statement"))

    @classmethod
    def read(
        cls, text: str, where: Any = None, params: Any = None, notation: str | None = None
    ) -> MatrixStatement:
        notes: dict[str, None] = {}
        conclusion, given = read_matrix_statement(
            text, vocabulary(declarations(params), where or {}, notation, notes)
        )
        return cls.of(conclusion, " ".join(text.split()), given=given)._replace(notes=tuple(notes))


def condition_on(text: str | None) -> Term:
    """What the user assumes of every matrix. It is read as it will be saved."""
    if text is None:
        return TRUE
    ((conclusion, given, *_),) = MatrixStatement.read(text).definition.statements
    return any_of(negation(all_of(*given)), conclusion) if given else conclusion
