"""Follows a certificate, rule by rule, with the kernel's own sequents as the guide.

Each rule proves its sequent from the proofs of those that it leaves. Whatever they need that the rule does
not give word for word is proved as evident.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from ..kernel import theorems
from ..kernel.rules import Sequent, Step, premises
from ..kernel.signs import difference
from ..kernel.terms import FALSE, ONE, ZERO, Term, apply, defined, equal, num, substitute, unequal, var
from ..logic.claims import Assignment
from ..logic.tables import P, Q
from . import laws
from .evident import evident
from .printing import RELATIONS
from .proofs import (
    Facts,
    Proof,
    Stuck,
    Theorem,
    bindings,
    by_cases,
    code,
    conjunction,
    done,
    instance,
    listed,
    proved,
    transport,
)
from .slope import continuity, derivative, with_plain_entropies
from .statements import SECOND_WITHIN, Stated
from .terms import Unexportable, both, either, lower, parts, whole

Part = tuple[Sequent, Step]


class _Chain(Facts):
    def establish(self, *conditions: Term) -> None:
        for part in (part for condition in conditions for part in parts(condition)):
            if part not in self.facts and FALSE not in self.facts:
                self.add(evident(tuple(self.facts), part))

    def cite(self, theorem: Theorem) -> None:
        self.establish(theorem.premise)
        self.add(theorem)

    def then(self, proof: Proof) -> Proof:
        self.establish(conjunction(proof.needs))
        return self.close(proof)

    def rewrite(self, equations: Mapping[Term, Term], goal: Term, rest: Part | None = None) -> Proof:
        """Use known equations everywhere. The goal is then evident, or that of the kernel's next sequent."""
        *facts, goal = substitute(listed([*self.facts, goal]), equations).args
        sources = dict(zip(reversed(facts), reversed(self.facts), strict=True))
        proof = _Chain(facts).reach(goal, rest)
        used = both(*(equal(*pair) for pair in equations.items()), both())
        needs = frozenset(map(sources.__getitem__, proof.needs)).union(parts(used))
        return Proof(code("Rewrite", used, proof.code), needs)

    def reach(self, goal: Term, rest: Part | None) -> Proof:
        if rest and goal is lower(rest[0].goal):
            return self.then(_follow(*rest))
        if rest:
            self.cite(_theorem(*rest))
        return self.then(done(goal))


def _hypotheses(sequent: Sequent) -> list[Term]:
    integers = sorted(sequent.whole, key=lambda x: x.order)
    return [*(x >= 0 for x in sequent.nonnegative), *map(whole, integers), *map(lower, sequent.hypotheses)]


def _with_values(sequent: Sequent, *terms: Term) -> Sequent:
    """The kernel's hypotheses are true, and so defined. For Coq that must be said."""
    return sequent.given(*map(defined, (*sequent.hypotheses, *terms)))


def _theorem(sequent: Sequent, step: Step) -> Theorem:
    return proved(lower(sequent.goal), _follow(sequent, step))


def _lowered(terms: Iterable) -> list:
    return [lower(term) if isinstance(term, Term) else _lowered(term) for term in terms]


def _evident(chain: _Chain, goal: Term, left: list[Part]) -> Proof:
    return chain.then(done(goal))


def _each(chain: _Chain, goal: Term, left: list[Part]) -> Proof:
    for part in left:
        if not chain.knows(lower(part[0].goal)):
            chain.cite(_theorem(*part))
    return chain.then(done(goal))


def _cases(chain: _Chain, goal: Term, left: list[Part], alternatives: list[Term]) -> Proof:
    cases = [(case, _follow(*part)) for case, part in zip(alternatives, left, strict=True)]
    return chain.then(by_cases(cases) if cases[1:] else cases[0][1])


def _have(chain: _Chain, goal: Term, left: list[Part], fact: Term) -> Proof:
    chain.cite(_theorem(*left[0]))
    return chain.then(_follow(*left[1]))


def _note(chain: _Chain, goal: Term, left: list[Part], term: Term) -> Proof:
    return chain.then(_follow(*left[0]))


