"""Plans that put a bound in place of one awkward part of the goal, if the goal is monotone in that part."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from ...kernel.exact import Evaluation
from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step
from ...kernel.terms import (
    HALF,
    ONE,
    ZERO,
    Term,
    apply,
    conjuncts,
    defined,
    equal,
    num,
    replace,
    substitute,
    subterms,
    var,
)
from ...logic.claims import Claim
from . import bounds, substitution
from .next_steps import NextSteps
from .samples import samples
from .search import Search, Tactic
from .substitution import INEQUALITIES, excess

_X, _Y = var("z0"), var("z1")


class Bound(NamedTuple):
    """sign * part, which is not negative, is at least the value if `side` is 1, and at most if it is -1."""

    part: Term
    sign: int
    side: int
    value: Term
    shown: Callable[[Search, Sequent, Tactic], Step | None]  # shows that, and goes on by the tactic


def _taking(step: Step, *first: Callable[[Search, Sequent], Step | None]) -> Callable[..., Step | None]:
    return lambda search, claim, then: search.take(claim, step, *(partial(t, search) for t in first), then)


def _by_lemma(lemma: Step, note: Step, search: Search, claim: Sequent, then: Tactic) -> Step | None:
    return search.take(claim, note, lambda rest: search.take(rest, lemma, search.prove, then))


def _of_logarithm(claim: Sequent) -> Iterator[Bound | Step]:
    """The only logarithm, as that of its argument or twice that of the argument's root."""
    logs = substitution.logarithms(claim.goal)
    if len(logs) == 2 and logs[0] - logs[1] in subterms(claim.goal):
        yield Step("put", (logs[0] - logs[1], apply("log", logs[0].args[0] / logs[1].args[0])))
    if len(logs) != 1 or not is_rational(x := logs[0].args[0]):
        return
    if len(signs := claim.context.possible(x - 1)) > 1:
        yield substitution.split(claim, x, ONE)
    elif signs != (0,):
        x, z = x if signs == (1,) else 1 / x, bounds.z
        for k, side in product((1, 2), (1, -1)):
            for bound in bounds.BOUNDS["log"][1] if side > 0 else bounds.BOUNDS["log"][2]:
                at = x if k == 1 else x**HALF
                fact = apply(">" if side > 0 else "<", apply("log", z) - bound, 0)
                lemma = Step("lemma", ((z,), (z > 1,), fact, (at,)))
                shown = partial(_by_lemma, lemma, Step("note", (at - ONE**HALF,)))
                yield Bound(logs[0], signs[0], side, k * replace(bound, z, at), shown)


def _of_whole_number(claim: Sequent) -> Iterator[Bound | Step]:
    """A polynomial whose terms may nearly cancel is at least 1 in size, unless it is 0."""
    for part in subterms(claim.goal) if claim.whole else ():
        if (
            part.op == "add"
            and len(part.free) > 2
            and claim.is_whole(part)
            and any(t.op == "mul" for t in subterms(part))
        ):
            signs = claim.context.possible(part)
            if 0 not in signs and not claim.frame_context.weak_sign(part):
                step = Step("whole", (signs[0] * part,))
                yield (
                    substitution.split(claim, part)
                    if len(signs) > 1
                    else Bound(part, signs[0], 1, ONE, _taking(step))
                )


def _is_variable_power(term: Term) -> bool:
    return term.op == "pow" and bool(term.args[1].free)


def has_power_mean(*terms: Term) -> bool:
    return any(
        _is_variable_power(t) and any(map(_is_variable_power, subterms(t.args[0]))) for t in subterms(*terms)
    )


