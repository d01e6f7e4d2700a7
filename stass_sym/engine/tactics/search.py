"""Depth-first search for a proof, one kernel step at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from ...kernel.exact import Evaluation, Undecided
from ...kernel.normal import TooLarge
from ...kernel.rules import ON_WHOLE_NUMBERS, Rejected, Sequent, Step, is_identity, premises
from ...kernel.signs import same_sign_as
from ...kernel.terms import FALSE, Rational, Term, conjuncts
from ..budget import Clock
from . import bounds, next_steps, substitution
from .samples import samples

Tactic = Callable[[Sequent], Step | None]
EVIDENT = Step("evident")
MAX_DEPTH, MAX_CHOICES = 50, 3
HEAVY = 30  # monomials that cost as much as one more step
RESERVE = 3  # times the steps given, to be earned by closing cases
REGRET = 12
# A point that refutes what one of these rules leaves refutes the claim that it started from.
_REVERSIBLE = ("each", "cases", "note", "let", "put", *ON_WHOLE_NUMBERS)


class Untrue(Exception):
    """A sample point refutes the claim, so no other way of proving it need be tried."""

    def __init__(self, point: dict[Term, Rational]) -> None:
        self.point = point

    def undo(self, step: Step) -> None:
        """Give back a value to the variable that the step eliminated."""
        if step.rule in ("let", "put") and isinstance(x := step.terms[0], Term) and x.op == "var":
            known = dict.fromkeys(step.terms[1].free, 1) | self.point  # type: ignore[union-attr]
            value = Evaluation(known).value(step.terms[1])  # type: ignore[arg-type]
            self.point = known | {x: 1 if value is None or isinstance(value, Term) else value}


def _weight(claim: Sequent) -> int:
    """The steps that one on this claim counts as: more, if its polynomials are long."""
    sides = [*substitution.sides(claim.goal), *(h.args[0] for h in claim.hypotheses if h.op == "same")]
    sides += [inner for side in sides if (inner := same_sign_as(side)) is not None]
    return 1 + sum(len(f.args) for side in sides for f, _ in claim.context.form(side).powers) // HEAVY


class Search:
    """Tactics that share a number of steps and a clock. Each returns a proof, or None."""

    def __init__(self, clock: Clock, steps: int, proved: dict[Sequent, Step] | None = None) -> None:
        self.clock, self.steps, self.depth = clock, float(steps), 0
        self.reserve = RESERVE * steps
        self.proved = {} if proved is None else proved  # by earlier searches for the same claim

    def take(self, claim: Sequent, step: Step, *tactics: Tactic) -> Step | None:
        """Take a step, and prove what it leaves by the tactics in turn; the last serves for any others."""
        self.clock.tick()
        try:
            left = premises(claim, step.rule, step.terms)
        except Rejected:
            return None
        if left == (claim,):
            return None
        proofs = []
        for i, part in enumerate(left):
            try:
                proof = self.proved.get(part) or tactics[min(i, len(tactics) - 1)](part)
            except Untrue as untrue:
                if step.rule not in _REVERSIBLE:
                    return None
                untrue.undo(step)
                raise
            if proof is None:
                return None
            if step.rule == "cases" and self.reserve > 0:  # a proof that is long but going well may go on
                self.steps, self.reserve = self.steps + 2, self.reserve - 2
            proofs.append(self.proved.setdefault(part, proof))
        return Step(step.rule, step.terms, tuple(proofs))

    def chain(self, claim: Sequent, steps: Sequence[Step], then: Tactic) -> Step | None:
        """Take steps that each leave one claim, and prove the last by a tactic."""
        if not steps:
            return then(claim)
        return self.take(claim, steps[0], partial(self.chain, steps=steps[1:], then=then))

    def from_only(self, claim: Sequent, hypotheses: tuple[Term, ...], then: Tactic) -> Step | None:
        """Prove the claim from some of its hypotheses, which spares the kernel the algebra of the rest."""
        return self.take(claim, Step("lemma", ((), hypotheses, claim.goal, ())), then, self.evident)

    def evident(self, claim: Sequent) -> Step | None:
        return self.take(claim, EVIDENT)

    def noting(self, writing: Term) -> Tactic:
        """For a claim that is evident once some term is written in this way."""
        return partial(self.chain, steps=[Step("note", (writing,))], then=self.evident)

    def opened(self, claim: Sequent) -> Step | None:
        """The claim is evident once it is written in cells."""
        return self.chain(claim, substitution.opening(claim), self.evident)

    def attempt(self, claim: Sequent) -> Step | None:
        """Prove, and remember, a claim that may be false though the one it serves is true."""
        try:
            proof = self.prove(claim)
        except Untrue:
            return None
        return proof and self.proved.setdefault(claim, proof)

    def prove(self, claim: Sequent) -> Step | None:
        """The general tactic: write the claim in cells, then clear what stands in the way."""
        if claim.stated.issuperset(conjuncts(claim.goal)):
            return EVIDENT
        if is_identity(claim.goal):
            return EVIDENT
        if (step := bounds.proof_of_bound(claim)) is not None:
            return self.take(claim, step, self.prove, self.clear, self.clear)
        try:
            return self.chain(claim, substitution.opening(claim), self.clear)
        except TooLarge:
            return None

    def clear(self, claim: Sequent) -> Step | None:
        if self.evident(claim):
            return EVIDENT
        if self.steps <= 0 or self.depth > MAX_DEPTH:
            return None
        self.depth += 1
        try:
            if (step := next_steps.routine(claim)) is not None:
                self.steps -= 0.4 * _weight(claim)
                return self.take(claim, step, self.clear)
            return self._choose(claim)
        except (TooLarge, Undecided):
            return None
        finally:
            self.depth -= 1

    def _choose(self, claim: Sequent) -> Step | None:
        # Floats cannot see a tie, but the normal form can.
        goal = FALSE if claim.context.decide(claim.goal) is False else claim.goal
        if (point := samples(claim).refuting(goal)) is not None:
            raise Untrue(point)
        self.steps -= _weight(claim)
        tried = set()
        for step in islice(next_steps.moves(claim), MAX_CHOICES if self.steps > -1 else 0):
            if step not in tried:
                tried.add(step)
                before = self.steps
                proof = self.take(claim, step, self.prove if step.rule == "lemma" else self.clear, self.clear)
                # Cases lose nothing, so if a long search of them fails, another split would fail too.
                if proof or self.steps <= 0 or (step.rule == "cases" and before - self.steps > REGRET):
                    return proof
        return None
