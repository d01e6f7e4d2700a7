"""Why some linear conditions cannot all hold, in lines that a reader and the kernel can both follow.

Each line gives the sign of one quantity. It follows from a condition and the signs of that condition's
other quantities, or is a sum of earlier lines. Where no line follows, a sign is taken case by case.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from ...kernel.rules import Step
from ...kernel.signs import difference
from ...kernel.terms import CACHED, ONE, SIGNS, Term, apply, constant
from ..budget import Clock

Vector = dict[Term, Fraction]  # a coefficient for each variable, and the constant at ONE
Signs = frozenset[int]
ANY, NONZERO = frozenset((-1, 0, 1)), frozenset((-1, 1))
RELATIONS = {frozenset(signs): op for op, signs in SIGNS.items()}
_EVIDENT = Step("evident")


def _sum(parts: Iterable[tuple[Fraction | int, Mapping]]) -> dict:
    total: dict = {}
    for factor, part in parts:
        for key, value in part.items():
            total[key] = total.get(key, 0) + factor * value
    return {key: value for key, value in total.items() if value}


@lru_cache(CACHED)
def vector(term: Term) -> Vector:
    if not term.free or term.op == "var":
        return _sum([(constant(term) or 0, {ONE: Fraction(1)})]) if not term.free else {term: Fraction(1)}
    if term.op in ("add", "neg"):
        return _sum((1 if term.op == "add" else -1, vector(x)) for x in term.args)
    factor = Fraction(prod(constant(x) or 0 for x in term.args if not x.free))
    return _sum((factor if term.op == "mul" else 1 / factor, vector(x)) for x in term.args if x.free)


class Line(NamedTuple):
    quantity: Term
    signs: Signs
    source: int | None = None  # the condition that gives it; with none and no premise, it is a case
    premises: tuple[Line, ...] = ()

    @property
    def fact(self) -> Term:
        return apply(RELATIONS[self.signs], self.quantity, 0)


class Reasoning(NamedTuple):
    """Lines, then either those that clash or a case for each sign that a quantity may have."""

    lines: tuple[Line, ...]
    clash: tuple[Line, ...] = ()
    cases: tuple[Reasoning, ...] = ()

    @property
    def size(self) -> int:
        return len(self.lines) + sum(case.size for case in self.cases)


def multipliers(lines: Sequence[Line]) -> dict[Line, Fraction] | None:
    """Multiples of some lines whose sum is absurd, by Fourier and Motzkin's elimination."""
    rows = [
        (_sum([(side, vector(line.quantity))]), 0 not in line.signs, {line: Fraction(side)})
        for line in lines
        for side in (1, -1)
        if -side not in line.signs
    ]
    while rows:
        rows.sort(key=lambda row: (not row[1], len(row[2])))
        distinct: dict[frozenset, tuple] = {}
        for row in rows:
            own, is_strict, made_of = row
            if own.keys() - {ONE}:
                distinct.setdefault(frozenset(own.items()), row)
            elif own.get(ONE, 0) < 0 or (is_strict and not own):
                return made_of
        rows = list(distinct.values())
        variables = [v for row in rows for v in row[0] if v is not ONE]
        x = min(dict.fromkeys(variables), key=variables.count, default=ONE)
        above, below = ([row for row in rows if side * row[0].get(x, 0) > 0] for side in (1, -1))
        rows = [row for row in rows if x not in row[0]]
        for a, b in product(above, below):
            ratio = -a[0][x] / b[0][x]
            rows.append((_sum([(1, a[0]), (ratio, b[0])]), a[1] or b[1], _sum([(1, a[2]), (ratio, b[2])])))
    return None


@cache
def _quantities(condition: Term) -> tuple[Term, ...]:
    if condition.op in ("and", "or"):
        return tuple(dict.fromkeys(q for part in condition.args for q in _quantities(part)))
    return (difference(condition),) if condition.op in SIGNS else tuple(dict.fromkeys(condition.args))


def _holds(condition: Term, signs: Mapping[Term, int]) -> bool:
    if condition.op in ("and", "or"):
        return (all if condition.op == "and" else any)(_holds(part, signs) for part in condition.args)
    if condition.op in SIGNS:
        return signs[difference(condition)] in SIGNS[condition.op]
    return (signs[condition.args[0]] == signs[condition.args[1]]) == (condition.op == "same")


