"""Measures by name inside a formula, a condition or a statement."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..errors import InputError
from ..kernel.terms import PI, Term, substitute
from ..logic.parameters import Declaration, declarations, names_of
from ..logic.tables import P
from ..syntax import cells, reading
from ..syntax.faults import UnknownName, either
from ..syntax.limits import MAX_LENGTH
from ..syntax.literal import is_stored
from ..syntax.lookup import Lookup, as_identifier, may_name_a_measure
from ..syntax.markup import bare
from ..syntax.naming import key, owners
from ..syntax.notations import romanised
from ..syntax.pasting import check_text
from ..syntax.printing import to_text
from ..syntax.source import Source, checked_bare
from ..syntax.tidying import tidied
from . import catalogue

MAX_NAME = 200  # longer text is not looked for in the catalogue
# c - 1, c(1) and c are faulty formulas, not the measures c1 and C.
_IN_LETTERS = re.compile(r"[a-z]|(?:[^\W\d_]|\d+)(?:[-\s().,;:&]+(?:[^\W\d_]|\d+|$))+")
# Catalogue entries and members of a family are asked for again and again.
reread = lru_cache(512)(reading.read)


class Named(NamedTuple):
    """What a name stands for."""

    term: Term
    declared: list[Declaration]  # its free parameters


class Found(NamedTuple):
    """The measures that a text names."""

    measures: dict[str, Term]
    declared: list[Declaration]  # the text's own parameters, then those that its families bring
    notes: tuple[str, ...]
    has_cells: bool  # whether any word belongs to a notation


class Formula(NamedTuple):
    """A formula's text with any measures written out, and how the user's own text was read."""

    text: str
    notation: str
    declared: list[Declaration]
    typed: reading.Reading


def ids(name: str) -> list[str]:
    return [entry.id for entry in catalogue.meanings(name)]


def is_published(name: str) -> bool:
    return may_name_a_measure(name) and bool(ids(name))


def with_suggestions(error: InputError) -> InputError:
    """The error, with the measures whose names are like the one that is unknown."""
    if not isinstance(error, UnknownName) or len(error.name) < 3 or not str(error).startswith("Unknown"):
        return error
    close = [name for name in map(as_identifier, catalogue.suggestions(error.name)) if name != error.name]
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


def _published(entry: catalogue.Entry) -> Named:
    declared = declarations(entry.params)
    return Named(reread(entry.formula, entry.notation, names_of(declared)).term, declared)


def _find(
    source: Source,
    notation: str | None,
    given: list[Declaration],
    where: Mapping[str, Named],
    extra: Mapping[str, Term] | None = None,
) -> Found:
    words, lookup = set(map(key, source.words)), Lookup(source, ids, notation, extra)
    used = {name: named for name, named in where.items() if key(name) in words}
    notes = [f"{word} is read as a product, not as the measure of that name." for word in lookup.products]
    for word in lookup.found:
        entry = catalogue.lookup(word)
        used[word] = _published(entry)
        title = "" if entry.id == word else f"{entry.id}: "
        notes.append(f"{word} is {title}{to_text(used[word].term)}.")
    declared = given + inherited(given, {name: named.declared for name, named in used.items()})
    measures = {name: named.term for name, named in used.items()}
    return Found(measures, declared, tuple(notes), bool(lookup.others or lookup.products))


def in_formula(
    text: str, notation: str | None, given: list[Declaration], where: Mapping[str, Named] | None = None
) -> Found:
    """The measures in a formula: those of `where`, which shadow any other name, then the catalogue's."""
    terms = {name: named.term for name, named in (where or {}).items()}
    source = Source(text, names_of(given), terms, reading.title(checked_bare(text))[1], is_published)
    return _find(source, notation, given, where or {})


def _as_text(term: Term, notation: str, own: Iterable[str]) -> tuple[str, str]:
    """The term as text, and the notation, in which none of these names may stand for a cell."""
    text = to_text(term, notation := cells.named(term, notation, {})[1])
    blank = to_text(substitute(term, dict.fromkeys(term.free - set(P), PI)), notation)
    if hidden := set(map(key, re.findall(r"\w+", blank))).intersection(map(key, own)):
        raise InputError(
            f"{min(hidden)} names a cell in the formula of a measure here. Give yours another name."
        )
    return text, notation


def written_out(typed: reading.Reading, declared: list[Declaration]) -> Formula:
    """The term as text that can be read with no catalogue. It is read back, so that the two are one."""
    declared = [d for d in declared if d.variables <= typed.term.free]
    text, notation = _as_text(
        typed.term, "naish" if typed.notation == "naish" else "confusion", names_of(declared)
    )
    try:
        term = reread(text, notation, names_of(declared)).term
    except InputError as error:
        raise InputError(f"With its measures written out: {str(error).splitlines()[0]}") from None
    return Formula(text, notation, declared, typed._replace(term=term))


def expanded(text: str, notation: str | None, found: Found) -> Formula:
    typed = reading.read(text, notation, names_of(found.declared), found.measures)
    shown = typed.notation if notation or found.has_cells else "confusion"
    return written_out(typed._replace(notation=shown, notes=(*found.notes, *typed.notes)), found.declared)


