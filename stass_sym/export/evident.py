"""Proves what the kernel finds evident: from the cheapest hypotheses first, and by cases last."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ..kernel.normal import is_rational
from ..kernel.terms import CACHED, FALSE, SIGNS, Term, negation
from .functions import Functions
from .proofs import Proof, Stuck, Theorem, by_cases, done, proved
from .terms import either, parts

MAX_CASES = 200


@lru_cache(CACHED)
def _rank(term: Term) -> int:
    """0 for a linear condition, 1 for a rational one, and 2 for any other."""
    if term.op in ("num", "var", "add", "neg", "and", "or", "same", "differ", "whole", *SIGNS):
        return max(map(_rank, term.args), default=0)
    return 1 if is_rational(term) else 2


class _Prover(Functions):
    def _take_in(self, hypotheses: list[Term]) -> None:
        self.forget()
        for hypothesis in hypotheses:
            self.assume(hypothesis)

    def _relate_all(self) -> None:
        while self.later:
            self.later.pop(0)()

    def settles(self, goal: Term, hypotheses: tuple[Term, ...]) -> bool:
        # A divisor's being non-zero is shorter than any hypothesis that divides by it, and so comes first.
        ranked = sorted(hypotheses, key=lambda h: (_rank(h), h.order))
        ranks = sorted({_rank(goal), *(r for r in map(_rank, ranked) if r > _rank(goal))})
        for rank in (*ranks, ranks[-1]):
            self._take_in([h for h in ranked if _rank(h) <= rank])
            if self.prove(goal):
                return True
            self._relate_all()
            if self.prove(goal, thorough=True):
                return True
        return False

    def doubt(self, goal: Term) -> Term | None:
        """A comparison to split on: one that the goal's own form turns on, if there is any."""
        others = list(self.doubts)
        self.forget()
        if goal.op == "or" and goal.args and (first := next(parts(goal.args[0]), FALSE)).op in SIGNS:
            self.sees(first)
        self.normal(goal)
        comparisons = (c.args[0] if c.op == "or" else c for c in (*self.doubts, *others))
        return next((c for c in comparisons if not (self.prove(c) or self.prove(negation(c)))), None)


def _by_cases(hypotheses: tuple[Term, ...], goal: Term, allowed: Iterator[int]) -> Proof:
    prover = _Prover(hypotheses)
    if prover.settles(goal, hypotheses):
        return prover.close(done(goal))
    if next(allowed, None) is None or goal.op == "whole" or (doubt := prover.doubt(goal)) is None:
        raise Stuck
    cases = []
    for case in (doubt, negation(doubt)):
        proof = _by_cases((*hypotheses, case), goal, allowed)
        if case not in proof.needs:
            return proof
        cases.append((case, proof))
    if not prover.prove(either(doubt, negation(doubt)), thorough=True):
        raise Stuck
    return prover.close(by_cases(cases))


@lru_cache(CACHED)
def _quickly(hypotheses: tuple[Term, ...], goal: Term) -> Theorem | None:
    prover = _Prover(hypotheses)
    return prover.theorem(goal) if prover.settles(goal, hypotheses) else None


def evident(hypotheses: tuple[Term, ...], goal: Term) -> Theorem:
    """The goal, from some of the hypotheses. Raises `Stuck`."""
    if _rank(goal) < 2:  # most such goals recur, with the same linear hypotheses
        linear = tuple(h for h in hypotheses if not _rank(h) and (h.op != "whole" or goal.op == "whole"))
        if theorem := _quickly(linear, goal):
            return theorem
    return proved(goal, _by_cases(hypotheses, goal, iter(range(MAX_CASES))))
