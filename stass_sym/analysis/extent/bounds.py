"""What `edges` finds: bounds and the value at independence, each with its evidence."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...display import Displayed
from ...kernel.terms import TRUE, Term, as_term, constant, var
from ...prover.gaps import in_words
from ...prover.results import Result, spelling
from ...syntax.printing import to_text
from ...theory.faces import DomainKind
from ...theory.measure import Measure
from ...theory.points import json_number
from ...theory.simplify import simplified
from ...theory.tables import P
from .extremes import Cells, Extreme

RATE = var("$r")  # the share of the cases that have the attribute
Proofs = dict[DomainKind, Result]  # of one fact, on each kind of domain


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


def checked_by(*proofs: Proofs | None) -> str | None:
    ways = {result.checked_by for proof in proofs if proof for result in proof.values()}
    return "z3" if "z3" in ways else "kernel" if ways else None


def _basis(*proofs: Proofs | None) -> dict[str, Any]:
    return {"checked_by": way} if (way := checked_by(*proofs)) else {}


def _where(condition: Term) -> dict[str, str]:
    return {} if condition is TRUE else {"where": to_text(condition, "naish")}


@dataclass(frozen=True)
class Bound:
    """The supremum (`side` 1) or infimum (-1) over all tables. If unknown, `best` is the furthest seen."""

    side: int
    best: Extreme | None
    proof: Proofs | None = None  # that no table passes it
    strictly: Proofs | None = None  # that none reaches it, or that those meeting `where` do and no others
    where: Term | None = None

    @property
    def kind(self) -> str:
        """reached, approached (never reached), tight (one or the other), unbounded or unknown."""
        if self.best is not None and isinstance(self.best.value, float) and self.best.value * self.side > 0:
            return "unbounded"
        if self.best is None or self.proof is None:
            return "unknown"
        return "reached" if self.best.is_reached else "approached" if self.strictly else "tight"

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
        where = (
            {}
            if self.where is None
            else {"just_where": to_text(self.where, notation) if self.where is not TRUE else "everywhere"}
        )
        return found | seen | where | _basis(self.proof, self.strictly)


@dataclass(frozen=True)
class DomainBound:
    """The maximum or minimum on each domain that meets `where`, in M and N, and a point that reaches it."""

    value: Term
    point: tuple[Term, Term]
    proof: Proofs
    where: Term = TRUE
    otherwise: tuple[tuple[DomainKind, DomainBound | None], ...] = ()  # None if unknown

    def to_dict(self) -> dict[str, Any]:
        found = {"value": _number(self.value), "point": [_number(x) for x in self.point]}
        others = [
            _where(kind.condition) | (bound.to_dict() if bound else {"value": None})
            for kind, bound in self.otherwise
        ]
        return _where(self.where) | found | _basis(self.proof) | ({"otherwise": others} if others else {})


@dataclass(frozen=True)
class Independence:
    """The value where tp tn = fp fn, in M, N and RATE. Two values that differ show that it is no constant."""

    value: Term | None = None
    proof: Proofs | None = None
    differing: tuple[Extreme, ...] = ()
    where: Term = TRUE  # the domains on which `value` is proved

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
        return found | _basis(self.proof)


@dataclass(frozen=True, repr=False)
class Edges(Displayed):
    measure: Measure
    over: str
    undefined_where: Term | None
    lower: Bound
    upper: Bound
    domain_lower: DomainBound | None  # None if unknown
    domain_upper: DomainBound | None
    independence: Independence

    topic = "edges"

    def to_dict(self) -> dict[str, Any]:
        notation, gaps = spelling(self.measure.notation), self.undefined_where
        on_domain = {"lower": self.domain_lower, "upper": self.domain_upper}
        return {
            "formula": to_text(self.measure.term, notation),
            **({"name": self.measure.name} if self.measure.name else {}),
            "over": self.over,
            "undefined_where": None if gaps is None else to_text(gaps, notation),
            "undefined_in_words": None if gaps is None else in_words(gaps),
            "lower": self.lower.to_dict(notation),
            "upper": self.upper.to_dict(notation),
            "on_each_domain": {side: bound and bound.to_dict() for side, bound in on_domain.items()},
            "at_independence": self.independence.to_dict(),
        }
