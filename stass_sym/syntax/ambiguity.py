"""Refuses what is read in two ways in print, and shows both."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import pairwise

from ..errors import InputError
from .faults import Ambiguous, fault, pointing
from .grammar import Node, parts, rule, span
from .literal import is_literal
from .markup import bare, is_latex

CITATION = r"\[ ?[0-9]+(?: ?[-–,] ?[0-9]+)* ?\]"
_NUMBERED = r"\( ?[0-9]+(?:[-–.][0-9]+)?"
_LABEL = "This may be a {} rather than a factor. Remove it, or write * beside it."
_COMMA = "This comma may be a decimal point. Write a point, or put a space after the comma."


def opener(node: Node) -> str:
    """The kind of bracket around a node, if any."""
    return str(parts(node)[0]) if rule(node) == "bracket" else ""


def head(node: Node) -> Node:
    """The node without its exponents and factorial signs."""
    while rule(node) in ("power", "factorial"):
        node = parts(node)[0]
    return node


def _is_root(call: Node) -> bool:
    return parts(call)[0] in ("sqrt", "cbrt")


def _unsigned(node: Node) -> Node:
    while rule(node) == "signed":
        node = parts(node)[1]
    return node


class Ambiguities:
    def __init__(self, text: str) -> None:
        self.text, self.has_runs = text, False

    @cached_property
    def end(self) -> int:
        return len(bare(self.text))

    def source(self, first: Node, last: Node | None = None) -> str:
        return " ".join(self.text[span(first)[0] : span(first if last is None else last)[1]].split())

    def refuse(self, first: Node, last: Node, one: str, other: str) -> InputError:
        message = f"{self.source(first, last)} is ambiguous. Write {one} or {other}."
        return Ambiguous(pointing(self.text, span(first)[0], span(last)[1], message))

    def open_call(self, node: Node) -> Node | None:
        """The call that ends the node, if nothing marks the end of its argument."""
        while rule(node) in ("run", "signed", "power"):
            node = parts(node)[-1]
        if rule(node) != "call":
            return None
        return node if opener(head(parts(node)[1])) in ("", "|") else None

    def reach(self, call: Node | None, operator: str, after: Node) -> None:
        """log m/n and sqrt 2m do not say how far the function reaches. log m / log n does."""
        if call is not None and (rule(after) != "call" or (_is_root(after) and not _is_root(call))):
            name, inside, rest = self.source(parts(call)[0]), self.source(parts(call)[1]), self.source(after)
            raise self.refuse(
                call, after, f"{name}({inside}{operator}{rest})", f"{name}({inside}){operator}{rest}"
            )

    def product(self, children: list[Node]) -> None:
        for left, operator, right in zip(children[::2], children[1::2], children[2::2], strict=False):
            self.reach(self.open_call(left), str(operator), right)
            if operator == "/" and rule(right) == "NUMBER" and self.source(left).endswith(("^1", "^-1")):
                base, _, one = self.source(left).rpartition("^")
                raise self.refuse(left, right, f"{base}^({one}/{right})", f"({base}^{one})/{right}")
            if operator == "/" and rule(run := _unsigned(right)) == "run":
                self.pasted(*parts(run)[-2:])
                above, second = self.source(left), parts(run)[1]
                below = self.source(right, parts(run)[0])
                rest = self.source(second, run)
                raise self.refuse(left, right, f"({above}/{below})*{rest}", f"{above}/({below}*{rest})")

    def run(self, factors: list[Node]) -> None:
        self.has_runs = True
        for left, right in pairwise(factors):
            self.pasted(left, right)
            self.reach(self.open_call(left), "*", right)
            if rule(left) == "call" and self.source(parts(left)[0]) in "√∛":  # its bar was lost in copying
                self.reach(left, "*", right)
            if rule(right) == "NUMBER":
                a, b = self.source(left), self.source(right)
                other = a + b if rule(left) == "NUMBER" else f"{a}^{b}"
                if "/" not in self.text and span(left)[1] < span(right)[0] and not is_latex(self.text):
                    other += ", or put back a fraction's lost bar"
                raise self.refuse(left, right, f"{a}*{b}", other)
            if rule(left) == "NUMBER" and rule(head(right)) == "NUMBER":
                a, b = self.source(left), self.source(right)
                raise self.refuse(left, right, f"{a}*{b}", a + b)
            if rule(left) == "NUMBER" and self.is_proper_fraction(right):
                a, b = self.source(left), self.source(right)
                raise self.refuse(left, right, f"{a} + {b}", f"{a}*{b}")
            if rule(left) == "power" and span(left)[1] == span(right)[0] and rule(head(right)) == "NAME":
                self.exponent(left, right)

    def pasted(self, left: Node, right: Node) -> None:
        """Copying from a page loses fraction bars, and picks up the equation's number."""
        if is_literal():
            return
        between = self.text[span(left)[1] : span(right)[0]]
        if "\n" in between and not is_latex(self.text):
            message = "A line starts with no operator, as when a fraction's bar is lost. Write / or * here."
            raise fault(self.text, *span(right), message)
        if opener(right) and re.fullmatch(CITATION, self.source(right)):
            raise fault(self.text, *span(right), _LABEL.format("citation"))
        if opener(right) == "(" and span(right)[1] == self.end:
            is_apart = rule(parts(right)[1]) == "NAME" and len(between) > 1
            if is_apart or re.fullmatch(_NUMBERED + "[a-z]?" * bool(between) + r" ?\)", self.source(right)):
                raise fault(self.text, *span(right), _LABEL.format("label"))
        leads = between and opener(left) and not self.text[: span(left)[0]].strip()
        if leads and re.fullmatch(rf"{_NUMBERED}\)|\([a-z]\)|{CITATION}", self.source(left)):
            raise fault(self.text, *span(left), _LABEL.format("label"))

    def argument(self, name: Node, after: Node) -> None:
        """TPR(T) is a rate at a threshold, and P(TP) a share, as often as they are products."""
        if opener(after) == "(" and rule(parts(after)[1]) in ("NAME", "NUMBER") and not is_literal():
            typed = self.source(name)
            message = f"This may be an argument of {typed} rather than a factor. Remove it, or write *."
            raise fault(self.text, *span(after), message)

    def is_proper_fraction(self, node: Node) -> bool:
        return rule(node) == "fraction" and all(
            rule(parts(part)[1] if opener(part) else part) == "NUMBER" for part in parts(node)[1:]
        )

    def exponent(self, power: Node, after: Node) -> None:
        """a^2b is a square times b, but e^2m and m^ab may be meant either way."""
        base, _, exponent = parts(power)
        constant_base = rule(base) == "NUMBER" or base == "e"
        kind = rule(_unsigned(exponent))
        if kind == "NAME" or (kind == "NUMBER" and constant_base):
            a, b, c = self.source(base), self.source(exponent), self.source(after)
            raise self.refuse(power, after, f"{a}^({b}*{c})", f"{a}^{b}*{c}")

    def arguments(self, children: list[Node]) -> None:
        """In max(m, 0,5) one comma is spaced unlike the other, and may be a decimal point."""
        commas = [span(comma)[0] for comma in children[1::2]]
        tight = [i for i in commas if re.fullmatch("[0-9],[0-9]", self.text[i - 1 : i + 2])]
        if tight and any(self.text[i : i + 2] == ", " or self.text[i] == ";" for i in commas):
            raise fault(self.text, tight[0], tight[0], _COMMA)

    def decimal_comma(self, function: Node, children: list[Node], can_spare: bool) -> None:
        """Nobody adds 0, as in log(m+0,5). If the call can spare an argument, weaker signs are enough."""
        for left, comma, right in zip(children[::2], children[1::2], children[2::2], strict=False):
            if re.fullmatch("[0-9],[0-9]", self.text[(i := span(comma)[0]) - 1 : i + 2]) and not is_literal():
                is_odd = left == "0" or rule(left) == rule(right) == "NUMBER"
                is_odd |= function == "log" and right not in ("2", "10")
                if (can_spare and is_odd) or re.search(r"[-+*/^] ?0$", self.source(left)):
                    raise fault(self.text, i, i, _COMMA)

    def bounds(self, conditions: list[Node]) -> None:
        """0 < a, b < 1 may bound each name once or twice."""
        for left, right in pairwise(node for node in conditions if rule(node) == "comparison"):
            names = [rule(part) == "NAME" for part in (*parts(left), *parts(right))]
            if names == [False, False, True, True, False, False]:
                low, below, a, b, above, high = map(self.source, (*parts(left), *parts(right)))
                if str(parts(left)[1])[0] == str(parts(right)[1])[0] != "=":
                    both = ", ".join(f"{low} {below} {name} {above} {high}" for name in (a, b))
                    raise self.refuse(left, right, both, f"{self.source(left)} and {self.source(right)}")

    def braces(self, operands: list[Node]) -> None:
        """LaTeX prints 2{a+b} as 2a+b."""
        for node in operands if "\\" in self.text else ():
            if opener(node) == "{" and rule(parts(node)[1]) == "sum":
                message = (
                    "LaTeX does not print these braces, so they may not be meant to group. Use ( ) or none."
                )
                raise fault(self.text, *span(node), message)

    def power_of_call(self, function: Node, operand: Node) -> None:
        """In a program log(x)^2 squares the log. In print it often squares x."""
        name = self.source(function)
        if name.startswith("\\") and not name.startswith((r"\sqrt", r"\m")):
            inside = self.source(head(operand))
            tail = self.source(operand)[len(inside) :]
            raise self.refuse(function, operand, f"({name}{inside}){tail}", f"{name}({inside}{tail})")
