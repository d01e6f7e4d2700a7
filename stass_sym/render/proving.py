"""A statement, how it was read, and its proof or counterexample."""

from __future__ import annotations

from ..analysis.proving import StatementResult
from ..kernel.terms import TRUE, defined
from .document import Block, Display, Either, Fold, Heading, Inline, Math, Paragraph, Styled, Table
from .evidence import evidence
from .families import of_a_statement
from .phrases import POINTS, condition, noted
from .statements import CELL_ORDER, measure_name
from .verdicts import reason


def describe(result: StatementResult) -> list[Block]:
    names = [Math(measure_name(name), " = ", measure.shown) for name, measure in result.where.items()]
    notes = noted(result.stated.notes)
    has_gaps = any(defined(measure.term) is not TRUE for measure in result.measures)
    scope: list[Inline] = [f"Over {POINTS[result.over]} ", CELL_ORDER, " with at least one case"]
    scope += [] if result.condition is TRUE else [" and ", condition(result, result.condition)]
    scope += [] if result.stated.ranges is TRUE else [", for ", condition(result, result.stated.ranges)]
    scope += [", wherever every value is defined" * has_gaps, "."]
    verdict = Table([], [[Styled(result.verdict, result.verdict), reason(result)]], "lp", notes=[scope])
    reading: list[Block] = [Paragraph("Here"), Display(names, ".")] if names else []
    brief: list[Block] = [Paragraph(Styled("code", result.id)), *reading, *notes, verdict]
    return [
        Heading("A statement", 0),
        Either(brief, lambda: [*reading, *notes, Paragraph(scope)], brief),
        Fold("Proof" if result.verdict == "proved" else "Details", lambda: evidence(result)),
        *([] if result.parameter_set is None else of_a_statement(result.parameter_set)),
    ]
