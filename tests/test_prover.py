"""Verdicts on the papers' measures, on traps, and on formulas that need each method.

Each row of tests/data gives, for each property known to fail, M + N of a known counterexample.
"""

import json
from pathlib import Path

import pytest

from stass_sym import InputError, Measure, check
from stass_sym.engine.decide import BRIEF, QUICK
from stass_sym.engine.examiner import Examiner
from stass_sym.engine.refute.sampling import pool
from stass_sym.kernel.exact import Evaluation
from stass_sym.kernel.terms import m, n
from stass_sym.library.properties import CORE
from stass_sym.logic import points
from stass_sym.logic.claims import Claim
from stass_sym.logic.statements import has_calls

from . import brute


def rows(name):
    lines = (Path(__file__).parent / "data" / f"{name}.jsonl").read_text().splitlines()
    return pytest.mark.parametrize("row", list(map(json.loads, lines)), ids=lambda row: row["name"])


def verdict(formula, id, **options):
    return check(formula, [id], timeout=60, **options)[0]


def assert_agrees(row, report):
    for id, size in row["fails_by"].items():
        found = report[id].counterexample
        assert found is not None, id
        assert size > 12 or size >= found.M + found.N, id
    assert brute.faults(row["formula"], report.to_dict(), largest=3, count=5) == []


@rows("papers")
def test_the_papers_measures_are_decided_by_the_kernel(row):
    report = check(row["formula"], timeout=60)
    assert len(report) == 26
    assert {result.checked_by or result.verdict for result in report} <= {"kernel", "refuted"}
    assert_agrees(row, report)
    inside = verdict(row["formula"], "monotone", assume="tp>0, fp>0, fn>0, tn>0", near_misses=False)
    if inside.verdict == "proved":
        assert report["monotone"].verdict == "proved" or report["monotone"].holds_if


@rows("traps")
def test_no_trap_is_fallen_into(row):
    assert_agrees(row, check(row["formula"], timeout=60))


def briefly(formula, id):
    return Examiner(Measure(formula), timeout=60, schedule=BRIEF).verdict(CORE[id])


@pytest.mark.parametrize(
    ("formula", "id"),
    [
        ("sqrt(sqrt(ef) - ep*ep - (ep + nf)/(np*ep) - ef/nf - ep*np)", "monotone"),
        ("sqrt(sqrt(np) - ep/nf - nf*nf - ep*nf)", "uniform-scalable"),
    ],
)
def test_a_measure_with_a_value_on_few_tables_is_refuted_among_them(formula, id):
    found = briefly(formula, id).to_dict()
    assert brute.refutes(brute.Formula(formula), id, found["counterexample"])


@pytest.mark.parametrize(
    ("formula", "is_vacuous"),
    [("sqrt((ep/ep - nf*ep)*sqrt(nf - ep))", True), ("sqrt((1 - nf*ep)*sqrt(nf - ep))", False)],
)
def test_two_tables_that_cannot_both_have_a_value(formula, is_vacuous):
    assert briefly(formula, "decreasing-in-n").vacuous == is_vacuous
    assert brute.has_instance(brute.Formula(formula), "decreasing-in-n") != is_vacuous


def test_a_ranking_that_the_second_general_plan_proves_needs_no_slow_method():
    assert Examiner(Measure("pearson-3"), timeout=60, schedule=QUICK).verdict(CORE["uniform-scalable"])


def test_values_are_right_after_a_shared_evaluation_starts_afresh(monkeypatch):
    monkeypatch.setattr(points, "MAX_SHARED", 6)
    for k in range(20):
        at = points.evaluation_at((m, 3), (n, 5))
        assert at.value(k * m - (n + k)) == 2 * k - 5
        assert len(at.known) <= 10


def test_the_points_matter():
    assert verdict("op", "general-scalable").to_dict() == {
        "property": "general-scalable",
        "verdict": "proved",
        "scope": "whole",
        "checked_by": "kernel",
    }
    assert verdict("op", "general-scalable", over="real").verdict == "refuted"
    assert verdict("op", "general-scalable", over="integral").verdict == "refuted"
    assert verdict("op", "monotone", over="integral").scope == "real"


