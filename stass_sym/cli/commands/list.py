from __future__ import annotations

import click

from ...library import catalogue, matrix_catalogue
from ..options import emit, json_option

IN_FULL = 6  # up to this many entries are shown with their formulas


@click.command()
@click.argument("text", nargs=-1)
@click.option(
    "--field", metavar="NAME", help="Only this field, such as classification, or classes for K classes."
)
@json_option
def command(text: tuple[str, ...], field: str | None, as_json: bool) -> None:
    """Search the catalogue by name, alias or origin."""
    words = " ".join(text)
    on_matrices = matrix_catalogue.search(words)
    is_own_field = bool(field) and str(field).lower() in ("classes", matrix_catalogue.FIELD)
    entries = on_matrices if is_own_field else catalogue.search(words, field)
    if words and not field:  # a name that both catalogues have means the 2x2 measure
        entries = [*entries, *(entry for entry in on_matrices if not catalogue.meanings(entry.id))]
    if as_json:
        emit([entry.to_dict() for entry in entries], as_json)
    elif not entries:
        click.echo(f"Nothing in that field matches {words!r}." if field else catalogue.miss(words))
    else:
        from ...render.measures import catalogue_text

        full = entries if len(entries) <= IN_FULL else [e for e in entries if e in catalogue.meanings(words)]
        parts = [(full, True), (entries[len(full) :], False)]
        click.echo("\n\n".join(catalogue_text(part, in_full) for part, in_full in parts if part))
