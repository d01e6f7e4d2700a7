"""Set and cardinality m-weight, against their definitions taken pair by pair and against Naish's figures."""

import json
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stass_sym import InputError, Measure
from stass_sym.analysis.weighing.domains import part_of
from stass_sym.analysis.weighing.weight import (
    _inversions,
    _offenders,
    cardinality_weight,
    set_weight,
    signs,
    weight_order,
)

from .running import stass

FUNCTIONS = {
    "m/(M+n)": lambda M, N, m, n: m / (M + n),
    "m/(m+n)": lambda M, N, m, n: m / (m + n),
    "m-n": lambda M, N, m, n: m - n,
    "2*m-n": lambda M, N, m, n: 2 * m - n,
    "m/M-n/N": lambda M, N, m, n: m / M - n / N,
    "m-n/(N+1)": lambda M, N, m, n: m - n / (N + 1),
    "m/sqrt(m+n)": lambda M, N, m, n: m * m / (m + n),  # the same order
    "(m-n)^2": lambda M, N, m, n: (m - n) ** 2,
    "m": lambda M, N, m, n: m,
}
FORMULAS, SIDES = st.sampled_from(list(FUNCTIONS)), st.integers(1, 4)
OVER = st.sampled_from(["whole", "integral"])


def sign(x):
    return (x > 0) - (x < 0)


def points_of(M, N, over):
    whole = {(Fraction(m), Fraction(n)) for m in range(M + 1) for n in range(N + 1)}
    return whole | {(M - M * n / N, N - N * m / M) for m, n in whole if over == "integral"}


def values_of(formula, M, N, over):
    has_gap = "m+n" in formula
    return {p: FUNCTIONS[formula](M, N, *p) for p in points_of(M, N, over) if any(p) or not has_gap}


@pytest.mark.parametrize(("M", "N"), [(1, 1), (1, 5), (5, 3), (4, 6), (6, 6), (9, 6)])
def test_integral_points_come_once_and_in_order(M, N):
    _, points = part_of(M, N, "integral", None)
    expected = sorted(points_of(M, N, "integral"), key=lambda p: (p[0], -p[1]))
    assert list(map(points.at, range(len(points)))) == expected


@settings(max_examples=60, deadline=None)
@given(FORMULAS, FORMULAS, SIDES, SIDES, OVER)
def test_set_weight_is_definition_22(first, second, M, N, over):
    result = set_weight(first, second, M, N, over=over)
    values = [values_of(formula, M, N, over) for formula in (first, second)]
    for direction, (f, g) in ((result.at_least, values), (result.at_most, values[::-1])):
        pairs = product(f.keys() & g.keys(), repeat=2)
        bad = {(p, q) for p, q in pairs if p[0] >= q[0] and sign(f[p] - f[q]) < sign(g[p] - g[q])}
        assert direction.verdict == ("refuted" if bad else "proved")
        if bad:
            p, q = direction.witness.points
            assert (p, q) in bad
            assert signs(direction.witness) == (sign(f[p] - f[q]), sign(g[p] - g[q]))


@settings(max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=6))
def test_one_offending_pair_among_any_ranks_is_found(rows):
    rows.sort(key=lambda row: row[0])
    m, f, g = map(np.array, zip(*rows, strict=True))
    bad = {
        i for i, p in enumerate(rows) for q in rows if p[0] >= q[0] and sign(p[1] - q[1]) < sign(p[2] - q[2])
    }
    found = set(_offenders(f, g, m).tolist())
    assert found <= bad and bool(found) == bool(bad)


@given(st.integers(1, 40).flatmap(lambda size: st.permutations(range(size))))
def test_inversions(order):
    assert _inversions(np.array(order)) == sum(a > b for a, b in combinations(order, 2))


@settings(max_examples=40, deadline=None)
@given(FORMULAS, st.integers(2, 4), SIDES, OVER)
def test_cardinality_weight_is_definition_23(formula, M, N, over):
    f = values_of(formula, M, N, over)
    top, bottom = {p: (p[0], -p[1]) for p in f}, {p: (-p[1], p[0]) for p in f}

    def order(g, p, q):
        return (g[p] > g[q]) - (g[p] < g[q])

    def inversions(g):
        return sum(abs(order(g, p, q) - order(top, p, q)) for p, q in combinations(f, 2))

    def positions(g):
        return sum(abs(sum(order(g, p, q) - order(top, p, q) for q in f)) for p in f)

    for d in (inversions, positions):
        assert cardinality_weight(formula, M, N, over=over, distance=d.__name__).weight == 1 - Fraction(
            d(f), d(bottom)
        )


