"""Letters for the parts that formulas repeat: the margins, the total, D and long sums."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import filterfalse
from typing import Any

from ...kernel.normal import Form, TooLarge, is_rational, rational_form
from ...kernel.signs import context, difference
from ...kernel.terms import SIGNS, ZERO, M, N, Term, apply, equal, m, n, substitute, subterms, var
from ...logic.claims import Claim
from ...logic.statements import called, has_calls
from ...logic.tables import TO_SECOND, D, k, of_both_points
from ..derivation.place import EXCHANGE
from ..derivation.variables import OF_CELLS
from ..document import (
    Block,
    Display,
    Inline,
    Math,
    Nested,
    Paragraph,
    Proof,
    Proposition,
    Role,
    Symbol,
    Table,
    chain,
    is_blank,
    listed,
    run_on,
    separated,
)
from ..statements import has_branches, is_linear
from ..terminal import text

_PARTS = {"M": M, "N": N, "P": m + n, "Q": Term("add", (M, N, -m, -n)), "T": M + N, "D": D}
_XLOGY: Inline = ["We take ", Math(Symbol("x log y", r"x \log y")), " to be 0 where ", Math("x = 0"), "."]
_PRIMED = re.compile(r"\b[PQDWVGRS]'")
OFTEN = 3  # uses that earn a part its letter
LONG = 25  # size of a sum that is worth a letter
WORDY = 1000  # characters in a proof that earn it letters of its own
LARGEST = 1500  # size of a term that is compared with the parts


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
        if isinstance(one, Table):
            return one._replace(rows=[list(map(inline, row)) for row in one.rows])
        return one._replace(lines=list(map(change, one.lines))) if isinstance(one, Display) else one

    return list(map(block, blocks))


@lru_cache(4096)
def _key(term: Term) -> Form | Term:
    """Equal for terms that are the same, however they are arranged."""
    if term.order[0] <= LARGEST and not has_calls(term) and not has_branches(term):
        with suppress(TooLarge):
            own = substitute(term, OF_CELLS)
            return rational_form(own) if is_rational(own) else context((), ()).form(own)
    return term


@lru_cache(4096)
def _inside(term: Term) -> frozenset[Term]:
    return frozenset(subterms(term))


def _is_long_sum(term: Term) -> bool:
    if term.op != "add":
        return False
    if len(term.args) > 2:
        return term.order[0] >= LONG
    return term.order[0] >= 0.7 * LONG and all(x.op == "mul" for x in term.args)  # unlike a difference


class _Namer:
    """Puts letters for parts. It counts their uses, and those of the long sums that have no letter."""

    def __init__(self, parts: Mapping[str, Term]) -> None:
        self.uses: Counter[str] = Counter()
        self.is_of_sums = parts.keys().isdisjoint(_PARTS)
        self.sums: dict[Form | Term, list[Term]] = {}
        self.names = {_key(substitute(part, TO_SECOND)): letter + "'" for letter, part in parts.items()}
        self.names |= {_key(part): letter for letter, part in parts.items()}

    def letter(self, term: Term) -> Term | None:
        if name := self.names.get(_key(term)):
            self.uses[name[0]] += 1
            return var(f"${name}")
        if _is_long_sum(term) and not has_calls(term) and not is_linear(term):
            term = substitute(term, EXCHANGE) if term.free.isdisjoint(TO_SECOND) else term
            self.sums.setdefault(_key(term), []).append(term)
        return None

    def term(self, term: Term, home: Math) -> Term:
        if term in home.names or not term.free or called(term):
            return term
        if term.op == "xlogy":
            return self.term(term.args[0] * apply("log", term.args[1]), home)
        if term.op == "div" and term.args[0].op == "div":
            above, below = term.args[0].args
            below = Term("mul", tuple(sorted((below, term.args[1]), key=lambda x: x.op != "num")))
            return self.term(above / below, home)
        if (pair := of_both_points(term)) and is_linear(term) and _key(pair[0]) in self.names:
            return self.term(pair[0], home) - self.term(pair[1], home)
        is_plain = term.op in ("add", "var") and _inside(term).isdisjoint(
            home.names
        )  # or a letter would hide a name
        is_cross = term.op in SIGNS and all(x.op == "mul" for x in term.args)
        if is_cross and (letter := self.letter(difference(term))) is not None:
            return Term(term.op, (letter, ZERO))
        if term.op == "add" and "D" in (self.names.get(_key(x), " ")[0] for x in (term, -term)):
            # With brackets in it, it is yet to be worked out.
            if term in (D, substitute(D, TO_SECOND)) or "(" not in Math(term, notation=home.notation).spelt(
                "text"
            ):
                found = [(way, self.letter(way * term)) for way in (1, -1)]
                return next(x if way > 0 else -x for way, x in found if x is not None)
        elif is_plain and (letter := self.letter(term)) is not None:
            return letter
        has_k = term.op == "add" and k in term.args and is_plain and is_linear(term)
        if (
            has_k
            and (letter := self.letter(Term("add", tuple(x for x in term.args if x is not k)))) is not None
        ):
            return letter + k
        # Where a margin is added to a cell, the printer gathers the two into cells.
        linear = [x for x in term.args if term.op == "add" and is_linear(x)]
        kept = linear if any(x.free & {*TO_SECOND, *TO_SECOND.values()} for x in linear) else []
        return Term(term.op, tuple(x if x in kept else self.term(x, home) for x in term.args), term.value)

    def _within(self, link: Any) -> Any:
        """A side of an equation that would become the other side's letter, with letters only inside it."""
        if isinstance(link, Math) and len(link.parts) == 1 and isinstance(term := link.parts[0], Term):
            inner = Term(term.op, tuple(self.term(x, link) for x in term.args), term.value)
            return link if term in link.names else Math(inner, notation=link.notation, names=link.names)
        return link

    def formula(self, formula: Math) -> Math:
        if not formula.has_variables:
            return formula
        parts = [
            self.formula(x) if isinstance(x, Math) else self.term(x, formula) if isinstance(x, Term) else x
            for x in formula.parts
        ]
        links = [x for x in parts[::2] if isinstance(x, Math)]
        if len(links) > 1 and len(parts) == 2 * len(links) - 1 and all(x == " = " for x in parts[1::2]):
            texts = [link.spelt("text") for link in links]
            for i, link in enumerate(formula.parts[::2]):  # a letter for a long sum must not hide a step
                if self.is_of_sums and i > 0 and texts.count(texts[i]) > 1 and isinstance(link, Math):
                    links[i] = link
            if (
                len(links) > 3
                and set(self.names.values()) == {"D", "D'"}
                and isinstance(formula.parts[2], Math)
            ):
                links[1] = formula.parts[2]  # nor must D hide what a map does to it
            short = chain(*links)
            return short if len(short.parts) > 1 else Math(self._within(formula.parts[0]), " = ", links[-1])
        terms = [x for x in parts if isinstance(x, Term)] if formula.names else []
        used = [t for t in subterms(*terms, into=lambda t: t not in formula.names) if t in formula.names]
        names = {t: self.formula(x) if isinstance(x := formula.names[t], Math) else x for t in used}
        return Math(*parts, notation=formula.notation, names=names)


