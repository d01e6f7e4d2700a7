"""Rewrites a term in the names of a notation, ready to print."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..kernel.terms import CACHED, M, N, Rational, Term, m, n, num, var
from .notations import CELLS, PROBABILITY_NAMES, TOTAL, notation_named

# Each column's margin, its upper cell at the first and second point, and the cells' names.
_COLUMNS = [(M, (m, var("m'")), "tp", "fn"), (N, (n, var("n'")), "fp", "tn")]
_IN_TABLE = frozenset(v for margin, points, _, _ in _COLUMNS for v in (margin, *points))
_DETERMINANT = N * m - M * n
_ORDER = [cell + prime for prime in ("", "'") for cell in CELLS]


def label(text: str) -> Term:
    """A leaf that prints as the given text."""
    return Term("label", (), text)


def cells_at(positives: Term, negatives: Term, tp: Term, fp: Term) -> tuple[Term, ...]:
    """tp, fp, fn and tn, from M, N, m and n."""

    def rest(margin: Term, cell: Term) -> Term:
        return margin.args[1] if margin.op == "add" and margin.args[:-1] == (cell,) else margin - cell

    return tp, fp, rest(positives, tp), rest(negatives, fp)


def _multiple(term: Term) -> tuple[Rational, Term]:
    if term.op == "neg":
        factor, rest = _multiple(term.args[0])
        return -factor, rest
    if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "num":
        return term.args[0].value, term.args[1]
    return 1, term


def _in_cells(weights: Mapping[Term, Rational]) -> list[Term]:
    """A linear form in M, N and points, as summands in cells. Positive ones come first."""
    cells: dict[str, Rational] = {}
    second = any(points[1] in weights for _, points, _, _ in _COLUMNS)
    first = any(points[0] in weights for _, points, _, _ in _COLUMNS)
    for margin, (here, there), upper, lower in _COLUMNS:
        cells[upper], cells[upper + "'"] = weights.get(here, 0), weights.get(there, 0)
        prime = "'" * (second and (not first or (there in weights and here not in weights)))
        cells[upper + prime] += weights.get(margin, 0)
        cells[lower + prime] = weights.get(margin, 0)
    names = sorted((name for name in _ORDER if cells.get(name)), key=lambda name: cells[name] < 0)
    return [var(name) if cells[name] == 1 else num(cells[name]) * var(name) for name in names]


def sum_of(parts: Sequence[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Term("add", tuple(parts))


def product_of(parts: Sequence[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Term("mul", tuple(parts))


def _needs(term: Term, notation: str) -> set[str]:
    """The names that a notation may print for the table."""
    if notation != "naish":
        return set(notation_named(notation).cells)
    used = {v.value.rstrip("'") for v in term.free}
    return used | {letter for cell, letter in zip(CELLS, "mnop", strict=True) if cell in used}


def named(term: Term, notation: str, names: Mapping[Term, str]) -> tuple[Term, str]:
    """The term over labels and cells (or M, N, m, n in naish), and the notation to print it in."""
    taken = {v.value[1:].replace("_", "") for v in term.free if v.value.startswith("$")}
    # A parameter may have taken the name of a cell, which must then go by another.
    notation = next((x for x in (notation, "confusion", "naish") if not taken & _needs(term, x)), notation)
    style = _Style(notation, frozenset(names.items()), "T" not in taken)
    return _renamed(term, style), notation


class _Style(NamedTuple):
    notation: str
    names: frozenset[tuple[Term, str]]
    has_total: bool  # whether T is free to stand for it


@lru_cache(32)
def _labels(names: frozenset[tuple[Term, str]]) -> dict[Term, Term]:
    return {part: label(text) for part, text in names}


@lru_cache(CACHED)
def _renamed(t: Term, style: _Style) -> Term:
    notation = style.notation
    if t in (labels := _labels(style.names)):
        return labels[t]
    if t.op == "hold":
        return _renamed(t.args[0], style)
    if t.op[0] == "@":  # a measure at M, N, m, n, which is written with the cells
        return Term(t.op, tuple([_renamed(cell, style) for cell in cells_at(*t.args)]))
    if notation == "probability" and t in PROBABILITY_NAMES:
        return Term("probability", (), PROBABILITY_NAMES[t])
    if notation == "probability" and t is TOTAL and style.has_total:
        return var("T")
    if notation != "naish" and t is _DETERMINANT:
        tp, fp, fn, tn = map(var, CELLS)
        return tp * tn - fp * fn
    if notation != "naish" and t in _IN_TABLE:
        return sum_of(_in_cells({t: 1}))
    if notation != "naish" and t.op == "add":
        return _collected(t.args, style)
    return Term(t.op, tuple([_renamed(arg, style) for arg in t.args])) if t.args else t


def _collected(summands: tuple[Term, ...], style: _Style) -> Term:
    """M + n - m is fp + fn, not tp + fn + fp - tp."""
    labels = _labels(style.names)
    weights: dict[Term, Rational] = {}
    rest, place = [], 0
    for summand in summands:
        factor, x = _multiple(summand)
        if x in _IN_TABLE and x not in labels and summand not in labels:
            weights[x] = weights.get(x, 0) + factor
        else:
            rest.append(_renamed(summand, style))
            place += not weights
    if M not in weights and N not in weights:
        return sum_of([_renamed(summand, style) for summand in summands])
    return sum_of(rest[:place] + _in_cells(weights) + rest[place:])