def _mean_is_between(
    moving: Term, fixed: Term, search: Search, claim: Sequent, speed: int = 0
) -> Step | None:
    """It is monotone in one argument, and equals the other where the two meet."""
    mean, speed = claim.goal.args[0], speed or (1 if claim.goal.op == ">=" else -1)
    length, ranges = (
        speed * (moving - fixed),
        tuple(h for h in claim.hypotheses if h.free.isdisjoint((_X, _Y))),
    )
    slope = Step(
        "slope",
        (mean, (moving,), (num(speed),), (fixed,), (moving,), length, var("v"), (moving > 0, *ranges), ()),
    )
    rises = Step("have", (Term(claim.goal.op, (mean, replace(mean, moving, fixed))),))

    def apart(case: Sequent) -> Step | None:
        return search.take(case, rises, lambda part: search.take(part, slope, search.prove), search.prove)

    return search.take(claim, Step("cases", ((length > 0, equal(length, 0)),)), apart, search.prove)


def _against_geometric(search: Search, claim: Sequent) -> Step | None:
    """The ratio of the means is 1 where their arguments meet, and moves as the two powers differ."""
    op, (mean, geometric) = claim.goal.op, claim.goal.args
    powers = {t.args[0]: t for t in subterms(mean) if _is_variable_power(t)}
    ratio, within = mean / geometric, (_X > _Y, *(h for h in claim.hypotheses if _X not in h.free))
    slope = substitution.slope_from(_Y, _X, 1, ratio, var("v"), within)

    def steep(part: Sequent) -> Step | None:
        apart = Step("have", (Term(op, (powers[_X], powers[_Y])),))
        return search.take(part, apart, partial(_mean_is_between, _X, _Y, search, speed=1), search.prove)

    def along(part: Sequent) -> Step | None:
        return search.take(part, slope, search.prove, search.prove, steep)

    def apart(case: Sequent) -> Step | None:
        return search.take(
            case, Step("have", (Term(op, (ratio, replace(ratio, _X, _Y))),)), along, search.prove
        )

    return search.take(claim, Step("cases", ((_X > _Y, equal(_X, _Y)),)), apart, search.prove)


def _of_mean(claim: Sequent) -> Iterator[Bound | Step]:
    """A power mean lies between its two arguments. The sign of its exponent says on which side of their
    geometric mean it is.
    """
    for part in filter(_is_variable_power, subterms(claim.goal)):
        bases = tuple(t.args[0] for t in subterms(part.args[0]) if _is_variable_power(t))
        if len(bases) != 2 or not claim.context.form(bases[0] - bases[1]).number:
            continue
        if not (order := claim.context.weak_sign(bases[0] - bases[1])):
            yield Step("cases", ((bases[0] >= bases[1], bases[0] < bases[1]),))
            return
        high, low = bases[::order]
        mean = substitute(part, {high: _X, low: _Y})
        ranges = (h for h in claim.hypotheses if h.free and h.free <= mean.free)
        given = (*ranges, _X >= _Y, *conjuncts(defined(mean)))
        for fact, value, ends in ((mean >= _Y, low, (_X, _Y)), (mean <= _X, high, (_Y, _X))):
            lemma = Step("lemma", ((_X, _Y), given, fact, (high, low)))
            yield Bound(
                part, 1, 1 if value is low else -1, value, _taking(lemma, partial(_mean_is_between, *ends))
            )
        if len(claim.context.possible(low)) > 1:
            yield substitution.split(claim, low)
        elif side := claim.context.weak_sign(part.args[1]):
            fact = apply(">=" if side > 0 else "<=", mean, (_X * _Y) ** HALF)
            lemma = Step("lemma", ((_X, _Y), (*given, _Y > 0), fact, (high, low)))
            yield Bound(part, 1, side, (high * low) ** HALF, _taking(lemma, _against_geometric))
        return


