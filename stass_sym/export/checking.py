"""Exports certificates to a scratch folder, and runs `coqc` on them."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from ..analysis.batch.workers import valid_jobs
from ..certificate.verification import verify_file
from ..errors import InputError
from ..progress import counted
from .modules import Module
from .project import EXPORTED, LIBRARY, NOT_EXPORTED, PREFIXES, Exported, ExportedFile, Outcome, translate

STATUSES = ACCEPTED, _, FAILED = "accepted", NOT_EXPORTED, "failed"
SECONDS = 300  # for one run of coqc
INSTALL = "On Debian or Ubuntu, type: sudo apt-get install coq libcoq-interval"
_NO_INTERVAL = "with prefix Interval"


def write(folder: Path, sources: Mapping[str, str]) -> None:
    for name in PREFIXES:
        (folder / name).mkdir(exist_ok=True)
    for name, text in sources.items():
        (folder / name).write_text(text, encoding="utf-8")


def compile_files(folder: Path, names: Iterable[str], seconds: float = SECONDS) -> str | None:
    """Why Coq does not accept one of the files, if it does not."""
    options = [word for pair in PREFIXES.items() for word in ("-Q", *pair)]
    for name in names:
        try:
            command = ["coqc", "-q", "-noglob", *options, name]
            run = subprocess.run(command, cwd=folder, capture_output=True, timeout=seconds, errors="replace")
        except subprocess.TimeoutExpired:
            return f"coqc took more than {seconds:g} s"
        if _NO_INTERVAL in (message := " ".join(run.stderr.split())):
            raise InputError(f"Coq's Interval library is missing. {INSTALL}")
        if run.returncode:
            return f"coqc says: {message[:200] or f'exit {run.returncode}'}"
    return None


def compile_library(folder: Path, threads: ThreadPoolExecutor) -> None:
    for row in counted(LIBRARY, "parts of the Coq library"):
        for fault in filter(
            None, threads.map(lambda name: compile_files(folder, [f"library/{name}.v"]), row)
        ):
            raise InputError(
                f"Coq cannot compile stass_sym's library, which was written for Coq 8.16; {fault}"
            )


def _judged(outcome: Outcome, fault: str | None) -> Outcome:
    if outcome.status != EXPORTED:
        return outcome
    return Outcome(FAILED if fault else ACCEPTED, outcome.theorem, fault)


def _one_by_one(folder: Path, one: ExportedFile, seconds: float) -> list[str | None]:
    """Coq stops at its first error, so the claims of a file that fails are tried apart."""
    module, faults = Module(verify_file(Path(one.file.path)), one.module), []
    for export in counted(module.exports, "claims"):
        write(folder, sources := module.sources([export]))
        faults.append(
            compile_files(folder, sources, seconds) if export.theorem else "it could not be exported again"
        )
    return faults


def verify_with_coq(
    *paths: str | PathLike[str], timeout: float = SECONDS, jobs: int | None = None
) -> Exported:
    """Replay certificates in the kernel, and then have Coq check each claim that can be exported."""
    if shutil.which("coqc") is None:
        raise InputError(f"Coq is not installed: there is no coqc on the PATH. {INSTALL}")
    found, sources = translate(paths, jobs)
    files = []
    with TemporaryDirectory(prefix="stass-coq-") as scratch, ThreadPoolExecutor(valid_jobs(jobs)) as threads:
        write(folder := Path(scratch), sources)
        if found.counts[EXPORTED]:
            compile_library(folder, threads)

        def check(one: ExportedFile) -> str | None:
            names = [f"{kind}/{one.module}.v" for kind in ("proofs", "theorems")]
            return compile_files(folder, names, timeout) if any(x.theorem for x in one.outcomes) else None

        # Closing the results cancels the files that are still waiting.
        with closing(threads.map(check, found.files)) as results:  # type: ignore[type-var]
            for one, fault in zip(counted(found.files, "files through Coq"), results, strict=True):
                is_shared = fault and sum(bool(x.theorem) for x in one.outcomes) > 1
                faults = _one_by_one(folder, one, timeout) if is_shared else [fault] * len(one.outcomes)
                files.append(one._replace(outcomes=tuple(map(_judged, one.outcomes, faults))))
    return Exported(tuple(files), STATUSES)
