"""PER, debugging models, recommendations and ROC curves, against Naish's figures and brute force."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, inf, prod

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from stass_sym import InputError
from stass_sym.analysis.data.ranking import rank
from stass_sym.analysis.weighing.choosing import (
    best_planar,
    experiment,
    performance,
    positive_error_rate,
    recommend,
)
from stass_sym.analysis.weighing.models import Model
from stass_sym.analysis.weighing.roc import classify, roc

from .running import stass

F = Fraction
FUNCTIONS = {
    "m/(M+n)": lambda M, N, m, n: F(m, M + n),
    "m-n": lambda M, N, m, n: m - n,
    "m/sqrt(M*(m+n))": lambda M, N, m, n: F(m * m, M * (m + n)) if m + n else -1,  # the same order
}


def suites(statements, tests):
    """Every multiset of tests in which some fail and some pass: its chance, and each statement's table."""
    kinds = {}
    for ran in product((0, 1), repeat=len(statements)):
        chance = prod(runs if r else 1 - runs for r, (_, runs) in zip(ran, statements, strict=True))
        passes = prod(1 - r * fails for r, (fails, _) in zip(ran, statements, strict=True))
        kinds |= {(ran, True): chance * (1 - passes), (ran, False): chance * passes}
    for suite in combinations_with_replacement([kind for kind in kinds if kinds[kind]], tests):
        if 0 < (M := sum(failed for _, failed in suite)) < tests:
            chance = prod(F(kinds[kind] ** k, factorial(k)) for kind, k in Counter(suite).items())
            yield (
                chance,
                [
                    (
                        M,
                        tests - M,
                        *(sum(ran[i] for ran, failed in suite if failed == side) for side in (True, False)),
                    )
                    for i in range(len(statements))
                ],
            )


@pytest.mark.parametrize(
    ("statements", "tests"),
    [
        ([(F(1, 5), F(1, 2)), (0, F(1, 2)), (0, F(1, 3))], 4),
        ([(F(3, 10), F(4, 5)), (1, F(1, 4)), (0, F(2, 3))], 4),
        ([(F(1, 2), F(1, 2))] * 2 + [(F(1, 7), 1), (0, F(1, 2))], 3),
    ],
)
def test_expected_scores_equal_the_sum_over_all_suites(statements, tests):
    every = list(suites(statements, tests))
    bugs = sum(fails > 0 for fails, _ in statements)
    for formula, f in FUNCTIONS.items():
        pairs = rank = 0
        for chance, tables in every:
            values = [f(*table) for table in tables]
            duels = [F((a > b) + (a >= b), 2) for a in values[:bugs] for b in values[bugs:]]
            mean_rank = F(sum(b >= a for a in values[:bugs] for b in values), bugs)
            pairs += chance * sum(duels) / len(duels)
            rank += chance * (1 - (mean_rank - F(bugs + 1, 2)) / len(values))
        total = sum(chance for chance, _ in every)
        assert performance(formula, statements, tests=tests) == 100 * pairs / total
        assert performance(formula, statements, tests=tests, score="rank") == 100 * rank / total


@pytest.fixture(scope="module")
def figure_7():
    return experiment()


def test_tables_and_rates_of_figure_7(figure_7):
    models = [column.model for column in figure_7.columns]
    assert [tuple(model.table().values()) for model in models] == [
        (40, 160, 0, 200),
        (56, 144, 20, 180),
        (104, 96, 40, 160),
        (144, 56, 60, 140),
        (176, 24, 80, 120),
        (200, 0, 100, 100),
    ]
    assert [round(float(model.rates.fnr), 2) for model in models] == [0, 0.26, 0.28, 0.29, 0.31, 0.33]
    assert [round(float(model.rates.fpr), 2) for model in models] == [0.44, 0.44, 0.38, 0.29, 0.17, 0]
    pers = [positive_error_rate(**model.table()) for model in models]
    assert [round(float(per), 2) for per in pers] == [1, 0.63, 0.57, 0.49, 0.35, 0]
    assert pers[4] == F(8, 23)  # printed as 0.34


