"""The `slope` rule: the sign of a derivative, why the function is continuous, and the mean value theorem."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from operator import le
from typing import Any

from ...kernel.calculus import comparisons, derivative
from ...kernel.normal import is_rational
from ...kernel.rules import Sequent, Step, is_identity
from ...kernel.signs import difference
from ...kernel.terms import (
    FALSE,
    SIGNS,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    apply,
    conjuncts,
    defined,
    equal,
    subterms,
    unequal,
)
from ...logic.claims import frame
from ...logic.tables import P, Table
from ..document import Inline, Math, Paragraph, Role, Styled, Symbol, listed, separated
from ..statements import StatementPrinter, has_branches, is_linear, measure_name
from ..terminal import plain
from .place import END, Place, essence
from .sentences import equation
from .substitution import steps
from .view import is_defined, is_seen


def slope(at: Place, step: Step, _ends: Sequent, _between: Sequent, sign: Sequent) -> list[Any]:
    terms: Any = step.terms
    h, variables, speeds, start, end, _, _, within, generic = terms
    printer, source, on_tables = at.printer, at.substitution.claim, variables == tuple(P)
    place, told = at.general(sign, variables)
    name = Math(Symbol("phi", r"\varphi"))
    if on_tables and h in source.formulas:
        name = measure_name(source.statement.names[source.formulas.index(h)])
    else:
        told += equation("Let", printer.math(name, " = ", place.substitution.fact(h > 0, printer).args[0]))
    along = apply("slope", h, *variables, *speeds)
    rate = Math(along, names={along: printer.slope(name, variables, speeds)})
    standing = (*frame(printer.statement), *conjuncts(source.ranges))
    generic = [e for e in generic if not (on_tables and is_seen(unequal(e, 0), *within))]
    region = all_of(*(printer.tidy(c) for c in within if c not in standing))
    moving = {x for x, c in zip(variables, speeds, strict=True) if c is not ZERO}
    kinks = any(t.op in ("if", "abs", "min", "max") and t.free & moving for t in subterms(h))
    aside: list[Inline] = ["the points where branches meet"] * kinks
    aside += [["isolated zeros of ", printer.math(printer.tidy(e))] for e in generic]
    bounds: list[Inline] = [printer.condition(c, "mention") for c in _ranges(conjuncts(region))]
    needs = TRUE if on_tables and is_defined(h, source.ranges) else printer.tidy(defined(h))
    supposed: list[Inline] = bounds if needs is TRUE else [*bounds, [name, " is defined"]]
    opened = Role("claim", all_of(region, defined(h), *(unequal(e, 0) for e in generic)))
    apart: Inline = [", apart from ", listed(aside)] if aside else ""
    lead: Inline = [opened, ["Where ", listed(supposed)] if supposed else "Everywhere", apart, ","]
    body = place.tell(step.proofs[2], lead=lead, name=rate, said=frozenset(map(essence, conjuncts(region))))
    if not _starts_with(body, opened):
        told.append(
            Paragraph(
                [opened, "Take any point", [" where ", listed(supposed)] if supposed else "", apart, "."]
            )
        )

    def point(values: tuple[Term, ...]) -> Math:
        own = [at.substitution.back(x) for x in values]
        if on_tables:
            return printer.table(Table(*own))
        return printer.math(*own) if len(own) == 1 else printer.math("(", *separated(own, ", "), ")")

    segment: Inline = ["segment from ", point(start), " to ", point(end)]
    on_faces = needs is not TRUE and on_tables and _has_gaps_on_faces(h, source.ranges)
    why = _continuous(printer, name, h, moving, needs, on_faces)
    words: list[Inline] = ["As before, the mean value theorem on the ", segment, " gives "]
    if at.shown.is_new(plain(why)):
        words = (
            ["On the open ", segment, " we have ", listed(bounds)]
            if bounds
            else ["Consider the open ", segment]
        )
        direction = dict(zip(variables, speeds, strict=True))
        curved = [difference(c) for c in conjuncts(region) if c.op in SIGNS and not is_linear(difference(c))]
        if lines := [printer.math(printer.tidy(x)) for x in curved if _is_straight(x, direction)]:
            words.append(Role("mention", TRUE, ", as ", listed(lines), " is linear along it"))
        words += [", and only finitely many of its points are excepted" * bool(aside), ". ", why]
        words.append(" By the mean value theorem, ")
    words += [printer.condition(at.label), "."]
    if any(part.rule == "solver" for proof in step.proofs[:2] for part in steps(proof)):
        words += [" ", Styled("emphasis", "This rests on z3.")]
    return [*told, *body, END, Paragraph(words)]


def _is_straight(term: Term, direction: dict[Term, Term]) -> bool:
    return is_identity(equal(derivative(derivative(term, direction), direction), 0))


@lru_cache(64)
def _has_gaps_on_faces(h: Term, ranges: Term) -> bool:
    """Whether only empty cells make it undefined, and filling a cell never does."""
    good: list[tuple[bool, ...]] = []
    for face in (
        x for x in product((False, True), repeat=4) if (x[0] or x[2]) and (x[1] or x[3])
    ):  # with both classes
        where = [x > 0 if filled else equal(x, 0) for x, filled in zip(P.cells.values(), face, strict=True)]
        if is_defined(h, ranges, *where):
            good.append(face)
        elif any(all(map(le, less, face)) for less in good) or not is_seen(FALSE, ranges, defined(h), *where):
            return False
    return True


def _continuous(
    printer: StatementPrinter, name: Math, h: Term, moving: set[Term], needs: Term, on_faces: bool
) -> Inline:
    """Why the function is continuous on the segment. The kernel has checked each part of the reason."""
    words: list[Inline] = ["On the closed segment ", name, " is "]
    if on_faces:
        filled = "A cell that is positive at an end is positive between the ends, and only empty cells make "
        words = [filled, name, " undefined, so ", name, " is defined on the closed segment. There it is "]
    elif needs is not TRUE:
        words.append("defined, and is ")
    if has_branches(h):
        words += ["continuous, as each branch is built from continuous functions"]
        guards = [c for t in subterms(h) if t.op == "if" for c in comparisons(t.args[0]) if c.free & moving]
        seams = [x for x in dict.fromkeys(printer.tidy(equal(*c.args)) for c in guards) if x is not FALSE]
        words += [
            " and they agree wherever it crosses ",
            printer.condition(any_of(*seams), "mention"),
        ] * bool(seams)
    else:
        words += ["continuous, being ", "rational" if is_rational(h) else "built from continuous functions"]
    if any(t.op == "xlogy" and t.free & moving for t in subterms(h)):
        words += [" (", Math(Symbol("x log x", r"x \log x")), " tends to 0 with ", Math("x"), ")"]
    return [*words, "."]


def _ranges(conditions: tuple[Term, ...]) -> list[Term]:
    """x > 0 and x < b as 0 < x < b."""
    above = {c.args[0]: c for c in conditions if c.op == "<"}
    paired = {
        c: above[c.args[0]] for c in conditions if c.op == ">" and c.args[1] is ZERO and c.args[0] in above
    }
    return [
        all_of(ZERO < c.args[0], paired[c]) if c in paired else c
        for c in conditions
        if c not in paired.values()
    ]


def _starts_with(told: list[Any], words: Inline) -> bool:
    content = told[0].content if isinstance(told[0], Paragraph) else None
    while isinstance(content, list) and content is not words and content:
        content = content[0]
    return content is words
