"""Each classical inequality proves statements of its kind, in proofs that print and replay."""

import numpy as np
import pytest

from stass_sym import check, prove, save, verify
from stass_sym.engine import decide
from stass_sym.engine.tactics.polynomials import polynomial
from stass_sym.engine.tactics.semidefinite import interior_point
from stass_sym.engine.tactics.sums_of_squares import sum_of_squares
from stass_sym.kernel.normal import rational_form
from stass_sym.kernel.signs import context
from stass_sym.kernel.terms import var

TOTAL = "(tp+fp+fn+tn)"


def entropy(*parts):
    return f"(log{TOTAL} - ({' + '.join(f'xlogy({p}, {p})' for p in parts)})/{TOTAL})"


ROWS, COLUMNS, JOINT = entropy("tp+fn", "fp+tn"), entropy("tp+fp", "fn+tn"), entropy("tp", "fp", "fn", "tn")
WHERE = {
    "size": TOTAL,
    "rows": ROWS,
    "columns": COLUMNS,
    "joint": JOINT,
    "info": f"{ROWS} + {COLUMNS} - {JOINT}",
    "share": "(fp+fn)/sqrt((tp+fp)*(fn+tn))",
    "spread": "sqrt(tp*fn) + sqrt(fp*tn)",
}
PHI = "(tp*tn - fp*fn)/sqrt((tp+fn)*(fp+tn)*(tp+fp)*(fn+tn))"
STATEMENTS = {
    "gibbs": "joint <= rows + columns",
    "the log of a number": "joint <= log(4)",
    "empty margins": "rows <= joint",
    "strict": "info > 0 if tp*tn != fp*fn",
    "hellinger": "log(2) - rows >= -2*log((sqrt(tp+fn) + sqrt(fp+tn))/sqrt(2*size))",
    "pinsker": "log(2) - rows >= (tp+fn-fp-tn)^2/(2*size^2)",
    "log-sum": "size(A+B)*rows(A+B) >= size(A)*rows(A) + size(B)*rows(B)",
    "tables of one size": "2*rows(A+B) >= rows(A) + rows(B) if size(A) == size(B)",
    "order of entropies": "sqrt(rows*columns) <= joint",
    "mediant": "share(A+B) <= max(share(A), share(B))",
    "term by term": "spread(A+3*B) >= spread(A) + 3*spread(B)",
    "geometric mean": "3*(tp*fp*fn/((tp+fp)*(fp+fn)*(fn+tp)))^(1/3) <= tp/(tp+fp) + fp/(fp+fn) + fn/(fn+tp)",
    "squares": "(tp^2 + fp^2 + fn^2)^2 >= 3*(tp^3*fp + fp^3*fn + fn^3*tp)",
}


@pytest.fixture(autouse=True)
def no_other_proof(monkeypatch):
    """Leave out the other searches, which take long to give up."""
    (classical,) = (method for method in decide.FULL if method.name == "classical inequalities")
    monkeypatch.setattr(
        "stass_sym.engine.examiner.run", lambda work, _: decide.run(work, (decide.SMALL, classical))
    )


def assert_prints_and_replays(result, path):
    assert (result.verdict, result.checked_by) == ("proved", "kernel")
    assert "QED" in result.to_text()
    assert r"\end{proof}" in result.to_latex()
    save(result, path / "claim.json")
    assert verify(path).counts == {"confirmed": 1, "not-replayed": 0, "rejected": 0}


@pytest.mark.parametrize("method", STATEMENTS)
def test_statements(method, tmp_path):
    where = {name: formula for name, formula in WHERE.items() if name in STATEMENTS[method]}
    assert_prints_and_replays(prove(STATEMENTS[method], where, timeout=600, near_misses=False), tmp_path)


@pytest.mark.parametrize("distance", [f"sqrt((1 - {PHI})/2)", "acos(tp/sqrt((tp+fp)*(tp+fn)))"])
def test_angles_and_chords(distance, tmp_path):
    (result,) = check(distance, "triangle-inequality", timeout=600, near_misses=False)
    assert_prints_and_replays(result, tmp_path)


def expanded(term):
    return polynomial(term).term(polynomial(term).value)


def test_a_tight_sum_of_long_squares_is_exact():
    x, y, z = variables = tuple(map(var, "xyz"))
    factor = expanded(x * (x + 2 * y - 3 * z) ** 2 + y * (x - y - z) ** 2)
    writing = sum_of_squares(factor, 1)
    assert rational_form(writing - factor).number == 0
    assert context(variables, ()).weak_sign(writing) == 1


def test_a_polynomial_that_changes_sign_has_no_squares():
    x, y = map(var, "xy")
    assert sum_of_squares(expanded(1000 * (x - y) ** 2 - x * y), 1) is None


def test_the_solver_finds_a_singular_solution():
    equations = np.array([[[1, 0], [0, 0]], [[0, 0], [0, 1]], [[0, 1], [1, 0]]], dtype=float)
    (found,) = interior_point([equations], np.array([1.0, 4.0, -4.0]), lambda: None)
    assert np.allclose(found, [[1, -2], [-2, 4]])
