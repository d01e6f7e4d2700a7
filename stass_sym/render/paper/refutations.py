"""A counterexample as a paper gives it: one sentence, with its tables and their values."""

from __future__ import annotations

from fractions import Fraction

from ...engine.results import Instance
from ...kernel.exact import compare, sign
from ...kernel.terms import SIGNS, ZERO, Operand, Term, as_term
from ...logic.statements import called
from ...logic.tables import P, Q, Table, of_both_points, operands
from ..counterexamples import ABOUT, ORDER, briefly, worked
from ..document import Block, Inline, Math, Paragraph, Symbol, listed, run_on
from ..statements import StatementPrinter, is_linear, measure_name, printer_of


def _is_filled(h: Term) -> bool:
    return h.op == ">" and h.args[1] is ZERO and is_linear(h.args[0])


class _Sentence:
    def __init__(self, found: Instance) -> None:
        self.found, self.printer = found, printer_of(found.claim, found.notation)

    def table(self, table: tuple[Term, ...]) -> Math:
        numbers = Table(*(as_term(self.found.value(x)) for x in table))
        return StatementPrinter(self.printer.statement, self.printer.notation).spelt_out(numbers)

    def at(self, call: Term) -> Math:
        return Math(measure_name(called(call)), self.table(call.args))

    def values(self, *values: Operand) -> list[tuple[Symbol | str, Math]]:
        """Each number, after the sign that it takes: = or about."""
        shown = zip(values, briefly(values), strict=True)
        return [
            (" = " if not isinstance(x, Term) and Fraction(y.spelt("text")) == x else ABOUT, y)
            for x, y in shown
        ]

    def valued(self, call: Term, *others: Operand) -> Math:
        return Math(self.at(call), *self.values(self.found.value(call), *others)[0])

    def compared(self, first: Term, second: Term) -> Math:
        a, b = map(self.found.value, (first, second))
        (is_a, x), (is_b, y) = self.values(a, b)
        if not (order := compare(a, b)):
            return Math(self.at(first), " = ", self.at(second), is_a, x)
        return Math(self.at(first), is_a, x, ORDER[order], y, is_b, self.at(second))

    def mapping(self, image: Term, verb: str = "gives ") -> Inline:
        """The words between the values before and after a map, with the values of its scales."""
        arrow, scales = Symbol(" -> ", r" \mapsto "), self.found.claim.statement.space.scales
        before, after = (self.printer.spelt_out(table) for table in (P, Table(*image.args)))
        settings: Inline = [" with ", self.settings(scales)] if scales else ""
        return [", but the map ", Math(before, arrow, after), settings, " ", verb]

    def is_fixed(self, call: Term, image: Term) -> bool:
        return all(
            self.found.value(a) == self.found.value(b) for a, b in zip(call.args, image.args, strict=True)
        )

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
        # That a sum of cells is positive can be seen from the tables.
        given = [self.printer.condition(h) for h in statement.hypotheses if not _is_filled(h)]
        if statement.compares_rankings and len(calls) == 4 and [c.args for c in calls[:2]] == [P, Q]:
            before, after = (compare(*map(self.found.value, calls[i : i + 2])) for i in (0, 2))
            if all(map(self.is_fixed, calls[:2], calls[2:])):
                return [self.compared(*calls[:2]), self.mapping(calls[2], "leaves both tables as they are")]
            order = ", in the same order" * (before == after)
            return [self.compared(*calls[:2]), self.mapping(calls[2]), self.compared(*calls[2:]), order]
        if conclusion.op == "==" and sides == list(calls) and calls[0].args == P and not given:
            a, b = map(self.found.value, calls)
            way = 1 if conclusion.args[1] is calls[1] else -1
            if self.is_fixed(*calls):
                fixed = self.mapping(calls[1], "leaves this table as it is, so the value should be 0")
                return [self.valued(calls[0]), fixed]
            wanted: Inline = [", not ", self.values(-a, b)[0][1]] if way < 0 else ""
            return [
                self.valued(calls[0], way * b),
                self.mapping(calls[1]),
                self.valued(calls[1], way * a),
                wanted,
            ]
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
    opening: Inline = (
        ["For ", sentence.settings(claim.parameters), " we have "] if claim.parameters else "We have "
    )
    return [Paragraph([opening, words, "."])]
