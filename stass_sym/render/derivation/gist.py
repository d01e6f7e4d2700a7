"""The idea of a proof in a few words, read off its first steps without replaying them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...engine.verdict import Verdict
from ...kernel.terms import SIGNS, Term
from ...logic.statements import called, has_calls
from ...logic.tables import P
from ..document import Inline, Math, listed
from ..statements import StatementPrinter, measure_name, printer_of, relation
from .substitution import BOOKKEEPING, Substitution, steps

ROOM = 58  # characters


def _lemma(fact: Term, printer: StatementPrinter) -> Inline:
    """A fact about the value at any one table, with plain f for that value."""
    letters = {call: measure_name(called(call)) for call in printer.statement.calls if call.args == P}
    left, right = (Math(side, notation=printer.notation, names=printer.names | letters) for side in fact.args)
    left = printer.in_full(fact.args[0]) if fact.args[0] is printer.transformed else left
    line: Any = [left, " has the sign of ", right] if fact.op == "same" else Math(left, " = ", right)
    if len(left.spelt("text") + right.spelt("text")) < ROOM - (17 if fact.op == "same" else 3):
        return line
    if fact.op == "==" and fact.args[0] is printer.transformed and has_calls(fact.args[1]):
        return "the transformed measure is " + ("f" if fact.args[1] in letters else "a function of f")
    return ""


def gist(outcomes: Sequence[Verdict], notation: str) -> Inline:
    """Of the proofs of a property's statements, with each idea once."""
    ideas = [_idea(outcome, notation) for outcome in outcomes]
    plain = [outcome for outcome, idea in zip(outcomes, ideas, strict=True) if not idea]
    rules = [{step.rule for step in steps(outcome.proof)} for outcome in plain if outcome.proof]
    for outcome, own in zip(plain, rules, strict=True):
        is_equation = outcome.claim.statement.conclusion.op == "=="
        how = "both sides simplify to one formula" if is_equation else "by the signs of factors"
        ideas.append("by the sign of a derivative" if "slope" in own else how)
    used = set().union(*rules)
    words = listed(idea for i, idea in enumerate(ideas) if idea and idea not in ideas[:i])
    return [words, ", in each case" * ("cases" in used), ", as counts are integers" * ("whole" in used)]


def _idea(outcome: Verdict, notation: str) -> Inline:
    """Empty if it has none of its own."""
    assert outcome.proof is not None
    claim, step = outcome.claim, outcome.proof
    printer, op = printer_of(claim, notation), claim.statement.conclusion.op
    while step.rule in BOOKKEEPING:
        step = step.proofs[0]
    terms: Any = step.terms
    if outcome.witness:
        return "a constant plus a sum that telescopes"
    if step.rule == "solver":
        return "the solver finds no exception"
    if step.rule == "slope" and terms[1] == tuple(P) and op in SIGNS and terms[0] in claim.formulas:
        slope = printer.slope(
            measure_name(claim.statement.names[claim.formulas.index(terms[0])]), *terms[1:3]
        )
        return Math(slope, relation(op), "0")
    while step.rule == "lemma":
        terms, step = step.terms, step.proofs[1]
        if terms[0] == (P.m, P.n) and terms[2].op in ("==", "same"):
            fact = Substitution.of(claim).fact(terms[2], printer)
            if has_calls(fact) and (words := _lemma(fact, printer)):
                return words
    return ""
