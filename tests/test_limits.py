"""Time limits, interruptions and the ways in which the product is started."""

import subprocess
import sys

import psutil
import pytest

from stass_sym import InputError, M, Measure, check, identify, m, n
from stass_sym.certificate import solver
from stass_sym.kernel.rules import Sequent
from stass_sym.kernel.terms import HALF, var
from stass_sym.render.plots.surfaces import plot_contours

x, y = var("x"), var("y")


def claim(goal, *hypotheses, whole=()):
    return Sequent((x, y), frozenset(whole), hypotheses, goal)


def test_the_solver_proves_and_suggests():
    assert solver.ask(claim(x + y >= 2 * (x * y) ** HALF), 30) is True
    point = solver.ask(claim(x**2 >= x), 30)
    assert 0 < point[x] < 1
    assert solver.ask(claim(x**2 >= x, whole=[x]), 30) is True


def test_a_solver_that_hangs_is_killed(monkeypatch):
    monkeypatch.setattr(solver, "PROGRAM", "import time; time.sleep(1000)")
    before = set(psutil.Process().children())
    assert solver.ask(claim(x > y), 0.2) is None
    assert set(psutil.Process().children()) <= before


def test_ctrl_c_leaves_no_process():
    # The solver sends the signal itself, once it has been asked.
    program = "import os, sys, time; sys.stdin.read(); os.kill(os.getppid(), 2); time.sleep(1000)"
    script = f"""
import psutil
from stass_sym.certificate import solver
from stass_sym.kernel.terms import TRUE
solver.PROGRAM = {program!r}
try:
    solver.ask(solver.Sequent((), frozenset(), (), TRUE), 1000)
except KeyboardInterrupt:
    print(psutil.wait_procs(psutil.Process().children(), timeout=60)[1])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_running_out_of_time_is_unknown():
    result = check("c4", ["monotone"], timeout=1e-9)[0]
    assert result.verdict == "unknown"
    assert "stopped at the time limit" in result.tried


def test_a_plain_script_needs_no_guard_and_loads_nothing_heavy(tmp_path):
    script = tmp_path / "plain.py"
    script.write_text(
        "import sys; from stass_sym import check\n"
        "print(check('tp/sqrt((tp+fp)*(tp+fn))')['increasing-in-m'].verdict)\n"
        "print([name for name in ('sympy', 'scipy', 'pandas', 'matplotlib', 'z3') if name in sys.modules])\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path, check=True)
    assert done.stdout.split() == ["proved", "[]"]


def test_a_sympy_expression_is_a_measure():
    assert check(m / (M + n), "monotone").to_dict() == {
        "formula": "m/(M + n)",
        "over": "whole",
        "undefined_where": None,
        "one_class_undefined_where": "M = 0 and n = 0",
        "results": [
            {
                "property": "monotone",
                "verdict": "refuted",
                "holds_if": "m > 0",
                "counterexample": {"M": 1, "N": 1, "points": [[0, 0], [0, 1]]},
            }
        ],
    }


@pytest.mark.parametrize(
    "options", [{"over": "all"}, {"timeout": 0}, {"timeout": "1"}, {"properties": ["monotne"]}]
)
def test_bad_options(options):
    with pytest.raises(InputError):
        check("jaccard", **options)


@pytest.mark.parametrize(
    "formula",
    ["(tp + 2*fp + 3*fn + tn)^1000 - fp", "sqrt(fp + " * 29 + "tp" + ")" * 29],
    ids=["power", "nesting"],
)
def test_a_formula_at_a_limit_has_its_duals(formula):
    f = Measure(formula)
    assert str(dual := f.dual("rotation")).count("tn") > 0
    assert dual.at(tp=0, fp=1, fn=1, tn=0) == -f.at(tp=1, fp=0, fn=0, tn=1)


def test_a_proof_is_told_though_its_hypotheses_are_too_large_to_expand():
    found = identify("(max(tp, tp/(tp + fp)) - max(fn, fn/(fn + tn)))^3", timeout=0.2)
    assert found.to_text().count("QED") >= len(found.matches)


def test_values_past_floats_and_balls_are_still_drawn():
    assert "exp" in plot_contours("exp(" * 9 + "tp" + ")" * 9, 3, 3).get_title()
