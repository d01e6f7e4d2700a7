"""Single tables of numbers: reading one, finding one that meets a condition, and rounding a value at one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import Any

from flint import arb, ctx

from ..errors import InputError
from ..kernel.exact import MAX_PRECISION, Evaluation, Undecided, enclosure, simplest
from ..kernel.normal import TooLarge
from ..kernel.terms import FALSE, M, N, Operand, Rational, Term, constant, defined, m, n, subterms, var
from .tables import IN_CELLS

CELLS, MARGINS = ("tp", "fp", "fn", "tn"), ("M", "N", "m", "n")
MAX_DIGITS = 1000
MAX_SHARED = 2000  # values of terms that are kept for one table
FEW, MANY = 8, 150  # tables looked at before asking whether it is evident, or provable, that none will do
_USUAL = ((5, 2, 3, 7), (2, 5, 7, 3), (7, 5, 2, 3), (3, 2, 7, 5), (2, 7, 3, 5), (1, 1, 1, 1))


def _count(value: Any, name: str, whole: bool) -> Rational:
    """A cell, exactly. A float stands for the decimal that it prints as."""
    if type(value) is int and 0 <= value < 1 << 64:
        return value
    text = "a number that long"
    with suppress(ValueError, ZeroDivisionError):
        text = str(value).strip()
        if len(text) > MAX_DIGITS or re.search(r"[eE][-+]?[\d_]{4}", text):
            raise ValueError
        if whole and re.fullmatch(r"[1-9]\d{0,2}\.000", text):  # one, or a thousand?
            raise ValueError
        if (exact := Fraction(text)) >= 0 and (exact.denominator == 1 or not whole):
            return exact.numerator if exact.denominator == 1 else exact
    kind = "a whole number in plain digits" if whole else "a number such as 3 or 5/3"
    raise InputError(
        f"{name} must be {kind}, not negative and of at most {MAX_DIGITS} digits; it is {text[:40]!r}"
    )


def json_number(value: Rational) -> int | str:
    return int(value) if value.denominator == 1 else str(value)


def table_of(given: Mapping[str, Any], whole: bool = False) -> dict[Term, Rational]:
    """M, N, m, n, from either those or the four cells."""
    cells = {name.lower(): value for name, value in given.items()}
    if len(given) == len(CELLS) and cells.keys() == set(CELLS):
        tp, fp, fn, tn = (_count(cells[name], name, whole) for name in CELLS)
        return {M: tp + fn, N: fp + tn, m: tp, n: fp}
    if set(given) != set(MARGINS):
        got = ", ".join(given) or "none"
        raise InputError(f"a table is all of tp, fp, fn, tn, or all of M, N, m, n; given: {got}")
    table = {variable: _count(given[variable.value], variable.value, whole) for variable in (M, N, m, n)}
    for part, total in ((m, M), (n, N)):
        if table[part] > table[total]:
            raise InputError(f"{part.value} = {table[part]} cannot exceed {total.value} = {table[total]}")
    return table


@lru_cache(64)
def _evaluation(values: tuple[tuple[Term, Operand], ...]) -> Evaluation:
    return Evaluation(dict(values))


def evaluation_at(*values: tuple[Term, Operand]) -> Evaluation:
    """One that is shared: formulas have many parts in common, and are tried on the same few tables."""
    at = _evaluation(values)
    if len(at.known) > MAX_SHARED:
        at.known = dict(values)
    return at


def _candidates(condition: Term) -> Iterator[dict[Term, Rational]]:
    parameters = sorted(condition.free - {M, N, m, n}, key=lambda t: t.order)
    sizes: list[tuple[Rational, ...]] = [*_USUAL]
    for tp, fp, fn, tn in () if parameters else sizes:
        yield {M: tp + fn, N: fp + tn, m: tp, n: fp}
    own = sorted({abs(Fraction(c)) for t in subterms(condition) if (c := constant(t))})[-6:]
    values: list[Rational] = [
        Fraction(1, 2),
        2,
        1,
        0,
        -1,
        *(k * c for c in own for k in (1, 2, Fraction(1, 2), -2)),
    ]
    settings = list(islice(product(values, repeat=len(parameters)), 40))
    sizes = [*_USUAL[: 2 * bool(parameters)], *product((1, 0), repeat=4)]
    for large in (Fraction(10**6), Fraction(1, 1000), *own, *(2 * c + 1 for c in own)):
        sizes += product((large, Fraction(1)), repeat=4)
    for tp, fp, fn, tn in sizes:
        for setting in settings if tp + fn and fp + tn else ():
            yield {M: tp + fn, N: fp + tn, m: tp, n: fp, **dict(zip(parameters, setting, strict=True))}


@lru_cache(512)
def is_met_somewhere(condition: Term, tries: int = MANY) -> bool:
    """Whether a quick search finds a two-class table, and parameter values, that meet a condition."""
    for table in islice(_candidates(condition), tries):
        with suppress(Undecided):
            if evaluation_at(*table.items()).truth(condition):
                return True
    return False


@lru_cache(512)
def is_never_met(condition: Term) -> bool:
    """Whether it is evident that no two-class table and no parameter values meet a condition."""
    if is_met_somewhere(condition, FEW):
        return False
    from ..kernel.rules import Sequent

    tables = Sequent((m, n, var("fn"), var("tn")), frozenset(), (M > 0, N > 0), FALSE)
    try:
        return tables.given(defined(condition), condition).rewritten(IN_CELLS).entails(FALSE)
    except TooLarge:
        return False


def decimal(value: Operand, digits: int) -> Decimal:
    """A value rounded to so many significant digits. Infinite past 10^(10^18), and NaN if it eludes balls."""
    context = Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
    for spare in (64, 1024, MAX_PRECISION):
        if not isinstance(value := simplest(value) if spare == 1024 else value, Term):  # that can be slow
            return context.divide(value.numerator, value.denominator)
        with ctx.workprec(4 * digits + spare):
            ball = enclosure(value)
            if ball.rel_accuracy_bits() > 4 * digits + 32:
                if abs(abs(ball).log()) > MAX_EMAX:
                    return Decimal("Infinity" if abs(ball) > 1 else 0).copy_sign(1 if ball > 0 else -1)
                return context.create_decimal(ball.mid().str(digits + 8, radius=False))
    return Decimal(0 if abs(ball) < arb(2) ** -1000 else "NaN")
