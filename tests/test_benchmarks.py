"""The benchmarks' z3 baseline reads the same statements as the prover, so it must keep up with them."""

from stass_sym import Measure, check
from stass_sym.library.properties import CORE

from .benchmarks import baseline


def test_the_z3_baseline_agrees_with_the_prover_on_a_linear_measure():
    measure = Measure("tp - 2*fp")
    theirs = [baseline.verdict(measure, definition) for definition in CORE.values()]
    assert theirs == [result.verdict for result in check(measure, over="real")]
