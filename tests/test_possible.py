import json
import re
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest

from stass_sym import InputError, Measure, check, define, find, possible, save, verify
from stass_sym.analysis.batch import atlas
from stass_sym.analysis.batch.finding import INDEX
from stass_sym.analysis.possibility.mapping import questions, wanted
from stass_sym.analysis.possibility.question import proof_of_no_gap
from stass_sym.certificate.verification import replay
from stass_sym.engine.budget import Clock
from stass_sym.library.properties import CORE
from tests import brute
from tests.test_latex import compiles, tex

from .running import stass

MAP = Path(__file__).parents[1] / "proofs" / "map.json"
INSIDE = "m + n > 0 and m + n < M + N"
COROLLARY = "absolute-general-scalable absolute-null-invariant monotone"


@cache
def answer(having, lacking="", over="whole", near=None):
    return possible(*having.split(), lacking=lacking.split(), over=over, near=near, timeout=None)


def status(document):
    try:
        return replay(json.dumps(document)).claims[0].status
    except InputError:
        return "rejected"


def is_a_witness(formula, having, lacking=(), largest=4):
    """By brute force."""
    formula = re.sub(r"sign\((.*?)\)", r"(1 if \1 > 0 else -1 if \1 < 0 else 0)", formula)
    f, inside = brute.Formula(formula), [brute.Formula(INSIDE)]
    fails = {
        id: brute.violation(f, id, "whole", inside, largest, 3) is not None for id in (*having, *lacking)
    }
    return not any(map(fails.get, having)) and all(map(fails.get, lacking))


@pytest.mark.parametrize(
    ("having", "lacking"),
    [
        ("monotone general-scalable commutative", ""),
        ("correlation-consistent discriminant-biased", ""),
        ("absolute-shift-invariant cover-monotone support-monotone", ""),  # from a template
        ("shift-invariant commutative correlation-consistent", ""),  # from a dual
        ("monotone", "support-monotone"),  # at M = N = 1, the way between two tables has an empty margin
        ("", "monotone commutative"),
    ],
)
def test_a_witness_has_the_properties_and_verifies(having, lacking):
    found = answer(having, lacking)
    assert found and not found.to_dict()["constant"]
    assert is_a_witness(found.to_dict()["measure"], having.split(), lacking.split())
    assert status(json.loads(found.certificate())) == "confirmed"


def test_a_witness_has_no_gap():
    assert proof_of_no_gap(Measure("precision"), Clock(10))
    assert not proof_of_no_gap(Measure("odds-ratio"), Clock(10))
    assert not proof_of_no_gap(Measure("m/(2*m - 1)"), Clock(10))


def test_a_constant_is_the_last_resort_and_is_said_to_be():
    found = possible("f = 2")
    assert (str(found.measure), found.to_dict()["constant"]) == ("2", True)
    assert "ranks nothing" in " ".join(repr(found).split())


def test_coefficients_are_solved_for():
    found = possible("f(tp + 1, fp, fn, tn) = f + 2", define(lambda f, fp: f(fp=fp + 1) == f - 3))
    assert [found.measure(*x) - found.measure(1, 1, 1, 1) for x in ((2, 1, 1, 1), (1, 2, 1, 1))] == [2, -3]


@pytest.mark.parametrize(
    ("having", "clash"),
    [
        (f"commutative {COROLLARY} uniform-scalable", None),
        (f"{COROLLARY} cover-monotone", {"monotone", "cover-monotone"}),
        ("null-invariant error-symmetric monotone", {"null-invariant", "error-symmetric", "monotone"}),
        ("triangle-inequality confirmation monotone", {"triangle-inequality", "confirmation"}),
        ("tan", {"tan-p3", "tan-o2"}),
    ],
)
def test_an_impossibility_has_the_fewest_properties_and_no_empty_margin(having, clash):
    found = answer(having)
    assert found.verdict == "impossible" and not found
    assert set(found.clash) == clash if clash else len(found.clash) == 3
    assert all(possible(rest) for rest in combinations(found.clash, len(found.clash) - 1))
    assert status(json.loads(found.certificate())) == "confirmed"
    for step in found.to_dict()["argument"][0]["steps"]:
        assert step["property"] in found.clash
        for M, N, m, n in (map(Fraction, table.values()) for table in step["tables"]):
            assert M > 0 and N > 0 and 0 < m + n < M + N


