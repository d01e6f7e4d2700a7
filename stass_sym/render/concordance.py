"""Concordance results, described."""

from __future__ import annotations

from collections.abc import Sequence

from ..analysis.data.concordance import REGIONS, ChiSquared, Concordance, Regions, Sweep
from ..analysis.weighing.domains import label
from .document import Block, Inline, Math, Paragraph, Symbol, Table
from .phrases import percent
from .statements import relation
from .terminal import text

_CHI2, _SIZE = Math(Symbol("χ²₀₁", r"\chi^2_{01}")), Math("|c|")
_AT_LEAST = relation(">=")


def _r(r: float | None) -> str:
    return "undefined" if r is None else f"{r:.3f}"


def _grid(header: Sequence[Inline], rows: Sequence[Sequence[str]]) -> Table:
    return Table(header, rows, "l" + "r" * (len(header) - 1))


def shares(regions: Regions) -> list[str]:
    return [percent(size / max(regions.counts.sum(), 1)) for size in regions.sizes.values()]


def _thresholds(regions: Regions) -> Paragraph:
    c, chi2 = f"{regions.strong:g}", f"{regions.dependent:g}"
    prone: Inline = [Math(_SIZE, _AT_LEAST, c), " but ", Math(_CHI2, " < ", chi2)]
    averse: Inline = [Math(_SIZE, " < ", c), " but ", Math(_CHI2, _AT_LEAST, chi2)]
    return Paragraph(["Risk-prone: ", prone, ". Risk-averse: ", averse, "."])


def _concordances(results: Sequence[Concordance], regions: Sequence[Regions] = ()) -> list[Block]:
    rows = [[label(found.measure), _r(found.r), f"{found.used:,}"] for found in results]
    for row, found in zip(rows, regions, strict=False):
        row += shares(found)
    over = f" over the {results[0].tables:,} tables of total {results[0].total}"
    flat: Inline = [_SIZE, " or ", _CHI2, " does not vary over the tables where both are defined."]
    return [
        Paragraph(["Pearson's r between ", _SIZE, " and ", _CHI2, over]),
        _grid(["c", "r", "both defined", *(REGIONS if regions else ())], rows),
        *map(_thresholds, regions[:1]),
        *[Paragraph(["r is undefined when ", flat])] * any(x.r is None for x in results),
    ]


def _outside(sweep: Sweep) -> list[Block]:
    values = ", ".join(f"{value:g}" for value in sweep.outside)
    words = f"Outside the family's range, {sweep.range}: {sweep.parameter} = {values}."
    return [Paragraph(words)] if sweep.outside else []


def table(results: Sequence[Concordance], regions: Sequence[Regions] = ()) -> str:
    """Results for one total, with the share of each region if those are given."""
    return text(_concordances(results, regions))


def describe(result: Concordance | Sweep | Regions | ChiSquared) -> list[Block]:
    if isinstance(result, Concordance):
        return _concordances([result])
    if isinstance(result, Sweep):
        rows = [(f"{value:g}", _r(r)) for value, r in zip(result.values, result.r, strict=True)]
        title = f"Concordance of {label(result.family)} at total {result.total}"
        return [Paragraph(title), _grid([result.parameter, "r"], rows), *_outside(result)]
    if isinstance(result, Regions):
        return [_grid(["c", *REGIONS], [[label(result.measure), *shares(result)]]), _thresholds(result)]
    statistic = Math(Symbol("χ²", r"\chi^2"), f" = {result.statistic:.3f}")
    freedom = f" on {result.degrees_of_freedom} degree{'s' * (result.degrees_of_freedom > 1)} of freedom, "
    p: Inline = [Math("p"), f" = {result.p:.4g}" if result.p > 1e-300 else " < 1e-300"]
    return [Paragraph([statistic, freedom, p])]
