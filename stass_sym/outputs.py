"""Writing a file, which replaces another only if stass wrote that one and nobody has changed it.

Documents and pictures carry a checksum in a comment. CSV and JSON have no comments, and are known by
their shape.
"""

from __future__ import annotations

import csv
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from io import StringIO
from pathlib import Path

from .errors import InputError

MAX_SIZE = 1 << 28  # bytes: a larger file is not read to see whose it is
ADVICE = "Name another file, or replace it with --force (in Python, force=True)."
_WORDS = b"Checksum by stass_sym: "
_LATEX = b"% Written by stass_sym."
_TABLE = re.compile(rb"(?s)[| ].*\n`?yes`?: proved for all ")  # as Markdown or as text
_VERDICT = r".*,(proved|refuted|unknown),.*"
# Each header, and what each row below it looks like.
_CSV = {
    '"rank","attribute","value","tp","fp","fn","tn"': r"\d*,.*,[^,]+(,\d+){4}",
    "measure,property,verdict,holds_if,scope,checked_by,vacuous(,negated)?": _VERDICT,
}


def digest(data: bytes) -> str:
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]  # git may change the ends of lines


def _comment(data: bytes, words: bytes) -> tuple[int, bytes]:
    """Where the format has room for a comment, and the comment."""
    if data.startswith(b"\x89PNG"):
        chunk = b"tEXtComment\0" + words
        return len(data) - 12, (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    if data.startswith(b"\xff\xd8"):  # JPEG, after its first segment
        return 4 + int.from_bytes(data[4:6]), b"\xff\xfe" + (len(words) + 2).to_bytes(2) + words
    if data.startswith(b"%PDF"):  # after all that has an offset
        return data.rfind(b"startxref"), b"% " + words + b"\n"
    if data.startswith(b"%"):
        return data.find(b"\n") + 1 if data.startswith(_LATEX) else len(data), b"% " + words + b"\n"
    if data.startswith((b"<?xml", b"<!DOCTYPE html>", b"|")):
        return len(data), b"\n<!-- " + words + b" -->\n"
    return len(data), b"\n" + words + b"\n" if _TABLE.match(data) else b""


def _with_checksum(data: bytes) -> bytes:
    place, comment = _comment(data, _WORDS + digest(data).encode())
    return data[:place] + comment + data[place:]


def _matches(data: bytes, checksum: bytes) -> bool:
    return any(
        digest(form.replace(_comment(form, _WORDS + checksum)[1], b"", 1)) == checksum.decode()
        for form in (data, data.replace(b"\r\n", b"\n"))
    )


def _is_our_data(data: bytes) -> bool:
    try:
        text = data.decode()
        for shape in (rows for header, rows in _CSV.items() if re.match(header + r"\r?\n", text)):
            header, *rows = csv.reader(StringIO(text, newline=""))
            return all(len(row) == len(header) and re.fullmatch(shape, ",".join(row), re.S) for row in rows)
        match json.loads(text):
            case {"format": "stass-certificate", "results": list()}:
                return True
            case {"properties": list(), "measures": [{"undefined_where": _, "results": list()}, *_]}:
                return True
    except (ValueError, csv.Error, RecursionError):
        pass
    return False


def require_replaceable(path: Path, new: bytes | None = None) -> None:
    """Refuse a file that would be a loss. Without `new`, one that may prove to be the same is let by."""
    if not path.is_file() or not (size := path.stat().st_size):
        return
    old = path.read_bytes() if size <= MAX_SIZE else b""
    if found := re.search(_WORDS + rb"([0-9a-f]{16})", old):
        if _matches(old, found[1]):
            return
        cause = "has been changed since stass wrote it"
    elif old.startswith(_LATEX) or _TABLE.match(old):
        if new is None or digest(new) == digest(old):
            return
        cause = "differs from the new result, and has no checksum to show that nobody has edited it"
    elif _is_our_data(old):
        return
    else:
        cause = "exists, and is not known to be as stass wrote it"
    raise InputError(f"{path} {cause}. {ADVICE}")


def is_input(path: Path, source: str | os.PathLike[str]) -> bool:
    """Whether writing to the path would destroy the file being read, where - is standard input."""
    return path.is_file() and os.path.samestat(path.stat(), os.stat(0 if source == "-" else source))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path, which replaces the file only if the block succeeds."""
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
        yield path
        return
    target = path.resolve()
    # Not in a temporary folder: on Windows, a file moved out of one can be read by its owner alone.
    scratch = target.with_name(f".stass-{os.urandom(8).hex()}")
    try:
        yield scratch
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        os.replace(scratch, target)
    finally:
        scratch.unlink(missing_ok=True)


def write_file(path: Path, content: str | bytes, force: bool = False) -> None:
    data = content.encode() if isinstance(content, str) else content
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    if not force:
        require_replaceable(path, data)
    with replacing(path) as scratch:
        scratch.write_bytes(_with_checksum(data))
