"""Reads the sizes of sets, such as |A ∩ B| and n_{XY}, each as one name of the sets notation.

A set is made of cells, so it is four bits: for tp, fp, fn and tn.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..errors import InputError
from .notations import size_name

_ATTRIBUTE, _BASE, _ALL = 0b0011, 0b0101, 0b1111
_KNOWN = dict.fromkeys(["A", "X", "retrieved", "predicted"], _ATTRIBUTE)
_KNOWN |= dict.fromkeys(["B", "Y", "relevant"], _BASE) | dict.fromkeys("NUΩ", _ALL)
_LINKS = {"∩": operator.and_, "∪": operator.or_, "∖": lambda a, b: a & ~b, "△": operator.xor}
_REWRITES = [
    (r"⋂|\\(?:big)?cap(?![a-z])", "∩"),
    (r"⋃|\\(?:big)?cup(?![a-z])", "∪"),
    (r"\\(?:(?:small)?setminus|backslash)(?![a-z])|\\(?=[A-Z]\b)|-", "∖"),
    (r"[▵∆Δ⊕⊖]|\\(?:bigtriangleup|triangle|Delta|oplus|ominus)(?![a-z])", "△"),
    (r"\\(?:overline|bar|neg|lnot)(?![a-z])|¬", "~"),
    (r"\^\s*(?:c|\{c\})|[\u0304\u0305]", "'"),
    (r"\\Omega", "Ω"),
    (r"_\s*\{\s*(\w+)\s*\}", r"_\1"),
    (r"\\?\{", "("),
    (r"\\?\}", ")"),
]
_BAR = r"(?:\\(?:left|right|[bB]igg?[lr])\s*)?(?:\||\\[lr]?vert(?![a-z]))"
_BETWEEN_BARS = rf"(?=({_BAR}((?:(?!{_BAR})[^|+*/=]){{1,150}}){_BAR}))"
_COUNTED = r"((?:\b(?:n|card|[Aa]rea|size)|\\?\#)\s*\(((?:[^()]|\([^()]*\)){1,150})\))"
_SIDE = r"(?:(?:\\overline|\\bar|\\neg)\s*)?(?:[ABXY]|\{\s*[ABXY]\s*\})"
_SUBSCRIPTED = (
    rf"(?<![A-Za-z])[nN]\s*_\s*(?:(?:AB|XY|[ABCXY])(?![A-Za-z0-9])|\{{\s*(?:(?:{_SIDE}[\s,]*){{1,2}}|C)\}})"
)
_HASHED = r"(\\?\#\s*([A-Z])\b)"
_SIGN = r"[∩∪⋂⋃∖△▵∆]|\\(?:(?:big)?c[au]p|setminus|triangle)|\|\s*[XY]\s*\||[nN]\s*_\s*\{?\s*[ABXY\\]"


class Sizes(NamedTuple):
    found: dict[int, tuple[int, str]]  # from where each starts, to where it ends and its name
    sets: tuple[str, ...] = ()  # the attribute and the base set, as typed
    is_ordered: bool = True  # whether their names say which is which


def _symbols(typed: str) -> list[str]:
    for pattern, replacement in _REWRITES:
        typed = re.sub(pattern, replacement, typed)
    return re.findall(r"[^\W\d]\w*(?: [a-z]+\b)?|\S", typed)


def _operand(symbols: list[str], sets: dict[str, int]) -> int:
    symbol = symbols.pop()
    if symbol == "~":
        return _ALL ^ _operand(symbols, sets)
    cells = _expression(symbols, sets) if symbol == "(" else sets[symbol]
    if symbol == "(" and symbols.pop() != ")":
        raise LookupError
    return _ALL ^ cells if symbols[-1:] == ["'"] and symbols.pop() else cells


def _expression(symbols: list[str], sets: dict[str, int]) -> int:
    """Takes symbols off the end of the list. Different operations need brackets between them."""
    cells, link = _operand(symbols, sets), "".join(symbols[-1:])
    while link in _LINKS and symbols[-1:] == [link]:
        cells = _LINKS[symbols.pop()](cells, _operand(symbols, sets))
    return cells


def _cells(symbols: list[str], sets: dict[str, int]) -> int | None:
    try:
        cells = _expression(rest := symbols[::-1], sets)
    except LookupError:
        return None
    return None if rest else cells


def _roles(names: list[str]) -> tuple[dict[str, int], bool]:
    known = {name: _KNOWN[name.split()[0]] for name in names if name.split()[0] in _KNOWN}
    own = [name for name in names if known.get(name) != _ALL]
    if own[2:]:
        raise InputError(f"A formula speaks of two sets, but this has {own[0]}, {own[1]} and {own[2]}.")
    if len(known) == len(names) and len({known[name] for name in own}) == len(own):
        return known, True
    return known | dict(zip(own, (_ATTRIBUTE, _BASE), strict=False)), False


def _subscripted(text: str, start: int, own: Collection[str]) -> Iterator[tuple[re.Match[str], int]]:
    """N_A and the like are told from products, such as NA, by their subscripts."""
    for found in re.compile(_SUBSCRIPTED).finditer(text, start):
        sides = re.findall(r"(\\[a-z]+)?\W*([A-Z])", found[0][1:])
        is_defined = re.search(rf"(?:where|and|,)\s*{re.escape(found[0])}\s*=", text)
        if re.sub(r"[\W_]", "", found[0]) not in own and not is_defined:
            cells = _ALL
            for bar, letter in sides:
                cells &= _KNOWN.get(letter, _ATTRIBUTE & _BASE) ^ (_ALL if bar else 0)
            yield found, cells


def sizes(text: str, start: int, own: Collection[str]) -> Sizes:
    """Bars are sizes only in a text that joins two sets: elsewhere |A - B| is an absolute value."""
    if (text.isascii() and set(text).isdisjoint("\\|_")) or not re.search(_SIGN, text):
        return Sizes({})
    candidates = [
        (found.span(1), symbols)
        for pattern in (_BETWEEN_BARS, _COUNTED, _HASHED)
        for found in re.compile(pattern).finditer(text, start)
        if (symbols := _symbols(found[2]))
        and _cells(symbols, dict.fromkeys(filter(_is_name, symbols), 0)) is not None
    ]
    found = {x.start(): (x.end(), size_name(cells)) for x, cells in _subscripted(text, start, own) if cells}
    joins = [
        symbols
        for place, symbols in candidates
        if ("-" not in text[slice(*place)] and _LINKS.keys() & symbols) or (symbols in (["X"], ["Y"]))
    ]
    names = list(dict.fromkeys(x for symbols in joins for x in symbols if _is_name(x) and x not in own))
    if not names:
        return Sizes(found)
    sets, is_ordered = _roles(names)
    for (begin, end), symbols in candidates:
        if cells := _cells(symbols, dict.fromkeys("NUΩ", _ALL) | sets):
            found[begin] = end, size_name(cells)
    role = {cells: name for name, cells in sets.items()}
    return Sizes(found, (role.get(_ATTRIBUTE, "the other"), role.get(_BASE, "the other")), is_ordered)


def _is_name(symbol: str) -> bool:
    return symbol[0].isalpha()
