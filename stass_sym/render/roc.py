"""An ROC analysis, described."""

from __future__ import annotations

from decimal import Context

from ..analysis.weighing.domains import label
from ..analysis.weighing.roc import Roc
from .document import Block, Inline, Math, Paragraph, Table
from .phrases import percent


def threshold_text(curve: Roc) -> str:
    """Every digit, as rounding might change the classifier."""
    if isinstance(curve.best.threshold, float):
        return "inf"
    top, bottom = curve.best.threshold.as_integer_ratio()
    return f"{Context(prec=top.bit_length() + bottom.bit_length()).divide(top, bottom):f}"


def describe(curve: Roc) -> list[Block]:
    rates = curve.best.rates
    rows: list[list[Inline]] = [
        ["area under the ROC curve", f"{float(curve.area):.4f}"],
        ["best threshold", Math(f"f > {threshold_text(curve)}")],
        ["its cost", f"{float(curve.best.cost):.6g}"],
        ["its TPR, FPR and PER", ", ".join(f"{float(x):.4f}" for x in (*rates, rates.per))],
    ]
    blocks: list[Block] = [Table([label(curve.measure), f"on {curve.source}"], rows, "ll")]
    if any(curve.undefined):
        causes, others = (percent(float(share)) for share in curve.undefined)
        words = (
            f"It is undefined for {causes} of the causes and {others} of the rest, which exceed no threshold."
        )
        blocks.append(Paragraph(words))
    return blocks
