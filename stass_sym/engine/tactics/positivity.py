"""Steps towards the sign of a polynomial that seems to have just one, though its coefficients do not."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step
from ...kernel.terms import ONE, Term, apply
from . import squares, substitution
from .polynomials import Polynomial, polynomial
from .samples import samples

MAX_ORDERINGS = 9


def _wrong(value: Any, aim: int) -> int:
    """How many coefficients have the wrong sign."""
    return sum(c * aim < 0 for c in value.coeffs())


def _shifted(poly: Polynomial, changes: dict[Term, Any]) -> Any:
    return poly.value.compose(*(changes.get(g, poly.ring.known[g]) for g in poly.ring.generators))


def _from_one(claim: Sequent, poly: Polynomial, aim: int) -> Iterator[Step]:
    """A whole number is 0, or else 1 more than another."""
    if len({sum(powers) for powers in poly.coefficients}) == 1 and not poly.ring.generators[0].args:
        return  # on a homogeneous polynomial, whole numbers are as hard as real ones
    whole = [x for x in claim.nonnegative if x in claim.whole and x in poly.degrees]
    after = {x: _wrong(_shifted(poly, {x: poly.ring.known[x] + 1}), aim) for x in whole}
    x = min(whole, key=after.__getitem__, default=None)
    together = _wrong(_shifted(poly, {x: poly.ring.known[x] + 1 for x in whole}), aim)
    if x is not None and (after[x] < _wrong(poly.value, aim) or not together or len(poly.degrees) <= 2):
        yield substitution.split(claim, x)


def _ordered(claim: Sequent, poly: Polynomial, aim: int) -> Iterator[Step]:
    """Cases on which of two variables is larger: the difference then takes the larger one's place."""
    # Near an irrational zero the splitting would go on for ever.
    if sum(h.op in ("<", ">=") and bool(h.args[1].free) for h in claim.frame) > MAX_ORDERINGS:
        return
    is_far = len(poly.degrees) > 2 and sum(h.op in ("<", ">=") and h.args[1] is ONE for h in claim.frame) > 2
    known: dict[Term, Any] = {**poly.ring.known, ONE: 1}
    variables = [x for x in claim.nonnegative if x in poly.degrees]
    scores = []
    homogeneous = len({sum(powers) for powers in poly.coefficients}) == 1
    for x, y in [
        *combinations(variables, 2),
        *((x, ONE) for x in variables if not (homogeneous or is_far or x in claim.whole)),
    ]:
        if len(claim.context.possible(x - y)) == 3:
            up = _wrong(_shifted(poly, {x: known[x] + known[y]}), aim)
            down = (
                _wrong(_shifted(poly, {y: known[x] + known[y]}), aim)
                if y is not ONE
                else len(poly.value) // 3
            )
            if not min(up, down) or up + down <= 3 * _wrong(poly.value, aim):
                scores.append((min(up, down) > 0, up + down, x.order, y.order, x, y))
    for *_, x, y in sorted(scores, key=lambda score: score[:4])[:1]:
        yield Step("cases", ((x >= y, x < y),))


def moves(claim: Sequent, factor: Term, shallow: bool = False) -> Iterator[Step]:
    poly = polynomial(factor)
    seen = samples(claim).signs(factor) - {0}
    weak = claim.context.weak_sign(factor)
    aim = seen.pop() if seen else weak
    if not shallow:
        yield from substitution.costly_changes(claim, factor.free)
    if not aim or not poly.degrees:
        return
    if not shallow:
        yield from _from_one(claim, poly, aim)
    if weak:  # only its zeros are in doubt
        if not shallow:
            yield substitution.split(claim, factor)
        return
    writing = squares.decomposition(claim, factor, aim)
    if writing is not None and apply("same", writing, writing) not in claim.stated:
        yield Step("note", (writing,))
    if not shallow and is_rational(factor) and len(poly.value) < squares.MAX_TERMS:
        yield from _ordered(claim, poly, aim)
