"""What the assumptions force, such as an empty cell or a contradiction, and which of them force it.

The kernel sees such things at a glance and then uses them. A reader has to be told.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..kernel.normal import TooLarge, is_rational, rational_form, term_of
from ..kernel.rules import Sequent
from ..kernel.signs import difference
from ..kernel.terms import FALSE, SIGNS, TRUE, ZERO, Term, all_of, conjuncts, equal, subterms
from .derivation_signs import equation
from .derivation_substitution import Substitution
from .derivation_view import known_at
from .document import Block, Inline, Paragraph, listed
from .statements import StatementPrinter, is_held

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
    reasons = [x for x in _quoted(needed, substitution, printer) if x is not shown]
    lead: Inline = "The assumptions give"
    if reasons:
        lead = ["Since ", listed(map(printer.condition, reasons)), ", we have"]
    if shown.op in SIGNS:
        return equation(lead, printer.math(shown))
    return [Paragraph([lead, " ", printer.condition(shown), "."])]


def clash(claim: Sequent, substitution: Substitution, printer: StatementPrinter) -> list[Block]:
    """Why the assumptions cannot all hold."""
    reasons = _quoted(_needed(claim, lambda less: not known_at(less).faces), substitution, printer)
    if not reasons:
        return [Paragraph("The assumptions cannot all hold.")]
    return [
        Paragraph(["The assumptions give ", listed(map(printer.condition, reasons)), ", which cannot be."])
    ]
