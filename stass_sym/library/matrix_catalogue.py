"""Published measures on K classes, and the names that they go by."""

from __future__ import annotations

import re
from functools import cache

from .catalogue import Entry, _key, entries_in, meanings

FIELD = "many classes"
# So that -accuracy and macro(-f1) are formulas.
_NAME = re.compile(r"(?=.{1,200}$)\w+(?:(?:[-‐–'’]|,? +)\w+)*")


@cache
def entries() -> tuple[Entry, ...]:
    return entries_in("matrix_catalogue.json", field=FIELD)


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
    return [entry for entry in entries() if entry.mentions(text, _spelt)]
