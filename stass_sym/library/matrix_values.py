"""The exact value of a formula at one confusion matrix, of up to a few million cells.

A sum is taken over arrays of whole numbers where its terms are rational, or rational multiples of logarithms.
Any other is taken term by term.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cmp_to_key, reduce
from itertools import product
from math import lcm, prod
from operator import add
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz, fmpz_mat

from ..errors import InputError
from ..kernel.exact import Evaluation, compare, simplest
from ..kernel.terms import (
    SIGNS,
    UNDEFINED,
    Operand,
    Term,
    apply,
    as_term,
    constant,
    substitute,
    subterms,
)
from ..logic.summation import outside
from ..syntax.cells import product_of, sum_of
from ..syntax.sums import BINDERS, COUNTS, K, is_index, loose

MAX_CELLS = 4_000_000  # of a matrix, and the terms of one sum
MAX_ONE_BY_ONE = 300_000  # terms that are not taken as arrays
LONG = 400  # nodes in a value that is not put in normal form
_WORD = 1 << 62

Array = Any
Indices = Mapping[Term, Any]  # the class that each stands for, or an array of classes


class _NotRational(Exception):
    pass


class _Undefined(Exception):
    pass


def _size(x: Array) -> int:
    return int(np.max(np.abs(x), initial=0))


def _roomy(x: Array, bound: int) -> Array:
    """As Python's integers, if a result of this size would not fit a machine word."""
    return np.asarray(x, dtype=np.int64 if max(bound, _size(x)) < _WORD else object)


def _times(x: Array, y: Array) -> Array:
    if np.ndim(y) == 0 and y == 1:
        return x
    bound = _size(x) * _size(y)
    return _roomy(x, bound) * _roomy(y, bound)


class _Ratios(NamedTuple):
    """scale * top / bottom. A bottom is 0 where there is no value, and never negative."""

    top: Array
    bottom: Array = 1
    scale: Fraction = Fraction(1)

    def times(self, other: _Ratios) -> _Ratios:
        return _Ratios(
            _times(self.top, other.top), _times(self.bottom, other.bottom), self.scale * other.scale
        )

    def inverse(self) -> _Ratios:
        top, bottom = _times(self.bottom, np.sign(self.top)), _times(np.abs(self.top), np.sign(self.bottom))
        return _Ratios(top, bottom, 1 / self.scale)

    def with_(self, other: _Ratios, operation: Any) -> _Ratios:
        """The operation on the tops, over one denominator."""
        common = lcm(self.scale.denominator, other.scale.denominator)
        x, y = (
            _times(_times(a.top, b.bottom), int(a.scale * common)) for a, b in ((self, other), (other, self))
        )
        bound = _size(x) + _size(y)
        top = operation(_roomy(x, bound), _roomy(y, bound))
        return _Ratios(top, _times(self.bottom, other.bottom), Fraction(1, common))


def _grouped(keys: Array, weights: Array) -> list[tuple[int, int]]:
    """The sum of the weights for each key."""
    weights = _roomy(weights, _size(weights) * len(weights))
    if not len(keys) or np.all(keys == keys[0]):
        return [(int(key), int(weights.sum())) for key in keys[:1]]
    order = np.argsort(keys)
    keys = keys[order]
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    return list(zip(keys[starts].tolist(), np.add.reduceat(weights[order], starts).tolist(), strict=True))


