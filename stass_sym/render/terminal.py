"""Documents as text for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import TextWrapper
from typing import Any

import click

from .document import (
    Beside,
    Block,
    Display,
    Either,
    Fold,
    Heading,
    Inline,
    Math,
    Nested,
    Paragraph,
    Proof,
    Proposition,
    Styled,
    Table,
    described,
    details,
    pieces,
)

WIDTH = 100
_TIE = "\0"  # a space at which a line may not break
_SHORT = 44  # formulas up to this length stay on one line
_COLOURS = {"proved": "green", "refuted": "red", "unknown": "yellow"}


def plain(content: Inline, tie: str = " ") -> str:
    def spell(piece: Any) -> str:
        if isinstance(piece, Math):
            formula = piece.spelt("text")
            return formula.replace(" ", tie) if len(formula) <= _SHORT else formula
        if isinstance(piece, str):
            return piece
        return f"[{piece.text}]" if piece.style == "superscript" else piece.text

    return "".join(map(spell, pieces(content)))


def inert(cell: str) -> str:
    """Text for CSV. A spreadsheet would take some for a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell


def _wrapped(content: Inline, width: int, hanging: str = "") -> list[str]:
    """A newline in the text ends a line here. Other writers take it for a space."""
    wrapper = TextWrapper(
        max(width, 24), subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )
    parts = plain(content, _TIE).split("\n")
    return [line.replace(_TIE, " ") for part in parts for line in wrapper.wrap(part)]


def _painted(line: str, cell: Inline) -> str:
    """A cell's first line, once it is laid out, with the style of the words that open it."""
    first = next(pieces(cell), "")
    if not isinstance(first, Styled) or first.style not in ("strong", *_COLOURS):
        return line
    styled = click.style(first.text, _COLOURS.get(first.style), bold=first.style == "strong" or None)
    return line.replace(first.text, styled, 1)


def _table(table: Table, width: int) -> list[str]:
    rows = [table.header, *table.rows] if table.header else table.rows
    widths = [
        0 if kind == "p" else max((len(plain(row[i])) for row in rows), default=0)
        for i, kind in enumerate(table.align)
    ]
    room = (width - sum(widths) - 2 * (len(widths) - 1)) // max(table.align.count("p"), 1)
    lines = []
    for row in rows:
        cells = [
            _wrapped(cell, room) if kind == "p" else [plain(cell)]
            for cell, kind in zip(row, table.align, strict=True)
        ]
        for i, parts in enumerate(zip_longest(*cells, fillvalue="")):
            padded = (
                {"r": str.rjust, "c": str.center}.get(kind, str.ljust)(part, room if kind == "p" else size)
                for part, kind, size in zip(parts, table.align, widths, strict=True)
            )
            lines.append("  ".join(padded if i else map(_painted, padded, row)).rstrip())
    return lines + [line for note in table.notes for line in _wrapped(note, width, "    ")]


def _beside(tables: Sequence[Table], width: int) -> Iterator[str]:
    shelf: list[str] = []
    for table in tables:
        lines, used = [*map(click.unstyle, _table(table, width))], max(map(len, shelf), default=0)
        if shelf and used + 6 + max(map(len, lines)) > width:
            yield from (*shelf, "")
            shelf, used = [], 0
        shelf = [
            (a.ljust(used + 6 * bool(used)) + b).rstrip() for a, b in zip_longest(shelf, lines, fillvalue="")
        ]
    yield from shelf


def _indented(lines: Sequence[str], margin: str) -> list[str]:
    return [margin + line if line else line for line in lines]


def _block(block: Block, width: int, full: bool) -> list[str]:
    """An empty string asks for a blank line."""
    match block:
        case Heading(content, level):
            title = plain(content)
            return [] if level == 0 else ["", title, "-" * min(len(title), width)]
        case Paragraph(content):
            return _wrapped(content, width)
        case Display(formulas, stop):
            ends = [","] * (len(formulas) - 1) + [stop]
            lines = [
                x for pair in zip(formulas, ends, strict=True) for x in _wrapped([*pair], width - 4, "    ")
            ]
            return _indented(lines, "    ")
        case Table(caption=caption) if (
            caption
        ):  # the rule sets it apart, and takes less room than blank lines
            title = _painted(f"{plain(caption)} ".ljust(width, "-"), caption)
            return [title, *_table(block, width)]
        case Table():
            return ["", *_table(block, width), ""]
        case Beside(tables):
            return ["", *_indented([*_beside(tables, width - 4)], "    "), ""]
        case Proposition(content, kind):
            return ["", *_wrapped([f"{kind}. ", content], width)]
        case Proof():
            return [*_lines(block.opened("Proof.", "QED"), width, full), ""]
        case Nested(blocks):
            return _indented(_lines(blocks, width - 2, full), "  ")
        case Fold(summary, body):
            return _lines([Heading(summary), *body()], width, full) if full else []
        case Either(brief, _):
            return _lines(brief, width, full)


def _lines(blocks: Sequence[Block], width: int, full: bool) -> list[str]:
    lines = [line for block in blocks for line in _block(block, width, full)]
    return lines + _lines(more, width, full) if full and (more := details(blocks)) else lines


def text(result: Any, full: bool = False, width: int = WIDTH, colour: bool = False) -> str:
    """A result, or a list of blocks. With `full`, folds and the details of tables are written out."""
    lines = _lines(described(result), min(width, getattr(result, "text_width", width)), full)
    lines = lines if colour else [click.unstyle(line).rstrip() for line in lines]
    kept = (line for before, line in zip(["", *lines], lines, strict=False) if line or before)
    return "\n".join(kept).rstrip()
