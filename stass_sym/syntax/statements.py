"""Reads a statement on named measures and tables, such as `min(f1(A), f1(B)) <= f1(A+B)`.

The terms that come out have three kinds of part that no formula has:

    A, B, C                 variables that stand for tables, and sums and multiples of them
    cells(tp, fp, fn, tn)   the table with these cells
    at(x, table)            x at that table, where x is in M, N, m, n or is the variable @name of a measure
"""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from lark import Token

from ..kernel.terms import CONDITIONS, TRUE, M, N, Term, m, n, negation, subterms, var
from .building import Builder
from .faults import fault
from .grammar import Node, items, outermost, parts, rule, span
from .naming import key
from .notations import CELLS
from .source import Source

TABLES = {name: var(name) for name in "ABC"}
_TABLES = frozenset(TABLES.values())
_SUBSCRIPTED = re.compile(rf"((?i:{'|'.join(CELLS)}))_([ABC])")
_HOW = "A table is A, B or C, a sum of multiples of them, or four cells: tp, fp, fn, tn."
_LIMIT = "A statement may have up to three tables, which are called A, B and C."


class Parsed(NamedTuple):
    sides: tuple[Term, ...]  # the conclusion, or the two sides of an iff
    condition: Term
    tables: tuple[str, ...]  # those that it names
    notation: str
    notes: tuple[str, ...]


def measure_variable(name: str) -> Term:
    return var(f"@{name}")


def is_measure(term: Term) -> bool:
    return term.op == "var" and term.value[0] == "@"


def _needs_table(term: Term) -> bool:
    return is_measure(term) or not term.free.isdisjoint((M, N, m, n))


def _is_table(term: Term) -> bool:
    return term in _TABLES or (term.op in ("add", "mul", "neg", "div") and any(map(_is_table, term.args)))


class _Builder(Builder):
    in_table = False  # whether a table may stand where a number does

    @cached_property
    def tables(self) -> list[str]:
        return sorted(name for name, term in self.meanings.items() if term in _TABLES)

    def _name(self, node: Node) -> Term:
        term = super()._name(node)
        if not self.in_table and _is_table(term):
            raise self.fail(
                node, f"{node} is a table, not a number. Write, for instance, {node}.tp or mcc({node})."
            )
        if node not in self.definitions and _needs_table(term):
            if self.tables not in ([], ["A"]):
                choices = " or ".join(f"{node}({table})" for table in self.tables)
                raise self.fail(node, f"Say which table {node} is of: write {choices}.")
            return Term("at", (term, TABLES["A"]))
        return term

    def within(self, node: Node, in_table: bool) -> Term:
        outer, self.in_table = self.in_table, in_table
        term = self.value(node)
        self.in_table = outer
        return term

    def check_table(self, term: Term, node: Node) -> None:
        """Refuse all but sums and multiples."""
        if term in _TABLES:
            return
        tables = [arg for arg in term.args if _is_table(arg)] if _is_table(term) else []
        if not tables:
            raise self.fail(node, f"This is not a table. {_HOW}")
        if term.op == "add" and len(tables) < len(term.args):
            raise self.fail(node, "A number cannot be added to a table. Give four cells: tp + 1, fp, fn, tn.")
        if term.op != "add" and (tables[1:] or (term.op == "div" and tables[0] is not term.args[0])):
            raise self.fail(
                node, "Tables can be added, subtracted and scaled, but not multiplied or divided."
            )
        for arg in term.args:
            if arg in tables:
                self.check_table(arg, node)
            elif not _TABLES.isdisjoint(subterms(arg, into=lambda part: part.op != "at")):
                raise self.fail(node, f"A table stands where a number must. {_HOW}")

    def table(self, nodes: list[Node]) -> Term:
        if len(nodes) == 1:
            table = self.within(nodes[0], True)
            self.check_table(table, nodes[0])
        elif len(nodes) == 4:
            table = Term("cells", tuple(self.within(node, False) for node in nodes))
            if [cell.free & {M, N, m, n} for cell in table.args[:2]] == [{M}, {N}]:
                raise self.fail(nodes[0], "Give the cells, not the margins, in the order tp, fp, fn, tn.")
        else:
            raise self.fail(nodes[0], f"A measure takes one table, but has {len(nodes)} arguments. {_HOW}")
        if any(map(is_measure, table.free)):
            raise self.fail(nodes[0], "A table cannot be made from a measure's value. Write that in cells.")
        return table

    def taken_at(self, name: Node, nodes: list[Node]) -> Term:
        if not _needs_table(term := self.meanings[str(name)]):
            raise self.fail(name, f"{name} is not a cell or a measure, so it cannot be taken at a table.")
        return Term("at", (term, self.table(nodes)))

    def _at(self, name: Node, *bracket: Node) -> Term:
        if rule(bracket[1]) == "list":
            self.check.arguments(parts(bracket[1]))
        return self.taken_at(name, items(bracket[1]))

    def _member(self, table: Node, _dot: Node, name: Node) -> Term:
        return self.taken_at(name, [table])

    def _list(self, *children: Node) -> Term:
        for node in children[::2]:
            if rule(node) in ("implication", "equivalence"):
                raise self.fail(node, "It is unclear how far this if or iff reaches. Put brackets around it.")
        return super()._list(*children)

    def _implication(self, then: Node, _if: Node, guard: Node) -> Term:
        return Term("or", (negation(self.condition(guard)), self.condition(then)))

    def _equivalence(self, left: Node, _iff: Node, right: Node) -> Term:
        both = Term("and", (self.condition(left), self.condition(right)))
        return Term("or", (both, Term("and", tuple(map(negation, both.args)))))


