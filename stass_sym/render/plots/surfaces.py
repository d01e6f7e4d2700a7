"""A measure over a domain: its contours, its surface, and its duals (Naish's Figures 2 to 6)."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ...analysis.order import Points, enclosures
from ...analysis.surds import packed
from ...analysis.weighing.domains import label, positive_integer
from ...calculation.floats import Array
from ...errors import InputError
from ...kernel.exact import Evaluation
from ...kernel.terms import Rational, Term
from ...library.measure import fixed
from ...logic.tables import MAPS, P
from .canvas import ALERT, INK, Axes, axes_for, legend_below, literal, panels, roc_space

DOMAIN = (10, 15)  # unequal sides, so that scaled and unscaled symmetries look different
FINE, COARSE = 240, 40  # steps a side: for smooth curves, and for points that are looked at exactly
MAX_SIDE = 10**100
COLOURS = "YlGnBu"
PLOTTED_DUALS = ("inversion", "nm", "rotation", "correlation", "error")


def sides(M: Any, N: Any) -> tuple[int, int]:
    M, N = positive_integer(M, "M"), positive_integer(N, "N")
    if max(M, N) > MAX_SIDE:
        raise InputError("M and N may be at most 10^100 in a plot")
    return M, N


class Grid(NamedTuple):
    """Points in rows of equal m, and their coordinates as floats."""

    points: Points
    m: Array
    n: Array


def _grid(M: Rational, N: Rational, ms: list[int], ns: list[int], denominator: int) -> Grid:
    m, n = np.meshgrid(*(packed(np.array(side, object)) for side in (ms, ns)), indexing="ij")
    floats = ((side / denominator).astype(float) for side in (m, n))
    return Grid(Points(M, N, m.ravel(), n.ravel(), denominator), *floats)


def whole_grid(M: Rational, N: Rational) -> Grid:
    """The whole points, thinned evenly if a side is longer than COARSE."""
    ms, ns = (sorted({int(side) * i // COARSE for i in range(COARSE + 1)}) for side in (M, N))
    return _grid(M, N, ms, ns, 1)


def heights(term: Term, M: Rational, N: Rational) -> tuple[Grid, Array]:
    """A measure's values over a domain, with NaN where there is none to draw."""
    unit = M.denominator * N.denominator
    ms, ns = ([int(side * unit) * i for i in range(FINE + 1)] for side in (M, N))
    fine = _grid(M, N, ms, ns, FINE * unit)
    for grid in (fine, whole_grid(M, N)):  # some functions have floats only at whole points
        value, error = grid.points.estimate(term)
        doubt = np.isinf(error)
        if doubt.mean() < 0.5:
            break
    return grid, np.where(doubt, np.nan, value).reshape(grid.m.shape)


def levels_of(values: Array, count: int = 10) -> Array:
    """Round, evenly spaced levels; or, if a pole would crowd those into a corner, even shares of the area."""
    from matplotlib.ticker import MaxNLocator

    values = values[~np.isnan(values)]
    if not len(values) or np.ptp(values) <= 1e-12 * np.abs(values).max():
        return values[:0]
    if np.ptp(np.quantile(values, [0.1, 0.9])) < np.ptp(values) / 5:
        shares = np.quantile(values, (np.arange(count - 1) + 0.5) / (count - 1))
        levels = np.unique([float(f"{x:.1g}") for x in shares])
        if len(levels := levels[(levels > values.min()) & (levels < values.max())]) > 2:
            return levels
    levels = np.array(MaxNLocator(count, steps=[1, 2, 2.5, 5, 10]).tick_values(values.min(), values.max()))
    margin = 1e-9 * np.ptp(values)
    return levels[(levels > values.min() + margin) & (levels < values.max() - margin)]


def frame(ax: Axes, M: Rational, N: Rational, roc: bool) -> tuple[float, float]:
    """Set up the axes, with m upwards, and return what m and n are to be divided by."""
    from matplotlib.ticker import MaxNLocator

    if roc:
        roc_space(ax)
        return float(M), float(N)
    ax.set(
        xlabel="false positives, $n$", ylabel="true positives, $m$", xlim=(0, float(N)), ylim=(0, float(M))
    )
    ax.set_box_aspect(min(max(float(M / N), 0.5), 1.5))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return 1.0, 1.0


def _gaps(term: Term, M: Rational, N: Rational) -> tuple[Array, Array]:
    grid = whole_grid(M, N)
    undefined = np.isnan(enclosures(term, grid.points)[0]).reshape(grid.m.shape)
    return grid.m[undefined], grid.n[undefined]


def _shades(count: int) -> Array:
    from matplotlib import colormaps

    return colormaps[COLOURS](np.linspace(0.02, 0.62, count))


def _label(ax: Axes, lines: Any, extent: Array) -> None:
    """Label each contour near the falling diagonal, clear of the edges and of the other labels.

    The labels are level, as a minus sign along a line is lost in it.
    """
    spots: list[Array] = []
    box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "alpha": 0.85, "linewidth": 0}
    for level, path in zip(lines.levels, lines.get_paths(), strict=True):
        words, at = f"{level:.6g}".replace("-", "−"), path.vertices / extent
        room = np.array([0.03 + 0.02 * len(words), 0.06])
        at = at[(np.abs(at - 0.5) < 0.5 - room * 0.6).all(axis=1)]
        for spot in spots:
            at = at[(np.abs(at - spot) > room).any(axis=1)]
        if len(at):
            spots.append(at[np.abs(at.sum(axis=1) - 1).argmin()])
            ax.text(*spots[-1] * extent, words, ha="center", va="center", fontsize=7, bbox=box)


