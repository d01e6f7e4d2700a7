"""The atlas's page of inequalities, with its diagrams in Mermaid."""

from __future__ import annotations

from ..analysis.batch.atlas import INEQUALITY_PROOFS
from ..analysis.batch.inequalities import Diagram, Diagrams

_KEY = f"""\
An arrow from f up to g says that f ≤ g on every whole table where both are defined, one-class tables
included. The kernel has checked each, and `stass verify` checks [the proofs]({INEQUALITY_PROOFS}) again.

A path gives an inequality between its ends wherever every measure on it is defined. An arrow is left out only
if a path gives it on all its tables. A dotted arrow is as sure as a solid one: it is drawn because each
longer path passes through a measure that is not shown to be defined on all of them.

Written by `stass atlas`."""


def _section(diagram: Diagram, form: str) -> list[str]:
    """`form` writes a measure's name as a side of an inequality."""
    drawn = [name for name in diagram.names if any(name in edge for edge in diagram.edges)]
    node = {name: f"n{i}" for i, name in enumerate(drawn)}
    lines = [f'{node[name]}["{form.format(name)}"]' for name in drawn]
    lines += [
        f"{node[a]} {'-.->' if (a, b) in diagram.shortcuts else '-->'} {node[b]}" for a, b in diagram.edges
    ]
    pairs = len(diagram.names) * (len(diagram.names) - 1)
    proved, unknown = len(diagram.proved), len(diagram.unknown)
    parts = [
        f"Of the {pairs:,} inequalities among {len(diagram.names)} measures, {proved} are proved,"
        f" {pairs - proved - unknown:,} refuted and {unknown} unknown.",
        "\n".join(["```mermaid", "flowchart BT", *(f"    {line}" for line in lines), "```"]),
    ]
    if alone := [name for name in diagram.names if name not in drawn]:
        parts.append(f"In no proved inequality: {', '.join(alone)}.")
    if open_ := [f"`{form.format(a)} <= {form.format(b)}`" for a, b in diagram.unknown]:
        parts.append(f"Neither proved nor refuted: {', '.join(open_)}.")
    return parts


def inequalities_page(found: Diagrams) -> str:
    parts = ["# Inequalities among the best-known measures", _KEY, "## Values", *_section(found.values, "{}")]
    parts += ["## Absolute values", "These are the measures that take negative values."]
    return "\n\n".join([*parts, *_section(found.sizes, "|{}|")]) + "\n"
