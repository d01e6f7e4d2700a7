"""The CPU time of `stass possible` on random questions, from a cold start, beside that of a small check.

python -m tests.benchmarks.possible
"""

import json
import random
import resource
import subprocess
import sys
from collections import Counter
from statistics import median

from stass_sym.library.properties import CORE


def cold(*words):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output([sys.executable, "-m", "stass_sym", *words, "--json"])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), json.loads(output)


def main():
    rng = random.Random(1)
    questions = [rng.sample(list(CORE), size) for size in (2, 3, 4) * 8]
    questions += [[p, "--not", q] for p, q in (rng.sample(list(CORE), 2) for _ in range(6))]
    seconds, answers = zip(*(cold("possible", *question) for question in questions), strict=True)
    base = median(cold("check", "m - n", "-p", "monotone")[0] for _ in range(3))
    print(dict(Counter(answer["verdict"] for answer in answers)))
    print(f"median {median(seconds):.2f} s, {median(seconds) / base:.1f} times one property of `check`")
    print(f"slowest {max(seconds):.2f} s; {sum(x < 2 for x in seconds)} of {len(seconds)} under 2 s")


if __name__ == "__main__":
    main()
