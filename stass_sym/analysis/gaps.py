"""Where a measure is undefined.

A formula has a list of needs, such as a denominator not being zero. Most are settled on each face of the
tables (each choice of which cells are zero), and the faces where one fails are named by a short condition.
A need that cuts through a face is kept as a condition of its own, after those that make it meaningful.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import product

import numpy as np

from ..calculation.floats import Array, Estimate, Guesses, estimate_of
from ..calculation.simplify import MIRRORED, simplified
from ..engine.budget import Clock
from ..engine.decide import follows
from ..engine.refute.enumeration import small_tables
from ..engine.refute.sampling import random_tables
from ..kernel.exact import Undecided
from ..kernel.normal import TooLarge, is_rational, rational_form
from ..kernel.rules import Sequent
from ..kernel.signs import difference, same_sign_as
from ..kernel.terms import (
    FALSE,
    SIGNS,
    TRUE,
    ZERO,
    M,
    N,
    Term,
    all_of,
    any_of,
    conjuncts,
    constant,
    defined,
    equal,
    m,
    n,
    negation,
    substitute,
    var,
)
from ..library.measure import Measure
from ..logic.faces import FACES, KINDS, TWO_CLASS, DomainKind, Face, Faces, condition_of, on_faces
from ..logic.spaces import ONE_TABLE
from ..logic.statements import Statement
from ..logic.tables import IN_CELLS, D, P
from ..syntax.cells import sum_of

SECONDS = 1.0  # for all the proofs about faces
CELLS = _TP, _FP, _FN, _TN = m, n, var("fn"), var("tn")


def _bit(face: Face) -> int:
    """The face's place in the kernel's masks."""
    return 1 << sum(positive << i for i, positive in enumerate(face))


def _needs(term: Term) -> Iterator[Term]:
    """Conditions that all hold just where the term has a value. Each has one where those before it hold."""
    if term.op == "if" and term.args[0] is defined(term.args[1]) and defined(term.args[2]) is TRUE:
        return  # the gaps were filled by a convention
    for need in conjuncts(defined(term)):
        yield from _factored(need)


def _factored(need: Term) -> Iterator[Term]:
    """A product is not zero just where none of its factors is."""
    if need.op != "!=":
        yield need
        return
    x = difference(need)
    if (inner := x.args[0] if x.op in ("abs", "div", "neg") else same_sign_as(x)) is not None:
        parts = [inner]
    elif x.op == "mul":
        parts = list(x.args)
    elif x.op == "pow" and (constant(x.args[1]) or 0) > 0:
        parts = [x.args[0]]
    else:
        parts = [x]
        with suppress(TooLarge):
            # A factor that cancels, as in (m/m - 1), is the concern of an earlier need.
            if is_rational(x) and defined(x) is not TRUE and (form := rational_form(x)).number:
                parts = [factor for factor, k in form.powers if k > 0]
    for part in parts:
        yield from [need] if part is x else _factored(Term("!=", (part, ZERO)))


def _tables(faces: Faces, ranges: Term) -> Sequent:
    """What is known of every table on these faces."""
    inside, outside = _TP + _FN, _FP + _TN
    cases = (inside > 0, outside > 0) if faces == TWO_CLASS.faces else (inside + outside > 0,)
    return Sequent(CELLS, frozenset(), (), TRUE).given(*cases, ranges)


@cache
def _sample() -> tuple[dict[Term, Estimate], Array]:
    """Some tables, and the bit of each one's face."""
    tables = np.c_[small_tables(7), random_tables(np.random.default_rng(0), 200, 3).astype(int)]
    M, N, m, n = tables
    return dict(zip(P, map(estimate_of, tables), strict=True)), _bit((m > 0, n > 0, M > m, N > n))


@lru_cache(64)
def _seen(need: Term) -> tuple[int, ...]:
    """The faces on which floats find the need true, and those on which they find it false."""
    variables, bits = _sample()
    truth = Guesses(variables).truth(need) if need.free.issubset(P) else (False, False)
    return tuple(int(np.bitwise_or.reduce(bits * where)) for where in truth)


