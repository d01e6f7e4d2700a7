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
from .ambiguity import CITATION, head, opener
from .building import Builder
from .faults import fault
from .grammar import Node, parts, rule, span
from .literal import is_stored
from .markup import bare
from .notations import NOTATIONS
from .programs import is_excel

_LOST_BAR = "A fraction's bar may have been lost here. Write (above)/(below), or * for a product."
_LOST_BRACKETS = "Brackets may have been lost here. Write (above)/(below), or bracket the fraction."
_LABEL = "This may be an equation's label or a citation. Remove it."
_AT_END = r"""(?x)(?:(?:-{3}|[–—]{2}|—|\.{3}|…)[-–—.…\s]* | \bEq(?:uation|n?\.)?\s*) \(?\d{1,3}[a-z]?\)?\W*$
    | (?:\s--|[–→,#])\s*\(\d{1,3}\)[\s.]*$ | (?<=\))\s+\((?:[AS]\.?\d+|iii?|iv)\)[\s.]*$ | \.(?:\[\d+\])+\s*$
    | \([A-Z][a-z][^()\d=+*/]{1,60}[,\ ](?:1[89]|20)\d\d[a-z]?\)\W*$"""
_FONT = (
    "A PDF's font has changed the signs: ¼ was =, þ was +, = was /, ð and Þ were brackets,"
    " and a minus may be lost. Type them again."
)
_PRINTED = frozenset(cell for notation in NOTATIONS.values() for cell in notation.cells)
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


def _are_nested(first: str, second: str) -> bool:
    """Whether two names are likelier a part and its whole than factors, as in |A ∩ B||A| and P(B|A)P(B)."""
    if first.startswith("P(") and second.startswith("P("):
        return second[2:-1] in first[2:-1].partition("|")[0].split(",") and first != second
    return first[0] == second[0] == "|" and set(first[1:-1].split("+")) < set(second[1:-1].split("+"))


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
        has_signs = sum(map(bool, map(self.counts, _factors(node)))) > 1
        has_other_style = len(spaced) < len(pairs) or has_signs
        for pair in pairs:
            is_whole = node is self.nodes[0]
            if pair in spaced:
                is_lost = has_other_style or self.is_repeated(pair) or is_whole
            else:  # a web page's fraction is copied with no space either: TP×TNFP×FN
                is_typeset = rule(pair[0]) == rule(pair[1]) == "NAME" and re.search("[×·⋅]", self.text)
                is_lost = bool(is_typeset and has_signs) or (is_whole and _are_nested(*map(str, pair)))
            if is_lost:
                raise self.builder.fail(pair[1], _LOST_BAR)

    def sum(self, summands: list[Node]) -> None:
        """TP TP + FP adds a square to a count."""
        for pair in (pair for summand in summands for pair in self.neighbours(summand)):
            is_joined = rule(pair[0]) == rule(pair[1]) == "NAME" and not self.divides
            if self.is_spaced(*pair) or (
                is_joined and (self.is_repeated(pair) or _are_nested(*map(str, pair)))
            ):
                terms = [self.builder.value(x) for x in summands if self.counts(x) or not self.divides]
                if len({*map(_degree, terms)} - {None}) > 1:
                    raise self.builder.fail(pair[1], _LOST_BAR)
                return

    def fraction(self, node: Node) -> None:
        """A half that has lost its bar is 12, and the mean of four things is 14(a + b + c + d)."""
        factors = parts(node)[:: 1 if rule(node) == "run" else 2]
        for left, right in pairwise(factors):
            between = self.text[span(left)[1] : span(right)[0]].strip()
            inside = parts(right)[1] if opener(right) else right
            means = (f"1{len(parts(inside)[::2])}",) if rule(inside) == "sum" else ()
            if left in ("12", *means) and (opener(right) or rule(right) == "call") and between in "×·⋅":
                fraction = "/".join(str(left))
                raise self.builder.fail(
                    left, f"This may be {fraction} with its bar lost. Write ({fraction})* or {left}*."
                )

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


