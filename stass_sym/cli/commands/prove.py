from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..checking import assume_option, save, save_option, show
from ..documents import document_option, document_writer
from ..options import classes_option, emit, json_option, measure_options, timeout_option


@click.command()
@click.argument("statement")
@click.option(
    "--where", multiple=True, metavar="NAME=FORMULA", help="Give a name to a formula. May be repeated."
)
@assume_option
@click.option(
    "--over",
    type=click.Choice(["whole", "real"], case_sensitive=False),
    default="whole",
    show_default=True,
    help="Whether the cells are whole numbers.",
)
@classes_option
@timeout_option
@measure_options
@click.option("--require", is_flag=True, help="Exit with 1 unless it is proved, and not vacuously.")
@save_option
@document_option(help="Write the proof or counterexample to this .tex, .pdf or .html file.")
@click.option("--brief", is_flag=True, help="Leave out the proof or the worked counterexample.")
@json_option
def command(
    statement: str,
    require: bool,
    certificates: Path | None,
    output: Path | None,
    brief: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Prove or refute a statement on several measures and tables.

    \b
    STATEMENT names measures, cells and rates, on one table or on A, B and C:
      stass prove "abs(kappa) <= abs(mcc)"
      stass prove "TPR > 0.8 if mcc > 0.9"
      stass prove "min(f1(A), f1(B)) <= f1(A+B)"
      stass prove "micro(f1) = accuracy"
    """
    from ...analysis.proving import prove

    write_document = document_writer(output)
    result = prove(statement, **options)
    save(result, certificates)
    write_document(result)
    emit(result, as_json, lambda found: show(found, not brief))
    if require and not result:
        raise SystemExit(1)
