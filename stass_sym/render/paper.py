"""A report as a section of a paper, in which each thing is said once.

After the definition and a table of the verdicts come the propositions, the counterexamples, and what holds
under a condition. A property that follows from one already shown gets a line. A proof of several pages is
left to the full version, and the text says so.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from ..analysis.gaps import in_words, undefined_where
from ..analysis.report import Report
from ..engine.results import Result
from ..engine.verdict import Verdict
from ..kernel.terms import TRUE, var
from ..library.measure import Measure
from ..logic.claims import Claim
from ..logic.faces import KINDS
from ..logic.spaces import OVER
from ..logic.statements import Statement
from ..logic.tables import P, Q
from .derivation_place import Fact, Shown
from .document import (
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
    pieces,
    run_on,
    separated,
)
from .evidence import proposition, unsettled
from .paper_implications import consequences, premises, strength
from .paper_parts import with_letters
from .paper_refutations import refutation
from .phrases import (
    POINTS,
    caveats,
    condition,
    label,
    legend,
    of_negation,
    printer_for,
    published,
    reading,
    tables_meant,
)
from .statements import printer_of
from .terminal import plain, text
from .verdicts import as_a_distance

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
        ways.setdefault(plain(end := [provided, how]), (end, []))[1].append(_in_passing(result))
    sentences = (
        Paragraph(["It also gives " if i else "This gives ", listed(names), end, "."])
        for i, (end, names) in enumerate(ways.values())
    )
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
        self.shown = Shown(in_paper=True)
        self.proofs: dict[str, Item] = {}
        self.used = 0

    def _add(self, kind: str, result: Result) -> Item:
        name = f"{kind}:{result.id if result.id.replace('-', '').isalnum() else 'statement'}"
        name += "-if" * (result.given is not TRUE)
        earlier = sum(item.label.partition(".")[0] == name for item in self.items)
        self.items.append(item := Item(f"{name}.{earlier + 1}" if earlier else name, []))
        return item

    def _source(self, verdict: Verdict) -> Source | None:
        """What has been shown, on at least the same points, from which the claim follows."""

        def shown(claim: Claim) -> Item | None:
            for known in (claim, claim._replace(given=TRUE)):
                if known in self.proved:
                    earlier, item = self.proved[known]
                    if OVER.index(earlier.scope or "") >= OVER.index(verdict.scope or ""):
                        return item
            return None

        for claims, how in (([verdict.claim], ""), *premises(verdict)):
            items = [item for claim in claims if (item := shown(claim))]
            if len(items) == len(claims):
                return Source(tuple(items), how)
        return None

    def prove(self, result: Result) -> None:
        sources = [self._source(verdict) for verdict in result.verdicts]
        if all(sources):
            used = [item for item in self.items if any(s and item in s.items for s in sources)]
            home = used.pop()
            notes: list[Inline] = [[", with ", listed(item.name for item in used)]] if used else []
            notes += dict.fromkeys(f", {s.how}" for s in sources if s and s.how)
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
        shown, said, proof = copy(self.shown), [], []  # type: Shown, list[Inline], list[Block]
        for letter, verdict, source in zip("abcdefghijklmnop", result.verdicts, sources, strict=False):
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

    def row(self, result: Result) -> list[Inline]:
        def short(r: Result) -> Inline:
            item = self.places[id(r)]
            return ["Prop. " if item.label.startswith("prop:") else "Counterex. ", Styled("ref", item.label)]

        if result.verdict == "unknown":
            return [label(result), "open", ""]
        if result.verdict == "proved":
            return [
                label(result),
                ["holds vacuously" if result.vacuous else "holds", caveats(result)],
                short(result),
            ]
        if (near := result.near_miss) is None:
            return [label(result), "fails", short(result)]
        holds: Inline = ["fails; holds if ", condition(near, near.stated_condition), caveats(near)]
        return [label(result), holds, [short(result), ", ", short(near)]]


def _conventions(report: Report, letters: Inline) -> list[Block]:
    """What the letters of the definition mean, and then what all the statements share."""
    measure, printer = report.measure, printer_for(report.measure)
    gaps = undefined_where(measure, report.over, KINDS)
    # The legend's last sentence is about tables as four cells, which a paper in (m, n; M, N) does not have.
    first: list[Inline] = [*takewhile(lambda x: not plain(x).startswith("."), pieces(legend(measure))), "."]
    first += [" ", letters] * bool(letters)
    if measure.term.op == "if" and any(branch.op == "if" for branch in measure.term.args):
        first.append(" In the definition, the first case that applies counts.")
    if gaps is None:
        first.append(f" The measure is defined on all {POINTS[report.over]}.")
    else:
        first += [" The measure is undefined where ", printer.condition(gaps)]
        first.append(f" ({kinds})." if (kinds := in_words(gaps)) else ".")
    _, _, *meant = pieces(tables_meant(measure, report.over, report.condition, report))
    then: list[Inline] = [f"The properties speak of {POINTS[report.over]}", *meant]
    then.append(", wherever every value that they mention is defined.")
    then.append(" A proposition holds for real entries too, unless it asks for integers.")
    if pair := next((v.claim for r in report for v in r.verdicts if v.claim.statement.has_two_points), None):
        own = printer_of(pair, measure.notation)
        points = [own.table(x) for x in (P, Q)]
        if measure.notation != "naish":
            points = [Math(name, " = ", own.spelt_out(x)) for name, x in zip(points, (P, Q), strict=True)]
        then += [" Two points ", listed(points), " always have the same ", listed(map(printer.math, P[:2]))]
        then.append(", and a counterexample gives them in that order.")
    statements = [one for result in report for one in result.definition.statements]
    if scales := dict.fromkeys(v for one in statements for v in one.space.scales):
        then += [" The numbers " if len(scales) > 1 else " The number ", listed(map(printer.math, scales))]
        then += [" are positive." if len(scales) > 1 else " is positive."]
    if measure.notation != "naish" and any(re.search(r"-[mn]$|nm-", r.id) for r in report):
        then += [
            " In the names of properties, m is ",
            printer.math(P.m),
            " and n is ",
            printer.math(P.n),
            ".",
        ]
    return [Paragraph(first), Paragraph(then)]


def paper(report: Report) -> list[Block]:
    results = [*report.results, *report.distances]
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
    name = _title(report.measure) or "the measure"
    rows: dict[str, tuple[list[Inline], list[Inline]]] = {}
    for result in results:
        own, *verdict = section.row(result)
        rows.setdefault(plain(verdict), ([], verdict))[0].append(own)
    table = Table(
        ["Properties", "Verdict", "See"],
        [[separated(names, ", "), *verdict] for names, verdict in rows.values()],
        "pll",
        caption=f"Properties of {name}.",
        label="tab:properties",
    )
    definition = [x for b in reading(report.measure) for x in (b.typeset() if isinstance(b, Either) else [b])]
    if name != "the measure":
        definition[0] = Paragraph(f"{name} is defined by")
    body: list[Block] = [*as_a_distance(report.results)]
    body += [Paragraph(["Table ", Styled("ref", table.label), " lists the verdicts."]), table]
    body += [x for title, blocks in parts.items() if blocks for x in (Heading(title, 2), *blocks)]
    # In any notation but cells the measure is defined twice over, and both must stay as they are.
    notation, claim = report.measure.notation, Claim(Statement(TRUE), (report.measure.term,))
    kept = len(definition) * (notation == "confusion")
    letters, body = with_letters(claim, notation, [*definition[:kept], *body])
    definition, body = body[:kept] or definition, body[kept:]
    meaning, shared = _conventions(report, letters)
    title = Heading(f"Properties of {_title(report.measure) or 'a measure'}", 0)
    return [title, *definition, meaning, *run_on([shared, *body[:1]]), *body[1:]]


def _title(measure: Measure) -> str | None:
    entry = published(measure)
    return entry.name if entry else measure.name
