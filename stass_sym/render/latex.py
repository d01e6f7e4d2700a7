"""Documents as LaTeX, on standard packages only."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import Any

from ..engine.results import Result
from ..errors import InputError
from ..syntax.notations import GREEK, romanised
from . import layout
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
    is_blank,
    pieces,
)
from .terminal import plain

PACKAGES = "amsmath, amsfonts, amsthm, array, booktabs"
THEOREMS = {"Proposition": "plain", "Lemma": "plain", "Counterexample": "definition"}  # and their styles
PAGE = 32  # rows of a table
PROSE = 8  # ems, at the least, in a column of prose
SMALL = 0.87  # what a table's text takes of its estimated width, in our own documents
GUTTER = 1.3  # ems between columns
_SPECIAL = {c: "\\" + c for c in "#$%&_{}"} | {"[": "{[}", "]": "{]}", "*": "{*}", "`": r"\`{}", '"': "''"}
_SPECIAL |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_SPECIAL |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_SPECIAL |= {"’": "'", "‘": "`{}", "“": "``", "”": "''", "–": "--", "—": "---", "−": "$-$", "ß": r"\ss{}"}
_SPECIAL |= {"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "²": "$^2$", "³": "$^3$"}
_SPECIAL |= {"≈": r"$\approx$", "≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "×": r"$\times$", "′": "$'$"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_STYLES = {"strong": "textbf", "emphasis": "emph", "code": "texttt", "superscript": "textsuperscript"}
_SECTIONS = ("section", "section", "subsection")


def _character(c: str) -> str:
    if c in _SPECIAL or c.isspace():
        return _SPECIAL.get(c, " ")
    if romanised(c) in GREEK:
        return f"$\\{romanised(c)}$"
    base, *marks = list(unicodedata.normalize("NFD", c))
    if not (base.isascii() and base.isprintable()):
        return f"{{[}}U+{ord(c):04X}{{]}}"  # pdflatex has no glyph for it
    for mark in marks:
        base = f"\\{_ACCENTS[mark]}{{{base}}}" if mark in _ACCENTS else base
    return base


def escaped(text: str) -> str:
    """Text that stays text, in pdflatex's default fonts."""
    return re.sub(
        r"[^A-Za-z0-9 .,:;()'/=+!?@-]", lambda c: _character(c[0]), unicodedata.normalize("NFC", text)
    )


def _unbroken(formula: str) -> str:
    """TeX would break a line after a dot, which is inside a monomial."""
    return formula.replace(r" \cdot ", r"{\cdot}")


def _key(label: str, prefix: str) -> str:
    """prop:monotone with the prefix ochiai is prop:ochiai-monotone."""
    kind, _, name = label.partition(":")
    return f"{kind}:{prefix}{'-' * bool(prefix)}{_slug(name) or 'statement'}"


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9]+", text))[:40].strip("-")


def inline(content: Inline, prefix: str = "") -> str:
    def spell(piece: Any) -> str:
        if isinstance(piece, Math):
            return f"${_unbroken(piece.spelt('latex'))}$"
        if isinstance(piece, str):
            return escaped(piece)
        if piece.style == "ref":
            return f"\\ref{{{_key(piece.text, prefix)}}}"
        style = _STYLES.get(piece.style)
        return f"\\{style}{{{escaped(piece.text)}}}" if style else escaped(piece.text)

    return "".join(map(spell, pieces(content))).replace(" \\ref{", "~\\ref{")


def _width(content: Inline) -> float:
    def own(piece: Any) -> float:
        if isinstance(piece, Math):
            return layout.width(piece.spelt("latex"))
        return 1 if isinstance(piece, Styled) and piece.style == "ref" else 0.52 * len(plain(piece))

    return sum(map(own, pieces(content)))


def _cell(content: Inline, room: float, prefix: str) -> str:
    """A formula that cannot be made to fit is left for the text to show."""
    kept = [
        "(a long formula)" if isinstance(x, Math) and layout.widest(x.spelt("latex")) > room else x
        for x in pieces(content)
    ]
    return inline(kept, prefix)  # type: ignore[arg-type]


