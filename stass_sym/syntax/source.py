"""A text cut into tokens, with its parameters, measures and named parts: what every reader starts from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

from lark import Token

from ..errors import InputError
from ..kernel.terms import UNDEFINED, M, N, Term, m, n, substitute
from .building import Builder
from .faults import fault
from .grammar import ENDS_VALUE, Node, outermost, parse, span
from .limits import MAX_LENGTH
from .literal import is_literal
from .markup import bare
from .naming import Names, Naming, key, owners, separated
from .notations import CELLS, NOTATIONS, parameter
from .printing import to_text
from .programs import translate
from .sets import sizes
from .tokens import tokens

Measures = Mapping[str, Term]  # the term that each name stands for
_AFTER_VALUE = ("SIGN", "TIMES", "POWER", "CLOSE", "RELATION", "COMMA")


def checked_bare(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"Expected text, such as 'tp/(tp+fp)', but got {type(text).__name__}.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"The text has {len(text)} characters, past the size limit of {MAX_LENGTH}.")
    return bare(text)


def trimmed(stream: list[Token]) -> list[Token]:
    while stream and stream[-1].type in ("COMMA", "AND", "WHERE"):
        stream = stream[:-1]
    return stream


def _definitions(text: str, stream: list[Token]) -> tuple[list[Token], dict[str, list[Token]]]:
    """Splits `m - h where h = ...` into its body and its named parts."""
    starts: list[int] = []
    in_guard = False  # between if and else, = compares
    for i, token in outermost(stream):
        in_guard = token.type == "IF" or (in_guard and token.type != "ELSE")
        defines = [t.type for t in stream[i + 1 : i + 3]] == ["NAME", "RELATION"] and stream[i + 2] == "=="
        if token.type == "WHERE" and not defines:
            raise fault(text, *span(token), "Name a part of the formula here, as in m - h where h = n/2.")
        if token.type == "WHERE" or (starts and defines and not in_guard and token.type in ("COMMA", "AND")):
            starts.append(i + 1)
    named: dict[str, list[Token]] = {}
    for start, end in pairwise([*starts, len(stream)]):
        name, body = key(stream[start]), trimmed(stream[start + 2 : end])
        if name in named or not body:
            raise fault(text, *span(stream[start]), f"Give {name} exactly one definition.")
        named[name] = body
    return trimmed(stream[: starts[0]]) if starts else stream, named


def _respaced(stream: list[Token]) -> list[Token]:
    """Tools that turn pictures into LaTeX write TP as T P, and then FP, FN and TN likewise."""
    pairs = [i for i, (a, b) in enumerate(pairwise(stream)) if a in ("T", "F") and b in ("P", "N")]
    if any(stream[i] + stream[i + 1] in ("TP", "FN") for i in pairs):
        for i in reversed(pairs):
            first, second = stream[i : i + 2]
            stream[i : i + 2] = [Token("NAME", first + second, first.start_pos, end_pos=second.end_pos)]
    return stream


def _with_times(stream: list[Token], own: set[str]) -> list[Token]:
    """An x between two values is a times sign, as in 2 x TP and TPxTN."""
    result: list[Token] = []
    for i, token in enumerate(stream):
        pieces = re.split("(x|^X$)", token) if token.type == "NAME" and not own & {key(token), "x"} else []
        names = pieces[::2]
        if (
            names[1:]
            and all(not name or name.isdigit() or owners(key(name)) for name in names)
            and (names[0] or (i and stream[i - 1].type in ENDS_VALUE))
            and (names[-1] or any(after.type not in _AFTER_VALUE for after in stream[i + 1 : i + 2]))
        ):
            start = span(token)[0]
            for piece in filter(None, pieces):
                kind = "TIMES" if piece in "xX" else "NUMBER" if piece.isdigit() else "NAME"
                result.append(
                    Token(kind, "*" if kind == "TIMES" else piece, start, end_pos=start + len(piece))
                )
                start += len(piece)
        else:
            result.append(token)
    return result


class Source:
    """The text from `start` on. `is_measure` tells of further names, which are yet to be looked up."""

    builder = Builder
    has_tables = False

    def __init__(
        self,
        text: str,
        parameters: Iterable[str],
        measures: Measures | None = None,
        start: int = 0,
        is_measure: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self.text = text
        self.measures = {key(name): term for name, term in (measures or {}).items()}
        self.parameters: dict[str, Term] = {}
        for term in map(parameter, parameters):
            if (other := self.parameters.setdefault(key(term.value[1:]), term)) is not term:
                raise InputError(f"{to_text(other)} and {to_text(term)} are one name. Rename one of them.")
        self.plain = plain = checked_bare(text)
        self.notes: list[str] = []
        self.sizes = sizes(plain, start, {*self.parameters, *self.measures})
        stream = tokens(
            plain,
            text,
            start,
            lambda x: key(x) in self.measures or is_measure(x),
            self.has_tables,
            self.sizes,
        )
        own = {*self.parameters, *self.measures}
        if has_parts := "WHERE" in [token.type for token in stream]:
            own |= {key(name) for name, after in pairwise(stream) if after == "=="}
        if not is_literal():
            translate(text, stream, own, self.notes)
        stream = self.prepared(stream)
        if "x" in plain or "X" in plain:
            stream = _with_times(stream, own)
        if re.search(r"[TF]\s+[PN]", plain) and not {*self.parameters, *self.measures} & set("TFPN"):
            stream = _respaced(stream)
        self.body, self.named = _definitions(text, stream) if has_parts else (stream, {})
        if not self.body:
            raise InputError("There is no formula. Type one, such as tp/(tp+fp).")
        for name in self.named.keys() & self.parameters.keys():
            raise InputError(f"{name} is both a parameter and defined after where. Remove one of the two.")
        self.measures = {name: term for name, term in self.measures.items() if name not in self.named}

    def prepared(self, stream: list[Token]) -> list[Token]:
        return stream

    @property
    def stream(self) -> list[Token]:
        return [token for part in (self.body, *self.named.values()) for token in part]

    @property
    def words(self) -> list[str]:
        return list(dict.fromkeys(str(token) for token in self.stream if token.type == "NAME"))

    def own(self, extra: Mapping[str, Term] | None) -> dict[str, Term]:
        """The names that belong to no notation. Each kind shadows those before it."""
        return {**(extra or {}), **self.parameters, **self.measures, **dict.fromkeys(self.named, UNDEFINED)}

    def is_applied(self, part: list[Token], i: int) -> bool:
        """Whether the name before a bracket is taken at a table, and not multiplied."""
        return str(part[i]) in self.measures

    def tree(self, part: list[Token], naming: Naming) -> Node:
        part = separated(part, naming)
        for i, (token, after) in enumerate(pairwise(part)):
            is_name = token.type == "NAME" and not (i and part[i - 1].type == "DOT")
            if is_name and after.type == "OPEN" and after in ("(", "[") and self.is_applied(part, i):
                part[i] = token.update("APPLIED")
        return parse(part, self.text)

    def claim(self) -> list[list[Token]]:
        """The conclusion, then the condition if there is one."""
        body = self.body
        choices = [(i, token.type) for i, token in outermost(body) if token.type in ("IF", "ELSE")]
        if choices and choices[-1][1] == "IF" and 0 < (i := choices[-1][0]) < len(body) - 1:
            return [trimmed(body[:i]) or body, body[i + 1 :]]
        return [body]

    def read(
        self,
        notation: str | None,
        sections: list[list[Token]],
        build: Callable[[Builder, Node], Term],
        extra: Mapping[str, Term] | None = None,
    ) -> tuple[list[Term], Naming]:
        """A term for each section. `extra` holds the further names of a condition or statement."""
        stream = [token for part in (*sections, *self.named.values()) for token in part]
        namings = Names(self.text, stream, self.own(extra), extra is not None, self.measures).namings(
            notation
        )
        trees = [self.tree(section, namings[0]) for section in sections]
        named = {name: self.tree(part, namings[0]) for name, part in self.named.items()}
        readings = []
        for naming in namings:
            builder = self.builder(self.text, naming.meanings, named)
            readings.append([build(builder, tree) for tree in trees])
        self.notes += [f"{name} is defined but not used." for name in named if name not in builder.defined]
        self.notes += namings[0].notes
        if len(readings) > 1:
            self.reconcile(namings, readings)
        if self.sizes.sets:
            self.check_roles(stream, readings[0])
        return readings[0], namings[0]

    def reconcile(self, namings: list[Naming], readings: list[list[Term]]) -> None:
        from .sameness import same_function

        for terms in zip(*readings, strict=True):
            if not same_function(*terms[:2]):
                choices = "".join(
                    f"\n  --notation {naming.notation:7}  reads it as  {to_text(term)}"
                    for naming, term in zip(namings, terms, strict=True)
                )
                raise InputError(f"b may be fp or fn, and here it matters. Choose a notation:{choices}")
        self.notes.append("b is read as fp and c as fn; the other way round gives the same function.")

    def check_roles(self, stream: list[Token], terms: list[Term]) -> None:
        from .sameness import same_function

        attribute, base = self.sizes.sets
        for token in stream:
            if token in (attribute, base) and token not in self.parameters:
                raise fault(
                    self.text, *span(token), "This set is not understood. Write sizes such as |A ∩ B|."
                )
        transposed = {M: m + n, N: M + N - m - n, n: M - m}
        if not self.sizes.is_ordered and not all(same_function(x, substitute(x, transposed)) for x in terms):
            raise InputError(
                f"Either {attribute} or {base} may be the base set, and here it matters."
                " Call the base set (the true one) B, and the other A."
            )
        self.notes.append(f"{base} is the base set, and {attribute} the set with the attribute.")

    def remarks(self, naming: Naming) -> list[str]:
        """Sentences for the echo, above all on own names that hide one of the notation's."""
        notes = list(dict.fromkeys(self.notes))
        for own in [*self.parameters, *self.named]:
            # A parameter hides a name in conditions too, where the cells' usual names serve in any notation.
            others = ("confusion", "naish") if own in (*CELLS, *"MNmn") else ()
            for system in dict.fromkeys((naming.notation, *others)):
                if own in naming.meanings and (usual := NOTATIONS[system].meaning(own)) is not None:
                    role = "the parameter" if own in self.parameters else "as defined after where"
                    meant = "the cell" if to_text(usual) == own else to_text(usual)
                    notes.append(f"{own} is {role}, not {meant} as in the {system} notation.")
                    break
        if naming.meanings.keys() - {"N"} == {"p", "n"} and naming.meanings["p"] is N - n:
            notes.append(
                "p is tn, as Naish has it. For the positives that a rule covers, write tp, and fp for n."
            )
        if any(token.type == "ROOT" or token.value == "cbrt" for token in self.body):
            notes.append(
                "A root is a fractional power, so even a cube root of a negative number is undefined."
            )
        return notes

    def condition_names(self, notation: str | None) -> dict[str, Term]:
        words = {str(token) for token in self.body if token.type == "NAME"} - self.parameters.keys()
        if "D" not in words or words & set("ABC"):
            return {}
        if (notation or "").startswith("abcd") or words & set("abc"):
            raise self.ambiguous_d()
        return {"D": N * m - M * n}

    def ambiguous_d(self) -> InputError:
        token = next(token for token in self.stream if token == "D")
        return fault(self.text, *span(token), "D may be the cell d or the determinant. Write d or a*d - b*c.")
