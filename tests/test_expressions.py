"""Measures and terms as sympy expressions, and measures as functions."""

import subprocess
import sys
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy

from stass_sym import InputError, M, Measure, check, compare, fn, fp, m, n, tn, tp
from stass_sym.kernel.terms import TRUE
from stass_sym.library.stating import read_theorem

JACCARD, F1 = Measure("jaccard"), Measure("f1")
HALF, TWO_THIRDS = sympy.Rational(1, 2), sympy.Rational(2, 3)


@pytest.mark.parametrize(
    "operation",
    [
        lambda f, g, x: 1 - f,
        lambda f, g, x: f + g,
        lambda f, g, x: f * 2 - Fraction(1, 3),
        lambda f, g, x: f**2 / g,
        lambda f, g, x: 2**f,
        lambda f, g, x: abs(f - g),
        lambda f, g, x: 1 / +f,
        lambda f, g, x: np.int64(3) * f,
        lambda f, g, x: sum([f, g]),
        lambda f, g, x: x - f,
        lambda f, g, x: f / (x + 1),
        lambda f, g, x: x**f * (HALF - g) + sympy.Integer(2) / g,
    ],
)
def test_arithmetic_gives_a_measure_with_the_same_gaps(operation):
    made = operation(JACCARD, F1, tp + M)
    assert sympy.simplify(made(3, 1, 2, 4) - operation(HALF, TWO_THIRDS, sympy.Integer(8))) == 0
    assert made(0, 0, 0, 4) is None
    assert Measure.from_dict(made.to_dict()) == made


def test_arithmetic_keeps_ranges_and_limits():
    family = Measure("f-beta") + Measure("beta*tp", params="beta<2")
    assert repr(family.ranges) == "beta > 0 and beta < 2"
    assert Measure(family, params="beta=1")(3, 1, 2, 4) == TWO_THIRDS + 3
    assert (Measure("f-beta", params="beta=1") - F1).ranges is TRUE
    assert (Measure("jaccard", undefined=1) * 0.1)(0, 0, 0, 1) == sympy.Rational(1, 10)
    for bad in (lambda: F1**10**6, lambda: F1 / 0, lambda: F1 + sympy.Symbol("x"), lambda: F1 + float("nan")):
        with pytest.raises(InputError):
            bad()
    with pytest.raises(TypeError):
        F1 + "1"


def test_sympy_takes_a_measure():
    assert sympy.sympify(JACCARD) == m / (M + n)
    assert sympy.diff(JACCARD, m) == 1 / (M + n)
    assert Measure(sympy.sqrt(1 - JACCARD))(3, 1, 2, 4) == sympy.sqrt(HALF)
    assert sympy.latex(JACCARD) == r"\frac{m}{M + n}"
    assert JACCARD(tp, fp, fn, tn) == tp / (tp + fp + fn)
    assert JACCARD(sympy.sqrt(2), 0, 0, 1) == 1
    assert JACCARD(0, 0, 0, tn) is None
    assert Measure(tp / (tp + fp + fn))(tn=4, fn=2, fp=1, tp=np.int64(3)) == HALF


@pytest.mark.parametrize(
    "source",
    [
        "mcc",
        "mi",
        "fisher-p",
        "c1",
        "7",
        "1/(tp/10 + fp/5 - 3*fn/10)",
        "1 if sqrt(tp)^2 = tp else 0",
        "tn^tp",
    ],
)
def test_arrays_agree_with_exact_values(source):
    f, tables = Measure(source), list(product((0, 1, 2, 30), repeat=4))
    exact = [np.nan if (value := f(*cells)) is None else float(value) for cells in tables]
    np.testing.assert_allclose(f(*np.array(tables).T), exact, rtol=1e-8, atol=1e-12)


def test_arrays_broadcast_and_are_checked():
    values = JACCARD(np.array([[1], [0]]), [0, 1, np.nan], 0, 1)
    np.testing.assert_array_equal(values, [[1, 0.5, np.nan], [np.nan, 0, np.nan]])
    assert JACCARD([], [], [], []).shape == (0,)
    for cells in ([[-1], 0, 0, 0], [[1, 2], [1, 2, 3], 0, 0], [["x"], 0, 0, 0], [[np.inf], 0, 0, 0]):
        with pytest.raises(InputError):
            JACCARD(*cells)
    with pytest.raises(InputError, match="family"):
        Measure("f-beta")([1], 1, 1, 1)


def test_a_measure_is_not_taken_for_code():
    assert compare(JACCARD, F1).to_dict()["relation"] == "same-ranking"
    with pytest.raises(InputError, match="not Measure"):
        check(JACCARD, F1)


def test_terms_print_as_mathematics():
    gaps = check("precision", "monotone").undefined_where
    assert repr(gaps) == str(gaps) == "tp + fp = 0"
    assert gaps._repr_latex_() == r"$\displaystyle \mathit{tp} + \mathit{fp} = 0$"
    assert sympy.sympify(gaps) == sympy.Eq(m + n, 0)
    claim = read_theorem("f1(A) <= B.tp").definition.statements[0].conclusion
    assert repr(claim) == "f1(A.tp, A.fp, A.fn, A.tn) <= B.tp"
    assert str(sympy.sympify(claim)) == repr(claim)


def test_only_exact_values_load_sympy():
    code = (
        "import sys; from stass_sym import Measure, compare; f = 1 - Measure('(mcc + 1)/2');"
        " repr(f.term), f([1], 2, 3, 4), compare(f, f); print('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
