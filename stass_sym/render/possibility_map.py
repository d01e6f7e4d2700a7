"""The atlas's map of the core properties, with its diagram in Mermaid."""

from __future__ import annotations

from ..analysis.batch.atlas import MAP_PROOFS
from ..analysis.possibility.mapping import Map, Wanted, named

_KEY = f"""\
A measure here has a value on every real table with no empty margin, and its properties are read on the
whole tables among those. [The certificate]({MAP_PROOFS}) has an argument for each arrow and each impossible
set, and measures with their verdicts for all that is possible. `stass verify` checks it, and
`stass possible PROPERTY...` prints any one answer. Written by `stass atlas`."""


def summary(found: Map) -> str:
    sets = "{possible:,} possible, {impossible} impossible, {unknown} unknown."
    forms = {
        "pairs": sets,
        "triples": sets,
        "implications": "{impossible} true, {possible} false, {unknown} unknown.",
    }
    return " ".join(
        f"{kind.capitalize()}: {forms[kind].format(**own)}" for kind, own in found.to_dict().items()
    )


def _names(question: Wanted) -> str:
    lacked = (f"not `{id}`" for id in named(question, "refuted"))
    return ", ".join([*(f"`{id}`" for id in named(question, "proved")), *lacked])


def _diagram(found: Map) -> str:
    arrows = [
        (*named(one, "proved"), *named(one, "refuted"))
        for one in found.impossibilities
        if named(one, "refuted")
    ]
    drawn = [(a, b) for a, b in arrows if not any({(a, x), (x, b)} <= set(arrows) for x in found.names)]
    node = {id: f'n{i}["{id}"]' for i, id in enumerate(found.names)}
    return "\n".join(
        ["```mermaid", "flowchart LR", *(f"    {node[a]} --> {node[b]}" for a, b in drawn), "```"]
    )


def map_page(found: Map) -> str:
    rows = [
        f"| {_names(question)} | {len(answer.proofs[0].cases[0].unknowns.tables)} |"
        for question, answer in found.impossibilities.items()
        if not answer.lacking
    ]
    parts = ["# Which properties go together", _KEY, summary(found)]
    doubt = ", or the pair is listed as unknown" * any(named(x, "refuted") for x in found.unknown)
    parts += [
        "## Implications",
        f"One property implies another just when a path leads from it to the other{doubt}.",
    ]
    parts += [_diagram(found), "## Impossible sets"]
    parts += [
        "Every set of up to three that holds none of these is possible, unless it is listed as unknown."
    ]
    parts += ["\n".join(["| no measure has all of | tables in the argument |", "|---|--:|", *rows])]
    parts += ["## Unknown", "\n".join(f"- {_names(one)}" for one in found.unknown) or "None."]
    return "\n\n".join(parts) + "\n"
