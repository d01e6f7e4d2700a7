"""Where the telling of a proof has got to, and what the reader has been shown."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

from ...kernel.normal import TooLarge, is_rational, rational_form
from ...kernel.rules import Sequent, Step
from ...kernel.signs import difference
from ...kernel.terms import Term, any_of, equal
from ...logic.claims import Claim
from ...logic.tables import TO_SECOND
from ..document import Block, Inline, Math, Nested, Paragraph, Role, Styled, listed, run_on, separated
from ..statements import StatementPrinter
from ..terminal import plain
from .substitution import BOOKKEEPING, Substitution, steps

END = Paragraph(Role("end"))
EXCHANGE = TO_SECOND | {second: first for first, second in TO_SECOND.items()}


class Case(NamedTuple):
    conditions: tuple[Term, ...]  # any one of them
    body: list[Any]  # blocks, and lists of cases


class Lemma(NamedTuple):
    label: str
    statement: Inline
    proof: list[Block]


class Fact(NamedTuple):
    """A claim on two points of a domain that has been proved, and may be cited."""

    claim: Claim
    is_real: bool  # else it is for whole points
    name: Inline


class Shown:
    """What need not be said again. Only a paper has lemmas set apart, and facts to cite."""

    def __init__(self, in_paper: bool = False) -> None:
        self.in_paper = in_paper
        self.arguments: set[Sequent | str] = set()
        self.lemmas: dict[str, Lemma] = {}
        self.facts: list[Fact] = []
        self.definitions: list[Block] = []  # that every case of the proof in hand may use

    def __copy__(self) -> Shown:
        other = Shown()
        vars(other).update({name: copy(value) for name, value in vars(self).items()})
        return other

    def is_new(self, argument: Sequent | str) -> bool:
        """True the first time that it is asked."""
        before = len(self.arguments)
        self.arguments.add(argument)
        return len(self.arguments) > before

    def introduced(self, proof: list[Any]) -> list[Any]:
        """A proof that has just been told, after the definitions that it asked for."""
        blocks, self.definitions = self.definitions, []
        return [*blocks, *proof]

    def lemma(self, statement: Inline, proof: Callable[[], list[Block]]) -> Inline:
        """The name of a lemma, which is set apart if it has not been."""
        if (key := plain(statement)) not in self.lemmas:
            blocks = run_on(self.introduced(proof()))
            self.lemmas[key] = Lemma(f"lem:{len(self.lemmas) + 1}", statement, blocks)
        return ["Lemma ", Styled("ref", self.lemmas[key].label)]


class Place(NamedTuple):
    teller: Callable[[Place, Step], list[Any]]
    printer: StatementPrinter
    shown: Shown
    claim: Sequent
    substitution: Substitution
    label: Term  # the goal, as the reader knows it
    said: frozenset = frozenset()  # the equations that the reader has been given
    lead: Inline = "We have"
    name: Math | None = None  # of the goal's left side, if that has been given one
    links: tuple[tuple[Term, Step], ...] = ()  # facts on signs that have been shown, with their proofs
    symmetric: bool = False  # exchanging the two points leaves the assumptions as they are

    def tell(self, step: Step, **changes: Any) -> list[Any]:
        return self.teller(self._replace(**changes), step)

    def general(self, claim: Sequent, bound: tuple[Term, ...]) -> tuple[Place, list[Any]]:
        """The start of a claim about any values of some variables, and words for other new ones in it."""
        new = self.substitution.new_variables(claim.goal, *claim.hypotheses)
        meanings = [
            self.printer.condition(equal(v, self.printer.tidy(self.substitution.behind[v])), "define")
            for v in new
            if v not in bound and v.value not in ("fn", "tn")  # the cells need no introduction
        ]
        start = Place(*self[:3], claim, Substitution.of(self.substitution.claim), claim.goal, self.said)
        return start, [Paragraph(["Write ", listed(meanings), "."])] if meanings else []


def essence(condition: Term) -> frozenset:
    """What equations that say the same have in common."""
    if condition.op == "==" and is_rational(condition):
        with suppress(TooLarge):
            return frozenset(f for f, k in rational_form(difference(condition)).powers if k > 0)
    return frozenset()


def is_direct(proof: Step) -> bool:
    """Whether it is told in one line of algebra, which needs no announcing."""
    return all(step.rule in (*BOOKKEEPING, "evident") for step in steps(proof))


def numbered(printer: StatementPrinter, told: list[Any], prefix: str = "") -> list[Block]:
    """The blocks, with each list of cases set out."""
    blocks: list[Block] = []
    number = 0
    for item in told:
        for case in item if isinstance(item, list) else ():
            number += 1
            words = separated((printer.condition(c, "mention") for c in case.conditions), "; or ")
            either = Role("assume", any_of(*case.conditions), words)
            title = Paragraph([Styled("emphasis", f"Case {prefix}{number}:"), " ", either, "."])
            blocks.append(Nested(run_on([title, *numbered(printer, case.body, f"{prefix}{number}.")])))
        blocks += [] if isinstance(item, list) else [item]
    return run_on(blocks)