@pytest.mark.parametrize(
    ("distance", "published"),
    [
        ("inversions", [0.8646, 0.5787, 0.5, 0.4213, 0.3368]),
        ("positions", [0.8354, 0.5229, 0.4646, 0.4042, 0.3083]),
    ],
)
def test_planar_weights_of_figure_7(distance, published):
    planes = [f"{p}*m/M - (1-{p})*n/N" for p in (0.75, 0.53, 0.5, 0.47, 0.4)]
    assert [round(float(cardinality_weight(f, 8, 8, distance=distance)), 4) for f in planes] == published


@pytest.mark.parametrize("M, N", [(3, 7), (6, 4), (200, 150)])
def test_error_symmetry_gives_a_half_and_duals_mirror(M, N):
    assert cardinality_weight("ample2", M, N).weight == Fraction(1, 2)
    jaccard = Measure("jaccard-m")
    assert (
        cardinality_weight(jaccard, M, N).weight + cardinality_weight(jaccard.dual("error"), M, N).weight == 1
    )


@pytest.mark.parametrize("over", ["whole", "integral"])
def test_the_chains_of_section_4(over):
    J, faith, matching, ample = map(Measure, ("jaccard-m", "faith", "simple-matching", "ample2"))
    always, if_tall = (
        [(faith, matching), (J, matching)],
        [(J, ample), (ample, J.dual("error")), (matching, ample)],
    )
    for M, N in product(range(1, 8), repeat=2):
        for f, g in always + if_tall * (M >= N):
            assert set_weight(f, g, M, N, over=over).relation in ("greater", "equal"), (f, g, M, N)
    assert set_weight(matching, ample, 3, 5, over=over).relation == "less"


def test_part_of_a_domain():
    assert set_weight("jaccard", "ample2", 6, 4).relation == "incomparable"  # Jaccard is flat along m = 0
    assert set_weight("jaccard", "ample2", 6, 4, where="tp > 0").relation == "greater"
    on_or_above = [p for p in points_of(6, 4, "integral") if 4 * p[0] >= 6 * p[1]]
    assert cardinality_weight("jaccard", 6, 4, where="m/M >= n/N").points == len(on_or_above)


def test_a_distance_is_negated():
    from stass_sym.library.catalogue import entries

    name = next(entry.id for entry in entries() if entry.distance)
    result = cardinality_weight(name, 5, 5)
    assert result.measure.name == f"negation of {name}"
    assert result.weight == cardinality_weight(-Measure(name), 5, 5).weight


def test_hasse_diagram():
    order = weight_order(["m-n", "op", "3*m-3*n", "2*m-n", "tarantula", "m-2*n"], 6, 6).to_dict()
    names = [tuple(name.replace(" ", "") for name in group) for group in order["classes"]]
    edges = {(names[i][0], names[j][0]) for i, j in order["covers"]}
    assert edges == {("op", "2*m-n"), ("2*m-n", "m-n"), ("m-n", "m-2*n")}
    assert ("m-n", "3*m-3*n") in names and ("tarantula",) in names and order["left_out"] == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"M": 0}, "M must be a positive whole number"),
        ({"N": 2.5}, "N must be a positive whole number"),
        ({"M": 10**9}, "too large"),
        ({"over": "real"}, "'whole' or 'integral'"),
        ({"where": "m > M"}, "no point"),
        ({"where": "m == 1"}, "never disagree"),
        ({"where": "m + n == 0"}, "fewer than two"),
        ({"distance": "far"}, "inversions or positions"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(InputError, match=words):
        cardinality_weight("jaccard", **{"M": 3, "N": 3} | options)


def test_an_order_that_cannot_be_settled_is_refused():
    with pytest.raises(InputError, match="neither told apart nor proved equal"):
        cardinality_weight("m + sin(n)^2 + cos(n)^2 + atan(n+2) + atan(1/(n+2))", 2, 2)


def test_command():
    def run(*args):
        return json.loads(stass("weight", *args, "--json").output)

    assert run("ample2", "--domain", "5", "3")["weight"] == "1/2"
    assert [row["weight"] for row in run("op", "ample2", "--distance", "inversions")] == [1, "1/2"]
    witness = run("op", "jaccard-m", "--domain", "5", "3")["at_least"]["witness"]
    assert witness["points"] == [["5/3", 3], [1, 0]]
    assert len(run("op", "faith", "ample2")["covers"]) == 2
