import json
import math
import re
from itertools import combinations, product

import numpy as np
import pytest
from click.testing import CliRunner
from flint import fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from stass_sym import InputError, M, Measure, m, n, save, verify
from stass_sym.analysis.equivalence.comparison import compare
from stass_sym.analysis.equivalence.identification import identify
from stass_sym.cli import main
from stass_sym.kernel import rules

from .brute import Formula, table

J = "(tp/(tp+fp+fn))"
MCC = "((tp*tn-fp*fn)/sqrt((tp+fp)*(tp+fn)*(tn+fp)*(tn+fn)))"


def at(*numbers):
    return table(*map(fmpq, numbers))


def orders(texts, p, q):
    """How each formula orders two tables, or None if any has no value."""
    formulas = list(map(Formula, texts))
    values = [(f.at(p), f.at(q)) for f in formulas]
    if any(x is None for pair in values for x in pair):
        return None
    return [f.sign(a - b) for f, (a, b) in zip(formulas, values, strict=True)]


def least_disagreement(texts, direction, largest=6):
    for total in range(2, largest + 1):
        for rows in range(1, total):
            points = [at(rows, total - rows, *x) for x in product(range(rows + 1), range(total - rows + 1))]
            for signs in (orders(texts, p, q) for p, q in combinations(points, 2)):
                if signs and signs[0] != direction * signs[1]:
                    return total
    return None


@pytest.mark.parametrize(
    "names",
    [
        "jaccard sokal-sneath-2 f1 dice-sbfl maarel",
        "tarantula precision added-value",
        "wong2 hamann accuracy sokal-sneath-1 rogers-tanimoto hamming-sbfl euclid-sbfl",
        "wong1 russell-rao",
        "scott-pi rogot1",
    ],
)
def test_the_published_classes(names):
    for pair in combinations(names.split(), 2):
        found = compare(*pair)
        assert (found.relation, found.relations[-1].checked_by) == ("same-ranking", "kernel"), pair
        assert found.map is not None, pair


@pytest.mark.parametrize("pair", [("naish1", "op"), ("wong1", "binary")])
def test_pairs_that_are_wrongly_grouped(pair):
    assert compare(*pair).relation == "different"


@pytest.mark.parametrize(
    ("first", "second", "relation", "phi", "across"),
    [
        (J, "f1", "same-ranking", "g = 2*f/(f + 1)", "proved"),
        (J, "(fp+fn)/(tp+fp+fn)", "reversed-ranking", "g = 1 - f", "proved"),
        (J, f"{J}^3 + {J}", "same-ranking", "g = f*(f^2 + 1)", "proved"),
        (J, "log(tp+fp+fn) - log(tp)", "reversed-ranking", "g = -log(f)", "proved"),
        ("tp - sqrt(fp)", "atan(tp - sqrt(fp))", "same-ranking", "g = atan(f)", "proved"),
        ("tp - fp", "sqrt(tp + tn)", "same-ranking", "g = sqrt(f + N)", "refuted"),
        ("precision", "lift", "same-ranking", "g = f*(M + N)/M", "refuted"),
        ("odds-ratio", "yule-y", "same-ranking", "g = (sqrt(f) - 1)/(sqrt(f) + 1)", "proved"),
        ("mcc", "correlation-distance", "reversed-ranking", "g = acos(f)/pi", "proved"),
        ("mcc", "pearson-3", "same-ranking", "g = sqrt(f/(M + N + f))", "refuted"),
    ],
)
def test_the_map_and_other_domains(first, second, relation, phi, across):
    found = compare(first, second)
    data = found.to_dict()
    assert (data["relation"], data["across_domains"]["verdict"]) == (relation, across)
    claimed, expected = (Formula(text[4:], f="1/3") for text in (data["map"], phi))
    assert (
        data["map"][0] == "g" and abs(float(claimed.at(at(3, 4, 1, 1)) - expected.at(at(3, 4, 1, 1)))) < 1e-12
    )
    for verdict in (*found.relations[-1].verdicts, found.map.identity):
        assert rules.check(verdict.claim.sequent(verdict.scope), verdict.proof) == []
    if across == "refuted":
        texts = [data[key]["formula"] for key in "fg"]
        signs = orders(texts, *(at(*t.values()) for t in data["across_domains"]["tables"]))
        assert signs[0] != signs[1]
    assert "Proof" in found.to_text() and r"\begin{proof}" in found.to_latex()


