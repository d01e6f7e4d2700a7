"""Simplified forms agree with the formula wherever it is defined, and read well."""

from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stass_sym.calculation.polynomials import is_positive
from stass_sym.calculation.simplify import simplified
from stass_sym.kernel.exact import Evaluation, approximate
from stass_sym.kernel.terms import M, N, Term, apply, m, n, num, var
from stass_sym.library.catalogue import entries
from stass_sym.library.maps import DUALS, MAPS
from stass_sym.library.measure import Measure
from stass_sym.syntax.printing import to_text
from stass_sym.syntax.reading import read, read_condition

W, SECOND = var("$w"), var("m'")
POINTS = [
    (5, 7, 3, 2, -2, 1),
    (3, 2, 1, 2, 3, 3),
    (2, 3, 0, 1, F(1, 3), 2),
    (2, 2, 2, 0, 0, 0),
    (4, 9, 1, 5, -1, 1),
]


def agree(term, simple):
    for point in POINTS:
        here = Evaluation(dict(zip((M, N, m, n, W, SECOND), point, strict=True)))
        if (value := here.value(term)) is not None:
            assert (found := here.value(simple)) is not None, point
            assert approximate(found) == pytest.approx(approximate(value), abs=1e-12), point


def grow(parts):
    signs = st.sampled_from(["<", "<=", "==", "!=", ">=", ">"])
    return st.one_of(
        st.builds(apply, st.sampled_from(["add", "add", "mul", "div", "min", "max", "xlogy"]), parts, parts),
        st.builds(Term.__sub__, parts, parts),
        st.builds(apply, st.sampled_from(["neg", "abs", "log", "atan"]), parts),
        st.builds(
            Term.__pow__, parts, st.sampled_from([2, -1, F(1, 2), F(-1, 2), F(3, 2), F(1, 3), F(1, 4)])
        ),
        st.builds(apply, st.just("if"), st.builds(apply, signs, parts, parts), parts, parts),
    )


LEAVES = [M, N, m, n, M - m, N - n, W, SECOND, N * m - M * n, apply("exp", m), *map(num, (0, 1, 2, F(1, 2)))]


@settings(max_examples=300, deadline=None)
@given(
    st.recursive(st.sampled_from(LEAVES), grow, max_leaves=8),
    st.sampled_from(["naish", "confusion"]),
    st.booleans(),
)
def test_random_formulas(term, notation, factored):
    agree(term, simplified(term, notation, factored))


def test_duals_of_the_catalogue():
    for i, entry in enumerate(entries()):
        if not entry.params:
            term = MAPS[DUALS[i % len(DUALS)]].dual(Measure(entry.id).term)
            agree(term, simplified(term, entry.notation, i % 5 == 0))


@pytest.mark.parametrize(
    ("text", "notation", "expected"),
    [
        ("-(n - N)", "naish", "N - n"),
        ("m/M - n/N", "naish", "(N*m - M*n)/(M*N)"),
        ("n/N - m/M", "confusion", "(fp*fn - tp*tn)/((tp + fn)*(fp + tn))"),
        ("1/sqrt(M*(m+n)) - m*M/(2*(M*(m+n))^(3/2))", "naish", "(m + 2*n)/(2*(m + n)^(3/2)*sqrt(M))"),
        ("sqrt(M)*sqrt(N)/sqrt(m)/sqrt(2*n)", "naish", "sqrt(M*N/(2*m*n))"),
        ("log(m) - log(M - m) - log(n) + log(N - n)", "confusion", "log(tp*tn/(fp*fn))"),
        ("log(m^2) - 2*log(m)", "naish", "0"),
        ("1/sqrt(m) + 1", "naish", "(sqrt(m) + 1)/sqrt(m)"),
        ("abs(n/N - m/M) + abs(m - M) - o", "naish", "abs(N*m - M*n)/(M*N)"),
        ("min(N - (N - n), 2*m - m)", "naish", "min(n, m)"),
        ("m + m if m/M > n/N else n - n", "naish", "2*m if N*m > M*n else 0"),
    ],
)
def test_forms(text, notation, expected):
    assert to_text(simplified(read(text, "naish").term, notation), notation) == expected


def test_conditions():
    condition = read_condition("M*N != 0 and M*(m + n) != 0 and (M - m)/N <= 0")
    assert to_text(simplified(condition)) == "tp + fp > 0 and fn = 0"


@pytest.mark.parametrize("term", [m + F(1, 2), (M + N) ** -2])
def test_what_is_no_whole_polynomial_is_not_expanded_as_one(term):
    assert not is_positive(term)
    assert is_positive(m + 2)
