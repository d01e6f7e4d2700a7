"""A measure on confusion matrices of K classes, and which texts are such measures."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cache
from typing import Any, NoReturn

from ..errors import InputError
from ..kernel.terms import (
    TRUE,
    M,
    N,
    Operand,
    Rational,
    Term,
    apply,
    as_term,
    equal,
    m,
    n,
    substitute,
    subterms,
)
from ..logic.parameters import Declaration, Params, declarations, number, settled
from ..logic.points import table_of
from ..syntax.limits import MAX_LENGTH
from ..syntax.literal import is_literal
from ..syntax.matrices import Vocabulary, read_matrix_formula, speaks_of_a_matrix
from ..syntax.naming import key
from ..syntax.sums import BINDERS, matrix_latex, matrix_text
from . import catalogue
from .axioms import NAMED
from .matrix_catalogue import published
from .measure import PAST_LIMITS, Measure, fixed, with_own
from .properties import as_id

NOTATION = "matrix"
ORIENTATION = "C[i,j] counts the cases of true class i that are predicted as j: rows are true classes."


def is_on_matrices(source: Any, own: Container[str] | None = None) -> bool:
    """Whether a measure can only be about K classes. A statement comes with its `own` names."""
    if not isinstance(source, str) or is_literal():
        return isinstance(source, MatrixMeasure)
    text = source[: 2 * MAX_LENGTH]
    # A title, or a name after where, is the user's own.
    head, _, tail = text.partition("where") if own is not None else ("", "", text)
    titles = re.findall(r"(\w{3,99})[}\s]{0,9}(?:\([^()]{0,99}\)\s{0,9})?(?::?=|<-|\\coloneqq)", tail)
    words = {
        x
        for x in re.findall(r"\b[A-Za-z]\w{2,}", head + " " + tail)
        if x.strip("ABCD") and x not in (own or ())
    }
    names = (text.strip(), *words.difference(titles))
    return speaks_of_a_matrix(text) or any(published(name, shared=False) for name in names)


def is_asked_of_matrices(
    sources: Iterable[Any], classes: Any, asked: Any = None, notation: Any = None
) -> bool:
    """Whether a question is about K classes. For a name such as accuracy, the properties may say."""
    if classes is not None or notation == NOTATION or any(map(is_on_matrices, sources)):
        return True
    items = asked if isinstance(asked, list | tuple) else [asked]
    ids = {as_id(name) for item in items if isinstance(item, str) for name in item.split(",")}
    if not (others := ids - NAMED.keys()):
        return False
    from .matrix_properties import MATRIX_PROPERTIES

    return not others.isdisjoint(MATRIX_PROPERTIES)


@cache
def _catalogued(entry: catalogue.Entry) -> Term:
    return read_matrix_formula(entry.formula, vocabulary([], {})).term


def vocabulary(
    declared: list[Declaration], where: Mapping[str, Any], notation: str | None = None, notes: Any = None
) -> Vocabulary:
    """`where` gives names to measures of either kind. `notes` gathers what other names were taken for."""
    values, _ = settled(declared)
    if free := [d for d in declared if not d.variables <= values.keys()]:
        name = free[0].names[0]
        raise InputError(f'On K classes a parameter needs a value, as in --param "{name}=1/2".')
    inner = None if notation == NOTATION else notation
    own = {key(name): source for name, source in where.items()}
    numbers = {key(v.value[1:]): value for v, value in values.items()}

    def binary(text: str, filler: str | None) -> Term:
        return fixed(with_own(own.get(key(text), text), inner, declared, filler)[0]).term

    def named(word: str) -> Term | None:
        if key(word) in own and (is_on_matrices(source := own[key(word)]) or published(str(source))):
            return MatrixMeasure(source, notation, params=[d.text for d in declared]).formula
        if key(word) in numbers or key(word) in own or (entry := published(word)) is None:
            return numbers.get(key(word))
        if notes is not None:
            notes[f"{word} is {'' if entry.id == word else f'{entry.id}: '}{entry.formula}."] = None
        return _catalogued(entry)

    return Vocabulary(binary, named)


def two_classes(cells: Mapping[str, Any]) -> list[list[Rational]]:
    """A table's matrix, with the positive class first."""
    table = table_of(cells, whole=True)
    return [[table[m], table[M] - table[m]], [table[n], table[N] - table[n]]]


def _where_defined(term: Term) -> Term:
    """A sum has a value if no term of it lacks one."""
    from ..logic.summation import has_value

    gaps = {}
    for t in subterms(term, into=lambda t: t.op not in BINDERS):
        if t.op in BINDERS:
            body, where, *indices = t.args
            term_has_value = _where_defined(apply("if", where, body, 0))
            count = Term("sum", (apply("if", term_has_value, 0, 1), TRUE, *indices))
            some = Term("sum", (apply("if", where, 1, 0), TRUE, *indices))
            inner = 1 if where is TRUE or t.op in ("sum", "prod") else 1 / some
            is_total = term_has_value is TRUE and inner == 1
            gaps[t] = (
                t if is_total else apply("if", equal(count, 0), t + 0 * as_term(inner), Term("undefined"))
            )
    return has_value(substitute(term, gaps))


