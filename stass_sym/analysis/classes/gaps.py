"""Where a measure on K classes is undefined."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from ...engine.budget import Clock, OutOfTime
from ...engine.summing.plans import for_every_size
from ...kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    UNDEFINED,
    Term,
    all_of,
    conjuncts,
    constant,
    domain,
    equal,
    negation,
)
from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_properties import ANY
from ...logic.matrices import NAMED, OTHERS, MatrixClaim, placed
from ...syntax.sums import BINDERS, COUNTS, K, loose, matrix_text

SECONDS = 1.5  # to show that some of the conditions are always met


class _Need(NamedTuple):
    """Where the guard holds, for any classes as the indices, the condition must. `parts` then have values."""

    condition: Term
    guard: Term
    indices: tuple[Term, ...]
    parts: tuple[Term, ...] = ()


def _needs(term: Term, guard: Term, indices: tuple[Term, ...]) -> Iterator[_Need]:
    op, args = term.op, term.args
    if op in BINDERS:
        yield from _needs(args[1], guard, indices + args[2:])
        yield from _needs(args[0], all_of(guard, args[1]), indices + args[2:])
        if op not in ("sum", "prod") and args[1] is not TRUE:
            yield _Need(Term("sum", (ONE, *args[1:])) > 0, guard, indices)
    elif op in COUNTS:
        yield from (_Need(x <= K, guard, indices) for x in args[1:] if x.op == "num" and x.value > 2)
    elif op == "if":
        for part, taken in zip(args, (TRUE, args[0], negation(args[0])), strict=True):
            yield from _needs(part, all_of(guard, taken), indices)
    else:
        for part in args:
            yield from _needs(part, guard, indices)
            guard = all_of(guard, part if op == "and" else negation(part)) if op in ("and", "or") else guard
        own = conjuncts(domain(term)) if term is not UNDEFINED else (FALSE,)
        yield from (_Need(condition, guard, indices, args) for condition in own)


def _is_always_met(need: _Need, clock: Clock) -> bool:
    """For each way in which the indices may coincide."""
    for classes in product(*(NAMED[: i + 1] for i in range(len(need.indices)))):
        terms = (need.condition, need.guard, *need.parts)
        for index, x in zip(need.indices, classes, strict=True):
            terms = tuple(placed(term, index, x) for term in terms)
        with suppress(OutOfTime), clock.running():
            if for_every_size(
                MatrixClaim(terms[0], conjuncts(terms[1]), terms[2:], (ANY,), False), clock, {}
            ):
                continue
        return False
    return True


def undefined_where(measure: MatrixMeasure) -> str | None:
    if measure.to_dict()["undefined"] is not None:
        return None
    gaps, clock = {}, Clock(SECONDS)
    for need in dict.fromkeys(_needs(measure.formula, TRUE, ())):
        gap = negation(need.condition)
        while gap.op == "==" and gap.args[0].op == "pow" and (constant(gap.args[0].args[1]) or 0) > 0:
            gap = equal(gap.args[0].args[0], 0)
        gap = all_of(need.guard, gap)
        own = tuple(x for x in need.indices if x in loose(gap))
        letters = {index: x.value for index, x in zip(own, OTHERS, strict=False)}
        text = matrix_text(gap, letters) + (f" for some {', '.join(letters.values())}" if own else "")
        if text not in gaps:
            gaps[text] = not _is_always_met(need, clock)
    return "; or ".join(text for text, is_open in gaps.items() if is_open) or None
