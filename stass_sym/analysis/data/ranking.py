"""The STASS problem (Naish, Definition 1): rank attributes by their similarity to one base set."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cmp_to_key
from math import isfinite
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...display import Displayed
from ...errors import InputError
from ...kernel import exact
from ...kernel.terms import Term
from ...library.measure import Measure, fixed
from ...logic.points import decimal
from ..order import Points, enclosures
from ..surds import packed
from .counting import Counts, count_table
from .extended import Value, compare, extended_value

Shown = float | Decimal | None  # a Decimal only where a float would overflow or underflow


class Ranked(NamedTuple):
    """Tied attributes share the best of their places, as in 1, 2, 2, 4. Undefined ones have no rank."""

    rank: int | None
    attribute: Any
    value: Shown
    tp: int
    fp: int
    fn: int
    tn: int


@dataclass(frozen=True, repr=False)
class Ranking(Displayed):
    """The attributes, most similar first. Those on which the measure is undefined come last."""

    topic = "ranking"
    measure: Measure
    M: int
    N: int
    rows: tuple[Ranked, ...]

    def __iter__(self) -> Iterator[Ranked]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, place: Any) -> Any:
        return self.rows[place]

    def top(self, k: int) -> Ranking:
        """The first k, and any that tie with them."""
        return replace(self, rows=tuple(row for row in self.rows if row.rank is not None and row.rank <= k))

    @property
    def undefined(self) -> list[Any]:
        return [row.attribute for row in self.rows if row.rank is None]

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each attribute."""
        from pandas import DataFrame

        return DataFrame(self.rows, columns=Ranked._fields).astype({"rank": "Int64"})

    def to_dict(self) -> dict[str, Any]:
        def plain(row: Ranked) -> dict[str, Any]:
            fits = row.value is None or (isinstance(row.value, float) and isfinite(row.value))
            name = row.attribute if type(row.attribute) is int else str(row.attribute)
            return row._asdict() | {"attribute": name, "value": row.value if fits else str(row.value)}

        head = {"name": self.measure.name, "formula": str(self.measure), "M": self.M, "N": self.N}
        return head | {"lowest_first": self.measure.is_distance, "ranking": list(map(plain, self.rows))}


def _shown(value: Value | None) -> Shown:
    if value is None or isinstance(value, float):
        return value
    near = decimal(value, 13) if isinstance(value, Term) else decimal(value, 17)
    return float(near) if abs(near.adjusted()) < 300 else near


def extended_ranks(term: Term, points: Points) -> tuple[Array, list[Shown]]:
    """Dense ranks on the extended reals, -1 where undefined, and the value at each rank."""
    ranks = points.ranks(term)
    levels, leaders = np.unique(ranks, return_index=True)
    leaders = leaders[levels >= 0]

    @cache
    def at(i: int) -> Any:
        return extended_value(term, points.table(i))

    low, high = enclosures(term, points[leaders])
    with np.errstate(all="ignore"):
        middle = (low + high) / 2
        loose = ~(high - low <= 1e-7 * np.abs(middle)) | np.isinf(middle)
    near = points[leaders].floats().estimate(term).value
    shown = np.where((low <= near) & (near <= high), near, middle).tolist()
    for level in np.flatnonzero(loose).tolist():
        shown[level] = _shown(at(leaders[level]))

    # Each value met only on the extended reals ties with a level, or goes just below one.
    key = cmp_to_key(compare)
    beyond: dict[Value, list[int]] = {}
    for i in np.flatnonzero(ranks < 0).tolist():
        if (value := at(i)) is not None:
            beyond.setdefault(value, []).append(i)
    if not beyond:
        return ranks, shown
    width = len(beyond) + 1
    places = np.where(ranks < 0, -1, ranks * width + width - 1)
    values = {level * width + width - 1: value for level, value in enumerate(shown)}
    before: Value | None = None
    for step, value in enumerate(sorted(beyond, key=key)):
        if before is None or compare(before, value):
            level = bisect_left(leaders, key(value), key=lambda i: key(at(i)))
            tied = level < len(leaders) and not compare(value, at(leaders[level]))
            place = level * width + (width - 1 if tied else step)
            values.setdefault(place, _shown(value))
        places[beyond[value]], before = place, value
    order = sorted(values)
    return np.where(places < 0, -1, np.searchsorted(order, places)), [values[place] for place in order]


def _ranking(measure: Measure, counts: Counts) -> Ranking:
    names, M, N, m, n = counts
    if not names or not M + N:
        raise InputError(f"there are no {'cases' if names else 'attributes to rank'}")
    if not M or not N:
        raise InputError(
            f"{'every' if M else 'no'} case is in the base set; a ranking needs cases in it and out of it"
        )
    codes = (m if (M + 1) * (N + 1) < 1 << 62 else m.astype(object)) * (N + 1) + n
    _, first, which = np.unique(codes, return_index=True, return_inverse=True)
    try:
        levels, values = extended_ranks(measure.term, Points(M, N, packed(m[first]), packed(n[first])))
    except exact.Undecided:
        raise InputError("the values at these counts are past the limits of exact arithmetic") from None
    levels = levels[which]
    behind = np.where(levels < 0, len(values), levels if measure.is_distance else len(values) - 1 - levels)
    order = np.argsort(behind, kind="stable")
    places = np.searchsorted(behind[order], behind[order]) + 1
    columns = (column.tolist() for column in (places, order, levels[order], m[order], n[order]))
    rows = tuple(
        Ranked(
            place if level >= 0 else None,
            names[j],
            values[level] if level >= 0 else None,
            tp,
            fp,
            M - tp,
            N - fp,
        )
        for place, j, level, tp, fp in zip(*columns, strict=True)
    )
    return Ranking(measure, M, N, rows)


def rank(
    data: Any,
    base: Any = None,
    measure: Any = "ochiai",
    *,
    names: Sequence[Any] | None = None,
    ignore: Iterable[Any] = (),
    format: str | None = None,
) -> Ranking:
    """Rank the attributes by their similarity to the base set.

    `data` is a DataFrame, an array, a sparse matrix or a file's path, with a row for each case and a column
    for each attribute. `base` is one of its columns, or a cell for each case. With no `base`, it holds ready
    counts: a row for each attribute, in columns tp, fp, fn, tn, or ef, ep, nf, np, or M, N, m, n.
    `names` names the attributes of an array, and `ignore` lists columns to leave out. A file's `format`
    is "table", "gzoltar", "tcm" or "baskets", and is inferred where the file leaves no doubt.
    """
    measure, ignore = fixed(measure), [ignore] if isinstance(ignore, str | int) else list(ignore)
    if isinstance(data, str | PathLike):
        from .datafile import count_file

        if names is not None or not (base is None or np.isscalar(base)):
            raise InputError("a file's header names its columns: give one of them as the base, and no names")
        return _ranking(measure, count_file(data, base, ignore, format))
    if format is not None:
        raise InputError("only a file has a format")
    if isinstance(data, Mapping):
        from pandas import DataFrame

        try:
            data = DataFrame(data)
        except ValueError as error:
            raise InputError(f"the columns do not make a table: {error}") from None
    return _ranking(measure, count_table(data, base, names, ignore))
