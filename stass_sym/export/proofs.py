"""Theorems and proofs as theories/Checker.v has them, with what each assumes.

Their Coq text is kept as a `Term`, so that equal parts are one object and are printed once.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..kernel.terms import FALSE, Term, equal, substitute
from .terms import Unexportable, both, parts


def code(head: str, *args: Term) -> Term:
    """A Coq constant applied to arguments."""
    return Term(f"#{head}", args)


def listed(items: Iterable[Term]) -> Term:
    return Term("list", tuple(items))


def bindings(rows: Iterable[tuple[Term, ...]]) -> Term:
    """A list of tuples, each a variable and then its values."""
    return listed(Term("tuple", (Term("index", (x,)), *values)) for x, *values in rows)


def conjunction(conditions: Iterable[Term]) -> Term:
    """In an order that is the same in every run."""
    return both(*sorted(conditions, key=lambda condition: condition.order))


class Theorem(NamedTuple):
    code: Term
    premise: Term
    conclusion: Term


class Proof(NamedTuple):
    code: Term
    needs: frozenset[Term]  # the facts that it uses


class Stuck(Unexportable):
    def __init__(self) -> None:
        super().__init__("a step that the kernel finds evident could not be proved again for Coq")


def done(goal: Term) -> Proof:
    return Proof(code("Done"), frozenset(parts(goal)))


def proved(goal: Term, proof: Proof, premise: Term | None = None) -> Theorem:
    premise = conjunction(proof.needs) if premise is None else premise
    return Theorem(code("proved", premise, goal, proof.code), premise, goal)


def by_cases(cases: list[tuple[Term, Proof]]) -> Proof:
    """It needs the disjunction of the cases."""
    case, proof = cases[-1]
    text, needs, rest = proof.code, proof.needs - set(parts(case)), [case]
    for case, proof in reversed(cases[:-1]):
        text = code("Cases", case, rest[0] if len(rest) == 1 else Term("or", tuple(rest)), proof.code, text)
        needs |= proof.needs - set(parts(case))
        rest.insert(0, case)
    return Proof(text, needs | {Term("or", tuple(rest))})


def instance(theorem: Theorem, values: Mapping[Term, Term]) -> Theorem:
    used = theorem.premise.free | theorem.conclusion.free
    if not (values := {x: value for x, value in values.items() if x in used and value is not x}):
        return theorem
    text = code("instance", theorem.code, bindings(values.items()))
    return Theorem(text, substitute(theorem.premise, values), substitute(theorem.conclusion, values))


def transport(condition: Term, old: Mapping[Term, Term], new: Mapping[Term, Term]) -> Theorem:
    """From the condition at some values of its variables to the same at equal values."""
    rows = [(x, old[x], new[x]) for x in old if x in condition.free]
    premise = both(substitute(condition, old), *(equal(a, b) for _, a, b in rows))
    return Theorem(code("transport", condition, bindings(rows)), premise, substitute(condition, new))


class Facts:
    """Hypotheses, and what has been derived from them. A proof mentions only the steps that it needs."""

    def __init__(self, hypotheses: Iterable[Term]) -> None:
        self.facts: dict[Term, Theorem | None] = {part: None for h in hypotheses for part in parts(h)}
        self.places: dict[Theorem, int] = {}

    def knows(self, condition: Term) -> bool:
        return all(part in self.facts for part in parts(condition))

    def add(self, theorem: Theorem) -> None:
        """Its premise must be known."""
        self.places.setdefault(theorem, len(self.places))
        for part in parts(theorem.conclusion):
            self.facts.setdefault(part, theorem)

    def close(self, proof: Proof) -> Proof:
        """The proof, preceded by the steps that take the hypotheses to what it needs."""
        used: set[Theorem] = set()
        needs, waiting = set(), list(proof.needs)
        while waiting:
            fact = waiting.pop()
            if (theorem := self.facts[fact if fact in self.facts else (fact := FALSE)]) is None:
                needs.add(fact)
            elif theorem not in used:
                used.add(theorem)
                waiting += parts(theorem.premise)
        text = proof.code
        for theorem in sorted(used, key=self.places.__getitem__, reverse=True):
            text = code("Use", theorem.code, text)
        return Proof(text, frozenset(needs))

    def theorem(self, goal: Term) -> Theorem:
        """A known goal, from the hypotheses alone."""
        last = self.facts.get(goal)
        if last and last.conclusion is goal and not any(self.facts[part] for part in parts(last.premise)):
            return last
        return proved(goal, self.close(done(goal)))
