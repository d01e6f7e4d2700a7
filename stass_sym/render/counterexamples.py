"""A counterexample, in one line and worked in full."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from ..calculation.simplify import simplified
from ..engine.results import Instance
from ..kernel.exact import Undecided, compare, sign
from ..kernel.terms import Operand, Term, constant, negation, num, substitute, subterms, var
from ..logic.baseline import MEAN, arrangements
from ..logic.points import decimal
from ..logic.spaces import REGIONS
from ..logic.statements import called
from ..logic.tables import D, P, Q, Table, operands
from ..syntax.notations import CELLS
from . import document
from .document import Beside, Block, Display, Inline, Math, Paragraph, Symbol, chain, listed, separated
from .statements import StatementPrinter, coordinates, has_branches, measure_name, printer_of, written_out

ABOUT = Symbol(" ~ ", r" \approx ")
_ORDER = {-1: " < ", 0: " = ", 1: " > "}
SHORT = 7  # characters in a value that one line shows exactly
FEW_CASES = 12  # in sets that are written out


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


def _numbers(found: Instance, table: Sequence[Term], comma: str = ",") -> Math:
    values = (found.value(x) for x in coordinates(table))
    return Math("(", *separated((_term(x) if isinstance(x, Term) else str(x) for x in values), comma), ")")


def _sets(found: Instance) -> list[Inline]:
    """Three sets of numbered cases or, if the cases are many or fractional, the count in each region."""
    counts = {region: found.assignment[region] for region in REGIONS if found.assignment[region]}
    if found.size > FEW_CASES or any(count % 1 for count in counts.values()):
        return separated((Math(region, " = ", count) for region, count in counts.items()), ", ")
    cases = [region.value[1:] for region in reversed(counts) for _ in range(int(counts[region]))]
    members = [[str(i) for i, bits in enumerate(cases, 1) if bits[j] == "1"] for j in range(3)]
    braces = Symbol("{", r"\{"), Symbol("}", r"\}")
    sets = (
        Math(x, " = ", braces[0], ", ".join(own), braces[1]) for x, own in zip("xyz", members, strict=True)
    )
    return [*separated(sets, ", "), f" of {len(cases)} case{'s' * (len(cases) > 1)}"]


def _values(found: Instance, printer: StatementPrinter) -> list[Inline]:
    calls = found.claim.statement.calls
    shown = _brief([found.value(call) for call in calls])
    return separated((printer.math(call, " = ", x) for call, x in zip(calls, shown, strict=True)), ", ")


def in_brief(found: Instance) -> Inline:
    """The tables and the values, in a line."""
    statement = found.claim.statement
    conclusion, calls = statement.conclusion, statement.calls
    printer, settings = printer_of(found.claim, found.notation), found.claim.parameters
    pairs = [operands(side) for side in conclusion.args] if conclusion.op == "same" else []
    sides = [x for pair in pairs if pair for x in pair]
    if statement.space.kind == "sets":
        words: list[Inline] = [_sets(found), ": ", _values(found, printer)]
    elif P.M not in statement.space.counts or len({c.args for c in calls}) < len(calls) or not calls:
        named = zip(statement.space.names, statement.points, strict=True)
        tables = [Math(name, " = ", _numbers(found, table)) for name, table in named]
        words = separated(tables, ", ") if tables[1:] else ["at ", _numbers(found, P)]
        words += [": ", _values(found, printer)] if calls else []
    elif len(sides) == 4 and len(calls) == 4 and statement.has_two_points:
        values = [found.value(x) for x in sides]
        a, b, c, d = _brief(values)
        before, after = (_ORDER[compare(*values[i : i + 2])] for i in (0, 2))
        then = " becomes " if printer.transformed is not None else " but "
        words = [_numbers(found, P), " vs ", _numbers(found, Q), ": "]
        words += [Math(a, before, b), then, Math(c, after, d)]
        settings += statement.space.scales
    else:
        values = [found.value(call) for call in calls]
        shown = _brief(values)
        tables = [Math(measure_name(called(call)), _numbers(found, call.args)) for call in calls]
        if len(calls) == 2 and shown[0].spelt("text") == shown[1].spelt("text"):
            words = [Math(tables[0], " = ", tables[1], " = ", shown[0])]
        else:
            words = separated((Math(a, " = ", b) for a, b in zip(tables, shown, strict=True)), ", ")
        if conclusion.op == "same" and conclusion.args[1] is D:
            words += [" but ", Math(D, _ORDER[sign(found.value(D))], "0", notation=found.notation)]
    for v in settings:
        words += [", ", printer.math(v, "=", found.assignment[v])]
    return words


def _grid(found: Instance, printer: StatementPrinter, table: Table, title: Math) -> document.Table:
    cells = {name: found.value(cell) for name, cell in table.cells.items()}
    tp, fp, fn, tn = (printer.math(var(name), " = ", _term(cells[name])) for name in CELLS)
    return document.Table([], [[tp, fp], [fn, tn]], "ll", notes=[title])


def _value(found: Instance, printer: StatementPrinter, call: Term, near: Symbol) -> Math:
    """f at a table: the numbers put in, the exact value, and its size."""
    formula, value = found.claim.formula(call), found.value(call)
    links: list[Term] = []
    table = Table(*(_term(found.value(x)) for x in call.args))
    if called(call) == MEAN:
        chances = list(arrangements(*(x.value for x in table)))
        if len(chances) <= 6:
            terms = (Math(p, " f", _numbers(found, tuple(map(num, at)), ", ")) for at, p in chances)
            return Math(chain(printer.math(call), Math(*separated(terms, " + ")), Math(_term(value))))
    elif not has_branches(formula) and formula.order[0] < 40 and not found.parameters:
        links.append(written_out(formula, table, printer.notation))
    if (exact := _term(value)).order[0] < 80 and len(str(value)) < (60 if exact.op == "num" else 2000):
        links.append(exact)
    name = Math(measure_name(called(call)), _numbers(found, call.args, ", "))
    is_shown = exact.op == "num" and exact in links
    is_simple = is_shown and (len(str(value)) <= SHORT or Fraction(str(value)) == Fraction(near.text))
    return Math(chain(name, *map(printer.math, links)), *([] if is_simple else [ABOUT, near]))


def worked(found: Instance) -> list[Block]:
    """The tables, the measure's values on them, and how the statement fails."""
    printer, statement = printer_of(found.claim, found.notation), found.claim.statement
    others = (*statement.space.scales, *found.claim.parameters)
    settings = [printer.math(v, " = ", found.assignment[v]) for v in others]
    tables = {tuple(map(found.value, table)): table for table in statement.tables}
    grids = [_grid(found, printer, table, _numbers(found, table, ", ")) for table in tables.values()]
    points = [Math(printer.table(x), " = ", _point(found, printer, x)) for x in statement.points]
    if statement.has_two_points and printer.notation == "naish":
        points = [printer.math(x, " = ", found.value(x)) for x in (P.M, P.N)] + points
    taken = [_sets(found)] if statement.space.kind == "sets" else points
    near = _rounded([found.value(call) for call in statement.calls], 4)
    values = [_value(found, printer, call, x) for call, x in zip(statement.calls, near, strict=True)]
    distinct = list({value.spelt("text"): value for value in values}.values())
    then: list[Block] = [Paragraph("Then"), Display(distinct, ",")]
    return [
        Paragraph(["Take ", listed([*taken, *settings]), "."]),
        Beside(grids),
        *(then if distinct else []),
        Paragraph(["so " if distinct else "Then ", _failure(found, printer), ", against the claim."]),
    ]


def _point(found: Instance, printer: StatementPrinter, table: Table) -> Math:
    if printer.notation == "naish":
        domain = "" if printer.statement.has_two_points else f"; {found.M}, {found.N}"
        return Math(f"({found.value(table.m)}, {found.value(table.n)}{domain})")
    return _numbers(found, table, ", ")


def _failure(found: Instance, printer: StatementPrinter) -> Inline:
    conclusion = found.claim.statement.conclusion
    if conclusion.op == "same":
        sides = []
        for side in conclusion.args:
            a, b = operands(side) or (side, num(0))
            a, b = (side, num(0)) if side is D else (a, b)
            sides.append(printer.math(a, _ORDER[sign(found.value(side))], b))
        return [sides[0], " but ", sides[1]]
    if conclusion.op in ("<", "<=", ">", ">="):
        a, b = conclusion.args
        return printer.math(a, _ORDER[compare(found.value(a), found.value(b))], b)
    return printer.condition(negation(conclusion))
