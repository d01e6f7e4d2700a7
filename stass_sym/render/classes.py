"""Results on measures of K classes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..analysis.classes.checking import MatrixReport
from ..analysis.classes.comparing import MatrixComparison, MatrixIdentification
from ..analysis.classes.edges import MatrixEdges
from ..analysis.classes.implementation import MatrixAudit
from ..analysis.classes.results import MatrixResult
from ..analysis.equivalence.implementation import Observation
from ..engine.classes import MatrixInstance
from ..kernel.terms import TRUE, Operand, Term
from ..library.matrix_measure import ORIENTATION, MatrixMeasure
from ..logic.matrices import MatrixClaim
from ..logic.points import decimal
from .classes_proofs import formula, proof, setting
from .document import (
    Beside,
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
    listed,
)
from .measures import exact_text
from .phrases import percent, tallied

_RELATIONS = {
    "identical": "identical",
    "same-ranking": "ranked alike",
    "reversed-ranking": "ranked in reverse",
}
_TEST_SET = "A ranking is of matrices with the same row totals: classifiers on one test set."


def reading(measure: MatrixMeasure, letter: str = "f") -> list[Block]:
    named: list[Block] = [Paragraph([Math(letter), f" is {measure.name}:"])] if measure.name else []
    filler = measure.to_dict()["undefined"]
    notes = [*measure.notes, *([] if filler is None else [f"It is {filler} where this has no value."])]
    return [*named, Display([Math(f"{letter} = ", formula(measure.typed))]), *map(Paragraph, notes)]


def _for(classes: int | str | None) -> Inline:
    return ["for every ", Math("K")] if classes in (None, "all") else ["for ", Math(f"K = {classes}")]


def _assuming(condition: Term) -> Inline:
    return "" if condition is TRUE else [" Every matrix is taken to have ", Math(formula(condition)), "."]


def _number(value: Operand) -> Math:
    if not isinstance(value, Term) and len(exact_text(value)) < 12:
        return Math(value)
    return Math(f"{decimal(value, 12):.6g}" if abs(decimal(value, 1).adjusted()) < 5 else value)


def _rows(rows: Sequence[Sequence[int]]) -> Inline:
    return Styled("code", str(rows).replace(" ", "").replace("],", "], " if rows[4:] else "],"))


def _failure(instance: Any) -> Inline:
    matrices, values = instance.matrices, list(map(_number, instance.values))
    if len(matrices) == 1:
        return [listed(values), " at ", _rows(matrices[0])]
    if len(values) > 2:
        return [_rows(matrices[0]), " and ", _rows(matrices[1])]
    if instance.is_tie:
        return [_rows(matrices[0]), " and ", _rows(matrices[1]), " tie at ", values[0]]
    return [values[0], " at ", _rows(matrices[0]), ", ", values[1], " at ", _rows(matrices[1])]


def reason(result: MatrixResult) -> Inline:
    """One line, which says which K the verdict is about."""
    if result.counterexample is not None:
        tie = result.counterexample.is_tie
        more = (
            [". Reversed: ", _failure(result.convincing)]
            if result.convincing
            else ". No reversal found" * tie
        )
        return [Math(f"K = {result.classes}"), ": ", _failure(result.counterexample), more]
    if result.verdict == "proved":
        empty = "" if result else ": vacuous, as no instance has every value defined"
        return [_for(result.classes), empty if result or result.vacuous else ", but no instance was found"]
    sizes = ", ".join(map(str, result.proved_for))
    tried = "no counterexample found" + ", by the time limit" * ("stopped at the time limit" in result.tried)
    return [["proved for ", Math(f"K = {sizes}"), "; otherwise "] if sizes else "", tried]


def worked(instance: Any) -> list[Block]:
    names = "AB" if instance.matrices[1:] else "C"
    tables = [
        Table(
            [Math(name), *(str(j + 1) for j in range(len(rows)))],
            [[f"true {i}", *map(str, row)] for i, row in enumerate(rows, 1)],
            "l" + "r" * len(rows),
        )
        for name, rows in zip(names, instance.matrices, strict=True)
    ]
    claim = MatrixClaim.of(instance.claim)
    labels: Any = (
        [Math(x) for x in ("f(A)", "f(B)", "g(A)", "g(B)")] if names == "AB" else map(formula, claim.values)
    )
    lines = [
        Math(label, " = " if shown.parts == (value,) else Symbol(" ≈ ", r" \approx "), shown)
        for label, term, value in zip(labels, claim.values, instance.values, strict=False)
        if term.free and (shown := _number(value))
    ]
    return [Beside(tables), *([Display(lines, ".")] if lines else [])]


def evidence(result: MatrixResult) -> list[Block]:
    title: list[Block] = [] if result.stated else [Heading(result.id, 2)]
    said: Inline = [result.definition.words, "."]
    if result.counterexample is not None:
        here = "" if result.stated else f" Here {setting(result.counterexample.claim)}."
        blocks = [
            Paragraph(["False ", _for(result.classes), ": ", said, here]),
            *worked(result.counterexample),
        ]
        if result.convincing:
            blocks += [Paragraph("That is a tie. Here the order is reversed."), *worked(result.convincing)]
        return [*title, *blocks]
    if result.verdict == "proved":
        count = "every number of" if result.classes == "all" else result.classes
        return [*title, Proposition([f"For {count} classes, ", said]), proof(result.verdicts)]
    tried: list[Inline] = [
        ["up to ", str(total), " cases at ", Math(f"K = {size}")] for size, total in result.checked.items()
    ]
    searched: Inline = [" It holds on the matrices searched, of ", listed(tried), "."] if tried else ""
    in_part: Inline = [" It is ", reason(result), "."] if result.proved_for else ""
    return [*title, Paragraph(["It is open whether ", said, in_part, searched])]


def _summary(results: Sequence[Any], *notes: Inline) -> Table:
    rows: list[list[Inline]] = [[r.id, Styled(r.verdict, r.verdict), reason(r)] for r in results]
    return Table([], rows, "llp", [partial(evidence, result) for result in results], notes)


def _gaps(where: str | None) -> str:
    return (
        "It is defined on every matrix with a case." if where is None else f"It is undefined where {where}."
    )


def _report(report: MatrixReport) -> list[Block]:
    tally = tallied([result.verdict for result in report])
    scope = ". A property speaks only of matrices at which each value in it is defined."
    return [
        Heading(f"Properties of {report.measure.name or 'a measure'}", 0),
        *reading(report.measure),
        Paragraph([ORIENTATION, " ", _gaps(report.undefined_where), _assuming(report.condition)]),
        _summary(report.results, [tally, scope]),
    ]


def _statement(result: MatrixResult) -> list[Block]:
    notes = result.stated.notes if result.stated else ()
    return [
        Paragraph([result.id, _assuming(result.condition)]),
        *map(Paragraph, (*notes, ORIENTATION)),
        Paragraph(
            [
                Styled(result.verdict, result.verdict),
                " " if result.verdict == "proved" else ": ",
                reason(result),
            ]
        ),
        Fold("Proof" if result.verdict == "proved" else "Evidence", partial(evidence, result)),
    ]


def _comparison(found: MatrixComparison) -> list[Block]:
    relation = found.relation
    verdict = {"different": "different", "unknown": "neither shown to rank alike nor to differ"} | _RELATIONS
    scope = [", ", _for(found.ask.classes), ", wherever both are defined"] if relation in _RELATIONS else ""
    return [
        Heading("A comparison of two measures", 0),
        *reading(found.f),
        *reading(found.g, "g"),
        Paragraph([ORIENTATION, _assuming(found.ask.condition)]),
        Paragraph(["They are ", Styled("strong", verdict[relation]), scope, "."]),
        _summary(found.results, _TEST_SET),
    ]


def _identification(found: MatrixIdentification) -> list[Block]:
    rows = [[name, _RELATIONS[one.relation]] for name, one in found.matches.items()]
    matches: list[Block] = [
        Paragraph(["Proved ", _for(found.classes), ":"]),
        Table([], rows, "ll", notes=[_TEST_SET]),
    ]
    nearest = listed(f"{name} ({percent(share)})" for name, share in found.nearest.items())
    return [
        *reading(found.measure),
        Paragraph(ORIENTATION),
        *(
            matches
            if rows
            else [Paragraph("No measure on K classes in the catalogue is proved to match it.")]
        ),
        *([Paragraph(["Undecided: ", listed(found.undecided), "."])] if found.undecided else []),
        Paragraph(
            ["Nearest of the others, by the share of sample pairs that they order alike: ", nearest, "."]
        ),
    ]


def _edges(found: MatrixEdges) -> list[Block]:
    titles = {
        "lower": "lower bound",
        "upper": "upper bound",
        "diagonal": "if diagonal",
        "independence": "if independent",
    }
    rows: list[list[Inline]] = []
    for (key, figure), seen in zip(found.figures.items(), (*found.seen, None, None), strict=True):
        if figure is None:
            words = (
                "no one value is proved" if seen is None else f"none is proved; the search reached {seen:.6g}"
            )
            rows.append([titles[key], words])
            continue
        tight = (
            "; not shown to be tight"
            if figure.attained_at is None
            else ["; reached at ", _rows(figure.attained_at)]
        )
        proved: Inline = [Math(formula(figure.value)), ", proved ", _for(figure.result.classes)]
        rows.append([titles[key], [proved, "" if seen is None else tight]])
    example: Inline = (
        [" The smallest such matrix is ", _rows(found.smallest_gap), "."] if found.smallest_gap else ""
    )
    proofs = [partial(evidence, figure.result) if figure else list for figure in found.figures.values()]
    return [
        *reading(found.measure),
        Paragraph([ORIENTATION, " ", _gaps(found.undefined_where), example]),
        Table([], rows, "lp", proofs),
    ]


def _audit(found: MatrixAudit) -> list[Block]:
    def seen(start: str, at: Observation | None) -> list[Block]:
        if at is None:
            return []
        value = "has no value" if at.formula is None else f"is {at.formula:.10g}"
        return [
            Paragraph(
                [start, _rows(at.matrix or []), f": the formula {value}, and the code gives {at.returned}."]
            )
        ]

    given = (
        "true and predicted labels, in which every class occurs" if found.takes_labels else "a NumPy array"
    )
    agree = f"They agree on all {found.tables} matrices tried where both have a value. That is no proof."
    return [
        *reading(found.measure),
        Paragraph([Styled("code", found.name), f" is given {given}. ", ORIENTATION]),
        *(seen("They differ at ", found.counterexample) or [Paragraph(agree)]),
        *seen("Only the formula has a value at ", found.only_formula),
        *seen("Only the code has a value at ", found.only_code),
    ]


def footnote(result: MatrixResult) -> Inline:
    """What a table adds to the verdict."""
    if result.counterexample is not None:
        return "only ties were found" * (result.counterexample.is_tie and not result.convincing)
    return reason(result) if result.proved_for or (result.verdict == "proved" and not result) else ""


def covered(report: MatrixReport) -> Inline:
    assumed: Inline = [" and matrices with ", Math(formula(report.condition))]
    return [_for(report.classes), "" if report.condition is TRUE else assumed]


def describe(result: Any) -> list[Block]:
    writers: dict[type, Any] = {
        MatrixReport: _report,
        MatrixResult: _statement,
        MatrixInstance: worked,
        MatrixComparison: _comparison,
        MatrixIdentification: _identification,
        MatrixEdges: _edges,
        MatrixAudit: _audit,
        MatrixMeasure: lambda measure: [*reading(measure), Paragraph(ORIENTATION)],
    }
    return writers[type(result)](result)
