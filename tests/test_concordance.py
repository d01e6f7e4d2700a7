"""Szczęch and Susmaga's figures, recomputed, and concordance against a brute force."""

import json
import math
from collections import Counter
from fractions import Fraction as F
from itertools import product
from statistics import correlation

import pytest
from matplotlib.figure import Figure

from stass_sym import InputError, Measure
from stass_sym.analysis.data.concordance import (
    chi_squared_test,
    concordance,
    concordance_sweep,
    concordances,
    risk_regions,
)
from stass_sym.analysis.equivalence.comparison import compare
from stass_sym.kernel.terms import apply
from stass_sym.render.plots.concordance import plot_risk, plot_risk_histogram, plot_sweep

from .running import stass


def brute(function, total):
    """(c, χ²₀₁) wherever both are defined."""
    for tp, fp, fn in product(map(F, range(total + 1)), repeat=3):
        if (tn := total - tp - fp - fn) >= 0:
            try:
                yield (
                    function(tp, fp, fn, tn),
                    (tp * tn - fp * fn) ** 2 / ((tp + fp) * (tp + fn) * (fp + tn) * (fn + tn)),
                )
            except (ZeroDivisionError, ValueError):
                continue


def test_published_values():
    found = concordances()
    published = [0.713, 0.713, 0.912, 0.912, 0.908, 0.711, 0.694, 0.694, 0.697, 0.697, 1.0, 0.957]
    assert [round(result.r, 3) for result in found] == published
    assert {(result.tables, result.used) for result in found} == {(366_145, 365_633)}


def test_c3_is_chi_squared_up_to_sign():
    assert compare(Measure(apply("abs", Measure("c3").term)), "chi2-01").to_dict()["relation"] == "identical"


def test_a_sweep_names_the_values_outside_the_range():
    found = concordance_sweep("c1-family", [0, "1/2", "sqrt(2)/2", 2], total=6)
    assert found.to_dict()["outside_range"] == [0, 2]
    assert "Outside the family's range, 0 < alpha < 1: alpha = 0, 2." in repr(found)
    assert " outside 0 < alpha < 1" in plot_sweep(found, Figure().subplots()).get_legend_handles_labels()[1]
    assert "Outside" not in repr(concordance_sweep("c1-family", [0.5], total=6))


def test_sweep():
    assert [round(r, 3) for r in concordance_sweep("c1-family", [0.001, "1/4", 0.999]).r] == [
        0.317,
        0.637,
        0.694,
    ]
    assert concordance_sweep(Measure("planar", params="p>0.9"), total=6).values == (0.95, 0.999)


def test_chi_squared():
    found = chi_squared_test([[30, 60, 10], [15, 60, 25], [30, 30, 40]])
    assert (found.statistic, found.degrees_of_freedom) == (pytest.approx(36), 4)
    assert round(chi_squared_test([[100, 0], [99, 1]]).statistic, 3) == 1.005
    assert Measure("Z").at(tp=100, fn=99, fp=0, tn=1) == 1


FORMULAS = {
    "tp/fp": lambda a, b, c, d: a / b,
    "tp*fp/fp": lambda a, b, c, d: a * b / b,
    "1/(tp/10 + 2*fp/10 - 3/10)": lambda a, b, c, d: 10 / (a + 2 * b - 3),
    "sqrt(tp*tn - fp*fn)": lambda a, b, c, d: math.sqrt(a * d - b * c),
    "1/(sqrt(2*tp)*sqrt(2*tp) - fp)": lambda a, b, c, d: 1 / (2 * a - b),
    "log(tp/fn) - tn": lambda a, b, c, d: math.log(a / c) - d,
    "tp if tp/(tp+fn) <= fp/(fp+tn) or fn = 0 else -1/tn": lambda a, b, c, d: (
        a if a * d <= b * c or not c else -1 / d
    ),
    "tp if (tp-fp)/(fn-tn) > 0 else 1": lambda a, b, c, d: a if (a - b) / (c - d) > 0 else 1,
    "max(tp - fp, 1/fn)*min(tn, 2)": lambda a, b, c, d: max(a - b, 1 / c) * min(d, 2),
    "(tp^20 + 1/3) - tp^20 + tp^17*0 + fp": lambda a, b, c, d: b + F(1, 3),
    "1000 + tp/1000": lambda a, b, c, d: 1000 + a / 1000,
    "(tp - tn)^21 + fp": lambda a, b, c, d: (a - d) ** 21 + b,
}


@pytest.mark.parametrize("text", FORMULAS)
def test_against_brute_force(text, monkeypatch):
    monkeypatch.setattr("stass_sym.analysis.data.population.BLOCK", 64)
    pairs = list(brute(FORMULAS[text], 11))
    found = concordance(text, 11)
    assert found.used == len(pairs)
    assert found.r == pytest.approx(
        correlation([float(abs(c)) for c, _ in pairs], [float(y) for _, y in pairs]), abs=1e-7
    )


def test_regions_count_thresholds_exactly():
    pairs = brute(lambda a, b, c, d: a / (a + b) - (a + c) / 12, 12)
    kinds = Counter((abs(c) >= F(1, 3), y >= F(1, 2)) for c, y in pairs)
    sizes = risk_regions("carnap-d", 12, strong=1 / 3).sizes
    assert list(sizes.values()) == [
        kinds[True, True] + kinds[False, False],
        kinds[True, False],
        kinds[False, True],
    ]


@pytest.mark.parametrize(("text", "total"), [("1/3", 9), ("m/m", 9), ("sqrt(m-50)", 9), ("m", 2)])
def test_no_correlation(text, total):
    assert concordance(text, total).r is None


def test_bad_input():
    for arguments in (("m", 1), ("m", 10**6), ("m", 8.5), ("tversky", 8), ("exp(100*m)", 9)):
        with pytest.raises(InputError):
            concordance(*arguments)
    for table in ([[1, 2]], [[1, 2], [3]], [[0, 0], [1, 2]], [[1, -2], [1, 2]]):
        with pytest.raises(InputError):
            chi_squared_test(table)


def test_plots():
    one, two, three = Figure().subplots(3)
    assert plot_risk("c3", one, total=16) is one
    assert all(abs(abs(x) - y) < 0.01 for x, y in one.collections[-1].get_offsets())
    assert sum(bar.get_height() for bar in plot_risk_histogram("Z", two, total=16).patches) == 969 - 64
    assert len(plot_sweep("c1-family", three, total=8).lines[0].get_xdata()) == 21


def test_command(tmp_path):
    result = stass("concordance", "c3", "--total", "16", "--json", "--plot", tmp_path / "a.png")
    found = json.loads(result.output)
    assert found["r"] == pytest.approx(1) and found["regions"]["risk-prone"] == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
