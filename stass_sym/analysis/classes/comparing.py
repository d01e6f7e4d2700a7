"""`compare` and `identify`, for measures on K classes.

Two measures rank alike if they order alike any two matrices with the same row totals, which are
two classifiers on one test set.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...calculation.floats import Floats, estimate_of
from ...display import Displayed
from ...kernel.terms import Term, equal
from ...library import matrix_catalogue
from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_properties import Stated
from ...logic.matrices import Placing, cells_of, count_name, written_out
from ...syntax.sums import C
from .implementation import audit
from .results import Asker, MatrixInstance, MatrixResult


@dataclass(frozen=True, repr=False)
class MatrixComparison(Displayed):
    topic = "classes"
    f: MatrixMeasure
    g: MatrixMeasure
    ask: Asker

    def __bool__(self) -> bool:
        return self.relation in ("identical", "same-ranking")

    @cached_property
    def identical(self) -> MatrixResult:
        return self.ask(Stated.of(equal(self.f.formula, self.g.formula), "f = g"))

    @cached_property
    def rankings(self) -> dict[str, MatrixResult]:
        """Those that were asked, in order."""
        found: dict[str, MatrixResult] = {}
        for relation, g in (("same-ranking", self.g.formula), ("reversed-ranking", -self.g.formula)):
            if not self.identical and not any(found.values()):
                found[relation] = self.ask(Stated.ranking(self.f.formula, g, relation))
        return found

    @cached_property
    def orders(self) -> list[MatrixResult]:
        """Whether one never exceeds the other."""
        f, g = self.f.formula, self.g.formula
        return (
            []
            if self.identical
            else [self.ask(Stated.of(*x)) for x in ((f <= g, "f <= g"), (f >= g, "f >= g"))]
        )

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

    def certificate(self) -> str:
        from .saving import certificate

        return certificate(self.results)


def compare(first: Any, second: Any, is_code: bool, asked: tuple, **options: Any) -> Any:
    """`asked` has the arguments of an `Asker`."""
    tolerance = {"tolerance": options.pop("tolerance")} if is_code and "tolerance" in options else {}
    f, ask = MatrixMeasure(first, **options), Asker(*asked)
    if is_code:
        return audit(f, second, ask, **tolerance)
    found = MatrixComparison(f, MatrixMeasure(second, **options), ask)
    _ = found.relation  # so that the wait, and any error, come here
    return found


@lru_cache(8)
def _one_test_set(size: int) -> Floats:
    """Forty classifiers, from poor to good."""
    random = np.random.default_rng(size)
    shares = [
        random.dirichlet(1 + skill * np.eye(size)[i] * size)
        for skill in np.linspace(0, 2, 40)
        for i in range(size)
    ]
    counts = np.array([random.multinomial(50 + 37 * (i % size), p) + 1 for i, p in enumerate(shares)])
    columns = counts.reshape(-1, size * size).T
    return Floats(
        {count_name(C, *at): estimate_of(x) for at, x in zip(cells_of(C, size), columns, strict=True)}
    )


def _order(formula: Term, size: int) -> np.ndarray:
    """For each pair of the classifiers, which it prefers."""
    values = np.broadcast_to(_one_test_set(size).estimate(written_out(formula, Placing(size, ()))).value, 40)
    gaps = values[:, None] - values
    return np.sign(gaps) * (np.abs(gaps) > 1e-11 * np.abs(values))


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

    def certificate(self) -> str:
        from .saving import certificate

        return certificate(
            [r for x in self.matches.values() for r in (x.identical, *x.rankings.values()) if r]
        )


def identify(measure: MatrixMeasure, ask: Asker) -> MatrixIdentification:
    """A sample leaves few candidates, and each of those is compared in full."""
    size = ask.classes or 3
    own, matches, undecided, agreements = _order(measure.formula, size), {}, [], {}
    for other in (MatrixMeasure(entry.id) for entry in matrix_catalogue.entries()):
        products = own * (theirs := _order(other.formula, size))
        name, clashes = str(other.name), min(np.sum(products < 0), np.sum(products > 0))
        relation = "different" if clashes else (found := MatrixComparison(measure, other, ask)).relation
        if relation == "different":
            agreements[name] = float((np.sum(own == theirs) - len(own)) / (own.size - len(own)))
        elif relation == "unknown":
            undecided.append(name)
        else:
            matches[name] = found
    ordered = dict(sorted(matches.items(), key=lambda pair: pair[1].relation != "identical"))
    nearest = dict(sorted(agreements.items(), key=lambda pair: -pair[1])[:3])
    return MatrixIdentification(measure, ask.classes, ordered, tuple(undecided), nearest)
