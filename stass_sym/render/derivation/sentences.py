"""The words for signs, and sentences around a formula."""

from __future__ import annotations

from collections.abc import Container

from ...kernel.signs import same_sign_as, two_values
from ...kernel.terms import (
    SIGNS,
    Term,
)
from ..document import Block, Display, Inline, Math, Paragraph
from ..statements import compared

WORDS = {
    (1,): "positive",
    (-1,): "negative",
    (0,): "zero",
    (0, 1): "non-negative",
    (-1, 0): "non-positive",
    (-1, 1): "non-zero",
}
RELATIONS = {signs: op for op, signs in SIGNS.items()}
LARGEST, LONGEST = 4000, 900  # sizes of a normal form that is worked on, and of one that is printed
INLINE = 48  # length of an equation that stays in its sentence


def equation(before: Inline, formula: Math, after: Inline = "") -> list[Block]:
    """A sentence around a formula, which is displayed if long. `after` follows a comma."""
    text = formula.spelt("text")
    if len(text) <= (INLINE / 2 if "/" in text else INLINE):
        return [Paragraph([before, " ", formula, [", ", after] if after else "", "."])]
    rest = [Paragraph([after, "."])] if after else []
    return [Paragraph(before), Display([formula], "," if after else "."), *rest]


def in_symbols(formula: Math, verdict: Inline, signs: tuple[int, ...]) -> tuple[Math, Inline]:
    """A verdict that gives no reason becomes "> 0" or the like."""
    if signs in RELATIONS and verdict == f"which is {WORDS[signs]}":
        return compared(formula, RELATIONS[signs]), ""
    return formula, verdict


def one_sign(signs: Container[int], total: tuple[int, ...]) -> str:
    words = f"in which no term of the sum is {'positive' if -1 in signs else 'negative'}"
    return words + ", and not all are 0" * (0 not in total)


def opposed(term: Term, signs: tuple[int, ...]) -> str:
    """Of a sum whose terms have both signs, so that its own comes from a fact shown earlier."""
    pair, words = two_values(term), f"and the sum is {WORDS[signs]}" if signs in WORDS else ""
    if words and pair and same_sign_as(term) is pair[0] - pair[1]:
        return f"which is {WORDS[signs]}, as the difference of the two arguments is"
    return words
