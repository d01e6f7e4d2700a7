from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import assume_option, save, save_option, show
from ..options import (
    build_measure,
    classes_option,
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
@classes_option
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
    classes: str | None,
    timeout: float,
    as_json: bool,
    **reading: Any,
) -> None:
    """Find a measure's gaps, bounds and value at independence."""
    from ...analysis.ranges.edges import edges

    f = build_measure(measure, **reading, on_matrices=classes is not None)
    found = edges(f, over, timeout, assume=assume, classes=classes)
    emit(found, as_json, lambda result: show(result, full))
    save(found, certificates)
