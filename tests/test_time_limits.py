"""What `--timeout` bounds, and the line that shows progress. No test here depends on the machine's speed."""

import io
import sys
from threading import Event

import highspy
import numpy as np
import pytest

from stass_sym import InputError, cardinality_weight, identify, progress
from stass_sym.cli import status
from stass_sym.engine.budget import Clock, OutOfTime
from stass_sym.engine.tactics.semidefinite import linear_programme

from .running import stass


def test_no_clock_outlasts_an_overall_one():
    with (outer := Clock(5)).overall():
        assert Clock(100).end == outer.end > Clock(1).end
    assert Clock(100).end > outer.end


def test_a_linear_programme_is_given_the_time_that_is_left(monkeypatch):
    statuses, run = [], highspy.Highs.run

    def watched(solver):
        run(solver)
        statuses.append(solver.getModelStatus().name)

    monkeypatch.setattr(highspy.Highs, "run", watched)
    columns = np.random.default_rng(0).random((60, 40))
    target = columns.sum(axis=0)
    with pytest.raises(OutOfTime), Clock(0).running():
        linear_programme(columns, target, target)
    assert linear_programme(columns, target, target) @ columns == pytest.approx(target)
    assert statuses == ["kTimeLimit", "kOptimal"]


def test_identify_out_of_time_leaves_entries_undecided_and_rules_out_no_match():
    found = identify("4*tp/(2*tp + fp + fn)", timeout=1e-9)
    assert not found.matches
    assert {match.name for match in identify("4*tp/(2*tp + fp + fn)").matches} <= set(found.undecided)


def test_weight_on_one_domain_stops_at_a_limit_that_is_given():
    with pytest.raises(InputError, match="time limit"):
        cardinality_weight("jaccard", 8, 8, timeout=1e-9)
    result = stass("weight", "jaccard", "ochiai", "--timeout", "1e-9")
    assert result.exit_code == 2 and "time limit" in result.stderr


def test_the_status_line_counts_the_stage_under_way_and_is_then_cleared(monkeypatch):
    drawn = Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "1 of 3 measures done" in text:
                drawn.set()
            return super().write(text)

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(status, "DELAY", 0)
    line = status.StatusLine()
    assert [drawn.wait(60) for name in progress.counted("abc", "measures") if name == "b"] == [True]
    line.end()
    assert all(stage.total != 3 for stage in progress.stages)
    assert not terminal.getvalue().rstrip("\r").rsplit("\r")[-1].strip()
