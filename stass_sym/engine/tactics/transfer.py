"""Kernel proofs that two measures rank alike, or in reverse, because one is a monotone function of the other.

The proof bounds f, shows g = φ(f), and then forgets what f is: φ is monotone within those bounds.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from typing import NamedTuple

from ...kernel import rules
from ...kernel.normal import is_rational
from ...kernel.rules import Rejected, Sequent, Step
from ...kernel.terms import (
    ONE,
    SIGNS,
    M,
    N,
    Term,
    any_of,
    apply,
    conjuncts,
    constant,
    defined,
    equal,
    subterms,
    var,
)
from ...logic.tables import P, Table
from ..budget import Clock
from .monotone_maps import X, of, root_depth
from .samples import samples
from .search import Search

_LOW, _HIGH = var("y"), var("z")
Link = tuple[Sequent, Step]  # a claim and its proof
STEPS, CASE_STEPS = 80, 400  # for each part of an argument, and for an equation that has cases
_TRIGONOMETRIC = ("sin", "cos", "tan", "asin", "acos", "atan")
_EDGES = {X: X, 1 + X: X - 1, 1 - X: 1 - X}  # a distance from a usual bound, and X in terms of it


class Pair(NamedTuple):
    """The two tables that are ranked. `given` holds of each, and is written in M, N, m, n."""

    first: Table
    second: Table
    given: tuple[Term, ...]

    def at(self, term: Term) -> tuple[Term, Term]:
        return self.first.put_in(term), self.second.put_in(term)

    def also(self, *facts: Term) -> Pair:
        return self._replace(given=tuple(dict.fromkeys((*self.given, *facts))))

    @property
    def moving(self) -> list[int]:
        """The coordinates in which the two may differ."""
        return [i for i in range(4) if self.first[i] is not self.second[i]]

    def lemma(self, fact: Term) -> Step:
        """Prove a fact of any table that meets what is given, and use it at both."""
        variables, *places = (tuple(table[i] for i in self.moving) for table in (P, self.first, self.second))
        return Step("lemma", (variables, self.given, fact, *places))

    @property
    def fixed(self) -> tuple[Term, ...]:
        """What is given of the things that the two share."""
        return tuple(h for h in self.given if h.free.isdisjoint(P[i] for i in self.moving))


def _has_cases(term: Term) -> bool:
    """Whether it has a branch, or a root whose sign an inner root hides."""
    return any(t.op in ("if", "abs", "min", "max") for t in subterms(term)) or root_depth(term) > 1


def identity(formulas: Sequence[Term], search: Search, claim: Sequent) -> Step | None:
    """Prove that one formula is a function of the other.

    Normal forms do not see that sin a = sin b when a and b hold roots, so a = b is shown first.
    """
    if claim.goal.op == "and":
        return search.take(claim, Step("each"), partial(identity, formulas, search))
    if claim.goal.op == "==":  # normal forms settle an equation or nothing will, so only cases need steps
        cases = any(map(_has_cases, formulas)) or any(t.op == "abs" for t in subterms(claim.goal))
        search = Search(search.clock, CASE_STEPS if cases else 2)
    sides = [[t.args[0] for t in subterms(side) if t.op in _TRIGONOMETRIC] for side in claim.goal.args]
    if claim.goal.op == "==" and all(len(side) == 1 for side in sides) and sides[0][0] is not sides[1][0]:
        (a,), (b,) = sides
        rest = partial(search.chain, steps=[Step("put", (b, a))], then=search.prove)
        if proof := search.take(claim, Step("have", (equal(b, a),)), search.prove, rest):
            return proof
    return search.prove(claim)


def _critical(phi: Term) -> Iterator[tuple[Term, tuple[str, ...]]]:
    """The parts of a map on whose signs its gaps depend, inner ones first, with the signs that would do."""
    for part in subterms(phi):
        if part.op == "div":
            yield part.args[1], (">", "<")
        elif part.op == "log":
            yield part.args[0], (">",)
        elif part.op == "pow" and not isinstance(k := constant(part.args[1]), int):
            yield part.args[0], (">=",) if k is not None and k > 0 else (">",)
        elif part.op in ("asin", "acos"):
            yield from ((side, (">=",)) for side in (1 - part.args[0], 1 + part.args[0]))


@dataclass(frozen=True)
class _Argument:
    clock: Clock
    pair: Pair
    proved: dict[Sequent, Step]
    f: Term
    g: Term
    phi: Term
    direction: int
    shown: Link | None  # that g = φ(f) at one table
    steps: int
    bounds: tuple[Term, ...] = ()  # proved so far, as conditions on X

    @property
    def search(self) -> Search:
        """Each part of the argument has steps of its own, so that one that fails does not starve the rest."""
        return Search(self.clock, self.steps, self.proved)

    @property
    def is_literal(self) -> bool:
        """Whether g is φ(f) as it stands."""
        return self.g is of(self.phi, self.f)

    def bounded(self, claim: Sequent, parts: list[tuple[Term, tuple[str, ...]]]) -> Step | None:
        """Prove the sign of each part that seems to have one, then go on."""
        if not parts:
            return self.held(claim) if self.is_literal else self.mapped(claim)
        (part, relations), reached = parts[0], []

        def go_on(left: Sequent) -> Step | None:
            reached.append(left)
            pair = self.pair.also(of(bound, self.f))
            return replace(self, pair=pair, bounds=(*self.bounds, bound)).bounded(left, parts[1:])

        seen = samples(claim).signs(of(part, self.pair.first.put_in(self.f)))
        for bound in (apply(r, part, 0) for r in relations if seen and seen.issubset(SIGNS[r])):
            step = self.pair.lemma(of(bound, self.f))
            proof = self.search.take(claim, step, partial(self.bound, bound), go_on)
            if proof or reached:
                return proof
        return self.bounded(claim, parts[1:])

    def mapped(self, claim: Sequent) -> Step | None:
        """Bring in g = φ(f) at both tables, by the proof already found if that serves."""
        fact, search = equal(self.g, of(self.phi, self.f)), self.search
        if self.shown is not None:
            link, proof = self.shown
            while proof.rule == "each":  # φ(f) is shown to be defined, and last to be g
                link, proof = rules.premises(link, "each", ())[-1], proof.proofs[-1]
            step = self.pair._replace(given=link.hypotheses).lemma(fact)
            with suppress(Rejected):
                rules.check(rules.premises(claim, step.rule, step.terms)[0], proof)
                return search.take(claim, step, lambda _: proof, self.held)
        prove = partial(identity, (self.f, self.g), search)
        return search.take(claim, self.pair.lemma(fact), prove, self.held)

    def bound(self, bound: Term, claim: Sequent) -> Step | None:
        """From the bounds before it, or else from the formula."""
        if (edge := self.edge) is not None and not claim.entails(claim.goal):
            *within, fact = (of(c, of(_EDGES[edge], _LOW)) for c in (*self.bounds, bound))
            step = Step("lemma", ((_LOW,), (*self.pair.fixed, *within), fact, (of(edge, self.f),)))
            if proof := self.search.take(claim, step, self.search.prove, self.search.evident):
                return proof
        search, square = self.search, 1 - self.f * self.f
        if (
            bound.args[0] in (1 + X, 1 - X)
            and not is_rational(self.f)
            and -1 not in samples(claim).signs(square)
        ):
            held = apply(
                "hold", self.f
            )  # a correlation is between -1 and 1 because its square has no root in it
            steps = [Step("hold", ((self.f,),)), Step("cases", ((held >= 0, held < 0),))]
            rest = partial(search.chain, steps=steps, then=search.evident)
            if proof := search.take(claim, Step("have", (square >= 0,)), search.prove, rest):
                return proof
        return self.search.prove(claim)

    @property
    def edge(self) -> Term | None:
        return next((e for e in _EDGES if (e >= 0) in self.bounds or (e > 0) in self.bounds), None)

    @property
    def ends(self) -> tuple[Term, Term]:
        a, b = self.pair.at(self.f)
        return apply("hold", a), apply("hold", b)

    def held(self, claim: Sequent) -> Step | None:
        images = () if self.is_literal else self.pair.at(self.g)
        steps = [Step("hold", (tuple(dict.fromkeys((*(end.args[0] for end in self.ends), *images))),))]
        steps += [
            Step("put", (apply("hold", y), of(self.phi, x))) for x, y in zip(self.ends, images, strict=False)
        ]
        search = self.search
        return search.chain(claim, steps, lambda c: search.evident(c) or self.by_lemma(c) or self.by_cases(c))

    def by_cases(self, claim: Sequent) -> Step | None:
        (a, b), search = self.ends, self.search

        def tied(case: Sequent) -> Step | None:
            return search.take(case, Step("put", (b, a)), search.evident)

        return search.take(
            claim, Step("cases", ((a > b, equal(a, b), a < b),)), search.clear, tied, search.clear
        )

    def by_lemma(self, claim: Sequent) -> Step | None:
        """φ is monotone, as a function of the distance from one of f's bounds."""
        if (edge := self.edge) is None:
            return None
        search, (a, b) = self.search, (of(edge, end) for end in self.ends)
        h = of(self.phi, _EDGES[edge])
        within = [of(bound, _EDGES[edge]) for bound in self.bounds]
        fixed = self.pair.fixed
        rises = (self.direction > 0) == (edge is not 1 - X)
        fact = apply(">" if rises else "<", of(h, _HIGH), of(h, _LOW))
        # The ends may be stationary, so the slope is wanted only strictly inside the bounds.
        inside = tuple(Term(c.op[0], c.args) for c in within if X in c.free)
        path = (h, (X,), (ONE,), (_LOW,), (_HIGH,), _HIGH - _LOW, var("v"), (*fixed, *inside), ())

        def monotone(goal: Sequent) -> Step | None:
            return search.take(goal, Step("slope", path), search.prove) or search.prove(goal)

        def lemma(goal: Sequent) -> Step | None:
            def ordered(case: Sequent) -> Step | None:
                return search.take(case, Step("have", (fact,)), monotone, search.evident)

            return search.take(goal, Step("cases", ((_HIGH > _LOW, _HIGH <= _LOW),)), ordered, search.evident)

        given = (*fixed, *(of(c, end) for c in within for end in (_LOW, _HIGH)))
        step = Step("lemma", ((_LOW, _HIGH), given, any_of(_HIGH <= _LOW, fact), (a, b), (b, a)))
        return search.take(claim, step, lemma, self.by_cases)


