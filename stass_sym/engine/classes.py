"""The schedule for claims on confusion matrices, at one number of classes or at every one.

Small counterexamples are sought first, then a proof for every K, then larger counterexamples. Failing those,
the claim is written out at a few K, and goes to `decide` like any other.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import Any

from ..kernel.exact import Evaluation, compare, simplest
from ..kernel.terms import FALSE, Operand
from ..logic.claims import Assignment, Claim
from ..logic.matrices import MatrixClaim, Placing, written_out
from .budget import Clock, OutOfTime
from .decide import CLASSICAL, DIRECT, Cost, Method, Schedule, decide, run, searching
from .decision import Decision
from .refute.matrices import FEW, MANY, MAX_PLACINGS, MOST, RANDOM, failures, reach
from .refute.shrinking import shrink
from .results import Instance
from .summing.lemmas import Lemmas
from .summing.plans import for_every_size
from .verdict import Verdict

SEARCHED, WRITTEN_OUT = (2, 3, 4, 5), (2, 3)  # the K that stand in for all
MAX_WRITTEN_OUT, MAX_VARIABLES = 130, 16  # claims at one K, and cells in one
_SEARCHES = {"one-step": searching(0), "short": DIRECT, "longer": (*searching(60), CLASSICAL)}


def sizes_for(classes: int | None) -> tuple[int, ...]:
    return SEARCHED if classes is None else (classes,)


@dataclass(frozen=True, repr=False)
class MatrixInstance(Instance):
    """The matrices at which a claim fails."""

    topic = "classes"
    placing: Placing = field(kw_only=True)

    @classmethod
    def of(cls, found: Verdict) -> MatrixInstance | None:
        return found.placing and cls(found.claim, found.counterexample or {}, placing=found.placing)

    @cached_property
    def matrices(self) -> list[list[list[int]]]:
        at: Any = Evaluation(self.assignment)
        matrices = MatrixClaim.of(self.claim).rows(self.placing)
        return [[[int(at.value(x)) for x in row] for row in rows] for rows in matrices]

    @property
    def classes(self) -> int:
        return self.placing.size

    @property
    def size(self) -> tuple[int, int]:
        """Fewest classes, then fewest cases."""
        return self.classes, sum(x for rows in self.matrices for row in rows for x in row)

    @cached_property
    def values(self) -> list[Operand]:
        """Those that the claim compares."""
        at = Evaluation(self.assignment)
        return [simplest(at.value(written_out(x, self.placing))) for x in MatrixClaim.of(self.claim).values]

    @property
    def is_tie(self) -> bool:
        """Whether a strict comparison fails only because its two sides are equal."""
        return self.claim.statement.conclusion.op in ("<", ">") and compare(*self.values[:2]) == 0

    def to_dict(self) -> dict[str, Any]:
        return {"matrices": self.matrices}


class MatrixDecision(Decision):
    """The work on one of some claims that are to hold together. `group` has the work on each."""

    def __init__(self, claim: Claim, clock: Clock, lemmas: Lemmas, group: list[MatrixDecision]) -> None:
        super().__init__(claim, "whole", clock, least=False)
        self.stated, self.lemmas, self.group = MatrixClaim.of(claim), lemmas, group
        self.classes = claim.statement.within.classes
        self.searched: set[tuple[int, int]] = set()  # by K and extent

    def _keep(self, placing: Placing, found: Assignment) -> None:
        old = MatrixInstance.of(self.verdict)
        if old is None or MatrixInstance(self.claim, found, placing=placing).size < old.size:
            self.learn(counterexample=found, placing=placing)

    def _shrink(self) -> None:
        if (found := MatrixInstance.of(self.verdict)) is not None:
            self._keep(
                found.placing, shrink(self.stated.at(found.placing), found.assignment, "whole", self.clock)
            )

    def _fails(self, size: int, most: int) -> bool:
        if (size, most) in self.searched or self.verdict.covers(size):
            return False
        fails = False
        for placing, found in failures(self.stated, size, most, self.clock):
            self.learn(has_instance=True)
            if found is not None:
                fails = True
                self._keep(placing, found)
        self.searched.add((size, most))
        if most != RANDOM and not any(islice(self.stated.placings(size), MAX_PLACINGS, None)):
            self.learn(reached={**self.verdict.reached, size: reach(size * size, most)})
        return fails

    def look(self, size: int, most: int) -> None:
        """Once one claim fails, it or another may fail with fewer classes or cases."""
        if self._fails(size, most):
            if most == RANDOM:
                self._shrink()
            fewer = [(k, MANY) for k in sizes_for(self.classes) if k < size]
            for smaller in (*fewer, *((size, extent) for extent in (FEW, MANY, MOST) if most == RANDOM)):
                if sum(work._fails(*smaller) for work in self.group):
                    return

    def _give_up(self, name: str) -> None:
        """A proof of the others would not show them all."""
        for work in self.group:
            work.done.add(name)

    def generalise(self, name: str) -> None:
        """It has half the time, since a failure may yet be found."""
        with suppress(OutOfTime), (share := Clock(self.clock.left / 2)).running():
            self.learn(general=for_every_size(self.stated, share, self.lemmas))
        if self.is_open and self.classes is None:
            self._give_up(name)

    def write_out(self, name: str, size: int, schedule: Schedule) -> None:
        theorems: list = []
        for placing in () if self.verdict.covers(size) else self.stated.placings(size):
            fixed = self.stated.at(placing)
            if len(fixed.statement.space.variables) > MAX_VARIABLES or len(theorems) == MAX_WRITTEN_OUT:
                break
            found = decide(fixed, "whole", self.clock, schedule, least=False)
            if found.counterexample:
                self._keep(placing, found.counterexample)
                self._shrink()
            if not found.theorem:
                break
            theorems.append(found.theorem)
        else:
            self.learn(written_out={size: tuple(theorems), **self.verdict.written_out})
            return
        self._give_up(name)


def _looking(size: int, most: int) -> Method:
    name = f"{'random' if most == RANDOM else f'the first {most}'} matrices of {size} classes"
    return Method(name, Cost.LOW, partial(MatrixDecision.look, size=size, most=most))


def _writing_out(size: int, search: str) -> Method:
    name = f"a {search} search for a proof, written out for {size} classes"
    method = partial(MatrixDecision.write_out, name=name, size=size, schedule=_SEARCHES[search])
    return Method(name, Cost.HIGH, method)


def glance_for(classes: int | None) -> Schedule:
    return tuple(_looking(size, most) for size in sizes_for(classes)[:2] for most in (FEW, RANDOM))


def schedule_for(classes: int | None) -> Schedule:
    sizes, name = sizes_for(classes), "a proof for every K"
    return (
        *(_looking(size, FEW) for size in sizes[:2]),
        _looking(sizes[:2][-1], RANDOM),
        *(_writing_out(size, "one-step") for size in WRITTEN_OUT if size == classes),
        Method(name, Cost.HIGH, partial(MatrixDecision.generalise, name=name)),
        *(_looking(size, most) for size in sizes for most in (FEW, RANDOM, MANY)),
        *(_writing_out(k, x) for x in ("short", "longer") for k in (sizes if classes else WRITTEN_OUT)),
        *(_looking(size, MOST) for size in sizes[:2]),
    )


def _seek_an_instance(group: list[MatrixDecision]) -> None:
    """Failing that, a proof that there is none."""
    for work in group:
        if any(any(failures(work.stated, size, RANDOM, work.clock)) for size in sizes_for(work.classes)):
            work.learn(has_instance=True)
            return
    empty = [for_every_size(w.stated._replace(conclusion=FALSE), w.clock, w.lemmas) for w in group]
    for work, theorem in zip(group, empty, strict=True) if all(empty) else ():
        work.learn(general=theorem, vacuous=True)


def together(claims: Sequence[Claim], clock: Clock, schedule: Schedule, lemmas: Lemmas) -> list[Verdict]:
    """The verdicts on the claims that fail, or else on all. Each method has a turn at every claim."""
    group: list[MatrixDecision] = []
    group += [MatrixDecision(claim, clock, lemmas, group) for claim in claims]
    for method in schedule:
        for work in group:
            run(work, (method,))
        if failed := [work.verdict for work in group if work.verdict.counterexample]:
            return failed
    if not any(work.is_open or work.verdict.has_instance for work in group):
        with suppress(OutOfTime), clock.running():
            _seek_an_instance(group)
    return [work.verdict for work in group]
