"""Why a witness shows that a measure's mean under random labelling is a constant."""

from __future__ import annotations

from ..calculation.simplify import simplified
from ..engine.verdict import Verdict
from ..kernel.terms import equal
from ..logic.baseline import NEXT
from ..logic.statements import Statement, call, f
from ..logic.tables import P
from .derivation.substitution import steps
from .document import Block, Display, Inline, Math, Paragraph
from .statements import StatementPrinter


def by_witness(verdict: Verdict, claim: Inline, proof: list[Block]) -> list[Block]:
    """`claim` and `proof` are those of the sufficient claim about one table."""
    if verdict.vacuous:
        return [
            Paragraph(["Any margins have an arrangement of this kind, so no mean is defined. ", claim]),
            *proof,
        ]
    level, h = map(simplified, verdict.witness)
    tp, fp, fn, tn = P.cells.values()
    products = fp * fn * call("h", NEXT), tp * tn * call("h", P)
    identity = equal(f(P), level + (products[0] - products[1]))
    printer = StatementPrinter(Statement(identity), "confusion")
    has_cases = verdict.proof is not None and any(step.rule == "cases" for step in steps(verdict.proof))
    law: list[Inline] = [
        "With the margins fixed, the chance of a table times ",
        Math(fp * fn),
        " is the chance of",
    ]
    law += [" the table with one more true positive times its ", Math(tp * tn), "."]
    mean: Inline = [Math("f"), " is ", Math(level)]
    return [
        Paragraph("Let"),
        Display([Math("h = ", h)], "."),
        Paragraph("Where neither margin is constant, putting all over one denominator gives"),
        Display([printer.math(identity)], "."),
        *([Paragraph("In detail:"), *proof] if has_cases else []),
        Paragraph([law, " So the last two terms have the same mean, and the mean of ", mean, "."]),
    ]
