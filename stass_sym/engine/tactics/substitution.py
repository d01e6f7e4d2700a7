"""Changes of variable that turn hypotheses into non-negative variables.

A hypothesis such as m > m' is used by writing m = m' + u. Once all are used so, signs can be read
off coefficients.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import floor

from flint import fmpz_poly

from ...kernel.normal import is_rational, rational_form, term_of
from ...kernel.rules import Sequent, Step, premises
from ...kernel.signs import difference
from ...kernel.terms import (
    MONOTONE,
    ONE,
    SIGNS,
    TRUE,
    ZERO,
    M,
    N,
    Term,
    constant,
    equal,
    m,
    n,
    num,
    replace,
    subterms,
    var,
)
from .polynomials import polynomial

INEQUALITIES = ("<", "<=", ">", ">=")
FEW = 12  # values of a bounded whole variable that are taken one by one


def fresh(claim: Sequent, names: str = "uvw") -> Term:
    candidates = (var(f"{name}{i or ''}") for i in count() for name in names)
    return next(v for v in candidates if claim.is_fresh(v))


def split(claim: Sequent, a: Term, b: Term = ZERO) -> Step:
    """Cases on how a compares with b, leaving out those that cannot arise."""
    alternatives = {1: a > b, 0: equal(a, b), -1: a < b}
    possible = claim.context.possible(difference(a > b))
    return Step("cases", (tuple(case for sign, case in alternatives.items() if sign in possible),))


def slope_from(start: Term, x: Term, speed: int, h: Term, v: Term, within: tuple[Term, ...]) -> Step:
    """The mean value theorem for h, as one variable rises (speed 1) or falls from `start` to its value."""
    length = x - start if speed > 0 else start - x
    return Step("slope", (h, (x,), (num(speed),), (start,), (x,), length, v, within, ()))


def sides(condition: Term) -> tuple[Term, ...]:
    """The terms whose signs decide a condition, unless it is made of other conditions."""
    return (
        condition.args
        if condition.op == "same"
        else (difference(condition),)
        if condition.op in SIGNS
        else ()
    )


def smaller_and_larger(inequality: Term) -> tuple[Term, ...]:
    return inequality.args if inequality.op in ("<", "<=") else inequality.args[::-1]


def excess(inequality: Term) -> Term:
    """The larger side minus the smaller."""
    smaller, larger = smaller_and_larger(inequality)
    return larger if smaller is ZERO else larger - smaller


def logarithms(term: Term) -> list[Term]:
    return [t for t in subterms(term) if t.op == "log" and t.free]


def is_transcendental(term: Term) -> bool:
    return any(t.free and t.op in (*MONOTONE, "xlogy") for t in subterms(term))


def tidy(term: Term) -> Term:
    return term_of(rational_form(term)) if is_rational(term) else term


def in_cells(claim: Sequent) -> Step | None:
    """Write M as m + fn, and N as n + tn."""
    if equal(M, N) in claim.stated:
        return Step("put", (N, M))
    for margin, count_, cell in ((M, m, var("fn")), (N, n, var("tn"))):
        if (margin >= count_) in claim.stated and claim.is_fresh(cell):
            return Step("let", (margin, count_ + cell, cell, margin >= count_))
    return None


def unused_facts(claim: Sequent) -> Iterator[tuple[Term, str]]:
    """Each polynomial p with p > 0, p >= 0 or p == 0 known, which its coefficients do not show."""
    context = claim.context
    keys = [k for k in context.facts if k not in context.nonnegative and isinstance(k, Term)]
    for key in sorted(keys, key=lambda k: k.order):
        if not is_rational(key) or rational_form(key).powers != ((key, 1),):
            continue
        signs = context.possible(key)
        if len(signs) < 3 and signs != (-1, 1) and not _evidently(claim, key):
            relation = "==" if signs == (0,) else ">=" if 0 in signs else ">"
            p = polynomial(key)
            yield (p.term(-p.value) if -1 in signs else key), relation


def _equations_first(facts: Iterator[tuple[Term, str]]) -> list[tuple[Term, str]]:
    """An equation removes a variable, where an inequality only trades one for another."""
    return sorted(facts, key=lambda fact: fact[1] != "==")


def _preference(x: Term) -> tuple[bool, bool, str]:
    """The second point gives way to the first, and a parameter to neither."""
    return x.value.startswith("$"), not x.value.endswith("'"), x.value


def solved(claim: Sequent, p: Term, relation: str, x: Term) -> Step:
    """The step that eliminates x, in which p is linear."""
    poly = polynomial(p)
    b, a = poly.in_powers_of(x)
    if relation == "==":
        return Step("put", (x, tidy(poly.term(-b) / poly.term(a))))
    u = fresh(claim)
    top = poly.term(-b) + u if b else u
    return Step("let", (x, top if a == 1 else top / poly.term(a), u, Term(relation, (p, ZERO))))


@lru_cache(1024)
def linear_parts(p: Term) -> list[tuple[Term, Term, Term]]:
    """Each (x, a, b) with p = a x + b, simplest a first."""
    poly = polynomial(p)
    linear = sorted(
        (x for x, degree in poly.degrees.items() if degree == 1 and x.op == "var"), key=_preference
    )
    parts = [(x, *map(poly.term, reversed(poly.in_powers_of(x)))) for x in linear]
    return sorted(parts, key=lambda part: (bool(part[1].free), part[1].order[0]))  # type: ignore[arg-type]


@lru_cache(4096)
def _sign_of_coefficients(term: Term) -> int:
    signs = {c > 0 for c in polynomial(term).coefficients.values()}
    return 0 if len(signs) > 1 else -1 if signs == {False} else 1


def _evidently(claim: Sequent, term: Term) -> int:
    """The weak sign of a polynomial, by its coefficients."""
    return _sign_of_coefficients(term) if term.free.issubset(claim.nonnegative) else 0


def exact_change(claim: Sequent, linear_only: bool = False) -> Step | None:
    """A change of variable that uses up a hypothesis and leaves no new one."""
    context = claim.context
    for x in claim.nonnegative:
        if context.possible(x) == (0,):
            return Step("put", (x, ZERO))
    for p, relation in _equations_first(unused_facts(claim)):
        for x, a, b in linear_parts(p):
            direction = _evidently(claim, a)
            if (linear_only and a.free) or not direction or 0 in context.possible(a):
                continue
            if (
                x in claim.whole
                and x in claim.nonnegative
                and not b.free
                and constant(a) not in (1, -1, None)
            ):
                continue  # a fractional bound on a count is better rounded
            if x not in claim.nonnegative:
                return solved(claim, p, relation, x)
            if (b is ZERO or _evidently(claim, b) == -direction) and (direction > 0 or relation == "=="):
                return solved(claim, p, relation, x)
    return None


def rounding_up(claim: Sequent) -> Step | None:
    """A whole number that is positive is at least 1."""
    if not claim.whole:
        return None
    facts = list(unused_facts(claim))
    positive = [p for p, relation in facts if relation == ">" and len(p.free) == 1]
    # While two variables are still to be compared, adding constants would only multiply the cases.
    if not any(_compares_variables(p) for p, _ in facts if p.free & _in_play(claim)):
        wanted = _in_play(claim).union(*(p.free for p, _ in facts if len(p.free) == 1))
        positive += [x for x in claim.nonnegative if x in wanted and claim.context.possible(x) == (1,)]
    for cut in (between_integers(claim, p) for p, _ in facts):
        if cut is not None:
            return cut
    waiting = (p for p in positive if claim.is_whole(p) and (p >= 1) not in claim.stated)
    return next((Step("whole", (p,)) for p in waiting), None)


def _compares_variables(p: Term) -> bool:
    """Whether it is linear, with variables on both sides."""
    poly = polynomial(p)
    return (
        poly.value.total_degree() == 1 and len({c > 0 for e, c in poly.coefficients.items() if any(e)}) == 2
    )


def _in_play(claim: Sequent) -> frozenset[Term]:
    """The variables of those factors of the goal whose signs are open."""
    goal, context = claim.goal, claim.context
    factors = (f for side in sides(goal) for f, _ in context.form(side).powers)
    return (
        frozenset().union(*(f.free for f in factors if not context.settled(context.factor_signs(f))))
        or goal.free
    )


def between_integers(claim: Sequent, factor: Term) -> Step | None:
    """Cases on a whole variable, cut where a polynomial in it alone has a root."""
    poly = polynomial(factor)
    if len(poly.degrees) != 1 or not claim.whole.issuperset(poly.degrees):
        return None
    (x,) = poly.degrees
    roots: list = fmpz_poly(
        [int(c.leading_coefficient()) if c else 0 for c in poly.in_powers_of(x)]
    ).complex_roots()
    middles = (root.real.mid().man_exp() for root, _ in roots if root.imag == 0)
    for cut in sorted(floor(int(digits) * Fraction(2) ** int(shift)) for digits, shift in middles):
        if (
            cut >= 0
            and poly.value(*[cut] * poly.ring.context.nvars())
            and claim.context.decide(x > cut) is None
        ):
            return Step("cases", ((x > cut, x <= cut),))
    return None


def _on_a_zero(claim: Sequent, divisor: Term) -> Step | None:
    """Cases on a variable by which the divisor may vanish, or else on the divisor. None if it cannot."""
    if 0 not in (signs := claim.context.possible(divisor)):
        return None
    if len(divisor.free) > 3 and len(signs) > 1:  # one by one, they would repeat the main case many times
        return split(claim, divisor)
    variables = sorted(divisor.free, key=_preference)
    return split(claim, next((v for v in variables if 0 in claim.context.possible(v)), divisor))


def costly_changes(claim: Sequent, about: frozenset[Term]) -> Iterator[Step]:
    """Steps towards using a hypothesis on these variables, at the price of cases or of degree."""
    context = claim.context
    for p, relation in _equations_first(fact for fact in unused_facts(claim) if fact[0].free & about):
        parts = [(x, a, b, _evidently(claim, a), _evidently(claim, b)) for x, a, b in linear_parts(p)]
        for _, a, _, up, rest in parts:
            if up * rest == -1 and (up > 0 or relation == "==") and (cases := _on_a_zero(claim, a)):
                yield cases
                return
        poly = polynomial(p)
        if poly.value.total_degree() == 1:
            # Comparing one variable from each side lets the two cancel.
            pairs = [(x, y) for x, _, _, up, _ in parts for y, _, _, down, _ in parts if up > 0 > down]
            pairs = [(x, y) for x, y in pairs if len(context.possible(x - y)) == 3]
            if pairs and len(poly.coefficients) > 2:
                x, y = min(pairs, key=lambda pair: pair[0].value.rstrip("'") != pair[1].value.rstrip("'"))
                weights = {v: a for v, a, *_ in parts}
                y = y if claim.whole else tidy(-weights[y] / weights[x] * y)
                yield Step("cases", ((x >= y, x < y),))
                return
        for x, a, b, up, rest in parts:
            if (up, rest) == (-1, 1) and relation != "==":
                if (
                    x in claim.whole
                    and 0 <= (constant(b / -a) or 0) - 1 < FEW
                    and context.possible(x) == (0, 1)
                ):
                    yield split(claim, x)
                yield _bounded(claim, p, relation, x, a, b)
                return
        if relation == "==":
            for x, a, *_ in parts:
                yield solved(claim, p, relation, x) if 0 not in context.possible(a) else split(claim, a)
                return


def _bounded(claim: Sequent, p: Term, relation: str, x: Term, a: Term, b: Term) -> Step:
    """x is at most b/-a, so it is 0 or else that bound over 1 + u."""
    weight = tidy(-a * x)
    if cases := _on_a_zero(claim, weight):
        return cases
    u = fresh(claim)
    return Step("let", (x, b / tidy(-a * (ONE + u)), u, Term(relation, (p / weight, ZERO))))


@lru_cache(512)
def _opening(bare: Sequent) -> tuple[Step, ...]:
    step = in_cells(bare) or exact_change(bare, linear_only=True)
    return () if step is None else (step, *_opening(premises(bare, step.rule, step.terms)[0]))


def opening(claim: Sequent) -> tuple[Step, ...]:
    """The first changes of variable. They come from the linear hypotheses, which many claims share."""
    return _opening(claim.assuming(claim.frame, TRUE))


def after_opening(claim: Sequent, term: Term) -> Term:
    """A term of the claim, as those changes of variable leave it."""
    for step in opening(claim):
        term = replace(term, *step.terms[:2])
    return term
