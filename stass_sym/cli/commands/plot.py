from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ...errors import InputError
from ..options import build_measures, measure_options, output_option, over_option

# How many measures each kind takes, at least and at most.
KINDS = {
    "contours": (1, 12),
    "surface": (1, 12),
    "duals": (1, 1),
    "disagreement": (2, 2),
    "counterexample": (1, 1),
}


def _counterexample(measure: Any, claim: str, over: str) -> Any:
    from ...analysis.report import check
    from ...render.plots.differences import plot_counterexample

    result = check(measure, [claim], over=over)[claim]
    if result.counterexample is None:
        raise InputError(f"there is no counterexample to draw: the verdict on {claim} is {result.verdict}")
    return plot_counterexample(measure, result.counterexample)


def _draw(kind: str, measures: list[Any], domain: tuple[int, int] | None, roc: bool) -> Any:
    from ...render.plots import canvas, differences, surfaces

    M, N = domain or surfaces.DOMAIN
    if kind == "duals":
        return surfaces.plot_duals(measures[0], M, N)
    if kind == "disagreement":
        return differences.plot_disagreement(measures[0], measures[1], M, N, roc=roc)
    plot = surfaces.plot_surface if kind == "surface" else surfaces.plot_contours
    if len(measures) == 1:
        return plot(measures[0], M, N, roc=roc)
    across = 2 if len(measures) == 4 else 3
    axes = canvas.panels(
        None, len(measures), (4.0, 3.9), across, projection="3d" if kind == "surface" else None
    )
    return [plot(f, M, N, roc=roc, ax=ax) for f, ax in zip(measures, axes, strict=True)]


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS), case_sensitive=False), metavar="KIND")
@click.argument("measures", nargs=-1, required=True)
@click.option("--domain", nargs=2, type=int, metavar="M N", help="The domain.  [default: 10, 15]")
@click.option("--roc", is_flag=True, help="Scale the domain to the unit square of ROC space.")
@click.option("-p", "--property", "claim", metavar="ID", help="The property whose counterexample to draw.")
@over_option
@measure_options
@output_option(help="The .png, .pdf or .svg file to write.", required=True)
def command(
    kind: str,
    measures: tuple[str, ...],
    domain: tuple[int, int] | None,
    roc: bool,
    claim: str | None,
    over: str,
    output: Path,
    **reading: Any,
) -> None:
    """Draw measures over a domain. KIND is one of:

    \b
      contours        of one measure, or of several side by side
      surface         likewise, in three dimensions
      duals           a measure beside its duals
      disagreement    where two measures rank differently
      counterexample  to the property -p, on the measure's contours
    """
    from ..figures import save

    least, most = KINDS[kind]
    if not least <= len(measures) <= most:
        wanted = least if least == most else f"{least} to {most}"
        raise click.UsageError(f"{kind} takes {wanted} measure{'s' * (most > 1)}, not {len(measures)}")
    if (kind == "counterexample") != (claim is not None):
        raise click.UsageError(
            "-p and the kind counterexample go together, as in: counterexample jaccard -p monotone"
        )
    for flag, unwanted in {
        "--roc": roc and (claim or kind == "duals"),
        "--domain": domain and claim,
        "--over": over != "whole" and not claim,
    }.items():
        if unwanted:
            raise click.UsageError(f"{flag} does not apply to the kind {kind}")
    listed = build_measures(measures, **reading)
    save(
        output, lambda: _counterexample(listed[0], claim, over) if claim else _draw(kind, listed, domain, roc)
    )
