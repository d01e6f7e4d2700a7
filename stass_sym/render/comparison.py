"""The comparison of two measures, described."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ..analysis.equivalence.comparison import SAME_RANKING, Comparison, Gap
from ..engine.results import Instance, Result
from ..engine.tactics.monotone_maps import X
from ..engine.tactics.rankings import Conversion
from ..kernel.terms import TRUE, Term
from ..logic.tables import P
from .counterexamples import in_brief
from .document import Block, Fold, Heading, Inline, Math, Paragraph, Styled, Symbol, Table, listed, separated
from .evidence import evidence
from .phrases import POINTS, condition, on_z3, reading
from .statements import CELL_ORDER, coordinates, relation
from .verdicts import reason

F, G = Math("f"), Math("g")
_VERDICTS: dict[str, Inline] = {
    "identical": [F, " and ", G, " have the same value"],
    "same-ranking": [F, " and ", G, " rank every domain with both classes alike"],
    "reversed-ranking": [F, " and ", G, " rank every domain with both classes in opposite orders"],
}


def conversion(found: Conversion, notation: str) -> Math:
    """g = φ(f), or f = φ(g)."""
    source, image = "fg"[found.source], "gf"[found.source]
    return Math(image, " = ", found.phi, notation=notation, names={X: Symbol(source, source)})


def assuming(term: Term) -> list[Block]:
    """Said before any verdict, as it binds them all."""
    words: Inline = ["Only tables with ", Math(term, notation="confusion"), " count in what follows."]
    return [] if term is TRUE else [Paragraph(words)]


def _across(found: Result) -> Inline:
    if (example := found.counterexample) is not None:
        return ["That fails across domains: ", in_brief(example), "."]
    if found.verdict == "proved":
        return f"The same is proved of tables from different domains{on_z3(found.checked_by)}."
    return "Whether that holds of tables from different domains too is unknown."


def _example(found: Instance) -> Inline:
    place = Math(f"({','.join(str(found.value(x)) for x in coordinates(P))})")
    setting = [Math(v, " = ", found.assignment[v]) for v in found.claim.parameters]
    return [place, [", with ", listed(setting)] if setting else ""]


def _inequality(result: Result) -> Math:
    low, high = result.id.split(" <= ")
    return Math(low, relation("<="), high)


def _inequalities(comparison: Comparison) -> list[Block]:
    if not (found := comparison.inequalities):
        return []
    where = f"on all {POINTS[comparison.over]} where both are defined, with one class or both"
    folds = (Fold(_inequality(result), partial(evidence, result)) for result in found)
    proved = listed([_inequality(result), on_z3(result.checked_by)] for result in found)
    return [Paragraph(["It is proved that ", proved, f" {where}."]), *folds]


def gap(comparison: Comparison, letter: Math, found: Gap) -> Inline:
    where = condition(comparison.measures[0], found.where)
    lead: Inline = ["With both classes, only ", letter, " is defined where ", where]
    if (example := found.result.counterexample) is None:
        return [lead, ", if there is such a table."]
    return [lead, ", as at ", _example(example), "."]


def _one_class(comparison: Comparison) -> Inline:
    """What the relation leaves out."""
    found, parts = comparison.one_class, list[Inline]()
    if (same := found.get("identical")) is not None:
        if same.counterexample:
            parts.append(["they are not identical: ", in_brief(same.counterexample)])
        elif same.verdict == "unknown":
            parts.append("whether their values agree is unknown")
        elif not same.vacuous:
            parts.append(f"their values agree wherever both are defined{on_z3(same.checked_by)}")
    covered = found["g_defined_where_f_is"], found["f_defined_where_g_is"]
    for letter, result in zip((F, G), covered, strict=True):
        if result.counterexample:
            parts.append(["only ", letter, " is defined at ", _example(result.counterexample)])
        elif result.verdict == "unknown":
            parts.append(["whether there is one where only ", letter, " is defined is unknown"])
    if all(result.verdict == "proved" for result in covered):
        parts.append(f"neither is defined without the other{max(on_z3(r.checked_by) for r in covered)}")
    return ["On one-class tables, ", separated(parts, "; "), "."]


def _reason(result: Result) -> Inline:
    """A reversed ranking is a claim about -g, but the values to show are those of g."""
    if (found := result.counterexample) is None or result.id != "reversed-ranking":
        return reason(result)
    return in_brief(replace(found, claim=found.claim._replace(statement=SAME_RANKING.statements[0])))


def _verdict(comparison: Comparison) -> Inline:
    kind = comparison.relation
    lead = Styled("proved" if kind in _VERDICTS else "unknown" if kind == "unknown" else "refuted", kind)
    if kind in _VERDICTS:
        through: Inline = (
            [", since ", conversion(comparison.map, comparison.measures[0].notation)]
            if comparison.map
            else ""
        )
        return [
            lead,
            ": ",
            _VERDICTS[kind],
            " on tables with both classes" if kind == "identical" else "",
            " where both are defined" * any(comparison.gaps),
            through,
            on_z3(comparison.relations[-1].checked_by),
            ".",
        ]
    if comparison.vacuous:
        return [
            lead,
            ": no domain with both classes has two points at which both are defined,",
            " among those that count," * (comparison.condition is not TRUE),
            " so there is nothing to agree on.",
        ]
    if kind == "different":
        return [lead, ": they rank neither alike nor in reverse."]
    return [lead, ": no agreement is proved, and not every kind is refuted."]


def _section(result: Result, title: str) -> list[Block]:
    return [Heading(f"{title}: {result.verdict}", 2), *evidence(result)]


def proofs(comparison: Comparison) -> list[Block]:
    """The proof of the relation, after that of the map if there is one."""
    by_map = [] if comparison.map_identity is None else _section(comparison.map_identity, "map")
    return [*by_map, *_section(comparison.relations[-1], comparison.relation)]


def remarks(comparison: Comparison) -> list[Block]:
    """What holds across domains, and where only one of the two is defined."""
    across = comparison.across_domains if comparison.relation != "identical" else None
    gaps = [
        gap(comparison, letter, found) for letter, found in zip((F, G), comparison.gaps, strict=True) if found
    ]
    lines = [
        *([] if across is None else [_across(across)]),
        *(gaps or ["With both classes, they are defined on the same tables."]),
    ]
    return list(map(Paragraph, lines))


def describe(comparison: Comparison) -> list[Block]:
    first, second = comparison.measures
    results = comparison.relations
    rows: list[list[Inline]] = [[r.id, Styled(r.verdict, r.verdict), _reason(r)] for r in results]
    identity = comparison.map_identity
    mapped = [] if identity is None else [Fold("The map", partial(evidence, identity))]
    return [
        Heading(f"{first.name or 'f'} against {second.name or 'g'}", 0),
        *reading(first),
        *reading(second, "g"),
        *assuming(comparison.condition),
        Table([], rows, "llp", [partial(_section, r, r.id) for r in results]),
        Paragraph(_verdict(comparison)),
        *remarks(comparison),
        Paragraph(_one_class(comparison)),
        Paragraph([f"Compared over {POINTS[comparison.over]} ", CELL_ORDER, " with both classes."]),
        *_inequalities(comparison),
        *mapped,
    ]