def _replaced(search: Search, claim: Sequent, bound: Bound, then: Tactic) -> Step | None:
    def at(z: Term) -> Term:
        return substitute(claim.goal, {bound.part: z if bound.sign > 0 else -z})

    size, easier = bound.part if bound.sign > 0 else -bound.part, at(bound.value)
    gain = excess(at(size)) - excess(easier)
    if {-1, 1} <= samples(claim).signs(gain):  # the direction depends on the sign of another factor
        factors = claim.context.form(excess(at(_X)) - excess(at(_Y))).powers
        mixed = (f for f, _ in factors if f.free.isdisjoint((_X, _Y)) and not claim.context.weak_sign(f))
        return next((search.take(claim, substitution.split(claim, f), then) for f in mixed), None)
    if samples(claim).refuting(easier) is not None or samples(claim).refuting(gain >= 0) is not None:
        return None
    if (is_defined := claim.context.decide(defined(easier))) is not True:
        step = next(NextSteps(claim).of_guard(defined(easier)), None) if is_defined is None else None
        return step and search.take(claim, step, then)
    kept = tuple(h for h in claim.hypotheses if bound.part not in subterms(h))
    # A case that only chose the bound would get in the way.
    plain = tuple(h for h in kept if h in claim.frame or h.op == "!=")
    needed = kept if samples(claim._replace(hypotheses=plain)).refuting(easier) else plain
    fact = excess(at(_X)) - excess(at(_Y)) >= 0
    given = (*kept, *conjuncts(defined(fact)), _X >= _Y if bound.side > 0 else _X <= _Y)
    monotone = Step("lemma", ((_X, _Y), given, fact, (size, bound.value)))
    add_up = search.noting(gain + excess(easier))

    def with_easier(case: Sequent) -> Step | None:
        return bound.shown(search, case, lambda rest: search.take(rest, monotone, search.prove, add_up))

    alone = Step("lemma", ((), (*needed, *conjuncts(defined(easier))), easier, ()))
    return search.take(claim, alone, then, with_easier)


def _found(claim: Sequent) -> Iterator[Bound | Step]:
    for kind in (_of_mean, _of_logarithm, _of_whole_number) if claim.goal.op in INEQUALITIES else ():
        yield from kind(claim)


def _bounded(search: Search, claim: Sequent) -> Step | None:
    def then(case: Sequent) -> Step | None:
        return search.evident(case) or _bounded(search, case) or search.prove(case)

    search.steps -= 1
    if claim.goal.op == "same" and is_rational(sign := claim.goal.args[1]):
        if len(signs := claim.context.possible(sign)) > 1:
            return search.take(claim, substitution.split(claim, sign), then)
        fact = Term({1: ">", 0: "==", -1: "<"}[sum(signs)], (claim.goal.args[0], ZERO))
        return search.take(claim, Step("have", (fact,)), then, search.evident)
    for found in _found(claim) if search.steps > 0 else ():
        if isinstance(found, Step):
            return search.take(claim, found, then)
        if proof := _replaced(search, claim, found, then):
            return proof
    return None


def by_bounding_a_part(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """Parts are bounded one by one, until the general search can take what is left."""
    if claim.goal.op == "same" and not has_power_mean(claim.goal):
        return None
    return search.chain(claim, substitution.opening(claim), partial(_bounded, search))


def by_tight_point(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """A bound that is reached at a table of zeros and ones, where each part of the formula is at its best."""
    if claim.goal.op not in ("<=", ">=") or claim.goal.args[1].free or is_rational(claim.goal):
        return None

    def in_cells(case: Sequent) -> Step | None:
        formula = case.goal.args[0]
        if len(case.nonnegative) > 4 or not formula.free <= set(case.nonnegative):
            return None
        for values in product((1, 0), repeat=len(case.nonnegative)):
            if Evaluation(point := dict(zip(case.nonnegative, values, strict=True))).truth(
                equal(*case.goal.args)
            ):
                there = substitute(formula, {x: num(value) for x, value in point.items()})
                return search.take(
                    case, Step("have", (Term(case.goal.op, (formula, there)),)), search.clear, search.evident
                )
        return None

    return search.chain(claim, substitution.opening(claim), in_cells)
