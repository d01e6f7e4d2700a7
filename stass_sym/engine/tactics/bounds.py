"""Algebraic bounds on log, exp, atan and asin, for sums in which they pull against other terms.

No bound is an axiom. Each is proved where it is used, by the sign of a derivative.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ...kernel.rules import Sequent, Step
from ...kernel.terms import HALF, ONE, ZERO, Term, apply, substitute, var
from .samples import samples
from .substitution import split

z = var("z")
# For each function: the point where every bound touches it, and its lower and upper bounds to the right.
BOUNDS = {
    "log": (ONE, (1 - 1 / z, 2 * (z - 1) / (z + 1)), (z - 1, (z - 1 / z) / 2, (z - 1) / z**HALF)),
    "exp": (ZERO, (1 + z, 1 + z + z**2 / 2), ()),
    "atan": (ZERO, (z / (1 + z**2), 3 * z / (3 + z**2)), (z,)),
    "asin": (ZERO, (z,), (z / (1 - z**2) ** HALF,)),
}


def _oriented(claim: Sequent, function: Term) -> tuple[int, Term] | None:
    """(sign, x) such that the function is sign times its value at x, with x right of the touching point."""
    x = function.args[0]
    side = claim.context.weak_sign(x - BOUNDS[function.op][0])
    if side < 0 and function.op != "exp":
        return -1, 1 / x if function.op == "log" else -x
    return (1, x) if side > 0 else None


def estimates(claim: Sequent, parts: list[tuple[Term, Term]]) -> Iterator[Term | Step]:
    """Steps that write a sum of coefficients times functions as errors of one sign plus an algebraic rest."""
    seen = samples(claim)
    functions = [(c, term) for c, term in parts if term.op in BOUNDS]
    directions = set().union(*(seen.signs(c * term) for c, term in parts)) - {0}
    if len(directions) < 2 or not 0 < len(functions) <= 2 or len(parts) == 1:
        return
    for c, function in functions:
        for doubtful in (function.args[0] - BOUNDS[function.op][0], c):
            if 0 in claim.context.possible(doubtful) or not claim.context.weak_sign(doubtful):
                if len(claim.context.possible(doubtful)) > 1:
                    yield split(claim, doubtful)
                return
    aim = seen.signs(Term("add", tuple(c * term for c, term in parts))) - {0}
    oriented = [o for _, function in functions if (o := _oriented(claim, function)) is not None]
    if len(aim) != 1 or len(oriented) < len(functions):
        return
    (target,) = aim
    options = []
    for (c, function), (flip, x) in zip(functions, oriented, strict=True):
        below = claim.context.weak_sign(c) * flip == target
        candidates = BOUNDS[function.op][1] if below else BOUNDS[function.op][2]
        options.append([(flip * c, function.op, x, bound, below) for bound in candidates])
    others = [c * term for c, term in parts if term.op not in BOUNDS]
    for choice in product(*options):
        rest = Term("add", (*(c * substitute(bound, {z: x}) for c, _, x, bound, _ in choice), *others))
        if -target in seen.signs(rest):
            continue
        errors = []
        for c, op, x, bound, below in choice:
            fact = apply(">" if below else "<", apply(op, z) - bound, 0)
            if substitute(fact, {z: x}) not in claim.hypotheses:
                given = (z > BOUNDS[op][0], *([z < 1] if op == "asin" else []))
                yield Step("lemma", ((z,), given, fact, (x,)))
                return
            errors.append(c * substitute(fact.args[0], {z: x}))
        yield Term("add", (*errors, rest))
        return


def proof_of_bound(claim: Sequent) -> Step | None:
    """If the claim is one of the bounds: it follows from the same at the touching point, where it is 0."""
    error = claim.goal.args[0] if claim.goal.args else claim.goal
    if claim.nonnegative != (z,) or error.op != "add" or error.args[0].op not in BOUNDS:
        return None
    start = BOUNDS[error.args[0].op][0]
    rises = Term(claim.goal.op, (error, substitute(error, {z: start})))
    if error.args[0].args != (z,):
        return None
    path = (error, (z,), (ONE,), (start,), (z,), z - start, var("v"), claim.hypotheses, ())
    return Step("slope", path) if claim.goal is rises else Step("have", (rises,))
