from __future__ import annotations

from pathlib import Path

import click

from ..options import emit, force_option, is_forced, jobs_option, json_option


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "-o", "--output", type=Path, required=True, metavar="FOLDER", help="Where to write the Coq project."
)
@force_option()
@jobs_option
@json_option
def command(paths: tuple[str, ...], output: Path, jobs: int | None, as_json: bool) -> None:
    """Write saved certificates as Coq theorems.

    PATH is a file that `--save` wrote, or a folder of them. FOLDER then needs only Coq and its
    Interval library:

    \b
        coq_makefile -f _CoqProject -o Makefile && make

    A claim that cannot be exported is listed with the reason. Exits with 1 if the kernel rejects any.
    """
    from ...export.project import export
    from ...render.coq import describe
    from ...render.terminal import text

    found = export(*paths, to=output, force=is_forced(), jobs=jobs)
    advice = f"Read theorems/ in {output}, and check it with: coq_makefile -f _CoqProject -o Makefile && make"
    emit(found, as_json, lambda result: f"{text(describe(result, every=False))}\n{advice}")
    if not found.verification:
        raise SystemExit(1)
