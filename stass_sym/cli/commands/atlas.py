from __future__ import annotations

from pathlib import Path

import click

from ..options import emit, end_status, force_option, is_forced, jobs_option, json_option, reserve, write

TIMEOUT = 120  # seconds for a property: so many that the prover's count of steps ends a search, not the clock
PAGE = "atlas.html"


@click.command()
@click.argument("folder", default="proofs", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--only", multiple=True, metavar="MEASURE", help="Check this one, and keep the rest. May be repeated."
)
@click.option("--html", is_flag=True, help=f"Write {PAGE}, to browse, from the certificates in FOLDER.")
@click.option("--map", "map_alone", is_flag=True, help="Write only the map of which properties go together.")
@force_option()
@jobs_option
@json_option
def command(
    folder: Path, only: tuple[str, ...], html: bool, map_alone: bool, jobs: int | None, as_json: bool
) -> None:
    """Check the whole catalogue.

    Its table, certificates and map are written to FOLDER, by default proofs. With --html, nothing is
    checked again but the measures named by --only, unless FOLDER has no certificates.
    """
    from ...analysis.batch.atlas import regenerate, write_map
    from ...analysis.batch.stored import each_shown, stored
    from ...render import possibility_map
    from ...render.atlas import classes_page, front_page, summary
    from ...render.atlas_html import atlas_page, row
    from ...render.inequalities import inequalities_page

    page, atlas, mapped = folder / PAGE, None, None
    if map_alone:
        if only or html:
            raise click.UsageError("--map writes the map alone, so it takes neither --only nor --html")
        emit(write_map(folder, possibility_map.map_page, is_forced()), as_json, possibility_map.summary)
        return
    if html:
        reserve(page)
    if only or not html or not stored(folder):
        pages = front_page, classes_page, inequalities_page
        atlas = regenerate(folder, *pages, only, TIMEOUT, jobs, is_forced())
        mapped = None if only else write_map(folder, possibility_map.map_page, is_forced())
    elif as_json:
        raise click.UsageError("--json prints the counts of a check, and --html alone checks nothing")
    failures = atlas.failures if atlas else {}
    if html and not failures:
        write(atlas_page(each_shown(folder, row, jobs)), page)
    end_status()
    if atlas:
        emit(atlas, as_json, summary)
    if mapped:
        click.echo(possibility_map.summary(mapped), err=as_json)
    for id, reason in failures.items():
        click.echo(f"{id} was not checked: {reason}", err=True)
    if failures:
        raise SystemExit(1)
    if html:
        click.echo(f"Wrote {page}.", err=as_json)
