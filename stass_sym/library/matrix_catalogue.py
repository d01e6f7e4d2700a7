"""Published measures on K classes, and the names that they go by."""

from __future__ import annotations

import json
import os
import re
from functools import cache

from .catalogue import Entry, _key, meanings

FIELD = "many classes"
_NAME = re.compile(
    r"(?=.{1,200}$)\w+(?:(?:[-‐–'’]|,? +)\w+)*"
)  # so that -accuracy and macro(-f1) are formulas


@cache
def entries() -> tuple[Entry, ...]:
    with open(os.path.join(os.path.dirname(__file__), "matrix_catalogue.json"), encoding="utf-8") as file:
        rows = json.load(file)["measures"]
    return tuple(Entry(**row | {"aliases": tuple(row.get("aliases", ()))}, field=FIELD) for row in rows)


def _spelt(name: str) -> str:
    """Macro-averaged is macro, normalized is normalised, and multiclass goes without saying."""
    return re.sub("averaged?|^multiclass", "", _key(name)).replace("iz", "is")


@cache
def _index() -> dict[str, Entry]:
    return {_spelt(name): entry for entry in entries() for name in (entry.id, entry.name, *entry.aliases)}


def published(name: str, shared: bool = True) -> Entry | None:
    """Without `shared`, a name that a 2x2 measure has too is left to that, unless it says macro."""
    found = _index().get(_spelt(name)) if _NAME.fullmatch(name) else None
    return found if shared or found is None or not meanings(name) or "macro" in name.lower() else None


def search(text: str = "") -> list[Entry]:
    """The entries whose names or origin hold each word of the text."""
    words = list(map(_spelt, text.split()))
    return [
        entry
        for entry in entries()
        for names in [" ".join(map(_spelt, (entry.id, entry.name, *entry.aliases, entry.origin)))]
        if all(word in names for word in words)
    ]
