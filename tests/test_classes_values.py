"""Reading measures on K classes, and their values."""

import json
import math
import random
from fractions import Fraction

import numpy as np
import pandas
import pytest
from click.testing import CliRunner
from pycm import ConfusionMatrix
from sklearn import metrics

from stass_sym import InputError, Measure, compare
from stass_sym.analysis.classes.files import read_matrix
from stass_sym.cli import main
from stass_sym.kernel.exact import Evaluation, approximate
from stass_sym.library import matrix_catalogue
from stass_sym.library.matrix_measure import MatrixMeasure
from stass_sym.logic.matrices import Placing, count_name, written_out
from stass_sym.syntax.sums import C, matrix_latex, matrix_text

from .brute_classes import as_function, frozen, in_python, matrices, random_formula

ROWS = [[7, 2, 1], [3, 5, 4], [1, 6, 11]]
SAMPLES = [ROWS, [[2, 1, 5], [1, 3, 0], [4, 9, 1]], [[9, 2, 0, 1], [1, 4, 3, 2], [5, 0, 6, 1], [2, 2, 7, 13]]]


def by_hand():
    """Each measure of the catalogue, written again in Python."""

    def mean(x):
        return f"mean({x} for i in I)"

    def weighted(x):
        return f"sum(row[i]*{x} for i in I)/T"

    def agreement(chance):
        return f"(sum(tp)/T - {chance})/(1 - {chance})"

    def kappa(weight):
        return f"1 - T*sum({weight}*C[i][j] {both})/sum({weight}*row[i]*col[j] {both})"

    def on_pairs(x):
        counts = (f"sum(x*(x-1)/2 for x in {x})" for x in ("sum(C, ())", "row", "col", "[T]"))
        return f"(lambda a, r, c, n: {x})({', '.join(counts)})"

    both, recall, precision = "for i in I for j in I", "tp[i]/row[i]", "tp[i]/col[i]"
    f1, jaccard = "2*tp[i]/(row[i]+col[i])", "tp[i]/(row[i]+fp[i])"
    spread = "sum((row[i]+col[i])**2 for i in I)/(2*T)**2"
    mcc = "sum(T*tp[i]-row[i]*col[i] for i in I)/sqrt(sum(x*(T-x) for x in row)*sum(x*(T-x) for x in col))"
    chi2 = f"sum((T*C[i][j]-row[i]*col[j])**2/(T*row[i]*col[j]) {both})"
    mi = f"sum(C[i][j]/T*log(T*C[i][j]/(row[i]*col[j])) {both} if C[i][j])"
    true, predicted = (f"sum(x/T*log(T/x) for x in {margin} if x)" for margin in ("row", "col"))
    best = "sum(max(C[i][j] for i in I) for j in I)"
    codes = {
        "accuracy": "sum(tp)/T",
        "balanced-accuracy": mean(recall),
        "adjusted-balanced-accuracy": f"({mean(recall)} - 1/K)/(1 - 1/K)",
        "symmetric-balanced-accuracy": f"({mean(recall)} + {mean(precision)})/2",
        "macro-precision": mean(precision),
        "macro-precision-zero": mean(f"({precision} if col[i] else 0)"),
        "weighted-precision": weighted(precision),
        "macro-specificity": mean("tn[i]/(T-row[i])"),
        "macro-accuracy": mean("(tp[i]+tn[i])/T"),
        "macro-f1": mean(f1),
        "f1-of-means": f"(lambda p, r: 2*p*r/(p+r))({mean(precision)}, {mean(recall)})",
        "weighted-f1": weighted(f1),
        "micro-f1": "2*sum(tp)/(2*sum(tp)+sum(fp)+sum(fn))",
        "macro-jaccard": mean(jaccard),
        "weighted-jaccard": weighted(jaccard),
        "micro-jaccard": "sum(tp)/(sum(tp)+sum(fp)+sum(fn))",
        "macro-mcc": mean("(tp[i]*tn[i]-fp[i]*fn[i])/sqrt(row[i]*col[i]*(T-row[i])*(T-col[i]))"),
        "micro-mcc": "(sum(tp)*sum(tn)-sum(fp)*sum(fn))/(T*T*(K-1))",
        "multiclass-mcc": mcc,
        "minus-correlation-distance": f"-math.acos({mcc})/math.pi",
        "g-mean": f"prod({recall} for i in I)**(1/K)",
        "minimum-recall": f"min({recall} for i in I)",
        "class-balance-accuracy": mean("tp[i]/max(row[i], col[i])"),
        "cohen-kappa": kappa("(i != j)"),
        "linear-kappa": kappa("abs(i-j)"),
        "quadratic-kappa": kappa("(i-j)**2"),
        "scott-pi": agreement(spread),
        "gwet-ac1": agreement(f"(1 - {spread})/(K-1)"),
        "krippendorff-alpha": f"1 - (1 - 1/(2*T))*(1 - sum(tp)/T)/(1 - {spread})",
        "bennett-s": agreement("1/K"),
        "bangdiwala-b": "sum(x*x for x in tp)/sum(row[i]*col[i] for i in I)",
        "minus-confusion-entropy": "sum(x/(2*T)*log(x/(row[i]+col[i]), 2*K-2)"
        f" {both} for x in (C[i][j], C[j][i]) if i != j and x)",
        "chi-squared": chi2,
        "cramer-v": f"sqrt({chi2}/T/(K-1))",
        "goodman-kruskal-lambda": f"({best} - max(row))/(T - max(row))",
        "purity": f"{best}/T",
        "mutual-information": mi,
        "normalised-mutual-information": f"2*{mi}/({true} + {predicted})",
        "homogeneity": f"{mi}/{true}",
        "rand": on_pairs("(n + 2*a - r - c)/n"),
        "adjusted-rand": on_pairs("(a*n - r*c)/((r + c)*n/2 - r*c)"),
        "fowlkes-mallows": on_pairs("a/sqrt(r*c)"),
        "pair-jaccard": on_pairs("a/(r + c - a)"),
    }
    return {id: as_function(code) for id, code in codes.items()}


