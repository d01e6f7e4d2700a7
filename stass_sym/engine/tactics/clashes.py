"""Hypotheses that cannot all hold on whole points: one is refuted from as few of the others as will do.

The general tactic works on a goal, and the rest of the hypotheses would only slow the kernel.
"""

from __future__ import annotations

from functools import partial

from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step
from ...kernel.signs import Context
from ...kernel.terms import Term, all_of, conjuncts, defined, negation
from . import substitution
from .samples import samples
from .search import Search

STEPS = 12  # to refute one hypothesis


def _positive(claim: Sequent) -> list[Term]:
    return [x > 0 for x in claim.nonnegative if claim.context.possible(x) == (1,)]


def _mixed(context: Context, hypothesis: Term) -> list[Term]:
    """Its factors that may have either sign."""
    powers = (power for side in substitution.sides(hypothesis) for power in context.form(side).powers)
    return [factor for factor, k in powers if k % 2 and not context.weak_sign(factor)]


def _strict(claim: Sequent, hypothesis: Term) -> Term:
    """x > 0 for x >= 0, if that is known, as it is under a root that divides."""
    strict = Term(">", hypothesis.args) if hypothesis.op == ">=" else hypothesis
    return strict if claim.entails(strict) else hypothesis


def _core(claim: Sequent) -> list[Term]:
    """Few hypotheses that seem never to hold together, ending with the best to refute. Empty if all can."""
    positive = _positive(claim)
    context = claim.assuming(positive, claim.goal).context

    def is_met(hypotheses: list[Term]) -> bool:
        return bool(samples(claim._replace(hypotheses=(*positive, *hypotheses))).live.any())

    core = [h for h in (_strict(claim, h) for h in claim.hypotheses) if not context.holds(h)]
    if is_met(core):
        return []
    core.sort(key=lambda h: (not all(map(is_rational, _mixed(context, h))), h.order))
    for hypothesis in sorted(core, key=lambda h: h.op == "!=")[::-1]:
        if not is_met(fewer := [h for h in core if h is not hypothesis]):
            core = fewer
    return sorted(core, key=lambda h: h.op != "!=")


def _sharpening(claim: Sequent, core: list[Term]) -> Step | None:
    """Round a strict inequality, or take cases on a polynomial that hides the sign of another factor."""
    for p, relation in substitution.unused_facts(claim):
        if relation == ">" and claim.is_whole(p) and (p >= 1) not in claim.stated:
            return Step("whole", (p,))
    for mixed in (_mixed(claim.context, hypothesis) for hypothesis in core):
        if mixed[1:] and (polynomials := list(filter(is_rational, mixed))):
            return substitution.split(claim, min(polynomials, key=lambda p: p.order))
    return None


def by_clash(search: Search, claim: Sequent) -> Step | None:
    """Where the refutation fails, it is tried again in each case of whether a variable is 0."""
    then = partial(by_clash, search)
    if proof := search.evident(claim):
        return proof
    if step := substitution.exact_change(claim):
        return search.take(claim, step, then)
    if search.steps <= 0 or not (core := _core(claim)):
        return None
    search.steps -= 1
    if step := _sharpening(claim, core):
        return search.take(claim, step, then)
    given = conjuncts(all_of(*_positive(claim), *map(defined, core), *core[:-1]))
    own = Search(search.clock, STEPS)
    if proof := own.take(claim, Step("lemma", ((), given, negation(core[-1]), ())), own.prove, own.evident):
        return proof
    variables = (x for x in claim.nonnegative if x in claim.whole and x in all_of(*core).free)
    x = next((x for x in variables if len(claim.context.possible(x)) > 1), None)
    return None if x is None else search.take(claim, substitution.split(claim, x), then)
