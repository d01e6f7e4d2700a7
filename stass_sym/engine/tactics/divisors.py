"""The signs of a formula's divisors and radicands: facts on one table, which serve each table of a claim."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import inf

from ...kernel.normal import is_rational, rational_form
from ...kernel.rules import Rejected, Sequent, Step, premises
from ...kernel.signs import context
from ...kernel.terms import Term, all_of, conjuncts, defined, m, n, substitute, subterms, var
from ...logic.claims import Claim
from ...logic.tables import IN_CELLS, P, Table
from ..budget import Clock
from .derivatives import A_TABLE
from .samples import samples
from .search import Search, Tactic

STEPS = 26  # to prove the signs of the divisors


def signed_in_cells(formula: Term) -> Iterator[Term]:
    """p >= 0 or p <= 0, for each factor of a divisor or a root whose sign shows only in the cells."""
    as_given = Sequent(tuple(P), frozenset(), A_TABLE, formula)
    cells = context((m, n, var("fn"), var("tn")), ())
    parts = [t.args[-1 if t.op == "div" else 0] for t in subterms(formula) if t.op in ("div", "pow", "log")]
    factors = (f for part in filter(is_rational, parts) for f, _ in rational_form(part).powers)
    sums = [
        t for t in subterms(formula) if t.op == "add" and is_rational(t) and as_given.context.weak_sign(t)
    ]
    plain = {form.powers[0][0] for form in map(rational_form, sums) if len(form.powers) == 1}
    for factor in dict.fromkeys(factors):
        hidden = factor.free.issubset(P) and factor not in plain and not as_given.context.weak_sign(factor)
        if hidden and (sign := cells.weak_sign(substitute(factor, IN_CELLS))):
            yield factor >= 0 if sign > 0 else factor <= 0


@lru_cache(64)
def signed_divisors(formula: Term, whole: frozenset[Term]) -> tuple[Term, ...]:
    """d > 0 or d < 0, for each irrational sum that the formula divides by and that seems to keep its sign."""
    facts = []
    for d in (t.args[1] for t in subterms(formula) if t.op == "div" and t.args[1].op == "add"):
        one = Sequent(tuple(P), whole, A_TABLE, d).given(defined(formula))
        if not is_rational(d) and d.free.issubset(P) and not one.context.weak_sign(d):
            seen = samples(one).signs(d)
            facts += [d > 0] if seen == {1} else [d < 0] if seen == {-1} else []
    return tuple(facts)


def at_each(tables: Iterable[Table], facts: Iterable[Term]) -> Step:
    """The step that brings in facts on one table."""
    fact = all_of(*facts)
    return Step("lemma", (tuple(P), (*A_TABLE, *conjuncts(defined(fact))), fact, *map(tuple, tables)))


def poles_between_tables(source: Claim) -> tuple[Term, ...]:
    """The signs that divisors seem to keep on whole tables only, as that of M + N + MCC does."""
    if source.statement.space.kind != "domain" or len(source.formulas) != 1:
        return ()
    on_whole, on_real = (signed_divisors(source.formulas[0], frozenset(whole)) for whole in (P, ()))
    return tuple(fact for fact in on_whole if fact not in on_real)


@lru_cache(64)
def _of_one_table(claim: Sequent) -> Step | None:
    return Search(Clock(inf), STEPS).attempt(claim)  # the running clock still stops the kernel's algebra


def clear_of_poles(search: Search, source: Claim, claim: Sequent, then: Tactic) -> Step | None:
    """Bring in those signs, if they can be proved, before a tactic."""
    facts = poles_between_tables(source) if claim.whole else ()
    tables = [table for table in source.statement.tables if facts and all(map(claim.is_whole, table))]
    if not tables:
        return then(claim)
    step = at_each(tables, facts)
    try:
        lemma = premises(claim, step.rule, step.terms)[0]
    except Rejected:
        return then(claim)
    return search.take(claim, step, _of_one_table, then) if _of_one_table(lemma) else then(claim)
