import json

import pytest

from stass_sym import InputError, Measure, verify
from stass_sym.analysis.equivalence import identification
from stass_sym.analysis.equivalence.exclusion import Family
from stass_sym.analysis.equivalence.identification import identify
from stass_sym.analysis.equivalence.rank_classes import classes
from stass_sym.analysis.equivalence.samples import FIXED
from stass_sym.engine.budget import Clock
from stass_sym.library import catalogue

from .running import stass
from .test_comparison import MCC, J, least_disagreement


def relations(found):
    return {match.name: match.relation for match in found.matches}


def test_a_known_measure_in_disguise():
    found = identify("1 - (fp+fn)/(2*tp+fp+fn)")
    named = relations(found)
    assert (named["f1"], named["jaccard"], named["jaccard-distance"]) == (
        "identical",
        "same-ranking",
        "reversed-ranking",
    )
    assert not found.undecided and not {near.name for near in found.nearest} & set(named)
    data = found.to_dict()
    for match in data["matches"]:
        way = -1 if match["relation"] == "reversed-ranking" else 1
        assert least_disagreement((data["formula"], match["formula"]), way, 4) is None
    assert r"\begin{proof}" in found.to_latex()


def test_a_proof_may_go_through_a_third_measure():
    found = identify(f"{J}^3 + {J}")
    (upholt,) = (match.comparison for match in found.matches if match.name == "upholt")
    assert (upholt.relation, upholt.map) == ("same-ranking", None) and "QED" in upholt.to_text()


def test_nested_roots_are_matched_through_a_simpler_measure():
    found = identify("pearson-3")
    assert not found.undecided and relations(found)["correlation-distance"] == "reversed-ranking"
    assert {match.comparison.relations[-1].checked_by for match in found.matches} == {"kernel"}


def test_a_new_measure_has_neighbours_only():
    found = identify(f"{MCC} + tp/(100*(tp+fn))")
    assert found.matches == () and found.nearest[0].name == "mcc" and 0.95 < found.nearest[0].agreement < 1


def test_nothing_matches_only_if_each_entry_is_ruled_out():
    found = identify("tp/(tp + fp + sqrt(fn + 1))")
    assert found.undecided == () and "None of" in repr(found)
    found = identify("sqrt(-fp) + tp")
    assert "recall" in found.undecided and "None of" not in repr(found)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("planar", ["p=1/100000", "p=500001/1000000"]),
        ("dstar", ["alpha=1.001", "alpha=17/7", "alpha=250"]),
        ("f-beta", ["beta=1000", "beta=1.01"]),
        ("c1-family", ["alpha=0.377"]),
    ],
)
def test_a_family_is_not_ruled_out_for_its_own_member(name, values):
    family = Family(Measure(name), FIXED)
    for term in (Measure(name, params=value).term for value in values):
        for signed in (term, -term):
            assert not family.excludes(signed, (), FIXED.order(signed), Clock(10))


def test_a_measure_with_values_only_on_large_tables():
    assert relations(identify("log(tp - 10^6)"))["wong1"] == "same-ranking"


@pytest.mark.parametrize(
    ("formula", "params", "known"),
    [
        ("tp/((tp+fp)^a*(tp+fn)^(1-a))", "0<=a<=1", {"recall": "0", "ochiai": "1/2", "precision": "1"}),
        ("tp/(tp + a*fp + fn)", "a>0", {"jaccard": "1", "f2": "1/4"}),
        ("a*tp/(a*tp + fp + fn)", "a>0", {"jaccard": "1", "f1": "2"}),
    ],
)
def test_the_known_members_of_a_family(formula, params, known):
    found = identify(formula, params=params)
    listed = {x["name"]: x["parameters"]["a"] for x in found.to_dict()["members"]}
    assert known.items() <= listed.items()
    assert "Known members" in repr(found) and "None of" not in repr(found)


def test_a_near_match_is_no_match():
    assert identify("tp + tn/2 + (1 if tn > 10^6 else 0)").matches == ()


