"""The properties of measures on K classes. They follow Gösgens et al. and Opitz, at second hand.

Each is a few comparisons of f at two matrices. A matrix with a case at (a, b) is written as C plus that
case, so that C is any matrix at all, and few hypotheses are needed.
"""

from __future__ import annotations

import re
from difflib import get_close_matches
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel.terms import (
    ONE,
    SIGNS,
    TRUE,
    Term,
    all_of,
    any_of,
    apply,
    conjuncts,
    equal,
    negation,
    substitute,
    subterms,
    var,
)
from ..logic.matrices import (
    NAMED,
    PERMUTED,
    B,
    G,
    H,
    I,
    J,
    Matrix,
    MatrixClaim,
    U,
    V,
    X,
    Y,
    treats_classes_alike,
)
from ..logic.parameters import declarations
from ..logic.tables import s
from ..syntax.matrices import read_matrix_formula, read_matrix_statement
from ..syntax.sums import C, K, T, bind, cell, col, matrix_text, row, total
from .matrix_measure import vocabulary

a, b, c, d = NAMED


class Comparison(NamedTuple):
    """f(first) stands in the relation to f(second), where the hypotheses hold."""

    first: Matrix
    relation: str
    second: Matrix
    words: str  # what the two matrices are
    hypotheses: tuple[Term, ...] = ()

    def about(self, formula: Term, condition: Term) -> MatrixClaim:
        values = (self.first.put_in(formula), self.second.put_in(formula))
        conclusion, matrices = apply(self.relation, *values), (self.first, self.second)
        hypotheses = conjuncts(all_of(*self.hypotheses, *(matrix.put_in(condition) for matrix in matrices)))
        return MatrixClaim(conclusion, hypotheses, values, matrices, treats_classes_alike(formula, condition))


class MatrixProperty(NamedTuple):
    id: str
    words: str
    comparisons: tuple[Comparison, ...]

    def about(self, formula: Term, condition: Term = TRUE) -> list[MatrixClaim]:
        """`condition` binds both matrices."""
        return [one.about(formula, condition) for one in self.comparisons]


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


def selected(properties: Any, sets: Any) -> list[MatrixProperty]:
    """Each once, in the order asked for. With none asked for, all of them."""
    asked = (
        [properties]
        if isinstance(properties, str | MatrixProperty) or callable(properties)
        else properties or ()
    )
    if [name for name in ([sets] if isinstance(sets, str) else sets or ()) if name != "classes"]:
        raise InputError("The named sets of properties are of 2x2 tables. For K classes, leave --set out.")
    found = []
    for name in (
        x for one in asked for x in (one.split(",") if isinstance(one, str) else [getattr(one, "id", one)])
    ):
        if (id := "-".join(re.findall(r"[^\W_]+", str(name).lower()))) not in MATRIX_PROPERTIES:
            close = get_close_matches(id, MATRIX_PROPERTIES, 2, 0.5)
            hint = f" Did you mean {' or '.join(close)}?" if close else ""
            raise InputError(
                f"{str(name)[:60]!r} is not a property of measures on K classes.{hint}"
                " `stass properties --set classes` lists them."
            )
        found.append(MATRIX_PROPERTIES[id])
    return list(dict.fromkeys(found + list(_PROPERTIES) * (bool(sets) or not found)))


_SAME_ROWS = Matrix(cell(I, J, B), row(I), col(J, B), T)  # by the hypothesis of a ranking
_KINDS = {"diagonal": DIAGONAL, "independent": INDEPENDENT}


def _sides(*conditions: Term) -> tuple[Term, ...]:
    parts = subterms(*conditions, into=lambda t: t.op in ("and", "or"))
    return tuple(side for t in parts if t.op in SIGNS for side in t.args)


def condition_on(text: str | None) -> Term:
    """What the user assumes of every matrix. It is read as it will be saved."""
    if text is None:
        return TRUE
    conclusion, given = Stated.read(text).terms
    return conclusion if given is TRUE else any_of(negation(given), conclusion)


class Stated(NamedTuple):
    """A statement on one matrix, or that two measures rank alike. `saved` needs no catalogue to be read."""

    id: str
    saved: dict[str, Any]
    terms: tuple[Term, Term]  # the conclusion and its condition, or the two measures
    notes: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        kind = next(iter(self.saved))
        return (
            self.id + f" on {kind} matrices" * (kind in _KINDS)
            if kind != "same_ranking"
            else _RANKS.get(self.id, self.id)
        )

    @classmethod
    def from_saved(cls, kind: str, saved: Any) -> Stated:
        plain = vocabulary([], {})
        if kind != "same_ranking":
            label = saved + f", on {kind} matrices" * (kind in _KINDS)
            return cls(label, {kind: saved}, read_matrix_statement(saved, plain))
        if len(saved) != 2 or not all(isinstance(text, str) for text in saved):
            raise InputError("a ranking is of two formulas")
        f, g = (read_matrix_formula(text, plain).term for text in saved)
        return cls(f"{saved[0]} ranks as {saved[1]} does, given the row totals", {kind: saved}, (f, g))

    @classmethod
    def of(cls, conclusion: Term, id: str, kind: str = "statement", given: Term = TRUE) -> Stated:
        text = matrix_text(conclusion) + ("" if given is TRUE else f" if {matrix_text(given)}")
        return cls.from_saved(kind, text)._replace(id=id)

    @classmethod
    def ranking(cls, f: Term, g: Term, id: str) -> Stated:
        return cls.from_saved("same_ranking", [matrix_text(f), matrix_text(g)])._replace(id=id)

    @classmethod
    def read(
        cls,
        text: str,
        where: Any = None,
        params: Any = None,
        notation: str | None = None,
        undefined: Any = None,
    ) -> Stated:
        if undefined is not None:
            raise InputError(
                "On K classes, fill gaps inside the statement, as in macro(precision, undefined=0)."
            )
        notes: dict[str, None] = {}
        conclusion, given = read_matrix_statement(
            text, vocabulary(declarations(params), where or {}, notation, notes)
        )
        return cls.of(conclusion, " ".join(text.split()), given=given)._replace(notes=tuple(notes))

    def claim(self, condition: Term) -> MatrixClaim:
        is_symmetric = treats_classes_alike(*self.terms, condition)
        if "same_ranking" in self.saved:
            matrices: tuple[Matrix, ...] = (ANY, _SAME_ROWS)
            values = tuple(matrix.put_in(formula) for formula in self.terms for matrix in matrices)
            conclusion = apply("same", values[0] - values[1], values[2] - values[3])
            given = equal(row(I, B), row(I))
        else:
            matrices = (_KINDS.get(next(iter(self.saved)), ANY),)
            conclusion, given = map(matrices[0].put_in, self.terms)
            values = _sides(conclusion, given)
        hypotheses = conjuncts(all_of(given, *(matrix.put_in(condition) for matrix in matrices)))
        return MatrixClaim(conclusion, hypotheses, values, matrices, is_symmetric)


_RANKS = {"same-ranking": "f and g rank alike", "reversed-ranking": "f and g rank in reverse"}
