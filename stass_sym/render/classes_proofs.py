"""A proof on K classes in outline: what is summed over the classes, and which lemmas the kernel checked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..engine.verdict import Verdict
from ..kernel.terms import ONE, ZERO, Term, constant, num, substitute, subterms, var
from ..logic.claims import Claim
from ..logic.matrices import CLASSES, OTHERS, SHAPES, I, J, MatrixClaim
from ..logic.summation import GeneralTheorem, plain, sums_in
from ..syntax.cells import product_of, sum_of
from ..syntax.notations import CELLS
from ..syntax.sums import (
    BINDERS,
    C,
    T,
    against_the_rest,
    cell,
    col,
    is_index,
    loose,
    matrix_latex,
    matrix_text,
    row,
)
from .document import Block, Display, Inline, Math, Paragraph, Proof, Symbol, listed

LONG = 600  # characters in a fact that is not printed
_SHAPES = {(True, False): "diagonal", (False, True): "zero on its diagonal"}
_STEPS = {
    "add_up": "Summing over the classes",
    "compare": "Class by class",
    "evaluate": "Adding up",
    "bound": "Among the terms",
    "exchange": "Exchanging the sums",
    "reorder": "A sum may take the classes in any order, so",
}


def formula(term: Term, names: Mapping[Term, Symbol] | None = None) -> Symbol:
    spellings = ({t: x.spelt(kind) for t, x in (names or {}).items()} for kind in ("text", "latex"))
    return Symbol(matrix_text(term, next(spellings)), matrix_latex(term, next(spellings)))


def _matrices(claim: MatrixClaim) -> list[Block]:
    """How the two matrices are written."""
    if len(claim.matrices) == 1 and claim.free == [C]:
        return []
    shapes: list[Inline] = [
        [Math(of.value), f" is {_SHAPES[SHAPES[of]]}"] for of in claim.free if of is not C
    ]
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


def _in_cells(term: Term) -> Term | None:
    """A linear form in one class's counts, in its tp, fp, fn and tn, unless that takes all four."""
    classes = [x for x in CLASSES if x in term.free]
    if len(classes) != 1 or sums_in(term):
        return None
    (x,), (tp, fp, fn, tn) = classes, (cells := tuple(map(var, CELLS)))
    flat = substitute(term, {cell(x, x): tp, row(x): tp + fn, col(x): tp + fp, T: tp + fp + fn + tn})
    if not flat.free <= set(cells) or not all(
        t.op in ("num", "var", "add", "neg")
        or (t.op == "mul" and t.args[:-1] == t.args[:1] and t.args[0].op == "num")
        for t in subterms(flat)
    ):
        return None
    level, *values = (
        constant(substitute(flat, {v: num(int(v is one)) for v in cells})) or 0 for one in (ONE, *cells)
    )
    positives, negatives, right, wrong = against_the_rest(x)
    parts = zip((right, wrong, positives - right, negatives - wrong), values, strict=True)
    kept = [part if value - level == 1 else (value - level) * part for part, value in parts if value != level]
    return sum_of(kept + [num(level)] * bool(level)) if len(kept) < 4 else None


def _light(term: Term) -> Term:
    """Without the summands 0 and the factors 1 that the rules leave in."""
    if term.op in BINDERS or not term.args:
        return term
    if term.op == "add" and (short := _in_cells(term)) is not None:
        return short
    args = list(map(_light, term.args))
    if term.op == "add":
        return sum_of([x for x in args if x is not ZERO and x is not -ZERO])
    return product_of([x for x in args if x is not ONE]) if term.op == "mul" else Term(term.op, tuple(args))


def _sum(one: Term, claim: MatrixClaim) -> Math:
    """As a sum in the formula, at A or at B, if it is one."""
    indices, own = [v for v in one.free if is_index(v)], var("own")
    counts = [T, *map(row, indices), *map(col, indices), *(cell(i, j) for i in indices for j in indices)]
    for name, matrix in zip("AB", claim.matrices, strict=False) if claim.matrices[1:] else ():
        back = substitute(one, {plain(matrix.put_in(x)): substitute(x, {C: own}) for x in counts[::-1]})
        if own in back.free and back.free.isdisjoint((*SHAPES, *CLASSES)) and matrix.cell is not ONE:
            return Math(formula(substitute(back, {own: C})), Symbol(f" at {name}", rf" \text{{ at }} {name}"))
    return Math(formula(one))


def _cancels(fact: Term) -> bool:
    """Whether it only says that a term is not below itself."""
    parts = fact.args[0].args if fact.op == ">=" and fact.args[0].op == "add" else ()
    return len(parts) == 2 and matrix_text(-parts[0]) == matrix_text(parts[1])


def _outline(theorem: GeneralTheorem) -> list[Block]:
    """Each sum is written once, and then goes by a letter. Routine facts are left out."""
    claim = theorem.claim
    if claim.is_permuted:
        return [Paragraph("No class is singled out, and each sum may take the classes in any order.")]
    blocks = _matrices(claim)
    names: dict[Term, Symbol] = {}
    for line, fact in zip(theorem.lines, theorem.facts, strict=True):
        is_routine = line.rule == "deduce" and (line is theorem.lines[-1] or fact.op not in (">", ">="))
        if (
            is_routine
            or _cancels(fact)
            or len(formula(fact, dict.fromkeys(sums_in(fact), Symbol("S", "S"))).text) > LONG
        ):
            continue
        lines = []
        for one in (t for t in sums_in(fact) if t not in names):
            own, k = "".join(x.value for x in OTHERS if x in loose(one)), len(names) + 1
            names[one] = Symbol(f"S{k}" + f"[{own}]" * bool(own), f"S_{{{k}{',' * bool(own)}{own}}}")
            lines.append(Math(names[one], " = ", _sum(one, claim)))
        others = [Math(x.value) for x in OTHERS[: line.depth] if x in loose(fact)]
        every = "For any " + "other " * bool(claim.named) + "class" + "es" * (len(others) > 1) + " "
        start: Inline = [every, listed(others)] if others else _STEPS.get(line.rule, "By algebra")
        blocks += [Paragraph("Let"), Display(lines, ".")] if lines else []
        blocks += [Paragraph([start, ","]), Display([Math(formula(_light(fact), names))], ".")]
    return [*blocks, Paragraph("The claim follows by algebra, which the kernel checks.")]


def setting(claim: Claim) -> str:
    """What the two matrices of a property are."""
    return getattr(claim.statement.within, "words", "")


def proof(verdicts: Sequence[Verdict]) -> Proof:
    blocks: list[Block] = []
    for verdict in verdicts:
        blocks += [Paragraph(f"Suppose that {words}.")] if (words := setting(verdict.claim)) else []
        if verdict.general:
            blocks += _outline(verdict.general)
            continue
        count = len(verdict.written_out[verdict.claim.statement.within.classes or 0])
        choices = f", for each of the {count} choices of classes," * (count > 1)
        written = f"With the sums written out{choices} this is a claim on the cells, which the kernel checks."
        blocks.append(Paragraph(written if count else "That takes more classes than there are."))
    return Proof(blocks)
