"""What the commands that check properties share: their flags, and showing or saving a result."""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from .options import (
    classes_option,
    emit,
    full_option,
    json_option,
    measure_options,
    output_option,
    over_option,
    stacked,
    timeout_option,
    write,
)

if TYPE_CHECKING:
    from ..library.measure import Measure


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
property_options = stacked(
    click.option(
        "-p",
        "--property",
        "properties",
        multiple=True,
        metavar="ID",
        help="An id from `stass properties`, or a statement of your own. May be repeated.",
    ),
    click.option(
        "--set",
        "sets",
        multiple=True,
        metavar="NAME",
        help="A named set of axioms, such as tan. May be repeated.",
    ),
    assume_option,
)
check_options = stacked(property_options, over_option, classes_option, timeout_option, measure_options)
result_options = stacked(save_option, full_option, json_option)  # for `present`


def question_options(timeout: Callable = timeout_option) -> Callable:
    """Those of a command that asks its own question, and not about properties."""
    return stacked(assume_option, over_option, classes_option, timeout, measure_options, result_options)


def save(result: Any, path: Path | None) -> None:
    if path is not None:
        from ..analysis.saving import certificate

        write(certificate(result), path)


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


def present(result: Any, certificates: Path | None, full: bool, as_json: bool) -> None:
    emit(result, as_json, lambda found: show(found, full))
    save(result, certificates)
