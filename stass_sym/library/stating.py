"""Statements on named measures and free tables, from text to a property that the engine can decide."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel.terms import (
    TRUE,
    UNDEFINED,
    Term,
    all_of,
    apply,
    conjuncts,
    defined,
    negation,
    substitute,
    subterms,
)
from ..logic.parameters import Declaration, Params, declarations, names_of, overriding, settled
from ..logic.spaces import cells_of, tables
from ..logic.statements import Property, Statement, call, called, comparisons, has_value
from ..logic.tables import P, Table
from ..syntax.functions import SPELLINGS, sign
from ..syntax.limits import Limits
from ..syntax.lookup import Lookup
from ..syntax.naming import key, owners
from ..syntax.notations import NOTATIONS, RATES, notation_named, parameter
from ..syntax.printing import to_text
from ..syntax.source import checked_bare
from ..syntax.statements import TABLES, Parsed, TheoremSource, is_measure, measure_variable
from ..syntax.tokens import WORD, word_key
from . import catalogue
from .custom import table_with
from .measure import Measure, with_own
from .named import Named, expanded, ids, in_formula, inherited, is_published, with_suggestions

Where = Mapping[str, Any] | Iterable[str] | str | None
MAX_WHERE = 100  # names


class Stated(NamedTuple):
    definition: Property  # id and words are the statement's text, with white space tidied
    measures: dict[str, Measure]  # each name that it calls, in the order of its statements' `names`
    ranges: Term  # on all parameters, including those in the statement alone
    params: tuple[str, ...]  # the declarations, as text
    notes: tuple[str, ...]  # sentences for the echo, besides the measures' formulas
    notation: str | None


def sources_of(where: Where) -> dict[str, Any]:
    """What each `where` name is given as."""
    if isinstance(where, Mapping):
        pairs = list(where.items())
    elif where is None or isinstance(where, Iterable):
        pairs = []
        for text in [where] if isinstance(where, str) else where or ():
            name, equals, formula = str(text).partition("=")
            if not (isinstance(text, str) and equals and name.strip()):
                raise InputError(f'Name a measure as in "g=tp/(tp+fp)", not {str(text)[:60]!r}.')
            pairs.append((name, formula.strip()))
    else:
        raise InputError(
            f'where maps names to measures, as in {{"g": "tp/(tp+fp)"}}, not {type(where).__name__}.'
        )
    if len(pairs) > MAX_WHERE:
        raise InputError(f"{len(pairs)} measures are named, past the limit of {MAX_WHERE}.")
    sources: dict[str, Any] = {}
    for typed, source in pairs:
        try:
            name = parameter(str(typed)).value[1:]
        except InputError:
            advice = "Use letters, digits and _, such as my_f1."
            raise InputError(f"{str(typed)[:60]!r} cannot name a measure. {advice}") from None
        if key(name) in map(key, sources):
            raise InputError(f"{name} is given two formulas, since _ does not tell names apart. Keep one.")
        sources[name] = source
    return sources


def _words(text: str) -> set[str]:
    return {key(word_key(word)) for word in WORD.findall(checked_bare(text))}


def _rate(word: str) -> Term | None:
    """A rate is a measure here, so that it serves in any notation, and its values are shown."""
    name = key(word)
    is_rate = name.lower() in RATES or name == "FOR"
    if name in ("supp", "support", "conf", "confidence"):
        return NOTATIONS["probability"].meaning(name)
    return NOTATIONS["confusion"].meaning(name) if is_rate else None


def _declared(measure: Measure) -> list[Declaration]:
    return declarations(measure.to_dict()["params"])


def _with_intervals(params: Params) -> Params:
    """A pair such as [0, None] is an open interval."""
    if not isinstance(params, Mapping):
        return params
    as_text = dict(params)
    for name, value in params.items():
        if isinstance(value, list | tuple):
            if len(value) != 2:
                raise InputError(f"The range of {name} has two ends, as in (0, 1) or (0, None).")
            as_text[name] = (
                f"({'-inf' if value[0] is None else value[0]}, {'inf' if value[1] is None else value[1]})"
            )
    return as_text


class _Reader:
    def __init__(self, text: str, given: list[Declaration], notation: str | None, undefined: Any) -> None:
        self.text, self.given, self.notation, self.undefined = text, given, notation, undefined
        self.measures: dict[str, Measure] = {}

    def measure(self, source: Any, notation: str | None, declared: list[Declaration]) -> Measure:
        """The measure, with those of the declarations that bear on it. The statement keeps those that tie."""
        declared = [d for d in declared if len(d.names) == 1 or d not in self.given]
        return with_own(source, notation, declared, self.undefined)[0]

    def redeclared(self, measure: Measure) -> Measure:
        """A measure keeps its fixed values, and any value of its own for gaps."""
        own = [d for d in self.given if len(d.names) == 1 and d.variables <= set(measure.parameters)]
        params = [] if set(own) <= set(measure.declared) else [d.text for d in own]
        undefined = self.undefined if measure.to_dict()["undefined"] is None else None
        return Measure(measure, params=params, undefined=undefined)

    def formula(self, text: str) -> Measure:
        """A formula, which may name the measures that came before it."""
        words = _words(text)
        where = {name: Named(f.term, f.declared) for name, f in self.measures.items() if key(name) in words}
        if not where or ("-" in text and text.strip() in ids(text)):
            return self.measure(text, self.notation, self.given)
        formula = expanded(text, self.notation, in_formula(text, self.notation, self.given, where))
        return self.measure(formula.text, formula.notation, formula.declared)

    def define(self, name: str, source: Any) -> None:
        try:
            if isinstance(source, Measure):
                self.measures[name] = self.redeclared(source)
            elif isinstance(source, str):
                self.measures[name] = self.formula(source)
            else:
                self.measures[name] = self.measure(source, self.notation, self.given)
        except InputError as error:
            raise InputError(f"In the formula of {name}: {error}") from None

    def source(self, declared: list[Declaration], looking: bool = False) -> TheoremSource:
        variables = {name: measure_variable(name) for name in self.measures}
        is_known = is_published if looking else lambda _: False
        return TheoremSource(self.text, names_of(declared), variables, is_measure=is_known)

    def look_up(self) -> None:
        """Add the rates and the catalogue's measures that the statement names."""
        source = self.source(self.given, looking=True)
        own = source.own(None)
        for word in source.words:
            if key(word) not in own and (rate := _rate(word)) is not None:
                own[key(word)] = UNDEFINED
                self.measures[word] = Measure(rate, "confusion", undefined=self.undefined, name=word)
        source = self.source(self.given, looking=True)
        for word in Lookup(source, ids, self.notation, source.extra(self.notation)).found:
            if key(word) not in map(key, self.measures):
                self.measures[word] = self.measure(catalogue.lookup(word), None, self.given)

    def read(self, sources: dict[str, Any]) -> tuple[Parsed, dict[str, Measure], list[Declaration]]:
        """The text, the measures that it mentions, and all the parameters."""
        for name, source in sources.items():
            self.define(name, source)
        self.look_up()
        words = set(map(key, self.source(self.given).words))
        mentioned = {name: measure for name, measure in self.measures.items() if key(name) in words}
        declared = self.given + inherited(self.given, {name: f.declared for name, f in mentioned.items()})
        try:
            return self.source(declared).theorem(self.notation), mentioned, declared
        except InputError as error:
            raise with_suggestions(error) from None


