"""The evidence for a verdict in full: each proposition with its proof, or a worked counterexample."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..calculation.polynomials import signed_sum
from ..calculation.simplify import simplified
from ..engine.near_misses import in_cells
from ..engine.results import Result
from ..engine.verdict import Verdict
from ..kernel.rules import Sequent, is_identity
from ..kernel.signs import difference
from ..kernel.terms import SIGNS, TRUE, ZERO, Term, all_of, conjuncts, defined, equal
from ..library.maps import MAPS
from ..library.measure import Measure
from ..logic.baseline import CONSTANT_MEAN
from ..logic.claims import Claim
from ..logic.statements import Property
from ..logic.tables import D, P, Q
from . import counterexamples
from .document import (
    Block,
    Display,
    Heading,
    Inline,
    Math,
    Paragraph,
    Proof,
    Proposition,
    Styled,
    chain,
    listed,
    run_on,
)
from .phrases import POINTS, checked_range, condition, label, of_negation, printer_for
from .statements import StatementPrinter, has_branches, joined, printer_of, written_out

if TYPE_CHECKING:
    from .derivation.place import Shown

Told = dict[Claim, str]  # the property under which each claim is first settled


def statements(definition: Property, notation: str, parameters: tuple[Term, ...] = ()) -> list[Paragraph]:
    """What a property says, from the very data that the prover is given."""
    return [Paragraph(StatementPrinter(one, notation, parameters).stated()) for one in definition.statements]


def _with_given(result: Result, claim: Claim, given: Term) -> list[Term]:
    """The hypotheses, and a near miss's condition at each point, less what the others make plain."""
    printer = printer_of(claim, result.notation)
    hypotheses = all_of(*claim.statement.hypotheses)
    for c in conjuncts(all_of(*(table.put_in(given) for table in claim.statement.starts))):
        cross = c.op in SIGNS and all(x.op == "mul" for x in c.args)
        own = next(
            (Term(c.op, (x, ZERO)) for x in (D, Q.put_in(D)) if is_identity(equal(x, difference(c)))), None
        )
        stated_alike = own is not None and any(h.args == own.args for h in conjuncts(hypotheses))
        shown = printer.tidy(c) if cross and result.notation != "naish" else c
        hypotheses = joined(hypotheses, own if own is not None and stated_alike else shown)
    kept = list(conjuncts(hypotheses))
    for h in [h for h in claim.statement.hypotheses if h in kept and h.op == ">" and h.args[1] is ZERO]:
        others = Sequent((*P, Q.m, Q.n), frozenset(), tuple(x for x in kept if x is not h), h)
        kept = list(others.hypotheses) if others.frame_context.holds(h) else kept
    return kept


def stated(
    result: Result, claim: Claim, scope: str | None, has_gaps: bool = False, brief: bool = False
) -> Inline:
    printer = printer_of(claim, result.notation)
    also: list[Inline] = []
    if claim.ranges is not TRUE and not brief:
        also.append(printer.condition(claim.ranges))
    if claim.condition is not TRUE:
        several = " at each table mentioned" * (len(claim.statement.tables) > 1)
        also.append([condition(result, claim.condition), several])
    if claim.given is not TRUE:
        starts, given = claim.statement.starts, claim.given
        given = given if result.notation == "naish" else in_cells(given)
        if claim.statement.space.kind == "domain" and set(starts) <= {P, Q}:
            return printer.stated(scope, also, has_gaps, brief, _with_given(result, claim, given))
        where: Inline = [" at ", listed(map(printer.table, starts))] if claim.statement.tables[1:] else ""
        also.append([condition(result, given), where])
    return printer.stated(scope, also, has_gaps, brief)


