"""The paper's section: what it says once, and that its short cuts are valid."""

import random
import re
from itertools import combinations

import pytest

from stass_sym import check
from stass_sym.kernel.exact import Evaluation
from stass_sym.kernel.terms import substitute, var
from stass_sym.library.maps import MAPS
from stass_sym.library.measure import Measure
from stass_sym.logic.statements import Statement, f
from stass_sym.logic.tables import TO_SECOND, D, P, Q
from stass_sym.render.derivation.place import Fact, Shown
from stass_sym.render.derivation.proof import derivation
from stass_sym.render.document import Display, Math, Paragraph, Proof, Proposition, pieces
from stass_sym.render.paper.implications import _value_at_chance, consequences, premises
from stass_sym.render.paper.parts import with_letters
from stass_sym.render.paper.section import paper
from stass_sym.render.terminal import text

from .referee import links, refereed


def labels(report):
    return [block.label for block in paper(report) if isinstance(block, Proposition)]


def words(report):
    return " ".join(text(paper(report)).split())


def test_every_property_is_mentioned_and_an_implied_one_has_no_proposition():
    report = check("mcc")
    body = report.to_latex().partition("Properties that hold")[2]
    assert all(result.id in body for result in report)
    assert "prop:absolute-uniform-scalable" in labels(report)
    implied = ("uniform-scalable", "decreasing-in-n", "monotone", "weakly-monotone", "correlation-consistent")
    assert set(labels(report)).isdisjoint(f"prop:{id}" for id in implied)


def test_a_shared_argument_is_one_lemma():
    report = check("op")
    assert sum(label.startswith("lem:") for label in labels(report)) == 1
    assert words(report).count("Word for word") == 2 and words(report).count("positive integer") == 1
    assert "Let the cells, s and t be integers." in words(report) and "lexicographic" in words(report)


@pytest.mark.parametrize(
    ("id", "property", "count"), [("op", "general-scalable", 2), ("c1", "general-scalable", 1)]
)
def test_lemmas_and_the_proofs_that_cite_them_are_true_as_printed(id, property, count):
    (verdict,) = check(id, property)[0].verdicts
    proofs = [derivation(verdict, "naish", shown := Shown(in_paper=True))]
    proofs += [[Paragraph(lemma.statement), *lemma.proof] for lemma in shown.lemmas.values()]
    assert len(proofs) == 1 + count
    for tried, faults in (refereed(verdict, proof) for proof in proofs):
        assert tried and not faults


def test_a_fact_on_whole_points_or_under_a_condition_is_cited_only_there():
    (verdict,) = check("op", "discriminant-biased")[0].verdicts
    lemma = verdict.claim._replace(statement=Statement(f(P) > f(Q), (P.m > Q.m,)))
    real = check("op", "increasing-in-m")[0].verdicts[0]
    for fact, cites in ((lemma, True), (lemma._replace(given=P.n > 0), False), (real.claim, False)):
        shown = Shown(in_paper=True)
        shown.facts.append(Fact(fact, False, "the fact"))
        assert ("the fact" in text(derivation(verdict, "naish", shown))) is cites
    (verdict,) = check("ochiai", "increasing-in-m")[0].verdicts
    for is_real in (True, False):
        shown.facts = [Fact(verdict.claim, is_real, "the fact")]
        assert ("the fact" in text(derivation(verdict, "naish", shown))) is is_real


def test_maps_that_agree_where_the_classes_are_equal_share_a_proof():
    report = check("mcc", ["inversion-symmetric", "error-symmetric"])
    assert "if M = N, since the two maps then agree" in words(report)
    for a, b in (("error", "inversion"), ("correlation", "nm")):
        at = Evaluation({P.M: 7, P.N: 7, P.m: 2, P.n: 4})
        assert [*map(at.value, MAPS[a].image), MAPS[a].sign] == [*map(at.value, MAPS[b].image), MAPS[b].sign]


def test_a_refutation_is_a_sentence():
    told = words(check("tp - fp", ["commutative", "general-scalable", "absolute-general-scalable"]))
    assert re.search(
        r"We have f\([\d, ]+\) = -?\d, but the map \(tp, fp, fn, tn\) -> \(tp, fn, fp, tn\) gives f\(", told
    )
    assert "So absolute-general-scalable (scaling each column keeps the value) fails too." in told


@pytest.mark.parametrize(
    ("source", "options", "follows"),
    [
        ("tp - fp", {}, True),
        ("(tp - fp)*(tp + fp)/(tp + fp)", {}, False),  # a gap
        ("tp - fp", {"assume": "tp + fp > 2"}, False),
    ],
)
def test_an_argument_through_other_tables_needs_them_to_count(source, options, follows):
    report = check(source, ["monotone", "support-monotone"], **options)
    assert ("prop:support-monotone" not in labels(report)) is follows


@pytest.mark.parametrize(("factor", "follows"), [("1", True), ("tp/tp", False), ("tp*tn/(tp*tn)", True)])
def test_a_symmetry_serves_only_if_it_keeps_the_gaps(factor, follows):
    report = check(f"(tp + tn)*({factor})", ["inversion-symmetric", "increasing-in-m", "decreasing-in-n"])
    assert ("prop:decreasing-in-n" not in labels(report)) is follows


