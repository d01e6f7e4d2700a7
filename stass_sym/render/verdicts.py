"""A report: a measure, and a line for each verdict on it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from ..analysis.gaps import undefined_where
from ..analysis.report import Report
from ..engine.results import Instance, Result
from ..kernel.terms import Term, subterms
from ..library.maps import DUALS, MAPS
from ..library.measure import Measure
from ..logic.faces import KINDS, TWO_CLASS
from . import counterexamples, overview
from .derivation.gist import gist
from .document import Block, Either, Fold, Heading, Inline, Math, Paragraph, Styled, Symbol, Table
from .evidence import Told, duals, section
from .phrases import (
    VACUOUS,
    caveats,
    checked_range,
    condition,
    failure,
    label,
    legend,
    near_miss,
    reading,
    tables_meant,
    tallied,
    unsettled,
    where_undefined,
)
from .terminal import plain


def reason(result: Result) -> Inline:
    """One line: the idea of the proof, the counterexample and near miss, or the range that was checked."""
    if result.vacuous:
        return VACUOUS
    if result.verdict == "proved":
        return [gist([o for o in result.verdicts if not o.vacuous], result.notation), caveats(result)]
    return unsettled(result) if result.counterexample is None else failure(result)


def as_a_distance(results: Sequence[Result]) -> list[Block]:
    """Said wherever a property that takes higher as better meets a distance."""
    if not any(r.negated or r.negation is not None for r in results):
        return []
    words: list[Inline] = [
        Math("f"),
        " is a distance: lower is better. Properties that take higher as better suit ",
    ]
    return [Paragraph([*words, Math("-f"), ", and the lines that speak of it say so."])]


def summary(results: Sequence[Result]) -> Table:
    """A line a property, with its evidence as the line's details."""
    told: Told = {}
    rows: list[list[Inline]] = [[label(r), Styled(r.verdict, r.verdict), reason(r)] for r in results]
    sections = [partial(section, result, told) for result in results]
    return Table([], rows, "llp", sections, in_print=partial(_printed_summary, results))


def _printed_summary(results: Sequence[Result], *notes: Inline) -> Table:
    def remark(result: Result) -> Inline:
        if result.verdict == "proved":
            return "vacuous" if result.vacuous else caveats(result).strip(" ()")
        return near_miss(result) if result.verdict == "refuted" else checked_range(result)

    rows: list[list[Inline]] = [[label(r), r.verdict, remark(r)] for r in results]
    return Table(["Property", "Verdict", "Remark"], rows, "llp", notes=notes)


class _Later(Sequence[Block]):
    """Blocks that are worked out only by a writer that shows them."""

    def __init__(self, blocks: Callable[[], list[Block]]) -> None:
        self.blocks = cache(blocks)

    def __getitem__(self, index: Any) -> Any:
        return self.blocks()[index]

    def __len__(self) -> int:
        return len(self.blocks())


def _rounding(table: Table) -> str:
    return " Decimals are rounded." * any(re.search(r"\d\.\d", plain(row[-1])) for row in table.rows)


def _tally(report: Report, cells: bool = True) -> Inline:
    meant = tables_meant(report.measure, report.over, report.condition, report, cells)
    return [tallied([result.verdict for result in report]), ", over ", meant, "."]


def _at_a_glance(report: Report, gaps: Term | None) -> list[Block]:
    from ..analysis.summary import summary as facts
    from .summary import describe as opening

    domain = where_undefined(report.measure, report.over, gaps)
    if len(plain(domain)) > report.text_width:
        domain = where_undefined(report.measure, report.over, gaps, worded=False)
    return [
        *opening(facts(report)),
        Paragraph(domain),
        *as_a_distance([report["monotone"]]),
        *overview.groups(report),
        Paragraph(_tally(report, cells=False)),
        Fold("Every property", lambda: [summary(report.results)._replace(details=())]),
    ]


def _report(report: Report) -> list[Block]:
    measure = report.measure
    images = {c.args for result in report for s in result.definition.statements for c in s.calls}
    names = [name for name in DUALS if MAPS[name].image in images]
    where = _tally(report)
    undefined = undefined_where(measure, report.over, KINDS)
    domain = where_undefined(measure, report.over, undefined)

    def conventions() -> list[Block]:
        words = [legend(measure), " ", domain]
        scope: Inline = [
            " A statement speaks only of tables with ",
            condition(measure, TWO_CLASS.condition),
            " on which every value that it mentions is defined.",
        ]
        counts = " A proposition that does not say whole or integral holds for real entries too."
        if any(part.op == "xlogy" for part in subterms(measure.term)):
            xlogy = Math(Symbol("xlogy(x, y)", r"\operatorname{xlogy}(x, y)"))
            product = Math(Symbol("x log y", r"x \log y"))
            words += [
                " Here ",
                xlogy,
                " is ",
                product,
                ", and a product with a logarithm is 0 where ",
                Math("x = 0"),
                ".",
            ]
        return [Paragraph([*words, scope, counts])]

    def line_by_line(opening: list[Block]) -> list[Block]:
        table, in_print = summary(report.results), partial(_printed_summary, report.results, where)
        notes: list[Inline] = [[where, _rounding(table)]]
        return [*opening, *as_a_distance(report.results), table._replace(notes=notes, in_print=in_print)]

    gaps: list[Block] = [Paragraph(domain)]
    if overview.is_of_the_core(report):
        brief = _Later(partial(_at_a_glance, report, undefined))
        body: list[Block] = [Either(brief, lambda: line_by_line([*conventions(), Heading("Summary")]), brief)]
    else:
        body = line_by_line([Either(gaps, lambda: [*conventions(), Heading("Summary")], gaps)])
    distances: list[Block] = [Paragraph("As a similarity:"), summary(report.distances)]
    return [
        Heading(f"Properties of {measure.name or 'a measure'}", 0),
        *reading(measure),
        *body,
        *(distances if report.distances else []),
        *([Fold("Duals", partial(duals, measure, names))] if names else []),
        Either([], lambda: [Heading("Proofs and counterexamples", 1)], [Fold("Conventions", conventions)]),
    ]


def as_paper(result: Report | Result | Instance | Measure) -> list[Block]:
    from .paper.section import paper

    return paper(result) if isinstance(result, Report) else describe(result)


def describe(result: Report | Result | Instance | Measure) -> list[Block]:
    match result:
        case Report():
            return _report(result)
        case Result():
            meant: Inline = [
                "Over ",
                tables_meant(result.measure, result.over, result.condition, [result]),
                ".",
            ]
            return [
                summary([result])._replace(notes=[meant], in_print=partial(_printed_summary, [result], meant))
            ]
        case Instance():
            return counterexamples.worked(result)
    return [*reading(result), Fold("Duals", partial(duals, result, list(DUALS)))]