def from_rankings(
    links: Sequence[Link], terms: tuple[Term, ...], pair: Pair, search: Search, claim: Sequent
) -> Step | None:
    """Prove a claim that follows from how some terms order the two tables, whatever their values are."""
    if links:
        (link, proof), rest = links[0], partial(from_rankings, links[1:], terms, pair, search)
        return search.take(claim, Step("lemma", ((), link.hypotheses, link.goal, ())), lambda _: proof, rest)
    a, b = pair.at(terms[0])
    both = tuple(dict.fromkeys(x for term in terms for x in pair.at(term)))
    # Cases come first, as holding one term inside another would hide that the outer one is defined.
    steps = [Step("cases", ((a > b, equal(a, b), a < b),)), Step("hold", (both,))]
    return search.evident(claim) if claim.goal in claim.stated else search.chain(claim, steps, search.clear)


def chained(
    links: Sequence[Link], terms: tuple[Term, ...], pair: Pair, search: Search, claim: Sequent
) -> Step | None:
    """Join proofs that f and h rank alike and that h and g do, if h is defined wherever f and g are.

    `terms` are f, h and g.
    """

    def exists(claim: Sequent, pair: Pair, needs: tuple[Term, ...]) -> Step | None:
        if not needs:
            return from_rankings(links, terms, pair, search, claim)
        return search.take(
            claim,
            pair.lemma(needs[0]),
            search.prove,
            partial(exists, pair=pair.also(needs[0]), needs=needs[1:]),
        )

    return exists(claim, pair, tuple(c for c in conjuncts(defined(terms[1])) if c not in pair.given))


