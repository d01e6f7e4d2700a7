"""Measures: their sources, parameters, values, duals and constructions."""

import json
import pickle
import subprocess
import sys
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
import sympy

from stass_sym import InputError, M, Measure, N, m, n
from stass_sym.library.measure import several
from tests import brute
from tests.small_tables import all_cells, value

from .running import stass

TABLES = [(A, B, x, y) for A, B in product(range(1, 4), repeat=2) for x in range(A + 1) for y in range(B + 1)]
IMAGES = {
    "inversion": lambda M, N, m, n: (1, (N, M, N - n, M - m)),
    "nm": lambda M, N, m, n: (-1, (N, M, n, m)),
    "rotation": lambda M, N, m, n: (-1, (M, N, M - m, N - n)),
    "correlation": lambda M, N, m, n: (-1, (M, N, F(M * n, N), F(N * m, M))),
    "error": lambda M, N, m, n: (1, (M, N, M - F(M * n, N), N - F(N * m, M))),
}


def at(f, table):
    return f.at(**dict(zip("MNmn", table, strict=True)))


@pytest.mark.parametrize("source", ["JACCARD", "IoU", "tp/(tp+fp+fn)", m / (M + n), Measure("jaccard").term])
def test_sources(source):
    assert Measure(source).at(tp=3, fp=1, fn=2, tn=4) == sympy.Rational(1, 2)


def test_values_are_exact():
    f = Measure("ochiai")
    assert f.at(M=3, N=6, m=1, n=0) == f.at(M=np.int64(3), N=6.0, m=F(3), n="6") == 1 / sympy.sqrt(3)
    assert Measure("m").at(M=2, N=1, m="5/3", n=0) == sympy.Rational(5, 3)
    assert Measure("m").at(TP=0.1, FP=1, FN=1, TN=1) == sympy.Rational(1, 10)
    assert f.at(tp=0, fp=0, fn=1, tn=1) is None
    assert Measure("m").at(tp=1, fp=0, fn=1, tn=0) == 1


@pytest.mark.parametrize("bad", [-1, "x", float("nan"), None, True, "1e999999999", "1/0", 9])
def test_bad_tables(bad):
    with pytest.raises(InputError, match="^m "):
        Measure("m").at(M=3, N=3, m=bad, n=0)


def test_formulas_and_names():
    assert str(Measure("M")) == "M" and "mortimer-m" in Measure("M").notes[0]
    assert Measure("op").name == "op" and Measure("o*p").name is None
    assert Measure("m-1").name is None and Measure("M1").name == "sokal-sneath-3"
    assert Measure("D*2") == Measure("dstar2") and Measure("Z") == Measure("crupi-z")
    assert Measure("Specificity (TNR)").name == "specificity" and Measure("c1 (alpha=beta=1/2)").name == "c1"
    assert Measure("LR+") != Measure("LR-")
    for text in ("c-1", "c", "f-1", "(op"):
        with pytest.raises(InputError):
            Measure(text)
    with pytest.raises(InputError, match="Did you mean jaccard"):
        Measure("jacard")


@pytest.mark.parametrize("text", ["1/(m-m)", "log(-1-m)", "sqrt(m-M-1)", "1/0"])
def test_defined_nowhere(text):
    with pytest.raises(InputError, match="nowhere"):
        Measure(text, undefined=0)


def test_defined_only_far_out():
    assert Measure("log(m - 10^9*n - 777)").at(M=778, N=1, m=778, n=0) == 0


def test_parameters():
    table = {"tp": 3, "fp": 1, "fn": 2, "tn": 4}
    for params in ("beta=2", ["β = 2"], {"beta": 2}, {"beta": "4/2"}):
        assert Measure("f-beta", params=params).at(**table) == Measure("f2").at(**table)
    half = Measure("tversky", params="alpha=1/2")
    assert repr(half).endswith("for beta >= 0")
    assert Measure(half, params={"beta": 0.5}).at(**table) == Measure("f1").at(**table)
    assert repr(Measure("planar", params={"p": ">1/2"})).endswith("for p > 1/2")
    assert repr(Measure("m - w*n", params="w")) == "f = m - w*n"
    with pytest.raises(InputError, match="give beta a value"):
        half.at(**table)
    assert [len(f.parameters) for f in several(["f-beta", "jaccard", "tversky"], params="beta=2")] == [
        0,
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("source", "params", "message"),
    [
        ("c1", "alpha=0.3", "c1-family"),
        ("w*m", "w>1, w<0", "no values"),
        ("w*m", "w=1, w=2", "two values"),
        ("w*m", "w=1, w<0", "no values"),
        ("w*m", "w<M", "declaration of its own"),
        ("w*m", "w=1/0", "must be a number"),
        ("w*m", "w>>", "cannot read"),
        ("w*m", "3", "names no parameter"),
        ("m/w", "w=0", "nowhere"),
        ("w*m", "w in {0, 1}", "cannot read the range"),
        ("w*m", "w in [1, 0]", "no values"),
        ("w*m", {"w": (0, 1)}, "whether the ends"),
        ("u*w*m", "0 < u, w < 1", "once or twice"),
    ],
)
def test_bad_parameters(source, params, message):
    with pytest.raises(InputError, match=message):
        Measure(source, params=params)


