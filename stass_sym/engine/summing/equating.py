"""What each sum equals: a margin, a polynomial in simpler sums, or a multiple of an earlier sum."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.rules import Rejected
from ...kernel.terms import ONE, ZERO, Term, equal, substitute
from ...logic.matrices import CLASSES, OTHERS, MatrixClaim
from ...logic.summation import Line, has_value, is_plain, known_value, over, summand, sums_in, term_at
from ...syntax.cells import product_of, sum_of
from ...syntax.sums import loose
from ..budget import Clock
from .guessing import Guess
from .lemmas import FAILURES, INDEX, Deducer, Lemmas, symbols


def multiple(coefficient: Term, of: Term) -> Term:
    return of if coefficient is ONE else coefficient * of


class Equator(Deducer):
    """Summands that are polynomials of up to this `degree` in a class's counts are expanded."""

    def __init__(self, claim: MatrixClaim, clock: Clock, lemmas: Lemmas, degree: int) -> None:
        super().__init__(claim, clock, lemmas)
        self.guess, self.degree = Guess(), degree
        self.earlier: dict[Term, int] = {}  # sums that stay as they are, and their depths
        self.met: set[Term] = set()

    def work_out(self, term: Term, corrected: bool = True) -> Term:
        """The term, once each of its sums has been worked out as far as it can be."""
        for one in sums_in(term):
            if is_plain(one) and one not in self.met:
                self.met.add(one)
                depth = max((i for i, x in enumerate(OTHERS, 1) if x in loose(one)), default=0)
                if depth < len(OTHERS) and not self._is_solved(one, depth):
                    self.earlier[one] = depth
                    self._bounded(one, depth)
        return self.rewritten(term, corrected)

    def _bounded(self, one: Term, depth: int) -> None:
        for x, at in self.each(depth) if one.op in ("least", "greatest") and depth + 1 < len(OTHERS) else ():
            with suppress(Rejected):
                self.assumed[self.take(Line("bound", at, one, (x,)))] = at

    def _is_solved(self, one: Term, depth: int) -> bool:
        if (value := known_value(one)) is not None and self.leaf(has_value(value), depth):
            self.work_out(value)
            self.exact[one] = self.take(Line("evaluate", depth, one)).args[1]
            return True
        return one.args[2] is not INDEX and (self._matches(one, depth) or self._exchanged(one, depth))

    def _exchanged(self, one: Term, depth: int) -> bool:
        if one.op != "sum" or one.args[0].op != "sum":
            return False
        other = self.take(Line("exchange", depth, one)).args[1]
        if other is one or not (other in self.met or self._matches(other, depth)):
            return False
        self.met.add(other)
        self.exact[one] = other
        return True

    def _expanded(self, body: Term, other: Term) -> list[Term] | None:
        """Multiples of sums of products of counts, if the summand is a polynomial of low degree."""
        monomials = self.guess.monomials(body, other)
        if monomials is None or any(len(counts) > self.degree for _, counts in monomials):
            return None
        bodies = (product_of(sorted(counts, key=lambda x: x.order)) for _, counts in monomials)
        sums = (over("sum", INDEX, substitute(x, {other: INDEX})) for x in bodies)
        return [multiple(c, x) for (c, _), x in zip(monomials, sums, strict=True)]

    def _candidates(self, one: Term, depth: int) -> Iterator[Term]:
        """What a sum may equal, but for the named classes."""
        other, is_sum = OTHERS[depth], one.op == "sum"
        body = self.work_out(term_at(one, other))
        with suppress(*FAILURES):
            if not is_sum and other not in loose(level := self.guess.tidy(body)):
                yield over(one.op, INDEX, level)
            if is_sum and (parts := self._expanded(body, other)) is not None:
                yield sum_of(parts)
        earlier = [x for x, at in self.earlier.items() if at <= depth and x.op == one.op]
        bodies = {x: self.work_out(term_at(x, other)) for x in earlier}
        for x, theirs in bodies.items():
            with suppress(*FAILURES):
                ratio = ONE if theirs is body else self.guess.tidy(body / theirs)
                if ratio is ONE or (one.op != "prod" and other not in loose(ratio) and ratio is not ZERO):
                    yield multiple(ratio, x)
        for x, theirs in bodies.items() if is_sum else ():
            with suppress(*FAILURES):
                scale = self.guess.curvature_ratio(body, theirs, other)
                if scale is not None and (parts := self._expanded(body - scale * theirs, other)):
                    yield sum_of([multiple(scale, x), *parts])

    def _matches(self, one: Term, depth: int) -> bool:
        for value in self._candidates(one, depth):
            if one.op != "sum" and value.op == "mul" and not self.leaf(value.args[0] >= 0, depth):
                continue
            apart: list[Term] = []
            for x, at in reversed(self.each(depth)):
                left, right = (summand(side, x, one.op) for side in (one, value))
                gap = self.work_out(left) - self.work_out(right)
                is_likely = left is right or at > depth or self._is_zero(gap)
                if is_likely and self.leaf(equal(left, right), at, corrected=True):
                    continue
                if at > depth or one.op != "sum" or not self.leaf(has_value(equal(left, right)), at):
                    break
                apart.append(x)
            else:
                rule = "add_up" if one.op == "sum" else "compare"
                value = self.take(Line(rule, depth, equal(one, value), tuple(apart))).args[1]
                self.work_out(value)
                self._keep(one, value, depth, bool(apart))
                return True
        return False

    def _is_zero(self, term: Term) -> bool:
        with suppress(*FAILURES):
            return self.guess.tidy(term) is ZERO
        return False

    def _keep(self, one: Term, value: Term, depth: int, is_corrected: bool) -> None:
        """A correction that comes to a number needs no lemma to hold the named classes."""
        if not is_corrected:
            self.exact[one] = value
            return
        self.corrected[one] = value
        with suppress(*FAILURES):
            short = self.guess.tidy(self.rewritten(value, corrected=True))
            is_simple = symbols(short).isdisjoint(CLASSES) or not sums_in(short)
            if is_simple and self.leaf(equal(one, short), depth, corrected=True):
                self.exact[one] = short
                del self.corrected[one]
