"""Which formulas of a paper are displayed: a short one stays in its sentence, and a repeated one is cited."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ...kernel.terms import SIGNS
from ..derivation.sentences import WORDS
from ..document import Block, Display, Inline, Math, Nested, Paragraph, Proof, Styled, run_on
from ..terminal import plain

SHORT = 26  # characters
_LOCAL = re.compile(r"\b(?:[GRSEhH]|E_\d)\b")  # letters whose meaning lasts for one proof


def _parts(display: Display) -> tuple[str, Math | None]:
    """The text of its equation, and the relation to 0 that follows it, if there is one."""
    (formula,) = display.lines
    is_compared = formula.parts[2:] == ("0",) and isinstance(formula.parts[1], Math)
    equation, relation = formula.parts[:2] if is_compared else (formula, None)
    return plain(equation), relation  # type: ignore[arg-type, return-value]


def _displays(blocks: Sequence[Block]) -> Iterator[Display]:
    for block in blocks:
        if isinstance(block, Proof | Nested):
            yield from _displays(block.blocks)
        elif isinstance(block, Display) and len(block.lines) == 1:
            yield block


def _replaced(blocks: Sequence[Block], change: Callable[[Display, str], Display | Inline]) -> list[Block]:
    """`change` is given each display and the words before it, and may give words in its place."""
    found: list[Block] = []
    for block in blocks:
        if isinstance(block, Proof | Nested):
            block = block._replace(blocks=_replaced(block.blocks, change))
        elif (
            isinstance(block, Display)
            and len(block.lines) == 1
            and found
            and isinstance(found[-1], Paragraph)
        ):
            new = change(block, plain(found[-1].content))
            block = new if isinstance(new, Display) else Paragraph([new, block.stop])
        found.append(block)
    return run_on(found)


def with_fewer_displays(blocks: Sequence[Block]) -> list[Block]:
    """Only proofs change."""
    counts = Counter(_parts(x)[0] for block in blocks if isinstance(block, Proof) for x in _displays([block]))
    first: dict[str, Display] = {}

    def change(display: Display, before: str) -> Display | Inline:
        equation, relation = _parts(display)
        if len(equation) <= SHORT:
            return display.lines[0]
        if counts[equation] < 2 or _LOCAL.search(equation) or " = " not in equation:
            return display
        if equation not in first:
            return first.setdefault(equation, display._replace(label=f"eq:{len(first) + 1}"))
        words: list[Inline] = ["equation (", Styled("ref", first[equation].label), ")"]
        words.append(" again" if before.endswith("have") else " holds again")
        if relation is not None and relation != _parts(first[equation])[1]:
            sign = WORDS[SIGNS[relation.parts[0].op]]  # type: ignore[union-attr]
            words.append(f", and now its right side is {sign}")
        return words

    return [Proof(_replaced(x.blocks, change)) if isinstance(x, Proof) else x for x in blocks]
