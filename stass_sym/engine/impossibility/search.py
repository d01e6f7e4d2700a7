"""The search for a contradiction among some statements, or for a proof that they imply another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...kernel.exact import Undecided
from ...kernel.normal import TooLarge
from ...kernel.rules import Rejected, Sequent, Step
from ...kernel.terms import FALSE, ONE, TRUE, Term, all_of, apply, conjuncts, negation, num
from ...logic import arguments
from ...logic.arguments import CONTRADICTION, EQUAL_TABLES, Argument, Case, Unknowns, Use
from ...logic.statements import Statement
from ...logic.tables import P
from ..budget import Clock
from ..refute.enumeration import Exhaustive
from ..tactics.search import EVIDENT, Search
from . import linear
from .cores import clashing
from .instances import Constraint, among, instances, instances_at, shape
from .tables import CORNER, MIDWAY, Columns, Tables, evaluated, holds, tidy, up_to

SAMPLES, MAX_CASES, STEPS = 12, 24, 40


class Explained(NamedTuple):
    """One case for a reader. The reasoning's conditions are those of its uses, then the goal denied."""

    case: Case
    unknowns: Unknowns
    conditions: tuple[Term, ...]
    reasoning: linear.Reasoning


class Proved(NamedTuple):
    argument: Argument  # which `arguments.check` has accepted
    cases: tuple[Explained, ...]  # those that have an instance

    @property
    def used(self) -> set[Statement]:
        return {use.statement for case in self.argument.cases for use in case.uses}


def _shown(claim: Sequent, clock: Clock) -> Step:
    """A fact about tables. Its parts that are not evident are proved first."""
    hard = next((part for part in conjuncts(claim.goal) if not claim.entails(part)), None)
    if hard is None:
        return EVIDENT
    if (proof := Search(clock, STEPS).attempt(claim.show(hard))) is None:
        raise Rejected("a fact about the tables is not proved")
    return proof if hard is claim.goal else Step("have", (hard,), (proof, _shown(claim.given(hard), clock)))


def _sign_facts(one: Constraint) -> list[Term]:
    signs, use = one.constants[len(one.shape.numbers) :], one.use()
    facts = (
        apply(linear.RELATIONS[frozenset([int(sign)])], use.put_in(term), 0)
        for term, sign in zip(one.shape.signs, signs, strict=True)
    )
    return [fact for fact in facts if fact.free]


def _explained(
    goal: Statement,
    over: str,
    condition: Term,
    core: list[Constraint],
    denied: Constraint | None,
    clock: Clock,
) -> Explained:
    """Argue again from the instances that z3 chose, now in exact terms."""
    unknowns, known = Unknowns(), arguments.region(goal, over, condition)
    uses, every = [one.use() for one in core], [*([] if denied is None else [denied]), *core]
    conditions: list[Term] = []
    equal_tables: dict[Use, Term] = {}
    first: dict[int, Term] = {}
    for one in every:
        unknowns.said(use := one.use())
        values = [unknowns.at(use.put_in(call).args) for call in one.shape.calls]
        conditions.append(one.condition(values))
        for position, value in zip(one.tables, values, strict=True):
            if (other := first.setdefault(position, value)) is not value:  # they are equal only in this case
                cells = (tidy(x) for v in (other, value) for x in unknowns.tables[v].cells.values())
                same = Use(EQUAL_TABLES, tuple(cells))
                equal_tables[same] = unknowns.said(same)
    uses += equal_tables
    conditions = [
        *conditions[denied is not None :],
        *equal_tables.values(),
        *conditions[: denied is not None],
    ]
    if (found := linear.reasoning(conditions, clock)) is None:
        raise Rejected("the instances do not clash")
    proof = linear.steps(found)
    for fact in dict.fromkeys(fact for one in every for fact in _sign_facts(one)):
        proof = Step("have", (fact,), (_shown(known.show(fact), clock), proof))
    *needs, _ = arguments.sequents(goal, over, condition, uses)
    proofs = (*(_shown(need, clock) for need in needs), proof)
    return Explained(Case(condition, tuple(uses), proofs), unknowns, tuple(conditions), found)


def contradiction(known: Sequence[Statement], over: str, clock: Clock, sizes: Iterable[int]) -> Proved | None:
    """From instances at particular tables, of at most each of these numbers of cases in turn."""
    for size in sizes:
        tables = up_to(size, over, known)
        if core := clashing([one for statement in known for one in among(statement, tables)], clock):
            with suppress(Rejected, TooLarge, Undecided):
                found = _explained(CONTRADICTION, over, TRUE, core, None, clock)
                arguments.check(argument := Argument(CONTRADICTION, (found.case,), EVIDENT), known, over)
                return Proved(argument, (found,))
    return None


