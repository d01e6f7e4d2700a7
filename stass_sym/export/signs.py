"""The search for a tree of cases on signs, which theories/Signs.v checks.

Each irreducible factor is an unknown with a set of possible signs, and each fact is a constraint on them.
A sign that would break a constraint is ruled out, which in the tree is a case that ends at once. When none
is left to rule out, the search splits on an unknown. A tree holds only the steps that its ends rest on.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from itertools import count
from typing import NamedTuple

from ..kernel.terms import CACHED, SIGNS, Term, negation
from .printing import RELATIONS
from .proofs import Theorem, code, conjunction
from .terms import is_arithmetic, operands

NEGATIVE, ZERO, POSITIVE, ANY = 1, 2, 4, 7  # a set of signs is their sum
_SETS = {relation: sum(2 ** (sign + 1) for sign in signs) for relation, signs in SIGNS.items()}
_NAMES = {signs: RELATIONS[relation] for relation, signs in _SETS.items()}
_PARTS = {
    s: sorted((p for p in range(1, s) if p & s == p), key=int.bit_count, reverse=True) for s in range(8)
}
_TIMES = count()

# Many trials run at once, one to a bit: those in which a term may be negative, zero and positive.
Trials = tuple[int, int, int]


def _plus(a: Trials, b: Trials) -> Trials:
    return a[0] | b[0], a[1] & b[1] | a[0] & b[2] | a[2] & b[0], a[2] | b[2]


def _times(a: Trials, b: Trials) -> Trials:
    return a[0] & b[2] | a[2] & b[0], a[1] | b[1], a[0] & b[0] | a[2] & b[2]


def _signs(term: Term, known: dict[Term, Trials]) -> Trials:
    if term not in known:
        known[term] = _by_parts(term, known)
    return known[term]


def _by_parts(term: Term, known: dict[Term, Trials]) -> Trials:
    if term.op == "num":
        return -(term.value < 0), -(term.value == 0), -(term.value > 0)
    signs = [_signs(part, known) for part in operands(term)]
    if term.op in ("add", "mul", "div"):
        return reduce(_plus if term.op == "add" else _times, signs)
    negative, zero, positive = signs[0]
    if term.op == "neg":
        return positive, zero, negative
    return signs[0] if term.args[1].value % 2 else (0, zero, negative | positive)


def _may_hold(constraint: Term, known: dict[Term, Trials]) -> int:
    if constraint.op in ("and", "or"):
        trials = (_may_hold(part, known) for part in constraint.args)
        return reduce(int.__and__, trials, -1) if constraint.op == "and" else reduce(int.__or__, trials, 0)
    a = _signs(constraint.args[0], known)
    b = _by_parts(constraint.args[0], known) if constraint.op == "sum" else _signs(constraint.args[1], known)
    if constraint.op == "differ":
        return a[0] & (b[1] | b[2]) | a[1] & (b[0] | b[2]) | a[2] & (b[0] | b[1])
    if constraint.op in SIGNS:
        gap = _plus(a, (b[2], b[1], b[0]))
        return reduce(int.__or__, (gap[sign + 1] for sign in SIGNS[constraint.op]))
    return a[0] & b[0] | a[1] & b[1] | a[2] & b[2]


@lru_cache(4 * CACHED)
def _ruled_out(constraint: Term, unknowns: tuple[Term, ...], sets: tuple[int, ...]) -> list[int] | None:
    """For each unknown, signs that would break the constraint. None if it is broken already."""
    trials = [(i, part) for i, signs in enumerate(sets) for part in _PARTS[signs]]
    masks = [[-(signs >> j & 1) for j in range(3)] for signs in sets]
    for bit, (i, part) in enumerate(trials, 1):
        for j in range(3):
            masks[i][j] &= ~((~part >> j & 1) << bit)
    holds = _may_hold(constraint, {x: (a, b, c) for x, (a, b, c) in zip(unknowns, masks, strict=True)})
    found = [0] * len(sets)
    for bit, (i, part) in enumerate(trials, 1):
        found[i] = found[i] or (0 if holds >> bit & 1 else part)
    return found if holds & 1 else None


class _Step:
    """An unknown loses some signs: by a constraint, or by choice if there is no `end`."""

    __slots__ = ("after", "end", "left", "lost", "time", "unknown")

    def __init__(self, unknown: Term, lost: int, left: int, end: Term | None, after: Iterable[_Step]) -> None:
        self.unknown, self.lost, self.left, self.end = unknown, lost, left, end
        self.after, self.time = tuple(after), next(_TIMES)


class _Tree(NamedTuple):
    code: Term
    after: set[_Step]


State = dict[Term, _Step]  # the latest step for each unknown


class _GaveUp(Exception):
    pass


def _since(time: int, tree: _Tree) -> _Tree:
    """The tree, under those of the steps that it rests on that came after a time."""
    seen, waiting = set(tree.after), list(tree.after)
    while waiting:
        if (step := waiting.pop()).time > time:
            waiting += [other for other in step.after if other not in seen]
            seen.update(step.after)
    text = tree.code
    for step in sorted((step for step in seen if step.time > time), key=lambda step: -step.time):
        assert step.end is not None
        text = code("Split", step.unknown, code(_NAMES[step.lost]), step.end, text)
    return _Tree(text, {step for step in seen if step.time <= time})


class Signs:
    def __init__(self) -> None:
        self.watching: dict[Term, list[Term]] = {}  # the constraints on each unknown
        self.unknowns: dict[Term, tuple[Term, ...]] = {}  # those of each constraint
        self.ends: dict[Term, Term] = {}  # how a case ends that breaks each constraint
        self.state: State = {}
        self.absurd: _Tree | None = None
        self.cases_left = 0

    def possible(self, unknown: Term, state: Mapping[Term, _Step] | None = None) -> int:
        step = (self.state if state is None else state).get(unknown)
        return step.left if step else ANY

    def declare(self, factor: Term) -> None:
        """A sum is an unknown of its own, and has a sign that its monomials allow."""
        if factor not in self.watching:
            self.watching[factor] = []
            if factor.op == "add":
                self._constrain(Term("sum", (factor,)), code("Unsigned", factor), factor, *factor.args)

    def assume(self, fact: Term) -> None:
        if fact not in self.ends:
            self._constrain(fact, code("Against", fact), fact)

    def _unknowns_in(self, *terms: Term) -> tuple[Term, ...]:
        found: dict[Term, None] = {}
        waiting = list(terms)
        while waiting:
            term = waiting.pop()
            if term in self.watching:
                found[term] = None
            elif is_arithmetic(term) or term.op in ("and", "or", "same", "differ", *SIGNS):
                waiting += operands(term)
            elif term.op != "num":
                self.declare(term)
                found[term] = None
        return tuple(found)

    def _watch(self, constraint: Term, end: Term, *terms: Term) -> None:
        self.ends[constraint], self.unknowns[constraint] = end, self._unknowns_in(*terms)
        for unknown in self.unknowns[constraint]:
            self.watching[unknown].append(constraint)

    def _constrain(self, constraint: Term, end: Term, *terms: Term) -> None:
        self._watch(constraint, end, *terms)
        self.absurd = self.absurd or self._narrow(self.state, [constraint])

    def _narrow(self, state: State, constraints: Iterable[Term]) -> _Tree | None:
        """Rule out signs until none can be. A tree, if a constraint is broken."""
        waiting = dict.fromkeys(constraints)
        while waiting:
            del waiting[constraint := next(iter(waiting))]
            unknowns, end = self.unknowns[constraint], self.ends[constraint]
            steps = [state.get(x) for x in unknowns]
            sets = tuple([step.left if step else ANY for step in steps])
            if (found := _ruled_out(constraint, unknowns, sets)) is None:
                return _Tree(end, set(filter(None, steps)))
            for unknown, signs, lost in zip(unknowns, sets, found, strict=True):
                if lost:
                    state[unknown] = _Step(unknown, lost, signs - lost, end, filter(None, steps))
                    waiting.update(dict.fromkeys(self.watching[unknown]))
        return None

    def _search(self, state: State, changed: list[Term], order: list[Term]) -> _Tree:
        start = next(_TIMES)
        if tree := self._narrow(state, changed):
            return _since(start, tree)
        self.cases_left -= 1
        unknown = next((x for x in order if self.possible(x, state).bit_count() > 1), None)
        if unknown is None or self.cases_left < 0:
            raise _GaveUp
        signs, before = self.possible(unknown, state), {state[unknown]} if unknown in state else set()
        first, trees = ZERO if signs & ZERO else NEGATIVE, []
        for left in (signs - first, first):
            choice = _Step(unknown, signs - left, left, None, before)
            tree = self._search(state | {unknown: choice}, self.watching[unknown], order)
            if choice not in tree.after:
                return _since(start, tree)
            trees.append(_Tree(tree.code, tree.after - {choice}))
        text = code("Split", unknown, code(_NAMES[first]), trees[1].code, trees[0].code)
        return _since(start, _Tree(text, trees[0].after | trees[1].after | before))

    def _order(self, own: tuple[Term, ...], thorough: bool) -> list[Term]:
        """The goal's unknowns, then what they are made of, then whatever constraints tie to those."""
        found = sorted(own, key=lambda x: x.order)
        for unknown in found:
            found += [x for x in self.unknowns.get(Term("sum", (unknown,)), ()) if x not in found]
        if thorough:
            seen = set(found)
            for unknown in found:
                near = {x for c in self.watching[unknown] for x in self.unknowns[c]} - seen
                seen |= near
                found += sorted(near, key=lambda x: x.order)
            found += [x for x in self.watching if x not in seen]
        return found

    def prove(self, goal: Term, thorough: bool) -> Theorem | None:
        tree, denial = self.absurd, Term("and", (negation(goal),))
        if tree is None:
            self._watch(denial, code("Holds"), denial)
            self.cases_left = 3000 if thorough else 40
            try:
                tree = self._search(dict(self.state), [denial], self._order(self.unknowns[denial], thorough))
            except _GaveUp:
                return None
            finally:
                for unknown in self.unknowns[denial]:
                    self.watching[unknown].remove(denial)
        text = _since(-1, tree).code
        return Theorem(code("by_signs", goal, text), conjunction(_cited(text)), goal)


def _cited(tree: Term) -> set[Term]:
    seen, waiting = set(), [tree]
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += node.args[2:]
    return {node.args[0] for node in seen if node.op == "#Against"}
