"""The kernel alone, against independent arithmetic: a case for each side condition, then random ones.

`python -m tests.mutation` shows that each side condition is needed for one of these to pass. It picks
the tests for a file of the kernel by their names.
"""

from fractions import Fraction as F
from itertools import product

import pytest
from flint import fmpq, fmpq_mpoly_ctx

from stass_sym.kernel import exact, normal
from stass_sym.kernel.calculus import continuity
from stass_sym.kernel.normal import Ring, TooLarge, rational_form, term_of
from stass_sym.kernel.rules import Rejected, Sequent, Step, check, premises
from stass_sym.kernel.signs import Context
from stass_sym.kernel.terms import HALF, ONE, PI, UNDEFINED, ZERO, apply, equal, num, replace, unequal
from stass_sym.kernel.theorems import Theorem

from .kernel_checks import (
    TRIALS,
    acos,
    asin,
    atan,
    binomial,
    both,
    branch,
    check_context,
    check_continuity,
    check_derivative,
    check_exact,
    cos,
    either,
    erf,
    erfinv,
    exp,
    factorial,
    floor,
    grid,
    least,
    log,
    most,
    normcdf,
    probit,
    refutes,
    run,
    same,
    sin,
    size,
    tan,
    u,
    v,
    x,
    xlogy,
    y,
    z,
)
from .reference import Point

far = 1000 - x
ROOT2 = num(2) ** HALF


def hypertail(*cells):
    return apply("hypertail", *cells)


