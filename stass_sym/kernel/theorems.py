"""Theorems. The only way to make one is to have the kernel check a proof."""

from __future__ import annotations

from typing import Any, NoReturn

from .rules import Sequent, Step, check


class Theorem:
    """A sequent and its checked proof. `assumed` are the sequents that the proof leaves to z3's word."""

    __slots__ = ("assumed", "proof", "sequent")
    sequent: Sequent
    proof: Step
    assumed: tuple[Sequent, ...]

    def __init__(self, sequent: Sequent, proof: Step) -> None:
        """Raises `Rejected` if a step does not follow."""
        assumed = tuple(check(sequent, proof))
        for name, value in (("sequent", sequent), ("proof", proof), ("assumed", assumed)):
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError("a Theorem cannot be changed")

    def __reduce__(self) -> tuple:
        return Theorem, (self.sequent, self.proof)
