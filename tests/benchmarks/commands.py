"""Every command from a cold start: on usual input, on large input, and just inside and past each limit.

    python -m tests.benchmarks.commands [usual] [large] [inside] [past]

Each runs under a cap on memory and CPU time. The exit status is 1 if any meets a cap, prints a traceback, or
is not accepted or refused as it should be. Times are CPU seconds, and multiples of a bare `import sympy`.
"""

import resource
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import click
import numpy as np

from ..random_formulas import formula
from .cold import cold_run

GIGABYTES, SECONDS = 4, 90
F, G = "'(tp - fp/3)/sqrt((tp + 2*fn)*(tp + fp + 1))'", "'tp/(tp + 3*(fp + fn))'"
TERMS = [f"{i}*tp/(tp + {i}*fp + fn + {i % 7})" for i in range(1, 400)]
BIG = repr(" + ".join(TERMS[:10]))
TWO = "-p monotone -p uniform-scalable --timeout 2"
MEASURES = " ".join(f"'tp - {i}*fp/7'" for i in range(1, 21))


def _nested(pattern, levels):
    text = "tp"
    for _ in range(levels):
        text = pattern.replace("#", text)
    return repr(text)


def _doubling(levels):
    parts = [f"h{i} = h{i - 1}/(1 + h{i - 1})" for i in range(1, levels + 1)]
    return repr(f"h{levels} where h0 = tp/(1 + fp), {', '.join(parts)}")


def _formulas(past):
    """One at each limit of the reader."""
    return [
        repr(" + ".join(TERMS[: 399 if past else 300])),
        _nested("sqrt(fp + #)", 31 if past else 29),
        _nested("log(1 + #)", 31 if past else 29),
        _nested("tp/(fn + #)", 31 if past else 28),
        _nested("abs(# - fp)", 31 if past else 19),
        _nested("exp(#)", 61 if past else 59),
        _doubling(12 if past else 10),
        f"'tp - fp/10^{301 if past else 299}'",
        f"'(tp + 2*fp + 3*fn + tn)^{1001 if past else 1000} - fp'",
        f"'(tp + 1)^(1/997) - hypertail({101 if past else 100}, 100, 100, 100)*fp'",
    ]


GROUPS = {
    "usual": [
        "--help",
        f"check {F}",
        f"check {F} --full --save saved.json",
        "verify saved.json",
        f"latex {F} -o out.tex",
        f"compare {G} f1",
        f"identify {G}",
        f"edges {F}",
        f"dual {F}",
        f"eval {F} tp=3 fp=1 fn=2 tn=4",
        "family '(tp + a)/(tp + fp + 2)' --param 'a>=0'",
        f"table jaccard mcc {F}",
        "prove 'min(f1(A), f1(B)) <= f1(A+B)'",
        "check 'macro(tp/(tp + 2*fp + fn))'",
        "possible monotone commutative --not general-scalable",
        "coq saved.json -o theorems",
        "list jaccard",
        "properties monotone",
        "find monotone",
        "atlas folder --only jaccard",
        "screen 100.txt -p monotone -p uniform-scalable -j 1",
        f"weight {F} jaccard",
        "choose --per 0.2",
        "models",
        "roc ochiai --model M3",
        "rank 1000.csv --base c0",
        "concordance",
        "chi2 '30 60 10' '15 60 25'",
        f"plot contours {F} -o out.png",
    ],
    "large": [
        f"check {BIG}",
        f"latex {BIG} -p monotone -o out.tex",
        f"compare {BIG} f1",
        f"identify {BIG}",
        f"edges {BIG}",
        f"dual {BIG}",
        f"table {MEASURES}",
        "screen 1000.txt -p monotone -p uniform-scalable -j 1",
        f"weight {F} jaccard --domain 80 80",
        "choose --per 0.2 --domain 25 25",
        "models --tests 30",
        "roc ochiai --model M3 --tests 30",
        "rank 10000.csv --base c0",
        "concordance --total 280",
        f"plot contours {F} --domain 100 150 -o out.png",
    ],
    "inside": [
        *(f"check {text} {TWO}" for text in _formulas(past=False)),
        f"eval {F} tp=1{'0' * 999} fp=1 fn=2 tn=4",
        f"weight {F} jaccard --domain 3000 3000 --over whole",
        "choose jaccard mcc --per 0.2 --domain 100 100",
        "models jaccard --model M3 --tests 60",
        "concordance mcc --total 1024",
        "screen wide.txt -p monotone",
    ],
    "past": [
        *(f"check {text} {TWO}" for text in _formulas(past=True)),
        f"eval {F} tp=1{'0' * 1001} fp=1 fn=2 tn=4",
        f"weight {F} jaccard --domain 4000 4000",
        "choose --per 0.2 --domain 101 101",
        "models --tests 61",
        "concordance --total 1025",
        "rank wide.csv --base c0",
        "verify huge.json",
    ],
}


def _files(folder):
    for count in (100, 1000):
        Path(folder, f"{count}.txt").write_text("\n".join(formula(0, i, ("tree",)) for i in range(count)))
    for cases in (1000, 10000):
        cells = np.random.default_rng(0).integers(0, 2, (cases, 500))
        header = ",".join(f"c{i}" for i in range(500))
        np.savetxt(Path(folder, f"{cases}.csv"), cells, "%d", ",", header=header, comments="")
    Path(folder, "wide.txt").write_text("tp + " * 10**6 + "fp\ntp - fp\n")
    Path(folder, "wide.csv").write_text("c0,c1\n1," + "0" * 3 * 10**6)
    Path(folder, "huge.json").write_text("[" * 21 * 10**6)


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (GIGABYTES << 30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS,) * 2)


def run(arguments, folder):
    """The exit status, whether there was a traceback, the CPU seconds and the peak megabytes."""
    with TemporaryFile() as errors:
        status, seconds, megabytes = cold_run(arguments, cwd=folder, stderr=errors, preexec_fn=_cap)
        errors.seek(0)
        crashed = b"Traceback" in errors.read()
    return status, crashed, seconds, int(megabytes)


@click.command(help=__doc__)
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--only", default="", help="Only the commands that start with this.")
def main(groups, only):
    faults = 0
    with TemporaryDirectory() as folder:
        # In another process, as a child's peak memory starts from its parent's.
        subprocess.run(
            [sys.executable, "-c", f"import {__spec__.name} as c; c._files({folder!r})"], check=True
        )
        unit = min(run(["-c", "import sympy"], folder)[2] for _ in range(3))
        for group in groups or GROUPS:
            print(f"{group}\n  seconds  x sympy    MB")
            for line in (line for line in GROUPS[group] if line.startswith(only)):
                status, crashed, seconds, memory = run(["-m", "stass_sym", *shlex.split(line)], folder)
                fault = crashed or status != (2 if group == "past" else 0)
                faults += fault
                label = f"FAULT (exit {status}) " * fault + line[:70]
                print(f"{seconds:9.2f} {seconds / unit:8.1f} {memory:5}  {label}", flush=True)
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
