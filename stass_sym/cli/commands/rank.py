from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ...errors import InputError
from ...outputs import is_input
from ..datafiles import DATA_FILE, data_options
from ..options import build_measure, emit, json_option, measure_options, output_option, write


@click.command()
@click.argument("file", type=DATA_FILE)
@data_options
@click.option(
    "--measure", metavar="MEASURE", default="ochiai", show_default=True, help="A formula or a name."
)
@click.option("--top", metavar="K", type=click.IntRange(1), help="Only the first K, and any tied with them.")
@output_option(help="Write the ranking to this file as CSV.")
@measure_options
@json_option
def command(
    file: str,
    format: str | None,
    base: str | None,
    measure: str,
    ignore: tuple[str, ...],
    top: int | None,
    output: Path | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Rank a data set's attributes by similarity to a base set.

    FILE is a table (text, Excel or Parquet) with a header, a row for each case and a column for each
    attribute, in cells of 0/1, true/false or yes/no. Or it holds ready counts, coverage from GZoltar or in
    TCM, or a basket of items a line. It may be gzipped, and - is standard input.
    """
    from ...analysis.data.ranking import rank
    from ...render.ranking import csv_text, text

    if output and is_input(output, file):
        raise InputError(f"writing to {output} would destroy the data: choose another file")
    ranking = rank(file, base, build_measure(measure, **reading), ignore=ignore, format=format)
    ranking = ranking.top(top) if top else ranking
    if output:
        write(csv_text(ranking), output)
    if as_json or not output:
        emit(ranking, as_json, lambda found: text(found, limit=None))
