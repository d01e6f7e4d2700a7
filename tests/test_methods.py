"""Each plan of the prover settles some claim, and its proof can be printed, saved and verified."""

import pytest

from stass_sym import check, edges, prove, save, verify
from stass_sym.engine import decision
from stass_sym.engine.tactics import classical, divisors, rewrites
from stass_sym.kernel.rules import Sequent
from stass_sym.kernel.terms import HALF, apply, m, n

from .benchmarks.theorems import DATA, rows, settle

THEOREMS = rows(DATA / "theorems.jsonl")
GENERALISED_MEAN = "(tp*tn - fp*fn)/((((tp + fn)*(fp + tn))^r + ((tp + fp)*(fn + tn))^r)/2)^(1/r)"


@pytest.fixture
def used(monkeypatch):
    """The names of the plans that gave a proof."""
    names = set()
    watched = {}

    def watch(plan):
        def run(*arguments):
            proof = plan(*arguments)
            names.update([plan.__name__] if proof else [])
            return proof

        return watched.setdefault(plan, run)

    attempt = decision.Decision._try
    monkeypatch.setattr(classical, "PLANS", tuple(map(watch, classical.PLANS)))
    monkeypatch.setattr(classical, "by_bounding_a_part", watch(classical.by_bounding_a_part))
    monkeypatch.setattr(
        decision.Decision,
        "_try",
        lambda work, plan, *rest: attempt(work, plan if plan is decision.no_instance else watch(plan), *rest),
    )
    return names


def confirm(result, folder):
    assert result.checked_by == "kernel"
    assert result.to_text()
    save(result, path := folder / "proof.json")
    assert verify(path).counts["confirmed"] == 1


@pytest.mark.parametrize(
    ("plan", "formula", "id"),
    [
        ("same_up_to_scale", "jaccard", "uniform-scalable"),
        ("by_threshold", "lift", "correlation-consistent"),
        ("by_signs_of_factors", "f1", "increasing-in-m"),
        ("by_derivative", "ochiai", "increasing-in-m"),
        ("by_bounded_cells", "sqrt(sqrt(tp) - tp) - fp", "uniform-scalable"),
        ("by_lexicographic_order", "tp/((fn + sqrt(fn))*sqrt(2*tp) + sqrt(2*fn) + tp)", "uniform-scalable"),
        ("by_order", "gp10", "cover-monotone"),
        ("across_a_gap", "pr-identric-mean", "increasing-in-m"),
        ("across_a_gap", "pr-logarithmic-mean", "cover-monotone"),
        ("across_a_gap", "pr-seiffert-mean", "increasing-in-m"),
        ("by_order", "fisher", "support-monotone"),
        ("by_product_of_logarithms", "tulloss-t", "increasing-in-m"),
        ("by_whole_divisors", "gp25", "support-monotone"),
        ("by_bounded_cells", "sqrt(tn - (fp + tn)*sqrt(tp)) - sqrt(tp/(tp - tn))", "decreasing-in-n"),
    ],
)
def test_plans_for_properties(plan, formula, id, used, tmp_path):
    confirm(check(formula, id, timeout=120, near_misses=False)[id], tmp_path)
    assert plan in used


@pytest.mark.parametrize(
    ("plan", "row"),
    [
        ("by_geometric_mean", 11),
        ("by_bounding_a_part", 19),  # a logarithm
        ("by_bounding_a_part", 51),  # a whole number
        ("by_bounding_a_part", 97),  # a power mean
        ("by_rates", 27),
        ("by_order_of_entropies", 28),
        ("by_completing_the_square", 85),
        ("by_taylor", 101),
    ],
)
def test_plans_for_theorems(plan, row, used, tmp_path):
    confirm(settle(THEOREMS[row], timeout=120), tmp_path)
    assert plan in used


@pytest.mark.parametrize(
    ("plan", "statement"),
    [
        ("by_tight_point", "tulloss_r <= 1"),
        ("by_rates", "j_measure <= 1/exp(1)"),
        ("by_one_share", "-xlogy(TPR, TPR) - xlogy(FNR, FNR) >= 4*ln(2)*TPR*FNR"),
        ("by_two_rates", "abs(probit(TPR) - probit(FPR)) >= 2*abs(TPR - FPR)"),
        ("by_bounding_a_part", "(PPV - TPR)/(ln(PPV) - ln(TPR)) <= (4*sqrt(PPV*TPR) + PPV + TPR)/6"),
    ],
)
def test_plans_for_bounds(plan, statement, used, tmp_path):
    confirm(prove(statement, timeout=120, near_misses=False), tmp_path)
    assert plan in used


@pytest.mark.parametrize("name", ["och", "cosine", "g", "fm"])
def test_the_mediant_does_not_depend_on_a_measures_name(name, used, tmp_path):
    statement, where = f"{name}(A+B) <= max({name}(A), {name}(B))", {name: "tp/sqrt((tp+fn)*(tp+fp))"}
    confirm(prove(statement, where, timeout=120, near_misses=False), tmp_path)
    assert "by_mediant" in used


RATES = ("precision", "recall", "specificity", "npv")


