"""The implications between properties that a paper may use in place of a proof.

A property speaks only of tables on which its values are defined. So an argument that passes through other
tables needs the measure to be defined on those too, and is offered only where the kernel sees that it is.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from ...calculation.simplify import simplified
from ...engine.budget import Clock
from ...engine.decide import BRIEF, decide
from ...engine.verdict import Verdict
from ...kernel.normal import is_rational, rational_form, term_of
from ...kernel.signs import context, difference
from ...kernel.terms import TRUE, M, N, Term, defined, equal, m, n, substitute
from ...library.implications import IMPLIES
from ...library.maps import MAPS
from ...library.properties import CORE
from ...logic.claims import Claim
from ...logic.statements import Property, Statement, f
from ...logic.tables import D, P
from ..derivation.view import is_defined, is_seen
from ..document import Inline, Math
from ..statements import printer_of

SHORT = 15  # size of a value that a reader can check by putting it in
_IN_M, _IN_N = CORE["monotone"].statements
# The second of each pair mentions, table by table, only what the first speaks of.
_PAIRS = [
    (CORE[id].statements[0], statement)
    for id in CORE
    if id.startswith("absolute-") or id in ("general-scalable", "inversion-invariant", "confirmation")
    for weaker in IMPLIES.get(id, ())
    for statement in CORE[weaker].statements
]
_PAIRS += zip(CORE["monotone"].statements, CORE["weakly-monotone"].statements, strict=True)
# Maps that exchange the columns, and so turn a change in m into one in n.
_EXCHANGES = {"inversion": "inversion-symmetric", "nm": "nm-antisymmetric"}
# Where M = N, these two maps are one.
_TWINS = [("error-symmetric", "inversion-symmetric"), ("correlation-antisymmetric", "nm-antisymmetric")]
# Equal values come first, and then the order, as later proofs cite them.
_FIRST = ["absolute-general-scalable", *(id for id in CORE if CORE[id].statements[0].conclusion.op == "==")]
_FIRST += [*_EXCHANGES.values(), "increasing-in-m", "decreasing-in-n", "monotone", "weakly-monotone"]
_ORDER = list(dict.fromkeys([*_FIRST, "support-monotone", "confirmation", "general-scalable", *CORE]))


def strength(definition: Property, weakest_first: bool = False) -> tuple[int, int]:
    """A sort key that puts each property after those that imply it or, if `weakest_first`, before them."""
    place = next(
        (i for i, id in enumerate(_ORDER) if CORE[id].statements == definition.statements), len(_ORDER)
    )

    def depth(statement: Statement) -> int:
        return max((1 + depth(b) for a, b in _PAIRS if a == statement), default=0)

    return max(map(depth, definition.statements)) * weakest_first, place


def consequences(claim: Claim) -> Iterator[Claim]:
    """Claims that hold if this one does, so that a counterexample to any of them refutes it."""
    for stronger, weaker in _PAIRS:
        if stronger == claim.statement:
            yield (follows := claim._replace(statement=weaker))
            yield from consequences(follows)


def _value_at_chance(verdict: Verdict) -> Term | None:
    """The one value that f has on the independent tables of a domain, if all of them count for the claim."""
    claim = verdict.claim
    if (
        verdict.scope != "real"
        or claim.condition is not TRUE
        or not is_defined(claim.formulas[0], claim.ranges)
    ):
        return None
    if not is_seen(substitute(claim.given, {m: M * n / N})):
        return None
    halves = context((M, N), (M > 0, N > 0)).form(substitute(claim.formulas[0], {m: M / 2, n: N / 2}))
    value = simplified(term_of(halves))
    constant = claim._replace(statement=Statement(equal(f(P), value), (equal(D, 0),)), given=TRUE)
    found = decide(constant, "real", Clock(inf), BRIEF, least=False)
    return value if found.status == "proved" and value.order[0] <= SHORT else None


def premises(verdict: Verdict, notation: str) -> Iterator[tuple[list[Claim], Inline]]:
    """Each set of claims from which this one follows if they hold on the same points, and how."""
    claim = verdict.claim
    statement, formula = claim.statement, claim.formulas[0]

    def of(*statements: Statement) -> list[Claim]:
        return [claim._replace(statement=one) for one in statements]

    yield from ((of(stronger), "") for stronger, weaker in _PAIRS if weaker == statement)
    if (
        claim.given.op == "=="
        and is_rational(claim.given)
        and rational_form(difference(claim.given)).powers == rational_form(M - N).powers
    ):
        for pair in ([CORE[id].statements[0] for id in ids] for ids in _TWINS):
            if statement in pair:
                yield of(pair[pair[0] == statement]), "since the two maps then agree"
    if (
        statement in CORE["correlation-consistent"].statements
        and (value := _value_at_chance(verdict)) is not None
    ):
        printer = printer_of(claim, notation)
        level, first = printer.math(Math("f"), " = ", value), printer.math(equal(m, M * n / N))
        chance = printer.math(equal(D, 0))
        yield (
            of(_IN_M),
            ["by comparing each point with the one that has ", first, ", where ", chance, " and ", level],
        )
    # Other tables need not meet a condition, nor be integral points.
    if claim.condition is not TRUE or claim.given is not TRUE or verdict.scope == "integral":
        return
    if statement == CORE["support-monotone"].statements[0] and is_defined(formula, claim.ranges):
        yield of(_IN_M, _IN_N), "by changing one column at a time"
    for name, id in _EXCHANGES.items() if statement == _IN_N else ():
        if is_defined(MAPS[name].image.put_in(formula), claim.ranges, defined(formula)):
            yield of(_IN_M, *CORE[id].statements), f"by {MAPS[name].words}"
