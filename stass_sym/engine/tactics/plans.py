"""Overall arguments, chosen by the shape of a statement and never by the measure."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial

from ...kernel.normal import is_rational, term_of
from ...kernel.rules import Sequent, Step, is_identity
from ...kernel.terms import (
    FALSE,
    TRUE,
    M,
    N,
    Term,
    conjuncts,
    equal,
    m,
    substitute,
    subterms,
)
from ...logic.claims import Claim
from ...logic.spaces import ONE_TABLE
from ...logic.statements import Statement
from ...logic.tables import TO_SECOND, P
from . import substitution
from .bounded_cells import by_bounded_cells
from .branches import by_each_branch, is_piecewise_rational
from .chords import by_subadditivity
from .clashes import by_clash
from .derivatives import by_derivative, by_each_coordinate
from .divisors import at_each, signed_divisors, signed_in_cells
from .extremes import by_extremes, extreme_in
from .gaps import across_a_gap
from .lexicographic import COUNTS, by_lexicographic_order
from .pointwise import by_one_branch, by_threshold, same_up_to_scale
from .reciprocals import by_product_of_logarithms, by_whole_divisors
from .restating import by_contraposition
from .samples import samples
from .search import Search
from .squares import by_multiples

Plan = Callable[[Search, Claim, Sequent], Step | None]
SHORT = 160  # symbols in a goal on four tables that is quick to multiply out


def by_signs_of_factors(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The difference factors, and each factor has an evident sign."""
    if is_identity(claim.goal):
        return search.evident(claim)
    is_cheap = claim.goal.op != "same" or (source.statement.compares_rankings and claim.goal.order[0] < SHORT)
    # A near miss's condition may well choose the branch.
    is_plain = is_rational if source.given is TRUE else is_piecewise_rational
    return search.opened(claim) if is_cheap and all(map(is_plain, source.formulas)) else None


