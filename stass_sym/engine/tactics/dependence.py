"""The plan for a measure that is a function of those in the hypotheses, as MCC is of its two factors.

Each of its terms is sought as a product of powers of those measures and of their complements. What is left
is a claim on a few free numbers, with no table in it.
"""

from __future__ import annotations

from functools import partial, reduce
from operator import add

import numpy as np

from ...kernel.normal import Form, atom, is_rational, product, rational_form, term_of
from ...kernel.rules import Sequent, Step, Terms
from ...kernel.terms import HALF, Term, defined, substitute, substitute_in, subterms, var
from ...logic.claims import Claim
from .search import Search
from .semidefinite import linear_programme
from .substitution import INEQUALITIES, after_opening, opening
from .termwise import MAX_TERMS, as_a_sum, terms_of


def _exponents(wanted: Form, bases: list[Form]) -> list[int] | None:
    """Small whole powers of the bases whose product has the wanted factors."""
    tables = [dict(form.powers) for form in (wanted, *bases)]
    factors = list(dict.fromkeys(f for table in tables for f in table))
    matrix = np.array([[table.get(f, 0) for f in factors] for table in tables], dtype=float)
    # A negative power costs more, as it may have no value where the measure has one.
    found = linear_programme(np.vstack([matrix[1:], -matrix[1:] / 4]), matrix[0], matrix[0])
    if found is None:
        return None
    powers = found[: len(bases)] - found[len(bases) :] / 4
    return powers.round().astype(int).tolist() if np.allclose(powers, powers.round()) else None


def _as_product(claim: Sequent, form: Form, bases: dict[Term, Form]) -> Term | None:
    """A multiple of powers of the bases, or the root of one."""
    has_roots = not is_rational(term := term_of(form))
    plain = product((form, 1 + has_roots))
    if (exponents := _exponents(plain, list(bases.values()))) is None:
        return None
    number = product((plain, 1), *zip(bases.values(), (-k for k in exponents), strict=True)).number
    found = term_of(Form(number, tuple(zip(bases, exponents, strict=True))))
    if not has_roots:
        return found
    sign = claim.context.weak_sign(term)
    return found**HALF if sign > 0 else -(found**HALF) if sign else None


def _written(claim: Sequent, value: Term, known: Terms) -> Term | None:
    own = [part for part in known if part.free & value.free]
    bases = {x: rational_form(x) for x in (*own, *(1 - part for part in own if claim.entails(part <= 1)))}
    form, usable = claim.context.form(value), {f for base in bases.values() for f, _ in base.powers}
    sums = [f for f, k in form.powers if k == 1 and f.op == "add" and f not in usable]
    if not usable or any(len(f.args) > MAX_TERMS for f in sums):
        return None
    summands = [form]
    if sums:
        rest = product((form, 1), (atom(sums[0]), -1))
        summands = [product((rest, 1), (claim.context.form(term), 1)) for term in sums[0].args]
    found = [_as_product(claim, summand, bases) for summand in summands]
    return None if None in found else reduce(add, found)


def _in_free_numbers(search: Search, known: Terms, claim: Sequent) -> Step | None:
    """A complement is a number of its own, and the hypotheses are restated for it."""
    inner = set(subterms(claim.goal))
    parts = (*known, *(1 - part for part in known if 1 - part in inner))
    naming = {part: var(f"z{i}") for i, part in enumerate(parts)}
    names, goal = tuple(naming.values()), substitute(claim.goal, naming)
    if not goal.free.issubset(names):
        return None
    by_complements = {part: 1 - naming[1 - part] for part in known if 1 - part in naming}
    facts = (*substitute_in(claim.hypotheses, naming), *substitute_in(claim.hypotheses, by_complements))
    given = [fact for fact in facts if fact.free.issubset(names) and is_rational(fact)]
    general = Sequent(names, frozenset(), (), goal).given(*given, defined(goal))

    def prove(case: Sequent) -> Step | None:
        pairs = zip(*map(terms_of, goal.args), strict=False) if goal.op in INEQUALITIES else ()
        sides = [(b.args[0], a.args[0]) if a.op == b.op == "neg" else (a, b) for a, b in pairs]
        return as_a_sum(search, case, [Term(goal.op, pair) for pair in sides]) or search.prove(case)

    return search.take(claim, Step("lemma", (names, general.hypotheses, goal, parts)), prove, search.evident)


def _restated(search: Search, known: Terms, others: list[Term], claim: Sequent) -> Step | None:
    """The free numbers must not be negative, which may show only in 0 <= a <= b."""
    if (b := next((part for part in known if not claim.entails(part >= 0)), None)) is not None:
        a = next((a for a in known if claim.entails(a >= 0) and claim.entails(a <= b)), None)
        if a is None:
            return None
        again = partial(_restated, search, known, others)
        return search.take(claim, Step("have", (b >= 0,)), search.noting(a + (b - a)), again)
    steps = []
    for value in others:
        if (written := _written(claim, value, known)) is None:
            return None
        steps.append(Step("put", (value, written)))
    return search.chain(claim, steps, partial(_in_free_numbers, search, known))


def in_other_measures(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """Write the goal's measures in those of the hypotheses."""
    stated = set(subterms(*source.statement.hypotheses))
    values = {call: after_opening(claim, value) for call, value in source.values.items() if value.args}
    known = tuple(dict.fromkeys(x for call, x in values.items() if call in stated and is_rational(x)))
    others = [value for value in dict.fromkeys(values.values()) if value not in known]
    if not others or len(known) < 2:
        return None
    return search.chain(claim, opening(claim), partial(_restated, search, known, others))
