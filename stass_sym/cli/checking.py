"""What the commands that check properties share: their flags, and showing or typesetting a result."""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from .options import output_option, write

if TYPE_CHECKING:
    from ..library.measure import Measure

TEX_SECONDS = 300


assume_option = click.option(
    "--assume",
    multiple=True,
    metavar="TEXT",
    callback=lambda ctx, param, texts: (
        " and ".join(f"({x})" for x in texts) if texts[1:] else next(iter(texts), None)
    ),
    help='Only the tables that meet this condition, such as "fp>0, fn>0".',
)
save_option = output_option(
    "--save", "certificates", help="Write the certificates to this file, for `stass verify`."
)


def save(result: Any, path: Path | None) -> None:
    if path is not None:
        from ..analysis.saving import certificate

        write(certificate(result), path)


def property_options(command: Callable) -> Callable:
    """Adds `properties`, `sets` and `assume`, as `check` takes them."""
    for option in (
        assume_option,
        click.option(
            "--set",
            "sets",
            multiple=True,
            metavar="NAME",
            help="A named set of axioms, such as tan. May be repeated.",
        ),
        click.option(
            "-p",
            "--property",
            "properties",
            multiple=True,
            metavar="ID",
            help="An id from `stass properties`, or a statement of your own. May be repeated.",
        ),
    ):
        command = option(command)
    return command


def checked(measure: Measure, timeout: float, **asked: Any) -> tuple[Any, Any]:
    """A report, and what to show: with it, what `--undefined` changes and which parameter values work."""
    from ..analysis.report import check

    start = time.monotonic()
    shown: Any = (report := check(measure, timeout=timeout, **asked))

    if report.topic == "classes":
        return report, report

    def left() -> float:
        """Of each property's time."""
        return timeout - (time.monotonic() - start) / len(report)

    if measure.to_dict()["undefined"] is not None:
        from ..analysis.convention import Convention

        shown = Convention(report, max(left(), timeout / 10))
    if len(measure.parameters) == 1 and (seconds := left()) > 0:
        from ..analysis.parameters.families import FamilyReport

        with suppress(InputError):  # the range has no explicit ends, which the verdicts do not need
            shown = FamilyReport(report, shown, seconds)
    return report, shown


def show(result: Any, full: bool = False) -> str:
    """Text as wide as the terminal allows, and in colour if that is where it is going."""
    from ..render.terminal import WIDTH, text

    context = click.get_current_context(silent=True)
    to_a_file = context is not None and context.params.get("output") is not None
    colour = sys.stdout.isatty() and not (to_a_file or os.environ.get("NO_COLOR"))
    return text(result, full, min(max(shutil.get_terminal_size((WIDTH, 0)).columns, 80), 120), colour)


def pdflatex() -> str:
    if (program := shutil.which("pdflatex")) is None:
        raise InputError(
            "making a PDF needs pdflatex, which is not on the PATH. Install TeX Live (Debian and Ubuntu:"
            " apt install texlive-latex-base texlive-latex-recommended), MacTeX or MiKTeX; or write a .tex"
            " file and upload it to Overleaf."
        )
    return program


def typeset(source: str) -> bytes:
    """A PDF. It runs the user's TeX in a scratch folder, with no shell escape."""
    import subprocess

    with TemporaryDirectory() as folder:
        Path(folder, "stass.tex").write_text(source, encoding="utf-8")
        command = [pdflatex(), "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "stass.tex"]
        for _ in range(3):  # a long table learns its widths from the run before
            try:
                run = subprocess.run(
                    command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=TEX_SECONDS
                )
            except subprocess.TimeoutExpired:
                raise InputError(f"pdflatex did not finish in {TEX_SECONDS} seconds") from None
            log = run.stdout.decode(errors="replace")
            if run.returncode:
                fault = next((line for line in log.splitlines() if line.startswith("!")), log[-300:])
                raise InputError(f"pdflatex failed: {fault.lstrip('! ')}")
            if "Rerun" not in log:
                break
        return Path(folder, "stass.pdf").read_bytes()
