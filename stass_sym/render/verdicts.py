"""A measure, the verdicts on it and their evidence, described."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import partial

from ..kernel.rules import Sequent
from ..kernel.terms import SIGNS, TRUE, Term, all_of, defined, subterms, var
from ..prover.conditions import in_cells
from ..prover.gaps import in_words, undefined_where
from ..prover.report import Report
from ..prover.results import Instance, Result
from ..theory.axioms import DISTANCES, ON_ALL_TABLES
from ..theory.baseline import CONSTANT_MEAN
from ..theory.claims import Claim
from ..theory.faces import KINDS, TWO_CLASS
from ..theory.measure import Measure
from ..theory.polynomials import signed_sum
from ..theory.simplify import simplified
from ..theory.statements import Property, Statement
from ..theory.tables import DUALS, MAPS, P
from . import counterexamples
from .derivation_gist import gist
from .document import (
    Block,
    Display,
    Either,
    Fold,
    Heading,
    Inline,
    Math,
    Paragraph,
    Proof,
    Proposition,
    Styled,
    Symbol,
    Table,
    chain,
    listed,
    run_on,
    separated,
)
from .layout import FULL_SIZE
from .statements import CELL_ORDER, Voice, has_branches, voice_of, written_out
from .terminal import plain

POINTS = {"whole": "whole tables", "integral": "integral points", "real": "real tables"}
Told = dict[Claim, str]  # the property under which each claim is first settled


def _speaker(measure: Measure | Result) -> Voice:
    return Voice(Statement(TRUE), measure.notation, measure.parameters)


def condition(measure: Measure | Result, term: Term) -> Inline:
    voice = _speaker(measure)
    # Conditions are kept in M, N, m, n, in which N m > M n is not how anyone with cells would put it.
    is_cross = term.op in SIGNS and all(x.op == "mul" for x in term.args) and measure.notation != "naish"
    return voice.condition(voice.tidy(term) if is_cross else term)


def reading(measure: Measure, letter: str = "f") -> list[Block]:
    """The formula as it was read: in its own notation, in the cells, and with the reader's notes."""
    formula, after = measure.shown, []  # type: Term, list[Inline]
    if measure.ranges is not TRUE:
        after.append(["for ", condition(measure, measure.ranges)])
    if measure.term.op == "if" and measure.term.args[0] is defined(measure.term.args[1]):
        formula = measure.term.args[1]
        after.append(["and ", Math(measure.term.args[2]), " where that is undefined"])
    own, cells = (Math(letter, " = ", formula, notation=x) for x in (measure.notation, "confusion"))
    echo = own.spelt("text") != cells.spelt("text")
    notes = [Paragraph(f"Note: {note.rstrip('.')}.") for note in measure.notes]
    name = measure.name if measure.name != letter else None

    def line(formula: Math) -> Block:
        return Paragraph([f"{name}: " if name else "", formula, *([", ", x] for x in after)])

    def typeset() -> list[Block]:
        words = after + ["that is, in true and false positives and negatives,"] * echo
        blocks: list[Block] = [Paragraph(f"The measure {name} is" if name else "The measure is")]
        blocks.append(Display([own], "," if words else "."))
        blocks += [Paragraph([separated(words, ", "), "" if echo else "."])] if words else []
        return [*blocks, *[Display([cells], ".")] * echo, *notes]

    both = Math(FULL_SIZE, own, *[Math(" = ", formula)] * echo)
    brief = [line(own), *[Paragraph(["In cells: ", cells])] * echo, *notes]
    return [Either(brief, typeset, [line(both), *notes])]


def statements(definition: Property, notation: str, parameters: tuple[Term, ...] = ()) -> list[Block]:
    """What a property says, from the very data that the prover is given."""
    return [Paragraph(Voice(one, notation, parameters).stated()) for one in definition.statements]


def near_miss(result: Result, like: Measure | None = None) -> Inline:
    """What is true although the property is not, in the notation of `like`. Empty if nothing is known."""
    if (near := result.near_miss) is not None:
        own = ["holds if ", condition(like or near, near.stated_condition), _caveats(near, scope=False)]
        return own if result.negation is None else [own, "; ", _of_negation(result.negation, like)]
    return "" if result.negation is None else _of_negation(result.negation, like)


