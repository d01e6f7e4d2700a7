"""Finds the words of a text that name published measures, and refuses those that may mean something else.

The catalogue lies above this package, so it comes as a function from a name to the ids that go by it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import pairwise

from lark import Token

from ..errors import InputError
from ..kernel.terms import Term
from .faults import either, fault
from .grammar import span
from .naming import Names, key, owners
from .notations import GREEK, IDENTIFIER, NOTATIONS, notation_named
from .source import Source

Ids = Callable[[str], list[str]]
_GREEK_MEASURES = ("kappa", "phi")  # any other Greek letter is likelier to be an undeclared parameter
_LONGEST_NAME = 6  # words


def as_identifier(id: str) -> str:
    """An id as it is written inside a formula."""
    return id.replace("-", "_")


def may_name_a_measure(word: str) -> bool:
    is_letter = len(word) == 1 or (word in GREEK and word not in _GREEK_MEASURES)
    return not is_letter and IDENTIFIER.fullmatch(word) is not None


class Lookup:
    """`found` has the first token of each word that is a measure's name. `extra` is as for `Source.read`."""

    def __init__(
        self, source: Source, ids: Ids, notation: str | None, extra: Mapping[str, Term] | None = None
    ) -> None:
        self.source, self.ids, self.text = source, ids, source.text
        self.names = Names(self.text, source.stream, source.own(extra), extra is not None, source.measures)
        foreign = self.names.foreign
        known = [w for w in foreign if may_name_a_measure(w) and not owners(key(w)) and ids(w)]
        self.others = [word for word in foreign if word not in known]
        self.notations = [notation_named(notation)] if notation and extra is None else NOTATIONS.values()
        self.found = {word: self.names.words[word] for word in known if not self.is_product(word)}
        self.products = [word for word in known if word not in self.found]
        self.check_broken_names()
        for word in self.found:
            self.check_meaning(word, is_formula=extra is None)

    def fail(self, first: Token, last: Token, message: str) -> InputError:
        start, end = span(first)[0], span(last)[1]
        return fault(self.text, start, end, f"{self.text[start:end]} {message}")

    def is_product(self, word: str) -> bool:
        """Whether the word is a product of cells, as op is, in a notation that fits the other words."""
        token, splits = self.names.words[word], self.names.splits
        for notation in self.notations:
            if not all(splits(other, notation) for other in self.others):
                continue
            pieces = {piece for other in self.others for piece in splits(other, notation)[0]}
            if word[1:].isdigit() and word[0] in notation.cells and pieces & set(notation.cells):
                advice = (
                    f"For a power, write {word[0]}^{word[1:]}; for the measure, use tp, fp, fn, tn beside it."
                )
                raise self.fail(token, token, f"is ambiguous. {advice}")
            if ways := splits(word, notation):
                if not self.source.has_tables:
                    return True
                shows = pieces & set(ways[0]) or any(splits(x, notation)[0][1:] for x in self.others)
                if shows and self.is_bare(word):
                    raise self.fail(token, token, f"is ambiguous. Write {'*'.join(ways[0])} or {word}(A).")
        return False

    def is_bare(self, word: str) -> bool:
        stream = self.source.stream
        kinds = [*(token.type for token in stream), ""]
        return any(
            x == word and kinds[i - 1] != "DOT" and kinds[i + 1] != "OPEN" for i, x in enumerate(stream)
        )

    def check_meaning(self, word: str, is_formula: bool) -> None:
        token, ids = self.found[word], self.ids(word)
        if ids[1:]:
            choices = either(list(map(as_identifier, ids)))
            raise self.fail(token, token, f"means different formulas to different authors. Write {choices}.")
        if is_formula and word in GREEK and any(other != "T" for other in self.others):
            name = {"kappa": "cohen_kappa"}.get(word, as_identifier(ids[0]))
            advice = f'Write {name}, or declare it, as in --param "{word}>0".'
            raise self.fail(token, token, f"may be a measure or a parameter. {advice}")

    def check_broken_names(self) -> None:
        """odds-ratio, jaccard-m and balanced accuracy may each be one name, or arithmetic on several."""
        stream = self.source.stream
        doubtful = {*self.found, *(w for w in self.others if len(w) > 1 and not self.is_readable(w))}
        for i, first in enumerate(stream):
            words = self.run(stream[i : i + 2 * _LONGEST_NAME]) if first.type == "NAME" else []
            for size in range(len(words), 1, -1):
                name = "_".join(words[:size])
                if doubtful.intersection(map(str, words[:size])) and self.ids(name):
                    whole = either(list(map(as_identifier, self.ids(name))))
                    advice = f"Write {whole} for the measure; for arithmetic, write * or put spaces around -."
                    raise self.fail(first, words[size - 1], f"may be one name. {advice}")

    def is_readable(self, word: str) -> bool:
        return any(self.names.splits(word, notation) for notation in self.notations)

    @staticmethod
    def run(stream: list[Token]) -> list[Token]:
        """The first words, for as long as only spaces or hyphens part them."""
        words = stream[:1]
        for before, token in pairwise(stream):
            touches = before.end_pos == token.start_pos
            if token.type in ("NAME", "NUMBER", "FUNCTION") and (touches or before != "-"):
                words.append(token)
            elif token != "-" or not touches or before == "-":
                break
        return words
