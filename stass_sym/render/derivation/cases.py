"""The `cases` rule. Nested splits make one list, with one case for those that end alike or are mirrored."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

from ...calculation.local import TOO_HARD
from ...calculation.polynomials import summands
from ...engine.budget import Clock
from ...engine.tactics.next_steps import routine
from ...engine.tactics.search import Search, Untrue
from ...kernel.calculus import comparisons
from ...kernel.normal import TooLarge, is_rational, rational_form, root_index
from ...kernel.rules import Rejected, Sequent, Step, check, is_identity, premises
from ...kernel.signs import difference
from ...kernel.terms import (
    FALSE,
    SIGNS,
    TRUE,
    ZERO,
    Term,
    all_of,
    conjuncts,
    equal,
    negation,
    substitute,
    subterms,
)
from ...logic.claims import Claim
from ...logic.tables import P, Q, of_both_points
from ..document import Display, Inline, Paragraph, Role
from ..statements import is_held, is_linear, joined
from .evident import Leaf
from .forced import derived, rewritten
from .known import settled
from .place import EXCHANGE, Case, Place, essence, is_direct
from .sentences import RELATIONS
from .substitution import BOOKKEEPING, steps
from .view import View, known_at

EVIDENT = Step("evident")
QUICK = 2  # steps of a search
MAX_CHANGES = 4  # of variable, in looking for a proof by squares
MAX_GUARDS = 2  # of a step that is split so that no formula has branches in it


class _Branch(NamedTuple):
    condition: Term
    notes: list[Any]  # why other cases cannot arise
    at: Place
    proof: Step


def is_accepted(claim: Sequent, proof: Step) -> bool:
    with suppress(Rejected, TooLarge):
        return not check(claim, proof)
    return False


def _open_guards(claim: Sequent) -> list[Term]:
    """The comparisons that choose between branches of the goal, and are not decided."""
    context, found = known_at(claim), []
    waiting = [claim.goal]
    while waiting:
        for term in subterms(waiting.pop(), into=lambda t: t.op not in ("hold", "if")):
            if term.op == "if" and (way := context.decide(term.args[0])) is not None:
                waiting.append(term.args[1 if way else 2])
            elif term.op == "if":
                found += [c for c in comparisons(term.args[0]) if context.decide(c) is None]
                waiting += term.args[1:]
    return list(dict.fromkeys(found))


def for_a_reader(at: Place, step: Step) -> Step:
    """A proof of the same sequent that reads better, or else this one."""
    if step.rule in ("whole", "cases") and any(part.rule == "whole" for part in steps(step)):
        with suppress(*TOO_HARD, Untrue, Rejected):  # the search may have used integers where it need not
            real = at.claim._replace(whole=frozenset())
            shorter = Search(Clock(inf), QUICK).prove(real)
            # It may take a name that only the list of whole variables still has.
            if shorter and is_direct(shorter) and is_accepted(at.claim, shorter):
                return shorter
    # The kernel reads the signs of both branches at once, where a reader wants a case for each.
    with suppress(TooLarge):
        if step == EVIDENT and (split := _by_sign(at)):
            return split
        if (
            step == EVIDENT
            and at.claim.goal.op != "=="
            and 0 < len(guards := _open_guards(at.claim)) <= MAX_GUARDS
        ):
            split = Step("cases", ((negation(guards[0]), guards[0]),), (step, step))
            return split if is_accepted(at.claim, split) else step
    return step


def _by_sign(at: Place) -> Step | None:
    """A case for each sign, where two terms have the same sign but neither is a multiple of the other."""
    goal = at.claim.goal
    if goal.op != "same" or is_held(goal) or _open_guards(at.claim):
        return None
    leaf, y = Leaf(at.claim, at.substitution, at.printer), goal.args[1]
    signs = leaf.context.possible(y)
    if len(signs) < 2 or leaf.is_a_multiple() or leaf.by_powers(at.label, at.lead):
        return None
    alternatives = tuple(Term(RELATIONS[sign,], (y, ZERO)) for sign in reversed(signs))
    split = Step("cases", (alternatives,), (EVIDENT,) * len(signs))
    return split if is_accepted(at.claim, split) else None


def _by_squares(at: Place) -> list[Any]:
    """Where the search split a claim on roots into cases, their squares may need none."""
    if at.label.op != "same" or not any(map(root_index, subterms(at.claim.goal))) or _open_guards(at.claim):
        return []
    told: list[Any] = []
    for _ in range(MAX_CHANGES):
        if blocks := Leaf(at.claim, at.substitution, at.printer).by_powers(at.label, at.lead):
            return told + blocks
        if (step := routine(at.claim)) is None or step.rule not in BOOKKEEPING:
            break
        more, at = rewritten(at, step)
        told += more
    return []


def _is_chain(proof: Step) -> bool:
    return all(step.rule in (*BOOKKEEPING, "whole", "evident") for step in steps(proof))


def _replayed(claim: Sequent, proof: Step) -> Step | None:
    """A chain of steps, less those that do not apply to this claim, if it still proves it."""
    if proof == EVIDENT:
        return proof if is_accepted(claim, proof) else None
    try:
        (then,) = premises(claim, proof.rule, proof.terms)
    except Rejected:
        return _replayed(claim, proof.proofs[0])
    return (rest := _replayed(then, proof.proofs[0])) and proof._replace(proofs=(rest,))


def _cannot_arise(claim: Sequent, proof: Step) -> bool:
    """Whether the proof only shows that the hypotheses clash."""
    if proof == EVIDENT:
        return not known_at(claim).faces
    if proof.rule not in (*BOOKKEEPING, "cases"):
        return False
    return all(map(_cannot_arise, premises(claim, proof.rule, proof.terms), proof.proofs))


def _simple(at: Place, step: Step) -> Step | list[Any] | None:
    """A proof with no split, or its text, if there is one."""
    alternatives: Any = step.terms[0]
    with suppress(TooLarge, Rejected):
        if all(proof == EVIDENT for proof in step.proofs):
            if is_held(alternatives[0]) and at.name is None:
                return [Paragraph([at.lead, " ", at.printer.condition(at.label), "."])]
            return _by_squares(at) or None
        if told := _by_squares(at):
            return told
        if all(map(_is_chain, step.proofs)) and not _open_guards(at.claim):
            return next(filter(None, (_replayed(at.claim, proof) for proof in step.proofs)), None)
    return None


def _branches(at: Place, step: Step, so_far: Term, notes: list[Any]) -> Iterator[_Branch]:
    """The cases that can arise, with those of any split that comes next."""
    alternatives: Any = step.terms[0]
    live: list[tuple[Term, Place, Step]] = []
    dead: list[tuple[Term, Place, Step]] = []
    for alternative, part, proof in zip(
        alternatives, premises(at.claim, "cases", step.terms), step.proofs, strict=True
    ):
        condition = TRUE
        with suppress(TooLarge):
            condition = View(at.claim, at.substitution, at.printer).condition(alternative)
        if (is_dead := _cannot_arise(part, proof)) and condition in (TRUE, FALSE):
            continue
        condition = at.substitution.fact(alternative, at.printer) if condition in (TRUE, FALSE) else condition
        said = at.said | {essence(condition), essence(at.substitution.back(alternative))}
        if condition.op == "==" and condition.args[1] is ZERO and is_linear(condition.args[0]):
            said |= {essence(equal(cell, 0)) for cell in summands(condition.args[0])}  # all are empty
        there = at._replace(claim=part, said=said, symmetric=False, lead="Then")
        (dead if is_dead else live).append((condition, there, proof))
    # A case that must hold is no condition. The search may have treated others, which it did not see through.
    sure = (
        (why, case)
        for case in live
        if (dead or not is_linear(difference(case[0]))) and (why := derived(at, case[0], so_far))
    )
    if found := next(sure, None):
        notes, live = notes + found[0], [(TRUE, *found[1][1:])]
    else:
        live += dead  # each with the reason why it cannot arise
    for condition, there, proof in live:
        condition, ahead, rest = joined(so_far, condition), there, proof
        while rest.rule in BOOKKEEPING and not (moved := rewritten(ahead, rest))[0]:
            ahead, rest = moved[1], rest.proofs[0]
        is_settled = settled(ahead, rest) is not None
        rest = rest if is_settled else for_a_reader(ahead, rest)
        if rest.rule == "cases" and not is_settled and _simple(ahead, rest) is None:
            yield from _branches(ahead, rest, condition, notes)
        else:
            yield _Branch(condition, notes, ahead, rest)


def _meaning(condition: Term) -> tuple[object, frozenset[int]]:
    """A quantity, however it is arranged, and the signs that the condition allows it."""
    if condition.op in SIGNS and is_rational(condition):
        with suppress(TooLarge):
            form = rational_form(difference(condition))
            if form.number:
                return form.powers, frozenset(s if form.number > 0 else -s for s in SIGNS[condition.op])
    return condition, frozenset([1])


def _meanings(condition: Term) -> set[tuple[object, frozenset[int]]]:
    return set(map(_meaning, conjuncts(condition)))


def is_symmetric(claim: Claim) -> bool:
    """Whether exchanging the two points leaves the assumptions as they are."""
    statement = claim.statement
    hypotheses = Term("and", statement.hypotheses)
    if statement.has_two_points and _meanings(substitute(hypotheses, EXCHANGE)) == _meanings(hypotheses):
        return claim.given is TRUE or Q in statement.starts
    # Equations that make the second point an image of the first, under a map that is its own inverse.
    image = {h.args[0]: h.args[1] for h in statement.hypotheses if h.op == "=="}
    if claim.given is not TRUE or len(statement.hypotheses) != 2 or set(image) != set(Q[2:]):
        return False
    return all(is_identity(substitute(substitute(h, EXCHANGE), image)) for h in statement.hypotheses)


def _unmirrored(branches: list[_Branch]) -> list[_Branch]:
    """A case goes if every case that its mirror image may meet stays."""
    kept, needed = dict(enumerate(branches)), set[int]()
    own = [_meanings(branch.condition) for branch in branches]
    for i, branch in reversed(list(kept.items())):
        image = _meanings(substitute(branch.condition, EXCHANGE))
        met = {
            j
            for j, other in enumerate(own)
            if not any(a == b and not s & t for a, s in image for b, t in other)
        }
        if i not in needed | met and met <= kept.keys():
            del kept[i]
            needed |= met
    return list(kept.values())


def _with(conditions: tuple[Term, ...], new: Term, at: Place) -> tuple[Term, ...]:
    """The alternatives and one more. Two that differ in one comparison become one."""
    for old in conditions:
        a, b = ([c for c in conjuncts(x) if c not in conjuncts(y)] for x, y in ((old, new), (new, old)))
        if len(a) == len(b) == 1 and a[0].op in SIGNS and b[0].op in SIGNS and a[0].args == b[0].args:
            signs = {*SIGNS[a[0].op], *SIGNS[b[0].op]}
            either = next((Term(op, a[0].args) for op in SIGNS if set(SIGNS[op]) == signs), TRUE)
            either = TRUE if at.printer.tidy(either) is TRUE else either
            new = all_of(*(either if c is a[0] else c for c in conjuncts(old)))
            return _with(tuple(c for c in conditions if c is not old), new, at)
    return (*conditions, new)


def cases(at: Place, step: Step, *_: Sequent) -> list[Any]:
    if (simple := _simple(at, step)) is not None:
        return at.tell(simple) if isinstance(simple, Step) else simple
    every = list(_branches(at, step, TRUE, []))
    turns = at.label.op == "same" and all(
        of_both_points(side) or is_identity(equal(side, -substitute(side, EXCHANGE)))
        for side in at.label.args
    )
    branches = _unmirrored(every) if at.symmetric and turns else every
    # What is said of every case is said first.
    shared = (
        [note for note in every[0].notes if all(note in branch.notes for branch in every)] if every else []
    )
    if (
        step.proofs[0].rule == "lemma"
        and step.proofs[0].terms[0] == (*P, Q.m, Q.n)
        and step.proofs[1].rule == "cases"
    ):
        leading: Any = step.terms[0]
        shared.insert(
            0, Paragraph(["Both orders are lexicographic, led by ", at.printer.math(leading[0].args[0]), "."])
        )
    found: list[Case] = []
    for branch in branches:
        body = [*(note for note in branch.notes if note not in shared), *branch.at.tell(branch.proof)]
        body = _without_repeats(body, [block for case in found for block in case.body])
        same = next((i for i, other in enumerate(found) if other.body == body), len(found))
        earlier = found[same].conditions if same < len(found) else ()
        found[same : same + 1] = [Case(_with(earlier, branch.condition, at), body)]
    if not found:
        return [Paragraph("The assumptions cannot all hold.")]
    if len(branches) < len(every):
        return [*shared, found, Paragraph("The other cases follow on exchanging the two points.")]
    return [*shared, found] if found[1:] else shared + _led(found[0].body, "Then" if shared else at.lead)


def _without_repeats(body: list[Any], earlier: list[Any]) -> list[Any]:
    """A sum that an earlier case displays is not displayed again for the signs of its terms."""
    match body:
        case [*start, Paragraph(lead), Display() as display, Paragraph([Role() as signs, "."])] if (
            display in earlier and signs[0] == "in which "
        ):
            return [
                *start,
                Paragraph([lead, " ", Role("assert", signs.term, "in the same sum ", signs[1]), "."]),
            ]
    return body


def _led(body: list[Any], lead: Inline) -> list[Any]:
    """The body of a case, which turned out to serve for all."""
    first = body[0]
    if isinstance(first, Paragraph) and isinstance(first.content, list) and first.content[0] == "Then":
        return [Paragraph([lead, *first.content[1:]]), *body[1:]]
    return [Paragraph(lead), *body[1:]] if first == Paragraph("Then") else body
