"""A screen's records as stored: one JSON object a line, each marked with its format and its options."""

from __future__ import annotations

import json
import re
from hashlib import sha256
from typing import Any

from ...certificate.formats import migrated_result
from ...kernel.terms import Term
from ...library.selection import source

Record = dict[str, Any]
VERSION = 2
MAX_RECORD = 10**7  # bytes
_OPENING = b'{"line": '
# The kernel that wrote version 1 could prove false claims about formulas with these functions.
_UNSOUND = re.compile(r"\b(asin|acos|atan|xlogy)\(")


def _structure(x: Any) -> str:
    """As `repr`, but with each term as its tree, so that no change in printing changes a digest."""
    if isinstance(x, Term):
        return f"{x.op}({', '.join(map(_structure, x.args))})" if x.value is None else str(x.value)
    if not isinstance(x, tuple | list):
        return repr(x)
    if fields := getattr(x, "_fields", ()):
        return f"{type(x).__name__}({', '.join(f'{key}={_structure(getattr(x, key))}' for key in fields)})"
    inside = ", ".join(map(_structure, x))
    return f"[{inside}]" if isinstance(x, list) else f"({inside}{',' * (len(x) == 1)})"


def runs(options: Any, thorough: bool) -> list[str]:
    """The mark of a screen with these options, in this version and then in each earlier one."""
    text = _structure(list(options._replace(properties=list(map(source, options.properties)))))
    # Version 1 took its digest of the statements themselves, as they then printed.
    first = re.sub(
        r", within=domain\([^)]*\), names=\('f', 'g'\)|@(?=f\()|approximate-(?=constant)",
        "",
        _structure(options),
    )
    marks = ((VERSION, text), (1, first))
    return [f"{v}-{sha256(x.encode()).hexdigest()[:8]}" + "-thorough" * thorough for v, x in marks]


def judged(record: Record) -> Record:
    """With whether it passes, which a proof with no instance does not."""
    if "results" not in record:
        return record
    results = record["results"]
    if vacuous := [r["property"] for r in results if r.get("vacuous") or r.get("instance_found") is False]:
        kept = {key: value for key, value in record.items() if key not in ("sketch", "group")}
        return kept | {"passed": False, "vacuous": vacuous}
    return record | {"passed": all(result["verdict"] == "proved" for result in results)}


def encoded(record: Record) -> bytes:
    return json.dumps(record).encode() + b"\n"


def decoded(written: bytes) -> Record:
    """What a line says, in the terms of this version. Empty unless the line is a screen's record."""
    try:
        record = json.loads(written) if written.startswith(_OPENING) else {}
        if record["run"].startswith("1-") and "results" in record:
            record["results"] = list(map(migrated_result, record["results"]))
        return judged(record)
    except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
        return {}


def needs_proving_again(record: Record) -> bool:
    return record["run"].startswith("1-") and _UNSOUND.search(record.get("formula", "")) is not None