class MatrixMeasure(Measure):
    """A partial real function of a K x K matrix of counts, whose rows are the true classes.

    `Measure` gives one for a formula such as "macro(f1)" or "sum(C[i,i] for i)/T", and for its name.
    """

    topic = "classes"
    formula: Term
    typed: Term  # the same, without the value for its gaps

    def __init__(
        self,
        source: Any,
        notation: str | None = None,
        *,
        params: Params = None,
        undefined: Any = None,
        name: str | None = None,
    ) -> None:
        notes: dict[str, None] = {}
        if isinstance(source, MatrixMeasure):
            saved, notes = source.to_dict(), dict.fromkeys(source.notes)
            source, name, notation = saved["formula"], name or saved["name"], NOTATION
            undefined = saved["undefined"] if undefined is None else undefined
        elif isinstance(source, Measure):  # its name may stand for a measure on K classes too
            source = vars(source).get("_asked_for") or str(source)
        if not isinstance(source, str):
            raise InputError(f"a measure on K classes is text or a name, not {type(source).__name__}")
        if entry := published(source.strip()):
            source, name = entry.formula, name or entry.id
        elif notation != NOTATION and not is_on_matrices(source) and catalogue.meanings(source):
            kinds = ", ".join(f"{kind}({source})" for kind in ("macro", "weighted"))
            raise InputError(
                f"{source} is a measure on 2x2 tables. For K classes, write {kinds} or micro({source})."
            )
        reading = read_matrix_formula(source, vocabulary(declarations(params), {}, notation, notes))
        formula = typed = reading.term
        if reading.has_names:  # through text, so that a saved result names the very term that was checked
            formula = typed = read_matrix_formula(source := matrix_text(typed), vocabulary([], {})).term
        if undefined is not None:
            filler = number(undefined := str(undefined).strip(), "the value where a measure is undefined")
            formula = (
                formula if (test := _where_defined(formula)) is TRUE else apply("if", test, formula, filler)
            )
        recipe = {"formula": source, "notation": NOTATION, "params": (), "undefined": undefined}
        vars(self).update(formula=formula, name=name or reading.name, notes=(*notes, *reading.notes))
        vars(self).update(_recipe=recipe, typed=typed)
        vars(self).update(notation="confusion", parameters=(), ranges=TRUE, is_distance=False, _derived=False)

    @property
    def term(self) -> NoReturn:  # type: ignore[override]
        raise InputError(
            f"{self.name or self} is a measure on K classes, and this takes one on 2x2 tables. For K classes"
            " there are check, prove, compare, identify, edges, table, latex and eval."
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MatrixMeasure) and self.formula is other.formula

    def __hash__(self) -> int:
        return hash(self.formula)

    def __str__(self) -> str:
        return matrix_text(self.typed)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {matrix_latex(self.typed)}$"

    def value(self, matrix: Any) -> Operand | None:
        """The exact value, as the kernel holds it."""
        from ..kernel.exact import Undecided
        from .matrix_counts import counts_of
        from .matrix_values import AtMatrix

        try:
            at = AtMatrix(counts_of(matrix))
            return at.value(self.formula) if at.total else None
        except Undecided:
            raise InputError(PAST_LIMITS) from None

    def at(self, *unnamed: Any, **table: Any) -> Any:
        """The exact sympy number at `matrix=rows`, whose rows are the true classes; None where undefined.

        tp, fp, fn and tn give the matrix of two classes, with the positive one first.
        """
        from sympy import evaluate

        from ..syntax.symbols import to_sympy
        from .matrix_values import is_long

        if not unnamed and "matrix" not in table:
            table = {"matrix": two_classes(table)}
        if unnamed or table.keys() != {"matrix"}:
            raise InputError(
                "give the matrix by name, with true classes as rows: f.at(matrix=[[7, 2], [3, 5]])"
            )
        if (value := self.value(table["matrix"])) is None:
            return None
        with evaluate(not is_long(value)):  # sympy would factor each root and sort each sum
            return to_sympy(as_term(value))

    def __call__(self, matrix: Any) -> Any:  # type: ignore[override]
        return self.at(matrix=matrix)

    def __neg__(self) -> Measure:
        return MatrixMeasure(matrix_text(-self.formula), NOTATION)

    def __abs__(self) -> Measure:
        return MatrixMeasure(matrix_text(apply("abs", self.formula)), NOTATION)


def combined(first: Any, second: Any, operation: Callable[[Term, Term], Term]) -> MatrixMeasure:
    terms = (
        MatrixMeasure(x).formula if isinstance(x, Measure) else number(x, "a constant")
        for x in (first, second)
    )
    return MatrixMeasure(matrix_text(operation(*terms)), NOTATION)
