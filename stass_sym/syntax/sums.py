"""Terms on a confusion matrix of K classes, and how they print.

These operations stand beside the kernel's, which never sees them: `logic` writes them out or abstracts them.

    cell, row, col, total              of a matrix, which is the first argument, at the subscripts after it
    sum, mean, prod, least, greatest   (body, filter, index, ...): the filter applies first

A bound index is named by its height, #1 for the innermost. So equal sums are one term, and no index hides
another. A subscript past K has no value; nor has the mean, least or greatest of nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

from ..kernel.terms import CACHED, TRUE, Term, substitute, subterms, var
from .printing import to_latex, to_text

K, C = var("K"), var("C")
COUNTS = ("cell", "row", "col", "total")
BINDERS = ("sum", "mean", "prod", "least", "greatest")
_LETTERS = "ijlmuvwxyz"


def cell(i: Term, j: Term, of: Term = C) -> Term:
    return Term("cell", (of, i, j))


def row(i: Term, of: Term = C) -> Term:
    return Term("row", (of, i))


def col(j: Term, of: Term = C) -> Term:
    return Term("col", (of, j))


def total(of: Term = C) -> Term:
    return Term("total", (of,))


T = total()


def is_index(term: Term) -> bool:
    return term.op == "var" and term.value.startswith("#")


@lru_cache(CACHED)
def height(term: Term) -> int:
    """How many indices are bound inside one another."""
    return max(map(height, term.args), default=0) + (len(term.args) - 2) * (term.op in BINDERS)


@lru_cache(CACHED)
def loose(term: Term) -> frozenset[Term]:
    """Its variables, less the indices that it binds."""
    if not height(term):
        return term.free
    inside = frozenset().union(*map(loose, term.args))
    return inside.difference(term.args[2:]) if term.op in BINDERS else inside


def bind(op: str, body: Term, *indices: Term, where: Term = TRUE) -> Term:
    """`indices` are variables that nothing inside binds. A sum that is a margin becomes that margin."""
    if op == "sum" and where is TRUE and (plain := margin(body, indices)) is not None:
        return plain
    top = max(height(body), height(where)) + len(indices)
    names = {index: var(f"#{top - place}") for place, index in enumerate(indices)}
    return Term(op, (substitute(body, names), substitute(where, names), *names.values()))


def margin(count: Term, indices: tuple[Term, ...]) -> Term | None:
    """The sum of a cell or a margin over indices that are each one of its subscripts."""
    if count.op not in COUNTS or any(count.args[1:].count(index) != 1 for index in indices):
        return None
    of, *subscripts = count.args
    if len(indices) == len(subscripts):
        return total(of)
    return row(subscripts[0], of) if subscripts[1] is indices[0] else col(subscripts[1], of)


def against_the_rest(i: Term) -> tuple[Term, ...]:
    """M, N, m, n for class i."""
    return row(i), T - row(i), cell(i, i), col(i) - cell(i, i)


def _shown(term: Term, letters: Mapping[Term, str], latex: bool) -> str:
    write: Callable[..., str] = to_latex if latex else to_text

    def subscript(x: Term) -> str:
        return _shown(x, letters, latex)

    def count(t: Term) -> str:
        at = list(map(subscript, t.args[1:]))
        if t is T or (t.args[0] is C and t.op != "cell" and not latex):
            return t.op + f"[{at[0]}]" if at else "T"
        at = {"cell": at, "row": [*at, "+"], "col": ["+", *at], "total": ["+", "+"]}[t.op]
        return t.args[0].value + (f"_{{{''.join(at)}}}" if latex else f"[{','.join(at)}]")

    def binder(t: Term) -> str:
        body, where, *indices = t.args
        spare = [x for x in _LETTERS if x not in letters.values() and var(x) not in t.free]
        inner = {**letters, **dict(zip(indices, spare, strict=False))}
        own, word = [inner[x] for x in indices], {"least": "min", "greatest": "max"}.get(t.op, t.op)
        inside, condition = (_shown(x, inner, latex) for x in (body, where))
        if not latex:
            return f"{word}({inside} for {', '.join(own)}{'' if where is TRUE else f' if {condition}'})"
        under = ",".join(own) + ("" if where is TRUE else rf":\, {condition}")
        inside = rf"\left({inside}\right)" if body.op in ("add", "neg") else inside
        if word != "mean":
            return rf"\left(\{word}_{{{under}}} {inside}\right)"
        many = "K" if where is TRUE and len(own) == 1 else rf"\sum_{{{under}}} 1"
        return rf"\left(\frac{{1}}{{{many}}}\sum_{{{under}}} {inside}\right)"

    names, parts = dict(letters), set(subterms(term, into=lambda t: t.op not in (*BINDERS, *COUNTS)))
    for t in parts:
        if t not in names and (t.op in BINDERS or t.op in COUNTS):
            names[t] = binder(t) if t.op in BINDERS else count(t)
        if t.op == "cell" and t.args[0] is C and t.args[1] is t.args[2]:
            positives, negatives, tp, fp = against_the_rest(i := t.args[1])
            cells = {"fp": fp, "fn": positives - tp, "tn": negatives - fp}
            for name, part in (cells | {"tp": tp}).items() if parts.intersection(cells.values()) else ():
                names[part] = rf"\mathit{{{name}}}_{{{subscript(i)}}}" if latex else f"{name}[{subscript(i)}]"
    return write(term, names=names)


def matrix_text(term: Term, names: Mapping[Term, str] | None = None) -> str:
    """A term or condition on the matrix C. It reads back."""
    return _shown(term, names or {}, latex=False)


def matrix_latex(term: Term, names: Mapping[Term, str] | None = None) -> str:
    text = _shown(term, names or {}, latex=True)
    is_bare = term.op in BINDERS and term not in (names or {})
    return text.removeprefix(r"\left(").removesuffix(r"\right)") if is_bare else text