# Each row is a term or a condition, then any hypotheses.
REWRITES = [
    (atan(far / size(far)),),
    (asin(far / size(2 * far)),),
    (atan((z - 5) / size(z - 5)), z < 5),
    (atan(2 * z / size(z)), z > 0),
    (atan(z * (z - 1) / size(z) / size(z - 1)), z * (z - 1) < 0),
    (1 + exp(xlogy(far, y) + 1),),
    (exp(xlogy(far, y) / 2 + 1),),
    (exp(xlogy(far, y) + 1), equal(y, 0)),
    (xlogy(x, z * y) + xlogy(far, 0),),
    (size(xlogy(far, y) - xlogy(far, y + z**2)),),
    (xlogy(x, y) ** z,),
    (exp(2 * log(x) + z),),
    (size(z),),
    (size(z - 5), z < 5),
    ((z**2) ** HALF,),
    ((z * (z - 1)) ** HALF,),
    ((z * (z - 5)) ** HALF, z < 0),
    ((x - x) ** HALF + 1,),
    (x ** F(5, 4) + x ** F(1, 3),),
    ((-z) ** HALF + z, z <= 0),
    (size(z) ** 3 + z,),
    (log(z * (z - 1)),),
    (log(x**HALF * exp(z) / 12),),
    ((2 * z) ** x,),
    ((z * (z - 1)) ** x,),
    ((x - x) ** y,),
    ((z - z) ** 0,),
    (branch(far > 0, x, y),),
    (branch(x > 0, x, y), equal(x, 0)),
    (least(z, 1) - most(z, x),),
    (binomial(x, y),),
    (binomial(x, -y),),
    (binomial(x + y, y),),
    (hypertail(x, y, 2, 1) - hypertail(y, x, 1, 2),),
    (sin(z * PI),),
    (sin(7 * PI / 6) + sin(4 * PI / 5) + x,),
    (sin(-z) + cos(z) + tan(z) + acos(z),),
    (sin(size(z) / z), z > 0),
    (atan(1 / z),),
    (atan(x / y),),
    (atan(y / x),),
    (atan(size(z) ** HALF * x),),
    (asin(z * (1 - z**2) ** HALF / size(z)),),
    (asin((1 - z**2) ** HALF),),
    (asin(-((1 - z**2) ** HALF)),),
    (asin(z / (1 + z**2) ** HALF),),
    (asin((1 - z**2) ** HALF * (z - 5) / size(z - 5)),),
    (x / 2 + y / 3 - 2 * z,),
    *(((base**y) ** (1 / y),) for base in (x, z, z * (z - 1))),
    ((z**x) ** (1 / x), z**x > 0),
    (ZERO**y + ZERO ** (y + 1),),
    *((f(z) + f(-z / 2) + f(z - z),) for f in (erf, erfinv, normcdf, floor)),
    *((f(g(z / 2)),) for f in (erf, erfinv) for g in (erf, erfinv, atan)),
    (probit(x) + normcdf(probit(y)) + floor(num(F(-3, 2))),),
    (apply("twotail", x, y, 2, 1) + apply("twotail", y, 3, x, 2),),
]
SIGN_RULES = [
    *((term,) for term in (z, x, x - y, y - x, x + y, x * z, z * x, -x, x / z, z**2, z**3, z**-2, x**-HALF)),
    *((term,) for term in (z**x, x**z, x**y, z**x - 1, log(x), acos(z), atan(z), asin(z), x**HALF, exp(z))),
    *((term,) for term in (least(x, y), least(x, z), most(-x, -y), most(x, z), least(1, x), least(x, 1))),
    *((f(z) - f(x),) for f in (log, exp, asin, acos, atan, sin, size)),
    *((z**k - x**k,) for k in (2, 3, -1, HALF, -HALF, y)),
    (x**3 - y**HALF,),
    (exp(z) - atan(x),),
    (apply("add", exp(z), -exp(x), 5),),
    (exp(z) + exp(x),),
    (apply("add", exp(z), size(exp(x))),),
    (log(x) + 2 * log(y),),
    (log(x) + HALF * log(y),),
    (log(x) + 2 * exp(y),),
    (log(x) * log(y),),
    (log(x) + apply("mul", 2, log(y), z),),
    (sin(x),),
    (sin(-x),),
    (sin(z), z <= PI, z >= -PI),
    (sin(z), z <= PI),
    (sin(z), z >= -PI),
    (factorial(z - 1),),
    (apply("hold", z),),
    (branch(x > 0, -1, 1),),
    (branch(z > 0, x, -y),),
    (x**0,),
    (acos(z), z < 1),
    (z**x, z < 0),
    (x**-3 - 1, x > 1),
    *((f(z) - f(x), z < x) for f in (log, exp, asin, acos, atan, sin)),
    *((z**k - x**k, z < x) for k in (2, 3, -1, HALF, -HALF)),
    (x**3 - y**HALF, x < y),
    (exp(z) - atan(x), z < x),
    (apply("add", exp(z), -exp(x), 5), z < x),
    (exp(z) + size(exp(x)), z < x),
    (log(x) * log(y), x * y < 1),
    (log(x) + apply("mul", 1, log(y), z), x * y < 1),
    (sin(x), x > PI),
    (sin(-x), x > PI),
    *((f(z),) for f in (erf, erfinv, normcdf, probit, floor)),
    *((f(z) - f(y), z < y) for f in (erf, erfinv, normcdf, floor)),
    *((floor(z), given) for given in (z > 0, z < 0, z >= 1, z <= 1, equal(z, 0), equal(z, 1))),
    (probit(y), y < HALF),
    (probit(y), y > 0),
    (probit(x) - probit(y), x > y),
    (floor(z) - floor(y), z > y),
    (size(z) - size(x), z < x),
    (normcdf(z), z < 0),
    *((apply("add", f(z), c),) for f in (sin, tan) for c in (1, -1, HALF)),
    *((apply("add", sin(z), c, c * 5 * z, -c),) for c in (1, -1)),
    (apply("add", sin(z), z, 1),),
]
LOGS_OF_ZERO = [
    (xlogy(x, 0),),
    (xlogy(z, x) - xlogy(z, y),),
    (xlogy(z, x) + xlogy(z, y) - xlogy(z, x + y),),
]
FACTS = [
    (z, x * z >= 0),
    (z, z**2 > 0),
    (z, z**2 * (z - 5) < 0),
    (z, size(z) > 0),
    (z, size(z) * (z - 5) < 0),
    (z, z * (z - 1) > 0),
    (z * (z - 1), x * z * (z - 1) >= 0),
    (z * (z - 1) * -y, z * (z - 1) > 0),
    (z**2 * (z - 1), z * (z - 1) > 0),
    (z * (z - 1), z**2 * (z - 1) < 0),
    (z, z**2 * (z - 1) * (z - 5) > 0, unequal(z, 1)),
    (z * (z - 1) * (z - 5), z**2 * (z - 1) * (z - 5) > 0),
    (y - 1, xlogy(far, y) >= 0),
    (y, equal(xlogy(far, y), 0)),
    (z, either(z > 0, x > 0)),
    (z, either(x > 0, z > 0)),
    (z, either(z > 0, z < 0)),
    (z, either(x > 0, both(z > 0, y > 0))),
    (z, either(x > 0, either(y > 0, equal(x, 1)))),
    (z, either(x > 0, x * z > 0, atan(z) > 0)),
    (z, either(x > 0, z * atan(z - 5) > 0), z < 5),
    (z, either(x > 0, y * size(z) > 0)),
    (z, either(x > 0, same(z, y))),
    (z, either(x > 0, size(z) * x > 0), equal(z * y, 0)),
    (z, same(z, -x)),
    (z, apply("differ", z, x)),
    (z, x > 0),
    (z, z > 0),
    (z, x - y > 0),
    *((apply(op, z, x),) for op in ("<", "<=", "==", "!=", ">=", ">", "same", "differ")),
    (both(z > 0, x > 0),),
    (either(z > 0, x > 0),),
    (same(z, z**2),),
    (same(z, -z),),
    (same(z * x, z * y),),
    (same(z * x, -z * x),),
    (same((z - 1) * z, (z - 1) * z**2),),
    (same(x, y),),
    (apply("differ", z, z),),
    (same((z - 5) * x, (z - 5) * y), z < 5),
    (z, either(x > 0, either(equal(x, 0), x < 0))),
    (z, either(x > 0, either(z > 0, x < 0))),
    (z, either(x > 0, (y + 1) * atan(z) > 0)),
]


