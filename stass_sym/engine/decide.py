"""`decide`: the methods that settle a claim, and the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from ..certificate import solver
from ..kernel.normal import TooLarge
from ..kernel.rules import Rejected, Step
from ..kernel.terms import FALSE, TRUE, Term, defined, subterms
from ..kernel.theorems import Theorem
from ..logic.baseline import CONSTANT_MEAN
from ..logic.claims import Claim
from ..logic.statements import Statement, has_calls, has_value
from .budget import Clock, OutOfTime
from .decision import Decision, Effort, Finder
from .refute import bisection
from .refute.enormous import on_enormous_tables
from .refute.enumeration import parameter_values
from .refute.neighbours import FAR, MIDDLE, NEAR, neighbours
from .refute.rare_values import near_values
from .refute.sampling import pool
from .refute.sweep import sweep
from .tactics.means import sufficient_claims
from .verdict import Verdict

SHORT = 30  # symbols in a formula


class Cost(IntEnum):
    """About how many milliseconds a method spends on a claim that it does not settle."""

    SLIGHT = 1
    LOW = 10
    MEDIUM = 100
    HIGH = 500
    GREAT = 3000


def _is_written_out(work: Decision) -> bool:
    return not work.claim.has_means


class Method(NamedTuple):
    name: str  # it runs once on a claim, however often it is scheduled
    cost: Cost
    run: Callable[[Decision], None]
    when: Callable[[Decision], bool] = _is_written_out
    reported: bool = False  # whether an unknown verdict lists it as tried


Schedule = tuple[Method, ...]


def _enumerating(name: str, cost: Cost, levels: int | None, thorough: bool = False) -> Method:
    return Method(name, cost, partial(Decision.exhaust, levels=levels, thorough=thorough), lambda _: True)


def _refuting(name: str, cost: Cost, by: Finder) -> Method:
    return Method(name, cost, partial(Decision.refute, by=by))


def _proving(name: str, cost: Cost, steps: int, general: int | None, whole: bool = False) -> Method:
    effort = Effort(steps, general, whole, thorough=cost == Cost.GREAT)
    return Method(name, cost, partial(Decision.prove, effort=effort))


def _is_slow_to_prove(work: Decision) -> bool:
    """The algebra is long, or the small tables had nothing to say."""
    return not work.verdict.has_instance or any(f.order[0] > SHORT for f in work.claim.formulas)


def _is_barely_tested(work: Decision) -> bool:
    """An equation between products leaves few small instances, and a near miss's condition fewer still."""
    claim = work.claim
    is_thin = any(h.op == "==" and h.args[1].order[0] > 3 for h in claim.statement.hypotheses)
    return (is_thin and claim.given is not TRUE) or _is_slow_to_prove(work)


def _is_hard_to_sample(work: Decision) -> bool:
    """Few random tables meet both equations and inequalities between their measures."""
    statement = work.claim.statement
    return (
        len(statement.space.blocks) > 1
        and len({h.op == "==" for h in statement.hypotheses if has_calls(h)}) > 1
    )


def _at_constants(work: Decision) -> None:
    """A formula with large constants can change its ways where no small table shows it."""
    if any(value > 100 for value in bisection.special_to(work.claim)):
        work.refute(bisection.at_every_scale if work.least else bisection.at_constants)


def _has_rare_values(work: Decision) -> bool:
    claim = work.claim
    if claim.has_means or claim.given is not TRUE or claim.statement.space.kind != "domain":
        return False
    if all(defined(formula) is TRUE for formula in claim.formulas):
        return False
    return 2 * (live := sweep(claim, pool(claim, work.over), work.over).live).sum() < len(live)


def _near_values(work: Decision) -> None:
    if (batch := near_values(work.claim, work.over)) is not None:
        work.test(batch)


def _is_of_the_mean(work: Decision) -> bool:
    return work.claim.statement == CONSTANT_MEAN


def _by_sufficient_claim(work: Decision) -> None:
    for claim, witness in sufficient_claims(work.claim, work.verdict.has_instance):
        if (found := decide(claim, work.over, work.clock, QUICK, least=False)).theorem:
            work.verdict = found.but(witness=witness, vacuous=len(witness) == 1, has_instance=True)
            return


