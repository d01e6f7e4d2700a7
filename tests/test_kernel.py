"""Floats and ties against exact values, and what `test_kernel_sound.py` leaves to check."""

import ast
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stass_sym import verify
from stass_sym.calculation.floats import Floats, estimate_of
from stass_sym.kernel.exact import Evaluation, Undecided, approximate, compare, simplest
from stass_sym.kernel.normal import Ring, rational_form
from stass_sym.kernel.rules import Sequent, premises
from stass_sym.kernel.terms import HALF, ONE, PI, SIGNS, ZERO, apply, defined, num, substitute, var

from .mutation import PACKAGE, mutants

x, y, z, u = map(var, "xyzu")
VALUES = (0, Fraction(1, 2), 1, 2)
POINTS = [dict(zip((x, y, z), p, strict=True)) for p in product(VALUES, VALUES, (-1, 0, Fraction(1, 3), 2))]


def compound(terms):
    return st.one_of(
        st.builds(apply, st.sampled_from(["add", "mul", "div", "min", "max", "xlogy"]), terms, terms),
        st.builds(lambda a, b: a - b, terms, terms),
        st.builds(apply, st.sampled_from(["neg", "abs", "log", "exp", "atan", "asin", "acos", "cos"]), terms),
        st.builds(lambda a, k: a**k, terms, st.sampled_from([2, 3, -1, 0, HALF, Fraction(-3, 4), x, z])),
        st.builds(lambda c, a, b: apply("if", c, a, b), comparisons(terms), terms, terms),
    )


def comparisons(terms):
    return st.builds(apply, st.sampled_from([*SIGNS, "same"]), terms, terms)


TERMS = st.recursive(st.sampled_from([x, y, z, x, y, ZERO, ONE, num(2), HALF]), compound, max_leaves=7)


@settings(max_examples=200)
@given(TERMS)
def test_definedness_and_float_bounds_agree_with_exact_values(term):
    floats = Floats({v: estimate_of([p[v] for p in POINTS]) for v in (x, y, z)}).estimate(term + 0 * x)
    for i, point in enumerate(POINTS):
        try:
            value = Evaluation(point).value(term)
            assert Evaluation(point).truth(defined(term)) is (value is not None)
        except Undecided:
            continue
        bound = floats.bound[i] if getattr(floats.bound, "ndim", 0) else floats.bound
        if bound != float("inf"):
            assert (value is None) == (floats.value[i] != floats.value[i])
            assert value is None or abs(approximate(value) - floats.value[i]) <= bound


ARITHMETIC = st.recursive(
    st.sampled_from([x, y, z, num(3), num(Fraction(1, 10))]),
    lambda part: (
        st.builds(apply, st.sampled_from(["add", "mul", "mul", "div"]), part, part)
        | st.builds(lambda a, b: a - b, part, part)
    ),
    max_leaves=10,
)


@settings(max_examples=200)
@given(ARITHMETIC, st.sampled_from([2**26 + 1, 2**52 + 1, 10**120, Fraction(1, 10**120)]))
def test_float_bounds_hold_where_numbers_round_overflow_or_underflow(term, size):
    points = [dict(zip((x, y, z), values, strict=True)) for values in product((0, 3, size), repeat=3)]
    floats = Floats({v: estimate_of([p[v] for p in points]) for v in (x, y, z)}).estimate(term)
    for point, found, bound in zip(points, *floats.spread(len(points))[:2], strict=True):
        value = Evaluation(point).value(term)
        if bound != float("inf"):
            assert (value is None) == (found != found)
            assert value is None or abs(value - Fraction(found)) <= Fraction(bound)
            assert value is None or abs(found) <= floats.most


def test_polynomials_that_differ_in_a_far_digit_have_different_forms():
    first, second = (rational_form((10**60 + k) * x * y + 1) for k in (1, 2))
    assert first != second


def test_a_constant_is_replaced_inside_a_term_with_no_variable_in_common():
    assert substitute(y * (PI + 1), {x: z, PI + 1: x}) is y * x
    assert substitute((x + y) * z, {x + y: z, (x + y) * z * z: x}) is z * z


def test_ties_that_floats_split():
    assert compare(1 / num(3) ** HALF, 3 / num(27) ** HALF) == 0
    assert compare((3 + 2 * num(2) ** HALF) ** HALF, 1 + num(2) ** HALF) == 0
    assert compare(num(10**40 + 1) ** HALF, 10**20) == 1
    assert simplest(apply("log", 12) / apply("log", 144)) == Fraction(1, 2)
    assert simplest(apply("cos", PI / 3)) == Fraction(1, 2)


@pytest.mark.parametrize("h", [lambda t: -1 / (t - 1), lambda t: apply("if", t < 1, t, t - 5)])
def test_a_pole_or_a_jump_is_left_to_prove(h):
    sequent = Sequent((x, y), frozenset(), (x > y,), h(x) > h(y))
    _, between, _ = premises(sequent, "slope", (h(z), (z,), (ONE,), (y,), (x,), x - y, u, (), ()))
    at = Evaluation({x: 2, y: 0, u: 1})
    assert all(map(at.truth, between.hypotheses))
    assert at.truth(between.goal) is False


@pytest.mark.parametrize("name", ["false-atan.json", "false-exp.json"])
def test_certificates_of_false_claims_are_rejected(name):
    counts = verify(Path(__file__).parent / "data" / name).counts
    assert counts == {"confirmed": 0, "not-replayed": 0, "rejected": 1}


def test_each_mutation_applies_to_the_source():
    listed = list(mutants())
    assert {PACKAGE / mutant.file for mutant in listed} > set(PACKAGE.glob("kernel/[!_]*.py"))
    for mutant in listed:
        assert mutant.old != mutant.new and ast.parse(mutant.source()), mutant


def test_a_root_of_enormous_index_has_a_value():
    size = 10**60 - 1
    value = Evaluation({x: size}).value(x ** (x / (x + 1)))
    assert compare(value, size) < 0 < compare(value, size - 1000)


@settings(max_examples=150)
@given(
    st.lists(
        st.lists(st.tuples(st.integers(-3, 3), *[st.integers(0, 2)] * 3), min_size=1, max_size=3),
        min_size=1,
        max_size=2,
    )
)
def test_polynomials_have_the_factors_that_flint_finds(factors):
    ring = Ring([x, y, z])
    value = prod(ring.context.from_dict({powers[1:]: powers[0] for powers in terms}) for terms in factors)
    content, found = value.factor()
    form = ring.factor(value)
    assert (form.number, set(form.powers)) == (content, {(ring.term(f), int(k)) for f, k in found})


def test_an_empty_sum_is_0_and_an_empty_product_1():
    assert (apply("add"), apply("mul")) == (ZERO, ONE)
