"""Why a sign is not yet evident, and the steps that might make it so.

A term is followed down to the first thing in the way: a branch not yet chosen, a sum of roots or
logarithms, or a polynomial with coefficients of both signs.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from ...kernel.normal import generators, is_rational, root_index
from ...kernel.rules import Rejected, Sequent, Step, premises
from ...kernel.signs import difference, same_sign_as, two_values
from ...kernel.terms import (
    COUNTING,
    PI,
    TAILS,
    Term,
    apply,
    conjuncts,
    constant,
    defined,
    m,
    n,
    negation,
    subterms,
    var,
)
from . import descent, positivity, rewrites, squares, substitution
from .polynomials import polynomial
from .samples import samples

Moves = Iterator[Step]


class NextSteps:
    def __init__(self, claim: Sequent) -> None:
        self.claim, self.context = claim, claim.context
        self.visited: set[Term] = set()  # a writing of a factor can lead back to it

    def is_open(self, term: Term) -> bool:
        return not self.context.settled(self.context.signs(term))

    def of_condition(self, condition: Term) -> Moves:
        """Steps towards deciding a condition."""
        undecided = [
            part
            for part in condition.args
            if condition.op in ("and", "or") and self.context.decide(part) is None
        ]
        if undecided:
            yield from self.of_guard(undecided[0])
        elif condition.op in ("same", "differ"):
            # With both sides open, taking one first keeps its cases from multiplying the other's.
            for side in condition.args if all(map(self.is_open, condition.args)) else ():
                seen = samples(self.claim).signs(side)
                if seen in ({1}, {-1}) and not all(is_rational(f) for f, _ in self.context.form(side).powers):
                    yield Step("have", (side > 0 if 1 in seen else side < 0,))
                    break
            yield from self.of_terms(*condition.args)
        elif condition.op not in ("and", "or"):
            yield from self.of_terms(difference(condition))

    def is_noted(self, writing: Term) -> bool:
        return apply("same", writing, writing) in self.claim.stated

    def of_hypotheses(self) -> Moves:
        """A hypothesis says more once its root is squared away, or the sign of one factor is shown."""
        claim = self.claim
        for key in (k for k in self.context.facts if isinstance(k, Term) and k.op == "add"):
            if (squared := rewrites.squared(claim, key)) is not None and not self.is_noted(squared):
                yield Step("note", (squared,))
                return
        for factor in (f for core in self.context.facts if isinstance(core, tuple) for f in core):
            if self.context.weak_sign(factor) == 0 and any(map(root_index, generators(factor))):
                own = tuple(h for h in claim.hypotheses if is_rational(h) and h.free <= factor.free)
                seen = samples(claim._replace(hypotheses=own)).signs(factor) - {0}
                if len(seen) == 1 and claim.entails(defined(factor)):
                    fact = factor >= 0 if seen == {1} else factor <= 0
                    yield Step("lemma", ((), (*own, *conjuncts(defined(factor))), fact, ()))
                    return

    def of_guard(self, condition: Term) -> Moves:
        """Steps towards deciding a condition that may well go either way."""
        while condition.op in ("and", "or"):
            condition = next(part for part in condition.args if self.context.decide(part) is None)
        if condition.op in ("same", "differ"):
            yield from self.of_terms(*condition.args)
            return
        branch = self.first_branch(difference(condition))
        if branch is not None:
            yield from self.of_guard(branch)
            return
        factors = [
            f for f, _ in self.context.form(difference(condition)).powers if len(self.context.possible(f)) > 1
        ]
        mixed = [f for f in factors if is_rational(f) and self.context.weak_sign(f) == 0]
        if (
            mixed
            and max(polynomial(mixed[0]).degrees.values()) > 1
            and len(samples(self.claim).signs(mixed[0]) - {0}) == 1
        ):
            yield from positivity.moves(self.claim, mixed[0], shallow=True)
        if len(factors) > 1 and all(map(is_rational, factors)):
            yield substitution.split(self.claim, (mixed or factors)[0])
        else:
            yield Step("cases", (self.alternatives(condition),))

    def alternatives(self, comparison: Term) -> tuple[Term, ...]:
        if comparison.op in ("==", "!="):
            return substitution.split(self.claim, *comparison.args).terms[0]  # type: ignore[return-value]
        return comparison, negation(comparison)

    def first_branch(self, term: Term, kinks: bool = True) -> Term | None:
        """The guard of a branch that the term's normal form still holds."""
        factors = [f for f, _ in self.context.form(term).powers]
        atoms = sorted(frozenset().union(*map(generators, factors)), key=lambda g: g.order)
        waiting = [
            t for t in subterms(*atoms, into=lambda t: t.op not in ("if", "hold")) if t.op in ("if", "abs")
        ]
        for t in sorted(waiting, key=lambda t: t.op != "if"):
            guard = t.args[0] if t.op == "if" else t.args[0] >= 0
            if (kinks or t.op == "if") and self.context.decide(guard) is None:
                return guard
        return None

    def of_terms(self, *terms: Term) -> Moves:
        """Steps towards settling the signs of the terms."""
        for term in terms:
            if self.is_open(term) and (guard := self.first_branch(term, kinks=False)) is not None:
                yield from self.of_guard(guard)
                return
        open_terms = [term for term in terms if self.is_open(term)]
        # Both sides of a ranking are rewritten before either is split into cases.
        firsts = [(next(moves, None), moves) for moves in map(self.of_term, open_terms)]
        for first, rest in sorted(firsts, key=lambda pair: pair[0] is None or pair[0].rule != "note")[:1]:
            if first is not None:
                yield first
                yield from rest
        if not open_terms:  # each face has one sign, and some are wrong: those faces must be empty
            yield from self.of_faces(terms)

    def of_faces(self, terms: tuple[Term, ...]) -> Moves:
        for x in self.claim.nonnegative:
            if len(self.context.possible(x)) > 1 and any(x in term.free for term in terms):
                yield substitution.split(self.claim, x)
                return

    def of_term(self, term: Term) -> Moves:
        if (part := self.decisive_part(term)) is not None:
            yield from self.of_term(part)
            return
        if (writing := rewrites.part_by_part(self.claim, term)) is not None and writing not in self.visited:
            self.visited.add(writing)
            if self.is_noted(writing):
                yield from self.of_writing(writing)
            else:
                yield Step("note", (writing,))
        for writing in rewrites.as_typed(self.claim, term):
            if not self.is_noted(writing):
                yield Step("note", (writing,))
        form = self.context.form(term)
        factors = [(f, k) for f, k in form.powers if not self.context.settled(self.context.factor_signs(f))]
        factors.sort(key=lambda e: (e[1] % 2 == 0, self.context.weak_sign(e[0]) != 0, is_rational(e[0])))
        if factors:
            yield from self.of_cofactors(factors[0][0], [f for f, k in form.powers if k > 0])
            yield from self.of_factor(factors[0][0])

    def of_cofactors(self, factor: Term, factors: list[Term]) -> Moves:
        """On whole points a factor may be negative only where another is 0, as x - 1 is beside x."""
        claim = self.claim
        if not claim.whole or claim.goal.op not in substitution.INEQUALITIES or not is_rational(factor):
            return
        others = [f for f in factors if f is not factor and self.context.possible(f) == (0, 1)]
        seen = samples(claim).signs
        if others and {-1, 1} <= seen(factor) and not {-1, 1} <= seen(Term("mul", (factor, *others))):
            yield substitution.split(claim, others[0])

    def decisive_part(self, term: Term) -> Term | None:
        """A part whose sign is open, if the signs of the parts seem to settle that of the whole."""
        if (simpler := same_sign_as(term)) is not None:
            return simpler if self.is_open(simpler) else None
        if is_rational(term):
            return None
        if term.args and term.args[0].op == "floor" and (pair := two_values(term)):
            return pair[0] - pair[1] if self.is_open(pair[0] - pair[1]) else None
        if term.op == "if" and (taken := self.context.decide(term.args[0])) is not None:
            return term.args[1 if taken else 2]
        parts = term.args[:1] if term.op == "pow" else term.args
        if term.op == "add":
            seen = set().union(*(samples(self.claim).signs(part) for part in parts))
            if len(seen - {0}) != 1 or all(self.context.weak_sign(part) for part in parts):
                return None
        elif term.op not in ("mul", "div", "neg", "pow"):
            return None
        return next((part for part in parts if self.is_open(part) and not self.context.weak_sign(part)), None)

    def of_factor(self, factor: Term) -> Moves:
        claim = self.claim
        if is_rational(factor) or factor in self.visited:
            yield from self.of_polynomial(factor)
            return
        self.visited.add(factor)
        if (guard := self.first_branch(factor)) is not None:
            yield from self.of_guard(guard)
            return
        if (simpler := same_sign_as(factor)) is not None:
            yield from self.of_term(simpler)
            return
        yield from self.of_sines(factor)
        yield from self.of_chances(factor)
        if factor.op == "sin":
            x = factor.args[0]
            yield from self.of_terms(*(t for t in (PI - x, PI + x, x) if self.is_open(t)))
        if claim.goal.op != "same" and rewrites.resists_bounds(claim, factor):
            yield from descent.steps(claim, factor)
        for writing in rewrites.writings(claim, factor):
            if isinstance(writing, Step):
                yield writing
            elif not claim.entails(needs := defined(writing)):
                yield from self.of_guard(needs) if self.context.decide(needs) is None else ()
            elif not self.is_noted(writing):
                yield Step("note", (writing,))
            else:
                yield from self.of_writing(writing)
                return
        yield from self.of_polynomial(factor)

    def of_writing(self, writing: Term) -> Moves:
        """Steps towards the signs of its parts, since the whole leads back to the factor."""
        simpler = same_sign_as(writing)
        if simpler is not None:
            yield from self.of_term(simpler)
        elif writing.op in ("add", "mul", "div", "neg"):
            for part in sorted(writing.args, key=lambda part: self.context.weak_sign(part) != 0):
                if self.is_open(part):
                    yield from (
                        self.of_writing(part) if part.op in ("mul", "div", "neg") else self.of_term(part)
                    )
                    return

    def of_sines(self, factor: Term) -> Moves:
        for atom in sorted(generators(factor), key=lambda g: g.order):
            if atom.op == "sin":
                turns = rewrites.normal(self.claim, atom.args[0] / PI)
                if self.claim.is_whole(turns) and constant(turns) is None:
                    yield Step("sine", (turns,))

    def of_chances(self, factor: Term) -> Moves:
        """What the kernel knows of Fisher's test on whole tables."""
        claim = self.claim
        if not claim.whole or not any(g.op in COUNTING for g in generators(factor)):
            return
        tables = dict.fromkeys(t.args for t in subterms(claim.goal) if t.op in TAILS)
        steps = [Step("tails", pair) for pair in permutations(tables, 2)]
        own = [(m, n, var("fn"), var("tn"))]
        steps += [Step("chance", (cells,)) for cells in tables or own]
        for step in steps:
            with suppress(Rejected):
                if premises(claim, step.rule, step.terms) != (claim,):
                    yield step
                    return

    def of_polynomial(self, factor: Term) -> Moves:
        claim = self.claim
        seen = samples(claim).signs(factor)
        if (cut := substitution.between_integers(claim, factor)) is not None:
            yield cut
        if not {-1, 1} <= seen:
            yield from positivity.moves(claim, factor)
        if len(seen) != 1:
            yield from substitution.costly_changes(claim, factor.free) if claim.goal.op != "same" else ()
            yield substitution.split(claim, factor)


