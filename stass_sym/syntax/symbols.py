"""The bridge to sympy. Importing this module imports sympy, so import it only when sympy is asked for."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import sympy

from ..errors import InputError
from ..kernel import terms
from ..kernel.rules import Sequent
from ..kernel.terms import CONDITIONS, FALSE, PI, TRUE, UNDEFINED, Term, apply, num, subterms
from .cells import cells_at, product_of
from .faults import UnknownName
from .functions import EULER, FUNCTIONS
from .limits import MAX_DEPTH, TOO_DEEP, Limits, decimal
from .notations import CELLS, TABLE, parameter

# A positive symbol would make sympy delete an m = 0 or M = 0 branch, and a dual's points need not be whole.
M, N, m, n = sympy.symbols("M N m n", nonnegative=True)
tp, fp, fn, tn = sympy.symbols(CELLS, nonnegative=True)
_SYMBOLS = {terms.M: M, terms.N: N, terms.m: m, terms.n: n}
_NAMES = {term.value: term for term in _SYMBOLS} | dict(zip(CELLS, TABLE, strict=True))

_OPAQUE = {"call": sympy.Function("f"), **{op: sympy.Function(op, real=True) for op in terms.TAILS}}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{op: getattr(sympy, op) for op in terms.ARITY if hasattr(sympy, op)},
    **_OPAQUE,
    "pi": lambda: sympy.pi,
    "undefined": lambda: sympy.nan,
    "add": sympy.Add,
    "mul": sympy.Mul,
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "pow": sympy.Pow,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "factorial": lambda x: sympy.gamma(x + 1) if x.is_Rational else sympy.factorial(x),
    "normcdf": lambda x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2,
    "probit": lambda x: sympy.sqrt(2) * sympy.erfinv(2 * x - 1),
    "xlogy": lambda x, y: sympy.Piecewise((0, sympy.Eq(x, 0)), (x * sympy.log(y), True)),
    "if": lambda guard, then, otherwise: sympy.Piecewise((then, guard), (otherwise, True)),
    "hold": lambda x: x,
    "<": sympy.Lt,
    "<=": sympy.Le,
    "==": sympy.Eq,
    "!=": sympy.Ne,
    ">=": sympy.Ge,
    ">": sympy.Gt,
    "same": lambda x, y: sympy.Eq(sympy.sign(x), sympy.sign(y)),
    "differ": lambda x, y: sympy.Ne(sympy.sign(x), sympy.sign(y)),
    "and": sympy.And,
    "or": sympy.Or,
}


def to_sympy(term: Term) -> Any:
    """A term or condition in sympy, which simplifies as it builds and so may lose gaps: m/m becomes 1."""
    done: dict[Term, Any] = {}
    for t in subterms(term):
        if t.op == "num":
            done[t] = sympy.Rational(t.value.numerator, t.value.denominator)
        elif t.op == "var":
            kind = "nonnegative" if t.value in _NAMES else "real"
            done[t] = sympy.Symbol(t.value.lstrip("$"), **{kind: True})
        elif t.op[0] == "@":
            done[t] = sympy.Function(t.op[1:])(*map(to_sympy, cells_at(*t.args)))
        else:
            try:
                done[t] = _OPERATIONS[t.op](*(done[arg] for arg in t.args))
            except (TypeError, ValueError):  # sympy will not order a part that is nowhere real, such as 1/0
                done[t] = sympy.false if t.op in CONDITIONS else sympy.nan
    return done[term]


def at_cells(expr: Any, has_value: Any, *cells: Any) -> Any:
    """An expression in M, N, m, n at tp, fp, fn, tn. None if sympy sees that it has no value there."""
    try:
        a, b, c, d = (sympy.sympify(cell, strict=True) for cell in cells)
    except sympy.SympifyError:
        raise InputError("Beside a sympy expression, each cell is a number or a sympy expression.") from None
    if any(cell.is_negative or cell.is_real is False for cell in (a, b, c, d)):
        raise InputError("A cell must be a real number, and not negative.")
    table = {M: a + c, N: b + d, m: a, n: b}
    with suppress(TypeError):  # sympy will not compare a part that has no value
        if has_value.xreplace(table) is not sympy.false:
            return expr.xreplace(table)
    return None


_CONSTANTS = {sympy.pi: PI, sympy.E: EULER, sympy.nan: UNDEFINED, sympy.zoo: UNDEFINED}
_CONSTANTS |= {sympy.true: TRUE, sympy.false: FALSE}


def _check_assumptions(count: Any) -> None:
    """sympy acts on an assumption as it builds, so what it dropped cannot be put back."""
    extra = dict(count.assumptions0.items() - m.assumptions0.items())
    if extra:
        fact = next((x for x in ("positive", "nonzero", "integer", "rational") if extra.get(x)), min(extra))
        lost = {"integer": "1/2", "rational": "pi"}.get(fact, "0")
        raise InputError(
            f"The symbol {count} has {fact}={extra[fact]}, so sympy may have dropped a branch that a table"
            f" can take, such as {count} = {lost}."
            " Build the expression again with `from stass_sym import M, N, m, n` or `tp, fp, fn, tn`,"
            " or with nonnegative=True, or give the formula as text."
        )


def _check_roots(product: Any, factors: list[Term]) -> None:
    """sympy turns sqrt(m*(m - n)) into sqrt(m)*sqrt(m - n), which has no real value at m = 0 < n."""
    counts = (terms.M, terms.N, terms.m, terms.n)
    tables = Sequent(counts, frozenset(), (), TRUE).given(terms.M >= terms.m, terms.N >= terms.n)
    for (root, term), outside in itertools.product(zip(product.args, factors, strict=True), product.args):
        is_root = root.is_Pow and not (root.exp.is_integer or root.exp.is_negative)
        may_vanish = outside is not root and outside.is_nonnegative and not outside.is_positive
        if is_root and may_vanish and term.op == "pow" and not tables.entails(term.args[0] >= 0):
            raise InputError(
                f"sympy may have moved {outside} out of {root}, which changes where the formula is defined."
                " Give the formula as text."
            )


class _Converter:
    def __init__(self, parameters: Iterable[str]) -> None:
        self.parameters = set(map(parameter, parameters))
        self.limits = Limits()
        self.done: dict[int, tuple[Any, Term]] = {}  # by identity, since hashing recurses without limit

    def term(self, expr: Any, depth: int = 0) -> Term:
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        if id(expr) not in self.done:
            self.done[id(expr)] = expr, self.limits.admit(self.convert(expr, depth + 1))
        return self.done[id(expr)][1]

    def symbol(self, expr: Any) -> Term:
        name = expr.name
        if self.parameters and expr not in _SYMBOLS.values() and parameter(name) in self.parameters:
            return parameter(name)
        if (key := name.lower() if name.lower() in CELLS else name) in _NAMES:
            _check_assumptions(expr)
            return _NAMES[key]
        error = UnknownName(
            f"Unknown symbol {name}. Use M, N, m, n or tp, fp, fn, tn, or declare it as a parameter."
        )
        error.name, error.suggestions = name, []
        raise error

    def convert(self, expr: Any, depth: int) -> Term:
        if expr.is_Symbol:
            return self.symbol(expr)
        if expr.is_Rational:
            return num(Fraction(int(expr.p), int(expr.q)))
        if expr.is_Float:
            return num(decimal(sympy.sstr(expr, full_prec=False)))
        if not expr.args and expr in _CONSTANTS:
            return _CONSTANTS[expr]
        if expr.is_Piecewise:
            term = UNDEFINED
            for value, condition in reversed(expr.args):
                guard, then = self.term(condition, depth), self.term(value, depth)
                term = self.limits.admit(then if guard is TRUE else apply("if", guard, then, term))
            return term
        name = type(expr).__name__
        if not (expr.is_Add or expr.is_Mul or expr.is_Pow or expr.is_Relational or name in _KNOWN):
            raise InputError(
                f"sympy's {name} cannot be part of a measure. See the functions in docs/formulas.md."
            )
        args = [self.term(arg, depth) for arg in expr.args]
        if expr.is_Add:
            return Term("add", tuple(sorted(args, key=_place)))
        if expr.is_Mul:
            _check_roots(expr, args)
        if expr.is_Mul or expr.is_Pow:
            return _quotient(args if expr.is_Mul else [args[0] ** args[1]])
        if expr.is_Relational:
            return apply(expr.rel_op, *args)
        function = FUNCTIONS.get(name.lower())
        if function and not function.least <= len(args) <= function.most:
            raise InputError(f"{name} cannot take {len(args)} arguments.")
        return (function.build if function else _SPECIAL[name])(*args)


_SPECIAL: dict[str, Callable[..., Term]] = {
    "UnevaluatedExpr": lambda x: x,
    "Heaviside": lambda x, middle: apply("if", x > 0, 1, apply("if", x < 0, 0, middle)),
    "ITE": lambda guard, a, b: Term("or", (Term("and", (guard, a)), Term("and", (terms.negation(guard), b)))),
}
_KNOWN = {*FUNCTIONS, *_SPECIAL, "Abs", "Min", "Max", "And", "Or", "Not"}


def _place(summand: Term) -> tuple:
    """sympy keeps summands in an order of its own. People put negative ones and constants last."""
    return summand.op == "neg", not summand.free, sorted(v.value for v in summand.free)


def _quotient(factors: list[Term]) -> Term:
    """sympy's product with negative powers, as the fraction that it prints as."""
    above: list[Term] = []
    below: list[Term] = []
    negative = False
    for factor in factors:
        if factor.op == "num":
            negative ^= factor.value < 0
            above += [num(abs(factor.value.numerator))] * (abs(factor.value.numerator) != 1)
            below += [num(factor.value.denominator)] * (factor.value.denominator != 1)
        elif factor.op == "div" and factor.args[0] is terms.ONE:
            below.append(factor.args[1])
        elif factor.op == "pow" and factor.args[1].op == "num" and (power := factor.args[1].value) < 0:
            below.append(factor.args[0] if power == -1 else factor.args[0] ** -power)
        else:
            above.append(factor)
    top, bottom = product_of(above), product_of(below)
    term = top / bottom if below else top
    return -term if negative else term


def from_sympy(expr: Any, parameters: Iterable[str] = ()) -> Term:
    """A sympy expression or condition as a term. Symbols are known by name."""
    if isinstance(expr, int | float | Fraction):
        expr = sympy.sympify(expr, strict=True)
    if not isinstance(expr, sympy.Basic):
        raise InputError(f"Expected a sympy expression, such as m/(M + n), but got {type(expr).__name__}.")
    return _Converter(parameters).term(expr)
