"""Convexity of a square over a linear form, as of chi-squared at fixed class sizes: a completed square."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from ...kernel.normal import is_rational, rational_form
from ...kernel.rules import Sequent, Step
from ...kernel.signs import difference
from ...kernel.terms import Term, num, substitute, subterms
from ...logic.claims import Claim
from . import substitution
from .polynomials import Polynomial, polynomial
from .restating import square
from .search import Search

_POINT = (101, 211, 307, 401, 503, 601)  # any point would do; its length bounds the number of variables


def _factored(poly: Polynomial, value: Any) -> Term:
    """The kernel would not factor a polynomial so long."""
    content, factors = value.factor()
    return Term(
        "mul", (num(int(content)), *(poly.term(f) if k == 1 else poly.term(f) ** int(k) for f, k in factors))
    )


def _completed(factor: Term) -> Iterator[Term]:
    """p as (p'^2 + (2 p p'' - p'^2))/(2 p''), along a line on which it is quadratic with no two roots."""
    poly = polynomial(factor)
    count, p = len(poly.ring.generators), poly.value
    ways = product((1, 0, -1), repeat=count) if count <= len(_POINT) else ()
    for way in sorted((way for way in ways if way > (0,) * count), key=lambda way: sum(map(abs, way))):
        a, b, c, d = (p(*(x + i * e for x, e in zip(_POINT, way, strict=False))) for i in range(4))
        if d - 3 * c + 3 * b == a and (bend := c - 2 * b + a) and 8 * b * bend >= (c - a) ** 2:
            first: Any = sum(e * p.derivative(i) for i, e in enumerate(way))
            second: Any = sum(e * first.derivative(i) for i, e in enumerate(way))
            factors = second.factor()[1]
            for f in (f for f, k in factors if k == 2 and not first % f):  # it may vanish, but it cancels
                first, second = first / f, second / f**2
            if all(f.total_degree() == 1 for f, _ in factors):
                rest = _factored(poly, 2 * p * second - first**2)
                yield (_factored(poly, first) ** 2 + rest) / _factored(poly, 2 * second)


def by_completing_the_square(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """Solve each linear equation outright, with no cases on which cell is the larger."""
    if len(source.statement.calls) < 3 or claim.goal.op not in ("<=", ">="):
        return None
    # The square of a correlation is rational, though it is written with a root.
    squared = {t: square(t.args[0]) for t in subterms(claim.goal) if t.op == "pow" and t.args[1].value == 2}
    squared = {old: new for old, new in squared.items() if not is_rational(old)}
    goal = substitute(claim.goal, squared)
    if not is_rational(goal) or not any(h.op == "==" for h in claim.frame):
        return None
    # Once a cell is eliminated, a sum of cells no longer shows its sign.
    divisors = (t.args[1] for t in subterms(goal) if t.op == "div")
    sums = dict.fromkeys(f for divisor in divisors for f, _ in rational_form(divisor).powers)

    def solved(case: Sequent) -> Step | None:
        for p, relation in substitution.unused_facts(case._replace(hypotheses=case.frame)):
            if relation == "==":
                x = max(p.free, key=lambda v: v.value)
                return search.take(case, substitution.solved(case, p, relation, x), solved)
        factors = [f for f, _ in case.context.form(difference(case.goal)).powers]
        writings = islice(_completed(max(factors, key=lambda f: f.order)), 3) if factors else ()
        return next(filter(None, (search.noting(w)(case) for w in writings)), None)

    return search.chain(
        claim, [*(Step("put", pair) for pair in squared.items()), *(Step("note", (x,)) for x in sums)], solved
    )
