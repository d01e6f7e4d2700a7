"""Normal forms of terms in counts and sums, as they are near one typical matrix. They only suggest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from ...kernel.calculus import derivative
from ...kernel.exact import Evaluation, sign
from ...kernel.normal import Algebra, Form, is_arithmetic, is_rational, term_of
from ...kernel.terms import ONE, ZERO, Term, substitute, subterms, var
from ...logic.matrices import SHAPES
from ...logic.summation import outside, sums_in
from ...syntax.cells import sum_of
from ...syntax.sums import BINDERS, COUNTS, loose, row

_TYPICAL = {"cell": 11, "row": 101, "col": 131, "total": 1009}


class Guess(Algebra):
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
        flat = term_of(self.form(self.flat(term)))
        flat = flat if by is None else term_of(self.form(derivative(flat, {self.name(by): ONE})))
        return substitute(flat, {name: part for part, name in self.names.items()})

    def linear(self, term: Term, parts: Iterable[Term]) -> tuple[dict[Term, Term], Term]:
        """The slope by each part, and what is left of the term."""
        slopes = {part: slope for part in parts if (slope := self.tidy(term, part)) is not ZERO}
        return slopes, self.tidy(term - sum_of([slope * part for part, slope in slopes.items()]))

    def primitive(self, term: Term) -> tuple[Term, Term]:
        """A linear term as a coefficient that is typically positive, and a polynomial that holds its sums."""
        form, sums = self.form(self.flat(term)), set(map(self.name, sums_in(term)))
        scale = term_of(
            Form(form.number, tuple(pair for pair in form.powers if pair[0].free.isdisjoint(sums)))
        )
        scale = substitute(scale * self.weak_sign(scale), {name: part for part, name in self.names.items()})
        return (scale := self.tidy(scale)), self.tidy(term / scale)

    def curvature_ratio(self, term: Term, other: Term, x: Term) -> Term | None:
        """c, if the term may be c times the other plus something linear in the counts of the class x."""
        counts = [t for t in outside(other) if t.op in COUNTS and x in loose(t)]
        for u, v in combinations_with_replacement(counts if is_rational(self.flat(term - other)) else (), 2):
            if (theirs := self.tidy(self.tidy(other, u), v)) is not ZERO:
                ratio = self.tidy(self.tidy(self.tidy(term, u), v) / theirs)
                return None if ratio is ZERO or x in loose(ratio) else ratio
        return None

    def monomials(self, term: Term, x: Term) -> list[tuple[Term, tuple[Term, ...]]] | None:
        """Coefficients and products of counts of the class x, if the term is a polynomial in those."""
        term = self.tidy(term)
        own = [t for t in outside(term) if x in loose(t)]
        if not all(
            t.op in COUNTS or is_arithmetic(t) or t.op == "div" and x not in loose(t.args[1]) for t in own
        ):
            return None
        return list(self._expanded(term, [t for t in own if t.op in COUNTS], ()))

    def _expanded(
        self, term: Term, counts: list[Term], taken: tuple
    ) -> Iterator[tuple[Term, tuple[Term, ...]]]:
        if term is not ZERO and not counts:
            yield term, taken
        elif term is not ZERO:
            level = self.tidy(substitute(term, {counts[0]: ZERO}))
            yield from self._expanded(level, counts[1:], taken)
            yield from self._expanded(self.tidy((term - level) / counts[0]), counts, (*taken, counts[0]))


def is_linear(term: Term) -> bool:
    """In its sums."""
    varying = [arg for arg in term.args if sums_in(arg)]
    if term.op in BINDERS or not varying:
        return True
    is_scaled = len(varying) == 1 and (term.op == "mul" or term.op == "div" and not sums_in(term.args[1]))
    return (is_scaled or term.op in ("add", "neg")) and all(map(is_linear, varying))


def linear_parts(*terms: Term) -> list[Term]:
    """The largest ones that hold a sum."""
    return [t for t in subterms(*terms, into=lambda t: not is_linear(t)) if is_linear(t) and sums_in(t)]
