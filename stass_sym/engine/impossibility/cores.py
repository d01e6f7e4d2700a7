"""A few instances that cannot all hold. z3 finds them, and its word is not taken."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from ...kernel.terms import Term
from ..budget import Clock
from .instances import Constraint, Shape

EFFORT = 3_000_000  # in z3's own steps, so that an answer does not depend on the machine
_NAMES = {"add": "+", "mul": "*", "neg": "-", "div": "/", "==": "=", "!=": "distinct"}


@cache
def _number(value: Fraction | float) -> str:
    value = Fraction(value).limit_denominator(10**6) if isinstance(value, float) else value
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def smt(term: Term) -> str:
    """A linear term or condition in SMT-LIB."""
    if term.op in ("num", "var"):
        return term.value if term.op == "var" else _number(term.value)
    parts = list(map(smt, term.args))
    if term.op in ("same", "differ"):
        same = "(and (= (> {0} 0.0) (> {1} 0.0)) (= (< {0} 0.0) (< {1} 0.0)))".format(*parts)
        return same if term.op == "same" else f"(not {same})"
    if not parts:
        return "true" if term.op == "and" else "false"
    return f"({_NAMES.get(term.op, term.op)} {' '.join(parts)})"


class Solver:
    def __init__(self, clock: Clock, effort: int = EFFORT) -> None:
        import z3

        self.z3, self.context, self.clock = z3, z3.Context(), clock
        self.run(f"(set-option :produce-unsat-cores true)(set-option :rlimit {effort})")

    def run(self, commands: str) -> str:
        return self.z3.Z3_eval_smtlib2_string(self.context.ref(), commands)

    def check(self, assuming: str = "") -> str:
        """sat, unsat or unknown."""
        self.clock.tick()
        limit = f"(set-option :timeout {int(min(self.clock.left, 1e6) * 1000) + 1})"
        return self.run(f"{limit}(check-sat-assuming ({assuming}))").strip()


class _Problem(Solver):
    def __init__(self, found: Sequence[Constraint], clock: Clock) -> None:
        super().__init__(clock)
        shapes: dict[Shape, int] = {one.shape: 0 for one in found}
        text = [f"(declare-const t{i} Real)" for i in sorted({i for one in found for i in one.tables})]
        for i, own in enumerate(shapes):
            shapes[own], variables = i, "".join(f"({v.value} Real)" for v in own.variables)
            text.append(f"(define-fun shape{i} ({variables}) Bool {smt(own.condition)})")
        for i, one in enumerate(found):
            given = " ".join([*(f"t{j}" for j in one.tables), *map(_number, one.constants)])
            text.append(f"(declare-const i{i} Bool)(assert (=> i{i} (shape{shapes[one.shape]} {given})))")
        self.run("".join(text))

    def core(self, among: Sequence[int]) -> list[int] | None:
        if self.check(" ".join(f"i{i}" for i in among)) != "unsat":
            return None
        return sorted(map(int, re.findall(r"\d+", self.run("(get-unsat-core)"))))


def _irredundant(found: Sequence[Constraint], clock: Clock) -> list[Constraint]:
    """The last are the first to be dropped."""
    problem, kept = _Problem(found, clock), list(range(len(found)))
    for i in reversed(range(len(found))):
        if i in kept:
            kept = problem.core([j for j in kept if j != i]) or kept
    return [found[i] for i in kept]


def clashing(found: Sequence[Constraint], clock: Clock) -> list[Constraint] | None:
    """Some of the instances that cannot all hold, though any fewer of those can."""
    distinct: dict[tuple, Constraint] = {}
    for one in sorted(found, key=lambda one: not one.is_general):
        distinct.setdefault(one[:3], one)
    found = list(distinct.values())
    if (core := _Problem(found, clock).core(range(len(found)))) is None:
        return None
    best = _irredundant([found[i] for i in core], clock)
    # Other instances on the same tables often cut the way short.
    tables = {i for one in best for i in one.tables}
    near = [one for one in found if tables.issuperset(one.tables)]
    for one in best if len(near) > len(best) else ():
        if len(best) > 2 and len(near) < 100:
            order = sorted(near, key=lambda other: (other is one, not other.is_general, other not in best))
            other = _irredundant(order, clock)
            best = min(best, other, key=lambda own: (sum(not x.is_general for x in own), len(own)))
    return best