def routine(claim: Sequent) -> Step | None:
    """A step that involves no guess: a branch of the formula, or the use of a hypothesis."""
    if claim.goal.op == "and":
        return Step("each")
    if (step := descent.along_a_variable(claim)) is not None:
        return step
    steps = NextSteps(claim)
    guards = (
        steps.first_branch(side, kinks=False)
        for side in substitution.sides(claim.goal)
        if steps.is_open(side)
    )
    # Branches come before changes of variable that raise the degree: many cases close on signs alone.
    if (guard := next((g for g in guards if g is not None), None)) is not None:
        # In two rankings they come before any: each change writes out every branch at four tables anew.
        change = None if claim.goal.op == "same" else substitution.exact_change(claim, linear_only=True)
        return change or next(steps.of_guard(guard), None)
    for side in filter(steps.is_open, substitution.sides(claim.goal)):
        if (writing := rewrites.across_a_level(claim, side)) is not None and not steps.is_noted(writing):
            return Step("note", (writing,))
    # Until its equations are solved, a claim has no sample points.
    equations = frozenset().union(
        *(p.free for p, relation in substitution.unused_facts(claim) if relation == "==")
    )
    return (
        substitution.exact_change(claim)
        or next(substitution.costly_changes(claim, equations), None)
        or substitution.rounding_up(claim)
    )


def moves(claim: Sequent) -> Moves:
    """The steps worth trying when no routine one is left, best first."""
    steps = NextSteps(claim)
    yield from steps.of_hypotheses()
    yield from steps.of_condition(claim.goal)
    # What is left may be a case that cannot arise.
    for p, _ in substitution.unused_facts(claim) if not samples(claim).live.any() else ():
        if (writing := squares.decomposition(claim, p, -1)) is not None and not steps.is_noted(writing):
            yield Step("note", (writing,))
    yield from substitution.costly_changes(claim, frozenset(claim.nonnegative))
    for hypothesis in claim.hypotheses:
        if hypothesis.op == "or" and claim.context.decide(hypothesis) is None:
            yield from steps.of_guard(hypothesis)
            return
