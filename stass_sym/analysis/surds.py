"""Exact values on whole arrays of points, for telling ties from near misses.

A value is a signed root of a fraction, times an atom: a label for a number that has no such form.
Equal labels stand for equal numbers. Different labels prove nothing, and are left to `kernel.exact`.
The term must be defined at every point; a branch that is not taken may hold nonsense.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from math import lcm
from typing import NamedTuple

import numpy as np

from ..calculation.floats import Array, Floats, Truth, signs_of
from ..kernel.terms import ONE, SIGNS, ZERO, Term, apply, constant

WORD = 1 << 62  # integers below this add without overflow
MAX_BITS, MAX_INDEX = 1024, 12  # past these a value becomes an atom


class Surd(NamedTuple):
    """sign(top) (|top| / bottom)^(1/root) times an atom. Atom 0 is the number 1, and None is all 0."""

    top: Array
    bottom: Array
    root: int = 1
    atom: Array | None = None

    @property
    def is_rational(self) -> bool:
        return self.root == 1 and self.atom is None

    @property
    def atoms(self) -> Array:
        return np.zeros(1, np.int64) if self.atom is None else self.atom


def size(integers: Array) -> int:
    return max(int(integers.max(initial=0)), -int(integers.min(initial=0)))


def packed(integers: Array) -> Array:
    """Machine integers if they fit, and Python's if not."""
    return integers.astype(np.int64 if size(integers) < WORD else object, copy=False)


def times(a: Array, b: Array) -> Array:
    kind = np.int64 if max(size(a), 1) * max(size(b), 1) < WORD else object
    return a.astype(kind, copy=False) * b.astype(kind, copy=False)


def _raised(a: Array, k: int) -> Array:
    return reduce(times, [a] * k) if k else np.ones(1, np.int64)


