"""The general search again, with the classical inequalities at hand. It is slower, and so comes late."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...kernel.exact import Undecided
from ...kernel.normal import TooLarge, generators, is_rational, rational_form, root_index
from ...kernel.rules import Sequent, Step
from ...kernel.terms import Term, subterms
from ...logic.claims import Claim
from . import squares, substitution
from .chords import subadditive
from .convexity import by_completing_the_square
from .dependence import in_other_measures
from .extremes import by_extremes
from .faces import by_moving_to_a_face
from .generalising import by_mediant, by_order_of_entropies
from .gibbs import by_gibbs
from .gram import by_gram_determinant
from .independence import by_taylor, in_rates
from .next_steps import NextSteps
from .parts import by_bounding_a_part, by_tight_point
from .restating import by_contraposition, by_squaring
from .samples import samples
from .search import Search
from .shannon import by_shannon
from .shares import by_function_of_a_metric, by_one_share, by_two_rates
from .squares import aim_of, by_multiples
from .sums_of_squares import MAX_WORK, sum_of_squares
from .termwise import by_geometric_mean, in_totals, term_by_term

MAX_FAILURES = 3  # of semidefinite programmes, in one search
FIRST_TRY = 50  # steps


class _Obstacle(NextSteps):
    """Follows the goal down, and keeps the polynomial at which it stops."""

    found: Term | None = None

    def of_polynomial(self, factor: Term) -> Iterator[Step]:
        self.found = factor
        yield Step("evident")


def _as_square(claim: Sequent) -> Step | None:
    """Name the root of a variable, before a change of variable puts a sum under it."""
    factors = (f for side in substitution.sides(claim.goal) for f, _ in claim.context.form(side).powers)
    roots = (t for t in subterms(*factors) if root_index(t) and t.args[0] in claim.nonnegative)
    if (root := next(roots, None)) is None:
        return None
    u, x, k = substitution.fresh(claim), root.args[0], root_index(root)
    # The root of 2x is a better name than that of x, which would leave the root of 2 in every coefficient.
    typed = (
        t
        for t in subterms(claim.goal)
        if t.args[1:] == root.args[1:] and t.free == {x} and is_rational(t.args[0])
    )
    for whole in typed:
        if (form := rational_form(whole.args[0])).powers == ((x, 1),) and form.number != 1:
            return Step("let", (x, u**k / form.number, u, whole >= 0))
    return Step("let", (x, u**k, u, root >= 0))


class _Search(Search):
    def __init__(self, search: Search) -> None:
        super().__init__(search.clock, int(search.steps), search.proved)
        self.max_work = MAX_WORK if search.steps > FIRST_TRY else MAX_WORK // 10
        self.writings: dict[tuple[Term, tuple[Term, ...]], Term | None] = {}

    def clear(self, claim: Sequent) -> Step | None:
        facts = list(substitution.unused_facts(claim)) if self.steps > 0 else []
        if facts and substitution.exact_change(claim, linear_only=True) is None:
            with suppress(TooLarge, Undecided):
                # Solving an equation would break up the cells that the logarithms are gathered by.
                if any(relation == "==" for _, relation in facts) and (proof := by_gibbs(self, claim)):
                    return proof
                if proof := self.evident(claim) or by_multiples(self, claim):
                    return proof
        return super().clear(claim)

    def _choose(self, claim: Sequent) -> Step | None:
        self.steps -= 0.2
        if samples(claim).refuting(claim.goal) is None:
            if proof := by_gibbs(self, claim):
                return proof
            if step := _as_square(claim) or self._squares(claim):
                return self.take(claim, step, self.clear)
        return super()._choose(claim)

    def _squares(self, claim: Sequent) -> Step | None:
        steps = _Obstacle(claim)
        next(steps.of_condition(claim.goal), None)
        factor = steps.found
        if (
            factor is None
            or not generators(factor).issubset(claim.nonnegative)
            or claim.context.weak_sign(factor)
        ):
            return None
        facts: tuple[Term, ...] = ()
        if len(samples(claim._replace(hypotheses=())).signs(factor) - {0}) != 1:
            facts = tuple(p for p, _ in substitution.unused_facts(claim) if p.free <= factor.free)
            if not facts:
                return None
        if (factor, facts) not in self.writings:
            aim = aim_of(claim if facts else claim._replace(hypotheses=()), factor)
            if not aim or [*self.writings.values()].count(None) >= MAX_FAILURES:
                return None
            writing = squares.decomposition(claim, factor, aim)
            self.writings[factor, facts] = (
                writing
                if writing is not None
                else sum_of_squares(factor, aim, facts, claim.goal.op in ("<", ">"), self.max_work)
            )
        writing = self.writings[factor, facts]
        return None if writing is None or steps.is_noted(writing) else Step("note", (writing,))


class _Descent(_Search):
    def _choose(self, claim: Sequent) -> Step | None:
        return (self.steps > 0 and by_moving_to_a_face(self, claim)) or super()._choose(claim)


def by_descent(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """The same, but variables are first removed where that only makes the goal harder to meet."""
    is_suited = any(root_index(t) and t.free for t in subterms(claim.goal))
    return _Descent(search).prove(claim) if is_suited else None


def with_classical_steps(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """The general tactic, with Gibbs' inequality and sums of squares at hand."""
    return _Search(search).prove(claim)


