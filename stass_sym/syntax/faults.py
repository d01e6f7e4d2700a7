"""Errors that point at a place in the text."""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import InputError

WIDTH = 72  # of the excerpt shown above the caret


class UnknownName(InputError):
    """A name that means nothing here. `suggestions` holds the nearest that do."""

    name: str
    suggestions: Sequence[str]


class UnclearTotal(InputError):
    """N may be the total or the negatives."""


class Ambiguous(InputError):
    """Its brackets may be put in two ways."""


def pointing(text: str, start: int, end: int, message: str) -> str:
    """The message, then the text around the fault with carets under it."""
    left = max(0, min(start - WIDTH // 2, len(text) - WIDTH))
    excerpt = "".join(c if c.isprintable() else " " for c in text[left : left + WIDTH])
    before, after = "..." * (left > 0), "..." * (left + WIDTH < len(text))
    carets = " " * (len(before) + start - left) + "^" * max(1, min(end, left + WIDTH) - start)
    return f"{message}\n  {before}{excerpt}{after}\n  {carets} at character {start + 1}"


def fault(text: str, start: int, end: int, message: str) -> InputError:
    return InputError(pointing(text, start, end, message))


def either(choices: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))
