"""Verdicts on measures of K classes, against brute force; their certificates; and the commands."""

import json
import random
from fractions import Fraction
from functools import cache

import pytest
from click.testing import CliRunner

from stass_sym import InputError, Measure, check, compare, edges, identify, prove, save, table, verify
from stass_sym.analysis.classes.gaps import undefined_where
from stass_sym.analysis.saving import certificate
from stass_sym.certificate.verification import replay
from stass_sym.cli import main
from stass_sym.engine.results import Result

from .brute_classes import counterexample, every, faults, frozen, in_python, random_formula
from .test_classes_values import by_hand

EXTENT = [(2, 4, 4), (3, 2, 4), (4, 1, 2)]


@cache
def report(name):
    return check(name, classes="all", timeout=120)


@pytest.mark.parametrize(
    "name", ["macro-f1", "cohen-kappa", "quadratic-kappa", "mutual-information", "purity"]
)
def test_every_property_is_decided_for_every_size_and_rightly(name):
    assert len(report(name)) == 16 and all(result.verdict != "unknown" for result in report(name))
    assert all(result.classes == "all" for result in report(name) if result)
    assert list(faults(report(name), by_hand()[name], EXTENT)) == []
    assert {claim.status for claim in replay(certificate(report(name))).claims} == {"confirmed"}


def test_random_formulas_against_brute_force():
    rng = random.Random(5)
    for text in (random_formula(rng) for _ in range(2)):
        assert list(faults(check(text, timeout=2), in_python(text), EXTENT)) == [], text


@pytest.mark.parametrize(
    "id", ["correction-monotone", "prevalence-invariant", "minimal-agreement", "class-blind"]
)
def test_counterexamples_are_the_smallest(id):
    found = check("multiclass-mcc", id, classes=3)[id].counterexample.matrices
    cases = max(sum(map(sum, rows)) for rows in found) - 1 - (id == "prevalence-invariant")
    smaller = [c for total in range(1, cases + 1) for c in every(3, total)]
    assert len(found[0]) == 3 and counterexample(id, by_hand()["multiclass-mcc"], smaller) is None


@cache
def of_three_classes():
    return check("quadratic-kappa", "margin-determined", classes=3, timeout=120)


def test_a_property_of_three_classes_may_fail_with_four():
    assert of_three_classes()[0].to_dict() == {
        "property": "margin-determined",
        "verdict": "proved",
        "classes": 3,
        "scope": "whole",
        "checked_by": "kernel",
    }
    assert report("quadratic-kappa")["margin-determined"].classes == 4


def test_what_is_open_says_which_sizes_are_proved():
    result = check("sum(C[i,j] for i, j if i < j) * max(K - 7, 0)", "transpose-symmetric")[0]
    assert (result.verdict, result.to_dict()["proved_for"]) == ("unknown", [2, 3])
    assert "proved for K = 2, 3" in " ".join(repr(result).split())


def test_a_tie_is_told_from_a_reversal():
    result, f = check("weighted F1", "correction-monotone", classes=3)[0], Measure("weighted F1")
    assert result.to_dict()["tie"] and f(result.counterexample.matrices[0]) == f(
        result.counterexample.matrices[1]
    )
    assert f(result.convincing.matrices[0]) > f(result.convincing.matrices[1])
    assert f([[3, 1, 0], [0, 0, 0], [0, 3, 0]]) > f([[3, 0, 0], [0, 1, 0], [0, 3, 0]])


def test_a_property_with_no_instance_is_vacuous():
    found = check("log(sum(C[i,i] for i))", "minimal-agreement")
    assert found[0].to_dict()["vacuous"] and not found
    assert [c.claim for c in replay(certificate(found)).claims] == ["proved vacuously for every K"]


def test_a_result_on_k_classes_is_a_result_like_any_other():
    for found in (report("purity")["maximal-agreement"], report("purity")["scale-invariant"]):
        assert isinstance(found, Result) and found.measure == Measure("purity") and found.holds_if is None
        assert [claim.status for claim in replay(certificate(found)).claims] == ["confirmed"]
        assert found.id in found.to_html() and found.id in found.to_latex()


