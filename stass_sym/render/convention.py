"""A report under a convention for gaps, and what the convention changed."""

from __future__ import annotations

from ..analysis.convention import Convention
from . import verdicts
from .document import Block, Heading, Paragraph, listed


def _changes(result: Convention) -> list[Block]:
    groups: dict[tuple[str, str], list[str]] = {}
    for old, new in result.changes:
        groups.setdefault((old.verdict, new.verdict), []).append(new.id)
    taking = f"Taking {result.value} where the formula is undefined"
    lines: list[Block] = [
        Paragraph([f"{taking} turns {old} into {new} for ", listed(ids), "."])
        for (old, new), ids in groups.items()
    ]
    return lines or [Paragraph(f"{taking} changes no verdict.")]


def describe(result: Convention) -> list[Block]:
    return [*verdicts.describe(result.report), *_changes(result)]


def as_paper(result: Convention) -> list[Block]:
    return [*verdicts.as_paper(result.report), Heading("The value in the gaps", 2), *_changes(result)]
