"""Counterexamples with no empty cell and no tie, and what is said where there is none."""

import pytest

from stass_sym import Measure, check
from stass_sym.engine import budget
from stass_sym.engine.refute.shrinking import shrink
from stass_sym.kernel.terms import M, N, m, n
from stass_sym.logic.claims import Claim
from stass_sym.logic.statements import Statement
from stass_sym.logic.statements import f as call
from stass_sym.logic.tables import P
from stass_sym.render.terminal import plain
from stass_sym.render.verdicts import reason


def line(measure, id, **options):
    return plain(reason(check(measure, id, **options)[0]))


@pytest.mark.parametrize("formula", ["ochiai", "kappa", "(tp*tn - fp*fn)/(tp*tn + 2*fp*fn + tp)"])
def test_each_breaks_the_property_with_no_empty_cell_and_no_tie(formula):
    f, found = Measure(formula), [r for r in check(formula) if r.convincing]
    assert len(found) > 10
    for result in found:
        instance, statement = result.convincing, result.convincing.claim.statement
        assert instance.claim.fails_at(instance.assignment, "whole")
        assert instance.size >= result.counterexample.size
        assert all(0 < m < M and 0 < n < N for M, N, m, n in instance.tables)
        if statement.has_two_points:
            tables = (map(instance.value, call.args) for call in statement.calls)
            values = [f.at(**dict(zip("MNmn", table, strict=True))) for table in tables]
            assert all(a != b for a, b in zip(values[::2], values[1::2], strict=True))


def test_it_meets_the_assumption():
    found = check("jaccard", "inversion-symmetric", assume="tp > 1")[0].convincing
    assert all(m > 1 for _, _, m, _ in found.tables)


def test_a_narrow_failure_is_named_when_it_is_proved():
    assert line("tp/(tp + fp + fn)", "monotone").endswith("holds if tp > 0; fails only at empty cells")
    assert line("tp/(tp + fn)", "monotone").endswith("fails only by ties")
    assert check("recall", "monotone")[0].convincing is None


def test_a_reversal_that_the_light_search_misses_is_not_denied():
    assert "only" not in line("tp + (1 if fp = 123457 and tn = 7654321 else 0)", "decreasing-in-n", timeout=2)


def test_values_after_a_reversing_map_are_those_of_f():
    assert line("jaccard", "nm-antisymmetric") == "(1,1,2,2) vs (2,2,1,1): 1/4 < 2/5 stays 1/4 < 2/5"
    assert line("jaccard-distance", "tan-p3").startswith("-f(0,0,1,1) = -f(0,1,1,0) = -1")


def test_later_searches_share_what_is_left_of_the_time(monkeypatch):
    now = [0]
    monkeypatch.setattr(budget, "monotonic", lambda: now[0])

    def search(clock):
        now[0] += 3
        return clock.left

    spare = budget.Allowance(10)
    assert spare.spend(search) == 7
    now[0] += 100
    assert spare.spend(search) == 4


def test_a_counterexample_past_the_range_of_floats_is_shrunk():
    claim = Claim(Statement(call(P) < 10**400), (m,))
    start = {M: 10**420, N: 10**410, m: 10**415, n: 7}
    found = shrink(claim, start, "whole", budget.Clock(600))
    assert found[M] == found[m] == 10**400 and found[N] <= 10
