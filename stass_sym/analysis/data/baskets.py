"""Counts from market baskets: a line for each case, with the items that it has, and no header."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from ...errors import InputError
from .counting import Counts, attribute_columns, meaning
from .delimited import SEPARATORS, is_filled

_NO_BASKET = re.compile(
    r"""\s*(?:(?:```|~~~)\w*|\#\s.*|sep=.|(?:[\s",;|]*(?i:item)(?:\(s\)|[ _.]?\d+))+[\s",;|]*)\s*"""
)


def _folded(item: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(item)).split()).casefold()


def _baskets(first: list[str], rest: Iterable[str], base: str) -> Iterator[dict[str, None]]:
    """An item is one whatever its letter case, and goes by its first spelling."""
    spellings = {_folded(base): base}
    spelt = cache(lambda item: spellings.setdefault(_folded(item), item.strip()))
    text = "".join(first)
    separator = max(" " + SEPARATORS, key=lambda x: x != " " and text.count(x))
    for number, line in enumerate(chain(first, rest), 1):
        if len(line) < 1000 and _NO_BASKET.fullmatch(line):
            continue
        if line.count('"') % 2:
            raise InputError(f"line {number} opens a quotation mark that is not closed")
        try:
            items = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise InputError(f"line {number}: {error}") from None
        if basket := dict.fromkeys(filter(None, map(spelt, items))):
            yield basket


def are_baskets(first: list[str], base: Any) -> bool:
    """Only if the lines differ in length, hold no 0, 1 or the like, and name the base more than once."""
    base = str(base)
    if sum(base.lower() in line.lower() for line in first) < 2 or any(x.count('"') % 2 for x in first):
        return False
    baskets = list(_baskets(first, (), base))
    return (
        len(set(map(len, baskets))) > 1
        and sum(base in basket for basket in baskets) > 1
        and all(meaning(item) < 0 for basket in baskets for item in basket)
    )


def _check_title(first: list[str], base: str, everywhere: Counter[str]) -> None:
    """A first line that shares no item with the others may not be a basket. Counting it changes tn."""
    lines = [(i, line) for i, line in enumerate(first) if is_filled(line) and not _NO_BASKET.fullmatch(line)]
    top = next(_baskets(first, (), base), {})
    if not lines[1:] or base in top or any(everywhere[item] > 1 for item in top):
        return
    number, line = lines[0]
    is_apart = lines[1][0] > number + 1 and len(lines) > 2 and lines[2][0] == lines[1][0] + 1
    is_spaced = not any(x in line for _, line in lines[1:] for x in SEPARATORS)
    is_prose = any(" " in item for item in top) or (is_spaced and re.search(r"[A-Z][a-z]+ |:", line))
    is_titled = line[0].isupper() and not any(x[0].isupper() for x in everywhere.keys() - top.keys())
    if is_apart or is_prose or is_titled or re.search("(?i)item|product|basket|transaction", line):
        raise InputError(
            f"line {number + 1} ({line.strip()[:40]!r}) may be a title or a header, as no other basket has"
            " its items. Remove it or, if it is a basket, move it down."
        )


def count_baskets(first: list[str], rest: Iterator[str], base: Any, ignore: list[Any]) -> Counts:
    if base is None:
        raise InputError("name the item whose baskets are the base set with --base (in Python, base=)")
    base, cases = str(base), 0
    everywhere: Counter[str] = Counter()
    with_base: Counter[str] = Counter()
    for basket in _baskets(first, rest, base):
        cases += 1
        everywhere.update(basket.keys())
        if base in basket:
            with_base.update(basket.keys())
    names = list(everywhere)
    if base not in everywhere:
        close = ", ".join(map(repr, get_close_matches(base, names) or names[:8]))
        raise InputError(f"no basket has {base!r}; there is {close or 'no basket'}")
    _check_title(first, base, everywhere)
    names = [names[j] for j in attribute_columns(names, ignore, names.index(base))]
    m, both = (np.array([counter[name] for name in names], np.int64) for counter in (with_base, everywhere))
    return Counts(names, everywhere[base], cases - everywhere[base], m, both - m)
