"""Proofs for every number of classes. The kernel does all the algebra; this file adds the rules of sums.

A proof is a list of lines, and each adds a fact. Fix any K, named classes and counts that make an instance of
the claim. A fact *at depth d* is then true, and so defined, however the first d of the symbols i, j, l, h
stand for further classes, all different. There may be none to choose, so no fact moves to a lesser depth.

Here a sum always has a value: a summand with none counts as 0. A product, least or greatest passes over
such terms too, and is any number if none is left. So is a count whose subscripts are not classes. Where a
formula has a value as typed, it has that here.

    deduce      from some facts, by the kernel, with each sum as an unknown number
    add_up      a comparison of summands at each class gives that of their sums
    compare     the same for two products, two least or two greatest terms
    bound       no term is below the least, or above the greatest
    evaluate    a sum of equal terms, or one that is a margin
    exchange    two sums in either order
    reorder     a sum through the classes in another order

For the kernel, the classes that a line does not mention are merged into one. That leaves a small matrix of
whole numbers, of which each cell, margin and total in the line is a sum. So a fact on one class is a lemma
on a 2x2 table, whatever K is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from ..kernel.rules import Rejected, Sequent, Step
from ..kernel.terms import (
    CACHED,
    ONE,
    SIGNS,
    TRUE,
    ZERO,
    Term,
    all_of,
    apply,
    conjuncts,
    defined,
    equal,
    substitute,
    subterms,
    unequal,
    var,
)
from ..kernel.theorems import Theorem
from ..syntax.cells import sum_of
from ..syntax.sums import BINDERS, COUNTS, K, is_index, loose, margin
from .matrices import CLASSES, OTHERS, SHAPES, I, MatrixClaim, can_be_reordered, placed
from .tables import s

Terms = tuple[Term, ...]


class Line(NamedTuple):
    rule: str
    depth: int
    subject: Term
    given: Terms = ()  # for deduce, the facts used; for add_up, the classes set apart; for bound, its class
    opaque: Terms = ()  # for deduce, more terms to take as unknown numbers
    proof: Step | None = None


def _require(truth: bool, what: str) -> None:
    if not truth:
        raise Rejected(f"cannot see that {what}")


def over(op: str, index: Term, body: Term) -> Term:
    return Term(op, (body, TRUE, index))


def is_plain(term: Term) -> bool:
    """Whether it runs one index over all the classes."""
    return term.op in BINDERS and term.op != "mean" and term.args[1] is TRUE and len(term.args) == 3


@lru_cache(CACHED)
def plain(term: Term) -> Term:
    """The same term with one index to a sum, and no mean. A filter becomes a choice of 0, or of 1."""
    args = tuple(map(plain, term.args))
    if term.op not in BINDERS:
        return Term(term.op, args) if args else term
    body, where, *indices = args

    def nested(op: str, inner: Term) -> Term:
        inner = inner if where is TRUE else apply("if", where, inner, ONE if op == "prod" else ZERO)
        for index in reversed(indices):
            inner = over(op, index, inner)
        return inner

    if term.op == "mean":
        return nested("sum", body) / (K if where is TRUE and not indices[1:] else nested("sum", ONE))
    return nested(term.op, body) if where is TRUE or term.op in ("sum", "prod") else Term(term.op, args)


def outside(*terms: Term) -> Iterator[Term]:
    """The subterms that are in no sum."""
    return subterms(*terms, into=lambda t: t.op not in BINDERS and t.op not in COUNTS)


def sums_in(*terms: Term) -> list[Term]:
    """Products and the like are counted among them."""
    return [t for t in outside(*terms) if t.op in BINDERS]


@lru_cache(CACHED)
def has_value(term: Term) -> Term:
    """`defined`, where every sum and every count has a value, whatever is inside it."""
    names = {t: var(f"sum {i}") for i, t in enumerate(outside(term)) if t.op in (*BINDERS, *COUNTS)}
    return substitute(defined(substitute(term, names)), {name: t for t, name in names.items()})


def term_at(binder: Term, x: Term) -> Term:
    return placed(binder.args[0], binder.args[2], x)


def summand(combination: Term, x: Term, kind: str = "sum") -> Term:
    """Of a sum, 0, or a sum of multiples of sums, each with its coefficient first."""
    op, args = combination.op, combination.args
    if op == "add":
        return Term(op, tuple(summand(part, x, kind) for part in args))
    if op == "mul":
        return Term(op, (*args[:-1], summand(args[-1], x, kind)))
    _require(combination is ZERO or (op == kind and is_plain(combination)), "this is a multiple of a sum")
    return ZERO if combination is ZERO else term_at(combination, x)


def known_value(binder: Term) -> Term | None:
    """If its terms are all the same, or add up to a margin."""
    body, _, index = binder.args
    if index not in loose(body):
        is_power = binder.op == "prod" and body not in (ZERO, ONE)
        return K * body if binder.op == "sum" else body**K if is_power else body
    is_of_classes = all(x is index or x in CLASSES for x in body.args[1:])
    return margin(body, (index,)) if binder.op == "sum" and is_of_classes else None


def _in_blocks(counts: list[Term]) -> tuple[dict[Term, Term], Terms]:
    """Each count as a sum of variables, one for all the cells that are in just the same counts."""
    _require(all(t.args[0] in SHAPES and set(t.args[1:]) <= set(CLASSES) for t in counts), "these are counts")
    classes = [*dict.fromkeys(x for t in counts for x in t.args[1:]), None]  # None is all the others
    blocks: dict[Terms, Term] = {}
    for of, i, j in product(dict.fromkeys(t.args[0] for t in counts), classes, classes):
        at = {"cell": (of, i, j), "row": (of, i), "col": (of, j), "total": (of,)}
        if (i is j is None or SHAPES[of][i is not j]) and (
            within := tuple(t for t in counts if t.args == at[t.op])
        ):
            blocks.setdefault(within, var(f"x{len(blocks)}"))
    sums = {t: sum_of([x for within, x in blocks.items() if t in within]) for t in counts}
    return sums, tuple(blocks.values())


def abstraction(given: Iterable[Term], opaque: Terms) -> Callable[[Term], Term]:
    """Puts variables for sums and opaque terms. A sum that is given to equal a term becomes that term."""
    equals = {h.args[0]: h.args[1] for h in given if h.op == "==" and h.args[0].op in BINDERS}
    done: dict[Term, Term] = {}
    unknowns: list[Term] = []

    def abstract(t: Term) -> Term:
        if t not in done:
            if t in opaque or (t.op in BINDERS and t not in equals):
                unknowns.append(t)
                done[t] = var(f"y{len(unknowns)}")
            elif t in equals:
                done[t] = abstract(equals[t])
            else:
                done[t] = Term(t.op, tuple(map(abstract, t.args))) if t.args and t.op not in COUNTS else t
        return done[t]

    return abstract


@lru_cache(1024)
def sequent(classes: int, fact: Term, given: Terms, opaque: Terms) -> Sequent:
    """That the fact is true where the given ones are, among at least so many classes."""
    parts = Term("list", tuple(map(abstraction(given, opaque), (fact, *given))))
    counts, blocks = _in_blocks([t for t in outside(parts) if t.op in COUNTS])
    # K and s are written from their least values up, so that signs can be read off coefficients.
    parts = substitute(parts, counts | {K: K + max(classes, 2), s: s + 1})
    _require(all(t.op != "permuted" for t in subterms(parts)), "no class is permuted")
    goal, *hypotheses = parts.args
    numbers = [x for x in CLASSES if x in parts.free]
    whole = (*blocks, *(x for x in (K, s) if x in parts.free), *numbers)
    is_trivial = [h.op == "==" and h.args[0] is h.args[1] for h in hypotheses]
    claim = Sequent(whole, frozenset(whole), (), TRUE).given(
        *(unequal(*pair) for pair in combinations(numbers, 2)),
        *map(defined, hypotheses),
        *(h for h, trivial in zip(hypotheses, is_trivial, strict=True) if not trivial),
    )
    return claim.show(all_of(*(c for c in conjuncts(defined(goal)) if c not in claim.hypotheses), goal))


class Facts:
    """What is known of a claim's instances, with the least depth at which each fact is known."""

    def __init__(self, claim: MatrixClaim) -> None:
        self.named, self.values, self.goal = claim.named, claim.values, plain(claim.conclusion)
        self.known: dict[Term, int] = {}
        for h in map(plain, (*claim.hypotheses, *(matrix.total > 0 for matrix in claim.matrices))):
            for x, depth in self.each(0) if I in loose(h) else [(I, 0)]:
                self.learn(placed(h, I, x), depth)
        for value in claim.values:
            self._is_defined(plain(value), 0)

    def classes(self, depth: int) -> Terms:
        return (*self.named, *OTHERS[:depth])

    def each(self, depth: int) -> list[tuple[Term, int]]:
        """A symbol for every class: the classes in hand, and then any other, one level deeper."""
        return [*((x, depth) for x in self.classes(depth)), (OTHERS[depth], depth + 1)]

    def _is_defined(self, term: Term, depth: int) -> None:
        """It has a value as typed. Then so has each term of each sum that is in no branch."""
        self.learn(has_value(term), depth)
        for t in subterms(term, into=lambda t: t.op not in (*BINDERS, "if", "and", "or")):
            for x, deeper in self.each(depth) if is_plain(t) else ():
                self._is_defined(term_at(t, x), deeper)

    def learn(self, fact: Term, depth: int) -> Term:
        for part in (*conjuncts(has_value(fact)), *conjuncts(fact)):
            self.known[part] = min(depth, self.known.get(part, depth))
        return fact

    def holds(self, fact: Term, depth: int) -> bool:
        if fact.op in ("==", ">=") and fact.args[0] is fact.args[1] and fact not in self.known:
            fact = has_value(fact.args[0])
        return all(self.known.get(part, depth + 1) <= depth for part in conjuncts(fact))

    def take(self, line: Line) -> Term:
        """Check a line, and return the fact that it adds."""
        _require(
            0 <= line.depth <= len(OTHERS) - (line.rule != "deduce"), "there are symbols for the classes"
        )
        terms, allowed = (line.subject, *line.given, *line.opaque), {K, s, *SHAPES, *self.classes(line.depth)}
        _require(all(loose(t) <= allowed for t in terms), "the line speaks of the classes in hand")
        indices = (x for t in subterms(*terms) if t.op in BINDERS for x in t.args[2:])
        _require(all(map(is_index, indices)), "each sum binds an index")
        _require(line.rule not in ("add_up", "compare") or line.subject.op in SIGNS, "it is a comparison")
        return self.learn(RULES[line.rule](self, line), line.depth)

    def deduce(self, line: Line) -> Term:
        """An opaque term must have a value, or the kernel's fact would not be defined."""
        needs = (*line.given, *map(has_value, line.opaque))
        _require(all(self.holds(fact, line.depth) for fact in needs), "the facts used are known")
        claim = sequent(len(self.classes(line.depth)), line.subject, line.given, line.opaque)
        _require(line.proof is not None and not Theorem(claim, line.proof).assumed, "the kernel proves it")
        return line.subject

    def add_up(self, line: Line) -> Term:
        """Classes that are set apart need no comparison: their differences are added to the right side.

        They may be all the classes, so the comparison of the others cannot then make it strict.
        """
        relation, sides, apart = line.subject.op, line.subject.args, line.given
        _require(relation in ("==", ">=") or (relation == ">" and not apart), "it is a comparison")
        gaps = []
        for x, depth in self.each(line.depth):
            there = Term(relation, tuple(summand(side, x) for side in sides))
            is_apart = x in apart and depth == line.depth
            _require(self.holds(has_value(there) if is_apart else there, depth), "the summands compare")
            gaps += [there.args[0] - there.args[1]] * is_apart
        return apply(relation, sides[0], sum_of([sides[1], *gaps]))

    def exchange(self, line: Line) -> Term:
        outer = line.subject
        _require(outer.op == "sum" and is_plain(outer), "it is a sum")
        _require(outer.args[0].op == "sum" and is_plain(inner := outer.args[0]), "it is a sum of sums")
        i, j = outer.args[2], inner.args[2]
        return equal(outer, over("sum", i, over("sum", j, substitute(inner.args[0], {i: j, j: i}))))

    def compare(self, line: Line) -> Term:
        """Products keep their order only if no factor is negative.

        A least or greatest term may have a coefficient, which must not be negative. For >, one strict class
        is enough for products of positive factors; and for a constant above a least or below a greatest.
        """
        relation, (left, right) = line.subject.op, line.subject.args
        op, scale = left.op, right.args[:1] if right.op == "mul" and len(right.args) == 2 else ()
        _require(relation in ("==", ">=", ">") and is_plain(left) and op != "sum", "it is a comparison")
        _require(is_plain(right.args[1] if scale and op != "prod" else right), "the two are of one kind")
        pairs = [(term_at(left, x), summand(right, x, op), depth) for x, depth in self.each(line.depth)]
        needs = [(equal(a, b) if relation == "==" else a >= b, depth) for a, b, depth in pairs]
        needs += [(coefficient >= 0, line.depth) for coefficient in scale]
        if op == "prod" and relation != "==":
            needs += [(all_of(b >= 0, a > 0 if relation == ">" else TRUE), depth) for a, b, depth in pairs]
        _require(all(self.holds(*need) for need in needs), "the terms compare")
        if relation == ">":
            level = right if op == "greatest" else left
            is_level = not scale and level.args[2] not in loose(level.args[0])
            _require(op == "prod" or is_level, "one side is a constant")
            _require(any(self.holds(a > b, depth) for a, b, depth in pairs[:-1]), "one class is strict")
        return line.subject

    def bound(self, line: Line) -> Term:
        binder, is_in_hand = line.subject, len(line.given) == 1 and line.given[0] in self.classes(line.depth)
        _require(binder.op in ("least", "greatest") and is_plain(binder) and is_in_hand, "it is a bound")
        _require(
            self.holds(has_value(term := term_at(binder, line.given[0])), line.depth), "the term has a value"
        )
        return term >= binder if binder.op == "least" else binder >= term

    def evaluate(self, line: Line) -> Term:
        if not is_plain(line.subject) or (value := known_value(line.subject)) is None:
            raise Rejected("cannot see what the sum comes to")
        _require(self.holds(has_value(value), line.depth), "the terms have a value")
        return equal(line.subject, value)

    def reorder(self, line: Line) -> Term:
        """Only of a term that has a value as typed: else the summands that count as 0 might change."""
        term = line.subject
        _require(term in map(plain, filter(can_be_reordered, self.values)), "the order is immaterial")
        moved = {t: t.args[0] for t in subterms(term) if t.op == "permuted"}
        return equal(substitute(term, moved), term)


RULES: dict[str, Callable[[Facts, Line], Term]] = {
    rule.__name__: rule
    for rule in (
        Facts.deduce,
        Facts.add_up,
        Facts.compare,
        Facts.bound,
        Facts.evaluate,
        Facts.exchange,
        Facts.reorder,
    )
}


class GeneralTheorem:
    """A claim that is proved for every K. Making one checks each line, and raises `Rejected` if one fails."""

    def __init__(self, claim: MatrixClaim, lines: Iterable[Line]) -> None:
        facts = Facts(claim)
        self.claim, self.lines = claim, tuple(lines)
        self.facts = tuple(map(facts.take, self.lines))
        _require(facts.holds(facts.goal, 0), "the lines reach the conclusion")
