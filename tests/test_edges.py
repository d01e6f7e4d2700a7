import json
from fractions import Fraction
from math import inf

import pytest
import sympy
from hypothesis import assume, given, settings

from stass_sym import InputError, Measure, save, verify
from stass_sym.analysis.ranges.bounds import RATE
from stass_sym.analysis.ranges.edges import edges
from stass_sym.analysis.ranges.limits import limit
from stass_sym.kernel.exact import Evaluation, approximate
from stass_sym.kernel.terms import M, N, as_term
from stass_sym.syntax.notations import parameter
from stass_sym.syntax.reading import read
from stass_sym.syntax.symbols import to_sympy
from tests import brute
from tests.random_formulas import formulas
from tests.small_tables import all_cells, value

from .running import stass


@pytest.mark.parametrize(
    ("formula", "lower", "upper", "on_a_domain", "independent"),
    [
        ("mcc", ("reached", -1), ("reached", 1), [-1, 1], ("constant", 0)),
        ("m/(M + N)", ("reached", 0), ("reached", 1), [0, "M/(M + N)"], ("varies", "r*M/(M + N)")),
        ("lift", ("reached", 0), ("unbounded", "infinity"), [0, "(M + N)/M"], ("constant", 1)),
        ("m - n/(N + 1)", ("approached", -1), ("unbounded", "infinity"), ["-N/(N + 1)", "M"], None),
        ("leverage", ("reached", "-1/4"), ("reached", "1/4"), None, ("constant", 0)),
        ("log(tp*tn/(fp*fn))", ("unbounded", "-infinity"), ("unbounded", "infinity"), None, ("constant", 0)),
        ("exp(m - n)", ("approached", 0), ("unbounded", "infinity"), ["exp(-N)", "exp(M)"], None),
        ("m/(M + n + 10^12)", ("reached", 0), ("approached", 1), None, None),
        ("min(m, 10^9)", ("reached", 0), ("reached", 10**9), None, None),
        ("(N*m - M*n)/abs(N*m - M*n)", ("reached", -1), ("reached", 1), None, ("undefined", None)),
    ],
)
def test_bounds_and_independence(formula, lower, upper, on_a_domain, independent):
    found = edges(formula).to_dict()
    assert [(found[side]["kind"], found[side]["value"]) for side in ("lower", "upper")] == [lower, upper]
    if on_a_domain:
        assert [bound["value"] for bound in found["on_each_domain"].values()] == on_a_domain
    if independent:
        assert (found["at_independence"]["kind"], found["at_independence"]["value"]) == independent


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("j-measure", "1/exp(1)"),
        ("fisher", 1),
        ("sqrt(m/(M + N))*n/(M + N)", "2*sqrt(3)/9"),
        ("-m/(m + n)*log((M + N)*m/((m + n)*M))", "1/exp(1)"),  # tp and fp in proportion, and far below fn
    ],
)
def test_upper_bounds_that_no_small_table_shows(formula, value):
    assert edges(formula, timeout=60).upper.value == value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "(fp - fn)^2/(fp + fn)",
            {"N > 0 and M >= N": "M", "M > 0 and M < N": "N", "M = 0": "N", "N = 0": "M"},
        ),
        ("(fp + fn)/(tp + fp + fn - 1)", {"M > 1 and N > 0": "M/(M - 1)", "M = 1 and N > 0": 2}),
    ],
)
def test_the_greatest_value_on_a_domain_by_regions(text, expected):
    found = edges(text, timeout=60)
    first = found.to_dict()["on_each_domain"]["upper"]
    assert expected.items() <= {x["where"]: x["value"] for x in (first, *first["otherwise"])}.items()
    agree(found, brute.Formula(text))


def test_the_least_value_on_a_real_domain_may_be_at_its_centre():
    least = edges("chi2", "real", timeout=60).to_dict()["on_each_domain"]["lower"]
    assert (least["value"], least["point"]) == (0, ["M/2", "N/2"])


