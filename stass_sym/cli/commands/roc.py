from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..datafiles import DATA_FILE, data_options
from ..figures import picture_option, save_picture
from ..options import build_measure, emit, json_option, measure_options, tests_option


@click.command()
@click.argument("measure")
@click.argument("file", required=False, type=DATA_FILE)
@click.option(
    "--cause",
    "causes",
    multiple=True,
    metavar="NAME",
    help="An attribute that is a true cause. May be repeated.",
)
@data_options
@click.option(
    "--model", metavar="MODEL", help='In place of a file: M1 to M6, or chances such as "0.3,0.9,0,0".'
)
@tests_option
@click.option("--fp-cost", default="1", show_default=True, metavar="COST", help="The cost of a false alarm.")
@click.option("--fn-cost", default="1", show_default=True, metavar="COST", help="The cost of a missed cause.")
@click.option(
    "--per", metavar="RATE", help="The line of equal PER to draw.  [default: that of the best threshold]"
)
@measure_options
@picture_option(help="Draw the curve in this .png, .pdf or .svg file.")
@json_option
def command(
    measure: str,
    file: str | None,
    format: str | None,
    causes: tuple[str, ...],
    base: str | None,
    ignore: tuple[str, ...],
    model: str | None,
    tests: int,
    fp_cost: str,
    fn_cost: str,
    per: str | None,
    output: Path | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Find a measure's ROC curve and its best threshold.

    FILE is as for `stass rank`, and --cause names the attributes that ought to be classed as positive.
    """
    from ...analysis.weighing.roc import roc

    of_a_file = causes or base or ignore or format
    if (file is None) == (model is None) or (not causes if file else of_a_file):
        raise click.UsageError("give either a file and --cause, or a model such as --model M3")
    if per is not None and not output:
        raise click.UsageError("--per is a line in the picture: add -o roc.png")
    source: dict[str, Any] = (
        {"data": file, "causes": causes, "base": base, "ignore": ignore, "format": format}
        if file
        else {"model": model, "tests": tests}
    )
    curve = roc(build_measure(measure, **reading), fp_cost=fp_cost, fn_cost=fn_cost, **source)
    if output:
        from ...render.plots.choosing import plot_roc

        save_picture(output, lambda: plot_roc(curve, per))
    emit(curve, as_json)