def test_properties_that_clash_only_at_an_empty_margin_are_possible():
    assert possible("f = 0 if tp = 0", "f = 1 if tp + fp = 0")
    assert possible("f = 0 if tp = 0", "f = 1 if fp > 0").verdict == "impossible"


@pytest.mark.parametrize(
    ("having", "lacking", "over"),
    [
        ("confirmation", "correlation-consistent", "whole"),
        ("monotone", "support-monotone", "real"),
        ("monotone uniform-scalable", "support-monotone", "whole"),
        ("strong-monotonicity", "monotone", "whole"),
        ("monotone commutative", "commutative", "integral"),
    ],
)
def test_an_implication_verifies(having, lacking, over):
    found = answer(having, lacking, over)
    assert found.clash[-1] == lacking and f"also has {lacking}" in " ".join(repr(found).split())
    assert status(json.loads(found.certificate())) == "confirmed"


def test_the_argument_names_each_step():
    text = repr(answer(COROLLARY))
    assert all(
        any(line.startswith("(") and id in line for line in text.splitlines()) for id in COROLLARY.split()
    )
    assert "which is absurd" in " ".join(text.split())


@pytest.mark.parametrize(
    ("question", "change"),
    [
        ((COROLLARY,), {"having": ["absolute-general-scalable", "null-invariant", "monotone"]}),
        ((COROLLARY,), {"having": []}),
        ((COROLLARY,), {"arguments": []}),
        ((COROLLARY,), {"arguments": [{"cases": [], "cover": 0}]}),
        ((COROLLARY,), {"arguments": [{"cases": [{"if": 0, "uses": [[-1]], "steps": []}], "cover": 0}]}),
        ((COROLLARY,), {"verdict": "unknown"}),
        ((COROLLARY,), {"note": "true"}),
        (("monotone", "support-monotone", "real"), {"over": "whole"}),
        (("monotone", "support-monotone", "real"), {"lacking": []}),
        (("monotone", "support-monotone", "real"), {"lacking": ["commutative"]}),
        (("monotone", "general-scalable"), {"having": ["monotone", "cover-monotone"]}),
        (("monotone", "general-scalable"), {"having": ["monotone", "general-scalable"], "lacking": []}),
        (("monotone", "general-scalable"), {"results": []}),
        (("monotone", "general-scalable"), {"measure": {"formula": "(m - n)*m/m", "params": []}}),
        (("monotone", "general-scalable"), {"assume": "m > 0"}),
    ],
)
def test_a_forged_answer_is_rejected(question, change):
    document = json.loads(answer(*question).certificate())
    (document if change.keys() & {"over", "assume"} else document["results"][0]).update(change)
    assert status(document) == "rejected"


def test_a_stored_counterexample_at_an_empty_margin_is_rejected():
    document = json.loads(answer("", "monotone").certificate())
    (entry,) = document["results"]
    entry["measure"] = {"formula": "m", "params": []}
    for points, expected in (([[1, 0], [1, 1]], "confirmed"), ([[0, 0], [0, 1]], "rejected")):
        entry["results"][0]["counterexample"] = {"M": 2, "N": 2, "points": points}
        assert status(document) == expected


def test_a_result_on_k_classes_shows_nothing_of_a_witness():
    document = json.loads(answer("", "monotone").certificate())
    document["results"][0]["results"][0]["classes"] = 2
    assert status(document) == "rejected"


def kept_by_brute_force(old, new):
    signs = []
    for M, N in ((a, b) for a in range(1, 12) for b in range(1, 13 - a)):
        points = [(m, n) for m, n in product(range(M + 1), range(N + 1)) if 0 < m + n < M + N]
        values = [(old(M, N, *p), new(M, N, *p)) for p in points]
        signs += [(a > c) - (a < c) == (b > d) - (b < d) for (a, b), (c, d) in combinations(values, 2)]
    return sum(signs) / len(signs), len(signs)


def test_a_repair_says_how_much_of_the_ranking_it_keeps():
    found = answer("absolute-general-scalable", near="jaccard").to_dict()
    assert found["repair"]["changes"] == ["put rates for the counts"]
    assert is_a_witness(found["measure"], ["absolute-general-scalable"])
    kept, pairs = kept_by_brute_force(
        lambda M, N, m, n: Fraction(m, M + n), lambda M, N, m, n: Fraction(m * N, M * (N + n))
    )
    assert (found["repair"]["kept"], found["repair"]["pairs"]) == (pytest.approx(kept), pairs)


