"""Finds what the names in a formula mean: the notation, and how `ad` splits into a times d."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from lark import Token

from ..errors import InputError
from ..kernel.terms import FALSE, PI, TRUE, UNDEFINED, M, N, Term, m, n
from .faults import UnclearTotal, UnknownName, either, fault, pointing
from .functions import EULER, SPELLINGS
from .grammar import span
from .letters import DOUBTFUL, Letters
from .literal import is_literal
from .notations import GREEK, NOTATIONS, Notation, notation_named

MAX_WORD = 40  # letters in a word that is tried as a product
_CONSTANTS = {"pi": PI, "true": TRUE, "false": FALSE, "undefined": UNDEFINED, "nan": UNDEFINED}
_MARGINS = {"M": M, "N": N, "m": m, "n": n}


class Naming(NamedTuple):
    """One way to read every word."""

    notation: str
    pieces: dict[str, tuple[str, ...]]  # the names that each word is a product of
    meanings: dict[str, Term]
    notes: tuple[str, ...] = ()


def key(word: str) -> str:
    return word.replace("_", "")


def owners(name: str) -> list[str]:
    """The notations that have this name."""
    return [title for title, notation in NOTATIONS.items() if notation.meaning(name) is not None]


class Names:
    """The words of one text. `own` holds the names that belong to no notation, such as parameters.

    Those among them that are `measures` are never a part of a longer word.
    """

    def __init__(
        self,
        text: str,
        tokens: list[Token],
        own: Mapping[str, Term],
        mixing: bool,
        measures: Collection[str] = (),
    ) -> None:
        self.text, self.own, self.mixing, self.measures = text, dict(own), mixing, measures
        self.tokens, self.alone = tokens, len(tokens) == 1
        self.words: dict[str, Token] = {}
        for i, token in enumerate(tokens):
            if token.type != "NAME":
                continue
            word = str(token)
            if key(word) not in own and word.lower() in _CONSTANTS and word != "Pi":
                self.own[word] = _CONSTANTS[word.lower()]
            elif word == "e" and self.own.setdefault("e", EULER) is EULER:
                self.check_euler(tokens, i)
            self.words.setdefault(word, token)
        self.foreign = [word for word in self.words if key(word) not in self.own]

    def check_euler(self, tokens: list[Token], i: int) -> None:
        before = [token.type for token in tokens[max(0, i - 2) : i]]
        after = [token.type for token in tokens[i + 1 : i + 2]]
        if after != ["POWER"] and "UNDER" not in before:
            advice = "Write exp(1) for Euler's number, or declare e as a parameter."
            raise self.unknown(tokens[i], f"e is read only as in e^x. {advice}", ["exp(1)"])

    def unknown(self, token: Token, message: str, suggestions: list[str]) -> UnknownName:
        error = UnknownName(pointing(self.text, *span(token), message))
        error.name, error.suggestions = self.typed(token), suggestions
        return error

    def typed(self, token: Token) -> str:
        return self.text[token.start_pos : token.end_pos]

    def meaning(self, name: str, notation: Notation) -> Term | None:
        return self.own[name] if name in self.own else notation.meaning(name)

    def splits(self, word: str, notation: Notation) -> list[tuple[str, ...]]:
        """Up to two ways to write a word as a product. A subscript is never cut from its letter."""
        if self.meaning(key(word), notation) is not None:
            return [(word,)]
        if len(word) > MAX_WORD or word in GREEK:
            return []
        ways: dict[int, list[tuple[str, ...]]] = {0: [()]}
        for end in range(1, len(word) + 1):
            if "_" not in word[end - 1 : end + 1]:
                ways[end] = [
                    (*way, word[start:end])
                    for start, before in ways.items()
                    if before
                    and word[start:end] != "e"
                    and key(word[start:end]) not in self.measures
                    and self.meaning(key(word[start:end]), notation) is not None
                    for way in before
                ][:2]
        return ways.get(len(word), [])

    def naming(self, title: str, notation: Notation, chosen: bool) -> Naming | None:
        pieces: dict[str, tuple[str, ...]] = {}
        for word, token in self.words.items():
            if self.meaning(key(word), notation) is not None:
                pieces[word] = (
                    ("P", "P") if word == "PP" and word not in self.own and is_literal() else (word,)
                )
                continue
            # np is n times p only if the notation was chosen. fn, acc and a lone op are never products.
            homes = owners(key(word))
            is_name = self.alone or "confusion" in homes or (homes and not chosen)
            ways = [] if is_name else self.splits(word, notation)
            if (
                title in ("confusion", "spectrum") and not is_literal()
            ):  # TPP and TF are names, and not TP*P and T*F
                ways = [way for way in ways if all(x in self.own or x not in notation.others for x in way)]
            if not ways:
                return None
            if len(ways) > 1:
                choices = either(["*".join(way) for way in ways])
                raise fault(self.text, *span(token), f"{self.typed(token)} is ambiguous. Write {choices}.")
            pieces[word] = ways[0]
        names = {key(piece) for way in pieces.values() for piece in way}
        meanings = {name: term for name in names if (term := self.meaning(name, notation)) is not None}
        names -= self.own.keys()
        capitals = names & set("ABCD")
        if capitals and names & set("abcd"):
            return None
        marked = len(capitals) > 1 or any(notation.mark(name) is not None for name in names)
        if title == "spectrum":
            meanings |= self.test_totals(names, pieces)
        # In a condition, a lone n or N is Naish's whatever the measure's notation.
        accepted = marked or not names or (chosen and not (self.mixing and names & {"n", "N"}))
        return Naming(title, pieces, meanings) if accepted else None

    def test_totals(self, names: set[str], pieces: Mapping[str, tuple[str, ...]]) -> dict[str, Term]:
        """N_F is all the failed tests beside N_CF, but the cell nf beside EF."""
        counted = any(len(name) == 3 and name[0] in "Nn" for name in names)
        capital_cells = any(name[0] == "E" for name in names)
        totals = {}
        for word, way in pieces.items():
            for name in names.intersection(map(key, way)):
                margin = {"nf": M, "np": N}.get(name.lower())
                if margin is None or (not counted and (name[0] == "n" or capital_cells)):
                    continue
                if not counted or name[0] == "n" or capital_cells:
                    cell, token = name.lower(), self.words[word]
                    message = (
                        f"{name} may be a cell or a total. Write a{cell}, or {cell[1].upper()} for the total."
                    )
                    raise fault(self.text, *span(token), message)
                totals[name] = margin
        return totals

    def namings(self, chosen: str | None) -> list[Naming]:
        """Every reading of the words: one, or those of abcd."""
        if not (self.mixing or is_literal() or DOUBTFUL.isdisjoint(self.words)) and (
            found := self.by_letters(chosen)
        ):
            return [found]
        self.check_total()
        self.check_lone_total(chosen)
        if chosen is not None:
            if found := self.naming(chosen, notation_named(chosen), True):
                return [found]
            if not self.mixing:
                raise self.explain(chosen)
        for title, notation in NOTATIONS.items():
            if self.mixing and title in ("confusion", "spectrum"):
                notation = notation._replace(others=notation.others | _MARGINS)
            if found := self.naming(title, notation, False):
                return self.of_abcd(found) if title == "abcd-fp" else [found]
        raise self.explain(None)

    def by_letters(self, chosen: str | None) -> Naming | None:
        """The reading in which P and R, P and N, or H and F explain each other."""
        letters = Letters(self.text, self.tokens, self.foreign)
        if self.own.get("pi") is PI:
            letters.check_pi()
        if not letters.meanings or chosen not in (None, "confusion"):
            return None
        own, self.own = self.own, letters.meanings | self.own
        found = self.naming("confusion", NOTATIONS["confusion"], True)
        self.own = own
        return found and found._replace(notes=tuple(letters.notes))

    def of_abcd(self, as_fp: Naming) -> list[Naming]:
        """Chemists' a and b are the sizes of two sets, and c their overlap. Only they divide by a+b-c."""
        titles = ["abcd-fn", "sets"] if {"c", "C"} & as_fp.meanings.keys() else ["abcd-fn"]
        found = [as_fp, *filter(None, (self.naming(title, NOTATIONS[title], True) for title in titles))]
        spelt = "".join(self.tokens).lower()
        if found[2:] and re.search(r"(/\(|\{\{)a\+b-c[({]", spelt) and spelt.count("a") == spelt.count("b"):
            return [found[2]._replace(notes=("a and b are the sizes of two sets, and c is their overlap.",))]
        return found

    def check_total(self) -> None:
        totals = [word for word in self.foreign if word in ("N", "n")]
        if not totals or (self.mixing and {"M", "m"} & set(self.foreign)):
            return
        for title in ("confusion", "spectrum"):
            notation = NOTATIONS[title]
            # Beside m or M, a word such as np is no sign of another notation, and is reported as a mixture.
            if any(notation.mark(key(word)) is not None for word in self.foreign) and not (
                {"M", "m", "o", "p"} & set(self.foreign)
            ):
                _, fp, _, tn = cells = notation.cells
                message = (
                    f"{totals[0]} may be the total or the negatives. "
                    f"Write T or ({' + '.join(cells)}) for the total, and ({fp} + {tn}) for the negatives."
                )
                raise UnclearTotal(pointing(self.text, *span(self.words[totals[0]]), message))

    def check_lone_total(self, chosen: str | None) -> None:
        """Beside the names of measures alone, as in N*mcc^2, nothing says whose N it is."""
        totals = [word for word in self.foreign if word in ("N", "n")]
        is_said = chosen == "naish" or (chosen is not None and not self.mixing)
        named = any(key(word) in self.measures for word in self.words)
        if totals and named and not is_said and set(self.foreign) <= {"N", "n", "T"}:
            other = "(fp + tn) for the negatives" if totals[0] == "N" else "fp for the false positives"
            message = (
                f"{totals[0]} may be the total or Naish's {totals[0]}. Write T for the total, and {other}."
            )
            raise fault(self.text, *span(self.words[totals[0]]), message)

    def explain(self, chosen: str | None) -> InputError:
        """Blames the first word outside the notation that fits best."""

        def fit(title: str) -> tuple[int, int]:
            notation = NOTATIONS[title]
            marks = sum(notation.mark(key(word)) is not None for word in self.foreign)
            return marks, sum(bool(self.splits(word, notation)) for word in self.foreign)

        title = chosen or max(NOTATIONS, key=fit)
        notation = NOTATIONS[title]
        strangers = [word for word in self.foreign if notation.meaning(key(word)) is None]
        hopeless = [word for word in strangers if not self.splits(word, notation)]
        word = (hopeless or strangers or [w for w in self.foreign if w.isupper()] or self.foreign)[0]
        token, listing = self.words[word], ", ".join(notation.cells)
        typed = self.typed(token)
        if word in strangers and not hopeless:
            product = "*".join(self.splits(word, notation)[0])
            return self.unknown(token, f"Unknown name {typed}. For a product, write {product}.", [product])
        homes = [home for home in owners(key(word)) if NOTATIONS[home].mark(key(word)) is not None]
        if homes and title not in homes:
            message = f"{typed} belongs to the {homes[0]} notation, but the formula is read in {title}."
            return self.unknown(token, f"{message} Keep to one notation, here {listing}.", [])
        suggestions = self.nearest(
            key(word), notation if chosen or any(fit(title)) else NOTATIONS["confusion"]
        )
        if word in ("x", "X"):
            advice = "For a product, write *."
        elif suggestions:
            advice = f"Did you mean {either(suggestions)}?"
        else:
            advice = "Write the formula in tp, fp, fn, tn or another notation."
        is_parameter = word.split("_")[0] in (*GREEK, "eps", "EPS", "smooth")
        if word.lower() == "round":
            advice = "Leave the rounding out, or write it with floor."
        elif len(key(word)) < 4 or is_parameter:
            declare = f'If it is a parameter, declare it, as in --param "{key(word)}>0".'
            advice = declare if is_parameter else f"{advice} {declare}"
        return self.unknown(token, f"Unknown name {typed}. {advice}", suggestions)

    def nearest(self, name: str, notation: Notation) -> list[str]:
        from difflib import SequenceMatcher

        known = dict.fromkeys([*notation.marks, *self.own, *(SPELLINGS if len(name) > 2 else ())])
        lower = name[:MAX_WORD].lower()
        scores = {
            # Of equally near names, one with the same first letter is the likelier.
            other: (SequenceMatcher(None, lower, other.lower()).ratio(), other[0].lower() == lower[0])
            for other in known
            if other != name
        }
        best = max(scores.values())
        enough = 0.5 if len(name) == 2 else 0.65
        return [other for other, score in scores.items() if score == best and score[0] >= enough][:4]


def separated(tokens: list[Token], naming: Naming) -> list[Token]:
    """The tokens with each product of names taken apart, and each name as its key."""
    result = []
    for token in tokens:
        if token.type != "NAME" or (len(naming.pieces[str(token)]) == 1 and "_" not in token):
            result.append(token)
            continue
        pieces, (start, end) = naming.pieces[str(token)], span(token)
        for i, piece in enumerate(pieces, 1):
            stop = end if i == len(pieces) else min(end, start + len(piece))
            result.append(Token("NAME", key(piece), start, end_pos=stop))
            start = stop
    return result
