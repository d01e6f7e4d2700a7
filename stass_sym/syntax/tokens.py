"""Cuts plain text or LaTeX into the tokens of the one grammar, and pairs up brackets and bars."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from lark import Token

from ..errors import InputError
from .events import PROBABILITY, probability_key
from .faults import fault
from .functions import CONDITION_FUNCTIONS, SPELLINGS
from .grammar import ENDS_VALUE
from .limits import MAX_DEPTH, TOO_DEEP
from .literal import is_literal, is_stored
from .markup import FONT, is_aligned, is_latex
from .notations import GREEK, romanised
from .programs import BORROWED, LIBRARY, OF_LISTS
from .sets import Sizes

_SYMBOLS = {
    spelling: (kind, value)
    for kind, value, spellings in [
        ("SIGN", "+", "+"),
        ("SIGN", "-", "-"),
        ("TIMES", "*", r"* \cdot \cdotp \times \ast \*"),
        ("TIMES", "/", r"/ \div \slash"),
        ("POWER", "^", "^ **"),
        ("QUERY", "?", "?"),
        ("COLON", ":", ":"),
        ("BANG", "!", "!"),
        ("UNDER", "_", "_"),
        ("COMMA", ",", ", ;"),
        ("RELATION", "<", r"< \lt"),
        ("RELATION", ">", r"> \gt"),
        ("RELATION", "<=", r"<= ≤ \le \leq \leqslant"),
        ("RELATION", ">=", r">= ≥ \ge \geq \geqslant"),
        ("RELATION", "==", "= =="),
        ("RELATION", "!=", r"!= <> ~= ≠ \ne \neq \not="),
        ("AND", "and", r"and && ∧ \land \wedge \&"),
        ("OR", "or", r"or ∨ \lor \vee"),
        ("NOT", "not", r"not ¬ ~ \neg \lnot"),
        ("IF", "if", "if when whenever for"),
        ("ELSE", "else", "else otherwise"),
        ("WHERE", "where", "where with"),
        ("FRACTION", "div", r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"),
        ("FRACTION", "binomial", r"\binom \dbinom \tbinom"),
        ("OVER", "div", r"\over"),
        ("OVER", "binomial", r"\choose"),
        ("FUNCTION", "sqrt", "√"),
        ("FUNCTION", "cbrt", "∛"),
        ("OPEN", "(", "("),
        ("OPEN", "[", r"[ \lbrack"),
        ("OPEN", "{", "{"),
        ("OPEN", r"\{", r"\{ \lbrace"),
        ("OPEN", "|", r"\lvert"),
        ("CLOSE", "(", ")"),
        ("CLOSE", "[", r"] \rbrack"),
        ("CLOSE", "{", "}"),
        ("CLOSE", r"\{", r"\} \rbrace"),
        ("CLOSE", "|", r"\rvert"),
    ]
    for spelling in spellings.split()
}
_GREEK = rf"(?:\\(?:var)?(?:{'|'.join(sorted(GREEK))})(?![A-Za-z])|[Α-Ωα-ω][0-9]*)"
_SUBSCRIPT = rf"\s*\\?_\s*(?:\{{[^{{}}]*\}}|{_GREEK}|[A-Za-z0-9]+)|[₀-₉]+"
WORD = re.compile(rf"(?:[A-Za-zﬀ-ﬆ][A-Za-z0-9ﬀ-ﬆ]*|{_GREEK})(?:{_SUBSCRIPT})*")
_IFF = (
    r"\s*((?i:iff|if\s+and\s+only\s+if)\b|<==?>|<->|[⇔⟺↔]"
    r"|\\(?:iff|(?:[lL]ongl|[lL])eftrightarrow)(?![A-Za-z]))"
)
_PHRASE = r"""(?i:(?:(?:number|no\.)\s+of\s+)?
    (?:(?:true|false|correct)[\s-]+(?:positive|negative|alarm|rejection)(?:s|[\s-]+rate)?|(?:hit|miss)[\s-]+rate
    |(?:posi|nega)tive\s+predictive\s+value|total\s+population))\b"""
_TOKEN = re.compile(
    rf"""\s*(?:(?P<plain>[-+/()])
    | (?P<number>(?:[0-9]+\.[0-9]+|[0-9]+\.?(?![.0-9])|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<library>{LIBRARY}(?=[A-Za-z]{{2}}))
    | (?P<log>(?:\\log|\b[Ll]og|\bLOG)(?=\s*_|[₀-₉]))
    | (?P<phrase>{_PHRASE})
    | (?P<word>{WORD.pattern})
    | (?P<total>(?:\\left\s*)?(?:\||\\l?vert)\s*U\s*(?:\\right\s*)?(?:\||\\r?vert))
    | (?P<sided>\\(?:left|right|[bB]igg?[lr])\s*(?:\||\\vert))
    | (?P<bar>\||\\vert(?![A-Za-z])|\\mid(?![A-Za-z]))
    | (?P<begin>(?:\\(?:\{{|lbrace)\s*\{{?\s*)?\\begin\s*\{{
        (?:[dr]?cases\*?\}}|array\}}\s*\{{[^{{}}]*\}}|matrix\}}))
    | (?P<finish>\\end\s*\{{(?:[dr]?cases\*?|array|matrix)\}})
    | (?P<raised>[⁺⁻]?[⁰¹²³⁴-⁹]+) | (?P<lowered>[₀-₉]+) | (?P<vulgar>[¼-¾⅐-⅞])
    | (?P<symbol>\\not\s*=|\\[A-Za-z]+|\\.|\*\*|[<>=!~]=|<>|&&|\S))""",
    re.VERBOSE,
)

_STARTS_VALUE = r"\s*(?:[A-Za-z0-9(]|\\(?!cdot|times|le|ge|ne|right|rvert|vert|end|\\))"
_ROUNDING = dict.fromkeys(["⌊", "⌋", r"\lfloor", r"\rfloor"], "floor")
_ROUNDING |= dict.fromkeys(["⌈", "⌉", r"\lceil", r"\rceil"], "ceiling")
_RAISED_POINT = r"(?:[·⋅∙•]|\{\\cdot\}|(?<=\b0)\\cdot ?)(?!10[\^⁻⁰-⁹²³])[0-9]+"
_GOES_ON = r"\\\\[\s&]*[-+=]|&\s*[+=]|&\s+-\s"
_RULE = r"\s*\(\s*([AXBY])\s*(?:[-=]>|[→⇒]|\\(?:to|[rR]ightarrow|implies))\s*[BCYAX]\s*\)"
_PERCENT = r"\s*\\?%(?!\s*[\w(])"
_ARGUMENTS = r"(?<![A-Za-z^{])[ABC](?![A-Za-z])|,.*,"
_RANGE = "Write a range here with inequalities, as in 0 <= tp <= 5."
_PERCENTAGE = "It may follow a number, as in 5%. Remove a comment; there is no remainder operator."
_HINTS = {
    ".": "Write * for a product, and a digit after a decimal point.",
    "%": _PERCENTAGE,
    "\\%": _PERCENTAGE,
    "∈": _RANGE,
    "\\in": _RANGE,
    "'": "A formula speaks of one table, and takes no primes or quotes.",
    "\\sum": "Write the sum out over the four cells.",
    **dict.fromkeys(["⇒", "⟹", "→", "\\implies", "\\Rightarrow"], "Write conclusion if condition."),
    "⁽": "Remove a footnote's mark, or write an exponent with ^.",
    "\\pm": "Choose + or -.",
    "\\\\": "Remove the line break.",
}


def word_key(word: str) -> str:
    """A name as it is looked up, with _ before each character that belongs to the one before it."""
    if word.isascii() and word.isalnum():
        return word
    word = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), word)
    word = re.sub("[₀-₉]+", lambda low: "_{" + unicodedata.normalize("NFKC", low[0]) + "}", word)
    word = re.sub(r"\\(cdot|bullet)|\*", ".", word).replace("\\_", "_")
    word = re.sub(r"[\s,]", "", romanised(word))
    return re.sub(r"_\{(.*?)\}", lambda group: "".join("_" + c for c in group[1]), word)


@dataclass
class _Level:
    """An open bracket, bar or cases, and what has been seen directly inside it."""

    kind: str
    start: int
    plain_bar: bool = False
    compares: bool = False
    owed: int = 0  # arguments that a \frac still lacks
    doubtful_bar: bool = False  # a bar was taken to close, but could have opened


class _Scanner:
    def __init__(
        self,
        text: str,
        shown: str,
        position: int,
        is_measure: Callable[[str], bool],
        tables: bool,
        sizes: Sizes,
    ) -> None:
        self.sizes = sizes.found
        self.text, self.shown, self.is_measure, self.tables = text, shown, is_measure, tables
        self.latex, self.aligned = is_latex(shown), is_aligned(shown)
        self.start = self.end = position
        self.tokens: list[Token] = []
        self.levels = [_Level("", 0)]
        self.closed = self.levels[0]

    @property
    def last(self) -> str:
        return self.tokens[-1].type if self.tokens else ""

    def emit(self, kind: str, value: str) -> None:
        self.tokens.append(Token(kind, value, self.start, end_pos=self.end))

    def fail(self, message: str) -> InputError:
        return fault(self.shown, self.start, self.end, message)

    def scan(self) -> list[Token]:
        while found := _TOKEN.match(self.text, self.end):
            if self.tables and (iff := self.ahead(_IFF)):
                self.start, self.end = iff.span(1)
                self.levels[-1].doubtful_bar = False
                self.emit("IFF", "iff")
                continue
            kind = found.lastgroup or ""
            between, self.start, self.end = self.text[self.end : found.start(kind)], *found.span(kind)
            level = self.levels[-1]
            if level.owed:
                level.owed -= 1
                if FONT in between:
                    raise self.fail(r"Put each part of \frac in braces.")
                if self.text[self.start].isalnum():  # as in \frac12
                    self.end = self.start + 1
            if self.start in self.sizes:
                self.end, size = self.sizes[self.start]
                self.emit("NAME", size)
                continue
            getattr(self, kind)(self.text[self.start : self.end])
        if len(self.levels) > 1:
            level = self.levels[-1]
            closer = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", "|": "|"}.get(level.kind, r"\end{cases}")
            raise fault(self.shown, level.start, level.start, f"This bracket is never closed. Add {closer}.")
        return self.tokens

    def number(self, text: str) -> None:
        if self.last == "NUMBER" and text[0] == "." or re.match("0[0-9]", text):
            raise self.fail("Write a number with one decimal point, no separators and no leading zeros.")
        if text[0] == "." and self.last in ENDS_VALUE:
            raise self.fail(_HINTS["."])
        if text[-1] == "." and self.ahead(_STARTS_VALUE) and not is_literal():
            raise self.fail("This may be an item's number rather than a factor. Remove it, or write *.")
        dot = re.compile(_RAISED_POINT).match(self.shown, self.end)
        if dot and self.last != "POWER" and text.isdigit() and not is_literal():
            self.end = dot.end()
            raise self.fail("This dot may be a decimal point or a product. Write . or *.")
        if "%" in self.text and (percent := self.ahead(_PERCENT)) and "e" not in text.lower():
            self.end, text = percent.end(), f"{text}e-2"
        self.emit("NUMBER", text)

    def library(self, text: str) -> None:
        """The prefix of math.sqrt or np.log says nothing."""
        name = re.match(r"\w+", self.text[self.end :])
        if name and name[0] == "where":
            self.end += len("where")
            self.emit("FUNCTION", "ifelse")
        elif name is None or name[0].lower() not in (*SPELLINGS, *BORROWED, *OF_LISTS, "pi", "nan", "gamma"):
            raise self.fail("This is not a function that a formula may use. Write out what it does.")

    def log(self, text: str) -> None:
        whole = WORD.match(self.text, self.start)
        defined = re.findall(r"\b((?i:log)_[A-Za-z]{2}\w{0,80})\s*=", self.text)  # where log_odds = ...
        if whole and "_" in whole[0] and (whole[0] in defined or self.is_measure(word_key(whole[0]))):
            self.end = whole.end()
            self.emit("NAME", word_key(whole[0]))
            return
        self.emit("FUNCTION", "log")
        if base := re.match(r"\s*_\s*([A-Za-z](?![A-Za-z])|(?:10|[0-9])(?![0-9.]))", self.text[self.end :]):
            self.emit("UNDER", "_")
            self.start, self.end = self.end + base.start(1), self.end + base.end(1)
            self.emit("NUMBER" if base[1].isdigit() else "NAME", base[1])

    def probability(self) -> bool:
        if found := re.compile(PROBABILITY).match(self.text, self.start):
            if self.tables and re.search(
                _ARGUMENTS, found[2] or found[3]
            ):  # support(A) is a measure at a table
                return False
            try:
                key = probability_key(found[1], found[2] or found[3])
            except InputError as error:
                raise fault(self.shown, *found.span(), str(error)) from None
            if key:
                self.end = found.end()
                self.emit("NAME", key)
                return True
        return False

    def word(self, text: str) -> None:
        lower = text.lower()
        if lower in ("and", "or", "not") and self.last not in ENDS_VALUE and self.follows("("):
            self.emit("FUNCTION", lower)
        elif lower in _SYMBOLS and text != "FOR":
            self.symbol(lower)
        elif text == "in":
            raise self.fail(_RANGE)
        elif lower in SPELLINGS:
            self.emit("FUNCTION", SPELLINGS[lower])
        elif (text in BORROWED or lower in BORROWED) and self.follows("("):
            self.emit("FUNCTION", text if text in BORROWED else lower)
        elif text == "NA" and (
            self.last in ("COMMA", "ELSE") or re.match(r"\s*(,|else)", self.text[self.end :])
        ):
            self.emit("NAME", "undefined")  # as R has it
        elif (
            text in ("NP", "nP") and not self.tables and re.match(r"\s*\([^()]*[ABHE]", self.text[self.end :])
        ):
            self.end -= 1  # the total times a probability
            self.emit("NAME", text[0])
        elif text[0] not in "PpSsCc" or not self.probability():
            if self.follows("(") or self.latex:
                text = self.of_a_rule(text)
            self.emit("NAME", word_key(text))

    def of_a_rule(self, name: str) -> str:
        """lift(X → Y) is lift. Of the converse rule, it is a name that nothing has."""
        if rule := self.ahead(_RULE):
            self.end = rule.end()
            return name if rule[1] in "AX" else f"{name}(converse)"
        return name

    def ahead(self, pattern: str) -> re.Match[str] | None:
        """A pattern is compiled when first needed, so that a plain formula starts fast."""
        return re.compile(pattern).match(self.text, self.end)

    def follows(self, prefix: str) -> bool:
        return self.text.startswith(prefix, self.end)

    def phrase(self, text: str) -> None:
        self.emit("NAME", re.sub(r"(?i)^n\S+\s+of|[\s-]", "", text))

    def total(self, text: str) -> None:
        self.emit("NAME", "|U|")

    def raised(self, text: str) -> None:
        if self.follows("√") and not is_literal():
            raise self.fail("This may be a power or the index of a root. Write x^3*sqrt(y) or x*root(y, 3).")
        if text == "¹" and not is_literal():
            raise self.fail("This may be a footnote's mark, or part of an exponent. Remove it, or write ^.")
        self.check_citation(text)
        self.emit("POWER", "^")
        self.emit("OPEN", "{")
        if text[0] in "⁺⁻":
            self.emit("SIGN", "+" if text[0] == "⁺" else "-")
        self.emit("NUMBER", unicodedata.normalize("NFKC", text.lstrip("⁺⁻")))
        self.emit("CLOSE", "{")

    def check_citation(self, text: str) -> None:
        """Published measures have low powers, and raised citations come in ranges or after the formula."""
        is_high = text[0] not in "⁺⁻" and (text[1:] or (text in "⁵⁶⁷⁸⁹" and self.end == len(self.text)))
        is_of_number = self.last == "NUMBER" and self.tokens[-1] != "1"
        if ((is_high and not is_of_number) or self.ahead("[⁻˒,][⁰¹²³⁴-⁹]")) and not is_stored():
            raise self.fail("This may be a citation rather than a power. Remove it, or write ^.")

    def lowered(self, text: str) -> None:
        self.emit("UNDER", "_")
        self.emit("NUMBER", unicodedata.normalize("NFKC", text))

    def vulgar(self, text: str) -> None:
        if self.last in ("NAME", "CLOSE") and not is_literal():
            raise self.fail("This may be a lost exponent. Write ^ or * before it.")
        self.emit("FRACTION", "div")
        for part in unicodedata.normalize("NFKC", text).split("⁄"):
            self.emit("NUMBER", part)

    def open(self, kind: str, plain_bar: bool = False) -> None:
        compares = self.last == "FUNCTION" and self.tokens[-1] in CONDITION_FUNCTIONS
        self.levels.append(_Level(kind, self.start, plain_bar, compares))
        if len(self.levels) > MAX_DEPTH:
            raise self.fail(TOO_DEEP)
        self.emit("BEGIN" if kind == "cases" else "OPEN", kind)

    def close(self, kind: str) -> None:
        level = self.levels[-1]
        if not level.kind:
            raise self.fail("This bracket closes nothing. Remove it, or add its opening bracket.")
        if level.kind != kind:
            raise self.fail(
                f"This does not match the {level.kind} at character {level.start + 1}. Close that first."
            )
        self.closed = self.levels.pop()
        self.levels[-1].compares |= level.compares and kind == "("
        self.emit("END" if kind == "cases" else "CLOSE", kind)

    def sided(self, text: str) -> None:
        (self.close if re.match(r"\\(right|[bB]igg?r)", text) else self.open)("|")

    def bar(self, text: str) -> None:
        level, after_value = self.levels[-1], self.last in ENDS_VALUE
        if after_value and level.plain_bar:
            self.close("|")
            self.levels[-1].doubtful_bar = self.ahead(_STARTS_VALUE) is not None
        elif after_value and level.compares and self.follows("| "):
            self.end += 1
            self.emit("OR", "or")
        elif self.last == "CLOSE" and self.closed.compares:
            self.emit("OR", "or")
        elif after_value and level.doubtful_bar:
            raise self.fail("These bars pair up in two ways. Write abs(...) for each pair.")
        else:
            self.open("|", plain_bar=True)

    def begin(self, text: str) -> None:
        if not re.search(r"cases|^\\(\{|lbrace)", text):
            raise self.fail(r"An array is read only as cases, after \left\{.")
        if re.match(r"\\(\{|lbrace)\s*\{", text):
            self.open("{")
        self.open("cases")

    def drop(self, *kinds: str) -> None:
        while self.last in kinds:
            self.tokens.pop()

    def end_row(self) -> None:
        self.drop("COMMA", "ROW")
        if self.last == "ELSE":
            self.tokens[-1] = self.tokens[-1].update("NAME", "true")

    def symbol(self, text: str) -> None:
        level = self.levels[-1]
        kind, value = _SYMBOLS.get(text) or _SYMBOLS.get("".join(text.split()), ("", text))
        if text == "~" and self.latex:  # a space, in LaTeX
            return
        if level.kind == "cases" and self.in_cases(kind, text):
            return
        if kind == "OPEN":
            self.open(value)
        elif kind == "CLOSE":
            self.close(value)
        elif kind:
            level.compares |= kind == "RELATION"
            level.doubtful_bar &= kind in ("SIGN", "TIMES", "POWER", "FRACTION")
            level.owed += 2 * (kind == "FRACTION")
            self.emit(kind, value)
        elif text in ("&", "\\\\") and (self.aligned or self.breaks_a_line(text)):
            return
        elif text == "." and self.tables and self.last in ("NAME", "CLOSE"):
            self.emit("DOT", text)
        elif text in _ROUNDING:
            if text.startswith(("⌊", "⌈", r"\l")):
                self.emit("FUNCTION", _ROUNDING[text])
                self.open("(")
            else:
                self.close("(")
        elif text == "&":
            self.emit("AND", "and")
        elif text == "\\sqrt" and re.match(r"\s*\[", self.text[self.end :]):
            self.emit("ROOT", "root")
        elif text[0] == "\\" and text[1:] in SPELLINGS:
            self.emit("FUNCTION", SPELLINGS[text[1:]])
        elif not self.probability():
            hint = _HINTS.get(text, "A formula holds only numbers, names, operators and functions.")
            raise self.fail(f"{text if text.isprintable() else ascii(text)} is not understood here. {hint}")

    plain = symbol  # the commonest symbols, which are looked for first

    def breaks_a_line(self, text: str) -> bool:
        """Whether LaTeX lays out a long formula here, in an environment that was not copied with it."""
        is_after = self.last in ("SIGN", "TIMES", "RELATION")
        return self.latex and (is_after or re.compile(_GOES_ON).match(self.text, self.start) is not None)

    def in_cases(self, kind: str, text: str) -> bool:
        """Deals with the punctuation of a row, `value, & if condition. \\\\`."""
        if text == "\\\\":
            self.end_row()
            self.emit("ROW", text)
        elif text == "&" or kind in ("IF", "ELSE"):
            self.drop("COMMA", "COLUMN")
            self.emit("COLUMN", "&")
            if kind == "ELSE":
                self.emit(kind, text)
        elif text == "." and re.match(r"\s*\\(\\|end)", self.text[self.end :]):
            return True
        else:
            return text in ",;:" and self.last == "COLUMN"
        return True

    def finish(self, text: str) -> None:
        self.end_row()
        self.close("cases")


def tokens(
    text: str, shown: str, start: int, is_measure: Callable[[str], bool], tables: bool, sizes: Sizes
) -> list[Token]:
    """The tokens of `text`, which is `shown` without its markup. `tables` admits those of theorems."""
    return _Scanner(text, shown, start, is_measure, tables, sizes).scan()
