"""Gibbs' inequality or a sharper one, cell by cell, told as one identity. `tactics/gibbs.py` has the plan."""

from __future__ import annotations

from typing import Any

from ..engine.tactics.gibbs import DIVERGENCE, TANGENT, x, y
from ..kernel.calculus import derivative
from ..kernel.normal import product, term_of
from ..kernel.rules import Sequent, Step, premises
from ..kernel.signs import difference
from ..kernel.terms import ONE, SIGNS, TRUE, ZERO, Term, all_of, apply, defined, substitute, subterms
from .derivation_evident import Leaf
from .derivation_place import END, Place
from .derivation_signs import equation
from .derivation_slope import PHI
from .document import Inline, Math, Paragraph, Role, Symbol, chain

_PSI = Symbol("psi", r"\psi")


def by_gibbs(at: Place, step: Step, first: Sequent, then: Sequent) -> list[Any] | None:
    """None unless this `have` is the plan's: weight * (the sum of the errors) + remainder >= 0."""
    inner = step.proofs[0]
    if inner.rule != "have" or inner.proofs[1].rule != "lemma" or inner.proofs[1].terms[0] != (x, y):
        return None
    _, given, bound, *pairs = inner.proofs[1].terms  # type: Any, Any, Any, Any
    if DIVERGENCE not in (error := bound.args[0]).args:
        return None
    printer, leaf = at.printer, Leaf(first, at.substitution, at.printer)
    letter = PHI if error is DIVERGENCE - TANGENT else _PSI
    told: list[Any] = []
    if at.shown.is_new(letter.text):
        own = Math(error, names={error: Math(letter, "(x, y)")})
        told += [
            Paragraph(Role("claim", all_of(*given, defined(error)))),
            *equation("Put", chain(own, Math(error))),
        ]
        why: Inline = ", by Gibbs' inequality"
        if letter is _PSI:
            rate = Math(
                printer.slope(Math(letter), (y,), (ONE,)),
                " = ",
                printer.tidy(derivative(substitute(error, {DIVERGENCE: -x * apply("log", y)}), {y: ONE})),
            )
            why = [
                ", as it is 0 at ",
                Math("y = x"),
                " and ",
                Role("mention", TRUE, rate),
                " has the sign of ",
                Math("y - x"),
            ]
        told += [Paragraph(["It is never negative", Role("assert", bound), why, "."]), END]
    names: dict[Term, Any] = {}
    for a, b in ([leaf.as_written(value) for value in pair] for pair in pairs):
        names[substitute(error, {x: a, y: b})] = printer.math(letter, "(", a, ", ", b, ")")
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
    factor, parts, apart = leaf.shown(form(scale * weight)), list(names), []
    if has_rest := bool(form(rest).number):
        names[remainder := at.substitution.back(rest)] = Math("E")
        parts += [remainder] * (weight is ONE)
        apart += [leaf.shown(form(scale)) * remainder] * (weight is not ONE)
    right = apply("add", *parts) if factor is ONE else factor * apply("add", *parts)
    right = apply("add", right, *apart)
    written = Math(right, notation=printer.notation, names=printer.names | names)
    told += equation("Then" if told else at.lead, chain(printer.math(left), written))
    if has_rest:
        name = Math(remainder, names=names)
        own_label = at.substitution.fact(algebraic.goal, printer)
        told += at.tell(inner.proofs[0], claim=algebraic, label=own_label, name=name, lead="The remainder is")
    told.append(Paragraph(["So ", printer.condition(label), "."]))
    return told if label is at.label else told + at.tell(step.proofs[1], claim=then, lead="Hence")
