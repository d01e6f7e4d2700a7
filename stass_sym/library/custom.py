"""The user's own properties, from one line of text or a Python function."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partialmethod
from inspect import signature
from typing import Any

from ..calculation.simplify import simplified
from ..errors import InputError
from ..kernel.normal import TooLarge, is_rational, rational_form
from ..kernel.terms import (
    CONDITIONS,
    TRUE,
    Term,
    all_of,
    any_of,
    apply,
    conjuncts,
    defined,
    equal,
    negation,
    substitute,
    subterms,
    unequal,
)
from ..logic.parameters import number
from ..logic.statements import Property, Statement, f
from ..logic.tables import D, P, Table, k, s, t
from ..syntax import reading
from ..syntax.printing import to_text
from .axioms import NAMED, SETS
from .measure import Measure
from .named import statement

EXAMPLE = "f(tp+1, fp, fn-1, tn) > f(tp, fp, fn, tn)"
_NAME = r"[^\W\d][\w .'-]{0,59}"
_TITLED = re.compile(rf"({_NAME}?)\s*:(?!=)\s*(.*)", re.DOTALL)


def is_title(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch(_NAME, text) is not None


def _margin(a: Term, b: Term) -> Term:
    """a + b, tidied if it has no gaps to lose, so that tp + fn is M."""
    total = a + b
    if is_rational(total) and defined(total) is TRUE:
        with suppress(TooLarge):
            rational_form(total)
            return simplified(total, "naish")
    return total


def table_with(tp: Term, fp: Term, fn: Term, tn: Term) -> Table:
    """The table with these cells, which are in M, N, m, n."""
    return Table(_margin(tp, fn), _margin(fp, tn), tp, fp)


def _at_table(call: Term) -> Term:
    if any(part.op == "call" for part in subterms(*call.args)):
        raise InputError(f"A cell of a table cannot itself be a value of f. Write, for instance, {EXAMPLE}.")
    return f(table_with(*call.args))


def _read(text: str, measure: Measure | None) -> tuple[reading.Conditional, str]:
    """Any notation serves, and a, b, c and d mean what they do in the measure."""
    if measure is None:
        return statement(text, None, ())
    names = tuple(v.value[1:] for v in measure.parameters)
    return statement(text, measure.notation, names)


def from_text(text: str, measure: Measure | None = None) -> Property:
    """`[name:] comparison [if condition]`. Its `words` are those as typed, then any measures' formulas."""
    text = " ".join(text.split())
    name, line = titled.groups() if (titled := _TITLED.fullmatch(text)) else (text, text)
    if name.lower() in NAMED or name.lower() in SETS:
        raise InputError(f"{name} already names a property or a set. Give yours another name.")
    parts, line = _read(line, measure)
    if all(part.op != "call" for part in subterms(parts.conclusion)):
        raise InputError(f"The property does not mention the measure, f. Write, for instance, {EXAMPLE}.")
    calls = {call: _at_table(call) for call in subterms(*parts) if call.op == "call"}
    conclusion, condition = (substitute(part, calls) for part in parts)
    return Property(name, line, (Statement(conclusion, conjuncts(condition)),))


def _term(value: Any, condition: bool = False) -> Term:
    if isinstance(value, _Quantity):
        if (value.term.op in CONDITIONS) == condition:
            return value.term
    elif not condition and not isinstance(value, bool | str):
        return number(value, "a number in a property")
    wanted = "a comparison, such as f(tp, fp, fn, tn) >= 0" if condition else "a number or a sum of cells"
    raise InputError(f"Expected {wanted}. Bracket each comparison beside & or |: (fp > 0) & (fn > 0).")


