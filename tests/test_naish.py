"""Each claim of docs/naish.md, in the order of that page."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

from stass_sym import Measure, check, possible
from stass_sym.analysis.equivalence.comparison import compare
from stass_sym.analysis.report import assumed
from stass_sym.analysis.weighing.weight import AT_LEAST, cardinality_weight, set_weight
from stass_sym.engine.examiner import Examiner
from tests import brute
from tests.test_axioms import PRINTED

DOMAINS = list(product(range(1, 6), repeat=2))
AMPLE2, MATCHING = "m/M - n/N", "(m + N - n)/(M + N)"
MONOTONE = ["jaccard-m", "faith", MATCHING, AMPLE2, "op", "m^2 - 3*n"]
# The lexicographic orders (m, -n) and (-n, m). Integral points differ by multiples of 1/N in m and 1/M in n.
TOP, BOTTOM = "m*N*(N + 1) - n", "m - n*M*(M + 1)"
UNSCALED = "inversion-symmetric", "nm-antisymmetric", "rotation-antisymmetric"
measure = cache(Measure)


def verdicts(f, *properties, **options):
    return [result.verdict for result in check(f, properties, near_misses=False, **options)]


def proved(f, *properties, **options):
    return set(verdicts(f, *properties, **options)) == {"proved"}


def refuted(f, *properties, **options):
    return set(verdicts(f, *properties, **options)) == {"refuted"}


@cache
def error_dual(f):
    return measure(f).dual("error")


def weigh(f, g, M, N, **options):
    return set_weight(measure(f), measure(g), M, N, **options)


def at_least(f, g, domains=DOMAINS, **options):
    return all(weigh(f, g, M, N, **options).at_least.verdict == "proved" for M, N in domains)


def always_at_least(f, g, over="integral", where=None):
    examiner = Examiner(measure(f), measure(g), over=over, condition=assumed(where))
    return examiner.verdict(AT_LEAST).verdict == "proved"


def integral_points(M, N):
    whole = list(product(range(M + 1), range(N + 1)))
    return sorted({*whole, *((Fraction(M * n, N), Fraction(N * m, M)) for m, n in whole)})


def C(x, y):
    return int(bool(x > y)) - int(bool(x < y))


@cache
def values(f, M, N):
    return {(m, n): measure(f).at(M=M, N=N, m=m, n=n) for m, n in integral_points(M, N)}


def implies(premises, conclusion, over="whole"):
    """For every measure, and with none of the premises to spare."""
    found = possible(premises, lacking=conclusion, over=over, timeout=None)
    return found.verdict == "impossible" and len(found.clash) == len(premises) + 1


def test_proposition_1():
    for edge, invariance in (("0", "absolute-null-invariant"), ("N", "absolute-shift-invariant")):
        indicator = f"1 if n == {edge} else 0"
        assert proved(indicator, "absolute-general-scalable", invariance)
        assert refuted(indicator, "f(tp, fp + 1, fn, tn - 1) = f")
    for invariance, off_the_edge in (
        ("absolute-null-invariant", "fp > 0"),
        ("absolute-shift-invariant", "tn > k"),
    ):
        assert implies(
            ["absolute-general-scalable", invariance], f"f(tp, fp + k, fn, tn - k) = f if {off_the_edge}"
        )


def test_corollary_1():
    for invariance in ("absolute-null-invariant", "absolute-shift-invariant"):
        assert len(possible("absolute-general-scalable", invariance, "monotone", timeout=None).clash) == 3


def test_proposition_2():
    assert proved("op", "general-scalable", "null-invariant", "shift-invariant", "monotone")
    assert refuted("op", "general-scalable", over="integral")
    before, after = (
        [measure("op").at(M=s, N=2, m=m, n=n) for m, n in ((0, 0), (Fraction(s, 2), 2))] for s in (1, 2)
    )
    assert (C(*before), C(*after)) == (1, -1)


def test_proposition_3():
    for third, over in zip(UNSCALED, ("whole", "integral", "real"), strict=True):
        assert implies([id for id in UNSCALED if id != third], third, over)
    assert verdicts("m/(M + n) + log(N - M)", *UNSCALED) == ["proved", "proved", "refuted"]


def test_proposition_4():
    assert implies(["general-scalable", "nm-antisymmetric"], "correlation-antisymmetric", "real")
    wavy = "m/M - n/N + sin(pi*m)"
    assert verdicts(wavy, "general-scalable", "nm-antisymmetric", "correlation-antisymmetric") == [
        "proved",
        "proved",
        "refuted",
    ]


def test_proposition_5():
    premises = "monotone", "correlation-antisymmetric"
    assert implies(premises, "correlation-consistent", "real")
    # Ample2, but for one point of the domain M = 2, N = 3 and its dual.
    dented = "(m/M - n/N)*(-1/2 if M == 2 and N == 3 and m*n == 2 and abs(N*m - M*n) == 1 else 1)"
    assert not any(brute.violation(brute.Formula(dented), id, largest=5) for id in premises)
    assert refuted(dented, "correlation-consistent")


def test_proposition_6():
    measures = [*MONOTONE[:4], "russell-rao", "2*m - 2*n"]
    for (M, N), (f, g) in product(product(range(1, 4), repeat=2), combinations(measures, 2)):
        a, b = values(f, M, N), values(g, M, N)
        alike = all(C(a[p], a[q]) == C(b[p], b[q]) for p, q in combinations(a, 2))
        assert (weigh(f, g, M, N).relation == "equal") == alike


def test_proposition_7():
    dual, matching = values(error_dual("op"), 1, 2), values(MATCHING, 1, 2)
    assert dual[1, 1] > dual[0, 0] and matching[1, 1] == matching[0, 0]
    assert not at_least(MATCHING, error_dual("op"), [(1, 2)], over="whole")
    assert weigh("op", "jaccard-m", 5, 3).at_least.witness.points == [(Fraction(5, 3), 3), (1, 0)]
    assert weigh("op", "jaccard-m", 5, 3).relation == "incomparable"
    for f in MONOTONE:
        assert at_least(TOP, f) and at_least(f, BOTTOM) and at_least("op", f, over="whole")


def test_proposition_8():
    for (M, N), (f, g) in product(DOMAINS, combinations(MONOTONE, 2)):
        assert weigh(f, g, M, N).relation == weigh(error_dual(g), error_dual(f), M, N).relation


def test_proposition_9():
    for (M, N), f in product(
        product(range(1, 5), repeat=2), (AMPLE2, "(m/M)^2 - (n/N)^2", "(m/M + 1)/(n/N + 1)")
    ):
        at = values(f, M, N)
        orders = [(C(at[p], at[q]), C(p[0], q[0]), C(q[1], p[1])) for p, q in combinations(at, 2)]
        assert sum(own == by_m for own, by_m, _ in orders) == sum(own == by_n for own, _, by_n in orders)


def test_tarantula_ranks_as_precision():
    assert {compare("tarantula", g).relation for g in ("m/n", "precision")} == {"same-ranking"}


def test_wong3_is_not_uniform_scalable():
    assert refuted("wong3", "uniform-scalable")


def test_scalability_of_tans_measures():
    def having(id):
        return {f for f in PRINTED if proved(f, id)}

    assert set(PRINTED) - having("absolute-uniform-scalable") == {"laplace-tks"}
    assert refuted("laplace-tks", "uniform-scalable")
    assert having("absolute-general-scalable") == {"odds-ratio", "yule-q", "yule-y"}
    assert all(proved(f, "general-scalable") for f in ("russell-rao", "lift", "leverage"))


def test_jaccard_is_monotone_but_for_one_edge():
    assert check("jaccard", "monotone")[0].holds_if == "m > 0"
    assert proved("jaccard-m", "monotone", "f = m/(M + n) if m > 0")
    assert refuted("jaccard-m", "uniform-scalable") and refuted("jaccard-m", "monotone", over="real")


def test_no_small_weight_on_n_imitates_op():
    imitation = "m/M - n/N/1000"
    assert proved(imitation, "absolute-general-scalable", "monotone")
    assert compare(imitation, "op").relation == "different"


def test_other_monotonicities():
    for f in MONOTONE:
        assert verdicts(f, "monotone", "support-monotone", "cover-monotone") == [
            "proved",
            "proved",
            "refuted",
        ]


def test_jaccards_inversion_dual():
    jaccard = measure("jaccard")
    dual = jaccard.dual("inversion")
    assert compare(dual, "(N - n)/(M + N - m)").relation == "identical"
    assert compare(dual, "(N - n)/(M + N - n)").relation == "different"
    orders = [C(*(f.at(M=10, N=10, m=x, n=x) for x in (5, 6))) for f in (jaccard, dual)]
    assert orders == [-1, 1]


def test_the_two_constructions():
    f2, f3 = measure("jaccard").inversion_symmetric(), measure("faith").correlation_antisymmetric()
    assert proved(f2, "inversion-symmetric") and proved(f2, "f = m/(M + n) if M < N")
    assert proved(f3, "correlation-antisymmetric", "monotone")


def test_fishers_test_as_a_measure():
    f3 = measure("fisher").correlation_antisymmetric()
    assert proved(f3, "correlation-antisymmetric")
    for M, N in product(range(1, 4), repeat=2):
        at = {(m, n): f3.at(M=M, N=N, m=m, n=n) for m in range(M + 1) for n in range(N + 1)}
        assert all(at[m, n] > at[m - 1, n] for m, n in at if m)
        assert all(at[m, n] < at[m, n - 1] for m, n in at if n)


def test_pearson_and_precision_have_opposite_symmetries():
    assert verdicts("mcc", "rotation-antisymmetric", "correlation-antisymmetric") == ["proved", "refuted"]
    assert verdicts("precision", "rotation-antisymmetric", "correlation-antisymmetric") == [
        "refuted",
        "proved",
    ]


def test_ten_percent_more_of_both_raises_jaccard():
    assert proved("jaccard", "f(1.1*tp, 1.1*fp, fn - tp/10, tn - fp/10) > f if tp > 0")


def test_ample2_is_error_symmetric():
    assert proved(AMPLE2, "error-symmetric")


@pytest.mark.parametrize(
    ("f", "gradient"),
    [(MATCHING, "1"), ("faith", "1/2"), (AMPLE2, "M/N"), ("op", "1/(fp + tn + 1)"), ("russell-rao", "0")],
)
def test_gradients_of_contours(f, gradient):
    assert proved(f, f"f(tp + k*({gradient}), fp + k, fn - k*({gradient}), tn - k) = f", over="real")


def test_converging_contours():
    assert proved("jaccard", "tp = f*(fp + M)", "f <= 1")
    assert proved("tarantula", "f(s*tp, s*fp, M - s*tp, N - s*fp) = f", over="real")


def test_tarantula_is_correlation_antisymmetric_and_incomparable():
    assert proved("tarantula", "correlation-antisymmetric")
    assert {weigh("tarantula", f, 8, 8, where="m > 0, n > 0").relation for f in (AMPLE2, "faith")} == {
        "incomparable"
    }


def test_the_chain_through_ample2():
    tall = [(M, N) for M, N in DOMAINS if M >= N]
    assert at_least("jaccard-m", AMPLE2, tall) and at_least(AMPLE2, error_dual("jaccard-m"), tall)


def test_above_simple_matching():
    assert always_at_least("faith", MATCHING) and always_at_least("jaccard-m", MATCHING, "whole")
    assert at_least("jaccard-m", MATCHING)
    tiny = Fraction(1, 10**10)
    orders = [
        C(*(measure(f).at(M=1, N=10**10, m=m, n=0) for m in (tiny, 0))) for f in ("jaccard-m", MATCHING)
    ]
    assert orders == [-1, 1]


def test_simple_matching_against_ample2():
    assert always_at_least(MATCHING, AMPLE2, "whole", "M >= N") and always_at_least(
        AMPLE2, MATCHING, where="M <= N"
    )
    for M, N in DOMAINS:
        assert weigh(MATCHING, AMPLE2, M, N).relation == {1: "greater", 0: "equal", -1: "less"}[C(M, N)]


def test_the_inversion_dual_of_op_is_not_the_bottom():
    dual = measure("op").dual("inversion")
    assert weigh(dual, BOTTOM, 2, 1).relation == "greater"
    assert {weigh(dual, BOTTOM, M, N, over="whole").relation for M, N in DOMAINS} == {"equal"}


def test_sums_do_not_keep_the_order():
    f, g, h, i = "9*(m - 2*n)", "m - 2*n", "2*m - n", "9*(2*m - n)"
    assert at_least(f, g) and at_least(h, i)
    assert weigh(f"{f} + {h}", f"{g} + {i}", 1, 1).relation == "less"


def test_the_extremes_are_not_correlation_consistent():
    assert refuted(TOP, "correlation-consistent") and refuted(BOTTOM, "correlation-consistent")


def test_cardinality_weights():
    for M, N in DOMAINS:
        weights = [
            cardinality_weight(measure(f), M, N).weight for f in (TOP, AMPLE2, "(m/M)^2 - (n/N)^2", BOTTOM)
        ]
        assert weights == [1, Fraction(1, 2), Fraction(1, 2), 0]
    assert cardinality_weight(AMPLE2, 8, 8, distance="positions").weight != Fraction(1, 2)
    assert cardinality_weight("op", 5, 3).weight == Fraction(117, 121)


def test_the_planar_family():
    def planar(p):
        return f"{p}*m/M - (1 - {p})*n/N"

    assert compare(planar("0.5"), AMPLE2).relation == "same-ranking"
    best = [planar(p) for p in ("0.999", "0.75", "0.53", "0.47", "0.4", "0.001")]
    assert all(always_at_least(f, g) for f, g in zip(best, best[1:], strict=False))
    assert {weigh(best[0], "op", M, N, over="whole").relation for M, N in DOMAINS} == {"equal"}
    assert weigh(best[-1], error_dual("op"), 1, 2, over="whole").relation == "less"


def test_per_is_a_dual_of_tarantula():
    per = "(n/N)/(1 - m/M + n/N)"
    assert proved(per, "f = 1/2 if M*n = M*N - N*m")
    assert proved("tarantula", "1 - f(fn, fp, tp, tn) = (fp/(fp + tn))/(fn/(tp + fn) + fp/(fp + tn))")
