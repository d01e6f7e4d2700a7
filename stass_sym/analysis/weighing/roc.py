"""A measure and a threshold as a classifier (Naish, Definition 4), and its ROC curve (section 5.4)."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from math import inf
from typing import Any, ClassVar

import numpy as np

from ...calculation.floats import Array
from ...display import Displayed
from ...errors import InputError
from ...kernel import exact
from ...kernel.terms import Operand, Rational
from ...library.measure import Measure, value_at
from ...logic.parameters import number
from ...logic.points import json_number, table_of
from ..data.counting import columns_named
from ..data.extended import Value, compare, extended_value
from ..data.ranking import extended_ranks, rank
from ..order import Points
from ..surds import packed
from .domains import label, rational, similarity
from .models import Model, Rates, Suites, by_rank


def classify(measure: Any, threshold: Any, **table: Any) -> bool | None:
    """Whether the measure exceeds the threshold at this table, exactly.

    As in `rank`, x/0 is infinite. None where the measure is undefined even so.
    """
    f = similarity(measure)
    limit: Value | None = {"inf": inf, "-inf": -inf}.get(str(threshold))
    limit = limit or exact.Evaluation({}).value(number(threshold, "the threshold"))
    assert limit is not None
    value: Value | None = value_at(f, table)
    value = extended_value(f.term, table_of(table)) if value is None else value
    return None if value is None else compare(value, limit) > 0


def _between(low: Operand | None, high: Operand | None) -> Rational:
    """A short decimal strictly between two values, so that rounding cannot move an attribute across it."""

    def inside(x: Fraction) -> bool:
        return (low is None or exact.compare(x, low) > 0) and (high is None or exact.compare(x, high) < 0)

    if inside(Fraction(0)):
        return 0
    if low is None or (high is not None and exact.sign(high) <= 0):
        return -_between(None if high is None else -high, None if low is None else -low)
    x, step = Fraction(0), Fraction(1)
    while exact.compare(10 * step, low) <= 0:
        step *= 10
    while not inside(x + step):
        x, step = (x + step, step) if exact.compare(x + step, low) <= 0 else (x, step / 10)
    return x + step


def _threshold(low: Value | None, high: Value | None) -> Rational | float:
    """One that `high` exceeds and `low` does not. It is infinite only if `low` is."""
    if isinstance(low, float) and low > 0:
        return inf
    return _between(None if isinstance(low, float) else low, None if isinstance(high, float) else high)


@dataclass(frozen=True)
class Cut:
    """A threshold, and how the classifier does with it."""

    threshold: Rational | float  # the only float is infinity
    rates: Rates
    cost: Fraction

    def to_dict(self) -> dict[str, Any]:
        return {
            "threshold": "inf" if isinstance(self.threshold, float) else json_number(self.threshold),
            **self.rates.to_dict(),
            "cost": json_number(self.cost),
        }


@dataclass(frozen=True, repr=False, eq=False)
class Roc(Displayed):
    """The ROC curve of a measure as a classifier of attributes into causes and the rest."""

    topic: ClassVar[str] = "roc"
    measure: Measure
    source: str
    fpr: Array  # the corners of the curve, as floats, from (0, 0) to (1, 1)
    tpr: Array
    area: Fraction
    best: Cut  # the highest threshold of least cost
    slope: Fraction  # of the lines of equal cost
    undefined: Rates  # the shares of causes and of the rest that have no value, and exceed no threshold

    def to_dict(self) -> dict[str, Any]:
        return {
            "measure": label(self.measure),
            "source": self.source,
            "area": json_number(self.area),
            "approximate_area": float(self.area),
            "best": self.best.to_dict(),
            "iso_cost_slope": json_number(self.slope),
            "undefined": {
                "causes": json_number(self.undefined.tpr),
                "others": json_number(self.undefined.fpr),
            },
            "fpr": self.fpr.tolist(),
            "tpr": self.tpr.tolist(),
        }


def _labelled(data: Any, causes: Any, options: dict[str, Any]) -> tuple[Points, Array]:
    """Each attribute's point, and 1 or 0 for whether it is a cause."""
    counted = rank(data, measure="m", **options)
    names, marks = [str(row.attribute) for row in counted], np.zeros(len(counted), int)
    for name in map(str, [causes] if isinstance(causes, str | int) else causes):
        if len(found := columns_named(name, names)) != 1:
            close = get_close_matches(name, names, 3, 0.5)
            hint = f" Did you mean {' or '.join(close)}?" if close and not found else ""
            raise InputError(f"{'more than one' if found else 'no'} attribute is called {name!r}.{hint}")
        marks[found] = 1
    if marks.all() or not marks.any():
        raise InputError("some attributes must be causes, and some must not")
    m, n = packed(np.array([(row.tp, row.fp) for row in counted], object)).T
    return Points(counted.M, counted.N, m, n), marks


