"""How much of the catalogue's edges and range is settled, and how fast: python -m tests.benchmarks.edges"""

from collections import Counter
from statistics import median
from time import process_time

from stass_sym import Measure
from stass_sym.analysis.gaps import undefined_where
from stass_sym.analysis.ranges.edges import edges
from stass_sym.library import catalogue
from stass_sym.logic.faces import KINDS


def timed(function, *args, **options):
    start = process_time()
    return function(*args, **options), process_time() - start


def main():
    measures = [measure for entry in catalogue.entries() if not (measure := Measure(entry.id)).parameters]
    gaps = [timed(undefined_where, measure, "whole", KINDS)[1] for measure in measures]
    results, seconds = zip(*(timed(edges, measure, timeout=0.5) for measure in measures), strict=True)
    print(f"{len(measures)} measures")
    print(f"gaps: median {1000 * median(gaps):.1f} ms, most {1000 * max(gaps):.0f} ms")
    print(f"edges: median {median(seconds):.2f} s, most {max(seconds):.1f} s")
    print("bounds:", dict(Counter(bound.kind for r in results for bound in (r.lower, r.upper))))
    on_domains = [b for r in results for b in (r.domain_lower, r.domain_upper) if b is not None]
    print("bounds on a domain:", sum(all(other for _, other in b.otherwise) for b in on_domains))
    print("at independence:", dict(Counter(r.independence.kind for r in results)))


if __name__ == "__main__":
    main()
