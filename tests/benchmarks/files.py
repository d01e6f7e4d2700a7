"""`stass rank` on wide coverage data, against pandas' read_csv with NumPy: whole processes, by CPU time."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from .cold import cold_run

SHAPES = [(20, 30_000), (1000, 50_000), (4000, 50_000), (1_000_000, 20)]
WITH_PANDAS = """
import sys, numpy as np, pandas as pd
frame = pd.read_csv(sys.argv[1])
failed = frame.pop("failed").to_numpy(bool)
cells = frame.to_numpy(bool)
tp, fp = cells[failed].sum(axis=0), cells[~failed].sum(axis=0)
print(frame.columns[np.argsort(-tp / np.sqrt(failed.sum() * np.maximum(tp + fp, 1)))[:10]])
"""


def write(path, tests, units):
    random = np.random.default_rng(0)
    density = random.random(units + 1) * 0.6 + 0.1
    with path.open("wb") as file:
        file.write(",".join(["failed", *(f"line{j}" for j in range(units))]).encode() + b"\n")
        for start in range(0, tests, step := 1 + 10**6 // units):
            rows = np.full((min(step, tests - start), 2 * units + 2), ord(","), np.uint8)
            rows[:, ::2] = ord("0") + (random.random((len(rows), units + 1)) < density)
            rows[:, -1] = ord("\n")
            file.write(rows.tobytes())


def cost(*arguments):
    """CPU seconds and peak megabytes."""
    status, *spent = cold_run(arguments)
    assert status == 0
    return spent


def main():
    with TemporaryDirectory() as folder:
        for tests, units in SHAPES:
            write(path := Path(folder, "coverage.csv"), tests, units)
            ours, memory = cost("-m", "stass_sym", "rank", path, "--base", "failed", "--top", "10")
            line = f"{tests:,} x {units:,}: {ours:.2f} s, {memory:.0f} MB"
            if tests * units <= 10**8:  # beyond that, pandas needs gigabytes
                theirs, memory = cost("-c", WITH_PANDAS, path)
                line += f"; pandas {theirs:.2f} s, {memory:.0f} MB: {theirs / ours:.1f}x"
            print(line, flush=True)


if __name__ == "__main__":
    main()
