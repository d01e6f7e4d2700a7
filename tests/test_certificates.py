import json
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stass_sym import InputError, Measure, check
from stass_sym.analysis.saving import certificate, save
from stass_sym.certificate.packing import _arguments
from stass_sym.certificate.verification import replay, verify
from stass_sym.kernel.rules import RULES
from stass_sym.library.properties import CORE

from . import brute
from .running import stass

JACCARD, OP = "tp/(tp + fp + fn)", "m - n/(N + 1)"
FORMULAS = (JACCARD, OP, "m/sqrt(M*(m + n))", "fp + fn", "m/M - n/N")


@cache
def saved(formula, *properties, **options):
    return certificate(check(formula, properties, **options))


def edited(text, id, **changes):
    document = json.loads(text)
    document["results"] = [r | changes for r in document["results"] if r["property"] == id]
    return document


def statuses(document):
    return [claim.status for claim in replay(json.dumps(document)).claims]


@pytest.mark.parametrize("formula", FORMULAS)
def test_every_claim_is_confirmed(formula):
    claims = replay(saved(formula)).claims
    assert {claim.property for claim in claims} == set(CORE)
    assert {claim.status for claim in claims} == {"confirmed"}


@pytest.mark.parametrize(
    ("formula", "id", "options", "claims"),
    [
        (JACCARD, "monotone", {}, ["refuted", "holds if tp > 0"]),
        ("fp + fn", "monotone", {}, ["refuted", "negation: proved on real points"]),
        (OP, "general-scalable", {}, ["proved on whole points"]),
        (OP, "general-scalable", {"over": "real", "near_misses": False}, ["refuted"]),
        (JACCARD, "monotone", {"assume": "tp > 0, M >= N"}, ["proved on real points"]),
        (JACCARD, "monotone", {"assume": "fn > 0 or fp > 2"}, ["refuted", "holds if tp > 0"]),
        (JACCARD, "monotone", {"assume": "tp = 1, fp = 1"}, ["proved vacuously on real points"]),
        ("tp/(tp + fp)", "weakly-monotone", {"undefined": 0}, ["proved on real points"]),
        ("tp - w*fp", "monotone", {"params": "w > 0"}, ["proved on real points"]),
        ("tp - w*fp", "monotone", {"params": "w >= 0"}, ["refuted"]),
        ("tp - fn", "f(tp+1, fp, fn-1, tn) > f(tp, fp, fn, tn)", {}, ["proved on real points"]),
    ],
)
def test_each_kind_of_claim(formula, id, options, claims):
    found = replay(saved(formula, id, **options)).claims
    assert [(c.claim, c.status) for c in found] == [(claim, "confirmed") for claim in claims]


def test_axioms():
    assert {c.status for c in replay(saved(JACCARD, sets="tan")).claims} == {"confirmed"}


def test_a_property_that_only_borrows_an_id_is_not_saved():
    with pytest.raises(InputError, match="cannot be saved"):
        certificate(check(JACCARD, CORE["weakly-monotone"]._replace(id="monotone")))


def test_each_argument_of_each_rule_has_a_sort():
    assert _arguments("let") == "xxxc"
    assert _arguments("lemma") == "[X_][C_]c[X_]*"
    for rule in RULES.values():
        assert set(rule.__annotations__.values()) <= {"Sequent", "Term", "Terms", "list[Sequent]"}


@pytest.mark.parametrize(
    ("formula", "id", "changes"),
    [
        (OP, "general-scalable", {"scope": "real"}),
        (OP, "monotone", {"vacuous": True}),
        (OP, "monotone", {"checked_by": "z3"}),
        (OP, "monotone", {"proofs": []}),
        (JACCARD, "weakly-monotone", {"property": "monotone"}),
        (JACCARD, "monotone", {"holds_if": "fp > 0"}),
        (JACCARD, "monotone", {"holds_if": "tp >= 0"}),
        (JACCARD, "monotone", {"counterexample": {"M": 1, "N": 1, "points": [[1, 0], [1, 1]]}}),
        (JACCARD, "monotone", {"counterexample": {"M": 1, "N": 1, "points": [[0, 0], [0, "1/2"]]}}),
        (JACCARD, "monotone", {"counterexample": {"M": 1, "N": 1, "points": [[0, 0], [0, 2]]}}),
        (JACCARD, "monotone", {"counterexample": {"M": 1, "N": 1, "points": [[0, 0], [0, 1]], "s": 2}}),
    ],
)
def test_what_a_reader_sees_is_what_is_checked(formula, id, changes):
    assert statuses(edited(saved(formula), id, **changes)).count("rejected") == 1


