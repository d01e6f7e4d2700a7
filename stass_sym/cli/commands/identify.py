from __future__ import annotations

from typing import Any

import click

from ..checking import show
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
@over_option
@timeout_option
@measure_options
@full_option
@json_option
def command(measure: str, over: str, timeout: float, full: bool, as_json: bool, **reading: Any) -> None:
    """Say whether a measure is new.

    Finds each published measure that is identical to it, ranks the same or ranks in reverse, and the nearest
    of the others. For a family, also lists the published measures among its members.
    """
    from ...analysis.likeness.identification import identify

    emit(
        identify(build_measure(measure, **reading), over, timeout), as_json, lambda result: show(result, full)
    )
