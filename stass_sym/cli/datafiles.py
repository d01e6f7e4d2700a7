"""The arguments and flags of the commands that read a data file."""

from __future__ import annotations

import click

from .options import stacked

DATA_FILE = click.Path(exists=True, allow_dash=True)
_FORMATS = click.Choice(["table", "gzoltar", "tcm", "baskets"], case_sensitive=False)

data_options = stacked(
    click.option("--base", metavar="COLUMN", help="The base set's column or item. Ready counts need none."),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="A column to leave out. May be repeated."),
    click.option("--format", type=_FORMATS, help="The layout of FILE.  [default: inferred]"),
)