@pytest.mark.parametrize(
    ("formula", "id"),
    [
        ("(m-n)^3", "monotone"),  # flat at one point
        ("(m-1/4)^2 - n", "increasing-in-m"),  # on whole points only
        ("(M+N)*(m-1/2)^2/((m+n)*M)", "decreasing-in-n"),  # a root between integers
        ("2*(tp+sqrt(tn))+sqrt(fp)", "support-monotone"),  # sums of radicals
        ("((tp*tn)^(3/4)-(fp*fn)^(3/4))/((tp*tn)^(3/4)+(fp*fn)^(3/4))", "weakly-monotone"),
        ("sqrt(tp + sqrt(tn + sqrt(tp)))", "increasing-in-m"),  # nested roots
        ("log(1+tp)/log(1+tp+fp+fn)", "increasing-in-m"),
        ("m - log(1+m) - n", "monotone"),
        ("(1+m)*log(1+m) - m - n", "monotone"),
        ("sedi", "monotone"),
        ("mutual-information", "commutative"),
        ("exp(m/M) - exp(n/N)", "correlation-consistent"),
        ("atan(m/M - n/N)", "absolute-rotation-antisymmetric"),
        ("asin(sqrt(m/M)) - asin(sqrt(n/N))", "monotone"),
        ("cos(pi*sqrt(fp*fn)/(sqrt(tp*tn)+sqrt(fp*fn)))", "confirmation"),
        ("m/M - n/N + sin(pi*m)", "increasing-in-m"),  # the sine vanishes on whole points
        ("min(m/M, 1 - n/N)", "weakly-monotone"),
        ("(n - m)^3", "rotation-antisymmetric"),
        ("tp*log(tp) - fp", "monotone"),  # on whole points only
        ("(0.001 - fp)^(3/2)*min(fp*fn, fn)", "uniform-scalable"),  # fp can only be 0
        (
            "log(tp*T/((tp+fp)*(tp+fn)))/(-log(tp/T))".replace("T", "(tp+fp+fn+tn)"),
            "increasing-in-m",
        ),  # by descent
        ("asin(sqrt(m/M)) - asin(sqrt(n/N))", "inversion-invariant"),
        ("exp(exp(exp(exp(m + 3))))", "increasing-in-m"),
        ("pearson-3", "uniform-scalable"),
        ("fisher", "commutative"),
        ("m^3 - m^2*n + m*n^2", "increasing-in-m"),  # a sum of squares
        ("tp + sqrt(fn/(fn + 2*tn + 1))/2", "increasing-in-m"),
        ("tp/((fn + sqrt(fn))*sqrt(2*tp) + sqrt(2*fn) + tp)", "uniform-scalable"),  # led by m
        ("sqrt(m) + m + n/n", "rotation-antisymmetric"),  # n is idle
        ("fp + sqrt(1/sqrt(fp)/((fn + tp)*tp))", "uniform-scalable"),  # led by n, on whole points
        ("sqrt(sqrt(tp) - tp) - fp", "uniform-scalable"),  # tp can only be 0 or 1
    ],
)
def test_formulas_of_many_kinds_are_proved(formula, id):
    assert verdict(formula, id).checked_by == "kernel"


@pytest.mark.parametrize(
    ("formula", "id"),
    [
        ("jaccard-m", "uniform-scalable"),  # only where N > 10^9
        ("m - n - (5 if m == 123457 else 0)", "increasing-in-m"),
        ("m - n - (5 if m == 3*n + 1001 and n > 77 else 0)", "increasing-in-m"),  # a thin set
        ("m - n - 3/(1 + (m - 40000)^2)", "increasing-in-m"),  # a narrow dip
        ("m - n - 3*exp(-(m - 777)^2)", "increasing-in-m"),
        ("m^3 - 3000*m^2 + 2999998*m - n", "increasing-in-m"),  # the dip is between 999 and 1001
        ("m - n*(1 if N < 10^6*M else -1)", "decreasing-in-n"),  # lopsided
        ("m - n + n^2/10^20", "decreasing-in-n"),
        ("tp*sqrt(sqrt(tn) + sqrt(tp) + sqrt(tn)/(tn*fn))", "uniform-scalable"),  # two neighbours swap
    ],
)
def test_counterexamples_that_hide_are_found(formula, id):
    report = check(formula, [id], timeout=60, near_misses=False)
    assert report[id].verdict == "refuted"
    assert brute.refutes(brute.Formula(report.to_dict()["formula"]), id, report[id].counterexample.to_dict())