class _Gaps:
    """The needs of a measure, on the faces of one kind of domain."""

    def __init__(self, measure: Measure, over: str, kind: DomainKind) -> None:
        self.ranges, self.clock = measure.ranges, Clock(SECONDS / (1 if kind is TWO_CLASS else 4))
        self.faces = sorted(kind.faces, reverse=True)
        self.tables = _tables(kind.faces, measure.ranges)
        self.over = "real" if over == "integral" and kind is TWO_CLASS else over
        self.lost: set[Face] = set()  # where the measure is defined nowhere
        self.met: list[Term] = []  # the needs so far
        self.unsettled = {need: self.cuts(need) for need in dict.fromkeys(_needs(measure.term))}

    def proves(self, goal: Term, face: Face) -> bool:
        """Whether the goal holds all over the face, wherever the earlier needs do."""
        cells = zip(P.cells.values(), face, strict=True)
        hypotheses = (*(cell > 0 if positive else equal(cell, 0) for cell, positive in cells), *self.met)
        return follows(Statement(goal, hypotheses, ONE_TABLE), self.ranges, self.over, self.clock)

    def cuts(self, need: Term) -> set[Face]:
        """Take in a need. Returns the faces on which it is neither shown to hold nor shown to fail."""
        in_cells, unsettled = substitute(need, IN_CELLS), set(self.faces)
        with suppress(TooLarge, Undecided):
            true, false = self.tables.context.truth(in_cells)
            self.lost |= {face for face in self.faces if not true & _bit(face)}
            unsettled = {face for face in self.faces if false & _bit(face)} - self.lost
            true, false = _seen(need) if unsettled else (0, 0)
            is_cut = any(true & false & _bit(face) for face in unsettled)
            for face in () if is_cut else sorted(unsettled, reverse=True):
                fails = false & _bit(face)
                if not self.proves(negation(need) if fails else need, face):
                    break
                unsettled.remove(face)
                self.lost |= {face} if fails else set()
        self.met.append(need)
        return unsettled


_gaps = lru_cache(64)(_Gaps)


def _written(condition: Term, tables: Sequent, faces: Faces, notation: str) -> Term:
    """The condition, without the parts that are settled on all these faces."""
    with suppress(TooLarge, Undecided):
        mask = sum(map(_bit, faces))
        true, false = tables.context.truth(substitute(condition, IN_CELLS))
        if not true & mask or not false & mask:
            return TRUE if true & mask else FALSE
    if condition.op in ("and", "or"):
        parts = [_written(part, tables, faces, notation) for part in condition.args]
        if condition.op == "or":
            return any_of(*parts)
        return FALSE if FALSE in parts else all_of(*parts)
    return _comparison(condition, notation) if condition.op in SIGNS else condition


def _comparison(condition: Term, notation: str) -> Term:
    """`m - n = 0` as `m = n`. Only polynomials are rewritten, since they have no gaps to lose."""
    op, x = condition.op, difference(condition)
    if not is_rational(x) or defined(x) is not TRUE:
        return condition
    with suppress(TooLarge):
        x = min(x, simplified(x, notation), key=lambda term: term.order[0] * (1 + (term is x)))
    if x.op == "neg":
        op, x = MIRRORED[op], x.args[0]
    parts = x.args if x.op == "add" and x not in (M - m, N - n) else (x,)
    sides = [p for p in parts if p.op != "neg"], [p.args[0] for p in parts if p.op == "neg"]
    return Term(op, tuple(map(sum_of, sides)))


def _faces(kinds: tuple[DomainKind, ...]) -> tuple[Faces, Faces]:
    """Those of these kinds, and those from which a condition must tell them apart."""
    asked = frozenset().union(*(kind.faces for kind in kinds))
    return asked, asked if kinds == (TWO_CLASS,) else FACES


