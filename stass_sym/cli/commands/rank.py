from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ...errors import InputError
from ..options import build_measure, emit, json_option, measure_options, output_option, write


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--base", metavar="COLUMN", help="The base set's column. Without it, FILE holds ready counts.")
@click.option(
    "--measure", metavar="MEASURE", default="ochiai", show_default=True, help="A formula or a name."
)
@click.option("--ignore", metavar="COLUMN", multiple=True, help="A column to leave out. May be repeated.")
@click.option("--top", metavar="K", type=click.IntRange(1), help="Only the first K, and any tied with them.")
@output_option(help="Write the ranking to this file as CSV.")
@measure_options
@json_option
def command(
    file: Path,
    base: str | None,
    measure: str,
    ignore: tuple[str, ...],
    top: int | None,
    output: Path | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Rank a data set's attributes by similarity to a base set.

    FILE is delimited text with a header, a row for each case and a column for each attribute.
    Cells are 0/1, true/false or yes/no.
    """
    from ...analysis.data.ranking import rank
    from ...render.ranking import csv_text, text

    if output and output.exists() and output.samefile(file):
        raise InputError(f"writing to {output} would destroy the data: choose another file")
    ranking = rank(file, base, build_measure(measure, **reading), ignore=ignore)
    ranking = ranking.top(top) if top else ranking
    if output:
        write(csv_text(ranking), output)
    if as_json or not output:
        emit(ranking, as_json, lambda found: text(found, limit=None))
