"""Schedules for a screen with `fail_fast`. Each serves one formula, and spares what could not save it."""

from __future__ import annotations

from collections.abc import Callable

from ...engine.decide import MEDIUM, NEIGHBOURS, PROOF, SAMPLE, SEARCH, SMALL, Method, Schedule
from ...engine.decision import Decision


def refuting(refuse_if_undefined: Callable[[], None], every_statement: bool) -> tuple[Schedule, ...]:
    """For every property in turn, before any proof. Without `every_statement`, one counterexample will do."""
    below = None

    def exhaust(work: Decision) -> None:
        nonlocal below
        work.exhaust(levels=1, thorough=False, below=below)
        if below is None and not work.verdict.has_instance:
            refuse_if_undefined()
        if not every_statement and (found := work.verdict.counterexample):
            below = work.claim.size_at(found) - 0.5  # only a smaller one would be reported

    return (SMALL._replace(run=exhaust),), (MEDIUM,), (SAMPLE, NEIGHBOURS)


def until_one_fails(schedule: Schedule, last: Method, may_pass: bool = True) -> Schedule:
    """Once that search leaves a claim unproved, the formula's other claims get only the quickest proofs."""

    def search(work: Decision) -> None:
        nonlocal may_pass
        last.run(work)
        may_pass = work.verdict.status == "proved"

    def limited(method: Method) -> Method:
        run = search if method is last else method.run
        return method._replace(run=run, when=lambda work: may_pass and method.when(work))

    return tuple(limited(method) if method in (SEARCH, PROOF) else method for method in schedule)
