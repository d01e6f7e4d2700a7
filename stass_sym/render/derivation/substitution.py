"""The link between the variables of a certificate and those of the reader.

A certificate changes variables freely. A substitution follows the changes in both directions, so that any
term on the way can be shown in the user's own variables, and the sign of any shown term looked up.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...kernel.normal import is_rational
from ...kernel.rules import Step
from ...kernel.signs import difference
from ...kernel.terms import Term, apply, substitute, subterms
from ...logic.claims import Claim
from ...logic.statements import called, has_calls
from ...logic.tables import Q
from ..statements import StatementPrinter

BOOKKEEPING = ("let", "put", "hold", "note")  # the rules that only change how things are written
AS_TYPED = 40  # the size up to which a fact with functions in it keeps its shape


def steps(proof: Step) -> Iterator[Step]:
    yield proof
    for step in proof.proofs:
        yield from steps(step)


class Substitution(NamedTuple):
    claim: Claim
    values: Mapping[Term, Term]  # each f(table) of the statement, written out
    ahead: Mapping[Term, Term]  # the reader's variables and values, in the present variables
    behind: Mapping[Term, Term]  # each new variable and held term, in the reader's

    @classmethod
    def of(cls, claim: Claim) -> Substitution:
        values = claim.values
        return cls(claim, values, values, {})

    def forth(self, term: Term) -> Term:
        return substitute(term, self.ahead)

    def back(self, term: Term) -> Term:
        return substitute(term, self.behind) if self.behind else term

    def labelled(self, term: Term) -> Term:
        """The reader's term, with f(table) for each value of the measure that it spells out."""
        calls = {value: call for call, value in reversed([*self.values.items()])}
        return calls.get(term, substitute(term, {value: c for value, c in calls.items() if value.args}))

    def plain(self, term: Term, printer: StatementPrinter) -> Term:
        """A term of the certificate, simplified for the reader."""

        def walk(t: Term) -> Term:
            if called(t) or not t.args:
                return t
            if has_calls(t) or (t.free and not is_rational(t) and t.order[0] <= AS_TYPED):
                return Term(t.op, tuple(map(walk, t.args)))
            return printer.tidy(t)

        calls = {self.forth(call): call for call, value in self.values.items() if not is_rational(value)}
        return walk(
            self.labelled(self.back(substitute(term, {x: c for x, c in calls.items() if x.free and x.args})))
        )

    def fact(self, condition: Term, printer: StatementPrinter) -> Term:
        """A condition for the reader, with its two sides kept apart."""
        if condition.op in ("and", "or"):
            return Term(condition.op, tuple(self.fact(part, printer) for part in condition.args))
        left, right = (self.plain(side, printer) for side in condition.args)
        if left is right and left in self.values:  # the formula is the same at a table and at its image
            alike = [
                c for c, value in self.values.items() if value is self.values[left] and Q.m not in c.free
            ]
            left = alike[-1] if alike else left
        return Term(condition.op, (left, right))

    def after(self, step: Step) -> Substitution:
        terms: Any = step.terms
        changes: Any = {"let": self._let, "put": self._replaced, "hold": self._held}
        return changes[step.rule](*terms) if step.rule in changes else self

    def _replaced(self, old: Term, new: Term) -> Substitution:
        change = {old: new}
        ahead = {key: substitute(term, change) for key, term in self.ahead.items()}
        if old.op == "var" and old not in self.behind:
            ahead[old] = new
        behind = {substitute(key, change): term for key, term in self.behind.items() if key is not old}
        return self._replace(ahead=ahead, behind=behind)

    def _let(self, x: Term, value: Term, u: Term, fact: Term) -> Substitution:
        substitution = self._replaced(x, value)
        return substitution._replace(behind={**substitution.behind, u: self.back(difference(fact))})

    def _held(self, terms: tuple[Term, ...]) -> Substitution:
        holds = {term: apply("hold", term) for term in terms}
        labels = {hold: apply("hold", self.labelled(self.back(term))) for term, hold in holds.items()}
        ahead = {key: substitute(term, holds) for key, term in self.ahead.items()}
        ahead |= {label: hold for hold, label in labels.items()}
        return self._replace(ahead=ahead, behind={**self.behind, **labels})

    def new_variables(self, *terms: Term) -> list[Term]:
        """Those that the reader has not met, in the order in which they were brought in."""
        used = {t for t in subterms(*terms, into=lambda t: t not in self.behind) if t.op == "var"}
        return [v for v in self.behind if v in used]
