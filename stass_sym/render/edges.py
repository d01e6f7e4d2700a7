"""A measure's gaps, bounds and value at independence, described."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..analysis.ranges.bounds import RATE, Bound, DomainBound, Edges, Independence, checked_by
from ..analysis.ranges.extremes import Extreme, number
from ..analysis.ranges.gap_limits import GapLimit
from ..analysis.ranges.limits import Limit
from ..calculation.simplify import simplified
from ..engine.results import Result
from ..kernel.terms import TRUE, M, N, Term, as_term, constant, m, n, subterms
from ..logic.points import decimal
from ..logic.statements import Statement
from ..logic.tables import D, P, k
from .document import Block, Heading, Inline, Math, Paragraph, Styled, Symbol, Table, listed
from .evidence import evidence
from .phrases import POINTS, condition, on_z3, reading, where_undefined
from .statements import StatementPrinter

_INFINITY = Symbol("infinity", r"\infty")
_ON_A_LIMIT = " (a limit, not checked by the kernel)"
_Row = tuple[Inline, Inline, list[Result | None]]  # the value, what is known of it, and the evidence


def _value(value: Limit) -> Math:
    if isinstance(value, float):
        return Math("-" * (value < 0), _INFINITY)
    term = as_term(value)
    if constant(term) is not None or (exact := number(term)) is None:
        return Math(term, notation="naish")
    return Math(simplified(term), Symbol(" ≈ ", r" \approx "), f"{decimal(exact, 4):f}")


def _tuple(*terms: Term, notation: str = "confusion") -> Math:
    return Math("(", *[part for term in terms for part in (term, ", ")][:-1], ")", notation=notation)


def _where(found: Extreme) -> Inline:
    if found.is_reached:
        return ["at ", _tuple(*found.cells)]
    return ["along ", _tuple(*found.cells), " as ", Math(k), " grows"]


def _bound(report: Edges, bound: Bound) -> _Row:
    best, proofs = bound.best, bound.results
    if best is None or bound.kind == "unknown":
        way = "highest" if bound.side > 0 else "lowest"
        seen: Inline = "" if best is None else [f"the {way} seen is ", _value(best.value), ", ", _where(best)]
        return Styled("unknown", "unknown"), seen, []
    if bound.where is TRUE:
        return _value(best.value), "reached wherever it is defined", proofs
    if bound.where is not None:
        return _value(best.value), ["reached just where ", condition(report.measure, bound.where)], proofs
    words = {
        "reached": "reached, for instance, ",
        "approached": "never reached, but approached ",
        "tight": "not known to be reached, but approached ",
        "unbounded": "unbounded ",
    }
    return (
        _value(best.value),
        [words[bound.kind], _where(best), _ON_A_LIMIT * ("limit" in bound.rests_on)],
        proofs,
    )


def _provided(domains: Term) -> Inline:
    return "" if domains is TRUE else [" if ", StatementPrinter(Statement(TRUE), "naish").condition(domains)]


def _on_a_domain(bound: DomainBound | None, domains: Term) -> _Row:
    if bound is None:
        words = "no point at or beside a corner is proved to serve every domain"
        return [Styled("unknown", "unknown"), _provided(domains)], words, []
    point = Math(_tuple(m, n, notation="naish"), " = ", _tuple(*bound.point, notation="naish"))
    return [_value(bound.value), _provided(domains)], ["reached at ", point], bound.results


def _independence(found: Independence, assumed: Term) -> _Row:
    where: list[Inline] = [" wherever ", Math(simplified(D), " = 0")]
    if found.kind == "unknown":
        return Styled("unknown", "unknown"), "", []
    if found.kind == "undefined" and assumed is not TRUE:
        return ["no table that meets the assumption has a value and ", where[1]], "", found.results
    if found.kind != "varies":
        return ["undefined" if found.value is None else _value(found.value), where], "", found.results
    examples = listed([_value(example.value), " ", _where(example)] for example in found.differing)
    setting = [Math(v, " = ", x) for v, x in found.setting]
    value: Inline = "not constant" if found.value is None else [_value(found.value), _provided(found.where)]
    return value, [["for ", listed(setting), " "] if setting else "", "it is ", examples], found.results


def _gap(report: Edges, gap: GapLimit) -> list[Inline]:
    where = condition(report.measure, gap.where if gap.otherwise is None else gap.otherwise)
    place: Inline = ["where " if gap.otherwise is None else "at other tables where ", where]
    if gap.proviso is not TRUE:
        place = [place, ", if ", condition(report.measure, gap.proviso)]
    if gap.kind == "unknown":
        return ["limit at a gap", [Styled("unknown", "unknown"), " ", place]]
    if gap.value is not None:
        is_formula = isinstance(gap.value, Term) and gap.value.free
        value = condition(report.measure, gap.value) if is_formula else _value(gap.value)  # type: ignore[arg-type]
        return ["limit at a gap", [value, " ", place]]
    if gap.kind == "unreachable":
        return [
            "limit at a gap",
            ["none in general ", place, "; no table near ", _tuple(*gap.at), " has a value"],
        ]
    paths = listed([_value(path.value), " along ", _tuple(*path.cells)] for path in gap.paths)
    example: Inline = ["at ", _tuple(*gap.at), " it tends to ", paths, " as ", Math(k), " grows"]
    return ["limit at a gap", ["none in general ", place, "; ", example]]


def _proofs(title: str, results: list[Result | None]) -> list[Block]:
    """The last result only puts numbers or a point into the formula, which a reader needs no proof of."""
    blocks = [block for result in results[:-1] if result is not None for block in evidence(result)]
    return [Heading(title.capitalize(), 2), *blocks] if blocks else []


def _legend(report: Edges, terms: list[Term]) -> Inline:
    words: list[Inline] = [
        f"Over {POINTS[report.over]} ",
        _tuple(*P.cells.values()),
        "" if report.condition is TRUE else [" with ", condition(report.measure, report.condition)],
        ", one-class tables included.",
    ]
    symbols = set(subterms(*terms))
    names = [Math(_tuple(m, n, notation="naish"), " = ", _tuple(m, n))] if terms else []
    names += [Math(x.value, " = ", x) for x in (M, N) if terms]
    words += [" Here ", listed(names), "."] if names and report.measure.notation != "naish" else []
    real = "real tables" if report.condition is TRUE else "all real tables, whatever is assumed"
    return [
        *words,
        f" Limits at gaps are over {real}, and are not checked by the kernel." * bool(report.gap_limits),
        [" ", Math(RATE), " is the share of the cases that have the attribute."] * (RATE in symbols),
    ]


def describe(report: Edges) -> list[Block]:
    rows = [("lower bound", _bound(report, report.lower)), ("upper bound", _bound(report, report.upper))]
    value = report.independence.value
    terms = [value] if value is not None and (value.free or report.independence.where is not TRUE) else []
    for title, bound in (
        ("least on a domain", report.domain_lower),
        ("greatest on a domain", report.domain_upper),
    ):
        rows.append((title, _on_a_domain(bound, TRUE if bound is None else bound.where)))
        if bound is not None:
            rows += [(title, _on_a_domain(other, where)) for where, other in bound.otherwise]
            terms.append(bound.value)
    rows.append(("at independence", _independence(report.independence, report.condition)))
    lines: list[list[Inline]] = []
    details: list[Callable[[], list[Block]]] = []
    for title, (shown, words, proofs) in rows:
        lines.append([title, [shown, "; " if words else "", words, on_z3(checked_by(*proofs))]])
        details.append(partial(_proofs, title, proofs))
    lines += [_gap(report, gap) for gap in report.gap_limits]
    details += [list] * len(report.gap_limits)
    return [
        Heading(f"Edges and range of {report.measure.name or 'a measure'}", 0),
        *reading(report.measure),
        Paragraph(where_undefined(report.measure, report.over, report.undefined_where)),
        Table([], lines, "lp", details, [_legend(report, terms)]),
    ]
