"""The core properties on one screen: in groups, in plain words, and each folded into one that settles it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from string import Formatter

from ..analysis.report import Report
from ..engine.results import Result
from ..kernel.terms import var
from ..library.implications import implies
from ..library.properties import CORE
from .document import Block, Either, Inline, Paragraph, Styled, Table, run_on
from .evidence import Told, section
from .phrases import caveats, failure, unsettled
from .statements import StatementPrinter
from .terminal import plain

# Most telling first. The letters in braces are the scales that a counterexample gives values for.
GROUPS = {
    "Order": {
        "monotone": "turning an fn into a tp raises f; a tn into an fp lowers it",
        "weakly-monotone": "the same, with ties allowed",
        "increasing-in-m": "turning an fn into a tp raises f",
        "decreasing-in-n": "turning a tn into an fp lowers f",
        "support-monotone": "at equal tp + fp, more tp scores higher",
        "confirmation": "f has the sign of tp*tn - fp*fn",
        "correlation-consistent": "a higher sign of correlation scores higher",
        "cover-monotone": "at equal precision, more tp + fp scores higher",
        "discriminant-biased": "if FPR and FNR swap, more tp scores higher",
    },
    "Scaling": {
        "absolute-uniform-scalable": "scaling all cells by {s} keeps the value",
        "uniform-scalable": "scaling all cells by {s} keeps the ranking",
        "absolute-general-scalable": "scaling classes by {s}, {t} keeps the value",
        "general-scalable": "scaling the classes by {s} and {t} keeps the ranking",
        "absolute-null-invariant": "adding {k} to tn keeps the value",
        "null-invariant": "adding {k} to tn keeps the ranking",
        "absolute-shift-invariant": "adding {k} to fp keeps the value",
        "shift-invariant": "adding {k} to fp keeps the ranking",
    },
    "Symmetry": {
        "commutative": "swapping fp and fn keeps the value",
        "inversion-invariant": "swapping tp/tn and fp/fn keeps the value",
        "inversion-symmetric": "swapping tp/tn and fp/fn keeps the ranking",
        "error-symmetric": "swapping FPR and FNR keeps the ranking",
        "absolute-rotation-antisymmetric": "flipping the predictions negates f",
        "rotation-antisymmetric": "flipping the predictions reverses the ranking",
        "absolute-nm-antisymmetric": "flipping the true classes negates f",
        "nm-antisymmetric": "flipping the true classes reverses the ranking",
        "correlation-antisymmetric": "swapping TPR and FPR reverses the ranking",
    },
}
_LEGENDS = {
    "Order": ": a table is (tp, fp, fn, tn), and decimals are rounded",
    "Scaling": ': "A vs B" gives f on two tables, before and after the change',
}


def is_of_the_core(report: Report) -> bool:
    return [r.definition for r in report] == list(CORE.values()) and not any(r.negated for r in report)


def _settles(lead: Result, other: Result) -> bool:
    """Whether one's line can stand for the other's. Both verdicts were reached, and they agree."""
    if lead.verdict != other.verdict or lead.verdict == "unknown":
        return False
    if lead.verdict == "proved":
        is_as_strong = caveats(other) in ("", caveats(lead)) and not (lead.vacuous or other.vacuous)
        return is_as_strong and implies(lead.id, other.id)
    is_a_part = set(other.definition.statements) < set(lead.definition.statements)
    return is_a_part or (implies(other.id, lead.id) and other.id != "monotone")  # which readers look for


def folded(results: Sequence[Result]) -> list[tuple[Result, list[Result]]]:
    """Each result that keeps its line, with those that it stands for."""
    leads = [r for r in results if not any(_settles(other, r) for other in results)]
    within = {r.id: next((lead for lead in leads if _settles(lead, r)), None) for r in results}
    kept = (r for r in results if within[r.id] is None)
    return [(lead, [r for r in results if within[r.id] is lead]) for lead in kept]


def _in_words(result: Result, template: str) -> Inline:
    printer = StatementPrinter(result.definition.statements[0], "confusion", result.parameters)
    parts = Formatter().parse(template)
    return [[text, printer.math(var(scale)) if scale else ""] for text, scale, _, _ in parts]


def _detail(result: Result) -> Inline:
    """What goes on a line of its own, under the property."""
    if result.verdict == "refuted":
        # Near misses are slow to find. Beside a convincing counterexample, only monotonicity's earn a place.
        terse = not (result.id == "monotone" or implies("monotone", result.id))
        return failure(result, in_cells=True, terse=terse)
    return unsettled(result) if result.verdict == "unknown" else ""


def _rows(leads: Sequence[Result], meanings: dict[str, str]) -> Iterator[list[Inline]]:
    """Neighbours that have the same counterexample share it."""
    for _, run in groupby(zip(leads, map(_detail, leads), strict=True), key=lambda line: plain(line[1])):
        lines = list(run)
        for lead, detail in lines:
            words: list[Inline] = [Styled("strong", lead.id), ": ", _in_words(lead, meanings[lead.id])]
            if lead.verdict == "proved":
                words.append(" (vacuous: it has no instance)" if lead.vacuous else caveats(lead))
            shared = {1: "", 2: "both: "}.get(len(lines), f"all {len(lines)}: ")
            below: Inline = ["\n", shared, detail] if detail and lead is lines[-1][0] else ""
            yield [Styled(lead.verdict, lead.verdict), [words, ".", below]]


def _evidence(lead: Result, others: Sequence[Result], told: Told) -> list[Block]:
    """A notebook drops the headings under a line, so those of the folded properties become text."""
    blocks = section(lead, told)
    for result in others:
        title = Paragraph(Styled("strong", f"{result.id}: {result.verdict}."))
        heading, *body = section(result, told)
        blocks += [Either([heading], list, [title]), *body]
    return blocks


def groups(report: Report) -> list[Block]:
    """A table for each group, and then the properties that were folded into others."""
    told: Told = {}
    blocks: list[Block] = []
    rest: list[Result] = []
    for group, meanings in GROUPS.items():
        lines = folded([report[id] for id in meanings])
        rows = list(_rows([lead for lead, _ in lines], meanings))
        details = [partial(_evidence, *line, told) for line in lines]
        blocks.append(
            Table((), rows, "lp", details, caption=[Styled("strong", group), _LEGENDS.get(group, "")])
        )
        rest += [result for _, others in lines for result in others]
    ids = {verdict: [r.id for r in rest if r.verdict == verdict] for verdict in ("proved", "refuted")}
    also = (Paragraph([f"Also {verdict}: ", ", ".join(own), "."]) for verdict, own in ids.items() if own)
    return [*blocks, *run_on(also)]
