"""The measures that `find` found."""

from __future__ import annotations

from ..analysis.batch.finding import Found
from ..library import catalogue
from .document import Block, Paragraph, Styled, Table, listed


def describe(found: Found, near: bool = False) -> list[Block]:
    entries = {entry.id: entry for entry in catalogue.entries()}
    asked = listed([*found.having, *(f"not {id}" for id in found.lacking)])
    count = "1 measure is" if len(found) == 1 else f"{len(found) or 'No'} measures are"
    blocks: list[Block] = [Paragraph([f"{count} ", asked, ", on whole tables."])]
    if rows := [(Styled("code", id), entries[id].field, entries[id].name) for id in found]:
        blocks.append(Table((), rows, "llp"))
    if found.near_misses:
        blocks.append(Paragraph(f"Near misses, under a condition: {len(found.near_misses)}."))
    if found.near_misses and near:
        conditions = [
            (Styled("code", id), "; ".join(f"{p} if {condition}" for p, condition in misses.items()))
            for id, misses in found.near_misses.items()
        ]
        blocks.append(Table((), conditions, "lp"))
    if found.vacuous:
        blocks.append(Paragraph(["Left out, as a proof is vacuous: ", listed(found.vacuous), "."]))
    if found.undecided:
        blocks.append(Paragraph(["Not settled for ", listed(found.undecided), "."]))
    if not found.matches:
        command = " ".join(["stass possible", *found.having, *(f"--not {id}" for id in found.lacking)])
        blocks.append(Paragraph(["To ask whether any measure could be, run ", Styled("code", command), "."]))
    return blocks