class _Lowering:
    """Turns the reader's tables into the space's, and its `at` into calls and cells."""

    def __init__(self, names: tuple[str, ...], values: Mapping[Term, Term]) -> None:
        self.space = tables(*names) if names[1:] else tables("A")
        self.tables = {TABLES[name]: self.space.tables[name if names[1:] else "A"] for name in names or "A"}
        self.cells = {self.tables[TABLES[name]]: cells_of(name) for name in names if names[1:]}
        self.done = dict(values)
        self.uncalled: list[Table] = []  # the tables of which only cells are taken

    def table(self, term: Term) -> Table:
        if term.op == "cells":
            cells = tuple(map(self.term, term.args))
            table = Table.of_cells(*cells) if self.cells else table_with(*cells)
            self.cells.update({table: cells} if self.cells else {})
            return table
        linear = self.term(term)
        return Table(*(substitute(linear, {v: t[i] for v, t in self.tables.items()}) for i in range(4)))

    def term(self, term: Term) -> Term:
        if term not in self.done:
            self.done[term] = self.lowered(term) if term.args else term
        return self.done[term]

    def lowered(self, term: Term) -> Term:
        if term.op == "at":
            what, table = term.args[0], self.table(term.args[1])
            if is_measure(what):
                return call(what.value[1:], table)
            self.uncalled.append(table)
            cells = zip(P.cells.values(), self.cells[table], strict=True) if table in self.cells else ()
            return substitute(what, dict(zip(P, table, strict=True)) | dict(cells))
        args = tuple(map(self.term, term.args))
        if term.op in ("==", "!=") and all(x.op == "if" and x.args[0].args[1:] for x in args):
            signed = tuple(x.args[0].args[0] for x in args)
            if tuple(map(sign, signed)) == args:
                return apply("same" if term.op == "==" else "differ", *signed)
        return Term(term.op, args)