def _named(parts: dict[str, Term], notation: str, blocks: Sequence[Block]) -> tuple[Inline, list[Block]]:
    if not parts:
        return "", list(blocks)
    namer = _Namer(parts)
    named = _mapped(blocks, namer.formula)
    meanings: list[Inline] = []
    for x, part in parts.items():
        primed = Role("define", equal(var(f"${x}'"), substitute(part, TO_SECOND)))
        words = Math(var(f"${x}"), " = ", part, notation=notation)
        meanings += [Role("define", equal(var(f"${x}"), part), primed, words)] * (namer.uses[x] > 0)
    opening = "Let " if namer.is_of_sums else "We write "
    return [opening, listed(meanings), "."] if meanings else "", named


def _free(letters: Iterable[str], claim: Claim) -> list[str]:
    taken = {*(v.value[1:] for v in claim.parameters), *claim.statement.names, *claim.statement.space.names}
    return [x for x in letters if x not in taken]


def _with_sums(claim: Claim, notation: str, blocks: Sequence[Block], letters: str, often: int) -> list[Block]:
    """The blocks, after a paragraph, maybe blank, that gives a letter to each long sum that they repeat.

    A sum that occurs in just one of several proofs is left for that proof to name.
    """
    own = {*claim.statement.variables, *claim.parameters, var("$W"), var("$V")}
    found: dict[Form | Term, list[Term]] = {}
    shared = set()
    for block in blocks:
        _mapped([block], (counting := _Namer({})).formula)
        for key, terms in counting.sums.items():
            if key in found or len(blocks) == 1 or not isinstance(block, Proof):
                shared.add(key)
            found.setdefault(key, []).extend(terms)
    uses = {x[0]: len(x) for key, x in found.items() if x[0].free <= own and key in shared}
    sums = [x for x, count in uses.items() if count >= (2 if x.order[0] > 3 * LONG else often)]
    sums.sort(key=lambda x: (uses[x], x.order), reverse=True)
    words, named = _named(dict(zip(_free(letters, claim), sums, strict=False)), notation, blocks)
    return [Paragraph(words), *named]


def with_letters(claim: Claim, notation: str, blocks: Sequence[Block]) -> tuple[Inline, list[Block]]:
    """Sentences that give the letters, and the blocks with them. A proof names the sums that it repeats."""
    named = _with_sums(claim, notation, blocks, "WV", OFTEN)
    for i, block in enumerate(named):
        if isinstance(block, Proof):
            letters, *own = _with_sums(claim, notation, [*filterfalse(is_blank, block.blocks)], "GRS", 2)
            named[i] = block if is_blank(letters) else Proof([*run_on([letters, own[0]]), *own[1:]])
    # These two notations have their own uses for M, N and P.
    offered = _free("D" if notation in ("naish", "probability") else _PARTS, claim)
    counting = _Namer({x: _PARTS[x] for x in offered})
    _mapped(named, counting.formula)
    uses = counting.uses + Counter(M=counting.uses["N"], N=counting.uses["M"], D=OFTEN * counting.uses["D"])
    margins, (sums, *named) = _named({x: _PARTS[x] for x in offered if uses[x] >= OFTEN}, notation, named)
    assert isinstance(sums, Paragraph)
    has_xlogy = any(t.op == "xlogy" for t in subterms(*claim.formulas))
    formulas: list[Math] = []
    _mapped(named, lambda x: formulas.append(x) or x)  # type: ignore[func-returns-value]
    primes = "A prime marks the value at a second point." * any(
        _PRIMED.search(x.spelt("text")) for x in formulas
    )
    return separated(filter(None, (margins, sums.content, primes, _XLOGY if has_xlogy else "")), " "), named


def with_own_letters(claim: Claim, notation: str, proof: list[Block]) -> list[Block]:
    """A proof that stands alone, with letters if it is long."""
    if len(text(proof)) < WORDY and not any(t.op == "xlogy" for t in subterms(*claim.formulas)):
        return proof
    letters, (named,) = with_letters(claim, notation, [Proof(proof)])
    assert isinstance(named, Proof)
    return run_on([*[Paragraph(letters)] * bool(letters), *named.blocks])
