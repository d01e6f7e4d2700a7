"""What the assumptions force, such as an empty cell or a contradiction, and which of them force it.

The kernel sees such things at a glance and then uses them. A reader has to be told.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step, premises
from ...kernel.signs import difference
from ...kernel.terms import (
    FALSE,
    ONE,
    SIGNS,
    TRUE,
    ZERO,
    Term,
    all_of,
    apply,
    conjuncts,
    equal,
    substitute,
    subterms,
    unequal,
)
from ...logic.tables import P, Q
from ..document import Block, Inline, Paragraph, chain, listed
from ..statements import StatementPrinter, is_linear
from .place import Place, essence
from .sentences import equation
from .signs import Signs
from .substitution import Substitution
from .view import View, known_at


def zeros(claim: Sequent) -> list[Term]:
    """An equation for each variable of the goal, and each polynomial factor of it, that can only be 0."""
    context, goal = known_at(claim), claim.goal
    used = set(subterms(goal, into=lambda t: t.op != "hold"))
    sides = goal.args if goal.op == "same" else [difference(goal)] if goal.op in SIGNS else []
    factors = [x for side in sides for x, _ in context.form(side).powers if is_rational(x)]
    candidates = dict.fromkeys([*(v for v in claim.nonnegative if v in used), *factors])
    return [equal(x, 0) for x in candidates if context.possible(x) == (0,)]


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
    quoted = View(claim, substitution, printer).grounds(all_of(*facts))
    reasons = [x for x in quoted if x is not shown]
    lead: Inline = "So" if shown in quoted else "The assumptions give"
    if reasons:
        lead = ["Since ", listed(map(printer.condition, reasons)), ", we have"]
    if shown.op in SIGNS:
        return equation(lead, printer.math(shown))
    return [Paragraph([lead, " ", printer.condition(shown), "."])]


def clash(claim: Sequent, substitution: Substitution, printer: StatementPrinter, lead: Inline) -> list[Block]:
    """Why the assumptions cannot all hold: the others give the longest of them the wrong sign."""
    view = View(claim, substitution, printer)
    needed = view.needed(lambda less: not known_at(less).faces)
    last = max(needed, key=lambda h: h.order)
    others = claim._replace(hypotheses=tuple(h for h in needed if h is not last))
    quoted, reasons = view.quoted([last]), view.quoted(needed)
    sizes = {essence(equal(*c.args)) for c in reasons if c.op in SIGNS}
    is_plain = len(reasons) > 1 and (len(sizes) == 1 or all(is_linear(x) for c in reasons for x in c.args))
    if quoted and last.op in SIGNS and quoted[0].op in SIGNS and not is_plain:
        name = difference(quoted[0])
        term, signs = substitution.forth(name), Signs(others, substitution, printer)
        if set(signs.context.possible(term)).isdisjoint(SIGNS[quoted[0].op]):
            why = "the values are defined only if " if last.op == "!=" else "we have "
            return [
                *signs.signed(lead, name, term),
                Paragraph([f"But {why}", printer.condition(quoted[0]), "."]),
            ]
    if not reasons:
        return [Paragraph("The assumptions cannot all hold.")]
    return [Paragraph([lead, " ", listed(map(printer.condition, reasons)), ", which cannot be."])]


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
            divisor = value.args[1] if value.op == "div" else ONE
            nonzero = [" ", printer.condition(printer.tidy(unequal(divisor, 0))), " and"] * bool(divisor.free)
            return equation(["By assumption,", nonzero], printer.math(equal(old, value))), after._replace(
                lead="So"
            )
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
