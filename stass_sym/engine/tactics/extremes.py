"""Inequalities with a minimum or a maximum for one side, taken apart without asking which term it is.

max(a, b) <= x says that a <= x and b <= x, and x <= max(a, b) that x <= a or x <= b.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ...kernel.rules import Sequent, Step
from ...kernel.terms import Term, all_of, apply, conjuncts, constant, defined, negation, substitute
from .samples import samples
from .search import Search, Tactic
from .substitution import INEQUALITIES, excess, smaller_and_larger

_EXTREMES = ("min", "max")


class Extreme(NamedTuple):
    """An inequality, one side of which is a minimum or a maximum, or a positive multiple of one."""

    inequality: Term
    term: Term
    other: Term  # the other side
    needs_all: bool  # whether it says all of its parts, and not just one

    def at(self, term: Term) -> Term:
        return substitute(self.inequality, {self.term: term})

    def leaves(self, term: Term) -> list[Term]:
        return [leaf for arg in term.args for leaf in self.leaves(arg)] if term.op == self.term.op else [term]

    @property
    def parts(self) -> list[Term]:
        return list(map(self.at, self.leaves(self.term)))

    def distributed(self, term: Term) -> Term:
        """The inequality's excess, as an extreme of those of its parts."""
        if term.op != self.term.op:
            return excess(self.at(term))
        return apply("min" if self.needs_all else "max", *map(self.distributed, term.args))


def extreme_in(inequality: Term) -> Extreme | None:
    """If both sides are extremes, one whose parts are all needed is taken first."""
    if inequality.op not in INEQUALITIES:
        return None
    found = []
    smaller, larger = smaller_and_larger(inequality)
    for side, other, op in ((smaller, larger, "max"), (larger, smaller, "min")):
        is_multiple = side.op == "mul" and len(side.args) == 2 and (constant(side.args[0]) or 0) > 0
        if (term := side.args[1] if is_multiple else side).op in _EXTREMES:
            found.append(Extreme(inequality, term, other, term.op == op))
    return max(found, key=lambda extreme: extreme.needs_all, default=None)


def _joined(search: Search, extreme: Extreme, count: int, claim: Sequent) -> Step | None:
    """The last so many hypotheses, on the parts, settle the whole. Only the order of the terms matters."""
    held = {t: apply("hold", t) for t in (*extreme.leaves(extreme.term), extreme.other) if t.free and t.args}
    note = Step("note", (substitute(extreme.distributed(extreme.term), held),))
    noted = partial(search.chain, steps=[Step("hold", (tuple(held),)), note][not held :], then=search.evident)
    stated = (h for h in claim.hypotheses if h is extreme.inequality)
    return search.from_only(
        claim, (*conjuncts(defined(extreme.inequality)), *stated, *claim.hypotheses[-count:]), noted
    )


def _in_turn(
    search: Search, conditions: Sequence[Term], if_so: Tactic, if_none: Tactic, claim: Sequent
) -> Step | None:
    if not conditions:
        return if_none(claim)
    cases = Step("cases", ((conditions[0], negation(conditions[0])),))
    return search.take(claim, cases, if_so, partial(_in_turn, search, conditions[1:], if_so, if_none))


def _of_hypothesis(search: Search, claim: Sequent, extreme: Extreme, then: Tactic) -> Step | None:
    def without(case: Sequent) -> Step | None:
        return search.from_only(case, tuple(h for h in case.hypotheses if h is not extreme.inequality), then)

    joined, parts = partial(_joined, search, extreme), extreme.parts
    if extreme.needs_all:
        return _in_turn(search, list(map(negation, parts)), partial(joined, 1), without, claim)
    return _in_turn(search, parts, without, partial(joined, len(parts)), claim)


def _of_goal(search: Search, claim: Sequent, extreme: Extreme, then: Tactic) -> Step | None:
    joined, parts, seen = partial(_joined, search, extreme), extreme.parts, samples(claim)
    if extreme.needs_all:
        alone = partial(search.from_only, hypotheses=claim.hypotheses, then=then)
        each = partial(search.chain, steps=[Step("each")], then=alone)
        return search.take(claim, Step("have", (all_of(*parts),)), each, partial(joined, len(parts)))
    likely = [part for part in parts if seen.live.any() and seen.refuting(part) is None]
    mean = extreme.at(apply("add", *extreme.term.args) / 2)
    # A convex measure is below the mean of the two.
    if len(parts) == 2 and seen.live.any() and not likely and seen.refuting(mean) is None:
        add_up = search.noting(apply("abs", excess(parts[0]) - excess(parts[1])) / 2 + excess(mean))
        if proof := search.take(claim, Step("have", (mean,)), then, add_up):
            return proof
    parts = likely[:1] or parts

    def last(case: Sequent) -> Step | None:
        return search.take(case, Step("have", (parts[-1],)), then, partial(joined, 1))

    return _in_turn(search, parts[:-1], partial(joined, 1), last, claim)


def by_extremes(search: Search, claim: Sequent, then: Tactic) -> Step | None:
    """Take apart each such inequality, and prove what is left by the tactic."""

    def further(case: Sequent) -> Step | None:
        is_whole = any(map(extreme_in, (case.goal, *case.hypotheses)))
        return by_extremes(search, case, then) if is_whole else then(case)

    if extreme := next(filter(None, map(extreme_in, claim.hypotheses)), None):
        return _of_hypothesis(search, claim, extreme, further)
    return (extreme := extreme_in(claim.goal)) and _of_goal(search, claim, extreme, further)
