"""Letters for the parts that a paper's formulas repeat: the margins, the total, D and long sums."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from ..kernel.normal import Form, TooLarge, is_rational, rational_form
from ..kernel.signs import difference
from ..kernel.terms import SIGNS, ZERO, M, N, Term, m, n, substitute, var
from ..library.measure import Measure
from ..logic.statements import called, has_calls
from ..logic.tables import TO_SECOND, D, P
from .document import Block, Display, Inline, Math, Nested, Paragraph, Proof, Proposition, Role, chain, listed
from .statements import is_linear

_PARTS = {"M": M, "N": N, "P": m + n, "Q": Term("add", (M, N, -m, -n)), "T": M + N, "D": D}
_CELLS = {var("fn"): M - m, var("tn"): N - n}
_SPARE = "GRS"  # for long sums
OFTEN = 3  # uses that earn a part its letter
LONG = 25  # size of a sum that is worth a letter
LARGEST = 400  # size of a term that is compared with the parts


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


def _key(term: Term) -> Form | Term:
    """Equal for terms that are the same polynomial, however it is arranged."""
    if term.order[0] <= LARGEST and is_rational(term):
        with suppress(TooLarge):
            return rational_form(substitute(term, _CELLS))
    return term


class _Namer:
    """Puts letters for parts. It counts their uses, and those of the long sums that have no letter."""

    def __init__(self, parts: Mapping[str, Term]) -> None:
        self.uses: Counter[str] = Counter()
        self.sums: dict[Form | Term, list[Term]] = {}
        self.names = {_key(substitute(part, TO_SECOND)): letter + "'" for letter, part in parts.items()}
        self.names |= {_key(part): letter for letter, part in parts.items()}

    def letter(self, term: Term) -> Term | None:
        if name := self.names.get(_key(term)):
            self.uses[name[0]] += 1
            return var(f"${name}")
        if term.op == "add" and term.order[0] >= LONG and len(term.args) > 3 and not has_calls(term):
            self.sums.setdefault(_key(term), []).append(term)
        return None

    def term(self, term: Term, home: Math) -> Term:
        if term in home.names or not term.free or called(term):
            return term
        is_cross = term.op in SIGNS and all(x.op == "mul" for x in term.args)
        if is_cross and (letter := self.letter(difference(term))) is not None:
            return Term(term.op, (letter, ZERO))
        if term.op in ("add", "var") and (letter := self.letter(term)) is not None:
            return letter
        # Where a margin is added to a cell, the printer gathers the two into cells.
        linear = [x for x in term.args if term.op == "add" and is_linear(x)]
        kept = linear if any(x.free & {*TO_SECOND, *TO_SECOND.values()} for x in linear) else []
        return Term(term.op, tuple(x if x in kept else self.term(x, home) for x in term.args), term.value)

    def formula(self, formula: Math) -> Math:
        parts = [
            self.formula(x) if isinstance(x, Math) else self.term(x, formula) if isinstance(x, Term) else x
            for x in formula.parts
        ]
        links = [x for x in parts[::2] if isinstance(x, Math)]
        if len(links) > 1 and len(parts) == 2 * len(links) - 1 and all(x == " = " for x in parts[1::2]):
            short = chain(*links)
            return short if len(short.parts) > 1 else Math(links[0], " = ", formula.parts[-1])
        return Math(*parts, notation=formula.notation, names=formula.names)


def with_named_parts(measure: Measure, blocks: Sequence[Block]) -> tuple[Inline, list[Block]]:
    """A sentence that gives the letters, and the blocks with them."""
    taken = {v.value[1:] for v in measure.parameters}
    # These two notations have their own uses for M, N and P.
    offered = "D" if measure.notation in ("naish", "probability") else "".join(_PARTS)
    counting = _Namer({letter: _PARTS[letter] for letter in offered if letter not in taken})
    _mapped(blocks, counting.formula)
    uses = counting.uses + Counter(M=counting.uses["N"], N=counting.uses["M"], D=OFTEN * counting.uses["D"])
    parts = {x: _PARTS[x] for x in offered if x not in taken and uses[x] >= OFTEN}
    brief, own = _Namer(parts), {*P, *measure.parameters}
    meanings = [Math(var(f"${x}"), " = ", part, notation=measure.notation) for x, part in parts.items()]
    sums = [found[0] for found in counting.sums.values() if len(found) >= OFTEN and found[0].free <= own]
    for x, part in zip((x for x in _SPARE if x not in taken), sums, strict=False):
        meanings.append(Math(var(f"${x}"), " = ", brief.term(part, Math()), notation=measure.notation))
        parts[x] = part
    if not parts:
        return "", list(blocks)
    primes = " A prime marks the value at a second point." * bool(parts.keys() - set("MNT"))
    return [" We write ", listed(meanings), ".", primes], _mapped(blocks, _Namer(parts).formula)
