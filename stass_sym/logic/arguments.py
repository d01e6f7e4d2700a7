"""Arguments about every measure at once, from finitely many instances of its properties.

Here f is an unknown function, with a value on every real table that has no empty margin. Its properties
are read on such tables only, as a `Claim` reads them whose condition is `NO_EMPTY_MARGIN`. An argument
shows that f meets a `goal` statement or, if the goal is `CONTRADICTION`, that there is no such f.

It splits the goal's instances into cases. In each it lists `Use`s: statements that f meets, with terms for
their variables. The value of f at each table becomes a new real variable, and the kernel is left to prove
that each use is an instance, and that the goal follows from what the uses say.

Why it is sound. Suppose that f has the properties and fails the goal at some point, which is in some case.
Give each new variable the value of f at its table, or any value if f has none there. Tables share a
variable only if their normal forms agree, so they are equal where both are defined. Each use is an
instance, so its tables are defined and have no empty margin, and what it says is true. So are the goal's
hypotheses, and its conclusion is false: the point refutes the last sequent of its case.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ..kernel.normal import is_rational, rational_form
from ..kernel.rules import Rejected, Sequent, Step
from ..kernel.terms import (
    FALSE,
    TRUE,
    M,
    N,
    Term,
    all_of,
    any_of,
    defined,
    equal,
    m,
    n,
    negation,
    substitute,
    var,
)
from ..kernel.theorems import Theorem
from .claims import Claim, frame, setting
from .spaces import tables
from .statements import Statement, called, f, has_calls
from .tables import P, Table

KINDS = ("domain", "tables", "sets")  # of the spaces that are made of 2x2 tables
NO_EMPTY_MARGIN = all_of(M > 0, N > 0, m + n > 0, M + N > m + n)
CONTRADICTION = Statement(FALSE, (), tables("A"))  # it has instances, so no function meets it
_A, _B = tables("A", "B").tables.values()
EQUAL_TABLES = Statement(equal(f(_A), f(_B)), tuple(map(equal, _A, _B)), tables("A", "B"))  # of any function


class Use(NamedTuple):
    statement: Statement
    values: tuple[Term, ...]  # of the variables of its space, in terms of the goal's

    def put_in(self, term: Term) -> Term:
        return substitute(term, dict(zip(self.statement.space.variables, self.values, strict=True)))


class Case(NamedTuple):
    condition: Term
    uses: tuple[Use, ...]
    proofs: tuple[Step, ...]  # one for each use, then one of the goal


class Argument(NamedTuple):
    goal: Statement
    cases: tuple[Case, ...]
    cover: Step  # the proof that some case applies


class Unknowns:
    """A variable for the value of f at each table, numbered in the order met. No space has such names."""

    def __init__(self) -> None:
        self._variables: dict[tuple, Term] = {}
        self.tables: dict[Term, Table] = {}

    def at(self, table: Iterable[Term]) -> Term:
        key = tuple(rational_form(x) if is_rational(x) else x for x in table)
        variable = self._variables.setdefault(key, var(f"f.{len(self._variables)}"))
        self.tables.setdefault(variable, Table(*table))
        return variable

    def said(self, use: Use) -> Term:
        """What an instance says of the values of f."""
        calls = [use.put_in(call) for call in use.statement.calls]
        return substitute(use.put_in(assertion(use.statement)), {call: self.at(call.args) for call in calls})


def is_about_f(statement: Statement) -> bool:
    """Whether it speaks of nothing but the values of f at 2x2 tables: not of a mean, or of a parameter."""
    space, calls = statement.space, statement.calls
    is_plain = all(called(call) == "f" and not any(map(has_calls, call.args)) for call in calls)
    return is_plain and space.kind in KINDS and statement.variables <= {*space.variables}


@lru_cache(256)
def assertion(statement: Statement) -> Term:
    """The conclusion, unless a hypothesis on f is false. Where it is not defined, there is no claim."""
    return any_of(*(negation(h) for h in statement.hypotheses if has_calls(h)), statement.conclusion)


def _truly(conditions: Iterable[Term]) -> Term:
    """Each is defined and true. The result is itself always defined."""
    return all_of(*(part for condition in conditions for part in (defined(condition), condition)))


@lru_cache(256)
def requirements(statement: Statement) -> Term:
    """What makes values of its variables an instance, but for their being whole."""
    space = statement.space
    margins = (table.put_in(NO_EMPTY_MARGIN) for table in statement.tables)
    plain = (h for h in statement.hypotheses if not has_calls(h))
    signs = (v >= 0 for v in space.variables)
    return _truly((*signs, *space.hypotheses(), *frame(statement), *margins, *plain))


def has_sorts(use: Use, goal: Statement, over: str) -> bool:
    """Whether its values are whole, or integral, whenever those of the goal are.

    An integral point is (m, n) or (Mm/N, Nn/M) for whole m and n, and each of the goal's may be either.
    """
    if over == "real" or use.statement == EQUAL_TABLES:
        return True
    is_whole = Sequent((), frozenset(goal.space.variables), (), TRUE).is_whole

    def points(statement: Statement) -> tuple[Table, ...]:
        return statement.points if over == "integral" and statement.space.kind == "domain" else ()

    loose = {x for point in points(use.statement) for x in point[2:]}
    ways = [[(v,)] for v in use.statement.space.variables if v not in loose]
    ways += [[(p.m, p.n), (N * p.m / M, M * p.n / N)] for p in points(use.statement)]  # type: ignore[list-item]
    for kinds in product(*(({}, {p.m: M * p.m / N, p.n: N * p.n / M}) for p in points(goal))):
        scaled = {old: new for kind in kinds for old, new in kind.items()}
        for either in ways:
            if not any(all(is_whole(substitute(use.put_in(x), scaled)) for x in way) for way in either):
                return False
    return True


def region(goal: Statement, over: str, condition: Term = TRUE) -> Sequent:
    """The instances of the goal that meet a condition, before f comes in."""
    return setting(goal, over).given(requirements(goal), condition)


def is_an_instance(use: Use, said: Term) -> Term:
    return all_of(*map(defined, use.values), use.put_in(requirements(use.statement)), defined(said))


def sequents(goal: Statement, over: str, condition: Term, uses: Sequence[Use]) -> Iterator[Sequent]:
    """What is left to the kernel in one case."""
    known, unknowns = region(goal, over, condition), Unknowns()
    wanted = unknowns.said(Use(goal, goal.space.variables))
    said = list(map(unknowns.said, uses))
    yield from (known.show(is_an_instance(use, own)) for use, own in zip(uses, said, strict=True))
    yield known.given(*said).show(wanted)


def covering(goal: Statement, over: str, conditions: Iterable[Term]) -> Sequent:
    return region(goal, over).show(_truly([any_of(*conditions)]))


def check(argument: Argument, known: Sequence[Statement], over: str) -> None:
    """Raise `Rejected` unless every f that meets the `known` statements meets the argument's goal."""
    goal, variables = argument.goal, {*argument.goal.space.variables}
    uses = [use for case in argument.cases for use in case.uses]
    if not all(map(is_about_f, (goal, *(use.statement for use in uses)))):
        raise Rejected("a statement speaks of more than the values of f")
    terms = [*(case.condition for case in argument.cases), *(x for use in uses for x in use.values)]
    if not all(term.free <= variables for term in terms):
        raise Rejected("a table is not made of the goal's variables")
    for use in uses:
        if use.statement not in (*known, EQUAL_TABLES):
            raise Rejected("it uses a property that is not assumed")
        if len(use.values) != len(use.statement.space.variables) or not has_sorts(use, goal, over):
            raise Rejected(f"it uses a table that is not among the {over} points")
    left = [(covering(goal, over, (case.condition for case in argument.cases)), argument.cover)]
    for case in argument.cases:
        if len(case.proofs) != len(case.uses) + 1:
            raise Rejected("each part of a case needs its proof")
        left += zip(sequents(goal, over, case.condition, case.uses), case.proofs, strict=True)
    if any(Theorem(*pair).assumed for pair in left):
        raise Rejected("a step rests on z3")


def has_no_gap(formula: Term) -> Claim:
    """Over real points, the claim that a formula is a function of the kind meant."""
    return Claim(Statement(defined(formula), (P.put_in(NO_EMPTY_MARGIN),)), ())
