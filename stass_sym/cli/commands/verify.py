from __future__ import annotations

import click

from ..options import emit, json_option


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("-q", "--quiet", is_flag=True, help="Name only the claims that are not confirmed.")
@click.option("--strict", is_flag=True, help="Exit with 1 unless every claim is confirmed.")
@json_option
def command(paths: tuple[str, ...], quiet: bool, strict: bool, as_json: bool) -> None:
    """Replay saved certificates, with no search.

    PATH is a file that `stass check --save` or `stass atlas` wrote, or a folder of them. Each claim is
    confirmed, not replayed (it is unknown, or rests on z3, which is asked again) or rejected. Exits with 1
    if any is rejected.
    """
    from tqdm import tqdm

    from ...certificate.verification import NOT_REPLAYED, Verification, certificate_files, verify_file
    from ...render.terminal import text
    from ...render.verification import describe

    files = tqdm(certificate_files(*paths), unit=" files", disable=None, delay=1, leave=False)
    found = Verification(tuple(map(verify_file, files)))
    emit(found, as_json, lambda result: text(describe(result, confirmed=not quiet)))
    if not found or (strict and found.counts[NOT_REPLAYED]):
        raise SystemExit(1)
