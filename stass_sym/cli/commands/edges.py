from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import present, question_options
from ..options import build_measure


@click.command()
@click.argument("measure")
@question_options()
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
    present(found, certificates, full, as_json)
