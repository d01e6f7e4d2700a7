"""A measure against χ²₀₁, as in Szczęch and Susmaga's slides."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...analysis.data.concordance import GRID, REGIONS, Regions, Sweep, concordance_sweep, risk_regions
from ..concordance import shares
from .canvas import ACCENT, ALERT, INK, Axes, axes_for, caption, legend_below, literal, panels

COLOURS = ("#5aa469", ALERT, ACCENT)  # of the regions: green, red and blue, as in the slides
BARS = 40


def _regions(source: Any, options: dict[str, Any]) -> Regions:
    return source if isinstance(source, Regions) else risk_regions(source, **options)


def _labelled(ax: Axes, regions: Regions, height: str, alpha: float) -> Axes:
    from matplotlib.patches import Patch

    labels = [f"{name} {share}" for name, share in zip(regions.sizes, shares(regions), strict=True)]
    legend_below(
        ax, [Patch(color=colour, alpha=alpha, linewidth=0) for colour in COLOURS], labels, len(REGIONS)
    )
    ax.set(
        xlim=regions.span,
        xlabel="$c$",
        ylabel=height,
        title=f"{caption(regions.measure)}, total {regions.total}",
    )
    return ax


def plot_risk(measure: Any, ax: Axes | None = None, **options: Any) -> Axes:
    """A scatter plot of χ²₀₁ against a measure. Takes `Regions`, or the arguments of `risk_regions`."""
    regions, ax = _regions(measure, options), axes_for(ax)
    (low, high), strong = regions.span, regions.strong
    for left, right, is_strong in ((low, -strong, True), (-strong, strong, False), (strong, high, True)):
        for bottom, top, is_dependent in ((0, regions.dependent, False), (regions.dependent, 1, True)):
            colour = COLOURS[0 if is_strong == is_dependent else 1 if is_strong else 2]
            if left < right:
                ax.fill_between([left, right], bottom, top, color=colour, alpha=0.25, linewidth=0)
    across, up = np.nonzero(regions.counts.sum(axis=0))  # a dot for each cell that holds a table
    size = 2 if len(across) > 2000 else 9
    x, y = low + (across + 0.5) / GRID[0] * (high - low), (up + 0.5) / GRID[1]
    ax.scatter(x, y, s=size, color=INK, linewidths=0, rasterized=True, clip_on=False)
    ax.set_ylim(0, 1)
    return _labelled(ax, regions, r"$\chi^2_{01}$", 0.25)


def plot_risk_histogram(measure: Any, ax: Axes | None = None, **options: Any) -> Axes:
    """The triple-region histogram: a measure's values, each bar split among the three regions."""
    regions, ax = _regions(measure, options), axes_for(ax)
    heights, edges = (
        regions.counts.reshape(len(REGIONS), BARS, -1).sum(axis=2),
        np.linspace(*regions.span, BARS + 1),
    )
    for height, top, colour in zip(heights, heights.cumsum(axis=0), COLOURS, strict=True):
        ax.bar(
            edges[:-1],
            height,
            np.diff(edges),
            top - height,
            align="edge",
            color=colour,
            edgecolor="white",
            linewidth=0.3,
        )
    ax.set_ylim(0, 1.05 * max(heights.sum(axis=0).max(), 1))
    return _labelled(ax, regions, "tables", 1)


def plot_sweep(family: Any, ax: Axes | None = None, **options: Any) -> Axes:
    """Concordance against a family's parameter. Takes a `Sweep`, or the arguments of `concordance_sweep`."""
    sweep, ax = family if isinstance(family, Sweep) else concordance_sweep(family, **options), axes_for(ax)
    order = np.argsort(sweep.values)
    style = ("o-", "x--", "s:")[len(ax.lines) % 3]  # so that equal curves can be told apart
    ax.plot(
        *np.array([sweep.values, sweep.r], float)[:, order],
        style,
        markersize=4,
        label=" " + caption(sweep.family),
    )
    if sweep.outside:
        outside = np.array([sweep.values, sweep.r], float)[:, np.isin(sweep.values, sweep.outside)]
        words = literal(f"outside {sweep.range}")
        ax.scatter(*outside, s=90, facecolors="none", edgecolors=ALERT, label=" " + words)
    ax.set(xlabel=literal(sweep.parameter), ylabel="concordance $r$", title=f"total {sweep.total}")
    ax.legend(frameon=False)
    return ax


def plot_each(
    plot: Callable[[Regions, Axes], Axes], regions: Sequence[Regions], axes: Any = None
) -> list[Axes]:
    """A panel for each measure."""
    return list(map(plot, regions, panels(axes, len(regions), (5.2, 4.0))))


def plot_sweeps(sweeps: Sequence[Sweep], ax: Axes | None = None) -> Axes:
    for sweep in sweeps:
        ax = plot_sweep(sweep, ax)
    return ax