def test_one_class_tables_count():
    dice = edges("dice").to_dict()
    assert dice["undefined_where"] == "tp + fp + fn = 0"
    greatest = dice["on_each_domain"]["upper"]
    assert (greatest["where"], greatest["value"]) == ("M > 0", 1)
    assert [(x["where"], x["value"]) for x in greatest["otherwise"]] == [("M = 0", 0)]
    assert edges("m/(M + N - 1)").to_dict()["upper"]["at"] == {"tp": 2, "fp": 0, "fn": 0, "tn": 0}
    assert edges("n/(1 + M*N^2)").upper.kind == "unbounded"
    assert edges("sqrt(-M) + n/N").upper.value == 1


def test_one_class_tables_are_independent():
    found = edges("1 if M == 0 else m/M - n/N").to_dict()["at_independence"]
    assert found["kind"] == "varies" and [x["value"] for x in found["examples"]] == [0, 1]
    assert (found["value"], found["where"]) == (0, "M > 0")


def test_each_proposition_names_its_domains():
    text = " ".join(edges("dice").to_text().split())
    assert "If tp + fn > 0, then f(tp, fp, fn, tn) <=" in text and "If tp + fn = 0, then" in text


def test_just_where_a_bound_is_reached():
    assert edges("yule-q").to_dict()["upper"]["just_where"] == "fp = 0 or fn = 0"
    assert edges("abs(m/M - n/N)").to_dict()["lower"]["just_where"] == "N*m = M*n"


def test_the_points_that_count_change_the_bounds():
    assert edges("1/(M + N)").upper.value == 1
    assert edges("1/(M + N)", over="real").upper.kind == "unbounded"


def test_a_line_of_tables_stays_among_the_integral_points():
    # With M = 2, a fractional point has n = 0, N/2 or N, so the greatest value is 1.
    upper = edges("n/(N - n) if M == 2 and 0 < m and m < 1 and n < N else 0", "integral", 0.3).upper
    assert (upper.best.value, upper.best.is_reached) == (1, True)


def test_a_bound_that_is_not_proved_is_unknown():
    upper = edges("sin(m)", timeout=0.3).to_dict()["upper"]
    assert upper["verdict"] == "unknown" and "value" not in upper


@pytest.mark.parametrize(
    ("formula", "params", "lower", "upper"),
    [
        ("planar", None, ("reached", "p - 1"), ("reached", "p")),
        ("dstar", None, ("reached", 0), ("unbounded", "infinity")),
        ("a*m/(M + N + a)", "a>0", ("reached", 0), ("approached", "a")),
        ("tversky", {"alpha": 2, "beta": 3}, ("reached", 0), ("reached", 1)),
        # With both weights 0 it is 1 wherever it is defined, so 0 is not every member's least value.
        ("tversky", None, ("unknown", None), ("reached", 1)),
        ("tp/(tp + a*fp + 1) - a", "a>0", ("reached", "-a"), ("approached", "1 - a")),
        ("a*m", "a>=0", ("reached", 0), ("unknown", None)),
    ],
)
def test_the_bounds_of_a_family_are_those_of_every_member(formula, params, lower, upper):
    found = edges(formula, params=params, timeout=2)
    assert [(bound.kind, bound.value) for bound in (found.lower, found.upper)] == [lower, upper]
    assert found.to_text() and found.to_latex()


@pytest.mark.parametrize(
    ("formula", "assumption", "lower", "upper"),
    [
        ("mcc", "TPR>=0.85, TNR>=0.85, PPV>=0.85, NPV>=0.85", ("reached", "7/10"), ("reached", 1)),
        ("mcc", "TPR>=0.9, TNR>=0.9", ("approached", 0), ("reached", 1)),
        ("f1", "TPR > 0.8, PPV > 0.8", ("approached", "4/5"), ("reached", 1)),
        ("tp", "tp + fp + fn + tn <= 100, fp > 0", ("reached", 0), ("reached", 99)),
    ],
)
def test_bounds_under_an_assumption(formula, assumption, lower, upper):
    found = edges(formula, assume=assumption)
    assert [(bound.kind, bound.value) for bound in (found.lower, found.upper)] == [lower, upper]
    assert "assume" in found.to_dict()


