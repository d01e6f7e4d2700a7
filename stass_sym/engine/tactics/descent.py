"""The sign of a transcendental sum by descent: if it grows with x, then it is enough to look at x = 0.

Differentiating removes logarithms, and setting x = 0 removes a variable, so both halves are simpler.
"""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.calculus import derivative
from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step
from ...kernel.terms import MONOTONE, ONE, ZERO, Term, apply, defined, replace, subterms
from .samples import samples
from .substitution import fresh, split


def _path(claim: Sequent, h: Term, x: Term) -> tuple:
    within = tuple(v > 0 for v in claim.nonnegative if v in h.free and claim.context.possible(v) == (1,))
    return h, (x,), (ONE,), (ZERO,), (x,), x, fresh(claim, "vwz"), within, ()


def along_a_variable(claim: Sequent) -> Step | None:
    """The mean value theorem, if the goal compares something with itself at x = 0."""
    if claim.goal.op not in (">", ">=", "<", "<=") or is_rational(claim.goal):
        return None
    h, start = claim.goal.args
    x = next((x for x in claim.nonnegative if x in h.free and replace(h, x, ZERO) is start), None)
    return None if x is None or claim.context.possible(x) != (1,) else Step("slope", _path(claim, h, x))


def steps(claim: Sequent, factor: Term) -> Iterator[Step]:
    """The next step of a descent that the samples say would work."""
    seen = samples(claim)
    aim = seen.signs(factor) - {0}
    if len(aim) != 1 or all(t.op not in MONOTONE for t in subterms(factor)):
        return
    weak, strict = (">=", ">") if aim == {1} else ("<=", "<")
    choices = []
    for x in (x for x in claim.nonnegative if x in factor.free):
        start, slope = replace(factor, x, ZERO), derivative(factor, {x: ONE})
        if (
            claim.entails(defined(start))
            and seen.signs(slope) - {0} == aim
            and seen.signs(start) - {0} <= aim
        ):
            size = sum(f.order[0] for f, _ in claim.context.form(slope).powers if not is_rational(f))
            choices.append((size, x.order, x, start, 0 in seen.signs(slope)))
    for *_, x, start, flat in sorted(choices, key=lambda choice: choice[:2])[:1]:
        if 0 in claim.context.possible(x):
            yield split(claim, x)
            return
        facts = apply(weak if flat else strict, factor, start), apply(weak, start, 0)
        missing = [fact for fact in facts if not claim.entails(fact)]
        yield Step("have", (missing[0],)) if missing else Step("note", ((factor - start) + start,))
