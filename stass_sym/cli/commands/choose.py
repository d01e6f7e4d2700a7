from __future__ import annotations

from typing import Any

import click

from ..options import build_measures, emit, json_option, measure_options


@click.command()
@click.argument("measures", nargs=-1)
@click.option("--per", metavar="RATE", help="The cause's positive error rate, FPR / (FNR + FPR).")
@click.option("--fnr", metavar="RATE", help="Its false negative rate. Give --fpr too.")
@click.option("--fpr", metavar="RATE", help="Its false positive rate.")
@click.option("--table", nargs=4, metavar="TP FP FN TN", help="Its expected table.")
@click.option(
    "--domain",
    nargs=2,
    type=int,
    metavar="M N",
    help="How many cases are in the base set, and how many are not."
    "  [default: 16 cases, split evenly or as in --table]",
)
@click.option(
    "--top", metavar="K", type=click.IntRange(1), default=8, show_default=True, help="How many rows to show."
)
@measure_options
@json_option
def command(
    measures: tuple[str, ...],
    per: str | None,
    fnr: str | None,
    fpr: str | None,
    table: tuple[str, ...] | None,
    domain: tuple[int, int] | None,
    top: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Recommend measures for a cause with known error rates.

    Describe the cause by --per, by --fnr and --fpr, or by --table. The candidates are MEASURES, or else the
    whole catalogue.
    """
    from ...analysis.weighing.choosing import recommend

    if sum(x is not None for x in (per, fnr, table)) != 1 or (fnr is None) != (fpr is None):
        raise click.UsageError(
            "describe the cause in one way: --per 0.7, or --fnr 0.1 --fpr 0.3, or --table 9 3 1 7"
        )
    rates = {} if fnr is None else {"fnr": fnr, "fpr": fpr}
    given = dict(zip(("tp", "fp", "fn", "tn"), table, strict=True)) if table else rates
    listed = build_measures(measures, **reading) or None
    emit(recommend(per, measures=listed, domain=domain, top=top, **given), as_json)
