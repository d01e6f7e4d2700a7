"""Naish's set m-weight (Definition 22) on every domain at once, settled by the prover."""

from __future__ import annotations

from typing import Any

from ...kernel.exact import compare
from ...kernel.terms import Term
from ...prover.examiner import Examiner
from ...prover.report import assumed, valid_timeout
from ...prover.results import Result
from ...theory.spaces import valid_over
from ...theory.statements import Property, Statement, f, g
from ...theory.tables import P, Q
from .domains import Scope, similarity
from .weight import Direction, SetWeight, Witness

# C(f(P), f(Q)) >= C(g(P), g(Q)) wherever m >= m'. Naish's second clause is this with the points swapped.
AT_LEAST = Property(
    "set-m-weight",
    "f favours the point with more true positives at least as much as g does",
    (
        Statement(f(P) > f(Q), (P.m >= Q.m, g(P) > g(Q))),
        Statement(f(P) >= f(Q), (P.m >= Q.m, g(P) >= g(Q))),
    ),
)


class SetWeightEverywhere(SetWeight):
    topic = "heavier"


def _direction(result: Result) -> Direction:
    if (found := result.counterexample) is None:
        return Direction(result.verdict, proof=result)
    heavier, lighter = (compare(found.value(h(P)), found.value(h(Q))) for h in (f, g))
    p, q = found.points
    return Direction("refuted", Witness(found.M, found.N, (p, q), heavier, lighter))


def set_weight_everywhere(
    first: Any,
    second: Any,
    *,
    over: str = "integral",
    where: str | Term | None = None,
    timeout: float | None = 10,
) -> SetWeight:
    """Compare two measures by set m-weight on all domains, or wherever a condition such as "M >= N" holds."""
    one, other = similarity(first), similarity(second)
    scope = Scope(None, None, valid_over(over), assumed(where))
    examiners = (
        Examiner(*pair, over=over, condition=scope.where, timeout=valid_timeout(timeout))
        for pair in ((one, other), (other, one))
    )
    at_least, at_most = (_direction(examiner.verdict(AT_LEAST)) for examiner in examiners)
    return SetWeightEverywhere(one, other, scope, at_least, at_most)
