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


@click.command()
@click.argument("measure")
@click.argument("counts", nargs=-1)
@click.option("--tp", metavar="COUNT", help="True positives, m.")
@click.option("--fp", metavar="COUNT", help="False positives, n.")
@click.option("--fn", metavar="COUNT", help="False negatives, M - m.")
@click.option("--tn", metavar="COUNT", help="True negatives, N - n.")
@measure_options
@json_option
def command(
    measure: str,
    counts: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Give a measure's exact value at one table.

    The table is given by the four flags, or as tp=3 fp=1 fn=2 tn=4, or as M=5 N=5 m=3 n=1.
    """
    from ...kernel.terms import M, N, m, n
    from ...library.measure import value_at
    from ...logic.points import CELLS, decimal, json_number, table_of
    from ...render.measures import exact_text, reading, value_text
    from ...syntax.printing import to_text

    given = _given(counts, {cell: options.pop(cell) for cell in CELLS})
    f = build_measure(measure, **options)
    value, table = value_at(f, given), table_of(given)
    cells = {"tp": table[m], "fp": table[n], "fn": table[M] - table[m], "tn": table[N] - table[n]}
    if not as_json:
        why = "" if table[M] or table[N] else " (a table needs at least one case)"
        where = ", ".join(f"{name} = {count}" for name, count in cells.items())
        click.echo(f"{reading(f)}\nat {where}: {value_text(value)}{why}")
        return
    result: dict[str, Any] = {"name": f.name, "formula": str(f), "reading": to_text(f.shown)}
    result |= {name: json_number(x) for name, x in cells.items()}
    result |= {"value": None, "decimal": None}
    if value is not None:
        near = decimal(value, 13)
        if isinstance(value, int | Fraction) and max(map(int.bit_length, value.as_integer_ratio())) < 12000:
            result["value"] = json_number(value)
        else:
            result["value"] = exact_text(value)
        result["decimal"] = float(near) if abs(near.adjusted()) < 300 else str(near)
    emit(result, as_json)
