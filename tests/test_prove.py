import json
from pathlib import Path

import pytest

from stass_sym import InputError, check, prove, save, verify
from stass_sym.analysis.saving import certificate
from stass_sym.certificate.verification import replay
from stass_sym.engine.verdict import Verdict
from stass_sym.kernel.rules import Rejected, Step
from stass_sym.kernel.theorems import Theorem

from .benchmarks.theorems import rows, settle
from .random_statements import Reference, statement
from .running import stass

DATA = Path(__file__).parent / "data"
SIMPSON = "odds_ratio(A+B) >= 1 if odds_ratio(A) > 1 and odds_ratio(B) > 1"


def statuses(text):
    return [claim.status for claim in replay(text).claims]


@pytest.mark.parametrize("name", ["theorems", "distances"])
def test_each_false_row_is_refuted(name):
    for row in rows(DATA / f"{name}.jsonl"):
        assert row["truth"] or settle(row, timeout=60).verdict == "refuted", row


@pytest.mark.parametrize(
    "text",
    [
        "abs(kappa) <= abs(mcc)",
        "jaccard <= f1 <= ochiai",
        "mcc^2 = informedness*markedness",
        "TPR > 0.8 if mcc > 0.9",
        "min(f1(A), f1(B)) <= f1(A+B)",
        "jaccard(A) < jaccard(B) iff f1(A) < f1(B)",
        "precision(A+B+C) <= max(precision(A), precision(B), precision(C))",
        "f1(tp+1, fp, fn, tn) >= f1",
        "A.tp + B.fn >= 0",
    ],
)
def test_a_true_statement_has_a_proof_that_is_shown_and_replayed(text):
    result = prove(text)
    assert (result.verdict, result.checked_by) == ("proved", "kernel")
    assert statuses(certificate(result)) == ["confirmed"]
    assert "QED" in result.to_text() and r"\begin{proof}" in result.to_latex()
    assert "proved" in result._repr_html_()


def test_simpsons_paradox_is_the_smallest():
    found = prove(SIMPSON).to_dict()
    assert (found["statement"], found["verdict"], found["counterexample"]["parameters"]) == (
        SIMPSON,
        "refuted",
        {},
    )
    a, b = (list(table.values()) for table in found["counterexample"]["tables"].values())
    pooled = [x + y for x, y in zip(a, b, strict=True)]
    assert [tp * tn > fp * fn > 0 for tp, fp, fn, tn in (a, b)] == [True, True]
    assert pooled[0] * pooled[3] < pooled[1] * pooled[2]
    assert sum(pooled) == 19


def test_one_class_tables_count():
    result = prove("tp + fn > 0")
    assert result.counterexample.size == 1
    assert not prove("accuracy(A) = 1 if A.tp + A.fn = 0")
    assert prove("tp + fp + fn + tn >= 1").scope == "whole"
    assert prove("tp + fp + fn + tn >= 1", over="real").verdict == "refuted"


def test_an_undefined_value_leaves_no_instance():
    assert prove("fp > 0 and tp/fp >= 0")
    assert prove("tp/fp < 0 if fp = 0").vacuous


def test_a_near_miss_names_each_table():
    assert prove("f1(A+B) > 0").holds_if == "A.tp > 0 and B.tp > 0"


def test_an_assumption_binds_every_table():
    assert not prove("f1(tp, fp+1, fn, tn) < f1")
    result = prove("f1(tp, fp+1, fn, tn) < f1", assume="tp > 0")
    assert result
    document = json.loads(certificate(result))
    assert statuses(json.dumps(document)) == ["confirmed"]
    assert statuses(json.dumps(document | {"assume": None})) == ["rejected"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("g <= f1", "g >= f1"), ("g <= f1", "g < f1"), ("w*(fp", "0.1*w*(fp"), (">= 1", ">= 0")],
)
def test_an_altered_statement_is_rejected(old, new):
    text = certificate(prove("g <= f1", {"g": "tp/(tp + w*(fp + fn))"}, "w >= 1"))
    assert statuses(text) == ["confirmed"] and old in text
    assert statuses(text.replace(old, new)) == ["rejected"]