def _with_names(
    text: str, word: str, notation: str | None, given: list[Declaration], error: InputError
) -> Formula:
    """The reading of a text that is neither a name nor a formula in cells alone."""
    is_like_a_name = re.fullmatch(r"[^\W\d_]{2}[\w'’]*(?:(?:-| +)[\w'’]+)*", word)
    if is_like_a_name and isinstance(error, UnknownName):  # gini-simpson is not gini minus simpson
        advice = "For arithmetic on measures, write * or put spaces around -."
        advice = advice if is_published(error.name) else f"Nor is it a formula. {error}"
        raise InputError(f"{catalogue.miss(word)}\n{advice}")
    try:
        if (found := in_formula(text, notation, given)).measures:
            return expanded(text, notation, found)
    except InputError as later:
        error = later
    raise with_suggestions(error)


def _against_its_title(text: str, typed: reading.Reading, notation: str | None) -> tuple[str, ...]:
    """A note if the title names another measure. A formula that is that one but for brackets is refused."""
    entries = catalogue.meanings(typed.name) if typed.name and typed.name[1:] else []
    if len(entries) != 1 or entries[0].params or not typed.term.free <= set(P) or is_stored():
        return ()
    from ..syntax.chains import are_different, extends

    published = _published(entries[0]).term
    if not (are_different(typed.term, published) and are_different(typed.term, 100 * published)):
        return ()
    above, *rest = text[reading.title(bare(text))[1] :].strip().split("/")
    forms = ("({})/({})", "({})/{}", "{}/({})") if len(rest) == 1 else ()
    for mended in (form.format(above.strip(), rest[0].strip()) for form in forms):
        try:
            is_lost = extends(reading.read(mended, notation).term, published)
        except InputError:
            continue
        if is_lost:
            raise InputError(
                f"Brackets may have been lost: {typed.name} is {mended}. Write that, or leave the name out."
            )
    return (f"This is not the catalogue's {entries[0].id}, which is {to_text(published)}.",)


def formula_or_name(text: str, notation: str | None, given: list[Declaration]) -> Formula | catalogue.Entry:
    """A formula in cells wins over a name, but `op` or `Specificity (TNR)` is not taken for a product.

    A name wins over a formula in names, so that jaccard-m is one measure.
    """
    text = tidied(text) if len(text) <= MAX_LENGTH else text
    word, names = bare(text).strip() if len(text) <= MAX_NAME else "", names_of(given)
    spellings = [name.casefold() for e in catalogue.meanings(word) for name in (e.id, e.name, *e.aliases)]
    if len(word) > 1 and word not in names and spellings and (word.isalnum() or word.casefold() in spellings):
        return catalogue.lookup(word)
    check_text(text)
    try:
        typed = reading.read(text, notation, names)
    except InputError as error:
        if _IN_LETTERS.fullmatch(word) and not (len(word) == 1 and isinstance(error, UnknownName)):
            raise
        if catalogue.meanings(plain := romanised(word)) and plain[0].isalnum():
            return catalogue.lookup(plain)
        try:
            return _with_names(text, word, notation, given, error)
        except InputError as last:
            raise last from None
    notes: tuple[str, ...] = ()
    if len(word) == 1 and (entries := catalogue.meanings(word)) and word in entries[0].aliases:
        notes = (f"{word} is read as a formula; the measure of that name is {entries[0].id}",)
    elif any(is_published(x) and not owners(key(x)) for x in set(re.findall(r"[A-Za-z]\w+", text))):
        notes = in_formula(text, notation, given).notes
    notes = (*typed.notes, *notes, *_against_its_title(text, typed, notation))
    return Formula(text, typed.notation, given, typed._replace(notes=notes))


def _in_condition(
    text: str, notation: str | None, parameters: Iterable[str], extra: Mapping[str, Term], error: InputError
) -> Found:
    """The measures in a condition that cannot be read without any. It has no parameters of its own."""
    given = declarations(list(parameters))
    source = Source(text, names_of(given), is_measure=is_published)
    found = _find(source, notation, given, {}, {**extra, **source.condition_names(notation)})
    if not found.measures:
        raise with_suggestions(error) from None
    if others := found.declared[len(given) :]:
        raise InputError(
            f"A family here needs a value for {others[0].names[0]}. Write it out, or use `stass prove`."
        ) from None
    return found


def condition(text: str, notation: str | None = None, parameters: Iterable[str] = ()) -> Term:
    """A condition on a table, such as `fp > 0, mcc >= 1/2`."""
    try:
        return reading.read_condition(text, notation, parameters)
    except InputError as error:
        found = _in_condition(text, notation, parameters, {}, error)
    try:
        return reading.read_condition(text, notation, parameters, found.measures)
    except InputError as error:
        raise with_suggestions(error) from None


def statement(text: str, notation: str | None, parameters: Iterable[str]) -> tuple[reading.Conditional, str]:
    """A claim about f, and its text with each measure defined, so that it reads with no catalogue."""
    try:
        return reading.read_statement(text, notation, parameters), text
    except InputError as error:
        found = _in_condition(text, notation, parameters, reading.STATEMENT_NAMES, error)
    try:
        written_in = reading.statement_notation(text, notation, parameters, found.measures)
    except InputError as error:
        raise with_suggestions(error) from None
    defined = Source(text, parameters, found.measures).named
    written_in, own = written_in if found.has_cells else "confusion", [*parameters, *defined]
    definitions = ", ".join(
        f"{name} = {_as_text(term, written_in, own)[0]}" for name, term in found.measures.items()
    )
    link = "," if defined else " where"
    text = f"{text.rstrip(' .,;')}{link} {definitions}"
    return reading.read_statement(text, notation, parameters), text