@pytest.mark.parametrize("id", ["jaccard", "op", "yule-q", "accuracy", "odds-ratio", "lift"])
def test_no_implication_leads_from_proofs_to_a_refutation(id):
    report = check(id, near_misses=False)
    status = {v.claim: v for result in report for v in result.verdicts}
    proved = {claim for claim, verdict in status.items() if verdict.status == "proved"}
    for claim, verdict in status.items():
        if verdict.status == "refuted":
            assert not any(proved.issuperset(claims) for claims, _ in premises(verdict, "naish"))
        else:
            assert all(c in proved for c in consequences(claim) if c in status)
    assert proved


@pytest.mark.parametrize(
    ("source", "follows"),
    [
        ("tp/(tp + fn) - fp/(fp + tn) + 1", True),
        ("(tp/(tp + fn) - fp/(fp + tn) + 2)*(tp + fp)/(tp + fp)", False),  # a gap
    ],
)
def test_a_constant_value_at_chance_and_monotonicity_give_consistency(source, follows):
    report = check(source, ["increasing-in-m", "correlation-consistent"])
    assert report and ("prop:correlation-consistent" not in labels(report)) is follows
    assert ("where D = 0 and f = 1" in words(report)) is follows


def test_a_value_that_varies_at_chance_is_not_taken_for_constant():
    (verdict,) = check("jaccard", "increasing-in-m")[0].verdicts
    assert _value_at_chance(verdict) is None


def test_a_formula_is_displayed_once_and_then_cited():
    source = check("ochiai", ["weakly-monotone", "monotone"]).to_latex()
    assert source.count(r"\partial n") == 1 and source.count(r"\label{eq:ochiai-1}") == 1
    assert r"equation (\ref{eq:ochiai-1}) holds again" in source


def test_a_near_miss_states_its_condition_at_each_point():
    assert "If m*(m' + n') = m'*(m + n), m > 0 and m' > 0, then" in words(check("ochiai", "cover-monotone"))


def test_a_map_that_only_reorders_needs_no_algebra():
    assert "only reorders" in words(check("tp/((tp + fp)*(tp + fn))", "commutative"))
    assert "substitution" not in words(check("(tp + fp)*fn + fp*tp", "commutative"))


def test_a_proof_that_is_left_out_says_so(monkeypatch):
    report = check("c1", "general-scalable")
    assert "full version" not in words(report)
    monkeypatch.setattr("stass_sym.render.paper.section.FOR_PROPERTIES", (10, 10))
    assert "given in the full version" in words(report)
    assert r"\begin{proof}" in report.to_latex(full=True)


def test_letters_keep_the_values_of_formulas():
    long = Measure("tp*tn + 2*fp*fn + 3*tp*fp + 5*fn*tn + tp^2").term
    terms = [D / (P.M * P.N), long / (P.m + P.n), P.M - P.m + 1, (P.M + P.N) * long, P.M + 1]
    terms += [a - substitute(b, TO_SECOND) for a, b in combinations(terms, 2)]
    claim = check("tp", "increasing-in-m")[0].verdicts[0].claim
    terms.append(P.M * P.n - P.N * P.m)
    sentence, (display,) = with_letters(claim, "confusion", [Display(list(map(Math, terms)))])
    rng = random.Random(0)
    at = {v: rng.randint(1, 9) + 10 * (v in P[:2]) for v in (*P, *TO_SECOND.values())}
    for letter, meaning in (links(x) for x in pieces(sentence) if isinstance(x, Math)):
        at[letter] = Evaluation(at).value(meaning)
        at[var(letter.value + "'")] = Evaluation(at | {a: at[b] for a, b in TO_SECOND.items()}).value(meaning)
    assert {"$D", "$M", "$W"} <= {v.value for v in at}
    assert [Evaluation(at).value(*x.parts) for x in display.lines] == list(map(Evaluation(at).value, terms))


@pytest.mark.parametrize("name", ["tan", "greco", "gosgens", "metric"])
def test_sets_of_axioms_make_a_section(name):
    report = check("jaccard", sets=name, timeout=1)
    assert all(result.id in words(report) or result.definition.words in words(report) for result in report)
    assert any(isinstance(block, Proof) for block in paper(report))


def test_a_sum_that_one_proof_repeats_is_named_in_that_proof():
    said = words(check("tp/(tp+fn) - log(1 + fp/(fp+tn))", ["commutative", "discriminant-biased"]))
    assert "Proof. Let G = " in said and "Let W" not in said
    assert "1/tn" not in said and "Case 2: tp*fp = fn*tn. Since tp*fp = fn*tn" in said


def test_a_map_that_negates_a_guard_is_said_to():
    said = words(check("c1", ["absolute-nm-antisymmetric", "discriminant-biased"]))
    assert "D becomes -D." in said and "tp > 0, since tp > 0" not in said


@pytest.mark.parametrize(("id", "is_said"), [("error-symmetric", True), ("commutative", False)])
def test_the_reader_is_warned_of_images_that_are_not_whole(id, is_said):
    assert ("need not be whole" in words(check("f1", id))) is is_said