def _known(quantity: Term, lines: Sequence[Line]) -> Line:
    """The most that the lines say of a quantity's sign."""
    signs = set(ANY)
    premises: list[Line] = []
    for sign in ANY:
        supposed = Line(quantity, frozenset([sign]), -1)
        if (found := multipliers([*lines, supposed])) is not None:
            signs.remove(sign)
            premises += (line for line in found if line != supposed)
    stated = (line for line in lines if line.quantity is quantity and line.signs == signs)
    return next(stated, Line(quantity, frozenset(signs), None, tuple(dict.fromkeys(premises))))


def _consequence(condition: Term, source: int, lines: Sequence[Line]) -> list[Line]:
    """A new line that the condition gives, after those that it needs."""
    known = {q: _known(q, lines) for q in _quantities(condition)}
    for quantity in (q for q in reversed(known) if q.free):
        choices = product(*(ANY if q is quantity else line.signs for q, line in known.items()))
        rows = (dict(zip(known, choice, strict=True)) for choice in choices)
        signs = frozenset(row[quantity] for row in rows if _holds(condition, row))
        needs = tuple(x for q, x in known.items() if q is not quantity and q.free and x.signs != ANY)
        said = any(line.source == source and line[:2] == (quantity, signs) for line in lines)
        if signs and not said and not known[quantity].signs <= signs:
            return [*(line for line in needs if line not in lines), Line(quantity, signs, source, needs)]
    return []


def _followed(conditions: Sequence[Term], lines: list[Line], clock: Clock) -> tuple[Line, ...]:
    """Add what follows with no case, until some lines clash."""
    while True:
        before = len(lines)
        for source, condition in enumerate(conditions):
            clock.tick()
            if (found := multipliers(lines)) is not None:
                return tuple(found)
            lines += _consequence(condition, source, lines)
        for line in [line for line in lines if line.signs == NONZERO]:
            if (zero := _known(line.quantity, lines)).signs == {0}:
                lines += [zero] * (zero not in lines)
                return line, zero
        if len(lines) == before:
            return ()


def _needed(reasoning: Reasoning) -> set[Line]:
    found, waiting = set(), [*reasoning.clash, *(x for case in reasoning.cases for x in _needed(case))]
    while waiting:
        found.add(line := waiting.pop())
        waiting += line.premises
    return found


def reasoning(
    conditions: Sequence[Term], clock: Clock, before: Sequence[Line] = (), supposed: Sequence[Line] = ()
) -> Reasoning | None:
    """None if the conditions can all hold."""
    lines = [*before, *supposed]
    clash, cases = _followed(conditions, lines, clock), []
    if not clash:
        open_ = [q for c in conditions for q in _quantities(c) if len(_known(q, lines).signs) > 1]
        if not open_:
            return None

        def ways(quantity: Term) -> list[Line]:
            return [Line(quantity, frozenset([sign])) for sign in (1, 0, -1)]

        def left_open(quantity: Term) -> int:
            return sum(not _followed(conditions, [*lines, way], clock) for way in ways(quantity))

        chosen = next((q for q in dict.fromkeys(open_) if not left_open(q)), None)
        for way in ways(min(dict.fromkeys(open_), key=left_open) if chosen is None else chosen):
            if (case := reasoning(conditions, clock, lines, [way])) is None:
                return None
            cases.append(case)
    found = Reasoning((), clash, tuple(cases))
    needed = _needed(found).union(supposed)
    return found._replace(lines=tuple(line for line in lines[len(before) :] if line in needed))


def _absurd(lines: Sequence[Line]) -> Step:
    """The rest of the sum shows the kernel one sign, and has the normal form of the first part, negated."""
    parts = [factor * line.quantity for line, factor in (multipliers(lines) or {}).items()]
    if not parts[1:]:
        return _EVIDENT
    total = vector(Term("add", tuple(parts))).get(ONE, 0)
    return Step("note", (apply("add", *parts[1:], -total),), (_EVIDENT,))


def steps(found: Reasoning) -> Step:
    """The kernel's proof. Each line is a case, beside others that close at once."""
    if found.cases:
        proof = Step("cases", (tuple(c.lines[0].fact for c in found.cases),), tuple(map(steps, found.cases)))
    else:
        proof = _absurd(found.clash)
    for line in reversed([line for line in found.lines if line.source is not None or line.premises]):
        others = [Line(line.quantity, frozenset([sign])) for sign in sorted(ANY - line.signs)]
        closed = (_absurd([*line.premises, x]) if line.source is None else _EVIDENT for x in others)
        proof = Step("cases", (tuple(x.fact for x in (*others, line)),), (*closed, proof))
    return proof