def draw_contours(
    ax: Axes, term: Term, M: Rational, N: Rational, roc: bool = False, key: bool = True
) -> None:
    up, along = frame(ax, M, N, roc)
    grid, values = heights(term, M, N)
    x, y, levels = grid.n / along, grid.m / up, levels_of(values)
    if len(levels) and min(values.shape) > 1:
        bands = [np.nanmin(values), *levels, np.nanmax(values)]
        ax.contourf(x, y, values, bands, colors=_shades(len(levels) + 1))
        lines = ax.contour(x, y, values, levels, colors=INK, linewidths=0.6, linestyles="solid")
        _label(ax, lines, np.array([float(N) / along, float(M) / up]))
    elif not np.isnan(values).all():
        ax.text(0.5, 0.5, f"{np.nanmean(values):.6g} throughout", transform=ax.transAxes, ha="center")
    m, n = _gaps(term, M, N)
    if len(m):
        marks = ax.plot(n / along, m / up, "x", color=ALERT, markersize=6, mew=1.5, clip_on=False, zorder=4)
        if key:
            legend_below(ax, marks, ["undefined"])


def titled(ax: Axes, name: str, M: Rational, N: Rational) -> None:
    M_text, N_text = (str(side) if side < 10**15 else f"{float(side):.6g}" for side in (M, N))
    ax.set_title(f"{literal(name)}\n$M$ = {M_text}, $N$ = {N_text}", fontsize="medium", pad=9)


def plot_contours(
    measure: Any, M: int = DOMAIN[0], N: int = DOMAIN[1], *, roc: bool = False, ax: Axes | None = None
) -> Axes:
    """The contours over the domain (M, N), or over ROC space. Crosses mark undefined whole points."""
    f, (M, N) = fixed(measure), sides(M, N)
    ax = axes_for(ax)
    draw_contours(ax, f.term, M, N, roc)
    titled(ax, label(f), M, N)
    return ax


def plot_surface(
    measure: Any, M: int = DOMAIN[0], N: int = DOMAIN[1], *, roc: bool = False, ax: Axes | None = None
) -> Axes:
    """The surface, on three-dimensional axes. Crosses on the floor mark undefined whole points."""
    f, (M, N) = fixed(measure), sides(M, N)
    ax = axes_for(ax, (5.6, 4.8), projection="3d")
    if ax.name != "3d":
        raise InputError('a surface needs three-dimensional axes: make them with projection="3d"')
    up, along = (float(M), float(N)) if roc else (1.0, 1.0)
    grid, values = heights(f.term, M, N)
    x, y, known = grid.n / along, grid.m / up, values[~np.isnan(values)]
    floor = 0.0
    if len(known):
        low, high = np.quantile(known, [0.05, 0.95])
        values = np.clip(values, low - 2 * (high - low), high + 2 * (high - low)) if low < high else values
        cut, floor = np.nanmax(values) < known.max() or np.nanmin(values) > known.min(), np.nanmin(values)
        edges = {"edgecolor": (0, 0, 0, 0.25), "linewidth": 0.2}
        ax.plot_surface(x, y, values, rcount=30, ccount=30, cmap=COLOURS, alpha=0.9, **edges)
        if len(levels := levels_of(values)):
            ax.contour(x, y, values, levels, offset=floor, colors="grey", linewidths=0.6, linestyles="solid")
            ax.set_zlim(floor, np.nanmax(values))
        ax.set_zlabel("value, with peaks cut off" if cut else "value")
    m, n = _gaps(f.term, M, N)
    if len(m):
        marks = ax.plot(n / along, m / up, floor, "x", color=ALERT, mew=1.5, zorder=10)
        ax.legend(marks, ["undefined"], loc="upper right", frameon=False, fontsize="small")
    ax.set(xlabel="$n/N$" if roc else "$n$", ylabel="$m/M$" if roc else "$m$")
    ax.set(xlim=(0, N / along), ylim=(0, M / up))
    ax.view_init(24, -58)
    ax.set_box_aspect(None, zoom=0.9)
    titled(ax, label(f), M, N)
    return ax


def plot_duals(measure: Any, M: int = DOMAIN[0], N: int = DOMAIN[1], *, axes: Any = None) -> list[Axes]:
    """A measure beside five duals, on six axes. Each dual is on the domain that its map sends (M, N) to.

    An arrow joins two points of the measure, and their images on each dual. It is reversed where the dual
    is negated, so that for a monotone measure it always points downhill.
    """
    f, (M, N) = fixed(measure), sides(M, N)
    axes = panels(axes, 1 + len(PLOTTED_DUALS), (3.7, 3.5))
    ends = [(M, N, M * Fraction(a, 20), N * Fraction(b, 20)) for a, b in ((12, 1), (8, 4))]
    for ax, name in zip(axes, (None, *PLOTTED_DUALS), strict=True):
        term, image, sign = (
            (MAPS[name].dual(f.term), MAPS[name].image, MAPS[name].sign) if name else (f.term, P, 1)
        )
        tables: list = [list(map(Evaluation(dict(zip(P, end, strict=True))).value, image)) for end in ends]
        tail, head = ((float(n), float(m)) for _, _, m, n in tables[::sign])
        draw_contours(ax, term, tables[0][0], tables[0][1], key=name is None)
        ax.annotate("", head, tail, arrowprops={"arrowstyle": "-|>", "color": ALERT, "linewidth": 2})
        titled(ax, f"{name} dual" if name else label(f), *tables[0][:2])
    return axes
