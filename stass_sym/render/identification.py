"""What a measure matches in the catalogue, described."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import floor

from ..analysis.equivalence.identification import Identification, Match, Neighbour
from ..syntax.notations import parameter
from .comparison import F, G, assuming, conversion, proofs, remarks
from .document import Block, Heading, Inline, Math, Paragraph, Styled, Table, listed, separated
from .phrases import POINTS, condition, reading

_ACROSS = {"proved": "yes", "refuted": "no", "unknown": "unknown"}
MAX_NAMED = 30  # undecided entries; JSON has them all


def _values(match: Match) -> list[Inline]:
    return [Math(parameter(name), " = ", value) for name, value in match.parameters.items()]


def _name(match: Match) -> Inline:
    return separated([match.name, *_values(match)], ", ")


def _member_name(match: Match) -> Inline:
    return [match.name, ", for ", F, " at ", separated(_values(match), ", ")]


def _notes(match: Match) -> Inline:
    comparison = match.comparison
    first = comparison.measures[0]
    notes: list[Inline] = [conversion(comparison.map, first.notation)] if comparison.map else []
    for letter, gap in zip((F, G), comparison.gaps, strict=True):
        notes += [["only ", letter, " is defined where ", condition(first, gap.where)]] if gap else []
    notes += ["rests on z3"] if comparison.relations[-1].checked_by == "z3" else []
    return separated(notes, "; ")


def _row(match: Match, name: Inline) -> list[Inline]:
    across = match.comparison.across_domains
    return [
        name,
        Styled("proved", match.relation),
        "" if across is None else _ACROSS[across.verdict],
        _notes(match),
    ]


def _details(match: Match, name: Inline) -> list[Block]:
    comparison = match.comparison
    return [
        Heading(name, 1),
        *reading(comparison.measures[1], "g"),
        *remarks(comparison),
        *proofs(comparison),
    ]


def _neighbour(near: Neighbour) -> str:
    """Rounded down, so that a measure that differs is never said to agree in full."""
    return f"{near.name}{' reversed' * near.reversed} ({floor(1000 * near.agreement) / 10:.1f}%)"


def _table(matches: tuple[Match, ...], name: Callable[[Match], Inline]) -> Table:
    header: list[Inline] = [G, "relation", "across domains", ""]
    details = [partial(_details, match, name(match)) for match in matches]
    return Table(header, [_row(match, name(match)) for match in matches], "lllp", details)


def _rest(found: Identification) -> Inline:
    """What is known of the entries that no table lists."""
    listed_ = {match.name for match in found.matches + found.members}
    count = found.searched - len(listed_) - len(found.undecided)
    every = " for every value of the parameters" * bool(found.measure.parameters)
    if not found.undecided:
        if listed_:
            return f"The other {count} entries are ruled out{every}."
        return (
            f"None of the catalogue's {count} entries is a match, even in ranking: each is ruled out{every}."
        )
    more = len(found.undecided) - MAX_NAMED
    names = listed([*found.undecided[:MAX_NAMED], *[f"{more} more"] * (more > 0)])
    return [
        "" if listed_ else "No match is proved, but the measure is not shown to be new. ",
        f"Of the catalogue's {found.searched} entries, {count} are ruled out{every}. ",
        Styled("unknown", "Undecided"),
        [": ", names, ". `stass compare` tries harder on one entry or member."],
    ]


def describe(found: Identification) -> list[Block]:
    blocks: list[Block] = [
        Heading(f"Is {found.measure.name or 'the measure'} new?", 0),
        *reading(found.measure),
        *assuming(found.condition),
    ]
    blocks += [_table(found.matches, _name)] if found.matches else []
    if found.members:
        blocks += [Paragraph("Known members of the family:"), _table(found.members, _member_name)]
    if found.matches or found.members:
        where = f"over the {POINTS[found.over]} where both are defined"
        blocks.append(Paragraph(f"Each is proved on every domain with both classes, {where}."))
    blocks.append(Paragraph(_rest(found)))
    if found.nearest:
        lead = "Nearest of the others" if found.matches or found.members else "Nearest"
        share = "by the share of sampled pairs of tables ordered alike"
        share += " by one member of the family" * bool(found.measure.parameters)
        blocks.append(Paragraph([f"{lead}, {share}: ", listed(map(_neighbour, found.nearest)), "."]))
    return blocks