def value(text, rows=ROWS, **options):
    return Measure(text, **options).at(matrix=rows)


def agree(exact, expected):
    return (exact is None) == (expected is None) and (
        exact is None or math.isclose(approximate(exact), expected, rel_tol=1e-9, abs_tol=1e-9)
    )


def test_the_catalogue_against_its_measures_written_again():
    functions = by_hand()
    assert [entry.id for entry in matrix_catalogue.entries()] == list(functions)
    pool = [*SAMPLES, *matrices(2, 1, 1), *matrices(3, 0, 1)]
    for id, function in functions.items():
        f = MatrixMeasure(id)
        assert [rows for rows in pool if not agree(f.value(rows), function(frozen(rows)))] == [], id


def test_arrays_and_sums_written_out_give_the_same_values():
    rng = random.Random(0)
    for text in (random_formula(rng) for _ in range(40)):
        f, function = Measure(text), in_python(text)
        for rows in (*SAMPLES[1:], *matrices(3, 0, 1)):
            cells = {count_name(C, i, j): x for i, row in enumerate(rows, 1) for j, x in enumerate(row, 1)}
            spelt = Evaluation(cells).value(written_out(f.formula, Placing(len(rows), ())))
            assert agree(f.value(rows), expected := function(frozen(rows))) and agree(spelt, expected), text


SKLEARN = {
    "accuracy": (metrics.accuracy_score, {}),
    "balanced-accuracy": (metrics.balanced_accuracy_score, {}),
    "adjusted-balanced-accuracy": (metrics.balanced_accuracy_score, {"adjusted": True}),
    **{f"{kind}-precision": (metrics.precision_score, {"average": kind}) for kind in ("macro", "weighted")},
    **{f"{kind}-f1": (metrics.f1_score, {"average": kind}) for kind in ("macro", "micro", "weighted")},
    **{f"{x}-jaccard": (metrics.jaccard_score, {"average": x}) for x in ("macro", "micro", "weighted")},
    "multiclass-mcc": (metrics.matthews_corrcoef, {}),
    "cohen-kappa": (metrics.cohen_kappa_score, {}),
    **{f"{kind}-kappa": (metrics.cohen_kappa_score, {"weights": kind}) for kind in ("linear", "quadratic")},
    "mutual-information": (metrics.mutual_info_score, {}),
    "normalised-mutual-information": (metrics.normalized_mutual_info_score, {}),
    "homogeneity": (metrics.homogeneity_score, {}),
    "rand": (metrics.rand_score, {}),
    "adjusted-rand": (metrics.adjusted_rand_score, {}),
    "fowlkes-mallows": (metrics.fowlkes_mallows_score, {}),
    "macro-precision-zero": (metrics.precision_score, {"average": "macro", "zero_division": 0}),
}
PYCM = {
    "macro-specificity": "TNR_Macro",
    "macro-accuracy": "ACC_Macro",
    "class-balance-accuracy": "CBA",
    "scott-pi": "PI",
    "gwet-ac1": "AC1",
    "krippendorff-alpha": "Alpha",
    "bennett-s": "S",
    "bangdiwala-b": "B",
    "minus-confusion-entropy": "Overall_CEN",
    "chi-squared": "Chi_Squared",
    "cramer-v": "V",
    "goodman-kruskal-lambda": "LambdaA",
}


