"""One instance of a claim, solved for every value of the parameter at which it fails."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import pairwise, product
from operator import add
from typing import Any, NamedTuple

from ...calculation.local import TOO_HARD
from ...calculation.simplify import simplified
from ...engine.refute.sweep import fails
from ...engine.verdict import Verdict
from ...kernel.exact import Evaluation
from ...kernel.signs import context
from ...kernel.terms import (
    Operand,
    Rational,
    Term,
    all_of,
    as_term,
    conjuncts,
    defined,
    negation,
    num,
    substitute,
)
from ...logic.assignments import filled, layout
from ...logic.baseline import MEAN, arrangements
from ...logic.claims import Claim, frame
from ...logic.statements import Statement, called
from ...logic.tables import P, Table
from .intervals import LARGE, Region, listed, solve, to_json

Values = dict[Term, Term]
HUGE = 10**60


def member(claim: Claim, x: Term, value: Operand) -> Claim:
    """The claim at one value of the parameter, which is in its range."""

    def there(term: Term) -> Term:
        return substitute(term, {x: as_term(value)})

    old = claim.statement
    new = old._replace(conclusion=there(old.conclusion), hypotheses=tuple(map(there, old.hypotheses)))
    return Claim(new, tuple(map(there, claim.formulas)), there(claim.condition))


class Witness(NamedTuple):
    """One instance of a statement, which fails for each value in a region.

    If it is written in j, then for each such value it fails once the whole number j is large enough.
    """

    claim: Claim
    values: Values
    region: Region = ()

    @property
    def grows(self) -> bool:
        return any(LARGE in value.free for value in self.values.values())

    @property
    def calls(self) -> Values:
        """Each call of the statement, written out at the instance."""
        return {
            call: reduce(add, (x if chance == 1 else chance * x for x, chance in self._terms(call)))
            for call in self.claim.statement.calls
        }

    def _tables(self, call: Term) -> list[tuple[Table, Rational]]:
        """The one table of a value or all those of a mean, with their chances."""
        table = Table(*(substitute(x, self.values) for x in call.args))
        if called(call) != MEAN:
            return [(table, 1)]
        counts: Any = map(Evaluation({}).value, table)
        return [(Table(*map(num, other)), chance) for other, chance in arrangements(*map(int, counts))]

    def _terms(self, call: Term) -> list[tuple[Term, Rational]]:
        return [(table.put_in(self.claim.formula(call)), chance) for table, chance in self._tables(call)]

    @property
    def failure(self) -> Term:
        """The condition on the parameter under which the instance refutes the claim."""
        claim, calls = self.claim, self.calls
        bound = (table.put_in(claim.condition) for call in calls for table, _ in self._tables(call))
        needs = (*frame(claim.statement), *map(defined, calls.values()), *bound, *claim.assumptions)
        parts = (substitute(part, calls) for part in (*needs, negation(claim.statement.conclusion)))
        return substitute(all_of(*(all_of(defined(part), part) for part in parts)), self.values)

    def at(self, x: Term, value: Operand, over: str, sizes: tuple[int, ...] = ()) -> Verdict | None:
        """The refutation at one value of the parameter, if the kernel's own arithmetic confirms it."""
        claim = member(self.claim, x, value)
        for j in (sizes or (10**3, HUGE)) if self.grows else (1,):
            at: Any = Evaluation({LARGE: j})
            if fails(claim, instance := {v: at.value(term) for v, term in self.values.items()}, over):
                return Verdict(claim, over, counterexample=instance)
        return None

    def solved(self, x: Term, within: Region, over: str) -> Witness | None:
        """With its region, confirmed at one value from each interval."""
        with suppress(*TOO_HARD):
            region = solve(self.failure, x, within)
            if all(self.at(x, part.sample(), over) for part in region):
                return self._replace(region=region)
        with suppress(*TOO_HARD):  # as with x in an exponent: no equation is solved, but signs may settle it
            region = tuple(
                part for part in within if context((), conjuncts(part.condition(x))).holds(self.failure)
            )
            if region and not self.grows and all(self.at(x, part.sample(), over) for part in region):
                return self._replace(region=region)
        return None

    def to_dict(self) -> dict[str, Any]:
        def shown(term: Term) -> int | str | None:
            there = substitute(term, self.values)
            return to_json(simplified(there) if there.free else Evaluation({}).value(there))

        shape = {key: part for key, part in layout(self.claim).items() if key != "parameters"}
        return (
            filled(shape, shown)
            | ({"for_large": "j"} if self.grows else {})
            | {"fails_on": listed(self.region)}
        )


def rays(statement: Statement, values: Values) -> Iterator[Values]:
    """The instance with some of its cells, scales and differences such as m - m' grown as j or j^2."""
    space, at = statement.space, {v: term.value for v, term in values.items()}
    axes = [[v] for v in space.variables]
    if P.M in space.counts:
        axes = [[P.M, *(p.m for p in statement.points)], [P.N, *(p.n for p in statement.points)]]
        axes += [[v] for v in space.scales]
    steps = [
        (i, a, b) for i, axis in enumerate(axes) for a, b in pairwise(sorted({0, *(at[v] for v in axis)}))
    ]
    choices = product(range(3 if len(steps) <= 8 else 2), repeat=len(steps))
    for powers in sorted(choices, key=lambda powers: (max(powers, default=0), sum(powers))):
        for in_ratio in (False, True) if 1 in powers else ():  # a hypothesis may need the ratios kept
            sizes = [
                (b - a if in_ratio or not k else 1, k) for (_, a, b), k in zip(steps, powers, strict=True)
            ]
            yield {
                v: _in_j(
                    [size for size, (on, _, b) in zip(sizes, steps, strict=True) if on == i and b <= at[v]]
                )
                for i, axis in enumerate(axes)
                for v in axis
            }


def _in_j(monomials: list[tuple[Rational, int]]) -> Term:
    c = [sum(size for size, k in monomials if k == power) for power in range(3)]
    parts = [x if size == 1 else size * x for size, x in ((c[2], LARGE**2), (c[1], LARGE)) if size]
    parts += [num(c[0])] if c[0] or not parts else []
    return reduce(add, parts)
