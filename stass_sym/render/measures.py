"""Measures, their values and the catalogue, as text for the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from textwrap import shorten

from ..calculation.simplify import simplified
from ..kernel.terms import Operand, Term, num
from ..library.catalogue import Entry
from ..library.measure import Measure
from ..logic.points import decimal
from ..syntax.printing import to_text


def reading(measure: Measure) -> str:
    """The formula as it was read: in its own notation, in the cells, and with the reader's notes."""
    lines = [repr(measure)]
    if (cells := to_text(measure.shown)) != str(measure):
        lines.append(f"{' ' * len(measure.name or 'f')} = {cells}")
    return "\n".join([*lines, *measure.notes])


def exact_text(value: Operand) -> str:
    if isinstance(value, Term):
        return to_text(simplified(value))
    return "/".join(to_text(num(part)) for part in value.as_integer_ratio()[: 1 + (value.denominator > 1)])


def value_text(value: Operand | None) -> str:
    if value is None:
        return "undefined"
    exact, near = exact_text(value), decimal(value, 10)
    if len(exact) > 400:
        return f"about {near:g}"
    is_exact = not isinstance(value, Term) and value == Fraction(near)
    return exact if is_exact and "/" not in exact else f"{exact} {'=' if is_exact else '≈'} {near:g}"


def catalogue_text(entries: Sequence[Entry], in_full: bool) -> str:
    """A line an entry or, in full, a paragraph."""
    if not in_full:
        width = max(len(entry.id) for entry in entries)
        rows = [f"{e.id:{width}}  {e.field:21}  {shorten(e.name, 48, placeholder=' ...')}" for e in entries]
        return "\n".join(rows)
    blocks = []
    for entry in entries:
        facts = {
            "formula": entry.formula,
            "for": ", ".join(entry.params),
            "also": "; ".join(entry.aliases),
            "field": entry.field + (" (a distance: lower is more alike)" if entry.distance else ""),
            "origin": entry.origin,
        }
        blocks.append(
            "\n".join([f"{entry.id}: {entry.name}", *(f"  {k:8}{v}" for k, v in facts.items() if v)])
        )
    return "\n\n".join(blocks)
