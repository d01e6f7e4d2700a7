"""Prove or refute properties of measures on 2x2 tables."""

from importlib import import_module
from typing import Any

# Each public name and its module. They load on first use, so a command pays only for what it needs.
_PUBLIC = {
    "InputError": "errors",
    "M": "syntax.symbols",
    "N": "syntax.symbols",
    "m": "syntax.symbols",
    "n": "syntax.symbols",
    "tp": "syntax.symbols",
    "fp": "syntax.symbols",
    "fn": "syntax.symbols",
    "tn": "syntax.symbols",
    "Measure": "library.measure",
    "define": "library.custom",
    "check": "analysis.report",
    "prove": "analysis.proving",
    "save": "analysis.saving",
    "verify": "certificate.verification",
    "compare": "analysis.equivalence.comparison",
    "identify": "analysis.equivalence.identification",
    "classes": "analysis.equivalence.rank_classes",
    "parameter_sets": "analysis.parameters.families",
    "edges": "analysis.ranges.edges",
    "table": "analysis.table",
    "find": "analysis.batch.finding",
    "possible": "analysis.possibility.question",
    "screen": "analysis.batch.screening",
    "rank": "analysis.data.ranking",
    "set_weight": "analysis.weighing.weight",
    "set_weight_everywhere": "analysis.weighing.heavier",
    "weight_order": "analysis.weighing.weight",
    "cardinality_weight": "analysis.weighing.weight",
    "positive_error_rate": "analysis.weighing.choosing",
    "recommend": "analysis.weighing.choosing",
    "performance": "analysis.weighing.choosing",
    "best_planar": "analysis.weighing.choosing",
    "experiment": "analysis.weighing.choosing",
    "Model": "analysis.weighing.models",
    "classify": "analysis.weighing.roc",
    "roc": "analysis.weighing.roc",
    "concordance": "analysis.data.concordance",
    "concordances": "analysis.data.concordance",
    "concordance_sweep": "analysis.data.concordance",
    "risk_regions": "analysis.data.concordance",
    "chi_squared_test": "analysis.data.concordance",
    "catalogue": "library.catalogue:search",
    "properties": "library.selection",
    **dict.fromkeys(("plot_contours", "plot_surface", "plot_duals"), "render.plots.surfaces"),
    **dict.fromkeys(("plot_disagreement", "plot_counterexample"), "render.plots.differences"),
    **dict.fromkeys(("plot_experiment", "plot_roc"), "render.plots.choosing"),
    **dict.fromkeys(("plot_risk", "plot_risk_histogram", "plot_sweep"), "render.plots.concordance"),
    "plot_weight_order": "render.plots.weight",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, own = _PUBLIC[name].partition(":")
    return getattr(import_module(f".{module}", __name__), own or name)


def __dir__() -> list[str]:
    return __all__
