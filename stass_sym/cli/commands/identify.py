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
    timeout_of,
)


@click.command()
@click.argument("measure")
@assume_option
@over_option
@classes_option
@timeout_of(30, "The time allowed for the search, and again for the details of its matches.")
@measure_options
@save_option
@full_option
@json_option
def command(
    measure: str,
    assume: str | None,
    over: str,
    classes: str | None,
    timeout: float,
    certificates: Path | None,
    full: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Say whether a measure is new.

    Finds each published measure that is identical to it, ranks the same or ranks in reverse, and the nearest
    of the others. For a family, also lists the published measures among its members.
    """
    from ...analysis.equivalence.identification import identify
    from ...engine.budget import Clock

    f = build_measure(measure, **reading, on_matrices=classes is not None)
    found = identify(f, over, timeout, assume=assume, classes=classes)
    with Clock(timeout).overall():
        emit(found, as_json, lambda result: show(result, full))
        save(found, certificates)