def test_an_assumption_that_leaves_no_table_is_refused():
    with pytest.raises(InputError, match="no table with tp < 0"):
        edges("f1", assume="tp < 0")


def test_a_limit_is_named_as_what_a_bound_rests_on():
    found = edges("m - n/(N + 1)")
    assert [found.to_dict()[side]["rests_on"] for side in ("lower", "upper")] == [["limit"]] * 2
    assert " ".join(repr(found).split()).count("not checked by the kernel") == 2
    assert "rests_on" not in edges("f1").to_dict()["upper"]


@pytest.mark.parametrize(
    "options", [{}, {"over": "integral"}, {"over": "real"}, {"assume": "TPR >= 0.9"}, {"undefined": 2}]
)
@pytest.mark.parametrize("name", ["precision", "planar"])
def test_what_is_saved_is_confirmed(name, options, tmp_path):
    save(found := edges(Measure(name), timeout=2, **options), path := tmp_path / "edges.json")
    assert verify(path).counts == {"confirmed": len(found.results), "not-replayed": 0, "rejected": 0}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(2*m + 1)/(3*m - 7)", "2/3"),
        ("(m + 1)^2 - m^2 - 2*m", "1"),
        ("log(m^2 + 1)/log(m)", "2"),
        ("m*log(1 + 2/m)", "2"),
        ("(1 + 1/m)^m", "E"),
        ("sqrt(2*m + 1)/sqrt(m)", "sqrt(2)"),
        ("atan(5 - m)", "-pi/2"),
        ("m*sin(1/m)", "1"),
        ("m^9*exp(-m)", "0"),
        ("min(m, 10^30)", "10**30"),
        ("log(m) - sqrt(m)", -inf),
        ("1 if m < 10^20 else m", inf),
        ("sqrt(10^20 - m)", None),
        ("1/(m - m)", None),
        ("sin(m)", None),
        ("probit(1/m)^2/log(m)", "2"),
        ("probit(m/(m + 1))", inf),
        ("m*erf(1/m)", "2/sqrt(pi)"),
        ("m*(log(m + 3) - log(m))", "3"),
        ("floor(m*pi)/m", "pi"),
        ("m*hypertail(1, 0, 0, m)", "1"),
        ("exp(1 - log(m))", "0"),
    ],
)
def test_limits(text, expected):
    found = limit(read(text).term)
    if isinstance(expected, str):
        assert sympy.simplify(to_sympy(as_term(found)) - sympy.sympify(expected)) == 0
    else:
        assert found == expected


@pytest.mark.parametrize(
    ("text", "true"),
    [("sqrt(m^2 + m) - m", Fraction(1, 2)), ("exp(m + 1)/exp(m) - exp(1)", 0), ("exp(m) - exp(2*m)", -inf)],
)
def test_cancellation_never_gives_a_wrong_limit(text, true):
    assert limit(read(text).term) in (None, true)


def agree(found, formula, counts=lambda *cells: True, **setting):
    """Every claim of `edges`, on small tables."""
    values = {c: float(x) for c in all_cells((0, 1, 2, 20)) if (x := value(formula, *c)) is not None}
    values = {cells: x for cells, x in values.items() if counts(*cells)}
    member = {parameter(name): x for name, x in setting.items()}
    for bound in (found.lower, found.upper):
        if bound.kind in ("reached", "approached", "tight"):
            best = approximate(Evaluation(member).value(as_term(bound.best.value)))
            assert all(bound.side * (x - best) <= 1e-9 * abs(best) + 1e-12 for x in values.values())
        if bound.kind == "reached":
            assert counts(*(c.value for c in bound.best.cells))
            assert float(value(formula, *(c.value for c in bound.best.cells))) == pytest.approx(best)
    for (tp, fp, fn, tn), x in values.items():
        at = Evaluation({M: tp + fn, N: fp + tn, RATE: Fraction(tp + fp, tp + fp + fn + tn), **member})
        for side, first in ((-1, found.domain_lower), (1, found.domain_upper)):
            cases = [(first.where, first), *first.otherwise] if first else []
            for bound in (bound for where, bound in cases if bound and at.truth(where)):
                best, (a, b) = approximate(at.value(bound.value)), map(at.value, bound.point)
                assert side * (x - best) <= 1e-9 * abs(best) + 1e-12
                assert 0 <= a <= tp + fn and 0 <= b <= fp + tn
                assert float(value(formula, a, b, tp + fn - a, fp + tn - b)) == pytest.approx(best)
        level = found.independence
        if tp * tn == fp * fn:
            assert level.kind != "undefined"
            if level.value is not None and at.truth(level.where):
                assert x == pytest.approx(approximate(at.value(level.value)))


