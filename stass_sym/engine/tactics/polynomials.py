"""An irreducible factor, taken apart."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import Any

from ...kernel.normal import Ring
from ...kernel.terms import ZERO, Term

Monomial = tuple[int, ...]


class Polynomial:
    """A polynomial in variables and atoms. Its parts come back as terms."""

    def __init__(self, term: Term, *others: Term) -> None:
        self.ring = Ring((term, *others))
        self.value = self.ring.expand(term)
        self.degrees = {
            g: int(d) for g, d in zip(self.ring.generators, self.value.degrees(), strict=False) if d > 0
        }

    @cached_property
    def coefficients(self) -> dict[Monomial, int]:
        return coefficients(self.value)

    def term(self, value: Any) -> Term:
        return self.ring.term(value) if value else ZERO

    def built(self, part: dict[Monomial, int]) -> Any:
        return self.ring.context.from_dict(part)

    def in_powers_of(self, generator: Term) -> list[Any]:
        """The coefficient of each power, from the constant up."""
        i = self.ring.generators.index(generator)
        parts: list[dict[Monomial, int]] = [{} for _ in range(self.degrees[generator] + 1)]
        for powers, c in self.coefficients.items():
            parts[powers[i]][(*powers[:i], 0, *powers[i + 1 :])] = c
        return [self.built(part) for part in parts]

    def halves(self) -> tuple[Any, Any]:
        """P and Q, both with positive coefficients, such that it is P - Q."""
        positive = self.built({powers: c for powers, c in self.coefficients.items() if c > 0})
        return positive, positive - self.value


def coefficients(value: Any) -> dict[Monomial, int]:
    return {tuple(map(int, powers)): int(c) for powers, c in value.terms()}


polynomial = lru_cache(1024)(Polynomial)
