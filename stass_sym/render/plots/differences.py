"""Where things go wrong: two measures that disagree, and a counterexample to a property."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...analysis.weighing.domains import label
from ...errors import InputError
from ...kernel.exact import Evaluation, approximate, simplest
from ...kernel.terms import Term, num, substitute
from ...library.measure import Measure, fixed
from ...logic.tables import P
from .canvas import ACCENT, ALERT, INK, Axes, axes_for, legend_below, literal, panels
from .surfaces import DOMAIN, draw_contours, frame, heights, levels_of, sides, titled, whole_grid


def disagreement(first: Term, second: Term, M: int, N: int) -> tuple[Any, Any]:
    """For each whole point, the share of the others that the two order differently against it.

    Ties count, and it is NaN where either is undefined.
    """
    grid = whole_grid(M, N)
    f, g = (grid.points.ranks(term).astype(np.int16) for term in (first, second))
    both = (f >= 0) & (g >= 0)
    differ = np.sign(f[:, None] - f[both]) != np.sign(g[:, None] - g[both])
    return grid, np.where(both, differ.sum(axis=1) / max(both.sum() - 1, 1), np.nan).reshape(grid.m.shape)


def plot_disagreement(
    first: Any,
    second: Any,
    M: int = DOMAIN[0],
    N: int = DOMAIN[1],
    *,
    roc: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Both measures' contours, over whole points shaded by how often the two order them differently."""
    from matplotlib.ticker import PercentFormatter

    measures, (M, N) = (fixed(first), fixed(second)), sides(M, N)
    grid, share = disagreement(measures[0].term, measures[1].term, M, N)
    ax = axes_for(ax, (6.2, 4.7))
    up, along = frame(ax, M, N, roc)
    worst = np.nan_to_num(share).max()
    shading = ax.pcolormesh(
        grid.n / along, grid.m / up, share, cmap="Oranges", vmin=0, vmax=worst or 1, alpha=0.75
    )
    bar = ax.figure.colorbar(
        shading,
        cax=ax.inset_axes([1.04, 0, 0.04, 1]),
        format=PercentFormatter(1, 0 if worst > 0.05 or not worst else 1),
    )
    bar.set_label("other points ordered differently")
    handles, words = [], [literal(label(f), 26) for f in measures]
    for f, colour, dashes in zip(measures, (INK, ACCENT), ("solid", "dashed"), strict=True):
        fine, values = heights(f.term, M, N)
        if len(levels := levels_of(values)) and min(values.shape) > 1:
            ax.contour(
                fine.n / along, fine.m / up, values, levels, colors=colour, linestyles=dashes, linewidths=0.9
            )
        handles += ax.plot([], [], color=colour, linestyle=dashes, linewidth=1.2)
    if (gaps := np.isnan(share)).any():
        handles += ax.plot(
            grid.n[gaps] / along, grid.m[gaps] / up, "x", color=ALERT, mew=1.5, clip_on=False, zorder=4
        )
        words.append("undefined")
    legend_below(ax, handles, words, 3)
    titled(ax, "Where the rankings differ" if worst else "The rankings agree on the points drawn", M, N)
    return ax


def plot_counterexample(measure: Any, counterexample: Any, *, axes: Any = None) -> list[Axes]:
    """Every table of a counterexample on the measure's contours, with axes for each of its domains.

    Its points are filled, and the image of each is the same shape in outline.
    """
    if counterexample is None:
        raise InputError("there is no counterexample to draw: the property was not refuted")
    f = Measure(measure)
    term = substitute(f.term, {p: num(counterexample.assignment[p]) for p in f.parameters})
    setting = "".join(f", {name} = {value}" for name, value in counterexample.parameters.items())
    domains: dict[tuple, list[tuple]] = {}
    count = len(counterexample.points)
    for i, table in enumerate(counterexample.tables):
        domains.setdefault(table[:2], []).append((table, "os"[i % count], i >= count))
    axes = panels(axes, len(domains), (4.6, 4.5))
    for ax, ((M, N), tables) in zip(axes, domains.items(), strict=True):
        draw_contours(ax, term, M, N, key=False)
        handles, words = [], []
        for table, marker, is_image in tables:
            value = Evaluation(dict(zip(P, table, strict=True))).value(term)
            style = (
                {"color": INK, "mfc": "none", "mew": 2, "ms": 13} if is_image else {"color": ALERT, "ms": 8}
            )
            handles += ax.plot(float(table[3]), float(table[2]), marker, clip_on=False, zorder=6, **style)
            words.append(f"$f$({table[2]}, {table[3]}) {_equals(value)}" + ", an image" * is_image)
        legend_below(ax, handles, words)
        titled(ax, label(f) + setting, M, N)
    return axes


def _equals(value: Any) -> str:
    if value is None:
        return "is undefined"
    value = simplest(value)
    return f"≈ {approximate(value):.12g}" if isinstance(value, Term) or len(str(value)) > 24 else f"= {value}"
