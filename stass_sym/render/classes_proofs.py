"""A proof on K classes in outline: what is summed over the classes, and which lemmas the kernel checked."""

from __future__ import annotations

from collections.abc import Mapping

from ..engine.classes import Findings
from ..kernel.terms import Term
from ..logic.matrices import OTHERS, SHAPES, I, J, MatrixClaim
from ..logic.summation import GeneralTheorem, outside
from ..syntax.sums import BINDERS, C, loose, matrix_latex, matrix_text
from .document import Block, Display, Inline, Math, Paragraph, Proof, Symbol, listed

LONG = 600  # characters in a fact that is not printed
_SHAPES = {(True, False): "diagonal", (False, True): "zero on its diagonal"}
_STEPS = {
    "add_up": "Summing over the classes",
    "compare": "Class by class",
    "evaluate": "Adding up",
    "exchange": "Exchanging the sums",
    "reorder": "A sum may take the classes in any order, so",
}


def formula(term: Term, names: Mapping[Term, Symbol] | None = None) -> Symbol:
    spellings = ({t: x.spelt(kind) for t, x in (names or {}).items()} for kind in ("text", "latex"))
    return Symbol(matrix_text(term, next(spellings)), matrix_latex(term, next(spellings)))


def _setting(claim: MatrixClaim) -> list[Block]:
    """How the two matrices are written."""
    if len(claim.matrices) == 1 and claim.free == [C]:
        return []
    shapes = [[Math(of.value), f" is {_SHAPES[SHAPES[of]]}"] for of in claim.free if of is not C]
    classes: Inline = (
        [" for different classes ", listed(Math(x.value) for x in claim.named)] if claim.named else ""
    )
    cells = [
        Math(
            Symbol(f"{name}[i,j] = ", f"{name}_{{ij}} = "),
            formula(m.cell, {I: Symbol("i", "i"), J: Symbol("j", "j")}),
        )
        for name, m in zip("AB", claim.matrices, strict=False)
    ]
    where: list[Block] = [Paragraph(["where ", listed(shapes), "."])] if shapes else []
    return [Paragraph(["Write", classes]), Display(cells, "," if shapes else "."), *where]


def _outline(theorem: GeneralTheorem) -> list[Block]:
    """Each sum is written once, and then goes by a letter. Routine facts are left out."""
    claim = theorem.claim
    if claim.is_permuted:
        return [Paragraph("No class is singled out, and each sum may take the classes in any order.")]
    blocks = _setting(claim)
    names: dict[Term, Symbol] = {}
    used = {h for line in theorem.lines if line.rule == "deduce" for h in line.given}
    for line, fact in zip(theorem.lines, theorem.facts, strict=True):
        is_last = line is theorem.lines[-1]
        if (
            fact.op not in ("==", ">", ">=")
            and not is_last
            or (fact.op == "==" and line.rule == "deduce" and not is_last)
        ):
            continue
        fresh = [t for t in outside(fact) if t.op in BINDERS and t not in names]
        lines = []
        for one in fresh:
            own = "".join(x.value for x in OTHERS if x in loose(one))
            shown, k = formula(one), len(names) + 1
            names[one] = Symbol(f"S{k}" + f"[{own}]" * bool(own), f"S_{{{k}{',' * bool(own)}{own}}}")
            lines.append(Math(names[one], " = ", shown))
        if is_last and len(claim.matrices) > 1 and line.rule == "deduce":
            blocks += [Paragraph("Let"), Display(lines, ".")] if lines else []
            break
        others = [Math(x.value) for x in OTHERS[: line.depth] if x in loose(fact)]
        every = "For any " + "other " * bool(claim.named) + "class" + "es" * (len(others) > 1) + " "
        start: Inline = (
            [every, listed(others)] if others else _STEPS.get(line.rule, "Then" if used else "By algebra")
        )
        shown = formula(fact, names)
        if len(shown.text) <= LONG:
            blocks += [Paragraph("Let"), Display(lines, ".")] if lines else []
            blocks += [Paragraph([start, ","]), Display([Math(shown)], ".")]
    return [*blocks, Paragraph("The claim follows by algebra.")]


def proof(found: Findings, cases: Mapping[MatrixClaim, str]) -> Proof:
    blocks: list[Block] = []
    for claim, words in cases.items():
        blocks += [Paragraph(f"Suppose that {words}.")] if words else []
        if claim in found.general:
            blocks += _outline(found.general[claim])
            continue
        count = len(found.written_out[claim, found.classes or 0])
        choices = f", for each of the {count} choices of classes," * (count > 1)
        written = f"With the sums written out{choices} this is a claim on the cells, which the kernel checks."
        blocks.append(Paragraph(written if count else "That takes more classes than there are."))
    return Proof(blocks)