def _of_negation(negation: Result, like: Measure | None) -> Inline:
    near = negation.near_miss
    if negation.verdict != "proved" and near is None:
        return [f"{negation.verdict} for ", Math("-f"), " too" * (negation.verdict == "refuted")]
    where = "" if near is None else [" if ", condition(like or near, near.given)]
    words = f" is {negation.id}" if negation.id.endswith("monotone") else " has it"
    return [
        Math("-f"),
        words,
        " vacuously" * negation.vacuous,
        where,
        _caveats(near or negation, scope=False),
    ]


def _caveats(result: Result, scope: bool = True) -> str:
    notes = [f"{POINTS[result.scope or '']} only"] if scope and result.scope != "real" else []
    notes += [] if result.vacuous or result.has_instance else ["no instance was found"]
    notes += ["vacuous in part"] * (scope and any(v.vacuous for v in result.verdicts))
    notes += ["rests on z3"] if result.checked_by == "z3" else []
    return f" ({'; '.join(notes)})" if notes else ""


def _range(result: Result) -> Inline:
    if not result.checked_up_to:
        return "no range of tables was checked in full"
    if result.space.kind != "domain":
        return f"no counterexample on up to {result.checked_up_to} cases"
    total = Math(result.checked_up_to >= P.M + P.N, notation=result.notation)
    return ["no counterexample with ", total]


def reason(result: Result) -> Inline:
    """One line: the idea of the proof, the counterexample and near miss, or the range that was checked."""
    if result.vacuous:
        return "vacuous: there is no instance on which every value is defined"
    if result.verdict == "proved":
        ideas = [gist(o, result.notation) for o in result.verdicts if not o.vacuous]
        return [listed(x for i, x in enumerate(ideas) if x not in ideas[:i]), _caveats(result)]
    if result.counterexample is None:
        return [_range(result), " (out of time)" * any("time limit" in x for x in result.tried)]
    more = near_miss(result)
    return [counterexamples.in_brief(result.counterexample), ["; ", more] if more else ""]


def stated(result: Result, claim: Claim, scope: str | None, has_gaps: bool = False) -> Inline:
    voice, also = voice_of(claim, result.notation), []  # type: Voice, list[Inline]
    if claim.ranges is not TRUE:
        also.append(voice.condition(claim.ranges))
    if claim.condition is not TRUE:
        several = " at each table mentioned" * (len(claim.statement.tables) > 1)
        also.append([condition(result, claim.condition), several])
    if claim.given is not TRUE:
        starts = claim.statement.starts
        where: Inline = [" at ", listed(map(voice.table, starts))] if claim.statement.tables[1:] else ""
        also.append(
            [condition(result, claim.given if result.notation == "naish" else in_cells(claim.given)), where]
        )
    return voice.stated(scope, also, has_gaps)


def _proved(result: Result, told: Told) -> list[Block]:
    from .derivation import derivation  # a brief report has no need of these
    from .means import by_witness

    blocks: list[Block] = []
    lemmas: set[Sequent] = set()
    for outcome in result.verdicts:
        claim = outcome.claim
        words = stated(result, claim, outcome.scope, any(defined(f) is not TRUE for f in claim.formulas))
        vacuous = " This is vacuous: there is no instance on which every value is defined." * outcome.vacuous
        if told.setdefault(claim, result.id) == result.id:
            proof = derivation(outcome, result.notation, lemmas)
        else:
            solver = " It rests on z3." * outcome.rests_on_solver
            proof = [Paragraph(f"This is shown under {told[claim]}.{solver}")]
        if outcome.witness:
            proof = by_witness(outcome, words, proof)
            words = Voice(CONSTANT_MEAN, "confusion").stated("whole", has_gaps=True)
        blocks += [Proposition([words, vacuous]), Proof(proof)]
    return blocks


def _unknown(result: Result) -> list[Block]:
    settings = result.settings
    under = f", among {POINTS[result.over]}" + (f", under {len(settings)} settings" if settings else "")
    words: list[Inline] = ["This is neither proved nor refuted. "]
    words += ["There is ", _range(result), under, "."] if result.checked_up_to else []
    words += [f" Tried: {'; '.join(result.tried)}."] if result.tried else []
    return [Paragraph(words)]


