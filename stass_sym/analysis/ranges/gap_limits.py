"""Whether a measure has a limit where it is undefined, as the cells vary over the reals.

A gap is a set of faces, or an equation that cuts through the tables. `nearby` shows that a limit exists, and
two paths with different limits show that none does.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product
from typing import NamedTuple

from ...calculation.simplify import simplified
from ...engine.budget import Clock, OutOfTime
from ...engine.refute.grids import Cells
from ...engine.tactics.substitution import linear_parts, tidy
from ...kernel.calculus import continuity
from ...kernel.exact import Evaluation, Undecided
from ...kernel.normal import TooLarge, interruption, is_rational, rational_form
from ...kernel.rules import Sequent
from ...kernel.signs import context, difference
from ...kernel.terms import (
    ONE,
    SIGNS,
    TRUE,
    ZERO,
    M,
    N,
    Rational,
    Term,
    all_of,
    apply,
    as_term,
    conjuncts,
    constant,
    defined,
    equal,
    m,
    n,
    negation,
    num,
    replace,
    substitute,
    var,
)
from ...library.measure import Measure
from ...logic.faces import Face, on_faces
from ...logic.tables import IN_CELLS, P, Table, k
from ..gaps import CELLS, lost_faces
from .extremes import Extreme
from .limits import Limit, Unsettled, limit
from .nearby import Nearby, rational_parts

_BACK = {var("fn"): M - m, var("tn"): N - n}
_STEP = var("e")  # the distance from a gap that cuts through the tables
# The ways for a cell to tend to 0, and how intricate each is.
_APPROACHES = {ZERO: 0, 1 / k: 1, 1 / k**2: 3, 2 / k: 4, 1 / k**4: 9, apply("exp", -k): 30}
_SAMPLES: tuple[tuple[Rational, ...], ...] = (
    (1, 1, 1, 1),
    (1, 2, 3, 5),
    (5, 3, 2, 1),
    (2, 7, 1, 3),
    (Fraction(1, 8),) * 4,
)
_MOVING = dict.fromkeys(P, ONE)
_POSITIVE = all_of(*(cell > 0 for cell in P.cells.values()))


class GapLimit(NamedTuple):
    """The limit at every table that meets `where` and `proviso`, or two paths to one of them, or neither.

    A table `at` with no paths has no value anywhere near it.
    """

    where: Term
    value: Limit | None = None
    proviso: Term = TRUE
    at: Cells = ()
    paths: tuple[Extreme, ...] = ()
    otherwise: Term | None = None  # a shorter `where`, which may also take in tables of earlier gaps

    @property
    def kind(self) -> str:
        """finite, infinite, none, unreachable or unknown."""
        if self.value is None:
            return "none" if self.paths else "unreachable" if self.at else "unknown"
        return "infinite" if isinstance(self.value, float) else "finite"


def _meets(at: Cells, condition: Term) -> bool:
    there = Table.of_cells(*at).put_in(condition)
    interruption.get()()
    with suppress(Undecided):
        return not there.free and bool(Evaluation({}).truth(there))
    return False


def _put(condition: Term, values: dict[Term, Term]) -> tuple[Term, ...]:
    return conjuncts(substitute(substitute(condition, IN_CELLS), values))


def _both_ways(at: Cells, i: int) -> list[Cells]:
    """The paths to a table along which one cell falls to its value, or rises to it."""
    cells = [1 / k] if at[i] is ZERO else [at[i] + 1 / k, at[i] - 1 / k]
    return [(*at[:i], cell, *at[i + 1 :]) for cell in cells]


def _agree(formula: Limit | None, value: Limit | None, face: Face) -> bool:
    """Whether the formula for another face's limit serves this one too."""
    if not (isinstance(formula, Term) and isinstance(value, Term)):
        return False
    cells = (x > 0 if positive else equal(x, 0) for x, positive in zip(CELLS, face, strict=True))
    zeros = {x: ZERO for x, positive in zip(CELLS, face, strict=True) if not positive}
    same = substitute(substitute(all_of(defined(formula), equal(formula, value)), IN_CELLS), zeros)
    with suppress(TooLarge):
        return context(CELLS, tuple(cells)).holds(same)
    return False


