import math
import pickle

import pytest

from stass_sym import InputError, Measure, check
from stass_sym.library.custom import define
from stass_sym.library.selection import resolve, source

FIXED_MISS = "f(tp+1, fp, fn-1, tn) > f(tp, fp, fn, tn)"


def verdict(measure, claim, **options):
    return check(measure, [claim], near_misses=False, **options)[0].verdict


@pytest.mark.parametrize(
    ("measure", "claim", "expected"),
    [
        ("tp/(tp + fp + 2*fn)", FIXED_MISS, "proved"),
        ("precision", FIXED_MISS, "refuted"),
        ("precision", f"{FIXED_MISS} if fp > 0", "proved"),
        ("mcc", "f(tp + k, fp, fn - k, tn) > f", "proved"),
        ("mcc", "-1 <= f <= 1", "proved"),
        ("lift", "f <= 1000", "refuted"),
        ("f1", "f(tp, fn, fp, tn) = f", "proved"),
        ("recall", "f(tp, fn, fp, tn) = f", "refuted"),
        ("jaccard", "f(tp+1, fp, fn-1, tn) + f(tp-1, fp, fn+1, tn) = 2*f", "proved"),
        ("kappa", "f(tp, fp, fn, tn + k) > f if f > 1", "proved"),
        ("m/(M + n)", "f(m + 1, n, o - 1, p) > f", "proved"),
        ("m/(M + n)", "f ≥ 0", "proved"),
        ("informedness", "f > 0 if D > 0", "proved"),
    ],
)
def test_one_line_of_text(measure, claim, expected):
    assert verdict(measure, claim) == expected


def test_the_counterexample_is_the_smallest_and_the_near_miss_is_found():
    result = check("precision", FIXED_MISS)[0]
    assert (result.counterexample.tables, result.holds_if) == ([(2, 1, 1, 0), (2, 1, 2, 0)], "n > 0")


def test_letters_and_parameters_are_the_measures():
    assert verdict("a/(a + b)", "f*(a + b) = a", notation="abcd-fn") == "proved"
    assert verdict("a/(a + b)", "f*(tp + fp) = tp", notation="abcd-fn") == "refuted"
    assert (
        verdict("m/M", "f < 1 if fn > 0") == verdict("a/n", "f < 1 if fn > 0", notation="abcd-fp") == "proved"
    )
    assert verdict("w*tp/(tp + fn)", "f <= w", params="w>0") == "proved"


def test_a_function_states_what_the_text_does():
    def fixing_a_miss(f, tp, fp, fn, tn):
        return f(tp + 1, fp, fn - 1, tn) > f(tp, fp, fn, tn)

    by_name = define(lambda f, tp, fn: f(tp=tp + 1, fn=fn - 1) > f)
    assert define(fixing_a_miss).statements == by_name.statements == resolve(FIXED_MISS).statements
    assert check("jaccard", fixing_a_miss)["fixing_a_miss"].verdict == "proved"
    assert verdict("precision", define(fixing_a_miss, where=lambda fp, tp: (fp > 0) | (tp == 0))) == "proved"
    assert verdict("mcc", define(lambda f: abs(f) ** 0.5 <= 1)) == "proved"
    assert verdict("recall", define(lambda f, m, M: ~(1 - f != (M - m) / M))) == "proved"


@pytest.mark.parametrize(
    "definition",
    [
        resolve(FIXED_MISS),
        resolve("my rule: f >= 0 if fp > 0"),
        define(lambda f, D: f > 0.1, where="D > 0", name="x1"),
    ],
)
def test_it_is_rebuilt_from_its_source(definition):
    assert (
        resolve(source(definition), Measure("jaccard"))
        == definition
        == pickle.loads(pickle.dumps(definition))
    )


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("tp > 0", "does not mention the measure"),
        ("f(tp, fp) > 0", "4"),
        ("f(M, N, m + 1, n) > f(M, N, m, n)", "the cells, not the margins"),
        ("f(f, fp, fn, tn) > 0", "cannot itself be a value of f"),
        ("monotone: f > 0", "already names"),
        (lambda f: 0 < f < 1, "cannot use and"),
        (lambda f, tp, fp: f > 0 & fp > tp, "Bracket each comparison"),
        (lambda f: f + 1, "Expected a comparison"),
        (lambda f: True, "Expected a comparison"),
        (lambda f, x: f > x, "not x"),
        (lambda f, tp: f(tp) > 0, "four cells"),
        (lambda f, tp: f < math.sqrt(tp), "math's functions"),
        (3, "text or a function"),
    ],
)
def test_mistakes_are_named(claim, message):
    with pytest.raises(InputError, match=message):
        check("jaccard", [claim])


def test_two_properties_cannot_share_a_name():
    with pytest.raises(InputError, match="Two different"):
        check("jaccard", ["mine: f >= 0", "mine: f <= 1"])