def _cost(value: Any, name: str) -> Fraction:
    if (cost := rational(value)) is None or not 1e-100 < cost < 1e100:
        raise InputError(f"{name} must be a positive number such as 1 or 2.5, not {str(value)[:40]!r}")
    return Fraction(cost)


def roc(
    measure: Any,
    data: Any = None,
    causes: Any = None,
    *,
    model: Any = None,
    tests: int = 15,
    fp_cost: Any = 1,
    fn_cost: Any = 1,
    **options: Any,
) -> Roc:
    """The ROC curve, its area, and the best threshold for the costs of a false alarm and of a miss.

    Give `data` as for `rank`, with its `base`, `names`, `ignore` and `format`, and name the attributes that
    are true `causes`. Or give a debugging `model`, whose bugs are the causes.
    """
    f = similarity(measure)
    costs = [_cost(fn_cost, "the cost of a false negative"), _cost(fp_cost, "the cost of a false positive")]
    if (model is None) == (data is None) or (data is None) != (causes is None) or (options and data is None):
        raise InputError('give either data and the names of its true causes, or a model such as "M3"')
    if model is None:
        points, marks = _labelled(data, causes, options)
        weights, sizes = [marks, 1 - marks], [int(marks.sum()), int((1 - marks).sum())]
        source = f"{len(points):,} attributes"
    else:
        suites = Suites(Model(model), tests)
        points, weights = suites.points, [suites.overall(s).weights for s in (suites.bug, suites.correct)]
        sizes = [len(suites.model.bugs), len(suites.model.statements) - len(suites.model.bugs)]
        source = f"model {suites.model.name} with {suites.tests} tests"
    occurs = (weights[0] > 0) | (weights[1] > 0)
    points = points[occurs]
    ranks = extended_ranks(f.term, points)[0]
    examples, (a, b) = by_rank(ranks, *(w[occurs] for w in weights))
    # Corner i takes the i highest values as positive.
    hits, alarms = (np.cumsum(np.r_[0, w[::-1]]) for w in (a, b))
    totals, values = (int(hits[-1]), int(alarms[-1])), examples[ranks[examples] >= 0][::-1]

    def rates(i: int) -> Rates:
        return Rates(Fraction(int(hits[i]), totals[0]), Fraction(int(alarms[i]), totals[1]))

    miss, alarm = (cost * size for cost, size in zip(costs, sizes, strict=True))
    gain, loss = (miss * totals[1] / (alarm * totals[0])).as_integer_ratio()

    def value(j: int) -> Value | None:
        return extended_value(f.term, points.table(values[j])) if 0 <= j < len(values) else None

    lowest = value(len(values) - 1)
    cuts = len(values) + 1 - (isinstance(lowest, float) and lowest < 0)  # minus infinity exceeds no threshold
    i = int(np.argmax((hits.astype(object) * gain - alarms.astype(object) * loss)[:cuts]))
    best = Cut(_threshold(value(i), value(i - 1)), rates(i), miss * rates(i).fnr + alarm * rates(i).fpr)
    area = Fraction(int(b[::-1] @ (hits[1:] + hits[:-1])), 2 * totals[0] * totals[1])
    fpr, tpr = ((side / total).astype(float) for side, total in ((alarms, totals[1]), (hits, totals[0])))
    undefined = Rates(*(1 - rate for rate in rates(len(values))))
    return Roc(f, source, fpr, tpr, area, best, alarm / miss, undefined)
