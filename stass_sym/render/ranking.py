"""A ranking of attributes, described and as CSV."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from io import StringIO

from ..analysis.data.ranking import Ranked, Ranking
from . import terminal
from .document import Block, Fold, Paragraph, Table
from .phrases import reading

SHOWN = 30  # rows, unless all are asked for


def _table(rows: Sequence[Ranked]) -> Table:
    cells = [
        [
            str(row.rank or "-"),
            "".join(c if c.isprintable() else " " for c in str(row.attribute)),
            "undefined" if row.value is None else f"{row.value:.6g}",
            *map(str, row[3:]),
        ]
        for row in rows
    ]
    return Table(Ranked._fields, cells, "rlrrrrr")


def describe(ranking: Ranking, limit: int | None = SHOWN) -> list[Block]:
    order = "; a distance, so lowest first" if ranking.measure.is_distance else ""
    first = ranking[:limit]
    rest = ranking[len(first) :]
    return [
        *reading(ranking.measure),
        Paragraph(f"{ranking.M} of {ranking.M + ranking.N} cases are in the base set{order}."),
        _table(first)._replace(notes=[f"These are the first {len(first)} of {len(ranking)}."] * bool(rest)),
        *[Fold(f"The other {len(rest)}", lambda: [_table(rest)])] * bool(rest),
    ]


def text(ranking: Ranking, limit: int | None) -> str:
    return terminal.text(describe(ranking, limit))


def csv_text(ranking: Ranking) -> str:
    writer = csv.writer(out := StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(Ranked._fields)
    for row in ranking:
        name = terminal.inert(str(row.attribute))
        writer.writerow([row.rank, name, "undefined" if row.value is None else row.value, *row[3:]])
    return out.getvalue()
