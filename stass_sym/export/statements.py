"""A claim as a reader of the Coq file sees it. Trusted: Coq checks the proof, and not what is stated.

The kernel writes every table in M, N, m, n. Unless the user did too, a statement is in the cells, so the
inversion of a table reads `tn fn fp tp`. Both spellings are instances of one template, whose variables are
called slots, and Coq checks that the two values of each slot are equal.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from ..kernel.exact import Evaluation
from ..kernel.normal import Form, is_rational, rational_form
from ..kernel.rules import Sequent
from ..kernel.terms import (
    CONDITIONS,
    TRUE,
    M,
    N,
    Rational,
    Term,
    defined,
    equal,
    m,
    n,
    num,
    substitute,
    subterms,
    var,
)
from ..logic.claims import Assignment, Claim, setting
from ..logic.statements import called, has_calls
from ..logic.tables import P, Q, Table
from ..syntax.cells import product_of, sum_of
from .printing import Names, real
from .terms import Unexportable, both, lower, parts, whole, written

FN, TN, FN2, TN2 = map(var, ("fn", "tn", "fn'", "tn'"))
CELLS, SECOND_CELLS = (m, n, FN, TN), (Q.m, Q.n, FN2, TN2)
_MARGINS, _SECOND_MARGINS = {M: m + FN, N: n + TN}, {M: Q.m + FN2, N: Q.n + TN2}
_LOWER_CELLS = {M - m: FN, N - n: TN, M - Q.m: FN2, N - Q.n: TN2}
_CELL_NAMES = {m: "tp", n: "fp", Q.m: "tp'", Q.n: "fp'"}
SECOND_WITHIN = (M >= Q.m, N >= Q.n)  # in cells, the second point's own lower cells say so
WIDTH = 100
MAX_NODES = 100_000  # of a formula, written out


class Definition(NamedTuple):
    """A measure's value, or where it has one."""

    variables: tuple[Term, ...]
    body: Term
    in_cells: bool


class Glossary:
    """The names and definitions of one file."""

    def __init__(self) -> None:
        self.names = Names()
        self.definitions: dict[str, Definition] = {}
        self.slots: dict[tuple[Term, Term], Term] = {}

    def define(self, wish: str, definition: Definition) -> str:
        name = self.names.of((wish, definition), wish)
        self.definitions[name] = definition
        return name

    def variable(self, x: Term, in_cells: bool) -> str:
        wish = (in_cells and _CELL_NAMES.get(x)) or x.value.lstrip("$")
        return self.names.of((x, wish), wish)

    def text(self, term: Term, in_cells: bool) -> str:
        """A long conjunction takes several lines."""
        first, *rest = real(term, lambda x: self.variable(x, in_cells)).split(" /\\ ")
        lines = [first]
        for part in rest:
            joined = f"{lines[-1]} /\\ {part}"
            lines[-1:] = [joined] if len(joined) <= WIDTH else [f"{lines[-1]} /\\", part]
        return "\n  ".join(lines)

    def binders(self, variables: Iterable[Term], in_cells: bool) -> str:
        return " ".join(self.variable(x, in_cells) for x in variables) + " : R"

    def definition(self, name: str) -> str:
        variables, body, in_cells = self.definitions[name]
        kind = "Prop" if body.op in CONDITIONS else "R"
        head = f"Definition {name} ({self.binders(variables, in_cells)}) : {kind}"
        return f"{head} :=\n  {self.text(body, in_cells)}."


def _position(term: Term) -> tuple:
    """Scales, then the cells in their usual order."""
    first = min(term.free, key=_position) if term.args and term.free else term
    cell = _CELL_NAMES.get(first, str(first.value)).rstrip("'")[-2:]
    return {"tp": 1, "fp": 2, "fn": 3, "tn": 4}.get(cell, 0), str(first.value)


