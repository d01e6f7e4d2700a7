from __future__ import annotations

from pathlib import Path

import click

from ..checking import save, save_option, show
from ..documents import document_option, document_writer
from ..options import (
    build_measure,
    emit,
    full_option,
    json_option,
    lacking_option,
    measure_options,
    over_option,
    timeout_of,
)


@click.command()
@click.argument("having", metavar="[PROPERTY]...", nargs=-1)
@lacking_option
@over_option
@click.option("--near", metavar="MEASURE", help="Look for a small change to this measure that will do.")
@measure_options
@timeout_of(60, "The time allowed for the question.")
@save_option
@document_option(help="Write the answer and its proofs to this .tex, .pdf or .html file.")
@full_option
@json_option
def command(
    having: tuple[str, ...],
    lacking: tuple[str, ...],
    over: str,
    near: str | None,
    notation: str | None,
    params: tuple[str, ...],
    undefined: str | None,
    timeout: float,
    certificates: Path | None,
    output: Path | None,
    full: bool,
    as_json: bool,
) -> None:
    """Ask whether any measure at all has given properties.

    \b
    Each PROPERTY is an id, a set of axioms or a statement of your own.
    P implies Q if P --not Q is impossible.
      stass possible monotone general-scalable commutative
      stass possible confirmation --not correlation-consistent
      stass possible monotone --near ochiai
    """
    from ...analysis.possibility.question import possible

    if near is None and (notation or params or undefined is not None):
        raise click.UsageError("--notation, --param and --undefined say how to read the measure of --near")
    write_document = document_writer(output)
    measure = None if near is None else build_measure(near, notation, params, undefined)
    result = possible(*having, lacking=lacking, over=over, near=measure, timeout=timeout)
    if result.verdict != "unknown":
        save(result, certificates)
    elif certificates is not None:
        click.echo(f"{certificates} is not written, as the question is not settled.", err=True)
    write_document(result)
    emit(result, as_json, lambda found: show(found, full))
