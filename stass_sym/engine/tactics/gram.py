"""Triangle inequalities for angles and chords: acos(s) and sqrt(1 - s), where s is a cosine.

Three numbers in [-1, 1] are the cosines between three vectors if their Gram determinant is not negative.
The determinant of a cosine or a correlation is rational, and the Cauchy-Binet formula gives it
coefficients of one sign.
"""

from __future__ import annotations

from functools import partial

from ...kernel.normal import is_rational, root_index
from ...kernel.rules import Sequent, Step
from ...kernel.terms import HALF, ONE, ZERO, Term, all_of, apply, equal, num, replace, subterms, var
from ...logic.claims import Claim
from .samples import samples
from .search import Search

# A lemma's variables are not negative, so each of these is 1 minus a cosine.
a, b, c = SIDES = var("a"), var("b"), var("c")


def _determinant(x: Term, y: Term, z: Term) -> Term:
    return apply("add", 1, 2 * x * y * z, -(x**2), -(y**2), -(z**2))


def _acos(x: Term) -> Term:
    return apply("acos", x)


def _angles(search: Search, claim: Sequent) -> Step | None:
    """acos(1 - a) <= acos(1 - b) + acos(1 - c), by the formula for the cosine of a sum."""
    t, u = var("t"), var("u")  # the tangents of half the angles
    values = [2 * v**2 / (1 + v**2) for v in (t, u)]
    halves = [
        Step("let", (side, value, v, (side / (2 - side)) ** HALF >= 0))
        for side, value, v in zip((b, c), values, (t, u), strict=True)
    ]
    x, y = (1 - value for value in values)
    cosine = x * y - 4 * t * u / ((1 + t**2) * (1 + u**2))
    gap = _acos(x) + _acos(y) - _acos(cosine)
    within = (t > 0, t * u < 1)
    slope = Step("slope", (gap, (t,), (ONE,), (ZERO,), (t,), t, var("v"), within, ()))

    def addition(case: Sequent) -> Step | None:
        def moving(part: Sequent) -> Step | None:
            level = Step("have", (equal(gap, replace(gap, t, ZERO)),))
            return search.take(part, level, lambda p: search.take(p, slope, search.prove), search.prove)

        return search.take(case, Step("cases", ((t > 0, equal(t, 0)),)), moving, search.prove)

    def in_tangents(case: Sequent) -> Step | None:
        formula = Step("lemma", ((), (t * u < 1,), equal(gap, 0), ()))
        add_up = search.noting(gap + (_acos(cosine) - _acos(1 - a)))
        # The determinant is (1 - a - cosine) times this, which is positive if 1 - a < cosine.
        other = search.noting((cosine - (1 - a)) + 8 * t * u / ((1 + t**2) * (1 + u**2)))
        return search.take(
            case,
            Step("cases", ((1 - a >= cosine, 1 - a < cosine),)),
            lambda part: search.take(part, formula, addition, add_up),
            other,
        )

    def below_pi(case: Sequent) -> Step | None:
        bounded = Step("have", (all_of(b < 2, c < 2),))
        return search.take(case, bounded, search.prove, partial(search.chain, steps=halves, then=in_tangents))

    beyond = search.noting((_acos(1 - b) - _acos(c - 1)) + (_acos(-ONE) - _acos(1 - a)))
    return search.take(claim, Step("cases", ((b + c >= 2, b + c < 2),)), beyond, below_pi)


def _chords(search: Search, claim: Sequent) -> Step | None:
    """sqrt(a) <= sqrt(b) + sqrt(c): by Heron's formula the determinant is 16 area^2 - 2abc."""
    p, q, r = (side**HALF for side in SIDES)
    heron = Step("note", (_determinant(1 - a, 1 - b, 1 - c) + 2 * a * b * c,))
    names = x, y, z = var("x"), var("y"), var("z")
    area = 4 * y**2 * z**2 - (y**2 + z**2 - x**2) ** 2

    def triangle(general: Sequent) -> Step | None:
        def too_long(case: Sequent) -> Step | None:
            u = var("u")
            return search.chain(case, [Step("let", (x, y + z + u, u, x > y + z))], search.evident)

        return search.take(general, Step("cases", ((x <= y + z, x > y + z),)), search.evident, too_long)

    lemma = Step("lemma", (names, (area >= 0,), x <= y + z, (p, q, r)))
    return search.chain(claim, [heron], lambda rest: search.take(rest, lemma, triangle, search.evident))


def _may_be_cosines(claim: Sequent, values: list[Term]) -> bool:
    """A sum of roots among them would leave a determinant too long to expand."""
    factors = (f for f, _ in claim.context.form(values[0]).powers)
    is_plain = all(is_rational(f) or root_index(f) for f in factors)
    return is_plain and -1 not in samples(claim).signs(_determinant(*values))


def by_gram_determinant(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """The goal is a triangle inequality for a multiple of acos(s) or of sqrt(1 - s)."""
    if claim.goal.op != "<=" or claim.goal.args[1].op != "add" or len(claim.goal.args[1].args) != 2:
        return None
    sides = (claim.goal.args[0], *claim.goal.args[1].args)
    outermost = [
        [t for t in subterms(side) if t.free and (t.op in ("acos", "asin") or t.args[1:] == (HALF,))][-1:]
        for side in sides
    ]
    if not all(outermost) or len(kinds := {found[0].op for found in outermost}) > 1:
        return None
    inside = [found[0].args[0] for found in outermost]
    is_angle = kinds != {"pow"}  # pi/2 - asin(s) is acos(s)
    # The root of 1 - s is often scaled, to lie in [0, 1] or to be a chord.
    choices = [inside] if is_angle else [[1 - k * s for s in inside] for k in (ONE, num(2), HALF)]
    cosines = next((each for each in choices if _may_be_cosines(claim, each)), None)
    if cosines is None:
        return None
    given = (*(side <= 2 for side in SIDES if is_angle), _determinant(1 - a, 1 - b, 1 - c) >= 0)
    p, q, r = (_acos(1 - side) if is_angle else side**HALF for side in SIDES)
    lemma = Step("lemma", (SIDES, given, p <= q + r, tuple(1 - s for s in cosines)))
    general = partial(_angles if is_angle else _chords, search)
    return search.take(
        claim,
        Step("have", (_determinant(*cosines) >= 0,)),
        search.prove,
        lambda rest: search.take(rest, lemma, general, search.evident),
    )
