from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import check_options, show
from ..documents import pdflatex, typeset
from ..options import json_option, json_text, output_option, write

_FORMATS = {".txt": "text", ".tex": "latex", ".md": "markdown", ".csv": "csv", ".json": "json", ".pdf": "pdf"}
_FORMATS |= {".html": "html"}


@click.command()
@click.argument("sources", metavar="MEASURE...", nargs=-1, required=True)
@check_options
@click.option("--transpose", is_flag=True, help="Give each measure a row, and each property a column.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["text", "latex", "markdown", "csv", "html"], case_sensitive=False),
    help="[default: by the ending of the file's name, or else text]",
)
@output_option(help=f"The file to write: {', '.join(_FORMATS)}.  [default: standard output]")
@click.option("--standalone", is_flag=True, help="LaTeX as a whole document, and not a part to \\input.")
@json_option
def command(
    sources: tuple[str, ...],
    properties: tuple[str, ...],
    sets: tuple[str, ...],
    assume: str | None,
    over: str,
    classes: str | None,
    timeout: float,
    transpose: bool,
    kind: str | None,
    output: Path | None,
    standalone: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Tabulate several measures against properties.

    Each MEASURE is a catalogue name, a formula or NAME=FORMULA. Near misses become footnotes.
    """
    from ...analysis.table import table

    by_name = "text" if output is None else _FORMATS.get(output.suffix.lower())
    if as_json and kind:
        raise click.UsageError("give either --json or --format")
    if (kind := "json" if as_json else kind or by_name) is None:
        raise click.UsageError(
            f"the file's name should end in one of {', '.join(_FORMATS)}, or give --format"
        )
    if by_name not in (None, "text", kind) and (by_name, kind) != ("pdf", "latex"):
        raise click.UsageError(f"{output} is named as {by_name}, but {kind} is asked for")
    if by_name == "pdf":
        pdflatex()
    found = table(
        sources,
        properties,
        over,
        timeout,
        sets=sets,
        assume=assume,
        transpose=transpose,
        classes=classes,
        **reading,
    )
    if output is not None and by_name == "pdf":
        write(typeset(found.to_latex()), output)
        return
    writers = {
        "text": lambda: show(found) + "\n",
        "latex": lambda: found.to_latex(fragment=not standalone),
        "markdown": found.to_markdown,
        "csv": found.to_csv,
        "html": found.to_html,
        "json": lambda: json_text(found) + "\n",
    }
    write(writers[kind](), output)