class _Limits:
    def __init__(self, measure: Measure, cuts: tuple[Term, ...]) -> None:
        self.measure, self.formula = measure, substitute(measure.term, IN_CELLS)
        self.ranges = conjuncts(measure.ranges)
        self.equations = [c for c in cuts if c.op == "==" and is_rational(c) and defined(c) is TRUE]

    def along(self, paths: list[Cells], term: Term) -> Iterator[Extreme]:
        """The term's limit on each path where it has one, and the measure is defined."""
        for cells in paths:
            interruption.get()()
            there = Table.of_cells(*cells).put_in
            found = limit(there(term), defined(there(self.measure.term)), self.measure.ranges)
            yield from [] if found is None else [Extreme(found, cells)]

    def differ(self, a: Limit, b: Limit) -> bool:
        if isinstance(a, float) or isinstance(b, float):
            return not (isinstance(a, float) and a == b)
        return 0 not in context((), self.ranges).possible(as_term(a) - as_term(b))

    def uniform(self, formula: Term, small: tuple[Term, ...], *known: Term) -> Limit | None:
        """The limit as the small variables vanish, at tables where the conditions hold with room to spare."""
        with suppress(Unsettled, TooLarge, Undecided, RecursionError):
            around = Sequent(
                tuple(dict.fromkeys((*CELLS, *small))), frozenset(), (*known, *self.ranges), TRUE
            )
            found = Nearby(small, around).limit(formula) if around.context.faces else None
            return (
                simplified(substitute(found, _BACK), self.measure.notation)
                if isinstance(found, Term)
                else found
            )
        return None

    def settled(self, guess: GapLimit, ways: list[tuple[Cells, list[Cells]]]) -> GapLimit | None:
        """A limit says nothing unless the gap can be approached. `ways` has tables, and paths to each."""
        for at, paths in ways:
            if guess.value is not None and _meets(at, guess.proviso) and next(self.along(paths, ONE), None):
                return guess
        return None

    def two_paths(self, where: Term, ways: list[tuple[Cells, list[Cells]]]) -> GapLimit | None:
        for at, paths in ways:
            seen: list[Extreme] = []
            for found in self.along(paths, self.measure.term):
                if other := next((x for x in seen if self.differ(x.value, found.value)), None):
                    return GapLimit(where, at=at, paths=(other, found))
                seen.append(found)
        return None

    def unreachable(self, where: Term, tables: list[Cells]) -> GapLimit | None:
        """At one of the tables, something that the formula needs fails with room to spare."""
        needs = [c for c in conjuncts(defined(self.measure.term)) if c.op in (">", ">=", "<=", "<")]
        for at, need in product(tables, needs):
            fails = Term("<" if ">" in need.op else ">", need.args)
            if _meets(at, all_of(continuity(difference(need), _MOVING), fails)):
                return GapLimit(where, at=at)
        return None

    def on_face(self, face: Face) -> GapLimit:
        where = on_faces(frozenset({face}), self.measure.notation)
        small = tuple(x for x, positive in zip(CELLS, face, strict=True) if not positive)
        positive = [x > 0 for x in CELLS if x not in small]
        ways = []
        for sample in _SAMPLES[:3]:
            at = tuple(num(x * on) for x, on in zip(sample, face, strict=True))
            paths = list(product(*(_APPROACHES if x is ZERO else (x,) for x in at)))[1:]
            paths.sort(
                key=lambda cells: (sum(_APPROACHES.get(x, 0) for x in cells), [x is ZERO for x in cells])
            )
            ways.append((at, paths))

        def given(proviso: Term, guess: Term = ZERO) -> GapLimit | None:
            known = _put(all_of(*positive, proviso), dict.fromkeys(small, ZERO))
            value = self.uniform(self.formula if guess is ZERO else self.formula - guess, small, *known)
            value = value if guess is ZERO else guess if value is ZERO else None
            return self.settled(GapLimit(where, value, proviso), ways)

        def guessed() -> GapLimit | None:
            seen = (path.value for path in islice(self.along(ways[0][1], self.measure.term), 1))
            return next((given(TRUE, as_term(x)) for x in seen if x != 0 and not isinstance(x, float)), None)

        found = self.unreachable(where, [ways[0][0]]) or given(TRUE) or self.two_paths(where, ways[:1])
        found = found or guessed() or self.two_paths(where, ways[1:])
        apart = all_of(*map(negation, self.equations))
        found = found or (given(apart) if self.equations else None)
        at, paths = ways[0]  # the other cells may move too
        rising = [
            tuple(x if end is ZERO else end - 2 / k for x, end in zip(p, at, strict=True)) for p in paths
        ]
        return found or self.two_paths(where, [(at, paths + rising)]) or GapLimit(where)

    def on_cut(self, where: Term) -> GapLimit:
        if not where.free <= set(P):
            return GapLimit(where)
        equation = next((c for c in conjuncts(where) if c.op == "==" and is_rational(c)), None)
        found = None if equation is None else self.on_equation(where, equation)
        return found or self.around_tables(where) or GapLimit(where)

    def on_equation(self, where: Term, equation: Term, *provisos: Term) -> GapLimit | None:
        """Solve it for one cell, and come to it from both sides."""
        form = rational_form(substitute(difference(equation), IN_CELLS))
        factors = [factor for factor, power in form.powers if power > 0]
        for x, a, b in linear_parts(factors[0]) if len(factors) == 1 else ():
            root, ways = tidy(-b / a), []
            for sample in _SAMPLES:
                table = dict(zip(CELLS, map(num, sample), strict=True))
                table[x] = num(constant(substitute(root, table)) or 0)
                if table[x].value > 0 and _meets(at := tuple(table.values()), where):
                    ways.append((at, _both_ways(at, CELLS.index(x))))
            positive = all_of(*provisos, _POSITIVE)
            apart = all_of(positive, *(negation(c) for c in self.equations if c is not where))
            is_solved = 0 not in context(CELLS, tuple(y > 0 for y in CELLS)).possible(a)
            for proviso in dict.fromkeys((positive, apart)) if is_solved else ():
                known = _put(all_of(*(c for c in conjuncts(proviso) if c not in provisos)), {x: root})
                above, below = (
                    self.uniform(replace(self.formula, x, root + e), (_STEP,), *known)
                    for e in (_STEP, -_STEP)
                )
                if above == below and (found := self.settled(GapLimit(where, above, proviso), ways)):
                    return found
            if ways:
                return self.two_paths(where, ways)
        return None

    def around_tables(self, where: Term) -> GapLimit | None:
        """For a gap that cannot be solved for a cell, from some small tables that lie in it."""
        inside = product(range(1, 5), repeat=4), product(range(3), repeat=4)
        tables = (tuple(map(num, cells)) for cells in chain(*inside) if any(cells))
        found = list(islice((at for at in tables if _meets(at, where)), 4))
        ways = [(at, [path for i in range(4) for path in _both_ways(at, i)]) for at in found]
        answer = self.unreachable(where, found) or self.two_paths(where, ways)
        if answer or not found or where.op not in SIGNS:
            return answer
        gap = difference(where)
        if where.op == "==" and len(inner := rational_parts(gap)) == 1 and not is_rational(gap):
            equation = equal(inner[0], constant(Table.of_cells(*found[0]).put_in(inner[0])) or 0)
            return self.on_equation(where, equation, equation)
        return self.as_it_vanishes(where, ways)

    def as_it_vanishes(self, where: Term, ways: list[tuple[Cells, list[Cells]]]) -> GapLimit | None:
        """Take for the small variable a part that is continuous, never negative, and 0 just in the gap."""
        gap, positive = difference(where), tuple(x > 0 for x in CELLS)
        needs = substitute(all_of(continuity(gap, _MOVING), gap >= 0), IN_CELLS)
        if where.op not in ("==", "<=") or not context(CELLS, positive).holds(needs):
            return None
        formula = substitute(substitute(self.measure.term, {gap: _STEP}), IN_CELLS)
        return self.settled(GapLimit(where, self.uniform(formula, (_STEP,), *positive), _POSITIVE), ways)


