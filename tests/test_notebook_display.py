"""What a notebook is given to show."""

import re
from html.entities import html5
from xml.etree import ElementTree

from stass_sym import Measure, check, identify


def parsed(result):
    """Also a check that every tag is closed and every < of a formula escaped."""
    markup = result.to_html(fragment=True).replace("<details open>", "<details>").replace("<wbr>", "")
    return ElementTree.fromstring(re.sub(r"&([A-Z]\w+;)", lambda entity: html5[entity[1]], markup))


def text(element):
    return "".join(element.itertext())


def test_each_proof_is_folded_under_its_verdict():
    first, second, _ = parsed(check("jaccard", ["increasing-in-m", "decreasing-in-n"])).iter("details")
    assert "proved" in text(first.find("summary"))
    assert "Proof." in text(first.find("div"))
    assert "refuted" in text(second.find("summary"))


def test_a_counterexample_is_shown_as_two_by_two_tables():
    found = check("tp/(tp+fp+fn)", "decreasing-in-n")[0].counterexample
    grids = [
        [[text(cell)[-1] for cell in row] for row in grid.iter("tr")] for grid in parsed(found).iter("table")
    ]
    assert grids == [[["0", "0"], ["1", "1"]], [["0", "1"], ["1", "0"]]]


def test_a_name_is_neither_markup_nor_mathematics():
    html = check(Measure("tp - fp", name=r"<img src=x> $a$ \(b\)"), "commutative")._repr_html_()
    assert "<img" not in html and "$a$" not in html and r"\(b" not in html


def test_no_colour_is_fixed_that_a_dark_theme_could_hide():
    html = check("jaccard", ["commutative", "monotone"])._repr_html_()
    assert not re.search(r"(?<!-)color:", html)
    assert all(float(alpha) < 0.5 for alpha in re.findall(r"background-color:rgba\([\d,]+,([\d.]+)\)", html))


def test_the_verdicts_follow_the_formula_and_its_gaps_at_once():
    formula, gaps, verdict, *_, conventions = parsed(check("m/(m + n)", "commutative"))
    assert [[*map(text, x)] for x in formula.iter("mfrac")] == [["m", "m+n"], ["𝑡𝑝", "𝑡𝑝+𝑓𝑝"]]
    assert gaps.text.startswith("Undefined where") and "commutative" in text(verdict)
    assert conventions.find("summary").text == "Conventions"


def test_folded_rows_keep_their_header():
    assert "across domains" in [span.text for span in parsed(identify("tp/(tp + 3*fp + 3*fn)")).iter("span")]


def test_a_range_is_one_chain():
    assert "0≤a<1" in text(parsed(check("m - a*n", "commutative", params="0 <= a < 1")))


def test_a_value_is_not_followed_by_itself_as_an_approximation():
    assert "≈" not in check("m/10^9", "decreasing-in-n", assume="m > 0")._repr_html_()
    assert "≈" in check("m/3^20", "decreasing-in-n", assume="m > 0")._repr_html_()
