"""Writing a result as LaTeX, PDF or HTML."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..errors import InputError
from .options import output_option, write

TEX_SECONDS = 300

document_option = partial(output_option, endings=(".tex", ".pdf", ".html"))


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


def document_writer(path: Path | None) -> Callable[[Any], None]:
    """It goes by the ending of the name. A PDF that cannot be made is refused now, before any work."""
    if (ending := path and path.suffix.lower()) == ".pdf":
        pdflatex()

    def write_document(result: Any) -> None:
        if path is not None:
            source = result.to_html() if ending == ".html" else result.to_latex()
            write(typeset(source) if ending == ".pdf" else source, path)

    return write_document
