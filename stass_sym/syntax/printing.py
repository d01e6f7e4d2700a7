"""Terms as plain text or LaTeX, with no more brackets than they need. Both forms read back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from decimal import Context, Decimal
from enum import IntEnum
from itertools import pairwise

from ..kernel.terms import HALF, ONE, UNDEFINED, ZERO, Rational, Term, constant, num, var
from .cells import named, product_of
from .functions import TINY, sign, tnz
from .notations import CELLS, GREEK, NOTATIONS


class Level(IntEnum):
    """How tightly an expression holds together."""

    CHOICE = 0
    OR = 1
    AND = 2
    RELATION = 3
    SUM = 4
    PRODUCT = 5
    POWER = 6
    ATOM = 7


Printed = tuple[str, Level]
_RELATIONS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}


def _decimal(value: Rational) -> Decimal | None:
    """The number as a decimal, if it is one that nobody would write as a fraction: 0.1, but 1/2."""
    digits = value.denominator.bit_length()
    if (value.denominator % 5 and value.denominator != 1) or 10**digits % value.denominator:
        return None
    exact = Context(prec=digits + value.numerator.bit_length() + 1)
    return exact.divide(value.numerator, value.denominator).normalize(exact)


def _signed(term: Term) -> tuple[bool, Term]:
    """Whether the term starts with a minus sign, and the term without it."""
    if term.op == "neg":
        negative, rest = _signed(term.args[0])
        return not negative, rest
    if term.op == "num" and term.value < 0:
        return True, num(-term.value)
    if term.op in ("mul", "div") and term.args:
        negative, first = _signed(term.args[0])
        if term.op == "mul" and first is ONE:
            inner, rest = _signed(product_of(list(term.args[1:])))
            return negative != inner, rest
        return negative, Term(term.op, (first, *term.args[1:]))
    return False, term


def _flat(term: Term) -> list[Term]:
    """The arguments, with those of the same operation opened up."""
    return [part for arg in term.args for part in (_flat(arg) if arg.op == term.op else [arg])]


def _shorthand(term: Term) -> tuple[str, tuple[Term, ...]] | None:
    """The call of sign or tnz that a choice stands for."""
    guard, then, otherwise = term.args
    if guard.args and term is sign(guard.args[0]):
        return "sign", guard.args[:1]
    if term is tnz(otherwise, then) and otherwise is not ZERO and then is TINY:
        return "tnz", (otherwise,)
    return None


class _Text:
    """Decides the shape of the output. LaTeX overrides only the spelling."""

    def __init__(self, notation: str) -> None:
        self.notation = NOTATIONS[notation]

    def at(self, term: Term, level: Level = Level.CHOICE) -> str:
        """The term, bracketed if it holds together less tightly than the level."""
        text, own = self.show(term)
        return text if own >= level else self.bracket(text)

    def show(self, term: Term) -> Printed:
        negative, term = _signed(term)
        if negative:
            return "-" + self.at(term, Level.PRODUCT), Level.SUM
        op, args = term.op, term.args
        match op:
            case "num":
                return self.number(term.value)
            case "var":
                return self.variable(term.value), Level.ATOM
            case "label":
                return term.value, Level.ATOM
            case "probability":
                return self.probability(term.value), Level.ATOM
            case "add" | "mul" if len(args) < 2:
                return self.show(args[0] if args else ZERO if op == "add" else ONE)
            case "add":
                return self.sum(_flat(term)), Level.SUM
            case "mul":
                first, *rest = _flat(term)
                if first.op == "num" and _decimal(first.value) is None:
                    above = [num(first.value.numerator)] * (first.value.numerator != 1) + rest
                    if len(rest) == 1 and rest[0].op == "div":
                        above[-1], below = rest[0].args
                        return self.show(product_of(above) / (first.value.denominator * below))
                    return self.show(product_of(above) / first.value.denominator)
                return self.product(self.factors(term)), Level.PRODUCT
            case "div":
                return self.quotient(*args), Level.PRODUCT
            case "pow":
                return self.root(args[0]) if args[1] is HALF else (self.power(*args), Level.POWER)
            case "if":
                return self.call(*short) if (short := _shorthand(term)) else self.choice(term)
            case "and" | "or":
                return self.connected(op, _flat(term))
            case "same" | "differ":
                return self.show(Term("==" if op == "same" else "!=", tuple(map(sign, args))))
            case _ if op in _RELATIONS:
                return f" {self.relation(op)} ".join(self.at(arg, Level.SUM) for arg in args), Level.RELATION
            case _ if not args:
                return self.word(op), Level.ATOM
        name = "f" if op == "call" else op.removeprefix("@")
        return self.call(name, tuple(_flat(term)) if op in ("min", "max") else args)

    def sum(self, summands: list[Term]) -> str:
        text = self.at(summands[0], Level.SUM) if summands else "0"
        for negative, rest in map(_signed, summands[1:]):
            text += " - " + self.at(rest, Level.PRODUCT) if negative else " + " + self.at(rest, Level.SUM)
        return text

    def connected(self, op: str, conditions: list[Term]) -> Printed:
        if len(conditions) < 2:
            return (
                self.show(conditions[0]) if conditions else (self.word(str(op == "and").lower()), Level.ATOM)
            )
        first, second = conditions[:2]
        chained = op == "and" and len(conditions) == 2 and first.op[0] == second.op[0] in "<>"
        if chained and first.args[1] is second.args[0]:
            return (
                f"{self.at(first)} {self.relation(second.op)} {self.at(second.args[1], Level.SUM)}",
                Level.RELATION,
            )
        # Brackets around `and` inside `or` are not needed, but readers want them.
        text = self.conjunction(op).join(self.at(condition, Level.RELATION) for condition in conditions)
        return text, Level.AND if op == "and" else Level.OR

    def number(self, value: Rational) -> Printed:
        decimal = _decimal(value)
        if decimal is None:
            return self.quotient(num(value.numerator), num(value.denominator)), Level.PRODUCT
        if decimal.adjusted() < -5 or int(decimal.as_tuple().exponent) > 6:
            return self.scientific(*f"{decimal:e}".replace("+", "").split("e"))
        return f"{decimal:f}", Level.ATOM

    def variable(self, name: str) -> str:
        if (cell := name.partition(".")[2]) in CELLS:
            return self.cell_of(name[0], cell)
        stem = name.rstrip("'")
        primes = name[len(stem) :]
        return (self.cell(CELLS.index(stem)) if stem in CELLS else self.symbol(stem)) + primes

    def bracket(self, text: str) -> str:
        return f"({text})"

    def scientific(self, digits: str, exponent: str) -> Printed:
        return f"{digits}e{exponent}", Level.ATOM

    def cell(self, index: int) -> str:
        return self.notation.cells[index]

    def cell_of(self, table: str, cell: str) -> str:
        return f"{table}.{cell}"

    def symbol(self, name: str) -> str:
        return name[1:] if name.startswith("$") else re.sub(r"(?<=^[A-Za-z])(?=\d+$)", "_", name)

    def probability(self, name: str) -> str:
        return name

    def word(self, name: str) -> str:
        return name

    def conjunction(self, op: str) -> str:
        return f" {op} "

    def relation(self, op: str) -> str:
        return "=" if op == "==" else op

    def factors(self, product: Term) -> list[Term]:
        return _flat(product)

    def product(self, factors: list[Term]) -> str:
        first, *rest = factors
        return "*".join([self.at(first, Level.PRODUCT), *(self.at(factor, Level.POWER) for factor in rest)])

    def quotient(self, above: Term, below: Term) -> str:
        return f"{self.at(above, Level.PRODUCT)}/{self.at(below, Level.POWER)}"

    def root(self, operand: Term) -> Printed:
        return self.call("sqrt", (operand,))

    def power(self, base: Term, exponent: Term) -> str:
        above = self.at(exponent, Level.ATOM)
        return f"{self.at(base, Level.ATOM)}^{'(1)' if above == '1' else above}"  # x^1/2 is refused

    def call(self, name: str, args: tuple[Term, ...]) -> Printed:
        return f"{name}({', '.join(map(self.at, args))})", Level.ATOM

    def choice(self, term: Term) -> Printed:
        guard, then, otherwise = term.args
        return f"{self.at(then, Level.OR)} if {self.at(guard)} else {self.at(otherwise)}", Level.CHOICE


_SCALES = frozenset(map(var, "st"))
_WORD_AT_END = re.compile(r"\\mathit\{\w+\}(_\{\w+\})?'*\}?(\^\{\w+\})?$")
_TALL = re.compile(r"\\(frac|binom|begin|left)")
_OPERATORS = {name: "\\" + name for name in ("log", "exp", "sin", "cos", "tan", "min", "max")}
_OPERATORS |= {"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "f": "f"}


def _letters(name: str) -> str:
    if name in GREEK:
        return "\\" + name
    return name if len(name) == 1 or name.isdigit() else rf"\mathit{{{name}}}"


class _Latex(_Text):
    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"

    def scientific(self, digits: str, exponent: str) -> Printed:
        power = f"10^{{{exponent}}}"
        return (power, Level.POWER) if digits == "1" else (rf"{digits} \cdot {power}", Level.PRODUCT)

    def cell(self, index: int) -> str:
        return self.notation.latex[index]

    def cell_of(self, table: str, cell: str) -> str:
        return rf"\mathit{{{cell}}}_{{{table}}}"

    def symbol(self, name: str) -> str:
        stem, *subscripts = re.split(r"_|(?<=[A-Za-z])(?=\d+$)", name.lstrip("$"))
        return _letters(stem) + (f"_{{{','.join(map(_letters, subscripts))}}}" if subscripts else "")

    def probability(self, name: str) -> str:
        return name.replace("~", r"\neg ").replace("|", r" \mid ").replace(",", ", ")

    def word(self, name: str) -> str:
        return r"\pi" if name == "pi" else rf"\text{{{name}}}"

    def conjunction(self, op: str) -> str:
        return rf" \text{{ {op} }} "

    def relation(self, op: str) -> str:
        return _RELATIONS[op]

    def factors(self, product: Term) -> list[Term]:
        """Multiples of cells stay apart: (s tp)(s tn), which would otherwise run together as four letters."""

        def is_multiple(term: Term) -> bool:
            return term.op == "mul" and len(term.args) == 2 and term.args[0] in _SCALES

        def opened(term: Term) -> list[Term]:
            is_open = term.op == "mul" and not is_multiple(term)
            return [x for arg in term.args for x in opened(arg)] if is_open else [term]

        kept = [x for arg in product.args for x in opened(arg)]
        return kept if any(map(is_multiple, kept[1:])) else _flat(product)

    def product(self, factors: list[Term]) -> str:
        shown = [self.at(x, Level.POWER if x.op == "mul" else Level.PRODUCT) for x in factors]
        text = shown[0]
        for left, right in pairwise(shown):
            words = right.lstrip("{").startswith(r"\mathit") and _WORD_AT_END.search(left)
            if (
                right[0].isdigit()
                or words
                or (right.startswith((r"\frac", r"\binom")) and left[-1].isdigit())
            ):
                text += r" \cdot "
            elif (right.startswith(r"\mathit") and left[-1] != ")") or left.startswith(
                (r"\sqrt", r"\mathit")
            ):
                text += r"\,"
            elif left[-1] != ")" or not right.startswith(("(", r"\left(")):
                text += " "
            text += right
        return text

    def quotient(self, above: Term, below: Term) -> str:
        return rf"\frac{{{self.at(above)}}}{{{self.at(below)}}}"

    def root(self, operand: Term) -> Printed:
        return rf"\sqrt{{{self.at(operand)}}}", Level.POWER

    def power(self, base: Term, exponent: Term) -> str:
        below = self.at(base, Level.ATOM)
        if "'" in below[-1:] or (base.op == "label" and "^" in below):
            below = f"{{{below}}}"
        small = _Text.quotient(self, *exponent.args) if exponent.op == "div" else self.at(exponent)
        if (value := constant(exponent)) is not None and _decimal(value) is None:
            small = str(value)
        return f"{below}^{{{small}}}"

    def call(self, name: str, args: tuple[Term, ...]) -> Printed:
        if name == "abs":
            inside = self.at(args[0])
            return rf"\left|{inside}\right|" if _TALL.search(
                inside
            ) else rf"\lvert {inside}\rvert", Level.ATOM
        if name == "binomial":
            return rf"\binom{{{self.at(args[0])}}}{{{self.at(args[1])}}}", Level.ATOM
        if name == "factorial":
            return self.at(args[0], Level.ATOM) + "!", Level.POWER
        operator = _OPERATORS.get(name, rf"\operatorname{{{name}}}")
        return operator + self.bracket(", ".join(map(self.at, args))), Level.POWER

    def choice(self, term: Term) -> Printed:
        rows: list[str] = []
        while term.op == "if" and not (rows and _shorthand(term)):
            rows += self.rows(term.args[1], term.args[0])
            term = term.args[2]
        if term is not UNDEFINED:
            rows.append(rf"{self.at(term)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Level.CHOICE

    def rows(self, value: Term, guard: Term) -> list[str]:
        """The cases of a value that is taken under the guard. The first row that applies counts."""
        if value.op == "if" and not _shorthand(value):
            inner, then, otherwise = value.args
            return self.rows(then, Term("and", (guard, inner))) + self.rows(otherwise, guard)
        return [rf"{self.at(value)} & \text{{if }} {self.at(guard)}"]


def to_text(term: Term, notation: str = "confusion", names: Mapping[Term, str] | None = None) -> str:
    """A term or condition in ASCII. Each sub-term in `names` prints as the given string."""
    term, notation = named(term, notation, names or {})
    return _Text(notation).at(term)


def to_latex(term: Term, notation: str = "confusion", names: Mapping[Term, str] | None = None) -> str:
    """A term or condition for math mode, with amsmath. Each sub-term in `names` prints as the given LaTeX."""
    term, notation = named(term, notation, names or {})
    return _Latex(notation).at(term)
