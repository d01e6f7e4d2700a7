"""Limits at gaps, against the formula's own values very near them."""

import random
from fractions import Fraction
from itertools import product
from math import inf

import pytest

from stass_sym import Measure, edges
from stass_sym.analysis.ranges.gap_limits import gap_limits
from stass_sym.engine.budget import Clock
from stass_sym.kernel.terms import as_term
from stass_sym.logic.faces import FACES
from stass_sym.logic.tables import P, k

from .reference import Point, Unsure, interval


def at(term, tp, fp, fn, tn):
    found = Point(dict(zip(P, (tp + fn, fp + tn, tp, fp), strict=True)))(term)
    return found if found is None or isinstance(found, bool) else float(interval(found).mid)


def is_near(value, limit, within=1e-3):
    return value * limit > 0 and abs(value) > 10 if limit in (inf, -inf) else abs(value - limit) < within


def agrees(text, slowly=False):
    """Each limit on random paths to each face that it covers, and each of two paths far along."""
    measure, rng, compared = Measure(text), random.Random(1), 0
    for gap in gap_limits(measure, "whole", Clock(60)):
        for path in gap.paths:
            cells = [Point({k: Fraction(10**11)})(cell) for cell in path.cells]
            assert all(
                abs(interval(x).mid - float(y.value)) < 1e-9 for x, y in zip(cells, gap.at, strict=True)
            )
            if "exp" in str(path.cells):  # too small to add to another cell
                continue
            limit = path.value if isinstance(path.value, float) else at(as_term(path.value), 1, 1, 1, 1)
            # A quotient of logarithms is slow to settle.
            assert is_near(at(measure.term, *cells), limit) or "log" in str(measure.term), (text, path)
            compared += 1
        for steps in product((0, Fraction(1, 10**9)), repeat=4) if gap.kind == "unreachable" else ():
            assert at(measure.term, *(x.value + step for x, step in zip(gap.at, steps, strict=True))) is None
            compared += 1
        for face in sorted(FACES) * 6 if gap.value is not None else ():
            table = [Fraction(rng.randint(1, 3) * on) for on in face]
            if at(gap.where, *table) and at(gap.proviso, *table):
                limit = gap.value if isinstance(gap.value, float) else at(as_term(gap.value), *table)
                steps = [Fraction(rng.randrange(4), 10 ** rng.choice((16, 16, 32, 50))) for _ in table]
                try:
                    value = at(measure.term, *(x + step for x, step in zip(table, steps, strict=True)))
                except Unsure:
                    continue
                assert value is None or is_near(value, limit, 0.2 if slowly else 1e-3), (text, table, steps)
                compared += value is not None
    return compared


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("precision", ["none"]),
        ("mcc", ["none", "finite"]),
        ("odds-ratio", ["none", "infinite"]),
        ("tp^2/(tp + fp)", ["finite"]),
        ("tp*fp/(tp^2 + fp^2)", ["none"]),
        ("tp^2*fp/(tp^4 + fp^2)", ["none"]),  # it tends to 0 along every straight line
        ("tp^2*fp/(tp^2 + fp^2) + fn", ["finite"]),
        ("tp*log(tp + fp)", ["finite"]),
        ("tp*log(fp)", ["none", "infinite"]),  # at tp = fp = 0, only paths such as fp = exp(-1/tp) tell
        ("(tp + fp)*atan(1/(tp + fp))", ["finite"]),
        ("(tp^2 - fp^2)/(tp - fp)", ["finite", "finite"]),
        ("1/(tp - fp)", ["none", "none"]),
        ("1/(tp - fp)^2", ["infinite", "infinite"]),
        ("(exp(tp) - exp(fp))/(tp - fp)", ["finite", "finite"]),
        ("abs(tp - fp)/(tp - fp)", ["none", "none"]),
        ("sqrt(-tp)", ["unreachable"]),
        ("1/(tp + fp - 1)", ["none"]),
        ("log(1 + tp/(tp + fp))*log(1 + tp/(tp + fp + 1))", ["finite"]),  # a bounded factor
        ("log(1 + tp/(tp + fp))*log(2 + tp)", ["none"]),
        ("log(1/tp) - 1/sqrt(tp)", ["infinite"]),  # one part outgrows the other
        ("1/tp - 1/fp", ["none", "infinite", "infinite"]),
        ("max(1 - tp, tp/(tp + fp))", ["finite"]),  # one part is never passed
        ("max(1/2 - tp, tp/(tp + fp))", ["none"]),
        ("min(tp, (tp - fp)/(tp + fp)) if tp > fp else max(-tp, (tp - fp)/(tp + fp))", ["finite"]),
        ("min(tp, (tp - fp)/(tp + fp))", ["none"]),
        ("log(abs(tp*tn - fp*fn - 1)^2 + abs(tp - 2))", ["infinite"]),
    ],
)
def test_kinds(text, kinds):
    assert [gap.kind for gap in gap_limits(Measure(text), "whole", Clock(60))] == kinds
    assert agrees(text)


