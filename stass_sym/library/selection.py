"""The properties that a user asks for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from difflib import get_close_matches

from ..errors import InputError
from ..logic.statements import Property
from .axioms import NAMED, SETS
from .custom import define, from_text, is_title
from .measure import Measure
from .properties import lookup

Asked = str | Property | Callable
_NAMES_ONLY = re.compile(r"[\w\s,'’′-]*")  # anything else is a statement


def _key(name: str) -> str:
    """Without case or accents, so that Gösgens and O3' can be typed as they are printed."""
    letters = unicodedata.normalize("NFKD", re.sub("['’′]", " prime", name.lower()))
    return "-".join(re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c))))


def resolve(text: str, measure: Measure | None = None) -> Property:
    """The property with this id, or the one that this line states. It undoes `source`."""
    if _NAMES_ONLY.fullmatch(unicodedata.normalize("NFC", text)):
        return NAMED.get(_key(text)) or lookup(text, NAMED)
    return from_text(text, measure)


def source(definition: Property) -> str:
    """Text from which `resolve` builds the property again."""
    if definition.id in NAMED:
        return definition.id
    if definition.id == definition.words or not is_title(definition.id):
        return definition.words
    return f"{definition.id}: {definition.words}"


def named_set(name: str) -> tuple[Property, ...]:
    if (key := _key(str(name))) == "classes":
        raise InputError(
            "The set classes is for measures on K classes, such as macro(f1) with --classes all."
        )
    if key not in SETS:
        close = get_close_matches(key, SETS, 1, cutoff=0.5)
        hint = f"Did you mean {close[0]}?" if close else f"The sets are {', '.join(SETS)}."
        raise InputError(f"There is no set of properties called {str(name)[:60]!r}. {hint}")
    return SETS[key]


def _meant(asked: Asked, measure: Measure | None) -> Iterable[Property]:
    if not isinstance(asked, str):
        return [asked if isinstance(asked, Property) else define(asked)]
    if not _NAMES_ONLY.fullmatch(asked):
        return [resolve(asked, measure)]
    return [p for name in asked.split(",") for p in SETS.get(_key(name)) or [resolve(name.strip())]]


def select(
    properties: Iterable[Asked] | Asked | None, sets: Iterable[str] | str, measure: Measure | None
) -> list[Property]:
    """Each once, in the order asked for, the sets last. With none asked for, the core properties."""
    several = isinstance(properties, Iterable) and not isinstance(properties, str | Property)
    asked = () if properties is None else properties if several else [properties]
    chosen = [p for one in asked for p in _meant(one, measure)]  # type: ignore[union-attr, arg-type]
    for names in [sets] if isinstance(sets, str) else sets or ():
        chosen += [p for name in str(names).split(",") for p in named_set(name)]
    found: dict[str, Property] = {}
    for definition in chosen or SETS["core"]:
        if found.setdefault(definition.id, definition) != definition:
            raise InputError(f"Two different properties are called {definition.id}. Rename one of them.")
    return list(found.values())


def properties(*asked: Asked, sets: Iterable[str] | str = ()) -> list[Property]:
    """Properties by id or by set, each with its `id` and `words`. With none asked for, the core ones."""
    return select(asked, sets, None)
