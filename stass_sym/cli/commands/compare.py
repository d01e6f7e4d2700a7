from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import assume_option, save, save_option, show
from ..options import (
    build_measures,
    classes_option,
    emit,
    full_option,
    json_option,
    measure_options,
    over_option,
    timeout_option,
)


@click.command()
@click.argument("first", metavar="F")
@click.argument("second", metavar="G")
@assume_option
@over_option
@classes_option
@timeout_option
@measure_options
@save_option
@full_option
@json_option
def command(
    first: str,
    second: str,
    assume: str | None,
    over: str,
    classes: str | None,
    timeout: float,
    certificates: Path | None,
    full: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Say whether two measures are the same, or rank alike.

    The answer is a proof that they are identical, rank alike or rank in reverse, with the map from one to
    the other, or the smallest pair of tables on which they disagree. It also says if one is proved never
    to exceed the other.
    """
    from ...analysis.equivalence.comparison import compare

    f, g = build_measures((first, second), **reading, classes=classes)
    found = compare(f, g, over, timeout, assume=assume, classes=classes)
    emit(found, as_json, lambda result: show(result, full))
    save(found, certificates)