def _by_rows(terms: _Ratios, taken: Array) -> list[fmpq]:
    """Each row's sum, if a bottom is a row's number times a column's: all rows then share a denominator."""
    if np.ndim(terms.bottom) != 2 or terms.bottom.shape != taken.shape or not terms.bottom.all():
        return []
    rows = np.gcd.reduce(terms.bottom, axis=1)
    if np.any((columns := terms.bottom // rows[:, None]) != columns[0]):
        return []
    common = lcm(*columns[0].tolist())
    tops = fmpz_mat(np.where(taken, terms.top, 0).tolist())
    sums = tops * fmpz_mat([[common // x] for x in columns[0].tolist()])
    return [fmpq(x, common * row) for x, row in zip(sums.entries(), rows.tolist(), strict=True)]


class AtMatrix:
    def __init__(self, counts: Array) -> None:
        counts = _roomy(counts, _size(counts) * counts.size)
        self.size, self.margins = (
            len(counts),
            {"cell": counts, "row": counts.sum(axis=1), "col": counts.sum(axis=0)},
        )
        self.total, self.spent = int(counts.sum()), 0
        self.known: dict[tuple, Operand | None] = {}

    def value(self, term: Term, at: Indices | None = None) -> Operand | None:
        """None where it is undefined."""
        term, evaluation = self._prepared(term, at or {})
        return evaluation.value(term)

    def truth(self, condition: Term, at: Indices | None = None) -> bool | None:
        condition, evaluation = self._prepared(condition, at or {})
        return evaluation.truth(condition)

    def _prepared(self, term: Term, at: Indices) -> tuple[Term, Evaluation]:
        parts = {t: self._part(t, at) for t in outside(term) if t.op in (*COUNTS, *BINDERS)}
        gaps = {t: t if x is not None else UNDEFINED for t, x in parts.items()}
        known = {t: x for t, x in parts.items() if x is not None}
        term = substitute(term, gaps) if len(known) < len(parts) else term
        return term, Evaluation({K: self.size, **at, **known})

    def _part(self, term: Term, at: Indices) -> Operand | None:
        if term.op in COUNTS:
            found = self._count(term, at)
            return None if found is None else int(found)
        key = (term, *(at[x] for x in at if x in loose(term)), *(x for x in at if x in loose(term)))
        if key not in self.known:
            try:
                self.known[key] = self._binder(term, at)
            except _Undefined:
                self.known[key] = None
        return self.known[key]

    def _count(self, term: Term, at: Indices) -> Array | None:
        places = tuple(
            at[x] - 1 if x in at else self.size - 1 if x is K else x.value - 1 for x in term.args[1:]
        )
        if any(np.max(place) >= self.size for place in places):
            return None
        return self.total if term.op == "total" else self.margins[term.op][places]

    def _binder(self, term: Term, at: Indices) -> Operand:
        body, where, *indices = term.args
        if self.size ** len(indices) > MAX_CELLS:
            raise InputError(
                f"A sum over {len(indices)} indices is past the limit of {MAX_CELLS:,} terms here."
            )
        grid = {
            **at,
            **dict(zip(indices, np.ix_(*[np.arange(1, self.size + 1)] * len(indices)), strict=True)),
        }
        try:
            is_true, has_value = self._truths(where, grid)
            taken = np.broadcast_to(is_true, (self.size,) * len(indices))
            if not np.all(has_value) or (term.op not in ("sum", "prod") and not taken.any()):
                raise _Undefined
            if term.op in ("sum", "mean"):
                whole = self._sum(body, _Ratios(1), taken, grid)
                return whole * Fraction(1, int(taken.sum())) if term.op == "mean" else whole
            top, bottom, scale = self._taken(self._ratios(body, grid), taken)
            if term.op != "prod" and np.all(bottom == 1):
                return scale * int((np.min if term.op == "least" else np.max)(top))
        except _NotRational:
            pass
        return self._one_by_one(term, at)

    def _one_by_one(self, term: Term, at: Indices) -> Operand:
        body, where, *indices = term.args
        self.spent += self.size ** len(indices)
        if self.spent > MAX_ONE_BY_ONE:
            raise InputError(
                f"The value needs more than {MAX_ONE_BY_ONE:,} irrational terms, which is the limit."
            )
        values = []
        for classes in product(range(1, self.size + 1), repeat=len(indices)):
            here = {**at, **dict(zip(indices, classes, strict=True))}
            if (is_taken := self.truth(where, here)) is None:
                raise _Undefined
            values += [self.value(body, here)] if is_taken else []
        terms = [value for value in values if value is not None]
        if len(terms) < len(values) or (term.op not in ("sum", "prod") and not terms):
            raise _Undefined
        if term.op == "prod":
            rational = prod(x for x in terms if not isinstance(x, Term))
            others = [x for x in terms if isinstance(x, Term)]
            return rational * product_of(others) if others and rational else rational
        if term.op in ("least", "greatest"):
            return (min if term.op == "least" else max)(terms, key=cmp_to_key(compare))
        return _added(terms) * Fraction(1, len(terms)) if term.op == "mean" else _added(terms)

    def _taken(self, ratios: _Ratios, taken: Array) -> _Ratios:
        top, bottom = (np.broadcast_to(x, taken.shape)[taken] for x in ratios[:2])
        if np.any(bottom == 0):
            raise _Undefined
        return _Ratios(top, bottom, ratios.scale)

    def _sum(self, body: Term, weight: _Ratios, taken: Array, grid: Indices) -> Operand:
        """Of the weight times the body."""
        op, args = body.op, body.args
        if op == "log" or op == "xlogy":
            weight = weight if op == "log" else weight.times(factor := self._ratios(args[0], grid))
            self._taken(weight, taken)
            self._taken(self._ratios(args[-1], grid), taken)
            return self._logs(weight, args[-1], taken if op == "log" else taken & (factor.top != 0), grid)
        has_log = [arg for arg in args if any(t.op in ("log", "xlogy") for t in outside(arg))]
        if has_log and op in ("add", "neg"):
            whole = _added([self._sum(arg, weight, taken, grid) for arg in args])
            return whole if op == "add" else -whole
        if len(has_log) == 1 and (op == "mul" or (op == "div" and has_log[0] is args[0])):
            for other in (self._ratios(arg, grid) for arg in args if arg is not has_log[0]):
                weight = weight.times(other if op == "mul" else other.inverse())
            return self._sum(has_log[0], weight, taken, grid)
        ratios = weight.times(self._ratios(body, grid))
        top, bottom, scale = self._taken(ratios, taken)
        parts = [
            fmpq(0),
            *(_by_rows(ratios, taken) or (fmpq(x, below) for below, x in _grouped(bottom, top))),
        ]
        while parts[1:]:  # in pairs, so that most denominators are short
            parts = [*map(add, parts[::2], parts[1::2]), *parts[len(parts) & ~1 :]]
        return scale * Fraction(int(parts[0].p), int(parts[0].q))

    def _logs(self, weight: _Ratios, inside: Term, taken: Array, grid: Indices) -> Operand:
        """As a multiple of the logarithm of each prime. Factors take fewer values than their product does."""
        weight = self._taken(weight, taken)
        for factors in (_factors(inside), [(inside, 1)]):
            parts = [(self._taken(self._ratios(factor, grid), taken), k) for factor, k in factors]
            if all(np.all(part.top > 0) for part, _ in parts):
                break
        else:
            raise _Undefined
        if np.any(weight.bottom != 1):
            raise _NotRational
        everything = sum(x for _, x in _grouped(weight.bottom, weight.top))
        primes: Counter[int] = Counter()
        for (top, bottom, scale), k in parts:
            powers = [*_grouped(top, weight.top), *_grouped(bottom, -weight.top)]
            for number, power in (*powers, (scale.numerator, everything), (scale.denominator, -everything)):
                for prime, times in fmpz(number).factor_smooth(16):
                    primes[int(prime)] += int(times) * power * k
        return _added([k * weight.scale * apply("log", p) for p, k in sorted(primes.items()) if k])

    def _truths(self, condition: Term, grid: Indices) -> tuple[Array, Array]:
        """Where it is true, and where it is defined."""
        if condition.op in SIGNS:
            gap = self._ratios(condition.args[0] - condition.args[1], grid)
            return np.isin(np.sign(gap.top).astype(int), SIGNS[condition.op]), np.asarray(gap.bottom != 0)
        goes_on, has_value = np.True_, np.True_
        for part in condition.args:
            is_true, is_defined = self._truths(part, grid)
            has_value = has_value & (is_defined | ~goes_on)
            goes_on = goes_on & (is_true == (condition.op == "and"))
        return goes_on == (condition.op == "and"), has_value

    def _ratios(self, term: Term, grid: Indices) -> _Ratios:
        op, args = term.op, term.args
        if not any(np.ndim(grid[x]) for x in loose(term) if is_index(x)):
            value = self.value(term, {x: i for x, i in grid.items() if not np.ndim(i)})
            if isinstance(value, Term):
                raise _NotRational
            sign = 0 if not value else 1 if value > 0 else -1
            return _Ratios(sign, int(value is not None), Fraction((value or 1) * (sign or 1)))
        if op == "var" or op in COUNTS:
            found = grid[term] if op == "var" else self._count(term, grid)
            return _Ratios(0, 0) if found is None else _Ratios(found)
        if op == "if":
            is_true, has_value = self._truths(args[0], grid)
            a, b = (self._ratios(arg, grid) for arg in args[1:])
            top, _, scale = a._replace(bottom=1).with_(
                b._replace(bottom=1), lambda x, y: np.where(is_true, x, y)
            )
            return _Ratios(top, np.where(is_true, a.bottom, b.bottom) * has_value, scale)
        if op == "pow" and isinstance(k := constant(args[1]), int) and 0 < abs(k) < 9:
            power = reduce(_Ratios.times, [self._ratios(args[0], grid)] * abs(k))
            return power if k > 0 else power.inverse()
        if op not in ("add", "mul", "div", "neg", "abs", "min", "max"):
            raise _NotRational
        parts = [self._ratios(arg, grid) for arg in args]
        if op in ("neg", "abs"):
            return parts[0]._replace(top=-parts[0].top if op == "neg" else np.abs(parts[0].top))
        if op in ("mul", "div"):
            return reduce(_Ratios.times, parts if op == "mul" else [parts[0], parts[1].inverse()])
        operation = {"add": np.add, "min": np.minimum, "max": np.maximum}[op]
        return reduce(lambda x, y: x.with_(y, operation), parts)


def is_long(value: Operand) -> bool:
    if not isinstance(value, Term):
        return False
    return value.order[0] >= LONG or any(
        t.op == "num" and t.value.numerator >> 256 > 0 for t in subterms(value)
    )


def _factors(term: Term, power: int = 1) -> list[tuple[Term, int]]:
    if term.op == "mul":
        return [pair for factor in term.args for pair in _factors(factor, power)]
    if term.op == "div":
        return _factors(term.args[0], power) + _factors(term.args[1], -power)
    return [(term, power)]


def _added(values: Sequence[Operand]) -> Operand:
    """A rational if it evidently is one. A long sum of roots or logarithms is left as it is."""
    rational = sum(x for x in values if not isinstance(x, Term))
    if not (others := [x for x in values if isinstance(x, Term)]):
        return rational
    whole = sum_of(others + [as_term(rational)] * bool(rational))
    return simplest(whole) if whole.order[0] < LONG else whole
