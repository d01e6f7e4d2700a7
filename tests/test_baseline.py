"""The constant baseline, against means over every arrangement of the predictions."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from stass_sym import Measure, check
from stass_sym.analysis.saving import certificate
from stass_sym.certificate.verification import replay
from stass_sym.kernel.rules import Rejected
from stass_sym.kernel.terms import ONE, ZERO, M, var
from stass_sym.logic.baseline import sufficient

PAIRS = "tp*(tp-1) + fp*(fp-1) + fn*(fn-1) + tn*(tn-1)"
ROWS, COLUMNS = "((tp+fn)*(tp+fn-1) + (fp+tn)*(fp+tn-1))", "((tp+fp)*(tp+fp-1) + (fn+tn)*(fn+tn-1))"
ADJUSTED = f"{PAIRS} - {ROWS}*{COLUMNS}/((tp+fp+fn+tn)*(tp+fp+fn+tn-1))"


def mean(f, positives, negatives, called):
    total = positives + negatives
    hits = Counter(sum(i < positives for i in chosen) for chosen in combinations(range(total), called))
    values = {tp: f.at(M=positives, N=negatives, m=tp, n=called - tp) for tp in hits}
    return None if None in values.values() else sum(hits[tp] * values[tp] for tp in hits) / hits.total()


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *((text, "proved") for text in ("mcc", "kappa", "balanced-accuracy", "lift", ADJUSTED, "7")),
        *((text, "refuted") for text in ("yule-q", "f1", "accuracy", "(tp*tn - fp*fn)^3", "tp/fp")),
        (
            "(tp*tn - fp*fn)^2*(M + N - 1)/(M*N*(tp + fp)*(fn + tn))",
            "proved",
        ),  # Pearson's chi-squared, corrected
    ],
)
def test_verdicts_agree_with_the_means(text, verdict):
    f = Measure(text.replace("M", "(tp + fn)").replace("N", "(fp + tn)"))
    report = check(f, "constant-baseline")
    margins = [(a, b, c) for a in range(1, 4) for b in range(1, 4) for c in range(1, a + b)]
    means = {round(float(x), 12) for own in margins if (x := mean(f, *own)) is not None}
    assert report[0].verdict == verdict == ("proved" if len(means) == 1 else "refuted")
    assert [claim.status for claim in replay(certificate(report)).claims] == ["confirmed"]
    assert "mean" in report.to_latex()
    if verdict == "refuted":
        tables = report[0].counterexample.to_dict()["tables"].values()
        assert len({mean(f, t["tp"] + t["fn"], t["fp"] + t["tn"], t["tp"] + t["fp"]) for t in tables}) == 2


def test_yules_q_has_only_the_approximate_one():
    assert mean(Measure("yule-q"), 2, 8, 2) == Fraction(-1, 3)
    assert [r.verdict for r in check("yule-q", "constant-baseline, approximate-constant-baseline")] == [
        "refuted",
        "proved",
    ]


def test_a_gap_in_every_set_of_arrangements_makes_it_vacuous():
    report = check("odds-ratio", "constant-baseline")
    assert report[0].vacuous
    assert replay(certificate(report)).claims[0].status == "confirmed"


def test_a_family_may_have_a_baseline_for_each_member():
    assert check("w + tp*tn - fp*fn", "constant-baseline", params="w")


@pytest.mark.parametrize("witness", [(M, ZERO), (var("u"), ZERO), (ONE, var("k"))])
def test_the_witness_is_a_constant_and_a_function_of_the_table(witness):
    with pytest.raises(Rejected):
        sufficient(witness)


def test_another_measures_witness_is_rejected():
    document = json.loads(certificate(check("tp*tn - fp*fn", "constant-baseline")))
    document["measure"]["formula"] += " + tp"
    assert replay(json.dumps(document)).claims[0].status == "rejected"
