"""Ways to write a factor that holds roots, logarithms or other functions, so that its sign shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import gcd, lcm
from typing import Any

from ...kernel.normal import is_rational, root_index, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.terms import MONOTONE, ONE, PI, Term, apply, num, substitute, subterms
from ...logic.tables import operands
from ...syntax.cells import sum_of
from . import bounds, substitution
from .polynomials import Polynomial, coefficients, polynomial
from .samples import samples

FUNCTIONS = (*MONOTONE, "floor")


def normal(claim: Sequent, term: Term) -> Term:
    return term_of(claim.context.form(term))


def _scaled(coefficient: Term, term: Term) -> Term:
    return term if coefficient is ONE else coefficient * term


def as_typed(claim: Sequent, term: Term) -> Iterator[Term]:
    """The term as a factored expression in its own logarithms, or in a part that it repeats.

    Lowering those too would break them into atoms whose signs are not known.
    """
    if is_rational(term) or term.op not in ("add", "mul", "div"):
        return
    parts = list(subterms(term))
    uses = Counter(arg for part in parts for arg in part.args)
    functions = [t for t in parts if t.op in FUNCTIONS and t.free]
    repeated = [t for t in parts if uses[t] > 1 and t.op in ("div", "mul", "add") and not is_rational(t)]
    context = claim.context
    for kept in (functions if len(functions) > 1 else [], *([t] for t in repeated[:2])):
        held = {t: apply("hold", t) for t in kept}
        writing = (
            substitute(normal(claim, substitute(term, held)), {h: t for t, h in held.items()})
            if kept
            else term
        )
        if writing is not term and len(context.possible(writing)) < len(context.possible(term)):
            yield writing


def _has_odd_power(term: Term) -> bool:
    """Of a sum: it is monotone, which expanding it would hide."""
    powers = (t.args[1].value for t in subterms(term) if t.op == "pow" and t.args[0].args)
    return any(isinstance(k, int) and k > 1 and k % 2 for k in powers)


def _changes(a: Term, b: Term) -> list[Term]:
    """a - b as a sum with one difference for each part, if the two are built alike."""
    if a is b:
        return []
    if a.op == b.op and len(a.args) == len(b.args) and (not is_rational(a) or _has_odd_power(a)):
        pairs = list(zip(a.args, b.args, strict=True))
        if a.op == "add":
            return [change for x, y in pairs for change in _changes(x, y)]
        if a.op == "neg":
            return _changes(b.args[0], a.args[0])
        if a.op == "mul":
            return [
                Term("mul", (*b.args[:i], x - y, *a.args[i + 1 :]))
                for i, (x, y) in enumerate(pairs)
                if x is not y
            ]
        if a.op == "div":
            (x, y), (v, w) = pairs
            return [(x - y) / v][: x is not y] + [y * (w - v) / (v * w)][: v is not w]
    return [a - b]


def part_by_part(claim: Sequent, term: Term) -> Term | None:
    """A difference of two values of one formula, as changes in its parts that all seem to go one way."""
    if (pair := operands(term)) is None:
        return None
    if all(is_rational(f) for f, _ in claim.context.form(term).powers) and not _has_odd_power(term):
        return None
    changes = _changes(*pair)
    if not changes or changes[0] is term:
        return None
    if len(changes) == 1:
        return changes[0]
    seen = samples(claim)
    aim = seen.signs(term) - {0}
    if len(aim) != 1:
        return None
    parts, rest = [], list(changes)
    for change in sorted(changes, key=is_rational):
        others = [other for other in rest if other is not change]
        if all(seen.signs(sum_of(group)) - {0} <= aim for group in ([change], others) if group):
            parts.append(change)
            rest = others
    return sum_of([*parts, *([sum_of(rest)] if rest else [])]) if parts else None


def _levels(claim: Sequent, term: Term) -> list[Term]:
    """The constants that are added to the branch taken, as 1/2 is in 1/2 + x."""
    if term.op == "if" and (taken := claim.context.decide(term.args[0])) is not None:
        return _levels(claim, term.args[1 if taken else 2])
    if term.op == "neg":
        return [-level for level in _levels(claim, term.args[0])]
    return [part for part in term.args if not part.free] if term.op == "add" else []


def across_a_level(claim: Sequent, term: Term) -> Term | None:
    """a - b as (a - c) + (c - b), for a constant c that evidently lies between two branches' values."""
    if is_rational(term) or (pair := operands(term)) is None:
        return None
    (a, b), sign = pair, claim.context.weak_sign
    levels = _levels(claim, a), _levels(claim, b)
    for level in levels[0] + levels[1] if levels[0] != levels[1] else ():
        if sign(a - level) * sign(level - b) == 1:
            return (a - level) + (level - b)
    return None


