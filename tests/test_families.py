import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stass_sym import InputError, check, prove, save, verify
from stass_sym.analysis.parameters.families import FamilyReport, parameter_sets
from stass_sym.analysis.parameters.intervals import solve, written
from stass_sym.kernel.terms import all_of, defined
from stass_sym.syntax.notations import parameter
from stass_sym.syntax.reading import read_condition

from .brute import Formula, has_instance, refutes, violation
from .running import stass

PLANAR = "p*m/M - (1-p)*n/N"


def truth_set(text):
    condition = read_condition(text, "naish", ("a",))
    return solve(all_of(defined(condition), condition), parameter("a"))


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("a^2 <= 2", "-sqrt(2) <= a <= sqrt(2)"),
        ("a/a > 0", "a < 0 or a > 0"),
        ("(a-1)^2 <= 0", "a = 1"),
        ("a^3 > 2", "a > 2^(1/3)"),
        ("sqrt(a+2) > a", "-2 <= a < 2"),
        ("abs(a-1) + abs(a+1) <= 2", "-1 <= a <= 1"),
        ("2^a < 3", "a < log(3)/log(2)"),
        ("exp(2*a) > 1", "a > 0"),
        ("a^4 + a + 1 > 0", "any a"),
    ],
)
def test_where_a_condition_is_true(condition, expected):
    assert written(truth_set(condition), "a") == expected


PARTS = st.recursive(
    st.sampled_from(["a", "a", "1", "2", "3"]),
    lambda x: st.builds(
        str.format, st.sampled_from(["({}+{})", "({}-{})", "({}*{})", "({}/{})", "max({},{})"]), x, x
    ),
    max_leaves=4,
)


@settings(max_examples=60, deadline=None)
@given(PARTS, st.sampled_from(["<", "<=", "==", "!="]), PARTS)
def test_truth_sets_against_evaluation(left, relation, right):
    text = f"{left} {relation} {right} + 0*a"
    try:
        region = truth_set(text)
    except ArithmeticError:  # a root that radicals do not give
        return
    for value in (Fraction(i, 6) for i in range(-24, 25)):
        try:
            expected = exact(text, value)
        except ZeroDivisionError:
            expected = False
        assert any(value in part for part in region) == expected


def exact(text, value):
    return eval("".join(f"F({c})" if c.isdigit() else c for c in text), {"a": value, "F": Fraction})


@pytest.mark.parametrize(
    ("formula", "params", "id", "expected"),
    [
        ("planar", None, "error-symmetric", "p = 1/2"),
        ("planar", None, "discriminant-biased", "1/2 < p < 1"),
        ("planar", None, "correlation-consistent", "p = 1/2"),
        (PLANAR, "p", "support-monotone", "0 <= p <= 1"),
        (PLANAR, "p", "null-invariant", "p = 0 or p = 1"),
        ("f-beta", None, "commutative", "beta = 1"),
        ("f-beta", None, "shift-invariant", None),
        ("tversky", "beta=3", "commutative", "alpha = 3"),
        ("tversky", "beta=1", "general-scalable", "alpha = 0"),
        ("dstar", None, "absolute-uniform-scalable", "alpha = 1"),
        ("c1-family", None, "confirmation", "0 < alpha < 1"),
        ("c2-family", None, "commutative", None),
        ("tp/(tp + a^2*fp + 2*fn)", "a>0", "commutative", "a = sqrt(2)"),
        ("(tp + a)/(tp + fp + 2)", "a", "increasing-in-m", "a < 2"),
    ],
)
def test_exact_sets(formula, params, id, expected):
    (found,) = parameter_sets(formula, id, params=params)
    assert (found.to_dict()["holds_for"], found.exact) == (expected, True)
    assert found.to_text() and found.to_latex()


@pytest.mark.parametrize(
    "formula", [PLANAR, "(tp + p)/(tp + fp + fn + 1)", "tp - p*fp - p^2*fp*fn/(tp + fn)"]
)
def test_sets_against_brute_force(formula):
    ids = [
        "monotone",
        "support-monotone",
        "error-symmetric",
        "uniform-scalable",
        "commutative",
        "confirmation",
    ]
    for found in parameter_sets(formula, ids, params="p", timeout=1):
        for value in (Fraction(i, 2) for i in range(-2, 5)):
            member = Formula(formula, p=value)
            if any(value in part for part in found.holds):
                assert violation(member, found.id, largest=3, count=3) is None
            for witness in (w for w in found.witnesses if any(value in part for part in w.region)):
                assert refutes(member, found.id, grown(witness.to_dict()))