def gap_limits(measure: Measure, over: str, clock: Clock) -> tuple[GapLimit, ...]:
    """Faces with the same answer are put together, the narrowest first."""
    faces, cuts = lost_faces(measure, over)
    limits = _Limits(measure, cuts)
    by_face = {face: GapLimit(TRUE) for face in sorted(faces, key=lambda face: (-sum(face), face))}
    by_cut = {cut: GapLimit(cut) for cut in cuts}
    with suppress(OutOfTime), clock.running():
        for face in by_face:
            clock.tick()
            found = limits.on_face(face)
            wider = (x.value for x in by_face.values() if _agree(x.value, found.value, face))
            by_face[face] = found._replace(value=next(wider, found.value))
        for cut in by_cut:
            with suppress(TooLarge, Undecided):
                by_cut[cut] = limits.on_cut(cut)
    groups: dict[tuple, list[Face]] = {}
    for face, found in by_face.items():
        groups.setdefault((found.kind, found.value, found.proviso), []).append(face)
    named: list[GapLimit] = []
    earlier: frozenset[Face] = frozenset()
    for group in sorted(groups.values(), key=lambda group: sum(group[0])):
        where, shorter = (
            on_faces(frozenset(group), measure.notation, also) for also in (frozenset(), earlier)
        )
        named.append(
            by_face[group[0]]._replace(
                where=where, otherwise=shorter if shorter.order[0] < where.order[0] else None
            )
        )
        earlier |= frozenset(group if named[-1].proviso is TRUE else ())
    return (*named, *by_cut.values())