def _leaving_out(claim: Sequent, poly: Polynomial, roots: list[Term]) -> Term | None:
    """The factor as parts that all seem to have its sign, each with fewer roots than the whole."""
    seen = samples(claim)
    aim = seen.signs(poly.term(poly.value)) - {0}
    if len(aim) != 1:
        return None
    places = [poly.ring.generators.index(root) for root in roots]
    groups: dict[tuple, dict] = {}
    for powers, c in poly.coefficients.items():
        groups.setdefault((*(powers[i] for i in places), c > 0), {})[powers] = c
    values = [poly.built(group) for group in groups.values()]
    rest, parts = poly.value, []
    for choice in (*combinations(values, 2), *combinations(values, 1)) if 2 < len(values) <= 8 else ():
        part = sum(choice)
        inside = part != rest and coefficients(part).items() <= coefficients(rest).items()
        if inside and all(seen.signs(poly.term(value)) - {0} == aim for value in (part, rest - part)):
            parts.append(poly.term(part))
            rest -= part
    return sum_of([*parts, poly.term(rest)]) if parts else None


def writings(claim: Sequent, factor: Term) -> Iterator[Term | Step]:
    """Terms equal to the factor, or steps that simplify it."""
    poly = polynomial(factor)
    if factor in poly.degrees:
        return
    atoms = [g for g in poly.degrees if g.op != "var"]
    functions = [g for g in atoms if g.op in FUNCTIONS and g.free]
    roots = [g for g in atoms if root_index(g)]
    numbers = [part for part in factor.args if not part.free]
    if len(numbers) > 1 and factor.free:  # their sum may have a sign, as log(pi) - log(2) has
        writing = apply("add", *(part for part in factor.args if part.free), sum_of(numbers))
        if len(claim.context.possible(writing)) < len(claim.context.possible(factor)):
            yield writing
    if functions and (grouped := _by_function(claim, poly, functions)) is not None:
        yield from bounds.estimates(claim, grouped)
        yield sum_of([_scaled(c, term) for c, term in grouped])
    elif functions:
        yield from _by_powers(poly, functions[0])
    elif roots:
        yield from _without_roots(claim, poly, roots)
    elif atoms:
        yield from _by_powers(poly, atoms[0])


def resists_bounds(claim: Sequent, factor: Term) -> bool:
    """Whether it sums several functions with different weights, which a bound on each seldom settles."""
    poly = polynomial(factor)
    functions = [g for g in poly.degrees if g.op in FUNCTIONS and g.free]
    grouped = _by_function(claim, poly, functions) if functions and factor not in poly.degrees else None
    signs = [claim.context.weak_sign(c * term) for c, term in grouped or ()]
    return sum(term is not ONE for _, term in grouped or ()) > 1 and set(signs) not in ({1}, {-1})


def _by_powers(poly: Polynomial, generator: Term) -> Iterator[Term]:
    parts = [(poly.term(c), k) for k, c in enumerate(poly.in_powers_of(generator)) if c]
    writing = sum_of([c * generator**k if k else c for c, k in parts])
    if len(parts) > 1:
        yield writing


def compared(p: Term, q: Term, index: int) -> Term:
    """p - q, written so that its sign is seen to be that of p^index - q^index."""
    return (p**index) ** Fraction(1, index) - (q**index) ** Fraction(1, index)


def squared(claim: Sequent, fact: Term) -> Term | None:
    """A factor of known weak sign with square roots, written so that a polynomial has that sign."""
    if (
        is_rational(fact)
        or claim.context.form(fact).powers != ((fact, 1),)
        or not claim.context.weak_sign(fact)
    ):
        return None
    poly = polynomial(fact)
    p, q = poly.halves()
    if not (p and q and all(g in claim.nonnegative or root_index(g) == 2 for g in poly.degrees)):
        return None
    return (
        compared(poly.term(p), poly.term(q), 2)
        if is_rational(poly.term(poly.ring.reduce(p**2 - q**2)))
        else None
    )


def _without_roots(claim: Sequent, poly: Polynomial, roots: list[Term]) -> Iterator[Term | Step]:
    """P - Q has the sign of P^q - Q^q if neither is negative."""
    context = claim.context

    def radicals(value: Any) -> set[tuple[int, ...]]:
        places = [poly.ring.generators.index(root) for root in roots]
        return {tuple(powers[i] for i in places) for powers in coefficients(value)} - {(0,) * len(roots)}

    index = lcm(*map(root_index, roots))
    p, q = poly.halves()
    count = len(radicals(poly.value))
    if p and q and context.weak_sign(poly.term(p)) == context.weak_sign(poly.term(q)) == 1:
        for power in dict.fromkeys((2, index) if index <= 12 and len(poly.value) < 300 else ()):
            raised = poly.ring.reduce(p**power - q**power)
            if len(radicals(raised)) < min(count, 2) or (len(p) == len(q) == 1 and not power % index):
                yield compared(poly.term(p), poly.term(q), power)
                return
    root = roots[0]
    if (smaller := _leaving_out(claim, poly, roots)) is not None:
        yield smaller
    if all(r.args[0] in claim.nonnegative for r in roots) or (
        root_index(root) > 2 and root.args[0].op == "var"
    ):
        u = substitution.fresh(claim)
        yield Step("let", (root.args[0], u ** root_index(root), u, root >= 0))
    elif poly.degrees[root] == 1:
        a, b = map(poly.term, poly.in_powers_of(root))
        up, down = context.weak_sign(a), context.weak_sign(b)
        if up * down == -1:
            yield compared(*((a, -b * root) if up > 0 else (b * root, -a)), root_index(root))
        else:
            yield a + b * root


