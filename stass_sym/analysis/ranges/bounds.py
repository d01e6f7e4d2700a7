"""What `edges` finds: bounds and the value at independence, each with its evidence."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...calculation.simplify import simplified
from ...display import Displayed
from ...engine.refute.grids import Cells
from ...engine.results import Result, spelling
from ...kernel.terms import TRUE, Term, all_of, as_term, constant, var
from ...library.measure import Measure
from ...logic.points import json_number
from ...logic.tables import P
from ...syntax.printing import to_text
from ..gaps import in_words
from ..report import heading
from .extremes import Extreme
from .gap_limits import GapLimit

RATE = var("$r")  # the share of the cases that have the attribute


def _cells(cells: Cells) -> dict[str, int | str]:
    return {
        name: cell.value if isinstance(cell.value, int) else to_text(cell)
        for name, cell in zip(P.cells, cells, strict=True)
    }


def _number(value: Any) -> int | str:
    if isinstance(value, float):
        return "infinity" if value > 0 else "-infinity"
    term = as_term(value)
    if (rational := constant(term)) is not None:
        return json_number(rational)
    return to_text(term if term.free else simplified(term), "naish")


def checked_by(*results: Result | None) -> str | None:
    ways = {result.checked_by for result in results if result is not None}
    return next((way for way in ("z3", "kernel") if way in ways), None)


def _basis(*results: Result | None) -> dict[str, Any]:
    return {"checked_by": way} if (way := checked_by(*results)) else {}


def _where(condition: Term) -> dict[str, str]:
    return {} if condition is TRUE else {"where": to_text(condition, "naish")}


def _gap(gap: GapLimit, notation: str) -> dict[str, Any]:
    found: dict[str, Any] = {"where": to_text(all_of(gap.where, gap.proviso), notation), "kind": gap.kind}
    if gap.value is not None:
        is_formula = isinstance(gap.value, Term) and gap.value.free
        found["value"] = to_text(gap.value, notation) if is_formula else _number(gap.value)  # type: ignore[arg-type]
    if gap.at:
        found["at"] = _cells(gap.at)
    if gap.paths:
        found["paths"] = [{"along": _cells(path.cells), "value": _number(path.value)} for path in gap.paths]
    return found | ({} if gap.kind in ("unknown", "unreachable") else {"rests_on": ["limit"]})


@dataclass(frozen=True)
class Bound:
    """The supremum (`side` 1) or infimum (-1) over all tables. If unknown, `best` is the furthest seen."""

    side: int
    best: Extreme | None
    proof: Result | None = None  # that no table passes it
    strictly: Result | None = None  # that none reaches it, or that those meeting `where` do and no others
    where: Term | None = None
    attained: Result | None = None  # that the table in `best` has the value

    @property
    def results(self) -> list[Result | None]:
        return [self.proof, self.strictly, self.attained]

    @property
    def rests_on(self) -> list[str]:
        """What the kernel has not checked: z3's word, and the limit along a line of tables."""
        has_limit = self.kind not in ("reached", "unknown")
        return ["z3"] * (checked_by(*self.results) == "z3") + ["limit"] * has_limit

    @property
    def kind(self) -> str:
        """reached, approached (never reached), tight (one or the other), unbounded or unknown."""
        if self.best is not None and isinstance(self.best.value, float) and self.best.value * self.side > 0:
            return "unbounded"
        if self.best is None or self.proof is None:
            return "unknown"
        return "reached" if self.best.is_reached else "tight" if self.strictly is None else "approached"

    @property
    def value(self) -> int | str | None:
        return None if self.best is None or self.kind == "unknown" else _number(self.best.value)

    def to_dict(self, notation: str = "confusion") -> dict[str, Any]:
        found = {"verdict": "unknown" if self.kind == "unknown" else "proved", "kind": self.kind}
        seen: dict[str, Any] = {}
        if self.best is not None:
            seen = {
                "value": _number(self.best.value),
                "at" if self.best.is_reached else "along": _cells(self.best.cells),
            }
        if self.kind == "unknown":
            return found | {"furthest_seen": seen or None}
        if self.where is not None:
            seen["just_where"] = "everywhere" if self.where is TRUE else to_text(self.where, notation)
        return found | seen | _basis(*self.results) | ({"rests_on": self.rests_on} if self.rests_on else {})