def _tabular(header: Sequence[str], rows: Sequence[Sequence[str]], columns: Sequence[str]) -> str:
    head = [r"\toprule", *([" & ".join(header) + r" \\", r"\midrule"] if header else [])]
    body = [" & ".join(row) + r" \\" for row in rows]
    lines = [
        rf"\begin{{tabular}}{{@{{}}{''.join(columns)}@{{}}}}",
        *head,
        *body,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join([r"\begin{center}", *lines, r"\end{center}"])


def _table(table: Table, line: float, prefix: str) -> str:
    """If it is too wide, its headings go on their side; if that will not do, or it is too long, it is cut.

    A longtable would cut itself, but a page of two columns cannot have one.
    """
    kinds, header = list(table.align), [inline(cell) for cell in table.header]
    scale = SMALL if line == layout.WIDE and "p" in kinds else 1
    body = [
        scale * max((_width(row[i]) for row in table.rows), default=0) + GUTTER for i in range(len(kinds))
    ]
    heads = [_width(cell) + GUTTER for cell in table.header] or body
    column, line = line, line if "p" in kinds else layout.LINE
    sizes = [
        0 if kind == "p" else min(max(pair), line / 2) for kind, *pair in zip(kinds, body, heads, strict=True)
    ]
    if "p" not in kinds and sum(sizes) > layout.LINE and header:
        header[1:] = [f"\\rotatebox{{90}}{{{cell}}}" for cell in header[1:]]
        sizes[1:] = [max(size, 1 + GUTTER) for size in body[1:]]
    if "p" in kinds and (fixed := sum(sizes)) > (most := line - PROSE * kinds.count("p")):
        sizes = [size * max(most, line / 3) / fixed for size in sizes]
    prose = (line - sum(sizes)) / max(kinds.count("p"), 1)
    sizes = [size or prose for size in sizes]
    columns = [
        rf">{{\raggedright\arraybackslash}}p{{{max(size - GUTTER, 1) / line:.2f}\linewidth}}"
        if needs > size
        else kind.replace("p", "l")
        for kind, size, needs in zip(kinds, sizes, body, strict=True)
    ]
    rows = [
        [_cell(cell, max(size, PROSE) + 2, prefix) for cell, size in zip(row, sizes, strict=True)]
        for row in table.rows
    ]
    parts = [[0]]
    for i in range(1, len(kinds)):
        if (
            "p" not in kinds
            and len(parts[-1]) > 1
            and sum(sizes[j] for j in (*parts[-1], i)) > layout.LINE + 3
        ):
            parts.append([0])
        parts[-1].append(i)
    length = ceil(len(rows) / ceil(len(rows) / PAGE)) if rows else 1
    tables = [
        _tabular(
            [header[i] for i in part if header],
            [[row[i] for i in part] for row in rows[start : start + length]],
            [columns[i] for i in part],
        )
        for part in parts
        for start in range(0, len(rows), length)
    ]
    margin = r"\centering" if table.label and all(_width(x) < line / 2 for x in table.notes) else r"\noindent"
    notes = [f"{margin} {inline(note)}\\par" for note in table.notes]
    if not table.label:
        return "\n".join([r"\begingroup\small", *tables, *notes, r"\endgroup"])
    caption = f"\\caption{{{inline(table.caption)}}}\\label{{{_key(table.label, prefix)}}}"
    more = f"\\centerline{{\\small\\tablename~\\ref{{{_key(table.label, prefix)}}}, continued}}"
    wide = "*" * (sum(sizes) > column + GUTTER and "p" not in kinds)  # in two columns, it spans both
    floats = (
        [
            rf"\begin{{table{wide}}}[!{'h' * (not wide)}tbp]",
            more if i else caption,
            r"\small",
            own,
            *notes * (i == len(tables) - 1),
            rf"\end{{table{wide}}}",
        ]
        for i, own in enumerate(tables)
    )
    return "\n".join(x for lines in floats for x in lines)


def _grid(table: Table) -> str:
    rows = [table.header, *table.rows] if table.header else table.rows
    lines = [" & ".join(map(inline, row)) + r" \\ \hline" for row in rows]
    count = len(table.align)
    lines += [
        f"\\multicolumn{{{count}}}{{c}}{{\\rule{{0pt}}{{2.6ex}}{inline(note)}}} \\\\" for note in table.notes
    ]
    return "\n".join(
        [f"\\begin{{tabular}}[t]{{|{'|'.join(table.align)}|}} \\hline", *lines, r"\end{tabular}"]
    )


def _of_the_whole(words: str) -> str:
    """The rest of a sentence about a formula, which would now seem to speak of the last of its parts."""
    starts = {
        "which is": "and the whole is",
        "which the assumptions make": "and the assumptions make the whole",
    }
    starts |= {"in which": "and in the whole", "where": "and", "with": "and"}
    return next(
        (new + words[len(old) :] for old, new in starts.items() if words.startswith(old + " ")), words
    )


class _Writer:
    def __init__(self, line: float, prefix: str) -> None:
        self.line, self.prefix, self.names = line, prefix, layout.Abbreviations(line)
        self.labels: Counter[str] = Counter()
        self.named_parts = False  # whether the last display ended by defining some of its parts

    def label(self, wanted: str) -> str:
        """With a number added if it has been used."""
        self.labels[key := _key(wanted, "")] += 1
        return (
            key
            if self.labels[key] == 1
            else f"{key.partition(':')[0]}:{self.labels[key]}-{key.partition(':')[2]}"
        )

    def theorem(self, block: Proposition) -> str:
        title = f"[{{{inline(block.title)}}}]" if block.title else ""
        label = _key(self.label(block.label or "prop:statement"), self.prefix)
        name, body = block.kind.lower(), self.blocks([Paragraph(block.content)])
        return f"\\begin{{{name}}}{title}\\label{{{label}}}\n{body}\n\\end{{{name}}}"

    def table(self, table: Table) -> str:
        if table.in_print:  # a summary of verdicts
            table = table.in_print()._replace(caption="Summary of the verdicts.", label="tab:properties")
        return _table(table._replace(label=table.label and self.label(table.label)), self.line, self.prefix)

    def display(self, block: Display, last: bool) -> str:
        *parts, final = layout.displayed(list(block.lines), block.stop, self.names)
        self.named_parts = bool(parts)
        final = [*final[:-1], final[-1] + r" \qedhere" * (last and not block.label)]

        def environment(rows: list[str] | str) -> str:
            if isinstance(rows, str):
                return rows
            if block.label and rows is [*parts, final][0]:
                body = " \\\\\n".join(rows)
                body = f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}" if rows[1:] else body
                label = f"\\label{{{_key(block.label, self.prefix)}}}"
                return f"\\begin{{equation}}{label}\n{body}\n\\end{{equation}}"
            if len(rows) == 1:
                return f"\\[ {rows[0]} \\]"
            return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

        return _unbroken("\n".join(map(environment, (*parts, final))))

    def blocks(self, blocks: Sequence[Block], ends_proof: bool = False) -> str:
        """A sentence runs on through its displays; anything else starts a paragraph."""
        text, running = "", False
        opened = [x for b in blocks for x in (b.typeset() if isinstance(b, Either) else [b])]
        opened = [block for block in opened if not is_blank(block)]
        for i, block in enumerate(opened):
            parts = layout.promoted(block.content) if isinstance(block, Paragraph) else [block]
            for j, part in enumerate(parts):
                is_display = isinstance(part, Display | Beside)
                continues = is_display or (running and isinstance(part, Paragraph))
                last = ends_proof and i == len(opened) - 1 and j == len(parts) - 1
                if written := self.block(part, last):
                    if self.named_parts and isinstance(part, Paragraph):
                        written = _of_the_whole(written)
                    self.named_parts &= isinstance(part, Display)
                    text += ("\n" if continues else "\n\n") * bool(text) + written
                running = is_display
        return f"{text}\n\n{self.blocks(more)}" if (more := details(opened)) else text

    def block(self, block: Block, last: bool) -> str:
        if isinstance(block, Heading | Proof):
            self.names = layout.Abbreviations(self.line)
        match block:
            case Heading(content, level):
                return f"\\{_SECTIONS[min(level, 2)]}*{{{inline(content)}}}" if level else ""
            case Paragraph(content):
                return inline(content, self.prefix)
            case Display():
                return self.display(block, last)
            case Table():
                return self.table(block)
            case Beside(tables):
                return (
                    "\\nopagebreak\\begin{center}\\small\n"
                    + "\\hspace{1em}\n".join(map(_grid, tables))
                    + "\n\\end{center}"
                )
            case Proposition(_, kind) if kind in THEOREMS:
                return self.theorem(block)
            case Proposition(content, kind):
                return (
                    f"\\smallskip\\noindent\\textbf{{{escaped(kind)}.}} {self.blocks([Paragraph(content)])}"
                )
            case Proof(blocks):
                return f"\\begin{{proof}}\n{self.blocks(blocks, True)}\n\\end{{proof}}"
            case Nested(blocks):
                return self.blocks(blocks, last)
            case Fold(summary, body):
                return self.blocks([Heading(summary), *body()])
        return self.blocks([block])


