"""Axes and labels that the plots share."""

from __future__ import annotations

from textwrap import wrap
from typing import Any

import numpy as np

from ...errors import InputError
from ...library.measure import Measure
from ..phrases import with_settings

Axes = Any  # matplotlib's, which is imported only when something is drawn
INK, FAINT, ALERT, ACCENT = "#222222", "#999999", "#c1272d", "#0b5cad"


def literal(text: str, width: int = 48, lines: int = 2) -> str:
    """A user's words, cut to fit, with nothing left that matplotlib would read as mathematics."""
    rows = wrap(text, width)
    rows = rows if len(rows) <= lines else [*rows[: lines - 1], rows[lines - 1][: width - 1] + "…"]
    return "\n".join(rows).replace("$", r"\$")


def caption(measure: Measure, width: int = 48, lines: int = 2) -> str:
    """The measure's name or formula, and the values of its parameters, which are never cut off."""
    name, settings = literal(measure.name or str(measure), width, lines), with_settings("", measure)
    if len(name + settings) <= width:
        return name + literal(settings, width)
    return "\n".join(filter(None, (name, literal(settings.removeprefix(", "), width, len(settings)))))


def axes_for(ax: Axes | None, size: tuple[float, float] = (5.2, 4.2), **options: Any) -> Axes:
    return ax if ax is not None else panels(None, 1, size, **options)[0]


def panels(axes: Any, count: int, size: tuple[float, float], across: int = 3, **options: Any) -> list[Axes]:
    """The axes given, or new ones of this size each."""
    if axes is not None:
        if len(given := list(np.ravel(axes))) < count:
            raise InputError(f"this plot needs {count} axes, and was given {len(given)}")
        return given[:count]
    from matplotlib import pyplot

    across = min(count, across)
    down = -(-count // across)
    figure = pyplot.figure(figsize=(size[0] * across, size[1] * down), layout="constrained")
    return [figure.add_subplot(down, across, i + 1, **options) for i in range(count)]


def roc_space(ax: Axes) -> None:
    ax.set(xlabel="false positive rate, $n/N$", ylabel="true positive rate, $m/M$", aspect="equal")
    ax.set(xlim=(0, 1), ylim=(0, 1))


def legend_below(ax: Axes, handles: list[Any], labels: list[str], columns: int = 1) -> None:
    """Under the axis's label, where it hides nothing."""
    from matplotlib.transforms import offset_copy

    below = offset_copy(ax.transAxes, ax.figure, y=-30, units="points")
    style = {
        "loc": "upper center",
        "frameon": False,
        "fontsize": "small",
        "ncols": columns,
        "labelspacing": 0.7,
    }
    legend = ax.legend(
        handles, [" " + text for text in labels], bbox_to_anchor=(0.5, 0), bbox_transform=below, **style
    )
    legend.set_in_layout(True)
