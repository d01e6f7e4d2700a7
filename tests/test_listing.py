"""A file of formulas is read as its writer meant it, or refused with the cause."""

import pytest

from stass_sym import InputError
from stass_sym.analysis.batch.listing import lines

ROWS = [("Jaccard", "tp/(tp+2*fp+fn)"), ("precision", "max(tp,fp)-fn")]


@pytest.fixture(params=["formulas.csv", "formulas.txt"])
def read(request, tmp_path):
    def read(text, notation=None):
        (path := tmp_path / request.param).write_text(text, "utf-8")
        return list(lines(path, notation))

    return read


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "header", [(), ("Measure", "Definition"), ("name", "formula"), ("Maß", "Formel"), ("Index", "Measure")]
)
def test_any_header_separator_and_order(read, header, separator, step):
    text = "\n".join(separator.join(row[::step]) for row in [header, *ROWS])
    assert [(line.name, line.text) for line in read(text)] == ROWS


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("My measures, 2nd try\n\nMeasure,Definition\nJaccard,tp-fp", ["tp-fp"]),
        ("| Measure | Rule |\n|---|:--|\n| Jaccard | tp - fp |", ["tp - fp"]),
        ("Measure,Definition,Rule\nJaccard,the overlap,tp-fp", ["tp-fp"]),
        ("Measure,Definition\nJaccard,tp/(tp+\nOchiai,1", ["tp/(tp+", "1"]),
        ("Measure,Rule\nJaccard,hits/(hits+misses)", ["hits/(hits+misses)"]),
        ("Formulas\nMeasure;Rule\nJaccard;tp-fp", ["tp-fp"]),
        ("Formula\ntp-fp\nmax(tp,fp)", ["tp-fp", "max(tp,fp)"]),
        ("equation,tp-fp\nSokal 1,2*tp", ["tp-fp", "2*tp"]),
        ("A,a/(a+b),note\nB,a/(a+c),note", ["a/(a+b)", "a/(a+c)"]),
        ("formula,accuracy\ntp-fp,0.9", ["tp-fp"]),
        ("Jaccard,oops\nOchiai,tp-fp", ["oops", "tp-fp"]),
        ("Jaccard,tp\nOchiai,fp", ["tp", "fp"]),
        ("1,Jaccard,tp-fp,n/a\n2,Ochiai,2*tp,n/a", ["tp-fp", "2*tp"]),
        ("id,formula\n1,2*tp\n2,3*tp", ["2*tp", "3*tp"]),
        ("formula,year\ntp-fp,1901\ntp-fp^2,1957", ["tp-fp", "tp-fp^2"]),
        ('formula,rank\n"tp*2",5\ntp*3, 5\ntp*4,0.5', ["tp*2", "tp*3", "tp*4"]),
        ("measure,source\njaccard,Jaccard (1901)\nmcc,https://example.org/a", ["jaccard", "mcc"]),
        ("mine,jaccard\nyours,mcc", ["jaccard", "mcc"]),
        ('"max(tp,fp)"\n"tp-fp"', ["max(tp,fp)", "tp-fp"]),
        ("|tp-fp|\nP(H|E)\ntp-h*k where h=1, k=2", ["|tp-fp|", "P(H|E)", "tp-h*k where h=1, k=2"]),
        ("tp-fp\nname,formula\ntp-fn", ["tp-fp", "name,formula", "tp-fn"]),
        (
            "2.5*tp\n2.*tp\n(1)/tp\n2 tp\n- fp + tp\n1 - fp",
            ["2.5*tp", "2.*tp", "(1)/tp", "2 tp", "- fp + tp", "1 - fp"],
        ),
        ("1. tp - fp\n2. -fp + tp", ["tp - fp", "-fp + tp"]),
    ],
)
def test_the_formulas_are_found(read, text, formulas):
    assert [line.error or line.text for line in read(text)] == formulas


@pytest.mark.parametrize(
    "marker", ["2. ", "2.", "2) ", "(2) ", "[2] ", "2:\t", "#2 ", "b) ", "ii. ", "* ", "• "]
)
def test_list_markers(read, marker):
    assert [line.text for line in read(f"{marker}tp - fp\n  {marker}jaccard")] == ["tp - fp", "jaccard"]


def test_letters_name_rows_in_a_notation_of_letters(read):
    assert [(line.name, line.text) for line in read("a,a/(a+b)\nb,a-c", "abcd-fp")] == [
        ("a", "a/(a+b)"),
        ("b", "a-c"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,formula,source\nD,tp-0,5*fp\nK,tp-fp*0,5", "decimal comma"),
        ("tp-fp*0,5\ntp-fn*1,5", "decimal comma"),
        ("formula,note\ntp/fp if fp>0 else 0,5", "decimal comma"),
        ("0,5*tp-fp", "decimal comma"),
        ("name,formula\ntp-0,5*fp", "decimal comma"),
        ("name,formula\ntp-fp,Jaccard", "one column"),
        ("name|formula|note\nx|tp|fp-fn|", "may go on"),
        ("- tp + fp\n- tp - fn", "bullet"),
        ("1 tp - fp\n2 tp - fp", "count the lines"),
        ("2. - tp", "list's number"),
    ],
)
def test_a_row_with_two_readings_is_refused(read, text, cause):
    assert {cause in (line.error or "") for line in read(text)} == {True}


@pytest.mark.parametrize(
    "text", ["tp-fp,tp-fn", "tp-0,5*fp", "Jaccard,tp-fp\ntp-fn,Ochiai", "Measure,Rule\nJaccard,the overlap"]
)
def test_a_table_with_two_readings_is_refused(read, text):
    with pytest.raises(InputError, match="which column"):
        read(text)