def _names(*nodes: Node) -> set[str]:
    return {str(x) for node in nodes for x in _nodes(node) if rule(x) == "NAME"}


def _lacks_brackets(builder: Builder, before: list[Node], quotient: list[Node], after: list[Node]) -> bool:
    """Whether a quotient was a fraction that took in the rest of its sum, which comes with its signs."""
    *above, _, below = quotient
    words = _names(*above)
    if before[1:] == ["-"] and (_names(before[0]), words) == ({"TP", "TN"}, {"FP", "FN"}):
        return not after and len(_names(below)) == 4  # as in MCC
    if not after:  # TP + TN/(P + N)
        is_total = _names(below) in ({"TP", "FP", "FN", "TN"}, {"P", "N"})
        return is_total and [*before, *above] in (["TP", "+", "TN"], ["TN", "+", "TP"])
    counts = {x for x in words if not builder.meanings[x].free.isdisjoint(_TABLE)} - set("MNmnop")
    is_printed = all(x in _PRINTED or x.startswith("P(") for x in counts)  # an echo must read back
    if below == "1":  # Se/1 - Sp
        return not is_printed and rule(after[1]) == "NAME"
    added = [_factors(x)[0] for x in after[1::2]]
    is_plain = all(rule(x) == "NAME" for x in (below, *added)) and all(x == "+" for x in after[::2])
    if not (is_plain and counts) or any(x == "/" for node in (*before, *above, *after) for x in _nodes(node)):
        return False
    if is_printed and (builder.text[span(after[0])[1]] == " " or len(added) < 2):
        return below in counts and "(" not in builder.text
    is_accuracy = bool(before) and {below, *added} == {"P", "N"}
    return below in counts or words <= _names(below, *added) or is_accuracy


def check_text(text: str) -> None:
    """Refuse what would be a puzzle, or a number, if it were cut into tokens."""
    if is_stored():
        return
    if not text.isascii() and (found := re.search("[þðÞ]", text)):
        raise fault(text, *found.span(), _FONT)
    may_be_labelled = text.rstrip(" \t\n.,;:)]iv")[-1:] in "0123456789(" or not text.isascii()
    if may_be_labelled and (found := re.compile(_AT_END).search(text, max(0, len(text) - 200))):
        raise fault(text, *found.span(), _LABEL)


def formula(builder: Builder, tree: Node) -> Term:
    """The value of a whole formula, unless it shows a sign of damage. Typeset text loses nothing."""
    term, text = builder.value(tree), builder.text
    if is_stored():
        return term
    for node in _nodes(tree):
        if rule(node) == "sum":
            summands = parts(node)
            for i, x in enumerate(summands):
                is_quotient = rule(x) == "product" and parts(x)[-2] == "/"
                if is_quotient and _lacks_brackets(builder, summands[:i], parts(x), summands[i + 1 :]):
                    raise builder.fail(parts(x)[-2], _LOST_BRACKETS)
        elif rule(node) == "power" and "[" in text:
            exponent = bare(text)[slice(*span(parts(node)[2]))]
            if re.fullmatch(rf"[{{\s]*{CITATION}[}}\s]*", exponent):
                raise builder.fail(parts(node)[2], _LABEL)
    is_suspect = builder.check.has_runs or not text.isascii() or is_excel(text)
    if is_suspect and not re.search(r"\\|[_^]\{|^\s*\$", text):
        signs = _Signs(builder, tree)
        for node in signs.nodes:
            if isinstance(node, Tree):
                operands, operators = node.children[::2], node.children[1::2]
                if node.data in ("run", "product") and not signs.divides:
                    signs.product(node)
                if node.data in ("run", "product"):
                    signs.fraction(node)
                if node.data == "sum":
                    signs.sum(operands)
                    signs.exponents(node)
                if node.data in ("sum", "product") and not text.isascii():
                    signs.root(operands, operators)
                if is_excel(text):
                    signs.excel(node)
    return term
