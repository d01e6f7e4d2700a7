"""A measure on 2x2 tables as one on K classes: macro, weighted, micro and pairs."""

from __future__ import annotations

from collections.abc import Callable

from ..kernel.terms import M, N, Rational, Term, constant, m, n, num, substitute, subterms, var
from .cells import sum_of
from .sums import K, T, against_the_rest, bind, cell, col, row

_TABLE = (M, N, m, n)
Multiples = Callable[[Rational, Rational, Rational, Rational], list[tuple[Rational, Term]]]


def at_class(b: Term, i: Term) -> Term:
    return substitute(b, dict(zip(_TABLE, against_the_rest(i), strict=True)))


def pairs_in(x: Term) -> Term:
    return x * (x - 1) / 2


def _is_linear(term: Term) -> bool:
    """In M, N, m, n, with no constant term. It then has a value everywhere."""
    if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num":
        return _is_linear(term.args[1])
    return term in _TABLE or (term.op in ("add", "neg") and all(map(_is_linear, term.args)))


def _collected(b: Term, multiples: Multiples) -> Term:
    """b with like terms gathered in each linear part. `multiples` is given its coefficients of M, N, m, n."""
    parts = {}
    for part in filter(_is_linear, subterms(b, into=lambda t: not _is_linear(t))):
        units = ({v: num(int(v is one)) for v in _TABLE} for one in _TABLE)
        pairs = multiples(*(constant(substitute(part, unit)) or 0 for unit in units))
        kept = sorted((pair for pair in pairs if pair[0]), key=lambda pair: pair[0] < 0)
        parts[part] = sum_of([x if k == 1 else -x if k == -1 else k * x for k, x in kept])
    return substitute(b, parts)


def averaged(kind: str, b: Term) -> Term:
    i, j = var("#i"), var("#j")
    if kind == "macro":
        return bind("mean", at_class(b, i), i)
    if kind == "weighted":
        return bind("sum", row(i) * at_class(b, i), i) / T
    if kind == "micro":  # M = T, N = (K - 1) T, m = right, n = T - right
        right = bind("sum", cell(i, i), i)
        return _collected(b, lambda M, N, m, n: [(N, K * T), (M - N + n, T), (m - n, right)])
    both = bind("sum", pairs_in(cell(i, j)), i, j)
    true, predicted = (bind("sum", pairs_in(margin(i)), i) for margin in (row, col))
    # M = true, N = every pair - true, m = both, n = predicted - both
    return _collected(b, lambda M, N, m, n: [(N, pairs_in(T)), (M - N, true), (n, predicted), (m - n, both)])
