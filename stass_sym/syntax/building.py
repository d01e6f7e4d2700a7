"""Turns a parse tree into a term, exactly as typed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise

from lark import Tree

from ..errors import InputError
from ..kernel.terms import (
    CONDITIONS,
    ONE,
    SIGNS,
    TRUE,
    UNDEFINED,
    M,
    N,
    Term,
    apply,
    constant,
    m,
    n,
    negation,
    num,
    unequal,
)
from .ambiguity import Ambiguities, head, opener
from .faults import fault
from .functions import EULER, FUNCTIONS, Function, log, power, root
from .grammar import Node, items, parts, rule, span
from .limits import MAX_DEPTH, TOO_DEEP, Limits, decimal
from .notations import TABLE
from .programs import BORROWED

_CALL = Function(partial(apply, "call"), 4, 4)
_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan", "tanh": "atanh"}


def _chain(op: str, terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else Term(op, tuple(terms))


class Builder:
    """Each rule of the grammar has a method, which takes the rule's children."""

    def __init__(self, text: str, meanings: Mapping[str, Term], definitions: Mapping[str, Node]) -> None:
        self.text, self.meanings, self.definitions = text, meanings, definitions
        self.check, self.limits = Ambiguities(text), Limits()
        self.defined: dict[str, Term | None] = {}  # None while the definition is being built
        self.level = 0

    def fail(self, node: Node, message: str) -> InputError:
        return fault(self.text, *span(node), message)

    def checked(self, node: Node, function: Callable[..., Term], *args: object) -> Term:
        try:
            return self.limits.admit(function(*args))
        except InputError as error:
            raise self.fail(node, str(error)) from None

    def term(self, node: Node) -> Term:
        self.level += 1
        if self.level > 2 * MAX_DEPTH:  # a bracket is a level of the tree, but not of the term
            raise self.fail(node, TOO_DEEP)
        if isinstance(node, Tree):
            term = getattr(self, "_" + node.data)(*node.children)
        elif node.type == "NUMBER":
            term = self.checked(node, lambda: num(decimal(node)))
        else:
            term = self._name(node)
        self.level -= 1
        return term if term in self.limits.seen else self.checked(node, lambda: term)

    def value(self, node: Node) -> Term:
        term = self.term(node)
        if term.op in CONDITIONS:
            raise self.fail(
                node, "This is a condition, not a value. For 1 or 0, write 1 if condition else 0."
            )
        return term

    def condition(self, node: Node) -> Term:
        term = self.term(node)
        if term.op not in CONDITIONS:
            raise self.fail(node, "This is a value, not a condition. Compare it with something, as in m > 0.")
        return term

    def _name(self, node: Node) -> Term:
        name = str(node)
        if name not in self.definitions:
            return self.meanings[name]
        if name not in self.defined:
            self.defined[name] = None
            self.defined[name] = self.term(self.definitions[name])
        if (term := self.defined[name]) is None:
            raise self.fail(node, f"{name} is defined in terms of itself. Give the new quantity a new name.")
        return term

    def _list(self, *children: Node) -> Term:
        nodes = list(children[::2])
        self.check.bounds(nodes)
        terms = list(map(self.term, nodes))
        for i in reversed(range(len(nodes) - 1)):  # fp, fn > 0
            shares = terms[i + 1].op in SIGNS and rule((parts(nodes[i + 1]) or nodes[i + 1 :])[0]) == "NAME"
            if shares and rule(nodes[i]) == "NAME" and terms[i].op not in CONDITIONS:
                terms[i] = apply(terms[i + 1].op, terms[i], terms[i + 1].args[1])
        for i, term in enumerate(terms):
            if term.op not in CONDITIONS:
                advice = "Write decimals with a point (1.5), no thousands separator, and one formula only."
                raise self.fail(children[max(1, 2 * i - 1)], f"This separator is ambiguous. {advice}")
        return Term("and", tuple(terms))

    def _choice(self, then: Node, _if: Node, guard: Node, _else: Node, otherwise: Node) -> Term:
        test = self.term(guard)  # as in a program, a value holds unless it is 0
        test = test if test.op in CONDITIONS else unequal(test, 0)
        return apply("if", test, self.value(then), self.value(otherwise))

    def _ternary(self, guard: Node, query: Node, then: Node, colon: Node, otherwise: Node) -> Term:
        return self._choice(then, query, guard, colon, otherwise)

    def _implication(self, _then: Node, _if: Node, guard: Node) -> Term:
        raise self.fail(guard, "The formula is incomplete: write x if condition else y.")

    def _at(self, name: Node, *_arguments: Node) -> Term:
        raise self.fail(name, f"Only `stass prove` takes {name} at another table. For a product, write *.")

    def _either(self, *children: Node) -> Term:
        return Term("or", tuple(map(self.condition, children[::2])))

    def _both(self, *children: Node) -> Term:
        return Term("and", tuple(map(self.condition, children[::2])))

    def _negated(self, _not: Node, operand: Node) -> Term:
        return negation(self.condition(operand))

    def _comparison(self, *children: Node) -> Term:
        sides = list(map(self.value, children[::2]))
        return _chain("and", [apply(str(op), *sides[i : i + 2]) for i, op in enumerate(children[1::2])])

    def _sum(self, first: Node, *rest: Node) -> Term:
        terms = [self.value(first)]
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            terms.append(self._signed(sign, operand))
        return Term("add", tuple(terms))

    def _signed(self, sign: Node, operand: Node) -> Term:
        if sign == "+":
            return self.value(operand)
        self.check.braces([operand])
        return -self.value(operand)

    def _product(self, *children: Node) -> Term:
        self.check.product(list(children))
        self.check.braces(list(children[::2]))
        factors: list[Term] = []
        for operator, operand in zip(("*", *children[1::2]), children[::2], strict=True):
            term = self.value(operand)
            if operator == "/":
                factors = [self.checked(operand, apply, "div", _chain("mul", factors), term)]
            else:
                factors += term.args if rule(operand) == "run" else [term]
        return _chain("mul", factors)

    def _run(self, *factors: Node) -> Term:
        self.check.run(list(factors))
        self.check.braces(list(factors))
        terms = tuple(map(self.value, factors))
        for (left, a), (right, b) in pairwise(zip(factors, terms, strict=True)):
            if rule(left) == "NAME" and a.free & {M, N, m, n} and not (a in TABLE and b in TABLE):
                self.check.argument(left, right)
        return Term("mul", terms)

    def base(self, node: Node) -> Term:
        """A bare e is Euler's number only as a base: elsewhere it is as likely to be an epsilon."""
        inner = parts(node)[1] if opener(node) == "{" else node
        is_e = inner == "e" and "e" not in self.definitions and self.meanings["e"] is EULER
        return EULER if is_e else self.value(node)

    def _power(self, base: Node, _power: Node, exponent: Node) -> Term:
        self.check.braces([base])
        return power(self.base(base), self.value(exponent))

    def _factorial(self, operand: Node, bang: Node) -> Term:
        if rule(operand) == "factorial":
            raise self.fail(
                bang, "The double factorial is not supported. For a factorial twice, write (x!)!."
            )
        return apply("factorial", self.value(operand))

    def _bracket(self, left: Node, inside: Node, _right: Node) -> Term:
        return apply("abs", self.value(inside)) if left == "|" else self.term(inside)

    def _over(self, left: Node, above: Node, op: Node, below: Node, _right: Node) -> Term:
        term = self._fraction(op, above, below)
        return apply("abs", term) if left == "|" else term

    def _fraction(self, op: Node, above: Node, below: Node) -> Term:
        return apply(str(op), self.value(above), self.value(below))

    def _root(self, _root: Node, index: Node, operand: Node) -> Term:
        return root(self.value(operand), self.value(index))

    def branches(self, rows: list[tuple[Node, Node]]) -> Term:
        term = UNDEFINED
        for i, (value, condition) in reversed(list(enumerate(rows))):
            guard, then = self.condition(condition), self.value(value)
            if guard is TRUE and i < len(rows) - 1:
                raise self.fail(condition, "This case leaves nothing for those after it. Put it last.")
            term = then if guard is TRUE else self.checked(value, apply, "if", guard, then, term)
        return term

    def _cases(self, _begin: Node, rows: Node, _end: Node) -> Term:
        each = parts(rows)[::2] if rule(rows) == "rows" else [rows]
        return self.branches([(parts(row)[0], parts(row)[2]) for row in each])

    def piecewise(self, arguments: list[Node]) -> Term:
        rows = [items(parts(pair)[1]) if opener(pair) else [] for pair in arguments]
        for pair, row in zip(arguments, rows, strict=True):
            if len(row) != 2:
                raise self.fail(pair, "Write Piecewise((value, condition), ..., (value, True)).")
        return self.branches([(value, condition) for value, condition in rows])

    def _call(self, function: Node, operand: Node) -> Term:
        bracket = head(operand)
        if opener(bracket) in ("", "|"):
            return self.applied(function, [operand])
        if bracket is not operand:  # log(x)^2: the bracket belongs to the function
            self.check.power_of_call(function, operand)
            inner, *rest = parts(operand)
            return self.term(Tree(rule(operand), [Tree("call", [function, inner]), *rest]))
        inside = parts(bracket)[1]
        if (
            opener(bracket) == "{" and opener(inside) not in ("", "|") or opener(inside) == "["
        ):  # \max{(a, b)}, max([a, b])
            inside = parts(inside)[1]
        if rule(inside) == "list":
            self.check.arguments(parts(inside))
            least = FUNCTIONS.get(str(function), _CALL).least
            self.check.decimal_comma(function, parts(inside), len(items(inside)) > least)
        return self.applied(function, items(inside))

    def applied(self, function: Node, arguments: list[Node]) -> Term:
        token, *decorations = parts(function) or [function]
        name, scripts = str(token), dict(zip(map(str, decorations[::2]), decorations[1::2], strict=True))
        if 2 * len(scripts) < len(decorations) or ("_" in scripts and (name != "log" or len(arguments) > 1)):
            raise self.fail(function, "Only log takes a subscript, for its base, as in log_2(x).")
        exponent = self.value(scripts["^"]) if "^" in scripts else ONE
        if constant(exponent) == -1 and name in _INVERSES:
            name, exponent = _INVERSES[name], ONE
        elif exponent.op != "num":
            raise self.fail(function, f"Write a power of {name} as {name}(x)^y.")
        if name == "piecewise":
            term = self.piecewise(arguments)
        elif "_" in scripts:
            term = log(self.value(arguments[0]), self.base(scripts["_"]))
        else:
            term = self.plain_call(token, name, arguments)
        return term if exponent is ONE else term**exponent

    def plain_call(self, token: Node, name: str, arguments: list[Node]) -> Term:
        build, least, most, conditions = FUNCTIONS.get(name) or BORROWED.get(name, _CALL)
        if not least <= len(arguments) <= most:
            wanted = (
                f"{least} argument{'s' * (least > 1)}" if least == most else f"{least} to {most} arguments"
            )
            order = " (tp, fp, fn, tn)" * (least == 4)
            raise self.fail(token, f"{name} takes {wanted}{order}, in brackets, but has {len(arguments)}.")
        terms = [(self.condition if i < conditions else self.value)(arg) for i, arg in enumerate(arguments)]
        if name == "f" and [term.free & {M, N, m, n} for term in terms[:2]] == [{M}, {N}]:
            raise self.fail(token, "f takes the cells, not the margins. Write f(tp, fp, fn, tn).")
        return build(*terms)