def lowest(x: Surd) -> Surd:
    common = np.maximum(np.gcd(packed(x.top), packed(x.bottom)), 1)
    return x._replace(top=packed(x.top // common), bottom=packed(x.bottom // common))


def _with_root(x: Surd, root: int) -> Surd:
    k = root // x.root
    return x if k == 1 else Surd(times(x.top, _raised(abs(x.top), k - 1)), _raised(x.bottom, k), root, x.atom)


def _alike(*values: Surd) -> list[Surd]:
    return [_with_root(x, lcm(*(x.root for x in values))) for x in values]


def _plus(x: Surd, y: Surd) -> Surd:
    if np.all(x.bottom == y.bottom):
        return Surd(packed(x.top) + packed(y.top), x.bottom)
    return Surd(times(x.top, y.bottom) + times(y.top, x.bottom), times(x.bottom, y.bottom))


def _larger(x: Surd, y: Surd) -> Surd:
    first = times(x.top, y.bottom) >= times(y.top, x.bottom)
    return Surd(np.where(first, x.top, y.top), np.where(first, x.bottom, y.bottom), x.root)


def first_equal(columns: Sequence[Array]) -> Array:
    """For each row, the position of the first row that equals it (or, very rarely, its own)."""
    mixed = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        mixed += (column % (WORD - 57)).astype(np.int64) if column.dtype == object else column
        mixed *= 0x5851F42D4C957F2D
        mixed ^= (mixed >> 32) & 0xFFFFFFFF
    order = np.argsort(mixed)
    mixed = mixed[order]
    starts = np.flatnonzero(np.r_[True, mixed[1:] != mixed[:-1]])
    first = np.empty_like(order)
    first[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(order)))
    same = reduce(np.logical_and, [column == column[first] for column in columns])
    return np.where(same, first, np.arange(len(first)))


class Surds:
    """The values of terms at `count` points, given those of their variables there."""

    def __init__(self, given: Mapping[Term, Surd], floats: Floats, count: int) -> None:
        self.known, self.floats, self.count = dict(given), floats, count
        self.rows: dict[tuple, list[tuple[int, list[Array]]]] = {}
        self.labels = 1

    def value(self, term: Term) -> Surd:
        if term not in self.known:
            x = self._compute(term)
            bits = max(size(x.top), size(x.bottom)).bit_length()
            x = lowest(x) if bits > 30 else x
            self.known[term] = x if bits <= MAX_BITS and x.root <= MAX_INDEX else self._atom("hold", [x])
        return self.known[term]

    def _fresh(self) -> Array:
        self.labels += self.count
        return np.arange(self.labels - self.count, self.labels)

    def _label(self, kind: tuple, columns: Sequence[Array]) -> Array:
        """A label for each row: the same as that of any equal row of this kind before."""
        batches = self.rows.setdefault(kind, [])
        batches.append((self._fresh()[0], [np.broadcast_to(c, self.count) for c in columns]))
        stacked = [np.concatenate(parts) for parts in zip(*(batch for _, batch in batches), strict=True)]
        batch, row = np.divmod(first_equal(stacked)[-self.count :], self.count)
        return np.array([start for start, _ in batches])[batch] + row

    def _atom(self, op: str, args: Sequence[Surd]) -> Surd:
        parts = [[x.top, x.bottom, x.atoms] for x in map(lowest, args)]
        if op == "add":  # the order of the terms does not matter
            labels = [self._label(("term", x.root), part) for x, part in zip(args, parts, strict=True)]
            atom = self._label((op, len(args)), list(np.sort(labels, axis=0)))
        else:
            atom = self._label((op, *(x.root for x in args)), [c for part in parts for c in part])
        return self.value(ONE)._replace(atom=atom)

    def _times(self, x: Surd, y: Surd) -> Surd:
        x, y = _alike(x, y)
        top, atom = times(x.top, y.top), x.atom if y.atom is None else y.atom
        if x.atom is not None and y.atom is not None:
            atom = self._label(("mul",), [np.minimum(x.atom, y.atom), np.maximum(x.atom, y.atom)])
        return Surd(top, times(x.bottom, y.bottom), x.root, None if atom is None else atom * (top != 0))

    def _inverse(self, x: Surd) -> Surd:
        atom = None if x.atom is None else self._label(("inverse",), [x.atom])
        return Surd(np.where(x.top < 0, -x.bottom, x.bottom), abs(x.top), x.root, atom)

    def _select(self, truth: Truth, then: Surd, otherwise: Surd) -> Surd:
        x, y = _alike(then, otherwise)
        top, bottom = np.where(truth.true, x.top, y.top), np.where(truth.true, x.bottom, y.bottom)
        sure = truth.true | truth.false
        if sure.all() and x.atom is None and y.atom is None:
            return Surd(top, bottom, x.root)
        atom = np.where(sure, np.where(truth.true, x.atoms, y.atoms), self._fresh())
        return Surd(np.where(sure, top, 1), np.where(sure, bottom, 1), x.root, atom)

    def _truth(self, condition: Term) -> Truth:
        """Neither true nor false where it is not known."""
        true, false = self.floats.truth(condition)
        if condition.op not in SIGNS or np.all(true | false):
            return Truth(true, false)
        x, y = _alike(*map(self.value, condition.args))
        difference = _plus(x, y._replace(top=-y.top)).top
        sign = (difference > 0).astype(int) - (difference < 0)
        sure = (x.atoms == y.atoms) & ((x.atoms == 0) | (sign == 0))
        holds = np.isin(sign, SIGNS[condition.op])
        return Truth(true | (sure & holds), false | (sure & ~holds))

    def _sum(self, term: Term) -> Surd:
        def addends(t: Term) -> list[Term]:
            if t.op == "neg" and t.args[0].op == "add":
                return [-part for part in addends(t.args[0])]
            return [part for arg in t.args for part in addends(arg)] if t.op == "add" else [t]

        parts = addends(term)
        logs = {t: t.args[0] for t in parts if t.op == "log"}
        logs |= {t: 1 / t.args[0].args[0] for t in parts if t.op == "neg" and t.args[0].op == "log"}
        if len(logs) > 1:  # one logarithm of a product shows more ties than their sum does
            inside = apply("mul", *(logs[t] for t in parts if t in logs))
            parts = [apply("log", inside), *(t for t in parts if t not in logs)]
        values = list(map(self.value, parts))
        rest = [x for x in values if not x.is_rational]
        if len(rest) < len(values):
            rest.append(reduce(_plus, [x for x in values if x.is_rational]))
        if len(rest) == 1 or all(x.root == 1 for x in rest):
            return rest[0] if len(rest) == 1 else self._atom("add", rest)
        # The largest coefficient comes out, so that it cancels in a quotient of sums of roots.
        rest = _alike(*rest)
        scale = reduce(_larger, [Surd(abs(x.top), x.bottom, x.root) for x in rest])
        shares = [self._times(x, self._inverse(scale)) for x in rest]
        return scale._replace(atom=self._atom("add", shares).atoms * (scale.top != 0))

    def _compute(self, term: Term) -> Surd:
        if (c := constant(term)) is not None:
            return Surd(*(packed(np.array([part], object)) for part in (c.numerator, c.denominator)))
        if not term.args:
            return self._atom(term.op, [self.value(ZERO)])
        a, b = term.args[0], term.args[-1]
        match term.op:
            case "if":
                return self._select(self._truth(a), self.value(term.args[1]), self.value(b))
            case "min" | "max":
                truth = self._truth(a <= b if term.op == "min" else a >= b)
                return self._select(truth, self.value(a), self.value(b))
            case "xlogy":
                return self.value(a * apply("log", b))
            case "add":
                return self._sum(term)
        args = list(map(self.value, term.args))
        x = args[0]
        match term.op:
            case "mul":
                return reduce(self._times, args)
            case "div":
                return self._times(x, self._inverse(args[1]))
            case "neg":
                return x._replace(top=-x.top)
            case "hold":
                return x
            case "abs" if x.atom is None:
                return x._replace(top=abs(x.top))
            case "abs":
                negative, zero, positive = signs_of(self.floats.estimate(a))
                return self._select(Truth(zero | positive, negative), x, x._replace(top=-x.top))
            case "pow" if x.atom is None and (k := constant(b)) is not None and abs(k.numerator) <= MAX_INDEX:
                x, power = self._inverse(x) if k < 0 else x, abs(Fraction(k, x.root))
                top = _raised(abs(x.top), power.numerator)
                top = np.where(x.top < 0, -top, top) if k.numerator % 2 else top
                return Surd(top, _raised(x.bottom, power.numerator), power.denominator)
        return self._atom(term.op, args)