@lru_cache(64)
def _parts(measure: Measure, notation: str, over: str, kinds: tuple[DomainKind, ...]) -> tuple[Faces, Term]:
    """The faces on which it has no value, and a condition for its gaps on the others."""
    found = [_gaps(measure, over, kind) for kind in kinds]
    asked, among = _faces(kinds)
    lost = frozenset().union(*(gaps.lost for gaps in found))
    tables, left = _tables(among, measure.ranges), asked - lost
    cutting = (need for need in found[0].unsettled if any(gaps.unsettled[need] & left for gaps in found))
    return lost, any_of(*(_written(negation(need), tables, left, notation) for need in cutting))


def lost_faces(measure: Measure, over: str) -> tuple[Faces, tuple[Term, ...]]:
    """The faces on which it has no value, and the conditions that name its other gaps."""
    lost, rest = _parts(measure, measure.notation, over, KINDS)
    return lost, rest.args if rest.op == "or" else (rest,)


@lru_cache(64)
def _undefined_where(
    measure: Measure, notation: str, over: str, kinds: tuple[DomainKind, ...]
) -> Term | None:
    lost, rest = _parts(measure, notation, over, kinds)
    asked, among = _faces(kinds)
    tables, left = _tables(among, measure.ranges), asked - lost
    if asked != among and rest is not FALSE:
        rest = all_of(on_faces(left, notation, lost), rest)
    # `m + n = 0 or m = n` is just `m = n`.
    covered = lost if rest is not FALSE and defined(rest) is TRUE else ()
    implied = frozenset(f for f in covered if _written(rest, tables, frozenset({f}), notation) is TRUE)
    where = any_of(on_faces(lost - implied, notation, implied, among), rest)
    return None if where is FALSE else where


def undefined_where(measure: Measure, over: str, kinds: tuple[DomainKind, ...] = (TWO_CLASS,)) -> Term | None:
    """A condition that is true on just those `over` points of these kinds where the formula has no value.

    None says that it is defined on all of them. The parameters are taken to be in their ranges. The
    condition for two-class domains alone, those of the properties, takes M and N to be positive.
    """
    return _undefined_where(measure, measure.notation, over, kinds)


_WORDS = {
    "tp": "there are no true positives",
    "fp": "there are no false positives",
    "fn": "there are no false negatives",
    "tn": "there are no true negatives",
    "tp fp": "no case has the attribute",
    "fn tn": "every case has the attribute",
    "fp fn": "the two sets agree on every case",
    "tp tn": "the two sets disagree on every case",
    "tp fn": "the base set is empty",
    "fp tn": "every case is in the base set",
    "fp fn tn": "every case is a true positive",
    "tp fn tn": "every case is a false positive",
    "tp fp tn": "every case is a false negative",
    "tp fp fn": "every case is a true negative",
}


def _phrase(condition: Term) -> str | None:
    for (cells, words), notation in product(_WORDS.items(), ("naish", "confusion")):
        pattern = tuple(False if cell in cells else None for cell in ("tp", "fp", "fn", "tn"))
        if condition is condition_of(pattern, notation):
            return words
    if condition.op == "==" and is_rational(condition):
        with suppress(TooLarge):
            factors = rational_form(difference(condition)).powers
            if factors == rational_form(D).powers:
                return "the two sets are independent"
            if condition is equal(M, N):
                return "the base set is half of the cases"
    return None


def in_words(condition: Term) -> str | None:
    """What follows "where", such as "no case has the attribute". None if only a formula will do."""
    phrases = [_phrase(part) for part in (condition.args if condition.op == "or" else (condition,))]
    if not phrases or None in phrases:
        return None
    if set(phrases) == {_WORDS[margin] for margin in ("tp fp", "fn tn", "tp fn", "fp tn")}:
        return "any margin is zero"
    none = "there are no "
    if all(phrase and phrase.startswith(none) for phrase in phrases):
        kinds = (str(phrase).removeprefix(none) for phrase in phrases)
        return "any cell is zero" if len(phrases) == 4 else none + " or no ".join(kinds)
    return (" or " if len(phrases) == 2 else ", or ").join(map(str, phrases))
