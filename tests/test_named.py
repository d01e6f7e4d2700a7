"""Measures by name in formulas, conditions and properties."""

import re
from fractions import Fraction

import pytest
from sympy import Rational, sqrt

from stass_sym import InputError, Measure, check, save, verify
from stass_sym.library import catalogue, named
from stass_sym.library.stating import read_theorem
from stass_sym.syntax.printing import to_text

TABLE = {"tp": 3, "fp": 1, "fn": 2, "tn": 4}
JACCARD, F1, MCC, KAPPA = Rational(1, 2), Rational(2, 3), 1 / sqrt(6), Rational(2, 5)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 - jaccard", 1 - JACCARD),
        ("1-jaccard", 1 - JACCARD),
        ("f1 - jaccard", F1 - JACCARD),
        ("2*f1*mcc/(f1+mcc)", 2 * F1 * MCC / (F1 + MCC)),
        (r"g = \frac{\mathrm{MCC} + 1}{2}", (MCC + 1) / 2),
        (r"(1 + \kappa) F_1", (1 + KAPPA) * F1),
        ("sqrt(odds_ratio - 2)", 2),
        ("exp(log_odds_ratio)", 6),
        ("jaccard*recall + tp", JACCARD * Fraction(3, 5) + 3),
        ("jaccard + m/N", JACCARD + Fraction(3, 5)),
        ("T*mcc^2", Fraction(10, 6)),
        ("f1 + h where h = jaccard/2", F1 + JACCARD / 2),
        ("f1 + jaccard where jaccard = 1", F1 + 1),
        ("op + f1", 8 + F1),
    ],
)
def test_names_in_a_formula(text, value, monkeypatch):
    f = Measure(text)
    assert abs(f.at(**TABLE) - value).evalf(40) < 1e-30
    monkeypatch.setattr(catalogue, "_index", dict)
    assert Measure.from_dict(f.to_dict()) == f


def test_a_name_keeps_its_gaps_and_is_echoed():
    f = Measure("1 + 0*IoU")
    assert f.at(tp=0, fp=0, fn=0, tn=1) is None
    assert f.notes == ("IoU is jaccard: tp/(tp + fp + fn).",)
    assert Measure("op + 1").notes == ("op is read as a product, not as the measure of that name.",)


def test_a_family_brings_its_range():
    assert to_text(Measure("1 - f_beta").ranges) == "beta > 0"
    assert to_text(Measure("beta*f_beta", params="beta>1").ranges) == "beta > 1"
    assert Measure("1 - f_beta", params={"beta": 1}).at(**TABLE) == 1 - F1
    assert Measure("f1*tp", params="f1=2").at(**TABLE) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 - tanimoto", "Write jaccard or rogers_tanimoto"),
        ("1 - f1-score", "Write f1"),
        ("sqrt(odds-ratio)", "Write odds_ratio"),
        ("2*jaccard-m", "Write jaccard_m"),
        ("1 - balanced accuracy", "Write balanced_accuracy"),
        ("gini-simpson", "no measure is called"),
        ("1 - jacard", "did you mean jaccard"),
        ("tp - kappa*fp", "a measure or a parameter"),
        ("tp - lambda*fp", "declare it"),
        ("1 - Z", "Unknown name Z"),
        ("a/(a + c2)", "write c^2"),
        ("N*mcc^2", "Write T for the total"),
        ("mcc(1 - f1)", "For a product, write *"),
        ("mccf1 + mcc + f1", "Unknown name mccf1"),
        ("tversky + f_beta", "different ranges"),
        ("*".join(["mi"] * 500), "limit"),
        ("+".join(["mcc"] * 200), "limit"),
    ],
    ids=lambda text: text[:30],
)
def test_what_may_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Measure(text)


def test_every_id_reads_inside_a_formula():
    for entry in catalogue.entries():
        if entry.id != "op" and not entry.params:
            inside, alone = (
                f.at(**TABLE) for f in (Measure(f"({entry.id.replace('-', '_')})"), Measure(entry))
            )
            assert inside == alone or abs(inside - alone).evalf(40) < 1e-30, entry.id


def test_names_in_a_condition():
    assert to_text(named.condition("jaccard > 1/2, D > 0")) == "tp/(tp + fp + fn) > 1/2 and tp*tn - fp*fn > 0"
    assert check("f1", "monotone")[0].verdict == "refuted"
    assert check("f1", "monotone", assume="jaccard > 0")[0].verdict == "proved"
    with pytest.raises(InputError, match="needs a value for beta"):
        named.condition("f_beta > 0")


def test_a_property_defines_the_measures_that_it_names(tmp_path, monkeypatch):
    texts = ["f >= jaccard", "below: f <= h where h = jaccard", "f > 0 if log_odds_ratio > 0 and m > 0"]
    report = check("f1", texts)
    assert [result.verdict for result in report] == ["proved", "refuted", "proved"]
    assert report["f >= jaccard"].definition.words == "f >= jaccard where jaccard = tp/(tp + fp + fn)"
    save(report, tmp_path / "f1.json")
    monkeypatch.setattr(catalogue, "_index", dict)
    assert verify(tmp_path / "f1.json")


@pytest.mark.parametrize("text", ["jaccard", "1 - jaccard"])
@pytest.mark.parametrize("name", ["n", "tp"])
def test_a_parameter_never_hides_a_cell_of_a_named_measure(text, name):
    with pytest.raises(InputError, match="lacks"):
        Measure(text, params=f"{name}=2")
    assert Measure(f"{name}*({text})", params=f"{name}=2").at(**TABLE) == 1
    stated = read_theorem(f"g + h + {text} < {name}", {"g": text, "h": "g + 0"}, f"{name}>0", "naish")
    assert [f.at(**TABLE) for f in stated.measures.values()] == [JACCARD] * 3


def test_nor_does_a_name_in_a_property():
    with pytest.raises(InputError, match="fp names a cell"):
        check("f1", "f + fp >= jaccard where fp = 1")
