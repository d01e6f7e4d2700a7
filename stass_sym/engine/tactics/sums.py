"""The search for a proof for every number of classes. `logic/summation.py` checks each line as it is found.

First each sum is worked out if it can be, or written by an earlier sum with the named classes set apart.
A comparison that is linear in the sums is then proved class by class, each time as a lemma on a small table.
For any other, the signs of its linear parts are proved so, and the kernel is asked to finish from those.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import chain, combinations, permutations

from ...kernel.calculus import derivative
from ...kernel.exact import Evaluation, Undecided, sign
from ...kernel.normal import Algebra, TooLarge, term_of
from ...kernel.rules import Rejected, Sequent, Step
from ...kernel.terms import ONE, SIGNS, TRUE, ZERO, Term, conjuncts, equal, num, substitute, subterms, var
from ...kernel.theorems import Theorem
from ...logic.matrices import CLASSES, OTHERS, SHAPES, MatrixClaim
from ...logic.summation import (
    Facts,
    GeneralTheorem,
    Line,
    Terms,
    has_value,
    is_plain,
    outside,
    over,
    sequent,
    summand,
    sums_in,
    term_at,
)
from ...syntax.cells import sum_of
from ...syntax.sums import BINDERS, COUNTS, K, cell, col, loose, row, total
from ..budget import Clock
from .samples import samples
from .search import Search, Untrue

MAX_VARIABLES = 16  # of one lemma
STEPS, MORE_STEPS = 24, 70  # for a fact that may help, and for one that is needed
INDEX = var("#0")
Lemmas = dict[Sequent, Step | int]
_FAILURES = (TooLarge, Undecided, Rejected, RecursionError, Untrue)
_TYPICAL = {"cell": 11, "row": 101, "col": 131, "total": 1009}


class _Guess(Algebra):
    """Normal forms of terms in counts and sums, as they are at one typical matrix. They only suggest."""

    def __init__(self) -> None:
        super().__init__()
        self.names: dict[Term, Term] = {}
        self.point = Evaluation({})

    def weak_sign(self, term: Term) -> int:
        return 1 if (value := self.point.value(term)) is None else sign(value) or 1

    def decide(self, condition: Term) -> bool | None:
        return self.point.truth(condition)

    def name(self, part: Term) -> Term:
        if part.op in COUNTS and part.op != "total":  # as the shape of the matrix allows
            of, i, j = part.args[0], part.args[1], part.args[-1]
            if part.op == "cell" and not SHAPES[of][i is not j]:
                return ZERO
            part = part if SHAPES[of][True] else row(i, of)
        if part not in self.names:
            self.names[part] = var(f"g{len(self.names)}")
            self.point.known[self.names[part]] = _TYPICAL.get(part.op, 7) + Fraction(len(self.names), 64)
        return self.names[part]

    def flat(self, term: Term) -> Term:
        return substitute(
            term, {t: self.name(t) for t in outside(term) if t.op in (*COUNTS, *BINDERS, "var")}
        )

    def tidy(self, term: Term, by: Term | None = None) -> Term:
        """The term, or its derivative by a count or a sum."""
        flat = self.flat(term)
        flat = flat if by is None else derivative(term_of(self.form(flat)), {self.name(by): ONE})
        return substitute(term_of(self.form(flat)), {name: part for part, name in self.names.items()})

    def linear(self, term: Term, parts: Iterable[Term]) -> tuple[dict[Term, Term], Term]:
        """The slope by each part, and what is left of the term."""
        slopes = {part: slope for part in parts if (slope := self.tidy(term, part)) is not ZERO}
        return slopes, self.tidy(term - sum_of([slope * part for part, slope in slopes.items()]))


def _is_linear(term: Term) -> bool:
    varying = [arg for arg in term.args if sums_in(arg)]
    if term.op in BINDERS or not varying:
        return True
    is_scaled = (
        term.op in ("mul", "div") and len(varying) == 1 and (term.op == "mul" or not sums_in(term.args[1]))
    )
    return (is_scaled or term.op in ("add", "neg")) and all(map(_is_linear, varying))


def _linear_parts(*terms: Term) -> list[Term]:
    return [t for t in subterms(*terms, into=lambda t: not _is_linear(t)) if _is_linear(t) and sums_in(t)]


@lru_cache(4096)
def _symbols(term: Term) -> frozenset[Term]:
    """The sums, classes and matrices that a term brings into a lemma."""
    parts = list(outside(term))
    own = (t.args if t.op in COUNTS else (t,) for t in parts if t.op in (*COUNTS, *BINDERS) or t in CLASSES)
    return frozenset(chain.from_iterable(own))


def _gap(comparison: Term) -> tuple[Term, str]:
    """The greater side less the other, and how that compares with 0."""
    a, b = comparison.args[:: -1 if "<" in comparison.op else 1]
    return a if b is ZERO else a - b, comparison.op.replace("<", ">")


def _multiple(coefficient: Term, of: Term) -> Term:
    return of if coefficient is ONE else coefficient * of


class _Prover(Facts):
    def __init__(self, claim: MatrixClaim, clock: Clock, lemmas: Lemmas) -> None:
        super().__init__(claim)
        self.clock, self.lemmas, self.guess = clock, lemmas, _Guess()
        self.assumed = dict(self.known)  # and then the signs of sums, which any lemma may use
        self.exact: dict[Term, Term] = {}  # what sums equal
        self.corrected: dict[Term, Term] = {}  # the same, with terms for the named classes
        self.earlier: dict[Term, int] = {}  # sums that stay as they are, and their depths
        self.lines: list[tuple[Line, Term, list[Term]]] = []  # with what each adds and what it uses
        self.met: set[Term] = set()
        self.asked: list[Term] = []
        self.lift = cache(self._lift)

    def holds(self, fact: Term, depth: int) -> bool:
        self.asked += (*conjuncts(fact), *conjuncts(has_value(fact)))
        return super().holds(fact, depth)

    def take(self, line: Line) -> Term:
        self.clock.tick()
        self.asked = []
        self.lines.append((line, fact := super().take(line), self.asked[:]))
        return fact

    def needed(self, at_first: Mapping[Term, int]) -> list[Line]:
        """The lines that the conclusion rests on."""
        wanted, kept = {*conjuncts(self.goal), *conjuncts(has_value(self.goal))}, []
        for line, fact, used in reversed(self.lines):
            adds = (*conjuncts(fact), *conjuncts(has_value(fact)))
            if any(x in wanted and at_first.get(x, 9) > line.depth == self.known[x] for x in adds):
                kept.append(line)
                wanted.update(used)
        return kept[::-1]

    def by_kernel(self, claim: Sequent, steps: int) -> Step | None:
        """`lemmas` keeps each proof, or the steps with which none was found."""
        if isinstance(found := self.lemmas.get(claim, -1), int) and found < steps:
            found = steps
            if len(claim.nonnegative) <= MAX_VARIABLES:
                found = self.searched(claim, steps) or steps
            self.lemmas[claim] = found
        return None if isinstance(found, int) else found

    def searched(self, claim: Sequent, steps: int) -> Step | None:
        with suppress(*_FAILURES):
            if proof := Search(self.clock, 0).evident(claim):
                return proof
            if not steps or samples(claim).refuting(claim.goal) is not None:
                return None
        for wider in (claim._replace(whole=frozenset()), claim) if steps else ():
            with suppress(*_FAILURES):
                if proof := Search(self.clock, steps).prove(wider):
                    return Theorem(claim, proof).proof
        return None

    def rewritten(self, term: Term, corrected: bool = False) -> tuple[Term, Terms]:
        """The term without the sums that equal something else, and those equations."""
        used: dict[Term, None] = {}
        equals = self.exact | self.corrected if corrected else self.exact

        def written(t: Term) -> Term:
            own = {x: equals[x] for x in sums_in(t) if x in equals}
            used.update({equal(*pair): None for pair in own.items()})
            return substitute(t, {x: written(own[x]) if x in own else x for x in sums_in(t)}) if own else t

        return written(term), tuple(used)

    def leaf(
        self,
        fact: Term,
        depth: int,
        extra: Terms = (),
        opaque: Terms = (),
        corrected: bool = False,
        steps: int = STEPS,
    ) -> bool:
        """By the kernel, from the extra facts and from any assumed ones that bring in nothing new."""
        if fact is TRUE or self.holds(fact, depth):
            return True
        if not all(self.leaf(has_value(term), depth) for term in opaque):
            return False

        def seen(term: Term) -> tuple[frozenset[Term], Terms]:
            hidden = substitute(term, {x: over("sum", INDEX, num(i)) for i, x in enumerate(opaque)})
            written, equations = self.rewritten(hidden, corrected)
            return _symbols(written), equations

        symbols = frozenset().union(*(seen(term)[0] for term in (fact, *extra)))
        given = (*extra, *(h for h, at in self.assumed.items() if at <= depth and seen(h)[0] <= symbols))
        equations = chain.from_iterable(seen(term)[1] for term in (fact, *given))
        given = tuple(h for h in dict.fromkeys((*given, *equations)) if self.holds(h, depth))
        with suppress(*_FAILURES):
            claim = sequent(len(self.classes(depth)), fact, given, opaque)
            if proof := self.by_kernel(claim, steps):
                self.take(Line("deduce", depth, fact, given, opaque, proof))
                return True
        return False

    def work_out(self, term: Term, corrected: bool = True) -> Term:
        """The term, once each of its sums has been worked out as far as it can be."""
        for one in sums_in(term):
            if is_plain(one) and one not in self.met:
                self.met.add(one)
                own = max((i for i, x in enumerate(OTHERS, 1) if x in loose(one)), default=0)
                if own < len(OTHERS) and not self.solved(one, own) and not self.exchanged(one, own):
                    self.earlier[one] = own
        return self.rewritten(term, corrected)[0]

    def exchanged(self, one: Term, depth: int) -> bool:
        if one.op != "sum" or one.args[0].op != "sum":
            return False
        other = self.take(Line("exchange", depth, one)).args[1]
        if found := other is not one and (other in self.earlier or self.solved(other, depth)):
            self.exact[one] = other
        return found

    def weights(self, term: Term, depth: int) -> list[Term]:
        """The sums that are known to be margins or totals, of the matrices in the term."""
        matrices = [of for of in SHAPES if of in loose(term)]
        bodies = [margin(INDEX, of) for of in matrices for margin in (row, col)[: 1 + SHAPES[of][True]]]
        for of, x in ((of, x) for of in matrices for x in self.classes(depth) if SHAPES[of][True]):
            bodies += [cell(x, INDEX, of), cell(INDEX, x, of)]
        return [over("sum", INDEX, body) for body in bodies]

    def candidates(self, one: Term, depth: int) -> Iterator[Term]:
        """What a sum may equal, but for the named classes."""
        other, tidy = OTHERS[depth], self.guess.tidy
        body = self.work_out(term_at(one, other))
        weights = {term_at(x, other): x for x in self.weights(body, depth) if one.op == "sum"}
        with suppress(*_FAILURES):
            present = set(outside(tidy(body)))
            slopes, rest = self.guess.linear(body, [x for x in weights if x in present])
            if all(other not in loose(x) for x in (rest, *slopes.values())):
                parts = [_multiple(slope, weights[x]) for x, slope in slopes.items()]
                yield sum_of([*parts, over(one.op, INDEX, rest)] if rest is not ZERO or not parts else parts)
        for earlier in [x for x, at in self.earlier.items() if at <= depth and x.op == one.op]:
            with suppress(*_FAILURES):
                theirs = self.work_out(term_at(earlier, other))
                ratio = ONE if theirs is body else tidy(body / theirs)
                if ratio is ONE or (one.op == "sum" and other not in loose(ratio) and ratio is not ZERO):
                    yield _multiple(ratio, earlier)

    def solved(self, one: Term, depth: int) -> bool:
        for value in self.candidates(one, depth):
            apart: list[Term] = []
            for x, at in reversed(self.each(depth)):
                pair = [(summand if one.op == "sum" else term_at)(side, x) for side in (one, value)]
                gap = self.work_out(pair[0]) - self.work_out(pair[1])
                is_equal = pair[0] is pair[1] or at > depth or self.is_zero(gap)
                if is_equal and self.leaf(equal(*pair), at, corrected=True):
                    continue
                if at > depth or one.op != "sum" or not self.leaf(has_value(equal(*pair)), at):
                    break
                apart.append(x)
            else:
                rule = "add_up" if one.op == "sum" else "compare"
                left, right = self.take(Line(rule, depth, equal(one, value), tuple(apart))).args
                if left is not one and not self.leaf(
                    equal(one, right), depth, (equal(left, right),), steps=0
                ):
                    return False
                self.keep(one, right, depth, bool(apart) and bool(sums_in(right)))
                return True
        return False

    def is_zero(self, term: Term) -> bool:
        with suppress(*_FAILURES):
            return self.guess.tidy(term) is ZERO
        return False

    def keep(self, one: Term, value: Term, depth: int, is_corrected: bool) -> None:
        """A correction that comes to a number needs no lemma to hold the named classes."""
        if is_corrected:
            with suppress(*_FAILURES):
                short = self.guess.tidy(self.rewritten(value, corrected=True)[0])
                self.corrected[one] = value
                if _symbols(short).isdisjoint(CLASSES) and self.leaf(
                    equal(one, short), depth, corrected=True
                ):
                    self.exact[one] = short
                    del self.corrected[one]
        else:
            self.exact[one] = value

    def spread(self, rest: Term, term: Term, depth: int) -> Iterator[list[Term]]:
        """Ways to write a term as a sum over the classes: evenly, or in proportion to the margins."""
        if rest is ZERO:
            yield []
        else:
            yield [self.guess.tidy(rest / K) * over("sum", INDEX, ONE)]
        margins = self.weights(term, depth) if rest is not ZERO else []
        margins = [x for x in margins if x.args[0].op != "cell"]
        for chosen in chain(combinations(margins, 1), combinations(margins, 2)):
            yield [self.guess.tidy(rest / (len(chosen) * total(x.args[0].args[0]))) * x for x in chosen]

    def _lift(self, term: Term, relation: str, depth: int, fixed: frozenset[Term] = frozenset()) -> bool:
        """term >= 0 or term > 0, class by class. The `fixed` sums are only numbers here.

        A term that is not linear is taken along its tangent, so the slopes hold sums that are then fixed.
        """
        fact, written = Term(relation, (term, ZERO)), self.work_out(term, corrected=False)
        own = [x for x in sums_in(written) if x not in fixed]
        if self.holds(fact, depth) or not own:
            return self.leaf(fact, depth)
        if not all(x.op == "sum" and is_plain(x) for x in own):
            return False
        with suppress(*_FAILURES):
            slopes, rest = self.guess.linear(written, own)
            fixed |= frozenset(sums_in(rest, *slopes.values()))
            for shares in self.spread(rest, written, depth) if slopes else ():
                parts = sum_of([*(_multiple(slope, x) for x, slope in slopes.items()), *shares])
                if self.class_by_class(fact, parts, depth, fixed):
                    return True
            return not slopes and self.leaf(fact, depth)
        return False

    def class_by_class(self, fact: Term, parts: Term, depth: int, fixed: frozenset[Term]) -> bool:
        *named, (other, deeper) = [(summand(parts, x), at) for x, at in self.each(depth)]
        if not self.lift(other, ">=", deeper, fixed):
            return False
        terms = dict(zip(self.classes(depth), (term for term, _ in named), strict=True))
        failed = [x for x, term in terms.items() if not self.lift(term, ">=", depth, fixed)]
        choices = [failed] if failed or fact.op == ">=" else [[x] for x in terms]
        for apart in choices + [list(terms)] * (len(terms) > 1 and (fact.op == ">" or bool(failed))):
            gaps = [terms[x] for x in apart]
            if gaps and not self.lift(sum_of(gaps), fact.op, depth, fixed):
                continue
            added = self.take(Line("add_up", depth, parts >= 0, tuple(apart)))
            if not gaps:
                return self.leaf(fact, depth, (added,))
            return self.leaf(fact, depth, (added, Term(fact.op, (sum_of(gaps), ZERO))), tuple(gaps))
        if fact.op == ">" and all(self.lift(term, ">", at, fixed) for term, at in (*named, (other, deeper))):
            return self.leaf(fact, depth, (self.take(Line("add_up", depth, parts > 0)),))
        return False

    def compared(self, greater: Term, less: Term) -> list[Term]:
        """How two products, or two least or greatest terms, compare."""
        pairs = [(term_at(greater, x), term_at(less, x), depth) for x, depth in self.each(0)]
        needs = [(a >= b, depth) for a, b, depth in pairs] + [(b >= 0, depth) for _, b, depth in pairs]
        needs = needs[: None if less.op == "prod" else len(pairs)]
        if not all(self.leaf(*need) for need in needs):
            return []
        if any(self.leaf(a > b, depth) for a, b, depth in pairs[:-1]):
            with suppress(Rejected):
                all(self.leaf(a > 0, depth) for a, _, depth in pairs if less.op == "prod")
                return [self.take(Line("compare", 0, greater > less))]
        return [self.take(Line("compare", 0, greater >= less))]

    def signs(self, terms: Iterable[Term]) -> list[Term]:
        """The strongest fact on the sign of each that can be lifted."""
        found = []
        for term in dict.fromkeys(terms):
            for side in (term, -term):
                if sums_in(self.rewritten(term)[0]) and self.lift(side, ">=", 0):
                    found.append(side > 0 if self.named and self.lift(side, ">", 0) else side >= 0)
                    break
        return found

    def bounds(self, sums: list[Term]) -> list[Term]:
        """The sign of each sum, and the order of products and the like."""
        found = self.signs(x for x in sums if x.op == "sum")
        others = [x for x in sums if x.op != "sum" and is_plain(x)]
        for x in others:
            found += self.compared(x, over(x.op, INDEX, ZERO)) + self.compared(over(x.op, INDEX, ONE), x)
        return found + [f for x, y in permutations(others, 2) if x.op == y.op for f in self.compared(x, y)]

    def factors(self, goal: Term) -> list[Term]:
        """Those of the goal's difference that are linear in the sums."""
        with suppress(*_FAILURES):
            gap = self.guess.tidy(self.rewritten(_gap(goal)[0], corrected=True)[0])
            above = gap.args[0] if gap.op == "div" else gap
            return [x for x in (above.args if above.op == "mul" else [above]) if sums_in(x) and _is_linear(x)]
        return []

    def show(self, goal: Term) -> bool:
        if goal.op == "and":
            return all(map(self.show, goal.args))
        if any(t.op == "permuted" for t in subterms(goal)):
            with suppress(Rejected):
                self.take(Line("reorder", 0, goal.args[1]))
            return self.holds(goal, 0)
        written = self.work_out(goal, corrected=False)
        if not sums_in(written):
            given = tuple(h for h, depth in self.assumed.items() if not depth)
            return self.leaf(goal, 0, steps=MORE_STEPS) or (
                all(self.work_out(h) is not None for h in given) and self.leaf(goal, 0, given)
            )
        if self.leaf(goal, 0, corrected=True, steps=0):
            return True
        gap, relation = _gap(goal) if goal.op in SIGNS else (ZERO, "")
        is_order = relation in (">", ">=")
        if is_order and _is_linear(self.rewritten(gap)[0]) and self.lift(gap, relation, 0):
            return self.leaf(goal, 0, (Term(relation, (gap, ZERO)),), tuple(x for x in goal.args if x.args))
        return self.from_parts(goal, written) or (is_order and self.by_tangent(goal, gap, relation))

    def by_tangent(self, goal: Term, gap: Term, relation: str) -> bool:
        return self.lift(gap, relation, 0) and self.leaf(goal, 0, (Term(relation, (gap, ZERO)),))

    def from_parts(self, goal: Term, written: Term) -> bool:
        """Ever more facts on the linear parts, and each time the kernel is asked to finish."""
        given = [h for h, depth in self.assumed.items() if not depth and sums_in(h) and h.op in SIGNS]
        sides = [
            x
            for t in subterms(goal, into=lambda t: t.op in ("and", "or"))
            for x in t.args
            if t.op not in ("and", "or")
        ]
        parts, sums = _linear_parts(*sides), sums_in(written)
        if goal.op in SIGNS:
            sums = sums_in(written, *(self.rewritten(h)[0] for h in given))
        bounds = self.bounds(sums)
        of_parts = self.signs(parts)
        of_sums = self.signs(
            x - y for x, y in combinations(sums, 2) if y in self.corrected or x in self.corrected
        )
        if self.finished(goal, of_parts, bounds + of_sums, parts):
            return True
        self.assumed |= dict.fromkeys(bounds, 0)
        totals = [total(of) for of in SHAPES if of in loose(goal)][:1]
        counts = [x for x in sums_in(goal) if x.op == "sum" and self.is_a_count(x)]
        extra = self.signs(
            [*(t + k - x for x in counts for t in totals for k in [self.excess(x)]), *self.factors(goal)]
        )
        if extra and self.finished(goal, of_parts, extra + of_sums, []):
            return True
        varying = [x for x in parts if sums_in(self.rewritten(x)[0])]
        among = self.signs(x - y for x, y in combinations(varying, 2)) if len(varying) < 7 else []
        if among and self.finished(goal, of_parts + among, [], parts):
            return True
        trios = ((x, y, z) for x, y in combinations(varying, 2) for z in varying if z not in (x, y))
        means = self.signs(x + y - 2 * z for x, y, z in trios) if len(varying) < 6 else []
        return bool(means) and self.finished(goal, of_parts + means, [], parts)

    def is_a_count(self, one: Term) -> bool:
        return self.guess.tidy(self.work_out(term_at(one, OTHERS[0]))).op == "cell"

    def excess(self, one: Term) -> Term:
        gaps = [term_at(one, x) - substitute(term_at(one, OTHERS[0]), {OTHERS[0]: x}) for x in self.named]
        return self.guess.tidy(sum_of(gaps))

    def finished(self, goal: Term, of_parts: list[Term], more: list[Term], parts: list[Term]) -> bool:
        """With the linear parts as unknowns, then the sums, then the sums with the named classes apart."""
        facts = (*of_parts, *more)
        varying = tuple(x for x in parts if sums_in(self.rewritten(x)[0]))
        return (
            (bool(varying) and self.leaf(goal, 0, tuple(of_parts), varying))
            or self.leaf(goal, 0, facts, steps=MORE_STEPS)
            or (bool(self.corrected) and self.leaf(goal, 0, facts, corrected=True))
        )


def for_every_size(claim: MatrixClaim, clock: Clock, lemmas: Lemmas) -> GeneralTheorem | None:
    """`lemmas` may be shared by the claims on one measure."""
    prover = _Prover(claim, clock, lemmas)
    at_first = dict(prover.known)
    with suppress(*_FAILURES):
        if prover.show(prover.goal):
            return GeneralTheorem(claim, prover.needed(at_first))
    return None
