"""Tables by which cells are zero (15 faces) and which classes have cases, and conditions that name them."""

from __future__ import annotations

from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from ..kernel.terms import ZERO, M, N, Term, all_of, any_of, equal, m, n, subterms
from ..syntax.cells import sum_of
from .tables import P, Table

Face = tuple[bool, ...]  # whether each of tp, fp, fn, tn is positive
Faces = frozenset[Face]
Pattern = tuple[bool | None, ...]  # None leaves a cell free

FACES: Faces = frozenset(face for face in product((True, False), repeat=4) if any(face))


class DomainKind(NamedTuple):
    """The domains with cases in both classes, or in just one. `table` has 0 for an empty class's counts."""

    table: Table
    condition: Term
    faces: Faces

    def restricted(self, term: Term) -> Term:
        """The term with 0 for each count of the empty class. It keeps its values and its gaps."""
        if self.table == P:
            return term
        done: dict[Term, Term] = dict(zip(P, self.table, strict=True))
        for part in subterms(term):
            args = tuple(done[x] for x in part.args if done[x] is not ZERO or part.op not in ("add", "neg"))
            if part.op in ("add", "neg") and len(args) < 1 + (part.op == "add"):
                done[part] = args[0] if args else ZERO
            else:
                done.setdefault(part, Term(part.op, args, part.value))
        return done[term]


def _with_classes(inside: bool, outside: bool) -> Faces:
    return frozenset(f for f in FACES if (f[0] or f[2], f[1] or f[3]) == (inside, outside))


TWO_CLASS = DomainKind(P, all_of(M > 0, N > 0), _with_classes(True, True))
ONLY_NEGATIVES = DomainKind(Table(ZERO, N, ZERO, n), equal(M, 0), _with_classes(False, True))
ONLY_POSITIVES = DomainKind(Table(M, ZERO, m, ZERO), equal(N, 0), _with_classes(True, False))
ONE_CLASS = (ONLY_NEGATIVES, ONLY_POSITIVES)
KINDS = (TWO_CLASS, *ONE_CLASS)


def condition_of(pattern: Pattern, notation: str = "confusion") -> Term:
    """Such as `tp + fp = 0 and fn > 0`."""
    cells = list(P.cells.values())
    zero = [cell for cell, positive in zip(cells, pattern, strict=True) if positive is False]
    parts = [cell > 0 for cell, positive in zip(cells, pattern, strict=True) if positive]
    if notation == "naish" and False in pattern[2:]:  # m = M, as that notation has no name for M - m
        if pattern == (None, None, False, False):
            return equal(m + n, M + N)
        edges = [equal(x, y) for x, y in ((m, 0), (n, 0), (m, M), (n, N))]
        met = [edge for edge, positive in zip(edges, pattern, strict=True) if positive is False]
        for i, kind in enumerate(ONE_CLASS):
            if pattern[i] is pattern[i + 2] is False:
                met = [kind.condition, *(edge for edge in met if edge not in edges[i::2])]
        return all_of(*met, *parts)
    if zero:
        parts.insert(0, equal(sum_of(zero), ZERO))
    return all_of(*parts)


@cache
def _named(among: Faces) -> dict[Faces, Pattern | Term]:
    """The shortest pattern, or condition on the classes, for each set of these faces that has one."""
    found: dict[Faces, Pattern | Term] = {}
    for pattern in sorted(product((False, None, True), repeat=4), key=lambda p: -p.count(None)):
        faces = (f for f in among if all(want in (None, has) for want, has in zip(pattern, f, strict=True)))
        found.setdefault(frozenset(faces), pattern)
    found.setdefault(among - ONLY_NEGATIVES.faces, M > 0)
    found.setdefault(among - ONLY_POSITIVES.faces, N > 0)
    found.setdefault(among & TWO_CLASS.faces, TWO_CLASS.condition)
    del found[frozenset()]
    return found


@cache
def on_faces(faces: Faces, notation: str, optional: Faces = frozenset(), among: Faces = FACES) -> Term:
    """A shortest condition that, `among` some faces, takes in all these and no others but the optional."""
    inside = [group for group in _named(among) if group <= faces | optional and group & faces]
    widest = [group for group in inside if not any(group < other for other in inside)]
    choices = (choice for size in range(len(widest) + 1) for choice in combinations(widest, size))
    names = (_named(among)[group] for group in next(c for c in choices if faces <= frozenset().union(*c)))
    return any_of(*(x if isinstance(x, Term) else condition_of(x, notation) for x in names))
