"""Formulas copied from papers, web pages and programs: each is read rightly, or refused with its cause."""

import math
from pathlib import Path
from statistics import NormalDist

import pytest

from stass_sym import InputError, Measure
from stass_sym.syntax.literal import stored_in

from .test_syntax import rows

TABLE = {"tp": 7, "fp": 3, "fn": 5, "tn": 11}
NAMES = vars(math) | TABLE | {"T": 26, "mcc": 62 / math.sqrt(10 * 12 * 14 * 16), "z": NormalDist().inv_cdf}
NAMES |= {"H": 7 / 12, "F": 3 / 14, "P": 7 / 10, "S": 11 / 14, "f1": 7 / 11}


@pytest.mark.parametrize(
    ("text", "meant"), rows((Path(__file__).parent / "data" / "pasted.txt").read_text("utf-8"))
)
def test_value(text, meant):
    """What is meant is in Python, and ⏎ is a line break. A saved measure reads as it did at first."""
    measure = Measure(text.replace("⏎", "\n"))
    assert float(measure.at(**TABLE)) == pytest.approx(eval(meant, dict(NAMES)))
    assert Measure.from_dict(measure.to_dict()) == measure


REFUSALS = r"""
TP+TN TP+TN+FP+FN ==> bar may have been lost
a b + c ==> bar may have been lost
1 − FP TN ==> bar may have been lost
TPR FPR ==> bar may have been lost
TP × TN FP × FN ==> bar may have been lost
2 × precision × recall precision + recall ==> bar may have been lost
P(E|H) − P(E|¬H) P(E|H) + P(E|¬H) ==> bar may have been lost
Recall=TPTP+FN ==> bar may have been lost
2TP 2TP + FP + FN ==> lost bar
TP+TN/TP+TN+FP+FN ==> Brackets may have been lost
TP/√TP+FP ==> √(TP+FP)
√(TP+FP)×(TP+FN) ==> ambiguous
a((a + b)(a + c))−1/2 ==> ^(-1/2)
2/(recall−1+precision−1) ==> ^(-1)
((a+b)(a+c))½ ==> lost exponent
TP ³√FP ==> index of a root
TP - FP¹ ==> footnote
TP - 1·96*sqrt(FP) ==> decimal point
log(TP+0,5) ==> decimal point
log(tp+1,5) ==> decimal point
max(tp-0,5*fp) ==> decimal point
TPR − FPR [3-7] ==> citation
\frac{TP}{TP+FP}(2.1) ==> label
TP/(TP+FP) (3) ==> label
(4) (a + d)/(a + b + c + d) ==> label
2. tp - fp ==> item's number
TPR(T) - FPR(T) ==> argument
P(TP)+P(TN) ==> argument
2*P*Recall/(P+Recall) ==> P may be precision
(TP+TN)/N - P/N ==> total or the negatives
TP/P + TN/PN + FP/N ==> predicted negatives
\frac{prec - \pi}{(1-\pi) prec} ==> prevalence
\frac{precision}{\pi} ==> prevalence
H/(H+F) ==> counts or rates
TPP - FPP ==> Unknown name
ef/TF ==> Unknown name
LOG(TP/FP) ==> base 10 in Excel
=log(TP/FP) ==> base 10 in Excel
log(2, tp) ==> may be the base
=-TP^2 ==> (-TP)^2
=TP^2^3 ==> (TP^2)^3
=C1/(C1+C2) ==> spreadsheet's cell
tp % fp ==> remainder
\gamma(tp+fp) ==> parameter
2c/(a+b) ==> --notation sets
|P ∩ G|/|G| ==> may be the base set
|A ∩ B|/|A ∪ C| ==> two sets
|A ∩ B|/|A + B| ==> set is not understood
F = TP/(TP+FP) = TP/(TP+FN) ==> sides of this equation differ
P = \frac{TP}{TP+FP} \quad R = \frac{TP}{TP+FN} ==> Unknown name R
BA = 12(TPR+TNR) ==> 1/2 with its bar lost
TP/(TP+12(FP+FN)) ==> 1/2 with its bar lost
14(PPV+TPR+TNR+NPV) ==> 1/4 with its bar lost
TP − FP¹² ==> citation
TP/(TP+FN)⁵⁻⁷ ==> citation
TP/(TP+FN)<sup>[12]</sup> ==> citation
TP/(TP + FP) --- (2) ==> label
TP/(TP+FP) – (1) ==> label
TP/(TP + FP) Eq. (4) ==> label
TPR + TNR - 1 (Youden, 1950) ==> citation
Sn ¼ TP=ðTP þ FNÞ ==> PDF's font
DOR=TP×TNFP×FN ==> bar may have been lost
2|X∩Y||X|+|Y| ==> bar may have been lost
P(B|A)P(B) ==> bar may have been lost
sensitivity/1 − specificity ==> Brackets may have been lost
a+d/a+b+c+d ==> Brackets may have been lost
FP/TN+FP ==> Brackets may have been lost
(TP+TN)/TP+TN+FP+FN ==> Brackets may have been lost
TP+TN/(P+N) ==> Brackets may have been lost
TP*TN-FP*FN/sqrt((TP+FP)(TP+FN)(TN+FP)(TN+FN)) ==> Brackets may have been lost
LR− = 1 − sensitivity/specificity ==> (1 − sensitivity)/(specificity)
n_{11}/(n_{11} + n_{12}) ==> Choose a notation
tp/(tp+fp+eps) ==> declare it
acc *= tp ==> incomplete
PPV = tp/(tp+fp); TPR = tp/(tp+fn) ==> one formula only
"""


@pytest.mark.parametrize(("text", "cause"), rows(REFUSALS))
def test_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError) as error:
        Measure(text)
    assert cause in str(error.value)


def test_a_chain_takes_the_side_with_the_fewest_gaps():
    measure = Measure("F_1 = 2TP/(2TP+FP+FN) = 2PR/(P+R)")
    assert measure.name == "F_1" and measure.at(tp=0, fp=1, fn=1, tn=1) == 0
    assert "fewest gaps" in measure.notes[-1]


def test_the_echo_says_when_a_title_names_another_measure():
    assert "not the catalogue's precision" in Measure("Precision = TP/(TP+FN)").notes[-1]
    assert not Measure("Precision = 100*TP/(TP+FP)").notes


def test_a_stored_formula_is_not_refused_for_a_sign_of_copying():
    for version in (1, 2):
        with stored_in(version):
            assert Measure("12(TP+TN) - FP¹²").at(**TABLE) == 216 - 3**12


def test_excels_iferror_fills_the_gap():
    assert Measure("=IFERROR(TP/FP, 9)").at(tp=1, fp=0, fn=1, tn=1) == 9


@pytest.mark.parametrize("name", ["x", "z", "gamma", "P", "N_A"])
def test_a_declared_name_is_only_that(name):
    assert Measure(f"tp + 2 {name}(fp + fn)", params={name: 5}).at(**TABLE) == 87
    assert Measure(f"tp + 2 {name}(fp + fn) where {name} = 5").at(**TABLE) == 87


def test_chemists_letters():
    assert Measure("c/a", "sets").at(**TABLE) * 10 == 7
