"""Documents as HTML for a notebook or a file.

Styles are inline, which JupyterLab keeps, and colours are inherited or mid-toned, to suit any theme.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from . import layout, mathml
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
    pieces,
)
from .page import page
from .terminal import plain

_RULE = "1px solid rgba(128,128,128,0.45)"
_TAGS = {"strong": "strong", "emphasis": "em", "code": "code", "superscript": "sup"}
_TINTS = {"proved": "40,167,69", "refuted": "220,53,69", "unknown": "230,160,0"}
_ALIGN = {"l": "left", "p": "left", "c": "center", "r": "right"}
_INSET = f"margin:0.3em 0 0.6em 0.4em;padding-left:1em;border-left:{_RULE}"


def escaped(text: str) -> str:
    """A notebook's MathJax sees no delimiter in a character that stands in an element of its own."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(text))


def _inline(content: Inline) -> str:
    def spell(piece: Any) -> str:
        if isinstance(piece, Math):
            return mathml.inline(piece.spelt("latex"))
        if isinstance(piece, str):
            return escaped(piece)
        if tag := _TAGS.get(piece.style):
            return f"<{tag}>{escaped(piece.text)}</{tag}>"
        tint = f"background-color:rgba({_TINTS.get(piece.style, '128,128,128')},0.25)"
        return f'<span style="{tint};padding:0 0.4em;border-radius:0.3em">{escaped(piece.text)}</span>'

    return "".join(map(spell, pieces(content)))


def _table(table: Table, boxed: bool = False) -> str:
    def row(cells: Sequence[Inline], tag: str) -> str:
        border = f";border:{_RULE}" * boxed
        spelt = (
            f'<{tag} style="text-align:{_ALIGN[kind]};padding:0.2em 0.7em{border}">{_inline(cell)}</{tag}>'
            for cell, kind in zip(cells, table.align, strict=True)
        )
        return "<tr" + ' style="background:transparent"' * boxed + f">{''.join(spelt)}</tr>"

    head = f"<thead>{row(table.header, 'th')}</thead>" if table.header else ""
    body = "".join(row(cells, "td") for cells in table.rows)
    align = "center" if boxed else "left"
    notes = "".join(
        f'<div style="text-align:{align};font-size:0.9em">{_inline(x)}</div>' for x in table.notes
    )
    style = "border-collapse:collapse;margin:0.4em 0;font-size:inherit"
    whole = f'<table style="{style}">{head}<tbody>{body}</tbody></table>'
    return f'<div style="overflow-x:auto">{whole}{notes}</div>'


class _Writer:
    def __init__(self, unfolded: bool) -> None:
        self.unfolded = unfolded
        self.names = layout.Abbreviations()

    def fold(self, summary: str, blocks: Sequence[Block], open: bool = False) -> str:
        self.names = layout.Abbreviations()
        body = f'<div style="{_INSET}">{self.blocks(blocks)}</div>'
        line = f'<summary style="cursor:pointer;padding:0.15em 0">{summary}</summary>'
        return f"<details{' open' * open}>{line}{body}</details>"

    def folded_rows(self, table: Table) -> str:
        """Each row opens to show its details, whose heading it takes the place of."""
        lines = [table.header, *table.rows] if table.header else table.rows
        sizes = [0.56 * max(len(plain(row[i])) for row in lines) + 1.2 for i in range(len(table.align) - 1)]

        def line(row: Sequence[Inline]) -> str:
            # Unlike an inline block, an inline table sits on the baseline of its first line.
            last = f"inline-table;max-width:calc(100% - {sum(sizes) + 3:.1f}em)"
            styles = [*(f"inline-block;width:{size:.1f}em" for size in sizes), last]
            return " ".join(
                f'<span style="display:{style}">{_inline(cell)}</span>'
                for cell, style in zip(row, styles, strict=True)
            )

        title = line(table.header) if table.header else _inline(table.caption)
        head = f'<div style="margin:0.7em 0 0 1.06em;opacity:0.7">{title}</div>' * bool(title)
        folds = (
            self.fold(line(row), [x for x in more() if not isinstance(x, Heading)], self.unfolded)
            for row, more in zip(table.rows, table.details, strict=True)
        )
        return head + "".join(folds) + self.blocks([Paragraph(note) for note in table.notes])

    def display(self, block: Display) -> str:
        def spelt(rows: list[str] | str) -> str:
            if isinstance(rows, str):
                return rows
            return f'<div style="overflow:auto hidden;padding:0.3em 0">{mathml.displayed(rows)}</div>'

        return "".join(map(spelt, layout.displayed(list(block.lines), block.stop, self.names)))

    def paragraph(self, content: Inline) -> str:
        return "".join(
            self.display(part)
            if isinstance(part, Display)
            else f'<div style="margin:0.4em 0">{_inline(part.content)}</div>'
            for part in layout.promoted(content)
        )

    def block(self, block: Block) -> str:
        if isinstance(block, Heading | Proof):
            self.names = layout.Abbreviations()
        match block:
            case Heading(content, level):  # not <h2>, which would enter the notebook's table of contents
                style = "margin:0.8em 0 0.2em;font-weight:bold"
                return f'<div role="heading" style="{style}">{_inline(content)}</div>' if level else ""
            case Paragraph(content):
                return self.paragraph(content)
            case Display():
                return self.display(block)
            case Table():
                return self.folded_rows(block) if block.details else _table(block)
            case Beside(tables):
                grids = "".join(f'<div style="margin-right:1.5em">{_table(x, True)}</div>' for x in tables)
                return f'<div style="display:flex;flex-wrap:wrap">{grids}</div>'
            case Proposition(content, kind):
                return self.paragraph([Styled("strong", f"{kind}."), " ", content])
            case Proof():
                return self.blocks(block.opened(Styled("emphasis", "Proof."), "∎"))
            case Nested(blocks):
                return f'<div style="margin-left:1.2em">{self.blocks(blocks)}</div>'
            case Fold(summary, body):
                return self.fold(_inline(summary), body())
            case Either():
                return self.blocks(block.notebook)

    def blocks(self, blocks: Sequence[Block]) -> str:
        return "\n".join(map(self.block, blocks))


def _body(blocks: Sequence[Block]) -> str:
    """A lone verdict is shown with its evidence."""
    shown = [x for block in blocks for x in (block.notebook if isinstance(block, Either) else [block])]
    writer = _Writer(unfolded=sum(len(x.details) for x in shown if isinstance(x, Table)) == 1)
    return f'<div style="line-height:1.5">{writer.blocks(blocks)}</div>'


def html(result: Any, fragment: bool = False) -> str:
    """A result, or a list of blocks, as a whole file or as a part of a page."""
    blocks = described(result)
    if fragment:
        return _body(blocks)
    title = next((x.content for x in blocks if isinstance(x, Heading) and x.level == 0), None)
    heading = f"<h1>{_inline(title)}</h1>\n" if title else ""
    return page(plain(title or "stass"), f"<main>\n{heading}{_body(blocks)}\n</main>")
