"""Entropy distances, from Shannon's inequalities alone.

Every entropy of three sets is a sum of seven quantities that are not negative: three conditional
entropies, three conditional informations, and one information. The claim is proved for any such numbers.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from ...calculation.floats import Floats, estimate_of
from ...kernel.rules import Sequent, Step
from ...kernel.terms import CONDITIONS, Term, all_of, apply, conjuncts, defined, num, substitute, var
from ...logic.claims import Claim
from ...logic.spaces import REGIONS
from ...syntax.cells import sum_of
from .generalising import count_logs, is_linear_in_logs
from .search import Search

X, Y, Z = 4, 2, 1  # the bits of a region's number


def _entropy(sets: int) -> Term:
    """Of the partition by these sets, less the log of the total, which cancels."""
    parts = [sum_of([x for i, x in enumerate(REGIONS) if i & sets == j]) for j in range(8) if j & sets == j]
    return -sum_of([apply("xlogy", part, part) for part in parts]) / sum_of(REGIONS)


def _information(a: int, b: int, given: int) -> Term:
    return _entropy(a | given) + _entropy(b | given) - _entropy(a | b | given) - _entropy(given)


_BASIC = (_entropy(X | Y | Z) - _entropy(Y | Z), _information(Y, Z, X), _information(Y, Z, 0))
_TURNS = [tuple(REGIONS[(i << k | i >> 3 - k) & 7] for i in range(8)) for k in range(3)]
# Each of the three, with the sets in turn. The last two informations follow from the other seven.
_PARTS = [substitute(part, dict(zip(REGIONS, turn, strict=True))) for part in _BASIC for turn in _TURNS]
_NAMES = tuple(var(f"z{i}") for i in range(7))


def _combination(term: Term) -> Term | None:
    """The term in the seven quantities, if it seems to be linear in them."""
    counts = np.random.default_rng(0).integers(1, 20, (8, 16)).astype(float)
    floats = Floats(dict(zip(REGIONS, map(estimate_of, counts), strict=True)))
    *columns, wanted = (floats.estimate(t).value for t in (*_PARTS[:7], term))
    if not np.all(np.isfinite(wanted)):
        return None
    weights = [Fraction(w).limit_denominator(12) for w in np.linalg.lstsq(np.array(columns).T, wanted)[0]]
    if not any(weights) or not np.allclose(np.array(weights, dtype=float) @ columns, wanted):
        return None
    return sum_of([z if w == 1 else num(w) * z for w, z in zip(weights, _NAMES, strict=True) if w])


def _entropies(term: Term) -> Iterator[tuple[Term, Term]]:
    """The largest parts of the term that are such combinations."""
    is_linear = term.op not in CONDITIONS and count_logs(term) and is_linear_in_logs(term)
    if is_linear and term.free <= set(REGIONS) and (found := _combination(term)) is not None:
        yield term, found
    else:
        yield from (pair for arg in term.args for pair in _entropies(arg))


def _basic(search: Search, claim: Sequent) -> Step | None:
    """Gibbs' inequality gives the informations. Splitting each part in two gives the conditional entropy."""
    if claim.goal.args[0] is not _BASIC[0]:
        return search.prove(claim)
    x, y = var("x"), var("y")
    gain = apply("xlogy", x + y, x + y) - apply("xlogy", x, x) - apply("xlogy", y, y)
    pairs = list(zip(REGIONS[:X], REGIONS[X:], strict=True))
    add_up = search.noting(sum_of([substitute(gain, {x: a, y: b}) for a, b in pairs]) / sum_of(REGIONS))
    return search.take(claim, Step("lemma", ((x, y), (), gain >= 0, *pairs)), search.prove, add_up)


def by_shannon(search: Search, source: Claim, claim: Sequent) -> Step | None:
    if source.statement.space.kind != "sets" or not (found := dict(_entropies(claim.goal))):
        return None
    goal = substitute(claim.goal, found)
    if not goal.free.isdisjoint(REGIONS):
        return None
    meanings = dict(zip(_NAMES, _PARTS, strict=False))
    others = [other >= 0 for part in _PARTS[7:] if (other := _combination(part)) is not None]
    basic = Step("lemma", (REGIONS, (sum_of(REGIONS) > 0,), all_of(*(p >= 0 for p in _BASIC)), *_TURNS))
    general = Step("lemma", (_NAMES, (*others, *conjuncts(defined(goal))), goal, tuple(meanings.values())))
    largest_first = sorted(found, key=lambda term: term.order, reverse=True)  # one may hold another
    steps = [Step("put", (old, substitute(found[old], meanings))) for old in largest_first]

    def alone(part: Sequent) -> Step | None:
        return search.from_only(part, part.hypotheses[:1], partial(_basic, search))

    each = partial(search.chain, steps=[Step("each")], then=alone)
    conclude = partial(
        search.chain, steps=steps, then=lambda c: search.take(c, general, search.prove, search.evident)
    )
    return search.take(claim, basic, each, conclude)
