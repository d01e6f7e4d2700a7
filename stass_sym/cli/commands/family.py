from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import present, property_options, result_options
from ..options import build_measure, measure_options, over_option, timeout_option


@click.command()
@click.argument("measure")
@property_options
@over_option
@timeout_option
@measure_options
@result_options
def command(
    measure: str,
    properties: tuple[str, ...],
    sets: tuple[str, ...],
    assume: str | None,
    over: str,
    timeout: float,
    certificates: Path | None,
    full: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Find the parameter values for which properties hold.

    MEASURE has one free parameter, declared with --param. With -p, the proofs and counterexamples are shown.
    """
    from ...analysis.parameters.families import parameter_sets

    found = parameter_sets(
        build_measure(measure, **reading), properties, over, timeout, sets=sets, assume=assume
    )
    present(found, certificates, full or bool(properties), as_json)
