"""`compare` and `identify`, for measures on K classes.

Two measures rank alike if they order alike any two matrices with the same row totals, which are
two classifiers on one test set.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...display import Displayed
from ...engine.budget import Clock
from ...engine.classes import MatrixInstance
from ...engine.refute.matrices import estimates
from ...engine.tactics import fingerprint
from ...kernel.terms import Term, equal
from ...library import matrix_catalogue
from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_properties import MatrixStatement
from ...syntax.sums import matrix_text
from ..equivalence.comparison import DIRECTIONS
from .results import MatrixExaminer, MatrixResult


@dataclass(frozen=True, repr=False)
class MatrixComparison(Displayed):
    topic = "classes"
    f: MatrixMeasure
    g: MatrixMeasure
    ask: MatrixExaminer

    def __bool__(self) -> bool:
        return self.relation in DIRECTIONS

    @cached_property
    def identical(self) -> MatrixResult:
        return self.ask(MatrixStatement.of(equal(self.f.formula, self.g.formula), "f = g"))

    @cached_property
    def rankings(self) -> dict[str, MatrixResult]:
        """Those that were asked, in order."""
        found: dict[str, MatrixResult] = {}
        f, g = self.f.formula, self.g.formula
        for relation, words, other in (("same-ranking", "alike", g), ("reversed-ranking", "in reverse", -g)):
            if not self.identical and not any(found.values()):
                stated = MatrixStatement.from_saved("same_ranking", [matrix_text(f), matrix_text(other)])
                found[relation] = self.ask(stated.called(relation, f"f and g rank {words}"))
        return found

    @cached_property
    def orders(self) -> list[MatrixResult]:
        """Whether one never exceeds the other."""
        f, g = self.f.formula, self.g.formula
        asked = () if self.identical else ((f <= g, "f <= g"), (f >= g, "f >= g"))
        return [self.ask(MatrixStatement.of(*one)) for one in asked]

    @property
    def relation(self) -> str:
        asked = {"identical": self.identical} | self.rankings
        is_different = all(result.verdict == "refuted" for result in asked.values())
        return next((x for x, result in asked.items() if result), "different" if is_different else "unknown")

    @property
    def counterexample(self) -> MatrixInstance | None:
        """Two matrices that they order differently."""
        return self.rankings["same-ranking"].counterexample if self.relation == "different" else None

    @property
    def results(self) -> list[MatrixResult]:
        return [self.identical, *self.rankings.values(), *self.orders]

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"relation": self.relation, "classes": self.ask.classes or "all"}
        found |= {key: {"name": x.name, "formula": str(x)} for key, x in (("f", self.f), ("g", self.g))}
        found |= {"counterexample": self.counterexample.to_dict()} if self.counterexample else {}
        found["order"] = next((result.id for result in self.orders if result), None)
        return found | {"results": [result.to_dict() for result in self.results]}


def compare(first: Any, second: Any, ask: MatrixExaminer, **options: Any) -> MatrixComparison:
    found = MatrixComparison(MatrixMeasure(first, **options), MatrixMeasure(second, **options), ask)
    _ = found.relation  # so that the wait, and any error, come here
    return found


@lru_cache(8)
def _one_test_set(size: int) -> np.ndarray:
    """Forty classifiers, from poor to good."""
    random = np.random.default_rng(size)
    shares = [
        random.dirichlet(1 + skill * np.eye(size)[i] * size)
        for skill in np.linspace(0, 2, 40)
        for i in range(size)
    ]
    counts = np.array([random.multinomial(50 + 37 * (i % size), p) + 1 for i, p in enumerate(shares)])
    return counts.reshape(-1, size, size)


def _order(formula: Term, size: int) -> fingerprint.Order:
    """For each pair of the classifiers, which it prefers."""
    return fingerprint.order(estimates(formula, _one_test_set(size)), np.array(np.triu_indices(40, 1)))


@dataclass(frozen=True, repr=False)
class MatrixIdentification(Displayed):
    topic = "classes"
    measure: MatrixMeasure
    classes: int | None
    matches: dict[str, MatrixComparison]
    undecided: tuple[str, ...]
    nearest: dict[str, float]  # the share of pairs of sample matrices that each orders alike

    def to_dict(self) -> dict[str, Any]:
        found = {"formula": str(self.measure), "classes": self.classes or "all"}
        matches = [{"name": name, "relation": one.relation} for name, one in self.matches.items()]
        nearest = [{"name": name, "agreement": round(share, 3)} for name, share in self.nearest.items()]
        return found | {"matches": matches, "undecided": list(self.undecided), "nearest": nearest}

    @property
    def results(self) -> list[MatrixResult]:
        return [r for x in self.matches.values() for r in (x.identical, *x.rankings.values()) if r]


def identify(source: Any, ask: MatrixExaminer, **options: Any) -> MatrixIdentification:
    """A sample leaves few candidates, and each of those is compared in full."""
    measure, size = MatrixMeasure(source, **options), ask.classes or 3
    own, matches, undecided, agreements = _order(measure.formula, size), {}, [], {}
    with Clock(ask.timeout).overall():
        for name in (entry.id for entry in matrix_catalogue.entries()):
            theirs = _order((other := MatrixMeasure(name)).formula, size)
            found = MatrixComparison(measure, other, ask)
            if own.differs(theirs) or found.relation == "different":
                agreements[name] = float(own.agreement(theirs, 1))
            elif found:
                matches[name] = found
            else:
                undecided.append(name)
    ordered = dict(sorted(matches.items(), key=lambda pair: list(DIRECTIONS).index(pair[1].relation)))
    nearest = dict(sorted(agreements.items(), key=lambda pair: -pair[1])[:3])
    return MatrixIdentification(measure, ask.classes, ordered, tuple(undecided), nearest)
