"""The answer to a question about all measures."""

from __future__ import annotations

from collections.abc import Iterable

from ..analysis.possibility.answers import Impossibility, Possibility, Repair, Witness
from ..analysis.possibility.repair import SIZE
from ..logic.statements import Property
from .arguments import NAISH, proof_of
from .document import (
    Block,
    Display,
    Heading,
    Inline,
    Math,
    Paragraph,
    Proof,
    Proposition,
    Styled,
    Table,
    listed,
)
from .phrases import POINTS, percent
from .statements import CELL_ORDER
from .verdicts import summary

_STYLES = {"possible": "proved", "impossible": "refuted", "unknown": "unknown"}


def _names(properties: Iterable[Property]) -> Inline:
    return listed(Styled("code", definition.id) for definition in properties)


def _asked(found: Possibility | Impossibility) -> Inline:
    parts = [[verb, _names(own)] for verb, own in (("has ", found.having), ("lacks ", found.lacking)) if own]
    return [parts[0], ", and ", parts[1]] if parts[1:] else parts[0]


def _scope(over: str) -> Block:
    words: list[Inline] = [
        "A measure here has a value on every real table ",
        CELL_ORDER,
        " with no empty margin.",
    ]
    return Paragraph([*words, f" Its properties are read on such tables only, over {POINTS[over]}."])


def _impossible(result: Possibility, found: Impossibility) -> list[Block]:
    claim: Inline = ["No measure ", _asked(found), "."]
    if found.lacking:
        with_: Inline = ["that has ", _names(found.having), " also "] if found.having else ""
        claim = ["Every measure ", with_, "has ", _names(found.lacking), "."]
    named = (one for one in (*found.having, *found.lacking) if one.id != one.words)
    words: list[list[Inline]] = [[Styled("code", one.id), one.words] for one in named]
    spare = [one for one in (*result.having, *result.lacking) if one not in (*found.having, *found.lacking)]
    others = "The other property plays" if len(spare) == 1 else f"The other {len(spare)} properties play"
    return [
        Proposition(claim),
        *[Table((), words, "lp")] * bool(words),
        Proof(proof_of(found)),
        Paragraph([f"{others} no part. " * bool(spare), "The kernel has checked the argument."]),
    ]


def _repair(found: Repair) -> Block:
    old = Math(found.of.shown, notation=found.of.notation)
    words: list[Inline] = ["No small change to ", old, " was found that will do, so this is another measure."]
    if found.changes == ():
        return Paragraph("Your measure will do as it is.")
    if found.changes:
        words = ["Start from ", old, ", and ", listed(found.changes, "and then"), "."]
    kept, reversed_, pairs = found.agreement
    if pairs and kept == 1:
        words.append(
            "" if found.of.parameters else f" It ranks alike on all whole tables of up to {SIZE} cases."
        )
    elif pairs:
        words.append(
            f" It keeps the ranking of {percent(kept)} of the {pairs:,} pairs of whole tables that share"
            f" a domain and have at most {SIZE} cases, and reverses"
            f" {percent(reversed_) if reversed_ else 'none'}."
            + " The rest gain or lose a tie."
            * (kept + reversed_ < 1 - 1e-9)
        )
    return Paragraph(words)


def _possible(result: Possibility, found: Witness) -> list[Block]:
    measure = found.report.measure
    is_naish = measure.notation == "naish" and bool(measure.term.free)
    name: Inline = [", the catalogue's ", Styled("code", measure.name)] if measure.name else ""
    flat = Paragraph(
        "It is constant on each domain, so it ranks nothing. No other was found, though one may exist."
    )
    return [
        Paragraph(["One such measure", name, ", is" if name else " is"]),
        Display([Math("f = ", measure.term, notation=measure.notation)], "," if is_naish else "."),
        *([Paragraph(["where ", NAISH, "."])] if is_naish else []),
        *([] if found.ranks else [flat]),
        *([_repair(result.repair)] if result.repair else []),
        summary(found.report.results),
    ]


def describe(result: Possibility) -> list[Block]:
    some = {"possible": "some measure ", "impossible": "no measure ", "unknown": "whether any measure "}
    verdict = [
        Styled(_STYLES[result.verdict], result.verdict),
        ": ",
        some[result.verdict],
        _asked(result),
        ".",
    ]
    body: list[Block] = [Paragraph(["Tried: ", "; ".join(result.tried), "."])]
    if result.witness is not None:
        body = _possible(result, result.witness)
    elif result.impossibility is not None:
        body = _impossible(result, result.impossibility)
    return [Heading("A question about all measures", 0), Paragraph(verdict), _scope(result.over), *body]
