"""The named sets, against Tan's printed table and against each definition written out on small tables."""

from fractions import Fraction
from itertools import product

import pytest

from stass_sym import InputError, Measure, check
from stass_sym.library.axioms import DISTANCES, NAMED, SETS
from stass_sym.library.selection import resolve, select
from tests import brute
from tests.small_tables import at, cells

NO_ZERO_CELL = "tp > 0, fp > 0, fn > 0, tn > 0"
# Tan, Kumar and Srivastava 2004, model-transcribed. *: once normalised. s: once symmetrised.
PRINTED = {
    "mcc": "YYYYnYYn",
    "goodman-kruskal-lambda": "YnnYnnYn",
    "odds-ratio": "*YYYY*Yn",
    "yule-q": "YYYYYYYn",
    "yule-y": "YYYYYYYn",
    "kappa": "YYYYnnYn",
    "mutual-information-normalised": "YYYsnnYn",
    "j-measure-tks": "Ynnsnnnn",
    "gini-index-tks": "YnnsnnYn",
    "russell-rao": "nYnYnnnn",
    "max(tp/(tp + fp), tp/(tp + fn))": "nYnsnnnY",
    "laplace-tks": "nYnsnnnn",
    "conviction-tks": "nYnsnnYn",
    "lift": "*YYYnnnn",
    "ochiai": "nYYYnnnY",
    "leverage": "YYYYnYYn",
    "certainty-factor-tks": "YYYsnnYn",
    "added-value-tks": "YYYsnnnn",
    "collective-strength": "nYYYn*Yn",
    "jaccard": "nYYYnnnY",
    "klosgen-tks": "YYYsnnnn",
}


def test_tans_table_has_five_wrong_cells():
    wrong = set()
    for name, row in PRINTED.items():
        for result, mark in zip(
            check(name, sets="tan", assume=NO_ZERO_CELL, near_misses=False), row, strict=True
        ):
            assert result.verdict != "unknown"
            if mark == "*":
                normalised = f"(x - 1)/(x + 1) where x = {Measure(name)}"
                assert result.verdict == "refuted"
                assert check(normalised, result.id, assume=NO_ZERO_CELL)[0].verdict == "proved"
            elif (result.verdict == "proved") != (mark != "n"):
                wrong.add((name, result.id))
    assert wrong == {
        ("mutual-information-normalised", "tan-p2"),
        ("mutual-information-normalised", "tan-p3"),
        ("klosgen-tks", "tan-p2"),
        ("laplace-tks", "tan-o4"),
        ("conviction-tks", "tan-p3"),
    }


TABLES = cells()


def D(c):
    return c[0] * c[3] - c[1] * c[2]


def moved(*steps, where=lambda c: True):
    return [
        (tuple(x + k * d for x, d in zip(c, step, strict=True)), c)
        for c in TABLES
        for step in steps
        for k in (1, 2)
        if where(c)
    ]


def mapped(*maps, where=lambda c: True):
    return [(to(*c), c) for c in TABLES for to in maps if where(c)]


def between(first, second=lambda c: True):
    return list(product(filter(first, TABLES), filter(second, TABLES)))


def perfect(c):
    return c[1] == c[2] == 0


def worst(c):
    return c[0] == c[3] == 0


def entails(c):
    return c[1] == 0 < c[0]


def refutes(c):
    return c[0] == 0 < c[1]


def but(kind):
    return lambda c: not kind(c)


def improvable(kind):
    return lambda c: c[0] + c[1] and c[2] + c[3] and not kind(c)


