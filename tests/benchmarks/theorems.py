"""How many published theorems and triangle inequalities are decided, and in what time.

    python -m tests.benchmarks.theorems [--timeout 10] [FILE...]

Each row of a file has its truth. Rows that are wrong, unknown, or rest on z3 are printed.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

import click

from stass_sym import check, prove

DATA = Path(__file__).parent.parent / "data"


def rows(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def settle(row, timeout=10):
    if "distance" in row:
        return check(row["distance"], "triangle-inequality", timeout=timeout, near_misses=False)[0]
    return prove(row["statement"], row.get("where"), row.get("params"), timeout=timeout, near_misses=False)


@click.command(help=__doc__)
@click.argument("files", nargs=-1)
@click.option("--timeout", default=10.0, show_default=True)
def main(files, timeout):
    wrong = 0
    for path in files or [DATA / f"{name}.jsonl" for name in ("theorems", "unseen-theorems", "distances")]:
        counts, times = Counter(), []
        for i, row in enumerate(rows(path)):
            start = time.process_time()
            result = settle(row, timeout)
            times.append(time.process_time() - start)
            truth = "proved" if row["truth"] else "refuted"
            kind = f"unknown but {str(row['truth']).lower()}" if result.verdict == "unknown" else "WRONG"
            kind = truth + " by z3" * (result.checked_by == "z3") if result.verdict == truth else kind
            counts[kind] += 1
            if kind != truth:
                print(f"{i:4} {kind}: {row.get('statement') or row['distance']:.110}", flush=True)
        wrong += counts["WRONG"]
        tally = ", ".join(f"{count} {kind}" for kind, count in counts.most_common())
        print(f"{Path(path).stem}: {tally}; median {median(times):.3f} s, {sum(times):.0f} s in all")
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