def _written_out(term: Term, measures: Mapping[str, Measure]) -> Term:
    """With each measure's formula put in, which must keep within the limits on a formula."""
    calls = filter(called, subterms(term))
    term = substitute(term, {one: Table(*one.args).put_in(measures[called(one)].term) for one in calls})
    limits = Limits()
    for part in subterms(term):
        limits.admit(part)
    return term


def _statements(
    theorem: Parsed, measures: Mapping[str, Measure], values: Mapping[Term, Term]
) -> tuple[Statement, ...]:
    lowering = _Lowering(theorem.tables, values)
    *sides, condition = parts = [lowering.term(part) for part in (*theorem.sides, theorem.condition)]
    space, calls = lowering.space, [part for part in subterms(*parts) if called(part)]
    for part in parts:
        _written_out(part, measures)
    framed = {*space.tables.values(), *(Table(*one.args) for one in calls)}
    needs = [defined(comparison) for comparison in comparisons(*parts)]
    needs += [space.is_table(table) for table in lowering.uncalled if table not in framed]
    names = tuple(dict.fromkeys(map(called, calls)))
    statements = []
    # `a iff b` is split on a, so that each instance falls in one half and only both together are vacuous.
    for premise, conclusion in [sides, [*map(negation, sides)]] if sides[1:] else [(TRUE, sides[0])]:
        hypotheses = conjuncts(all_of(*needs, condition, premise))
        mentioned = set(subterms(conclusion, *hypotheses))
        hypotheses += tuple(has_value(one) for one in calls if one not in mentioned)
        statements.append(Statement(conclusion, hypotheses, space, names))
    return tuple(statements)


def _in_use(declared: list[Declaration], used: set[Term]) -> list[Declaration]:
    """The declarations of these parameters, and of any that are tied to them."""
    while more := {v for d in declared if d.variables & used for v in d.variables} - used:
        used = used | more
    return [d for d in declared if d.variables <= used]


def _declared_in(measures: Iterable[Measure]) -> set[Term]:
    return {v for f in measures for d in _declared(f) for v in d.variables}


