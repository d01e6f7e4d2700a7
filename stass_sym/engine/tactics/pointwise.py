"""Plans that reduce a claim about two points to a lemma about one, used at both."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain

from ...calculation.floats import Guesses
from ...kernel.calculus import derivative
from ...kernel.normal import Form, is_rational, rational_form, term_of
from ...kernel.rules import Sequent, Step
from ...kernel.signs import difference
from ...kernel.terms import ONE, ZERO, M, N, Term, all_of, apply, conjuncts, defined, equal, m, n, substitute
from ...logic.claims import Claim
from ...logic.tables import D, P, Q, at_second, of_both_points
from ..refute.enumeration import take
from ..refute.sampling import at_hand
from ..refute.sweep import sweep
from .derivatives import branches
from .samples import samples
from .search import Search, Tactic

Pair = tuple[Term, Term]  # something at the first point, and at the second
POINT, SECOND = (m, n), (Q.m, Q.n)
SEEN = 1000  # instances of a batch that are enough to choose a branch


def _about_first(claim: Sequent) -> tuple[Term, ...]:
    """The hypotheses on the first point that are also made of the second."""
    stated = claim.stated
    return tuple([h for h in claim.hypotheses if h.free.isdisjoint(SECOND) and at_second(h) in stated])


def _at_both_points(search: Search, claim: Sequent, fact: Term, then: Tactic) -> Step | None:
    step = Step("lemma", (POINT, _about_first(claim), fact, POINT, SECOND))
    return search.take(claim, step, search.prove, then)


def _form(claim: Sequent, term: Term) -> Form:
    return rational_form(term) if is_rational(term) else claim.context.form(term)


def _point_free(claim: Sequent, term: Term) -> Term | None:
    form = _form(claim, term)
    return term_of(form) if all(factor.free.isdisjoint(POINT) for factor, _ in form.powers) else None


def _affine_maps(one: Sequent, f: Term, g: Term) -> Iterator[tuple[Term, Term]]:
    """Guesses at a and b, free of the point, with g = a f + b."""
    tied = {h.args[0]: h.args[1] for h in one.hypotheses if h.op == "==" and h.args[0] is M}
    f, g = substitute(f, tied), substitute(g, tied)
    yield ONE, ZERO
    for f0, g0 in zip(branches(f), branches(g), strict=False):
        slopes = (derivative(g0, {x: ONE}) / derivative(f0, {x: ONE}) for x in POINT)
        for ratio in chain((g0 / f0, ONE), slopes):
            a = _point_free(one, ratio)
            b = None if a is None or a is ZERO else _point_free(one, g0 - a * f0)
            if a is not None and b is not None:
                yield from [] if (a, b) == (ONE, ZERO) else [(a, b)]
                break


def _affine(a: Term, x: Term, b: Term) -> Term:
    scaled = x if a is ONE else a * x
    return scaled if b is ZERO else scaled + b


def _through_map(search: Search, claim: Sequent, f: Pair, g: Pair, a: Term, b: Term) -> Step | None:
    held = {term: apply("hold", term) for term in (*f, *g)}
    steps = [Step("hold", (tuple(held),))]
    steps += [Step("put", (held[y], _affine(a, held[x], b))) for x, y in zip(f, g, strict=True) if x is not y]
    rest = partial(search.chain, steps=steps, then=search.clear)
    return _at_both_points(search, claim, equal(g[0], _affine(a, f[0], b)), rest)


def _may_be_equal(one: Sequent, x: Term, y: Term) -> bool:
    if is_rational(guess := equal(x, y)):
        is_same = rational_form(x) == rational_form(y)
        # Rational functions that differ can agree only on a thin set.
        if is_same or not (one.whole or any(h.op == "==" for h in one.hypotheses)):
            return is_same
    return samples(one).refuting(guess) is None


def same_up_to_scale(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """g = a f + b with a > 0, so the two rank alike."""
    pairs = [of_both_points(side) for side in claim.goal.args] if claim.goal.op == "same" else [None]
    if pairs[0] is None or pairs[1] is None:
        return None
    (f, f2), (g, g2) = pairs[0], pairs[1]
    if is_rational(f - g) and not source.given.free.isdisjoint(POINT):
        return None  # such an identity needs no condition on the point, and so makes no near miss
    one = claim._replace(
        hypotheses=_about_first(claim), nonnegative=tuple(v for v in claim.nonnegative if v not in SECOND)
    )
    for a, b in _affine_maps(one, f, g):
        if _may_be_equal(one, g, _affine(a, f, b)) and (
            proof := _through_map(search, claim, (f, f2), (g, g2), a, b)
        ):
            return proof
    return None


def by_threshold(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """f - c has the sign of D, for a c that is the same all over the domain."""
    pair = of_both_points(difference(claim.goal)) if claim.goal.op == ">" else None
    if pair is None or not any(h.args and h.args[0] is D for h in claim.hypotheses):
        return None
    f, f2 = pair
    one = claim._replace(hypotheses=_about_first(claim))
    for level in dict.fromkeys((ZERO, term_of(_form(one, substitute(f, {m: M / 2, n: N / 2}))))):
        above, below = (f, -f2) if level is ZERO else (f - level, level - f2)
        held = {term: apply("hold", term) for term in pair}
        steps = [Step("hold", (pair,)), Step("note", (substitute(above + below, held),))]
        rest = partial(search.chain, steps=steps, then=search.evident)
        if proof := _at_both_points(search, claim, apply("same", above, D), rest):
            return proof
    return None


def _leaves(term: Term) -> Iterator[Term]:
    if term.op in ("if", "min", "max"):
        for branch in term.args[-2:]:
            yield from _leaves(branch)
    elif term.op == "neg":
        yield from (-leaf for leaf in _leaves(term.args[0]))
    else:
        yield term


def _in_sight(source: Claim, claim: Sequent) -> list[Guesses]:
    """Some of the instances at hand, with the values that the refuter found on them."""
    found, scopes = [], ("whole",) if claim.whole else ("whole", "real")
    for swept in (sweep(source, batch, over) for over in scopes for batch in at_hand(source, over)):
        values = {term: swept.floats.known[call] for call, term in source.values.items()}
        rows = (swept.live & swept.sure).nonzero()[0]
        if len(rows := rows[:: 1 + len(rows) // SEEN]):
            found.append(Guesses({t: take(x, rows) for t, x in (swept.batch.variables | values).items()}))
    return found


def _bearing_on(fact: Term, claim: Sequent, source: Claim) -> tuple[Term, ...]:
    """The hypotheses, but for other rankings and for where a part that the fact lacks has a value."""
    others = {*conjuncts(all_of(*map(defined, source.values.values())))} - {*conjuncts(defined(fact))}
    used = fact.free | {*P, *Q, *source.parameters}
    return tuple(h for h in claim.hypotheses if h not in others and h.op != "same" and h.free <= used)


def by_one_branch(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """Each side ranks as one of its own branches does, and those two rank alike."""
    if claim.goal.op != "same" or all(next(_leaves(formula)) is formula for formula in source.formulas):
        return None
    pairs = [of_both_points(side) for side in claim.goal.args]
    links, seen = [], _in_sight(source, claim)

    def seems_to_hold(link: Term) -> bool:
        fact = all_of(defined(link.args[1]), link)
        return not any(floats.truth(fact).false.any() for floats in seen)

    for pair in pairs:
        leaves = [] if pair is None else [leaf - at_second(leaf) for leaf in _leaves(pair[0])]
        alike = (apply("same", pair[0] - pair[1], leaf) for leaf in leaves if pair)
        link = next(filter(seems_to_hold, alike), None)
        if link is None:
            return None
        links.append(link)
    if all(link.args[0] is link.args[1] for link in links):
        return None
    middle = apply("same", links[0].args[1], links[1].args[1])
    sides = tuple(dict.fromkeys(side for link in links for side in link.args))
    first = apply("hold", sides[0])
    close = [Step("hold", (sides,)), Step("cases", ((first > 0, equal(first, 0), first < 0),))]

    def establish(part: Sequent, facts: list[Term]) -> Step | None:
        if not facts:
            return search.chain(part, close, search.evident)
        step = Step("lemma", ((), _bearing_on(facts[0], part, source), facts[0], ()))
        return search.take(part, step, search.prove, partial(establish, facts=facts[1:]))

    facts = [fact for fact in (*links, middle) if fact.args[0] is not fact.args[1]]
    needs = [c for c in conjuncts(defined(middle)) if c not in claim.stated and c.free.isdisjoint(SECOND)]
    step = Step("lemma", (POINT, _about_first(claim), all_of(*needs), POINT, SECOND))
    return search.take(claim, step, search.opened, partial(establish, facts=facts))