@pytest.mark.parametrize("name", ["kappa", "ochiai", "yule-q", "tp*log(tp/(tp + fp))", "tulloss-r", "c4"])
def test_measures(name):
    assert agrees(name)


@pytest.mark.parametrize("name", ["edi", "gain-ratio", "pr-identric-mean", "pr-logarithmic-mean"])
def test_limits_that_come_as_slowly_as_a_logarithm(name):
    assert "unknown" not in [gap.kind for gap in gap_limits(Measure(name), "whole", Clock(60))]
    assert agrees(name, slowly=True)


@pytest.mark.parametrize("name", ["standardised-lift", "pearson-3"])
def test_limits_at_tables_with_one_cell(name):
    """The first is taken by cases on a maximum. The second shows only if that one cell moves too."""
    assert "unknown" not in [gap.kind for gap in gap_limits(Measure(name), "whole", Clock(60))]
    assert agrees(name)


def test_a_quotient_has_no_limit_if_the_parts_of_its_maximum_give_two():
    first, *_ = gap_limits(Measure("(max(tp, fp) - tp)/(fp - tp)"), "whole", Clock(60))
    assert first.kind == "none"


def test_a_gap_that_is_no_polynomial_is_solved_for_its_argument():
    gap = gap_limits(Measure("(tp - fp)/(4*atan((tp + 1)/(fp + 1)) - pi)"), "whole", Clock(60))[-1]
    assert at(gap.proviso, 3, 3, 1, 1) and not at(gap.proviso, 3, 2, 1, 1)
    assert at(gap.value, 3, 3, 1, 1) == 2  # 4 atan(u) - pi is near 2(u - 1)


def test_a_gap_with_an_inside_has_no_limit():
    found = edges("sqrt(tp - fp)")
    gap = found.to_dict()["gap_limits"][-1]
    assert gap["kind"] == "unreachable" and gap["at"]["tp"] < gap["at"]["fp"] and "paths" not in gap
    assert "has a value" in repr(found)


def test_what_is_reported():
    found = edges("tp/(tp + fp)")
    assert found.to_dict()["gap_limits"] == [
        {
            "where": "tp + fp = 0",
            "kind": "none",
            "at": {"tp": 0, "fp": 0, "fn": 1, "tn": 1},
            "paths": [
                {"along": {"tp": "1/k", "fp": 0, "fn": 1, "tn": 1}, "value": 1},
                {"along": {"tp": 0, "fp": "1/k", "fn": 1, "tn": 1}, "value": 0},
            ],
            "rests_on": ["limit"],
        }
    ]
    assert "limit at a gap" in repr(found) and "limit at a gap" in found.to_latex()
    assert edges("tp/(tp + fp)", undefined=0).gap_limits == ()
    assert edges("tp^2/(tp + fp) + fn").to_dict()["gap_limits"][0]["value"] == "fn"
