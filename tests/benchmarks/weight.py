"""m-weights on large domains: python -m tests.benchmarks.weight

The exact alternative sorts Fractions and counts inversions with SciPy's Kendall's tau. The float alternative
is NumPy and the same tau, and is not exact: the last column says if its answer differs.
"""

from fractions import Fraction

import numpy as np
from scipy.stats import kendalltau
from tabulate import tabulate

from stass_sym.analysis.weighing.weight import cardinality_weight, set_weight

from .timing import timed

# In floats, and as the top and bottom of a fraction that ranks alike.
MEASURES = {
    "simple-matching": (lambda M, m, n: (m + M - n) / (2 * M), lambda M, m, n: (m - n, 1)),
    "jaccard": (lambda M, m, n: m / (M + n), lambda M, m, n: (m, M + n)),
    "ochiai": (lambda M, m, n: m / np.sqrt(M * (m + n)), lambda M, m, n: (m * m, m + n)),
    "mcc": (
        lambda M, m, n: (m - n) / np.sqrt((m + n) * (2 * M - m - n)),
        lambda M, m, n: ((m - n) * abs(m - n), (m + n) * (2 * M - m - n)),
    ),
}


def by_tau(M, m, n, values):
    pairs, sizes = len(m) * (len(m) - 1) / 2, np.unique(values, return_counts=True)[1]
    top, untied = m * (M + 1) - n, pairs - (sizes * (sizes - 1) / 2).sum()
    own = pairs - kendalltau(top, values).statistic * np.sqrt(pairs * untied)
    return 1 - own / (pairs - kendalltau(top, m - n * (M + 1)).statistic * pairs)


def in_floats(name, M):
    m, n = np.divmod(np.arange((M + 1) ** 2), M + 1)
    with np.errstate(invalid="ignore"):
        values = MEASURES[name][0](M, m, n)
    kept = ~np.isnan(values)
    return by_tau(M, m[kept], n[kept], values[kept])


def in_fractions(name, M):
    parts = {(m, n): MEASURES[name][1](M, m, n) for m in range(M + 1) for n in range(M + 1)}
    values = {point: Fraction(*part) for point, part in parts.items() if part[1]}
    ranks = {value: i for i, value in enumerate(sorted(set(values.values())))}
    return by_tau(M, *np.array(list(values)).T, np.array([ranks[value] for value in values.values()]))


def main():
    rows = []
    cardinality_weight("jaccard", 2, 2)
    for M in (300, 1000):
        for name in MEASURES:
            ours, seconds = timed(cardinality_weight, name, M, M)
            rough, floats = timed(in_floats, name, M)
            slow, fractions = timed(in_fractions, name, M)
            assert abs(slow - float(ours)) < 1e-13
            wrong = abs(rough - float(ours)) > 1e-13
            rows.append([name, M, seconds, fractions / seconds, floats / seconds, "yes" if wrong else "no"])
    headers = ["measure", "M = N", "seconds", "Fractions / ours", "floats / ours", "floats wrong"]
    print(tabulate(rows, headers, floatfmt=".2f"), end="\n\n")
    for name, M, N in [
        ("mcc", 3160, 3160),
        ("mcc", 1000, 999),
        ("yule-y", 1000, 1000),
        ("mutual-information", 1000, 1000),
    ]:
        result, seconds = timed(cardinality_weight, name, M, N)
        print(f"{name}, {M} x {N}, {result.points:,} points: {seconds:.1f} s")
    _, seconds = timed(set_weight, "jaccard-m", "ample2", 1000, 1000)
    print(f"set m-weight of jaccard-m and ample2, 1000 x 1000: {seconds:.1f} s")


if __name__ == "__main__":
    main()
