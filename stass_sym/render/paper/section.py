"""A report as a section of a paper, in which each thing is said once.

After the definition and a table of the verdicts come the propositions, the counterexamples, and what holds
under a condition. A property that follows from one already shown gets a line. A proof of several pages is
left to the full version, and the text says so.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain, count
from string import ascii_lowercase
from typing import NamedTuple
from unicodedata import lookup

from ...analysis.report import Report
from ...engine.results import Result
from ...engine.verdict import Verdict
from ...kernel.terms import TRUE, var
from ...library.measure import Measure
from ...library.properties import CORE
from ...logic.claims import Claim
from ...logic.spaces import OVER
from ...logic.statements import Statement
from ...logic.tables import P, Q
from ..derivation.place import Fact, Shown
from ..document import (
    Block,
    Display,
    Either,
    Heading,
    Inline,
    Math,
    Nested,
    Paragraph,
    Proof,
    Proposition,
    Styled,
    Table,
    listed,
    run_on,
    separated,
)
from ..evidence import proposition, unsettled
from ..overview import GROUPS
from ..phrases import (
    caveats,
    condition,
    label,
    of_negation,
    printer_for,
    published,
    reading,
)
from ..terminal import plain, text
from ..verdicts import as_a_distance
from .conventions import conventions, gaps, notation
from .displays import with_fewer_displays
from .implications import consequences, premises, strength
from .parts import with_letters
from .refutations import refutation

# In lines, of which a page has about 55: the longest proof that is printed, and the room for all of them.
FOR_PROPERTIES, FOR_NEAR_MISSES = (110, 400), (70, 300)
BRIEF = 4  # a proof that takes no more room than its omission would


@dataclass(eq=False)
class Item:
    """A proposition or a counterexample, with the properties that it settles in passing."""

    label: str
    blocks: list[Block]
    also: list[tuple[Result, Inline]] = field(default_factory=list)

    @property
    def name(self) -> Inline:
        kind = "Proposition " if self.label.startswith("prop:") else "Counterexample "
        return [kind, Styled("ref", self.label)]


class Source(NamedTuple):
    items: tuple[Item, ...]
    how: Inline = ""


def _meaning(result: Result) -> list[Inline]:
    """Its words, with m and n in the measure's notation. Empty if they only repeat its name."""
    words, printer = result.definition.words, printer_for(result)
    parts = [] if words in (result.id, label(result)) else re.split(r"\b([mn])\b", words)
    return [printer.math(var(part)) if i % 2 else part for i, part in enumerate(parts)]


def _named(result: Result) -> Inline:
    return [label(result), [": ", words] if (words := _meaning(result)) else ""]


def _negated(result: Result) -> Inline:
    return [" Here ", Math("f"), " stands for the negated distance."] if result.negated else ""


def _in_passing(result: Result) -> Inline:
    return [
        Styled("emphasis", plain(label(result))),
        [" (", words, ")"] if (words := _meaning(result)) else "",
    ]


def _consequences(item: Item) -> list[Block]:
    """A sentence for each way in which other properties follow."""
    ways: dict[str, tuple[Inline, list[Inline]]] = {}
    for result, how in item.also:
        provided = "" if result.given is TRUE else [" if ", condition(result, result.stated_condition)]
        end: Inline = [provided, how]
        ways.setdefault(plain(end), (end, []))[1].append(_in_passing(result))
    sentences: list[Block] = []
    for end, names in ways.values():
        if sentences:
            before, after = "So do " if names[1:] else "So does ", ""
        else:
            before, after = ("The properties ", " follow") if names[1:] else ("The property ", " follows")
        sentences.append(Paragraph([before, listed(names), after, end, "."]))
    return run_on(sentences)


def _length(blocks: Sequence[Block]) -> int:
    def displays(own: Sequence[Block]) -> int:
        return sum(
            displays(b.blocks) if isinstance(b, Proof | Nested) else isinstance(b, Display) for b in own
        )

    return len(text(list(blocks), width=100).splitlines()) + displays(blocks)


