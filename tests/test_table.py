"""The table of measures against properties, in each format."""

import csv
import io

import pytest

from stass_sym import InputError, check
from stass_sym.analysis.table import table

from .running import stass

IDS = ["monotone", "commutative"]


def test_each_cell_is_the_verdict_of_check():
    frame = table(["mine=tp/(tp+2*fp+fn)", "mcc"], IDS).to_frame()
    assert list(frame.columns) == ["mine", "mcc"] and list(frame.index) == IDS
    assert list(frame["mine"]) == [r.verdict for r in check("tp/(tp+2*fp+fn)", IDS)] == ["refuted", "refuted"]
    assert frame.attrs["holds_if"]["mine"]["monotone"] == "tp > 0"
    assert table(["jaccard", "mcc"], IDS, transpose=True).to_frame().loc["mcc", "monotone"] == "proved"


def test_equal_near_misses_share_a_footnote_in_one_notation():
    text = str(table(["mine=tp/(tp+2*fp+fn)", "jaccard"], "monotone"))
    assert text.count("no[1]") == 2 and "[1] holds if tp > 0" in text and "[2]" not in text


@pytest.mark.parametrize(
    "source", ["0 if tp = 0 else fp", "0 if tp==0 else fp", "tp - h where h = fp", "0 if tp>=1 else fp"]
)
def test_an_equals_sign_inside_a_formula_is_no_name(source):
    (report,) = table([source], "commutative", near_misses=False).reports.values()
    assert report.measure == check(source, "commutative", near_misses=False).measure


def test_names_stay_text():
    found = table({"=SUM(A1)": "jaccard", "a|b *c* <i>": "mcc"}, IDS)
    names = {row["measure"] for row in csv.DictReader(io.StringIO(found.to_csv()))}
    assert names == {"'=SUM(A1)", "a|b *c* <i>"}
    assert r"a\|b \*c\* \<i\>" in found.to_markdown()
    assert "&lt;i&gt;" in found._repr_html_()


def test_two_measures_may_not_share_a_name():
    with pytest.raises(InputError, match="two measures are called x"):
        table(["x=tp", "x=fp"], IDS)


@pytest.mark.parametrize(
    ("ending", "sign"),
    [("tex", r"\toprule"), ("md", "|:--"), ("csv", "measure,property"), ("json", '"measures"')],
)
def test_the_files_name_chooses_the_format(ending, sign, tmp_path):
    path = tmp_path / f"table.{ending}"
    assert stass("table", "jaccard", "-p", "commutative", "-o", path).exit_code == 0
    assert sign in path.read_text()


def test_an_unknown_ending_is_refused(tmp_path):
    run = stass("table", "jaccard", "-o", tmp_path / "table.xlsx")
    assert run.exit_code == 2 and not list(tmp_path.iterdir())


def test_eight_measures_share_one_table_under_their_proper_names():
    names = ["jaccard", "f1", "kappa", "recall", "precision", "lift", "accuracy", "mine=tp - 2*fp"]
    found = table(names)
    source = found.to_latex(fragment=True)
    assert source.count(r"\toprule") == 1 and "longtable}" not in source.split("\n", 1)[1]
    assert "Cohen's kappa" in source and "{mine}" in source
    rows = [line.split(" & ") for line in source.splitlines() if line.count("$") >= 16 and " & " in line]
    at = [row[0] for row in rows].index("null-invariant")
    for row, id in zip(rows[at:], ("null-invariant", "absolute-null-invariant"), strict=False):
        assert ["checkmark" in cell for cell in row[1:]] == [bool(r[id]) for r in found.reports.values()]


def test_a_printed_name_has_its_parameter_values():
    assert "beta = 2" in table(["f-beta"], "commutative", params="beta=2").to_latex()


def test_two_footnotes_on_one_verdict_do_not_read_as_one_number(monkeypatch):
    monkeypatch.setattr("stass_sym.render.table._notes", lambda *_: ["one", "two"])
    found = table(["jaccard"], "commutative")
    assert "yes<sup>1,2</sup>" in found.to_markdown() and "<sup>1,2</sup>" in found._repr_html_()


def test_a_name_with_a_line_break_stays_in_its_markdown_row():
    found = table({"my\nscore": "jaccard"}, "commutative")
    assert "my score" in found.to_markdown().splitlines()[0]