def _by_monotone_map(work: Decision, lemmas: Sequence[Verdict] = ()) -> None:
    from .tactics.rankings import by_monotone_map

    if theorem := by_monotone_map(work.claim, work.over, work.clock, lemmas):
        work.learn(theorem=theorem[0], scope=theorem[1])


def _by_classical_inequalities(work: Decision, steps: int = 150) -> None:
    from .tactics.classical import by_classical_inequalities

    work.search(steps, by_classical_inequalities)


def _by_enumeration(work: Decision, steps: int) -> None:
    from .tactics.finite import by_enumeration

    work.search(steps, by_enumeration)


def _is_on_free_tables(work: Decision) -> bool:
    return _is_written_out(work) and work.claim.statement.space.kind != "domain"


def _may_be_classical(work: Decision) -> bool:
    """It is on free tables, or has a parameter in an exponent, as a power mean does."""
    exponents = (t.args[1] for t in subterms(*work.claim.formulas) if t.op == "pow")
    return _is_on_free_tables(work) or (_is_written_out(work) and any(x.free for x in exponents))


def _has_two_rankings(work: Decision) -> bool:
    return _is_written_out(work) and len(work.claim.statement.calls) == 4


def monotone_map(lemmas: Sequence[Verdict] = ()) -> Method:
    """`lemmas` are verdicts on the claim's first measure and others, through which the proof may go."""
    run = partial(_by_monotone_map, lemmas=lemmas)
    return Method("a monotone map from one ranking to the other", Cost.LOW, run, _has_two_rankings)


def _seek_an_instance(work: Decision, schedule: Schedule) -> None:
    """A proof over the reals may have no instance on the points that count."""
    claim, statement = work.claim, work.claim.statement
    mentions = (*statement.hypotheses, *map(has_value, statement.calls))
    empty = claim._replace(statement=statement._replace(conclusion=FALSE, hypotheses=mentions))
    if empty.statement.space is not statement.space:
        return
    work.emptiness = work.emptiness or Decision(empty, work.over, work.clock, least=False)
    found = run(work.emptiness, schedule)
    work.learn(has_instance=found.status == "refuted")
    with suppress(Rejected, TooLarge):
        if found.proof and found.scope and not found.rests_on_solver:
            proof = Step("have", (FALSE,), (found.proof, Step("evident")))
            work.learn(theorem=Theorem(claim.sequent(found.scope), proof), scope=found.scope, vacuous=True)


def _is_algebraic(work: Decision) -> bool:
    return _is_written_out(work) and solver.is_algebraic(*work.claim.formulas)


SMALL = _enumerating("the smallest tables", Cost.SLIGHT, levels=1)
MEDIUM = _enumerating("the next sizes", Cost.LOW, levels=2)
EVERY = _enumerating("every size within reach", Cost.MEDIUM, levels=None)
TIES = _enumerating("ties on small tables, exactly", Cost.HIGH, levels=2, thorough=True)
SAMPLE = Method("a fixed random sample", Cost.LOW, Decision.sample, lambda _: True)
CONSTANTS = Method("tables at the formula's constants", Cost.MEDIUM, _at_constants)
RANDOM = _refuting("random tables of every size", Cost.HIGH, bisection.at_every_scale)
BISECTION = _refuting("random, large and targeted tables", Cost.GREAT, bisection.bisect)._replace(
    reported=True
)
NEIGHBOURS = _refuting("neighbours on small domains", Cost.LOW, partial(neighbours, groups=NEAR))
_SEARCHING = "normal forms, signs of factors, derivatives and case splits"
SEARCH = _proving(_SEARCHING, Cost.LOW, steps=26, general=1)._replace(reported=True)
PROOF = _proving("a search for a proof", Cost.MEDIUM, steps=70, general=2, whole=True)
CLASSICAL = Method("classical inequalities", Cost.GREAT, _by_classical_inequalities, _may_be_classical, True)
_OPENING = (
    SMALL,
    monotone_map()._replace(when=lambda work: len(work.claim.formulas) > 1 and _has_two_rankings(work)),
    SAMPLE._replace(when=_is_slow_to_prove),
    MEDIUM._replace(when=_is_barely_tested),
    _proving("a proof in one step", Cost.LOW, steps=2, general=None),
    SAMPLE,
    MEDIUM,
)
FULL: Schedule = (
    *_OPENING,
    Method("a telescoping sum", Cost.LOW, _by_sufficient_claim, _is_of_the_mean, True),
    NEIGHBOURS,
    Method("tables on which it has a value", Cost.LOW, _near_values, _has_rare_values),
    Method("each of a few tables", Cost.LOW, partial(_by_enumeration, steps=400), _is_on_free_tables),
    SEARCH,
    CONSTANTS,
    _refuting("neighbours on larger domains", Cost.MEDIUM, partial(neighbours, groups=MIDDLE)),
    Method(
        "a first try of the classical inequalities",
        Cost.HIGH,
        partial(_by_classical_inequalities, steps=50),
        _may_be_classical,
    ),
    EVERY,
    PROOF,
    RANDOM,
    CLASSICAL,
    monotone_map()._replace(cost=Cost.HIGH),
    TIES,
    Method("each of many tables", Cost.GREAT, partial(_by_enumeration, steps=1500), _is_on_free_tables),
    _refuting("neighbours on the largest domains", Cost.HIGH, partial(neighbours, groups=FAR)),
    _proving("a longer search for a proof", Cost.GREAT, 400, 2, whole=True)._replace(reported=True),
    BISECTION,
    _refuting("a few enormous tables", Cost.GREAT, on_enormous_tables),
    Method("z3", Cost.GREAT, Decision.solve, _is_algebraic, reported=True),
    _enumerating("all ties, exactly", Cost.GREAT, levels=None, thorough=True),
)

