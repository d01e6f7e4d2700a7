"""How tables, values of a measure and whole statements are put, in the user's notation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from ..calculation.polynomials import signed_sum
from ..calculation.simplify import MIRRORED, simplified
from ..kernel.calculus import derivative
from ..kernel.rules import is_identity
from ..kernel.terms import (
    FALSE,
    ONE,
    SIGNS,
    ZERO,
    Operand,
    Term,
    all_of,
    conjuncts,
    constant,
    equal,
    substitute,
    subterms,
    var,
)
from ..logic.baseline import MEAN
from ..logic.claims import Claim
from ..logic.spaces import Space
from ..logic.statements import Statement, called
from ..logic.tables import TO_SECOND, P, Q, Table, k, operands, s, t
from ..syntax.notations import CELLS
from .document import Inline, Math, Role, Symbol, listed, separated

CELL_ORDER = Math("(", *separated(P.cells.values(), ", "), ")")
_PLAIN = ("num", "var", "add", "neg")


def is_linear(term: Term) -> bool:
    if term.op == "mul":
        return sum(bool(x.free) for x in term.args) < 2 and all(map(is_linear, term.args))
    return term.op in _PLAIN and all(map(is_linear, term.args))


def has_branches(term: Term) -> bool:
    return any(part.op == "if" for part in subterms(term))


def is_held(term: Term) -> bool:
    """Whether the certificate treats some part of it as an unknown number."""
    return any(part.op == "hold" for part in subterms(term))


def relation(op: str) -> Math:
    """The sign of a comparison, alone."""
    return Math(Term(op, (ZERO, ZERO)), names={ZERO: Symbol("", "")})


def compared(formula: Math, op: str) -> Math:
    """A chain of equations, and then how it compares with 0."""
    return Math(formula, relation(op), "0")


def coordinates(table: Iterable[Term]) -> tuple[Term, ...]:
    """The cells. Four values with commas between them are tp, fp, fn and tn, whatever the notation."""
    return tuple(Table(*table).cells.values())


def joined(outer: Term, inner: Term) -> Term:
    """The conjunction, with comparisons of the same two terms made one."""
    parts = list(conjuncts(outer))
    for i, part in enumerate(parts if inner.op in SIGNS else ()):
        if part.op in SIGNS and part.args == inner.args:
            signs = tuple(sign for sign in SIGNS[part.op] if sign in SIGNS[inner.op])
            parts[i] = Term(next((op for op in SIGNS if SIGNS[op] == signs), inner.op), part.args)
            return all_of(*parts)
        is_alike = part.op in SIGNS and part.op[0] == inner.op[0] in "<>" and part.args[0] is inner.args[0]
        if is_alike and (constant(inner.args[1] - part.args[1]) or 0) * sum(SIGNS[part.op]) > 0:
            return all_of(*parts[:i], inner, *parts[i + 1 :])
    return all_of(outer, inner)


def measure_name(name: str) -> Math:
    return Math(Symbol(name, r"\operatorname{mean} f") if name == MEAN else var(f"${name}"))


def _multiples(table: Table, space: Space) -> Term | None:
    """The table as a sum of multiples of the space's tables, if it is one."""
    parts, rest = [], list(coordinates(table))
    for name, block in zip(space.names, space.blocks, strict=True):
        if factor := constant(derivative(table.m, {next(iter(block)): ONE})):
            parts.append(var(f"${name}") if factor == 1 else factor * var(f"${name}"))
            rest = [x - factor * cell for x, cell in zip(rest, block, strict=True)]
    return signed_sum(parts) if all(is_identity(equal(x, 0)) for x in rest) else None


def _cell(term: Term, notation: str) -> Term:
    """Simplified, with what is added to a cell after the cell."""
    term = simplified(term, notation)
    return Term("add", (*term.args[1:], k)) if term.op == "add" and term.args[0] is k else term


def written_out(formula: Term, table: Table, notation: str) -> Term:
    """The formula at a table, with only its sums of cells worked out."""

    def walk(term: Term) -> Term:
        if term.free and is_linear(term):
            return _cell(table.put_in(term), notation)
        return Term(term.op, tuple(map(walk, term.args))) if term.args else term

    return walk(formula)


