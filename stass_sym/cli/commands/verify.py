from __future__ import annotations

import click

from ..options import emit, jobs_option, json_option, timeout_of


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("-q", "--quiet", is_flag=True, help="Name only the claims that are not confirmed.")
@click.option(
    "--strict", is_flag=True, help="Exit with 1 unless every claim is confirmed, by Coq too with --coq."
)
@click.option("--coq", is_flag=True, help="Also export each claim, and have Coq check it.")
@timeout_of(300, "With --coq, the time allowed for each run of coqc.")
@jobs_option
@json_option
def command(
    paths: tuple[str, ...],
    quiet: bool,
    strict: bool,
    coq: bool,
    timeout: float,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Replay saved certificates, with no search.

    PATH is a file that `stass check --save` or `stass atlas` wrote, or a folder of them. Each claim is
    confirmed, not replayed (it is unknown, or rests on z3, which is asked again) or rejected. With --coq,
    which uses --jobs processes, it is also accepted, not exported or failed. Exits with 1 if any is
    rejected or failed.
    """
    from ...certificate.verification import NOT_REPLAYED, Verification, certificate_files, verify_file
    from ...progress import counted
    from ...render.terminal import text

    if coq:
        from ...export.checking import FAILED, NOT_EXPORTED, verify_with_coq
        from ...render import coq as rendering

        checked = verify_with_coq(*paths, timeout=timeout, jobs=jobs)
        emit(checked, as_json, lambda result: text(rendering.describe(result, every=not quiet)))
        is_good = checked.verification and not checked.counts[FAILED]
        is_whole = not checked.counts[NOT_EXPORTED]
    else:
        from ...render.verification import describe

        found = Verification(tuple(map(verify_file, counted(certificate_files(*paths), "files"))))
        emit(found, as_json, lambda result: text(describe(result, confirmed=not quiet)))
        is_good, is_whole = bool(found), not found.counts[NOT_REPLAYED]
    if not is_good or (strict and not is_whole):
        raise SystemExit(1)
