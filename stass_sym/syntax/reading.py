"""Reads formulas, conditions and statements, in plain text or LaTeX. Text is parsed, never evaluated."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from lark import Token

from ..errors import InputError
from ..kernel.terms import TRUE, UNDEFINED, M, N, Term, m, n, var
from .building import Builder
from .faults import UnknownName, fault
from .grammar import Node, parse, span
from .limits import MAX_DEPTH, MAX_DIGITS, MAX_LENGTH, MAX_POWER, MAX_SIZE
from .markup import bare
from .naming import Names, Naming, key, separated
from .notations import CELLS, NOTATIONS, TABLE, parameter, romanised
from .printing import to_text
from .tokens import tokens

__all__ = [
    "MAX_DEPTH",
    "MAX_DIGITS",
    "MAX_LENGTH",
    "MAX_POWER",
    "MAX_SIZE",
    "NOTATIONS",
    "Reading",
    "Statement",
    "UnknownName",
    "parameter",
    "read",
    "read_condition",
    "read_statement",
]


class Reading(NamedTuple):
    term: Term
    notation: str
    name: str | None  # from a leading `F_1 =`
    notes: tuple[str, ...]  # sentences for the echo


class Statement(NamedTuple):
    conclusion: Term
    condition: Term  # TRUE if there is none


_EQUALS = re.compile(r"(?::=|(?<![<>=!])=(?![=>])|\\(?:coloneqq|triangleq|equiv)\b|[≡≜])\s*&?")
_TITLE = re.compile(
    r"""(?P<name>(?!.*\b(?i:if|where|with|when|whenever|begin|frac|sqrt)\b)
        (?:[^\W\d_]|[\\{])(?:[\w\\{}'.^\s]|(?<=[\^{])[-+*]|(?<=\w\w)-|-(?=\w\w\w)|\*(?!\s*\w)|(?<=\w),(?=[^{}]*\}))*?)
        \s*(?:[(\[][^()=<+]*(?:>[^()=<+]*)?[)\]])?\s*""",
    re.VERBOSE,
)
_LONGEST_TITLE = 120


def _bare(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"Expected text, such as 'tp/(tp+fp)', but got {type(text).__name__}.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"The text has {len(text)} characters, past the size limit of {MAX_LENGTH}.")
    return bare(text)


def _title(text: str) -> tuple[str | None, int]:
    """The name before a leading equals sign, and where the formula starts."""
    if equals := _EQUALS.search(text):
        before = " ".join(text[: equals.start()].replace("&", " ").split())
        if len(before) <= _LONGEST_TITLE and (found := _TITLE.fullmatch(before)):
            name = re.sub(r"\s*([_^])\s*", r"\1", re.sub(r"[{}\\]", "", romanised(found["name"]))).strip()
            if any(w.lower() not in CELLS and w not in ("m", "n") for w in re.findall(r"[^\W\d]\w*", name)):
                return name, equals.end()
    return None, 0


def _outermost(stream: list[Token]) -> Iterator[tuple[int, Token]]:
    """The tokens outside all brackets, with their places."""
    depth = 0
    for i, token in enumerate(stream):
        depth += (token.type in ("OPEN", "BEGIN")) - (token.type in ("CLOSE", "END"))
        if not depth:
            yield i, token


def _trimmed(stream: list[Token]) -> list[Token]:
    while stream and stream[-1].type in ("COMMA", "AND", "WHERE"):
        stream = stream[:-1]
    return stream


def _definitions(text: str, stream: list[Token]) -> tuple[list[Token], dict[str, list[Token]]]:
    """Splits `m - h where h = ...` into its body and its named parts."""
    starts: list[int] = []
    in_guard = False  # between if and else, = compares
    for i, token in _outermost(stream):
        in_guard = token.type == "IF" or (in_guard and token.type != "ELSE")
        defines = [t.type for t in stream[i + 1 : i + 3]] == ["NAME", "RELATION"] and stream[i + 2] == "=="
        if token.type == "WHERE" and not defines:
            raise fault(text, *span(token), "Name a part of the formula here, as in m - h where h = n/2.")
        if token.type == "WHERE" or (starts and defines and not in_guard and token.type in ("COMMA", "AND")):
            starts.append(i + 1)
    named: dict[str, list[Token]] = {}
    for start, end in pairwise([*starts, len(stream)]):
        name, body = key(stream[start]), _trimmed(stream[start + 2 : end])
        if name in named or not body:
            raise fault(text, *span(stream[start]), f"Give {name} exactly one definition.")
        named[name] = body
    return _trimmed(stream[: starts[0]]) if starts else stream, named


def _respaced(stream: list[Token]) -> list[Token]:
    """Tools that turn pictures into LaTeX write TP as T P, and then FP, FN and TN likewise."""
    pairs = [i for i, (a, b) in enumerate(pairwise(stream)) if a in ("T", "F") and b in ("P", "N")]
    if any(stream[i] + stream[i + 1] in ("TP", "FN") for i in pairs):
        for i in reversed(pairs):
            first, second = stream[i : i + 2]
            stream[i : i + 2] = [Token("NAME", first + second, first.start_pos, end_pos=second.end_pos)]
    return stream


class _Text:
    """A text cut into tokens, with its parameters and named parts."""

    def __init__(self, text: str, plain: str, start: int, parameters: Iterable[str]) -> None:
        self.text = text
        self.parameters: dict[str, Term] = {}
        for term in map(parameter, parameters):
            if (other := self.parameters.setdefault(key(term.value[1:]), term)) is not term:
                raise InputError(f"{to_text(other)} and {to_text(term)} are one name. Rename one of them.")
        stream = tokens(plain, text, start)
        if not self.parameters.keys() & set("TFPN"):
            stream = _respaced(stream)
        self.body, self.named = _definitions(text, stream)
        if not self.body:
            raise InputError("There is no formula. Type one, such as tp/(tp+fp).")
        for name in self.named.keys() & self.parameters.keys():
            raise InputError(f"{name} is both a parameter and defined after where. Remove one of the two.")
        self.notes: list[str] = []

    def read(
        self,
        notation: str | None,
        sections: list[list[Token]],
        build: Callable[[Builder, Node], Term],
        extra: Mapping[str, Term] | None = None,
    ) -> tuple[list[Term], Naming]:
        """A term for each section. `extra` holds the further names of a condition or statement."""
        own = {**(extra or {}), **self.parameters, **dict.fromkeys(self.named, UNDEFINED)}
        stream = [token for part in (*sections, *self.named.values()) for token in part]
        namings = Names(self.text, stream, own, mixing=extra is not None).namings(notation)
        trees = [parse(separated(section, namings[0]), self.text) for section in sections]
        named = {name: parse(separated(part, namings[0]), self.text) for name, part in self.named.items()}
        readings = []
        for naming in namings:
            builder = Builder(self.text, naming.meanings, named)
            readings.append([build(builder, tree) for tree in trees])
        self.notes += [f"{name} is defined but not used." for name in named if name not in builder.defined]
        if len(readings) > 1:
            self.reconcile(*readings)
        return readings[0], namings[0]

    def reconcile(self, as_fp: list[Term], as_fn: list[Term]) -> None:
        from .sameness import same_function  # loads flint, which only abcd needs in order to be read

        for one, other in zip(as_fp, as_fn, strict=True):
            if not same_function(one, other):
                raise InputError(
                    "b may be fp or fn, and here it matters. Choose a notation:\n"
                    f"  --notation abcd-fp  reads it as  {to_text(one)}\n"
                    f"  --notation abcd-fn  reads it as  {to_text(other)}"
                )
        self.notes.append("b is read as fp and c as fn; the other way round gives the same function.")

    def condition_names(self, notation: str | None) -> dict[str, Term]:
        words = {str(token) for token in self.body if token.type == "NAME"} - self.parameters.keys()
        if "D" not in words or words & set("ABC"):
            return {}
        if (notation or "").startswith("abcd") or words & set("abc"):
            token = next(token for token in self.body if token == "D")
            raise fault(
                self.text, *span(token), "D may be the cell d or the determinant. Write d or a*d - b*c."
            )
        return {"D": N * m - M * n}


def read(text: str, notation: str | None = None, parameters: Iterable[str] = ()) -> Reading:
    """A measure's formula as a term in M, N, m, n and the parameters, exactly as typed."""
    plain = _bare(text)
    name, start = _title(plain)
    source = _Text(text, plain, start, parameters)
    for _, token in _outermost(source.body):
        if token.type == "IF":
            break
        if token.type == "RELATION" and token == "==":
            raise fault(text, *span(token), "This is an equation. Give one formula, as in F = tp/(tp+fp).")
    (term,), naming = source.read(notation, [source.body], Builder.value)
    for own in [*source.parameters, *source.named]:
        # A parameter hides a name in conditions too, where the cells' usual names serve in any notation.
        for system in (
            dict.fromkeys((naming.notation, "confusion", "naish"))
            if own in (*CELLS, *"MNmn")
            else [naming.notation]
        ):
            if own in naming.meanings and (usual := NOTATIONS[system].meaning(own)) is not None:
                role = "the parameter" if own in source.parameters else "as defined after where"
                meant = "the cell" if to_text(usual) == own else to_text(usual)
                source.notes.append(f"{own} is {role}, not {meant} as in the {system} notation.")
                break
    if any(token.type == "ROOT" or token == "cbrt" for token in source.body):
        source.notes.append(
            "A root is a fractional power, so even a cube root of a negative number is undefined."
        )
    return Reading(term, naming.notation, name, tuple(source.notes))


def read_condition(text: str, notation: str | None = None, parameters: Iterable[str] = ()) -> Term:
    """A condition such as `fp > 0, M >= N`. The cells' usual names and M, N serve in any notation."""
    source = _Text(text, _bare(text), 0, parameters)
    (term,), _ = source.read(notation, [source.body], Builder.condition, source.condition_names(notation))
    return term


def read_statement(text: str, notation: str | None = None, parameters: Iterable[str] = ()) -> Statement:
    """A claim about f, such as `f(tp+1, fp, fn-1, tn) > f if fp > 0`, in which k, s and t are variables."""
    source = _Text(text, _bare(text), 0, parameters)
    body = source.body
    for part in (body, *source.named.values()):
        for i, (token, after) in enumerate(pairwise(part)):
            if token == "f" and after.type == "OPEN" and after != "|":
                part[i] = token.update("FUNCTION")
    choices = [(i, token.type) for i, token in _outermost(body) if token.type in ("IF", "ELSE")]
    sections = [body]
    if choices and choices[-1][1] == "IF" and 0 < (i := choices[-1][0]) < len(body) - 1:
        sections = [_trimmed(body[:i]) or body, body[i + 1 :]]
    extra = (
        {name: var(name) for name in "kst"} | {"f": Term("call", TABLE)} | source.condition_names(notation)
    )
    terms, naming = source.read(notation, sections, Builder.condition, extra)
    if naming.notation == "abcd-fn" and any(token == "f" and token.type == "FUNCTION" for token in body):
        raise InputError("In abcd-fn the order of f's arguments is unclear. Write f(tp, fp, fn, tn).")
    return Statement(terms[0], terms[1] if len(terms) > 1 else TRUE)
