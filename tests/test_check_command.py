"""`stass check` and `stass properties`, as a user meets them."""

import json
import re
import subprocess
import sys

import pytest

from stass_sym import check
from stass_sym.engine.budget import Clock
from stass_sym.engine.results import Result
from stass_sym.engine.verdict import Verdict
from stass_sym.library.axioms import NAMED
from stass_sym.library.properties import CORE

from .running import flat, printed


def test_the_reading_is_echoed_in_cells():
    assert "tp/(tp + fp + fn)" in printed("check", "a/(a+b+c)", "-p", "commutative")


def test_a_counterexample_has_its_tables_values_and_near_miss():
    assert "f(0,0,1,1) = f(0,1,1,0) = 0; holds if tp > 0" in printed(
        "check", "tp/(tp+fp+fn)", "-p", "monotone"
    )


def test_values_that_differ_are_not_rounded_alike():
    line = str(check("sqrt(2 + tn/10^9)", "absolute-null-invariant", near_misses=False)[0])
    first, second = re.findall(r"= (1\.4\d+)", line)
    assert first != second


def test_a_parameter_called_k_is_kept_apart_from_the_propertys_k():
    told = str(check("tp/(1 + k*tn)", "null-invariant", params="k>=3", near_misses=False))
    assert "k=3" in told and "k_0=1" in told


def test_a_distance_is_told_that_its_negation_is_monotone():
    assert "-f is monotone" in flat(printed("check", "(fp+fn)/T", "-p", "monotone"))


def test_narrow_scope_and_vacuity_are_shown():
    assert "whole tables only" in flat(str(check("op", "uniform-scalable")))
    assert "vacuous" in str(check("sqrt(-tp)", "increasing-in-m"))


def test_unknown_gives_its_range_and_no_proof():
    proved = check("jaccard", "commutative")[0]
    outcome = Verdict(proved.verdicts[0].claim, "whole", checked=12, tried=["z3"])
    result = Result(proved.measures, proved.definition, (outcome,))
    assert "unknown  no counterexample with M + N <= 12" in str(result)
    for shown in (result.to_text(), result.to_latex(), result._repr_html_()):
        assert "neither proved nor refuted" in shown and "roof" not in shown


def test_json_and_require():
    found = json.loads(printed("check", "jaccard", "-p", "monotone", "--json", "--require", status=1))
    assert found["results"][0]["holds_if"] == "m > 0"
    printed("check", "jaccard", "-p", "monotone", "--assume", "tp>0, fp>=0", "--assume", "fn>0", "--require")


def test_a_convention_names_the_verdicts_that_it_changes():
    args = ["check", "tp/(tp+fp)", "-p", "weakly-monotone", "-p", "commutative", "--undefined", "1/2"]
    assert "changes no verdict" in printed(*args)
    args[-1] = "2"
    assert "turns proved into refuted for weakly-monotone" in flat(printed(*args))
    changes = json.loads(printed(*args, "--json"))["convention"]["changes"]
    assert changes == [{"property": "weakly-monotone", "without": "proved", "with": "refuted"}]


def test_saved_certificates_verify(tmp_path):
    printed("check", "tp/(tp+2*fp)", "--set", "eells-fitelson", "--save", str(tmp_path / "mine.json"))
    assert "confirmed" in printed("verify", "--strict", str(tmp_path / "mine.json"))


@pytest.mark.parametrize("args", [["tp/(fp"], ["jaccard", "-p", "monotonne"], ["jaccard", "--set", "tam"]])
def test_bad_input_exits_with_2(args):
    assert "Error" in printed("check", *args, status=2)


def test_every_property_is_explained():
    assert all(id in printed("properties") for id in CORE)
    explained = json.loads(printed("properties", *NAMED, "--json"))["properties"]
    assert [one["id"] for one in explained] == list(NAMED) and all(one["statements"] for one in explained)
    told = flat(printed("properties", "nm-antisymmetric", "--notation", "naish"))
    assert "h(m, n) = -f(n, m; N, M)" in told


def test_a_cold_check_loads_nothing_heavy():
    script = (
        "import sys; from stass_sym.cli import main; main(['check', 'tp/(tp+3*fp)'], standalone_mode=False)"
    )
    run = subprocess.run(
        [sys.executable, "-c", f"{script}; print(*sys.modules)"], capture_output=True, text=True
    )
    loaded = set(run.stdout.splitlines()[-1].split())
    assert "flint" in loaded
    assert not loaded & {
        "sympy",
        "scipy",
        "pandas",
        "matplotlib",
        "z3",
        "tabulate",
        "math_core",
        "stass_sym.render.derivation.proof",
    }


def test_ctrl_c_during_a_search_ends_cleanly(monkeypatch):
    def interrupted(clock):
        raise KeyboardInterrupt

    monkeypatch.setattr(Clock, "tick", interrupted)
    assert printed("check", "tp/(tp + 5*fp)", status=1).strip() == "Aborted!"
