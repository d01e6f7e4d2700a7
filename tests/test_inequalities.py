from stass_sym import Measure, save, verify
from stass_sym.analysis.batch.inequalities import BEST_KNOWN, diagrams, reduction
from stass_sym.render.inequalities import inequalities_page


def test_the_best_known_are_forty_measures():
    assert len({Measure(name) for name in BEST_KNOWN}) == len(BEST_KNOWN) == 40


def test_an_edge_stays_if_each_path_has_more_gaps():
    edges = [("a", "b"), ("b", "c"), ("c", "d"), ("a", "c"), ("a", "d")]
    assert reduction(edges, lambda *_: True) == edges[:3]
    assert reduction(edges, lambda low, high, between: between != "b") == edges[:4]
    assert reduction(edges, lambda low, high, between: between != "c") == [*edges[:3], ("a", "d")]


def test_the_page_and_its_proofs(tmp_path):
    found = diagrams(["jaccard", "f1", "ochiai", "simpson", "kappa", "mcc"])
    assert ("jaccard", "ochiai") in found.values.proved.keys() - found.values.edges
    assert {("jaccard", "f1"), ("f1", "ochiai")} <= set(found.values.edges)
    assert found.sizes.edges == [("kappa", "mcc")]
    page = inequalities_page(found)
    assert '```mermaid\nflowchart BT\n    n0["|kappa|"]' in page and "n0 --> n1" in page
    save(found, tmp_path / "inequalities.json")
    assert verify(tmp_path).counts == {"confirmed": len(found.results), "not-replayed": 0, "rejected": 0}
