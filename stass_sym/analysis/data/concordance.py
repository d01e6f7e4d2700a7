"""Concordance (Szczęch and Susmaga): how well the size of a measure follows the strength of dependence.

It is Pearson's r between |c| and χ²₀₁ over all tables of one total on which both are defined.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from math import comb, isfinite, sqrt
from numbers import Integral
from typing import Any

import numpy as np

from ...calculation.floats import Array
from ...display import Displayed
from ...errors import InputError
from ...kernel.exact import Evaluation, approximate
from ...kernel.terms import TRUE, M, N, m, n, substitute
from ...library.measure import Measure, fixed
from ...logic.parameters import number
from ...logic.tables import D
from ...syntax.printing import to_text
from ..weighing.domains import label
from .population import values

# The twelve measures of the slides.
STUDIED = (
    *("carnap-d", "mortimer-m", "christensen-s", "nozick-n", "carnap-c", "kemeny-oppenheim-f"),
    *("crupi-z", "greco-a", "c1", "c2", "c3", "c4"),
)
CHI2_01 = D**2 / (M * N * (m + n) * (M + N - m - n))
REGIONS = ("concordant", "risk-prone", "risk-averse")
MAX_TOTAL = 1024
GRID = (400, 200)  # cells across and up a scatter plot
_SWEEP = ("0.001", *(f"{i / 20:g}" for i in range(1, 20)), "0.999")


def _blocks(measures: list[Measure], total: int) -> Iterator[list[Array]]:
    """χ²₀₁ and then each measure, on each block of the tables where χ²₀₁ is defined."""
    if not isinstance(total, Integral) or not 2 <= int(total) <= MAX_TOTAL:
        raise InputError(f"the total must be a whole number from 2 to {MAX_TOTAL}, not {total!r}")
    return values([CHI2_01, *(measure.term for measure in measures)], int(total))


@dataclass(frozen=True, repr=False)
class Concordance(Displayed):
    """`r` is None if |c| or χ²₀₁ is constant on the tables `used`, those where both are defined."""

    topic = "concordance"
    measure: Measure
    total: int
    r: float | None
    used: int

    @property
    def tables(self) -> int:
        return comb(self.total + 3, 3)

    def to_dict(self) -> dict[str, Any]:
        head = {"name": self.measure.name, "formula": str(self.measure), "total": self.total}
        return head | {"r": self.r, "tables": self.tables, "used": self.used}


def _moments(x: Array, y: Array, ones: Array) -> tuple[float, float, float]:
    """The mean of x, and its centred sums of products with itself and with y, which is centred already."""
    mean, squares = x @ ones / len(x), x @ x
    if (spread := squares - len(x) * mean**2) > 1e-3 * squares:
        return mean, spread, x @ y
    x = x - mean  # it hardly varies, so the short way would lose digits
    return mean, x @ x, x @ y


def _block_sums(chi2: Array, columns: list[Array]) -> Iterator[tuple]:
    """For each measure: how many tables count, the two means, and the three centred sums."""
    ones = np.ones(len(chi2))
    mean_y = chi2.mean()
    y = chi2 - mean_y
    yy = y @ y
    for column in columns:
        mean_x, xx, xy = _moments(np.abs(column), y, ones)
        if not np.isnan(mean_x):
            yield len(y), mean_x, mean_y, xx, yy, xy
        elif (keep := ~np.isnan(column)).any():
            yield from _block_sums(chi2[keep], [column[keep]])
        else:
            yield (0,) * 6


def _correlation(blocks: Array, measure: Measure) -> float | None:
    """From each block's size, means and centred sums, which loses no digits to cancellation."""
    size, x, y, xx, yy, xy = blocks.T
    if not size.any():
        return None
    mean_x, mean_y = size @ x / size.sum(), size @ y / size.sum()
    x, y = x - mean_x, y - mean_y
    xx, yy, xy = xx.sum() + size @ (x * x), yy.sum() + size @ (y * y), xy.sum() + size @ (x * y)
    if not isfinite(xx) or 0 < mean_x < 1e-140:
        raise InputError(f"the values of {label(measure)} are too large or small for floats: rescale it")
    if sqrt(xx / size.sum()) <= 1e-11 * mean_x or sqrt(yy / size.sum()) <= 1e-11 * mean_y:
        return None
    return max(-1.0, min(1.0, float(xy / sqrt(xx) / sqrt(yy))))


def concordances(measures: Iterable[Any] | None = None, total: int = 128) -> list[Concordance]:
    """Several measures in one pass over the tables; by default, the twelve of the slides."""
    if measures is None:
        measures = [Measure(name, name=name) for name in STUDIED]
    chosen = [fixed(measure) for measure in ([measures] if isinstance(measures, str) else measures)]
    with np.errstate(all="ignore"):
        sums = np.array([list(_block_sums(chi2, columns)) for chi2, *columns in _blocks(chosen, total)])
        return [
            Concordance(measure, int(total), _correlation(sums[:, i], measure), int(sums[:, i, 0].sum()))
            for i, measure in enumerate(chosen)
        ]


def concordance(measure: Any, total: int = 128) -> Concordance:
    """Pearson's r between |measure| and χ²₀₁ over all tables of the total."""
    return concordances([measure], total)[0]


