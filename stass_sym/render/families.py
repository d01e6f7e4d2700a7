"""The values of a parameter for which properties hold, described."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ..analysis.parameters.families import FamilyReport, ParameterSet, ParameterSets, Witness
from ..analysis.parameters.intervals import LARGE, Interval, Region
from ..kernel.terms import Term, substitute
from ..theory.faces import TWO_CLASS
from ..theory.simplify import simplified
from ..theory.statements import called
from .document import (
    Block,
    Display,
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
)
from .evidence import evidence
from .phrases import condition, reading, tables_meant
from .statements import coordinates, voice_of

_BELOW = {False: Symbol(" < ", " < "), True: Symbol(" <= ", r" \le ")}
_ABOVE = {False: Symbol(" > ", " > "), True: Symbol(" >= ", r" \ge ")}


def _interval(x: Term, part: Interval) -> Inline:
    if part.low is None:
        return ["every ", Math(x)] if part.high is None else Math(x, _BELOW[part.high_closed], part.high)
    if part.high is None:
        return Math(x, _ABOVE[part.low_closed], part.low)
    if part.is_point:
        return Math(x, " = ", part.low)
    return Math(part.low, _BELOW[part.low_closed], x, _BELOW[part.high_closed], part.high)


def _region(found: ParameterSet, region: Region) -> Inline:
    return listed((_interval(found.measure.parameters[0], part) for part in region), "or")


def outline(found: ParameterSet) -> Inline:
    """Where a property holds, in a line."""
    caveat = " (rests on z3)" * any(piece.result.checked_by == "z3" for piece in found.proofs)
    if found.exact and sum(map(bool, (found.holds, found.fails, found.vacuous))) == 1:
        if found.vacuous:
            return "no instance anywhere in the range"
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
    return [piece for part in parts for piece in (part, "; ")][:-1]


def _witness(found: ParameterSet, witness: Witness) -> list[Block]:
    claim, notation = witness.claim, found.measure.notation
    voice = voice_of(claim, notation)
    names = {LARGE: Symbol(*[voice.free_letter("jJ")] * 2)}

    def there(term: Term) -> Term:
        return simplified(substitute(term, witness.values))

    def table(terms: tuple[Term, ...]) -> Math:
        parts = [piece for x in coordinates(terms) for piece in (there(x), ", ")][:-1]
        return Math("(", *parts, ")", names=names)

    def value(call: Term) -> Math:
        exact = there(claim.values[call])
        named = Math(called(call), table(call.args))
        return Math(named, " = ", exact, names=names) if exact.order[0] < 80 else named

    conclusion = claim.statement.conclusion
    gaps = [
        (side, there(substitute(side, claim.values))) for side in conclusion.args if conclusion.op == "same"
    ]
    sides = [
        Math(voice.math(side), " = ", x, names=names)
        for side, x in gaps
        if not called(side) and x.order[0] < 80
    ]
    taken = [table(point) for point in claim.statement.points]
    taken += [Math(voice.math(v), " = ", there(v), names=names) for v in claim.statement.space.scales]
    large: Inline = (
        [", once the whole number ", Math(LARGE, names=names), " is large enough"] if witness.grows else ""
    )
    return [
        Proposition(voice.stated(), "False claim"),
        Paragraph([Styled("emphasis", "Counterexample."), " Take ", listed(taken), ". Then"]),
        Display(
            list({x.spelt("text"): x for x in (*map(value, claim.statement.calls), *sides)}.values()), ","
        ),
        Paragraph(["so it fails for ", _region(found, witness.region), large, "."]),
    ]


def _section(found: ParameterSet) -> list[Block]:
    blocks: list[Block] = [Heading([f"{found.id}: ", outline(found)], 2)]
    for part, result in found.proofs:
        blocks += [Paragraph(["For ", _region(found, (part,)), ":"])] if part.is_point else []
        blocks += evidence(result)
    return blocks + [block for witness in found.witnesses for block in _witness(found, witness)]


def summary(sets: Sequence[ParameterSet]) -> Table:
    rows: list[list[Inline]] = [[found.id, outline(found)] for found in sets]
    return Table([], rows, "lp", [partial(_section, found) for found in sets])


def _after_report(result: FamilyReport) -> list[Block]:
    partly = [found for found in result.sets if found.holds or found.vacuous or found.unknown]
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
    return blocks


def describe(result: ParameterSets | ParameterSet | FamilyReport) -> list[Block]:
    if isinstance(result, FamilyReport):
        return _after_report(result)
    if isinstance(result, ParameterSet):
        domains = condition(result.measure, TWO_CLASS.condition)
        return [summary((result,))._replace(notes=[["Over tables with ", domains, "."]])]
    report = result.report
    measure = report.measure
    return [
        Heading(f"Parameter values of {measure.name or 'a family'}", 0),
        *reading(measure),
        summary(result.sets),
        Paragraph(["Over ", tables_meant(measure, report.over, report.condition), "."]),
    ]
