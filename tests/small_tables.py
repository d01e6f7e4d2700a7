"""Small tables by their cells, and the brute force's values on them."""

from itertools import product

from tests import brute


def at(formula, tp, fp, fn, tn):
    """None where the cells make no two-class table, or the formula has no value."""
    table = brute.table(*map(brute.rational, (tp + fn, fp + tn, tp, fp)))
    return formula.at(table) if table.valid else None


def value(formula, tp, fp, fn, tn):
    """One-class tables count. None where the formula has no value."""
    return formula.at(brute.table(*map(brute.rational, (tp + fn, fp + tn, tp, fp))))


def all_cells(sizes=range(4)):
    return [c for c in product(sizes, repeat=4) if any(c)]


def cells(sizes=range(4)):
    return [c for c in product(sizes, repeat=4) if c[0] + c[2] and c[1] + c[3]]
