"""What a claim on confusion matrices means, and what it says of one number of classes.

A claim speaks of a few matrices, each written in terms of free ones, which hold any counts that their shape
allows. It may name distinct classes a, b, c, d. It is true at K if, for all such classes and counts, its
conclusion holds wherever its hypotheses do, each matrix has a case, and its `values` are defined.

    C, B   any K x K counts      U, V, X, Y   counts on the diagonal alone      G, H   counts off it alone

A hypothesis with the index I holds of every class. `permuted(i)` is class i under any one permutation.
A `Claim` on the space `Matrices` means its `MatrixClaim`, in which the measures are put in.
At one K the sums are written out, which gives an ordinary `Claim` for each choice of the named classes.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations, permutations, product
from typing import NamedTuple, NoReturn

from ..errors import InputError
from ..kernel.terms import (
    CACHED,
    FALSE,
    ONE,
    SIGNS,
    TRUE,
    UNDEFINED,
    ZERO,
    Term,
    all_of,
    apply,
    conjuncts,
    constant,
    defined,
    negation,
    num,
    substitute,
    subterms,
    var,
)
from ..syntax.cells import product_of, sum_of
from ..syntax.sums import BINDERS, COUNTS, C, K, cell, col, is_index, loose, row, total
from .claims import Claim
from .spaces import Space, space
from .statements import Statement, sides
from .tables import Table, s

MAX_CLASSES = 8  # in a claim about one K
I, J = var("#I"), var("#J")  # noqa: E741
NAMED = tuple(map(var, "abcd"))
OTHERS = tuple(map(var, "ijlh"))  # any further classes, in a proof for every K
CLASSES = (*NAMED, *OTHERS)
B, U, V, X, Y, G, H = map(var, "BUVXYGH")
# Whether each free matrix has counts on its diagonal, and off it.
SHAPES = {C: (True, True), B: (True, True), G: (False, True), H: (False, True)}
SHAPES |= dict.fromkeys((U, V, X, Y), (True, False))


def permuted(i: Term) -> Term:
    return Term("permuted", (i,))


def _folded(term: Term) -> Term:
    """What is settled by which classes are which. Different symbols are different classes."""
    op, args = term.op, term.args
    if op in ("==", "!=") and args[0] in CLASSES and args[1] in CLASSES:
        return TRUE if (args[0] is args[1]) == (op == "==") else FALSE
    if op in SIGNS and (gap := constant(args[0] - args[1])) is not None:
        return TRUE if (gap > 0) - (gap < 0) in SIGNS[op] else FALSE
    if op in ("and", "or"):
        return all_of(*args) if op == "and" else negation(all_of(*map(negation, args)))
    return args[1 if args[0] is TRUE else 2] if op == "if" and args[0] in (TRUE, FALSE) else term


@lru_cache(CACHED)
def placed(term: Term, index: Term, value: Term) -> Term:
    """The term with a class for an index, or a number for K."""
    if index not in loose(term):
        return term
    if term is index:
        return value
    return _folded(Term(term.op, tuple([placed(arg, index, value) for arg in term.args])))


class Matrix(NamedTuple):
    """Its cell (I, J), the sums of row I and of column J, and its total."""

    cell: Term
    row: Term
    col: Term
    total: Term

    @classmethod
    def free(cls, of: Term) -> Matrix:
        return cls(cell(I, J, of), row(I, of), col(J, of), total(of))

    def put_in(self, term: Term) -> Term:
        """A term on C, at this matrix."""
        counts = {}
        for t in subterms(term):
            if t.op in COUNTS and t.args[0] is C:
                at = dict(zip((J,) if t.op == "col" else (I, J), t.args[1:], strict=False))
                counts[t] = substitute(getattr(self, t.op), at)
                if not all(map(is_index, at.values())):  # a numbered class may be past K
                    within = all_of(*(x <= K for x in at.values() if not is_index(x)))
                    counts[t] = apply("if", within, counts[t], UNDEFINED)
        return substitute(term, counts)


@lru_cache(CACHED)
def can_be_reordered(term: Term, moved: frozenset[Term] = frozenset()) -> bool:
    """Whether the term keeps its value, and its gaps, when each `permuted(i)` becomes i.

    A sum may run through its classes in any order. So an index may be `moved` by the permutation, if it is
    used only under `permuted`, or is tested for equality with another that moves. Each summand may choose.
    """
    if term.op == "permuted":
        return term.args[0] in moved
    if term.op in ("==", "!=") and set(term.args) <= moved:
        return True
    if term.op not in BINDERS:
        return term not in moved and all(can_be_reordered(arg, moved) for arg in term.args)
    body, where, *indices = term.args
    chosen = (c for size in range(len(indices) + 1) for c in combinations(indices, size))
    choices = [moved.difference(indices).union(c) for c in chosen]
    parts = body.args if body.op == "add" and term.op in ("sum", "mean") else (body,)
    return all(any(can_be_reordered(x, c) and can_be_reordered(where, c) for c in choices) for x in parts)


PERMUTED = Matrix(cell(permuted(I), permuted(J)), row(permuted(I)), col(permuted(J)), total())


def treats_classes_alike(*terms: Term) -> bool:
    """Evidently: no class is singled out by its number."""
    return all(can_be_reordered(PERMUTED.put_in(term)) for term in terms)


class Placing(NamedTuple):
    """A number of classes, with the named ones and the permutation chosen among them."""

    size: int
    named: tuple[int, ...]
    permutation: tuple[int, ...] = ()


def count_name(of: Term, i: int, j: int) -> Term:
    return var(f"{of.value}{i}_{j}")


def cells_of(of: Term, size: int) -> list[tuple[int, int]]:
    return [(i, j) for i, j in product(range(1, size + 1), repeat=2) if SHAPES[of][i != j]]


def _extreme(op: str, pairs: list[tuple[Term, Term]]) -> Term:
    """Of the values whose conditions hold. One of them stands in for each that is left out."""
    some = reduce(lambda rest, pair: _folded(apply("if", *pair, rest)), reversed(pairs), UNDEFINED)
    values = [_folded(apply("if", where, value, some)) for where, value in pairs] or [UNDEFINED]
    return reduce(lambda x, y: apply(op, x, y), values)


@lru_cache(4 * CACHED)
def _written_out(term: Term, size: int, permutation: tuple[int, ...]) -> Term:
    if not term.args:
        return term
    if term.op in BINDERS:
        pairs = [(term.args[1], term.args[0])]
        for index in term.args[2:]:
            each = [num(i) for i in range(1, size + 1)]
            pairs = [(placed(where, index, i), placed(body, index, i)) for where, body in pairs for i in each]
        pairs = [
            (_written_out(where, size, permutation), _written_out(body, size, permutation))
            for where, body in pairs
            if where is not FALSE
        ]
        if term.op in ("least", "greatest"):
            return _extreme("min" if term.op == "least" else "max", pairs)
        parts = [_folded(apply("if", *pair, ONE if term.op == "prod" else ZERO)) for pair in pairs]
        whole = (product_of if term.op == "prod" else sum_of)(parts)
        taken = [_folded(apply("if", where, ONE, ZERO)) for where, _ in pairs]
        many = sum_of(taken) if set(taken) - {ONE} else num(len(taken))
        return whole / many if term.op == "mean" else whole
    args = [_written_out(arg, size, permutation) for arg in term.args]
    if term.op == "permuted":
        return num(permutation[args[0].value - 1]) if args[0].value <= size else args[0]
    if term.op not in COUNTS:
        return _folded(Term(term.op, tuple(args)))
    of, at = args[0], tuple(x.value for x in args[1:])
    if any(x > size for x in at):
        return UNDEFINED
    part = {"cell": slice(2), "row": slice(1), "col": slice(1, 2), "total": slice(0)}[term.op]
    return sum_of([count_name(of, *place) for place in cells_of(of, size) if place[part] == at])


def written_out(term: Term, placing: Placing, at: Mapping[Term, int] | None = None) -> Term:
    """The term in the variables for the cells."""
    for symbol, i in {K: placing.size, **dict(zip(NAMED, placing.named, strict=False)), **(at or {})}.items():
        term = placed(term, symbol, num(i))
    return _written_out(term, placing.size, placing.permutation)


@dataclass(frozen=True)
class Matrices(Space):
    """The matrices at which a statement calls its measures. One that calls none is in C, for the first."""

    matrices: tuple[Matrix, ...]
    words: str = ""  # what they are
    classes: int | None = None

    kind, names, scales, blocks, tables = "matrices", (), (), (), {}
    __reduce__ = object.__reduce__  # type: ignore[assignment]

    def is_table(self, table: Table) -> NoReturn:
        raise InputError("A property of measures on K classes cannot be asked of one on 2x2 tables.")


class MatrixClaim(NamedTuple):
    conclusion: Term
    hypotheses: tuple[Term, ...]
    values: tuple[Term, ...]
    matrices: tuple[Matrix, ...]
    is_symmetric: bool  # its formulas treat classes alike, so any choice of the named ones is as good

    @staticmethod
    @lru_cache(256)
    def of(claim: Claim) -> MatrixClaim:
        """The claim's condition binds every matrix."""
        statement, space = claim.statement, claim.statement.within
        assert isinstance(space, Matrices)
        parts = (statement.conclusion, *statement.hypotheses)
        values = {call: Matrix(*call.args).put_in(claim.formula(call)) for call in statement.calls}
        conclusion, *given = (substitute(x, values) if values else space.matrices[0].put_in(x) for x in parts)
        return MatrixClaim(
            conclusion,
            conjuncts(all_of(*given, *(matrix.put_in(claim.condition) for matrix in space.matrices))),
            tuple(values.values()) or sides(conclusion, *given),
            space.matrices,
            treats_classes_alike(*(claim.formulas if values else parts), claim.condition),
        )

    @property
    def variables(self) -> frozenset[Term]:
        parts = (self.conclusion, *self.hypotheses, *(x for matrix in self.matrices for x in matrix))
        return frozenset().union(*map(loose, parts))

    @property
    def named(self) -> tuple[Term, ...]:
        """Always the first few of NAMED."""
        return tuple(x for x in NAMED if x in self.variables)

    @property
    def free(self) -> list[Term]:
        return [of for of in SHAPES if of in self.variables]

    @property
    def is_permuted(self) -> bool:
        return any(t.op == "permuted" for matrix in self.matrices for t in subterms(matrix.cell))

    def placings(self, size: int) -> Iterator[Placing]:
        """Enough to cover the claim at this K. There are none if it names more classes than that."""
        classes = range(1, size + 1)
        for named in permutations(classes, len(self.named)):
            for order in permutations(classes) if self.is_permuted else [()]:
                if order != tuple(classes):
                    yield Placing(size, named, order)
            if self.is_symmetric:
                return

    def at(self, placing: Placing) -> Claim:
        return _at(self, placing)

    def rows(self, placing: Placing) -> list[list[list[Term]]]:
        classes = range(1, placing.size + 1)
        return [
            [[written_out(matrix.cell, placing, {I: i, J: j}) for j in classes] for i in classes]
            for matrix in self.matrices
        ]


@lru_cache(512)
def _at(claim: MatrixClaim, placing: Placing) -> Claim:
    size = placing.size
    given = (*claim.hypotheses, *(matrix.total > 0 for matrix in claim.matrices))
    each = dict.fromkeys(written_out(h, placing, {I: i}) for h in given for i in range(1, size + 1))
    hypotheses = all_of(*(defined(written_out(value, placing)) for value in claim.values), *each)
    names = tuple(count_name(of, *place).value for of in claim.free for place in cells_of(of, size))
    within = space("counts", names, (s,) if s in claim.variables else ())
    return Claim(Statement(written_out(claim.conclusion, placing), conjuncts(hypotheses), within, ()), ())
