"""A certificate, told as a proof. `RULES` has a function for each rule of the kernel.

The certificate is replayed, so each sentence speaks of a sequent that the kernel accepts. Changes of
variable are undone rather than told, and what the reader has been shown is cited rather than repeated.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any

from ...engine.verdict import Verdict
from ...kernel.normal import TooLarge
from ...kernel.rules import Sequent, Step, premises
from ...kernel.signs import difference
from ...kernel.terms import FALSE, SIGNS, TRUE, Term, all_of, conjuncts, defined, substitute
from ...logic.claims import Claim
from ...logic.statements import has_calls
from ...logic.tables import P, Q
from ..document import Block, Inline, Math, Nested, Paragraph, Styled, Symbol, chain, listed
from ..statements import printer_of, relation
from . import known
from .cases import cases, for_a_reader, is_accepted, is_symmetric
from .evident import Leaf
from .forced import clash, forced, rewritten, zeros
from .gibbs import by_gibbs
from .lemmas import lemma
from .place import Place, Shown, essence, is_direct, numbered
from .sentences import equation
from .shortest import shortest
from .slope import slope
from .substitution import BOOKKEEPING, Substitution
from .view import known_at

LONG = 25  # size of a term


def _tell(at: Place, step: Step) -> list[Any]:
    if settled := known.settled(at, step):
        return settled()
    step = for_a_reader(at, step)
    left = () if step.rule in ("solver", "evident") else premises(at.claim, step.rule, step.terms)
    return RULES[step.rule](at, step, *left)


def _evident(at: Place, _: Step) -> list[Any]:
    leaf = Leaf(at.claim, at.substitution, at.printer)
    try:
        if not leaf.context.faces:
            return clash(at.claim, at.substitution, at.printer, at.lead)
        unsaid = [x for x in zeros(at.claim) if essence(at.substitution.back(x)) not in at.said]
        told = forced(at.claim, at.substitution, at.printer, unsaid)
        lead = "Then" if told else at.lead
        if at.name is not None:
            return told + leaf.signed(lead, at.name, difference(at.claim.goal))
        return told + leaf.goal(at.label, lead)
    except TooLarge:
        return [Paragraph("The claim follows from the signs of its factors, which are too long to print.")]


def _solver(at: Place, _: Step) -> list[Any]:
    claim = Math(at.name, relation(at.claim.goal.op), "0") if at.name else at.printer.condition(at.label)
    words: Inline = [
        Styled("emphasis", "This step rests on z3."),
        [" The solver reports that there is no exception to the claim (", claim, "); "],
        "it gives no argument that could be checked or printed.",
    ]
    return [Paragraph(words)]


def _each(at: Place, step: Step, *parts: Sequent) -> list[Any]:
    labels = conjuncts(at.label)
    if len(labels) != len(parts):
        labels = tuple(at.substitution.fact(part.goal, at.printer) for part in parts)
    told: list[Any] = []
    for part, label, proof in zip(parts, labels, step.proofs, strict=True):
        lead = "Next," if told else "First,"
        if not is_direct(proof):
            told.append(Paragraph([lead, " we show that ", at.printer.condition(label), "."]))
        told += at.tell(proof, claim=part, label=label, lead=lead if is_direct(proof) else "We have")
    return told


def _have(at: Place, step: Step, first: Sequent, then: Sequent) -> list[Any]:
    proof, rest = step.proofs
    if first.goal is at.claim.goal:  # the same claim, from fewer hypotheses
        return at.tell(proof, claim=first)
    if (told := by_gibbs(at, step, first, then)) is not None:
        return told
    if proof.rule == "have" and rest.rule == "evident" and _is_the_goal(at.claim, first.goal):
        return at.tell(proof, claim=first)
    label = at.substitution.fact(first.goal, at.printer)
    if not has_calls(label) and at.printer.tidy(label) is TRUE:  # it goes without saying
        return at.tell(rest, claim=then)
    at, told = _with_letters(at, label)
    if _holds_at_images(at, first.goal):
        words = ["The same argument at the two images shows that ", at.printer.condition(label), "."]
        return [*told, Paragraph(words), *at.tell(rest, claim=then, lead="Now")]
    is_announced = proof.rule != "slope" and not is_direct(proof)  # the others state it themselves
    body = at.tell(proof, claim=first, label=label, name=None, lead="We have" if is_announced else at.lead)
    if first.goal is FALSE or label is at.label and rest.rule == "evident":
        return told + body
    if is_announced:
        body = [
            Paragraph(["We show that ", at.printer.condition(label), "."]),
            Nested(numbered(at.printer, body)),
        ]
    links = (*at.links, (first.goal, proof)) if is_announced and label.op == "same" else at.links
    return told + body + at.tell(rest, claim=then, lead="Hence", links=links)


def _holds_at_images(at: Place, goal: Term) -> bool:
    """Whether the goal is an earlier fact at the images of the two points, and its proof serves there."""
    tables, variables = at.printer.statement.tables, (*P, Q.m, Q.n)
    if len(tables) != 4 or tables[:2] != (P, Q):
        return False
    images, own = (*tables[2], *tables[3][2:]), {*variables, *at.substitution.claim.parameters}
    given = tuple(h for h in at.claim.hypotheses if h.free <= own and h.op != "same")
    for fact, proof in at.links:
        if substitute(fact, dict(zip(variables, images, strict=True))) is goal:
            step = Step("lemma", (variables, given, fact, images), (proof, Step("evident")))
            return is_accepted(at.claim.show(goal), step)
    return False


def _is_the_goal(claim: Sequent, fact: Term) -> bool:
    """But for how it is arranged."""
    with suppress(TooLarge):
        if fact.op == claim.goal.op and fact.op in SIGNS:
            return not claim.context.form(difference(fact) - difference(claim.goal)).number
    return False


def _with_letters(at: Place, label: Term) -> tuple[Place, list[Any]]:
    """A long formula whose sign is compared with another's gets a name, as every case will speak of it."""
    long = [
        x
        for x in label.args
        if label.op == "same" and not has_calls(x) and x.order[0] > LONG and x not in at.printer.names
    ]
    if not long:
        return at, []
    printer, number = copy(at.printer), sum(not has_calls(x) and bool(x.args) for x in at.printer.names) + 1
    printer.names = printer.names | {long[0]: Symbol(f"E_{number}", f"E_{{{number}}}")}
    return at._replace(printer=printer), [
        *equation("Put", chain(printer.math(long[0]), at.printer.math(long[0])))
    ]