@pytest.mark.parametrize(
    ("formula", "name", "relation", "values"),
    [
        (
            "tp/(tp + 0.123456789*fp + 7*fn)",
            "tversky",
            "identical",
            {"alpha": "123456789/1000000000", "beta": "7"},
        ),
        ("4*tp/(4*tp + 3*fn + fp)", "f-beta", "identical", {"beta": "sqrt(3)"}),
        ("log(tp^2.5/(fp+fn))", "dstar", "same-ranking", {"alpha": "5/2"}),
        ("sqrt(m/M - 4*n/N)", "planar", "same-ranking", {"p": "1/5"}),
        ("log(tp^4/(fp+fn) - 5000)", "dstar", "same-ranking", {"alpha": "4"}),
        ("-sqrt(tp^5/(fp+fn) - 10^12)", "dstar", "reversed-ranking", {"alpha": "5"}),
        ("log(tp/(tp+7*fp+2*fn) - 0.99)", "f-beta", "same-ranking", {"beta": "sqrt(2/7)"}),
        ("7*n/N - 3*m/M", "planar", "reversed-ranking", {"p": "3/10"}),
    ],
)
def test_a_member_of_a_family(formula, name, relation, values):
    (match,) = (x for x in identify(formula).to_dict()["matches"] if x["name"] == name)
    assert (match["relation"], match["parameters"]) == (relation, values)


def test_a_range_with_no_rational_value():
    with pytest.raises(InputError, match="give values"):
        identify("tp/(tp + a*fp)", params="a^2 = 2")


def test_values_outside_the_range_make_no_member():
    assert "planar" not in relations(identify("2*m/M + n/N"))
    assert "tversky" not in relations(identify("tp/(tp + a*fp + fn)", params="a > -1/2"))


def test_a_family_within_a_family():
    (match,) = (
        x for x in identify("tp/(tp + a*fp + (1-a)*fn)", params="0<a<1").matches if x.name == "tversky"
    )
    assert match.to_dict()["parameters"] == {"alpha": "a", "beta": "1 - a"}


def test_classes(monkeypatch):
    published = [
        {"jaccard", "sokal-sneath-2", "f1", "dice-sbfl", "maarel"},
        {"tarantula", "precision", "added-value", "pmi", "sebag-schoenauer"},
        {"wong1", "russell-rao"},
        {"scott-pi", "rogot1"},
    ]
    chosen = {"naish1", "op", "binary", "c1", "good", "fdr"}.union(*published)
    some = tuple(entry for entry in catalogue.entries() if entry.id in chosen)
    monkeypatch.setattr(
        "stass_sym.analysis.equivalence.rank_classes.catalogue_orders",
        identification.catalogue_orders.__wrapped__,
    )
    monkeypatch.setattr(identification.catalogue, "entries", lambda: some)
    found = classes()
    # c1 and precision both match Good's measure where that is defined, but do not match each other.
    assert {frozenset(c.same) - {"good"} for c in found} - {frozenset(["c1"])} == set(
        map(frozenset, published)
    )
    assert [c.reversed for c in found if c.reversed] == [("fdr",)]


def test_an_assumption_brings_more_matches():
    assert "kappa" not in relations(identify("informedness"))
    assert relations(identify("informedness", assume="M = N"))["kappa"] == "identical"
    with pytest.raises(InputError, match="about the table alone"):
        identify("tp - a*fp", params="a>0", assume="tp > a")


def test_only_a_match_is_true():
    assert identify("2*tp") and not identify("tp/(tp + fp + sqrt(fn + 1))")


def test_saved_matches_are_confirmed(tmp_path):
    flags = ["--param", "a>0", "--assume", "tp > 0", "--save", str(tmp_path / "i.json")]
    assert stass("identify", "a*tp/(a*tp + fp + fn)", *flags).exit_code == 0
    counts = verify(tmp_path).counts
    assert counts["confirmed"] == sum(counts.values()) > 10


def test_the_command():
    run = stass("identify", "ef/sqrt((ef+nf)*(ef+ep))", "--json")
    first = json.loads(run.output)["matches"][0]
    assert (first["name"], first["relation"]) == ("ochiai", "identical")
