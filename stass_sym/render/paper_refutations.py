"""A counterexample as a paper gives it: one sentence, with its tables and their values."""

from __future__ import annotations

from fractions import Fraction

from ..engine.results import Instance
from ..kernel.exact import compare, sign
from ..kernel.terms import SIGNS, Operand, Term, as_term
from ..logic.points import decimal
from ..logic.statements import called
from ..logic.tables import P, Q, Table, of_both_points, operands
from .counterexamples import ABOUT, ORDER, SHORT, worked
from .document import Block, Inline, Math, Paragraph, Symbol, listed, run_on
from .statements import StatementPrinter, measure_name, printer_of


def _value(value: Operand, digits: int) -> tuple[Symbol | str, Symbol | str]:
    """The sign that it takes, = or about, and the number."""
    if not isinstance(value, Term) and len(str(value)) <= SHORT:
        return " = ", str(Fraction(value))
    rounded = f"{decimal(value, digits):g}".replace("e+", "e")
    return ABOUT, Symbol(rounded, rounded.replace("e", r" \cdot 10^{") + "}" * ("e" in rounded))


def _digits(a: Operand, b: Operand) -> int:
    """Enough to tell two numbers apart, if they differ."""
    return next((d for d in range(3, 60) if decimal(a, d) != decimal(b, d)), 3) if compare(a, b) else 3


class _Sentence:
    def __init__(self, found: Instance) -> None:
        self.found, self.printer = found, printer_of(found.claim, found.notation)

    def table(self, table: tuple[Term, ...]) -> Math:
        numbers = Table(*(as_term(self.found.value(x)) for x in table))
        return StatementPrinter(self.printer.statement, self.printer.notation).spelt_out(numbers)

    def at(self, call: Term) -> Math:
        return Math(measure_name(called(call)), self.table(call.args))

    def valued(self, call: Term, digits: int = 3) -> Math:
        return Math(self.at(call), *_value(self.found.value(call), digits))

    def compared(self, first: Term, second: Term) -> Math:
        a, b = map(self.found.value, (first, second))
        (is_a, x), (is_b, y) = (_value(value, _digits(a, b)) for value in (a, b))
        if not (order := compare(a, b)):
            return Math(self.at(first), " = ", self.at(second), is_a, x)
        return Math(self.at(first), is_a, x, ORDER[order], y, is_b, self.at(second))

    def signed(self, term: Term) -> Math:
        a, b = of_both_points(term) or (term, as_term(0))
        return self.printer.math(a, ORDER[sign(self.found.value(term))], b)

    def settings(self, variables: tuple[Term, ...]) -> Inline:
        return listed(self.printer.math(v, " = ", self.found.assignment[v]) for v in variables)

    def failure(self) -> Inline | None:
        """None if the statement has no shape that a sentence suits."""
        statement = self.found.claim.statement
        conclusion, calls, scales = statement.conclusion, statement.calls, statement.space.scales
        sides = [x.args[0] if x.op == "neg" else x for x in conclusion.args]
        moved: Inline = [" with ", self.settings(scales), ","] if scales else ""
        given = [self.printer.condition(h) for h in statement.hypotheses]
        if statement.compares_rankings and len(calls) == 4 and [c.args for c in calls[:2]] == [P, Q]:
            return [
                self.compared(*calls[:2]),
                ", but at their images",
                "," * bool(moved),
                moved,
                " ",
                self.compared(*calls[2:]),
            ]
        if conclusion.op == "==" and sides == list(calls) and calls[0].args == P and not given:
            a, b = map(self.found.value, calls)
            digits = _digits(a, b if conclusion.args[1] is calls[1] else -b)
            first, second = (self.valued(call, digits) for call in calls)
            return [first, ", but at its image", "," * bool(moved), moved, " ", second]
        if scales:
            return None
        although: Inline = [", although ", listed(given)] if given else ""
        if [c.args for c in calls] == [P, Q]:
            if conclusion.op in SIGNS and conclusion.args == calls:
                return [self.compared(*calls), although]
            if conclusion.op == "same" and operands(sides[0]) == calls:
                return [
                    self.compared(*calls),
                    ", although ",
                    listed([*given, self.signed(conclusion.args[1])]),
                ]
        if conclusion.op == "same" and calls == conclusion.args[:1] and calls[0].args == P and not given:
            return [self.valued(calls[0]), ", although ", self.signed(conclusion.args[1])]
        return None


def refutation(found: Instance) -> list[Block]:
    """It opens with a paragraph. Statements of unusual shapes are stated, and worked in full."""
    sentence, claim = _Sentence(found), found.claim
    words = sentence.failure() if claim.statement.space.kind == "domain" and not claim.has_means else None
    if words is None:
        return run_on([Paragraph(["The claim is as follows. ", sentence.printer.stated()]), *worked(found)])
    opening: Inline = ["For ", sentence.settings(claim.parameters), ", "] if claim.parameters else "We have "
    return [Paragraph([opening, words, "."])]
