"""The Hasse diagram of set m-weight."""

from __future__ import annotations

from statistics import fmean

from ...analysis.weighing.weight import WeightOrder
from ..terminal import plain
from ..weight import scope_words
from .canvas import ACCENT, INK, Axes, axes_for, caption, literal

SHOWN = 4  # names in one box


def _layout(order: WeightOrder) -> tuple[list[list[tuple[int, ...]]], list[list[tuple[int, ...]]]]:
    """Rows of nodes from the top, and each edge as a path through them.

    A class is (i,). An edge that skips rows has a node (i, j, row) in each, so that it passes between boxes.
    """
    depth: list[int] = []
    for j in range(len(order.classes)):
        depth.append(max((depth[i] + 1 for i, below in order.covers if below == j), default=0))
    for i in reversed(range(len(depth))):  # then each sinks as far as it can, to keep edges short
        depth[i] = min((depth[j] - 1 for above, j in order.covers if above == i), default=depth[i])
    rows: list[list[tuple[int, ...]]] = [[] for _ in range(max(depth) + 1)]
    paths = [[(i,), *((i, j, row) for row in range(depth[i] + 1, depth[j])), (j,)] for i, j in order.covers]
    for i, level in enumerate(depth):
        rows[level].append((i,))
    for node in (node for path in paths for node in path[1:-1]):
        rows[node[2]].append(node)
    links = [pair for path in paths for pair in zip(path, path[1:], strict=False)]
    for row, previous in zip(rows[1:], rows, strict=False):  # each node goes under the mean of its parents
        parents = [[previous.index(a) for a, b in links if b == node] or [len(previous) // 2] for node in row]
        row[:] = [node for _, node in sorted(zip(map(fmean, parents), row, strict=True))]
    return rows, paths


def plot_weight_order(order: WeightOrder, *, ax: Axes | None = None) -> Axes:
    """A line runs down from each measure to those just below it. Equal measures share a box."""
    rows, paths = _layout(order)
    place, widest = {}, 0.0
    for depth, row in enumerate(rows):
        widths = [1.0 if len(node) == 1 else 0.4 for node in row]
        widest = max(widest, sum(widths))
        for i, node in enumerate(row):
            place[node] = (sum(widths[:i]) + (widths[i] - sum(widths)) / 2, -depth)
    names = [[caption(f, 24, 2 if len(group) == 1 else 1) for f in group] for group in order.classes]
    texts = [
        "\n".join(own if len(own) <= SHOWN else [*own[: SHOWN - 1], f"and {len(own) - SHOWN + 1} more"])
        for own in names
    ]
    height = 0.65 + 0.15 * max(text.count("\n") for text in texts)
    ax = axes_for(ax, (max(5.0, 2.0 * widest), height * len(rows) + 0.7))
    for path in paths:
        ax.plot(*zip(*(place[node] for node in path), strict=True), color=INK, linewidth=0.9)
    box = {"boxstyle": "round,pad=0.35", "facecolor": "#eef4fb", "edgecolor": ACCENT}
    for i, text in enumerate(texts):
        ax.text(*place[i,], text, ha="center", va="center", fontsize="small", bbox=box)
    ax.set(xlim=(-widest / 2, widest / 2), ylim=(0.5 - len(rows), 0.5))
    ax.set_title(
        f"Set $m$-weight, greatest at the top\n{literal(plain(scope_words(order.scope)), 60)}",
        fontsize="medium",
    )
    ax.set_axis_off()
    return ax