def test_an_assumption_binds_both_matrices():
    found = check(
        "macro(recall, undefined=0)", "maximal-agreement", classes=2, assume="min(row[i] for i) > 0"
    )
    assert found and replay(certificate(found)).claims[0].status == "confirmed"
    assert not check("macro(recall, undefined=0)", "maximal-agreement", classes=2)


@pytest.mark.parametrize(
    "statement",
    [
        "micro(f1) = accuracy",
        "macro_f1 <= f1_of_means",
        "abs(kappa) <= abs(mcc)",
        "-1 <= mcc <= 1",
        "mutual_information >= 0",
        "minimum_recall <= macro(g) where g = tp/(tp+fn)",
    ],
)
def test_theorems_for_every_size(statement):
    result = prove(statement, classes="all", timeout=120)
    assert result and result.to_dict()["classes"] == "all"
    assert replay(certificate(result)).claims[0].status == "confirmed"
    assert "Proof" in result.to_text()


def test_false_statements():
    (rows,) = prove("g >= -1/(K-1)", where={"g": "multiclass MCC"}).counterexample.matrices
    assert by_hand()["multiclass-mcc"](frozen(rows)) < Fraction(-1, len(rows) - 1)
    assert prove("g >= -1/(K-1)", where=["g=multiclass MCC"]).counterexample.matrices == [rows]
    assert prove("macro_f1 <= accuracy if K = 5").classes == 5
    assert prove("macro(recall) = accuracy if row[1] = row[2]", classes=2)


def test_compare_identify_and_edges():
    assert compare("micro(f1)", "accuracy").relation == "identical"
    assert compare("-micro(jaccard)", "accuracy").relation == "reversed-ranking"
    two = compare("macro F1", "f1-of-means")
    f, g = (by_hand()[name] for name in ("macro-f1", "f1-of-means"))
    a, b = map(frozen, two.to_dict()["counterexample"]["matrices"])
    assert list(map(sum, a)) == list(map(sum, b)) and (f(a) - f(b)) * (g(a) - g(b)) <= 1e-12
    assert (two.relation, two.to_dict()["order"]) == ("different", "f <= g")
    assert {c.status for c in replay(certificate(two)).claims} == {"confirmed"}
    matches = identify("macro(tp/(tp+fn) + 1)", timeout=120).to_dict()["matches"]
    assert {match["name"]: match["relation"] for match in matches} == dict.fromkeys(
        ("balanced-accuracy", "adjusted-balanced-accuracy"), "same-ranking"
    )
    found = edges("macro(recall)")
    figures = [found.to_dict()[key]["value"] for key in ("lower", "upper", "diagonal", "independence")]
    assert figures == ["0", "1", "1", "1/K"] and found.undefined_where == "tp[i] + fn[i] = 0 for some i"
    assert {c.status for c in replay(certificate(found)).claims} == {"confirmed"}


@pytest.mark.parametrize(
    "text, where",
    [
        ("accuracy", None),
        ("mutual-information", None),
        ("macro(precision, undefined=0)", None),
        ("sum(C[i,j]/row[i] for i, j if i != j)", "i != j and row[i] = 0 for some i, j"),
        ("min(C[i,i] for i if row[i] > 1)", "sum(1 for i if row[i] > 1) <= 0"),
        ("C[3,1]/sqrt(T - C[1,1])", "3 > K; or T - C[1,1] < 0; or T - C[1,1] = 0"),
    ],
)
def test_where_a_measure_is_undefined(text, where, monkeypatch):
    monkeypatch.setattr("stass_sym.analysis.classes.gaps.SECONDS", 60)
    assert undefined_where(Measure(text, "matrix")) == where


def test_a_table():
    found = table(["accuracy", "x|=macro(f1)"], ["class-blind", "scale-invariant"])
    assert found.to_frame().to_numpy().tolist() == [["proved", "refuted"], ["proved", "proved"]]
    assert "x|,class-blind,refuted,2," in found.to_csv() and r"x\|" in found.to_markdown()
    assert r"\checkmark" in found.to_latex() and "<table" in found.to_html()


