"""Choosing a measure from what is known about the causes sought (Naish, section 5)."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...display import Displayed
from ...errors import InputError
from ...kernel.terms import M, N, m, n
from ...library import catalogue
from ...library.measure import Measure
from ...logic.points import CELLS, MARGINS, json_number, table_of
from ..data.ranking import extended_ranks
from ..order import Points
from .domains import label, positive_integer, similarity, whole_points
from .models import HALF, NAISH, Model, Rates, Suites, chance, contest, landing
from .weight import cardinality_weight

STEPS = 100  # p is sought among the multiples of 1/STEPS strictly between 0 and 1
TYPICAL = 8  # M and N, where a domain is needed and none is given: Figure 7's
MAX_SIDE = 100  # of the domain of a recommendation


def error_rates(**given: Any) -> Rates:
    """The rates of a table (tp, fp, fn, tn, or M, N, m, n), or of `fpr` with either `fnr` or `tpr`."""
    rates = {name.lower(): value for name, value in given.items()}
    if rates.keys() in ({"fpr", "fnr"}, {"fpr", "tpr"}):
        tpr = chance(rates["tpr"], "TPR") if "tpr" in rates else 1 - chance(rates["fnr"], "FNR")
        return Rates(tpr, chance(rates["fpr"], "FPR"))
    if rates.keys() != set(CELLS) and given.keys() != set(MARGINS):
        raise InputError(
            f"give tp, fp, fn and tn, or fpr with fnr or tpr; given: {', '.join(given) or 'none'}"
        )
    table = table_of(given)
    if not table[M] or not table[N]:
        raise InputError("the table has no error rates: tp + fn and fp + tn must both be positive")
    return Rates(Fraction(table[m], table[M]), Fraction(table[n], table[N]))


def positive_error_rate(**given: Any) -> Fraction:
    """FPR / (FNR + FPR), or 1/2 where both are 0. It takes a table, or `fpr` with `fnr` or `tpr`."""
    return error_rates(**given).per


def standing(measure: Measure, points: Points) -> Array:
    """Ranks within each domain as `rank` gives them, on the extended reals. What is undefined comes last."""
    ranks = points.ranks(measure.term)
    sizes = np.broadcast_to(points.M, len(ranks))
    for size in np.unique(sizes[ranks < 0]):
        own = np.flatnonzero(sizes == size)
        sides = [int(np.ravel(side)[0]) for side in (size, points[own].N)]
        ranks[own] = extended_ranks(measure.term, Points(sides[0], sides[1], points.m[own], points.n[own]))[0]
    return ranks


def planar(p: Fraction) -> Measure:
    """Naish's planar measure, named as in Figure 7."""
    return Measure(p * m / M - (1 - p) * n / N, name=f"P{float(100 * p):02g}")


