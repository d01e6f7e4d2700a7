"""The values of a parameter for which properties hold, described."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ..analysis.parameters.families import FamilyReport, ParameterSets
from ..analysis.parameters.intervals import LARGE, Interval, Region
from ..analysis.parameters.sets import ParameterSet
from ..analysis.parameters.witnesses import Witness
from ..calculation.simplify import simplified
from ..engine.results import Result
from ..kernel.terms import Term, substitute
from ..library.axioms import NAMED
from ..logic.statements import called
from .document import (
    Block,
    Display,
    Fold,
    Heading,
    Inline,
    Math,
    Paragraph,
    Proposition,
    Styled,
    Symbol,
    Table,
    described,
    listed,
    separated,
)
from .evidence import evidence, stated
from .phrases import label, reading, tables_meant
from .statements import coordinates, measure_name, printer_of, relation
from .terminal import plain

_BELOW = {False: relation("<"), True: relation("<=")}
_ABOVE = {False: relation(">"), True: relation(">=")}


def _interval(x: Term, part: Interval) -> Inline:
    if part.low is None:
        return ["every ", Math(x)] if part.high is None else Math(x, _BELOW[part.high_closed], part.high)
    if part.high is None:
        return Math(x, _ABOVE[part.low_closed], part.low)
    if part.is_point:
        return Math(x, " = ", part.low)
    return Math(part.low, _BELOW[part.low_closed], x, _BELOW[part.high_closed], part.high)


def _region(found: ParameterSet, region: Region) -> Inline:
    return listed((_interval(found.variable, part) for part in region), "or")


def outline(found: ParameterSet) -> Inline:
    """Where a property holds, in a line."""
    caveat = " (rests on z3)" * ("z3" in found.rests_on)
    if found.exact and sum(map(bool, (found.holds, found.fails, found.vacuous))) == 1:
        if found.vacuous:
            return f"no instance anywhere in the range{caveat}"
        return f"holds on the whole range{caveat}" if found.holds else "fails on the whole range"
    if found.exact and not found.vacuous:
        return ["holds just for ", _region(found, found.holds), caveat]
    regions = (
        ("holds", found.holds, caveat),
        ("fails", found.fails, ""),
        ("no instance", found.vacuous, ""),
        ("unknown", found.unknown, ""),
    )
    parts: list[Inline] = [
        [f"{word} for ", _region(found, region), more] for word, region, more in regions if region
    ]
    return separated(parts, "; ")


def _witness(found: ParameterSet, witness: Witness) -> list[Block]:
    claim, notation = witness.claim, found.whole.notation
    printer, calls = printer_of(claim, notation), witness.calls
    names = {LARGE: Symbol(*[printer.free_letter("jJ")] * 2)}

    def there(term: Term) -> Term:
        return simplified(substitute(term, witness.values))

    def table(terms: tuple[Term, ...]) -> Math:
        return Math("(", *separated(map(there, coordinates(terms)), ", "), ")", names=names)

    def value(call: Term) -> Math:
        exact = there(calls[call])
        named = Math(measure_name(called(call)), table(call.args))
        return Math(named, " = ", exact, names=names) if exact.order[0] < 80 else named

    conclusion = claim.statement.conclusion
    gaps = [(side, there(substitute(side, calls))) for side in conclusion.args if conclusion.op == "same"]
    sides = [
        Math(printer.math(side), " = ", x, names=names)
        for side, x in gaps
        if not called(side) and x.order[0] < 80
    ]
    space = claim.statement.space
    taken = [table(point) for point in space.tables.values()]
    if space.kind == "sets":
        taken = [Math(printer.math(v), " = ", there(v), names=names) for v in space.counts]
    elif space.kind == "tables" and space.names[1:]:
        taken = [Math(name, " = ", x) for name, x in zip(space.names, taken, strict=True)]
    taken += [Math(printer.math(v), " = ", there(v), names=names) for v in space.scales]
    large: Inline = (
        [", once the whole number ", Math(LARGE, names=names), " is large enough"] if witness.grows else ""
    )
    shown = list({x.spelt("text"): x for x in (*map(value, calls), *sides)}.values())
    return [
        Proposition(stated(found.whole, claim, None), "False claim"),
        Paragraph(
            [Styled("emphasis", "Counterexample."), " Take ", listed(taken), ". Then" if shown else ","]
        ),
        *([Display(shown, ",")] if shown else []),
        Paragraph(["so it fails for ", _region(found, witness.region), large, "."]),
    ]


def _evidence(found: ParameterSet) -> list[Block]:
    blocks: list[Block] = []
    for part, result in found.proofs:
        blocks += [Paragraph(["For ", _region(found, (part,)), ":"])] if part.is_point else []
        blocks += evidence(result)
    return blocks + [block for witness in found.witnesses for block in _witness(found, witness)]


def _section(found: ParameterSet) -> list[Block]:
    return [Heading([label(found.whole), ": ", outline(found)], 2), *_evidence(found)]


def _basis(sets: Sequence[ParameterSet]) -> list[Inline]:
    words = (
        "The values that fail rest on solving each counterexample exactly, outside the kernel, which"
        " confirms one value from each interval."
    )
    return [words] * any("solving" in found.rests_on for found in sets)


def summary(sets: Sequence[ParameterSet], *notes: Inline) -> Table:
    rows: list[list[Inline]] = [[label(found.whole), outline(found)] for found in sets]
    return Table([], rows, "lp", [partial(_section, found) for found in sets], [*notes, *_basis(sets)])


def of_a_statement(found: ParameterSet) -> list[Block]:
    """What the values of its parameter add to the verdict on a statement."""
    if found or not (found.holds or found.fails or found.vacuous):
        return []
    return [
        Paragraph(["As ", Math(found.variable), " varies: ", outline(found), "."]),
        *map(Paragraph, _basis([found])),
        Fold("Evidence for these values", partial(_evidence, found)),
    ]


def _over(results: Sequence[Result]) -> Inline:
    meant = tables_meant(results[0].measure, results[0].over, results[0].condition, results)
    return ["Over ", meant, "."]


def _in_part(result: FamilyReport) -> list[ParameterSet]:
    return [found for found in result.sets if found.holds or found.vacuous or found.unknown]


def _after_report(result: FamilyReport) -> list[Block]:
    partly = _in_part(result)
    blocks = [*described(result.shown)]
    if partly:
        blocks += [
            Paragraph("Refuted for the range as a whole, but not for every value in it:"),
            summary(partly),
        ]
    if len(partly) < len(result.sets):
        blocks.append(
            Paragraph(f"Each {'other ' * bool(partly)}refuted property fails for every value in the range.")
        )
    blocks += [] if _basis(partly) else map(Paragraph, _basis(result.sets))
    return blocks


def as_paper(result: ParameterSets | ParameterSet | FamilyReport) -> list[Block]:
    if not isinstance(result, FamilyReport):
        return describe(result)
    blocks = [*described(result.shown, as_paper=True)]
    if not (partly := _in_part(result)):
        return blocks
    lines: list[Inline] = [[Styled("emphasis", plain(label(x.whole))), " ", outline(x)] for x in partly]
    words: Inline = [
        ["Some properties that fail for the family depend on ", Math(partly[0].variable), ": "],
        separated(lines, "; "),
        ". The others fail for every value." if len(partly) < len(result.sets) else ".",
        " The full version has the proofs.",
    ]
    return [*blocks, Heading("Particular values of the parameter", 2), Paragraph(words)]


def describe(result: ParameterSets | ParameterSet | FamilyReport) -> list[Block]:
    if isinstance(result, FamilyReport):
        return _after_report(result)
    if isinstance(result, ParameterSet):
        is_a_property = result.whole.space.kind != "tables" or result.id in NAMED
        return [summary((result,), *[_over([result.whole])] if is_a_property else [])]
    measure = result.report.measure
    return [
        Heading(f"Parameter values of {measure.name or 'a family'}", 0),
        *reading(measure),
        summary(result.sets, _over(result.report.results)),
    ]