def by_rates(search: Search, _: Claim, claim: Sequent) -> Step | None:
    return in_rates(search, claim)


def by_roots_of_a_metric(search: Search, source: Claim, claim: Sequent) -> Step | None:
    return subadditive(search, claim, partial(by_classical_inequalities, search, source))


def by_each_term(search: Search, source: Claim, claim: Sequent) -> Step | None:
    return by_extremes(search, claim, partial(by_classical_inequalities, search, source))


def by_each_sign(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """|x| <= y is x <= y and -x <= y. Against another absolute value, both are better squared."""
    if claim.goal.op not in ("<", "<=") or [side.op == "abs" for side in claim.goal.args] != [True, False]:
        return None
    (x,), y = claim.goal.args[0].args, claim.goal.args[1]
    prove = partial(search.prove)
    alone = partial(search.from_only, hypotheses=claim.hypotheses, then=prove)
    first, second = (Step("have", (Term(claim.goal.op, (side, y)),)) for side in (x, -x))
    by_cases = partial(search.chain, steps=[Step("cases", ((x >= 0, x < 0),))], then=search.evident)
    return search.take(claim, first, prove, lambda rest: search.take(rest, second, alone, by_cases))


# Those that the goal's shape calls for, and then those that suit almost any.
PLANS = (
    *(by_gram_determinant, by_shannon, by_order_of_entropies, by_mediant, in_other_measures, term_by_term),
    *(by_completing_the_square, in_totals, by_one_share, by_rates, by_tight_point, by_taylor),
    *(by_bounding_a_part, by_two_rates, by_function_of_a_metric),
    *(by_contraposition, by_geometric_mean, by_each_sign, by_squaring),
    *(with_classical_steps, by_descent, by_roots_of_a_metric, by_each_term),
)


def by_classical_inequalities(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The plans that suit the goal's shape, and the search itself. Each has steps of its own."""
    if claim.goal.op == "and":
        alone = partial(
            search.from_only,
            hypotheses=claim.hypotheses,
            then=partial(by_classical_inequalities, search, source),
        )
        return search.take(claim, Step("each"), lambda part: search.opened(part) or alone(part))
    # On a domain only power means call for these. On whole tables, a first try adds only rounding.
    is_narrow = source.statement.space.kind == "domain" or (claim.whole and search.steps <= FIRST_TRY)
    for plan in (by_bounding_a_part,) if is_narrow else PLANS:
        with suppress(TooLarge, Undecided):
            if proof := plan(_Search(search), source, claim):
                return proof
    return None
