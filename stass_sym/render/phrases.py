"""Short phrases about a measure and its verdicts, which many descriptions share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..analysis.gaps import in_words
from ..engine import near_misses
from ..engine.results import Result
from ..kernel.terms import SIGNS, TRUE, Term, all_of, defined, var
from ..library import catalogue
from ..library.axioms import DISTANCES, ON_ALL_TABLES
from ..library.measure import Measure
from ..logic.faces import TWO_CLASS
from ..logic.parameters import declarations
from ..logic.statements import Statement
from ..logic.tables import P
from .counterexamples import in_brief
from .document import Block, Display, Either, Inline, Math, Paragraph, listed, separated
from .layout import FULL_SIZE
from .statements import CELL_ORDER, StatementPrinter
from .terminal import plain

POINTS = {"whole": "whole tables", "integral": "integral points", "real": "real tables"}
VACUOUS = "vacuous: no instance meets its conditions with every value defined"


def printer_for(measure: Measure | Result) -> StatementPrinter:
    return StatementPrinter(Statement(TRUE), measure.notation, measure.parameters)


def condition(measure: Measure | Result, term: Term) -> Inline:
    printer = printer_for(measure)
    # Conditions are kept in M, N, m, n, in which N m > M n is not how anyone with cells would put it.
    is_cross = term.op in SIGNS and all(x.op == "mul" for x in term.args) and measure.notation != "naish"
    return printer.condition(printer.tidy(term) if is_cross else term)


def published(measure: Measure) -> catalogue.Entry | None:
    """The catalogue's entry, if the measure was named by it. Its parameters may have been given values."""
    named = (e for e in catalogue.meanings(measure.name or "") if e.id == measure.name)
    return next((e for e in named if e.formula == measure.to_dict()["formula"]), None)


def with_settings(name: str, measure: Measure) -> str:
    """A name, and then each value that was given to a parameter or to the gaps."""
    recipe = measure.to_dict()
    fixed = (d.text for d in declarations(recipe["params"]) if d.value is not None)
    settings = [" = ".join(side.strip() for side in text.split("=") if side) for text in fixed]
    settings += [] if recipe["undefined"] is None else [f"{recipe['undefined']} where undefined"]
    return ", ".join((name, *settings))


def noted(notes: Iterable[str]) -> list[Block]:
    return [Paragraph(f"Note: {note.rstrip('.')}.") for note in notes]


def reading(measure: Measure, letter: str = "f") -> list[Block]:
    """The formula as it was read: in its own notation, in the cells, and with the reader's notes."""
    formula = measure.shown
    after: list[Inline] = []
    if measure.ranges is not TRUE:
        after.append(["for ", condition(measure, measure.ranges)])
    if measure.term.op == "if" and measure.term.args[0] is defined(measure.term.args[1]):
        formula = measure.term.args[1]
        after.append(["and ", Math(measure.term.args[2]), " where that is undefined"])
    own, cells = (Math(letter, " = ", formula, notation=x) for x in (measure.notation, "confusion"))
    echo = own.spelt("text") != cells.spelt("text")
    notes = noted(measure.notes)
    name = measure.name if measure.name != letter else None

    def line(formula: Math) -> Paragraph:
        return Paragraph([f"{name}: " if name else "", formula, *([", ", x] for x in after)])

    def typeset() -> list[Block]:
        words = after + ["that is, in true and false positives and negatives,"] * echo
        blocks: list[Block] = [Paragraph(f"The measure {name} is" if name else "The measure is")]
        blocks.append(Display([own], "," if words else "."))
        blocks += [Paragraph([separated(words, ", "), "" if echo else "."])] if words else []
        return [*blocks, *[Display([cells], ".")] * echo, *notes]

    both = Math(FULL_SIZE, own, *[Math(" = ", formula)] * echo)
    brief = [line(own), *[Paragraph(["In cells: ", cells])] * echo]
    if echo and len(plain((short := line(Math(own, " = ", formula))).content)) <= 80:
        brief = [short]
    return [Either([*brief, *notes], typeset, [line(both), *notes])]


def _as_for(like: Measure | None, near: Result, given: Term) -> Inline:
    """A near miss's condition, which is kept in a form that suits its own measure's notation."""
    is_recast = like is not None and like.notation != "naish" and near.notation == "naish"
    return condition(like or near, near_misses.in_cells(given) if is_recast else given)


def near_miss(result: Result, like: Measure | None = None) -> Inline:
    """What is true although the property is not, in the notation of `like`. Empty if nothing is known."""
    if (near := result.near_miss) is not None:
        own = ["holds if ", _as_for(like, near, near.stated_condition), caveats(near, scope=False)]
        return own if result.negation is None else [own, "; ", of_negation(result.negation, like)]
    return "" if result.negation is None else of_negation(result.negation, like)


