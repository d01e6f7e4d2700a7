"""Terms to sympy and back."""

import pytest
import sympy

from stass_sym.errors import InputError
from stass_sym.syntax.faults import UnknownName
from stass_sym.syntax.printing import to_text
from stass_sym.syntax.reading import read, read_condition
from stass_sym.syntax.symbols import M, N, from_sympy, m, n, to_sympy

tp, FN, alpha = sympy.symbols("tp FN alpha", nonnegative=True)


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (m / (M + n), "m/(M + n)"),
        (m / M - n / N, "m/M - n/N"),
        (m / sympy.sqrt(M * (m + n)), "m/(sqrt(M)*sqrt(m + n))"),
        (m - 0.1 * n, "m - n/10"),
        (m + 1e-9, "m + 1e-9"),
        (-3 * m / 2, "-3*m/2"),
        (tp / FN + alpha, "alpha + m/(M - m)"),
        (sympy.Piecewise((m, sympy.Eq(n, 0)), (m / n, m > 1)), "m if n = 0 else m/n if m > 1 else undefined"),
        (sympy.E * sympy.sign(m - n), "exp(1)*sign(m - n)"),
    ],
)
def test_from_sympy(expr, text):
    assert to_text(from_sympy(expr, ["alpha"]), "naish") == text


@pytest.mark.parametrize(
    "text",
    [
        "0 if m = 0 else m/(m + n)",
        "max(m, n, 2) - abs(m - n)^(3/2) + pi*atan(m/M)",
        "xlogy(m, m/M) + binomial(M, m)/factorial(n) + hypertail(m, n, o, p)",
        "m if (1 if n > 1 else m) > 2 and m < M else n",
    ],
)
def test_round_trip(text):
    expr = to_sympy(read(text).term)
    point = {M: 7, N: 5, m: 3, n: 1}
    assert to_sympy(from_sympy(expr)).subs(point) == expr.subs(point)


def test_the_symbols_keep_edges_and_fractions():
    assert to_sympy(read("7 if m = 0 else m").term).subs(m, 0) == 7
    assert to_sympy(read("sin(pi*m)").term) != 0
    assert to_sympy(read_condition("m > 0, n = 0")) == (m > 0) & sympy.Eq(n, 0)


@pytest.mark.parametrize("count", [M, N, m, n, M - m, N - n])
def test_the_symbols_keep_a_branch_for_each_zero_count(count):
    expr = sympy.Piecewise((7, sympy.Eq(count, 0)), (1, True))
    assert from_sympy(expr).op == "if"
    assert to_sympy(read(f"7 if {count} = 0 else 1").term).subs({M: 0, N: 0, m: 0, n: 0}) == 7


@pytest.mark.parametrize("name", ["m", "M", "tp", "TN"])
@pytest.mark.parametrize("fact", ["positive", "nonzero", "integer", "rational", "even", "negative"])
def test_a_count_with_a_false_assumption_is_refused(name, fact):
    with pytest.raises(InputError, match="from stass_sym import M, N, m, n"):
        from_sympy(sympy.Symbol(name, **{fact: True}) + 1)


@pytest.mark.parametrize("facts", [{}, {"real": True}, {"nonnegative": True}, {"finite": True}])
def test_true_assumptions_are_accepted(facts):
    assert to_text(from_sympy(sympy.Symbol("tp", **facts) + 1), "naish") == "m + 1"


def test_a_root_that_sympy_splits_is_refused_where_that_opens_a_gap():
    with pytest.raises(InputError, match="as text"):
        from_sympy(sympy.sqrt(m * (m - n)))
    assert to_text(from_sympy(sympy.sqrt(m * (M - m))), "naish") == "sqrt(m)*sqrt(M - m)"


@pytest.mark.parametrize(
    "expr",
    [sympy.zeta(m), sympy.I * m, sympy.oo, m ** (10**9), sympy.Matrix([m]), "m", sympy.Function("g")(m)],
)
def test_unsupported(expr):
    with pytest.raises(InputError):
        from_sympy(expr)


def test_unknown_symbol():
    with pytest.raises(UnknownName, match="alpha"):
        from_sympy(alpha * m)


def test_deep_expression():
    expr = m
    for _ in range(100):
        expr = sympy.atan(expr, evaluate=False)
    with pytest.raises(InputError, match="limit"):
        from_sympy(expr)
