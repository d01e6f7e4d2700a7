"""Normal forms near one point, as the analysis of parameters takes them from the prover."""

from ..prover.local import TOO_HARD, Local

__all__ = ["TOO_HARD", "Local"]