class _Quantity:
    """What the user's function computes with. Unlike a term, it takes `==` to be an equation."""

    def __init__(self, term: Term) -> None:
        self.term = term

    def _with(self, combine: Callable, other: Any, swap: bool = False, condition: bool = False) -> _Quantity:
        terms = _term(self, condition), _term(other, condition)
        return _Quantity(combine(*(terms[::-1] if swap else terms)))

    def __neg__(self) -> _Quantity:
        return _Quantity(-_term(self))

    def __abs__(self) -> _Quantity:
        return _Quantity(apply("abs", _term(self)))

    def __invert__(self) -> _Quantity:
        return _Quantity(negation(_term(self, condition=True)))

    def __bool__(self) -> bool:
        raise InputError(
            "A property cannot use and, or, not, if, min, max or a < b < c, which Python settles at once."
            " Write (a < b) & (b < c), with | for or and ~ for not, or give the property as text."
        )

    def __float__(self) -> float:
        raise InputError(
            "A property cannot use math's functions. Write x**0.5, or give the property as text."
        )

    def __call__(self, *cells: Any, **named: Any) -> _Quantity:
        """f at a table. A cell that is not named stays as it is."""
        if self is not _GIVEN["f"] or (cells and (named or len(cells) != 4)) or named.keys() - P.cells.keys():
            raise InputError("Call f with the four cells, f(tp, fp, fn, tn), or some by name, f(tp=tp + 1).")
        table = cells or [named.get(cell, _GIVEN[cell]) for cell in P.cells]
        return _Quantity(Term("call", tuple(map(_term, table))))


for _op in ("add", "sub", "mul", "truediv", "pow"):
    setattr(_Quantity, f"__{_op}__", partialmethod(_Quantity._with, getattr(operator, _op)))
    setattr(_Quantity, f"__r{_op}__", partialmethod(_Quantity._with, getattr(operator, _op), swap=True))
for _op in ("lt", "le", "gt", "ge", "eq", "ne"):
    _compare = {"eq": equal, "ne": unequal}.get(_op) or getattr(operator, _op)
    setattr(_Quantity, f"__{_op}__", partialmethod(_Quantity._with, _compare))
for _op, _join in (("and", all_of), ("rand", all_of), ("or", any_of), ("ror", any_of)):
    setattr(_Quantity, f"__{_op}__", partialmethod(_Quantity._with, _join, condition=True))

_NAMES = {
    "f": Term("call", tuple(P.cells.values())),
    **P.cells,
    **P._asdict(),
    "D": D,
    "k": k,
    "s": s,
    "t": t,
}
_GIVEN = {name: _Quantity(term) for name, term in _NAMES.items()}


def _as_text(source: str | Callable) -> str:
    if isinstance(source, str):
        return source
    if not callable(source) or isinstance(source, Measure):
        raise InputError(f"A property is text or a function, not {type(source).__name__}.")
    wanted = [name for name, p in signature(source).parameters.items() if p.default is p.empty]
    if unknown := [name for name in wanted if name not in _GIVEN]:
        raise InputError(f"A property's function takes any of {', '.join(_GIVEN)}; not {unknown[0]}.")
    return to_text(_term(source(**{name: _GIVEN[name] for name in wanted}), condition=True))


def define(
    claim: str | Callable, *, where: str | Callable | None = None, name: str | None = None
) -> Property:
    """A property of your own, to give to `check`.

    `claim` and `where` are each text, or a function that returns a comparison. The function takes any of
    f, tp, fp, fn, tn, M, N, m, n, D and the positive k, s, t, by name. A `def` names the property.

    >>> define(lambda f, tp, fp, fn, tn: f(tp + 1, fp, fn - 1, tn) > f, where="fp > 0", name="fix").words
    'f(tp + 1, fp, fn - 1, tn) > f(tp, fp, fn, tn) if fp > 0'
    """
    text = _as_text(claim) if where is None else f"{_as_text(claim)} if {_as_text(where)}"
    if name is None and is_title(own := getattr(claim, "__name__", "")):
        name = own
    if name is not None and not is_title(name):
        raise InputError(
            "A property's name starts with a letter, and has up to 60 letters, digits or - _ . '"
        )
    return from_text(text if name is None else f"{name}: {text}")
