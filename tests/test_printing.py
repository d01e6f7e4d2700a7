"""Printed formulas look as typed, and read back as the same function with the same gaps."""

import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stass_sym.kernel.terms import HALF, PI, UNDEFINED, M, N, Term, apply, m, n, num, var
from stass_sym.syntax.notations import NOTATIONS, parameter
from stass_sym.syntax.printing import to_latex, to_text
from stass_sym.syntax.reading import read

ALPHA = parameter("alpha")
RELATIONS = {"<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}
FUNCTIONS = {"log": math.log, "atan": math.atan, "sin": math.sin, "abs": abs, "min": min, "max": max}


def value(term, point):
    """An evaluator of this test's own: exact on rationals, and raising where the term is undefined."""
    op, args = term.op, term.args
    if op == "if":
        return value(args[1 if value(args[0], point) else 2], point)
    if op in ("and", "or"):
        return (all if op == "and" else any)(value(arg, point) for arg in args)
    if op == "undefined":
        raise ValueError
    if not args:
        return point[term] if op == "var" else Fraction(math.pi if op == "pi" else term.value)
    x = [value(arg, point) for arg in args]
    if op in RELATIONS:
        return (x[0] > x[1]) - (x[0] < x[1]) in RELATIONS[op]
    if op == "pow":
        whole = x[1].denominator == 1 and abs(x[1]) < 20
        return x[0] ** x[1] if whole else Fraction(math.pow(*x))
    if op in FUNCTIONS:
        return Fraction(FUNCTIONS[op](*x))
    return sum(x) if op == "add" else math.prod(x) if op == "mul" else -x[0] if op == "neg" else x[0] / x[1]


def values(term):
    found = []
    for tp, fp, fn, tn in [(3, 1, 2, 4), (0, 0, 1, 1), (2, 5, 0, 0), (0, 2, 7, 1), (1, 1, 1, 1)]:
        point = {M: tp + fn, N: fp + tn, m: tp, n: fp, ALPHA: Fraction(2, 3)}
        try:
            found.append(value(term, {v: Fraction(x) for v, x in point.items()}))
        except (ValueError, ArithmeticError):
            found.append(None)
    return found


def grow(terms):
    def node(ops, *args):
        return st.builds(apply, st.sampled_from(ops), *args)

    comparisons = node(list(RELATIONS), terms, terms)
    conditions = comparisons | node(["and", "or"], comparisons, comparisons | node(["and"], comparisons))
    exponents = st.sampled_from([num(2), num(-1), HALF, num(Fraction(-2, 3)), -m, m / N, ALPHA, n + 1, m**2])
    return st.one_of(
        node(["add", "mul", "div", "min", "max"], terms, terms),
        node(["add", "mul", "div"], terms, terms),
        node(["add", "mul"], terms, terms, terms),
        node(["neg", "neg", "abs", "log", "atan", "sin"], terms),
        node(["pow"], terms.filter(lambda term: term.free and term.order[0] < 8), exponents),
        node(["if"], conditions, terms, terms | st.just(UNDEFINED)),
    )


NUMBERS = [num(Fraction(x)) for x in ("0", "1", "2", "-1", "-3/2", "1/3", "0.1", "1e-9", "25e8")]
LEAVES = [M, N, m, n, M - m, N - n, M + N, m / M, (N - n) / (M + N), N * m - M * n, ALPHA, PI, *NUMBERS]
TERMS = st.recursive(st.sampled_from(LEAVES), grow, max_leaves=14)


@pytest.mark.filterwarnings("ignore:Generating overly large repr")
@settings(max_examples=300)
@given(TERMS)
def test_every_form_reads_back(term):
    expected = values(term)
    for notation in NOTATIONS:
        assert to_text(term, notation).isascii()
        for printer in (to_text, to_latex):
            printed = printer(term, notation)
            if printer is to_latex:  # out of math mode M M may have lost a bar, and 1 - \pi is a prevalence
                printed = "$" + printed.replace(r"\pi", "pi()") + "$"
            assert values(read(printed, notation, ["alpha"]).term) == expected, printed


@pytest.mark.parametrize(
    "text",
    [
        "(tp*tn - fp*fn)/sqrt((tp + fp)*(tp + fn)*(tn + fp)*(tn + fn))",
        "tp - (fp - fn) + 0.1*tn + 1e-9",
        "-tp^2 + (-tp)^2 + tp^(-fp) + (tp^2)^3",
        "tp/(fp/fn)/tn",
        "0 if tp = 0 or (fp > 1 and fn != 2) else max(tp, fp, fn)",
        "sign(tp - fp)*tnz(fn) + xlogy(tp, fp) + hypertail(tp, fp, fn, tn)",
        "binomial(tp + fn, tp)/factorial(fp) + exp(acos(tp/(tp + fn)))",
    ],
)
def test_text_comes_back_as_typed(text):
    term = read(text).term
    assert to_text(term) == text
    assert read(to_latex(term)).term.free == term.free


def test_margins_become_cells():
    assert to_text(m / (M + n)) == "tp/(tp + fp + fn)"
    assert to_text(apply("add", M, N, -m, num(-2) * n, 1)) == "fn + tn - fp + 1"
    assert to_text(m / (M + n), "naish") == "m/(M + n)"
    assert to_text((M - m) / n, "abcd-fn") == "b/c"
    assert to_latex(m / (m + n) - M / (M + N), "probability") == r"P(H \mid E) - P(H)"


def test_the_provers_terms():
    m2, u1, fn = var("m'"), var("u1"), var("fn")
    assert to_text((M - m2) * var("tn'") / M) == "fn'*tn'/(tp + fn)"
    assert to_text(fn * var("tn") + m2, "naish") == "o*p + m'"
    assert to_text(apply("add", num(Fraction(-3, 2)) * u1, num(-1) * fn, HALF * m)) == "-3*u_1/2 - fn + tp/2"
    assert to_text(apply("same", apply("hold", m - n), n)) == "sign(tp - fp) = sign(fp)"
    assert to_text(Term("call", (m + 1, n, M - m, N - n))) == "f(tp + 1, fp, fn, tn)"
    assert to_latex(m2**2 * u1 * ALPHA, "naish") == r"{m'}^{2} u_{1} \alpha"


def test_abbreviations():
    assert to_text((m + n) ** 2 / (M - m), names={m + n: "A"}) == "A^2/fn"
    assert to_latex((m + n) ** HALF, names={m + n: r"\Delta"}) == r"\sqrt{\Delta}"


def test_a_parameter_never_prints_as_a_cell():
    assert to_text(parameter("a") * m, "abcd-fp") == "a*tp"
    assert to_text(parameter("p") * var("tn"), "naish") == "p*tn"
    assert to_text(parameter("p") * (N - n), "naish") == "p*(N - n)"


def test_cases_are_flat():
    term = read("(1 if m > 0 else 2) if n > 0 else 3 if m = 0 else undefined").term
    assert to_latex(term, "naish") == (
        r"\begin{cases} 1 & \text{if } n > 0 \text{ and } m > 0 \\ 2 & \text{if } n > 0"
        r" \\ 3 & \text{if } m = 0 \end{cases}"
    )
