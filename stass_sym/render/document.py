"""A small model of a mathematical document. Each result is described once, in these terms.

The terminal, LaTeX and notebook writers all start from it. A plain string is always text, and each
writer escapes it, so users' names are safe anywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from ..kernel.terms import TRUE, Operand, Term, num, subterms
from ..syntax.printing import to_latex, to_text


class Symbol(NamedTuple):
    """A piece of mathematics that is not a term, in both spellings. Never users' text."""

    text: str
    latex: str

    def spelt(self, spelling: str) -> str:
        return getattr(self, spelling)


class Math:
    """Terms, numbers and symbols, side by side. A string is a symbol that is spelt one way, such as " = "."""

    def __init__(
        self,
        *parts: Operand | Symbol | Math | str,
        notation: str = "confusion",
        names: Mapping[Term, Symbol | Math] | None = None,
    ) -> None:
        self.parts, self.notation, self.names = parts, notation, names or {}
        self._spellings: dict[str, str] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Math) and self.parts == other.parts

    @cached_property
    def has_variables(self) -> bool:
        return any(
            x.has_variables if isinstance(x, Math) else isinstance(x, Term) and x.free for x in self.parts
        )

    def spelt(self, spelling: str) -> str:
        """As "text" or as "latex"."""
        if spelling not in self._spellings:
            self._spellings[spelling] = "".join(self._part(part, spelling) for part in self.parts)
        return self._spellings[spelling]

    def _part(self, part: Operand | Symbol | Math | str, spelling: str) -> str:
        if isinstance(part, Symbol | Math | str):
            return part if isinstance(part, str) else part.spelt(spelling)
        term = part if isinstance(part, Term) else num(part)
        if term in self.names:
            return self.names[term].spelt(spelling)
        inside = subterms(term, into=lambda t: t not in self.names) if self.names else ()
        names = tuple((t, self.names[t].spelt(spelling)) for t in inside if t in self.names)
        return _printed(term, self.notation, names, spelling)


@lru_cache(4096)
def _printed(term: Term, notation: str, names: tuple[tuple[Term, str], ...], spelling: str) -> str:
    return (to_text if spelling == "text" else to_latex)(term, notation, dict(names))


class Styled(NamedTuple):
    style: str  # "strong", "emphasis", "code", "superscript", a verdict, or in LaTeX "ref" to a label
    text: str


Inline = str | Math | Styled | list["Inline"]


class Role(list):
    """Words that do not simply assert their formulas. To a writer they are a list like any other.

    With the roles, a proof can be tried on numbers under just the hypotheses that it has printed.

        assume   `term` holds from here to the end of the case or the claim
        claim    a claim about any values that meet `term` starts here, and lasts until `end`
        define   `term` is an equation that gives a letter its meaning
        assert   the words say `term`
        deny     the words say that `term` is false
        mention  the formulas are only spoken of
    """

    def __init__(self, role: str, term: Term = TRUE, *words: Inline) -> None:
        super().__init__(words)
        self.role, self.term = role, term


class Heading(NamedTuple):
    content: Inline
    level: int = 1  # 0 is the title


class Paragraph(NamedTuple):
    content: Inline


class Display(NamedTuple):
    """Formulas on lines of their own, and the punctuation after the last."""

    lines: Sequence[Math]
    stop: str = ""
    label: str = ""  # as "eq:1", if it is numbered


class Table(NamedTuple):
    """`align` has a letter a column: l, c, r, or p for prose that may wrap.

    A row may have `details`: blocks that a notebook folds under it and a paper puts at its end.
    """

    header: Sequence[Inline]
    rows: Sequence[Sequence[Inline]]
    align: str
    details: Sequence[Callable[[], Sequence[Block]]] = ()
    notes: Sequence[Inline] = ()
    in_print: Callable[[], Table] | None = None  # for a paper, if that should be terser
    caption: Inline = ""
    label: str = ""  # as "tab:summary", to which LaTeX adds the document's prefix


class Beside(NamedTuple):
    """Small tables, side by side."""

    tables: Sequence[Table]


class Proposition(NamedTuple):
    content: Inline
    kind: str = "Proposition"
    label: str = ""  # as "prop:monotone"
    title: Inline = ""


class Proof(NamedTuple):
    blocks: Sequence[Block]

    def opened(self, start: Inline, end: str) -> list[Block]:
        """The blocks, between the words that open and close a proof."""

        def closed(blocks: Sequence[Block]) -> list[Block]:
            *rest, last = blocks
            return (
                [*rest, Nested(closed(last.blocks))]
                if isinstance(last, Nested)
                else run_on([*blocks, Paragraph(end)])
            )

        return closed(run_on([Paragraph(start), *self.blocks]))


class Nested(NamedTuple):
    """One case of an argument, or any part that is set in from the margin."""

    blocks: Sequence[Block]


class Fold(NamedTuple):
    """Detail that is worked out only if wanted: folded in a notebook, left out of a brief terminal report."""

    summary: Inline  # a heading, in a paper
    blocks: Callable[[], Sequence[Block]]


class Either(NamedTuple):
    """A wording each for the terminal, a paper and a notebook. Only a paper has room to spare."""

    terminal: Sequence[Block]
    typeset: Callable[[], Sequence[Block]]
    notebook: Sequence[Block]


Block = Heading | Paragraph | Display | Table | Beside | Proposition | Proof | Nested | Fold | Either


def pieces(content: Inline) -> Iterator[str | Math | Styled]:
    if isinstance(content, list):
        for part in content:
            yield from pieces(part)
    else:
        yield content


def separated(items: Iterable[Any], separator: str) -> list[Any]:
    return [piece for item in items for piece in (item, separator)][:-1]


def listed(items: Iterable[Inline], word: str = "and") -> list[Inline]:
    """a, b and c."""
    *rest, last = [*items] or [""]
    return [*separated(rest, ", "), f" {word} " if rest else "", last]


def chain(*links: Math) -> Math:
    """a = b = c, with no link repeated. The first and the last are kept."""
    texts = [link.spelt("text") for link in links]
    kept = [
        link
        for i, link in enumerate(links)
        if texts[i] not in texts[:i]
        and (texts[i] != texts[-1] or not i)
        or (i == len(links) - 1 and texts[i] != texts[0])
    ]
    return Math(*separated(kept, " = "))


def is_blank(block: Block) -> bool:
    return isinstance(block, Paragraph) and all(piece == "" for piece in pieces(block.content))


def run_on(blocks: Iterable[Block]) -> list[Block]:
    """The blocks, with neighbouring paragraphs made one."""
    joined: list[Block] = []
    for block in blocks:
        if joined and isinstance(block, Paragraph) and isinstance(before := joined[-1], Paragraph):
            space = " " * (not is_blank(before) and not is_blank(block))
            joined[-1] = Paragraph([before.content, space, block.content])
        else:
            joined.append(block)
    return joined


def details(blocks: Iterable[Block]) -> list[Block]:
    """What the rows of any tables among the blocks have to add."""
    return [b for block in blocks if isinstance(block, Table) for more in block.details for b in more()]


def described(result: Any, as_paper: bool = False) -> Sequence[Block]:
    """The document for a result, from the module that its class names. A document is its own.

    A module may have `as_paper` beside `describe`, for a short form that says each thing once.
    """
    if isinstance(result, list):
        return result
    module = import_module(f"{__package__}.{result.topic}")
    return (getattr(module, "as_paper", module.describe) if as_paper else module.describe)(result)