CELLS = st.sampled_from(["m", "n", "(M-m)", "(N-n)", "M", "N", "1", "2"])
TREES = st.recursive(
    CELLS, lambda x: st.builds("({} {} {})".format, x, st.sampled_from("+-*/"), x), max_leaves=5
)
WRAPS = [
    "{0}",
    "-{0}",
    "{0}^2",
    "{0}^3",
    "1/{0}",
    "{0}/(1+{0})",
    "(M-N)*{0}",
    "{0}*{1}",
    "{0}+{1}",
    "abs({0})",
    "{1}",
]


@settings(max_examples=60, deadline=None)
@given(TREES, TREES, st.sampled_from(WRAPS))
def test_random_pairs_against_brute_force(first, other, wrap):
    texts = (first, wrap.format(first, other))
    try:
        found = compare(*texts, timeout=1)
    except InputError:
        assume(False)
    least = {way: least_disagreement(texts, way, 5) for way in (1, -1)}
    if found.relation in ("identical", "same-ranking", "reversed-ranking"):
        assert least[-1 if found.relation == "reversed-ranking" else 1] is None
    if example := found.counterexample:
        signs = orders(texts, *(at(example.M, example.N, *point) for point in example.points))
        assert signs[0] != signs[1] and least[1] in (None, example.M + example.N)
    if all(least.values()):
        assert found.relation == "different"
    formulas = list(map(Formula, texts))
    tables = [at(2, 2, *point) for point in product(range(3), repeat=2)]
    for gap, (own, rest) in zip(found.gaps, (formulas, formulas[::-1]), strict=True):
        assert gap or not any(own.at(t) is not None and rest.at(t) is None for t in tables)


def test_a_proof_may_go_through_what_a_formula_wraps():
    found = compare("pearson-heron-2", "log-odds-ratio")
    assert (found.relation, found.relations[-1].checked_by) == ("same-ranking", "kernel")


def test_a_difference_that_only_huge_tables_show():
    found = compare("tp/(tp+fp+fn)", "tp/(tp+fp+fn) + (1 if tn > 10^9 else 0)")
    assert found.relation == "different" and found.counterexample.N > 10**9


def test_where_only_one_is_defined():
    data = compare(m / (M + n), "m/m*m/(M+n)").to_dict()
    assert (data["relation"], data["only_g_defined"]) == ("identical", None)
    assert data["only_f_defined"] == {"where": "m = 0", "example": {"M": 1, "N": 1, "points": [[0, 0]]}}


@pytest.mark.parametrize("pair", [("sqrt(-tp)", "1/tp"), ("sqrt(-tp-fp)", "tp"), ("sqrt(-fn-fp)", J)])
def test_hardly_ever_both_defined_is_no_match(pair):
    found = compare(*pair)
    assert (found.relation, found.to_dict()["vacuous"], found.counterexample) == ("different", True, None)
    assert identify(pair[0]).matches == ()


def test_families_are_compared_for_every_value():
    assert compare("a*tp/(a*tp+fp+fn)", "jaccard", params="a>0").relation == "same-ranking"
    assert compare("f-beta", "f1").counterexample.parameters["beta"] != 1
    with pytest.raises(InputError, match="a parameter that two formulas share"):
        compare("dstar", "c1-family")


def test_a_refuted_reversal_shows_the_values_of_g():
    found = compare("tp + fp + 10", "tp + 20")
    for shown in (found.to_text(), found.to_latex(), found._repr_html_()):
        assert "20" in shown and not re.search(r"[-−]\s*2[01]\b", re.sub("<[a-z/][^>]*>", "", shown))


def test_one_class_tables_are_spoken_of_apart():
    found = compare("accuracy", "(tp + tn)/T if tp + fn > 0 else 1")
    data = found.to_dict()
    assert (data["relation"], data["tables"]) == ("identical", "M > 0 and N > 0")
    assert data["one_class"]["identical"]["counterexample"] == {"M": 0, "N": 1, "points": [[0, 1]]}
    assert "with both classes" in repr(found) and "not identical" in " ".join(repr(found).split())
    data = compare("accuracy", "(M*(m/M) + N - n)/(M + N)").to_dict()["one_class"]
    assert data["g_defined_where_f_is"]["counterexample"]["M"] == 0
    assert data["identical"]["verdict"] == data["f_defined_where_g_is"]["verdict"] == "proved"