@dataclass(frozen=True, repr=False)
class Sweep(Displayed):
    """The concordance of members of a family with one parameter."""

    topic = "concordance"
    family: Measure
    total: int
    parameter: str
    values: tuple[float, ...]
    r: tuple[float | None, ...]
    outside: tuple[float, ...]  # the values that are not in the parameter's range

    @property
    def range(self) -> str | None:
        return None if self.family.ranges is TRUE else to_text(self.family.ranges, self.family.notation)

    def to_dict(self) -> dict[str, Any]:
        head: dict[str, Any] = {"name": self.family.name, "formula": str(self.family), "total": self.total}
        head |= {"parameter": self.parameter, "range": self.range, "outside_range": list(self.outside)}
        return head | {"values": list(self.values), "r": list(self.r)}


def concordance_sweep(family: Any, values: Iterable[Any] | None = None, total: int = 128) -> Sweep:
    """By default at 0.001, 0.05, 0.1, ..., 0.95 and 0.999, as far as the parameter's range allows."""
    family = Measure(family)
    if len(family.parameters) != 1:
        raise InputError(f"a sweep needs one free parameter; {label(family)} has {len(family.parameters)}")
    (variable,) = family.parameters
    name = variable.value[1:]

    def is_in_range(value: Any) -> bool:
        return bool(Evaluation({}).truth(substitute(family.ranges, {variable: number(value, name)})))

    if values is None:
        values = filter(is_in_range, _SWEEP)
    if not (values := list(values)):
        raise InputError(f"give the values of {name} to try, as in --at 1,2,3 or values=[1, 2, 3]")
    found = concordances([Measure(family, params={name: value}) for value in values], total)
    places = tuple(approximate(number(value, name)) for value in values)
    outside = tuple(place for place, value in zip(places, values, strict=True) if not is_in_range(value))
    return Sweep(family, int(total), name, places, tuple(result.r for result in found), outside)


@dataclass(frozen=True, repr=False, eq=False)
class Regions(Displayed):
    """Where the tables fall in the plane of c and χ²₀₁.

    `counts[region, i, j]` is for the i-th of equal steps of c across `span` and the j-th of χ²₀₁ from 0 to 1.
    """

    topic = "concordance"
    measure: Measure
    total: int
    strong: float
    dependent: float
    span: tuple[float, float]
    counts: Array

    @property
    def sizes(self) -> dict[str, int]:
        return dict(zip(REGIONS, self.counts.sum(axis=(1, 2)).tolist(), strict=True))

    def to_dict(self) -> dict[str, Any]:
        return {"strong": self.strong, "dependent": self.dependent, **self.sizes}


def risk_regions(measure: Any, total: int = 128, strong: float = 0.5, dependent: float = 0.5) -> Regions:
    """Confirmation is strong where |c| >= `strong`, and dependence where χ²₀₁ >= `dependent`.

    A table is risk-prone if only the first is, risk-averse if only the second is, and otherwise concordant.
    """
    if not (0 < strong < np.inf and 0 < dependent <= 1):
        raise InputError("the threshold on |c| must be above 0, and that on χ²₀₁ above 0 and at most 1")
    measure, low, high = fixed(measure), -1.0, 1.0
    for _, c in _blocks([measure], total):
        low, high = np.fmin.reduce(c, initial=low), np.fmax.reduce(c, initial=high)
    if not isfinite(float(high) - float(low)):
        raise InputError(f"the values of {label(measure)} are too large for floats: rescale it")
    counts = np.zeros((len(REGIONS), *GRID), int)
    for chi2, c in _blocks([measure], total):
        chi2, c = chi2[~np.isnan(c)], c[~np.isnan(c)]
        chi2, c = chi2 * (1 + 1e-12), c * (1 + 1e-12)  # lest rounding put a value on a threshold below it
        is_strong, is_dependent = np.abs(c) >= strong, chi2 >= dependent
        region = (is_strong != is_dependent) * (1 + is_dependent)
        i, j = (
            np.clip((x * cells).astype(int), 0, cells - 1)
            for x, cells in zip(((c - low) / (high - low), chi2), GRID, strict=True)
        )
        np.add.at(counts.reshape(-1), (region * GRID[0] + i) * GRID[1] + j, 1)
    return Regions(measure, int(total), float(strong), float(dependent), (float(low), float(high)), counts)


@dataclass(frozen=True, repr=False)
class ChiSquared(Displayed):
    topic = "concordance"
    statistic: float
    degrees_of_freedom: int
    p: float

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def chi_squared_test(table: Any) -> ChiSquared:
    """Pearson's test of independence, with no continuity correction, on a table of counts of any size."""
    from scipy.stats import chi2_contingency

    try:
        counts = np.array(table, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("a table is rows of numbers, all of one length") from None
    if counts.ndim != 2 or min(counts.shape) < 2:
        raise InputError("a table has at least two rows and two columns")
    if not np.all((counts >= 0) & (counts < 1e100)):
        raise InputError("a count cannot be negative, missing or infinite")
    for axis, line in enumerate(("column", "row")):
        if len(empty := np.flatnonzero(counts.sum(axis) == 0)):
            raise InputError(f"{line} {empty[0] + 1} is all zeros, so χ² is undefined: leave it out")
    found = chi2_contingency(counts, correction=False)
    return ChiSquared(float(found.statistic), int(found.dof), float(found.pvalue))
