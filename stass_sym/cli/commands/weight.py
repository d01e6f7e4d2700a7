from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import assume_option, save, save_option
from ..figures import picture_option, save_picture
from ..options import build_measures, emit, json_option, measure_options, timeout_of


@click.command()
@click.argument("measures", nargs=-1, required=True)
@click.option(
    "--domain", nargs=2, type=int, default=(8, 8), show_default=True, metavar="M N", help="The domain."
)
@click.option("--all-domains", is_flag=True, help="Prove how two measures compare on every domain.")
@click.option(
    "--over",
    type=click.Choice(["whole", "integral"], case_sensitive=False),
    default="integral",
    show_default=True,
    help="Which points count: whole tables, or those and their error duals.",
)
@assume_option
@click.option(
    "--distance",
    type=click.Choice(["inversions", "positions"], case_sensitive=False),
    help="Give each one's cardinality m-weight, by this distance between rankings.  [default: inversions]",
)
@timeout_of(None, "The time allowed to order one domain, or for each proof.  [default: no limit, or 10]")
@measure_options
@picture_option(help="Draw the Hasse diagram in this .png, .pdf or .svg file.")
@save_option
@json_option
def command(
    measures: tuple[str, ...],
    domain: tuple[int, int],
    all_domains: bool,
    timeout: float | None,
    distance: str | None,
    output: Path | None,
    as_json: bool,
    over: str,
    assume: str | None,
    certificates: Path | None,
    **reading: Any,
) -> None:
    """Weigh true positives against false ones: m-weight.

    One measure gets its cardinality m-weight, from 0 to 1. Two are compared by set m-weight, with
    witnesses. More are put in their partial order.
    """
    from ...analysis.weighing.weight import cardinality_weight, set_weight, weight_order

    listed = build_measures(measures, **reading)
    if all_domains:
        from ...analysis.weighing.heavier import set_weight_everywhere

        source = click.get_current_context().get_parameter_source("domain")
        if len(listed) != 2 or distance or output or source is not click.core.ParameterSource.DEFAULT:
            raise click.UsageError(
                "--all-domains takes two measures, and no --domain, --distance or --output"
            )
        found = set_weight_everywhere(*listed, over=over, assume=assume, timeout=timeout or 10)
        emit(found, as_json)
        save(found, certificates)
        return
    if certificates:
        raise click.UsageError(
            "--save needs --all-domains: on one domain the points are compared, with no proof to save"
        )
    part: dict[str, Any] = {
        "M": domain[0],
        "N": domain[1],
        "over": over,
        "assume": assume,
        "timeout": timeout,
    }
    order = weight_order(listed, **part) if output or (len(listed) > 2 and not distance) else None
    if output and order:
        from ...render.plots.weight import plot_weight_order

        save_picture(output, lambda: plot_weight_order(order))
    if distance or len(listed) == 1:
        weights = [cardinality_weight(f, distance=distance or "inversions", **part) for f in listed]
        data = weights[0] if len(weights) == 1 else [weight.to_dict() for weight in weights]
        emit(data, as_json, lambda _: "\n".join(map(str, weights)))
    else:
        emit(set_weight(listed[0], listed[1], **part) if len(listed) == 2 else order, as_json)