def _section(builder: Builder, node: Node) -> Term:
    if rule(node) == "implication":
        raise builder.fail(parts(node)[1], "Use one if, with and between its conditions, or put in brackets.")
    term = builder.term(node)
    if term.op not in CONDITIONS:
        raise builder.fail(
            node, "This compares nothing. A statement is like jaccard <= f1, or mcc > 0 if fp = 0."
        )
    return term


def _inside(part: list[Token], i: int) -> list[Token]:
    """What the bracket after the name at i holds."""
    end = next(j for j, _ in outermost(part[i + 1 :]))
    return part[i + 2 : i + 1 + end]


class TheoremSource(Source):
    builder = _Builder
    has_tables = True

    def prepared(self, stream: list[Token]) -> list[Token]:
        """tp_A, as LaTeX has it, becomes A.tp."""
        own, result = {*self.parameters, *self.measures}, []
        for token in stream:
            found = token.type == "NAME" and key(token) not in own and _SUBSCRIPTED.fullmatch(token)
            if found:
                result += [
                    token.update(value=found[2]),
                    token.update("DOT", "."),
                    token.update(value=found[1]),
                ]
            else:
                result.append(token)
        return result

    def extra(self, notation: str | None) -> dict[str, Term]:
        """The tables, and D for the determinant. Any other capital where a table belongs is refused."""
        own, stream = self.own(None), self.stream
        for i, token in enumerate(stream):
            if token.type != "NAME" or key(token) in own:
                continue
            after = [following.type for following in stream[i + 1 : i + 2]]
            if token in ("P", "p", "Pr") and after == ["OPEN"] and self.names_tables(_inside(stream, i)):
                message = (
                    "A, B and C are tables here. Write events as H and E, and the positives as A.tp + A.fn."
                )
                raise fault(self.text, *span(token), message)
            is_capital = re.fullmatch("[D-LOQ-SU-Z]|[ABC]_?[0-9]", token) and after != ["OPEN"]
            if is_capital and (after == ["DOT"] or self.is_argument(stream, i)):
                raise fault(self.text, *span(token), f"There is no table {token}. {_LIMIT}")
        words = set(self.words) - own.keys()
        if "D" in words and (words & set("abcd") or (notation or "").startswith("abcd")):
            raise self.ambiguous_d()
        return TABLES | {"D": N * m - M * n}

    def is_argument(self, stream: list[Token], i: int) -> bool:
        """Whether the token is in the one argument of a name, and does not follow a dot."""
        depth = 0
        for j in range(i - 1, 0, -1):
            depth += (stream[j].type == "CLOSE") - (stream[j].type == "OPEN")
            if depth < 0:
                is_call = stream[j - 1].type == "NAME" and key(stream[j - 1]) not in self.parameters
                return is_call and stream[i - 1] != "." and "," not in _inside(stream, j - 1)
        return False

    def names_tables(self, part: list[Token]) -> bool:
        """Whether a table stands in it other than before a dot, or inside the brackets after a name."""
        own, depth, hidden = self.own(None), 0, 0
        for i, token in enumerate(part):
            if token.type == "OPEN":
                depth += 1
                hidden = hidden or depth * (i > 0 and part[i - 1].type == "NAME")
            elif token.type == "CLOSE":
                depth, hidden = depth - 1, hidden * (hidden < depth)
            elif not hidden and token in TABLES and token not in own and part[i + 1 : i + 2] != ["."]:
                return True
        return False

    def is_applied(self, part: list[Token], i: int) -> bool:
        name = str(part[i])
        if name in self.measures or name in self.parameters or name in TABLES:
            return name in self.measures
        inside = _inside(part, i)
        return self.names_tables(inside) or any(token == "," for _, token in outermost(inside))

    def theorem(self, notation: str | None) -> Parsed:
        conclusion, *condition = self.claim()
        places = [i for i, token in outermost(conclusion) if token.type in ("IFF", "IF", "COMMA")]
        sides = [conclusion]
        if len(places) == 1 and conclusion[i := places[0]].type == "IFF" and 0 < i < len(conclusion) - 1:
            sides = [conclusion[:i], conclusion[i + 1 :]]
        for _, token in outermost(condition[0] if condition else []):
            if token.type == "IFF":
                raise fault(self.text, *span(token), "It is unclear what this joins. Put in brackets.")
        terms, naming = self.read(notation, [*sides, *condition], _section, self.extra(notation))
        tables = tuple(name for name, table in TABLES.items() if naming.meanings.get(name) is table)
        given = terms[-1] if condition else TRUE
        return Parsed(tuple(terms[: len(sides)]), given, tables, naming.notation, tuple(self.remarks(naming)))
