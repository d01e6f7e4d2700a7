import json

import pytest

from stass_sym import InputError, Measure, verify
from stass_sym.analysis.weighing.heavier import set_weight_everywhere
from stass_sym.analysis.weighing.weight import set_weight, signs

from .brute import Formula
from .running import stass
from .test_comparison import at


@pytest.mark.parametrize(
    ("first", "second", "where", "over"),
    [
        ("faith", "simple-matching", None, "integral"),
        ("jaccard-m", "simple-matching", None, "whole"),
        ("simple-matching", "ample2", "M >= N", "whole"),
        ("jaccard", "ample2", "M >= N, m > 0", "integral"),
        ("3*m - n", "2*m - n", None, "integral"),
    ],
)
def test_greater_on_every_domain(first, second, where, over):
    found = set_weight_everywhere(first, second, where=where, over=over)
    assert (found.relation, found.at_least.checked_by) == ("greater", "kernel")
    assert set_weight(first, second, 5, 3, where=where, over=over).at_least.verdict == "proved"


@pytest.mark.parametrize("pair", [("simple-matching", "ample2"), ("op", "jaccard-m")])
def test_witnesses_refute(pair):
    found = set_weight_everywhere(*pair)
    assert found.relation == "incomparable"
    formulas = [Formula(str(Measure(name))) for name in pair]
    for direction, (heavier, lighter) in ((found.at_least, formulas), (found.at_most, formulas[::-1])):
        witness = direction.counterexample
        p, q = (at(witness.M, witness.N, *map(str, point)) for point in witness.points)
        seen = tuple(f.sign(f.at(p) - f.at(q)) for f in (heavier, lighter))
        assert p.m >= q.m and seen[0] < seen[1] and seen == signs(witness)


def test_the_same_ranking_is_equal_weight():
    assert set_weight_everywhere("wong2", "error-rate").relation == "equal"


def test_only_greater_or_equal_is_true():
    for weigh in (set_weight_everywhere, lambda f, g: set_weight(f, g, 5, 3)):
        assert weigh("faith", "accuracy") and weigh("wong2", "accuracy")
        assert not weigh("accuracy", "faith") and not weigh("op", "jaccard-m")
    assert not set_weight_everywhere("faith", "accuracy", timeout=1e-9)


def test_one_domain_is_not_said_to_be_checked_by_the_kernel():
    found = set_weight("a*m - n", "m - n", 5, 3, params="a=2", assume="m > 0")
    assert found.to_dict()["at_least"] == {"verdict": "proved", "checked_by": "enumeration"}
    assert "not by the kernel" in repr(found)
    witness = found.at_most.witness
    assert witness.claim.fails_at(witness.assignment, "integral")


def test_a_family_is_weighed_and_saved(tmp_path):
    arguments = ["weight", "a*m - n", "m - n", "--param", "a>1", "--save", str(tmp_path / "w.json"), "--json"]
    data = json.loads(stass(*arguments, "--all-domains", "--assume", "M > a").output)
    assert (data["relation"], list(data["at_most"]["witness"]["parameters"])) == ("greater", ["a"])
    assert verify(tmp_path).counts == {"confirmed": 2, "not-replayed": 0, "rejected": 0}
    assert stass(*arguments).exit_code == 2


def test_an_assumption_that_leaves_no_table():
    with pytest.raises(InputError, match="no table"):
        set_weight_everywhere("faith", "accuracy", assume="tp < 0")


def test_the_command():
    run = stass("weight", "faith", "accuracy", "--all-domains", "--json")
    assert (json.loads(run.output)["relation"], json.loads(run.output)["M"]) == ("greater", None)
    assert stass("weight", "faith", "--all-domains").exit_code == 2
    assert r"\begin{proof}" in set_weight_everywhere("faith", "accuracy").to_latex()


def test_a_witness_over_the_reals_keeps_its_fractional_domain():
    found = set_weight_everywhere("m - 2*n", "m - n", over="real", where="M < 1, N < 1")
    witness = found.at_least.counterexample
    assert 0 < witness.M < 1 and all(m <= witness.M and n <= witness.N for m, n in witness.points)
    assert found.to_dict()["at_least"]["witness"]["M"] == str(witness.M)
