"""Steps that need no algebra of their own, as a proved fact or the bounds on branches settle them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ...calculation.simplify import MIRRORED
from ...engine.tactics.substitution import opening as first_changes
from ...kernel.calculus import comparisons
from ...kernel.normal import TooLarge, is_rational
from ...kernel.rules import Sequent, Step, premises
from ...kernel.signs import difference
from ...kernel.terms import (
    SIGNS,
    TRUE,
    ZERO,
    Rational,
    Term,
    all_of,
    apply,
    constant,
    defined,
    equal,
    negation,
    num,
    substitute,
    subterms,
)
from ...logic.claims import Claim
from ...logic.statements import Statement, called, f, has_calls, has_value
from ...logic.tables import P, Q, Table, of_both_points, operands
from ..document import Block, Inline, Nested, Paragraph, Role, listed, run_on, separated
from ..statements import StatementPrinter, is_linear, joined, printer_of, relation
from .evident import Leaf
from .forced import forced
from .place import END, EXCHANGE, Fact, Place, essence, is_direct
from .sentences import RELATIONS
from .substitution import BOOKKEEPING, Substitution
from .view import known_at

MAX_BRANCHES = 6
_ABOVE = "the bounds above"


def _relation(signs: Iterable[int]) -> str:
    return RELATIONS[tuple(sorted(signs))]


def cited(at: Place, comparison: Term) -> Fact | None:
    """A fact that gives this comparison of the values at the two points."""
    source = at.substitution.claim
    for fact in at.shown.facts:
        claim = fact.claim
        if claim.formulas == source.formulas and (fact.is_real or at.claim.whole >= {*P, *Q}):
            for change in ({}, EXCHANGE):
                needs = (at.substitution.forth(substitute(c, change)) for c in claim.assumptions)
                with suppress(TooLarge):
                    if substitute(claim.statement.conclusion, change) is comparison and all(
                        map(at.claim.entails, needs)
                    ):
                        return fact
    return None


class _Branch(NamedTuple):
    guard: Term
    claim: Sequent  # that f has a value there
    substitution: Substitution
    signs: dict[Rational, set[int]]  # of f less each number in the formula

    @property
    def bounds(self) -> list[Term]:
        """The nearest of those numbers on each side."""
        lower = [c for c, signs in self.signs.items() if -1 not in signs]
        upper = [c for c, signs in self.signs.items() if 1 not in signs]
        ends = dict.fromkeys((*sorted(lower)[-1:], *sorted(upper)[:1]))
        return [Term(_relation(self.signs[c]), (f(P), num(c))) for c in ends]


def _paths(term: Term, so_far: Term, printer: StatementPrinter) -> Iterator[tuple[Term, Term]]:
    if term.op != "if":
        yield so_far, term
        return
    for guard, branch in zip((term.args[0], negation(term.args[0])), term.args[1:], strict=True):
        yield from _paths(branch, joined(so_far, printer.tidy(guard)), printer)


@lru_cache(64)
def _branches(formula: Term, ranges: Term, notation: str) -> list[_Branch]:
    one = Claim(Statement(has_value(f(P))), (formula,), ranges=ranges)
    paths = list(_paths(formula, TRUE, printer_of(one, notation)))
    if not 1 < len(paths) <= MAX_BRANCHES:
        return []
    parts = (constant(x) for _, value in paths for x in (value.args if value.op == "add" else [value]))
    numbers = sorted({0, *(s * c for c in parts if c for s in (1, -1))}, key=lambda c: (c * c, c))
    claim, substitution, found = one.sequent("real"), Substitution.of(one), []
    for step in first_changes(claim):
        (claim,), substitution = premises(claim, step.rule, step.terms), substitution.after(step)
    for guard, _ in paths:
        if (there := claim.given(substitution.forth(guard))).context.faces:
            signs = {c: set(there.context.possible(substitution.forth(f(P)) - c)) for c in numbers}
            found.append(_Branch(guard, there, substitution, signs))
    return found


def _own_branches(at: Place) -> list[_Branch]:
    claim = at.substitution.claim
    is_of_f = claim.statement.space.kind == "domain" and {*map(called, claim.statement.calls)} == {"f"}
    return _branches(claim.formulas[0], claim.ranges, at.printer.notation) if is_of_f else []


def _by_bounds(at: Place, a: Term, b: Term) -> tuple[int, Inline] | None:
    """The sign of a - b, if a number lies between the two."""
    if not (branches := _own_branches(at)):
        return None
    context = known_at(at.claim)

    def against(value: Term, c: Rational) -> frozenset[int]:
        if value.op == "neg":
            return frozenset(-s for s in against(value.args[0], -c))
        if not called(value):
            return frozenset([(c < 0) - (c > 0)] if value is ZERO else (-1, 0, 1))
        guards = (at.substitution.forth(Table(*value.args).put_in(branch.guard)) for branch in branches)
        taken = (
            branch
            for branch, guard in zip(branches, guards, strict=True)
            if context.decide(guard) is not False
        )
        return frozenset(s for branch in taken for s in branch.signs[c])

    for c in branches[0].signs:
        first, second = against(a, c), frozenset(-s for s in against(b, c))
        signs = {x + y for x in first for y in second}
        if signs and not {-1, 1} <= first | second and (signs == {0} or 0 not in signs):
            links = [Term(_relation(first), (a, num(c))), Term(_relation(second), (num(c), b))]
            rest: list[Any] = [] if b is ZERO and not c else [relation(links[1].op), b]
            return max(first | second, key=abs), Role(
                "assert", all_of(*links), at.printer.math(links[0], *rest)
            )
    return None


def _bounds(at: Place) -> tuple[Inline, list[Block]]:
    """The bounds on each branch, and their proof."""
    said: list[Inline] = []
    proof: list[Block] = []
    for branch in _own_branches(at):
        printer = printer_of(branch.substitution.claim, at.printer.notation)
        where = printer.condition(branch.guard, "mention")
        lead: Inline = [
            Role("claim", all_of(branch.guard, defined(at.substitution.claim.formulas[0]))),
            "Where ",
            where,
            ",",
        ]
        told: list[Block] = []
        for bound in branch.bounds:
            leaf = Leaf(branch.claim.show(branch.substitution.forth(bound)), branch.substitution, printer)
            told += leaf.signed("Also," if told else lead, difference(bound), difference(leaf.claim.goal))
        if told:
            low, *high = branch.bounds
            both = [Term(MIRRORED[low.op], low.args[::-1]), *high] if high else [low]
            said.append([printer.condition(all_of(*both), "mention"), " where ", where])
            proof += [Nested(run_on([*told, END]))] * (branch.bounds[0].op != "==")
    return Role("mention", TRUE, "We have ", separated(said, "; "), "."), proof


def _by_facts(at: Place, a: Term, b: Term) -> tuple[int, Inline, Inline] | None:
    for sign, comparison in ((1, a > b), (-1, b > a), (1, a >= b)):
        if (comparison.op == ">" or comparison is at.label) and (fact := cited(at, comparison)):
            return sign, at.printer.condition(comparison), fact.name
    return None


_SAME_POINT = (equal(P.m, Q.m), equal(P.n, Q.n))


def _coincide(at: Place) -> bool:
    """Whether the goal compares differences between two points that can only be one."""
    if at.label.op != "same" or not all(map(of_both_points, at.label.args)):
        return False
    with suppress(TooLarge):
        context = known_at(at.claim)
        return bool(context.faces) and all(context.holds(at.substitution.forth(c)) for c in _SAME_POINT)
    return False


def _coinciding(at: Place) -> list[Any]:
    unsaid = [c for c in _SAME_POINT if essence(c) not in at.said]
    facts = list(map(at.substitution.forth, unsaid))
    told = forced(at.claim, at.substitution, at.printer, facts, all_of(*unsaid))
    return [
        *told,
        Paragraph(Role("assert", all_of(*_SAME_POINT), "The points coincide, so both differences vanish.")),
    ]


def settled(at: Place, step: Step, always: bool = False) -> Callable[[], list[Any]] | None:
    """What tells the step, if the order of the values in its goal is known already.

    A fact is cited in place of one line of algebra only if `always`.
    """
    label = at.label
    if step.rule in BOOKKEEPING or at.name is not None or label.op not in ("same", "<", "<=", ">", ">="):
        return None
    if _coincide(at):
        return partial(_coinciding, at)
    sides = label.args if label.op == "same" else (difference(label),)
    signs: set[int] = set()
    words: list[Inline] = []
    others: list[tuple[Term, Term]] = []
    source: Inline | None = None
    with suppress(TooLarge):
        goal = at.claim.goal
        terms = goal.args if goal.op == label.op == "same" else tuple(map(at.substitution.forth, sides))
        for side, term in zip(sides, terms, strict=True) if known_at(at.claim).faces else ():
            pair = operands(side) or (side, ZERO)
            if has_calls(side) and (bounded := _by_bounds(at, *pair)):
                signs, words = signs | {bounded[0]}, [*words, bounded[1]]
            elif (
                has_calls(side)
                and not words
                and (always or not is_direct(step))
                and (known := _by_facts(at, *pair))
            ):
                signs, words, source = signs | {known[0]}, [known[1]], known[2]
            elif step.rule == "evident" or is_linear(side):
                others.append((side, term))
                signs |= set(known_at(at.claim).possible(term))
            else:
                return None
        if not words or len(signs) != 1 or (label.op in SIGNS and not signs <= set(SIGNS[label.op])):
            return None

        def told() -> list[Any]:
            name = source or _ABOVE
            if source is None and at.shown.in_paper:
                statement, proof = _bounds(at)
                name = at.shown.lemma(statement, lambda: proof)
            leaf = Leaf(at.claim, at.substitution, at.printer)
            rest = (leaf.signed("Also,", *pair) for pair in others)
            return [
                Paragraph(["By ", name, ", ", listed(words), "."]),
                *(x for blocks in rest for x in blocks),
            ]

        return told
    return None


def opening(at: Place, told: list[Any]) -> list[Block]:
    """What a proof on branches needs first: their bounds, and what a map does to their guards."""
    printer, claim = at.printer, at.substitution.claim
    blocks: list[Block] = []
    if _mentions(told, _ABOVE):
        blocks += [Paragraph("First we bound each branch."), *_bounds(at)[1], Paragraph(_bounds(at)[0])]
    guards = (c for t in subterms(*claim.formulas) if t.op == "if" for c in comparisons(t.args[0]))
    quantities = dict.fromkeys(printer.tidy(difference(c)) for c in guards if is_rational(c))
    images = [
        x for x in claim.statement.tables if x not in (P, Q) and all(y.free.isdisjoint(Q[2:]) for y in x)
    ]
    if len(images) == 1 and claim.statement.space.kind == "domain":
        changes = [words for x in quantities if (words := _change(printer, x, images[0].put_in(x)))]
        blocks += [Paragraph(["Under the map, ", listed(changes), "."])] * bool(changes)
    return blocks


def _change(printer: StatementPrinter, old: Term, image: Term) -> Inline:
    new, gain = printer.tidy(image), printer.tidy(image - old)
    if gain is ZERO:
        return "" if is_linear(old) else Role("assert", equal(image, old), printer.math(old), " is unchanged")
    if printer.tidy(image + old) is ZERO:
        new = -old
    elif new.op == "add" and not is_linear(old) and gain.op == "mul":
        new = apply("hold", old) + gain
    return Role("assert", equal(image, new), printer.math(old), " becomes ", printer.math(new))


def _mentions(told: Any, words: str) -> bool:
    return told is words or (isinstance(told, list | tuple) and any(_mentions(part, words) for part in told))