def test_scores_and_best_planes(figure_7):
    assert [round(float(c.scores[0]), 2) for c in figure_7.columns] == [
        87.46,
        74.12,
        80.63,
        83.57,
        84.52,
        84.12,
    ]
    best = [[100 * p for p in column.best.ps] for column in figure_7.columns]
    assert best == [list(range(94, 100)), [68], [55], [52], [45], list(range(1, 7))]
    assert (figure_7.columns[0].weight, figure_7.columns[-1].weight) == (1, 0)
    assert best_planar("m3") == figure_7.columns[2].best


def test_on_m1_every_p_from_091_is_best_to_eight_places(figure_7):
    gaps = [
        figure_7.columns[0].best.score - performance(f"{p}*m/M - (1-{p})*n/N", "M1") for p in (0.91, 0.93)
    ]
    assert all(0 < gap < 1e-8 for gap in gaps)


def test_the_rank_score_is_near_the_printed_one():
    printed = [
        [89.14, 86.19, 89.17, 90.62, 91.22, 91.25],
        [89.14, 86.19, 89.25, 91.17, 92.87, 94.85],
        [88.94, 86.08, 89.50, 92.17, 94.65, 97.44],
        [88.58, 85.87, 89.34, 92.20, 94.85, 97.80],
        [88.00, 85.59, 89.00, 92.02, 94.88, 97.93],
        [73.87, 81.51, 86.51, 90.87, 94.60, 98.02],
    ]
    scores = np.array([column.scores for column in experiment(score="rank").columns], float).T
    assert np.argwhere(abs(scores - printed) > 1.6).tolist() == [[5, 0]]


def test_a_division_by_zero_ranks_as_infinite():
    assert performance("m^2/(n+M-m)", "M1") == performance("m^2/(n+M-m) if n+M-m > 0 else 10^9", "M1")


def test_per():
    assert positive_error_rate(fnr=0.1, fpr="30%") == positive_error_rate(TPR="9/10", FPR=0.3) == F(3, 4)
    assert positive_error_rate(M=10, N=10, m=9, n=3) == F(3, 4)
    assert positive_error_rate(tp=2, fp=0, fn=0, tn=4) == F(1, 2)
    assert positive_error_rate(fnr=1 / 3, fpr=1 / 6) == F(1, 3)


@pytest.mark.parametrize(
    "text", ["0.4,0.4,0,0", " 40%; 2/5 @ 0.5; 0; 0 ", "[0.4, 0.4, 0, 0]", "0.4 0.4 0 0", "m3"]
)
def test_ways_to_write_a_model(text):
    assert Model(text).statements == Model([0.4, (0.4, 0.5), 0, 0]).statements


def test_the_extreme_pers_call_for_the_extreme_measures():
    candidates = ["m-n", "op", "m/(M+1) - n", "2*m-2*n", "jaccard"]
    high, middle, low = (recommend(per, measures=candidates) for per in (1, 0.5, 0))
    assert [r.choices[0].weight for r in (high, middle, low)] == [1, F(1, 2), 0]
    assert len(middle.choices[0].measures) == 2
    assert high.best.p > middle.best.p > low.best.p


def test_a_recommendation_score_by_enumeration():
    def outcomes(tpr, fpr):
        for a, b, c in product((0, 1), repeat=3):
            yield F(a + b, 2 + c), prod(p if x else 1 - p for x, p in ((a, tpr), (b, tpr), (c, fpr)))

    duels = product(outcomes(F(9, 10), F(3, 10)), outcomes(F(1, 2), F(1, 2)))
    expected = 50 * sum(p * q * ((x > y) + (x >= y)) for (x, p), (y, q) in duels)
    assert recommend(tp=9, fp=3, fn=1, tn=7, measures="jaccard", domain=(2, 1)).choices[0].score == expected


def test_a_table_sets_the_balance_of_the_domain():
    result = recommend(tp=90, fp=30, fn=10, tn=270, measures="jaccard")
    assert (result.M, result.N, result.rates.per) == (4, 12, F(1, 2))


