"""Which core properties imply which.

Reports use this only to arrange verdicts that they already have, and never to reach one: an implication may
pass through a table on which a measure is undefined.
"""

from __future__ import annotations

IMPLIES: dict[str, tuple[str, ...]] = {
    "monotone": ("increasing-in-m", "decreasing-in-n", "weakly-monotone", "support-monotone"),
    "confirmation": ("correlation-consistent",),
    "absolute-general-scalable": ("general-scalable", "absolute-uniform-scalable", "uniform-scalable"),
    "general-scalable": ("uniform-scalable",),
    "absolute-uniform-scalable": ("uniform-scalable",),
    "absolute-null-invariant": ("null-invariant",),
    "absolute-shift-invariant": ("shift-invariant",),
    "inversion-invariant": ("inversion-symmetric",),
    "absolute-nm-antisymmetric": ("nm-antisymmetric",),
    "absolute-rotation-antisymmetric": ("rotation-antisymmetric",),
}


def implies(stronger: str, weaker: str) -> bool:
    """Of two ids. The table is closed under transitivity."""
    return weaker in IMPLIES.get(stronger, ())
