from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ...errors import InputError
from ..figures import picture_option, save_picture
from ..options import build_measures, measure_options, over_option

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
    return plot_counterexample(measure, result.convincing or result.counterexample)


def _draw(kind: str, measures: list[Any], domain: tuple[int, int] | None, roc: bool) -> Any:
    from ...render.plots import differences, surfaces

    M, N = domain or surfaces.DOMAIN
    if kind == "duals":
        return surfaces.plot_duals(measures[0], M, N)
    if kind == "disagreement":
        return differences.plot_disagreement(measures[0], measures[1], M, N, roc=roc)
    plot = surfaces.plot_surface if kind == "surface" else surfaces.plot_contours
    if len(measures) == 1:
        return plot(measures[0], M, N, roc=roc)
    return surfaces.side_by_side(plot, [x for f in measures for x in surfaces.members(f)], M, N, roc)


@click.command()
@click.argument("kind", type=click.Choice(list(KINDS), case_sensitive=False), metavar="KIND")
@click.argument("measures", nargs=-1, required=True)
@click.option("--domain", nargs=2, type=int, metavar="M N", help="The domain.  [default: 10, 15]")
@click.option("--roc", is_flag=True, help="Scale the domain to the unit square of ROC space.")
@click.option("-p", "--property", "claim", metavar="ID", help="The property whose counterexample to draw.")
@over_option
@measure_options
@picture_option(help="The .png, .pdf or .svg file to write.", required=True)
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
      contours        of one measure, or of several, or a family, side by side
      surface         likewise, in three dimensions
      duals           a measure beside its duals
      disagreement    where two measures rank differently
      counterexample  to the property -p, on the measure's contours
    """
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
    save_picture(
        output, lambda: _counterexample(listed[0], claim, over) if claim else _draw(kind, listed, domain, roc)
    )
