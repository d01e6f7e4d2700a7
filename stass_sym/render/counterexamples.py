"""A counterexample, in one line and worked in full."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from ..calculation.simplify import simplified
from ..engine.near_misses import in_cells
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
ORDER = {-1: " < ", 0: " = ", 1: " > "}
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


def briefly(values: Sequence[Operand]) -> list[Math]:
    """Exactly if all are short, and else rounded."""
    exact = [None if isinstance(x, Term) or len(str(x)) > SHORT else Math(str(x)) for x in values]
    if all(exact):
        return [x for x in exact if x]
    rounded = _rounded(values, 3)
    # A fraction is hard to compare with a decimal.
    whole = (x if x and "/" not in x.spelt("text") else None for x in exact)
    return [x or Math(near) for x, near in zip(whole, rounded, strict=True)]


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
    shown = briefly([found.value(call) for call in calls])
    return separated((printer.math(call, " = ", x) for call, x in zip(calls, shown, strict=True)), ", ")


def _two_orders(found: Instance, sides: Sequence[Term], is_mapped: bool) -> list[Inline]:
    """How two tables compare, twice. Where a claim negates both values, they are shown as they are."""
    is_negated = all(side.op == "neg" for side in sides[2:])
    values = [found.value(x) for x in (*sides[:2], *(x.args[0] if is_negated else x for x in sides[2:]))]
    a, b, c, d = briefly(values)
    before, after = (ORDER[compare(*values[i : i + 2])] for i in (0, 2))
    words = (" stays ", " becomes ") if is_mapped else (" and ", " but ")
    return [Math(a, before, b), words[before != after], Math(c, after, d)]


def _at_tables(found: Instance, negated: bool) -> list[Inline]:
    """The measure at each table, and what is wrong with that."""
    conclusion, calls = found.claim.statement.conclusion, found.claim.statement.calls
    values = [found.value(call) for call in calls]
    shown = briefly(values)
    tables = [Math("-" * negated, measure_name(called(call)), _numbers(found, call.args)) for call in calls]
    equations = [Math(a, " = ", b) for a, b in zip(tables, shown, strict=True)]
    words: list[Inline] = separated(equations, ", ")
    if len(calls) == 2 and conclusion.op == "==" and conclusion.args == (calls[0], -calls[1]):
        is_fixed = tables[0].spelt("text") == tables[1].spelt("text")
        own: list[Inline] = [equations[0], ", not 0, and the table is its own image"]
        words = own if is_fixed else [*words, ", not ", briefly([-values[0], *values])[0]]
    elif len(calls) == 2 and shown[0].spelt("text") == shown[1].spelt("text"):
        words = [Math(tables[0], " = ", tables[1], " = ", shown[0])]
    elif len(calls) == 2 and conclusion.op != "==" and found.claim.statement.has_two_points:
        with suppress(Undecided):
            words = [
                equations[0],
                " ",
                Math(ORDER[compare(*values)].strip()),
                " ",
                Math(shown[1], " = ", tables[1]),
            ]
    if conclusion.op == "same" and conclusion.args[1] is D:
        cross = D if found.notation == "naish" else in_cells(D)
        words += [" but ", Math(cross, ORDER[sign(found.value(D))], "0", notation=found.notation)]
    return words


def in_brief(found: Instance, negated: bool = False) -> Inline:
    """The tables and the values, in a line. With `negated`, the claim's f is the negation of the reader's."""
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
        words = [_numbers(found, P), " vs ", _numbers(found, Q), ": "]
        words += _two_orders(found, sides, printer.transformed is not None)
        settings += statement.space.scales
    else:
        words, negated = _at_tables(found, negated), False
    for v in settings:
        words += [", ", printer.math(v, "=", found.assignment[v])]
    return [["with ", Math("-f"), " for ", Math("f"), ", "] if negated else "", *words]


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
            sides.append(printer.math(a, ORDER[sign(found.value(side))], b))
        return [sides[0], " but ", sides[1]]
    if conclusion.op in ("<", "<=", ">", ">="):
        a, b = conclusion.args
        return printer.math(a, ORDER[compare(found.value(a), found.value(b))], b)
    return printer.condition(negation(conclusion))