@pytest.mark.parametrize("row", REWRITES)
def test_normal_forms(row):
    assert check_context(row[0], row[1:])


@pytest.mark.parametrize("row", SIGN_RULES + FACTS + LOGS_OF_ZERO)
def test_signs_and_truth(row):
    assert check_context(row[0], row[1:])


@pytest.mark.parametrize(
    ("a", "b", "hypotheses"),
    [
        (atan(far / size(far)), PI / 4, (far > 0,)),
        (atan(far / size(far)), -PI / 4, (far < 0,)),
        (exp(xlogy(far, y) + 1), exp(1) * y**1000 / exp(x * log(y)), (y > 0,)),
        (exp(log(x) + 1), exp(1) * x, ()),
        (xlogy(x, x / y), xlogy(x, x) - x * log(y), ()),
    ],
)
def test_normal_forms_still_make_the_sound_rewrites(a, b, hypotheses):
    assert not Context((x, y), hypotheses).form(a - b).number


def test_signs_that_cannot_be_computed_are_left_open():
    assert Context((), ()).possible(cos(F(1, 10**3000)) - 1) == (-1, 0, 1)


def test_normal_polynomials_have_no_negative_powers():
    with pytest.raises(TooLarge):
        Ring([x]).multiply(1, [(x, -1)])


def test_signs_of_entropies_with_empty_cells():
    assert Context((x, y), ()).holds(xlogy(x, x / (x + y)) + xlogy(y, y / (x + y)) <= 0)


@pytest.mark.parametrize(
    "term",
    [
        *(x / z, x / 0, z**x, x**z, z**z, z**-1, z**HALF, z**-HALF, log(z), xlogy(x, z), xlogy(z, 1 / x)),
        *(asin(z), acos(z), tan(z), factorial(z), binomial(z, y), binomial(x, z), hypertail(x, y, z, 1)),
        *(branch(z > 0, log(z - 1), 1 / z), branch(1 / z > 0, 1, 2), UNDEFINED + x, size(z), most(z, ROOT2)),
        *(both(z > 0, 1 / (z - 1) > 0), either(z > 0, 1 / z > 0), both(1 / z > 0, x > 0), same(z, x)),
        *(z ** (x * ROOT2**2), z ** (log(4) / log(2)), hypertail(x, 4, 5, y), hypertail(y, 4, 5, 7)),
        *(erfinv(z), probit(z), normcdf(z), floor(z), floor(ROOT2 * z), apply("twotail", x, y, z, 1)),
        *(apply("twotail", x, 4, 5, y), apply("twotail", 3, x, 3, y)),
        *(branch(z >= 0, 1, 1 / z), either(z >= 0, 1 / z > 0)),
        *(ROOT2 * x - x, (ROOT2 + z) ** 2, exp(z / 10**3000), ROOT2 / z, z * ROOT2),
    ],
    ids=lambda term: term.op,
)
def test_terms_have_their_domains_and_exact_values(term):
    assert check_exact(term)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (xlogy(ROOT2**2 - 2, 0), 0),
        ((ROOT2**2 - 2) ** 0, 1),
        (num(-2) ** (ROOT2**2 + 1), -8),
        (floor(ROOT2**2), 2),
    ],
)
def test_exact_values_where_an_integer_does_not_look_like_one(term, value):
    assert exact.approximate(exact.Evaluation({}).value(term)) == pytest.approx(value)