@pytest.mark.parametrize(
    ("pair", "proved"),
    [
        (("jaccard", "f1"), ["f <= g", "|f| <= |g|"]),
        (("mcc", "kappa"), ["|g| <= |f|"]),
        (("ochiai", "simpson"), ["f <= g", "|f| <= |g|"]),
        (("precision", "recall"), []),
        (("f1", "2*tp/(2*tp + fn + fp)"), []),
        (("tp", "tp + fn - 1/2 if tp = 0 else 2*tp"), ["|f| <= |g|"]),  # f <= g fails only with one class
    ],
)
def test_inequalities(pair, proved):
    found = compare(*pair)
    assert [x["statement"] for x in found.to_dict()["inequalities"]] == proved
    assert all(x in " ".join(repr(found).split()) for x in proved)
    assert (r"f \le g" in found.to_latex()) == ("f <= g" in proved)


def test_an_assumption_binds_every_claim():
    assert compare("mcc", "chi2").relation == "different"
    found = compare("mcc", "chi2", assume="tp*tn > fp*fn")
    assert (found.relation, found.to_dict()["assume"]) == ("same-ranking", "tp*tn > fp*fn")
    assert "Only tables with tp*tn > fp*fn" in repr(found)
    assert [r.id for r in compare("kappa", "mcc", assume="tp*tn > fp*fn").inequalities][0] == "f <= g"
    with pytest.raises(InputError, match="no table with both classes meets"):
        compare("f1", "f1", assume="tp < 0")


def test_only_a_proved_agreement_is_true():
    assert compare("jaccard", "f1") and compare("accuracy", "error-rate") and compare("f1", "f1")
    assert not compare("mcc", "kappa") and not compare("sqrt(-tp)", "1/tp")
    assert not compare("mcc", "pearson-3", timeout=1e-9)
    assert not compare("tp", lambda tp: tp) and not compare("tp", lambda tp: tp + 1)


@pytest.mark.parametrize(
    ("pair", "options"),
    [
        (("precision", "lift"), {}),
        (("odds-ratio", "yule-y"), {"over": "integral"}),
        (("f1", "f1"), {"over": "real"}),
        (("f-beta", "jaccard"), {"assume": "fp = fn"}),
        (("mcc", "kappa"), {}),
    ],
)
def test_what_is_saved_is_confirmed(pair, options, tmp_path):
    save(found := compare(*pair, **options), tmp_path / "c.json")
    assert verify(tmp_path).counts == {"confirmed": len(found.results), "not-replayed": 0, "rejected": 0}
    assert len(found.results) > len(found.relations)


def test_the_command(tmp_path):
    flags = ["--assume", "tp > 0", "--save", str(tmp_path / "c.json")]
    assert CliRunner().invoke(main, ["compare", J, "f1", *flags]).exit_code == 0 and verify(tmp_path)
    run = CliRunner().invoke(main, ["compare", J, "-f1x"])
    assert run.exit_code == 2
    run = CliRunner().invoke(main, ["compare", J, "2*m/(M+m+n)", "--json"])
    assert json.loads(run.output)["map"] == "g = 2*f/(f + 1)"


def mcc(tp, tn, fp, fn):
    return (tp * tn - fp * fn) / math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))


def test_right_code_is_never_proved():
    found = compare(MCC, mcc)
    assert (found.relation, found.only_code, found.only_formula) == ("unknown", None, None)
    tp, fp, fn, tn = found.overflow.cells
    assert (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn) >= 2**63 and "overflows" in repr(found)


def test_rounding_is_no_departure():
    def kappa(tp, fp, fn, tn):
        total = tp + fp + fn + tn
        chance = (tp + fp) / total * ((tp + fn) / total) + (tn + fp) / total * ((tn + fn) / total)
        return ((tp + tn) / total - chance) / (1 - chance)

    assert compare("kappa", kappa).relation == "unknown"
    assert compare(lambda tp, fn: np.float32(tp) / np.float32(tp + fn), "recall").relation == "unknown"


@pytest.mark.parametrize(
    ("formula", "code", "least"),
    [
        (J, lambda tp, fp, fn: 2 * tp / (2 * tp + fp + fn), 2),
        ("tp/10^12", lambda tp, fp, fn, tn: tp / 10**13, 1),
        (J, lambda tp, fp, fn, tn: tp / (tp + min(fp, 1000) + fn), 1000),
        (MCC, lambda tp, fp, fn, tn: mcc(*np.array([tp, tn, fp, fn]).astype(np.int32)), 400),
    ],
)
def test_wrong_code_is_refuted(formula, code, least):
    seen = compare(formula, code).to_dict()["counterexample"]
    exact = float(Formula(formula).at(at(seen["M"], seen["N"], *seen["points"][0])))
    assert seen["formula"] == pytest.approx(exact, rel=1e-14, abs=0) != seen["code"]
    assert least <= seen["M"] + seen["N"] < 10 * least


