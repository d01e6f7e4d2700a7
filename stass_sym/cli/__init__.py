"""The `stass` command. Each subcommand is `command` in the module of its name, imported when called."""

from __future__ import annotations

import atexit
import gc
import io
import os
import shlex
import sys
from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from ..errors import InputError
from .status import StatusLine
from .words import prepared

TASKS = {
    "Check a measure": ("check", "prove", "edges", "family", "eval", "dual"),
    "Set it beside others": ("identify", "compare", "table"),
    "Write it up": ("latex", "plot", "verify", "coq"),
    "Look things up": ("list", "find", "possible", "properties"),
    "Check many measures": ("screen", "atlas"),
    "Choose a measure": ("weight", "choose", "models", "concordance"),
    "Apply a measure to data": ("rank", "roc", "chi2"),
}


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack ≈ or χ
            # Windows would write to a file or a pipe in its old code page, which LaTeX does not read.
            sys.stdout.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="backslashreplace")
        kwargs["windows_expand_args"] = False  # or click would expand the * of a formula into file names
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in iter_modules([os.path.join(__path__[0], "commands")]))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        names = self.list_commands(ctx)
        others = tuple(name for name in names if not any(name in own for own in TASKS.values()))
        size = max(map(len, names))
        for task, own in (TASKS | ({"Other commands": others} if others else {})).items():
            commands = ((name, self.get_command(ctx, name)) for name in own)
            room = formatter.width - size - 4
            with formatter.section(task):
                formatter.write_dl([(x.ljust(size), c.get_short_help_str(room)) for x, c in commands if c])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f".commands.{cmd_name}", __name__).command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[str | None, Any, list[str]]:
        if args[0].lower() == "help":
            if not args[1:]:
                click.echo(ctx.get_help())
                ctx.exit()
            args = [args[1], "--help"]
        name = args[0].lower()
        if (command := self.get_command(ctx, name)) is not None:
            return name, command, prepared(command, args[1:])
        if ctx.resilient_parsing:  # the shell is completing a word
            return None, None, args[1:]
        close = get_close_matches(name[:40], self.list_commands(ctx), 1, cutoff=0.7)
        advice = f"To check a measure, type: stass check {shlex.quote(args[0][:200])}"
        advice = f"Did you mean {close[0]}?" if close else advice
        raise click.UsageError(f"There is no command {args[0][:60]!r}. {advice}", ctx)

    def invoke(self, ctx: click.Context) -> Any:
        # Collections, the one at exit, and idle threads each take a twentieth of a short run.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        try:
            ctx.meta["status"] = status = StatusLine()
            ctx.call_on_close(status.end)
            return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise _BadInput(f"{place}{error.strerror or error}") from error


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="stass_sym")
def main() -> None:
    """Prove or refute properties of measures on 2x2 tables.

    \b
    Start with:  stass check "tp/sqrt((tp+fp)*(tp+fn))"
    """