@settings(max_examples=12, deadline=None)
@given(formulas("tree", "monotone"))
def test_agrees_with_brute_force(text):
    try:
        agree(edges(text, timeout=0.15), brute.Formula(text))
    except (InputError, brute.Unsure):
        assume(False)


@pytest.mark.parametrize(
    "text",
    [
        "m/(m + n)",
        "m/(M + n)",
        "m/(M + N - 1)",
        "m*n/(M*N) if M*N > 0 else 5",
        "sqrt(-N) + m",
        "log(1 - M*N) + m",
    ],
)
def test_one_class_tables_against_brute_force(text):
    found = edges(text)
    assert found.domain_lower and found.domain_upper
    agree(found, brute.Formula(text))


@pytest.mark.parametrize(
    "text", ["m/(M + n + a)", "a*m/M - n/N", "min(a, m/M) - n/(N + 1)", "(m + a)/(M + N + 2*a)"]
)
def test_families_and_assumptions_against_brute_force(text):
    found = edges(text, params="a>0", assume="tp >= fp", timeout=1)
    assert found.lower.kind != "unknown" or found.upper.kind != "unknown"
    for a in (Fraction(1, 50), Fraction(7, 5), 40):
        agree(found, brute.Formula(text, a=a), lambda tp, fp, *_: tp >= fp, a=a)


def test_the_command(tmp_path):
    path = tmp_path / "edges.json"
    saving = stass("edges", "f1", "--assume", "tp > 0", "--save", path)
    assert "never reached" in saving.output and verify(path)
    result = stass("edges", "tp/(tp+fp)", "--json")
    assert json.loads(result.output)["undefined_in_words"] == "no case has the attribute"
    filled = stass("edges", "tp/(tp+fp)", "--undefined", "2", "--json")
    assert json.loads(filled.output)["upper"]["just_where"] == "tp + fp = 0"
    assert stass("edges", "tp/(").exit_code == 2


def test_every_rendering_carries_the_proofs():
    found = edges("tp/(tp + fp + 1)")
    assert "approached" in repr(found) and "Proof" not in repr(found)
    assert (
        "Proof" in found.to_text()
        and r"\begin{proof}" in found.to_latex()
        and "approached" in found._repr_html_()
    )


def test_values_that_agree_do_not_show_that_the_value_at_independence_varies():
    # Each member is constant there: 1 if q = 7, and otherwise 0.
    found = edges("abs(tp*tn - fp*fn)^abs(q - 7)", params="q>0", timeout=1)
    assert found.independence.kind != "varies"


def test_a_search_copes_with_a_formula_in_which_nothing_changes_sign():
    assert edges("tp^((q - 7)^2)", params="q > 0").independence.kind == "varies"


def test_a_constant_bound_is_evaluated_before_it_is_rounded():
    assert "≈ 2.972" in repr(edges("xlogy(3*TPR, log(2) + 2)"))


def test_a_proof_that_is_shortened_for_the_reader_still_fits_its_claim():
    assert "upper bound" in edges("log(1 + min(tn, 2/(fn - tp)))").to_text().lower()
