"""The catalogue's names, and its values against other libraries."""

import json
from math import sqrt

import numpy as np
import pytest
from pycm import ConfusionMatrix, DistanceType
from scipy import stats
from scipy.spatial import distance
from sklearn import metrics

from stass_sym import InputError, Measure
from stass_sym.calculation.floats import Floats, estimate_of
from stass_sym.kernel.exact import approximate
from stass_sym.kernel.terms import M, N, m, n
from stass_sym.library.catalogue import entries, lookup, meanings
from stass_sym.library.measure import value_at

from .running import stass

TABLES = [(3, 1, 2, 7), (5, 13, 17, 2), (20, 7, 3, 11), (1, 30, 4, 9), (9, 2, 14, 40), (31, 4, 9, 8)]


def value(name, table, **params):
    found = value_at(Measure(name, params=params), dict(zip(("tp", "fp", "fn", "tn"), table, strict=True)))
    return None if found is None else approximate(found)


def vectors(table):
    return np.repeat([1, 0, 1, 0], table), np.repeat([1, 1, 0, 0], table)


def check(expected, table):
    assert {name: value(name, table) for name in expected} == pytest.approx(expected, rel=1e-9, abs=1e-12)


def test_each_id_is_its_own_measure():
    assert len(entries()) > 300
    assert all(
        lookup(entry.id.upper()) is entry and Measure(entry.id).name == entry.id for entry in entries()
    )


def test_one_entry_a_function():
    tables = [*TABLES, (0, 3, 5, 7), (4, 0, 3, 9), (5, 3, 0, 9), (2, 5, 9, 1)]
    tp, fp, fn, tn = np.array(tables).T
    floats = Floats(dict(zip((M, N, m, n), map(estimate_of, (tp + fn, fp + tn, tp, fp)), strict=True)))
    plain = [Measure(entry.id).term for entry in entries() if not entry.params]
    prints = {tuple(f"{v:.10g}" for v in floats.estimate(term).value + 0.0) for term in plain}
    assert len(prints) == len(plain)


def test_the_papers_measures():
    names = """jaccard tarantula russell-rao zoltar simple-matching ochiai faith pearson ample2 ample op
        added-value-naish wong3 jaccard-m precision carnap-d christensen-s mortimer-m nozick-n carnap-c
        finch-r rips-g kemeny-oppenheim-f crupi-z greco-a c1 c2 c3 c4 chi2-01"""
    names = names.split()
    assert len(names) == 30
    assert set(map(lookup, names)) == {entry for entry in entries() if entry.paper}


@pytest.mark.parametrize("name", ["Anderberg", "tanimoto", "Ochiai2", "Hamming", "FAR"])
def test_ambiguous_names_ask(name):
    with pytest.raises(InputError, match="Say which") as error:
        Measure(name)
    assert all(entry.id in str(error.value) for entry in meanings(name))


def test_spellings():
    assert {Measure(name).name for name in ("Cohen's kappa", "cohen’s Kappa", "COHEN_KAPPA")} == {"kappa"}
    assert Measure("Klösgen").name == "klosgen" and Measure("Sokal Sneath IV").name == "sokal-sneath-4"
    short = [Measure(name).name for name in ("HSS", "POD", "TSS", "PSS", "GSS", "F*", "d′")]
    assert short == ["kappa", "recall", "informedness", "informedness", "gilbert", "jaccard", "d-prime"]
    assert Measure("Jaccard distance").is_distance and not Measure("jaccard").is_distance


@pytest.mark.parametrize("table", TABLES)
def test_scikit_learn(table):
    scores = {
        "accuracy": metrics.accuracy_score,
        "balanced-accuracy": metrics.balanced_accuracy_score,
        "precision": metrics.precision_score,
        "recall": metrics.recall_score,
        "f1": metrics.f1_score,
        "jaccard": metrics.jaccard_score,
        "mcc": metrics.matthews_corrcoef,
        "kappa": metrics.cohen_kappa_score,
        "error-rate": metrics.hamming_loss,
        "Rand": metrics.rand_score,
        "ARI": metrics.adjusted_rand_score,
        "F0.5": lambda x, y: metrics.fbeta_score(x, y, beta=0.5),
    }
    check({name: score(*vectors(table)) for name, score in scores.items()}, table)
    assert value("f-beta", table, beta=3) == pytest.approx(metrics.fbeta_score(*vectors(table), beta=3))


@pytest.mark.parametrize("table", [*TABLES, (0, 3, 5, 7), (4, 0, 0, 9)])
def test_entropies_have_values_at_empty_cells(table):
    x, y = vectors(table)
    expected = {"MI": metrics.mutual_info_score(x, y) / np.log(2), "NMI": metrics.v_measure_score(x, y)}
    expected |= {
        "proficiency": metrics.homogeneity_score(x, y),
        "gain-ratio": metrics.completeness_score(x, y),
    }
    expected |= {"joint-entropy": stats.entropy(table, base=2)}
    expected["conditional-entropy"] = expected["joint-entropy"] - stats.entropy(np.bincount(x), base=2)
    check(expected, table)
    assert value("MI", (0, 0, 3, 4)) == value("MI", (0, 2, 0, 4)) == 0