@pytest.mark.parametrize("rows", SAMPLES)
def test_values_against_scikit_learn_and_pycm(rows):
    true, predicted = (np.repeat(axis.ravel(), np.ravel(rows)) for axis in np.indices(np.shape(rows)))
    theirs = ConfusionMatrix(true.tolist(), predicted.tolist())
    expected = {id: function(true, predicted, **options) for id, (function, options) in SKLEARN.items()}
    expected |= {id: getattr(theirs, name) * (-1 if "minus" in id else 1) for id, name in PYCM.items()}
    assert {id: float(value(id, rows)) for id in expected} == pytest.approx(expected)
    origins = {entry.id: entry.origin for entry in matrix_catalogue.entries()}
    assert {id for id in origins if "scikit" in origins[id]} == set(SKLEARN)
    assert {id for id in origins if "PyCM" in origins[id]} == set(PYCM)


@pytest.mark.parametrize(
    "text, same",
    [
        ("macro F1", "macro(f1)"),
        ("Macro-averaged F1", "mean(f1[i] for i)"),
        ("multi-class MCC", "multiclass-mcc"),
        ("multiclass kappa", "cohen-kappa"),
        ("Normalized Mutual Information", "NMI"),
        ("macro(-f1)", "-macro_f1"),
        ("macro(g) where g = tp/(tp+h), h = fn", "balanced-accuracy"),
        ("sum(p[i]^2 for i) where p[i] = row[i]/T", "sum(row[i]*row[i] for i)/T^2"),
        ("sum(C[i,j] for i for j if i < j)", "C[1,2] + C[1,K] + C[2,3]"),
        (r"\frac{1}{T}\sum_{i=1}^{K} C_{ii}", "accuracy"),
        (r"ACC = \frac{\sum_i n_{ii}}{\sum_{i,j} n_{ij}}", "accuracy"),
        (r"\sum_{k=1}^{C} n_{kk} / \sum_{k=1}^{C} n_{k+}", "accuracy"),
        (r"1 - \sum_{i \ne j} p_{ij}", "accuracy"),
        (r"1 - \frac{1}{n}\sum_{i=1}^K \sum_{j \neq i} C_{i,j}", "accuracy"),
        (r"1 - \sum_{i}\sum_{\substack{j=1 \\ j \neq i}}^{K} p_{ij}", "accuracy"),
        (r"\sum_{i=1}^{K-1}\sum_{j=i+1}^{K} C_{ij}", "sum(C[i,j] for i, j if i < j)"),
        (r"$\frac{1}{K}\sum\limits_{i=1}^{K}\frac{2\,TP_i}{2\,TP_i + FP_i + FN_i}$", "macro F1"),
        (
            r"\frac{1}{K}\sum_i \frac{2 P_i R_i}{P_i + R_i}"
            r" \text{ where } P_i = C_{ii}/C_{+i}, R_i = \mathrm{Recall}_i",
            "macro F1",
        ),
        (r"\frac{1}{K} \sum_i \frac{C_{ii}}{\sum_j C_{ij}}", "balanced-accuracy"),
        (
            r"\kappa = \frac{T\sum_i n_{ii} - \sum_i n_{i\cdot} n_{\cdot i}}{T^2 - \sum_i n_{i+}n_{+i}}",
            "kappa",
        ),
        (r"\frac{\sum_i p_{ii} - p_e}{1 - p_e} \text{ where } p_e = \sum_i p_{i+} p_{+i}", "kappa"),
        (r"\sqrt[K]{\prod_{i=1}^K \frac{C_{ii}}{C_{i+}}}", "g-mean"),
        (r"\frac{1}{N}\sum_j \max_i n_{ij}", "purity"),
        (r"\sum_{ij} p_{ij} \log \frac{p_{ij}}{p_{i+} p_{+j}}", "mutual-information"),
        (r"\sum_{i,j} \binom{n_{ij}}{2}", "pairs(tp)"),
        ("∑_i C_{ii} / T", "accuracy"),
    ],
)
def test_ways_to_write_a_measure(text, same):
    assert float(value(text)) == pytest.approx(float(value(same)))