def _spelt(form: Form) -> Term:
    """With the factors in order, and each polynomial's negative terms last."""

    def monomial(term: Term) -> Term:
        factors = term.args if term.op == "mul" else (term,)
        number = next((x.value for x in factors if x.op == "num"), 1)
        rest = sorted((x for x in factors if x.op != "num"), key=_position)
        size = product_of([num(abs(number))] * (abs(number) != 1) + rest)
        return size if number > 0 else -size

    def ordered(factor: Term, sign: int) -> Term:
        terms = [monomial(x) for x in factor.args]
        terms = terms if sign > 0 else [x.args[0] if x.op == "neg" else -x for x in terms]
        return sum_of(sorted(terms, key=lambda x: (x.op == "neg", _position(x))))

    number, powers = form.number, []
    for factor, k in sorted(form.powers, key=lambda power: (power[0].op == "add", _position(power[0]))):
        sign = -1 if number < 0 and k % 2 and factor.op == "add" else 1
        number *= sign
        powers.append((ordered(factor, sign) if factor.op == "add" else factor, k))
    return written(Form(number, tuple(powers)))


class Stated:
    """For all `variables`, the `hypotheses` imply the `conclusion`. Those two are templates."""

    def __init__(
        self, claim: Claim, over: str, notation: str | None, glossary: Glossary, mark: str = ""
    ) -> None:
        if claim.has_means:
            raise Unexportable("it is about a mean over all arrangements")
        if any(term.order[0] > MAX_NODES for term in (*claim.formulas, claim.statement.conclusion)):
            raise Unexportable(f"its formula has more than {MAX_NODES:,} parts")
        self.claim, self.glossary, self.mark = claim, glossary, mark
        space, frame = claim.statement.space, setting(claim.statement, over)
        self.in_cells = notation != "naish"
        self.margins = _MARGINS if self.in_cells and M in space.variables else {}
        self.kernel: dict[Term, Term] = {}  # each slot as the kernel has it, with `margins` put in
        self.shown: dict[Term, Term] = {}
        self.bodies: dict[Term, Term] = {}  # each call, written out
        counts, ties = list(frame.nonnegative), []
        if self.margins:
            has_second = claim.statement.has_two_points
            counts = [*CELLS, *SECOND_CELLS * has_second, *(x for x in counts if x not in (*P, *Q))]
            ties = [equal(_SECOND_MARGINS[x], _MARGINS[x]) for x in (M, N)] * has_second
        # The second point's lower cells, in those of the first.
        self.lower_cells = {FN2: m + FN - Q.m, TN2: n + TN - Q.n} if ties else {}
        self.variables = (*claim.parameters, *counts)
        integers = (
            counts
            if over == "whole"
            else [self.margins.get(x, x) for x in frame.nonnegative if x in frame.whole]
        )
        self.evident = Sequent(tuple(counts), frozenset(), (), TRUE)
        self.assumed: set[Term] = set()
        tables = ((claim.condition, claim.statement.tables), (claim.given, claim.statement.starts))
        plain = [h for h in frame.hypotheses if not (ties and h in SECOND_WITHIN)]
        groups = [
            [whole(x) for x in integers],
            [x >= 0 for x in counts if (x > 0) not in frame.hypotheses],
            [*self._unless_evident(map(self._template, plain)), *ties],
            self._unless_evident(
                self._template(defined(x)) for table in claim.statement.tables for x in table
            ),
            self._with_values([claim.ranges]),
            [
                self._at(c, table)
                for one, some in tables
                for table in some
                for c in parts(both(defined(one), one))
            ],
            [self._call(call, "defined") for call in claim.statement.calls],
            self._with_values(claim.statement.hypotheses),
            self._unless_evident([self._template(defined(claim.statement.conclusion))]),
        ]
        self.hypotheses = [both(*dict.fromkeys(group)) for group in groups if group]
        self.conclusion = self._template(claim.statement.conclusion)

    def _slot(self, term: Term, shown: Term | None = None) -> Term:
        kernel, shown = substitute(lower(term), self.margins), self._tidy(term) if shown is None else shown
        if kernel is shown:
            return shown
        slot = self.glossary.slots.setdefault((kernel, shown), var(f"slot {len(self.glossary.slots)}"))
        self.kernel[slot], self.shown[slot] = kernel, shown
        return slot

    def _tidy(self, term: Term) -> Term:
        """In the cells of the point that it is about, and simplified if that is shorter."""
        if not self.in_cells:
            return lower(term)
        is_second = not term.free.isdisjoint(Q[2:]) and term.free.isdisjoint(P[2:])
        margins = _SECOND_MARGINS if is_second else self.margins
        typed = lower(substitute(term, _LOWER_CELLS | margins))
        if not is_rational(term):
            return typed
        return min(typed, _spelt(rational_form(substitute(term, margins))), key=lambda x: x.order[0])

    def _slots(self, table: Table) -> dict[Term, Term]:
        if not self.in_cells:
            return dict(zip(P, map(lower, table), strict=True))
        tp, fp, fn, tn = cells = [self._tidy(cell) for cell in table.cells.values()]
        slots = dict(zip(CELLS, map(self._slot, table.cells.values(), cells), strict=True))
        return slots | {M: self._slot(table.M, tp + fn), N: self._slot(table.N, fp + tn)}

    def _at(self, term: Term, table: Table) -> Term:
        return substitute(
            lower(substitute(term, _LOWER_CELLS) if self.in_cells else term), self._slots(table)
        )

    def _call(self, call: Term, kind: str = "") -> Term:
        """A measure's value at a table, or that it is `defined` there."""
        formula, name, table = self.claim.formula(call), called(call) + self.mark, Table(*call.args)
        parameters = tuple(x for x in self.claim.parameters if x in formula.free)
        term = defined(formula) if kind else formula
        body = lower(substitute(term, _LOWER_CELLS | _MARGINS) if self.in_cells else term)
        formal = CELLS if self.in_cells else tuple(P)
        wish = name if not kind else kind if name == "f" else f"{kind}_{name}"
        name = self.glossary.define(wish, Definition((*parameters, *formal), body, self.in_cells))
        found = Term(f"@{name}", (*parameters, *map(self._slots(table).__getitem__, formal)))
        self.bodies[found] = self._at(term, table)
        return found

    def _template(self, term: Term) -> Term:
        pieces = subterms(term, into=lambda t: not called(t) and (t.op in CONDITIONS or has_calls(t)))
        found = {t: self._call(t) if called(t) else self._slot(t) for t in pieces if _is_piece(t)}
        return lower(substitute(term, found))

    def _unless_evident(self, templates: Iterable[Term]) -> list[Term]:
        """Conditions, less those that the signs of the variables and earlier ones make plain."""
        kept = []
        for template in chain.from_iterable(map(parts, templates)):
            shown = substitute(template, self.shown)
            is_plain = is_rational(shown) and self.evident.entails(shown)
            if not is_plain and shown not in self.assumed:
                kept.append(template)
                self.assumed.add(shown)
                self.evident = self.evident.given(shown) if is_rational(shown) else self.evident
        return kept

    def _with_values(self, conditions: Iterable[Term]) -> list[Term]:
        """A condition is true only where it is defined, and `same x x` says no more than that."""
        kept = []
        for condition in conditions:
            kept += self._unless_evident([self._template(defined(condition))])
            if condition.op != "same" or condition.args[0] is not condition.args[1]:
                kept += [
                    c
                    for c in parts(self._template(condition))
                    if substitute(c, self.shown) not in self.assumed
                ]
                self.assumed.update(substitute(c, self.shown) for c in kept)
        return kept

    def expanded(self, template: Term) -> Term:
        """With each call written out. It still has slots."""
        return substitute(template, self.bodies)

    def meaning(self, template: Term) -> Term:
        """What the printed text unfolds to."""
        return substitute(self.expanded(template), self.shown)

    def values(self, assignment: Assignment) -> dict[Term, Rational]:
        """An instance of the claim, in the statement's variables."""
        at = Evaluation(assignment)
        terms = {x: x for x in assignment} | {cell: term for term, cell in _LOWER_CELLS.items()}
        for primes, point in enumerate(self.claim.statement.points if M in assignment else ()):
            is_whole = not (assignment[point.m] % 1 or assignment[point.n] % 1)
            scaled = point[2:] if is_whole else (N * point.m / M, M * point.n / N)
            terms |= {var(name + "'" * primes): term for name, term in zip("ij", scaled, strict=True)}
        return {x: at.value(terms[x]) for x in self.variables}  # type: ignore[misc]

    def text(self) -> str:
        lines = [
            self.glossary.text(substitute(x, self.shown), self.in_cells)
            for x in (*self.hypotheses, self.conclusion)
        ]
        return f"forall {self.glossary.binders(self.variables, self.in_cells)},\n  " + " ->\n  ".join(lines)


def _is_piece(term: Term) -> bool:
    """Whether it is a call, or a quantity that has variables and no call."""
    return bool(called(term)) or (bool(term.free) and term.op not in CONDITIONS and not has_calls(term))
