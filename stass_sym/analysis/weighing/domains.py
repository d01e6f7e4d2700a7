"""The points of one domain, or of a part of it, and measures as they are used to rank them."""

from __future__ import annotations

from fractions import Fraction
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...errors import InputError
from ...kernel.terms import TRUE, Rational, Term, all_of, apply, constant
from ...library import named
from ...library.measure import Measure, fixed
from ...logic.parameters import number
from ...syntax.printing import to_text
from ..order import Points, enclosures

MAX_POINTS = 10**7  # whole points of one domain


def higher_first(measure: Measure) -> Measure:
    """A distance is negated, and its name says so."""
    return -measure if measure.is_distance else measure


def similarity(source: Any) -> Measure:
    """One measure, not a family, whose high values come first."""
    return higher_first(fixed(source))


def condition_of(where: str | Term | None, assume: str | Term | None, *measures: Measure) -> Term:
    """Both conditions, which may name the measures' parameters."""
    names = tuple(v.value[1:] for measure in measures for v in measure.parameters)
    given = (x for x in (where, assume) if x is not None)
    return all_of(*(x if isinstance(x, Term) else named.condition(x, None, names) for x in given))


def label(measure: Measure) -> str:
    return measure.name or str(measure)


def rational(value: Any) -> Rational | None:
    """A user's number, exactly, or None if it is no rational. A float is the decimal that it prints as."""
    try:
        return value if type(value) in (int, Fraction) else constant(number(value, "it"))
    except InputError:
        return None


def positive_integer(value: Any, name: str) -> int:
    if (exact := rational(value)) is None or exact < 1 or exact.denominator != 1:
        raise InputError(f"{name} must be a positive whole number, such as 8, not {str(value)[:40]}")
    return exact.numerator


def whole_points(M: int, N: int) -> Points:
    """Row by row: m rises, and within a row n rises."""
    return Points(M, N, *np.divmod(np.arange((M + 1) * (N + 1)), N + 1))


def meets(condition: Term, points: Points) -> Array:
    """Exactly where a condition has a value and is true."""
    return enclosures(apply("if", condition, 1, 0), points)[0] > 0.5


class Scope(NamedTuple):
    """Which points a statement is about. M and N are None for a statement about every domain."""

    M: int | None
    N: int | None
    over: str = "integral"
    where: Term = TRUE

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"where": None if self.where is TRUE else to_text(self.where, "naish")}


def part_of(
    M: Any, N: Any, over: str, where: str | Term | None, assume: str | Term | None = None
) -> tuple[Scope, Points]:
    """The whole or integral points of a domain that meet a condition, in the order (m, -n)."""
    M, N = positive_integer(M, "M"), positive_integer(N, "N")
    if over not in ("whole", "integral"):
        raise InputError(f"points are counted over 'whole' or 'integral', not {over!r}")
    if (M + 1) * (N + 1) > MAX_POINTS:
        raise InputError(f"the domain is too large: (M + 1)(N + 1) may be at most {MAX_POINTS:,}")
    condition = condition_of(where, assume)
    whole = whole_points(M, N)
    points = Points(M, N, whole.m, N - whole.n)
    if over == "integral" and M != N:
        # With M/N = a/b in lowest terms, the error duals are (j a/b, i b/a) for i <= M and j <= N.
        a, b = M // gcd(M, N), N // gcd(M, N)
        fractional = (whole.n % b != 0) | (whole.m % a != 0)
        m = np.r_[points.m * (a * b), whole.n[fractional] * a**2]
        n = np.r_[points.n * (a * b), whole.m[fractional] * b**2]
        points = Points(M, N, m, n, a * b)[np.lexsort((-n, m))]
    if condition is not TRUE:
        points = points[meets(condition, points)]
        if not len(points):
            raise InputError(f"no point of the domain M = {M}, N = {N} meets {to_text(condition, 'naish')}")
    return Scope(M, N, over, condition), points