class _Section:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.proved: dict[Claim, tuple[Verdict, Item]] = {}
        self.refuted: dict[Claim, Item] = {}
        self.places: dict[int, Item] = {}  # of each result, by its identity
        self.stated: dict[int, Result] = {}  # each near miss, as it is stated
        self.shown = Shown(in_paper=True)
        self.proofs: dict[str, Item] = {}
        self.used = 0

    def _add(self, kind: str, result: Result) -> Item:
        name = f"{kind}:{result.id if result.id.replace('-', '').isalnum() else 'statement'}"
        name += "-if" * (result.given is not TRUE)
        earlier = sum(item.label.partition(".")[0] == name for item in self.items)
        self.items.append(item := Item(f"{name}.{earlier + 1}" if earlier else name, []))
        return item

    def _source(self, verdict: Verdict, notation: str) -> Source | None:
        """What has been shown, on at least the same points, from which the claim follows."""

        def shown(claim: Claim) -> Item | None:
            for known in (claim, claim._replace(given=TRUE)):
                if known in self.proved:
                    earlier, item = self.proved[known]
                    if OVER.index(earlier.scope or "") >= OVER.index(verdict.scope or ""):
                        return item
            return None

        for claims, how in chain([([verdict.claim], "")], premises(verdict, notation)):
            items = [item for claim in claims if (item := shown(claim))]
            if len(items) == len(claims):
                return Source(tuple(items), how)
        return None

    def prove(self, result: Result) -> None:
        if result.given is not TRUE and not result.vacuous:  # a part that the condition rules out goes unsaid
            own, result = result, replace(result, verdicts=tuple(v for v in result.verdicts if not v.vacuous))
            self.stated[id(own)] = result
        sources = [self._source(verdict, result.notation) for verdict in result.verdicts]
        if all(sources):
            used = [item for item in self.items if any(s and item in s.items for s in sources)]
            home = used.pop()
            notes: list[Inline] = [[", with ", listed(item.name for item in used)]] if used else []
            notes += {plain(s.how): [", ", s.how] for s in sources if s and s.how}.values()
            home.also.append((result, notes))
        else:
            home = self._add("prop", result)
            home.blocks = self._proposition(result, sources, home)
        self.places[id(result)] = home
        for verdict, source in zip(result.verdicts, sources, strict=True):
            item = home if not source or all(sources) else source.items[-1]
            self.proved.setdefault(verdict.claim, (verdict, item))
            if not source and verdict.claim.statement.tables == (P, Q):
                self.shown.facts.append(Fact(verdict.claim, verdict.scope == "real", item.name))

    def _proposition(self, result: Result, sources: list[Source | None], item: Item) -> list[Block]:
        shown = copy(self.shown)
        said: list[Inline] = []
        proof: list[Block] = []
        letters = ascii_lowercase if len(sources) <= len(ascii_lowercase) else count(1)
        for letter, verdict, source in zip(letters, result.verdicts, sources, strict=False):
            mark = f"({letter}) " * (len(sources) > 1)
            words, blocks = proposition(result, verdict, shown if source is None else Shown(in_paper=True))
            if source is not None:
                how = [", ", source.how] if source.how else ""
                blocks = [Paragraph(["This follows from ", listed(x.name for x in source.items), how, "."])]
            said.append([mark, words])
            proof += run_on([Paragraph(mark.strip()), *blocks])
        stated = Proposition([separated(said, " "), _negated(result)], label=item.label, title=_named(result))
        new: list[Block] = []
        for lemma in list(shown.lemmas.values())[len(self.shown.lemmas) :]:
            new += [
                Proposition([lemma.statement, _negated(result)], "Lemma", lemma.label),
                Proof(lemma.proof),
            ]
        longest, room = FOR_PROPERTIES if result.given is TRUE else FOR_NEAR_MISSES
        length = _length([*new, *proof])
        if length > 2 and (twin := self.proofs.get(text(proof))):
            return [stated, Proof([Paragraph(["Word for word as for ", twin.name, "."])])]
        if length > max(min(longest, room - self.used), BRIEF):
            checker = "rests on z3" if result.checked_by == "z3" else "has been checked by machine"
            return [stated, Paragraph(f"The proof {checker}, and is given in the full version.")]
        self.shown, self.used, self.proofs[text(proof)] = shown, self.used + length, item
        return [*new, stated, Proof(proof)]

    def refute(self, result: Result) -> None:
        found = result.convincing or result.counterexample
        assert found is not None
        claims = [verdict.claim for verdict in result.verdicts if verdict.counterexample]
        claims = [*claims, *(found.claim._replace(statement=x) for x in result.definition.statements)]
        known = (self.refuted.get(c) for claim in claims for c in (claim, *consequences(claim)))
        if home := next(filter(None, known), None):
            home.also.append((result, ""))
        else:
            home = self._add("cex", result)
            words, *more = refutation(found)
            assert isinstance(words, Paragraph)
            home.blocks = [
                Proposition(
                    [_negated(result), " " * result.negated, words.content],
                    "Counterexample",
                    home.label,
                    _named(result),
                ),
                *more,
            ]
        self.places[id(result)] = home
        self.refuted.setdefault(found.claim, home)

    def written(self, items: Sequence[Item]) -> list[Block]:
        blocks: list[Block] = []
        for item in items:
            names = [_in_passing(result) for result, _ in item.also]
            if item.label.startswith("prop:"):
                blocks += [*item.blocks, *_consequences(item)]
            else:
                first, *more = item.blocks
                assert isinstance(first, Proposition)
                words: Inline = (
                    [" So ", listed(names), " fail" + "s" * (len(names) == 1), " too."] if names else ""
                )
                blocks += (
                    [*item.blocks, Paragraph(words)]
                    if more
                    else [first._replace(content=[first.content, words])]
                )
        return blocks

    def row(self, result: Result, notes: dict[str, str]) -> list[Inline]:
        """The verdict and where it is shown. `notes` gathers a mark for each caveat."""

        def short(r: Result) -> Inline:
            item = self.places[id(r)]
            return ["Prop. " if item.label.startswith("prop:") else "Counterex. ", Styled("ref", item.label)]

        def marked(r: Result) -> Inline:
            note = re.sub(r"^(?=\w+ \w+ only)", "proved for ", caveats(r).strip(" ()"))
            return Styled("superscript", notes.setdefault(note, chr(ord("a") + len(notes)))) if note else ""

        if result.verdict == "unknown":
            return ["open", ""]
        if result.verdict == "proved":
            return [["holds vacuously" if result.vacuous else "holds", marked(result)], short(result)]
        if result.near_miss is None:
            return ["fails", short(result)]
        near = self.stated.get(id(result.near_miss), result.near_miss)
        holds: Inline = ["fails; holds", marked(near), " if ", condition(near, near.stated_condition)]
        return [holds, [short(result), ", ", short(near)]]

    def table(self, results: Sequence[Result], name: str) -> Table:
        """In the groups of the report. Properties that are settled together share a row."""
        rows: dict[tuple[str, str], tuple[list[Inline], list[Inline]]] = {}
        notes: dict[str, str] = {}
        for result in results:
            group = next((title for title, ids in GROUPS.items() if result.id in ids), "Others")
            if len(results) >= len(CORE):
                rows.setdefault((group, "heading"), ([Styled("strong", group)], ["", ""]))
            verdict = self.row(result, notes)
            rows.setdefault((group, plain(verdict)), ([], verdict))[0].append(label(result))
        return Table(
            ["Properties", "Verdict", "See"],
            [[separated(names, ", "), *verdict] for names, verdict in rows.values()],
            "pll",
            notes=[
                [Styled("superscript", mark), note[0].upper() + note[1:], "."] for note, mark in notes.items()
            ],
            caption=f"Verdicts on {name or 'the measure'}.",
            label="tab:properties",
        )


