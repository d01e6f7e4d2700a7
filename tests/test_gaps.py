from fractions import Fraction

import pytest
from hypothesis import assume, given, settings, strategies

from stass_sym import InputError, Measure, check
from stass_sym.analysis.gaps import in_words, undefined_where
from stass_sym.kernel.exact import Evaluation, Undecided
from stass_sym.kernel.terms import M, N, m, n
from stass_sym.logic.faces import KINDS, ONE_CLASS
from stass_sym.syntax.printing import to_text
from tests import brute
from tests.random_formulas import formulas
from tests.small_tables import all_cells, value


@pytest.mark.parametrize(
    ("formula", "where", "words"),
    [
        ("m/(M + n)", None, None),
        ("m/sqrt(M*(m + n))", "m + n = 0", "no case has the attribute"),
        ("tp*tn/(fp*fn)", "fp = 0 or fn = 0", "there are no false positives or no false negatives"),
        ("m/m", "m = 0", "there are no true positives"),
        ("m/(M + N - m - n)", "m + n = M + N", "every case has the attribute"),
        ("tp/(fp + fn)", "fp + fn = 0", "the two sets agree on every case"),
        ("log(tp*tn/(fp*fn))", "tp = 0 or fp = 0 or fn = 0 or tn = 0", "any cell is zero"),
        ("1/(tp*tn - fp*fn)", "tp*tn = fp*fn", "the two sets are independent"),
        ("1/(m - n)", "m = n", None),
        ("log(m + n - 1)", "m + n <= 1", None),
        ("1/log(m + n)", "m + n = 0 or m + n = 1", None),
        ("0 if m == 0 else m/(m + n)", None, None),
        ("xlogy(m, m/M)", None, None),
        ("asin(m/M - n/N)", None, None),
        ("sqrt(m^2 - m*n + n^2)", None, None),
    ],
)
def test_as_a_person_would_write_it(formula, where, words):
    measure = Measure(formula)
    found = undefined_where(measure, "whole")
    if where is None:
        assert found is None
    else:
        assert (to_text(found, measure.notation), in_words(found)) == (where, words)


def test_gaps_between_whole_points_count_only_over_the_reals():
    measure = Measure("m/(M + N - 1)")
    assert undefined_where(measure, "whole") is None
    assert to_text(undefined_where(measure, "real"), "naish") == "M + N = 1"


def test_conventions_and_ranges_close_gaps():
    assert undefined_where(Measure("1/(m - n)", undefined=0), "whole") is None
    assert undefined_where(Measure("m/(n + alpha)", params="alpha>0"), "whole") is None
    assert undefined_where(Measure("m/(n + alpha)", params="alpha>=0"), "whole") is not None


@pytest.mark.parametrize(
    ("formula", "where", "words"),
    [
        ("accuracy", None, None),
        ("dice", "tp + fp + fn = 0", "every case is a true negative"),
        ("m/(M + n)", "M = 0 and n = 0", "every case is a true negative"),
        ("tp/(tp + fn)", "tp + fn = 0", "the base set is empty"),
        ("m/M - n/N", "M = 0 or N = 0", "the base set is empty or every case is in the base set"),
        ("mcc", "m + n = 0 or M = 0 or N = 0 or m + n = M + N", "any margin is zero"),
        ("m/(M + N - 1)", "M + N = 1", None),
        ("sqrt(-M)", "M > 0", None),
        ("log(1 - M*N)", "M > 0 and N > 0", None),
    ],
)
def test_one_class_tables_count(formula, where, words):
    measure = Measure(formula)
    found = undefined_where(measure, "whole", KINDS)
    said = (None, None) if found is None else (to_text(found, measure.notation), in_words(found))
    assert said == (where, words)


def test_a_report_gives_every_gap_and_the_domains_of_its_verdicts():
    report = check("f1", "commutative")
    assert report.to_dict()["undefined_where"] is None
    assert report.to_dict()["one_class_undefined_where"] == "tp + fp + fn = 0"
    assert "Undefined where tp + fp + fn = 0" in repr(report)
    assert all("with tp + fn > 0 and fp + tn > 0" in repr(x) for x in (report, report[0]))
    for typeset in (report.to_latex(full=True), report._repr_html_()):
        assert "every case is a true negative" in typeset and "speaks only of tables with" in typeset
    assert r"undefined where $\mathit{tp} + \mathit{fp} + \mathit{fn} = 0$" in report.to_latex()


@pytest.mark.parametrize("formula", ["sqrt(-M)", "asin(1 + N)", "sqrt(-M*N)"])
def test_a_value_on_one_class_tables_alone_is_a_value(formula):
    assert check(formula, "monotone")[0].vacuous


@settings(max_examples=120, deadline=None)
@given(formulas("tree", "rich", "perturbed"), strategies.sampled_from(["whole", "real"]))
def test_agrees_with_brute_force(text, over):
    try:
        measure, formula = Measure(text), brute.Formula(text)
        two, one = undefined_where(measure, over), undefined_where(measure, over, ONE_CLASS)
        both = undefined_where(measure, over, KINDS)
        for table in all_cells((0, 1, 2, 5) if over == "whole" else (0, Fraction(1, 2), 1)):
            tp, fp, fn, tn = table
            at, is_gap = Evaluation({M: tp + fn, N: fp + tn, m: tp, n: fp}), value(formula, *table) is None
            has_both = bool(tp + fn and fp + tn)
            expected = [(both, is_gap), (one, is_gap and not has_both)] + [(two, is_gap)] * has_both
            for where, truth in expected:
                assert (where is not None and at.truth(where)) == truth, table
    except (InputError, brute.Unsure, Undecided):
        assume(False)
