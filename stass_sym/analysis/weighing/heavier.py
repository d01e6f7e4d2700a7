"""Naish's set m-weight (Definition 22) on every domain at once, settled by the prover."""

from __future__ import annotations

from typing import Any

from ...engine.examiner import Examiner
from ...engine.results import Result
from ...errors import InputError
from ...kernel.terms import Term
from ...library.measure import several
from ...logic.spaces import valid_over
from ..report import valid_timeout
from .domains import Scope, condition_of, higher_first
from .weight import AT_LEAST, SetWeight


class SetWeightEverywhere(SetWeight):
    topic = "heavier"
    at_least: Result
    at_most: Result

    @property
    def results(self) -> tuple[Result, Result]:
        return self.at_least, self.at_most


def set_weight_everywhere(
    first: Any,
    second: Any,
    *,
    over: str = "integral",
    where: str | Term | None = None,
    assume: str | Term | None = None,
    timeout: float | None = 10,
    **options: Any,
) -> SetWeightEverywhere:
    """Compare two measures by set m-weight on all domains, or wherever a condition such as "M >= N" holds.

    A family is compared for every value of its parameters. `options` are as for `compare`.
    """
    one, other = map(higher_first, several((first, second), **options))
    scope = Scope(None, None, valid_over(over), condition_of(where, assume, one, other))
    examiners = (
        Examiner(*pair, over=over, condition=scope.where, timeout=valid_timeout(timeout))
        for pair in ((one, other), (other, one))
    )
    at_least, at_most = (examiner.verdict(AT_LEAST) for examiner in examiners)
    if at_least.vacuous:
        raise InputError("no table with both classes gives both measures a value and meets what is assumed")
    return SetWeightEverywhere(one, other, scope, at_least, at_most)
