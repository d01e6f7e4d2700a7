from __future__ import annotations

import click

from ..checking import show
from ..options import emit, json_option


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--set", "sets", multiple=True, metavar="NAME", help="A named set of axioms, such as tan, or classes."
)
@click.option(
    "--notation",
    default="confusion",
    show_default=True,
    metavar="NAME",
    type=str.lower,
    help="The names in which to state them.",
)
@json_option
def command(ids: tuple[str, ...], sets: tuple[str, ...], notation: str, as_json: bool) -> None:
    """Explain properties.

    With no ID, lists the core properties, or those of a --set. With an ID, gives its exact statement.
    """
    from ...library.matrix_measure import is_asked_of_matrices
    from ...library.selection import select
    from ...render import properties
    from ...syntax.notations import notation_named

    notation_named(notation)
    if "classes" in map(str.lower, sets) or is_asked_of_matrices((), None, ids):
        from ...library.matrix_properties import selected
        from ...render.document import Table

        rows = [(one.id, one.words) for one in selected(ids, sets)]
        listing = {"properties": [{"id": id, "words": words} for id, words in rows]}
        emit(listing, as_json, lambda _: show([Table([], rows, "lp")]))
        return
    chosen = select(ids, sets, None)
    if as_json:
        emit({"properties": [properties.as_dict(one, notation) for one in chosen]}, as_json)
    else:
        click.echo(
            show(properties.explained(chosen, notation) if ids else properties.overview(chosen, not sets))
        )