def test_wider_points_and_dropped_assumptions_are_rejected():
    assert statuses(edited(saved(OP), "general-scalable") | {"over": "real"}) == ["rejected"]
    assert statuses(json.loads(saved(JACCARD, "monotone", assume="tp > 0")) | {"assume": None}) == [
        "rejected"
    ]
    family = json.loads(saved("tp - w*fp", "monotone", params="w > 0"))
    family["measure"]["params"] = ["w >= 0"]
    assert statuses(family) == ["rejected"]


def test_the_solver_is_never_confirmed(tmp_path):
    proofs = [{"scope": "real", "step": 0}]
    solver = {"steps": [["solver", [], []]]}
    false = edited(saved(OP), "general-scalable", proofs=proofs, checked_by="z3") | solver
    assert statuses(false) == ["rejected"]  # it holds on whole points only
    document = edited(saved(OP), "increasing-in-m", proofs=proofs) | solver
    assert statuses(document) == ["rejected"]
    document["results"][0]["checked_by"] = "z3"
    assert statuses(document) == ["not-replayed"]
    (path := tmp_path / "z3.json").write_text(json.dumps(document))
    assert (stass("verify", path).exit_code, stass("verify", "--strict", path).exit_code) == (0, 1)


def refuted_as_terms(name, measures):
    """That the parameter of this name is positive, refuted at -1."""
    claim = {"space": ["tables", "A"], "conclusion": 2, "hypotheses": [], "measures": measures}
    claim |= dict.fromkeys(("condition", "ranges", "given"), 3)
    at = {"tables": {"A": dict.fromkeys(("tp", "fp", "fn", "tn"), 1)}, "parameters": {name: -1}}
    result = {"claims": [claim], "verdict": "refuted", "counterexample": at}
    terms = [["var", f"${name}"], ["num", "0"], [">=", 0, 1], ["and"]]
    document = {"format": "stass-certificate", "version": 2, "over": "whole", "steps": []}
    return replay(json.dumps(document | {"terms": terms, "results": [result]})).claims[0]


@pytest.mark.parametrize(("name", "shown"), [("tp", "$tp"), ("pi", "$pi"), ("1", "$1"), ("TPR", "TPR")])
def test_a_parameter_cannot_pass_for_something_else(name, shown):
    assert refuted_as_terms(name, {})[:3] == (
        f"{shown} >= 0, {shown} being a parameter",
        "refuted",
        "confirmed",
    )


def test_a_name_cannot_add_words_to_a_claim():
    with pytest.raises(InputError, match="not one word"):
        refuted_as_terms("w", {"if w": 1})


def test_a_sum_in_a_subscript_proves_nothing():
    """Its summand is 1/0. Were the count to inherit that gap, `add_up` would give 0 != 0."""
    document = json.loads(saved("macro(recall)", "cell-monotone"))
    document["measure"] = Measure("C[1,2]").to_dict()
    document["terms"] = [
        *(["num", "1"], ["num", "0"], ["div", 0, 1], ["and"], ["var", "#1"], ["var", "#2"], ["var", "C"]),
        *(
            ["sum", 2, 3, 4],
            ["row", 6, 7],
            ["sum", 7, 3, 5],
            ["mul", 8, 9],
            ["==", 10, 10],
            ["!=", 1, 1],
            ["or"],
        ),
    ]
    document["steps"] = [["evident", [], []]]
    lines = [["add_up", 0, 11, [], [], None], ["deduce", 0, 13, [12], [], 0]]
    document["results"][0] |= {"vacuous": True, "proofs": [{"lines": lines}] * 2}
    assert statuses(document) == ["rejected"]


def assert_true_if_confirmed(document):
    try:
        claims = replay(json.dumps(document)).claims
    except InputError:
        return
    if all(claim.status == "confirmed" for claim in claims):
        assert not brute.faults(document["measure"]["formula"], document)


