"""The brute force finds what it should, and the prover survives a slice of the campaign."""

import pytest
from hypothesis import given, settings

from stass_sym import InputError, Measure
from stass_sym.library.properties import CORE

from . import brute
from .brute import Formula
from .campaign import trial
from .random_formulas import formula, formulas

OP = "m - n/(N + 1)"


def test_it_knows_the_core_properties():
    assert sorted(brute.PROPERTIES) == sorted(CORE)


@pytest.mark.parametrize("id", brute.PROPERTIES)
def test_each_property_can_fail_and_can_hold(id):
    assert brute.violation(Formula("(tp - 2*fp)^2*tn + fn*tp^3"), id)
    witnesses = map(Formula, ("0", "m/M - n/N", "m*m/(M + n) - n/N", "m/(m + n) + m + n", "m/M"))
    assert any(brute.has_instance(f, id) and not brute.violation(f, id, "real") for f in witnesses)


def test_the_points_matter():
    assert not brute.violation(Formula(OP), "general-scalable", "whole")
    assert brute.violation(Formula(OP), "general-scalable", "integral")
    assert brute.violation(Formula(OP), "general-scalable", "real")


def test_irrational_ties_are_ties_and_tiny_differences_are_not():
    assert not brute.violation(Formula("m/sqrt(M*(m + n))"), "absolute-uniform-scalable")
    assert brute.violation(Formula("sqrt(2*m + 2)*sqrt(3)/sqrt(m + 1)"), "increasing-in-m")
    assert not brute.violation(Formula("1 - exp(-10000*m)"), "increasing-in-m")


def test_large_tables_are_tried():
    assert brute.violation(Formula("min(m, 100000)"), "increasing-in-m")


REFUTED = {"verdict": "refuted", "counterexample": {"M": 1, "N": 1, "points": [[0, 0], [0, 1]]}}


@pytest.mark.parametrize(
    ("result", "count"),
    [
        (REFUTED | {"holds_if": "m > 0"}, 0),
        (REFUTED | {"holds_if": "n > 0"}, 1),
        (REFUTED | {"negation": {"property": "monotone", "verdict": "proved", "scope": "real"}}, 1),
        (REFUTED | {"counterexample": {"M": 1, "N": 1, "points": [[1, 0], [1, 1]]}}, 1),
        (REFUTED | {"counterexample": {"M": 1, "N": 1, "points": [[0, 0], [0, "1/2"]]}}, 1),
        ({"verdict": "proved", "scope": "whole"}, 1),
    ],
)
def test_wrong_reports_are_caught(result, count):
    report = {"over": "whole", "results": [{"property": "monotone", **result}]}
    assert len(brute.faults("m/(M + n)", report)) == count


@settings(max_examples=40)
@given(formulas())
def test_both_read_a_random_formula_alike(text):
    value = Formula(text).at(brute.table(*map(brute.rational, (5, 7, 3, 2))))
    try:
        ours = Measure(text).at(M=5, N=7, m=3, n=2)
    except InputError:
        ours = None
    assert (ours is None) == (value is None)
    assert ours is None or float(ours) == pytest.approx(float(value))


@pytest.mark.parametrize("index", range(10))
def test_a_slice_of_the_campaign(index):
    _, lines = trial(formula(0, index), ("whole", "integral", "real")[index % 3], timeout=0.25)
    assert not [line for line in lines if line.startswith("FAULT")]
