"""`screen` on random trees, against z3 alone on a sample of them, and on two cores against one.

    python -m tests.benchmarks.screen --count 100000

The race with z3 is in CPU seconds. The gain from a second core is by the clock, so it needs an idle machine.
Seeds below 400 were used in tuning. With --fail-fast, a fifth of the time goes to about five trees in 10,000
that stay unknown, so add up the times of several seeds. Nearly a fifth of the trees are repeats, which a
screen works out once.
"""

import os
import resource
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from tqdm import tqdm

from stass_sym import InputError, Measure
from stass_sym.analysis.batch.screening import screen
from stass_sym.library.properties import CORE

from ..random_formulas import formula
from . import baseline


def _trees(seed, count):
    return (formula(seed, index, ("tree",)) for index in range(count))


def _ours(seed, count, properties, jobs, fail_fast):
    counts, clock, cpu = Counter(), time.perf_counter(), sum(os.times()[:4])
    for record in tqdm(
        screen(_trees(seed, count), properties, jobs=jobs, fail_fast=fail_fast),
        total=count,
        leave=False,
        disable=None,
    ):
        counts.update(result["verdict"] for result in record.get("results", ()))
        if "error" in record:
            is_lost = "defined nowhere" not in record["error"]
            counts["lost" if is_lost else "defined nowhere"] += 1
            if is_lost:
                tqdm.write(f"lost: {record['input']}: {record['error']}")
    clock, cpu = time.perf_counter() - clock, sum(os.times()[:4]) - cpu
    settled = counts["proved"] + counts["refuted"]
    decided = settled / (settled + counts["unknown"] + counts["lost"] * len(properties))
    memory = [
        resource.getrusage(who).ru_maxrss // 1024 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    ]
    print(
        f"stass, {jobs} core(s), {count} formulas: {count / clock:.1f} a second by the clock,"
        f" {count / cpu:.1f} a CPU second, {decided:.2%} of claims decided; {dict(counts)};"
        f" peak memory so far {memory[0]} MB, and {memory[1]} MB in a worker",
        flush=True,
    )
    return count / clock, count / cpu


def _theirs(seed, count, properties):
    """Formulas that are defined nowhere are left out, and cost z3 nothing."""
    claims = []
    for text in _trees(seed, count):
        with suppress(InputError):
            claims += [(Measure(text), CORE[id]) for id in properties]
    answers = list(tqdm(baseline.timed(claims), total=len(claims), leave=False, disable=None))
    rate, decided = count / sum(s for _, s in answers), sum(v != "unknown" for v, _ in answers) / len(answers)
    print(f"z3, {count} formulas: {rate:.1f} a CPU second, {decided:.2%} of claims decided")
    return rate


def _command(stass, seed, count, properties):
    """Formulas a second by the clock, from a cold start and on one core, with --fail-fast."""
    with TemporaryDirectory() as folder:
        Path(folder, "trees.txt").write_text("\n".join(_trees(seed, count)), encoding="utf-8")
        asked = [word for id in properties for word in ("-p", id)]
        command = [stass, "screen", "trees.txt", *asked, "--fail-fast", "-j", "1"]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return count / (time.perf_counter() - start)


@click.command(help=__doc__)
@click.option("--count", default=5000, show_default=True, help="Formulas for two cores.")
@click.option("--one-core", type=int, help="Formulas for one core.  [default: the same]")
@click.option("--sample", default=500, show_default=True, help="Formulas for z3.")
@click.option("--seed", default=0)
@click.option("-p", "properties", multiple=True, default=("monotone", "uniform-scalable"), show_default=True)
@click.option("--fail-fast", is_flag=True, help="Time that option on one core, and nothing else.")
@click.option(
    "--beside",
    type=click.Path(exists=True, resolve_path=True),
    help="Another version's stass command, to race with --fail-fast.",
)
def main(count, one_core, sample, seed, properties, fail_fast, beside):
    if beside:
        commands = (Path(sys.executable).with_name("stass"), beside)
        ours, theirs = (_command(stass, seed, count, properties) for stass in commands)
        print(f"{ours:.0f} formulas a second against {theirs:.0f}: {ours / theirs:.2f} times")
        return
    one, _ = _ours(seed, one_core or count, properties, 1, fail_fast)
    if fail_fast:
        return
    two, ours = _ours(seed, count, properties, 2, False)
    print(f"two cores: {two / one:.2f} times one", flush=True)
    print(f"{ours / _theirs(seed, sample, properties):.1f} times z3's formulas a CPU second")


if __name__ == "__main__":
    main()
