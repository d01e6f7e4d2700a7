"""Fewer variables: if the goal only gets harder as x falls to 0, perhaps into y, then take x to be 0."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations

import numpy as np

from ...kernel.calculus import derivative
from ...kernel.rules import Sequent, Step
from ...kernel.terms import ONE, ZERO, Term, all_of, conjuncts, defined, substitute
from .next_steps import NextSteps
from .samples import samples
from .search import Search, Tactic
from .substitution import INEQUALITIES, excess

FEW = 2  # variables, which the other tactics can manage
_RATIOS = (1, Fraction(1, 2), 2)


def _moves(claim: Sequent, h: Term) -> Iterator[tuple[Term, dict[Term, Term]]]:
    """Each x, and what becomes of the other variables, such that h seems never to rise as x falls."""
    seen, slopes = samples(claim), {}
    for x in (x for x in claim.nonnegative if x in h.free):
        if -1 not in seen.signs(slope := derivative(h, {x: ONE})):
            yield x, {}
        slopes[x] = seen.space.estimate(slope)
    for ratio in _RATIOS:
        for (x, a), (y, b) in permutations(slopes.items(), 2):
            with np.errstate(all="ignore"):
                rises = a.value + a.bound < float(ratio) * (b.value - b.bound)
            if not np.any(rises & seen.live):
                yield x, {y: y + (x if ratio == 1 else ratio * x)}


def _by_lemma(search: Search, lemma: Step, then: Tactic, claim: Sequent) -> Step | None:
    return search.take(claim, lemma, search.prove, then)


def by_moving_to_a_face(search: Search, claim: Sequent) -> Step | None:
    if claim.goal.op not in INEQUALITIES or len(claim.goal.free) <= FEW or not samples(claim).live.any():
        return None
    h = excess(claim.goal)
    if NextSteps(claim).first_branch(h) is not None:
        return None
    for x, others in _moves(claim, h):
        there = {x: ZERO, **others}
        lower = substitute(h, there)
        if samples(claim).refuting(h >= lower) is not None:
            continue
        if (is_defined := claim.context.decide(defined(lower))) is None:
            step = next(NextSteps(claim).of_guard(defined(lower)), None)
            return step and search.take(claim, step, search.clear)
        moved = ((c, substitute(c, there)) for c in claim.hypotheses)
        kept = (c for c, image in moved if claim.entails(all_of(defined(image), image)))
        goal = substitute(claim.goal, {x: ZERO})
        given = (*(substitute(c, {x: ZERO}) for c in kept), *conjuncts(defined(goal)))
        if not is_defined or samples(claim._replace(hypotheses=given)).refuting(goal) is not None:
            continue
        lemma = Step("lemma", (tuple(others), given, goal, tuple(others.values())))
        add_up = search.noting((h - lower) + lower)
        plain = Search(search.clock, int(search.steps), search.proved)
        on_the_face = partial(_by_lemma, search, lemma, add_up)
        proof = search.take(claim, Step("have", (h >= lower,)), plain.clear, on_the_face)
        search.steps *= bool(proof)  # a move loses nothing, so no other would do better
        return proof
    return None
