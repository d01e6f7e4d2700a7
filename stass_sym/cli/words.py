"""A command's words as people type them: formulas that start with a minus sign, or that the shell split."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

import click

_OPERATOR = re.compile(r"[-−+*/^×·]|\*\*|if|else|where")


def _options(command: click.Command) -> dict[str, int]:
    """Each flag, with the number of values that it takes."""
    options = [param for param in command.params if isinstance(param, click.Option)]
    return {"-h": 0, "--help": 0} | {flag: 0 if o.is_flag else o.nargs for o in options for flag in o.opts}


def _arguments(words: list[str], options: dict[str, int]) -> Iterator[int]:
    """The places of the words that are neither options nor their values. It stops at an unknown option."""
    places = iter(range(len(words)))
    for i in places:
        word = words[i]
        if word == "--":
            yield from places
        elif word in options:
            for _ in range(options[word]):
                next(places, None)
        elif word.startswith("--"):
            if word.partition("=")[0] not in options:
                return
        elif not (word[:2] in options and re.fullmatch(r"\w[\w./-]*", word[2:])):  # such as -j2
            yield i


def _advice(command: click.Command, given: list[str], options: dict[str, int]) -> str | None:
    """What to type instead, if the arguments cannot be what was meant."""
    counts = [param.nargs for param in command.params if isinstance(param, click.Argument)]
    extra = [] if -1 in counts else given[sum(counts) :]
    if not extra and not any(map(_OPERATOR.fullmatch, given)):
        return None
    for word in extra:
        if word[:1] in ("-", "–", "—") and (flag := "--" + word.lstrip("-–—")) in options:
            return f"{word} is not an option. Did you mean {flag}?"
    example = shlex.quote(" ".join(given)) if counts == [1] and len(given) < 30 else "'tp/(tp + fp)'"
    return f"A formula or name with spaces must be in quotes, as in {example}."


def prepared(command: click.Command, words: list[str]) -> list[str]:
    """The words, for click to parse."""
    options = _options(command)
    if "--param" not in options or {"-h", "--help"} & set(words):  # it takes no formula
        return words
    places = list(_arguments(words, options))
    files = [getattr(x.type, "allow_dash", False) for x in command.params if isinstance(x, click.Argument)]
    if len(places) == len(files) and any(files):  # a lone - there is standard input
        places = [i for i, is_file in zip(places, files, strict=True) if not (is_file and words[i] == "-")]
    if advice := _advice(command, [words[i] for i in places], options):
        raise click.UsageError(advice + " Give each property its own -p." * ("-p" in words[1:-2]))
    # A space before a formula's minus sign keeps it from being read as an option.
    signed = {i for i in places if words[i][:1] == "-"} if "--" not in words else set()
    return [f" {word}" if i in signed else word for i, word in enumerate(words)]
