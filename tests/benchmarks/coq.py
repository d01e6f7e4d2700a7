"""How much of some certificates Coq accepts, and in what CPU time.

    python -m tests.benchmarks.coq atlas [--sample 40 --seed 1]

The certificates are the atlas's, or are made first: for the papers' measures, for the unseen ones, or for
the published theorems and distances. Files go through Coq one at a time. What is left out is printed. The
exit status is 1 if Coq refuses anything that was exported.
"""

import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from statistics import median
from tempfile import TemporaryDirectory

import click

from stass_sym import check, prove, save
from stass_sym.certificate.verification import verify_file
from stass_sym.export.checking import compile_files, compile_library, write
from stass_sym.export.modules import Module
from stass_sym.export.project import library

from .theorems import DATA, rows

ATLAS = DATA.parent.parent / "proofs" / "certificates"


def seconds(who):
    return sum(getrusage(who)[:2])


def subjects(kind):
    if kind == "atlas":
        return sorted(ATLAS.glob("*.json"))
    if kind == "papers":
        return [row["formula"] for row in rows(DATA / "papers.jsonl")]
    if kind == "unseen":
        return (DATA / "unseen.txt").read_text(encoding="utf-8").split()
    return [row for name in ("theorems", "distances") for row in rows(DATA / f"{name}.jsonl")]


def certificate(subject, scratch):
    if isinstance(subject, Path):
        return subject
    if isinstance(subject, str):
        found = check(subject, timeout=30)
    elif "distance" in subject:
        found = check(subject["distance"], "triangle-inequality", timeout=30, near_misses=False)
    else:
        found = prove(*map(subject.get, ("statement", "where", "params")), timeout=30, near_misses=False)
    save(found, scratch)
    return scratch


def kind_of(claim):
    return next((word for word in ("proved", "refuted", "holds") if word in claim.claim.split()), "unknown")


@click.command(help=__doc__)
@click.argument("kind", type=click.Choice(["atlas", "papers", "unseen", "theorems"]))
@click.option("--sample", type=int, help="Take only so many, at random.")
@click.option("--seed", default=1, show_default=True)
@click.option("--least", default=0.0, help="Exit with 1 too if a smaller share of the claims is accepted.")
def main(kind, sample, seed, least):
    chosen = random.Random(seed).sample(subjects(kind), sample) if sample else subjects(kind)
    claims, accepted, times, exporting, faults = Counter(), Counter(), [], 0, 0
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
        write(folder := Path(scratch), library())
        compile_library(folder, thread)
        print(f"The library takes {seconds(RUSAGE_CHILDREN):.0f} s.")
        for subject in chosen:
            path, start = certificate(subject, folder / "made.json"), seconds(RUSAGE_SELF)
            module = Module(verify_file(path), "subject")
            write(folder, sources := module.sources())
            exporting, start = exporting + seconds(RUSAGE_SELF) - start, seconds(RUSAGE_CHILDREN)
            fault = compile_files(folder, sources)
            times.append(seconds(RUSAGE_CHILDREN) - start)
            faults += bool(fault)
            settled = [export for export in module.exports if kind_of(export.checked) != "unknown"]
            claims.update(kind_of(export.checked) for export in settled)
            accepted.update(kind_of(export.checked) for export in settled if export.theorem and not fault)
            for reason, count in Counter(filter(None, (fault or x.reason for x in settled))).items():
                print(f"{getattr(subject, 'stem', subject)!s:.70}: {count} left out: {reason}", flush=True)
    for label, kinds in {
        "proofs": ["proved"],
        "counterexamples": ["refuted"],
        "all verdicts": ["proved", "refuted"],
        "near misses": ["holds"],
    }.items():
        good, total = (sum(counts[one] for one in kinds) for counts in (accepted, claims))
        if total:
            print(f"{label}: {good} of {total} accepted ({good / total:.1%})")
    print(f"coqc: median {median(times):.1f} s a file, at most {max(times):.0f} s, {sum(times):.0f} s in all")
    print(f"Replaying and exporting the {len(chosen)} files: {exporting:.0f} s")
    sys.exit(faults > 0 or accepted.total() < least * claims.total())


if __name__ == "__main__":
    main()