@pytest.mark.parametrize(
    "text, complaint",
    [
        (r"\sum_i C_{ii} + 1", "unclear whether the sum reaches"),
        (r"\sum_i TP_i + FP_i", "unclear whether the sum reaches"),
        (r"\prod_i C_{ii} / T", "unclear whether the prod reaches"),
        (r"\sum_{i=0}^{K-1} C_{ii}", "numbered from 1"),
        (r"\sum_{i=1}^{T} C_{ii}", "T is the number of cases"),
        ("C[0,0]/T", "numbered from 1"),
        ("sum(C[i,j] for i)", "No sum here runs over j"),
        ("sum(sum(C[i,i] for i) for i)", "already in use"),
        ("sum(C[i,i] for i in range(K))", "runs over the classes"),
        ("sum(C[i,i] for i)/tp", r"Write tp\[i\]"),
        ("sum(q[i] for i)", "Unknown name q"),
        ("macro(f1", "never closed"),
        ("macro(macro(f1))", "measure on K classes"),
        ("macro(tp/(tp + alpha))", "Unknown name alpha"),
        ("sum(p for i) where p = p + 1", "in terms of itself"),
        ("sum(for i)", "missing"),
        ("f1", r"macro\(f1\)"),
    ],
)
def test_what_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        value(text)


def test_titles_and_own_names_stay_with_2x2_tables():
    for text in ("Rand = (tp+tn)/(tp+fp+fn+tn)", "purity/2 where purity = tp", "accuracy", "tp[fn+1]"):
        assert type(Measure(text)) is Measure


def test_printed_formulas_read_back():
    for f in (MatrixMeasure(entry.id) for entry in matrix_catalogue.entries()):
        assert Measure.from_dict(json.loads(json.dumps(f.to_dict()))) == f
        for text in (matrix_text(f.formula), matrix_latex(f.formula)):
            assert approximate(Measure(text).value(ROWS)) == pytest.approx(approximate(f.value(ROWS))), text


def test_gaps_and_parameters():
    empty = [[2, 0], [1, 0]]
    assert value("macro(precision)", empty) is None and value("accuracy", [[0, 0], [0, 0]]) is None
    assert value("macro(precision, undefined=0)", empty) == Fraction(1, 3)
    assert value("macro(precision)", empty, undefined=7) == 7
    assert value("min(C[i,i] for i if row[i] > 5)", empty, undefined=-1) == -1
    assert value("macro(precision)", undefined=7) == value("macro(precision)")
    assert value("C[3,3]", empty) is None
    assert value("macro(tp/(tp + a*fp))", params={"a": 1}) == value("macro(precision)")
    assert (1 - Measure("macro F1")).at(matrix=ROWS) == 1 - value("macro F1")
    assert Measure("macro F1").at(tp=3, fp=1, fn=2, tn=4) == value("macro F1", [[3, 2], [1, 4]])
    with pytest.raises(InputError, match="needs a value"):
        Measure("macro(tp/(tp + a*fp))", params="a>0")


def test_huge_counts_and_many_classes_are_exact():
    assert value("quadratic-kappa", np.array(ROWS, dtype=object) * 10**30) == value("quadratic-kappa")
    assert value("chi-squared", np.array(ROWS) * 10**14) == 10**14 * value("chi-squared")
    rows = np.ones((1000, 1000), dtype=int) + 999 * np.eye(1000, dtype=int)
    assert value("macro F1", rows) == Fraction(1000, 1999)
    assert value("cramer-v", rows) == value("quadratic-kappa", rows) == Fraction(999, 1999)


