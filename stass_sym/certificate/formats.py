"""The certificate format: which keys each kind of object has, and how an older version becomes this one."""

from __future__ import annotations

import json
from typing import Any

from ..errors import InputError

FORMAT, VERSION = "stass-certificate", 2

# The keys of each kind of object and their types. Those that may be None may be left out.
FILE: dict[str, Any] = {
    "format": str,
    "version": int,
    "measure": dict | None,
    "over": str,
    "assume": str | None,
}
FILE |= {"results": list, "terms": list, "steps": list}
MEASURE = {"formula": str, "params": list} | dict.fromkeys(("name", "notation", "undefined"), str | None)
# What a result is about: a property of the file's measure, a statement, or claims given as terms.
SUBJECTS: dict[str, dict[str, Any]] = {
    "property": {"property": str, "negated": bool | None},
    "statement": {"statement": str, "where": dict, "params": list, "notation": str | None},
    "claims": {"claims": list},
}
CLAIM = {"space": list, "conclusion": int, "hypotheses": list, "measures": dict}
CLAIM |= dict.fromkeys(("condition", "ranges", "given"), int)
PROOF = {"scope": str, "step": int, "assumed": int | None, "given": int | None, "witness": list | None}
_PROOFS = {"checked_by": str, "proofs": list}
_REFUTED = {"counterexample": dict, "negation": dict | None}
_EVIDENCE: dict[str, dict[str, Any]] = {
    "proved": {"scope": str, "vacuous": bool | None} | _PROOFS,
    "refuted": _REFUTED,
    "holds_if": _REFUTED | {"holds_if": str, "instance": dict} | _PROOFS,
    "holds_assuming": _REFUTED | {"holds_assuming": str} | _PROOFS,
    "unknown": {},
}


def fields(found: Any, types: dict[str, Any], what: str) -> dict[str, Any]:
    """An object with no key besides these, so that nothing is shown that is not checked."""
    if not isinstance(found, dict):
        raise InputError(f"{what} is not a JSON object")
    for key in found | types:
        if key not in types:
            raise InputError(f"{what} has the unexpected key {key!r:.40}")
        if not isinstance(found.get(key), types[key]):
            raise InputError(f"{what} lacks {key!r}, or has the wrong kind of value for it")
    return found


def valid_result(entry: Any) -> dict[str, Any]:
    kind = entry.get("verdict") if isinstance(entry, dict) else None
    if kind not in ("proved", "refuted", "unknown"):
        raise InputError("a result's verdict is not proved, refuted or unknown")
    if kind == "refuted":
        kind = next((key for key in ("holds_if", "holds_assuming") if key in entry), kind)
    subject = next((keys for key, keys in SUBJECTS.items() if key in entry), SUBJECTS["property"])
    return fields(entry, subject | {"verdict": str} | _EVIDENCE[kind], "a result")


def migrated_result(entry: Any) -> Any:
    """A result of version 1, as the claim that it made. Screening records share the shape.

    There a near miss bound images too, and `constant-baseline` was the approximate one.
    """
    if not isinstance(entry, dict):
        return entry
    entry = {"holds_assuming" if key == "holds_if" else key: value for key, value in entry.items()}
    if isinstance(id := entry.get("property"), str) and "".join(filter(str.isalnum, id.lower())) == (
        "constantbaseline"
    ):
        entry["property"] = "approximate-constant-baseline"
    if "negation" in entry:
        entry["negation"] = migrated_result(entry["negation"])
    if isinstance(entry.get("proofs"), list):
        entry["proofs"] = [
            {"assumed" if key == "given" else key: x for key, x in p.items()} if isinstance(p, dict) else p
            for p in entry["proofs"]
        ]
    return entry


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise InputError("an object has the same key twice")
    return found


def document_of(data: str | bytes) -> dict[str, Any]:
    """The contents of a file of any released version, in this one."""
    try:
        document = json.loads(data, object_pairs_hook=_once_each)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON, or is cut short ({error!s:.100})") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("it is not a certificate. `stass check MEASURE --save FILE` writes one")
    if (version := document.get("version")) not in (1, VERSION):
        raise InputError(
            f"it is in version {version!r:.20} of the format, and this stass_sym reads versions 1 to"
            f" {VERSION}. Use the release that wrote it"
        )
    if not fields(document, FILE, "the file")["results"]:
        raise InputError("it has no results")
    if version == 1:
        document["results"] = list(map(migrated_result, document["results"]))
    return document
