from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import check_options, checked, save, save_option, show
from ..options import build_measure, emit, full_option, json_option, output_option, write


@click.command()
@click.argument("source", metavar="MEASURE")
@check_options
@click.option(
    "--require", is_flag=True, help="Exit with 1 unless every property is proved, and not vacuously."
)
@save_option
@output_option(help="Also write the report, with every proof and counterexample, to this .html file.")
@full_option
@json_option
def command(
    source: str,
    properties: tuple[str, ...],
    sets: tuple[str, ...],
    assume: str | None,
    over: str,
    classes: str | None,
    timeout: float,
    require: bool,
    certificates: Path | None,
    output: Path | None,
    full: bool,
    as_json: bool,
    **reading: Any,
) -> None:
    """Prove or refute a measure's properties.

    MEASURE is a formula, such as "tp/sqrt((tp+fp)*(tp+fn))", or a name from `stass list`. With no -p
    or --set, the 26 core properties are checked. With -p, each is stated and its derivation shown.
    A measure on K classes, such as "macro(f1)", has 16 properties of its own.
    """
    if output is not None and output.suffix.lower() != ".html":
        raise click.UsageError("the file's name should end in .html. `stass latex` writes .tex and .pdf")
    f = build_measure(source, **reading, on_matrices=classes is not None)
    report, shown = checked(
        f, timeout, properties=properties, over=over, sets=sets, assume=assume, classes=classes
    )
    save(report, certificates)
    if output is not None:
        write(shown.to_html(), output)
    emit(shown, as_json, lambda found: show(found, full or bool(properties)))
    if require and not report:
        raise SystemExit(1)