def paper(report: Report) -> list[Block]:
    places = [id for ids in GROUPS.values() for id in ids]
    results = [*report.results, *report.distances]
    results.sort(key=lambda result: places.index(result.id) if result.id in places else len(places))
    ranked = sorted(results, key=lambda result: strength(result.definition))
    section = _Section()
    for result in ranked:
        if result.verdict == "proved":
            section.prove(result)
    outright = len(section.items)
    for result in sorted(results, key=lambda result: strength(result.definition, weakest_first=True)):
        if result.verdict == "refuted":
            section.refute(result)
    failing = len(section.items)
    examples = dict.fromkeys(section.places[id(r)] for r in results if r.verdict == "refuted")
    for result in ranked:
        if result.verdict == "refuted" and result.near_miss is not None:
            section.prove(result.near_miss)
    negations = [[label(r), ": ", of_negation(r.negation, None)] for r in results if r.negation is not None]
    parts: dict[str, list[Block]] = {
        "Properties that hold": section.written(section.items[:outright]),
        "Properties that fail": section.written(list(examples)),
        "Properties that hold under a condition": section.written(section.items[failing:]),
        "The negated measure": [Paragraph([separated(negations, "; "), "."])] * bool(negations),
        "Open questions": [
            Paragraph([Styled("emphasis", plain(label(r))), ". ", unsettled(r)])
            for r in results
            if r.verdict == "unknown"
        ],
    }
    measure, name = report.measure, _title(report.measure)
    table = section.table(results, name)
    shared = Paragraph([conventions(report), " Table ", Styled("ref", table.label), " lists the verdicts."])
    body: list[Block] = [Paragraph(gaps(report)), shared, *as_a_distance(report.results), table]
    body += [x for title, blocks in parts.items() if blocks for x in (Heading(title, 2), *blocks)]
    definition = [x for b in reading(measure) for x in (b.typeset() if isinstance(b, Either) else [b])]
    definition[0] = Paragraph(
        ["The measure", [" ", Styled("emphasis", name)] if name else "", " is defined by"]
    )
    # In any notation but cells the measure is defined twice over, and both must stay as they are.
    claim, kept = Claim(Statement(TRUE), (measure.term,)), len(definition) * (measure.notation == "confusion")
    letters, body = with_letters(claim, measure.notation, [*definition[:kept], *body])
    definition, body = body[:kept] or definition, body[kept:]
    title = Heading(f"{name}: properties and proofs" if name else "Properties of a measure", 0)
    opening = Paragraph([notation(report), " " * bool(letters), letters])
    return [title, opening, *run_on([*definition, body[0]]), *with_fewer_displays(body[1:])]


def _title(measure: Measure) -> str:
    """The catalogue spells out the Greek letters in its names."""
    if (entry := published(measure)) is None:
        return measure.name or ""
    return re.sub(r"\b(?:alpha|beta|gamma)(?==)", lambda x: lookup(f"greek small letter {x[0]}"), entry.name)
