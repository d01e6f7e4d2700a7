"""A Python function tested against a formula, described."""

from __future__ import annotations

from ..analysis.equivalence.implementation import Audit, Observation
from ..logic.points import CELLS
from .comparison import assuming
from .document import Block, Heading, Inline, Paragraph, Styled
from .phrases import reading


def _at(audit: Audit, seen: Observation) -> Inline:
    table = ", ".join(f"{cell}={x}" for cell, x in zip(CELLS, seen.cells, strict=True))
    try:
        given = ", ".join(f"{x.name}={x.at(seen.cells)}" for x in audit.arguments)
    except ZeroDivisionError:
        return [f"at {table}, a rate that it takes is 0/0."]
    kind = "" if seen.inputs == "int" else f", given {seen.inputs} counts,"
    formula = "has no value" if seen.formula is None else f"is {seen.formula!r}"
    return [
        "" if sorted(given.split(", ")) == sorted(table.split(", ")) else f"at {table}, ",
        Styled("code", f"{audit.name}({given})"),
        f"{kind} gives ",
        Styled("code", seen.returned),
        f", where the formula {formula}.",
    ]


def describe(audit: Audit) -> list[Block]:
    lines: list[Inline] = []
    if seen := audit.counterexample:
        lines.append([Styled("refuted", "different"), ": ", _at(audit, seen)])
    else:
        every = f"every table of up to {audit.every_total} cases, and others"
        tried = f"{every if audit.every_total > 1 else 'some tables'} of up to {audit.largest_total:,}"
        words = f": no departure beyond a relative {audit.tolerance:g} was found, which proves nothing."
        lines.append([Styled("unknown", "unknown"), words, f" Tried: {tried}."])
    if seen := audit.overflow:
        lines.append(["It overflows on counts as NumPy holds them: ", _at(audit, seen)])
    for who, gap in (("formula", audit.only_formula), ("code", audit.only_code)):
        lines += [[f"On some tables only the {who} has a value: ", _at(audit, gap)]] if gap else []
    return [
        Heading("Code against formula", 0),
        *reading(audit.measure),
        *assuming(audit.condition),
        *map(Paragraph, lines),
    ]