def directly(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The general tactic. It writes only the first point in cells, so some signs are shown beforehand."""
    if not source.statement.has_two_points or claim.goal.op != "same":
        return search.prove(claim)
    formula = source.formulas[0]
    facts = [fact for each in source.formulas for fact in signed_in_cells(each)]
    facts += signed_divisors(formula, claim.whole & set(P)) if len(source.formulas) == 1 else ()
    facts = [fact for fact in facts if fact not in claim.stated]
    if not facts:
        return search.prove(claim)
    return search.take(claim, at_each(source.statement.tables, facts), search.prove) or search.prove(claim)


def by_order(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """Cases on which point has the larger m, n or m ± n. On whole tables they then differ by at least 1."""
    if not source.statement.has_two_points or not substitution.sides(claim.goal):
        return None
    # Solving a non-linear equation gives fractions, and with them the loss of what is whole.
    linear = tuple(h for h in claim.hypotheses if h.op != "==" or h in claim.frame)
    is_long = search.steps > 10  # a shorter search cannot afford the cases that rounding needs

    def case(part: Sequent) -> Step | None:
        if not claim.whole or linear == claim.hypotheses:
            return search.prove(part)

        def without_equations(rest: Sequent) -> Step | None:
            given = (*linear, *rest.hypotheses[len(claim.hypotheses) :])
            return search.from_only(rest, given, search.prove)

        def rounded(rest: Sequent) -> Step | None:
            """The equations may be needed only to show that a cell is not 0."""
            if open_ := [x for x in (m, TO_SECOND[m]) if len(rest.context.possible(x)) > 1]:
                return search.take(rest, substitution.split(rest, open_[0]), rounded)
            cells = (cell for table in source.statement.tables for cell in table.cells.values())
            steps = [
                Step("whole", (cell,)) for cell in cells if rest.is_whole(cell) and rest.entails(cell > 0)
            ]
            return search.chain(rest, steps, lambda left: without_equations(left) or search.prove(left))

        return without_equations(part) or (rounded if is_long else search.prove)(part)

    seen = samples(claim._replace(hypotheses=linear))
    pairs = [(count, substitute(count, TO_SECOND)) for count in COUNTS]
    pairs = [(a, b) for a, b in pairs if len(claim.context.possible(a - b)) > 1]
    if not pairs:
        return None
    side = substitution.sides(claim.goal)[0]
    matters = term_of(claim.context.form(source.formulas[0])).free
    # Best is a count that settles the comparison wherever it differs, as m does for a lexicographic order.
    a, b = min(
        pairs,
        key=lambda pair: (
            len(seen.signs(side * (pair[0] - pair[1])) - {0}),
            pair[0].free.isdisjoint(matters),
        ),
    )
    return search.take(claim, Step("cases", ((a > b, equal(a, b), a < b),)), case)


def by_classes(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """Cases on whether each class of a single table is empty. Many a formula collapses where one is."""
    if source.statement.space is not ONE_TABLE:
        return None
    splits = [substitution.split(claim, size) for size in (M, N) if len(claim.context.possible(size)) > 1]

    def case(part: Sequent, left: list[Step]) -> Step | None:
        return search.take(part, left[0], partial(case, left=left[1:])) if left else search.prove(part)

    return case(claim, splits) if splits else None


def by_terms(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """Take apart a minimum or a maximum: in a hypothesis, or in a goal on several tables."""

    brief = Search(search.clock, int(search.steps) // 3, search.proved)

    def at_once(case: Sequent) -> Step | None:
        return search.evident(case) or by_multiples(search, case) or brief.prove(case)

    if any(map(extreme_in, claim.hypotheses)):
        return by_extremes(search, claim, search.prove)
    if not all(map(extreme_in, conjuncts(claim.goal))) or len(claim.nonnegative) < 2 * len(P):
        return None
    each = [Step("each")] if claim.goal.op == "and" else []
    alone = partial(
        search.from_only, hypotheses=claim.hypotheses, then=partial(by_extremes, search, then=at_once)
    )
    return search.chain(claim, each, alone if each else partial(by_extremes, search, then=at_once))


def no_instance(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """The hypotheses cannot all hold."""

    def clash(rest: Sequent) -> Step | None:
        proof = by_bounded_cells(search, source, rest)
        if rest.whole and not proof:
            proof = search.chain(rest, substitution.opening(rest), partial(by_clash, search))
        return proof or search.prove(rest)

    return search.take(claim, Step("have", (FALSE,)), clash, search.evident)


def is_on_a_curve(statement: Statement) -> bool:
    """Whether an equation between products ties the points together, as equal precision does."""
    return any(h.op == "==" and h.args[0].op == "mul" for h in statement.hypotheses)


SHORTCUTS = (same_up_to_scale, by_threshold, by_signs_of_factors, by_derivative)
ON_TABLES = (
    *(by_subadditivity, by_terms, by_contraposition, directly, by_each_branch),
    *(by_one_branch, by_classes, by_each_coordinate),
)
ON_A_DOMAIN = (
    *(across_a_gap, by_bounded_cells, by_lexicographic_order, by_one_branch),
    *(by_whole_divisors, by_product_of_logarithms),
)
ROUNDING = (across_a_gap, by_product_of_logarithms)  # these often need a positive cell to be at least 1


def _has_rational_branches(term: Term) -> bool:
    return term.op == "if" and all(is_rational(x) or _has_rational_branches(x) for x in term.args[1:])


@lru_cache(64)
def _quickest(formulas: tuple[Term, ...], on_a_curve: bool) -> tuple[Plan, ...]:
    """For a claim on one table or two."""
    if not all(map(is_piecewise_rational, formulas)):  # two points on a curve must then be put in order first
        return SHORTCUTS if on_a_curve else (*SHORTCUTS, directly)
    # The derivative needs continuity at each guard, which takes as many cases as the claim itself.
    is_branching = any(map(_has_rational_branches, subterms(*formulas)))
    return (*SHORTCUTS[:-1], directly, by_derivative) if is_branching else (*SHORTCUTS, directly)


def plans_for(claim: Claim, scope: str, general: int | None, is_brief: bool) -> tuple[Plan, ...]:
    """The shortcuts, the special plans, and so many of the two general ones. None expands no four tables."""
    statement = claim.statement
    if general is None:
        return SHORTCUTS if len(statement.calls) > 2 else _quickest(claim.formulas, is_on_a_curve(statement))
    if statement.space.kind != "domain":
        return (*SHORTCUTS, *ON_TABLES)
    if is_brief and any(len(substitution.logarithms(formula)) > 1 for formula in claim.formulas):
        general = 0  # rounding seldom helps the general plans past several logarithms
    order = (by_order, directly) if scope != "real" or is_on_a_curve(statement) else (directly, by_order)
    return (*SHORTCUTS, *ON_A_DOMAIN, *order[:general])