def test_terms_are_undefined_at_a_pole_of_tan():
    assert exact.Evaluation({z: HALF.value}).value(tan(PI * z)) is None


def test_exact_sign_of_a_tiny_number_is_not_zero():
    big = 10**400
    tiny = num(big**2 + 1) ** HALF + num(big**2 - 1) ** HALF - 2 * big
    assert exact.sign(tiny) == -1
    assert exact.sign(1 / (2 * big + tiny) - F(1, 2 * big)) == 1
    with pytest.raises(exact.Undecided):
        exact.sign(cos(F(1, 10**3000)) - 1)
    with pytest.raises(exact.Undecided):
        exact.sign(num(big**10 + 1) ** HALF + num(big**10 - 1) ** HALF - 2 * big**5)


def test_exact_separation_bound_is_below_small_numbers():
    big = 10**30
    gap = apply("add", num(big**2 + 1) ** HALF, -big)  # just under 1/(2 big)
    second = apply("add", num(big**2 + 1) ** HALF, num(big**2 - 1) ** HALF, -2 * big)
    for term in (gap, second, gap * gap, ONE / big, gap**5, num(big) ** -3, num(F(1, big)) ** F(7, 2)):
        assert 2.0 ** -min(exact._separation(term), 1000) <= abs(exact.approximate(term))


@pytest.mark.parametrize(
    "term",
    [
        *(1 / z, x**z, size(z) ** z, z**x, xlogy(z, z), xlogy(x, z), z**HALF + 1 / x, z + exp(1 / x)),
        branch(x > 0, floor(z), z),
        *(branch(z > 0, 1, 0), branch(z >= 0, z, x), branch(both(x > 0, z > 0), 1, 0)),
        *(branch(z > -5, 1 / z, 0), branch(z < -5, 0, 1 / z), branch(1 / z > 1, 1, 0)),
        *(branch(x > 0, branch(apply(op, z, 1), 1, 0), 0) for op in ("same", "differ")),
        branch(z >= 0, 0, branch(equal(z, 0), 0, 1)),
        branch(z > 0, branch(equal(z, 0), 0, 1), 0),
    ],
    ids=lambda term: term.op,
)
def test_calculus_continuity(term):
    assert check_continuity(term)


def test_calculus_asks_more_of_xlogy_than_it_may_need():
    assert Point({z: 0})(continuity(xlogy(z, size(z)), {z: ONE})) is False


flat = most(z - 5, 0)  # zero all around each point of the grid, but not evidently


@pytest.mark.parametrize(
    "term",
    [
        *(f(z / 3) for f in (log, exp, sin, cos, tan, asin, acos, atan, size, erf, erfinv, normcdf, probit)),
        *(z**2, z**3, z**0 + z, z**-HALF, z**x, x**z, z**z, x * z * z, z / x, z / (1 + z), xlogy(z, 2 * z)),
        *(least(z, 1), most(z, 1), branch(z > 0, z, 2 * z), -z),
        *(flat**HALF, z + flat**0, flat**x, xlogy(flat, -1), asin(1 + flat), acos(flat - 1)),
        *(
            z + branch(z > 0, f, 0)
            for f in (factorial(z), binomial(z, 2), hypertail(z, 1, 1, 1), apply("hold", z))
        ),
    ],
    ids=lambda term: term.op,
)
def test_calculus_derivatives(term):
    assert check_derivative(term)


def claim(goal, *hypotheses, whole=(), nonnegative=(x, y)):
    return Sequent(nonnegative, frozenset(whole), hypotheses, goal)


def slope(h, relation, start, end, /, *hypotheses, whole=(), **changes):
    """A claim on h at two values of z, and the step along the line between them."""
    start, end = (value + ZERO if isinstance(value, int) else value for value in (start, end))
    goal = changes.pop("goal", apply(relation, replace(h, z, end), replace(h, z, start)))
    path = {"h": h, "variables": (z,), "speeds": (ONE,), "start": (start,), "end": (end,)}
    path |= {"length": end - start, "v": v, "within": (), "generic": ()}
    return claim(goal, *hypotheses, whole=whole), "slope", tuple((path | changes).values())


