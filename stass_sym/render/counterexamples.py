"""A counterexample, in one line and worked in full."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from ..kernel.exact import Undecided, compare, sign
from ..kernel.terms import Operand, Term, constant, negation, num, substitute, subterms, var
from ..prover.results import Counterexample
from ..syntax.notations import CELLS
from ..theory.claims import extras
from ..theory.points import decimal
from ..theory.simplify import simplified
from ..theory.tables import D, P, Q, Table, operands
from . import document
from .document import Beside, Block, Display, Inline, Math, Paragraph, Symbol, chain, listed, separated
from .statements import Voice, coordinates, has_branches, voice_of, written_out

ABOUT = Symbol(" ~ ", r" \approx ")
_ORDER = {-1: " < ", 0: " = ", 1: " > "}
SHORT = 7  # characters in a value that one line shows exactly


def _term(value: Operand) -> Term:
    if not isinstance(value, Term):
        return num(value)
    value = simplified(value)
    products = (x for x in subterms(value) if x.op == "mul")
    return substitute(value, {x: num(c) for x in products if (c := constant(x)) is not None})


def _rounded(values: Sequence[Operand], digits: int) -> list[Symbol]:
    """With as many digits as it takes to tell the unequal ones apart."""

    def differ(a: Operand, b: Operand) -> bool:
        with suppress(Undecided):
            return bool(compare(a, b))
        return False

    near = [decimal(value, digits) for value in values]
    pairs = [(i, j) for i in range(len(values)) for j in range(i) if near[i] == near[j]]
    if digits < 60 and any(differ(values[i], values[j]) for i, j in pairs):
        return _rounded(values, digits + 3)
    texts = [f"{x:g}".replace("e+", "e") for x in near]
    return [Symbol(x, x.replace("e", r" \cdot 10^{") + "}" * ("e" in x)) for x in texts]


def _brief(values: Sequence[Operand]) -> list[Math]:
    exact = [None if isinstance(x, Term) or len(str(x)) > SHORT else Math(str(x)) for x in values]
    if all(exact):
        return [x for x in exact if x]
    rounded = _rounded(values, 3)
    return [x or Math(near) for x, near in zip(exact, rounded, strict=True)]


def _numbers(found: Counterexample, table: Sequence[Term], comma: str = ",") -> Math:
    values = (found.value(x) for x in coordinates(table, found.notation))
    return Math("(", *separated((_term(x) if isinstance(x, Term) else str(x) for x in values), comma), ")")


def in_brief(found: Counterexample) -> Inline:
    """The tables and the values, in a line."""
    statement = found.claim.statement
    conclusion, calls = statement.conclusion, statement.calls
    voice, settings = voice_of(found.claim, found.notation), found.claim.parameters
    pairs = [operands(side) for side in conclusion.args] if conclusion.op == "same" else []
    sides = [x for pair in pairs if pair for x in pair]
    if len(sides) == 4 and len(calls) == 4 and len(statement.points) == 2:
        values = [found.value(x) for x in sides]
        a, b, c, d = _brief(values)
        before, after = (_ORDER[compare(*values[i : i + 2])] for i in (0, 2))
        then = " becomes " if voice.transformed is not None else " but "
        words: list[Inline] = [_numbers(found, P), " vs ", _numbers(found, Q), ": "]
        words += [Math(a, before, b), then, Math(c, after, d)]
        settings += extras(statement)
    else:
        values = [found.value(call) for call in calls]
        shown = _brief(values)
        tables = [Math(call.op, _numbers(found, call.args)) for call in calls]
        if len(calls) == 2 and shown[0].spelt("text") == shown[1].spelt("text"):
            words = [Math(tables[0], " = ", tables[1], " = ", shown[0])]
        else:
            words = separated((Math(a, " = ", b) for a, b in zip(tables, shown, strict=True)), ", ")
        if conclusion.op == "same" and conclusion.args[1] is D:
            words += [" but ", Math(D, _ORDER[sign(found.value(D))], "0", notation=found.notation)]
    for v in settings:
        words += [", ", voice.math(v, "=", found.assignment[v])]
    return words


def _grid(found: Counterexample, voice: Voice, table: Table, title: Math) -> document.Table:
    cells = {name: found.value(cell) for name, cell in table.cells.items()}
    tp, fp, fn, tn = (voice.math(var(name), " = ", _term(cells[name])) for name in CELLS)
    return document.Table([], [[tp, fp], [fn, tn]], "ll", notes=[title])


def _value(found: Counterexample, voice: Voice, call: Term, near: Symbol) -> Math:
    """f at a table: the numbers put in, the exact value, and its size."""
    formula, value = found.claim.formula(call), found.value(call)
    links: list[Term] = []
    table = Table(*(_term(found.value(x)) for x in call.args))
    if not has_branches(formula) and formula.order[0] < 40 and not found.parameters:
        links.append(written_out(formula, table, voice.notation))
    if (exact := _term(value)).order[0] < 80 and len(str(value)) < (60 if exact.op == "num" else 2000):
        links.append(exact)
    name = Math(call.op, _numbers(found, call.args, ", "))
    is_shown = exact.op == "num" and exact in links
    is_simple = is_shown and (len(str(value)) <= SHORT or Fraction(str(value)) == Fraction(near.text))
    return Math(chain(name, *map(voice.math, links)), *([] if is_simple else [ABOUT, near]))


def worked(found: Counterexample) -> list[Block]:
    """The tables, the measure's values on them, and how the statement fails."""
    voice, statement = voice_of(found.claim, found.notation), found.claim.statement
    others = (*extras(statement), *found.claim.parameters)
    settings = [voice.math(v, " = ", found.assignment[v]) for v in others]
    tables = {tuple(map(found.value, table)): table for table in statement.tables}
    grids = [_grid(found, voice, table, _numbers(found, table, ", ")) for table in tables.values()]
    points = [Math(voice.table(x), " = ", _point(found, voice, x)) for x in statement.points]
    if len(points) > 1 and voice.notation == "naish":
        points = [voice.math(x, " = ", found.value(x)) for x in (P.M, P.N)] + points
    near = _rounded([found.value(call) for call in statement.calls], 4)
    values = [_value(found, voice, call, x) for call, x in zip(statement.calls, near, strict=True)]
    distinct = list({value.spelt("text"): value for value in values}.values())
    return [
        Paragraph(["Take ", listed(points + settings), "."]),
        Beside(grids),
        Paragraph("Then"),
        Display(distinct, ","),
        Paragraph(["so ", _failure(found, voice), ", against the claim."]),
    ]


def _point(found: Counterexample, voice: Voice, table: Table) -> Math:
    if voice.notation == "naish" and len(voice.statement.points) > 1:
        return Math(f"({found.value(table.m)}, {found.value(table.n)})")
    return _numbers(found, table, ", ")


def _failure(found: Counterexample, voice: Voice) -> Inline:
    conclusion = found.claim.statement.conclusion
    if conclusion.op == "same":
        sides = []
        for side in conclusion.args:
            a, b = operands(side) or (side, num(0))
            a, b = (side, num(0)) if side is D else (a, b)
            sides.append(voice.math(a, _ORDER[sign(found.value(side))], b))
        return [sides[0], " but ", sides[1]]
    if conclusion.op in ("<", "<=", ">", ">="):
        a, b = conclusion.args
        return voice.math(a, _ORDER[compare(found.value(a), found.value(b))], b)
    return voice.condition(negation(conclusion))
