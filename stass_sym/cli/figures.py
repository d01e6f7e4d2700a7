"""Saving a plot from a command."""

from __future__ import annotations

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from ..errors import InputError
from .options import write

FORMATS = (".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg")


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"cannot tell the kind of picture from the name {path.name}: end it with .png, .pdf or .svg"
        )
    return path.suffix[1:].lower()


def save(path: Path, draw: Callable[[], Any]) -> None:
    """Draw with no window, and write the figure of the axes that `draw` returns."""
    kind, picture = picture_format(path), BytesIO()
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
