"""Normal forms that hold near one point: each branch and absolute value is taken as it is there."""

from __future__ import annotations

from collections.abc import Mapping

from ..kernel.calculus import derivative
from ..kernel.exact import Evaluation, Undecided, sign
from ..kernel.normal import Algebra, TooLarge, term_of
from ..kernel.terms import ONE, Operand, Term

TOO_HARD = (TooLarge, Undecided, ZeroDivisionError)


class Local(Algebra):
    def __init__(self, point: Mapping[Term, Operand]) -> None:
        super().__init__()
        self.at = Evaluation(point)

    def sign(self, term: Term) -> int:
        if (value := self.at.value(term)) is None:
            raise Undecided
        return sign(value)

    def weak_sign(self, term: Term) -> int:
        return self.sign(term) or 1

    def decide(self, condition: Term) -> bool | None:
        return self.at.truth(condition)

    def normal(self, term: Term) -> Term:
        return term_of(self.form(term))

    def slope(self, term: Term, x: Term) -> Term:
        return self.normal(derivative(self.normal(term), {x: ONE}))
