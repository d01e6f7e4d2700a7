"""Saving a plot from a command."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

from .options import output_option, write

picture_option = partial(output_option, endings=(".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg"))


def save_picture(path: Path, draw: Callable[[], Any]) -> None:
    """Draw with no window, and write the figure of the axes that `draw` returns."""
    kind, picture = path.suffix[1:].lower(), BytesIO()
    import matplotlib

    matplotlib.use("agg")
    from matplotlib import pyplot

    axes = draw()
    figure = (axes[0] if isinstance(axes, list) else axes).figure
    try:
        with matplotlib.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            figure.savefig(picture, format=kind, dpi=130, bbox_inches="tight", pad_inches=0.15)
    finally:
        pyplot.close(figure)
    write(picture.getvalue(), path)
