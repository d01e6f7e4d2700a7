from __future__ import annotations

import re
from fractions import Fraction
from typing import Any

import click

from ...errors import InputError
from ..options import build_measure, emit, json_option, measure_options


def _given(words: tuple[str, ...], flags: dict[str, str | None]) -> dict[str, str]:
    pairs = [(name, value) for name, value in flags.items() if value is not None]
    for word in re.sub(r"\s*=\s*", "=", " ".join(words)).replace(",", " ").split():
        name, equals, value = word.partition("=")
        if not equals:
            raise InputError(f"say which count {word} is, as in tp=3 fp=1 fn=2 tn=4 or M=5 N=5 m=3 n=1")
        pairs.append((name, value))
    if len(dict(pairs)) < len(pairs):
        raise InputError("a count is given twice")
    return dict(pairs)


def _as_json(value: Any) -> dict[str, Any]:
    from ...library.matrix_values import is_long
    from ...logic.points import decimal, json_number
    from ...render.measures import exact_text
    from ...syntax.printing import to_text

    if value is None:
        return {"value": None, "decimal": None}
    near = decimal(value, 13)
    is_short = (
        isinstance(value, int | Fraction) and max(map(int.bit_length, value.as_integer_ratio())) < 12000
    )
    exact = json_number(value) if is_short else to_text(value) if is_long(value) else exact_text(value)
    return {"value": exact, "decimal": float(near) if abs(near.adjusted()) < 300 else str(near)}


def _at_matrix(f: Any, source: str, as_json: bool) -> None:
    from ...analysis.classes.files import read_matrix
    from ...library.matrix_measure import ORIENTATION
    from ...library.matrix_values import is_long
    from ...logic.points import decimal
    from ...render.measures import value_text

    counts, labels, notes = read_matrix(source)
    value, total = f.value(counts), int(counts.astype(object).sum())
    if as_json:
        found = {"name": f.name, "formula": str(f), "classes": len(counts), "labels": labels, "total": total}
        return emit(found | {"rows": "true classes", "notes": notes} | _as_json(value), as_json)
    names = f" ({', '.join(labels)})" if labels and len(labels) < 9 else ""
    shown = f"about {decimal(value, 10):g}" if is_long(value) else value_text(value)
    at = f"at {len(counts)} classes{names} and {total} cases: {shown}"
    return emit("\n".join([repr(f), *f.notes, ORIENTATION, *notes, at]), as_json)


@click.command()
@click.argument("measure")
@click.argument("counts", nargs=-1)
@click.option("--tp", metavar="COUNT", help="True positives, m.")
@click.option("--fp", metavar="COUNT", help="False positives, n.")
@click.option("--fn", metavar="COUNT", help="False negatives, M - m.")
@click.option("--tn", metavar="COUNT", help="True negatives, N - n.")
@click.option("--matrix", metavar="FILE", help="A confusion matrix of K classes, with true classes as rows.")
@measure_options
@json_option
def command(
    measure: str,
    counts: tuple[str, ...],
    matrix: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Give a measure's exact value at one table.

    The table is given by the four flags, or as tp=3 fp=1 fn=2 tn=4, or as M=5 N=5 m=3 n=1. For a measure on
    K classes, --matrix is a CSV file with or without labels, or rows such as "[[7,2],[3,5]]".
    """
    from ...kernel.terms import M, N, m, n
    from ...library.matrix_measure import two_classes
    from ...library.measure import value_at
    from ...logic.points import CELLS, json_number, table_of
    from ...render.measures import reading, value_text
    from ...syntax.printing import to_text

    given = _given(counts, {cell: options.pop(cell) for cell in CELLS})
    f = build_measure(measure, **options, on_matrices=matrix is not None)
    if matrix is not None or hasattr(f, "formula"):
        if (matrix is None) != bool(given):
            raise InputError("give a measure on K classes either --matrix FILE, or the counts of two classes")
        return _at_matrix(f, str(two_classes(given)) if matrix is None else matrix, as_json)
    value, table = value_at(f, given), table_of(given)
    cells = {"tp": table[m], "fp": table[n], "fn": table[M] - table[m], "tn": table[N] - table[n]}
    if not as_json:
        why = "" if table[M] or table[N] else " (a table needs at least one case)"
        where = ", ".join(f"{name} = {count}" for name, count in cells.items())
        return emit(f"{reading(f)}\nat {where}: {value_text(value)}{why}", as_json)
    result: dict[str, Any] = {"name": f.name, "formula": str(f), "reading": to_text(f.shown)}
    result |= {name: json_number(x) for name, x in cells.items()}
    return emit(result | _as_json(value), as_json)
