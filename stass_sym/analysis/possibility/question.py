"""`possible`: whether any measure has some properties and lacks others."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, combinations, islice, takewhile
from typing import Any

from ...engine.budget import Clock, OutOfTime
from ...engine.decide import BRIEF, KERNEL_ONLY, QUICK, Schedule, decide
from ...engine.examiner import Examiner
from ...engine.impossibility.search import contradiction, implication
from ...engine.results import Result
from ...errors import InputError
from ...kernel.rules import Step
from ...kernel.terms import TRUE, UNDEFINED, Term
from ...library.measure import Measure
from ...library.selection import Asked, select
from ...logic.arguments import KINDS, NO_EMPTY_MARGIN, has_no_gap
from ...logic.spaces import valid_over
from ...logic.statements import Property
from ...syntax.printing import to_text
from ..report import Report, valid_timeout
from . import formulas, templates
from .answers import Impossibility, Possibility, Properties, Repair, Witness
from .formulas import Candidate
from .repair import agreement, members, repairs
from .sifting import Sieve

SMALL, MIDDLE, LARGE = (2, 3, 4, 5, 6), (7, 8), (9, 10)  # the most cases in a table of a contradiction
SHORTEST = 100  # formulas that are tried before z3 is loaded
PATIENCE = 8  # formulas from one source that the engine may leave undecided
AGAIN = 3  # of those, that are given more effort
TIDIED = 100  # changed formulas, the shortest, that are simplified and tried


@lru_cache(1024)
def _examiner(measure: Measure, over: str, condition: Term, schedule: Schedule) -> Examiner:
    return Examiner(measure, over=over, condition=condition, schedule=schedule)


def examined(measure: Measure, definition: Property, over: str, clock: Clock, schedule: Schedule) -> Result:
    """On tables with no empty margin. A proof for all tables will do, and is often the shorter."""
    for condition, effort in ((TRUE, BRIEF), (NO_EMPTY_MARGIN, schedule), (TRUE, schedule)):
        found = _examiner(measure, over, condition, effort).verdict(definition, clock)
        if condition is NO_EMPTY_MARGIN or found.verdict == "proved":
            result = found
            if found.verdict != "unknown":
                break
    if clock.left <= 0:
        _examiner.cache_clear()  # a verdict that was cut short should not be remembered
    clock.tick()
    return replace(result, measures=(measure,), condition=NO_EMPTY_MARGIN)


def proof_of_no_gap(measure: Measure, clock: Clock) -> Step | None:
    return decide(has_no_gap(measure.term), "real", clock, QUICK, least=False).proof


class Question:
    def __init__(self, having: Properties, lacking: Properties, over: str, clock: Clock) -> None:
        self.having, self.lacking, self.over, self.clock = having, lacking, over, clock
        self.sieve = Sieve((*having, *lacking), over)
        self.undecided: list[Candidate] = []
        self.tried: dict[object, str] = {}
        self.best = Possibility(having, lacking, over)  # so far

    def fits(self, formula: Term) -> bool:
        self.clock.tick()
        return self.sieve.fits(formula, self.having, self.lacking)

    def witness(
        self, candidate: Candidate, schedule: Schedule = QUICK, notation: str | None = None
    ) -> Witness | None:
        """The engine's proofs, if it finds them all."""
        notation = notation or min(("confusion", "naish"), key=lambda x: len(to_text(candidate.term, x)))
        try:
            measure = Measure(candidate.name or candidate.term, notation)
        except InputError:  # it is past the limits on a formula
            return None
        wanted = {**dict.fromkeys(self.lacking, "refuted"), **dict.fromkeys(self.having, "proved")}
        if (defined := proof_of_no_gap(measure, self.clock)) is None:
            return None
        results = {}
        for definition, verdict in wanted.items():
            results[definition] = result = examined(measure, definition, self.over, self.clock, schedule)
            if result.verdict != verdict:
                self.undecided += [candidate] * (result.verdict == "unknown" and schedule is QUICK)
                return None
        ordered = tuple(results[definition] for definition in (*self.having, *self.lacking))
        return Witness(
            Report(measure, self.over, NO_EMPTY_MARGIN, ordered), defined, self.sieve.ranks(measure.term)
        )

    def first(self, what: str, candidates: Iterable[Candidate], schedule: Schedule = QUICK) -> bool:
        """Keep the first candidate that is a witness."""
        self.tried[what] = what
        most = len(self.undecided) + PATIENCE
        for one in takewhile(lambda _: len(self.undecided) < most, candidates):
            if self.fits(one.term) and (found := self.witness(one, schedule)) is not None:
                self.best = replace(self.best, witness=found)
                return True
        return False

    def _ranking(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        return (one for one in candidates if self.fits(one.term) and self.sieve.ranks(one.term))

    def _derived(self) -> Iterator[Candidate]:
        found = sorted(self._ranking(formulas.derived()), key=lambda one: one.term.order[0])[:TIDIED]
        tidy = dict.fromkeys(Candidate(formulas.tidied(one.term)) for one in found)
        yield from sorted(tidy, key=lambda one: one.size)

    def argued(self, having: Properties, lacking: Properties, sizes: Sequence[int]) -> Impossibility | None:
        """A contradiction or, if one property is lacked, an implication. It names only what it uses."""
        known = [statement for definition in having for statement in definition.statements]
        proofs = []
        for goal in lacking[0].statements if lacking else [None]:
            if goal is None:
                proof = contradiction(known, self.over, self.clock, sizes)
            else:
                proof = implication(known, goal, self.over, self.clock)
            if proof is None:
                return None
            proofs.append(proof)
        used = set().union(*(proof.used for proof in proofs))
        return Impossibility(
            tuple(p for p in having if used.intersection(p.statements)), lacking, tuple(proofs)
        )

    def _smaller(self, found: Impossibility) -> Iterator[Impossibility | None]:
        for size in range(1, len(found.having) + len(found.lacking)):
            for lacking in ((), *((one,) for one in self.lacking)):
                for having in combinations(self.having, size - len(lacking)):
                    self.clock.tick()
                    known = chain(map(formulas.read, formulas.FLAT), (x.term for x in formulas.written()))
                    if not any(self.sieve.fits(formula, having, lacking) for formula in known):
                        yield self.argued(having, lacking, (*SMALL, *MIDDLE))

    def refuted(self, lacking: Properties, sizes: Sequence[int] = ()) -> bool:
        """Keep an impossibility, with as few properties as can be found."""
        if not (found := self.argued(self.having, lacking, sizes)):
            words = (
                f"a proof of {lacking[0].id}" if lacking else f"a contradiction on up to {sizes[-1]} cases"
            )
            self.tried[lacking] = words
            return False
        self.best = replace(self.best, impossibility=found)
        self.best = replace(self.best, impossibility=next(filter(None, self._smaller(found)), found))
        return True

    def settle(self) -> None:
        """The cheapest first. A constant is a last resort, but shows that no argument can be found."""
        written, own = formulas.written(), "the catalogue and other short formulas"
        solved = partial(templates.solved, self.having, self.lacking, self.sieve, self.clock)
        if self.first(own, self._ranking(islice(written, SHORTEST))):
            return
        is_open = not self.first("constants", (Candidate(formulas.read(text)) for text in formulas.FLAT))
        _ = (
            (is_open and self.refuted((), SMALL))
            or self.first(own, self._ranking(written))
            or (is_open and any(self.refuted((one,)) for one in self.lacking))
            or (is_open and self.refuted((), MIDDLE))
            or self.first("templates", solved(templates.PLANAR))
            or self.first("duals and other changes", self._derived())
            or self.first("templates", solved(templates.CURVED))
            or self.first("longer searches for proofs", self.undecided[:AGAIN], KERNEL_ONLY)
            or (is_open and (self.first("constants", solved(templates.FLAT)) or self.refuted((), LARGE)))
        )

    def repaired(self, measure: Measure) -> bool:
        """Keep the nearest change to a measure that is a witness."""
        most = len(self.undecided) + PATIENCE
        for one, start in repairs(measure, self.fits, self.sieve.ranks):
            if len(self.undecided) >= most:
                break
            # The user's own formula is worth the longest search.
            if found := self.witness(one, QUICK if one.changes else KERNEL_ONLY, measure.notation):
                repair = Repair(measure, one.changes, agreement(start, one.term))
                self.best = replace(self.best, witness=found, repair=repair)
                return True
        return False


def _chosen(asked: Iterable[Any]) -> Properties:
    """Each may be a property, or several."""
    groups = (x if isinstance(x, Iterable) and not isinstance(x, str | Property) else [x] for x in asked)
    flat = list(chain.from_iterable(groups))
    return tuple(select(flat, (), None)) if flat else ()


def possible(
    *properties: Asked | Iterable[Asked],
    lacking: Asked | Iterable[Asked] = (),
    over: str = "whole",
    near: Any = None,
    timeout: float | None = 60,
) -> Possibility:
    """Whether some function has these properties and lacks those, on the tables with no empty margin.

    The function must have a value on every such real table. "P implies Q" is `possible(P, lacking=Q)` being
    impossible. With `near`, a small change to that measure is looked for first. `timeout` is for the whole
    question, in seconds.
    """
    having, lacked = _chosen(properties), _chosen([lacking])
    if not having and not lacked:
        raise InputError("Name a property, such as monotone. `stass properties` lists them.")
    for definition in _chosen((*having, *lacked)):  # which refuses two properties of one name
        if any(one.space.kind not in KINDS for one in definition.statements):
            raise InputError(
                f"{definition.id} is not a property of measures on 2x2 tables, as it must be here."
            )
    measure = None if near is None else Measure(near)
    question = Question(having, lacked, valid_over(over), Clock(valid_timeout(timeout)))
    try:
        with question.clock.running():
            question.settle()
            if measure is not None and not question.best.impossibility:
                question.repaired(measure)
    except OutOfTime:
        question.tried[OutOfTime] = "stopped at the time limit"
    found = replace(question.best, tried=tuple(question.tried.values()))
    if measure is not None and found.measure is not None and found.repair is None:
        old = next((one.term for one in members(measure)), UNDEFINED)
        return replace(found, repair=Repair(measure, None, agreement(old, found.measure.term)))
    return found
