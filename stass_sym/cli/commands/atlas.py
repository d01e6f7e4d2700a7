from __future__ import annotations

from pathlib import Path

import click

from ..options import emit, force_option, is_forced, jobs_option, json_option

TIMEOUT = 120  # seconds for a property: so many that the prover's count of steps ends a search, not the clock


@click.command()
@click.argument("folder", default="proofs", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--only", multiple=True, metavar="MEASURE", help="Check this one, and keep the rest. May be repeated."
)
@force_option()
@jobs_option
@json_option
def command(folder: Path, only: tuple[str, ...], jobs: int | None, as_json: bool) -> None:
    """Check the whole catalogue.

    Its table and certificates are written to FOLDER, by default proofs.
    """
    from functools import partial

    from tqdm import tqdm

    from ...analysis.batch.atlas import regenerate
    from ...render.atlas import classes_page, front_page, summary
    from ...render.inequalities import inequalities_page

    progress = partial(tqdm, unit=" measures", disable=None)
    atlas = regenerate(
        folder, front_page, classes_page, inequalities_page, only, TIMEOUT, jobs, progress, is_forced()
    )
    emit(atlas, as_json, summary)
    for id, reason in atlas.failures.items():
        click.echo(f"{id} was not checked: {reason}", err=True)
    if atlas.failures:
        raise SystemExit(1)