class Planar(NamedTuple):
    """Every p at which p m/M - (1 - p) n/N scores best."""

    ps: tuple[Fraction, ...]
    score: Fraction

    @property
    def p(self) -> Fraction:
        """The middle one, or the extreme one if they reach one end."""
        at_top, at_bottom = self.ps[-1] * STEPS == STEPS - 1, self.ps[0] * STEPS == 1
        return self.ps[len(self.ps) // 2 if at_top == at_bottom else -1 if at_top else 0]

    def to_dict(self) -> dict[str, Any]:
        return {"p": json_number(self.p), "tied": list(map(json_number, self.ps)), "score": float(self.score)}


def _best_planar(points: Points, score: Callable[[Array], Fraction]) -> Planar:
    # Times STEPS M N, a planar measure is a whole number, so it ranks the points of a domain as it stands.
    values = {
        k: k * points.N * points.m + (STEPS - k) * points.M * (points.N - points.n) for k in range(1, STEPS)
    }
    scores = {Fraction(k, STEPS): score(ranks) for k, ranks in values.items()}
    best = max(scores.values())
    return Planar(tuple(p for p, own in scores.items() if own == best), best)


def performance(measure: Any, model: Any, *, tests: int = 15, score: str = "pairs") -> Fraction:
    """A measure's exact expected score, out of 100, at finding the bugs of a model."""
    suites = Suites(Model(model), tests)
    return suites.score(standing(similarity(measure), suites.points), score)


def best_planar(model: Any, *, tests: int = 15, score: str = "pairs") -> Planar:
    """The planar measures that do best on a model, with p in steps of 0.01."""
    suites = Suites(Model(model), tests)
    return _best_planar(suites.points, lambda ranks: suites.score(ranks, score))


class Column(NamedTuple):
    model: Model
    best: Planar
    weight: Fraction  # the cardinality m-weight of the best planar measure at M = N = 8
    scores: tuple[Fraction, ...]


@dataclass(frozen=True, repr=False)
class Experiment(Displayed):
    """Naish's Figure 7: a column for each model, and in it a score for each measure."""

    topic: ClassVar[str] = "choosing"
    measures: tuple[Measure, ...]
    columns: tuple[Column, ...]
    tests: int
    score: str

    def to_dict(self) -> dict[str, Any]:
        columns = [
            column.model.to_dict()
            | {
                "best_planar": column.best.to_dict() | {"weight": json_number(column.weight)},
                "scores": list(map(float, column.scores)),
            }
            for column in self.columns
        ]
        return {
            "tests": self.tests,
            "score": self.score,
            "measures": list(map(label, self.measures)),
            "models": columns,
        }


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def experiment(
    measures: Any = None, models: Any = None, *, tests: int = 15, score: str = "pairs"
) -> Experiment:
    """Score measures on debugging models. By default they are the six and the six of Naish's Figure 7."""
    if measures is None:
        op = Measure("op")
        measures = [op, *(planar(Fraction(p, 100)) for p in (75, 53, 47, 40)), op.dual("error")]
    listed = tuple(map(similarity, _listed(measures)))
    every = [Suites(Model(model), tests) for model in _listed(NAISH if models is None else models)]
    if not every:
        raise InputError('give at least one model, such as "M3"')
    ranks = [standing(measure, every[0].points) for measure in listed]

    def column(suites: Suites) -> Column:
        best = _best_planar(suites.points, lambda own: suites.score(own, score))
        weight = cardinality_weight(planar(best.p), TYPICAL, TYPICAL).weight
        return Column(suites.model, best, weight, tuple(suites.score(own, score) for own in ranks))

    return Experiment(listed, tuple(map(column, every)), every[0].tests, score)


class Choice(NamedTuple):
    """Measures that rank the whole points of the domain alike."""

    measures: tuple[Measure, ...]
    score: Fraction
    weight: Fraction | None  # the cardinality m-weight of the first, on whole points

    def to_dict(self) -> dict[str, Any]:
        weight = None if self.weight is None else json_number(self.weight)
        return {"measures": list(map(label, self.measures)), "score": float(self.score), "weight": weight}


@dataclass(frozen=True, repr=False)
class Recommendation(Displayed):
    """Measures in order of the chance, out of 100, that they put a cause above an unrelated attribute."""

    topic: ClassVar[str] = "choosing"
    rates: Rates
    M: int
    N: int
    best: Planar
    choices: tuple[Choice, ...]
    skipped: tuple[str, ...]  # catalogue measures whose exact order could not be settled

    def to_dict(self) -> dict[str, Any]:
        return self.rates.to_dict() | {
            "M": self.M,
            "N": self.N,
            "best_planar": self.best.to_dict(),
            "choices": [choice.to_dict() for choice in self.choices],
            "skipped": list(self.skipped),
        }


def _cause(per: Any, given: dict[str, Any]) -> Rates:
    if (per is None) == (not given):
        raise InputError("describe the cause in just one way: by its PER, its error rates or its table")
    if given:
        rates = error_rates(**given)
    else:  # on the line of that PER, half-way from a perfect attribute to a useless one
        per = chance(per, "PER")
        rates = Rates(1 - (1 - per) / 2, per / 2)
    if rates.tpr <= rates.fpr:
        raise InputError(
            f"FNR + FPR = {float(rates.fnr + rates.fpr):g}, so this cause is no more common in the base set "
            "than outside it. Check the order of the numbers, or describe the cause's absence instead"
        )
    return rates


def _usual_domain(given: dict[str, Any]) -> tuple[int, int]:
    """A small one, as in a large one every measure finds the cause. A table sets the balance of its sides."""
    if len(given) < len(CELLS):
        return TYPICAL, TYPICAL
    table, cases = table_of(given), 2 * TYPICAL
    inside = min(max(round(Fraction(cases * table[M], table[M] + table[N])), 1), cases - 1)
    return inside, cases - inside


def recommend(
    per: Any = None,
    *,
    measures: Any = None,
    domain: tuple[int, int] | None = None,
    top: int = 8,
    **given: Any,
) -> Recommendation:
    """The measures, of the catalogue by default, that best find a cause with this PER.

    In place of `per`, give the cause's table or rates, as for `positive_error_rate`.
    """
    rates, top = _cause(per, given), positive_integer(top, "top")
    if len(sides := _listed(_usual_domain(given) if domain is None else domain)) != 2:
        raise InputError(f"domain is a pair M, N, such as (8, 8), not {domain!r:.40}")
    M, N = map(positive_integer, sides, "MN")
    if max(M, N) > MAX_SIDE:
        raise InputError(f"M and N may be at most {MAX_SIDE} here: scale both down, keeping their ratio")
    points, cause, unrelated = whole_points(M, N), landing(rates, M, N), landing(Rates(HALF, HALF), M, N)

    def score(ranks: Array) -> Fraction:
        wins, ties = contest(ranks, cause, unrelated)
        return 100 * (wins + ties / 2)

    known = [entry.id for entry in catalogue.entries() if not entry.params]
    alike: dict[bytes, list[Measure]] = {}
    skipped = []
    for measure in map(similarity, known if measures is None else _listed(measures)):
        try:
            alike.setdefault(standing(measure, points).tobytes(), []).append(measure)
        except InputError:
            if measures is not None:
                raise
            skipped.append(label(measure))
    scores = {key: score(np.frombuffer(key, int)) for key in alike}
    choices = []
    for key in sorted(scores, key=lambda key: -scores[key])[:top]:
        try:
            weight = cardinality_weight(alike[key][0], M, N, over="whole").weight
        except InputError:
            weight = None
        choices.append(Choice(tuple(alike[key]), scores[key], weight))
    return Recommendation(rates, M, N, _best_planar(points, score), tuple(choices), tuple(skipped))
