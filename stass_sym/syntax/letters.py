"""Letters that mean different things to different authors, and what the rest of a formula says of them."""

from __future__ import annotations

import re
from collections.abc import Collection

from lark import Token

from ..errors import InputError
from ..kernel.terms import M, N, Term
from .faults import fault
from .grammar import span
from .notations import FN, FP, NOTATIONS, RATES, TABLE, TN, TP

DOUBTFUL = frozenset(["P", "R", "PR", "RP", "Re", "H", "pi", "failed", "passed"])
_CONFUSION = NOTATIONS["confusion"]
# N beside P is the negatives if it is added to P, or has fp or tn as a share of it.
_AS_NEGATIVES = (
    r"\bP (?:[+*] )?N\b|\bN [+*] P\b|\b(?i:fp|tn) (?:/|\{ \{) N\b|\bN (?:\* )?(?i:fpr|tnr|sp)"
    r"|\b(?i:fpr|tnr) (?:\* )?N\b"
)
_AS_TOTAL = r"\bN - P\b|\b(?:P|(?i:tp|fn)) (?:/|\{ \{) N\b"


class Letters:
    """`meanings` has the letters that the formula settles, as further names of the confusion notation."""

    def __init__(self, text: str, tokens: list[Token], words: Collection[str]) -> None:
        self.text, self.tokens, self.words = text, tokens, set(words)
        self.meanings: dict[str, Term] = {}
        self.notes: list[str] = []
        self.keys = [word.replace("_", "") for word in words]
        marks = list(map(_CONFUSION.mark, self.keys))
        self.has_cells = any(mark in TABLE for mark in marks)
        self.has_rates = any(mark in RATES.values() for mark in marks)
        self.spelt = " ".join(tokens)
        if self.words & {"PR", "RP"} or {"P", "R"} <= self.words:
            self.precision_and_recall()
        elif {"Pr", "Re"} <= self.words:
            self.meanings |= {"Pr": RATES["precision"], "Re": RATES["recall"]}
        elif "P" in self.words and (self.has_cells or self.has_rates or self.words == {"P", "N"}):
            self.positives()
        if "H" in self.words:
            self.hits()
        if self.words & {"failed", "passed"} and not self.has_cells:
            self.tests()

    def fail(self, word: str, message: str) -> InputError:
        return fault(self.text, *span(next(token for token in self.tokens if token == word)), message)

    def precision_and_recall(self) -> None:
        if self.words & {"P", "R"} and not self.has_cells:
            self.meanings |= {"P": RATES["precision"], "R": RATES["recall"]}
            self.notes.append("P is precision and R is recall.")

    def positives(self) -> None:
        if (
            "N" in self.words
            and re.search(_AS_NEGATIVES, self.spelt)
            and not re.search(_AS_TOTAL, self.spelt)
        ):
            if "PN" in self.words:
                raise self.fail(
                    "PN", "PN may be P times N or the predicted negatives. Write P*N or (fn + tn)."
                )
            self.meanings["N"] = N
            self.notes.append("P is the positives and N the negatives.")
        elif not self.has_cells and "N" not in self.words:
            advice = "Write precision, prevalence or (tp + fn)."
            raise self.fail("P", f"P may be precision, the prevalence or the positives. {advice}")

    def hits(self) -> None:
        """Forecasters count hits H, misses M and false alarms F. Without M, H and F are rates."""
        if self.words & {"M", "CR", "CN"}:
            self.meanings |= {"H": TP, "M": FN, "F": FP, "FA": FP, "CR": TN, "CN": TN}
            self.notes.append("H counts the hits, M the misses, and F or FA the false alarms.")
        elif self.words & {"F", "FA"}:
            if re.search(r"H \+ F|FA? \+ H", self.spelt):
                advice = "Write tp and fp, or TPR and FPR."
                raise self.fail("H", f"Hits and false alarms may be counts or rates here. {advice}")
            self.meanings |= {"H": RATES["tpr"], "F": RATES["fpr"], "FA": RATES["fpr"]}
            self.notes.append("H is the hit rate TPR, and F or FA the false alarm rate FPR.")

    def tests(self) -> None:
        """As in Tarantula's paper. Beside a cell's usual name, `failed` may be all the failed tests."""
        totals = {"totalfailed": M, "totalpassed": N}
        self.meanings |= {x: totals[x.lower()] for x in self.keys if x.lower() in totals}
        self.meanings |= {"failed": TP, "passed": FP}
        self.notes.append("failed and passed count the tests that run the statement.")

    def check_pi(self) -> None:
        """The number comes with an angle or a logarithm, and is seldom added to anything."""
        functions = {str(token) for token in self.tokens if token.type == "FUNCTION"}
        if any(name.endswith(("sin", "cos", "tan")) for name in functions):
            return
        kinds = ["OPEN", *(token.type for token in self.tokens), "CLOSE"]
        for i, token in enumerate(self.tokens):
            if token == "pi" and not self.text.startswith("()", span(token)[1]):
                is_greek = self.text[span(token)[0]] != "p"
                beside = {kinds[i], kinds[i + 2]}
                is_added = "SIGN" in beside and beside <= {"SIGN", "OPEN", "CLOSE"}
                if (is_added and (is_greek or self.has_rates)) or (
                    is_greek and self.has_rates and not functions
                ):
                    message = "pi may be the prevalence here. Write prevalence, or pi() for the number."
                    raise fault(self.text, *span(token), message)