def proposition(result: Result, verdict: Verdict, shown: Shown) -> tuple[Inline, list[Block]]:
    """A statement and its proof. A paper has said what all statements share."""
    from .derivation.proof import derivation
    from .means import by_witness

    claim, brief = verdict.claim, shown.in_paper and not verdict.witness
    has_gaps = not brief and any(defined(f) is not TRUE for f in claim.formulas)
    words = stated(result, claim, verdict.scope, has_gaps, brief)
    proof = derivation(verdict, result.notation, shown)
    if verdict.witness:
        proof = by_witness(verdict, words, proof)
        words = StatementPrinter(CONSTANT_MEAN, "confusion").stated("whole", has_gaps=True)
    vacuous = " This is vacuous: no instance meets its conditions with every value defined." * verdict.vacuous
    return [words, vacuous], proof


def _proved(result: Result, told: Told) -> list[Block]:
    from .derivation.place import Shown
    from .paper.parts import with_own_letters

    blocks: list[Block] = []
    shown = Shown()
    name = f"prop:{result.id}" + "-if" * (result.given is not TRUE)
    for verdict in result.verdicts:
        claim = verdict.claim
        if told.setdefault(claim, result.id) == result.id or verdict.witness:
            words, proof = proposition(result, verdict, shown)
            proof = with_own_letters(verdict.claim, result.notation, proof)
        else:
            words = stated(result, claim, verdict.scope, any(defined(f) is not TRUE for f in claim.formulas))
            solver = " It rests on z3." * verdict.rests_on_solver
            proof = [Paragraph(f"This is shown under {told[claim]}.{solver}")]
        blocks += [Proposition(words, label=name), Proof(proof)]
    return blocks


def unsettled(result: Result) -> Inline:
    settings = result.settings
    under = f", among {POINTS[result.over]}" + (f", under {len(settings)} settings" if settings else "")
    words: list[Inline] = ["This is neither proved nor refuted. "]
    words += ["There is ", checked_range(result), under, "."] if result.checked_up_to else []
    words += [f" Tried: {'; '.join(result.tried)}."] if result.tried else []
    return words


def evidence(result: Result, told: Told | None = None) -> list[Block]:
    """Each statement with its proof; or the statement that fails, its counterexample and its near miss."""
    told = {} if told is None else told
    if result.verdict == "proved":
        return _proved(result, told)
    if (found := result.counterexample) is None:
        asked = statements(result.definition, result.notation, result.parameters)
        return run_on([Paragraph([Styled("strong", "Open.")]), *asked, Paragraph(unsettled(result))])
    blocks: list[Block] = [Proposition(stated(result, found.claim, None), "False claim")]
    if told.setdefault(found.claim, result.id) != result.id:
        blocks.append(Paragraph(f"See the counterexample under {told[found.claim]}."))
    else:
        blocks += run_on([Paragraph(Styled("emphasis", "Counterexample.")), *counterexamples.worked(found)])
    if (near := result.near_miss) is not None:
        blocks += [Paragraph(["It does hold if ", condition(near, near.stated_condition), ":"])]
        blocks += _proved(near, told)
    if (negation := result.negation) is not None:
        words = ["Lower values are better here, as for a distance: ", of_negation(negation, None), ". "]
        blocks.append(Paragraph([*words, "In what follows, ", Math("f"), " stands for that negation."]))
        blocks += evidence(negation) if negation.near_miss is None else _proved(negation.near_miss, {})
    return blocks


def section(result: Result, told: Told) -> list[Block]:
    words = result.definition.words
    meaning = [] if words in (result.id, label(result)) else [Paragraph(f"In words: {words}.")]
    meaning += [Paragraph(["Here ", Math("f"), " stands for the negated distance."])] * result.negated
    return [Heading([label(result), f": {result.verdict}"], 2), *meaning, *evidence(result, told)]


def duals(measure: Measure, names: list[str]) -> list[Block]:
    printer = printer_for(measure)
    blocks: list[Block] = []
    for name in names:
        transform = MAPS[name]
        sign, image = "-" * (transform.sign < 0), printer.spelt_out(transform.image)
        steps = (
            []
            if has_branches(measure.term)
            else [written_out(measure.shown, transform.image, printer.notation)]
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
        blocks.append(Display([chain(Math(sign, "f", image), *map(printer.math, links))], "."))
    return blocks