def _lemma(at: Place, step: Step, *parts: Sequent) -> list[Any]:
    return (lemma if step.terms[0] else _have)(at, step, *parts)


def _bookkeeping(at: Place, step: Step, _: Sequent) -> list[Any]:
    told, after = rewritten(at, step)
    return told + after.tell(step.proofs[0])


def _whole(at: Place, step: Step, _: Sequent) -> list[Any]:
    """The bounds that come in a row share a sentence, unless a fact can be cited instead."""
    bounds: list[Inline] = []
    told: list[Any] = []
    at = at._replace(lead="Now")
    while step.rule in BOOKKEEPING or (step.rule == "whole" and not told):
        terms: Any = step.terms
        if step.rule == "whole":
            bounds.append(at.printer.math(at.substitution.plain(terms[0], at.printer) >= 1))
        (more, at), step = rewritten(at, step), step.proofs[0]
        told += more
    if cites := known.settled(at, step, always=True):
        return told + cites()
    return [
        Paragraph(["Since a positive integer is at least 1, ", listed(bounds), "."]),
        *told,
        *at.tell(step),
    ]


_FACTS = {
    "sine": "The sine is 0 at whole multiples of π",
    "chance": "Each tail is a sum of distinct hypergeometric probabilities that includes the table's own",
    "tails": "Fisher's one-sided p does not rise with tp or tn, nor fall with fp or fn, and it moves "
    "strictly while it is below 1 (Altham, Exact Bayesian Analysis of a 2 x 2 Contingency Table)",
}


def _known_fact(at: Place, step: Step, then: Sequent) -> list[Any]:
    if then.goal in then.hypotheses:
        return [Paragraph([_FACTS[step.rule], ". So ", at.printer.condition(at.label), "."])]
    facts = (at.substitution.fact(h, at.printer) for h in then.hypotheses if h not in at.claim.hypotheses)
    words: Inline = [_FACTS[step.rule], ". So ", at.printer.condition(all_of(*facts)), "."]
    return [Paragraph(words), *at.tell(step.proofs[0], claim=then, lead="Hence")]


RULES: dict[str, Callable[..., list[Any]]] = {
    **dict.fromkeys(BOOKKEEPING, _bookkeeping),
    **dict.fromkeys(_FACTS, _known_fact),
    "evident": _evident,
    "solver": _solver,
    "each": _each,
    "have": _have,
    "lemma": _lemma,
    "whole": _whole,
    "cases": cases,
    "slope": slope,
}


def _without_gaps(source: Claim, claim: Sequent) -> Sequent:
    """With only the assumptions that the reader is given."""
    return claim._replace(hypotheses=()).given(*(substitute(c, source.values) for c in source.assumptions))


def derivation(outcome: Verdict, notation: str, shown: Shown | None = None) -> list[Block]:
    """The proof of a claim, in prose. `shown` gathers what the reader has seen."""
    assert outcome.proof is not None and outcome.scope is not None
    claim, shown = outcome.claim, shown or Shown()
    printer = printer_of(claim, notation)
    given = (*claim.statement.hypotheses, *conjuncts(all_of(claim.condition, claim.given)))
    start = Place(
        _tell,
        printer,
        shown,
        claim.sequent(outcome.scope),
        Substitution.of(claim),
        claim.statement.conclusion,
    )
    told = start.tell(shortest(outcome), said=frozenset(map(essence, given)), symmetric=is_symmetric(claim))
    needs = printer.tidy(all_of(*map(defined, claim.values.values()))) if outcome.vacuous else TRUE
    if needs not in (TRUE, FALSE) and known_at(_without_gaps(claim, start.claim)).faces:
        told.insert(
            0, Paragraph(["The values are defined only if ", printer.condition(needs, "mention"), "."])
        )
    return numbered(printer, [*known.opening(start, told), *shown.introduced(told)])
