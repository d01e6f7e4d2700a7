"""The values of formulas on every table of a given total, a block of tables at a time.

Gaps and branches are always decided exactly. Most formulas are, piece by piece, products of powers of
polynomials; on whole tables floats hold those polynomials exactly, so plain array arithmetic will do.
Other formulas carry an error bound, and `kernel.exact` settles the tables that it leaves in doubt.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from math import log2, prod
from typing import Any

import numpy as np

from ...calculation.arrays import exact_float
from ...calculation.floats import Array, Estimate, Floats
from ...kernel.normal import Algebra, Form, TooLarge, is_rational
from ...kernel.terms import (
    ONE,
    SIGNS,
    ZERO,
    M,
    N,
    Term,
    apply,
    constant,
    defined,
    m,
    n,
    num,
    substitute,
    subterms,
)

BLOCK = 1 << 13  # tables at a time, so that the arrays in use stay in the cache
MAX_BITS = 900  # of the size of a step, safely within the range of floats
TOLERANCE = 1e-7  # on a value's error, against the size of the values around it

_FUNCTIONS: dict[str, Any] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "if": np.where,
    "pow": np.power,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "and": np.logical_and,
    "or": np.logical_or,
}


class _NotPlain(Exception):
    """Plain floats might get a sign wrong."""


def _chain(op: str, parts: Sequence[Term]) -> Term:
    return reduce(lambda a, b: apply(op, a, b), parts)


class _Plain:
    """Rewrites terms into binary steps whose every sign and zero floats get right. Equal steps are shared."""

    def __init__(self, total: int) -> None:
        self.total, self.algebra = total, Algebra()
        self.done: dict[Term, tuple[Term, float]] = {}
        totals = map(self._form, (M, N, m + n, M + N - m - n))
        self.margins = {form.powers[0][0]: int(form.number) for form in totals}  # each factor and its sign

    def steps(self, term: Term) -> Term:
        return self._sized(term)[0]

    def _sized(self, term: Term) -> tuple[Term, float]:
        """The steps, and b such that a value other than 0 lies between 2^-b and 2^b in size."""
        if term not in self.done:
            steps, bits = self._rewrite(term)
            if bits > MAX_BITS:
                raise _NotPlain
            self.done[term] = steps, bits
        return self.done[term]

    def _rewrite(self, term: Term) -> tuple[Term, float]:
        if term.op in SIGNS:
            return self._comparison(term), 0
        if is_rational(term):
            return self._fraction(self._form(term))
        if term.op in ("and", "or"):
            idle = ONE if term.op == "and" else ZERO
            parts = [part for part in dict.fromkeys(map(self.steps, term.args)) if part is not idle]
            return next((part for part in parts if part.op == "num"), _chain(term.op, parts or [idle])), 0
        if (
            term.op == "pow"
            and (power := constant(term.args[1])) is not None
            and -MAX_BITS < power < MAX_BITS
        ):
            base, bits = self._sized(term.args[0])
            return base**power, bits * abs(float(power))
        if term.op not in ("mul", "div", "neg", "abs", "min", "max", "if"):
            raise _NotPlain
        args, sizes = zip(*map(self._sized, term.args), strict=True)
        steps = _chain("mul", args) if term.op == "mul" else Term(term.op, args)
        return steps, sum(sizes) if term.op in ("mul", "div") else max(sizes)

    def _form(self, term: Term) -> Form:
        return self.algebra.form(substitute(term, {N: self.total - M}))

    def _comparison(self, condition: Term) -> Term:
        """No row or column is empty, so their totals do not bear on a sign."""
        op, (a, b) = condition.op, condition.args
        if not is_rational(a - b):
            return apply(op, self.steps(a if b is ZERO else a - b), 0)
        number, powers = self._form(a - b)
        sign = prod((self.margins.get(f, 1) ** (k % 2) for f, k in powers), start=(number > 0) - (number < 0))
        if not (powers := tuple((f, 2 - k % 2) for f, k in powers if f not in self.margins)):
            return num(int(sign in SIGNS[op]))
        rest, bits = self._fraction(Form(1, powers))
        if bits > MAX_BITS:
            raise _NotPlain
        return apply(op, rest, 0) if sign > 0 else apply(op, 0, rest)

    def _fraction(self, form: Form) -> tuple[Term, float]:
        number, powers = form
        bits = log2(abs(number.numerator) or 1) + log2(number.denominator)
        sides: tuple[list[Term], list[Term]] = ([], [])
        for polynomial, k in powers:
            steps, size = self._polynomial(polynomial)
            if size >= 1 << 53 or abs(k) > MAX_BITS:
                raise _NotPlain
            bits += abs(k) * log2(size)
            sides[k < 0].extend([steps] * abs(k))
        top, bottom = sides
        whole = _chain("mul", top or [num(1)])
        whole = whole / _chain("mul", bottom) if bottom else whole
        return num(number) if not powers else whole if number == 1 else number * whole, bits

    def _polynomial(self, term: Term) -> tuple[Term, int]:
        """The steps, and a bound on the size of every one."""
        if not term.args:
            return term, abs(term.value) if term.op == "num" else self.total
        if term.op == "pow":
            return self._polynomial(Term("mul", term.args[:1] * term.args[1].value))
        if term.op == "mul":
            parts, sizes = zip(*map(self._polynomial, term.args), strict=True)
            return _chain("mul", parts[::-1]), reduce(int.__mul__, sizes)
        steps, bound = self._polynomial(term.args[0])
        for part in term.args[1:]:
            minus = part.op == "mul" and part.args[0].value == -1
            addend, size = self._polynomial(Term("mul", part.args[1:]) if minus else part)
            steps, bound = apply("sub" if minus else "add", steps, addend), bound + size
        return steps, bound


def _tables(total: int) -> Iterator[dict[Term, Array]]:
    """All tables of the total with no empty row or column."""
    Ms, ms = (axis[1:] for axis in np.tril_indices(total))
    first = (ms == 0).astype(int)  # n runs from here, skipping the points (0, 0) and (M, N)
    lengths = total - Ms + 1 - first - (ms == Ms)
    cuts = np.flatnonzero(np.diff((np.cumsum(lengths) - 1) // BLOCK)) + 1
    for rows in np.split(np.arange(len(Ms)), cuts):
        length = lengths[rows]
        columns = (Ms[rows], ms[rows], np.cumsum(length) - length - first[rows])
        members, matches, start = (np.repeat(column.astype(float), length) for column in columns)
        yield {M: members, m: matches, n: np.arange(len(start), dtype=float) - start}


def _bounded(term: Term, floats: Floats) -> Array:
    """Values, NaN where undefined, from estimates and, where those are in doubt, exact arithmetic."""
    tables = {variable: floats.known[variable].value for variable in (M, N, m, n)}
    estimate = floats.estimate(term)
    value, error = (np.array(np.broadcast_to(x, len(tables[M]))) for x in (estimate.value, estimate.bound))
    sure = np.abs(value)[np.abs(value) > error]
    typical = np.median(sure) if len(sure) else 0.0
    for i in np.flatnonzero(~np.isnan(value) & ~(error <= TOLERANCE * (np.abs(value) + typical))):
        value[i] = exact_float(term, {variable: int(column[i]) for variable, column in tables.items()})
    return value


def values(terms: Sequence[Term], total: int) -> Iterator[list[Array]]:
    """For each block of the tables with no empty row or column, each term's values: NaN where undefined."""
    plain, results = _Plain(total), {}
    for term in terms:
        try:
            results[term] = plain.steps(term), plain.steps(defined(term))
        except (_NotPlain, TooLarge):
            continue
    wanted = {step for pair in results.values() for step in pair}
    program = [t for t in subterms(*wanted) if t.args]
    numbers = {t: np.float64(t.value) for t in subterms(*wanted) if t.op == "num"}
    last_use = {arg: step for step in program for arg in step.args if arg not in wanted and arg.args}
    spent = [[arg for arg in set(step.args) if last_use.get(arg) is step] for step in program]
    for tables in _tables(total):
        known, found = tables | numbers, []
        floats = Floats({v: Estimate(x, None) for v, x in (tables | {N: total - tables[M]}).items()})
        with np.errstate(all="ignore"):
            for step, finished in zip(program, spent, strict=True):
                known[step] = _FUNCTIONS[step.op](*[known[arg] for arg in step.args])
                for arg in finished:
                    del known[arg]
            for term in terms:
                if term not in results:
                    found.append(_bounded(term, floats))
                    continue
                value, has_value = (known[step] for step in results[term])
                value = (
                    value
                    if has_value is numbers.get(ONE) or has_value.all()
                    else np.where(has_value, value, np.nan)
                )
                found.append(value if value.ndim else np.full(len(tables[M]), value))
        yield found
