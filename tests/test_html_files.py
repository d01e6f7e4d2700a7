"""Results as HTML files, and their formulas as MathML."""

import html
import re
from pathlib import Path

import pytest

from stass_sym import InputError, Measure, check, compare, edges, identify, prove, table
from stass_sym.library import catalogue
from stass_sym.render import mathml
from stass_sym.syntax.limits import MAX_DEPTH
from stass_sym.syntax.notations import GREEK, NOTATIONS
from stass_sym.syntax.printing import to_latex

from .random_formulas import formula
from .running import stass


def words(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def is_typeset(markup):
    return "<math" in markup and not re.search(r"[\\$]|<merror", markup) and "[4" not in words(markup)


def test_every_formula_of_the_catalogue_in_every_notation():
    for entry in catalogue.entries():
        for notation in NOTATIONS:
            latex = to_latex(Measure(entry.id).shown, notation)
            assert is_typeset(mathml.inline(latex)) and is_typeset(mathml.displayed([latex])), latex


def test_random_formulas():
    shown = []
    for index in range(200):
        try:
            shown.append(Measure(formula(0, index))._repr_html_())
        except InputError:  # defined nowhere
            continue
    assert len(shown) > 150 and all(map(is_typeset, shown))


def test_every_greek_parameter():
    for letter in GREEK - {"pi"}:
        assert is_typeset(Measure(f"tp - {letter}_1*fp", params=f"{letter}_1 > 0")._repr_html_()), letter


def test_the_deepest_formula():
    depth = MAX_DEPTH - 2
    assert Measure("sqrt(" * depth + "tp" + ")" * depth)._repr_html_().count("<msqrt>") == depth


def test_a_long_formula_can_break_at_its_signs_and_loses_nothing():
    latex = " - ".join(f"{i} m^{{{i}}}" for i in range(2, 20))
    assert mathml.inline(latex).count("<wbr>") == 17
    assert words(mathml.inline(latex)) == words(mathml.displayed([latex]))


@pytest.mark.parametrize(
    "result",
    [
        lambda: check("ochiai"),
        lambda: check("jaccard", sets=["gosgens", "metric"]),
        lambda: check("f-beta", "monotone"),
        lambda: prove("my_score(A) <= my_score(A+B)", where={"my_score": "tp - fp"}),
        lambda: compare("jaccard", "f1"),
        lambda: identify("tp/(tp + 3*fp + 3*fn)"),
        lambda: edges("f1"),
        lambda: table(["jaccard", "op"], "monotone"),
        lambda: Measure("c1"),
        lambda: Measure("mcc").term,
    ],
)
def test_no_result_shows_tex(result):
    assert is_typeset(result()._repr_html_())


def test_a_file_is_the_fragment_under_its_title():
    report = check("jaccard", "monotone")
    whole = report.to_html()
    assert whole.startswith("<!DOCTYPE html>") and "<title>Properties of jaccard</title>" in whole
    assert report.to_html(fragment=True) in whole


@pytest.mark.parametrize("line", ["check op -p monotone", "prove jaccard<=f1", "table op -p monotone"])
def test_the_ending_chooses_html(line, tmp_path):
    result = stass(*line.split(), "-o", tmp_path / "out.HTML")
    assert result.exit_code == 0, result.output
    page = (tmp_path / "out.HTML").read_text("utf-8")
    assert page.startswith("<!DOCTYPE html>") and "proved" in page and is_typeset(page)


def test_check_writes_only_html(tmp_path):
    result = stass("check", "op", "-o", tmp_path / "out.tex")
    assert (result.exit_code, "stass latex" in result.stderr, [*Path(tmp_path).iterdir()]) == (2, True, [])
