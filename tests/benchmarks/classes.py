"""Measures on K classes, beside 2x2 reports in the same run: python -m tests.benchmarks.classes"""

from collections import Counter
from statistics import median
from time import process_time

import numpy as np

from stass_sym import Measure, check
from stass_sym.library import catalogue, matrix_catalogue


def timed(function, *args, **options):
    start = process_time()
    return function(*args, **options), process_time() - start


def shown(source, **options):
    """A report, with all that its JSON needs."""
    return check(source, timeout=60, **options).to_dict()["results"]


def main():
    ids = [entry.id for entry in matrix_catalogue.entries()]
    plain = median(timed(shown, entry.id)[1] for entry in catalogue.entries() if entry.paper)
    print(f"a 2x2 report on the papers' measures: median {plain:.2f} s")
    for classes in ("all", 3):
        reports, seconds = zip(*(timed(shown, id, classes=classes) for id in ids), strict=True)
        verdicts = Counter(result["verdict"] for report in reports for result in report)
        times = f"median {median(seconds):.2f} s ({median(seconds) / plain:.1f}x), most {max(seconds):.1f} s"
        print(f"K = {classes}: {dict(verdicts)}; {times}")
    random = np.random.default_rng(0)
    rows = random.integers(0, 10, (1000, 1000)) + np.diag(random.integers(100, 5000, 1000))
    values = {id: timed(Measure(id, "matrix").at, matrix=rows)[1] for id in ids}
    slowest = {id: round(values[id], 1) for id in sorted(values, key=values.get)[-3:]}
    print(
        f"exact values at a dense matrix of 1,000 classes: median {median(values.values()):.2f} s; {slowest}"
    )


if __name__ == "__main__":
    main()
