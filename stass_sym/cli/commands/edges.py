from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import assume_option, save, save_option, show
from ..options import (
    build_measure,
    emit,
    full_option,
    json_option,
    measure_options,
    over_option,
    timeout_option,
)


@click.command()
@click.argument("measure")
@assume_option
@over_option
@timeout_option
@measure_options
@save_option
@full_option
@json_option
def command(
    measure: str,
    assume: str | None,
    certificates: Path | None,
    full: bool,
    over: str,
    timeout: float,
    as_json: bool,
    **reading: Any,
) -> None:
    """Find a measure's gaps, bounds and value at independence."""
    from ...analysis.ranges.edges import edges

    found = edges(build_measure(measure, **reading), over, timeout, assume=assume)
    save(found, certificates)
    emit(found, as_json, lambda result: show(result, full))