def evidence(result: Result, told: Told | None = None) -> list[Block]:
    """Each statement with its proof; or the statement that fails, its counterexample and its near miss."""
    told = {} if told is None else told
    if result.verdict == "proved":
        return _proved(result, told)
    if (found := result.counterexample) is None:
        asked = statements(result.definition, result.notation, result.parameters)
        return run_on([Paragraph([Styled("strong", "Open.")]), *asked, *_unknown(result)])
    blocks: list[Block] = [Proposition(stated(result, found.claim, None), "False claim")]
    if told.setdefault(found.claim, result.id) != result.id:
        blocks.append(Paragraph(f"See the counterexample under {told[found.claim]}."))
    else:
        blocks += run_on([Paragraph(Styled("emphasis", "Counterexample.")), *counterexamples.worked(found)])
    if (near := result.near_miss) is not None:
        blocks += [Paragraph(["It does hold if ", condition(near, near.stated_condition), ":"])]
        blocks += _proved(near, told)
    if (negation := result.negation) is not None:
        words = ["Lower values are better here, as for a distance: ", _of_negation(negation, None), ". "]
        blocks.append(Paragraph([*words, "In what follows, ", Math("f"), " stands for that negation."]))
        blocks += evidence(negation) if negation.near_miss is None else _proved(negation.near_miss, {})
    return blocks


def label(result: Result) -> Inline:
    if result.definition in DISTANCES:
        return result.definition.words
    return [result.id, " of ", Math("-f")] if result.negated else result.id


def as_a_distance(results: Sequence[Result]) -> list[Block]:
    """Said wherever a property that takes higher as better meets a distance."""
    if not any(r.negated or r.negation is not None for r in results):
        return []
    words: list[Inline] = [
        Math("f"),
        " is a distance: lower is better. Properties that take higher as better suit ",
    ]
    return [Paragraph([*words, Math("-f"), ", and the lines that speak of it say so."])]


def _section(result: Result, told: Told) -> list[Block]:
    words = result.definition.words
    meaning = [] if words in (result.id, label(result)) else [Paragraph(f"In words: {words}.")]
    meaning += [Paragraph(["Here ", Math("f"), " stands for the negated distance."])] * result.negated
    return [Heading([label(result), f": {result.verdict}"], 2), *meaning, *evidence(result, told)]


def summary(results: Sequence[Result]) -> Table:
    """A line a property, with its evidence as the line's details."""
    told: Told = {}
    rows: list[list[Inline]] = [[label(r), Styled(r.verdict, r.verdict), reason(r)] for r in results]
    sections = [partial(_section, result, told) for result in results]
    return Table([], rows, "llp", sections, in_print=partial(_printed_summary, results))


def _printed_summary(results: Sequence[Result], *notes: Inline) -> Table:
    def remark(result: Result) -> Inline:
        if result.verdict == "proved":
            return "vacuous" if result.vacuous else _caveats(result).strip(" ()")
        return near_miss(result) if result.verdict == "refuted" else _range(result)

    rows: list[list[Inline]] = [[label(r), r.verdict, remark(r)] for r in results]
    return Table(["Property", "Verdict", "Remark"], rows, "llp", notes=notes)


def _duals(measure: Measure, names: list[str]) -> list[Block]:
    voice, blocks = _speaker(measure), []  # type: Voice, list[Block]
    for name in names:
        transform = MAPS[name]
        sign, image = "-" * (transform.sign < 0), voice.spelt_out(transform.image)
        steps = (
            []
            if has_branches(measure.term)
            else [written_out(measure.shown, transform.image, voice.notation)]
        )
        links = [x if transform.sign > 0 else -x for x in steps]
        # Many fractions are better left apart than put over one denominator.
        is_long = measure.term.op == "add" and len(measure.term.args) > 3
        parts = measure.term.args if is_long else [measure.term]
        links.append(
            signed_sum(
                [simplified(transform.dual(x), measure.notation, False, one_class=True) for x in parts]
            )
        )
        blocks.append(Paragraph(["The ", Styled("emphasis", f"{name} dual"), f", by {transform.words}, is"]))
        blocks.append(Display([chain(Math(sign, "f", image), *map(voice.math, links))], "."))
    return blocks


