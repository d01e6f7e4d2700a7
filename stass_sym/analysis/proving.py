"""`prove`: any statement on several measures and tables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite
from typing import Any

from ..engine.budget import Clock, collector_at_rest
from ..engine.decide import THEOREM
from ..engine.examiner import Examiner
from ..engine.results import Result, assume_key
from ..errors import InputError
from ..kernel.terms import TRUE
from ..library.matrix_measure import is_asked_of_matrices, is_on_matrices
from ..library.measure import Measure
from ..library.stating import Stated, read_assumption, read_theorem, sources_of
from ..syntax.printing import to_text
from .parameters.sets import ParameterSet, parameter_set, parameters_of
from .report import valid_timeout

NEAR_MISS_SHARE = 0.25  # of the time that is left, where a parameter set needs it too


@dataclass(frozen=True, repr=False)
class StatementResult(Result):
    """A result that also knows what each name in its statement was taken for."""

    topic = "proving"
    stated: Stated = field(kw_only=True)
    seconds_left: float = field(kw_only=True, compare=False)

    @property
    def where(self) -> dict[str, Measure]:
        return self.stated.measures

    @cached_property
    def parameter_set(self) -> ParameterSet | None:
        """With one free parameter, the values for which the statement holds."""
        if len(parameters_of(self)) == 1:
            with suppress(InputError):  # the range has no explicit ends, which the verdict does not need
                return parameter_set(self, self.seconds_left)
        return None

    def to_dict(self) -> dict[str, Any]:
        verdict = super().to_dict()
        found = {"statement": verdict.pop("property")} | verdict | {"over": self.over}
        found["where"] = {name: to_text(measure.term) for name, measure in self.where.items()}
        found |= {"parameters": list(self.stated.params)} if self.stated.params else {}
        found |= assume_key(self.condition)
        return found | ({} if self.parameter_set is None else {"parameter_set": self.parameter_set.to_dict()})


def prove(
    statement: str,
    where: Mapping[str, Any] | Iterable[str] | None = None,
    params: Any = None,
    over: str = "whole",
    timeout: float | None = 10,
    *,
    assume: str | None = None,
    near_misses: bool = True,
    notation: str | None = None,
    undefined: Any = None,
    classes: int | str | None = None,
) -> Any:
    """Prove or refute a statement such as "abs(kappa) <= abs(mcc)" or "f1(A+B) >= min(f1(A), f1(B))".

    It is claimed for all tables with at least one case, and all parameter values in range, wherever every
    value in it is defined. `where` gives names to formulas or measures. `over` is "whole" or "real".
    `assume` restricts every table that it mentions. `notation` and `undefined` are as for `Measure`.

    A statement on a matrix, such as "micro(f1) = accuracy", is about every K unless `classes` gives one.
    """
    where = sources_of(where)
    if is_asked_of_matrices(where.values(), classes, notation=notation) or is_on_matrices(statement, where):
        from ..library.matrix_properties import MatrixStatement
        from .classes.results import MatrixExaminer

        if undefined is not None:
            raise InputError(
                "On K classes, fill gaps inside the statement, as in macro(precision, undefined=0)."
            )
        ask = MatrixExaminer(classes, over, timeout, assume)
        return ask(MatrixStatement.read(statement, where, params, notation))
    if over not in ("whole", "real"):
        raise InputError(f"over must be 'whole' or 'real', not {over!r}.")
    clock = Clock(seconds := valid_timeout(timeout))
    stated = read_theorem(statement, where, params, notation, undefined)
    condition = TRUE if assume is None else read_assumption(assume, stated, where, notation, undefined)
    measures = (Measure(measure, "confusion") for measure in stated.measures.values())
    examiner = Examiner(
        *measures, over=over, condition=condition, timeout=seconds, schedule=THEOREM, ranges=stated.ranges
    )
    with collector_at_rest():
        result = examiner.verdict(stated.definition, clock)
        kept = clock.left * (NEAR_MISS_SHARE if len(parameters_of(result)) == 1 else 1)
        if near_misses and result.verdict == "refuted":
            result = examiner.examine(stated.definition, Clock(kept))
            clock.end -= kept if isfinite(kept) else 0
    return StatementResult(**vars(result), stated=stated, seconds_left=clock.left)
