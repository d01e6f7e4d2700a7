"""Properties, explained from their own statements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..library.axioms import SETS
from ..logic.statements import Property
from .document import Block, Heading, Paragraph, Table
from .evidence import statements
from .terminal import plain

CONVENTIONS = (
    "A statement speaks only of tables on which every value that it mentions is defined. Signs are -1, 0"
    " and 1, so ties count."
)


def _sets(definition: Property) -> list[str]:
    return [name for name, members in SETS.items() if definition in members]


def as_dict(definition: Property, notation: str) -> dict[str, Any]:
    stated = [plain(one.content) for one in statements(definition, notation)]
    return {"id": definition.id, "meaning": definition.words, "statements": stated, "sets": _sets(definition)}


def overview(chosen: Sequence[Property], with_sets: bool) -> list[Block]:
    others = ", ".join(name for name in SETS if name != "core")
    return [
        Table([], [[one.id, one.words] for one in chosen], "lp"),
        Paragraph("`stass properties ID` gives the exact statement."),
        *([Paragraph(f"Other sets, for --set: {others}.")] if with_sets else []),
    ]


def explained(chosen: Sequence[Property], notation: str) -> list[Block]:
    blocks: list[Block] = []
    for definition in chosen:
        blocks += [Heading(definition.id), Paragraph(f"In words: {definition.words}.")]
        blocks += statements(definition, notation)
    return [*blocks, Table([], [[CONVENTIONS]], "p")]
