import pytest

from stass_sym import Measure, check, prove
from stass_sym.engine.budget import Clock
from stass_sym.engine.decide import decide, monotone_map
from stass_sym.library.properties import CORE
from stass_sym.logic.claims import Claim


def by_map_alone(claim):
    return decide(claim, "whole", Clock(10), (monotone_map(),), least=False).status


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("sign(odds_ratio(A) - odds_ratio(B)) = sign(yule_y(A) - yule_y(B))", "proved"),
        ("jaccard(A) <= jaccard(B) if f1(A) <= f1(B)", "proved"),
        ("mcc(A) <= mcc(B) if correlation_distance(A) >= correlation_distance(B)", "proved"),
        ("jaccard(A) < jaccard(B) if f1(A) <= f1(B)", "unknown"),
        ("mcc(A) <= mcc(B) if correlation_distance(A) <= correlation_distance(B)", "unknown"),
        ("precision(A) <= precision(B) if lift(A) <= lift(B)", "unknown"),
        ("f1(A) + f1(B) <= f1(A + B) + f1(B + B)", "unknown"),
    ],
)
def test_a_map_serves_statements_on_two_tables(statement, status):
    result = prove(statement, near_misses=False)
    assert by_map_alone(result.verdicts[0].claim) == status
    assert result.verdict == ("proved" if status == "proved" else "refuted")


@pytest.mark.parametrize(
    ("formula", "id", "status"),
    [
        ("odds-ratio", "rotation-antisymmetric", "proved"),
        ("log(1 + tp^2/(fp + fn))", "uniform-scalable", "proved"),
        ("jaccard", "rotation-antisymmetric", "unknown"),
    ],
)
def test_a_map_serves_a_ranking_against_its_dual(formula, id, status):
    assert by_map_alone(Claim(CORE[id].statements[0], (Measure(formula).term,))) == status


def test_check_goes_through_what_a_formula_is_a_function_of():
    (result,) = check("exp(mcc) + mcc", ["nm-antisymmetric"], timeout=60).results
    assert result.checked_by == "kernel" and "QED" in result.to_text()
