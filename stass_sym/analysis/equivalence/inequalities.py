"""Inequalities between two measures, claimed on all tables where both are defined."""

from __future__ import annotations

from ...kernel.terms import apply
from ...logic.spaces import ONE_TABLE
from ...logic.statements import Property, Statement, f, g
from ...logic.tables import P

_SIDES = {"f": f(P), "g": g(P), "|f|": apply("abs", f(P)), "|g|": apply("abs", g(P))}


def _at_most(low: str, high: str) -> Property:
    statement = Statement(_SIDES[low] <= _SIDES[high], (), ONE_TABLE)
    return Property(f"{low} <= {high}", f"{low} never exceeds {high}", (statement,))


AT_MOST, SIZE_AT_MOST = _at_most("f", "g"), _at_most("|f|", "|g|")
INEQUALITIES = (AT_MOST, _at_most("g", "f"), SIZE_AT_MOST, _at_most("|g|", "|f|"))
