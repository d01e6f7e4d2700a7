"""Reads formulas and statements on a confusion matrix of K classes, in plain text or LaTeX.

Sums, averages and subscripted names are taken out of the tokens, each as one name. What is left is
arithmetic, which the one grammar reads.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import count, pairwise
from typing import NamedTuple

from lark import Token

from ..errors import InputError
from ..kernel.terms import (
    PI,
    TRUE,
    UNDEFINED,
    Term,
    all_of,
    any_of,
    negation,
    num,
    substitute,
    subterms,
    var,
)
from .averages import at_class, averaged, pairs_in
from .building import Builder
from .faults import fault
from .functions import EULER
from .grammar import outermost, parse, span
from .limits import MAX_DEPTH, TOO_DEEP
from .naming import key
from .notations import CELLS, TABLE
from .reading import title
from .sets import Sizes
from .source import checked_bare, trimmed
from .sums import COUNTS, K, T, bind, cell, col, height, loose, row
from .tokens import tokens

MAX_INDICES = 4  # inside one another

_AVERAGE = r"(?<![\w\\])(?i:(macro|micro|weighted|pairs))\s*\("
_SCRIPT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|[^\s{}\\]"
_OPERATOR = (
    r"(?P<op>\\sum|\\prod|\\Sigma|[∑∏Σ]|\\?\b(?:max|min|mean)(?=\s*_))(?![A-Za-z])"
    rf"(?:\s*\^\s*(?P<first>{_SCRIPT}))?(?:\s*_\s*(?P<below>{_SCRIPT}))?(?:\s*\^\s*(?P<above>{_SCRIPT}))?"
)
_SIGNS_OF_A_MATRIX = (
    rf"(?s){_AVERAGE}|(?:\\sum|\\prod|[∑∏Σ]|\\max|\\min)\s*(?:\\(?:no)?limits\s*)?[_^]"
    r"|\b(?:C|row|col|(?i:tp|fp|fn|tn))\s*\[\s*(?:[a-zK]|\d+)\s*[],]"
    r"|\b(?:sum|mean|prod|min|max)\s*\(.*\bfor\s+[a-z]\s*(?:[,)]|if\b|in\b|for\b)"
)
_BINDERS = {"sum": "sum", "mean": "mean", "prod": "prod", "min": "least", "max": "greatest"}
_BINDERS |= {"∑": "sum", "Σ": "sum", "Sigma": "sum", "∏": "prod"}
_MATRICES = "CcnNmMxp"  # the letters that papers give a matrix. p is its shares
_ENDS_A_PRODUCT = ("SIGN", "RELATION", "COMMA", "IF", "ELSE", "AND", "OR", "IFF", "OVER", "COLUMN", "ROW")

Scope = Mapping[str, Term]  # the indices that are bound
Stream = list[Token]


class Vocabulary(NamedTuple):
    """What the reader asks of the library."""

    binary: Callable[[str, str | None], Term]  # a 2x2 measure's text, and the value for its gaps
    named: Callable[[str], Term | None]  # a parameter's value, or a measure on K classes


class MatrixReading(NamedTuple):
    term: Term
    name: str | None
    notes: tuple[str, ...]
    has_names: bool  # whether it needed the vocabulary


def speaks_of_a_matrix(text: str) -> bool:
    return re.search(_SIGNS_OF_A_MATRIX, text) is not None


def _closing(stream: Stream, start: int) -> int:
    """The place of the bracket that closes the one at `start`."""
    return start + next(outermost(stream[start:]))[0]


def _split(stream: Stream, at: Callable[[int, Token], bool]) -> list[Stream]:
    cuts = [-1, *(i for i, token in outermost(stream) if at(i, token)), len(stream)]
    return [stream[a + 1 : b] for a, b in pairwise(cuts)]


def _subscripted(token: Token) -> tuple[str, list[str]]:
    """n_{i+} is n, with i and +."""
    stem, _, rest = str(token).partition("_")
    return stem, list(key(rest))


class _Reader:
    def __init__(self, text: str, vocabulary: Vocabulary, is_statement: bool) -> None:
        self.text, self.vocabulary, self.plain = text, vocabulary, checked_bare(text)
        self.averages: dict[int, tuple[str, int, int]] = {}  # by where each starts
        self.operators: dict[int, re.Match[str]] = {}
        self.sizes, self.notes = {"K"}, dict[str, None]()
        self.fresh, self.depth, self.has_names = count(), 0, False
        self.building: list[str] = []
        self.built: dict[tuple, Term] = {}
        masked = self.masked()
        self.name, start = (None, 0) if is_statement else title(masked)
        self.body, self.definitions = self.defined(self.tokens(masked, start, is_statement))
        if not self.body:
            raise InputError("There is no formula. Type one, such as sum(C[i,i] for i)/T.")

    def fail(self, first: Token, message: str) -> InputError:
        return fault(self.text, *span(first), message)

    def tokens(self, plain: str, start: int, is_statement: bool = False) -> Stream:
        return tokens(plain, self.text, start, lambda _: False, is_statement, Sizes({}))

    def masked(self) -> str:
        """The text with one letter in place of each average and each operator such as a sum sign."""
        text = self.plain
        if found := re.search(r"\bin\s+range\b", text):
            advice = "An index runs over the classes 1 to K by itself. Write sum(... for i)."
            raise fault(self.text, *found.span(), advice)
        while found := re.search(_AVERAGE, text):
            depth, end = 1, found.end()
            while depth and end < len(text):
                depth, end = depth + (text[end] == "(") - (text[end] == ")"), end + 1
            if depth:
                raise fault(self.text, *found.span(), "This bracket is never closed. Add ).")
            self.averages[found.start() + 1] = (found[1].lower(), found.end(), end - 1)
            text = text[: found.start()] + " S".ljust(end - found.start()) + text[end:]
        for found in re.finditer(_OPERATOR, text):
            if not found["below"]:
                raise fault(self.text, *found.span(), r"Say which index this runs over, as in \sum_i.")
            self.operators[found.start() + 1] = found
            text = text[: found.start()] + " S".ljust(len(found[0])) + text[found.end() :]
            if re.fullmatch("[A-SU-Za-z]", above := (found["first"] or found["above"] or "").strip("{} \f")):
                self.sizes.add(above)
        return text

    def head(self, stream: Stream) -> tuple[str, list[str], int] | None:
        """The name and indices before an equals sign, as in p[i] = ..., and where the value starts."""
        if len(stream) < 3 or stream[0].type != "NAME":
            return None
        stem, indices = _subscripted(stream[0])
        end = 1
        if stream[1] == "[" and stream[1].type == "OPEN":
            end = _closing(stream, 1) + 1
            stem, indices = key(stream[0]), list(map(str, stream[2 : end - 1 : 2]))
        elif not set(indices) <= set("ijkl"):
            stem, indices = key(stream[0]), []
        return (stem, indices, end + 1) if stream[end : end + 1] == ["=="] else None

    def defined(self, stream: Stream) -> tuple[Stream, dict[tuple[str, int], tuple[list[str], Stream]]]:
        first = next((i for i, token in outermost(stream) if token.type == "WHERE"), len(stream))
        rest, definitions = stream[first + 1 :], {}

        def starts_one(i: int, token: Token) -> bool:
            return token.type in ("WHERE", "COMMA", "AND") and self.head(rest[i + 1 :]) is not None

        for part in _split(rest, starts_one) if first < len(stream) else ():
            if (head := self.head(part)) is None or not trimmed(part[head[2] :]):
                raise self.fail(stream[first], "Name a part of the formula here, as in where p = row[1]/T.")
            stem, indices, start = head
            if (stem, len(indices)) in definitions:
                raise self.fail(part[0], f"Give {stem} exactly one definition.")
            definitions[stem, len(indices)] = (indices, trimmed(part[start:]))
        return trimmed(stream[:first]), definitions

    def term(self, stream: Stream, scope: Scope, at: Token, is_condition: bool = False) -> Term:
        """`at` is blamed if there is nothing to read."""
        if not stream:
            raise self.fail(at, "The formula is incomplete: a value is missing here.")
        self.depth += 1
        if self.depth > MAX_DEPTH // 3:
            raise self.fail(at, TOO_DEEP)
        meanings, reduced, place = {"e": EULER}, [], 0
        while place < len(stream):
            token, (term, end) = stream[place], self.part(stream, place, scope)
            if term is not None:
                meanings[name := f"#{place}"] = term
                token = Token("NAME", name, token.start_pos, end_pos=stream[end - 1].end_pos)
            reduced.append(token)
            place = end
        self.depth -= 1
        builder, tree = Builder(self.text, meanings, {}), parse(reduced, self.text)
        return builder.condition(tree) if is_condition else builder.value(tree)

    def part(self, stream: Stream, place: int, scope: Scope) -> tuple[Term | None, int]:
        """The term that starts here, unless it is plain arithmetic, and the place after it."""
        token, after = stream[place], stream[place + 1] if place + 1 < len(stream) else None
        if token.start_pos in self.averages:
            return self.average(token, *self.averages[token.start_pos]), place + 1
        if token.start_pos in self.operators:
            return self.operator(stream, place, scope)
        if token.type in ("NAME", "FUNCTION") and after is not None and after.type == "OPEN":
            end = _closing(stream, place + 1)
            inside = stream[place + 2 : end]
            if token.lower() in _BINDERS and (found := self.generator(token, inside, scope)) is not None:
                return found, end + 1
            if token.type == "NAME" and after == "[" and self.is_subscript(inside, token, after):
                at = [self.subscript(str(x), x, scope) for x in inside[::2]]
                return self.indexed(token, key(token), at), end + 1
        is_power_of_e = token == "e" and after is not None and after.type == "POWER" and "e" not in scope
        return self.word(token, scope) if token.type == "NAME" and not is_power_of_e else None, place + 1

    @staticmethod
    def is_subscript(inside: Stream, name: Token, bracket: Token) -> bool:
        """T[a + b] is a product."""
        return name in ("C", "row", "col") or (
            name.end_pos == bracket.start_pos and len(inside) in (1, 3) and inside[1:2] in ([], [","])
        ) if all(x.type == "COMMA" for x in inside[1::2]) else False  # fmt: skip

    def subscript(self, text: str, at: Token, scope: Scope) -> Term:
        if text in scope:
            return scope[text]
        if text in self.sizes:
            return K
        if text.isdecimal() and len(text) < 6 and int(text):
            return num(int(text))
        if text.isdecimal():
            raise self.fail(at, "Classes are numbered from 1 to K.")
        advice = "If it belongs to a sum before it, put all that is summed in brackets."
        raise self.fail(at, f"No sum here runs over {text}. {advice}")

    def word(self, token: Token, scope: Scope) -> Term:
        name, (stem, marks) = key(token), _subscripted(token)
        if name in scope:
            return scope[name]
        if (name, 0) in self.definitions:
            return self.definition(token, name, [])
        if name in self.sizes:
            return K
        if (plain := {"T": T, "pi": PI, "undefined": UNDEFINED, "true": TRUE}.get(name)) is not None:
            return plain
        if name in ("n", "N"):
            self.notes[f"{name} is the total, T."] = None
            return T
        if (named := self.vocabulary.named(str(token))) is not None:
            self.has_names = True
            return named
        if len(marks) == 2 and stem in _MATRICES and not set(marks).isdisjoint("+."):
            i, j = (None if x in "+." else self.subscript(x, token, scope) for x in marks)
            margin = row(i) if i is not None else T if j is None else col(j)
            return margin / T if stem == "p" else margin
        if 0 < len(marks) < 3 and "".join(marks).isalnum():
            return self.indexed(token, stem, [self.subscript(x, token, scope) for x in marks])
        if token.lower() in _BINDERS:
            raise self.fail(token, f"Say which index this runs over, as in {token}(C[i,i] for i).")
        raise self.fail(token, self.unknown(name))

    def unknown(self, name: str) -> str:
        try:
            self.vocabulary.binary(name, None)
        except InputError:
            return f"Unknown name {name}. A matrix has C[i,j], row[i], col[j], T and K."
        return f"{name} is of a 2x2 table. Write {name}[i] for class i, macro({name}) or micro({name})."

    def indexed(self, token: Token, stem: str, at: list[Term]) -> Term:
        if (stem, len(at)) in self.definitions:
            return self.definition(token, stem, at)
        if len(at) == 2 and stem in _MATRICES:
            return cell(*at) / T if stem == "p" else cell(*at)
        if len(at) == 1 and stem in ("row", "col"):
            return (row if stem == "row" else col)(at[0])
        if len(at) == 1 and stem.lower() in CELLS:
            return at_class(TABLE[CELLS.index(stem.lower())], at[0])
        try:
            if len(at) == 1 and (len(stem) > 1 or (stem, 0) in self.definitions):
                return at_class(self.binary(stem, None), at[0])
        except InputError:
            pass
        advice = f"Write C[i,j], row[i], col[j] or tp[i], or define it, as in where {stem}[i] = row[i]/T."
        raise self.fail(
            token, f"Unknown name {stem} with {len(at)} subscript{'s' * (len(at) != 1)}. {advice}"
        )

    def definition(self, token: Token, stem: str, at: list[Term]) -> Term:
        if (stem, *at) not in self.built:
            if stem in self.building:
                raise self.fail(token, f"{stem} is defined in terms of itself. Give it a new name.")
            indices, stream = self.definitions[stem, len(at)]
            self.building.append(stem)
            self.built[stem, *at] = self.term(stream, dict(zip(indices, at, strict=True)), token)
            self.building.pop()
        return self.built[stem, *at]

    def binary(self, text: str, filler: str | None) -> Term:
        """With the definitions that it uses."""
        self.has_names = True
        used: dict[str, str] = {}
        waiting = [text]
        while waiting:
            for name in map(key, re.findall(r"\w+", waiting.pop())):
                if name not in used and (name, 0) in self.definitions:
                    stream = self.definitions[name, 0][1]
                    used[name] = self.plain[stream[0].start_pos : stream[-1].end_pos]
                    waiting.append(used[name])
        where = ", ".join(f"{name} = {value}" for name, value in used.items())
        return self.vocabulary.binary(f"{text} where {where}" if used else text, filler)

    def average(self, token: Token, kind: str, start: int, end: int) -> Term:
        inside = re.fullmatch(r"(.*?)(?:,\s*undefined\s*=\s*([^,]+))?", self.plain[start:end], re.DOTALL)
        assert inside is not None
        try:
            return averaged(kind, self.binary(inside[1].strip(), inside[2]))
        except InputError as error:
            raise InputError(f"In {kind}(...), which takes a measure on 2x2 tables: {error}") from None

    def bound(
        self, op: str, at: Token, names: list[str], scope: Scope, body: Stream, *filters: Stream
    ) -> Term:
        if len(set(names)) < len(names) or not scope.keys().isdisjoint(names):
            raise self.fail(at, "This index is already in use. Give the inner one another letter.")
        own = {name: var(f"#n{next(self.fresh)}") for name in names}
        where = all_of(*(self.term(part, {**scope, **own}, at, is_condition=True) for part in filters))
        found = bind(op, self.term(body, {**scope, **own}, at), *own.values(), where=where)
        if height(found) > MAX_INDICES:
            raise self.fail(at, f"This is past the limit of {MAX_INDICES} indices inside one another.")
        return found

    def generator(self, name: Token, inside: Stream, scope: Scope) -> Term | None:
        """sum(body for i, j if condition)."""
        body, *loops = _split(inside, lambda _, x: x.type == "IF" and self.plain[span(x)[0]] in "fF")
        names: list[str] = []
        filters = []
        for loop in loops:
            indices, *conditions = _split(loop, lambda _, x: x.type == "IF")
            kinds = [x.type for x in indices]
            if kinds != ["NAME", *["COMMA", "NAME"] * (len(kinds) // 2)] or {"T", "K", "C"} & set(indices):
                raise self.fail(name, "Name the indices after for, as in sum(C[i,j] for i, j if i != j).")
            names += map(key, indices[::2])
            filters += conditions
        return self.bound(_BINDERS[name.lower()], name, names, scope, body, *filters) if loops else None

    def script(self, found: re.Match[str], group: str) -> Stream:
        start, end = found.span(group)
        text = re.sub(r"\\substack|\\atop|\\\\|[{}:;]", lambda x: " " * len(x[0]), self.plain[start:end])
        for gap in re.finditer(r"\\\\|\\atop|[:;]", self.plain[start:end]):
            text = f"{text[: gap.start()]},{text[gap.start() + 1 :]}"
        return self.tokens(" " * start + text, start)

    def limits(self, at: Token, scope: Scope) -> tuple[list[str], list[Stream]]:
        """The indices under a sum sign, and the conditions on them."""
        found = self.operators[at.start_pos or 0]
        names: dict[str, Token] = {}
        filters = []
        for piece in _split(self.script(found, "below"), lambda _, x: x.type == "COMMA"):
            if len(piece) == 1 and piece[0].type == "NAME" and len(piece[0]) == 2:  # ij
                names |= dict.fromkeys(piece[0], piece[0])
                continue
            new = [x for x in piece if re.fullmatch("[a-z]", x) and x not in scope and x not in self.sizes]
            starts = piece[1:2] == ["=="] and new[:1] == piece[:1] and piece[0] not in names
            names |= {str(x): x for x in new}
            if starts and piece[2:] == ["0"]:
                raise self.fail(piece[2], "Classes are numbered from 1 to K.")
            if starts and not new[1:]:
                filters += [[piece[0], piece[1].update(value=">="), *piece[2:]]] * (piece[2:] != ["1"])
            elif piece[1:]:
                filters.append(piece)
        if not names:
            raise self.fail(at, r"This runs over no new index. Name one, as in \sum_i.")
        above = next((self.script(found, group) for group in ("first", "above") if found[group]), [])
        if above == ["T"]:
            raise self.fail(above[0], "A sum runs over the K classes, and T is the number of cases.")
        if above and not (len(above) == 1 and above[0] in self.sizes):
            filters += [
                [x.update(value=name), x.update("RELATION", "<="), *above] for name, x in names.items()
            ]
        elif above and above != ["K"]:
            self.notes[f"{above[0]} is the number of classes, K."] = None
        return list(names), filters

    def rebinds(self, token: Token, names: list[str]) -> bool:
        found = self.operators.get(token.start_pos or 0)
        return found is not None and found["below"].strip("{} ")[:1] in names and not (
            re.search(r"\\ne|[<>≠]", found["below"])
        )  # fmt: skip

    def level(self, stream: Stream, start: int) -> Iterator[tuple[int, Token]]:
        """The tokens from `start` that are in no further bracket, up to the end of the present one."""
        depth = 0
        for i in range(start, len(stream)):
            depth -= stream[i].type in ("CLOSE", "END")
            if depth < 0:
                return
            if not depth:
                yield i, stream[i]
            depth += stream[i].type in ("OPEN", "BEGIN")

    def reach(self, stream: Stream, start: int, names: list[str]) -> int:
        """The end of the product that starts here. A second sum over the same index ends it too."""
        end = start
        for i, token in self.level(stream, start):
            is_unary = i == start or stream[i - 1].type in ("TIMES", "POWER")
            if token.type in _ENDS_A_PRODUCT and not (token.type == "SIGN" and is_unary):
                break
            if self.rebinds(token, names):
                return end - (stream[end - 1].type == "TIMES")
            end = i + 1
        return end

    def mentions(self, stream: Stream, names: list[str]) -> bool:
        return any(x.type == "NAME" and not set(names).isdisjoint((x, *_subscripted(x)[1])) for x in stream)

    def operator(self, stream: Stream, place: int, scope: Scope) -> tuple[Term, int]:
        """A sum sign reaches over one product. Where a reader might take it further, it is refused."""
        at = stream[place]
        op = _BINDERS[self.operators[at.start_pos or 0]["op"].lstrip("\\")]
        names, filters = self.limits(at, scope)
        end = self.reach(stream, place + 1, names)
        body, advice = stream[place + 1 : end], "Put what it takes in brackets, or brackets around it."
        is_bracketed = bool(body) and body[0].type == "OPEN" and _closing(body, 0) == len(body) - 1
        if end < len(stream) and stream[end].type == "SIGN" and not is_bracketed:
            following = stream[end + 1 : self.reach(stream, end + 1, [])]
            stands_alone = (
                x.start_pos in self.operators or (key(x), 0) in self.definitions for x in following
            )
            if not any(stands_alone):
                raise self.fail(stream[end], f"It is unclear whether the {op} reaches past this. {advice}")
        if op not in ("sum", "mean") or (place and stream[place - 1] == "/"):
            for i, token in outermost(body):
                if token.type == "TIMES" and not self.mentions(body[i:], names):
                    raise self.fail(token, f"It is unclear whether the {op} reaches past this. {advice}")
        return self.bound(op, at, names, scope, body, *filters), end

    def finished(self, term: Term) -> Term:
        """Pairs among a count are a polynomial, which the prover can work with."""
        pairs = (t for t in subterms(term) if t.op == "binomial" and t.args[1] is num(2))
        assert not any(v.value.startswith("#") for v in loose(term))
        return substitute(term, {t: pairs_in(t.args[0]) for t in pairs if t.args[0].op in COUNTS})


def read_matrix_formula(text: str, vocabulary: Vocabulary) -> MatrixReading:
    reader = _Reader(text, vocabulary, is_statement=False)
    term = reader.finished(reader.term(reader.body, {}, reader.body[0]))
    return MatrixReading(term, reader.name, tuple(reader.notes), reader.has_names)


def read_matrix_statement(text: str, vocabulary: Vocabulary) -> tuple[Term, Term]:
    """The conclusion, and the condition after `if`."""
    reader = _Reader(text, vocabulary, is_statement=True)

    def condition(stream: Stream) -> Term:
        return reader.finished(reader.term(trimmed(stream), {}, reader.body[0], is_condition=True))

    body, given = reader.body, TRUE
    choices = [(i, token.type) for i, token in outermost(body) if token.type in ("IF", "ELSE")]
    if choices and choices[-1][1] == "IF":
        body, given = body[: choices[-1][0]], condition(body[choices[-1][0] + 1 :])
    sides = list(map(condition, _split(body, lambda _, token: token.type == "IFF")))
    if sides[2:]:
        raise InputError("It is unclear what iff joins. Prove one equivalence at a time.")
    if sides[1:]:
        return all_of(any_of(negation(sides[0]), sides[1]), any_of(negation(sides[1]), sides[0])), given
    return sides[0], given
