"""Small changes to a measure, and how much of its ranking each keeps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...engine.impossibility.tables import Tables, whole
from ...engine.refute.enumeration import parameter_values
from ...engine.tactics.fingerprint import order
from ...kernel.terms import Term, num, substitute
from ...library.measure import Measure
from .formulas import Candidate, changed, tidied
from .sifting import values

SIZE = 12  # cases in the tables on which rankings are compared
PER_CHANGE, PER_SYMBOL = 0.02, 0.002  # the shares of pairs that they must gain to be worth having
NEAREST = 60  # changed formulas that are simplified and tried
MEMBERS = 2  # of a family, that are changed if none will do as it is


class Agreement(NamedTuple):
    """Shares of the pairs of whole tables of one domain on which both measures are defined."""

    kept: float  # ordered alike, or tied by both
    reversed: float
    pairs: int


@cache
def _pairs() -> tuple[Tables, Array]:
    tables = whole(SIZE, "whole")
    pairs = np.array(tables.beside(tables.points))
    return tables, pairs[:, pairs[0] < pairs[1]]


def agreement(old: Term, new: Term) -> Agreement:
    tables, pairs = _pairs()
    before, after = (order(values(formula, tables), pairs) for formula in (old, new))
    both = int(np.count_nonzero(before.defined & after.defined))
    reversed_ = int(np.count_nonzero(before.sign * after.sign < 0)) / max(both, 1)
    return Agreement(float(before.agreement(after, 1)), reversed_, both)


def members(measure: Measure) -> list[Candidate]:
    """The measure or, of a family, some members."""
    return [
        Candidate(
            substitute(measure.term, {v: num(x) for v, x in row}),
            None,
            tuple(f"take {v.value[1:]} = {x}" for v, x in row),
        )
        for row in parameter_values(measure.parameters, measure.ranges, fine=True)
    ]


def repairs(
    measure: Measure, fits: Callable[[Term], bool], ranks: Callable[[Term], bool]
) -> Iterator[tuple[Candidate, Term]]:
    """Those that fit, with at most two changes, each with the formula that it was made from."""
    starts = members(measure)
    yield from ((one, one.term) for one in starts if fits(one.term))
    found = []
    for start in starts[:MEMBERS]:
        once = list(changed(start))
        for one in chain(once, *map(changed, once)):
            if fits(one.term) and ranks(one.term):
                kept, reversed_, _ = agreement(start.term, one.term)
                found.append((1 - kept + reversed_ + PER_CHANGE * len(one.changes), one, start.term))
    nearest = sorted(found, key=lambda row: row[0])[:NEAREST]
    tidy = [(cost, one._replace(term=tidied(one.term)), start) for cost, one, start in nearest]
    seen = {start.term for start in starts}
    for _, one, source in sorted(tidy, key=lambda row: row[0] + PER_SYMBOL * row[1].size):
        if one.term not in seen:
            seen.add(one.term)
            yield one, source