def _environment(kind: str) -> str:
    """A paper's own is used if it has one."""
    name = kind.lower()
    new = f"\\theoremstyle{{{THEOREMS[kind]}}}\\newtheorem{{{name}}}{{{kind}}}"
    return f"\\ifdefined\\{name}\\else{{{new}}}\\fi\n"


def _prefix(result: Any, prefix: str | None) -> str:
    if prefix is None:
        measures = result.measures if isinstance(result, Result) else [getattr(result, "measure", None)]
        return _slug(" ".join(getattr(measure, "name", None) or "" for measure in measures)).lower()
    if not isinstance(prefix, str) or not re.fullmatch(r"[A-Za-z0-9:.-]*", prefix):
        raise InputError(
            f"A prefix for labels has only letters, digits and - . : as in 'my-f1', not {prefix!r}."
        )
    return prefix


def latex(result: Any, fragment: bool = False, full: bool = False, prefix: str | None = None) -> str:
    """A result, or a list of blocks, as a whole document or as a fragment to `\\input`.

    A report is a section of a paper unless `full`. A fragment's formulas fit a page of two columns.
    """
    prefix = _prefix(result, prefix)
    blocks = described(result, as_paper=not full)
    body = _Writer(layout.COLUMN if fragment else layout.WIDE, prefix).blocks(blocks)
    # The tick is from amsfonts, as ACM's class refuses amssymb.
    packages = PACKAGES if r"\checkmark" in body else PACKAGES.replace("amsfonts, ", "")
    packages += ", graphicx" * (r"\rotatebox" in body)
    theorem = "".join(_environment(kind) for kind in THEOREMS if f"\\begin{{{kind.lower()}}}" in body)
    # Long formulas in a paragraph need more freedom than TeX gives by default.
    freedom = r"\allowdisplaybreaks[1]\sloppy\pretolerance=-1 \relpenalty=100 \binoppenalty=9000"
    body = f"{theorem}\\begingroup{freedom}\n\n{body}\n\n\\endgroup\n"
    if fragment:
        return f"% Written by stass_sym. Needs \\usepackage{{{packages}}}\n{body}"
    titles = [inline(b.content) for b in blocks if isinstance(b, Heading) and b.level == 0]
    title = f"\\begin{{center}}\\LARGE {titles[0]}\\end{{center}}\n" if titles else ""
    return (
        f"% Written by stass_sym.\n\\documentclass{{article}}\n\\usepackage{{{packages}}}\n"
        f"\\usepackage[textwidth=15.5cm, textheight=23cm]{{geometry}}\n"
        "\\AtBeginDocument{\\abovedisplayskip=5pt plus 2pt \\belowdisplayskip=5pt plus 2pt}\n"
        "\\setlength{\\parindent}{0pt}\\setlength{\\parskip}{0.6ex}\n"
        f"\\begin{{document}}\n{title}{body}\\end{{document}}\n"
    )
