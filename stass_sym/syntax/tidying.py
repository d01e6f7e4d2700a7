"""Rewrites a pasted formula before it is read. What results is the text that errors show, and that is saved.

Unlike `markup`, this may move characters, and it serves only formulas on one table.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise

from .literal import is_stored
from .programs import without_code

_CELL = r"(?i:[tf][pn])\b"
_MEMBER = rf"""(?<![\w$\\.])(?![A-C]\.)([A-Za-z_]\w*)(?:\.(?={_CELL})|(?=\[@))"""
# What must be in the text, a pattern, and what replaces it. A plain formula compiles none of them.
_REWRITES: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    # Wikipedia's inline fractions are copied with a word joiner at each end.
    ("\u2060", "\u2060([^\u2060/]+)/([^\u2060/]+)\u2060", r"((\1)/(\2))"),
    ("...", r"(?<=[-+*/^(,\s])\.\.\.[ \t]*\r?\n", " "),  # MATLAB
    ("function", r"(?s)\bfunction\s*\([\w\s,.]*\)\s*\{(.*)\}\s*$", r"\1"),
    ("->", r"^([^=<>]+)->\s*([A-Za-z]\w*)\s*$", r"\2 <- \1"),
    ("<-", r"\b([a-z]\w*)\.(?=[a-z]\w*\b(?![(.]))(?![tf][pn]\b|pi\b|nan\b)", r"\1_"),  # R's true.pos
    ("<-", r"(?<![\w.])(\d+)L\b", r"\1"),
    ("float", r"\.astype\([\w.'\"]+\)|\.float\(\)|(?<=\w):\s*float(?=\s*=)", ""),
    ("float", r"(?<![\w.])(\d+\.\d+)f\b", r"\1"),
    ("float", r"""float\(["'](?i:nan)["']\)""", "undefined"),
    ("static_cast", r"static_cast<(?:double|float)>", ""),
    (" as f", r" as f(?:32|64)\b", ""),
    ("clip(", r"\b(?:np\.)?clip\(([^,]+,[^,]+),\s*None\)", r"max(\1)"),
    ("None", r"(?<=else )None\b|\bNone(?= if )", "undefined"),
    ("NA(", r"\bNA\(\)", "undefined"),
    ('""', r'(?<=[,;])\s*""(?=\s*[,;)])', "undefined"),  # Excel's empty cell
    ("LR", r"\bLR\s*([-−+])(?=[\s}]*(?:[/)]|\}\s*\{|$))", lambda x: "LR_plus" if x[1] == "+" else "LR_minus"),
]


def _without_owner(text: str) -> str:
    """df.tp and Table1[@TP] are cells, if all are of one owner."""
    owners = set(re.findall(_MEMBER, text))
    return re.sub(rf"\b{owners.pop()}(?:\.|(?=\[@))", "", text) if len(owners) == 1 else text


def _as_one_formula(text: str) -> str:
    """`p = ...; r = ...; f = 2*p*r/(p + r)` becomes `f = 2*p*r/(p + r) where p = ..., r = ...`."""
    lines = [line for line in re.split(r"[;\n]", without_code(text)) if line.strip()]
    found = (re.fullmatch(r"(?s)\s*(?:([A-Za-z]\w*)\s*(?:=(?!=)|<-))?(.*)", line) for line in lines)
    steps = [x.groups() for x in found if x]
    later: set[str] = set()
    for (name, _), (_, value) in reversed(list(pairwise(steps))):
        later.update(re.findall(r"\w+", value))
        if name not in later:
            return text
    if len(steps) < 2:
        return text
    *parts, last = [f"{name} = " * bool(name) + value.strip() for name, value in steps]
    return f"{last} where {', '.join(parts)}"


def tidied(text: str) -> str:
    if is_stored():  # it was tidied before it was saved
        return text
    if "." in text or "[@" in text:
        text = _without_owner(text)
    for sign, pattern, replacement in _REWRITES:
        if sign in text:
            text = re.sub(pattern, replacement, text)
    if "(x," in text and re.search(r"\b[pP]\(x, ?y\)", text):  # of information theory
        text = re.sub(r"\b[pP]\([xy,| ]+\)", lambda found: found[0].upper(), text)
    if "\\" in text or not ("\n" in text or ";" in text):
        return text
    return _as_one_formula(re.sub(r"^\s*[\w.]+\s*<-\s*(?=\n)", "", text))  # R's function had this name
