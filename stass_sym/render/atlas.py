"""The atlas's pages, in the Markdown of git hosts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from ..analysis.batch.atlas import CLASSES, INEQUALITIES, MAP, Atlas, certificate_name, derivation_name
from ..analysis.equivalence.rank_classes import RankClass
from ..library import catalogue
from ..library.axioms import DISTANCES, NAMED
from ..library.catalogue import Entry
from ..library.properties import CORE
from ..syntax.printing import to_text
from ..syntax.reading import read_condition

_IDS = list(CORE)
_SYMMETRY, _ORDER = _IDS.index("inversion-invariant"), _IDS.index("increasing-in-m")
# One table of all the properties would be wider than a page.
PARTS = {"Order": _IDS[_ORDER:], "Scaling": _IDS[:_SYMMETRY], "Symmetry": _IDS[_SYMMETRY:_ORDER]}
PARTS["Metrics"] = [definition.id for definition in DISTANCES]
_KEY = """\
| mark | meaning |
|:-:|---|
| ✓ | proved for all whole tables, and checked by the kernel |
| ✓z | proved on the word of z3 |
| · | refuted: the certificate has the counterexample |
| (1) | refuted, but proved under the [condition](#conditions) of that number |
| − | refuted, but the measure is a distance, and its negation has the property, perhaps under a condition |
| ? | unknown, and [listed](#unknown) |

A family is proved for all values of its parameters, or refuted for some. Each name links to its
certificate, which has the formula. `stass verify FOLDER` checks them all again."""


def summary(atlas: Atlas) -> str:
    counts = atlas.to_dict()
    return (
        "{measures} measures, {claims:,} claims on core properties: {proved:,} proved"
        " ({resting_on_z3} of them by z3), {refuted:,} refuted ({near_misses:,} with a near miss), ".format(
            **counts
        )
        + f"{len(counts['unknown'])} unknown."
    )


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _link(entry: Entry) -> str:
    return f"[{entry.id}]({certificate_name(entry)})"


@cache
def _in_cells(condition: str) -> str:
    return to_text(read_condition(condition, None, ()), "confusion")


def _mark(result: dict[str, Any], conditions: list[str]) -> str:
    if result["verdict"] == "proved":
        return "✓z" if result["checked_by"] == "z3" else "✓"
    if "holds_if" in result:
        return f"({conditions.index(_in_cells(result['holds_if'])) + 1})"
    return "?" if result["verdict"] == "unknown" else "−" if "negation" in result else "·"


def _tables(atlas: Atlas, ids: list[str], conditions: list[str]) -> Iterator[str]:
    """One for each field, so that the heads of the columns are never far away."""
    heads = [
        f"<sub>{id.replace('absolute', 'abs.').replace('antisymmetric', 'antisym.')}</sub>" for id in ids
    ]
    for field in dict.fromkeys(entry.field for entry in atlas.certificates):
        rows = [_row([field, *heads]), "|---|" + ":-:|" * len(ids)]
        for entry in (entry for entry in atlas.certificates if entry.field == field):
            results = {result["property"]: result for result in atlas.certificates[entry]["results"]}
            if results.keys() >= set(ids):
                rows.append(_row([_link(entry), *(_mark(results[id], conditions) for id in ids)]))
        yield from ["\n".join(rows)] if rows[2:] else []


def front_page(atlas: Atlas) -> str:
    results = [result for found in atlas.certificates.values() for result in found["results"]]
    used = Counter(_in_cells(result["holds_if"]) for result in results if "holds_if" in result)
    conditions = [condition for condition, _ in used.most_common()]
    links = [f"[{name}](#{name.lower()})" for name in (*PARTS, "Conditions", "Unknown", "Derivations")]
    parts = ["# The atlas", f"{summary(atlas)} Written by `stass atlas`."]
    links += [f"[Measures that rank alike]({CLASSES})", f"[Inequalities]({INEQUALITIES})"]
    parts += [
        " · ".join(
            [*links, f"[Which properties go together]({MAP})", "[Measures on K classes](matrices/README.md)"]
        ),
        _KEY,
    ]
    for name, ids in PARTS.items():
        parts += [f"## {name}", "\n".join(f"- `{id}`: {NAMED[id].words}" for id in ids)]
        parts += _tables(atlas, ids, conditions)
    unknown = [
        f"- {_link(entry)}: `{result['property']}`"
        for entry, found in atlas.certificates.items()
        for result in found["results"]
        if result["verdict"] == "unknown"
    ]
    derivations = [f"[{entry.id}]({derivation_name(entry)})" for entry in atlas.certificates if entry.paper]
    parts += ["## Conditions", "Each binds the tables that one starts from, and not their images."]
    parts += ["\n".join(f"{i}. `{condition}`" for i, condition in enumerate(conditions, 1))]
    parts += ["## Unknown", "\n".join(unknown) or "None."]
    parts += ["## Derivations", f"In LaTeX: {', '.join(derivations) or 'none'}."]
    return "\n\n".join(parts) + "\n"


def classes_page(classes: list[RankClass]) -> str:
    rows = [
        _row(", ".join(_link(catalogue.lookup(id)) for id in side) for side in found) for found in classes
    ]
    return "\n".join(
        [
            "# Measures that rank alike\n",
            "Each two in a cell are proved to rank every domain alike, on the whole tables where both are",
            "defined. `stass compare F G` gives the proof. Written by `stass atlas`.\n",
            "| rank alike | rank in reverse |\n|---|---|",
            *rows,
            "",
        ]
    )