BOTH = {"variables": (z, u), "speeds": (ONE, ZERO), "start": (ZERO, x), "end": (ONE, x)}
ONCE = (x - 1) / (x - 1)  # 1, but undefined at x = 1
BACK = branch(equal(x, 1), -1, 1)
# Each claim is false. The step would leave only true ones, were it not for one of its side conditions.
FALSE_STEPS = [
    (claim(x > 0), "evident", ()),
    (claim(both(x >= 0, x > 0)), "evident", ()),
    (claim(equal(x, y)), "evident", ()),
    (claim(x > x), "evident", ()),
    (claim(z > 0, z < 0, whole=[x]), "evident", ()),
    (claim(both(x > 0, x > 0)), "each", ()),
    (claim(both(x >= 0, x > 0)), "each", ()),
    (claim(unequal(x, y)), "cases", ((x > y, x < y),)),
    (claim(x >= y), "cases", ((x > y, y <= x),)),
    (claim(unequal(z, 0)), "cases", ((z > 0, z < 0),)),
    (claim(x > 0), "cases", ((1 / x > 0, 1 / x <= 0),)),
    (claim(x > 0), "have", (x / x > 0,)),
    (claim(x > 0), "have", (x > 0,)),
    (claim(x > 0), "note", (x / x,)),
    (claim(x >= y), "let", (x, y + u, u, x >= y)),
    (claim(x > y, x >= y), "let", (x, y + u + 1, u, x >= y)),
    (claim(x >= 1, x <= 1), "let", (x, 1 + u, u, x <= 1)),
    (claim(x >= 1, x < 1), "let", (x, 1 + u, u, x < 1)),
    (claim(equal(x, y + 1), x >= 1), "let", (x, 1 + y, y, x >= 1)),
    (claim(equal(x, z), x >= 0), "let", (x, z, z, x >= 0)),
    (claim(x > 0), "let", (x, u * u / u, u, x >= 0)),
    (claim(x > 0), "let", (x, x + 0 * u, u, x >= 0)),
    (claim(unequal(2 * x, 1)), "let", (x, u, u, x >= 0)),
    (claim(unequal(x, 1), whole=[x]), "let", (x, 2 * u, u, x / 2 >= 0)),
    (claim(unequal(2 * x, 1), whole=[u]), "let", (x, u, u, x >= 0)),
    (claim(x < 1, equal(u, 0)), "let", (x, u, u, x >= 0)),
    (claim(x > 0), "let", (x, ONE, ONE, x >= 0)),
    (claim(unequal(x, 1), whole=[x]), "whole", (ONCE,)),
    (claim(unequal(x, 1)), "lemma", ((z,), (), z >= 0, (ONCE,))),
    (claim(unequal(x, 1)), "lemma", ((x,), (ONCE > 0,), unequal(x, 1), (x,))),
    (claim(x > 0), "put", (x, y + 1)),
    (claim(x > 0), "put", (x, x * x / x)),
    (claim(z >= 0, equal(z, z)), "put", (z, z + 0)),
    (claim(z + x >= 0, equal(z, y - 1)), "put", (z, y - 1)),
    (claim(x >= 1, x > 0), "whole", (x,)),
    (claim(x >= 2, x > 0, whole=[x]), "whole", (x / 2,)),
    (claim(x <= 1, x > 0, whole=[x]), "whole", (1 / x,)),
    (claim(x >= 1, whole=[x]), "whole", (x,)),
    (claim(x > 0, whole=[x]), "whole", (x / x,)),
    (claim(x <= 0, x > 0, whole=[x]), "whole", (exp(-x),)),
    (claim(unequal(2 * x, 1)), "sine", (x,)),
    (claim(x > 0, whole=[x]), "sine", (x / x,)),
    (claim(unequal(2 * x, 1)), "chance", ((ZERO, x, x, ONE),)),
    (claim(z >= 0, whole=[z]), "chance", ((z, ONE, ONE, ONE),)),
    (claim(unequal(x, 1), whole=[x]), "chance", ((ONCE, ONE, ONE, ONE),)),
    (claim(x > 0, whole=[x]), "chance", ((ONE, ONE, ONE, ONE),)),
    (claim(x >= y, whole=[x, y]), "tails", ((y, ONE, ONE, ONE), (x, ONE, ONE, ONE))),
    (claim(x > 0, whole=[x]), "tails", ((ONE, ONE, ONE, ONE), (x + 1, ONE, ONE, ONE))),
    (claim(x > 0, whole=[x]), "tails", ((ONE, ONE, ONE, x), (num(2), ONE, ONE, x))),
    (claim(z >= 0, z <= 0, whole=[z]), "tails", ((z, ONE, ONE, ONE), (ONE, ONE, ONE, ONE))),
    (claim(x > 0, whole=[x]), "tails", ((ZERO, ONE, ONE, ONE), (x * x / x, ONE, ONE, ONE))),
    (claim(x > 0), "lemma", ((z,), (z > 0,), z > 0, (x,))),
    (claim(x > 0), "lemma", ((z,), (z / z > 0,), z > 0, (x,))),
    (claim(x >= y), "lemma", ((z,), (), z >= 0, (x - y,))),
    (claim(x > 0), "lemma", ((z,), (), z / z > 0, (x,))),
    (claim(x > 0), "lemma", ((z,), (), z >= 0, (x / x,))),
    (claim(x >= 1, x > 0), "lemma", ((z,), (z > 0,), z >= 1, (x,))),
    (claim(x >= 1, x > 0), "lemma", ((z,), (z > 0,), z >= 1, (ONE,), (x,))),
    (claim(x >= 1, x > 0, whole=[y]), "lemma", ((y,), (y > 0,), y >= 1, (x,))),
    (claim(x >= 1, x > 0), "lemma", ((z, z), (z > 0,), z >= 1, (ONE, x))),
    (claim(z >= 0), "lemma", ((), (), z >= 0, ())),
    (claim(x > 0), "lemma", ((ONE,), (), ONE > 0, (x,))),
    slope(z, ">", 0, x),
    slope(z, ">", x, y),
    slope(z, ">", 0, x, length=ONE),
    slope(z, ">", 0, 1, goal=x > y),
    slope(z, ">", 0, x, length=x * x / x),
    slope(size(z - 1), "!=", 0, 2, generic=(z - 1,)),
    slope(z, "<", 0, 1, within=(z > 5,), generic=()),
    slope(z, "<", 0, 1, within=(log(-1 - z) > 0,)),
    slope(z, "<", 0, 1, generic=(1 / (z - z),)),
    slope(z, "<", 0, 1, generic=(z - z,)),
    slope(most(z - 5, 0) - z + 2 * most(z - 5, 0), ">", 0, 1, generic=(size(z - 5) + z - 5,)),
    slope(size(z), ">=", num(-1), 0),
    slope(-1 / (z - 1), ">", 0, 2),
    slope(branch(z < 1, z, z - 5), ">", 0, 2),
    slope(branch(z < 2, z, z - 5), ">", 0, 2),
    slope(branch(z > 0, z, z + 5), ">", 0, 2),
    slope(branch(z < 1, z, z - 5), ">", 0, 2, equal(x, HALF), v=x),
    slope(z * (1 - v) + v, "==", 0, 1, goal=equal(ONE, ZERO)),
    slope(z, "<", 0, 1, within=(equal(z, v),)),
    slope(z, ">=", 1, 0, equal(z, -1), speeds=(z,), length=ONE),
    slope(
        z,
        ">",
        ZERO,
        BACK,
        variables=(u, z),
        speeds=(ZERO, ONE),
        length=ONE,
        start=(ONCE, ZERO),
        end=(ONE, BACK),
    ),
    slope(
        z,
        ">",
        ZERO,
        BACK,
        variables=(u, z),
        speeds=(ZERO, ONE),
        length=ONE,
        start=(ONE, ZERO),
        end=(ONCE, BACK),
    ),
    slope(2 * z**3 - 3 * z**2, ">=", 0, 1),
    slope(z * u * (u - 1), ">=", 0, 1, goal=ONE * x * (x - 1) >= ZERO * x * (x - 1), **BOTH),
]


