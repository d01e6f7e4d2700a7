"""LaTeX formulas as MathML, which a browser typesets with no script."""

from __future__ import annotations

from collections.abc import Sequence

from math_core import LatexToMathML

from . import layout

_convert = LatexToMathML(fancy_error=False).convert_with_local_state
_UNBROKEN = 20  # ems: the widest formula that is always kept on one line
_WARNING = "Fractions, roots and powers are missing below. To see them, trust this notebook or run the cell."


def inline(latex: str) -> str:
    """A browser never breaks a line inside <math>, so a long formula is several, cut before its signs."""
    size = layout.FULL_SIZE.latex * latex.startswith(layout.FULL_SIZE.latex)
    if layout.width(latex) <= _UNBROKEN:
        return _convert(latex, displaystyle=False)
    first, *rest = (piece.latex for piece in layout.pieces(latex))
    parts = [first, *(f"{size}{{}}{part}" for part in rest)]  # after {}, a sign is spaced as a binary one
    return "<wbr>".join(_convert(part, displaystyle=False) for part in parts)


def displayed(rows: Sequence[str]) -> str:
    """Rows that are aligned at &, or one that has none."""
    latex = rows[0] if len(rows) == 1 else r"\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}"
    return _convert(latex, displaystyle=True)


def in_notebook(markup: str) -> str:
    """An untrusted notebook drops MathML's tags and keeps their text. Only then does an annotation show."""
    unseen = f'<math display="block"><semantics><mrow/><annotation>{_WARNING}</annotation></semantics></math>'
    return f"<div><strong>{unseen}</strong><div>{markup}</div></div>" if "<math" in markup else markup