@pytest.mark.parametrize(
    "ask, complaint",
    [
        (lambda: check("macro F1", classes=1), "from 2 to the limit of 8"),
        (lambda: check("macro F1", classes=1000), "limit of 8"),
        (lambda: check("macro F1", classes=2.5), "whole number"),
        (lambda: check("macro F1", "monotone"), "no property of measures on K classes called"),
        (lambda: check("ochiai", [of_three_classes()[0].definition]), "cannot be asked of one on 2x2"),
        (lambda: check("macro F1", over="real"), "whole counts"),
        (lambda: check("1/(T - sum(C[i,j] for i, j))"), "has a value on none"),
        (lambda: check("ochiai", classes=3), r"macro\(ochiai\)"),
        (lambda: Measure("macro F1").dual("error"), "is a measure on K classes"),
    ],
)
def test_bad_questions(ask, complaint):
    with pytest.raises(InputError, match=complaint):
        ask()


def statuses(document):
    return {c.property: c.status for c in replay(json.dumps(document)).claims}


def test_a_certificate_is_rejected_for_any_other_claim():
    document = json.loads(certificate(report("macro-f1")))
    document["measure"]["formula"] = "mean(tp[i]^2/(tp[i] + fp[i]^2 + 1) for i) + C[1,2]"
    proved = [result.id for result in report("macro-f1") if result]
    assert {statuses(document)[id] for id in proved} == {"rejected"}
    document = json.loads(certificate(of_three_classes()))
    for size in (4, "all"):
        document["results"][0]["classes"] = size
        assert statuses(document) == {"margin-determined": "rejected"}
    document = json.loads(certificate(check("macro F1", "class-blind")))
    document["results"][0]["counterexample"]["matrices"][1][0][0] += 1
    assert statuses(document) == {"class-blind": "rejected"}


def test_a_proof_that_is_found_for_real_counts_is_confirmed():
    text = "max(tp[i]/(1+col[i]) for i if row[i] > 0)"
    text += "*mean((tp[i]/row[i] if row[i] > 0 else 0) for i if row[i] > 0)"
    found = check(text, "prediction-monotone", classes=2, timeout=120)
    assert found and [claim.status for claim in replay(certificate(found)).claims] == ["confirmed"]


def test_damaged_certificates_are_refused_or_rejected():
    text, rng = certificate(check("macro F1", ["swap-monotone", "class-blind"])), random.Random(0)
    for _ in range(40):
        document = json.loads(text)
        part = rng.choice(document["results"])
        while isinstance(
            part[key := rng.choice(list(part) if isinstance(part, dict) else range(len(part)))], list | dict
        ):
            if not part[key] or rng.random() < 0.1:
                break
            part = part[key]
        part[key] = rng.choice([None, -1, 0, 3, 7, "x", [], [0], {}, True])
        try:
            assert set(statuses(document).values()) <= {"confirmed", "rejected"}
        except InputError as error:
            assert str(error)


def test_the_commands(tmp_path):
    path, runner = tmp_path / "f.json", CliRunner()
    asked = ["accuracy", "--classes", "3", "-p", "class-blind", "--save", str(path), "--json", "--require"]
    run = runner.invoke(main, ["check", *asked])
    assert run.exit_code == 0 and json.loads(run.output)["classes"] == 3
    assert "1 confirmed" in runner.invoke(main, ["verify", str(path)]).output
    save(report("purity"), path)
    assert verify(path).counts == {"confirmed": 16, "not-replayed": 0, "rejected": 0}
    assert "rows are true classes" in " ".join(runner.invoke(main, ["check", "purity"]).output.split())


def test_a_reversed_ranking_is_a_match():
    assert compare("-macro(recall)", "macro(recall)")
    found = identify("-macro(recall)")
    assert found.matches["balanced-accuracy"].relation == "reversed-ranking"
    assert not found.undecided


def test_properties_given_by_an_iterator_serve_every_measure_of_a_table():
    asked = check("macro(recall)", classes=2).results[0].id
    found = table(["macro(recall)", "micro(f1)"], iter([asked]), classes=2)
    assert [[result.id for result in report] for report in found.reports.values()] == [[asked], [asked]]
