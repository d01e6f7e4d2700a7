"""The formulas in a file: one a line, or a table of names and formulas.

Each line is split on its own, so that a stray quote or byte costs that line alone.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from io import BufferedReader, TextIOWrapper
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from charset_normalizer import from_bytes

from ...errors import InputError
from .columns import Layout, layout_of
from .markers import Markers

MAX_LINE = 100_000  # characters
FIRST = 100  # lines from which the layout is judged
SAMPLE = 1 << 16  # bytes from which the encoding is judged


class Line(NamedTuple):
    number: int
    text: str
    name: str | None = None
    error: str | None = None  # why the line has no one formula


def _line(number: int, text: str, markers: Markers, layout: Layout | None = None) -> Line | None:
    try:
        if (row := layout.split(text) if layout else (text.strip(), None)) is None:
            return None
        return Line(number, markers.removed(row[0]), row[1])
    except InputError as error:
        return Line(number, text.strip(), error=str(error))


def _texts(file: TextIO) -> Iterator[tuple[int, str]]:
    """Lines that hold more than a comment. One that is too long is cut short, and fails to be read."""
    for number, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
        rest = text
        while len(rest) == MAX_LINE and not rest.endswith("\n"):
            rest = file.readline(MAX_LINE)
        text = text.lstrip("\ufeff").rstrip("\n")
        if text.strip().strip(",;|\t ") and not re.match(r"\s*(?:#(?![,;\t\d])|```|~~~)", text):
            yield number, text


def _encoding(file: BufferedReader, path: object) -> str:
    sample = file.peek(SAMPLE)
    if sample.decode("utf-8", "replace").count("\ufffd") <= 1 and b"\0" not in sample:
        return "utf-8"  # the sample may end inside a character
    found = from_bytes(sample, threshold=1, cp_isolation=["utf_16", "cp1252"]).best()
    if found is None or "\0" in str(found):
        raise InputError(
            f"{path} is not a text file in UTF-8, UTF-16 or Windows-1252: save it as text or CSV."
        )
    return found.encoding


def _in_file(source: str | PathLike[str], notation: str | None) -> Iterator[Line]:
    path = "standard input" if source == "-" else source
    stream: Any = sys.stdin.buffer if source == "-" else Path(source).open("rb")  # noqa: SIM115
    with stream, BufferedReader(getattr(stream, "raw", stream), SAMPLE) as raw:
        texts = _texts(TextIOWrapper(raw, _encoding(raw, path), errors="replace"))
        first = list(islice(texts, FIRST))
        if not first:
            raise InputError(f"There are no formulas in {path}.")
        sample = [text for _, text in first]
        layout = layout_of(sample, notation)
        markers = Markers() if layout and layout.width > 1 else Markers.of(sample)
        if layout and layout.header is not None:
            first = first[layout.header + 1 :]
        for number, text in chain(first, texts):
            if len(text) >= MAX_LINE - 1:
                yield Line(
                    number, text[:100], error=f"The line is past the limit of {MAX_LINE:,} characters."
                )
            elif line := _line(number, text, markers, layout):
                yield line


def _listed(items: Iterable[Any]) -> Iterator[Line]:
    for number, item in enumerate(items, 1):
        match item:
            case str(text):
                yield from filter(None, [_line(number, text, Markers())])
            case (name, str(text)):
                yield Line(number, text.strip(), str(name))
            case _:
                yield Line(number, repr(item)[:100], error="Give a formula as text, or a name and a formula.")


def lines(source: str | PathLike[str] | Iterable[Any], notation: str | None = None) -> Iterator[Line]:
    """From a file's path, or from formulas, (name, formula) pairs or a mapping of names to formulas."""
    if isinstance(source, str | PathLike):
        if source != "-" and (not Path(source).exists() or Path(source).is_dir()):
            raise InputError(f"There is no file {str(source)[:200]}.")
        return _in_file(source, notation)
    if not isinstance(source, Iterable) or hasattr(source, "columns"):
        raise InputError("Give a file's path, a list of formulas, or a table's column of them.")
    return _listed(source.items() if isinstance(source, Mapping) else source)