# A theorem on free tables that a few steps do not prove is likelier to need the classical inequalities.
_SOONER = (
    _proving(_SEARCHING, Cost.LOW, steps=10, general=1)._replace(reported=True),
    EVERY._replace(when=_is_hard_to_sample),
)
THEOREM: Schedule = tuple(each for method in FULL for each in (_SOONER if method is SEARCH else [method]))


def up_to(cost: Cost) -> Schedule:
    return tuple(method for method in FULL if method.cost <= cost)


def searching(steps: int) -> Schedule:
    return (Method("a short search, with no plan", Cost.SLIGHT, partial(Decision.search, steps=steps)),)


BRIEF, QUICK, SHORTLISTING = up_to(Cost.LOW), up_to(Cost.MEDIUM), up_to(Cost.HIGH)
CURSORY = (*QUICK[:-1], _proving("a short search, on whole tables too", Cost.MEDIUM, 10, 1, whole=True))
KERNEL_ONLY = tuple(method for method in FULL if method.name != "z3")
IN_PASSING = (
    *_OPENING,
    NEIGHBOURS,
    CONSTANTS,
    _proving("a proof in a few steps", Cost.LOW, steps=7, general=1),
)
SPECIAL = (*IN_PASSING[:-1], _proving("the special plans", Cost.LOW, steps=7, general=0))
DIRECT = searching(8)
SIFTING = (*QUICK[:-1], TIES)


def run(work: Decision, schedule: Schedule) -> Verdict:
    """Apply the methods that are not yet done, until one settles the claim."""
    if not parameter_values(work.claim.parameters, work.claim.ranges):
        schedule = (PROOF,)  # without values for the parameters there is nothing to sweep
    try:
        with work.clock.running():
            for method in takewhile(lambda _: work.is_open, schedule):
                if method.name not in work.done and method.when(work):
                    if method.reported:
                        work.learn(tried=(*work.verdict.tried, method.name))
                    method.run(work)
                    work.done.add(method.name)
            found = work.verdict
            if work.least and found.theorem and not (found.has_instance or found.vacuous):
                _seek_an_instance(work, schedule)
    except OutOfTime:
        work.learn(tried=(*work.verdict.tried, "stopped at the time limit"))
    return work.verdict


def decide(claim: Claim, over: str, clock: Clock, schedule: Schedule = FULL, least: bool = True) -> Verdict:
    """Prove or refute a claim on these points. Without `least`, any counterexample will do."""
    return run(Decision(claim, over, clock, least), schedule)


def follows(statement: Statement, ranges: Term, over: str, clock: Clock, schedule: Schedule = DIRECT) -> bool:
    """Whether a statement that calls no measure is proved, for all parameter values in their ranges."""
    return decide(Claim(statement, (), ranges=ranges), over, clock, schedule, least=False).status == "proved"
