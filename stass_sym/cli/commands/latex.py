from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import check_options, checked
from ..documents import pdflatex, typeset
from ..options import build_measures, full_option, output_option, reserve, write


@click.command()
@click.argument("source", metavar="MEASURE")
@click.option("--against", metavar="MEASURE", help="Write the comparison with this measure instead.")
@check_options
@output_option(help="The .tex or .pdf file to write.  [default: standard output]")
@click.option("--fragment", is_flag=True, help="Leave out the preamble, for \\input.")
@full_option
@click.option("--prefix", metavar="TEXT", help="Put this in every label.  [default: the measure's name]")
@click.option("--pdf", is_flag=True, help="Also run pdflatex, and write the PDF beside the .tex file.")
def command(
    source: str,
    against: str | None,
    properties: tuple[str, ...],
    sets: tuple[str, ...],
    assume: str | None,
    over: str,
    classes: str | None,
    timeout: float,
    output: Path | None,
    fragment: bool,
    full: bool,
    prefix: str | None,
    pdf: bool,
    **reading: Any,
) -> None:
    """Write a measure's proofs and counterexamples as LaTeX.

    The document is a section of a paper: the definition, a table of the verdicts, propositions with
    their proofs, and counterexamples. A property that follows from another gets one line.
    """
    only_pdf = output is not None and output.suffix.lower() == ".pdf"
    if output is not None and output.suffix.lower() in (".html", ".htm"):
        raise click.UsageError("this writes .tex and .pdf. For a web page, use `stass check -o FILE.html`")
    if pdf and output is None:
        raise click.UsageError("--pdf needs a file to write: add -o proofs.tex")
    if fragment and only_pdf:
        raise click.UsageError("a fragment is LaTeX source: write it to a .tex file")
    if against and (properties or sets):
        raise click.UsageError("--against compares two measures, and takes no -p or --set")
    if output is not None and pdf and not only_pdf:
        reserve(output.with_suffix(".pdf"))
    if pdf or only_pdf:
        pdflatex()
    measures = build_measures((source, against) if against else (source,), **reading, classes=classes)
    if against:
        from ...analysis.equivalence.comparison import compare

        result: object = compare(measures[0], measures[1], over, timeout, assume=assume, classes=classes)
    else:
        _, result = checked(
            measures[0], timeout, properties=properties, over=over, sets=sets, assume=assume, classes=classes
        )
    from ...render.latex import latex

    text, printed = latex(result, fragment, full, prefix), b""
    if pdf or only_pdf:  # first, so that a failure writes nothing
        printed = typeset(latex(result, False, full, prefix) if fragment else text)
    if not only_pdf:
        write(text, output)
    if output is not None and printed:
        write(printed, output if only_pdf else output.with_suffix(".pdf"))