class StatementPrinter:
    """The names in which one statement, and its proof, are told."""

    def __init__(self, statement: Statement, notation: str, parameters: tuple[Term, ...] = ()) -> None:
        self.statement, self.notation = statement, notation
        self.taken = {v.value[1:] for v in parameters}

    def math(self, *parts: Operand | Symbol | Math | str) -> Math:
        return Math(*parts, notation=self.notation, names=self.names)

    def tidy(self, term: Term) -> Term:
        """Simplified, with no number on the left of a comparison and no minus sign before a difference."""
        term = simplified(term, self.notation, one_class=self.statement.space.kind != "domain")
        backwards = (c for c in subterms(term) if c.op in SIGNS and not c.args[0].free)
        term = substitute(term, {c: Term(MIRRORED[c.op], c.args[::-1]) for c in backwards})
        if term.op == "neg" and (pair := operands(term.args[0])) is not None:
            return pair[1] - pair[0]
        return term

    def free_letter(self, letters: str) -> str:
        return next((x for x in letters if x not in self.taken), letters[0] + "_0")

    @cached_property
    def transformed(self) -> Term | None:
        """The side of a ranking that is f at an image of the first point, and is called h."""
        conclusion = self.statement.conclusion
        for first, second in filter(None, map(operands, conclusion.args if conclusion.op == "same" else ())):
            moved = any(called(c) and c.args not in (P, Q) for c in subterms(first))
            if moved and substitute(first, TO_SECOND) is second:
                return first
        return None

    @cached_property
    def _letters(self) -> dict[Term, Symbol | Math]:
        """s, t and k give way to a parameter of the same name."""
        return {v: Symbol(f"{v.value}_0", f"{v.value}_0") for v in (s, t, k) if v.value in self.taken}

    @cached_property
    def names(self) -> dict[Term, Symbol | Math]:
        names = self._letters | {c: self.call(called(c), Table(*c.args)) for c in self.statement.calls}
        if (h := self.transformed) is not None:
            letter = self.free_letter("hH")
            names |= {h: self.call(letter, P), substitute(h, TO_SECOND): self.call(letter, Q)}
        return names

    def spelt_out(self, table: Table) -> Math:
        """(tp, fp, fn, tn), or (m, n; M, N)."""
        parts = [*table[2:], *table[:2]] if self.notation == "naish" else list(coordinates(table))
        parts = [x if table in (P, Q) else _cell(x, self.notation) for x in parts]
        commas = separated(parts, ", ")
        commas[3] = "; " if self.notation == "naish" else ", "
        tall = any(x.op == "div" for x in subterms(*parts))
        left, right = (Symbol("(", r"\left("), Symbol(")", r"\right)")) if tall else "()"
        return Math(left, *commas, right, notation=self.notation, names=self._letters)

    def table(self, table: Table) -> Math:
        """In brief if there are two points of one domain, which are mentioned often."""
        space = self.statement.space
        if space.kind == "sets":
            pair = next((name for name, own in space.tables.items() if own == table), None)
            return Math("(", pair[0], ", ", pair[1], ")") if pair else self.spelt_out(table)
        if P.M not in space.counts and (combined := _multiples(table, space)) is not None:
            return Math(combined)
        if not self.statement.has_two_points or table not in (P, Q):
            return self.spelt_out(table)
        if self.notation == "naish":
            return Math("(", table.m, ", ", table.n, ")", notation="naish")
        return Math("X" if table == P else "X'")

    def call(self, name: str, table: Table) -> Math:
        if len(self.statement.tables) == 1:
            return measure_name(name)
        inside = self.table(table)
        return Math(measure_name(name), *([inside] if len(inside.parts) > 1 else ["(", inside, ")"]))

    def condition(self, condition: Term, role: str = "assert") -> Inline:
        """In words, where symbols would be clumsy."""
        return Role(role, condition, self._worded(condition))

    def _worded(self, condition: Term) -> Inline:
        if condition is FALSE:
            return "there is no such table"
        if condition.op == "and" and [part.op in ("<", "<=") for part in condition.args] == [True, True]:
            low, high = condition.args
            if low.args[1] is high.args[0]:
                return self.math(low, relation(high.op), high.args[1])
        if condition.op in ("and", "or") and condition.args:
            flat = all(part.op not in ("and", "or") for part in condition.args)
            parts = [p if flat else ["(", p, ")"] for p in map(self._worded, condition.args)]
            return listed(parts, condition.op)
        if condition.op in ("same", "differ"):
            a, b = map(self.math, condition.args)
            return [a, " and ", b, " have the same sign" if condition.op == "same" else " differ in sign"]
        return self.math(condition)

    def _setting(self, scope: str | None) -> list[Inline]:
        statement, kind = self.statement, {"whole": "whole ", "integral": "integral "}.get(scope or "", "")
        if statement.space.kind == "sets":
            count = Math(Symbol("n_ijk", "n_{ijk}"))
            words: list[Inline] = [
                "Let ",
                listed(map(Math, "xyz")),
                " be any sets of the same cases, of which ",
            ]
            words += [
                count,
                " are in or out of each as the bits ",
                Math("i, j, k"),
                " say. In ",
                Math("f(x, y)"),
            ]
            words += [", ", Math(var("tp")), " counts the cases in both, and ", Math(var("fp")), " those in "]
            words += [Math("x"), " alone"]
        elif P.M not in statement.space.counts:
            words = ["Let ", listed(map(Math, statement.space.names)), f" be any {kind}tables"]
            if MEAN in map(called, statement.calls):
                words += [". Write ", measure_name(MEAN), " for the mean of ", Math("f")]
                words += [" over all arrangements of the predictions that keep a table's margins"]
        elif not statement.has_two_points:
            both = " with both classes" * (statement.space.kind == "domain")
            words = ["Let ", self.spelt_out(P), f" be any {kind}table{both}"]
        elif self.notation == "naish":
            words = ["Let ", self.table(P), " and ", self.table(Q), f" be any {kind}points of a domain "]
            words.append(self.math("(", P.M, ", ", P.N, ")"))
        else:
            named = [Math(self.table(x), " = ", self.spelt_out(x)) for x in (P, Q)]
            words = ["Let ", listed(named), f" be any {kind}tables with the same "]
            words += [self.math(P.M > 0), " and ", self.math(P.N > 0)]
        if sizes := statement.space.scales:
            integers = " be an integer" if len(sizes) == 1 else " be integers"
            words += [", and let ", self.math(*separated(sizes, ", "), " > 0"), integers * bool(kind)]
        if (h := self.transformed) is not None:
            words += [". Put ", self.math(h, " = ", self.in_full(h))]
        return [*words, ". "]

    def _briefly(self, scope: str | None) -> list[Inline]:
        """What is left to say where a paper has fixed the names of the tables and the scales."""
        if self.statement.space.kind != "domain":
            return self._setting(scope)
        words: list[Inline] = []
        scales = [self.math(v) for v in self.statement.space.scales]
        if scope == "whole":
            words += ["Let ", listed(["the cells", *scales]), " be integers. "]
        elif scope == "integral":
            integers = listed([self.math(P.M), self.math(P.N), *scales])
            words += ["Let ", integers, " be integers, and the points integral. "]
        if (h := self.transformed) is not None:
            words += ["Put ", self.math(h, " = ", self.in_full(h)), ". "]
        return words

    def stated(
        self,
        scope: str | None = None,
        also: Sequence[Inline] = (),
        has_gaps: bool = False,
        brief: bool = False,
        instead: Sequence[Term] = (),
    ) -> Inline:
        """The statement in sentences, on the points of `scope`, with more hypotheses or others instead."""
        # A value that is compared with itself is mentioned only so that it must exist.
        given = [
            h for h in instead or self.statement.hypotheses if h.op != "same" or h.args[0] is not h.args[1]
        ]
        hypotheses = [*map(self.condition, given), *also]
        for i, h in enumerate(given if hypotheses[1:] else ()):
            hypotheses[i] = ["(", hypotheses[i], ")"] if h.op == "or" else hypotheses[i]
        setting = self._briefly(scope) if brief else self._setting(scope)
        return [
            setting,
            ["If ", listed(hypotheses), ", then "]
            if hypotheses
            else "Then "
            if setting
            else "On every table, ",
            self.condition(self.statement.conclusion),
            ", wherever defined." if has_gaps else ".",
        ]

    def in_full(self, term: Term) -> Math:
        """With each table written out."""
        calls = {
            c: Math(measure_name(called(c)), self.spelt_out(Table(*c.args)))
            for c in filter(called, subterms(term))
        }
        return Math(term, notation=self.notation, names=self._letters | calls)

    def slope(self, name: Math | str, variables: tuple[Term, ...], speeds: tuple[Term, ...]) -> Math:
        """The derivative along a direction, as a sum of partial derivatives."""
        if variables == tuple(P) and self.notation != "naish":
            variables, speeds = tuple(map(var, CELLS)), tuple(Table(*speeds).cells.values())
        parts: list[Operand | Symbol | Math | str] = []
        for x, speed in sorted(
            zip(variables, map(constant, speeds), strict=True), key=lambda e: (e[1] or 0) < 0
        ):
            if speed:
                parts.append((" - " if speed < 0 else " + ") if parts else "-" * (speed < 0))
                parts += [max(speed, -speed), " "] if abs(speed) != 1 else []
                parts += [
                    Symbol("d", r"\frac{\partial "),
                    name,
                    Symbol("/d", r"}{\partial "),
                    x,
                    Symbol("", "}"),
                ]
        return self.math(*parts)


@lru_cache(256)
def _printer(statement: Statement, notation: str, parameters: tuple[Term, ...]) -> StatementPrinter:
    return StatementPrinter(statement, notation, parameters)


def printer_of(claim: Claim, notation: str) -> StatementPrinter:
    return _printer(claim.statement, notation, claim.parameters)