# Each axiom as comparisons of two tables: the signs that the first value minus the second may have.
ABOVE, BELOW, SAME, NOT_BELOW, NOT_ABOVE = {1}, {-1}, {0}, {0, 1}, {-1, 0}
EX1 = [(ABOVE, between(entails, but(entails))), (BELOW, between(refutes, but(refutes)))]
TOP, BOTTOM = (ABOVE, between(perfect, but(perfect))), (BELOW, between(worst, but(worst)))
DEFINITIONS = {
    "tan-p2": [(ABOVE, moved((1, -1, -1, 1)))],
    "tan-p3": [(BELOW, moved((0, 1, 0, -1), (0, 0, 1, -1)))],
    "tan-o2": [
        (SAME, mapped(lambda a, b, c, d: (2 * a, 2 * b, c, d), lambda a, b, c, d: (2 * a, b, 2 * c, d)))
    ],
    "crupi-ex1": EX1,
    "crupi-contraposition": [(SAME, mapped(lambda a, b, c, d: (d, b, c, a), where=lambda c: D(c) > 0))],
    "crupi-commutativity": [(SAME, mapped(lambda a, b, c, d: (a, c, b, d), where=lambda c: D(c) < 0))],
    "greco-m": [
        (NOT_BELOW, moved((1, 0, 0, 0), (0, 0, 0, 1))),
        (NOT_ABOVE, moved((0, 1, 0, 0), (0, 0, 1, 0))),
    ],
    "greco-l": [(NOT_BELOW, between(entails)), (NOT_ABOVE, between(refutes))],
    "greco-weak-l": [(NOT_BELOW, between(perfect)), (NOT_ABOVE, between(worst))],
    "greco-weak-ex1": [TOP, BOTTOM],
    "maximal-agreement": [TOP, (SAME, between(perfect, perfect))],
    "minimal-agreement": [BOTTOM, (SAME, between(worst, worst))],
    "strong-monotonicity": [
        (ABOVE, moved((1, 0, 0, 0), (0, 0, 0, 1), where=improvable(perfect))),
        (ABOVE, moved((0, -1, 0, 0), (0, 0, -1, 0), where=improvable(worst))),
    ],
    "approximate-constant-baseline": [(SAME, between(lambda c: not D(c), lambda c: not D(c)))],
}


@pytest.mark.parametrize(
    "text",
    [
        "(tp + tn)/(tp + fp + fn + tn)",
        "tp/(tp + fp + fn)",
        "tp/(tp + fp)",
        "m/M - n/N",
        "m - n",
        "(tp*tn - fp*fn)/(tp*tn + fp*fn)",
        "(tp*tn - fp*fn)/(tp*tn + fp*fn + 2*tp*fp)",
        "(m/M - n/N + 1)*(2*M - N)/(M - N)",  # no value where M = N, and a level that depends on the domain
        "(N*m - M*n)/(N*(m + n)) if N*m >= M*n else (N*m - M*n)/(M*(m + n))",
    ],
)
def test_each_axiom_means_its_definition(text):
    formula = brute.Formula(text)
    values = {}
    for result in check(text, list(DEFINITIONS), near_misses=False):
        holds = True
        for allowed, pairs in DEFINITIONS[result.id]:
            values |= {c: at(formula, *c) for pair in pairs for c in pair if c not in values}
            both = [(values[p], values[q]) for p, q in pairs if None not in (values[p], values[q])]
            holds &= all(formula.sign(x - y) in allowed for x, y in both)
        assert result.verdict == ("proved" if holds else "refuted"), result.id


@pytest.mark.parametrize(
    ("names", "verdict"),
    [
        (["informedness", "kemeny-oppenheim-f", "crupi-z", "greco-a", "c1", "c2", "c3"], "proved"),
        (["added-value", "mortimer-m", "leverage"], "refuted"),
    ],
)
def test_grecos_monotonicity_as_published(names, verdict):
    assert {check(name, "greco-m", near_misses=False)[0].verdict for name in names} == {verdict}


def test_z_has_all_of_crupis_and_matthews_all_of_gosgens():
    assert {r.verdict for r in (*check("crupi-z", sets="crupi"), *check("mcc", sets="gosgens"))} == {"proved"}


def test_a_constant_is_compared_across_domains_under_any_assumption():
    example = check("m/M - n/N + M/N", "approximate-constant-baseline", assume="N < M, M < 2*N")[
        0
    ].counterexample
    assert len({Fraction(M, N) for M, N, *_ in example.tables}) == 2


def test_an_axiom_about_tables_with_no_value_is_marked_vacuous():
    assert check("odds-ratio", "maximal-agreement")[0].vacuous


def test_names_as_they_are_printed():
    assert select(None, "Gösgens", None) == select("GOSGENS", (), None) == list(SETS["gosgens"])
    assert select(None, ["Piatetsky Shapiro"], None) == list(SETS["piatetsky-shapiro"])
    assert resolve("Tan O3'") is NAMED["tan-o3-prime"]
    assert [p.id for p in select(["tan-p2, monotone", "tan_P2"], "tan", None)][:3] == [
        "tan-p2",
        "monotone",
        "tan-p1",
    ]
    assert len(NAMED) == sum(map(len, (*SETS.values(), DISTANCES)))
    with pytest.raises(InputError, match="Did you mean greco"):
        select(None, "grecco", None)
    with pytest.raises(InputError, match="Did you mean .*tan-p2"):
        resolve("tan-pp2")
