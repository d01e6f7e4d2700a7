"""Published measures on K classes, and the names that they go by."""

from __future__ import annotations

import json
import os
from functools import cache

from .catalogue import Entry, _key, meanings

FIELD = "many classes"


@cache
def entries() -> tuple[Entry, ...]:
    with open(os.path.join(os.path.dirname(__file__), "matrix_catalogue.json"), encoding="utf-8") as file:
        rows = json.load(file)["measures"]
    return tuple(Entry(**row | {"aliases": tuple(row.get("aliases", ()))}, field=FIELD) for row in rows)


def _spelt(name: str) -> str:
    """Macro-averaged is macro, and normalized is normalised."""
    return _key(name).replace("averaged", "").replace("average", "").replace("iz", "is")


@cache
def _index() -> dict[str, Entry]:
    return {_spelt(name): entry for entry in entries() for name in (entry.id, entry.name, *entry.aliases)}


def published(name: str, shared: bool = True) -> Entry | None:
    """Without `shared`, a name that a 2x2 measure has too is left to that."""
    found = _index().get(_spelt(name)) if len(name) <= 200 else None
    return found if shared or found is None or not meanings(name) else None


def search(text: str = "") -> list[Entry]:
    """The entries whose names or origin hold each word of the text."""
    words = list(map(_spelt, text.split()))
    return [
        entry
        for entry in entries()
        for names in [" ".join(map(_spelt, (entry.id, entry.name, *entry.aliases, entry.origin)))]
        if all(word in names for word in words)
    ]
