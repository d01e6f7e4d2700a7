"""A report as a section of a paper, in which each thing is said once.

After the definition and a table of the verdicts come the propositions, the counterexamples, and what holds
under a condition. A property that follows from one already shown gets a line. A proof too long for a paper
is left to the full version, and the text says so.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..analysis.gaps import in_words, undefined_where
from ..analysis.report import Report
from ..engine.results import Result
from ..engine.verdict import Verdict
from ..kernel.terms import TRUE, subterms
from ..library.measure import Measure
from ..logic.claims import Claim
from ..logic.faces import KINDS
from ..logic.spaces import OVER
from ..logic.tables import P, Q
from .derivation import Lemma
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
    Symbol,
    Table,
    listed,
    run_on,
    separated,
)
from .evidence import proposition, unsettled
from .paper_implications import consequences, premises, strength
from .paper_parts import with_named_parts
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
FOR_PROPERTIES, FOR_NEAR_MISSES = (90, 280), (24, 125)
BRIEF = 4  # a proof that takes no more room than its omission would


@dataclass(eq=False)
class Item:
    """A proposition or a counterexample, with the properties that it settles in passing."""

    label: str
    blocks: list[Block]
    also: list[tuple[Result, list[Inline]]] = field(default_factory=list)

    @property
    def name(self) -> Inline:
        kind = "Proposition " if self.label.startswith("prop:") else "Counterexample "
        return [kind, Styled("ref", self.label)]


class Source(NamedTuple):
    items: tuple[Item, ...]
    how: Inline = ""


def _named(result: Result) -> Inline:
    """Its id and its meaning."""
    words = result.definition.words
    return [label(result), "" if words in (result.id, label(result)) else f": {words}"]


def _negated(result: Result) -> Inline:
    return [" Here ", Math("f"), " stands for the negated distance."] if result.negated else ""


def _in_passing(result: Result, how: list[Inline]) -> Inline:
    asides: list[Inline] = [result.definition.words] * (
        result.definition.words not in (result.id, label(result))
    )
    asides += [separated(how, ", ")] * bool(how)
    provided = "" if result.given is TRUE else [" if ", condition(result, result.stated_condition)]
    return [
        Styled("emphasis", plain(label(result))),
        [" (", separated(asides, "; "), ")"] * bool(asides),
        provided,
    ]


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
        self.lemmas: dict[str, Lemma] = {}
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
            notes: list[Inline] = [["with ", listed(item.name for item in used)]] if used else []
            notes += dict.fromkeys(s.how for s in sources if s and s.how)
            home.also.append((result, notes))
        else:
            home = self._add("prop", result)
            home.blocks = self._proposition(result, sources, home)
        self.places[id(result)] = home
        for verdict, source in zip(result.verdicts, sources, strict=True):
            self.proved.setdefault(
                verdict.claim, (verdict, home if not source or all(sources) else source.items[-1])
            )

    def _proposition(self, result: Result, sources: list[Source | None], item: Item) -> list[Block]:
        lemmas, said, proof = dict(self.lemmas), [], []  # type: dict[str, Lemma], list[Inline], list[Block]
        seen: set = set()
        for letter, verdict, source in zip("abcdefghijklmnop", result.verdicts, sources, strict=False):
            mark = f"({letter}) " * (len(sources) > 1)
            words, blocks = proposition(result, verdict, seen, lemmas)
            if source is not None:
                how = [", ", source.how] if source.how else ""
                blocks = [Paragraph(["This follows from ", listed(x.name for x in source.items), how, "."])]
            said.append([mark, words])
            proof += run_on([Paragraph(mark.strip()), *blocks])
        stated = Proposition([separated(said, " "), _negated(result)], label=item.label, title=_named(result))
        new: list[Block] = []
        for lemma in list(lemmas.values())[len(self.lemmas) :]:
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
        self.lemmas, self.used, self.proofs[text(proof)] = lemmas, self.used + length, item
        return [*new, stated, Proof(proof)]

    def refute(self, result: Result) -> None:
        found = result.convincing or result.counterexample
        assert found is not None
        claims = [verdict.claim for verdict in result.verdicts if verdict.counterexample]
        claims = [*claims, *(found.claim._replace(statement=x) for x in result.definition.statements)]
        known = (self.refuted.get(c) for claim in claims for c in (claim, *consequences(claim)))
        if home := next(filter(None, known), None):
            home.also.append((result, []))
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
            names = [_in_passing(*pair) for pair in item.also]
            if item.label.startswith("prop:"):
                words: Inline = ["This gives ", listed(names), "."]
                blocks += [*item.blocks, *[Paragraph(words)] * bool(names)]
            else:
                first, *more = item.blocks
                assert isinstance(first, Proposition)
                words = [" So ", listed(names), " fail" + "s" * (len(names) == 1), " too."] if names else ""
                blocks += (
                    [*item.blocks, Paragraph(words)]
                    if more
                    else [first._replace(content=[first.content, words])]
                )
        return blocks

    def row(self, result: Result) -> list[Inline]:
        def short(r: Result) -> Inline:
            item = self.places[id(r)]
            return ["Prop. " if item.label.startswith("prop:") else "Ex. ", Styled("ref", item.label)]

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
    measure, printer = report.measure, printer_for(report.measure)
    gaps = undefined_where(measure, report.over, KINDS)
    words: list[Inline] = [legend(measure), letters, " The measure is "]
    words += (
        [f"defined on all {POINTS[report.over]}. "]
        if gaps is None
        else [
            "undefined where ",
            printer.condition(gaps),
            f" ({kinds}). " if (kinds := in_words(gaps)) else ". ",
        ]
    )
    words += ["The properties speak of ", tables_meant(measure, report.over, report.condition, report)]
    words += [", wherever every value that they mention is defined."]
    statements = [one for result in report for one in result.definition.statements]
    if pair := next((v.claim for r in report for v in r.verdicts if v.claim.statement.has_two_points), None):
        own = printer_of(pair, measure.notation)
        points = [own.table(x) for x in (P, Q)]
        if measure.notation != "naish":
            points = [Math(name, " = ", own.spelt_out(x)) for name, x in zip(points, (P, Q), strict=True)]
        words += [
            " Two points ",
            listed(points),
            " always have the same ",
            listed(map(printer.math, P[:2])),
            ", and a counterexample gives them in that order.",
        ]
    if scales := dict.fromkeys(v for one in statements for v in one.space.scales):
        words += [" The numbers " if len(scales) > 1 else " The number ", listed(map(printer.math, scales))]
        words += [" are positive." if len(scales) > 1 else " is positive."]
    if measure.notation != "naish" and any(
        re.search(r"\b[mn]\b|nm-", r.id + " " + r.definition.words) for r in report
    ):
        words += [
            " In the names of properties, m is ",
            printer.math(P.m),
            " and n is ",
            printer.math(P.n),
            ".",
        ]
    words.append(" A proposition holds for real numbers too, unless it says otherwise.")
    if any(part.op == "xlogy" for part in subterms(measure.term)):
        xlogy = Math(Symbol("xlogy(x, y) = x log y", r"\operatorname{xlogy}(x, y) = x \log y"))
        words += [" Here ", xlogy, ", and a product with a logarithm is 0 where ", Math("x = 0"), "."]
    return [Paragraph(words)]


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
    body: list[Block] = [*as_a_distance(report.results)]
    body += [Paragraph(["Table ", Styled("ref", table.label), " lists the verdicts."]), table]
    body += [x for title, blocks in parts.items() if blocks for x in (Heading(title, 2), *blocks)]
    if (
        report.measure.notation == "confusion"
    ):  # any other is defined twice over, and both must stay as they are
        letters, body = with_named_parts(report.measure, [*definition, *body])
        definition, body = body[: len(definition)], body[len(definition) :]
    else:
        letters, body = with_named_parts(report.measure, body)
    opening = run_on([*_conventions(report, letters), *body[:1]])
    return [
        Heading(f"Properties of {_title(report.measure) or 'a measure'}", 0),
        *definition,
        *opening,
        *body[1:],
    ]


def _title(measure: Measure) -> str | None:
    entry = published(measure)
    return entry.name if entry else measure.name
