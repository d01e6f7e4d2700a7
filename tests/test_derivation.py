"""A derivation must be true as printed: each of its equations and signs is tried on numbers."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

from stass_sym import Measure, check, prove
from stass_sym.engine.verdict import Verdict
from stass_sym.kernel import rules
from stass_sym.kernel.exact import Evaluation
from stass_sym.kernel.rules import Step
from stass_sym.kernel.terms import TRUE, all_of, equal, m, n
from stass_sym.kernel.theorems import Theorem
from stass_sym.library import catalogue
from stass_sym.logic.tables import Q
from stass_sym.render.derivation import proof as derivation
from stass_sym.render.derivation.cases import _Branch, _unmirrored
from stass_sym.render.derivation.forced import clash
from stass_sym.render.derivation.gist import gist
from stass_sym.render.derivation.slope import _has_gaps_on_faces
from stass_sym.render.derivation.substitution import Substitution
from stass_sym.render.document import Math, Paragraph, Proof, chain
from stass_sym.render.paper.parts import with_letters
from stass_sym.render.statements import compared, printer_of
from stass_sym.render.terminal import plain, text

from . import random_formulas
from .referee import refereed

LINES = (Path(__file__).parent / "data" / "theorems.jsonl").read_text().splitlines()
THEOREMS = [row for row in map(json.loads, LINES) if row["truth"]]
WEIGHTED = "(tp*tn-fp*fn)/(tp*tn + w*fp*fn + (tp+tn)*(fp+fn)/2)"
FORCED = ("(tp*tn + fp)/(fn + 1)", "f(tp, fp, fn, tn) < fp + 1 if tp*(fn + 1) <= 0")


def tried(results):
    """How many printed things were tried, in the proofs and those of near misses. None may fail."""
    count = 0
    for result in (x for own in results for x in (own, own.near_miss) if x is not None):
        for verdict in result.verdicts if result.verdict == "proved" else ():
            proof = Proof(derivation.derivation(verdict, result.notation))
            letters, (named,) = with_letters(verdict.claim, result.notation, [proof])
            things, faults = refereed(verdict, [Paragraph(letters), *named.blocks])
            assert faults == [], result.id
            count += things
    return count


@pytest.mark.parametrize("id", [entry.id for entry in catalogue.entries() if entry.paper])
def test_the_papers_measures_are_true_as_printed(id):
    assert tried(check(id, timeout=1)) > 3


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (WEIGHTED, {"params": "w>0"}),
        ("sqrt(sqrt(tp) - tp) - fp", {"properties": "uniform-scalable"}),
        ("m - n/(N + 2)", {"properties": ["uniform-scalable", "discriminant-biased"]}),
        ("mutual-information", {"properties": ["increasing-in-m", "commutative", "uniform-scalable"]}),
        ("tp/(tp + alpha*fp + fn)", {"params": "alpha>0", "sets": "greco", "near_misses": False}),
        ("ef*log(1 + 1/(ef + 1)) - ep^2", {"properties": "monotone"}),
        ("log(tp/(tp + fn + 1))*(1 + fp)", {"properties": ["monotone", "support-monotone"]}),
    ],
)
def test_every_printed_equation_and_sign_is_true(source, options):
    assert tried(check(source, **options)) > 3


def test_theorems_are_true_as_printed():
    results = (
        prove(row["statement"], where=row.get("where"), params=row.get("params"), timeout=1)
        for row in THEOREMS[::4]
    )
    assert tried(results) > 30


def test_random_formulas_are_true_as_printed():
    count = 0
    for index in range(12):
        try:
            measure = Measure(random_formulas.formula(1, index), notation="spectrum")
        except ValueError:
            continue
        count += tried(check(measure, timeout=0.3, near_misses=False))
    assert count > 100


@pytest.mark.parametrize(
    "words",
    [
        [Math(m - n > 0)],
        [chain(Math(m * n), Math(m))],
        [chain(Math(m * n / n), Math(m))],
        [compared(chain(Math(m * n), Math(n * m)), ">")],
        [Math(n - m), ", which is negative"],
        [Math((-m - 1) * (-n - 1)), ", and every factor is positive"],
        [Math(m * m + 1 - m), ", and every factor is positive"],
    ],
)
def test_the_referee_finds_a_false_step(words):
    assert refereed(check("jaccard", "increasing-in-m")[0].verdicts[0], [Paragraph(words)])[1]


def test_a_cell_that_must_be_empty_is_shown_to_be(monkeypatch):
    (result,) = check(*FORCED)
    assert "we have tp = 0" in proof(*FORCED) and tried([result])
    monkeypatch.setattr(derivation, "zeros", lambda _: [])
    with pytest.raises(AssertionError, match="unprinted equation"):
        tried([result])


def test_an_equation_is_derived_before_it_is_a_reason():
    assert "m*(m' + n') = m'*(m + n), we have n = n'" in proof("op", "cover-monotone")


def test_a_polynomial_of_mixed_terms_is_given_a_reason_for_its_sign():
    told = proof(WEIGHTED, "cover-monotone", params="w>0")
    assert "(tp'*tn' + w*fp'*fn' + (tp' + tn')*(fp' + fn')/2)" in told  # as typed, and not expanded
    assert "in which no term of the sum is negative" in proof("ochiai", "discriminant-biased")


def test_cases_are_merged_only_where_the_claim_is_symmetric():
    mirrored = "exchanging the two points"
    assert mirrored in proof("op", "discriminant-biased")
    claim = check("op", "discriminant-biased")[0].verdicts[0].claim
    assert not derivation.is_symmetric(claim._replace(given=m > 0))  # which binds the first point alone
    assert mirrored not in proof("c1", "increasing-in-m")


def proof(source, id, **options):
    return " ".join(check(source, id, **options).to_text().split())


def test_a_derivative_is_shown_factored_with_its_continuity():
    told = proof("ochiai", "increasing-in-m")
    assert "df/dm = (m + 2*n)/(2*(m + n)^(3/2)*sqrt(M)), and every factor is positive" in told
    assert "so f is defined on the closed segment. There it is continuous, being built from" in told


def test_a_ranking_is_shown_by_its_positive_multiple():
    told = proof("m/(M + N)", "null-invariant")
    assert "h(m, n) - h(m', n') = (M + N)/(k + M + N)*(f(m, n) - f(m', n'))" in told


def test_the_users_notation_is_kept_throughout():
    told = proof("ef/sqrt((ef + nf)*(ef + ep))", "monotone").partition("Proposition")[2]
    assert "df/def - df/dnf" in told
    assert not re.search(r"\b(tp|fp|fn|tn|[MN])\b", told.replace("increasing in", ""))


def test_a_proof_on_whole_tables_says_so():
    told = proof("op", "uniform-scalable")
    assert "whole points" in told and "positive integer" in told


def test_a_lemma_on_two_tables_is_stated_with_all_that_it_needs():
    told = proof("op", "general-scalable")
    assert "f(m, n) > f(m', n') for any two whole points of one domain with m > m'." in told
    assert "We apply this to (m, n) and (m', n'), and to (s*m, t*n; s*M, t*N) and" in told
    assert "n/n = 1" in proof("sqrt(m) + m + n/n", "rotation-antisymmetric")


def test_gibbs_inequality_is_one_identity():
    cells = ("tp", "fp", "fn", "tn", "tp+fp+fn+tn")
    entropy = "+".join(f"xlogy({x}, {x})" for x in cells) + "".join(
        f"-xlogy({x}, {x})" for x in ("tp+fn", "fp+tn", "tp+fp", "fn+tn")
    )
    for statement, words, size in (
        ("g >= 0", "by Gibbs' inequality", 600),
        ("g >= 2*(tp*tn - fp*fn)^2/(T*(tp + fp)*(fn + tn))", "psi(x, y)", 8000),
    ):
        result = prove(statement, where={"g": entropy}, timeout=60)
        told = " ".join(result.to_text().partition("Proof.")[2].split())
        assert words in told and "to be 0 where x = 0" in told and len(told) < size and tried([result]) > 3


def test_bounds_on_branches_settle_cases_and_mirrored_ones_go():
    told = proof("c1", "general-scalable")
    assert "f(X) > 1/2 > f(X') and h(X) > 1/2 > h(X')" in told and told.count("Case ") == 10
    assert "D = D' + N*(tp - tp'), so D > 0" in proof("c1", "increasing-in-m")


@pytest.mark.parametrize(
    ("conditions", "kept"),
    [
        ([m > Q.m, equal(m, Q.m), m < Q.m], 2),
        ([m > Q.m, m <= Q.m], 1),
        ([all_of(a, b) for a in (m > 0, equal(m, 0)) for b in (Q.m > 0, equal(Q.m, 0))], 3),
        ([m > 0, equal(m, 0)], 2),
        ([all_of(m > 0, Q.n > 0), all_of(m > 0, equal(Q.n, 0)), equal(m, 0)], 3),
    ],
)
def test_the_cases_that_are_kept_cover_each_pair_or_its_mirror(conditions, kept):
    left = _unmirrored([_Branch(c, [], None, None) for c in conditions])
    assert len(left) == kept
    for a, b, c, d in product(range(3), repeat=4):
        pairs = ({m: a, n: b, Q.m: c, Q.n: d}, {m: c, n: d, Q.m: a, Q.n: b})
        assert any(Evaluation(at).truth(x.condition) for at in pairs for x in left)


def test_two_points_that_must_be_one_need_no_algebra():
    assert "we have n = n'. The points coincide" in proof("op", "cover-monotone")
    assert "Since m' = M - M*n/N and n' = N - N*m/M, we have n = n'" in proof("op", "discriminant-biased")


def test_roots_are_compared_by_their_squares():
    told = proof("ochiai", "discriminant-biased")
    assert "f(m, n)^2 - f(m', n')^2 =" in told and "Case" not in told


def test_a_case_that_cannot_arise_is_shown_not_to():
    (verdict,) = check("tp", "f(tp, fp, fn, tn) > 0 if tp*tn > fp*fn")[0].verdicts
    claim, printer = verdict.claim, printer_of(verdict.claim, "confusion")
    blocks = clash(claim.sequent("real").given(equal(m, 0)), Substitution.of(claim), printer, "Then")
    assert re.search(r"Then tp\*tn - fp\*fn = .* <= 0\. But we have", " ".join(text(blocks).split()))


def test_signs_that_agree_with_no_positive_multiple_get_a_case_each():
    report = check("(tp*tn - fp*fn)^2", "confirmation", assume="tp*tn >= fp*fn")
    assert "Case 2" in report.to_text() and "Factor by factor" not in report.to_text() and tried(report)


@pytest.mark.parametrize(
    ("source", "on_faces"),
    [
        ("tp/(sqrt(tp) + sqrt(fp))", True),
        ("log(tp/(tp + fp))", True),
        ("tp/(tp - fp)", False),
        ("sqrt(-tp*fp)", False),
    ],
)
def test_a_segment_is_said_to_avoid_the_gaps_only_if_empty_cells_make_them(source, on_faces):
    assert _has_gaps_on_faces(Measure(source).term, TRUE) is on_faces


def test_a_derivative_replaces_a_difference_that_is_much_longer():
    assert "df/dtp" in proof(WEIGHTED, "increasing-in-m", params="w>0")
    assert "df/d" not in proof("jaccard", "increasing-in-m")


def test_an_entropy_is_told_by_its_shortest_proof():
    near = check("mutual-information", "correlation-consistent", timeout=120)[0].near_miss
    assert len(near.to_text()) < 8000 and tried([near]) > 3


def test_an_argument_is_not_repeated_at_the_images():
    report = check("c1", "null-invariant", timeout=120)
    assert "The same argument at the two images" in " ".join(report.to_text().split()) and tried(report)


def test_a_gist_says_each_idea_once():
    proofs = [check(id, "increasing-in-m")[0].verdicts[0] for id in ("tp - fp", "c1")]
    assert plain(gist(proofs, "confusion")) == "by the signs of factors, in each case"


def test_every_rule_of_the_kernel_can_be_told():
    assert set(derivation.RULES) == {*rules.RULES, "solver"}


def test_facts_on_fishers_test_are_stated():
    assert "hypergeometric probabilities" in proof("hypertail(tp, fp, fn, tn)", "f(tp, fp, fn, tn) <= 1")


def test_a_step_that_rests_on_the_solver_says_so():
    claim = check("jaccard", "increasing-in-m")[0].verdicts[0].claim
    outcome = Verdict(claim, "whole", Theorem(claim.sequent("real"), Step("solver")), "real")
    assert "rests on z3" in text(derivation.derivation(outcome, "naish"))


def test_a_conjunction_is_taken_part_by_part():
    told = proof(
        "tp - fp", "f(tp+1, fp, fn, tn) > f(tp, fp, fn, tn) and f(tp, fp+1, fn, tn) < f(tp, fp, fn, tn)"
    )
    assert "= 1 > 0" in told and "= -1 < 0" in told
