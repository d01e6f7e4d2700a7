"""Random points of a sequent. They tell the search which way to aim, and when to give up."""

from __future__ import annotations

from fractions import Fraction
from functools import cache, lru_cache

import numpy as np

from ...calculation.floats import Array, Estimate, Floats, estimate_of, signs_of
from ...kernel.normal import is_rational
from ...kernel.rules import Sequent
from ...kernel.signs import context
from ...kernel.terms import Rational, Term

COUNT, MAX_REMEMBERED = 400, 500

_SMALL = np.arange(COUNT) < COUNT // 2


@cache
def _column(index: int, whole: bool, signed: bool) -> Estimate:
    """Numbers of all sizes, small at first and extreme at the end, with many zeros and ties."""
    random = np.random.default_rng(index)
    reach = np.linspace(0, 1, COUNT) ** 3 * 13 + 0.5
    values = np.floor(10 ** (random.random(COUNT) * reach) + random.integers(0, 3, COUNT))
    values[: COUNT // 3] = random.integers(1, 4, COUNT // 3)
    values *= (random.random(COUNT) > np.where(np.arange(COUNT) < COUNT // 3, 0.4, 0.12)) * (
        random.choice([1, 1, 1, -1], COUNT) if signed else 1
    )
    if whole:
        return estimate_of(values)
    halvings = np.floor(random.random(COUNT) * (3 + 6 * reach) * (random.random(COUNT) < 0.4))
    minute = (np.arange(COUNT) % 4 == 0) & ~_SMALL  # here the others stay small, so that it tells
    values = np.where(minute, np.sign(values) * random.integers(1, 4, COUNT), values)
    return Estimate(values / 2.0 ** np.where(minute, 40 * (random.random(COUNT) < 0.35), halvings), 0.0)


class _Space(Floats):
    """Evaluates a long polynomial in one go, with a rough error in place of a bound."""

    def _compute(self, term: Term) -> Estimate:
        if term.op != "add" or len(term.args) < 8 or not all(map(_is_monomial, term.args)):
            return super()._compute(term)
        parts = np.ones((len(term.args), COUNT))
        for row, monomial in zip(parts, term.args, strict=True):
            for factor in monomial.args if monomial.op == "mul" else (monomial,):
                row *= self._estimate(factor).value
        return Estimate(parts.sum(axis=0), 1e-11 * np.abs(parts).sum(axis=0))


def _is_monomial(term: Term) -> bool:
    return all(part.op in ("num", "var", "pow") for part in (term.args if term.op == "mul" else (term,)))


@lru_cache(32)
def _space(nonnegative: tuple[Term, ...], whole: frozenset[Term]) -> Floats:
    return _Space({v: _column(v.order[1], v in whole, False) for v in nonnegative})


@lru_cache(1024)
def _true(nonnegative: tuple[Term, ...], whole: frozenset[Term], hypothesis: Term) -> Array:
    # Changes of variable leave many identities, which rounding would not let through.
    if is_rational(hypothesis) and context(nonnegative, ()).holds(hypothesis):
        return True
    space = _covering(_space(nonnegative, whole), hypothesis)
    true = space.truth(hypothesis).true
    if hypothesis.op in (">", "<", "!="):
        return true
    # On small numbers, values that floats cannot separate are equal.
    return true | (space.guessing().truth(hypothesis).true & _SMALL)


def _covering(floats: Floats, term: Term) -> Floats:
    if len(floats.known) > MAX_REMEMBERED:
        floats.known = {t: estimate for t, estimate in floats.known.items() if t.op == "var"}
    for v in term.free:
        if v not in floats.known:
            floats.known[v] = _column(v.order[1], False, True)
    return floats


class Samples:
    def __init__(
        self, nonnegative: tuple[Term, ...], whole: frozenset[Term], hypotheses: tuple[Term, ...]
    ) -> None:
        self.space = _space(nonnegative, whole)
        self.live = np.ones(COUNT, dtype=bool)
        for hypothesis in hypotheses:
            if hypothesis.op != "same" or hypothesis.args[0] is not hypothesis.args[1]:
                self.live = self.live & _true(nonnegative, whole, hypothesis)

    def _floats(self, term: Term) -> Floats:
        return _covering(self.space, term)

    def signs(self, term: Term) -> set[int]:
        """The signs that the term was seen to take."""
        seen = signs_of(self._floats(term).estimate(term))
        return {sign for sign, where in zip((-1, 0, 1), seen, strict=True) if np.any(where & self.live)}

    def refuting(self, condition: Term) -> dict[Term, Rational] | None:
        """A point at which the hypotheses hold and the condition does not."""
        wrong = np.flatnonzero(self._floats(condition).truth(condition).false & self.live)
        columns = self.space.known.items() if len(wrong) else ()
        return {v: Fraction(column.value[wrong[0]]) for v, column in columns if v.op == "var"} or None


_samples = lru_cache(64)(Samples)


def samples(claim: Sequent) -> Samples:
    return _samples(claim.nonnegative, claim.whole, claim.hypotheses)
