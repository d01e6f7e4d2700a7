"""How much of the catalogue's edges and range is settled, and how fast. Each unknown bound is named.

python -m tests.benchmarks.edges [--timeout 3]
"""

from collections import Counter
from statistics import median
from time import process_time

import click

from stass_sym import Measure, edges
from stass_sym.library import catalogue


@click.command(help=__doc__)
@click.option("--timeout", default=3.0, show_default=True)
def main(timeout):
    results, seconds = [], []
    for measure in (m for entry in catalogue.entries() if not (m := Measure(entry.id)).parameters):
        start = process_time()
        results.append(found := edges(measure, timeout=timeout))
        seconds.append(process_time() - start)
        for side in (side for side in ("lower", "upper") if getattr(found, side).kind == "unknown"):
            print(f"unknown: the {side} bound of {measure.name}", flush=True)
    print(f"{len(results)} measures: median {median(seconds):.2f} s, most {max(seconds):.1f} s")
    print("bounds:", dict(Counter(bound.kind for r in results for bound in (r.lower, r.upper))))
    on_domains = [b for r in results for b in (r.domain_lower, r.domain_upper) if b is not None]
    print("bounds on a domain:", sum(all(other for _, other in b.otherwise) for b in on_domains))
    print("at independence:", dict(Counter(r.independence.kind for r in results)))
    print("limits at gaps:", dict(Counter(gap.kind for r in results for gap in r.gap_limits)))


if __name__ == "__main__":
    main()