@settings(max_examples=150)
@given(*[st.sampled_from(FORMULAS), st.sampled_from(list(CORE))] * 2)
def test_a_certificate_of_another_claim(formula, id, other_formula, other_id):
    assert_true_if_confirmed(edited(saved(formula), id, property=other_id))
    assert_true_if_confirmed(edited(saved(formula), id) | {"measure": Measure(other_formula).to_dict()})


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


JUNK = (None, True, -1, 0, 1, 2, 5, 1.5, 10**30, "", "1/0", "real", "hold", "<", "add", "f", [], [0], {})


@settings(max_examples=300)
@given(st.sampled_from(FORMULAS), st.sampled_from(FORMULAS), st.randoms(use_true_random=True))
def test_corruption_neither_crashes_nor_proves_a_falsehood(formula, other, rng):
    document = json.loads(saved(formula, "monotone"))
    document["measure"] = Measure(rng.choice((formula, other))).to_dict()
    for _ in range(rng.randint(1, 2)):
        part = document[rng.choice(("results", "terms", "steps"))]
        holder, key = rng.choice(list(places(part)) or [(document, "over")])
        holder[key] = json.loads(json.dumps(rng.choice(JUNK)))
    assert_true_if_confirmed(document)


def with_terms(*rows):
    return lambda document: json.dumps(document | {"terms": [["var", "m"], *rows]})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda d: "", "not valid JSON"),
        (lambda d: json.dumps(d)[:-40], "cut short"),
        (lambda d: "[" * 100_000, "not valid JSON"),
        (lambda d: " " * (20 * 10**6 + 1), "limit of 20 MB"),
        (lambda d: "[1]", "not a certificate"),
        (lambda d: json.dumps(d | {"version": 3}), "version 3"),
        (lambda d: json.dumps(d | {"formula": "m"}), "unexpected key 'formula'"),
        (lambda d: json.dumps(d | {"results": []}), "no results"),
        (lambda d: '{"over": "real", ' + json.dumps(d)[1:], "same key twice"),
        (lambda d: json.dumps(d | {"steps": [["have", [0], []]], "terms": [["pi"]]}), "well-formed step"),
        (with_terms(["f", 0, 0, 0, 0]), "well-formed term"),
        (with_terms(["div", 0]), "well-formed term"),
        (with_terms(["<", 0, 0], ["neg", 1]), "well-formed term"),
        (with_terms(["and", 0]), "well-formed term"),
        (with_terms(["var", "a b"]), "well-formed term"),
        (with_terms(["neg", 1]), "earlier row"),
        (with_terms(["num", "1e999999999"]), "not an integer or a fraction"),
        (with_terms(*(["neg", i] for i in range(300))), "past the limit"),
        (with_terms(*(["mul", i, i] for i in range(60))), "past the limit"),
    ],
)
def test_bad_files_are_refused(tmp_path, spoil, message):
    (path := tmp_path / "bad.json").write_text(spoil(json.loads(saved(JACCARD))))
    result = stass("verify", path)
    assert result.exit_code == 2
    assert message in result.output
    assert "bad.json" in result.output


def test_the_command(tmp_path):
    assert "no certificate" in stass("verify", tmp_path).output
    save(check(JACCARD, "monotone"), tmp_path / "good.json")
    result = stass("verify", tmp_path)
    assert result.exit_code == 0
    assert "confirmed  monotone  holds if tp > 0" in result.output
    (tmp_path / "wrong.json").write_text(json.dumps(edited(saved(OP), "general-scalable", scope="real")))
    result = stass("verify", tmp_path, "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["counts"] == {"confirmed": 2, "not-replayed": 0, "rejected": 1}
    assert not verify(tmp_path)


def test_verifying_loads_no_search_and_no_solver(tmp_path):
    (path := tmp_path / "ochiai.json").write_text(saved(FORMULAS[2]))
    command = [sys.executable, "-X", "importtime", "-m", "stass_sym", "verify", path]
    loaded = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    }
    assert "stass_sym.kernel.rules" in loaded
    assert not loaded & {"z3", "numpy", "sympy", "stass_sym.engine.tactics.search", "stass_sym.engine.decide"}