def of_negation(negation: Result, like: Measure | None) -> Inline:
    near = negation.near_miss
    if negation.verdict != "proved" and near is None:
        return [f"{negation.verdict} for ", Math("-f"), " too" * (negation.verdict == "refuted")]
    where = "" if near is None else [" if ", _as_for(like, near, near.given)]
    words = f" is {negation.id}" if negation.id.endswith("monotone") else " has it"
    return [
        Math("-f"),
        words,
        " vacuously" * negation.vacuous,
        where,
        caveats(near or negation, scope=False),
    ]


def _only(result: Result) -> str:
    """How narrowly a property fails, as far as that is proved."""
    filled = (*near_misses.FILLED, *map(near_misses.in_cells, near_misses.FILLED))
    if (near := result.near_miss) is not None and near.given in filled:
        return "fails only at empty cells"
    is_an_order = all(statement.calls[1:] for statement in result.definition.statements)
    ties = result.up_to_ties if is_an_order else None
    return "" if ties is None else "fails only by ties" + caveats(ties, scope=False)


def failure(result: Result, in_cells: bool = False, terse: bool = False) -> Inline:
    """The most convincing counterexample, and what is true all the same.

    With `terse`, a convincing one stands alone.
    """
    found = result.convincing or result.counterexample
    if found is None:
        return ""
    shown = in_brief(replace(found, notation="confusion") if in_cells else found, result.negated)
    if terse and result.convincing:
        return shown
    like = Measure(result.measure, "confusion") if in_cells else None
    only = "" if result.convincing or result.space.kind != "domain" else _only(result)
    return separated(filter(None, (shown, near_miss(result, like), only)), "; ")


def unsettled(result: Result) -> Inline:
    return [checked_range(result), " (out of time)" * any("time limit" in x for x in result.tried)]


def tallied(verdicts: Sequence[str]) -> str:
    return ", ".join(f"{verdicts.count(v)} {v}" for v in ("proved", "refuted", "unknown") if v in verdicts)


def on_z3(checked_by: str | None) -> str:
    return " (rests on z3)" * (checked_by == "z3")


def caveats(result: Result, scope: bool = True) -> str:
    notes = [f"{POINTS[result.scope or '']} only"] if scope and result.scope != "real" else []
    in_part = any(v.vacuous for v in result.verdicts)
    notes += [] if in_part or result.has_instance else ["no instance was found"]
    notes += ["vacuous in part"] * (scope and in_part)
    notes += ["rests on z3"] if result.checked_by == "z3" else []
    return f" ({'; '.join(notes)})" if notes else ""


def checked_range(result: Result) -> Inline:
    if not result.checked_up_to:
        return "no range of tables was checked in full"
    if result.space.kind != "domain":
        return f"no counterexample on up to {result.checked_up_to} cases"
    total = Math(result.checked_up_to >= P.M + P.N, notation=result.notation)
    return ["no counterexample with ", total]


def label(result: Result) -> Inline:
    if result.definition in DISTANCES:
        return result.definition.words
    return [result.id, " of ", Math("-f")] if result.negated else result.id


def legend(measure: Measure) -> Inline:
    printer = printer_for(measure)
    if measure.notation == "naish":
        return [
            "A table is written ",
            printer.spelt_out(P),
            ": of ",
            printer.math(P.M),
            " cases in the base set and ",
            printer.math(P.N),
            " outside it, ",
            printer.math(P.m),
            " and ",
            printer.math(P.n),
            " have the attribute; the other cells are ",
            listed(printer.math(var(cell), " = ", P.cells[cell]) for cell in ("fn", "tn")),
            ". Four numbers with commas between them are ",
            CELL_ORDER,
            ".",
        ]
    kinds = ["true positives", "false positives", "false negatives", "true negatives"]
    return ["A table is written ", printer.spelt_out(P), ": its ", listed(kinds), "."]


def where_undefined(measure: Measure, over: str, gaps: Term | None, worded: bool = True) -> Inline:
    if gaps is None:
        return f"Defined on all {POINTS[over]}."
    if gaps is TRUE:
        return f"Undefined on all {POINTS[over]}."
    words = worded and in_words(gaps)
    # Not through `condition`, whose tidying takes M and N to be positive.
    return ["Undefined where ", printer_for(measure).condition(gaps), f" ({words})." if words else "."]


def tables_meant(
    measure: Measure, over: str, assumed: Term = TRUE, results: Iterable[Result] = (), cells: bool = True
) -> list[Inline]:
    """The tables that verdicts on properties speak of. Only the metric axioms include one-class tables."""
    metric = [result.definition in ON_ALL_TABLES for result in results] or [False]
    meant = all_of(TRUE if all(metric) else TWO_CLASS.condition, assumed)
    words: list[Inline] = [POINTS[over], [" ", CELL_ORDER] if cells else ""]
    words += [] if meant is TRUE else [" with ", condition(measure, meant)]
    return [*words, " (the metric axioms include one-class tables)" * (any(metric) and not all(metric))]


def percent(share: float) -> str:
    """Never rounded to all, or to none."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"
