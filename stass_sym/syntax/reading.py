"""Reads formulas, conditions and statements, in plain text or LaTeX. Text is parsed, never evaluated."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError
from ..kernel.terms import TRUE, Term, var
from .building import Builder
from .notations import CELLS, TABLE, romanised
from .pasting import formula
from .source import Measures, Source, checked_bare


class Reading(NamedTuple):
    term: Term
    notation: str
    name: str | None  # from a leading `F_1 =`
    notes: tuple[str, ...]  # sentences for the echo


class Conditional(NamedTuple):
    conclusion: Term
    condition: Term  # TRUE if there is none


_EQUALS = r"(?::=|<-|:(?=\s)|(?<![<>=!~])(?<!\s\*)=(?![=>])|\\(?:coloneqq|triangleq|equiv)\b|[≡≜←])\s*&?"
_TITLE = r"""(?x)(?P<name>(?!.*\b(?i:if|where|with|when|whenever|begin|frac|sqrt)\b)
        (?:[^\W\d_]|[\\{])(?:[\w\\{}'.^\s~]|(?<=[\^{])[-+*]|(?<=\w\w)-|-(?=\w\w\w)|\*(?!\s*\w)|(?<=\w),(?=[^{}]*\})
            |(?:(?<=[A-Z]R)|(?<=\}))\s*[-+](?=\W*$))*?)
        \s*(?:[(\[][^()=<+]*(?:>[^()=<+]*)?[)\]])?\s*"""
_DRESSED = r"""(?:[-*•]\s+|\d{1,2}[.)]\s+)?(\*\*|"|)(.+?)\1"""  # an item of a list, in bold or quotes
_LONGEST_TITLE = 120
STATEMENT_NAMES = {name: var(name) for name in "kst"} | {"f": Term("call", TABLE)}


def _name(text: str) -> str | None:
    """The text as a measure's name, if it may be one."""
    text = " ".join(re.sub(r"\f+- ", "-", text).replace("&", " ").split())
    if len(text) <= _LONGEST_TITLE and (found := re.fullmatch(_TITLE, text)):
        name = re.sub(r"\s*([_^]|[-+]$)\s*", r"\1", re.sub(r"[{}\\]", "", romanised(found["name"])).strip())
        if any(w.lower() not in CELLS and w not in ("m", "n") for w in re.findall(r"[^\W\d]\w*", name)):
            return name
    return None


def title(text: str) -> tuple[str | None, int]:
    """The name before a leading equals sign, and where the formula starts."""
    equals = re.search(_EQUALS, text) if set(text) & set("=<:\\≡≜←") else None
    if equals and (before := text[: equals.start()].strip()):
        if name := _name(before):
            return name, equals.end()
        if len(before) <= _LONGEST_TITLE and (plain := re.fullmatch(_DRESSED, before)):
            names = [_name(x) for x in plain[2].split(", ")]  # Recall, sensitivity, hit rate
            if all(name and name[1:] for name in names):
                return names[0], equals.end()
    return None, 0


def read(
    text: str, notation: str | None = None, parameters: Iterable[str] = (), measures: Measures | None = None
) -> Reading:
    """A measure's formula as a term in M, N, m, n and the parameters, exactly as typed."""
    name, start = title(checked_bare(text))
    source = Source(text, parameters, measures, start)
    if "=" in source.plain[start:]:
        from .chains import read_chain

        term, naming = read_chain(source, notation, lambda side: bool(_name(side)))
    else:
        (term,), naming = source.read(notation, [source.body], formula)
    return Reading(term, naming.notation, name, tuple(source.remarks(naming)))


def read_condition(
    text: str, notation: str | None = None, parameters: Iterable[str] = (), measures: Measures | None = None
) -> Term:
    """A condition such as `fp > 0, M >= N`. The cells' usual names and M, N serve in any notation."""
    source = Source(text, parameters, measures)
    (term,), _ = source.read(notation, [source.body], Builder.condition, source.condition_names(notation))
    return term


def _statement(source: Source, notation: str | None) -> tuple[Conditional, str]:
    for part in (source.body, *source.named.values()):
        for i, (token, after) in enumerate(pairwise(part)):
            if token == "f" and after.type == "OPEN" and after != "|":
                part[i] = token.update("FUNCTION")
    extra = STATEMENT_NAMES | source.condition_names(notation)
    terms, naming = source.read(notation, source.claim(), Builder.condition, extra)
    if naming.notation == "abcd-fn" and any(t == "f" and t.type == "FUNCTION" for t in source.body):
        raise InputError("In abcd-fn the order of f's arguments is unclear. Write f(tp, fp, fn, tn).")
    return Conditional(terms[0], terms[1] if len(terms) > 1 else TRUE), naming.notation


def read_statement(text: str, notation: str | None = None, parameters: Iterable[str] = ()) -> Conditional:
    """A claim about f, such as `f(tp+1, fp, fn-1, tn) > f if fp > 0`, in which k, s and t are variables."""
    return _statement(Source(text, parameters), notation)[0]


def statement_notation(text: str, notation: str | None, parameters: Iterable[str], measures: Measures) -> str:
    """The notation in which a claim about f and other measures is read."""
    return _statement(Source(text, parameters, measures), notation)[1]
