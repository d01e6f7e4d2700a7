"""Exact values and signs at one table.

A value is a rational or a term with no variables. Balls separate unequal values. A tie is shown by
the normal form or, for radicals, by a bound on how small such a number can be without being zero
(Burnikel, Funke, Mehlhorn, Schirra and Schmitt, "A Separation Bound for Real Algebraic Expressions").
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import comb, factorial, floor, prod
from typing import Any

from flint import arb, ctx, fmpq

from .normal import Algebra, TooLarge, interruption, term_of
from .terms import (
    CACHED,
    SIGNS,
    TAILS,
    Operand,
    Rational,
    Term,
    apply,
    arithmetic,
    as_term,
    domain,
    subterms,
)

MAX_PRECISION = 1 << 14  # bits
MAX_COUNT = 5000  # the largest factorial that is written out, and the longest sum


class Undecided(ArithmeticError):
    """Two values agree to every digit computed, but are not provably equal."""


class _Undefined(Exception):
    pass


def enclosure(term: Term) -> arb:
    """An interval that holds the value, at the working precision."""
    balls: dict[Term, arb] = {}
    for t in subterms(term):
        args = [balls[arg] for arg in t.args]
        match t.op:
            case "num":
                ball = arb(fmpq(t.value.numerator, t.value.denominator))
            case "pi":
                ball = arb.pi()
            case "add" | "mul":
                ball = sum(args, arb(0)) if t.op == "add" else prod(args, start=arb(1))
            case "neg" | "abs":
                ball = -args[0] if t.op == "neg" else abs(args[0])
            case "div" | "pow":
                ball = args[0] / args[1] if t.op == "div" else args[0] ** args[1]
            case "factorial":
                ball = (args[0] + 1).gamma()
            case "binomial":
                ball = (args[0] + 1).gamma() * (args[1] + 1).rgamma() * (args[0] - args[1] + 1).rgamma()
            case "normcdf":
                ball = (-args[0] / arb(2).sqrt()).erfc() / 2
            case "probit":
                ball = -arb(2).sqrt() * (2 * args[0]).erfcinv()
            case _:
                ball = getattr(args[0], t.op)()
        balls[t] = ball
    return balls[term]


def _separation(term: Term) -> int | None:
    """b such that the term is 0 or at least 2^-b in size, if it is built by radicals."""
    bits: dict[Term, tuple[int, int]] = {}  # logs of bounds on a numerator and a denominator
    degree = 1
    for t in subterms(term):
        args = [bits[arg] for arg in t.args]
        if t.op == "num":
            bits[t] = (t.value.numerator.bit_length(), t.value.denominator.bit_length())
        elif t.op in ("neg", "abs"):
            bits[t] = args[0]
        elif t.op == "add":
            bits[t] = reduce(lambda a, b: (max(a[0] + b[1], a[1] + b[0]) + 1, a[1] + b[1]), args)
        elif t.op in ("mul", "div"):
            args[-1] = args[-1][::-1] if t.op == "div" else args[-1]
            bits[t] = (sum(u for u, _ in args), sum(v for _, v in args))
        elif t.op == "pow" and t.args[1].op == "num":
            p, q = t.args[1].value.numerator, t.args[1].value.denominator
            u, v = args[0] if p > 0 else args[0][::-1]
            bits[t] = (abs(p) * -(-(u + (q - 1) * v) // q), abs(p) * v)
            degree *= q
        else:
            return None
    return (degree - 1) * bits[term][0] + bits[term][1]


class _Numbers(Algebra):
    def weak_sign(self, term: Term) -> int:
        return sign(term) or 1

    def decide(self, condition: Term) -> bool | None:
        return Evaluation({}).truth(condition)


@lru_cache(CACHED, typed=True)
def simplest(value: Operand) -> Operand:
    """A value in normal form: a rational if it is evidently one."""
    if not isinstance(value, Term):
        return value
    try:
        form = _Numbers().form(value)
    except (TooLarge, Undecided):
        return value
    return term_of(form) if form.powers else form.number


def _ball_sign(term: Term, precision: int) -> int:
    with ctx.workprec(precision):
        ball = enclosure(term)
    return 1 if ball > 0 else -1 if ball < 0 else 0


@lru_cache(CACHED)
def _irrational_sign(term: Term) -> int | None:
    if found := _ball_sign(term, 96):
        return found
    interruption.get()()
    if not isinstance(simple := simplest(term), Term):
        return sign(simple)
    if found := _ball_sign(simple, 1024):
        return found
    gap = _separation(simple)
    with ctx.workprec(2048 if gap is None else min(2 * gap + 256, MAX_PRECISION)):
        ball = enclosure(simple)
        is_zero = gap is not None and abs(ball) < arb(2) ** -gap
    return 1 if ball > 0 else -1 if ball < 0 else 0 if is_zero else None


def sign(value: Operand) -> int:
    if not isinstance(value, Term):
        return (value > 0) - (value < 0)
    if (found := _irrational_sign(value)) is None:
        raise Undecided
    return found


def compare(a: Operand, b: Operand) -> int:
    """The sign of a - b."""
    if isinstance(a, Term) or isinstance(b, Term):
        return 0 if a is b else sign(a - b)
    return 0 if a == b else 1 if a > b else -1


def approximate(value: Operand) -> float:
    """The nearest float or so, for display and for ordering a search."""
    with ctx.workprec(256):
        return float(enclosure(as_term(value)))


def _hypertail(tp: Rational, fp: Rational, fn: Rational, tn: Rational) -> Operand:
    """The chance of the table itself, times the sum of each later table's chance relative to it."""
    if min(tp, tn) + 1 < min(fp, fn) and all(
        x.denominator == 1 for x in (tp, fp, fn, tn)
    ):  # the other tail is shorter
        return 1 - _hypertail(fp + 1, tp - 1, tn - 1, fn + 1) if min(tp, tn) else 1
    if min(fp, fn) > MAX_COUNT or max(tp, fp, fn, tn) > 1 << 64:
        raise Undecided
    top, bottom = 1, 1  # by Horner's rule, from the last table back
    for j in reversed(range(floor(min(fp, fn)))):
        ratio = Fraction((fp - j) * (fn - j), (tp + j + 1) * (tn + j + 1))
        top, bottom = bottom * ratio.denominator + top * ratio.numerator, bottom * ratio.denominator
    return _times_chance(Fraction(top, bottom), tp, fp, fn, tn)


