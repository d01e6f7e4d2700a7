"""Measures by name inside a formula, a condition or a statement."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from ..errors import InputError
from ..kernel.terms import Term
from ..syntax import cells, reading
from ..syntax.faults import UnknownName, either
from ..syntax.lookup import Lookup, may_name_a_measure, spelt
from ..syntax.naming import key
from ..syntax.printing import to_text
from ..syntax.source import Source, checked_bare
from . import catalogue
from .parameters import Declaration, declarations, names_of


class Named(NamedTuple):
    """What a name stands for."""

    term: Term
    declared: list[Declaration]  # its free parameters


class Found(NamedTuple):
    """The measures that a text names."""

    measures: dict[str, Term]
    declared: list[Declaration]  # the text's own parameters, then those that its families bring
    notes: tuple[str, ...]


def ids(name: str) -> list[str]:
    return [entry.id for entry in catalogue.meanings(name)]


def is_published(name: str) -> bool:
    return may_name_a_measure(name) and bool(ids(name))


def with_suggestions(error: InputError) -> InputError:
    """The error, with the measures whose names are like the one that is unknown."""
    if not isinstance(error, UnknownName) or len(error.name) < 3 or not str(error).startswith("Unknown"):
        return error
    close = [name for name in map(spelt, catalogue.suggestions(error.name)) if name != error.name]
    if not close:
        return error
    longer = UnknownName(f"{error}\nFor a measure, did you mean {either(close)}?")
    longer.name, longer.suggestions = error.name, [*error.suggestions, *close]
    return longer


def inherited(given: list[Declaration], families: Mapping[str, list[Declaration]]) -> list[Declaration]:
    """The families' own declarations, for the parameters that `given` does not declare."""
    settled = {d.variables for d in given if len(d.names) == 1}
    found: list[Declaration] = []
    first: dict[frozenset[Term], tuple[str, set[Term]]] = {}
    for name, declared in families.items():
        for d in declared:
            bounds = {c for other in declared if other.variables == d.variables for c in other.conditions}
            if d.variables in settled or d in given:
                continue
            owner, its_bounds = first.setdefault(d.variables, (name, bounds))
            if its_bounds != bounds:
                raise InputError(
                    f"{owner} and {name} both have a parameter {d.names[0]}, with different ranges."
                    f' Give it one, as in --param "0<{d.names[0]}<1".'
                )
            found += [d] * (owner == name)
    return found


@cache
def _published(entry: catalogue.Entry) -> Named:
    declared = declarations(entry.params)
    return Named(reading.read(entry.formula, entry.notation, names_of(declared)).term, declared)


def find(
    text: str, notation: str | None, given: list[Declaration], where: Mapping[str, Named] | None = None
) -> Found:
    """The measures in a formula: those of `where`, which shadow any other name, then the catalogue's."""
    terms = {name: named.term for name, named in (where or {}).items()}
    start = reading.title(checked_bare(text))[1]
    source = Source(text, names_of(given), terms, start, is_published)
    words = set(map(key, source.words))
    used = {name: named for name, named in (where or {}).items() if key(name) in words}
    notes = []
    for word in Lookup(source, ids, notation).found:
        entry = catalogue.lookup(word)
        used[word] = _published(entry)
        notes.append(f"{word} is the catalogue's {entry.id}, {to_text(used[word].term)}.")
    declared = given + inherited(given, {name: named.declared for name, named in used.items()})
    return Found({name: named.term for name, named in used.items()}, declared, tuple(notes))


def written_out(term: Term) -> tuple[str, str]:
    """Text that needs no catalogue to be read, and its notation."""
    notation = cells.named(term, "confusion", {})[1]
    return to_text(term, notation), notation
