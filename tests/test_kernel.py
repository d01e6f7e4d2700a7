"""The kernel's parts against plain evaluation, and its rules against steps that do not follow."""

import ast
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stass_sym import verify
from stass_sym.calculation.floats import Floats, estimate_of
from stass_sym.kernel.calculus import derivative
from stass_sym.kernel.exact import Evaluation, Undecided, approximate, compare, sign, simplest
from stass_sym.kernel.normal import TooLarge, rational_form, term_of
from stass_sym.kernel.rules import Rejected, Sequent, Step, check, premises
from stass_sym.kernel.signs import Context
from stass_sym.kernel.terms import HALF, ONE, PI, SIGNS, ZERO, apply, defined, equal, num, var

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
HYPOTHESES = st.lists(
    comparisons(TERMS) | st.builds(apply, st.just("or"), *[comparisons(TERMS)] * 2), max_size=3
)


def exactly(function, *args):
    try:
        return function(*args)
    except Undecided:
        return None


@settings(max_examples=400)
@given(TERMS, HYPOTHESES)
def test_signs_and_forms_are_right_at_every_point_of_the_context(term, hypotheses):
    try:
        context = Context((x, y), tuple(hypotheses))
        signs, form = context.signs(term), term_of(context.form(term))
    except TooLarge:
        return
    for point in POINTS:
        at = Evaluation(point)
        if all(exactly(at.truth, h) for h in hypotheses):
            face = (point[x] > 0) + 2 * (point[y] > 0)
            assert context.faces >> face & 1
            value, normal = exactly(at.value, term), exactly(at.value, form)
            if value is not None and (found := exactly(sign, value)) is not None:
                assert signs[found + 1] >> face & 1
                assert normal is None or approximate(normal) == pytest.approx(approximate(value), abs=1e-9)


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


@settings(max_examples=200)
@given(TERMS)
def test_derivatives_match_difference_quotients(term):
    point, h = {x: Fraction(37, 101), y: Fraction(59, 83), z: Fraction(7, 5)}, Fraction(1, 10**20)
    here, there = (exactly(Evaluation(point | {x: point[x] + d}).value, term) for d in (0, h))
    slope = exactly(Evaluation(point).value, derivative(term, {x: ONE}))
    if here is not None and there is not None and slope is not None:
        assert approximate(slope) == pytest.approx(approximate((there - here) / h), rel=1e-6, abs=1e-9)


def test_ties_that_floats_split():
    assert compare(1 / num(3) ** HALF, 3 / num(27) ** HALF) == 0
    assert compare((3 + 2 * num(2) ** HALF) ** HALF, 1 + num(2) ** HALF) == 0
    assert compare(num(10**40 + 1) ** HALF, 10**20) == 1
    assert simplest(apply("log", 12) / apply("log", 144)) == Fraction(1, 2)
    assert simplest(apply("cos", PI / 3)) == Fraction(1, 2)


def claim(goal, *hypotheses, whole=()):
    return Sequent((x, y), frozenset(whole), hypotheses, goal)


def path(h, generic=()):
    return h, (z,), (ONE,), (y,), (x,), x - y, u, (), generic


@pytest.mark.parametrize(
    ("sequent", "rule", "terms"),
    [
        (claim(x > 0), "evident", ()),
        (claim(z >= 0), "evident", ()),
        (claim(equal((z**2) ** HALF, z)), "evident", ()),
        (claim(x > y), "cases", ((x > y, x < y),)),
        (claim(x > y), "cases", ((x > y, y <= x),)),
        (claim(x > y), "cases", ((1 / x > 0, 1 / x <= 0),)),
        (claim(x > 0), "note", (x / x,)),
        (claim(x > 0), "have", (x / x > 0,)),
        (claim(x > y), "let", (x, y + u, u, x >= y)),
        (claim(x > y, x >= y), "let", (x, y + u + 1, u, x >= y)),
        (claim(x > y, x >= 1), "let", (x, 1 + y, y, x >= 1)),
        (claim(x > y), "put", (x, y + 1)),
        (claim(x >= 1, x > 0), "whole", (x,)),
        (claim(x >= 2, x > 0, whole=[x]), "whole", (x / 2,)),
        (claim(x >= 1, whole=[x]), "whole", (x,)),
        (claim(x > 0), "sine", (x,)),
        (claim(x > 0), "lemma", ((z,), (z > 0,), z > 0, (x,))),
        (claim(x >= y), "lemma", ((z,), (), z >= 0, (x - y,))),
        (claim(x > y, x > y), "slope", path(z + 1)),
        (claim(x > 0), "no-such-rule", ()),
    ],
)
def test_steps_that_do_not_follow_are_rejected(sequent, rule, terms):
    with pytest.raises(Rejected):
        premises(sequent, rule, terms)


@pytest.mark.parametrize("h", [lambda t: -1 / (t - 1), lambda t: apply("if", t < 1, t, t - 5)])
def test_a_pole_or_a_jump_is_left_to_prove(h):
    sequent = claim(h(x) > h(y), x > y)
    _, between, _ = premises(sequent, "slope", path(h(z)))
    at = Evaluation({x: 2, y: 0, u: 1})
    assert all(map(at.truth, between.hypotheses))
    assert at.truth(between.goal) is False


def test_every_part_needs_its_proof():
    split = Step("cases", ((x > y, x <= y),), (Step("evident"),))
    with pytest.raises(Rejected):
        check(claim(x > y), split)
    assert check(claim(x > y), Step("solver")) == [claim(x > y)]


def test_factors_with_large_coefficients_are_found():
    a, b = 10**12 * x + y, 3 * x - 10**20 * y
    expanded = -6 * (3 * 10**12 * x**2 + (3 - 10**32) * x * y) + 6 * 10**20 * y**2
    assert rational_form(expanded) == rational_form(-6 * a * b)
    assert len(rational_form(expanded).powers) == 2


@pytest.mark.parametrize("name", ["false-atan.json", "false-exp.json"])
def test_certificates_of_false_claims_are_rejected(name):
    counts = verify(Path(__file__).parent / "data" / name).counts
    assert counts == {"confirmed": 0, "not-replayed": 0, "rejected": 1}


def test_each_mutation_applies_to_the_source():
    listed = list(mutants())
    assert {PACKAGE / mutant.file for mutant in listed} > set(PACKAGE.glob("kernel/[!_]*.py"))
    for mutant in listed:
        assert mutant.old != mutant.new and ast.parse(mutant.source()), mutant
