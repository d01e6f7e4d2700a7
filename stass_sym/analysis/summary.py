"""The facts that open a report: the range, the value at chance, and a known measure that is as good as f.

Each has little time, and is left out unless it is proved. `batch/fingerprints.json` only suggests which
known measure to try; `python -m stass_sym.analysis.summary` writes it again.
"""

from __future__ import annotations

import json
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import compare
from ..engine.tactics import fingerprint as sample
from ..errors import InputError
from ..kernel.terms import TRUE, Term
from ..library import catalogue
from ..library.measure import Measure
from .ranges.bounds import Bound, Independence
from .ranges.edges import outline
from .report import Report

SECONDS = 0.3  # at most, for each claim
CLAIMS = 8  # about how many there are. Together they have no more than one property's time.
INDEX = Path(__file__).parent / "batch" / "fingerprints.json"
_DOMAINS = [np.flatnonzero(sample.INTERIOR & sample.on_domain(x))[-26:] for x in ((13, 7), (23, 31))]


class Fingerprint(NamedTuple):
    order: str  # a letter for each table's rank on its domain, or - where there is no value
    reverse: str  # the same of -f
    mean: float


class Known(NamedTuple):
    entry: catalogue.Entry
    relation: str  # identical, same-ranking or reversed-ranking
    checked_by: str | None


class Summary(NamedTuple):
    edges: tuple[Bound, Bound, Independence] | None = None
    known: Known | None = None


def _ranks(values: Any) -> str:
    own, other = values[:, :, None], values[:, None, :]
    below = (other < own) & ~np.isclose(other, own, rtol=1e-9, atol=1e-12)
    pairs = zip(below.sum(axis=2).ravel(), np.isnan(values).ravel(), strict=True)
    return "".join("-" if is_gap else chr(ord("a") + rank) for rank, is_gap in pairs)


def fingerprint(formula: Term) -> Fingerprint:
    values = sample.estimate(formula, sample.COLUMNS).value[_DOMAINS,]
    with np.errstate(all="ignore"):
        mean = np.where(np.isfinite(values), values / values.size, 0).sum()
        return Fingerprint(_ranks(values), _ranks(-values), float(f"{mean:.8g}"))


def index() -> dict[str, tuple[str, float]]:
    """The order and the mean of each catalogue measure that is no family."""
    found = {e.id: fingerprint(Measure(e.id).term) for e in catalogue.entries() if not e.params}
    return {id: (one.order, one.mean) for id, one in found.items()}


def _candidate(measure: Measure) -> catalogue.Entry | None:
    """One that looks equal, else one that looks to rank alike, else in reverse. The catalogue breaks ties."""
    own, stored = fingerprint(measure.term), json.loads(INDEX.read_text(encoding="utf-8"))
    alike = {
        id: (order != own.order, not isclose(mean, own.mean, rel_tol=1e-6, abs_tol=1e-12))
        for id, (order, mean) in stored.items()
        if order in (own.order, own.reverse) and not (id == measure.name and Measure(id) == measure)
    }
    return catalogue.lookup(min(alike, key=alike.__getitem__)) if alike else None


def _known(measure: Measure, over: str, seconds: float) -> Known | None:
    if (entry := _candidate(measure)) is None:
        return None
    found = compare(measure, entry.id, over, seconds)
    if found.relation in ("different", "unknown"):
        return None
    return Known(entry, found.relation, found.relations[-1].checked_by)


def summary(report: Report) -> Summary:
    """Nothing for a family, or under an assumption: the facts would be read as being about those."""
    measure, seconds = report.measure, min(SECONDS, report.timeout / CLAIMS)
    if measure.parameters or report.condition is not TRUE:
        return Summary()
    try:
        bounds = outline(Measure(measure, "confusion"), report.over, seconds)
        return Summary(bounds, _known(measure, report.over, seconds))
    except InputError:  # past some limit, which the verdicts are not
        return Summary()


if __name__ == "__main__":
    rows = (f" {json.dumps(id)}: {json.dumps(row)}" for id, row in index().items())
    INDEX.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