class _Implication:
    def __init__(self, known: Sequence[Statement], goal: Statement, over: str, clock: Clock) -> None:
        self.known, self.goal, self.over, self.clock = known, goal, over, clock
        scales = goal.space.scales
        rows = tuple(tuple(zip(scales, x, strict=True)) for x in product((1, 2, 3), repeat=len(scales)))
        sizes = range(2, 9 if over == "whole" or not goal.has_two_points else 6)
        batch = Exhaustive(goal, sizes, over, rows)
        self.columns = {v: batch.variables[v].value for v in goal.space.variables}
        self.cases: list[Case] = []
        self.explained: list[Explained] = []

    def where(self, condition: Term) -> Array:
        return holds(all_of(arguments.requirements(self.goal), condition), self.columns)

    def samples(self, rows: Array) -> Columns:
        """A few instances. The leading one has the fewest coincidences among its cells."""
        rows = np.random.default_rng(0).permutation(rows)[:400]
        cells = [x for table in self.goal.tables for x in (*table.cells.values(), *table[:2])]
        values = evaluated(cells, {v: column[rows, None] for v, column in self.columns.items()})[:, :, 0]
        lead = np.argmax([len(set(row)) - len(row) * (0 in row) for row in values.tolist()])
        return {v: column[None, [rows[lead], *rows[:SAMPLES]]] for v, column in self.columns.items()}

    def universes(self, samples: Columns) -> Iterator[Tables]:
        """The goal's tables, then more and more that are made from them."""
        own = (*self.goal.space.scales, ONE)
        cells = (tidy(x) for table in self.goal.tables for x in (*table.cells.values(), *table[:2]))
        plain, scaled = (partial(Tables.add_images, statements=self.known, scales=x) for x in ((), own))
        doubled = partial(Tables.add_images, statements=self.known, scales=(*own, num(2)))
        crossed = partial(
            Tables.add_images, statements=self.known, scales=tuple(dict.fromkeys((ONE, *cells)))
        )
        corners, midway = (partial(Tables.add_between, made=x) for x in (CORNER, MIDWAY))
        for growths in (
            (plain, scaled, plain),
            (midway, corners),
            (Tables.add_mixed, plain),
            (plain, midway),
            (plain, corners, plain),
            (doubled, midway),
            (crossed, plain),
        ):
            tables = Tables(samples, self.over)
            tables.add(self.goal.tables)
            yield from [tables] * (growths[1] is scaled)
            for grow in growths:
                before = len(tables)
                grow(tables)
                yield from [tables] * (len(tables) > before)

    def core(self, samples: Columns) -> tuple[list[Constraint], Constraint] | None:
        """Instances that clash with the goal denied: if possible, ones that need no further case."""
        fallback, whole = None, Use(self.goal, self.goal.space.variables)
        for tables in self.universes(samples):
            if (own := next(instances_at(self.goal, samples, tables, lambda _: whole), None)) is None:
                return None
            denied = own._replace(shape=own.shape._replace(condition=negation(own.shape.condition)))
            found = [one for statement in self.known for one in instances(statement, tables)]
            for tried in ([one for one in found if one.is_general], found)[: 1 if fallback else 2]:
                while core := clashing([denied, *tried], self.clock):
                    core = [one for one in core if one is not denied]
                    if not (
                        wrong := [x for x in core if not arguments.has_sorts(x.use(), self.goal, self.over)]
                    ):
                        fallback = core, denied
                        if all(one.is_general for one in core):
                            return fallback
                        break
                    tried = [one for one in tried if one not in wrong]
        return fallback

    def prove(self, condition: Term) -> Step:
        """Add cases for the instances that meet a condition. Returns the proof that they cover those."""
        if len(self.cases) > MAX_CASES:
            raise Rejected("there are too many cases")
        if not (inside := self.where(condition)).any():
            return _shown(arguments.region(self.goal, self.over, condition).show(FALSE), self.clock)
        if (found := self.core(self.samples(np.flatnonzero(inside)))) is None:
            raise Rejected("no instances are found that clash")
        core, denied = found
        needs = [use.put_in(arguments.requirements(use.statement)) for use in (one.use() for one in core)]
        needs += [fact for one in (denied, *core) for fact in _sign_facts(one)]
        splits = []
        for need in sorted(conjuncts(all_of(*needs)), key=lambda need: (need.op not in "<>", need.order)):
            if (inside & ~(met := holds(need, self.columns))).any():
                splits.append(need)
                inside = inside & met
        self.explained.append(
            _explained(self.goal, self.over, all_of(condition, *splits), core, denied, self.clock)
        )
        self.cases.append(self.explained[-1].case)
        others = [self.prove(all_of(condition, *splits[:i], negation(x))) for i, x in enumerate(splits)]
        proof = EVIDENT
        for split, other in reversed(list(zip(splits, others, strict=True))):
            proof = Step("cases", ((split, negation(split)),), (proof, other))
        return proof


def implication(known: Sequence[Statement], goal: Statement, over: str, clock: Clock) -> Proved | None:
    """From instances at tables that are terms in the goal's variables."""
    if shape(goal) is None or P.M not in goal.space.counts:
        return None
    work = _Implication(known, goal, over, clock)
    with suppress(Rejected, TooLarge, Undecided):
        cover = work.prove(TRUE)
        arguments.check(argument := Argument(goal, tuple(work.cases), cover), known, over)
        return Proved(argument, tuple(work.explained))
    return None
