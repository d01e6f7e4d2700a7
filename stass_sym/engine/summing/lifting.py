"""Inequalities between sums, from lemmas on one class at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any

from ...kernel.rules import Rejected
from ...kernel.terms import ONE, ZERO, Term, substitute, subterms
from ...logic.matrices import OTHERS, SHAPES, I, J
from ...logic.summation import Line, Terms, over, summand, sums_in, term_at
from ...syntax.cells import sum_of
from ...syntax.sums import K, T, cell, col, loose, row
from .equating import Equator, multiple
from .lemmas import FAILURES, INDEX


def _excesses(slopes: Mapping[Term, Term], rest: Term, depth: int) -> Iterator[list[Term]]:
    """For Gibbs' inequality along a row: its counts less those that independence gives, which add up to 0."""
    if depth == 1 and rest is ZERO and any(t.op in ("log", "xlogy") for t in subterms(*slopes)):
        i, slope = OTHERS[0], next(iter(slopes.values()))
        yield [
            -slope * over("sum", INDEX, cell(i, INDEX)),
            slope * row(i) / T * over("sum", INDEX, col(INDEX)),
        ]


class Lifter(Equator):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.lift = cache(self._lift)
        self.as_sums: dict[Term, Term] = {}  # how each term that was lifted is a sum over the classes

    def _spreads(self, rest: Term, term: Term) -> Iterator[list[Term]]:
        """Ways to write a quantity as a sum over the classes: in proportion to the margins, or evenly."""
        for matrix in () if rest is ZERO else self.claim.matrices:
            if not (loose(matrix.total) & loose(term)).isdisjoint(SHAPES):
                rows, columns = (over("sum", I, substitute(x, {J: I})) for x in matrix[1:3])
                share = self.guess.tidy(rest / matrix.total)
                yield from ([share * rows], [share * columns], [share / 2 * rows, share / 2 * columns])
        yield [] if rest is ZERO else [self.guess.tidy(rest / K) * over("sum", INDEX, ONE)]

    def _lift(self, term: Term, relation: str, depth: int, fixed: Terms = ()) -> bool:
        """term >= 0 or term > 0, class by class. The `fixed` terms are only unknown numbers here.

        A term that is not linear is taken along its tangent, so the slopes hold sums that are then fixed.
        """
        fact, written = Term(relation, (term, ZERO)), self.work_out(term, corrected=False)
        own = [x for x in sums_in(written) if x.op == "sum" and x not in sums_in(*map(self.rewritten, fixed))]
        if self.holds(fact, depth) or not own:
            return self.leaf(fact, depth, opaque=fixed)
        with suppress(*FAILURES):
            slopes, rest = self.guess.linear(written, own)
            fixed = tuple(dict.fromkeys((*fixed, *sums_in(rest, *slopes.values()))))
            for shares in (
                chain(self._spreads(rest, written), _excesses(slopes, rest, depth)) if slopes else ()
            ):
                parts = sum_of([*(multiple(slope, x) for x, slope in slopes.items()), *shares])
                if self.class_by_class(fact, parts, depth, fixed):
                    self.as_sums[term] = parts
                    return True
            return not slopes and self.leaf(fact, depth)
        return False

    def summed(self, comparison: Term, depth: int, apart: Iterable[Term] = ()) -> Term:
        fact = self.take(Line("add_up", depth, comparison, tuple(apart)))
        self.work_out(fact)
        return fact

    def class_by_class(self, fact: Term, parts: Term, depth: int, fixed: Terms) -> bool:
        """The named classes may fall short one by one, if they make it up together."""
        *named, (other, deeper) = [(summand(parts, x), at) for x, at in self.each(depth)]
        if not self.lift(other, ">=", deeper, fixed):
            return False
        terms = dict(zip(self.classes(depth), (term for term, _ in named), strict=True))
        failed = [x for x, term in terms.items() if not self.lift(term, ">=", depth, fixed)]
        choices = [failed] if failed or fact.op == ">=" else [[x] for x in terms]
        for apart in choices + [list(terms)] * (len(terms) > 1 and (fact.op == ">" or bool(failed))):
            gaps = tuple(terms[x] for x in apart)
            if not gaps:
                return self.leaf(fact, depth, (self.summed(parts >= 0, depth),))
            if self.lift(sum_of(gaps), fact.op, depth, fixed):
                given = (self.summed(parts >= 0, depth, apart), Term(fact.op, (sum_of(gaps), ZERO)))
                return self.leaf(fact, depth, given, tuple(x for x in gaps if loose(x)))
        if fact.op == ">" and all(self.lift(term, ">", at, fixed) for term, at in (*named, (other, deeper))):
            return self.leaf(fact, depth, (self.summed(parts > 0, depth),))
        return False

    def signs(self, terms: Iterable[Term]) -> list[Term]:
        """The strongest fact on the sign of each that can be lifted."""
        found = []
        for term in dict.fromkeys(terms):
            for side in (term, -term):
                if sums_in(self.rewritten(term)) and self.lift(side, ">=", 0):
                    found.append(side > 0 if self.named and self.lift(side, ">", 0) else side >= 0)
                    break
        return found

    def compared(self, greater: Term, less: Term) -> list[Term]:
        """How two products, or two least or greatest terms, compare."""
        pairs = [(term_at(greater, x), term_at(less, x), depth) for x, depth in self.each(0)]
        needs = [(a >= b, depth) for a, b, depth in pairs]
        needs += [(b >= 0, depth) for _, b, depth in pairs if less.op == "prod"]
        self.work_out(greater - less)
        if not all(self.leaf(*need) for need in needs):
            return []
        if any(self.leaf(a > b, depth) for a, b, depth in pairs[:-1]):
            with suppress(Rejected):
                all(self.leaf(a > 0, depth) for a, _, depth in pairs if less.op == "prod")
                return [self.take(Line("compare", 0, greater > less))]
        return [self.take(Line("compare", 0, greater >= less))]