@pytest.mark.parametrize(
    "statement",
    [
        "mcc(A) <= mcc(B) if 0 <= informedness(A) <= informedness(B) and 0 <= markedness(A) <= markedness(B)",
        "mcc(A) <= mcc(B) if " + " and ".join(f"{rate}(A) <= {rate}(B)" for rate in RATES),
        "ochiai(A) <= ochiai(B) if lift(A) <= lift(B) and prevalence(A)*recall(A) <= prevalence(B)*recall(B)",
        "odds_ratio(A) <= odds_ratio(B) if positive_likelihood_ratio(A) <= positive_likelihood_ratio(B)"
        " and negative_likelihood_ratio(A) >= negative_likelihood_ratio(B)",
    ],
)
def test_a_measure_is_written_in_those_of_the_hypotheses(statement, used, tmp_path):
    confirm(prove(statement, timeout=120, near_misses=False), tmp_path)
    assert "in_other_measures" in used


def test_a_bound_on_one_domain_by_a_move_in_each_coordinate(used, tmp_path):
    found = edges("sedi", timeout=120).domain_upper
    assert found.to_dict()["point"] == ["M - 1", 1] and "by_each_coordinate" in used
    confirm(found.proof, tmp_path)


@pytest.mark.parametrize("distance", ["1 - exp(-(fp + fn))", "((fp + fn)/(tp + fp + fn))^(1/3)"])
def test_a_concave_function_of_a_metric(distance, used, tmp_path):
    confirm(settle({"distance": distance}, timeout=120), tmp_path)
    assert "by_function_of_a_metric" in used


@pytest.mark.parametrize("name", ["maxwell-pilliner", "krippendorff-alpha", "kuhns-5"])
def test_the_root_of_a_near_metric_is_a_metric(name, used, tmp_path):
    confirm(check(name, "root-complement-metric", timeout=120, near_misses=False)[0], tmp_path)
    assert "by_subadditivity" in used


@pytest.mark.parametrize(
    "distance",
    [
        "max(fp, fn)/(max(fp, fn) + min(tp, tn))",  # some guards have cells that the goal's factor lacks
        "min(fp, fn)/(tp + fp + fn) + abs(fp - fn)/max(tp + fp, tp + fn)",
        "1 - c4",  # it needs products of guards, and a multiple of the goal
    ],
)
def test_a_piecewise_distance_is_taken_branch_by_branch(distance, used, tmp_path):
    confirm(check(distance, "triangle-inequality", timeout=120, near_misses=False)[0], tmp_path)
    assert "by_each_branch" in used


@pytest.mark.parametrize(
    "statement",
    [
        "fp*((tp - tn)^2 + fp - 1) >= 0",
        "fp*fn*((tp - tn)^2 + fp*fn - 1) >= 0",
        "krippendorff_alpha <= rogers_tanimoto",
    ],
)
def test_a_factor_may_be_negative_where_another_is_zero(statement, tmp_path):
    confirm(prove(statement, timeout=120, near_misses=False), tmp_path)
    assert prove(statement, over="real", near_misses=False).verdict == "refuted"


@pytest.mark.parametrize("exponent", ["r > 0", "r < 0"])
def test_generalised_means_meet_gosgens_axioms(exponent):
    report = check(GENERALISED_MEAN, sets="gosgens", params=exponent, timeout=120, near_misses=False)
    assert {result.checked_by for result in report} == {"kernel"}


@pytest.mark.parametrize(("exponent", "relation"), [("r > 0", ">="), ("r < 0", "<=")])
def test_a_power_mean_is_compared_with_the_geometric_mean(exponent, relation, tmp_path):
    statement = f"((PPV^r + TPR^r)/2)^(1/r) {relation} ochiai"
    confirm(prove(statement, params=exponent, timeout=120, near_misses=False), tmp_path)


def test_a_proof_for_every_exponent_is_reported_for_every_exponent():
    assert not settle(THEOREMS[97], timeout=120).parameter_set.unknown


def test_a_near_miss_is_not_proved_again_under_a_stronger_condition():
    report = check("tarantula", ["increasing-in-m", "monotone"])
    own, both = (result.near_miss for result in report)
    assert (own.given.op, both.given.op) == (">", "and") and both.verdicts[0].theorem is own.verdicts[
        0
    ].theorem


def test_an_instance_counts_though_floats_cannot_tell_that_it_has_a_value():
    result = check("sqrt(tp/3 - tp*(1/3))", "weakly-monotone")[0]
    assert result.verdict == "proved" and result.has_instance


@pytest.mark.parametrize("formula", ["pearson-3", "mcc/(tp + fp + fn + tn + mcc)"])
def test_a_divisor_with_poles_between_whole_tables_is_signed_first(formula, tmp_path):
    confirm(result := check(formula, "weakly-monotone", timeout=120, near_misses=False)[0], tmp_path)
    assert {(verdict.scope, verdict.proof.rule) for verdict in result.verdicts} == {("whole", "lemma")}


def test_a_divisor_that_changes_sign_on_whole_tables_is_given_none():
    claim = check("1/(sqrt(tp) - sqrt(fp + 1/2))", "monotone", near_misses=False)[0].verdicts[0].claim
    assert divisors.poles_between_tables(claim) == ()


def test_two_branches_are_compared_through_a_constant_between_them():
    def written(lower):
        upper = apply("if", m > 0, HALF + m, n)
        claim = Sequent((m, n), frozenset(), (m > 0, n > 0), upper > lower)
        return rewrites.across_a_level(claim, upper - lower), (upper - HALF) + (HALF - lower)

    found, expected = written(n / (2 * n + 1))
    assert found is expected
    assert written(n)[0] is None