@pytest.mark.parametrize(("sequent", "rule", "terms"), FALSE_STEPS, ids=lambda a: a if type(a) is str else "")
def test_rules_leave_a_false_claim_of_a_false_one(sequent, rule, terms):
    def is_false(part):
        return any(refutes(point, part) for point in grid(part.goal, *part.hypotheses))

    assert is_false(sequent)
    try:
        left = premises(sequent, rule, terms)
    except Rejected:
        return
    assert any(map(is_false, left))


@pytest.mark.parametrize(
    ("sequent", "rule", "terms"),
    [
        (claim(x >= 0), "let", (x, y, y, x >= 0)),
        (claim(x >= 0), "let", (x + 0, u, u, x >= 0)),
        (claim(x >= 0), "let", (x, x + 0 * u, u, x >= 0)),
        (claim(x >= 0, equal(x, y)), "let", (x, y, u, ONCE >= 0)),
        (claim(x >= 0), "put", (ONCE, ONE)),
        slope(v, ">", ZERO, ONE, variables=(v,), goal=ONE > ZERO),
        slope(z, ">", 0, 1, length=1 + 0 * v),
        slope(z, ">", ZERO, ONE, **BOTH | {"start": (ZERO, v), "end": (ONE, v)}),
        slope(z, ">", 0, 1, within=(v >= 0,)),
        slope(z, ">", 0, 1, generic=(v,)),
        slope(z, ">", 0, 1, generic=(exp(z),)),
    ],
)
def test_rules_refuse_harmless_steps_that_their_arguments_do_not_cover(sequent, rule, terms):
    with pytest.raises(Rejected):
        premises(sequent, rule, terms)


