"""The properties, as data. The refuter, the prover and the printed statement all read these."""

from __future__ import annotations

from difflib import get_close_matches

from ..errors import InputError
from ..kernel.terms import Term, equal
from ..logic.statements import Property, Statement, f, same_sign
from ..logic.tables import D, P, Q, Table
from .maps import MAPS, Map


def after(name: str, table: Table) -> Term:
    """The dual of f under a map, at a table."""
    transform: Map = MAPS[name]
    return f(transform(table)) if transform.sign > 0 else -f(transform(table))


def _same_value(id: str, name: str) -> Property:
    effect = "keeps the value" if MAPS[name].sign > 0 else "negates the value"
    return Property(id, f"{MAPS[name].words} {effect}", (Statement(equal(f(P), after(name, P))),))


def _same_ranking(id: str, name: str) -> Property:
    effect = "keeps the ranking" if MAPS[name].sign > 0 else "reverses the ranking"
    alike = same_sign(f(P) - f(Q), after(name, P) - after(name, Q))
    return Property(id, f"{MAPS[name].words} {effect}", (Statement(alike),))


def _above(*hypotheses: Term) -> Statement:
    return Statement(f(P) > f(Q), hypotheses)


def _weakly(statement: Statement) -> Statement:
    return Statement(f(P) >= f(Q), statement.hypotheses)


_IN_M, _IN_N = _above(equal(P.n, Q.n), P.m > Q.m), _above(equal(P.m, Q.m), Q.n > P.n)
_COVER_P, _COVER_Q, _D_Q, _ERROR_DUAL = P.m + P.n, Q.m + Q.n, Q.put_in(D), MAPS["error"](P)

CORE = {
    entry.id: entry
    for entry in (
        _same_value("absolute-uniform-scalable", "uniform-scaling"),
        _same_ranking("uniform-scalable", "uniform-scaling"),
        _same_value("absolute-general-scalable", "general-scaling"),
        _same_ranking("general-scalable", "general-scaling"),
        _same_value("absolute-null-invariant", "add-true-negatives"),
        _same_ranking("null-invariant", "add-true-negatives"),
        _same_value("absolute-shift-invariant", "add-false-positives"),
        _same_ranking("shift-invariant", "add-false-positives"),
        _same_value("inversion-invariant", "inversion"),
        _same_ranking("inversion-symmetric", "inversion"),
        _same_value("absolute-nm-antisymmetric", "nm"),
        _same_ranking("nm-antisymmetric", "nm"),
        _same_value("absolute-rotation-antisymmetric", "rotation"),
        _same_ranking("rotation-antisymmetric", "rotation"),
        _same_ranking("correlation-antisymmetric", "correlation"),
        _same_ranking("error-symmetric", "error"),
        _same_value("commutative", "transpose"),
        Property("increasing-in-m", "more true positives score strictly higher", (_IN_M,)),
        Property("decreasing-in-n", "more false positives score strictly lower", (_IN_N,)),
        Property("monotone", "strictly increasing in m and strictly decreasing in n", (_IN_M, _IN_N)),
        Property(
            "weakly-monotone", "never falls with m, never rises with n", (_weakly(_IN_M), _weakly(_IN_N))
        ),
        Property(
            "cover-monotone",
            "at equal precision, more cover scores higher",
            (
                Statement(
                    same_sign(f(P) - f(Q), _COVER_P - _COVER_Q),
                    (_COVER_P > 0, _COVER_Q > 0, equal(P.m * _COVER_Q, Q.m * _COVER_P)),
                ),
            ),
        ),
        Property(
            "support-monotone",
            "at equal cover, more true positives score higher",
            (_above(equal(_COVER_P, _COVER_Q), P.m > Q.m),),
        ),
        Property(
            "correlation-consistent",
            "positive correlation outranks none, and none outranks negative",
            (_above(D > 0, _D_Q <= 0), _above(equal(D, 0), _D_Q < 0)),
        ),
        Property(
            "discriminant-biased",
            "of a point and its error dual, the one with more true positives scores higher",
            (
                Statement(
                    same_sign(f(P) - f(Q), P.m - Q.m), (equal(Q.m, _ERROR_DUAL.m), equal(Q.n, _ERROR_DUAL.n))
                ),
            ),
        ),
        Property("confirmation", "the sign is that of the correlation", (Statement(same_sign(f(P), D)),)),
    )
}


def as_id(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())


def lookup(name: str, known: dict[str, Property] = CORE, of: str = "", option: str = "") -> Property:
    """`of` says what the known properties are of, and `option` makes `stass properties` list them."""
    key = as_id(name)
    for id, entry in known.items():
        if id.lower() == key:
            return entry
    close = get_close_matches(key, known, cutoff=0.5)
    hint = f"Did you mean {' or '.join(close)}?" if close else f"`stass properties{option}` lists them."
    raise InputError(f"There is no property{of} called {name[:60]!r}. {hint}")
