"""How many published theorems and triangle inequalities are decided, and in what time.

    python -m tests.benchmarks.theorems [--timeout 10] [--z3] [FILE...]

Each row of a file has its truth. Rows that are wrong, unknown, or rest on z3 are printed. With --z3, the
rows that z3 can state are also given to it, as in `baseline.py`.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

import click

from stass_sym import check, prove
from stass_sym.kernel.terms import substitute

from . import baseline

DATA = Path(__file__).parent.parent / "data"


def rows(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def settle(row, timeout=10):
    if "distance" in row:
        return check(row["distance"], "triangle-inequality", timeout=timeout, near_misses=False)[0]
    return prove(row["statement"], row.get("where"), row.get("params"), timeout=timeout, near_misses=False)


def written(claim):
    """Its conditions, with the measures written out."""
    return [substitute(c, claim.values) for c in (claim.statement.conclusion, *claim.assumptions)]


@click.command(help=__doc__)
@click.argument("files", nargs=-1)
@click.option("--timeout", default=10.0, show_default=True)
@click.option("--z3", is_flag=True)
def main(files, timeout, z3):
    wrong = 0
    for path in files or sorted([*DATA.glob("*theorems.jsonl"), *DATA.glob("*distances.jsonl")]):
        counts, times, stated = Counter(), [], []
        for i, row in enumerate(rows(path)):
            start = time.process_time()
            result = settle(row, timeout)
            times.append(time.process_time() - start)
            claim = result.verdicts[0].claim
            if z3 and all(map(baseline.is_algebraic, written(claim))):
                stated.append((claim, times[-1]))
            truth = "proved" if row["truth"] else "refuted"
            kind = f"unknown but {str(row['truth']).lower()}" if result.verdict == "unknown" else "WRONG"
            kind = truth + " by z3" * (result.checked_by == "z3") if result.verdict == truth else kind
            counts[kind] += 1
            if kind != truth:
                print(f"{i:4} {kind}: {row.get('statement') or row['distance']:.110}", flush=True)
        wrong += counts["WRONG"]
        tally = ", ".join(f"{count} {kind}" for kind, count in counts.most_common())
        print(f"{Path(path).stem}: {tally}; median {median(times):.3f} s, {sum(times):.0f} s in all")
        if stated:
            answers, theirs = zip(*baseline.timed([claim for claim, _ in stated]), strict=True)
            ours = [seconds for _, seconds in stated]
            print(f"  z3 can state {len(stated)}, and leaves {answers.count('unknown')} unknown")
            print(f"  {sum(theirs):.1f} s for z3 against {sum(ours):.1f} s: {sum(theirs) / sum(ours):.1f}x")
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