def _is_plain(term: Term) -> bool:
    """Whether the operation is one that a Möbius map has."""
    return term.op in ("var", "add", "neg", "div") or (
        term.op == "mul" and sum(X in t.free for t in term.args) == 1
    )


def through(
    f: Term,
    g: Term,
    phi: Term,
    direction: int,
    shown: Link | None,
    pair: Pair,
    search: Search,
    claim: Sequent,
) -> Step | None:
    """Prove that f and g = φ(f) order two tables alike, or in reverse if `direction` is -1."""
    parts = [entry for entry in _critical(phi) if X in entry[0].free]
    sizes = [size for size in (M, N) if size in claim.whole and size in phi.free]
    pair = pair.also(*(size >= 1 for size in sizes))

    def attempt(parts: list[tuple[Term, tuple[str, ...]]], steps: int) -> Step | None:
        argument = _Argument(search.clock, pair, search.proved, f, g, phi, direction, shown, steps)
        whole = [Step("whole", (size,)) for size in sizes]
        return search.chain(claim, whole, lambda left: argument.bounded(left, list(dict.fromkeys(parts))))

    if all(_is_plain(part) for part in subterms(phi) if X in part.free):
        return attempt(parts, STEPS)
    # A chain of functions is often monotone wherever it is defined. Other maps need bounds on f.
    attempts = [(parts, 6), ([(1 + X, (">=",)), (1 - X, (">=",)), *parts, (X, (">=", "<="))], STEPS)]
    is_chain = all(sum(X in arg.free for arg in part.args) < 2 for part in subterms(phi))
    return next(filter(None, starmap(attempt, attempts if is_chain else attempts[::-1])), None)
