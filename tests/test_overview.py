"""The report on the core properties: its summary, its groups and its colours."""

import json
import re
from dataclasses import replace

import click
import pytest
from click.testing import CliRunner

from stass_sym import check, compare
from stass_sym.analysis import summary
from stass_sym.cli import TASKS, main
from stass_sym.cli.checking import show
from stass_sym.engine.verdict import Verdict
from stass_sym.library.implications import IMPLIES, implies
from stass_sym.library.properties import CORE
from stass_sym.render.overview import GROUPS, folded
from stass_sym.render.phrases import percent
from stass_sym.render.terminal import text


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    monkeypatch.setattr(summary, "SECONDS", 10)


@pytest.fixture(scope="module")
def report():
    return check("tp/sqrt((tp+fp)*(tp+fn))", timeout=80)


def flat(result):
    return " ".join(str(result).split())


def test_it_fits_a_screen_and_names_each_property_once(report):
    lines = str(report).splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 80
    assert sorted(word for word in re.findall(r"[a-z-]+", str(report)) if word in CORE) == sorted(CORE)
    assert next(line for line in lines if re.match("proved|refuted", line)).startswith("refuted  monotone:")


def test_neighbours_share_a_counterexample_only_if_it_is_the_same(report):
    assert (
        "keeps the ranking. refuted error-symmetric: swapping FPR and FNR keeps the ranking. both: ("
        in flat(report)
    )
    assert report["inversion-symmetric"].convincing.points == report["error-symmetric"].convincing.points
    assert "both:" not in str(check("mcc"))


def test_the_full_report_and_a_notebook_keep_every_property(report):
    assert re.findall(r"^(\S+) +(?:proved|refuted) ", report.to_text(), re.M) == list(CORE)
    assert all(f"{result.id}: {result.verdict}" in report.to_text() for result in report)
    assert all(id in report._repr_html_() for id in (*CORE, *GROUPS, "Equals Ochiai"))


@pytest.mark.parametrize(
    ("formula", "fact"),
    [
        ("tp/(tp + 3*fp + 3*fn)", "Range: minimum 0 where tp = 0; maximum 1 where fp + fn = 0."),
        ("tp/(tp + fp + fn + 1)", "supremum 1, never reached"),
        ("tp*tn/(fp*fn)", "no upper bound. At chance (tp*tn = fp*fn): 1. Equals Odds ratio"),
        ("3*tp/(tp + fn) - 3*fp/(fp + tn) + 1", "Ranks like Informedness"),
        ("-tp/(tp + 7*fp + 7*fn)", "Ranks like Jaccard distance"),
    ],
)
def test_the_summary(formula, fact):
    assert fact in flat(check(formula, near_misses=False, timeout=80))


def test_a_lookalike_is_not_taken_for_the_known_measure():
    found = check("tp/(tp + fp + fn) + (1 if tp = 1000 else 0)", "commutative")
    assert summary._candidate(found.measure).id == "jaccard" and summary.summary(found).known is None


def test_no_summary_is_given_of_tables_that_are_assumed_away():
    assert "Range" not in str(check("jaccard", assume="tp > 1", near_misses=False))


def test_only_showing_a_report_works_out_its_summary(monkeypatch):
    asked = []
    monkeypatch.setattr(summary, "summary", lambda found: asked.append(found) or summary.Summary({}, None))
    found = check("tp - fp", near_misses=False)
    assert found.to_dict() and found.to_latex() and not asked
    assert str(found) and len(asked) == 1


def test_the_index_is_in_step_with_the_catalogue():
    fresh = {id: [order, pytest.approx(mean, rel=1e-6)] for id, (order, mean) in summary.index().items()}
    assert json.loads(summary.INDEX.read_text()) == fresh, "run python -m stass_sym.analysis.summary"


def test_the_implications_are_of_core_properties_and_closed():
    assert sorted(id for group in GROUPS.values() for id in group) == sorted(CORE)
    assert {*IMPLIES, *(id for ids in IMPLIES.values() for id in ids)} <= set(CORE)
    assert all(implies(a, c) for a in IMPLIES for b in IMPLIES[a] for c in IMPLIES.get(b, ()))


def test_only_a_verdict_that_was_reached_is_folded(report):
    strong, weak = report["absolute-null-invariant"], report["null-invariant"]
    assert folded([strong, weak]) == [(strong, [weak])]
    unknown = replace(weak, verdicts=(Verdict(weak.verdicts[0].claim, "whole"),))
    assert folded([strong, unknown]) == [(strong, []), (unknown, [])]


def test_colour_is_for_a_terminal(report, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    piped = show(report)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert click.style("refuted", "red") in show(report) and click.unstyle(show(report)) == piped
    with click.Context(main) as context:
        context.params["output"] = "report.txt"
        assert show(report) == piped
    monkeypatch.setenv("NO_COLOR", "1")
    assert show(report) == piped and "\x1b" not in piped


def test_help_lists_each_command_once_under_its_task():
    text = CliRunner().invoke(main, ["--help"]).output
    listed = re.findall(r"^  ([a-z]\w+)  ", text, re.M)
    assert sorted(listed) == main.list_commands(None) and listed[:2] == ["check", "prove"]
    assert all(f"{task}:" in text for task in TASKS)


def test_an_inequality_between_two_measures_says_if_it_rests_on_z3(monkeypatch):
    found = compare("jaccard", "f1")
    assert "It is proved that f <= g and" in str(found)
    monkeypatch.setattr(type(found.inequalities[0]), "checked_by", property(lambda _: "z3"))
    assert "It is proved that f <= g (rests on z3)" in text(found)


def test_a_share_is_never_rounded_to_all_or_to_none():
    shares = (0, 1e-9, 0.874, 0.99999, 1)
    assert list(map(percent, shares)) == ["0.0%", "0.1%", "87.4%", "99.9%", "100.0%"]