def _legend(measure: Measure) -> Inline:
    voice = _speaker(measure)
    if measure.notation == "naish":
        return [
            "A table is written ",
            voice.spelt_out(P),
            ": of ",
            voice.math(P.M),
            " cases in the base set and ",
            voice.math(P.N),
            " outside it, ",
            voice.math(P.m),
            " and ",
            voice.math(P.n),
            " have the attribute; the other cells are ",
            listed(voice.math(var(cell), " = ", P.cells[cell]) for cell in ("fn", "tn")),
            ". Four numbers with commas between them are ",
            CELL_ORDER,
            ".",
        ]
    kinds = ["true positives", "false positives", "false negatives", "true negatives"]
    return ["A table is written ", voice.spelt_out(P), ": its ", listed(kinds), "."]


def where_undefined(measure: Measure, over: str, gaps: Term | None) -> Inline:
    if gaps is None:
        return f"Defined on all {POINTS[over]}."
    if gaps is TRUE:
        return f"Undefined on all {POINTS[over]}."
    words = in_words(gaps)
    # Not through `condition`, whose tidying takes M and N to be positive.
    return ["Undefined where ", _speaker(measure).condition(gaps), f" ({words})." if words else "."]


def tables_meant(measure: Measure, over: str, assumed: Term = TRUE, results: Iterable[Result] = ()) -> Inline:
    """The tables that verdicts on properties speak of. Only the metric axioms include one-class tables."""
    metric = [result.definition in ON_ALL_TABLES for result in results] or [False]
    meant = all_of(TRUE if all(metric) else TWO_CLASS.condition, assumed)
    words: list[Inline] = [f"{POINTS[over]} ", CELL_ORDER]
    words += [] if meant is TRUE else [" with ", condition(measure, meant)]
    return [*words, " (the metric axioms include one-class tables)" * (any(metric) and not all(metric))]


def _report(report: Report) -> list[Block]:
    measure = report.measure
    images = {c.args for result in report for s in result.definition.statements for c in s.calls}
    duals = [name for name in DUALS if MAPS[name].image in images]
    verdicts = [result.verdict for result in report]
    tally = ", ".join(f"{verdicts.count(v)} {v}" for v in ("proved", "refuted", "unknown") if v in verdicts)
    where: Inline = [f"{tally}, over ", tables_meant(measure, report.over, report.condition, report), "."]
    table = summary(report.results)
    rounded = " Decimals are rounded." * any(
        re.search(r"\d\.\d", plain(row[-1])) is not None for row in table.rows
    )

    domain = where_undefined(measure, report.over, undefined_where(measure, report.over, KINDS))

    def conventions() -> list[Block]:
        words = [_legend(measure), " ", domain]
        scope: Inline = [
            " A statement speaks only of tables with ",
            condition(measure, TWO_CLASS.condition),
            " on which every value that it mentions is defined.",
        ]
        counts = " A proposition that does not say whole or integral holds for real entries too."
        if any(part.op == "xlogy" for part in subterms(measure.term)):
            xlogy = Math(Symbol("xlogy(x, y)", r"\operatorname{xlogy}(x, y)"))
            product = Math(Symbol("x log y", r"x \log y"))
            words += [
                " Here ",
                xlogy,
                " is ",
                product,
                ", and a product with a logarithm is 0 where ",
                Math("x = 0"),
                ".",
            ]
        return [Paragraph([*words, scope, counts])]

    gaps = [Paragraph(domain)]
    distances: list[Block] = [Paragraph("As a similarity:"), summary(report.distances)]
    return [
        Heading(f"Properties of {measure.name or 'a measure'}", 0),
        *reading(measure),
        Either(gaps, lambda: [*conventions(), Heading("Summary")], gaps),
        *as_a_distance(report.results),
        table._replace(notes=[[where, rounded]], in_print=partial(_printed_summary, report.results, where)),
        *(distances if report.distances else []),
        *([Fold("Duals", partial(_duals, measure, duals))] if duals else []),
        Either([], lambda: [Heading("Proofs and counterexamples", 1)], [Fold("Conventions", conventions)]),
    ]


def describe(result: Report | Result | Instance | Measure) -> list[Block]:
    match result:
        case Report():
            return _report(result)
        case Result():
            meant: Inline = [
                "Over ",
                tables_meant(result.measure, result.over, result.condition, [result]),
                ".",
            ]
            return [
                summary([result])._replace(notes=[meant], in_print=partial(_printed_summary, [result], meant))
            ]
        case Instance():
            return counterexamples.worked(result)
    return [*reading(result), Fold("Duals", partial(_duals, result, list(DUALS)))]
