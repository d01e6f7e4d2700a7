from __future__ import annotations

import click

from ..options import emit, json_option, lacking_option


@click.command()
@click.argument("having", metavar="[PROPERTY]...", nargs=-1)
@lacking_option
@click.option("--field", metavar="NAME", help="Only the measures of one field, such as ecology.")
@click.option(
    "--near-misses", "--near", "near", is_flag=True, help="List the near misses too, with their conditions."
)
@json_option
def command(
    having: tuple[str, ...], lacking: tuple[str, ...], field: str | None, near: bool, as_json: bool
) -> None:
    """List the catalogue's measures that have given properties.

    Each PROPERTY is a core one. The answer comes from the atlas.
    """
    from ...analysis.batch.finding import find
    from ...render.finding import describe
    from ...render.terminal import text

    emit(find(having, lacking=lacking, field=field), as_json, lambda found: text(describe(found, near)))