def test_rules_on_fishers_test_add_only_what_is_true():
    tables = [tuple(map(num, cells)) for cells in product(range(4), repeat=4)]
    steps = [("chance", (cells,)) for cells in tables]
    for cells, (i, move) in product(tables, enumerate((1, -1, -1, 1))):
        if cells[i].value + move >= 0:
            steps.append(("tails", (cells, (*cells[:i], num(cells[i].value + move), *cells[i + 1 :]))))
    at = Point({})
    for step in steps:
        assert all(map(at, premises(claim(x > 0), *step)[0].hypotheses)), step


def test_rules_are_replayed_for_every_part():
    split = Step("cases", ((x > y, x <= y),), (Step("evident"), Step("evident")))
    for proof in (split, split._replace(proofs=split.proofs[:1])):
        with pytest.raises(Rejected):
            check(claim(x > y), proof)
    assert check(claim(x > y), Step("solver")) == [claim(x > y)]


def test_normal_factors_that_are_linear_in_a_variable_are_still_split():
    ring, factors = Ring([x, y, z]), (y + 1, x * y + z)
    assert {f for f, _ in ring.factor(ring.expand(factors[0] * factors[1])).powers} == {
        rational_form(f).powers[0][0] for f in factors
    }


# python-flint 0.9 overflows when it sorts two such factors of equal power.
BIG = (10**12 * x + y, 2**40 * x * y + 3**30, 10**20 * y - 3 * x)


@pytest.mark.parametrize("content", [1, -1, 6, -(10**15)])
def test_normal_factors_with_large_coefficients_are_primitive(content):
    ring = Ring([x, y])
    polynomial = ring.expand(content * BIG[0] * BIG[1] ** 2 * BIG[2])
    form = ring.factor(polynomial)
    assert form.number == content and sorted(k for _, k in form.powers) == [1, 1, 2]
    assert ring.expand(term_of(form)) == polynomial
    assert all(ring.expand(f).content() == 1 for f, _ in form.powers)
    assert {f for f, _ in form.powers} == {rational_form(p).powers[0][0] for p in BIG}


def test_normal_factors_with_fractions_are_not_rounded(monkeypatch):
    class Overflowing:
        def __getattr__(self, name):
            return getattr(ring.expand(x * x - y * y), name)

        def __len__(self):
            return 2

        def __truediv__(self, other):
            return ring.expand(x * x - y * y) / other

        def factor(self):
            raise OverflowError

    class Halving:
        get = staticmethod(lambda *_: Halving)
        from_dict = staticmethod(
            lambda terms: fmpq_mpoly_ctx.get(("x", 2), "lex").from_dict(terms) * fmpq(1, 2)
        )

    ring = Ring([x, y])
    monkeypatch.setattr(normal, "fmpq_mpoly_ctx", Halving)
    with pytest.raises(TooLarge):
        ring.factor(Overflowing())


@pytest.mark.parametrize("part", TRIALS)
def test_random_terms(part):
    assert sum(run(part, 0, index) for index in range(80)) > 50


def test_theorems_are_checked_and_fixed():
    true, false = (Sequent((), frozenset(), (), goal) for goal in (ONE > 0, ONE < 0))
    with pytest.raises(Rejected):
        Theorem(false, Step("evident"))
    with pytest.raises(AttributeError):
        Theorem(true, Step("evident")).sequent = false