def grown(example):
    def number(x):
        return list(map(number, x)) if isinstance(x, list) else eval(str(x).replace("^", "**"), {"j": 10**6})

    return {key: number(x) for key, x in example.items() if key not in ("fails_on", "for_large")}


@pytest.mark.parametrize(
    ("formula", "id", "holds", "fails", "vacuous"),
    [
        ("sqrt(a)*m - n", "weakly-monotone", "a >= 0", None, "a < 0"),
        ("sqrt(a)*m - n", "monotone", "a > 0", "a = 0", "a < 0"),
        ("m/(a - 1)^2", "increasing-in-m", "a < 1 or a > 1", None, "a = 1"),
        ("log(a - n) + m", "decreasing-in-n", "a > 1", None, "a <= 1"),
        ("log(m - a)", "null-invariant", "any a", None, None),
        ("m + sqrt(a - M)", "increasing-in-m", "a >= 1", None, "a < 1"),
        ("m + sqrt(-a^2 - M)", "increasing-in-m", None, None, "any a"),
    ],
)
def test_nothing_holds_without_an_instance(formula, id, holds, fails, vacuous):
    (found,) = parameter_sets(formula, id, params="a")
    data = found.to_dict()
    assert [data[f"{key}_for"] for key in ("holds", "fails", "vacuous")] == [holds, fails, vacuous]
    assert found.exact and ("no instance" in repr(found)) == (vacuous is not None)
    for a in (Fraction(i, 2) for i in range(-2, 5)):
        assert has_instance(Formula(formula, a=a), id, "whole") != any(a in part for part in found.vacuous)


def test_conditions_and_conventions_decide_what_has_an_instance():
    (own,) = parameter_sets("m + a", "f >= a if tp < a", params="a")
    (assumed,) = parameter_sets("m + a", "increasing-in-m", params="a", assume="tp < a")
    (filled,) = parameter_sets("sqrt(a)*m", "weakly-monotone", params="a", undefined=0)
    assert [x.to_dict()["holds_for"] for x in (own, assumed, filled)] == ["a > 0", "a > 1", "any a"]


def test_a_report_does_not_say_that_a_property_fails_without_an_instance():
    report = check("sqrt(a)*m - n", "commutative", params="a")
    assert "fails for a >= 0; no instance for a < 0" in repr(FamilyReport(report, report))


def test_what_is_not_shown_is_unknown():
    (found,) = parameter_sets("tp*2^a + tp*3^a - tp*7", "increasing-in-m", params="a>0", timeout=2)
    assert not found.exact and any(Fraction(13, 10) in part for part in found.unknown + found.holds)
    assert not any(Fraction(13, 10) in part for part in found.fails) and "unknown for" in repr(found)


@pytest.mark.parametrize(
    ("formula", "params"),
    [
        ("tversky", None),
        ("f-beta", None),
        ("dstar", None),
        ("planar", None),
        ("(tp + a)/(tp + fp + b)", ["a>0", "b>0", "a<b"]),
        ("m^a/(M + n)", "0<a<=2"),
    ],
)
def test_a_whole_range_is_proved_or_refuted_with_values(formula, params):
    ids = [
        "increasing-in-m",
        "weakly-monotone",
        "uniform-scalable",
        "null-invariant",
        "error-symmetric",
        "commutative",
    ]
    report = check(formula, ids, params=params, near_misses=False, timeout=2).to_dict()
    names = [
        v.value[1:] for v in check(formula, ids[-1], params=params, near_misses=False).measure.parameters
    ]
    inside = {"alpha": "3/2", "beta": "5/2", "p": "1/3", "a": "1/2", "b": "2"}
    for result in report["results"]:
        if result["verdict"] == "refuted":
            member = Formula(report["formula"], **result["counterexample"]["parameters"])
            assert refutes(member, result["property"], result["counterexample"])
        elif result["verdict"] == "proved":
            member = Formula(report["formula"], **{name: inside[name] for name in names})
            assert violation(member, result["property"], largest=3, count=3) is None
    assert sum(result["verdict"] == "unknown" for result in report["results"]) <= 1


@pytest.mark.parametrize(
    ("formula", "message"), [("jaccard", "no free parameter"), ("tversky", "one parameter at a time")]
)
def test_one_parameter_is_needed(formula, message):
    with pytest.raises(InputError, match=message):
        parameter_sets(formula)


def test_a_report_gains_the_sets():
    report = check("planar", ["monotone", "error-symmetric"])
    found = FamilyReport(report, report)
    proved, refuted = found.to_dict()["results"]
    assert "parameter_set" not in proved and refuted["parameter_set"]["holds_for"] == "p = 1/2"
    assert "holds just for p = 1/2" in repr(found)


