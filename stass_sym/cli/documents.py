"""Writing a result as LaTeX, PDF or HTML."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .checking import pdflatex, typeset
from .options import output_option, write

document_option = partial(output_option, endings=(".tex", ".pdf", ".html"))


def document_writer(path: Path | None) -> Callable[[Any], None]:
    """It goes by the ending of the name. A PDF that cannot be made is refused now, before any work."""
    if (ending := path and path.suffix.lower()) == ".pdf":
        pdflatex()

    def write_document(result: Any) -> None:
        if path is not None:
            source = result.to_html() if ending == ".html" else result.to_latex()
            write(typeset(source) if ending == ".pdf" else source, path)

    return write_document
