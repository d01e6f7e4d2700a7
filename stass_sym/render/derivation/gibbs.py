"""Gibbs' inequality or a sharper one, cell by cell, told as one identity. `tactics/gibbs.py` has the plan."""

from __future__ import annotations

from typing import Any

from ...engine.tactics.gibbs import DIVERGENCE, PADE, TANGENT, x, y
from ...kernel.calculus import derivative
from ...kernel.normal import product, term_of
from ...kernel.rules import Sequent, Step, premises
from ...kernel.signs import difference
from ...kernel.terms import ONE, SIGNS, ZERO, Term, all_of, apply, defined, substitute, subterms
from ..document import Block, Inline, Math, Paragraph, Role, Symbol, chain
from ..statements import StatementPrinter
from .evident import Leaf
from .place import END, Place
from .sentences import equation

_LETTERS = {DIVERGENCE - TANGENT: Symbol("delta", r"\delta"), DIVERGENCE - PADE: Symbol("psi", r"\psi")}


def _bound(printer: StatementPrinter, error: Term, given: tuple[Term, ...]) -> list[Block]:
    """The error of the bound, and why it is not negative."""
    letter = Math(_LETTERS[error])
    why: Inline = ", by Gibbs' inequality"
    if error is not DIVERGENCE - TANGENT:
        rate = printer.tidy(derivative(substitute(error, {DIVERGENCE: -x * apply("log", y)}), {y: ONE}))
        words: Inline = [
            Math(printer.slope(letter, (y,), (ONE,)), " = ", rate),
            " has the sign of ",
            Math(y - x),
        ]
        why = [", as it is 0 at ", Math("y = x"), " and ", Role("assert", apply("same", rate, y - x), words)]
    meaning = chain(Math(error, names={error: Math(letter, "(x, y)")}), Math(error))
    opened = Paragraph(Role("claim", all_of(*given, defined(error))))
    return [
        opened,
        *equation("Put", meaning),
        Paragraph([Role("assert", error >= 0, "It is never negative"), why, "."]),
        END,
    ]


def by_gibbs(at: Place, step: Step, first: Sequent, then: Sequent) -> list[Any] | None:
    """None unless this `have` is the plan's: weight * (the sum of the errors) + remainder >= 0."""
    inner = step.proofs[0]
    if inner.rule != "have" or inner.proofs[1].rule != "lemma" or inner.proofs[1].terms[0] != (x, y):
        return None
    _, given, bound, *pairs = inner.proofs[1].terms  # type: Any, Any, Any, Any
    if (error := bound.args[0]) not in _LETTERS:
        return None
    printer, leaf, letter = at.printer, Leaf(first, at.substitution, at.printer), _LETTERS[error]
    if at.shown.is_new(letter.text):
        at.shown.definitions += _bound(printer, error, given)
    names: dict[Term, Any] = {}
    parts, apart = [], []
    for a, b in ([leaf.as_written(value) for value in pair] for pair in pairs):
        parts.append(substitute(error, {x: a, y: b}))
        names[parts[-1]] = printer.math(letter, "(", a, ", ", b, ")")
    algebraic = premises(first, "have", inner.terms)[0]
    weight, rest = first.goal.args[0].args[0].args[0], algebraic.goal.args[0]
    # The goal itself can be written so, if it is a plain multiple of the sum.
    form = leaf.context.form
    label, scale = at.substitution.fact(first.goal, printer), ONE
    if step.proofs[1].rule == "evident" and at.claim.goal.op in SIGNS and at.name is None:
        ratio = term_of(product((form(difference(at.claim.goal)), 1), (form(difference(first.goal)), -1)))
        is_plain = not any(t.op == "log" and t.free for t in subterms(ratio))
        if is_plain and leaf.context.possible(ratio) in ((1,), (-1,)):
            label, scale = at.label, ratio
    left = difference(label)
    if leaf.context.possible(scale) == (-1,):
        left, scale = (label.args[1] if label.args[0] is ZERO else label.args[1] - label.args[0]), -scale
    factor = leaf.shown(form(scale * weight))
    if has_rest := bool(form(rest).number):
        names[remainder := at.substitution.back(rest)] = Math("E")
        parts += [remainder] * (weight is ONE)
        apart += [leaf.shown(form(scale)) * remainder] * (weight is not ONE)
    right = apply("add", *parts) if factor is ONE else factor * apply("add", *parts)
    right = apply("add", right, *apart)
    written = Math(right, notation=printer.notation, names=printer.names | names)
    told: list[Any] = equation(at.lead, chain(printer.math(left), written))
    if has_rest:
        name = Math(remainder, names=names)
        own_label = at.substitution.fact(algebraic.goal, printer)
        told += at.tell(inner.proofs[0], claim=algebraic, label=own_label, name=name, lead="The remainder is")
    told.append(Paragraph(["So ", printer.condition(label), "."]))
    return told if label is at.label else told + at.tell(step.proofs[1], claim=then, lead="Hence")
