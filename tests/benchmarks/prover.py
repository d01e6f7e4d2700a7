"""The prover against z3 alone on the core properties, in CPU seconds on one core, with no stored results.

python -m tests.benchmarks.prover --set papers
"""

import os
from compileall import compile_dir
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from time import process_time

import click
from tabulate import tabulate
from tqdm import tqdm

import stass_sym
from stass_sym import Measure, check
from stass_sym.analysis.batch.workers import Lost, spread
from stass_sym.library import catalogue
from stass_sym.library.properties import CORE

from .cold import cold_run

NEW_FORMULA = "(tp - fp/3)/sqrt((tp + 2*fn)*(tp + fp + 1))"


def cpu_seconds():
    """Of this process and of the solvers that it has run."""
    return process_time() + sum(os.times()[2:4])


def _ours(id, near_misses):
    start = cpu_seconds()
    report = check(id)
    if near_misses:
        report.to_dict()
    return [result.verdict for result in report], cpu_seconds() - start


def _cold(*arguments):
    """The least CPU seconds, and peak megabytes, of five fresh interpreters."""
    runs = []
    compile_dir(Path(stass_sym.__file__).parent, quiet=1)  # as an installed package is, and as sympy is
    for _ in range(5):
        status, *cost = cold_run(arguments)
        assert status == 0, arguments
        runs.append(cost)
    return min(runs)


def _one_run(ids, near_misses, label):
    results = spread(partial(_ours, near_misses=near_misses), ids, jobs=1)
    run = [found for _, found in tqdm(results, label, len(ids), leave=False, disable=None)]
    assert not (lost := [(i, r) for i, r in zip(ids, run, strict=True) if isinstance(r, Lost)]), lost
    return run


def _one_run_of_z3(ids, known):
    """A claim that it has left unknown costs the limit, and is not asked again."""
    from . import baseline

    asked = [(id, p) for id in ids for p in CORE if known.get((id, p), [None])[0] != "unknown"]
    answers = baseline.timed((Measure(id), CORE[p]) for id, p in asked)
    known.update(zip(asked, tqdm(answers, "z3", len(asked), leave=False, disable=None), strict=True))
    return [([known[id, p][0] for p in CORE], sum(known[id, p][1] for p in CORE)) for id in ids]


def _race(name, every, slowest, repeat):
    from . import baseline

    entries = [e for e in catalogue.entries() if e.paper or name == "algebraic"]
    ids = [e.id for e in entries if baseline.is_algebraic(Measure(e.id).term)][::every]
    sides = {
        "stass, verdicts": partial(_one_run, ids, False, "verdicts"),
        "stass, with near misses": partial(_one_run, ids, True, "near misses"),
        "z3": partial(_one_run_of_z3, ids, {}),
    }
    # The sides take turns, each in a fresh process so that no run gains from what another remembers.
    rounds = [[run() for run in sides.values()] for _ in range(repeat)]
    runs = {
        label: [min(tries, key=lambda found: found[1]) for tries in zip(*own, strict=True)]
        for label, own in zip(sides, zip(*rounds, strict=True), strict=True)
    }
    theirs = [seconds for _, seconds in runs["z3"]]
    table = []
    for label, run in runs.items():
        seconds, decided = [s for _, s in run], sum(v != "unknown" for verdicts, _ in run for v in verdicts)
        ratios = [a / b for a, b in zip(theirs, seconds, strict=True)]
        table.append(
            [label, decided, sum(seconds), sum(theirs) / sum(seconds), median(seconds), median(ratios)]
        )
    print(f"{len(ids)} algebraic measures, {len(ids) * len(CORE)} claims")
    print(
        tabulate(
            table,
            ["", "decided", "total s", "times faster", "median s", "median times faster"],
            floatfmt=".3f",
        )
    )
    for label, run in runs.items():
        worst = sorted(zip((s for _, s in run), ids, strict=True), reverse=True)[:slowest]
        print(f"slowest for {label}:", ", ".join(f"{id} {seconds:.2f}" for seconds, id in worst))
    for id, (ours, _), (solver, _) in zip(ids, runs["stass, verdicts"], runs["z3"], strict=True):
        for claim, a, b in zip(CORE, ours, solver, strict=True):
            assert (a, b) != ("refuted", "proved"), f"z3 proves {id} {claim}, which we refute"


@click.command(help=__doc__)
@click.option("--set", "name", type=click.Choice(["papers", "algebraic", "cold"]), default="papers")
@click.option("--every", default=1, help="Take only every so many measures.")
@click.option("--slowest", default=5, help="How many of the slowest measures to name.")
@click.option("--repeat", default=1, help="Runs of each side. A measure's quickest counts.")
def main(name, every, slowest, repeat):
    # First, while this process is small: a child's peak memory starts from its parent's.
    (ours, memory), (sympy, _) = _cold("-m", "stass_sym", "check", NEW_FORMULA), _cold("-c", "import sympy")
    print(f"cold `stass check`: {ours:.2f} s, {ours / sympy:.2f} times `import sympy`, {memory:.0f} MB")
    if name != "cold":
        _race(name, every, slowest, repeat)


if __name__ == "__main__":
    import_module(__spec__.name).main()  # workers find functions by their module's name
