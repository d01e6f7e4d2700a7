"""Letters for the parts that a paper's formulas repeat: the margins, the total and the determinant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..kernel.normal import Form, TooLarge, is_rational, rational_form
from ..kernel.signs import gap
from ..kernel.terms import SIGNS, ZERO, M, N, Term, m, n, substitute, var
from ..theory.measure import Measure
from ..theory.tables import TO_SECOND, D
from .document import Block, Display, Inline, Math, Nested, Paragraph, Proof, Proposition, Role, chain, listed

_PARTS = {"M": M, "N": N, "P": m + n, "Q": Term("add", (M, N, -m, -n)), "T": M + N, "D": D}
_CELLS = {var("fn"): M - m, var("tn"): N - n}
OFTEN = 3  # uses that earn a part its letter
LARGEST = 40  # size of a term that may be one of the parts


def _mapped(blocks: Sequence[Block], change: Callable[[Math], Math]) -> list[Block]:
    def inline(content: Inline) -> Inline:
        if isinstance(content, Role):
            return Role(content.role, content.term, *map(inline, content))
        if isinstance(content, list):
            return list(map(inline, content))
        return change(content) if isinstance(content, Math) else content

    def block(one: Block) -> Block:
        if isinstance(one, Paragraph | Proposition):
            return one._replace(content=inline(one.content))
        if isinstance(one, Proof | Nested):
            return one._replace(blocks=_mapped(one.blocks, change))
        return one._replace(lines=list(map(change, one.lines))) if isinstance(one, Display) else one

    return list(map(block, blocks))


class _Namer:
    def __init__(self, letters: Sequence[str]) -> None:
        self.uses: Counter[str] = Counter()
        self.names: dict[Form, str] = {}
        for letter in letters:
            self.names[rational_form(substitute(_PARTS[letter], TO_SECOND))] = letter + "'"
            self.names[rational_form(_PARTS[letter])] = letter

    def name(self, term: Term) -> str:
        name = ""
        if term.free and term.order[0] <= LARGEST and is_rational(term):
            with suppress(TooLarge):
                name = self.names.get(rational_form(substitute(term, _CELLS)), "")
        self.uses[name[:1]] += 1
        return name

    def term(self, term: Term, home: Math) -> Term:
        if term in home.names:
            return term
        is_cross = term.op in SIGNS and all(x.op == "mul" for x in term.args)
        if is_cross and (name := self.name(gap(term))):
            return Term(term.op, (var(f"${name}"), ZERO))
        if term.op in ("add", "var") and (name := self.name(term)):
            return var(f"${name}")

        def part(x: Term) -> Term:
            """The printer turns a margin among other summands into cells."""
            is_summand = (
                term.op == "add" and x.free and x.free <= {M, N} and x.order[0] <= 4 and x.op != "pow"
            )
            return x if is_summand else self.term(x, home)

        return Term(term.op, tuple(map(part, term.args))) if term.args and term.op[0] != "@" else term

    def formula(self, formula: Math) -> Math:
        parts = [
            self.formula(x) if isinstance(x, Math) else self.term(x, formula) if isinstance(x, Term) else x
            for x in formula.parts
        ]
        links = [x for x in parts[::2] if isinstance(x, Math)]
        if len(links) > 1 and len(parts) == 2 * len(links) - 1 and all(x == " = " for x in parts[1::2]):
            return chain(*links)
        return Math(*parts, notation=formula.notation, names=formula.names)


def with_named_parts(measure: Measure, blocks: Sequence[Block]) -> tuple[list[Block], list[Block]]:
    """A sentence that gives the letters, and the blocks with them."""
    taken = {v.value[1:] for v in measure.parameters}
    offered = {"naish": "D", "probability": "D"}.get(measure.notation, "".join(_PARTS))
    counting = _Namer([letter for letter in offered if letter not in taken])
    _mapped(blocks, counting.formula)
    letters = [letter for letter in offered if counting.uses[letter] >= OFTEN]
    if not letters:
        return [], list(blocks)
    meanings = (Math(var(f"${x}"), " = ", _PARTS[x], notation=measure.notation) for x in letters)
    primes = "; a prime marks the second point" * any(x in "PQD" for x in letters)
    return [Paragraph(["We write ", listed(meanings), primes, "."])], _mapped(blocks, _Namer(letters).formula)
