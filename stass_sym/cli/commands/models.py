from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..figures import picture_option, save_picture
from ..options import build_measures, emit, json_option, measure_options, tests_option


@click.command()
@click.argument("measures", nargs=-1)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    help="M1 to M6, or each statement's chance of failing, as in 0.3,0.9,0,0. May be repeated."
    "  [default: all six]",
)
@tests_option
@click.option(
    "--score",
    type=click.Choice(["pairs", "rank"], case_sensitive=False),
    default="pairs",
    show_default=True,
    help="Score by the chance that a bug outranks a correct statement, or by the mean rank of the bugs.",
)
@measure_options
@picture_option(help="Draw the models in ROC space in this .png, .pdf or .svg file.")
@json_option
def command(
    measures: tuple[str, ...],
    models: tuple[str, ...],
    tests: int,
    score: str,
    output: Path | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Score measures exactly on models of programs with bugs.

    With no arguments, this recomputes Figure 7 of Naish's paper, and -o draws Figure 8.
    """
    from ...analysis.weighing.choosing import experiment

    result = experiment(build_measures(measures, **reading) or None, models or None, tests=tests, score=score)
    if output:
        from ...render.plots.choosing import plot_experiment

        save_picture(output, lambda: plot_experiment(result))
    emit(result, as_json)
