"""Sets of real numbers with exact ends, and the set on which a condition in one variable is true.

A condition changes its truth only where a factor of one of its comparisons changes sign. So the line is
cut at the roots of the factors met, and the condition is evaluated exactly once on each part.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cmp_to_key, partial, reduce
from itertools import groupby, pairwise
from math import floor, prod
from typing import Any, NamedTuple

from flint import fmpz_poly

from ...calculation.local import Local
from ...engine.tactics.polynomials import polynomial
from ...kernel.exact import Evaluation, Undecided, approximate, compare, sign, simplest
from ...kernel.normal import Form, generators, root_index
from ...kernel.signs import difference
from ...kernel.terms import HALF, SIGNS, Operand, Term, all_of, apply, as_term, constant, num, substitute, var
from ...logic.points import json_number
from ...syntax.printing import to_text

LARGE = var("j")  # stands for every whole number from some point on
MAX_CUTS = 60


class Interval(NamedTuple):
    """An end of None is infinite. A single point has equal ends, both closed."""

    low: Operand | None
    high: Operand | None
    low_closed: bool = False
    high_closed: bool = False

    @property
    def is_point(self) -> bool:
        return self.low_closed and self.high_closed and compare(self.low, self.high) == 0  # type: ignore[arg-type]

    def __contains__(self, x: Operand) -> bool:  # type: ignore[override]
        above = self.low is None or compare(x, self.low) > -self.low_closed
        return above and (self.high is None or compare(self.high, x) > -self.high_closed)

    def condition(self, x: Term) -> Term:
        low, high = self.low, self.high
        above = [] if low is None else [x >= low if self.low_closed else x > low]
        return all_of(*above, *([] if high is None else [x <= high if self.high_closed else x < high]))

    def cut(self) -> tuple[Interval, ...]:
        """In three, at a simple number inside."""
        x = Interval(self.low, self.high).sample()
        return (
            Interval(x, x, True, True),
            self._replace(high=x, high_closed=False),
            self._replace(low=x, low_closed=False),
        )

    def sample(self) -> Operand:
        """A simple number inside."""
        if self.low is not None and self.is_point:
            return self.low
        end = next((x for x in (self.low, self.high) if x is not None), 0)
        start = Fraction(approximate(end) if isinstance(end, Term) else end)
        for scale in (2**k for k in range(400)):
            for step in (1, 0, -1, 2, -2):
                if (x := Fraction(floor(start * scale) + step, scale)) in self:
                    return x
        raise Undecided


Region = tuple[Interval, ...]  # apart from each other, from left to right


LINE: Region = (Interval(None, None),)


def to_json(x: Operand | None) -> int | str | None:
    return None if x is None else to_text(x) if isinstance(x, Term) else json_number(x)


def listed(region: Region) -> list[dict[str, Any]]:
    return [i._asdict() | {"low": to_json(i.low), "high": to_json(i.high)} for i in region]


def written(region: Region, name: str) -> str:
    """A set of values as a condition, such as 1/2 < p < 1."""

    def part(interval: Interval) -> str:
        low, high = (to_json(end) for end in interval[:2])
        below, above = ("<=" if closed else "<" for closed in interval[2:])
        if interval.is_point:
            return f"{name} = {low}"
        if high is None:
            return f"any {name}" if low is None else f"{name} {below.replace('<', '>')} {low}"
        return f"{'' if low is None else f'{low} {below} '}{name} {above} {high}"

    return " or ".join(map(part, region)) or f"no {name}"


def _parts(cuts: Iterable[Operand]) -> list[Interval]:
    """The points, and the open intervals between them."""
    key = cmp_to_key(compare)
    ends = [None, *(next(same) for _, same in groupby(sorted(cuts, key=key), key)), None]
    return [p for a, b in pairwise(ends) for p in (Interval(a, a, True, True), Interval(a, b))][1:]


def _joined(parts: list[Interval], kept: Iterable[bool]) -> Region:
    runs = (
        [part for part, _ in run] for on, run in groupby(zip(parts, kept, strict=True), lambda e: e[1]) if on
    )
    return tuple(Interval(run[0].low, run[-1].high, run[0].low_closed, run[-1].high_closed) for run in runs)


def _combined(keep: Callable[[bool, bool], bool], a: Region, b: Region) -> Region:
    parts = _parts(end for interval in (*a, *b) for end in interval[:2] if end is not None)
    inside = (
        [any(x in interval for interval in region) for region in (a, b)] for x in map(Interval.sample, parts)
    )
    return _joined(parts, (keep(*pair) for pair in inside))


def union(*regions: Region) -> Region:
    return reduce(partial(_combined, bool.__or__), regions) if regions else ()


def common(a: Region, b: Region) -> Region:
    return _combined(bool.__and__, a, b)


def without(a: Region, b: Region) -> Region:
    return _combined(bool.__gt__, a, b)


def _number(term: Term) -> Operand:
    if (value := Evaluation({}).value(term)) is None:
        raise Undecided
    value, square = simplest(value), simplest(value * value)
    if isinstance(value, Term) and not isinstance(square, Term):  # sqrt(6), not sqrt(2) sqrt(3)
        return num(square) ** HALF if sign(value) > 0 else -(num(square) ** HALF)
    return value


def _polynomial_roots(factor: Term, x: Term) -> list[Operand]:
    """The real roots of a polynomial in x, where radicals give them, and perhaps some other numbers."""
    poly = polynomial(factor)
    c = [poly.term(part) if part else num(0) for part in poly.in_powers_of(x)]
    if len(c) == 2:
        return [_number(-c[0] / c[1])]
    if len(c) == 3:
        square = c[1] ** 2 - 4 * c[0] * c[2]
        return [
            _number((s * square**HALF - c[1]) / (2 * c[2])) for s in (1, -1) if sign(_number(square)) >= 0
        ]
    if not any(poly.in_powers_of(x)[1:-1]):
        size = _number(apply("abs", c[0] / c[-1]) ** Fraction(1, len(c) - 1))
        return [size, -size]
    if len(poly.degrees) == 1:
        isolated: Any = fmpz_poly([int(constant(a) or 0) for a in c]).complex_roots()
        if all(root.imag != 0 for root, _ in isolated):
            return []
    raise Undecided


def _is_exponential(atom: Term, x: Term) -> bool:
    """Whether it is a positive constant to a linear function of x, or a root of one."""
    if root_index(atom) and atom.free:
        return _is_exponential(atom.args[0], x)
    power = atom.op == "exp" or (
        atom.op == "pow" and not atom.args[0].free and sign(_number(atom.args[0])) > 0
    )
    return power and Local({}).slope(atom.args[-1], x).free == frozenset()


class _Signs(Local):
    """Signs at one value of x, for all large enough LARGE. It notes the factors that they rest on."""

    def __init__(self, x: Term, value: Operand) -> None:
        super().__init__({x: value})
        self.x, self.met = x, dict[Term, None]()

    def _lower(self, term: Term) -> Form:
        if term.op == "pow" and term.args[1].free and not self.sign(term.args[0]):
            return Form(0 if self.sign(term.args[1]) else 1)
        return super()._lower(term)

    def sign(self, term: Term) -> int:
        if term.op == "exp":  # its normal form asks for its sign
            return 1
        form = self.form(term)
        return sign(form.number) * prod(self._of_factor(factor) ** abs(k) for factor, k in form.powers)

    def _of_factor(self, factor: Term) -> int:
        if LARGE not in factor.free:
            self.met[factor] = None
            try:
                return super().sign(factor)
            except Undecided:  # such as 2^x - 3 at log 3/log 2, which no number of digits shows to be 0
                if any(root is self.at.known[self.x] for root in self.exponential_roots(factor) or ()):
                    return 0
                raise
        if root_index(factor) or (factor.op == "pow" and self.sign(factor.args[0]) > 0):
            return self.sign(factor.args[0])
        poly = polynomial(factor)
        if atoms := [atom for atom in generators(factor) if LARGE in atom.free and atom is not LARGE]:
            root = max(atoms, key=lambda atom: atom.order)
            if root_index(root) != 2 or poly.degrees[root] != 1:
                raise Undecided
            a, b = (poly.term(c) if c else num(0) for c in poly.in_powers_of(root))
            first, second = self.sign(a), self.sign(b) * self.sign(root)
            return first * self.sign(a**2 - b**2 * root.args[0]) if first * second < 0 else first or second
        signs = (self.sign(poly.term(c)) for c in reversed(poly.in_powers_of(LARGE)) if c)
        return next(filter(None, signs), 0)

    def decide(self, condition: Term) -> bool:
        if condition.op in ("and", "or"):
            return (all if condition.op == "and" else any)(map(self.decide, condition.args))
        if condition.op in SIGNS:
            return self.sign(difference(condition)) in SIGNS[condition.op]
        return (self.sign(condition.args[0]) == self.sign(condition.args[1])) == (condition.op == "same")

    def exponential_roots(self, factor: Term) -> list[Operand] | None:
        """Just the zeros of a c^x - b d^x, by logarithms, or of a sum of such terms of one sign."""
        poly = polynomial(factor)
        if not all(_is_exponential(atom, self.x) for atom in poly.degrees):
            return None
        top, bottom = poly.halves()
        if not (top and bottom):
            return []
        if len(top) > 1 or len(bottom) > 1:
            return None
        ratio = apply("log", poly.term(top) / poly.term(bottom))
        at_0, at_1 = (as_term(_number(substitute(ratio, {self.x: num(value)}))) for value in (0, 1))
        return [_number(at_0 / (at_0 - at_1))] if compare(at_0, at_1) else []

    def roots(self, factor: Term) -> list[Operand]:
        """Numbers among which are all the zeros of a factor."""
        x = self.x
        atoms = [atom for atom in generators(factor) if x in atom.free]
        if atoms in ([], [x]):
            return _polynomial_roots(factor, x) if atoms else []
        if (found := self.exponential_roots(factor)) is not None:
            return found
        poly = polynomial(factor)
        atom = max(atoms, key=lambda a: a.order)
        parts = [poly.term(c) if c else num(0) for c in poly.in_powers_of(atom)]
        if root_index(atom) and len(parts) == 2:  # a + b r = 0 needs (-a)^q = b^q r^q
            q = root_index(atom)
            norm = self.form((-parts[0]) ** q - parts[1] ** q * atom.args[0])
            if norm.number:
                return [root for inner, _ in norm.powers for root in self.roots(inner)]
        raise Undecided


def solve(condition: Term, x: Term, within: Region = LINE) -> Region:
    """Where a condition, which must always have a truth value, is true; for large LARGE if it has that.

    Raises Undecided if some root cannot be written exactly.
    """
    cuts = [end for interval in within for end in interval[:2] if end is not None]
    solved: set[Term] = set()

    def is_true(part: Interval) -> bool:
        value = part.sample()
        if not any(value in interval for interval in within):
            return False
        signs = _Signs(x, value)
        truth = signs.decide(condition)
        for factor in [factor for factor in signs.met if factor not in solved]:
            solved.add(factor)
            cuts.extend(signs.roots(factor))
        return truth

    while len(cuts) <= MAX_CUTS:
        parts, before = _parts(cuts), len(cuts)
        truths = list(map(is_true, parts))
        if len(cuts) == before:
            return _joined(parts, truths)
    raise Undecided