@dataclass(frozen=True)
class DomainBound:
    """The maximum or minimum on each domain that meets `where`, in M and N, and a point that reaches it."""

    value: Term
    point: tuple[Term, Term]
    proof: Result  # that no point passes that one
    attained: Result  # that it is a point of each such domain, and has the value
    where: Term = TRUE
    otherwise: tuple[tuple[Term, DomainBound | None], ...] = ()  # for other domains; None if unknown

    @property
    def results(self) -> list[Result | None]:
        return [self.proof, self.attained]

    def to_dict(self) -> dict[str, Any]:
        found = {"value": _number(self.value), "point": [_number(x) for x in self.point]}
        others = [
            _where(where) | (bound.to_dict() if bound else {"value": None}) for where, bound in self.otherwise
        ]
        return _where(self.where) | found | _basis(*self.results) | ({"otherwise": others} if others else {})


@dataclass(frozen=True)
class Independence:
    """The value where tp tn = fp fn, in M, N and RATE. Two values that differ show that it is no constant."""

    value: Term | None = None
    proof: Result | None = None
    differing: tuple[Extreme, ...] = ()
    where: Term = TRUE  # the domains on which `value` is proved
    exists: Result | None = None  # that a formula in RATE has a value there
    setting: tuple[tuple[Term, Term], ...] = ()  # of a family's parameters, for the values that differ

    @property
    def results(self) -> list[Result | None]:
        return [self.proof, self.exists]

    @property
    def kind(self) -> str:
        """constant, varies, undefined or unknown."""
        if self.differing or self.proof is None:
            return "varies" if self.differing else "unknown"
        return "undefined" if self.value is None else "constant"

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "verdict": "unknown" if self.kind == "unknown" else "proved",
            "kind": self.kind,
        }
        found["value"] = None if self.value is None else _number(self.value)
        found |= _where(self.where)
        if self.differing:
            found["examples"] = [{"value": _number(e.value), "at": _cells(e.cells)} for e in self.differing]
            found |= (
                {"examples_for": {v.value[1:]: _number(x) for v, x in self.setting}} if self.setting else {}
            )
        return found | _basis(*self.results)


@dataclass(frozen=True, repr=False)
class Edges(Displayed):
    measure: Measure
    over: str
    condition: Term
    undefined_where: Term | None
    lower: Bound
    upper: Bound
    domain_lower: DomainBound | None  # None if unknown
    domain_upper: DomainBound | None
    independence: Independence
    gap_limits: tuple[GapLimit, ...]

    topic = "edges"

    @property
    def results(self) -> list[Result]:
        """For a certificate: every claim that was proved, and each table that reaches a bound."""
        firsts = [bound for bound in (self.domain_lower, self.domain_upper) if bound]
        others = [bound for first in firsts for _, bound in first.otherwise if bound]
        parts: list[Any] = [self.lower, self.upper, *firsts, *others, self.independence]
        return [result for part in parts for result in part.results if result is not None]

    def to_dict(self) -> dict[str, Any]:
        notation, gaps = spelling(self.measure.notation), self.undefined_where
        on_domain = {"lower": self.domain_lower, "upper": self.domain_upper}
        return heading(self.measure, self.over, self.condition) | {
            "undefined_where": None if gaps is None else to_text(gaps, notation),
            "undefined_in_words": None if gaps is None else in_words(gaps),
            "gap_limits": [_gap(gap, notation) for gap in self.gap_limits],
            "lower": self.lower.to_dict(notation),
            "upper": self.upper.to_dict(notation),
            "on_each_domain": {side: bound and bound.to_dict() for side, bound in on_domain.items()},
            "at_independence": self.independence.to_dict(),
        }
