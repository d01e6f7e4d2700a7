"""Published measures, one entry a function, and the names that they go by."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ..errors import InputError


class Entry(NamedTuple):
    id: str
    name: str
    formula: str
    field: str
    origin: str
    aliases: tuple[str, ...] = ()
    notation: str = "confusion"
    params: tuple[str, ...] = ()  # the declared ranges of a family
    distance: bool = False  # lower means more alike
    paper: bool = False  # one of the 30 of Naish's paper and Szczęch and Susmaga's slides

    def mentions(self, text: str, spelt: Callable[[str], str]) -> bool:
        """Whether its names or origin hold each word of the text, once both are so spelt."""
        names = " ".join(map(spelt, (self.id, self.name, *self.aliases, self.origin)))
        return all(spelt(word) in names for word in text.split())

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"aliases": list(self.aliases), "params": list(self.params)}


def entries_in(name: str, **shared: Any) -> tuple[Entry, ...]:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        rows = json.load(file)["measures"]
    lists = ("aliases", "params")
    return tuple(Entry(**row | {key: tuple(row.get(key, ())) for key in lists}, **shared) for row in rows)


@cache
def entries() -> tuple[Entry, ...]:
    return entries_in("catalogue.json")


@lru_cache(64)
def _key(name: str) -> str:
    """A name without its letter case, accents, possessives, spaces and punctuation.

    Signs stay, so that f², f1' and m=1 are not the measures F2, F1 and M1.
    """
    name = re.sub(r"[³¹⁰⁴-⁹]", r"^\g<0>", re.sub(r"²|\^2|\^\{2\}", "squared", name))
    name = unicodedata.normalize("NFKD", name).casefold().replace("*", "star").replace("+", "plus")
    name = re.sub(r"[-−]\s*$", "minus", name)
    return re.sub(r"['’]s\b|['’](?=\s*\w)|[-‐–—−\s_.,;:&(){}\u0300-\u036f]", "", name)


@cache
def _index() -> dict[str, list[Entry]]:
    index: dict[str, list[Entry]] = {}
    for entry in entries():
        for key in dict.fromkeys(map(_key, (entry.id, entry.name, *entry.aliases))):
            index.setdefault(key, []).append(entry)
    return index


def meanings(name: str) -> list[Entry]:
    """Every entry that goes by this name."""
    return _index().get(_key(name), [])


def suggestions(name: str) -> list[str]:
    """The ids of entries with a similar name."""
    key, index = _key(name)[:80], _index()
    close = get_close_matches(key, index, 4, 0.75) + [k for k in index if len(key) > 3 and k.startswith(key)]
    return list(dict.fromkeys(entry.id for k in close for entry in index[k]))[:6]


def miss(name: str) -> str:
    """What to tell someone who asks for a name that is not here."""
    close = suggestions(name)
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    return f"no measure is called {name[:80]!r}.{hint} `stass list` shows them all."


def lookup(name: str) -> Entry:
    found = meanings(name)
    if not found:
        raise InputError(miss(name))
    if len(found) > 1:
        choices = "".join(f"\n  {entry.id} = {entry.formula}  ({entry.field})" for entry in found)
        raise InputError(f"{name} means different formulas to different authors. Say which:{choices}")
    return found[0]


def search(text: str = "", field: str | None = None) -> list[Entry]:
    """The entries of a field whose names or origin hold each word of the text, exact names first."""
    fields = dict.fromkeys(entry.field for entry in entries())
    chosen = [f for f in fields if _key(field or "").replace("z", "s") in _key(f)]
    if not chosen:
        raise InputError(f"unknown field {field!r}: choose from {', '.join(fields)}")
    found = [entry for entry in entries() if entry.field in chosen and entry.mentions(text, _key)]
    exact = meanings(text)
    return sorted(found, key=lambda entry: entry not in exact)
