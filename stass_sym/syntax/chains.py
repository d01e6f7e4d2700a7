"""Reads `F_1 = 2PR/(P + R) = 2TP/(2TP + FP + FN)`: several formulas that are said to be one."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise, product

from lark import Token

from ..kernel.exact import Evaluation, Undecided, compare
from ..kernel.terms import M, N, Operand, Term, m, n
from .faults import UnclearTotal, UnknownName, fault
from .grammar import outermost, span
from .naming import Naming
from .pasting import formula
from .source import Source

MAX_SIDES = 10
_TABLES = [(7, 3, 5, 11), (2, 9, 13, 4), (17, 1, 6, 3), *product((1, 2, 0), repeat=4)][:-1]


def sides_of(body: list[Token]) -> list[list[Token]]:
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


def _differ(a: Operand | None, b: Operand | None) -> bool:
    try:
        return a is not None and b is not None and compare(a, b) != 0
    except Undecided:
        return False


def read_chain(
    source: Source, sides: list[list[Token]], notation: str | None, is_title: Callable[[str], bool]
) -> tuple[Term, Naming]:
    """The last of the sides with the fewest gaps. Each side may have a notation of its own."""
    if len(sides) > MAX_SIDES:
        raise fault(source.text, *span(sides[MAX_SIDES][0]), f"This is past the limit of {MAX_SIDES} sides.")
    before, found, skipped = list(source.notes), [], []
    for side in sides:
        place = span(side[0])[0], span(side[-1])[1]
        for chosen in dict.fromkeys([notation, None]):
            source.notes = list(before)
            try:
                (term,), naming = source.read(chosen, [side], formula)
            except (UnknownName, UnclearTotal) as error:
                failure = error
                continue
            found.append((_values(term, list(source.parameters.values())), place, term, naming, source.notes))
            break
        else:
            if isinstance(failure, UnknownName) and not is_title(source.plain[slice(*place)]):
                raise failure
            skipped.append(" ".join(source.plain[slice(*place)].split()))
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
