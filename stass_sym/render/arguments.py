"""An argument about every measure, as numbered lines that each name their reason."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count

from ..analysis.possibility.answers import Impossibility
from ..calculation.polynomials import signed_sum
from ..calculation.simplify import MIRRORED
from ..engine.impossibility.linear import NONZERO, Line, Reasoning, Vector, multipliers, vector
from ..engine.impossibility.search import Explained, Proved
from ..engine.impossibility.tables import tidy
from ..kernel.terms import ONE, SIGNS, TRUE, ZERO, Term, apply, conjuncts, constant, num, subterms
from ..logic.arguments import CONTRADICTION, Unknowns, Use
from ..logic.statements import has_calls
from ..logic.tables import P
from .document import (
    Block,
    Display,
    Inline,
    Math,
    Nested,
    Paragraph,
    Styled,
    Symbol,
    Table,
    listed,
    separated,
)
from .statements import StatementPrinter, relation

NAISH: Inline = listed(Math(Math(x, notation="naish"), " = ", x) for x in (*P[2:], *P[:2]))


def _letters() -> Iterator[Symbol]:
    later = (Symbol(f"Z{i}", f"Z_{{{i}}}") for i in count(1))
    return chain((Symbol(x, x) for x in "ABCEFGHJKLPQRSUVWXY"), later)


def _side(parts: Vector) -> Term:
    """What is added comes first."""
    ordered = sorted(parts.items(), key=lambda part: (part[0] is ONE, part[1] < 0))
    terms = [num(c) if x is ONE else x if c == 1 else -x if c == -1 else c * x for x, c in ordered]
    return signed_sum(terms) if terms else ZERO


def _comparison(op: str, quantity: Term) -> Term:
    """quantity op 0, with a value of f on the left."""
    parts = vector(quantity)
    if not parts and (pair := sorted(quantity.free, key=lambda v: v.order)):
        return apply(op, pair[0], pair[0])
    left = {x: c for x, c in parts.items() if c > 0 and x is not ONE}
    if parts.keys() - {ONE} and (not left or (op in ("<", "<=") and len(left) < len(parts.keys() - {ONE}))):
        return _comparison(MIRRORED[op], -quantity)
    if len(left) == len(parts) == 2:
        left.popitem()
    return apply(op, _side(left), _side({x: -c for x, c in parts.items() if x not in left}))


class _Values:
    """Names for the values of f in one case, or in the goal alone."""

    def __init__(self, printer: StatementPrinter, unknowns: Unknowns) -> None:
        self.printer, self.unknowns = printer, unknowns
        self.letters = dict(zip(unknowns.tables, _letters(), strict=False))
        self.names = {v: Math("f(", letter, ")") for v, letter in self.letters.items()}

    def math(self, *parts: Term | Math | str) -> Math:
        return Math(*parts, notation=self.printer.notation, names=self.names)

    def tables(self, start: int = 0) -> list[Block]:
        """Short ones share a line."""
        named = [
            Math(self.letters[v], " = ", self.printer.spelt_out(table))
            for v, table in list(self.unknowns.tables.items())[start:]
        ]
        width = 3 if all(len(one.spelt("text")) < 24 for one in named) else 1
        rows = (named[i : i + width] for i in range(0, len(named), width))
        return [Display([Math(*separated(row, Symbol(",  ", r",\quad "))) for row in rows], ".")]  # type: ignore[arg-type]

    def quantity(self, term: Term) -> Math:
        return self.math(_side(vector(term)) if term.free <= self.names.keys() else self.printer.tidy(term))

    def said(self, condition: Term) -> Inline:
        if condition.op in ("and", "or"):
            parts = map(self.said, condition.args)
            inner = (
                ["(", x, ")"] if c.op in ("and", "or") else x
                for c, x in zip(condition.args, parts, strict=True)
            )
            return listed(inner, condition.op)
        a, b = condition.args
        if condition.op in SIGNS:
            is_linear = condition.free <= self.names.keys()
            return self.math(_comparison(condition.op, a - b) if is_linear else condition)
        if condition.op == "same" and (value := constant(b)) is not None:
            return self.said(apply(">" if value > 0 else "<" if value else "==", a, 0))
        verb = " have the same sign" if condition.op == "same" else " differ in sign"
        return [self.quantity(a), " and ", self.quantity(b), verb]


class _Case(_Values):
    def __init__(self, found: Impossibility, printer: StatementPrinter, case: Explained) -> None:
        super().__init__(printer, case.unknowns)
        self.found, self.case = found, case
        self.numbers: dict[Line, int] = {}
        self.counter = count(1)

    def reason(self, use: Use) -> Inline:
        if (owner := self.found.owner(use)) is None:
            return "the two tables are equal"
        values = dict(zip(use.statement.space.variables, use.values, strict=True))
        scales = (self.math(v, " = ", self.printer.tidy(tidy(values[v]))) for v in use.statement.space.scales)
        return separated([Styled("code", owner.id), *scales], ", ")

    def cited(self, lines: tuple[Line, ...]) -> Inline:
        numbers = sorted(self.numbers[line] for line in lines)
        is_a_run = 2 < len(numbers) == numbers[-1] - numbers[0] + 1
        return f"({numbers[0]}) to ({numbers[-1]})" if is_a_run else listed(f"({x})" for x in numbers)

    def row(self, line: Line) -> list[Inline]:
        self.numbers[line], uses = next(self.counter), self.case.case.uses
        why: list[Inline] = [["from ", self.cited(line.premises)]] if line.premises else []
        if line.source is not None:
            why.insert(0, self.reason(uses[line.source]) if line.source < len(uses) else "if the claim fails")
        return [f"({self.numbers[line]})", self.said(line.fact), separated(why, ", ")]

    def cycle(self, lines: tuple[Line, ...]) -> Math | None:
        """f(A) > f(B) = ... = f(A), if each line compares two values or their negatives, or one with 0."""
        links = []
        for line, factor in (multipliers(lines) or {}).items():
            parts = [(x, c * factor) for x, c in vector(line.quantity).items()]
            if not 0 < len(parts) < 3 or any(x is ONE or abs(c) != abs(parts[0][1]) for x, c in parts):
                return None
            ends = [(x if c > 0 else -x, -x if c > 0 else x) for x, c in parts] + [(ZERO, ZERO)]
            op = "==" if line.signs == {0} else ">=" if 0 in line.signs else ">"
            links.append((op, {ends[0][0]: ends[1][1], ends[1][0]: ends[0][1]}))
        links.sort(key=lambda link: link[0] != ">")
        if not links:
            return None
        at = start = min(links[0][1], key=lambda x: x.op != "var")
        words: list[Term | Math] = [start]
        while link := next((link for link in links if at in link[1]), None):
            links.remove(link)
            words += [relation(link[0]), at := link[1][at]]
        return None if links or at is not start else self.math(*words)

    def lines(self, found: Reasoning) -> list[Block]:
        blocks: list[Block] = [Table((), rows, "llp")] if (rows := list(map(self.row, found.lines))) else []
        for case in found.cases:
            number, fact, _ = self.row(case.lines[0])
            rest = self.lines(case._replace(lines=case.lines[1:]))
            blocks.append(Nested([Paragraph(["Case ", number, ": ", fact, "."]), *rest]))
        if found.clash:
            cycle = self.cycle(found.clash) if found.clash[1:] else None
            cited = self.cited(found.clash)
            absurd: Inline = [
                "But ",
                cited,
                " cannot ",
                ("", "both ", "all ")[min(len(found.clash), 3) - 1],
                "hold.",
            ]
            blocks.append(Paragraph(["By ", cited, ", ", cycle, ", which is absurd."] if cycle else absurd))
        return blocks

    def told(self, is_an_implication: bool) -> list[Block]:
        """A claim that two things agree follows plainly from its instances, with no denial and no cases."""
        found = self.case.reasoning
        is_plain = found.cases or len(found.lines) < 4 or any(line.signs == NONZERO for line in found.lines)
        if not (is_an_implication and is_plain):
            return self.lines(found)
        pairs = zip(self.case.case.uses, self.case.conditions, strict=False)
        rows: list[list[Inline]] = [[self.said(condition), self.reason(use)] for use, condition in pairs]
        return [*[Table((), rows, "lp")] * bool(rows), Paragraph("The claim follows.")]


def _shown(found: Impossibility, proof: Proved, notation: str) -> list[Block]:
    printer = StatementPrinter(goal := proof.argument.goal, notation)
    if goal == CONTRADICTION:
        case = _Case(found, printer, proof.cases[0])
        return [Paragraph(["Suppose that ", Math("f"), " is one. Take"]), *case.tables(), *case.told(False)]
    wanted = (unknowns := Unknowns()).said(Use(goal, goal.space.variables))
    own = _Values(printer, unknowns)
    given = [printer.condition(h) for h in goal.hypotheses if not has_calls(h)]
    blocks: list[Block] = [Paragraph("Take any instance of the claim, at"), *own.tables()]
    here: Inline = ["Here ", listed(given), ". "] if given else ""
    blocks.append(Paragraph([here, "The claim is that ", own.said(wanted), "."]))
    for explained in proof.cases:
        case, condition = _Case(found, printer, explained), explained.case.condition
        more = (
            [Paragraph("Take also"), *case.tables(len(own.names))] if len(case.names) > len(own.names) else []
        )
        told = [*more, *case.told(True)]
        when = listed(printer.condition(printer.tidy(c)) for c in conjuncts(condition))
        blocks += told if condition is TRUE else [Nested([Paragraph(["Case ", when, "."]), *told])]
    return blocks


def proof_of(found: Impossibility) -> list[Block]:
    """Tables with fractions are far shorter by their points and domains than by their cells."""
    tables = (x for proof in found.proofs for case in proof.cases for x in case.unknowns.tables.values())
    fractional = any(part.op == "div" and part.free for table in tables for part in subterms(*table))
    legend = Paragraph(["Write a table as ", Math("(m, n; M, N)"), ", where ", NAISH, "."])
    told = (_shown(found, proof, "naish" if fractional else "confusion") for proof in found.proofs)
    return [*[legend] * fractional, *chain.from_iterable(told)]
