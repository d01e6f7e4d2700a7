"""Models and classifiers in ROC space (Naish's Figures 8 and 9)."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from ...analysis.weighing.choosing import Experiment
from ...analysis.weighing.models import chance
from ...analysis.weighing.roc import Roc
from ..choosing import best_p
from ..roc import threshold_text
from .canvas import ACCENT, ALERT, FAINT, INK, Axes, axes_for, caption, legend_below, literal, roc_space

REACH = 0.055  # half the length of a piece of contour


def _iso_per(ax: Axes, per: Fraction, **style: Any) -> Any:
    """The points of one PER lie on a line from the perfect corner to the diagonal."""
    return ax.plot([0, float(per)], [1, float(per)], ":", clip_on=False, **style)[0]


def plot_experiment(result: Experiment, *, ax: Axes | None = None) -> Axes:
    """Each model's expected bug, its line of equal PER, and a contour of its best planar measure."""
    ax = axes_for(ax, (5.4, 5.2 + 0.2 * -(-len(result.columns) // 2)))
    roc_space(ax)
    handles, words = [], []
    for i, column in enumerate(result.columns):
        rates, p, colour = column.model.rates, float(column.best.p), f"C{i}"
        x, y = float(rates.fpr), float(rates.tpr)
        ax.plot([0, x], [1, y], ":", color=colour, linewidth=1)
        dx, dy = REACH * np.array([p, 1 - p]) / np.hypot(p, 1 - p)
        ax.plot([x - dx, x + dx], [y - dy, y + dy], color=colour, linewidth=2)
        handles += ax.plot(x, y, "o", color=colour)
        words.append(
            f"{literal(column.model.name, 16, 1)}: PER {float(rates.per):.2f}, $p$ = {best_p(column.best)}"
        )
    reach = min(
        1.0,
        max(
            0.5,
            *(float(rate) + REACH for c in result.columns for rate in (c.model.rates.fnr, c.model.rates.fpr)),
        ),
    )
    ax.set(xlim=(-0.02, reach + 0.02), ylim=(0.98 - reach, 1.02))
    ax.set_title("Expected rates of a bug, with a contour\nof the best planar measure", fontsize="medium")
    legend_below(ax, handles, words, 2)
    return ax


def plot_roc(curve: Roc, per: Any = None, *, ax: Axes | None = None) -> Axes:
    """The curve, the line of least cost, and a line of equal PER: by default, that of the best threshold."""
    rates = curve.best.rates
    per = rates.per if per is None else chance(per, "PER")
    ax = axes_for(ax, (5.2, 5.6))
    roc_space(ax)
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    x, y = float(rates.fpr), float(rates.tpr)
    ax.plot([0, 1], [0, 1], color=FAINT, linewidth=0.6)
    handles = [
        *ax.plot(curve.fpr, curve.tpr, color=ACCENT, linewidth=1.8, clip_on=False),
        *ax.plot(x, y, "o", color=ALERT, clip_on=False, zorder=5),
        ax.axline((x, y), slope=float(curve.slope), color=INK, linestyle="--", linewidth=1),
        _iso_per(ax, per, color=ALERT),
    ]
    words = [
        f"ROC curve, area {float(curve.area):.3f}",
        f"best threshold, {literal(threshold_text(curve), 14, 1)}",
        "equal cost",
        f"equal PER, {float(per):.2f}",
    ]
    ax.set_title(f"{caption(curve.measure)}\non {literal(curve.source, lines=1)}", fontsize="medium")
    legend_below(ax, handles, words, 2)
    return ax