def test_the_catalogue_is_searched():
    result = recommend(0.95)
    assert len(result.choices) == 8 and all(choice.weight > 0.75 for choice in result.choices)
    assert result.choices[0].score >= recommend(0.95, measures="op").choices[0].score


def test_the_classifier_is_strict_and_exact():
    assert classify("ochiai", "1/sqrt(3)", M=3, N=6, m=3, n=6) is False
    assert classify("ochiai", 0.577, M=3, N=6, m=1, n=0) is True
    assert classify("ochiai", -1, M=3, N=6, m=0, n=0) is None


ROWS = st.tuples(st.integers(0, 3), st.integers(0, 5), st.booleans())


@settings(max_examples=60, deadline=None)
@given(st.lists(ROWS, max_size=12), st.sampled_from([*FUNCTIONS]), st.integers(1, 4), st.integers(1, 4))
def test_roc_of_labelled_tables(rows, formula, fp_cost, fn_cost):
    rows = [(m, n, 3 - m, 5 - n, cause) for m, n, cause in [*rows, (2, 1, True), (1, 1, False)]]
    frame = pd.DataFrame(rows, columns=["tp", "fp", "fn", "tn", "Cause"])
    curve = roc(
        formula, frame.drop(columns="Cause"), frame.index[frame.Cause], fp_cost=fp_cost, fn_cost=fn_cost
    )
    values = [FUNCTIONS[formula](tp + fn, fp + tn, tp, fp) for tp, fp, fn, tn, _ in rows]
    assert float(curve.area) == pytest.approx(roc_auc_score(frame.Cause, np.array(values, float)))

    def cost(calls):
        return sum(
            (fp_cost, fn_cost)[row[4]] for call, row in zip(calls, rows, strict=True) if bool(call) != row[4]
        )

    calls = [classify(formula, curve.best.threshold, tp=a, fp=b, fn=c, tn=d) for a, b, c, d, _ in rows]
    defined = [call is not None for call in calls]
    least = min(cost([v > t and ok for v, ok in zip(values, defined, strict=True)]) for t in [*values, -99])
    assert cost(calls) == curve.best.cost == least


def test_roc_of_a_model_is_that_of_all_its_suites():
    statements = [(F(1, 2), F(1, 2)), (0, F(1, 3))]
    every = [(chance, [F(m, M + n) for M, _, m, n in tables]) for chance, tables in suites(statements, 3)]
    total = sum(chance for chance, _ in every)
    area = sum(p * q * ((x > y) + (x >= y)) for (p, (x, _)), (q, (_, y)) in product(every, repeat=2))
    curve = roc("jaccard", model=statements, tests=3, fn_cost=2)
    assert curve.area == area / (2 * total**2)
    assert curve.best.rates.tpr == sum(p for p, (x, _) in every if x > curve.best.threshold) / total


@pytest.mark.parametrize(
    "measure", ["tp^2/(fp+fn)", "log(tp/fp)", "-fp/tp", "1/tp - 1/fp", "zoltar", "fp/tp"]
)
@pytest.mark.parametrize("causes", [[0], [1, 4], [3], [4, 5], [0, 1, 2, 3, 4]])
def test_roc_and_classify_order_infinite_and_undefined_scores_as_rank_does(measure, causes):
    tables = {"M": 2, "N": 2, "m": [2, 1, 1, 0, 0, 2], "n": [0, 0, 1, 1, 0, 2]}
    tables = pd.DataFrame(tables, index=list("abcdef"))
    rows, causes = list(rank(tables, measure=measure)), tables.index[causes]
    curve, marks = roc(measure, tables, causes), [row.attribute in causes for row in rows]
    assert float(curve.area) == pytest.approx(roc_auc_score(marks, [-(row.rank or 9) for row in rows]))

    def errors(calls):
        return sum(bool(call) != mark for call, mark in zip(calls, marks, strict=True))

    calls = [classify(measure, curve.best.threshold, M=2, N=2, m=row.tp, n=row.fp) for row in rows]
    assert [call is None for call in calls] == [row.rank is None for row in rows]
    cuts = [-inf, *(row.value for row in rows if row.rank)]
    least = min(errors([row.rank and row.value > cut for row in rows]) for cut in cuts)
    assert errors(calls) == curve.best.cost == least
    assert "f > " in repr(curve) and json.dumps(curve.to_dict(), allow_nan=False)


