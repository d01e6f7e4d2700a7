"""Algebraic bounds on log, exp, atan and asin, for sums in which they pull against other terms.

No bound is an axiom. Each is proved where it is used, by the sign of a derivative.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ...kernel.normal import is_rational, rational_form, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.terms import HALF, ONE, ZERO, Term, all_of, apply, defined, substitute, var
from .samples import samples
from .substitution import fresh, linear_parts, slope_from, split

z = var("z")
_TURNED = (z - 1) / (z + 1)
# For each function: the point where every bound touches it, and its lower and upper bounds to the right.
# "turned" is atan z - pi/4, which is the atan of _TURNED.
BOUNDS = {
    "log": (
        ONE,
        (1 - 1 / z, 2 * (z - 1) / (z + 1), 3 * (z**2 - 1) / (z**2 + 4 * z + 1)),
        (z - 1, (z - 1 / z) / 2, (z - 1) / z**HALF),
    ),
    "exp": (ZERO, (1 + z, 1 + z + z**2 / 2), ()),
    "atan": (ZERO, (z / (1 + z**2), 3 * z / (3 + z**2)), (z,)),
    "turned": (ONE, (_TURNED / (1 + _TURNED**2), 3 * _TURNED / (3 + _TURNED**2)), (_TURNED,)),
    "asin": (ZERO, (z,), (z / (1 - z**2) ** HALF,)),
}


def function(kind: str, x: Term) -> Term:
    return apply("atan", x) - apply("atan", 1) if kind == "turned" else apply(kind, x)


def _kind(term: Term) -> tuple[str, Term]:
    """Which function it may be, and of what."""
    x = term.args[0] if term.args else term
    return ("turned", x.args[0]) if x.args and term is function("turned", x.args[0]) else (term.op, x)


def _oriented(claim: Sequent, kind: str, x: Term) -> tuple[int, Term] | None:
    """(sign, x) such that the function is sign times its value at x, with x right of the touching point."""
    side = claim.context.weak_sign(x - BOUNDS[kind][0])
    if side < 0 and kind != "exp":
        return -1, 1 / x if BOUNDS[kind][0] is ONE else -x
    return (1, x) if side > 0 else None


def _without_root(claim: Sequent, x: Term, start: Term) -> Step | None:
    """Name the amount by which a square root passes the touching point, so that the bounds are rational."""
    if is_rational(x) or not is_rational(square := term_of(claim.context.form(x**2))):
        return None
    u = fresh(claim)
    for p, k in rational_form(square - (start + u) ** 2).powers:
        for y, a, b in linear_parts(p) if k == 1 and u in p.free else ():
            value = term_of(rational_form(-b / a))
            wider = claim._replace(nonnegative=(*claim.nonnegative, u))
            if wider.entails(all_of(defined(value), value >= 0)):
                return Step("let", (y, value, u, x > start))
    return None


def estimates(claim: Sequent, parts: list[tuple[Term, Term]]) -> Iterator[Term | Step]:
    """Steps that write a sum of coefficients times functions as errors of one sign plus an algebraic rest."""
    seen = samples(claim)
    functions = [(c, *_kind(term)) for c, term in parts if _kind(term)[0] in BOUNDS]
    directions = set().union(*(seen.signs(c * term) for c, term in parts)) - {0}
    if len(directions) < 2 or not 0 < len(functions) <= 2 or len(parts) == 1:
        return
    for c, kind, x in functions:
        for doubtful in (x - BOUNDS[kind][0], c):
            if 0 in claim.context.possible(doubtful) or not claim.context.weak_sign(doubtful):
                if len(claim.context.possible(doubtful)) > 1:
                    yield split(claim, doubtful)
                return
    aim = seen.signs(Term("add", tuple(c * term for c, term in parts))) - {0}
    oriented = [o for _, kind, x in functions if (o := _oriented(claim, kind, x)) is not None]
    if len(aim) != 1 or len(oriented) < len(functions):
        return
    if len(functions) == 1 and (naming := _without_root(claim, oriented[0][1], BOUNDS[functions[0][1]][0])):
        yield naming
        return
    (target,) = aim
    options = []
    for (c, kind, _), (flip, x) in zip(functions, oriented, strict=True):
        below = claim.context.weak_sign(c) * flip == target
        candidates = BOUNDS[kind][1] if below else BOUNDS[kind][2]
        options.append([(flip * c, kind, x, bound, below) for bound in candidates])
    others = [c * term for c, term in parts if _kind(term)[0] not in BOUNDS]
    for choice in product(*options):
        rest = Term("add", (*(c * substitute(bound, {z: x}) for c, _, x, bound, _ in choice), *others))
        if -target in seen.signs(rest):
            continue
        errors = []
        for c, op, x, bound, below in choice:
            fact = apply(">" if below else "<", function(op, z) - bound, 0)
            if substitute(fact, {z: x}) not in claim.stated:
                given = (z > BOUNDS[op][0], *([z < 1] if op == "asin" else []))
                yield Step("lemma", ((z,), given, fact, (x,)))
                return
            errors.append(c * substitute(fact.args[0], {z: x}))
        yield Term("add", (*errors, rest))
        return


def proof_of_bound(claim: Sequent) -> Step | None:
    """If the claim is one of the bounds: it follows from the same at the touching point, where it is 0."""
    error = claim.goal.args[0] if claim.goal.args else claim.goal
    if claim.nonnegative != (z,) or error.op != "add" or _kind(error.args[0])[0] not in BOUNDS:
        return None
    start = BOUNDS[_kind(error.args[0])[0]][0]
    rises = Term(claim.goal.op, (error, substitute(error, {z: start})))
    if _kind(error.args[0])[1] is not z:
        return None
    slope = slope_from(start, z, 1, error, var("v"), claim.hypotheses)
    return slope if claim.goal is rises else Step("have", (rises,))