def test_the_counterexample_is_the_smallest_even_below_float_precision():
    found = verdict("m/M - n/N + m^2/10^30", "absolute-uniform-scalable").counterexample
    assert (found.M, found.N, found.extras) == (1, 1, {"s": 2})


def test_a_measure_with_no_value_on_whole_tables_is_said_to_have_none():
    report = check("sqrt(m - 1/4) + sqrt(1/2 - m)", ["monotone", "commutative"])
    assert all(result.vacuous for result in report)


def test_a_divisor_may_seem_to_vanish_though_none_of_its_variables_can():
    top = "(sqrt(ep/np) - (np*nf)*(np*np))/((np/ep - ep*ep) - np*nf/(ef + ep))"
    formula = f"({top})/(((sqrt(np) - np/ep) + sqrt(nf + nf)) + (sqrt(sqrt(ef)) + (np*ef)*(np/ef)))"
    report = check(formula, "monotone", near_misses=False).to_dict()
    assert report["results"][0]["verdict"] == "refuted"
    assert brute.faults(formula, report) == []


def test_near_misses():
    assert verdict("m/(M+n)", "monotone").holds_if == "m > 0"
    assert verdict("tp/(tp+fp)", "monotone").holds_if == "tp > 0 and fp > 0"
    assert verdict("abs(tp/(tp+fn) - fp/(fp+tn))", "monotone").holds_if == "tp*tn >= fp*fn"
    assert verdict("tn/(fp+tn)*tp", "increasing-in-m").holds_if == "tn > 0"
    assert verdict("(m+N-n)/(M+N)", "error-symmetric").holds_if == "M = N"


def test_a_distance_is_told_of_its_negation():
    assert verdict("fp + fn", "monotone").negation.verdict == "proved"
    assert verdict("(fp + fn)/(tp + fp + fn)", "monotone").negation.holds_if == "tp > 0"
    assert verdict("(m - n)^2", "monotone").negation is None


def test_a_property_with_no_instance_is_vacuous():
    result = verdict("m/(M+n) + log(N-M)", "inversion-invariant")
    assert (result.verdict, result.to_dict()["vacuous"]) == ("proved", True)
    assert not verdict("m/(M+n) + log(N-M)", "increasing-in-m").vacuous


def test_unknown_says_what_was_checked():
    found = check("binomial(m + 7, 7 + 1/2) - n", ["increasing-in-m"], timeout=60)[0].to_dict()
    assert found["verdict"] == "unknown"
    assert found["checked"]["max_total"] >= 5
    assert found["tried"]


@pytest.mark.parametrize("formula", ["sqrt(m-n-1) + sqrt(n-m-1)", "sqrt(2*m*n - m^2 - n^2 - 1)"])
def test_a_formula_proved_to_have_no_value_is_refused(formula):
    with pytest.raises(InputError, match="defined nowhere"):
        check(formula)


def test_a_statement_that_is_hard_to_prove_does_not_hide_another_that_is_false():
    assert verdict("tulloss-t", "weakly-monotone").verdict == "refuted"


@pytest.mark.parametrize("over", ["whole", "real"])
def test_statements_that_share_a_pool_keep_only_their_own_instances(over):
    for definition in CORE.values():
        for statement in definition.statements:
            batch = pool(Claim(statement, (Measure("f1").term,)), over)
            assert batch.count
            for point in map(batch.assignment, range(0, batch.count, 20)):
                assert all(Evaluation(point).truth(h) for h in statement.hypotheses if not has_calls(h))
