"""How much of the catalogue's edges and range is settled, and how fast. Each unknown is named.

python -m tests.benchmarks.edges [--timeout 3]
"""

from collections import Counter
from statistics import median
from time import process_time

import click

from stass_sym import Measure, edges
from stass_sym.library import catalogue


def _is_whole(bound):
    """Whether every domain has its bound."""
    return bound is not None and all(other for _, other in bound.otherwise)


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
        for side in (side for side in ("lower", "upper") if not _is_whole(getattr(found, f"domain_{side}"))):
            print(f"unknown: the {side} bound of {measure.name} on one domain", flush=True)
        for gap in (gap for gap in found.gap_limits if gap.kind == "unknown"):
            print(f"unknown: the limit of {measure.name} where {gap.where}", flush=True)
    print(f"{len(results)} measures: median {median(seconds):.2f} s, most {max(seconds):.1f} s")
    print("bounds:", dict(Counter(bound.kind for r in results for bound in (r.lower, r.upper))))
    print("bounds on a domain:", sum(_is_whole(b) for r in results for b in (r.domain_lower, r.domain_upper)))
    print("at independence:", dict(Counter(r.independence.kind for r in results)))
    print("limits at gaps:", dict(Counter(gap.kind for r in results for gap in r.gap_limits)))


if __name__ == "__main__":
    main()
