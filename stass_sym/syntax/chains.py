"""Reads `F_1 = 2PR/(P + R) = 2TP/(2TP + FP + FN)`: several formulas that are said to be one."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise, product

from lark import Token

from ..errors import InputError
from ..kernel.exact import Evaluation, Undecided, compare
from ..kernel.terms import M, N, Operand, Term, m, n
from .faults import Ambiguous, UnclearTotal, UnknownName, fault
from .grammar import outermost, span
from .naming import Naming, key, owners
from .pasting import formula
from .source import Source

MAX_SIDES = 10
_TABLES = [(7, 3, 5, 11), (2, 9, 13, 4), (17, 1, 6, 3), *product((1, 2, 0), repeat=4)][:-1]


def _sides(body: list[Token]) -> list[list[Token]]:
    """What the equals signs part. After an `if`, they compare."""
    cuts = [-1]
    for i, token in outermost(body):
        if token.type in ("IF", "QUERY"):
            return [body] if token.type == "QUERY" else _cut(body, cuts)
        if token.type == "RELATION" and token == "==":
            cuts.append(i)
    return _cut(body, cuts)


def _cut(body: list[Token], cuts: list[int]) -> list[list[Token]]:
    sides = [body[a + 1 : b] for a, b in pairwise([*cuts, len(body)])]
    return sides if all(sides) else [body]


def _values(term: Term, parameters: list[Term]) -> list[Operand | None]:
    values = []
    for tp, fp, fn, tn in _TABLES:
        point = {x: Fraction(2, 3 + 2 * i) for i, x in enumerate(parameters)}
        try:
            values.append(Evaluation({M: tp + fn, N: fp + tn, m: tp, n: fp, **point}).value(term))
        except Undecided:
            values.append(None)
    return values


def are_different(a: Term, b: Term) -> bool:
    """Whether two formulas with no parameters have different values on some small table."""
    return any(map(_differ, _values(a, []), _values(b, [])))


def extends(a: Term, b: Term) -> bool:
    """Whether the first has the second's value on each small table where that has one."""
    pairs = zip(_values(a, []), _values(b, []), strict=True)
    return all(y is None or (x is not None and not _differ(x, y)) for x, y in pairs)


def _differ(a: Operand | None, b: Operand | None) -> bool:
    try:
        return a is not None and b is not None and compare(a, b) != 0
    except Undecided:
        return False


def _is_in_words(side: list[Token]) -> bool:
    """Whether it only describes the measure, as a fraction of phrases does, or 1 - J(A, B)."""
    spelt, calls = re.subn(r"\w+ \( [A-Z] , [A-Z] \(", "", " ".join(side))
    words = re.findall(r"[^\W\d]\w*", spelt)
    is_described = calls or "of" in words
    return (
        bool(is_described)
        and "," not in spelt
        and not any(owners(key(word)) for word in words if word != "total")
    )


def read_chain(source: Source, notation: str | None, is_title: Callable[[str], bool]) -> tuple[Term, Naming]:
    """The last of the sides with the fewest gaps. Each side may have a notation of its own."""
    if not (sides := _sides(source.body))[1:]:
        (term,), naming = source.read(notation, sides, formula)
        return term, naming
    if len(sides) > MAX_SIDES:
        raise fault(source.text, *span(sides[MAX_SIDES][0]), f"This is past the limit of {MAX_SIDES} sides.")
    before, found, skipped = list(source.notes), [], []
    for side in sides:
        place = span(side[0])[0], span(side[-1])[1]
        for chosen in dict.fromkeys([notation, None]):
            source.notes = list(before)
            try:
                (term,), naming = source.read(chosen, [side], formula)
            except InputError as error:
                failure = error
                continue
            found.append((_values(term, list(source.parameters.values())), place, term, naming, source.notes))
            break
        else:
            typed = " ".join(source.plain[slice(*place)].split())
            is_last = isinstance(failure, Ambiguous) and side is sides[-1]
            is_name = isinstance(failure, UnknownName) and is_title(typed)
            if not (isinstance(failure, UnclearTotal) or is_last or is_name or _is_in_words(side)):
                raise failure
            skipped.append(typed)
    if not found:
        raise failure
    values, _, term, naming, notes = best = min(reversed(found), key=lambda side: side[0].count(None))
    for others, place, *_ in found:
        for table, a, b in zip(_TABLES, values, others, strict=True):
            if _differ(a, b):
                message = f"The sides of this equation differ at tp, fp, fn, tn = {table}. Give one formula."
                raise fault(source.text, *place, message)
    source.notes = [*notes, *(f"The side {side} is passed over." for side in skipped)]
    if found[1:]:
        which = "last" if best is found[-1] else "one with the fewest gaps"
        source.notes.append(
            f"Of the sides, the {which} is taken. They agree, where defined, on {len(_TABLES)} tables."
        )
    return term, naming