def _by_function(claim: Sequent, poly: Polynomial, functions: list[Term]) -> list[tuple[Term, Term]] | None:
    """The factor as a sum of coefficients times single logarithms, or differences of one function.

    The last coefficient may stand beside 1. None if the factor is not linear in the functions.
    """
    places = [poly.ring.generators.index(g) for g in functions]
    nonlinear = any(sum(powers[i] for i in places) > 1 for powers in poly.coefficients)
    if nonlinear or sum(g.op == "exp" for g in functions) > 1:
        products = _two_products(claim, poly)
        if products or nonlinear:
            return products
    groups: dict[tuple[str, Term], list[tuple[int, Term]]] = {}
    rest = poly.value
    for atom in functions + [g for g in poly.degrees if g.op == "log" and not g.free]:
        if poly.degrees[atom] > 1 or (not atom.free and not any(op == "log" for op, _ in groups)):
            continue
        coefficient = rest.derivative(poly.ring.generators.index(atom))
        if coefficient:
            rest -= coefficient * poly.ring.known[atom]
            content, primitive = coefficient.primitive()
            sign = 1 if primitive.leading_coefficient() > 0 else -1
            groups.setdefault((atom.op, poly.term(sign * primitive)), []).append((sign * int(content), atom))
    grouped = []
    for (op, coefficient), members in groups.items():
        if op == "log":
            grouped.append(_one_logarithm(claim, coefficient, members))
        elif (
            len(members) == 2
            and abs(members[0][0]) == abs(members[1][0])
            and (op not in ("exp", "floor") or members[0][0] != members[1][0])
        ):
            (c, first), (d, second) = members
            grouped.append((c * coefficient, first - (second if c == -d else apply(op, -second.args[0]))))
        elif op == "atan" and len(members) == 1 and (pi := _quarter_turn(poly, members[0][1])) is not None:
            grouped.append((members[0][0] * coefficient, bounds.function("turned", members[0][1].args[0])))
            rest -= pi
        else:
            grouped += [(c * coefficient, atom) for c, atom in members]
    if (
        rest
        and len(grouped) == 1
        and (whole := _against_constant(claim, *grouped[0], poly.term(rest))) is not None
    ):
        return [(grouped[0][0], whole)]
    return grouped + [(poly.term(rest), ONE)] if rest else grouped


def _quarter_turn(poly: Polynomial, atom: Term) -> Any:
    """The multiple of pi in the factor, if the two occur only as atom - pi/4."""
    if poly.degrees.get(PI) != 1:
        return None
    of_atom, of_pi = (poly.in_powers_of(g)[1] for g in (atom, PI))
    return of_pi * poly.ring.known[PI] if of_atom == -4 * of_pi else None


def _one_logarithm(claim: Sequent, coefficient: Term, members: list[tuple[int, Term]]) -> tuple[Term, Term]:
    common = gcd(*(c for c, _ in members))
    ratio = Term("mul", tuple(atom.args[0] ** (c // common) for c, atom in members))
    return _scaled(num(common), coefficient), apply("log", normal(claim, ratio))


def _against_constant(claim: Sequent, coefficient: Term, function: Term, rest: Term) -> Term | None:
    """F(x) + c as F(x) - F(x0). Dividing by the root of a number would give the kernel another factor."""
    if function.op == "exp" and any(root_index(t) and not t.free for t in subterms(coefficient)):
        return None
    level = normal(claim, -rest / coefficient)
    # The exponential of a sum of logarithms is best compared through them, whatever it is compared with.
    if function.op == "exp" and any(t.op == "log" for t in subterms(function)) and claim.entails(level > 0):
        return function - apply("exp", apply("log", level))
    if (
        level.free
        or function.op not in MONOTONE
        or (function.op in ("asin", "atan") and not is_rational(normal(claim, level / PI)))
    ):
        return None
    return function - apply(function.op, apply(MONOTONE[function.op].inverse, level))


def _two_products(claim: Sequent, poly: Polynomial) -> list[tuple[Term, Term]] | None:
    """A difference of two multiples of exponentials, compared through its logarithms."""
    places = [i for i, g in enumerate(poly.ring.generators) if g.op == "exp"]
    groups: dict[tuple, dict] = {}
    for powers, c in poly.coefficients.items():
        groups.setdefault(tuple(powers[i] for i in places), {})[powers] = c
    parts = sorted((poly.term(poly.built(group)) for group in groups.values()), key=claim.context.weak_sign)
    if list(map(claim.context.weak_sign, parts)) != [-1, 1]:
        return None
    a, b = (apply("exp", apply("log", part)) for part in (parts[1], -parts[0]))
    return [(ONE, a - b)]