def test_other_repairs():
    assert answer("commutative", near="f-beta").repair.changes == ("take beta = 1",)
    own = Measure("3*m - n", name="ochiai")
    assert possible("monotone", near=own).measure == own
    assert answer("monotone cover-monotone", near="jaccard").verdict == "impossible"


def test_the_command(tmp_path):
    file, paper = tmp_path / "a.json", tmp_path / "a.tex"
    result = stass("possible", "Monotone, cover_monotone", "--save", file, "-o", paper, "--json")
    assert json.loads(result.stdout)["clash"] == {"having": ["monotone", "cover-monotone"], "lacking": []}
    assert "\\begin{proof}" in paper.read_text() and stass("verify", "--strict", file).exit_code == 0
    save(answer("monotone", "general-scalable"), file)
    assert verify(file).counts["confirmed"] == 1
    for arguments in (
        [],
        ["monotonic"],
        ["tp > 0"],
        ["monotone", "--timeout", 0],
        ["monotone", "--param", "a>0"],
    ):
        assert stass("possible", *arguments).exit_code == 2


def test_an_unsettled_question_saves_nothing(tmp_path):
    result = stass("possible", "monotone", "--timeout", 1e-9, "--save", tmp_path / "a.json", "--json")
    assert json.loads(result.stdout)["tried"][-1] == "stopped at the time limit"
    assert (result.exit_code, list(tmp_path.iterdir())) == (0, [])


def test_find_points_here_only_when_it_has_no_match():
    text = " ".join(repr(find("monotone", "commutative", lacking="increasing-in-m")).split())
    assert "stass possible monotone commutative --not increasing-in-m" in text
    assert "stass possible" not in repr(find("monotone"))


@tex
def test_answers_compile(tmp_path):
    questions = [
        ("null-invariant error-symmetric monotone",),
        ("monotone correlation-antisymmetric", "correlation-consistent", "real"),
        ("inversion-symmetric nm-antisymmetric", "rotation-antisymmetric"),
        ("monotone", "general-scalable"),
    ]
    for question in questions:
        compiles(answer(*question).to_latex(), tmp_path)


def test_the_map_alone_is_written_and_verifies(tmp_path, monkeypatch):
    names = ["monotone", "weakly-monotone", "cover-monotone", "commutative"]
    monkeypatch.setattr(atlas, "CORE", names)
    assert stass("atlas", tmp_path, "--only", "op", "-j", 1).exit_code == 0
    result = stass("atlas", tmp_path, "--map", "--json")
    assert json.loads(result.stdout)["pairs"] == {"possible": 4, "impossible": 2, "unknown": 0}
    assert '["monotone"] --> n1["weakly-monotone"]' in (tmp_path / "map.md").read_text()
    assert (tmp_path / "certificates/op.json").exists() and stass("verify", tmp_path).exit_code == 0


@cache
def published(verdict):
    entries = json.loads(MAP.read_bytes())["results"]
    return [entry for entry in entries if entry["verdict"] == verdict]


def test_the_published_map_verifies_and_settles_what_it_should():
    assert verify(MAP).counts == {
        "confirmed": len(published("possible") + published("impossible")),
        "not-replayed": 0,
        "rejected": 0,
    }
    yes, no = ([wanted(x["having"], x["lacking"]) for x in published(v)] for v in ("possible", "impossible"))
    assert not any(clash <= verdicts for clash in no for verdicts in yes)
    assert all(any(clash - {one} <= verdicts for verdicts in yes) for clash in no for one in clash)
    for (kind, own), least in zip(questions(CORE).items(), (1, 0.97, 0.95), strict=True):
        settled = sum(any(map(one.issubset, yes)) or any(map(one.issuperset, no)) for one in own)
        assert settled >= least * len(own), kind


def test_no_catalogue_measure_without_gaps_contradicts_the_map():
    index = json.loads(INDEX.read_bytes())
    for id, (initials, _) in index["measures"].items():
        verdicts = dict(zip(index["properties"], initials, strict=True))
        for clash in published("impossible"):
            has_all = all(verdicts[p] in "pv" for p in clash["having"])
            if has_all and all(verdicts[p] == "r" for p in clash["lacking"]):
                measure = Measure(id)
                # The atlas reads properties at empty margins too.
                inside = clash["lacking"] and check(
                    measure, clash["lacking"], assume=INSIDE, near_misses=False
                )
                holds = clash["lacking"] and inside[0].verdict != "refuted"
                assert holds or not proof_of_no_gap(measure, Clock(10)), (
                    id,
                    clash["having"],
                    clash["lacking"],
                )
