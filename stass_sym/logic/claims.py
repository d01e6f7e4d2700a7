"""A statement about particular formulas: the sequent for the kernel, and its truth at an instance."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from itertools import filterfalse
from typing import Any, NamedTuple

from ..kernel.exact import Evaluation
from ..kernel.rules import Rejected, Sequent
from ..kernel.terms import TRUE, Operand, Rational, Term, all_of, conjuncts, defined, substitute_in
from .baseline import MEAN, arrangements
from .points import evaluation_at
from .spaces import Space
from .statements import Statement, called, has_calls
from .tables import P, Table

Assignment = Mapping[Term, Rational]


@lru_cache(256)
def frame(statement: Statement) -> tuple[Term, ...]:
    """What every instance satisfies: the scales are positive, and each table is one."""
    space = statement.space
    return conjuncts(all_of(*(v > 0 for v in space.scales), *map(space.is_table, statement.tables)))


@lru_cache(256)
def setting(statement: Statement, over: str) -> Sequent:
    """The variables and what is assumed of them, before any measure comes in."""
    space = statement.space
    hypotheses = space.hypotheses()
    # Most images are tables as a matter of course. Leaving a hypothesis out can only make a claim harder.
    plain = Sequent(space.variables, frozenset(), tuple(hypotheses), TRUE)
    hypotheses += [c for c in frame(statement) if not plain.entails(c)]
    whole, ties = space.sorts(over)
    variables = tuple(dict.fromkeys((*space.variables, *whole)))
    return Sequent(variables, frozenset(whole), (), TRUE).given(*hypotheses, *ties)


@lru_cache(1024)
def _value(formula: Term, table: tuple[Term, ...]) -> Term:
    return Table(*table).put_in(formula)


class Claim(NamedTuple):
    statement: Statement
    formulas: tuple[Term, ...]  # what the statement's names stand for
    condition: Term = TRUE  # on each table that the statement mentions
    ranges: Term = TRUE  # on the parameters
    given: Term = TRUE  # on the tables that it starts from, and not on their images

    def formula(self, call: Term) -> Term:
        name = called(call)
        return self.formulas[self.statement.names.index("f" if name == MEAN else name)]

    @property
    def has_means(self) -> bool:
        return MEAN in self.statement.called

    @property
    def values(self) -> dict[Term, Term]:
        """Each call of the statement, written out."""
        if self.has_means:
            raise Rejected("a mean cannot be written out: see `baseline.sufficient`")
        return {call: _value(self.formula(call), call.args) for call in self.statement.calls}

    @property
    def parameters(self) -> tuple[Term, ...]:
        return _parameters(self.statement, self.ranges, self.condition, self.given, *self.formulas)

    @property
    def assumptions(self) -> tuple[Term, ...]:
        """All that an instance must meet besides its frame, with the calls left as they are."""
        statement = self.statement
        bound = (_value(self.condition, table) for table in statement.tables if self.condition is not TRUE)
        given = () if self.given is TRUE else (_value(self.given, table) for table in statement.starts)
        return (self.ranges, *bound, *given, *statement.hypotheses)

    def sequent(self, over: str) -> Sequent:
        return _sequent(self, over)

    def evaluation(self, assignment: Assignment) -> Evaluation | None:
        """The exact values of its parts, calls included. None if a call has none."""
        at = Evaluation(assignment)
        fixed = tuple([(v, assignment[v]) for v in self.parameters])
        tables = _arguments(self.statement, tuple(assignment.items()))
        for call, table in zip(self.statement.calls, tables, strict=True):
            if None in table:
                return None
            if called(call) == MEAN:
                value = _mean(self.formula(call), self.condition, table, fixed)
            else:
                value = _exact_value(self.formula(call), table, fixed)
            if value is None:
                return None
            at.known[call] = value
        return at

    def truth_at(self, assignment: Assignment, over: str, wanted: bool) -> bool:
        """Whether these values are an instance at which the conclusion has exactly this truth."""
        plain, on_measures = _needs(self.statement, self.condition, self.ranges, self.given)
        if not _meets(self.statement.space, plain, tuple(assignment.items()), over):
            return False
        at = self.evaluation(assignment)
        return bool(at and at.truth(self.statement.conclusion) is wanted and at.truth(on_measures))

    def size_at(self, assignment: Assignment) -> Any:
        return Evaluation(assignment).value(self.statement.space.size)

    def fails_at(self, assignment: Assignment, over: str) -> bool:
        return self.truth_at(assignment, over, False)


@lru_cache(256)
def _needs(statement: Statement, condition: Term, ranges: Term, given: Term) -> tuple[Term, Term]:
    """What an instance must meet whatever the measures are, and the rest."""
    needs = (*frame(statement), *Claim(statement, (), condition, ranges, given).assumptions)
    return all_of(*filterfalse(has_calls, needs)), all_of(*filter(has_calls, needs))


@lru_cache(1024)  # most measures fail on the same few instances
def _meets(space: Space, condition: Term, values: tuple, over: str) -> bool:
    return space.admits(dict(values), over) and Evaluation(dict(values)).truth(condition) is True


@lru_cache(1024)
def _arguments(statement: Statement, values: tuple) -> list[tuple]:
    at = Evaluation(dict(values))
    return [tuple(map(at.value, call.args)) for call in statement.calls]


@lru_cache(256)
def _parameters(statement: Statement, *terms: Term) -> tuple[Term, ...]:
    free = statement.variables.union(*[term.free for term in terms])
    return tuple(sorted((v for v in free if v.value.startswith("$")), key=lambda v: v.value))


def _at(table: tuple, parameters: tuple) -> Evaluation:
    return evaluation_at(*zip(P, table, strict=True), *parameters)


@lru_cache(4096)
def _exact_value(formula: Term, table: tuple, parameters: tuple) -> Operand | None:
    return _at(table, parameters).value(formula)


@lru_cache(1024)
def _mean(formula: Term, condition: Term, table: tuple, parameters: tuple) -> Operand | None:
    """None unless the table is whole, and every arrangement of it meets the condition and has a value."""
    if any(x % 1 or x < 0 for x in table):
        return None
    mean: Operand = 0
    for other, chance in arrangements(*map(int, table)):
        value = _exact_value(formula, other, parameters)
        if value is None or not _at(other, parameters).truth(condition):
            return None
        mean = mean + chance * value
    return mean


@lru_cache(256)
def _sequent(claim: Claim, over: str) -> Sequent:
    values = claim.values
    *assumed, goal = substitute_in((*claim.assumptions, claim.statement.conclusion), values)
    return setting(claim.statement, over).given(*assumed, *map(defined, values.values())).show(goal)