def _let(chain: _Chain, goal: Term, left: list[Part], x: Term, value: Term, u: Term, fact: Term) -> Proof:
    amount = difference(fact)
    facts = [u >= 0, equal(x, value), *[whole(u)] * (u in left[0][0].whole)]
    inner = _Chain([*(known for known in chain.facts if u not in known.free), *facts, lower(defined(value))])
    proof = inner.rewrite({x: value}, goal, left[0])
    named = conjunction(need for need in proof.needs if u in need.free or need not in chain.facts)
    needs = proof.needs.difference(parts(named)).union(parts(substitute(named, {u: amount})))
    return chain.then(Proof(code("Name", Term("index", (u,)), amount, named, proof.code), needs))


def _put(chain: _Chain, goal: Term, left: list[Part], old: Term, new: Term) -> Proof:
    chain.establish(lower(defined(new)), equal(old, new))
    return chain.close(chain.rewrite({old: new}, goal, left[0]))


def _hold(chain: _Chain, goal: Term, left: list[Part], terms: list[Term]) -> Proof:
    held = {term: apply("hold", term) for term in terms}
    proof = chain.rewrite(held, goal, left[0])
    for term in terms:
        chain.add(laws.held(term))
    return chain.close(proof)


def _by_law(law: Callable[[Term], Theorem]) -> Callable[..., Proof]:
    def rule(chain: _Chain, goal: Term, left: list[Part], term: Term) -> Proof:
        chain.cite(law(term))
        return chain.then(_follow(*left[0]))

    return rule


def _lemma(
    chain: _Chain, goal: Term, left: list[Part], variables: list[Term], given: list, fact: Term, *points: list
) -> Proof:
    (general, step), rest = left
    lemma = _theorem(_with_values(general, general.goal), step)
    for values in points:
        chain.cite(instance(lemma, dict(zip(variables, values, strict=True))))
    return chain.then(_follow(*rest))


def _slope(chain: _Chain, goal: Term, left: list[Part], h: Term, *path: Any) -> Proof:
    try:
        return _mean_value(chain, goal, left, h, h, *path)
    except Stuck:
        if (other := with_plain_entropies(h)) is h:
            raise
        return _mean_value(chain, goal, left, h, other, *path)


def _mean_value(chain: _Chain, goal: Term, left: list[Part], typed: Term, h: Term, *path: Any) -> Proof:
    """h is the function as Coq is to see it. The certificate shows the sign of its derivative as `typed`."""
    variables, speeds, start, end, length, v, _, generic = path
    ends, inside, (general, step) = left
    moving = {x: speed for x, speed in zip(variables, speeds, strict=True) if speed is not ZERO}

    def point(at: Term) -> dict[Term, Term]:
        return {x: a + moving[x] * at if x in moving else a for x, a in zip(variables, start, strict=True)}

    along, *cuts = (substitute(term, point(v)) for term in (h, *generic))
    smooth = both(*(continuity(term, frozenset([v])) for term in (along, *cuts)), both())
    typical = both(*(either(unequal(e, 0), equal(derivative(e, {v: ONE}), 0)) for e in cuts), both())
    rising = apply(goal.op, derivative(typed, {x: speed * 1 for x, speed in moving.items()}), 0)
    outside = [fact for fact in chain.facts if v not in fact.free]
    between = _Chain([*outside, v > 0, length > v])
    between.cite(_theorem(*inside))
    continuous = between.then(done(smooth))
    between.facts |= dict.fromkeys(part for part in parts(typical) if part not in between.facts)
    between.cite(instance(_theorem(_with_values(general).show(rising), step), point(v)))
    rising = apply(goal.op, derivative(along, {v: ONE}), 0)
    sign = between.then(done(rising))

    facts = conjunction((continuous.needs | sign.needs).intersection(outside))
    given = both(v > 0, length > v, facts)
    proofs = proved(smooth, continuous, given), proved(rising, sign, both(given, typical))
    chain.cite(_theorem(*ends))
    slots: list[dict[Term, Term]] = []
    for at, values in ((length, end), (ZERO, start)):
        own = dict(zip(variables, values, strict=True))
        chain.cite(transport(continuity(h, frozenset(moving)), own, point(at)))
        slots.append({x: var(f"{x.value} at {len(slots)}") for x in variables})
    premise = both(length > 0, *(substitute(smooth.args[0], {v: at}) for at in (ZERO, length)), facts)
    text = code(f"by_slope {RELATIONS[goal.op]}", Term("index", (v,)), along, length, listed(cuts), facts)
    conclusion = apply(goal.op, *(substitute(along, {v: at}) for at in (length, ZERO)))
    chain.cite(Theorem(Term(text.op, (*text.args, *(proof.code for proof in proofs))), premise, conclusion))
    names = [*slots[0].values(), *slots[1].values()]
    reached = dict(zip(names, [*point(length).values(), *point(ZERO).values()], strict=True))
    template = apply(goal.op, *(substitute(h, some) for some in slots))
    chain.cite(transport(template, reached, dict(zip(names, [*end, *start], strict=True))))
    return chain.then(done(goal))