@pytest.mark.parametrize("table", [*TABLES, (0, 3, 5, 7), (4, 0, 3, 9), (300, 200, 250, 400)])
def test_scipy(table):
    x, y = (v.astype(bool) for v in vectors(table))
    names = ["jaccard", "dice", "rogerstanimoto", "sokalsneath", "yule"]
    expected = {f"{name} distance": getattr(distance, name)(x, y) for name in names}
    square = np.reshape(table, (2, 2))
    p = stats.fisher_exact(square, alternative="greater").pvalue
    expected |= {"russell-rao-distance": distance.russellrao(x, y), "fisher-p": p, "fisher": 1 - p}
    expected |= {"chi2": stats.chi2_contingency(square, correction=False).statistic}
    expected["g2"] = stats.chi2_contingency(square, correction=False, lambda_=0).statistic
    expected["cramer-v"] = stats.contingency.association(square)
    expected["fisher-p-two-sided"] = stats.fisher_exact(square).pvalue
    if all(table):
        hits, false_alarms = stats.norm.ppf(square[0] / square.sum(axis=0))
        expected |= {"d'": hits - false_alarms, "criterion-location": -(hits + false_alarms) / 2}
    check(expected, table)


@pytest.mark.parametrize("table", TABLES)
def test_pycm(table):
    tp, fp, fn, tn = table
    matrix = ConfusionMatrix(matrix={1: {1: tp, 0: fn}, 0: {1: fp, 0: tn}})
    same_names = "TPR TNR PPV NPV FNR FPR FDR FOR ACC F1 F2 MCC PLR NLR DOR AGM AGF ICSI dInd sInd IBA"
    by_class = {name: name for name in same_names.split()}
    by_class |= {"BM": "informedness", "MK": "markedness", "G": "ochiai", "GM": "g-mean", "Q": "yule-q"}
    by_class |= {"DP": "discriminant-power", "OP": "optimized-precision", "LS": "lift", "OC": "simpson"}
    overall = {"Kappa": "kappa", "PI": "scott-pi", "AC1": "AC1", "Alpha": "krippendorff", "B": "bangdiwala"}
    overall |= {"S": "Bennett's S", "MutualInformation": "MI", "KL": "kl-divergence", "Overall_CEN": "CEN"}
    expected = {name: getattr(matrix, key)[1] for key, name in by_class.items()}
    check(expected | {name: getattr(matrix, key) for key, name in overall.items()}, table)
    assert value("tversky", table, alpha=2, beta=3) == pytest.approx(matrix.TI(3, 2)[1])
    # PyCM's Anderberg repeats a term, and its Ample is our transposed one. Other shared names must agree.
    assert value("ample", (tp, fn, fp, tn)) == pytest.approx(matrix.distance(DistanceType.AMPLE)[1])
    shared = [kind for kind in DistanceType if len(meanings(kind.value)) == 1 and kind.value != "AMPLE"]
    assert len(shared) > 40
    check({kind.value: matrix.distance(kind)[1] for kind in shared}, table)


@pytest.mark.parametrize("table", TABLES)
def test_aliases_by_their_own_definitions(table):
    a, b, c, d = table
    n, r, k = sum(table), a + b, a + c
    delta = a - r * k / n
    expected = {
        "Forbes II": (n * a - r * k) / (n * min(r, k) - r * k),
        "McConnaughey": (a * a - b * c) / (r * k),
        "Kuhns IX": delta / sqrt(r * k * (1 - r / n) * (1 - k / n)),
        "Kuhns X": n * delta / (a * d + b * c),
        "Kuhns XI": n * delta / (sqrt(a * d) + sqrt(b * c)) ** 2,
        "Popper corroboration E": (a / k - r / n) / (a / k + r / n),
        "Barinel": 1 - b / r,
        "GP24": a + sqrt(d),
        "Peirce 2": (a * d - b * c) / (k * (b + d)),
        "Nozick N": a / k - b / (b + d),
        "Goodman-Kruskal tau-a": (
            (a * a + b * b) / r + (c * c + d * d) / (n - r) - (k * k + (n - k) ** 2) / n
        )
        / (n - (k * k + (n - k) ** 2) / n),
    }
    check(expected, table)


@pytest.mark.parametrize(
    "table", [*TABLES, (0, 3, 5, 7), (4, 0, 3, 9), (5, 3, 0, 9), (5, 3, 8, 0), (1, 2, 2, 4)]
)
def test_members_of_families(table):
    members = {"c1-family": "c1", "c2-family": "c2"}
    check({name: value(family, table, alpha="1/2") for family, name in members.items()}, table)
    check({"dstar3": value("D*", table, alpha=3), "ample2": 2 * value("planar", table, p=0.5)}, table)


def test_list_command():
    def ids(*words):
        return [entry["id"] for entry in json.loads(stass("list", "--json", *words).output)]

    assert len(ids()) == len(entries()) and ids("dice")[0] == "f1" and ids("no such thing") == []
    assert ids("wong3", "--field", "Fault_Localization") == ["wong3"]
    assert stass("list", "--field", "cooking").exit_code == 2
