"""With the refuter off, the search faces false claims and the kernel lets none through."""

import pytest

from stass_sym import Measure

from . import brute, campaign
from .random_formulas import formula


@pytest.mark.parametrize(
    ("text", "false", "true"),
    [
        ("atan((10-m)/abs(10-m))", "weakly-monotone", "f > 0 if tp < 10"),
        ("1+exp(xlogy(1000-m,n)+1)", "f < 2 if fp = 0", "f > 1 if fp = 0"),
    ],
)
def test_only_the_true_claim_is_proved(text, false, true, monkeypatch):
    monkeypatch.setattr(campaign, "SECONDS", 60)
    assert not campaign.is_proved(Measure(text), false, 8)
    assert campaign.is_proved(Measure(text), true, 8)


def test_the_brute_force_looks_past_a_constant():
    assert brute.violation(brute.Formula("m if m != 77777 else 0"), "weakly-monotone")


def test_a_false_proof_would_be_reported(monkeypatch):
    monkeypatch.setattr(campaign, "is_proved", lambda *_: True)
    counts, lines = campaign.unguarded_trial("exp(xlogy(1000 - ef, ep) + 1)")
    assert counts["faults"] == len(lines) >= 2


def test_a_slice_with_the_refuter_off():
    trials = [campaign.unguarded_trial(formula(0, index, campaign.UNGUARDED)) for index in range(36)]
    assert not [line for _, lines in trials for line in lines]
    assert sum(counts["false bounds"] + counts["false properties"] for counts, _ in trials) > 60
