"""The comparison of two measures, described."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..analysis.likeness.across import Across
from ..analysis.likeness.comparison import SAME_RANKING, Comparison, Conversion, Gap
from ..analysis.likeness.maps import X
from ..kernel.exact import Evaluation
from ..kernel.terms import Rational, Term, num, substitute
from ..prover.results import Instance, Result
from ..theory.points import decimal
from ..theory.simplify import simplified
from ..theory.tables import P
from .counterexamples import ABOUT, in_brief
from .document import Block, Fold, Heading, Inline, Math, Paragraph, Styled, Symbol, Table, listed, separated
from .evidence import evidence
from .phrases import POINTS, condition, reading
from .statements import CELL_ORDER, coordinates
from .verdicts import reason

F, G = Math("f"), Math("g")
_VERDICTS: dict[str, Inline] = {
    "identical": [F, " and ", G, " have the same value"],
    "same-ranking": [F, " and ", G, " rank every domain with both classes alike"],
    "reversed-ranking": [F, " and ", G, " rank every domain with both classes in opposite orders"],
}
_BRIEF = 12  # characters in an exact value


def conversion(found: Conversion, notation: str) -> Math:
    """g = φ(f), or f = φ(g)."""
    source, image = "fg"[found.source], "gf"[found.source]
    return Math(image, " = ", found.phi, notation=notation, names={X: Symbol(source, source)})


def table(values: tuple, notation: str) -> Math:
    """M, N, m, n as the notation names a table."""
    parts = (str(Evaluation({}).value(x)) for x in coordinates(map(num, values)))
    return Math(f"({','.join(parts)})")


def _value(term: Term) -> Math:
    exact = Math(" = ", simplified(term))
    if len(exact.spelt("text")) <= _BRIEF:
        return exact
    near = decimal(Evaluation({}).value(term), 12)  # type: ignore[arg-type]
    return Math(ABOUT, f"{near.normalize():f}" if near.is_finite() else str(near))


def _with(setting: Sequence[tuple[Term, Rational]]) -> Inline:
    return [", with ", listed(Math(v, " = ", x) for v, x in setting)] if setting else ""


def _across(comparison: Comparison, found: Across) -> Inline:
    if found.tables is None:
        return [
            "The same is proved of tables from different domains."
            if found.proof
            else "Whether that holds of tables from different domains too is unknown."
        ]
    setting = {v: num(x) for v, x in found.setting}
    words: list[Inline] = ["That fails across domains: "]
    for letter, measure in zip("fg", comparison.measures, strict=True):
        for values, after in zip(found.tables, (" and ", ", but " if letter == "f" else ""), strict=True):
            there = substitute(measure.term, dict(zip(P, map(num, values), strict=True)) | setting)
            words += [Math(letter, table(values, comparison.measures[0].notation), _value(there)), after]
    return [words, _with(found.setting), "."]


def _example(found: Instance) -> Inline:
    place = table(tuple(found.assignment[v] for v in P), found.notation)
    return [place, _with([(v, found.assignment[v]) for v in found.claim.parameters])]


def gap(comparison: Comparison, letter: Math, found: Gap) -> Inline:
    where = condition(comparison.measures[0], found.where)
    lead: Inline = ["With both classes, only ", letter, " is defined where ", where]
    if (example := found.result.counterexample) is None:
        return [lead, ", if there is such a table."]
    return [lead, ", as at ", _example(example), "."]


def _one_class(comparison: Comparison) -> Inline:
    """What the relation leaves out."""
    found, parts = comparison.one_class, list[Inline]()
    if (same := found.identical) is not None:
        if same.counterexample:
            parts.append(["they are not identical: ", in_brief(same.counterexample)])
        elif same.verdict == "unknown":
            parts.append("whether their values agree is unknown")
        elif not same.vacuous:
            parts.append("their values agree wherever both are defined")
    for letter, result in zip((F, G), found.covered, strict=True):
        if result.counterexample:
            parts.append(["only ", letter, " is defined at ", _example(result.counterexample)])
        elif result.verdict == "unknown":
            parts.append(["whether there is one where only ", letter, " is defined is unknown"])
    if all(result.verdict == "proved" for result in found.covered):
        parts.append("neither is defined without the other")
    return ["On one-class tables, ", separated(parts, "; "), "."]


def _reason(result: Result) -> Inline:
    """A reversed ranking is a claim about -g, but the values to show are those of g."""
    if (found := result.counterexample) is None or result.id != "reversed-ranking":
        return reason(result)
    return in_brief(replace(found, claim=found.claim._replace(statement=SAME_RANKING.statements[0])))


def _verdict(comparison: Comparison) -> Inline:
    relation = comparison.relation
    lead = Styled(
        "proved" if relation in _VERDICTS else "unknown" if relation == "unknown" else "refuted", relation
    )
    if relation in _VERDICTS:
        through: Inline = (
            [", since ", conversion(comparison.map, comparison.measures[0].notation)]
            if comparison.map
            else ""
        )
        return [
            lead,
            ": ",
            _VERDICTS[relation],
            " on tables with both classes" if relation == "identical" else "",
            " where both are defined" * any(comparison.gaps),
            through,
            ".",
        ]
    if comparison.vacuous:
        return [
            lead,
            ": no domain with both classes has two points at which both are defined,",
            " so there is nothing to agree on.",
        ]
    if relation == "different":
        return [lead, ": they rank neither alike nor in reverse."]
    return [lead, ": no agreement is proved, and not every kind is refuted."]


def _section(result: Result, title: str) -> list[Block]:
    return [Heading(f"{title}: {result.verdict}", 2), *evidence(result)]


def proofs(comparison: Comparison) -> list[Block]:
    """The proof of the relation, after that of the map if there is one."""
    by_map = _section(comparison.map.identity, "map") if comparison.map else []
    return [*by_map, *_section(comparison.results[-1], comparison.relation)]


def remarks(comparison: Comparison) -> list[Block]:
    """What holds across domains, and where only one of the two is defined."""
    across = comparison.across_domains if comparison.relation != "identical" else None
    gaps = [
        gap(comparison, letter, found) for letter, found in zip((F, G), comparison.gaps, strict=True) if found
    ]
    lines = [
        *([_across(comparison, across)] if across else []),
        *(gaps or ["With both classes, they are defined on the same tables."]),
    ]
    return list(map(Paragraph, lines))


def describe(comparison: Comparison) -> list[Block]:
    first, second = comparison.measures
    results = comparison.results
    rows: list[list[Inline]] = [[r.id, Styled(r.verdict, r.verdict), _reason(r)] for r in results]
    has_pair = any(result.counterexample for result in results[1:])
    key: Inline = [" After a pair of tables come the values of ", F, ", then of ", G, "."] if has_pair else ""
    mapped = [Fold("The map", partial(evidence, comparison.map.identity))] if comparison.map else []
    return [
        Heading(f"{first.name or 'f'} against {second.name or 'g'}", 0),
        *reading(first),
        *reading(second, "g"),
        Table([], rows, "llp", [partial(_section, r, r.id) for r in results]),
        Paragraph(_verdict(comparison)),
        *remarks(comparison),
        Paragraph(_one_class(comparison)),
        Paragraph([f"Compared over {POINTS[comparison.over]} ", CELL_ORDER, " with both classes.", key]),
        *mapped,
    ]