@pytest.mark.parametrize(
    "rows, complaint",
    [
        ([[1, 2, 3], [4, 5, 6]], "square"),
        ([[1, 2], [3]], "square"),
        ([[1, -2], [3, 4]], "row 1, column 2"),
        ([[1, 2], [0.5, 4]], "whole number"),
        ([[1, 2], [math.nan, 4]], "whole number"),
        ([[1, None], [3, 4]], "whole number"),
        ([[5]], "from 2 classes"),
        ([1, 2, 3, 4], "list of rows"),
        (np.zeros((2001, 2001), dtype=np.int8), "limit of 2000"),
    ],
)
def test_bad_matrices(rows, complaint):
    with pytest.raises(InputError, match=complaint):
        value("accuracy", rows)


FRAME = pandas.DataFrame(ROWS, index=list("xyz"), columns=list("xyz"))


@pytest.mark.parametrize(
    "text",
    [
        "7,2,1\n3,5,4\n1,6,11\n",
        "\ufeff7;2;1\r\n3;5;4\r\n1;6;11\r\n\r\n",
        "7.000000e+00 2.0 1\n3 5 4\n1  6 11",
        str(np.array(ROWS)),
        "```csv\n7,2,1\n3,5,4\n1,6,11\n```",
        "  ~~~\n  7,2,1\n  3,5,4\n  1,6,11\n  ~~~",
        FRAME.to_markdown(),
        FRAME.to_csv(),
        "Test set,,,\n" + FRAME.to_csv(),
        FRAME.to_csv(index=False),
        FRAME.to_csv(header=False),
        FRAME[list("zxy")].to_csv(sep="\t"),
        FRAME.astype(float).rename_axis("true").to_csv(),
        FRAME.T.rename_axis("Prediction").to_csv(),
        FRAME.add_prefix("pred ").to_csv(),
        pandas.DataFrame(ROWS).to_csv(),
        pandas.DataFrame(ROWS).to_csv(index=False),
        '"","V1","V2","V3"\n"1",7,2,1\n"2",3,5,4\n"3",1,6,11\n',
        '"x" "y" "z"\n"x" 7 2 1\n"y" 3 5 4\n"z" 1 6 11\n',
        '"1" "2" "3"\n"1" 7 2 1\n"2" 3 5 4\n"3" 1 6 11\n',
        ",x,y,z,All\nx,7,2,1,10\ny,3,5,4,12\nz,1,6,11,18\nAll,11,13,16,40\n",
        "1,2,3\n7,2,1\n3,5,4\n1,6,11\n",
    ],
)
def test_files(tmp_path, text):
    (path := tmp_path / "c.csv").write_bytes(text.encode())
    assert read_matrix(str(path)).counts.tolist() == ROWS


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("", "no counts"),
        ("7,2,1\n3,5,4\n", "square"),
        ("7,2\n3,-5\n", "row 2, column 2"),
        ("7,x\n3,5\n", "row 1, column 2"),
        ("n/a,2,1\n3,5,4\n7,6,11\n", "row 1, column 1"),
        ("7,2\n,5\n", "row 2, column 1"),
        ("7;1.000\n3;5\n", "1.000"),
        (",x,y\nx,7,2\nz,3,5\n", "same classes"),
        (",x,y\nx,7,2\ny,3\n", "another number of counts"),
    ],
)
def test_bad_files(tmp_path, text, complaint):
    (path := tmp_path / "c.csv").write_text(text)
    with pytest.raises(InputError, match=complaint):
        read_matrix(str(path))


def test_eval_and_data_frames():
    run = CliRunner().invoke(
        main, ["eval", "multiclass MCC", "--matrix", "[[0,2,0],[2,0,0],[1,0,0]]", "--json"]
    )
    assert round(json.loads(run.output)["decimal"], 2) == -0.72
    assert value("accuracy", FRAME[list("zxy")]) == Fraction(23, 40)


def test_code_against_a_formula():
    def macro_recall(y_pred, y_true):
        return np.mean([np.mean(y_pred[y_true == c] == c) for c in set(y_true)])

    agreed = compare("macro(recall)", macro_recall, classes=3)
    assert agreed.relation == "unknown" and agreed.tables > 50 and agreed.only_code and not agreed
    assert compare("accuracy", lambda cm: np.trace(cm) / cm.sum(), classes=2).counterexample is None
    wrong = compare("macro(precision)", metrics.balanced_accuracy_score)
    assert wrong.relation == "different" and np.sum(wrong.to_dict()["counterexample"]["matrices"]) <= 4
    assert "They differ at" in repr(wrong)
    with pytest.raises(InputError, match="y_true, y_pred"):
        compare("macro F1", lambda a, b: 0)
