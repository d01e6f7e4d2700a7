"""Flags that several commands share, so that each means the same everywhere."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ..library.measure import Measure


def stacked(*options: Callable) -> Callable:
    """One decorator for several, which the help lists in this order."""

    def add(command: Callable) -> Callable:
        for option in reversed(options):
            command = option(command)
        return command

    return add


notation_option = click.option(
    "--notation",
    metavar="NAME",
    type=str.lower,
    help="naish, confusion, spectrum, abcd-fp, abcd-fn, n11, probability, sets or matrix."
    "  [default: inferred]",
)
_param_option = click.option(
    "--param",
    "params",
    multiple=True,
    metavar="TEXT",
    help='A parameter: "alpha>0", "p in [0,1]" or "beta=2". May be repeated.',
)
undefined_option = click.option(
    "--undefined", metavar="VALUE", help="The value to take where the formula has none."
)


# Adds `notation`, `params` and `undefined`, for `build_measure` or `build_measures`.
measure_options = stacked(notation_option, _param_option, undefined_option)


def build_measure(
    source: str,
    notation: str | None,
    params: tuple[str, ...],
    undefined: str | None,
    on_matrices: bool = False,
) -> Measure:
    from ..library.matrix_measure import MatrixMeasure
    from ..library.measure import Measure

    return (MatrixMeasure if on_matrices else Measure)(
        source.strip(), notation, params=params, undefined=undefined
    )


def build_measures(
    sources: tuple[str, ...],
    notation: str | None,
    params: tuple[str, ...],
    undefined: str | None,
    classes: str | None = None,
) -> list[Measure]:
    """Each measure takes those of the parameters that it has."""
    from ..library.matrix_measure import is_asked_of_matrices
    from ..library.measure import several

    if is_asked_of_matrices(sources, classes, notation=notation):
        return [build_measure(source, notation, params, undefined, on_matrices=True) for source in sources]
    return several([source.strip() for source in sources], notation, params=params, undefined=undefined)


classes_option = click.option(
    "--classes",
    metavar="K",
    type=str.lower,
    help="Ask about confusion matrices of K classes: a number, or all.  [default: all, for such a measure]",
)
jobs_option = click.option("-j", "--jobs", type=int, help="The number of processes.  [default: one a core]")
lacking_option = click.option(
    "--not", "lacking", multiple=True, metavar="PROPERTY", help="One that must fail. May be repeated."
)
tests_option = click.option(
    "--tests", default=15, show_default=True, help="The size of a model's test suite."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
full_option = click.option("--full", is_flag=True, help="Write out every proof and counterexample.")


def json_text(result: Any) -> str:
    """Of its `to_dict()`, or of plain data itself."""
    return json.dumps(result.to_dict() if hasattr(result, "to_dict") else result, indent=2, allow_nan=False)


def end_status() -> None:
    """Clear the line that shows progress, before any output."""
    if status := click.get_current_context().meta.get("status"):
        status.end()


def emit(result: Any, as_json: bool, text: Callable[[Any], str] = str) -> None:
    shown = json_text(result) if as_json else text(result)
    end_status()
    click.echo(shown)


over_option = click.option(
    "--over",
    type=click.Choice(["whole", "integral", "real"], case_sensitive=False),
    default="whole",
    show_default=True,
    help="Which points count: whole tables, those and their error duals, or all real ones.",
)


def _seconds(ctx: click.Context, param: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter("give a positive number of seconds, such as 10")
    return value


def timeout_of(default: float | None, help: str) -> Callable:
    return click.option(
        "--timeout",
        type=float,
        default=default,
        show_default=True,
        callback=_seconds,
        metavar="SECONDS",
        help=help,
    )


timeout_option = timeout_of(10, "The time allowed for each property or other claim.")


def force_option(help: str = "Replace a file that stass did not write, or that has been edited.") -> Callable:
    """Read by `is_forced`. It is eager, so that the files named before it are judged in its light."""

    def remember(ctx: click.Context, param: click.Parameter, value: bool) -> None:
        ctx.meta["force"] = value

    return click.option(
        "--force", is_flag=True, is_eager=True, expose_value=False, callback=remember, help=help
    )


def is_forced() -> bool:
    return bool(click.get_current_context().meta.get("force"))


def reserve(path: Path) -> None:
    """Refuse, before any work, a file that the command may not write."""
    from ..outputs import require_replaceable

    reserved = click.get_current_context().meta.setdefault("outputs", [])
    if path.is_dir():
        raise click.UsageError(f"{path} is a folder")
    if path.resolve() in reserved:
        raise click.UsageError(f"{path} is named for two outputs: give each its own file")
    reserved.append(path.resolve())
    if not is_forced():
        require_replaceable(path)


def output_option(
    *flags: str, help: str, endings: tuple[str, ...] = (), required: bool = False, resumed: bool = False
) -> Callable:
    """A Path for `write`, `-o`/`--output` unless named otherwise, and `--force` with it.

    Its name must have one of the `endings`, if any are given.
    A file that is `resumed` is not replaced, so its command judges what it holds.
    """

    def checked(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
        if path is not None and not ctx.resilient_parsing:
            if not path.parent.is_dir():
                raise click.BadParameter(f"there is no folder {path.parent}")
            if endings and path.suffix.lower() not in endings:
                raise click.BadParameter(f"the file's name should end in one of {', '.join(endings)}")
            if not resumed:
                reserve(path)
        return path

    def add(command: Callable) -> Callable:
        if not any(param.name == "force" for param in getattr(command, "__click_params__", ())):
            force = force_option("Start afresh, whatever the file holds.") if resumed else force_option()
            command = force(command)
        kind = click.Path(dir_okay=False, writable=True, path_type=Path)
        names = flags or ("-o", "--output")
        return click.option(*names, type=kind, callback=checked, required=required, help=help)(command)

    return add


def write(content: str | bytes, path: Path | None) -> None:
    """To the file, or else to standard output."""
    from ..outputs import write_file

    if path is None:
        end_status()
        click.echo(content, nl=False)
    else:
        write_file(path, content, is_forced())
