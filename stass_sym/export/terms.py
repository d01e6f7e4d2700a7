"""The kernel's terms in the operations of theories/Syntax.v.

A lowered term has whole numbers only, each `pow` is a positive whole power or a root, any other exponent
makes a `power`, and each guard is one comparison. Two lowered terms are equal just if Coq finds them so.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

from ..kernel.normal import Form
from ..kernel.terms import CACHED, CONDITIONS, ONE, UNDEFINED, ZERO, Term, apply, constant, num
from ..syntax.cells import product_of

FUNCTIONS = "abs", "log", "exp", "sin", "cos", "asin", "acos", "atan", "hold", "min", "max", "xlogy", "power"
MAX_EXPONENT = 1000  # Coq counts it in unary


class Unexportable(Exception):
    """Why a claim gets no theorem."""


def whole(term: Term) -> Term:
    return apply("whole", term)


def both(*conditions: Term) -> Term:
    """A conjunction just as it is given, where `all_of` would tidy it."""
    return conditions[0] if len(conditions) == 1 else Term("and", conditions)


def either(*conditions: Term) -> Term:
    return conditions[0] if len(conditions) == 1 else Term("or", conditions)


def parts(condition: Term) -> Iterator[Term]:
    """The conjuncts, however they are nested."""
    if condition.op == "and":
        for part in condition.args:
            yield from parts(part)
    else:
        yield condition


def root(x: Term, index: int) -> Term:
    return x ** Fraction(1, index)


def _raised(x: Term, exponent: Fraction) -> Term:
    top, index = abs(exponent.numerator), exponent.denominator
    if max(top, index) > MAX_EXPONENT:
        raise Unexportable(f"it has an exponent past {MAX_EXPONENT}")
    while index > 1:  # as in the kernel's forms, a fourth root is the root of a root
        step = 2 if index % 2 == 0 else index
        x, index = root(x, step), index // step
    x = ONE if top == 0 else x if top == 1 else x**top
    return 1 / x if exponent < 0 else x


def _choice(guard: Term, then: Term, otherwise: Term) -> Term:
    if guard.op == "and":
        for part in reversed(guard.args):
            then = _choice(part, then, otherwise)
        return then
    if guard.op == "or":
        for part in reversed(guard.args):
            otherwise = _choice(part, then, otherwise)
        return otherwise
    if guard.op in ("same", "differ"):
        raise Unexportable("a branch depends on whether two signs agree")
    return apply("if", guard, then, otherwise)


@lru_cache(CACHED)
def lower(term: Term) -> Term:
    if term.op == "num":
        return term if isinstance(term.value, int) else num(term.value.numerator) / term.value.denominator
    if term is UNDEFINED:  # `defined` is false wherever this branch is taken
        return ZERO
    if term.op in ("var", "pi"):
        return term
    if term.op == "pow" and (exponent := constant(term.args[1])) is not None:
        return _raised(lower(term.args[0]), Fraction(exponent))
    args = tuple(map(lower, term.args))
    match term.op:
        case "add" | "mul" | "and" | "or" if len(args) == 1:
            return args[0]
        case "pow":
            return Term("power", args)
        case "tan":
            return apply("sin", *args) / apply("cos", *args)
        case "if":
            return _choice(*args)
        case op if op in ("add", "mul", "neg", "div", "whole", *FUNCTIONS, *CONDITIONS) or op[0] == "@":
            return Term(op, args)
    raise Unexportable(f"Coq's library has no {term.op}")


def quotient(powers: Iterable[tuple[Term, int]]) -> Term:
    above: list[Term] = []
    below: list[Term] = []
    for factor, k in powers:
        if factor is not ONE:
            (above if k > 0 else below).append(factor if abs(k) == 1 else _raised(factor, Fraction(abs(k))))
    return product_of(above) / product_of(below) if below else product_of(above)


@lru_cache(CACHED)
def written(form: Form) -> Term:
    """A form as a lowered term."""
    return quotient([(num(form.number.numerator), 1), (num(form.number.denominator), -1), *form.powers])


def is_arithmetic(term: Term) -> bool:
    """Whether algebra looks into the term."""
    is_power = term.op == "pow" and isinstance(term.args[1].value, int)
    return is_power or term.op in ("add", "mul", "neg", "div")


def operands(term: Term) -> tuple[Term, ...]:
    """The arguments, less the exponent of a power or root."""
    return term.args[:1] if term.op == "pow" else term.args