def test_defined():
    assert Measure("precision").defined == (m + n > 0) and Measure("accuracy").defined is sympy.true


@pytest.mark.parametrize("source", ["accuracy", "f1", "mcc", "m/M if M > 0 else 7", "1/(M + n)"])
@pytest.mark.parametrize("undefined", [None, 3])
def test_one_class_tables_against_brute_force(source, undefined):
    formula, f = brute.Formula(str(Measure(source))), Measure(source, undefined=undefined)
    dual = f.dual("nm")
    for tp, fp, fn, tn in all_cells(range(3)):
        expected, found = value(formula, tp, fp, fn, tn), f.at(tp=tp, fp=fp, fn=fn, tn=tn)
        expected = undefined if expected is None else expected
        assert bool(f.defined.subs({M: tp + fn, N: fp + tn, m: tp, n: fp})) == (expected is not None)
        if expected is None:
            assert found is None
        else:
            assert float(found) == pytest.approx(float(expected))
            assert Measure(str(dual)).at(tp=fp, fp=tp, fn=tn, tn=fn) == -found


def test_a_table_needs_one_case():
    assert Measure("accuracy").at(tp=0, fp=3, fn=0, tn=7) == sympy.Rational(7, 10)
    assert Measure("m + 1", undefined=0).at(tp=0, fp=0, fn=0, tn=0) is None
    assert "7/10" in stass("eval", "accuracy", "tp=0", "fp=3", "fn=0", "tn=7").output
    assert "at least one case" in stass("eval", "m", "tp=0", "fp=0", "fn=0", "tn=0").output


def test_undefined_convention():
    f = Measure("precision", undefined="-1/2")
    assert [at(f, (1, 1, x, 0)) for x in (0, 1)] == [sympy.Rational(-1, 2), 1]


@pytest.mark.parametrize(
    "f",
    [
        Measure("F_1 = a/(a+b)", "abcd-fn"),
        Measure("mcc", "spectrum", undefined=0),
        Measure("tversky", params="alpha=0.25"),
        Measure("planar").dual("error"),
        Measure("o*p"),
        Measure("tp + n*fp", params="n>0").dual("nm"),
        Measure("c1", undefined=0).dual("transpose"),
        Measure(sympy.sqrt(m) / 3 - sympy.Symbol("w") * n / N, params="w>0"),
        -Measure("jaccard").tnz(),
    ],
    ids=range(9),
)
def test_saving(f):
    again = Measure.from_dict(json.loads(json.dumps(f.to_dict())))
    assert again.term is f.term and again.ranges is f.ranges and again.name == f.name
    assert f.expr is not None and {pickle.loads(pickle.dumps(f)), again} == {f}
    with pytest.raises(AttributeError):
        f.name = "other"


@pytest.mark.parametrize("source", ["zoltar", "m/m", "c1", "log(m/n)"])
def test_duals_keep_values_and_gaps(source):
    f = Measure(source)
    for name, image in IMAGES.items():
        dual = f.dual(name)
        for table in TABLES:
            sign, moved = image(*table)
            there, found = at(f, moved), at(dual, table)
            assert found is None if there is None else abs(found - sign * there) < 1e-12


def test_duals_are_shown_simplified():
    assert str(Measure("jaccard").dual("inversion")) == "(N - n)/(M + N - m)"
    assert Measure("jaccard").dual("inversion").expr == (N - n) / (M + N - m)
    assert str(Measure("log-odds-ratio").dual("correlation")) == "log(tp*tn/(fp*fn))"
    assert str(Measure("ef/(ef+ep)").dual("transpose")) == "ef/(ef + nf)"


