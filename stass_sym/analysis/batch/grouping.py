"""Formulas sorted, as they come, into groups that are proved to rank alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256

from ...calculation.floats import Array
from ...engine.tactics import fingerprint
from ...library.measure import Measure
from ..equivalence.comparison import DIRECTIONS, Comparison


@cache
def _pairs() -> Array:
    """Off the edges, where formulas that rank alike differ in their gaps, and small enough for floats."""
    usable = fingerprint.INTERIOR & ~fingerprint.on_domain(fingerprint.DOMAINS[-1])
    return fingerprint.pairs()[:, usable[fingerprint.pairs()].all(0)]


def sketch(measure: Measure) -> str:
    """A digest of how the measure orders some tables. It says which formulas are worth comparing."""
    values = fingerprint.values(measure.term, fingerprint.typical(measure.parameters, measure.ranges))
    return sha256(fingerprint.order(values, _pairs()).sign).hexdigest()[:12]


class Groups:
    """Each group goes by the line of its first formula, and keeps only that formula's text."""

    def __init__(self, read: Callable[[str], Measure], over: str, timeout: float) -> None:
        self.read, self.over, self.timeout = read, over, timeout
        self.firsts: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def start(self, sketch: str, line: int, text: str) -> int:
        self.firsts[sketch].append((line, text))
        return line

    def place(self, sketch: str, line: int, text: str) -> int:
        for first, other in self.firsts[sketch]:
            with suppress(Exception):  # a comparison that fails shows nothing, and must not end the run
                f, g = self.read(other), self.read(text)
                if f == g or DIRECTIONS.get(Comparison(f, g, self.over, self.timeout).relation) == 1:
                    return first
        return self.start(sketch, line, text)
