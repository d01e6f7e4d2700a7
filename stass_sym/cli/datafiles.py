"""The arguments and flags of the commands that read a data file."""

from __future__ import annotations

from collections.abc import Callable

import click

DATA_FILE = click.Path(exists=True, allow_dash=True)
_FORMATS = click.Choice(["table", "gzoltar", "tcm", "baskets"], case_sensitive=False)


def data_options(command: Callable) -> Callable:
    """Adds `base`, `ignore` and `format`, as `rank` takes them."""
    for option in (
        click.option("--format", type=_FORMATS, help="The layout of FILE.  [default: inferred]"),
        click.option(
            "--ignore", metavar="COLUMN", multiple=True, help="A column to leave out. May be repeated."
        ),
        click.option(
            "--base", metavar="COLUMN", help="The base set's column or item. Ready counts need none."
        ),
    ):
        command = option(command)
    return command
