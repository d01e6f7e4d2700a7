"""Opens a data file, tells its format from its content, and has it counted."""

from __future__ import annotations

import csv
import gzip
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from io import BytesIO, StringIO, TextIOWrapper
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from ...errors import InputError
from .baskets import are_baskets, count_baskets
from .counting import Counts, columns_named, count_columns, count_table
from .delimited import count_delimited, is_filled
from .spectra import count_gzoltar, count_tcm

FORMATS = ("table", "gzoltar", "tcm", "baskets")
SAMPLE = 1 << 22  # bytes from which the encoding is judged
FIRST = 60  # lines that hold anything, from which the layout is judged


def _opened(path: str | PathLike, stack: ExitStack) -> Any:
    """A file that can be read more than once, and is decompressed."""
    file: Any = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
    file = file if path != "-" and file.seekable() else BytesIO(file.read())
    return stack.enter_context(gzip.open(file)) if _start(file).startswith(b"\x1f\x8b") else file


def _start(file: IO[bytes]) -> bytes:
    start = file.read(4)
    file.seek(0)
    return start


def _text(file: IO[bytes], stack: ExitStack) -> Iterator[str]:
    sample = file.read(SAMPLE) + file.readline(SAMPLE)  # to the end of a line, which ends a character too
    sample += file.read(len(sample) % 2 * (b"\0" in sample))
    found = from_bytes(sample, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if found is None or "\0" in str(found):
        raise InputError("this is not a text file in UTF-8, UTF-16 or Windows-1252: save it as CSV")
    file.seek(0)
    encoding = "utf_8_sig" if found.encoding == "utf_8" else found.encoding
    return stack.enter_context(TextIOWrapper(file, encoding, errors="replace"))


def _sheet(file: IO[bytes], base: Any) -> Iterator[str]:
    """As lines of CSV, the first of a workbook's sheets that has the columns needed, or else its first."""
    from python_calamine import CalamineError, CalamineWorkbook

    def rows_of(name: str) -> list:
        return workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)

    def has_header(rows: list) -> bool:
        return any(count_columns(row) if base is None else columns_named(base, row) for row in rows[:FIRST])

    try:
        workbook = CalamineWorkbook.from_filelike(file)
        names = workbook.sheet_names
        rows = next(filter(has_header, map(rows_of, names)), None) or rows_of(names[0])
    except CalamineError as error:
        raise InputError(f"this is not a workbook that can be read: {error}") from None
    csv.writer(text := StringIO(), lineterminator="\n").writerows(
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row] for row in rows
    )
    text.seek(0)
    return text


def lines_of(file: IO[bytes], stack: ExitStack, base: Any = None) -> Iterator[str]:
    """Of a text file or a workbook."""
    return _sheet(file, base) if _start(file) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") else _text(file, stack)


def _parquet(file: IO[bytes]) -> Any:
    from pandas import read_parquet
    from pyarrow import ArrowException

    try:
        return read_parquet(file)
    except (ArrowException, OSError) as error:
        raise InputError(f"this is not a Parquet file that can be read: {error}") from None


def _beside(folder: Path, stem: str) -> Path | None:
    names = (stem + suffix + packed for suffix in (".txt", ".csv", "") for packed in ("", ".gz"))
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _first(lines: Iterator[str]) -> list[str]:
    first, filled = [], 0
    while filled < FIRST and (line := next(lines, "")):
        first.append(line)
        filled += is_filled(line)
    return first


def _format(first: list[str], base: Any) -> str:
    top = next((line.strip() for line in first if line.strip()), "")
    if top == "#tests":
        return "tcm"
    if re.fullmatch(r"[01][01 ]* [-+]", top):
        return "gzoltar"
    return "baskets" if are_baskets(first, base) else "table"


def _count(
    path: str | PathLike, base: Any, ignore: list[Any], format: str | None, stack: ExitStack
) -> Counts:
    if path != "-" and Path(path).is_dir():
        if (matrix := _beside(Path(path), "matrix")) is None:
            raise InputError(f"{path} is a folder, and has no matrix.txt from GZoltar: name a file")
        path = matrix
    if _start(file := _opened(path, stack)) == b"PAR1" and format in (None, "table"):
        return count_table(_parquet(file), base, None, ignore)
    first = _first(lines := lines_of(file, stack, base))
    match format or _format(first, base):
        case "gzoltar":
            spectra = None if path == "-" else _beside(Path(path).parent, "spectra")
            names = list(map(str.strip, _text(_opened(spectra, stack), stack))) if spectra else None
            return count_gzoltar(chain(first, lines), names, base, ignore)
        case "tcm":
            return count_tcm(chain(first, lines), base, ignore)
        case "baskets":
            return count_baskets(first, lines, base, ignore)
    return count_delimited(first, lines, base, ignore)


def count_file(path: str | PathLike, base: Any, ignore: Iterable[Any], format: str | None = None) -> Counts:
    """The path - is standard input. With no base, a table holds ready counts."""
    if format not in (None, *FORMATS):
        raise InputError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
    with ExitStack() as stack:
        try:
            return _count(path, base, list(ignore), format, stack)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"the gzip file is damaged or cut short: {error}") from None
