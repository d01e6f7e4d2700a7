"""Whether the two readings of an abcd formula are one function, with the same gaps.

A term is a rational function of variables and of atoms, which are its other operations. It is defined
where its atoms are and no denominator vanishes. So terms are the same if they have one normal form,
the same atoms, and the same irreducible factors in their denominators. The converse need not hold.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache

from ..kernel.normal import TooLarge, is_arithmetic, rational_form
from ..kernel.terms import SIGNS, Term, subterms, var


def same_function(a: Term, b: Term) -> bool:
    atoms: dict[Hashable, Term] = {}

    @cache
    def rational(t: Term) -> Term:
        if t.op in ("var", "num"):
            return t
        if is_arithmetic(t) or t.op == "div":
            return Term(t.op, tuple(map(rational, t.args)))
        return atoms.setdefault((t.op, arguments(t)), var(f"atom {len(atoms)}"))

    def arguments(t: Term) -> Hashable:
        if t.op in SIGNS:
            difference = t.args[0] - t.args[1]
            return frozenset([key(difference), key(-difference)]) if t.op in ("==", "!=") else key(difference)
        if t.op in ("abs", "cos"):
            return frozenset([key(t.args[0]), key(-t.args[0])])
        if t.op in ("min", "max"):
            return frozenset(map(key, operands(t, t.op)))
        # The order of conditions matters only if one of them can be undefined.
        if t.op in ("and", "or") and all(map(is_total, t.args)):
            return frozenset(map(key, t.args))
        return tuple(map(key, t.args))

    def key(t: Term) -> Hashable:
        t = rational(t)
        parts = list(subterms(t))
        divisors = [p.args[1] for p in parts if p.op == "div"]
        divisors += [p.args[0] for p in parts if p.op == "pow" and p.args[1].value < 0]
        forms = list(map(rational_form, divisors))
        zeros = frozenset(factor for form in forms for factor, power in form.powers if power > 0)
        used = frozenset(v for v in t.free if v.value.startswith("atom "))
        return rational_form(t), zeros, all(form.number for form in forms), used

    try:
        return a is b or key(a) == key(b)
    except TooLarge:
        return False


def operands(term: Term, op: str) -> list[Term]:
    return [part for arg in term.args for part in operands(arg, op)] if term.op == op else [term]


def is_total(condition: Term) -> bool:
    return all(t.op in ("var", "num", "add", "mul", "neg", "and", "or", *SIGNS) for t in subterms(condition))
