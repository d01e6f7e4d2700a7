"""Which facts on sums to prove, for a goal. They are chosen by its shape, and never by the measure."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations, permutations, product

from ...kernel.rules import Rejected
from ...kernel.terms import ONE, SIGNS, ZERO, Term, conjuncts, equal, substitute, subterms
from ...logic.matrices import OTHERS, I, J, MatrixClaim, placed
from ...logic.statements import sides
from ...logic.summation import (
    GeneralTheorem,
    Line,
    Terms,
    has_value,
    is_plain,
    over,
    summand,
    sums_in,
    term_at,
)
from ...syntax.cells import product_of, sum_of
from ...syntax.sums import COUNTS, K, cell, total
from ..budget import Clock
from .equating import multiple
from .guessing import is_linear, linear_parts
from .lemmas import FAILURES, INDEX, MORE_STEPS, Lemmas
from .lifting import Lifter

MAX_PARTS = 6  # that are compared with one another


def _gap(goal: Term) -> Term | None:
    """An inequality as the greater side less the other, against 0."""
    if goal.op not in ("<", "<=", ">", ">="):
        return None
    a, b = goal.args[:: -1 if "<" in goal.op else 1]
    return Term(goal.op.replace("<", ">"), (a if b is ZERO else a - b, ZERO))


def _scaled(coefficient: Term, combination: Term) -> Term:
    return Term("mul", (coefficient, combination))


class _Planner(Lifter):
    def show(self, goal: Term) -> bool:
        if goal.op == "and":
            return all(map(self.show, goal.args))
        if any(t.op == "permuted" for t in subterms(goal)):
            with suppress(Rejected):
                self.take(Line("reorder", 0, goal.args[1]))
            return self.holds(goal, 0)
        given = tuple(h for h, depth in self.at_first.items() if not depth)
        written, _ = (self.work_out(x, corrected=False) for x in (goal, Term("and", given)))
        if not sums_in(written):
            return self.leaf(goal, 0, steps=MORE_STEPS) or self.leaf(goal, 0, given)
        if self.degree > 1:
            return self.by_aggregates(goal)
        is_lifted = (gap := _gap(goal)) is not None and is_linear(self.rewritten(gap.args[0]))
        if (is_lifted and self.by_tangent(goal)) or self.leaf(goal, 0, corrected=True, steps=0):
            return True
        return self.from_parts(goal, written) or self.by_tangent(goal)

    def by_tangent(self, goal: Term) -> bool:
        if (gap := _gap(goal)) is None or not self.lift(gap.args[0], gap.op, 0):
            return False
        return self.leaf(goal, 0, (gap,), tuple(x for x in goal.args if sums_in(x)))

    def bounds(self, sums: list[Term]) -> list[Term]:
        """The sign of each sum, and the order of products and the like."""
        found = self.signs(x for x in sums if x.op == "sum")
        others = [x for x in sums if x.op != "sum" and is_plain(x)]
        for x in others:
            found += self.compared(x, over(x.op, INDEX, ZERO)) + self.compared(over(x.op, INDEX, ONE), x)
        return found + [f for x, y in permutations(others, 2) if x.op == y.op for f in self.compared(x, y)]

    def factors(self, goal: Term) -> list[Term]:
        """Those of the goal's difference that hold sums."""
        with suppress(*FAILURES):
            gap = self.guess.tidy(self.rewritten(goal.args[0] - goal.args[1], corrected=True))
            above = gap.args[0] if gap.op == "div" else gap
            return [x for x in (above.args if above.op == "mul" else [above]) if sums_in(x)]
        return []

    def restated(self, goal: Term) -> tuple[Term, list[Term]]:
        """The goal with each linear part as a multiple of a polynomial, and those polynomials."""
        shapes = {}
        for part in linear_parts(*sides(goal)):
            if sums_in(written := self.rewritten(part)):
                shapes[part] = self.guess.primitive(written)
        kept = {x: x for x in sums_in(goal)}
        same = {part: multiple(*shape) for part, shape in shapes.items()}
        return substitute(goal, kept | same), list(dict.fromkeys(q for _, q in shapes.values()))

    def on_parts(self, goal: Term, facts: Iterable[Term]) -> bool:
        """From facts on the linear parts alone, which are taken as unknown numbers."""
        same, parts = self.restated(goal)
        needs = has_value(same)
        if not parts or not self.leaf(needs, 0):
            return False
        given = (*conjuncts(needs), *facts)
        if not self.leaf(same, 0, given, tuple(parts), steps=MORE_STEPS):
            return False
        pairs = [pair for pair in zip(sides(goal), sides(same), strict=False) if pair[0] is not pair[1]]
        alike = [equal(*pair) for pair in pairs if self.leaf(equal(*pair), 0)]
        return self.leaf(goal, 0, (same, *alike), tuple(x for h in alike for x in h.args))

    def on_sums(self, goal: Term, facts: Terms) -> bool:
        """With the sums as unknown numbers, and then with the named classes apart."""
        return self.leaf(goal, 0, facts, steps=MORE_STEPS) or (
            bool(self.corrected) and self.leaf(goal, 0, facts, corrected=True)
        )

    def from_parts(self, goal: Term, written: Term) -> bool:
        """Ever more facts on the linear parts, and each time the kernel is asked to finish."""
        given = [h for h, depth in self.at_first.items() if not depth and h.op in SIGNS and h.op != "!="]
        sums, (same, parts) = sums_in(written, *map(self.rewritten, given)), self.restated(goal)
        bounds, signs = self.bounds(sums), self.signs(parts)
        pairs = [(x, y) for x, y in combinations(sums, 2) if x.op == y.op == "sum"]
        changes = self.signs(x - y for x, y in pairs if x in self.corrected or y in self.corrected)
        self.assumed |= dict.fromkeys(bounds, 0)
        if self.on_parts(goal, (*signs, *bounds)) or self.on_sums(goal, (*signs, *bounds, *changes)):
            return True
        shares = [x for x in sums_in(goal, *given) if self.is_a_count(x)]
        rests = [matrix.total - x for matrix in self.claim.matrices for x in shares]
        rests += [K - x for x in sums if x.op == "sum"]
        factors = filter(is_linear, self.factors(goal)) if goal.op in SIGNS else ()
        more = self.signs([*rests, *factors])
        if more and self.on_sums(goal, (*signs, *changes, *more, *filter(sums_in, given))):
            return True
        if len(parts) > MAX_PARTS:
            return False
        signs += self.not_constant(same, parts, signs)
        return any(facts and self.on_parts(goal, (*signs, *facts)) for facts in self.among(parts))

    def not_constant(self, goal: Term, parts: list[Term], signs: list[Term]) -> list[Term]:
        """The parts that are positive since the goal has a value. Then a named class may lack some cases."""
        needs, found = (*conjuncts(has_value(goal)), *signs), []
        for part in (x for x in parts if self.leaf(x > 0, 0, needs, tuple(parts), steps=0)):
            found.append(part > 0)
            least = [h for x in sums_in(part) for h in self.at_least(x)]
            for matrix, x in product(self.claim.matrices, self.named):
                for margin in (placed(matrix.row, I, x), placed(matrix.col, J, x)):
                    if least and self.leaf(fact := margin < matrix.total, 0, (part > 0, *least)):
                        self.assumed[fact] = 0
                        self.lift.cache_clear()
        return found

    def at_least(self, one: Term) -> list[Term]:
        """A sum is at least its terms for the named classes."""
        if one.op != "sum" or not self.named or not self.leaf(term_at(one, OTHERS[0]) >= 0, 1):
            return []
        return [self.summed(one >= 0, 0, self.named)]

    def is_a_count(self, one: Term) -> bool:
        return one.op == "sum" and is_plain(one) and self.rewritten(term_at(one, OTHERS[0])).op == "cell"

    def among(self, parts: list[Term]) -> Iterator[list[Term]]:
        """The order of two parts; then one against the mean of two others, and their geometric mean."""
        yield self.signs(x - y for x, y in combinations(parts, 2))
        trios = [(x, y, z) for x, y in combinations(parts, 2) for z in parts if z not in (x, y)]
        for x, y, z in trios:
            yield self.signs([2 * z - x - y])
        for x, y, z in trios:
            yield self.cauchy_schwarz(x, y, z)

    def cauchy_schwarz(self, x: Term, y: Term, z: Term) -> list[Term]:
        """x (x y - z^2) is a quadratic form in z and x, with the sums x, z, y as coefficients."""
        slopes, rest = self.guess.linear(z, sums_in(z))
        if rest is not ZERO or x not in self.as_sums or y not in self.as_sums:
            return []
        sums = (self.as_sums[x], sum_of([slope * one for one, slope in slopes.items()]), self.as_sums[y])
        form = sum_of([Term("mul", pair) for pair in zip((z**2, -2 * x * z, x**2), sums, strict=True)])
        for i, depth in reversed(self.each(0)):
            a, b, c = (summand(one, i) for one in sums)
            needs = (a >= 0, c >= 0, a * c - b**2 >= 0)
            if not all(self.leaf(need, depth) for need in needs):
                return []
            squares = (a * z - b * x) ** 2 + (c * x - b * z) ** 2 + (a * c - b**2) * (x**2 + z**2) >= 0
            for fact, given in ((squares, needs), (summand(form, i) >= 0, (*needs, squares))):
                if not self.leaf(fact, depth, given, (a, b, c, x, z), steps=MORE_STEPS):
                    return []
        fact = x * (x * y - z**2) >= 0
        return [fact] if self.leaf(fact, 0, (self.summed(form >= 0, 0),)) else []

    def limits(self, one: Term) -> list[Term]:
        """A sum of products of counts is least with the other classes empty, and most with them merged."""
        counts = one.args[0].args if one.args[0].op == "mul" else one.args[:1]
        of, (other, _) = counts[0].args[0], self.each(0)[-1]
        if not all(x.op in COUNTS for x in counts) or not (found := self.at_least(one)):
            return []
        last = counts[-1]
        whole = last if last.op != "cell" or last.args[1] is not last.args[2] else Term("row", (of, INDEX))
        rests = [total(of) - sum_of([substitute(x, {INDEX: a}) for a in self.named]) for x in counts[:-1]]
        if any(x.op == "cell" for x in counts[:-1]):
            return found
        parts = [over("sum", INDEX, whole)]
        parts += [-ONE * over("sum", INDEX, cell(INDEX, a, of)) for a in self.named if whole is not last]
        above = _scaled(product_of(rests), sum_of(parts))
        if self.leaf(summand(above, other) >= term_at(one, other), 1):
            found.append(self.summed(above >= one, 0, self.named))
        return found

    def by_aggregates(self, goal: Term) -> bool:
        """Each sum is a few sums of products of counts. The goal's factor is signed by bounds on those."""
        if _gap(goal) is None or len(factors := self.factors(goal)) != 1:
            return False
        (factor,), signs = factors, self.signs(linear_parts(*sides(goal)))
        sums = sums_in(factor)
        if len(sums) > 4 or any(x.args[2] is not INDEX or x.op != "sum" for x in sums):
            return False
        for bounds, relation in product(product(*map(self.limits, sums)), (">", "<")):
            fact = Term(relation + goal.op[1:], (factor, ZERO))
            if self.leaf(fact, 0, bounds):
                return self.leaf(goal, 0, (fact, *signs), corrected=True, steps=MORE_STEPS)
        return False


def for_every_size(claim: MatrixClaim, clock: Clock, lemmas: Lemmas) -> GeneralTheorem | None:
    """`lemmas` may be shared by the claims on one measure."""
    for degree in (1, 3):
        planner = _Planner(claim, clock, lemmas, degree)
        with suppress(*FAILURES):
            if planner.show(planner.goal):
                return GeneralTheorem(claim, planner.needed())
    return None