def test_a_perfect_cause_has_area_1():
    runs = {"failed": [1, 1, 0, 0], "perfect": [1, 1, 0, 0], "good": [1, 1, 1, 0], "bad": [0, 1, 1, 1]}
    assert roc("tp^2/(fp+fn)", runs, "perfect", base="failed").area == 1
    assert classify("tp^2/(fp+fn)", 10**9, tp=2, fp=0, fn=0, tn=2) is True


def test_infinite_scores_in_a_model_are_ordered_across_domains():
    infinite, finite = (roc(f, model="M6", tests=5) for f in ("tp/fp", "tp/(tp + fp)"))
    assert (infinite.area, infinite.best.cost) == (finite.area, finite.best.cost)


def test_dearer_misses_raise_the_best_per():
    pers = [roc("jaccard", model="M4", fn_cost=cost).best.rates.per for cost in (0.5, 1, 3)]
    assert pers == sorted(set(pers))


def test_a_threshold_parts_values_that_floats_cannot():
    tables = {"tp": [1, 1], "fp": [1, 2], "fn": [2, 2], "tn": [2, 1]}
    curve = roc("m/M - n/10^30", tables, 0)
    assert F(1, 3) - F(2, 10**30) < curve.best.threshold < F(1, 3) - F(1, 10**30)
    assert F(repr(curve).split("f > ")[1].split()[0]) == curve.best.threshold


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("choose", "describe the cause"),
        ("choose --fnr 0.1", "describe the cause"),
        ("choose --per 70", "from 0 to 1"),
        ("choose --per 0,7", "from 0 to 1"),
        ("choose --table 1 9 9 1", "no more common"),
        ("choose --table 0 1 0 1", "must both be positive"),
        ("choose --per 1 --domain 5000 2", "at most 100"),
        ("models --model M7", "M1 to M6"),
        ("models --model 0,0", "needs a bug"),
        ("models --model 1@1,0", "every test fails"),
        ("models --model 0.2,,0", "from 0 to 1"),
        ("models --model 0,2;0,5;0", "decimal point"),
        ("models --model 0.1,0.2,0.3,0.4,0 --tests 60 --score rank", "too many unlike bugs"),
        ("models --tests 1", "from 2 to"),
        ("roc jaccard", "either a file"),
        ("roc jaccard --model M1 --fp-cost 0", "positive number"),
    ],
)
def test_bad_input(line, words):
    result = stass(*line.split())
    assert result.exit_code == 2 and words in result.output


def test_roc_of_a_file(tmp_path):
    path = tmp_path / "runs.csv"
    path.write_text("s1,s2,s3,failed\n1,1,0,1\n1,0,1,1\n0,1,1,0\n1,0,1,0\n")

    def run(*more):
        return stass("roc", "jaccard", path, "--base", "failed", "--json", *more)

    assert json.loads(run("--cause", "s1").output)["area"] == 1
    assert json.loads(run("--cause", "S2").output)["area"] == "1/2"
    assert "no attribute is called 's4'" in run("--cause", "s4").output
    assert "some must not" in run("--cause", "s1", "--cause", "s2", "--cause", "s3").output


def test_commands_give_json():
    def run(line):
        return json.loads(stass(*line.split(), "--json").output)

    assert run("choose op jaccard --fnr 0 --fpr 0.4")["choices"][0]["measures"] == ["op"]
    assert run("models op --model M2")["models"][0]["best_planar"]["p"] == "17/25"
    assert run("roc op --model M1 --tests 4")["tpr"][-1] == 1


@pytest.mark.parametrize("domain", [5, (5,), (3, 4, 5)])
def test_a_domain_has_two_sides(domain):
    with pytest.raises(InputError, match="domain is a pair"):
        recommend(0.3, domain=domain, measures=["jaccard"])


def test_a_lone_number_is_no_model():
    with pytest.raises(InputError, match="needs a bug and a correct statement"):
        Model(0.3)
