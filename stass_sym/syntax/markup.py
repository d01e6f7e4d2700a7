"""Blanks out what only affects how a formula looks. Every character keeps its place, for error messages."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from .notations import romanised
from .programs import blank, without_code

FONT = "\f"  # white space that remembers that a font command stood here

_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣", "-")
    | dict.fromkeys("×·⋅∙∗•✕", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\u2062\ufeff\f`", " ")
    | {"∣": "|", "ˆ": "^", "∼": "~", "′": "'", "’": "'", "⩽": "≤", "⩾": "≥", "≦": "≤", "≧": "≥", "≔": "="}
    | {"〖": "(", "〗": ")"}  # Word's invisible brackets
)
_WRAPPERS = r"(?:equation|align|aligned|alignat|eqnarray|gather|gathered|multline|split|displaymath|math)\*?"
_ALIGNED = rf"\\begin\s*\{{{_WRAPPERS}\}}"
_LAYOUT = rf"""(?x)(?P<row>\\\\(?:\[[-\d.]+\s*[a-z]{{2}}\])?)
    | (?<!\\)%[ \t]*(?=\r?\n) | (?m:^)[ \t]*%.*
    | \\(?:begin|end)\s*\{{{_WRAPPERS}\}}
    | \\(?:label|cite[pt]?|tag\*?|hspace\*?|[hv]?phantom)\s*\{{[^{{}}]*\}}
    | \\(?:left|right)\s*\.
    | \\(?:q?quad|(?:display|text|script)style|nonumber|notag|(?:no)?limits|(?:en|thin|med|thick)space|hfill
         |d?eqn|rm|it|bf|sf
         |[bB]igg?(?![lr]\s*(?:\||\\vert))[lrm]?|middle|(?:left|right)(?!\s*(?:\||\\vert)))(?![A-Za-z])
    | \\[,;:!>\s()\[\]] | \$"""
_FONT = (
    r"\\(?:math(?:rm|it|bf|sf|tt|bb|cal|normal|op)|text(?:rm|it|bf|sf|tt|sc|up|normal)?|operatorname\*?"
    r"|mbox|hbox|boldsymbol|bm|emph|ensuremath|boxed)\s*\{"
)
_TAGS = r"^\s*:*\s*<math[^<>]*>|</math>|</?(?:i|b|em|var)>|:math:|\.\. math::|&nbsp;"
_HTML = {"<sup>": "^{", "<sub>": "_{", "</sup>": "}", "</sub>": "}", "&minus;": "-", "&times;": "*"}
_QUOTED = r"""(?s)\s*["'“‘](.*)["'”’]\s*"""


def _plain(character: str) -> str:
    """Mathematical italics and full-width forms become ASCII. Raised and lowered digits stay as they are."""
    if unicodedata.decomposition(character).startswith(("<super>", "<sub>", "<fraction>")):
        return character
    simple = unicodedata.normalize("NFKC", character)
    return simple if len(simple) == 1 else character


def _closing_braces(text: str) -> dict[int, int]:
    opened, closing = [], {}
    for brace in re.finditer(r"\\.|[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            closing[opened.pop()] = brace.start()
    return closing


def is_latex(text: str) -> bool:
    """Whether the text is LaTeX, and not just plain text with a Greek letter's command in it."""
    return ("\\" in text or "$" in text) and re.search(r"[\\$]", romanised(text)) is not None


def is_aligned(text: str) -> bool:
    """Whether & and \\\\ outside cases only lay out lines."""
    return "\\" in text and re.search(_ALIGNED, text) is not None


@lru_cache(16)  # each stage of reading asks for it
def bare(text: str) -> str:
    """The text without its markup or closing punctuation."""
    # Windows leaves the quotes on 'tp', and a word processor turns those of "tp".
    if text.lstrip()[:1] in "\"'“‘" and (quoted := re.fullmatch(_QUOTED, text)):
        text = " " * quoted.start(1) + quoted[1]
    return _blanked(text).rstrip(" \t\r\n.,;")


def _blanked(text: str) -> str:
    if not text.isascii():
        text = "".join(map(_plain, text))
    if "<" in text or ":" in text or "&" in text:
        text = re.sub(_TAGS, blank, text)
        for tag, plain in _HTML.items():
            text = text.replace(tag, plain.ljust(len(tag)))
    text = re.sub(r"(?<![0-9.])0\{,\}", "  0.", text) if "{,}" in text else text
    text = without_code(text.translate(_SIGNS))
    if "\\" not in text and "$" not in text:
        return text
    text = re.sub(r"(?<=\b[A-Z] )\\(?= [A-Z]\s*\|)", "∖", text)  # |A \ B|
    text = re.sub(_LAYOUT, lambda found: ("\\\\" if found["row"] else "").ljust(len(found[0])), text)
    characters, closing = list(text), _closing_braces(text)
    for font in re.finditer(_FONT, text):
        if (end := closing.get(font.end() - 1)) is not None:
            characters[font.start() : font.end()] = FONT * len(font[0])
            characters[end] = " "
    text = "".join(characters)
    first = len(text) - len(text.lstrip())
    if closing.get(first) == (last := len(text.rstrip(" \t\r\n.,;")) - 1) and all(
        any(first < a < over.start() < b for a, b in closing.items())
        for over in re.finditer(r"\\(over|choose)\b", text)
    ):  # Wikipedia wraps each formula in braces
        text = f"{text[:first]} {text[first + 1 : last]} {text[last + 1 :]}"
    return text
