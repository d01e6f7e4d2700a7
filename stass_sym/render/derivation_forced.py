"""What the assumptions force, such as an empty cell or a contradiction, and which of them force it.

The kernel sees such things at a glance and then uses them. A reader has to be told.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..kernel.normal import TooLarge, is_rational, rational_form, term_of
from ..kernel.rules import Sequent, Step, premises
from ..kernel.signs import difference
from ..kernel.terms import (
    FALSE,
    SIGNS,
    TRUE,
    ZERO,
    Term,
    all_of,
    apply,
    conjuncts,
    constant,
    equal,
    substitute,
    subterms,
)
from ..logic.tables import P, Q
from .derivation_place import Place, essence
from .derivation_signs import equation
from .derivation_substitution import Substitution
from .derivation_view import View, known_at
from .document import Block, Inline, Paragraph, chain, listed
from .statements import StatementPrinter, is_held, is_linear

LONGEST = 120  # size of an assumption that is quoted


def zeros(claim: Sequent) -> list[Term]:
    """An equation for each variable of the goal, and each polynomial factor of it, that can only be 0."""
    context, goal = known_at(claim), claim.goal
    used = set(subterms(goal, into=lambda t: t.op != "hold"))
    sides = goal.args if goal.op == "same" else [difference(goal)] if goal.op in SIGNS else []
    factors = [x for side in sides for x, _ in context.form(side).powers if is_rational(x)]
    candidates = dict.fromkeys([*(v for v in claim.nonnegative if v in used), *factors])
    return [equal(x, 0) for x in candidates if context.possible(x) == (0,)]


def _needed(claim: Sequent, suffices: Callable[[Sequent], bool]) -> list[Term]:
    """Hypotheses of which none can be left out. The longest are the first to go."""
    kept = list(claim.hypotheses)
    for h in sorted(kept, key=lambda h: h.order, reverse=True):
        rest = [x for x in kept if x is not h]
        try:
            kept = rest if suffices(claim._replace(hypotheses=tuple(rest))) else kept
        except TooLarge:
            continue
    return kept


def _quoted(needed: Sequence[Term], substitution: Substitution, printer: StatementPrinter) -> list[Term]:
    """As the statement has them, or else factored in the reader's variables. Empty if any is too long."""

    stated = {substitution.forth(c): c for c in conjuncts(all_of(*substitution.claim.assumptions))}

    def shown(h: Term) -> Term:
        if h in stated:
            return stated[h]
        if h.op in SIGNS and is_rational(h):
            factored = substitution.back(term_of(rational_form(difference(h))))
            return substitution.fact(Term(h.op, (factored, ZERO)), printer)
        return (
            substitution.fact(h, printer)
            if is_held(h) or h.op in ("same", "differ")
            else printer.tidy(substitution.back(h))
        )

    found = list(dict.fromkeys(map(shown, needed)))
    return [] if any(x.order[0] > LONGEST for x in found) else [x for x in found if x not in (TRUE, FALSE)]


def forced(
    claim: Sequent,
    substitution: Substitution,
    printer: StatementPrinter,
    facts: Sequence[Term],
    shown: Term | None = None,
) -> list[Block]:
    """Why some equations hold. `shown` is the reader's way of putting them."""
    if not facts:
        return []
    if shown is None:
        shown = all_of(*(printer.tidy(substitution.back(fact)) for fact in facts))
    needed = _needed(claim, lambda less: less.entails(all_of(*facts)))
    quoted = _quoted(needed, substitution, printer)
    reasons = [x for x in quoted if x is not shown]
    lead: Inline = "So" if shown in quoted else "The assumptions give"
    if reasons:
        lead = ["Since ", listed(map(printer.condition, reasons)), ", we have"]
    if shown.op in SIGNS:
        return equation(lead, printer.math(shown))
    return [Paragraph([lead, " ", printer.condition(shown), "."])]


def clash(claim: Sequent, substitution: Substitution, printer: StatementPrinter) -> list[Block]:
    """Why the assumptions cannot all hold."""
    if not (reasons := _quoted(_needed(claim, lambda less: not known_at(less).faces), substitution, printer)):
        return [Paragraph("The assumptions cannot all hold.")]
    return [
        Paragraph(["The assumptions give ", listed(map(printer.condition, reasons)), ", which cannot be."])
    ]


