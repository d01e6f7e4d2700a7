"""Fits formulas to a line: breaks them at signs and, where that is not enough, names their sub-terms.

Widths are in ems, estimated from above for Computer Modern, so that no TeX need be run.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..kernel.terms import CONDITIONS, Term
from ..syntax.notations import CELLS
from . import document
from .document import Display, Inline, Math, Paragraph, Symbol

LINE = 33.0  # a standard article's line is 34.5 wide
WIDE = 42.0  # our own documents have 44
COLUMN = 24.0  # IEEE's columns are 25.2 wide, and ACM's 26.7
INLINE = 16.0  # the widest unbreakable piece that stays in its paragraph
FULL_SIZE = Symbol("", r"\displaystyle ")  # opens a formula that a notebook sets large, within its line
SCRIPT = 0.8  # the scale of an exponent, or of a fraction inside another or in a list of cases

_TOKEN = re.compile(r"\\mathit\{[tf][pn]\}|\\(?:begin|end)\{cases\}|\\(?:left|right)\b.|\\[a-zA-Z]+|\\.|\S| ")
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx"}
_WIDTHS = {" ": 0.0, "m": 0.88, "M": 1.08, "N": 0.92, "X": 0.91, "w": 0.75, "n": 0.6, "f": 0.6, "'": 0.3}
_WIDTHS |= {"(": 0.39, ")": 0.39, ",": 0.45, ".": 0.28, r"\,": 0.17, r"\cdot": 0.73, r"\mid": 0.84}
_WIDTHS |= {"+": 1.23, "-": 1.23, r"\sqrt": 1.0, r"\lvert": 0.28, r"\rvert": 0.28, "&": 1.0}
_WIDTHS |= dict.fromkeys(_RELATIONS, 1.34) | dict.fromkeys("0123456789/", 0.5) | dict.fromkeys("stp", 0.5)
_WIDTHS |= dict.fromkeys([r"\mathit", r"\text", r"\operatorname"], 0.15)
_WIDTHS |= dict.fromkeys([r"\log", r"\exp", r"\sin", r"\cos", r"\tan", r"\min", r"\max"], 2.05)
_WIDTHS |= {r"\qquad": 2.0} | {rf"\mathit{{{cell}}}": 0.98 for cell in CELLS}
_WIDTHS |= dict.fromkeys([r"\arcsin", r"\arccos", r"\arctan"], 3.2)
_CRAMPED = dict.fromkeys(("+", "-", *_RELATIONS), 0.8) | {r"\cdot": 0.3}  # small type has no spaces


def _measure(tokens: Iterator[str], one: bool = False, depth: int = 0) -> float:
    """Up to the end of the group or, with `one`, of a single argument.

    `depth` is 0 in a display, 1 in a fraction or a list of cases, and more where TeX uses small type.
    """
    total, scale, cramped = 0.0, SCRIPT if depth > 1 else 1, _CRAMPED if depth > 1 else {}
    for token in tokens:
        if token == "}":
            break
        if token == "{":
            total += _measure(tokens, False, depth)
        elif token in (r"\frac", r"\binom"):
            above, below = (_measure(tokens, True, depth + 1) for _ in range(2))
            total += max(above, below) + (0.25 if token == r"\frac" else 1.5)
        elif token in ("^", "_"):
            total += _measure(tokens, True, 2) + 0.05
        elif token == r"\begin{cases}":
            total += _cases(tokens)
        elif token.startswith((r"\left", r"\right")):
            total += 0.9
        else:
            usual = 0.8 if token[0] == "\\" or token.isupper() else 0.56
            total += scale * cramped.get(token, _WIDTHS.get(token, usual))
        if one:
            break
    return total


def _cases(tokens: Iterator[str]) -> float:
    columns: tuple[list[list[str]], ...] = ([[]], [[]])
    side = depth = 0
    for token in tokens:
        depth += (token == r"\begin{cases}") - (token == r"\end{cases}")
        if depth < 0:
            break
        if depth == 0 and token in ("&", r"\\"):
            side = int(token == "&")
            columns[side].append([])
        else:
            columns[side][-1].append(token)
    return 3.0 + sum(max(_measure(iter(cell), False, 1) for cell in column) for column in columns)


@lru_cache(4096)
def width(latex: str) -> float:
    return _measure(iter(_TOKEN.findall(latex)))


class Piece(NamedTuple):
    latex: str
    rank: int  # how bad a break before it is: 0 at a relation, and more inside each bracket


def pieces(latex: str) -> list[Piece]:
    """The formula, cut before each sign at which a line may break: never inside a monomial."""
    found: list[Piece] = []
    start = depth = brackets = rank = 0
    for match in _TOKEN.finditer(latex):
        token, at = match[0], match.start()
        depth += token.startswith(("{", r"\left", r"\begin")) - token.startswith(("}", r"\right", r"\end"))
        if depth:
            continue
        brackets += (token in ("(", r"\lvert")) - (token in (")", r"\rvert"))
        is_sign = token in _RELATIONS or (token in "+-" and latex[at + 1 : at + 2] == " ")
        if is_sign and at > start:
            found.append(Piece(latex[start:at], rank))
            start, rank = at, 2 * brackets + (token not in _RELATIONS)
    return [*found, Piece(latex[start:], rank)]


@lru_cache(4096)
def widest(latex: str) -> float:
    return max(width(piece.latex) for piece in pieces(latex))


def is_inline(latex: str) -> bool:
    """Whether a formula can stay in its paragraph."""
    if latex.startswith(FULL_SIZE.latex):
        return width(latex) <= 1.4 * LINE
    return r"\begin" not in latex and (
        len(latex) < 30 or widest(latex) <= INLINE and width(latex) <= 1.5 * LINE
    )


def _packed(parts: list[Piece], room: float) -> list[str]:
    """Lines, broken at the least harmful places."""
    whole = "".join(part.latex for part in parts)
    if len(parts) == 1 or width(whole) <= room:
        return [whole]
    best = min(part.rank for part in parts[1:])
    groups: list[list[Piece]] = []
    for part in parts:
        groups += [[]] if part.rank == best or not groups else []
        groups[-1].append(part)
    lines: list[str] = []
    for group in groups:
        lone = width(lines[-1]) if lines and width(lines[-1]) < 4 else 0  # too short to be left on its own
        first, *rest = _packed(group, room - lone)
        if lines and width(lines[-1]) + width(first) <= room and (lone or not rest):
            lines[-1:] = [lines[-1] + first, *rest]
        else:
            lines += [first, *rest]
    return lines


def _at_commas(piece: Piece) -> list[Piece]:
    """A value at a table with tall cells, cut between the cells."""
    if not (call := re.fullmatch(r"(.*?\w)\\left\((.*)\\right\)( ?)", piece.latex)):
        return [piece]
    cells, depth = [""], 0
    for token in _TOKEN.findall(call[2]):
        depth += token.startswith(("{", "(", r"\left")) - token.startswith(("}", ")", r"\right"))
        if depth < 0:
            return [piece]
        cells[-1] += token
        cells += [""] * (token in ",;" and not depth)
    cells[0] = rf"{call[1]}\biggl({cells[0]}"
    cells[-1] += rf"\biggr){call[3]}"
    return [Piece(cell, piece.rank + 9 * bool(i)) for i, cell in enumerate(cells)]


def rows(latex: str, alone: bool = True, line: float = LINE) -> list[str]:
    """Rows to be aligned at &: at a relation or, among other formulas, at the left. A lone row has no &."""
    if width(latex) <= line:
        return [latex if alone else "&" + latex]
    parts = [
        x for part in pieces(latex) for x in (_at_commas(part) if width(part.latex) > line - 2 else [part])
    ]
    head = next((i for i, part in enumerate(parts) if i and part.rank == 0 and alone), 0)
    left = "".join(part.latex for part in parts[:head])
    room = line - 2 - width(left)
    # Rows are aligned at the relation unless that would force a break inside brackets.
    terms = "".join("\n" * (part.rank < 2) + part.latex for part in parts[head:]).split("\n")
    if head and width(left) < line / 2 and all(width(term) <= room for term in terms):
        lines = _packed(parts[head:], room)
    else:
        left, lines = "", _packed(parts, line - 2)
    starts = ("&" if not i or (left and row[0] not in "+-") else r"&\quad " for i, row in enumerate(lines))
    lines[0] = re.sub("^-", "{-}", lines[0])  # after &, TeX would space it as a subtraction
    aligned = [start + row.strip() for start, row in zip(starts, lines, strict=True)]
    return [left + aligned[0], *aligned[1:]]


class Abbreviations:
    """Names for sub-terms, which last through one section or proof."""

    def __init__(self, line: float = LINE) -> None:
        self.line = line
        self.names: dict[Term, Symbol] = {}

    def fitted(self, formula: Math) -> tuple[str, list[str]]:
        """The formula, in which no unbreakable piece is wider than a line, and the definitions it needs."""
        fits = width(latex := formula.spelt("latex")) <= self.line or widest(latex) <= self.line - 2
        if fits and (width(latex) <= self.line or not self.names):
            return latex, []
        self.definitions: list[str] = []
        return self._spelt(formula), self.definitions

    def _spelt(self, formula: Math) -> str:
        def part(x: object) -> object:
            if isinstance(x, Math):
                return self._spelt(x)
            if isinstance(x, Term) and x in self.names:
                return self.names[x]
            return self._narrowed(x, formula) if isinstance(x, Term) else x

        return Math(*map(part, formula.parts)).spelt("latex")  # type: ignore[arg-type]

    def _narrowed(self, term: Term, home: Math) -> str:
        def spelt(t: Term) -> str:
            own = {key: name for key, name in self.names.items() if key is not term}
            return Math(t, notation=home.notation, names={**home.names, **own}).spelt("latex")

        def open_parts(t: Term) -> list[Term]:
            return [x for x in t.args if x.args and x not in self.names and x not in home.names]

        def culprit(t: Term, boxed: bool) -> Term | None:
            """The sub-term to name, on the way down through the widest parts."""
            parts = open_parts(t)
            is_box = boxed or t.op not in ("add", "neg", *CONDITIONS)
            inner = max(parts, key=lambda x: (width if is_box else widest)(spelt(x)), default=None)
            nameable = boxed and t.op not in ("neg", *CONDITIONS) and width(spelt(t)) > 3
            if nameable and (t.op == "add" or inner is None or width(spelt(t)) < self.line - 5):
                return t
            found = None if inner is None else culprit(inner, is_box)
            return t if found is None and nameable else found

        while widest(latex := spelt(term)) > self.line - 4 and (chosen := culprit(term, False)) is not None:
            number = len(self.names) + 1
            name = self.names[chosen] = Symbol(f"A_{number}", f"A_{{{number}}}")
            place = len(self.definitions)
            self.definitions.insert(place, f"{name.latex} = {self._narrowed(chosen, home)}")
        return latex


def displayed(formulas: list[Math], stop: str, names: Abbreviations) -> list[list[str] | str]:
    """The rows of each display that is needed, and the word between them."""

    def lines(texts: list[str], end: str) -> list[str]:
        if len(texts) > 1 and all(width(text) < names.line / 2 - 1.5 for text in texts):  # two to a row
            texts = [r",\qquad ".join(texts[i : i + 2]) for i in range(0, len(texts), 2)]
        broken = [rows(text, len(texts) == 1, names.line) for text in texts]
        ends = [","] * (len(broken) - 1) + [end]
        return [row for own, mark in zip(broken, ends, strict=True) for row in (*own[:-1], own[-1] + mark)]

    fitted = [names.fitted(formula) for formula in formulas]
    definitions = [text for _, own in fitted for text in own]
    main = lines([text for text, _ in fitted], "," if definitions else stop)
    return [main, "where", lines(definitions, stop)] if definitions else [main]


def promoted(content: Inline) -> list[Paragraph | Display]:
    """A paragraph, with each formula that is too large for it displayed."""
    blocks: list[Paragraph | Display] = []
    words: list[Inline] = []
    waiting = [piece for piece in document.pieces(content) if piece != ""][::-1]
    while waiting:
        piece = waiting.pop()
        if not isinstance(piece, Math) or is_inline(piece.spelt("latex")):
            words.append(piece)
            continue
        after = waiting.pop() if waiting and isinstance(waiting[-1], str) else ""
        assert isinstance(after, str)
        stop = after[:1] if after[:1] in ".,;:" else ""
        blocks += [Paragraph(words), Display([piece], stop)]
        words = [rest] if (rest := after[len(stop) :].lstrip()) else []
    return [block for block in (*blocks, Paragraph(words)) if block[0]]