def test_constructions():
    f = Measure("jaccard")
    assert all(at(f.tnz(), table) == at(Measure("jaccard-m"), table) for table in TABLES)
    assert at(Measure("tp/fn").tnz("fn", "1/10"), (1, 1, 1, 0)) == 9
    f2, f3 = Measure("op").inversion_symmetric(), Measure("m - n/(N+1) - 50").correlation_antisymmetric()
    for A, B, x, y in TABLES:
        table = A, B, x, y
        assert at(f2, table) == at(f2, IMAGES["inversion"](*table)[1])
        assert A >= B or at(f2, table) == x - F(y, B + 1)
        assert at(f3, table) == -at(f3, IMAGES["correlation"](*table)[1])
        assert x == A or at(f3, (A, B, x + 1, y)) > at(f3, table)
        assert y == B or at(f3, (A, B, x, y + 1)) < at(f3, table)
    with pytest.raises(InputError, match="give c"):
        Measure("log-odds-ratio").correlation_antisymmetric()


def test_light_imports():
    code = "import sys, stass_sym; str(stass_sym.Measure('mi').dual('nm'));"
    code += "print({'sympy', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "table", ["--tp 3 --fp 1 --fn 2 --tn 4", "tp=3, fp = 1 fn=2 --tn 4", "M=5 N=5 m=3 n=1"]
)
def test_eval_command(table):
    found = json.loads(stass("eval", "-tp/(tp+fp)", "--json", *table.split()).output)
    assert (found["value"], found["decimal"], found["tn"]) == ("-3/4", -0.75, 4)


def test_eval_past_floats():
    assert stass("eval", "exp(m)", "M=9000", "N=1", "m=9000", "n=0").output.endswith(
        "exp(9000) ≈ 4.470304733e+3908\n"
    )
    assert "about 3.333333333e+5999" in stass("eval", "(m^1000 + 1)/3", "M=1e6", "N=1", "m=1e6", "n=0").output


@pytest.mark.parametrize(
    "words", ["eval m 3 1 2 4", "eval m tp=1", "eval m tp=1 fp=1 fn=1 tn=1 --tp 2", "dual m --c 1"]
)
def test_bad_commands(words):
    assert stass(*words.split()).exit_code == 2


@pytest.mark.parametrize(
    ("params", "meant"),
    [
        ("α ∈ (0, 1], beta in [0,1]", ["0<alpha<=1", "0<=beta<=1"]),
        ("alpha, beta in ]0;1[", ["0<alpha<1", "0<beta<1"]),
        ([r"$\alpha \in \left[0, \frac{1}{2}\right)$", r"\beta\in(0,\infty)"], ["0<=alpha<1/2", "0<beta"]),
        ("alpha in R and beta in (-inf, sqrt(2)]", ["alpha", "beta<=sqrt(2)"]),
        ({"alpha": "[0, 1)", "beta": "in (1, 2)"}, ["0<=alpha<1", "1<beta<2"]),
        ("alpha, beta > 0", ["alpha>0", "beta>0"]),
        (r"0\le\alpha\le1, \beta=\frac12", ["0<=alpha<=1", "beta=1/2"]),
    ],
)
def test_ranges_as_papers_write_them(params, meant):
    f = Measure("alpha*m - beta*n", params=params)
    assert f == Measure("alpha*m - beta*n", params=meant) == Measure.from_dict(f.to_dict())


def test_separate_declarations_share_no_bound():
    assert repr(Measure("u*m - w*n", params=["u", "w>0"])).endswith("n for w > 0")


@pytest.mark.parametrize("text", ["f²", "c²", "ochiai²", "m=1", "m)", "m'", "f(1)", "m.1", "c1'", "f1%"])
def test_a_faulty_formula_is_not_taken_for_a_name(text):
    with pytest.raises(InputError):
        Measure(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [("$F_{1}$", "f1"), ("F₁", "f1"), (r"\chi^2", "chi2"), ("G²", "g2"), ("'jaccard'", "jaccard")],
)
def test_a_name_as_it_is_printed(text, name):
    assert Measure(text).name == name


def test_a_bare_array_has_no_layout():
    with pytest.raises(InputError, match="name each count"):
        Measure("jaccard").at([[4, 1], [2, 3]])


@pytest.mark.parametrize("text", ["m^m^m^m", "log(1 + m^m^m)", "((m+9)!)!", "2^(-m^m^m)"])
def test_a_value_too_large_to_write_is_refused(text):
    with pytest.raises(InputError, match="limits"):
        Measure(text).at(tp=9, fp=1, fn=1, tn=1)


def test_a_dual_may_be_longer_than_typed_text():
    f = Measure("+".join(f"m/(n+{i})" for i in range(1, 400)))
    assert f.dual("error").at(M=2, N=2, m=1, n=0) == f.at(M=2, N=2, m=2, n=1)