def _notes(name: str, measure: Measure, declared: list[Declaration]) -> Iterator[str]:
    """Says the same of a name whether the catalogue or `where` gave it, unless the two differ."""
    if measure.name and key(measure.name.replace("-", "_")) != key(name):
        yield f"{name} is {measure.name}."
    if key(name) in map(key, names_of(declared)):
        yield f"{name} shadows the parameter of that name."
    elif name in TABLES:
        yield f"{name} shadows the table of that name."
    elif homes := owners(key(name)):
        usual = NOTATIONS[homes[0]].meaning(key(name))
        if usual is not None and to_text(usual) != to_text(measure.term):
            yield f"{name} shadows {to_text(usual)}, its meaning in the {homes[0]} notation."
    elif is_published(name) and measure.name not in ids(name):
        yield f"{name} shadows the catalogue's {' and '.join(ids(name))}."


def read_theorem(
    text: str, where: Where = None, params: Params = None, notation: str | None = None, undefined: Any = None
) -> Stated:
    """A statement such as `|kappa| <= |mcc|` or `f1(A+B) <= max(f1(A), f1(B))`.

    Reading the text again in the same notation, with the returned `measures` and `params`, gives the same
    claim whatever the catalogue then holds.
    """
    if notation is not None:
        notation_named(notation)
    given, sources = declarations(_with_intervals(params)), sources_of(where)
    reader = _Reader(text, given, notation, undefined)
    theorem, mentioned, declared = reader.read(sources)
    free = frozenset().union(*(part.free for part in (*theorem.sides, theorem.condition)))
    measures = {name: f for name, f in mentioned.items() if measure_variable(name) in free}
    in_use = _in_use(given, {*free, *_declared_in(reader.measures.values())})
    if idle := [d for d in given if d not in in_use]:
        raise InputError(f"{idle[0].text!r} declares a parameter that the statement and its measures lack.")
    declared = _in_use(declared, {*free, *_declared_in(measures.values())})
    values, ranges = settled(overriding(declared, []))
    statements = _statements(theorem, measures, values)
    measures = {name: measures[name] for name in statements[0].names}

    notes = [note for name, measure in measures.items() for note in _notes(name, measure, declared)]
    for v in dict.fromkeys(v for measure in measures.values() for v in measure.parameters):
        if (sharing := [name for name, f in measures.items() if v in f.parameters])[1:]:
            notes.append(f"{v.value[1:]} has one value in {' and '.join(sharing)}.")
    notes += [
        f"{name} is the function, not the given measure." for name in sources if name.lower() in SPELLINGS
    ]
    if theorem.tables in (("B",), ("C",)):
        notes.append(f"{theorem.tables[0]} is the only table, so the results call it A.")
    words = " ".join(text.split())
    definition = Property(words, words, statements)
    return Stated(
        definition, measures, ranges, tuple(d.text for d in declared), (*notes, *theorem.notes), notation
    )


def read_assumption(
    text: str, stated: Stated, where: Where = None, notation: str | None = None, undefined: Any = None
) -> Term:
    """A condition on every table of a statement, in which each name means what it does in the statement.

    `where`, `notation` and `undefined` are those with which the statement was read.
    """
    given, words = declarations(stated.params), _words(text)
    sources = sources_of(where)
    last = max((i for i, name in enumerate(sources, 1) if key(name) in words), default=0)
    sources = {name: stated.measures.get(name, source) for name, source in list(sources.items())[:last]}
    theorem, mentioned, declared = _Reader(text, given, notation, undefined).read(sources)
    if others := declared[len(given) :]:
        raise InputError(f"The assumption has a parameter {others[0].names[0]}, which the statement lacks.")
    if theorem.tables or theorem.sides[1:] or theorem.condition is not TRUE:
        raise InputError("An assumption is a condition on any one table, with no A, B, C, if or iff.")
    lowering = _Lowering((), settled(declared)[0])
    condition = lowering.term(theorem.sides[0])
    calls = [part for part in subterms(condition) if called(part)]
    if {*lowering.uncalled, *(one.args for one in calls)} - {P}:
        raise InputError("An assumption is a condition on any one table, and takes no measure at another.")
    return _written_out(condition, mentioned)