def _twotail(tp: Rational, fp: Rational, fn: Rational, tn: Rational) -> Operand:
    """The same sum, over the tables on both sides whose relative chance is at most 1."""
    if min(fp, fn) + min(tp, tn) > MAX_COUNT or max(tp, fp, fn, tn) > 1 << 64:
        raise Undecided
    relative = Fraction(1)
    for a, b, c, d in ((tp, fp, fn, tn), (fp, tp, tn, fn)):
        top, bottom, kept = 1, 1, 0
        for j in range(floor(min(b, c))):
            ratio = Fraction((b - j) * (c - j), (a + j + 1) * (d + j + 1))
            top, bottom, kept = top * ratio.numerator, bottom * ratio.denominator, kept * ratio.denominator
            kept += top if top <= bottom else 0
        relative += Fraction(kept, bottom)
    return _times_chance(relative, tp, fp, fn, tn)


def _times_chance(factor: Rational, tp: Rational, fp: Rational, fn: Rational, tn: Rational) -> Operand:
    ways = [
        _function("binomial", pair) for pair in ([tp + fn, tp], [fp + tn, fp], [tp + fp + fn + tn, tp + fp])
    ]
    return _function("div", [_function("mul", [factor, *ways[:2]]), ways[2]])


def _floor(x: Operand) -> int:
    """A ball suggests the integer, and exact comparisons confirm it."""
    if not isinstance(x, Term):
        return floor(x)
    with ctx.workprec(1024):
        ball = enclosure(x)
        if not (abs(ball) < 1 << 900 and ball.rad() < 0.25):
            raise Undecided
        nearest = int((ball.mid() + 0.5).floor().unique_fmpz() or 0)
    return nearest - (compare(x, nearest) < 0)


def _function(op: str, values: Sequence[Operand]) -> Operand:
    """An operation at arguments inside its domain."""
    x, y = values[0], values[-1]
    rationals = [value for value in values if not isinstance(value, Term)]
    if len(rationals) == len(values):
        if (result := arithmetic(op, rationals)) is not None:
            return result
        if op in TAILS:
            return (_hypertail if op == "hypertail" else _twotail)(*rationals)
        counts = [int(r) for r in rationals if r.denominator == 1 and 0 <= r <= MAX_COUNT]
        if op in ("factorial", "binomial") and len(counts) == len(values):
            return comb(*counts) if op == "binomial" else factorial(*counts)
    match op:
        case "hypertail" | "twotail":
            raise Undecided
        case "floor":
            return _floor(x)
        case "hold":
            return x
        case "abs":
            return -x if sign(x) < 0 else x
        case "min" | "max":
            return x if (compare(x, y) < 0) == (op == "min") else y
        case "xlogy":
            return _function("mul", [x, _function("log", [y])]) if sign(x) else 0
        case "pow" if not sign(x):
            return 0 if sign(y) else 1
        case "pow" if sign(x) < 0:  # so the exponent is whole, though it may not look it
            return (
                _function("pow", [-x, y]) * apply("cos", Term("pi") * y)
                if isinstance(y, Term)
                else apply(op, x, y)
            )
        case "mul" | "div" if 0 in rationals:
            return 0
        case "pow" if isinstance(x, Term) and not isinstance(y, Term):
            return apply(op, x, y)
        case "add" | "mul" | "neg" | "div":
            return apply(op, *values)
    # Exact special values such as log 1 and asin 1 keep later ties and edges of domains decidable.
    return simplest(apply(op, *values))


class Evaluation:
    """The values of terms when their variables take the given values."""

    def __init__(self, assignment: Mapping[Term, Operand]) -> None:
        self.known: dict[Term, Operand] = dict(assignment)

    def value(self, term: Term) -> Operand | None:
        """None where the term is undefined."""
        try:
            return self._value(term)
        except _Undefined:
            return None

    def truth(self, condition: Term) -> bool | None:
        """None where the condition is undefined."""
        try:
            return self._truth(condition)
        except _Undefined:
            return None

    def _truth(self, condition: Term) -> bool:
        if condition.op in ("and", "or"):
            return (all if condition.op == "and" else any)(map(self._truth, condition.args))
        a, b = self._value(condition.args[0]), self._value(condition.args[1])
        if condition.op in SIGNS:
            return compare(a, b) in SIGNS[condition.op]
        return (sign(a) == sign(b)) == (condition.op == "same")

    def _value(self, term: Term) -> Operand:
        if (value := self.known.get(term)) is not None:
            return value
        if term.op in ("num", "pi", "var"):
            return term.value if term.op == "num" else term if term.op == "pi" else self.known[term]
        if term.op == "if":
            return self._value(term.args[1 if self._truth(term.args[0]) else 2])
        values: list[Any] = list(map(self._value, term.args))
        # Plain arithmetic gives a value only inside its domain.
        if Term in map(type, values) or (value := arithmetic(term.op, values)) is None:
            if not self._truth(domain(term)):
                raise _Undefined
            value = _function(term.op, values)
        self.known[term] = value
        return value