def derived(at: Place, condition: Term, assumed: Term) -> list[Block]:
    """Why a condition must hold, if its quantity exceeds one that is `assumed`. Otherwise nothing."""
    printer, view = at.printer, View(at.claim, at.substitution, at.printer)
    known = conjuncts(all_of(assumed, *at.substitution.claim.assumptions))
    known = tuple(c for c in known if c.op in SIGNS and is_rational(c))
    solved = {c.args[0]: c.args[1] for c in known if c.op == "==" and c.args[0] in Q[2:]}
    others = (printer.tidy(way * difference(c)) for c in known for way in (1, -1))
    for other in others if condition.op in SIGNS and is_rational(condition) else ():
        own = printer.tidy(difference(condition))
        gap = at.substitution.forth(substitute(own - other, solved))
        first, second = view.sign(other), view.context.possible(gap)
        total = {(x + y > 0) - (x + y < 0) for x in first for y in second}
        if other.args and not {-1, 1} <= {*first, *second} and total <= set(SIGNS[condition.op]):
            shown = view.shown(view.context.form(gap))
            formula = chain(
                *map(printer.math, (own, other if shown is ZERO else apply("hold", other) + shown))
            )
            return equation("Here", formula, ["so ", printer.condition(condition)])
    return []


def joined(outer: Term, inner: Term) -> Term:
    """The conjunction, with comparisons of the same two terms made one."""
    parts = list(conjuncts(outer))
    for i, part in enumerate(parts if inner.op in SIGNS else ()):
        if part.op in SIGNS and part.args == inner.args:
            signs = tuple(sign for sign in SIGNS[part.op] if sign in SIGNS[inner.op])
            parts[i] = Term(next((op for op in SIGNS if SIGNS[op] == signs), inner.op), part.args)
            return all_of(*parts)
        is_alike = part.op in SIGNS and part.op[0] == inner.op[0] in "<>" and part.args[0] is inner.args[0]
        if is_alike and (constant(inner.args[1] - part.args[1]) or 0) * sum(SIGNS[part.op]) > 0:
            return all_of(*parts[:i], inner, *parts[i + 1 :])
    return all_of(outer, inner)


def rewritten(at: Place, step: Step) -> tuple[list[Block], Place]:
    """The place after a step that leaves one sequent, and any equation that the reader needs to follow it."""
    (then,), before, printer = premises(at.claim, step.rule, step.terms), at.substitution, at.printer
    after = at._replace(claim=then, substitution=before.after(step))
    if step.rule != "put" or then.goal is at.claim.goal:
        return [], after
    terms: Any = step.terms
    old, new = terms
    fact = equal(before.back(old), before.back(new))
    if old.op == "var":
        tidy, value = printer.tidy(fact), printer.tidy(fact.args[1])
        is_said = not at.said.isdisjoint({essence(fact), essence(tidy)} - {frozenset()})
        is_solved = any(c.op == "==" and c.args[0] is old for c in before.claim.assumptions)
        if is_said and not (is_solved or old in before.behind or is_linear(value)):
            return equation("By assumption,", printer.math(equal(old, value))), after._replace(lead="So")
        # A point that the statement gives in terms of the other is put in without a word.
        is_image = (
            before.claim.statement.starts == (P,)
            and not fact.free.isdisjoint(Q[2:])
            and not is_linear(difference(fact))
        )
        if tidy is TRUE or is_said or (is_image and old in before.behind):
            return [], after
        fact = (
            View(at.claim, before, printer).condition(equal(old, new))
            if old in before.behind
            else equal(old, value)
        )
        fact = tidy if fact in (TRUE, FALSE) else fact
    elif equal(old, new) in at.claim.hypotheses:
        return [], after
    else:
        left, right = before.fact(equal(old, new), printer).args
        fact = equal(fact.args[0] if left is right else left, right)
    told = forced(at.claim, before, printer, [equal(old, new)], fact)
    return told, after._replace(lead="Then", said=at.said | {essence(fact)})
