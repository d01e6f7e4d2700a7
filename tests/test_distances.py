"""A distance is never judged upside down without a word, and the axioms of a metric."""

from itertools import product

import pytest

from stass_sym import Measure, check, table
from stass_sym.analysis.saving import certificate
from stass_sym.certificate.verification import replay
from stass_sym.library import catalogue

JACCARD = "(fp + fn)/(tp + fp + fn)"
DISTANCE = next(
    e.id
    for e in catalogue.entries()
    if e.distance and "hamming" in e.id + e.name.lower() + str(e.aliases).lower()
)


def test_a_catalogue_distance_is_negated_for_the_axioms():
    report = check(DISTANCE, ["maximal-agreement", "monotone", "tan-o1", "f >= 0"])
    assert [(r.negated, r.verdict) for r in report] == [
        (True, "proved"),
        (False, "refuted"),
        (False, "proved"),
        (False, "proved"),
    ]
    assert report.to_dict()["results"][0]["negated"]
    assert "maximal-agreement of -f" in str(report)
    assert "is a distance" in report.to_latex()
    assert replay(certificate(report)).claims[0][1:3] == ("negation: proved on real points", "confirmed")


def test_a_typed_distance_has_the_verdict_on_its_negation_too():
    report = check(JACCARD, "maximal-agreement, strong-monotonicity")
    assert [(r.verdict, r.negation.verdict) for r in report] == [
        ("refuted", "proved"),
        ("refuted", "refuted"),
    ]
    assert "is a distance" in str(report)
    assert {claim.status for claim in replay(certificate(report)).claims} == {"confirmed"}
    assert "distance" not in str(check("tp - fp", sets="gosgens"))


def test_a_table_says_which_way_up_a_distance_is():
    found = table(["accuracy", DISTANCE, f"mine={JACCARD}"], "monotone")
    assert found.to_frame().loc["monotone"].tolist() == ["proved", "proved", "refuted"]
    assert found.to_frame().attrs["negated"][DISTANCE] == ["monotone"]
    assert f"{DISTANCE},monotone,proved,,real,kernel,,true" in found.to_csv()
    for text in (str(found), found.to_markdown(), found.to_latex()):
        assert text.count("a distance, for which lower is better") == 2


def distance(f, x, y):
    cells = [
        sum(pair == kind for pair in zip(x, y, strict=True)) for kind in ((1, 1), (1, 0), (0, 1), (0, 0))
    ]
    return f.at(**dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True)))


@pytest.mark.parametrize(
    "text",
    [
        JACCARD,
        "fp + fn",
        "fp",
        "fp + 2*fn",
        "(fp + fn)^2",
        "(fp + fn)/(2*tp + fp + fn)",
        "fp + fn + tn",
        "abs(fp - fn)",
    ],
)
def test_the_axioms_of_a_metric_mean_their_definitions(text):
    f, sets = Measure(text), list(product((0, 1), repeat=3))
    d = {(x, y): v for x in sets for y in sets if (v := distance(f, x, y)) is not None}
    truths = [
        all(v == 0 for (x, y), v in d.items() if x == y),
        all(v > 0 for (x, y), v in d.items() if x != y),
        all(v == d[y, x] for (x, y), v in d.items()),
        all(v <= d[x, y] + d[y, z] for (x, z), v in d.items() for y in sets if (x, y) in d and (y, z) in d),
    ]
    report = check(f, sets="metric")
    assert [r.verdict for r in report] == ["proved" if truth else "refuted" for truth in truths]
    assert {claim.status for claim in replay(certificate(report)).claims} == {"confirmed"}
    assert "triangle-inequality" in report.to_text() + report.to_latex()


def test_a_triangle_is_refuted_by_three_small_sets():
    result = check("(fp + fn)/(2*tp + fp + fn)", "triangle-inequality")[0]
    assert result.to_dict()["counterexample"] == {"regions": [0, 0, 0, 1, 0, 0, 1, 0]}
    assert "x = {1}, y = {1, 2}, z = {2} of 2 cases" in str(result)


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [("jaccard", "proved proved"), ("f1", "refuted proved"), ("lift", "refuted refuted")],
)
def test_a_similarity_is_made_a_distance(name, verdicts):
    report = check(name, sets="metric")
    assert [r["verdict"] for r in report.to_dict()["distances"]] == verdicts.split()
    assert "sqrt(1 - f) is a metric" in str(report)
    assert {claim.status for claim in replay(certificate(report)).claims} == {"confirmed"}
    assert not check(JACCARD, sets="metric").distances


def test_a_metric_needs_a_value_between_a_set_and_itself():
    result = check("tp/(tp + fp + fn) + 0/(fp + fn)", "complement-metric")[0]
    assert (result.verdict, bool(result)) == ("proved", False)
    assert "vacuous in part" in " ".join(str(result).split())