def test_the_command():
    run = stass("family", PLANAR, "--param", "0<=p<=1", "-p", "monotone", "--json")
    (result,) = json.loads(run.output)["results"]
    assert (result["holds_for"], result["fails_for"]) == ("0 < p < 1", "p = 0 or p = 1")


def test_a_property_that_mentions_the_parameter():
    (found,) = parameter_sets("tp/(tp+fp+fn) + a^2", "f >= a^2 + (a-1)^2", params="a")
    assert (found.to_dict()["holds_for"], found.exact) == ("a = 1", True)


@pytest.mark.parametrize(
    ("statement", "params", "holds", "fails", "vacuous"),
    [
        ("tp/(tp+w*(fp+fn)) <= f1", "w>0", "w >= 1/2", "0 < w < 1/2", None),
        ("mcc >= c if TPR >= 0.9 and TNR >= 0.9", "c", "c <= 0", "c > 0", None),
        ("f1 <= c*jaccard", "c", "c >= 2", "c < 2", None),
        ("TPR(A+B) <= c*max(TPR(A), TPR(B))", "c>0", "c >= 1", "0 < c < 1", None),
        ("jaccard > 0 if f1 > c", "c", "0 <= c < 1", "c < 0", "c >= 1"),
        ("jaccard <= f1 if f1 > c", "c", "c < 1", None, "c >= 1"),
    ],
)
def test_the_values_for_which_a_statement_holds(statement, params, holds, fails, vacuous, tmp_path):
    result = prove(statement, params=params)
    data = result.to_dict()["parameter_set"]
    assert [data[f"{key}_for"] for key in ("holds", "fails", "vacuous", "unknown")] == [
        holds,
        fails,
        vacuous,
        None,
    ]
    assert not result.parameter_set and holds in " ".join(repr(result).split())
    assert "varies" in result.to_latex()
    save(result.parameter_set, path := tmp_path / "set.json")
    counts = verify(path).counts
    assert counts["confirmed"] >= 2 and not counts["rejected"]


def test_a_counterexample_on_several_tables_names_them():
    (witness,) = prove("TPR(A+B) <= c*max(TPR(A), TPR(B))", params="c>0").parameter_set.witnesses
    tables = witness.to_dict()["tables"]
    rates = [Fraction(t["tp"], t["tp"] + t["fn"]) for t in (tables["A"], tables["B"])]
    assert rates[0] == rates[1] > 0


def test_a_statement_has_a_set_only_with_one_free_parameter():
    assert prove("jaccard <= f1").parameter_set is None
    assert prove("a*jaccard <= b*f1", params="a, b", near_misses=False).parameter_set is None


def test_a_set_is_true_only_if_it_holds_on_the_whole_range():
    found = parameter_sets("planar", ["monotone", "error-symmetric"])
    assert [bool(x) for x in (*found, found)] == [True, False, False]
    assert not parameter_sets("sqrt(a)*m - n", "weakly-monotone", params="a")


def test_distances_and_means():
    metric = parameter_sets("(fp + fn)/(fp + fn + a*tp)", sets="metric", params="a>0")
    assert [x.to_dict()["holds_for"] for x in metric] == ["a > 0"] * 3 + ["0 < a <= 1"]
    assert "regions" in metric["triangle-inequality"].to_dict()["counterexamples"][0] and metric.to_latex()
    (baseline,) = parameter_sets("planar", "constant-baseline")
    assert (baseline.to_dict()["holds_for"], baseline.exact, baseline.vacuous) == ("p = 1/2", True, ())


def test_the_refuted_half_says_what_it_rests_on():
    found = parameter_sets("planar", ["monotone", "error-symmetric"])
    assert [x.to_dict()["rests_on"] for x in found] == [[], ["solving"]]
    assert ["outside the kernel" in " ".join(repr(x).split()) for x in found] == [False, True]


@pytest.mark.parametrize(
    ("asked", "confirmed"),
    [
        (["planar", "-p", "correlation-consistent"], 3),
        (["tp/(tp + a^2*fp + 2*fn)", "--param", "a>0", "-p", "commutative"], 3),
        (["sqrt(a)*m - n", "--param", "a", "-p", "monotone", "--assume", "fp > 0"], 3),
        (["planar", "-p", "constant-baseline"], 1),
    ],
)
def test_what_the_command_saves_is_confirmed(asked, confirmed, tmp_path):
    run = stass("family", *asked, "--save", str(path := tmp_path / "family.json"))
    assert run.exit_code == 0
    assert verify(path).counts == {"confirmed": confirmed, "not-replayed": 0, "rejected": 0}