_RULES: dict[str, Callable[..., Proof]] = {
    rule.__name__[1:]: rule
    for rule in (_evident, _each, _cases, _have, _note, _let, _put, _hold, _lemma, _slope)
}
_RULES |= {"whole": _by_law(laws.at_least_one), "sine": _by_law(laws.whole_sine)}


@lru_cache(256)
def _follow(sequent: Sequent, step: Step) -> Proof:
    """A proof of the lowered goal, from some of `_hypotheses`."""
    if step.rule not in _RULES:
        raise Unexportable(
            "it rests on z3" if step.rule == "solver" else f"the rule '{step.rule}' has no Coq form"
        )
    left = (
        list(zip(premises(sequent, step.rule, step.terms), step.proofs, strict=True)) if step.proofs else []
    )
    return _RULES[step.rule](_Chain(_hypotheses(sequent)), lower(sequent.goal), left, *_lowered(step.terms))


def proof_of(stated: Stated, theorem: theorems.Theorem) -> Term:
    """The checker's proof of a statement, from the kernel's."""
    hypotheses, goal = stated.expanded(both(*stated.hypotheses)), stated.expanded(stated.conclusion)
    chain = _Chain([substitute(hypotheses, stated.shown)])
    # A proof on integral points serves whole ones too, where i and j are the point itself.
    scaled = {var(i): x for i, x in zip(("i", "j", "i'", "j'"), (*P[2:], *Q[2:]), strict=True)}
    values = stated.margins | {i: x for i, x in scaled.items() if i not in stated.variables}
    general = instance(_theorem(_with_values(theorem.sequent, theorem.sequent.goal), theorem.proof), values)
    if stated.lower_cells:
        slots = [x for x, shown in stated.shown.items() if not shown.free.isdisjoint(stated.lower_cells)]
        within = (substitute(c, stated.margins) for c in SECOND_WITHIN)
        chain.establish(*(equal(*pair) for pair in stated.lower_cells.items()))
        alike = both(*(equal(stated.shown[x], stated.kernel[x]) for x in slots), *within)
        chain.cite(proved(alike, chain.rewrite(stated.lower_cells, alike)))
    if stated.shown:
        moved = [part for part in parts(hypotheses) if not part.free.isdisjoint(stated.shown)]
        chain.cite(transport(both(*moved), stated.shown, stated.kernel))
    chain.cite(general)
    if not goal.free.isdisjoint(stated.shown):
        chain.cite(transport(goal, stated.kernel, stated.shown))
    return chain.then(done(stated.meaning(stated.conclusion))).code


def refutation_of(stated: Stated, assignment: Assignment) -> tuple[Term, Term, Term]:
    """The values, a proof that they meet the hypotheses, and a proof that the conclusion is then absurd."""
    values = {x: lower(num(value)) for x, value in stated.values(assignment).items()}
    hypotheses, goal = (
        substitute(stated.meaning(x), values) for x in (both(*stated.hypotheses), stated.conclusion)
    )
    return (
        bindings(values.items()),
        _Chain([]).then(done(hypotheses)).code,
        _Chain([goal]).then(done(FALSE)).code,
    )