@pytest.mark.parametrize(
    "code",
    [
        lambda e_p, n_p, e_f, n_f: e_f + 2 * e_p + 4 * n_f + 8 * n_p,
        lambda N_US, N_UF, N_CS, N_CF: N_CF + 2 * N_CS + 4 * N_UF + 8 * N_US,
        lambda n00, n01, n10, n11, /: n11 + 2 * n10 + 4 * n01 + 8 * n00,
        lambda M, N, m, n, p=8: m + 2 * n + 4 * (M - m) + p * (N - n),
        lambda TN, TP, *, FP=0, FN=0, precision=3: TP + 2 * FP + 4 * FN + 8 * TN,
        lambda true_positives, false_negatives, false_positives, T: (
            8 * T - 7 * true_positives - 6 * false_positives - 4 * false_negatives
        ),
    ],
)
def test_arguments_are_read_by_name(code):
    found = compare("tp + 2*fp + 4*fn + 8*tn", code)
    assert (found.relation, found.only_formula, found.every_total) == ("unknown", None, 12)


def test_arguments_may_be_rates_or_in_a_chosen_notation():
    found = compare("f1", lambda recall, precision: 2 / (1 / recall + 1 / precision))
    assert found.relation == "unknown" and "only the formula" in repr(found)
    for notation, relation in (("abcd-fn", "unknown"), ("abcd-fp", "different")):
        assert compare("recall", lambda a, b: a / (a + b), notation=notation).relation == relation


def test_code_is_tried_on_one_class_tables():
    found = compare("accuracy", lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn) if tp + fn else 0)
    assert found.counterexample.cells == (0, 0, 0, 1)
    found = compare("f1", lambda tp, fp, fn: 2 * tp / (2 * tp + fp + fn) if tp + fp + fn else 1)
    assert (found.relation, found.only_code.cells) == ("unknown", (0, 0, 0, 1))


def test_code_is_tried_only_on_the_tables_assumed():
    assert compare("f1", lambda tp, fp: tp / (tp + fp)).relation == "different"
    assert compare("f1", lambda tp, fp: tp / (tp + fp), assume="fp = fn").relation == "unknown"
    with pytest.raises(InputError, match="none of the tables tried"):
        compare("tp", lambda tp: tp, assume="tp < 0")


def test_overflow_is_met_within_the_first_calls():
    calls = []

    def product(tp, tn):
        calls.append(tp)
        return tp * tn

    assert compare("tp*tn", product).overflow is not None
    assert any(isinstance(tp, np.int64) and tp > 4 * 10**9 for tp in calls[:20])


def test_gaps_in_code_are_reported_apart():
    def f1(tp, fp, fn, tn):
        precision, recall = tp / (tp + fp), tp / (tp + fn)
        return 2 * precision * recall / (precision + recall)

    found = compare("f1", f1)
    assert (found.relation, found.only_formula.cells[0]) == ("unknown", 0)
    assert compare("precision", lambda tp, fp: tp / (tp + fp) if tp + fp else 0).only_code.code == 0
    assert compare("tp/fp", lambda tp, fp: np.float64(tp) / fp).only_code is None


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (J, lambda x: x, "no notation has x"),
        (J, lambda w, x, y, z: w, "lambda tp, fp, fn, tn"),
        (J, lambda *cells: cells[0], "lambda tp, fp, fn, tn"),
        (J, lambda a, b, c, d: a, "whether b or c is fp"),
        (J, lambda tp, fp, N: tp, "no one notation"),
        (J, lambda tp, ep, fn, tn: tp, "no one notation"),
        (J, lambda m, n, p=0.5: m, "a count or a setting"),
        (J, lambda tp, fp, fn, tn: tp.missing, "AttributeError"),
        (mcc, mcc, "must be a formula"),
        (Measure("f-beta"), mcc, "is a family"),
    ],
)
def test_code_that_cannot_be_tested(first, second, message):
    with pytest.raises(InputError, match=message):
        compare(first, second)
