"""The proved inequalities among the best-known measures, as Hasse diagrams."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from itertools import permutations
from typing import NamedTuple

from ...engine.decide import KERNEL_ONLY, QUICK, Schedule
from ...engine.examiner import Examiner
from ...engine.results import Result
from ...kernel.terms import defined
from ...library.measure import Measure
from ...logic.spaces import ONE_TABLE
from ...logic.statements import Property, Statement, f, g, has_value
from ...logic.tables import P
from ..equivalence.inequalities import AT_MOST, SIZE_AT_MOST

_BEST_KNOWN = """
    recall specificity precision npv accuracy balanced-accuracy f1 f2 g-mean p4 mcc kappa scott-pi gwet-ac1
    krippendorff-alpha informedness markedness yule-q yule-y odds-ratio positive-likelihood-ratio
    relative-risk jaccard ochiai kulczynski-2 simpson braun-blanquet russell-rao rogers-tanimoto
    sokal-sneath-1 sokal-sneath-2 hamann baroni-urbani-buser-1 faith lift leverage added-value
    certainty-factor tarantula mutual-information
"""
BEST_KNOWN = tuple(_BEST_KNOWN.split())
Edge = tuple[str, str]  # the lower measure, and the higher
_NONNEGATIVE = Property("non-negative", "f is never negative", (Statement(f(P) >= 0, (), ONE_TABLE),))


class Diagram(NamedTuple):
    """Each inequality is claimed on the whole tables where both its measures are defined."""

    names: tuple[str, ...]
    proved: dict[Edge, Result]
    edges: list[Edge]  # the rest follow from these
    shortcuts: list[Edge]  # edges that a longer path gives too, but only on fewer tables
    unknown: list[Edge]


class Diagrams(NamedTuple):
    values: Diagram
    sizes: Diagram  # |f| <= |g|, among the measures that take negative values

    @property
    def results(self) -> list[Result]:
        return [result for diagram in self for result in diagram.proved.values()]


def _has_path(edge: Edge, edges: Collection[Edge], may_pass: Callable[[str], bool]) -> bool:
    """Other than the edge itself."""
    reached = [edge[0]]
    for here in reached:
        for there in (b for a, b in edges if a == here and (a, b) != edge and b not in reached):
            if there == edge[1]:
                return True
            reached += [there] if may_pass(there) else []
    return False


def reduction(edges: Collection[Edge], is_covered: Callable[[str, str, str], bool]) -> list[Edge]:
    """Without each edge that a path of the others proves.

    f <= h and h <= g give f <= g only where h is defined. `is_covered(f, g, h)` says that it is wherever f
    and g are.
    """
    kept = list(edges)
    for edge in edges:
        if _has_path(edge, kept, partial(is_covered, *edge)):
            kept.remove(edge)
    return kept


def diagrams(names: Sequence[str] = BEST_KNOWN, timeout: float = 10) -> Diagrams:
    measures = {name: Measure(name) for name in names}

    def decided(definition: Property, schedule: Schedule, *named: str) -> Result:
        return Examiner(*map(measures.__getitem__, named), timeout=timeout, schedule=schedule).verdict(
            definition
        )

    @cache
    def is_covered(low: str, high: str, between: str) -> bool:
        statement = Statement(defined(measures[between].term), (has_value(f(P)), has_value(g(P))), ONE_TABLE)
        return bool(decided(Property("covered", "a third is defined too", (statement,)), QUICK, low, high))

    def diagram(definition: Property, among: tuple[str, ...]) -> Diagram:
        found = {edge: decided(definition, KERNEL_ONLY, *edge) for edge in permutations(among, 2)}
        proved = {edge: result for edge, result in found.items() if result}
        edges = reduction(proved, is_covered)
        shortcuts = [edge for edge in edges if _has_path(edge, edges, lambda _: True)]
        return Diagram(among, proved, edges, shortcuts, [e for e in found if found[e].verdict == "unknown"])

    signed = tuple(name for name in names if decided(_NONNEGATIVE, QUICK, name).verdict == "refuted")
    return Diagrams(diagram(AT_MOST, tuple(names)), diagram(SIZE_AT_MOST, signed))