@pytest.mark.parametrize("index", range(40))
def test_random_statements_against_the_brute_force(index):
    text, where = statement("tests", index)
    try:
        result = prove(text, where, timeout=1)
    except InputError as error:
        assert "defined nowhere" in str(error)
        return
    assert list(Reference(text, where).faults(result.to_dict())) == []
    assert "rejected" not in statuses(certificate(result))


def test_the_brute_force_sees_a_wrong_verdict():
    reference = Reference("u(A+B) <= u(A)", {"u": "tp/(tp + fp)"})
    tables = {name: {"tp": 1, "fp": 1, "fn": 0, "tn": 0} for name in "AB"}
    assert list(reference.faults({"verdict": "proved", "scope": "whole"}))
    assert list(reference.faults({"verdict": "refuted", "counterexample": {"tables": tables}}))


def test_only_the_kernel_makes_a_theorem():
    true, false = (prove(text).verdicts[0] for text in ("jaccard <= f1", "f1 <= jaccard"))
    with pytest.raises(Rejected):
        Theorem(false.claim.sequent("real"), Step("evident"))
    with pytest.raises(AttributeError):
        true.theorem.sequent = false.claim.sequent("real")
    with pytest.raises(ValueError, match="another claim"):
        Verdict(false.claim, "whole", true.theorem, "real")


def test_any_claim_can_be_saved_and_is_printed_in_full(tmp_path):
    save(check("tp/(tp + fp + fn)", "weakly-monotone", assume="tn > 0")[0], path := tmp_path / "claim.json")
    (claim,) = verify(path).files[0].claims
    assert claim.status == "confirmed"
    for part in (
        "f(tp, fp, fn, tn) >= f(tp', fp', fn', tn')",
        "f = tp/(tp + fp + fn)",
        "among tables with tn > 0",
    ):
        assert part in claim.property
    assert statuses(path.read_text().replace('[">=",', '[">",')) == ["rejected"]


def test_the_command(tmp_path):
    saved, typeset = tmp_path / "proof.json", tmp_path / "proof.tex"
    result = stass(
        "prove", "g <= f1", "--where", "g=jaccard", "--save", saved, "-o", typeset, "--require", "--json"
    )
    assert (result.exit_code, json.loads(result.output)["where"]["g"]) == (0, "tp/(tp + fp + fn)")
    assert stass("verify", "--strict", saved).exit_code == 0
    assert r"\begin{proof}" in typeset.read_text()
    assert [stass("prove", "f1 <= jaccard", *flag).exit_code for flag in ([], ["--require"])] == [0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jacard <= f1", "jaccard"),
        ("A + 1 > 0", "table"),
        ("f1(A) <= f1(E)", "A, B"),
        ("f1", "ompar"),
        ("f1(A) < f1(B) + mcc", "mcc"),
    ],
)
def test_a_bad_statement_gets_a_pointed_message(text, message):
    result = stass("prove", text)
    assert result.exit_code == 2 and message in result.output


@pytest.mark.parametrize(
    ("statement", "vacuous"),
    [("f1 > 1 iff mcc > 1", False), ("f1 <= 1 iff mcc <= 1", False), ("f1 > 0 iff mcc > 0 if tp < 0", True)],
)
def test_iff_is_vacuous_only_if_no_table_meets_its_condition(statement, vacuous):
    result = prove(statement)
    assert (result.verdict, result.vacuous) == ("proved", vacuous)


def test_a_proof_has_no_sentence_that_is_a_bare_term_or_says_nothing():
    text = " ".join(prove("jaccard(A) < jaccard(B) iff f1(A) < f1(B)").to_text().split())
    assert "Hence f1(A) - f1(B) < 0." in text
    assert "f1(B), which is" not in text
    assert "2*tp/(2*tp + fp + fn) = 2*tp/(2*tp + fp + fn)" not in text
    assert "At every table, 2*tp/(2*tp + fp + fn)." not in text


def test_a_bound_too_large_for_a_float_is_not_a_crash_or_a_proof():
    assert prove("sqrt(tp) < 10^200", timeout=3).verdict != "proved"
