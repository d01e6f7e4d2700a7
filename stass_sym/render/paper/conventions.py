"""The paragraphs that open a paper's section: its notation, its gaps, and what all its statements share."""

from __future__ import annotations

import re

from ...analysis.gaps import undefined_where
from ...analysis.report import Report
from ...kernel.terms import subterms, var
from ...logic.faces import KINDS
from ...logic.tables import D, P, Q
from ..document import Inline, Math, Styled, listed, separated
from ..phrases import POINTS, legend, printer_for, tables_meant
from ..statements import printer_of


def notation(report: Report) -> Inline:
    printer = printer_for(report.measure)
    if report.measure.notation != "naish":
        return legend(report.measure)
    M, N, m, n = map(printer.math, P)
    return [
        [
            "A table is written ",
            printer.spelt_out(P),
            ": it has ",
            M,
            " positive and ",
            N,
            " negative cases, ",
        ],
        ["of which ", m, " and ", n, " are predicted positive. Its cells are the true and false positives "],
        [
            Math(var("tp"), " = ", m),
            " and ",
            Math(var("fp"), " = ", n),
            ", and the false and true negatives ",
        ],
        [listed(Math(var(x), " = ", printer.math(P.cells[x])) for x in ("fn", "tn")), "."],
    ]


def gaps(report: Report) -> Inline:
    measure = report.measure
    is_a_list = measure.term.op == "if" and any(branch.op == "if" for branch in measure.term.args)
    first = "The first case that applies counts. " * is_a_list
    if (where := undefined_where(measure, report.over, KINDS)) is None:
        return [first, f"The measure is defined on all {POINTS[report.over]}."]
    return [first, "The measure is undefined where ", printer_for(measure).condition(where), "."]


def _glossary(report: Report) -> Inline:
    """The words of the trade that the properties are put in."""
    printer = printer_for(report.measure)
    meanings: dict[str, tuple[str, Inline]] = {
        "base set": ("base set| sets", " is that of the positive cases"),
        "attribute": ("attribute| sets", " marks the set that is predicted positive"),
        "column": ("column", " is one true class"),
        "cover": ("cover", [" is ", printer.math(P.m + P.n)]),
        "correlation": ("correlation", [" has the sign of ", printer.math(D)]),
    }
    said = " ".join(result.definition.words for result in report)
    used = [
        ["a " if word == "column" else "the ", Styled("emphasis", word), meaning]
        for word, (pattern, meaning) in meanings.items()
        if re.search(pattern, said)
    ]
    if report.measure.notation != "naish" and any(re.search(r"-[mn]$|nm-", r.id) for r in report):
        used.append(["m and n stand for ", printer.math(P.m), " and ", printer.math(P.n)])
    return [" In their names and summaries, ", separated(used, "; "), "."] if used else ""


def conventions(report: Report) -> Inline:
    measure, printer = report.measure, printer_for(report.measure)
    meant = tables_meant(measure, report.over, report.condition, report, cells=False)
    integers = ", those of integers," * (report.over == "whole")
    words: list[Inline] = ["The properties speak of ", meant[0], integers, *meant[1:]]
    words += [", wherever every value that they mention is defined.", _glossary(report)]
    statements = [one for result in report for one in result.definition.statements]
    images = (x for one in statements for table in one.tables for x in table)
    if report.over == "whole" and any(t.op == "div" for t in subterms(*images)):
        words.append(" The image of a table under a map need not be whole.")
    words.append(" A proposition holds for real entries too, unless it asks for integers.")
    if pair := next((v.claim for r in report for v in r.verdicts if v.claim.statement.has_two_points), None):
        own = printer_of(pair, measure.notation)
        points = [own.table(x) for x in (P, Q)]
        if measure.notation != "naish":
            points = [Math(name, " = ", own.spelt_out(x)) for name, x in zip(points, (P, Q), strict=True)]
        words += [
            " Two points ",
            listed(points),
            " are tables with the same ",
            listed(map(printer.math, P[:2])),
        ]
        words.append(", and a counterexample gives them in that order.")
    if scales := list(map(printer.math, dict.fromkeys(v for one in statements for v in one.space.scales))):
        scales.sort(key=lambda x: "stk".find(x.spelt("text")[0]))
        words += [" The numbers ", listed(scales), " are"] if scales[1:] else [" The number ", *scales, " is"]
        words.append(" positive.")
    return words
