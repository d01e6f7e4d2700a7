"""Refuses a formula that shows signs of damage in copying: a lost fraction bar, root bar or exponent.

Each sign is a way of writing that is common in damaged text and rare in typed text. Writing * removes it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from lark import Tree

from ..kernel.terms import M, N, Rational, Term, constant, m, n
from .ambiguity import head, opener
from .building import Builder
from .faults import fault
from .grammar import Node, parts, rule, span
from .literal import is_literal
from .programs import is_excel

_LOST_BAR = "A fraction's bar may have been lost here. Write (above)/(below), or * for a product."
_LOST_BRACKETS = re.compile(r"[^/]*\b([TF][PN]|(?i:precision|recall))\b[^/]*(/\s*\1\s*\+)[^/]*")  # TP/TP+FP
_TABLE = frozenset([M, N, m, n])


def _degree(term: Term) -> Rational | None:
    """Of a term that is homogeneous in the counts."""
    if term.free.isdisjoint(_TABLE) or term in _TABLE:
        return int(term in _TABLE)
    degrees = [degree for degree in map(_degree, term.args) if degree is not None]
    if len(degrees) < len(term.args):
        return None
    if term.op == "pow" and (power := constant(term.args[1])) is not None:
        return degrees[0] * Fraction(power)
    if term.op in ("mul", "div"):
        return sum(degrees) if term.op == "mul" else degrees[0] - degrees[1]
    is_linear = term.op in ("add", "neg", "abs", "min", "max")
    return degrees[0] if len(set(degrees)) == 1 and (is_linear or not degrees[0]) else None


def _nodes(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += parts(node)


def _factors(node: Node) -> list[Node]:
    if rule(node) == "signed":
        return _factors(parts(node)[1])
    return parts(node)[::2] if rule(node) == "product" else [node]


class _Signs:
    def __init__(self, builder: Builder, tree: Node) -> None:
        self.builder, self.text, self.check = builder, builder.text, builder.check
        self.nodes = list(_nodes(tree))
        self.names = Counter(str(node) for node in self.nodes if rule(node) == "NAME")
        self.divides = any(node == "/" or rule(node) == "fraction" for node in self.nodes)

    def counts(self, node: Node) -> list[str]:
        """The names in it that depend on the table."""
        names = (x for x in _nodes(node) if rule(x) == "NAME" and x not in self.builder.definitions)
        return [str(x) for x in names if not self.builder.meanings[str(x)].free.isdisjoint(_TABLE)]

    def is_spaced(self, left: Node, right: Node) -> bool:
        return span(left)[1] < span(right)[0]

    def neighbours(self, node: Node) -> list[tuple[Node, Node]]:
        """The factors of a product that stand side by side with no operator, and are not constants."""
        runs = [parts(factor) for factor in _factors(node) if rule(factor) == "run"]
        return [pair for run in runs for pair in pairwise(run) if all(map(self.counts, pair))]

    def is_repeated(self, pair: tuple[Node, Node]) -> bool:
        """A denominator most often repeats a name of its numerator."""
        return any(self.names[name] > 1 for factor in pair for name in self.counts(factor))

    def product(self, node: Node) -> None:
        """TP×TN FP×FN, and a (a+b)(a+c): the space is not how this author writes a product.

        Nor is a whole formula such as TPR FPR likelier to be a product than a ratio.
        """
        pairs = self.neighbours(node)
        spaced = [pair for pair in pairs if self.is_spaced(*pair)]
        has_other_style = len(spaced) < len(pairs) or sum(map(bool, map(self.counts, _factors(node)))) > 1
        for pair in spaced:
            if has_other_style or self.is_repeated(pair) or node is self.nodes[0]:
                raise self.builder.fail(pair[1], _LOST_BAR)

    def sum(self, summands: list[Node]) -> None:
        """TP TP + FP adds a square to a count."""
        for pair in (pair for summand in summands for pair in self.neighbours(summand)):
            is_joined = rule(pair[0]) == rule(pair[1]) == "NAME" and not self.divides
            if self.is_spaced(*pair) or (is_joined and self.is_repeated(pair)):
                terms = [self.builder.value(x) for x in summands if self.counts(x) or not self.divides]
                if len({*map(_degree, terms)} - {None}) > 1:
                    raise self.builder.fail(pair[1], _LOST_BAR)
                return

    def root(self, operands: list[Node], operators: list[Node]) -> None:
        """√a+b and √(a+b)×(a+c) do not say where the root's bar ended."""
        for left, operator, right in zip(operands, operators, operands[1:], strict=False):
            call = _factors(left)[-1]
            call = parts(call)[-1] if rule(call) == "run" else call
            if (
                rule(call) == "call"
                and self.text[span(call)[0]] in "√∛"
                and "√" not in self.check.source(right)
            ):
                is_open = not opener(head(parts(call)[1])) and self.counts(call)
                if operator == "*" or (operator in ("+", "-") and is_open):
                    self.check.reach(call, str(operator), right)

    def exponents(self, node: Node) -> None:
        """A typeset minus sign has space around it, except in an exponent: a(a + b)−1 and 10−9."""
        ones = 0
        for left, right in pairwise(parts(node)[::2]):
            a, b = self.check.source(left), self.check.source(right)
            if self.text[span(left)[1] : span(right)[0]] == "−" and re.fullmatch("[0-9./]+", b):
                ones += b == "1"
                if ones > 1 or a == "10" or re.search(r"\s[+−]\s", self.text):
                    raise self.check.refuse(left, right, f"{a}^(-{b})", f"{a} - {b}")

    def excel(self, node: Node) -> None:
        """Excel takes -x^2 for (-x)^2, and x^y^z for (x^y)^z."""
        if rule(node) in ("signed", "power") and rule(inner := parts(node)[-1]) == "power":
            outer, power = self.check.source(node, parts(inner)[0]), self.check.source(inner)
            rest, before = self.check.source(*parts(inner)[1:]), self.check.source(node, parts(node)[-2])
            raise self.check.refuse(node, node, f"({outer}){rest}", f"{before}({power})")


def formula(builder: Builder, tree: Node) -> Term:
    """The value of a whole formula, unless it shows a sign of damage. Typeset text loses nothing."""
    term, text = builder.value(tree), builder.text
    if is_literal():
        return term
    if "(" not in text and (found := _LOST_BRACKETS.fullmatch(text)):
        raise fault(text, *found.span(2), "Brackets may have been lost here. Write (above)/(below).")
    is_suspect = builder.check.has_runs or not text.isascii() or is_excel(text)
    if is_suspect and not re.search(r"\\|[_^]\{|^\s*\$", text):
        signs = _Signs(builder, tree)
        for node in signs.nodes:
            if isinstance(node, Tree):
                operands, operators = node.children[::2], node.children[1::2]
                if node.data in ("run", "product") and not signs.divides:
                    signs.product(node)
                if node.data == "sum":
                    signs.sum(operands)
                    signs.exponents(node)
                if node.data in ("sum", "product") and not text.isascii():
                    signs.root(operands, operators)
                if is_excel(text):
                    signs.excel(node)
    return term
