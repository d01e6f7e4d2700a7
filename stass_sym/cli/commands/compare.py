from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import present, question_options
from ..options import build_measures


@click.command()
@click.argument("first", metavar="F")
@click.argument("second", metavar="G")
@question_options()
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
    present(found, certificates, full, as_json)
