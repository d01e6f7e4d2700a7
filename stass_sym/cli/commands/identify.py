from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import present, question_options
from ..options import build_measure, timeout_of


@click.command()
@click.argument("measure")
@question_options(
    timeout_of(30, "The time allowed for the search, and again for the details of its matches.")
)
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
        present(found, certificates, full, as_json)
