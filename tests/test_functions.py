"""The error function and its kin, gamma, floor and the two-sided Fisher test, against SciPy."""

from itertools import product

import numpy as np
import pytest
import sympy
from scipy import special, stats

from stass_sym import Measure, check, compare, prove
from stass_sym.calculation.arrays import values_at

D_PRIME = "probit(TPR) - probit(FPR)"
TABLES = [cells for cells in product((0, 1, 3, 6), repeat=4) if any(cells)]
VALUES = {
    "erf(tp/4 - fp/3)": lambda a, b, c, d: special.erf(a / 4 - b / 3),
    "erfc(tp - fn)": lambda a, b, c, d: special.erfc(a - c),
    "erfinv((tp - fp)/5)": lambda a, b, c, d: special.erfinv((a - b) / 5),
    "normcdf(tp - fp)": lambda a, b, c, d: stats.norm.cdf(a - b),
    D_PRIME: lambda a, b, c, d: stats.norm.ppf(a / (a + c)) - stats.norm.ppf(b / (b + d)),
    "lgamma(tp/2 + 1) - gammaln(fp)": lambda a, b, c, d: special.gammaln(a / 2 + 1) - special.gammaln(b),
    "floor(sqrt(tp*fp)) + ceil(fn/3)": lambda a, b, c, d: np.floor(np.sqrt(a * b)) + np.ceil(c / 3),
    "twotail(tp, fp, fn, tn)": lambda a, b, c, d: stats.fisher_exact([[a, b], [c, d]]).pvalue,
}


@pytest.mark.parametrize("text", VALUES)
def test_values_agree_with_scipy(text):
    measure, names = Measure(text), ("tp", "fp", "fn", "tn")
    with np.errstate(all="ignore"):
        expected = np.array([VALUES[text](*np.array(cells)) for cells in TABLES])
    expected[np.isinf(expected)] = np.nan
    in_floats = values_at(measure.term, dict(zip(names, np.transpose(TABLES), strict=True)))
    np.testing.assert_allclose(in_floats, expected, atol=1e-9)
    exact = [measure.at(**dict(zip(names, cells, strict=True))) for cells in TABLES[::7]]
    np.testing.assert_allclose([np.nan if x is None else float(x) for x in exact], expected[::7], atol=1e-9)


def test_two_sided_fisher_test():
    value = Measure("twotail(tp, fp, fn, tn)").at(tp=18, fp=16, fn=12, tn=14)
    assert value.is_Rational and float(value) == pytest.approx(0.7947745, abs=1e-7)


def test_sympy_functions_are_read():
    from stass_sym import fp, tp

    measure = Measure(sympy.gamma(tp / 2) + sympy.floor(fp / 2) + sympy.erfinv(sympy.erf(fp - 3) / 2))
    assert measure.at(tp=1, fp=3, fn=0, tn=0) == sympy.sqrt(sympy.pi) + 1


@pytest.mark.parametrize(
    ("text", "name", "verdict"),
    [
        (D_PRIME, "monotone", "proved"),
        (D_PRIME, "confirmation", "proved"),
        (D_PRIME, "absolute-rotation-antisymmetric", "proved"),
        (D_PRIME, "commutative", "refuted"),
        ("erf(tp - fp)", "monotone", "proved"),
        ("floor(10*precision)/10", "weakly-monotone", "proved"),
        ("floor(10*TPR) - floor(10*FPR)", "weakly-monotone", "proved"),
        ("floor(10*TPR) - floor(10*FPR)", "monotone", "refuted"),
    ],
)
def test_properties(text, name, verdict):
    assert check(text, name, near_misses=False, timeout=60)[name].verdict == verdict


@pytest.mark.parametrize(
    "statement",
    ["normcdf(probit(TPR)) = TPR", "floor(10*f1) >= floor(10*jaccard)", "erf(f1) >= erf(jaccard)"],
)
def test_statements(statement):
    assert prove(statement, timeout=60).checked_by == "kernel"


def test_a_monotone_function_keeps_the_ranking():
    assert compare("probit(f1)", "f1", timeout=60).to_dict()["relation"] == "same-ranking"
