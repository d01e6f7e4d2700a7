"""The atlas as one HTML file. `static/atlas.js` searches and filters its table, and opens its cells."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from ..analysis.report import Report
from ..engine.results import Result
from ..library.axioms import NAMED
from ..library.catalogue import Entry
from .atlas import PARTS
from .document import Block, Paragraph
from .html import html
from .page import page
from .phrases import reading

_COLUMNS = [id for ids in PARTS.values() for id in ids]
# The class of a cell, its mark and its meaning.
_MARKS = {
    "proved": ("✓", "proved"),
    "solver": ("z", "proved on the word of z3"),
    "vacuous": ("∅", "vacuous"),
    "near": ("if", "refuted, but holds under a condition"),
    "negation": ("−", "refuted, but its negation has it, perhaps under a condition"),
    "refuted": ("×", "refuted"),
    "unknown": ("?", "unknown"),
}


class Row(NamedTuple):
    entry: Entry
    kinds: dict[str, str]  # by property, a key of _MARKS
    evidence: str  # compressed, as MathML is long and repeats itself


def _kind(result: Result) -> str:
    if result.verdict == "proved":
        return "vacuous" if result.vacuous else "solver" if result.checked_by == "z3" else "proved"
    return "near" if result.near_miss else "negation" if result.negation is not None else result.verdict


def _about(entry: Entry, report: Report) -> list[Block]:
    aliases = f" Also called {', '.join(entry.aliases)}." if entry.aliases else ""
    return [*reading(report.measure), Paragraph(f"{entry.origin.rstrip('.')} ({entry.field}).{aliases}")]


def _evidence(result: Result) -> Result | list[Block]:
    if result.verdict != "unknown":
        return result
    # A certificate does not say how far the search went.
    return [Paragraph(f"{result.id} is neither proved nor refuted. In words: {result.definition.words}.")]


def row(entry: Entry, report: Report) -> Row:
    parts = {
        "about": html(_about(entry, report), fragment=True),
        "cells": {result.id: html(_evidence(result), fragment=True) for result in report},
    }
    packed = gzip.compress(json.dumps(parts, ensure_ascii=False).encode(), mtime=0)
    return Row(entry, {result.id: _kind(result) for result in report}, b64encode(packed).decode())


def _line(row: Row) -> str:
    entry, id = row.entry, escape(row.entry.id)
    cells = (
        f'<td class="{kind}"><a href="#{id}/{column}">{_MARKS[kind][0]}</a></td>' if kind else "<td></td>"
        for column in _COLUMNS
        for kind in [row.kinds.get(column)]
    )
    names = escape(json.dumps([entry.id, entry.name, *entry.aliases], ensure_ascii=False))
    return (
        f'<tr data-id="{id}" data-names="{names}" data-field="{escape(entry.field)}"'
        f' data-evidence="{row.evidence}"><th scope="row"><a href="#{id}" title="{escape(entry.name)}">{id}'
        f"</a></th>{''.join(cells)}</tr>\n"
    )


def _options(values: Iterable[str]) -> str:
    return "".join(f"<option>{escape(value)}</option>" for value in values)


def atlas_page(rows: Sequence[Row]) -> str:
    properties = "".join(f'<optgroup label="{x}">{_options(ids)}</optgroup>' for x, ids in PARTS.items())
    fields = _options(dict.fromkeys(row.entry.field for row in rows))
    key = " ".join(f'<span><b class="{x}">{mark}</b> {words}</span>' for x, (mark, words) in _MARKS.items())
    spans = "".join(f'<colgroup span="{len(ids)}"></colgroup>' for ids in PARTS.values())
    groups = "".join(f'<th colspan="{len(ids)}">{name}</th>' for name, ids in PARTS.items())
    heads = "".join(
        f'<th scope="col" title="{escape(NAMED[id].words)}"><span>{id}</span></th>' for id in _COLUMNS
    )
    body = f"""\
<header>
<h1>The atlas</h1>
<p>Verdicts on all whole tables. Click a cell for its proof or counterexample, or a name for all of them.
A family is proved for all values of its parameters, or refuted for some.</p>
<form autocomplete="off">
<input id="search" type="search" placeholder="Name or alias" aria-label="Name or alias">
<select id="field" aria-label="Field"><option value="">Every field</option>{fields}</select>
<select id="has" aria-label="Has a property"><option value="">Has…</option>{properties}</select>
<select id="lacks" aria-label="Lacks a property"><option value="">Lacks…</option>{properties}</select>
<label><input id="near" type="checkbox"> count near misses</label>
<span id="filters"></span>
<output id="count"></output>
</form>
<p id="key">{key}</p>
<noscript><p>Search, filters and proofs need JavaScript.</p></noscript>
</header>
<table id="atlas">
<colgroup></colgroup>{spans}
<thead><tr><td></td>{groups}</tr><tr><td></td>{heads}</tr></thead>
<tbody>
{"".join(map(_line, rows))}</tbody>
</table>
<dialog aria-labelledby="name">
<form method="dialog"><h2 id="name"></h2><button>Close</button></form>
<div id="evidence"></div>
</dialog>"""
    return page("The atlas", body, ["atlas.css"], "atlas.js")
