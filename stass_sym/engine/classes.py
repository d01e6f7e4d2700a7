"""Verdicts on claims about confusion matrices, at one number of classes or at every one.

Small counterexamples are sought first, then a proof for every K, then larger counterexamples. Failing those,
the claim is written out at a few K, and goes to `decide` like any other.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice

from ..kernel.terms import FALSE, apply
from ..logic.matrices import MatrixClaim, Placing
from ..logic.summation import GeneralTheorem
from .budget import Clock, OutOfTime
from .decide import CLASSICAL, DIRECT, Schedule, decide, searching
from .refute.matrices import FEW, MANY, MAX_PLACINGS, MOST, RANDOM, Failure, searched, shrunk
from .summing.lemmas import Lemmas
from .summing.plans import for_every_size
from .verdict import Verdict

SEARCHED, WRITTEN_OUT = (2, 3, 4, 5), (2, 3)  # the K that stand in for all
MAX_WRITTEN_OUT, MAX_VARIABLES = 130, 16  # claims at one K, and cells in one
_LONGER: Schedule = (*searching(60), CLASSICAL)


class Findings:
    """What is known of some claims, which are to hold together. `classes` is K, or None for every K."""

    def __init__(self, claims: Sequence[MatrixClaim], classes: int | None) -> None:
        self.claims, self.classes = tuple(claims), classes
        self.sizes = SEARCHED if classes is None else (classes,)
        self.general: dict[MatrixClaim, GeneralTheorem] = {}
        self.written_out: dict[tuple[MatrixClaim, int], dict[Placing, Verdict]] = {}
        self.failure: Failure | None = None
        self.has_instance = self.vacuous = self.out_of_time = False
        self.done: set[tuple[int, int]] = set()  # searches, by K and extent

    @property
    def open(self) -> list[MatrixClaim]:
        if self.failure is not None:
            return []
        return [claim for claim in self.claims if not self.covers(claim, self.classes)]

    def covers(self, claim: MatrixClaim, size: int | None) -> bool:
        return claim in self.general or (size is not None and (claim, size) in self.written_out)

    @property
    def status(self) -> str:
        return "refuted" if self.failure else "unknown" if self.open else "proved"

    @property
    def proved_for(self) -> list[int]:
        return [size for size in self.sizes if all(self.covers(claim, size) for claim in self.claims)]

    def search(self, size: int, most: int, clock: Clock) -> bool:
        """Whether it finds a counterexample. The least that is known is kept."""
        if (size, most) in self.done:
            return False
        claims = [claim for claim in self.claims if not self.covers(claim, size)]
        fails = False
        for found in (found for claim in claims for found in searched(claim, size, most, clock)):
            self.has_instance, fails = True, fails or found is not None
            if found is not None and (self.failure is None or found.order < self.failure.order):
                self.failure = found
        self.done.add((size, most))
        return fails

    def refute(self, clock: Clock, searches: Iterable[tuple[int, int]]) -> None:
        """A failure that turns up early may have a smaller one, with fewer classes or cases."""
        for size, most in searches:
            if self.open and self.search(size, most, clock) and self.failure:
                if most == RANDOM:
                    self.failure = shrunk(self.failure, clock)
                fewer = [(k, MANY) for k in self.sizes if k < size]
                own = [(size, extent) for extent in (FEW, MANY, MOST) if most == RANDOM]
                any(self.search(*smaller, clock) for smaller in (*fewer, *own))

    def prove(self, clock: Clock, lemmas: Lemmas) -> None:
        """It has half the time, since a failure may yet be found."""
        for claim in self.open:
            with suppress(OutOfTime), (share := Clock(clock.left / 2)).running():
                if theorem := for_every_size(claim, share, lemmas):
                    self.general[claim] = theorem
                    continue
            if self.classes is None:
                return

    def write_out(self, size: int, clock: Clock, schedule: Schedule) -> None:
        for claim in (claim for claim in self.open if not self.covers(claim, size)):
            verdicts: dict[Placing, Verdict] = {}
            for placing in islice(claim.placings(size), MAX_WRITTEN_OUT + 1):
                fixed = claim.at(placing)
                if len(fixed.statement.space.variables) > MAX_VARIABLES or len(verdicts) == MAX_WRITTEN_OUT:
                    return
                verdicts[placing] = found = decide(fixed, "whole", clock, schedule, least=False)
                if found.counterexample:
                    self.failure = shrunk(Failure(claim, placing, found.counterexample), clock)
                if not found.theorem:
                    return
            self.written_out[claim, size] = verdicts

    def settle(self, clock: Clock, lemmas: Lemmas) -> Findings:
        sizes, few = self.sizes, self.sizes[:2]
        try:
            with clock.running():
                self.refute(clock, [*((size, FEW) for size in few), (few[-1], RANDOM)])
                if self.classes in WRITTEN_OUT:
                    self.write_out(sizes[0], clock, searching(0))
                self.prove(clock, lemmas)
                self.refute(clock, ((size, most) for size in sizes for most in (FEW, RANDOM, MANY)))
                for schedule in (DIRECT, _LONGER):
                    for size in WRITTEN_OUT if self.classes is None else sizes:
                        self.write_out(size, clock, schedule)
                self.refute(clock, ((size, MOST) for size in few))
                if self.status == "proved" and not self.has_instance:
                    self.seek_an_instance(clock, lemmas)
        except OutOfTime:
            self.out_of_time = True
        return self

    def seek_an_instance(self, clock: Clock, lemmas: Lemmas) -> None:
        tries = ((claim, size) for size in self.sizes for claim in self.claims)
        self.has_instance = any(list(searched(claim, size, RANDOM, clock)) for claim, size in tries)
        if not self.has_instance:
            empty = {c: for_every_size(c._replace(conclusion=FALSE), clock, lemmas) for c in self.claims}
            if all(empty.values()):
                self.general, self.vacuous = empty, True  # type: ignore[assignment]

    def exhausted(self, size: int) -> int:
        """The most matrices in a search at this K that left out no choice of the named classes."""
        is_full = all(
            len(list(islice(c.placings(size), MAX_PLACINGS + 1))) <= MAX_PLACINGS for c in self.claims
        )
        return max((most for k, most in self.done if k == size and is_full), default=0)

    def reversal(self, clock: Clock) -> Failure | None:
        """A failure of the claims once their strict comparisons allow ties."""
        strict = [claim for claim in self.claims if claim.conclusion.op in ("<", ">")]
        weak = [c._replace(conclusion=apply(c.conclusion.op + "=", *c.conclusion.args)) for c in strict]
        found = Findings(
            [c for c, own in zip(weak, strict, strict=True) if own not in self.general], self.classes
        )
        with suppress(OutOfTime), clock.running():
            found.refute(clock, ((size, most) for size in self.sizes[:2] for most in (FEW, RANDOM)))
        return found.failure
