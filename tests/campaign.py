"""The soundness campaign: verdicts on random formulas, set against the brute force.

    python -m tests.campaign --count 20000 --seed 1
    python -m tests.campaign --count 20000 --seed 1 --no-refuter
    python -m tests.campaign --count 3000 --seed 1 --statements

Without the refuter, the proof search is set on claims that the brute force has shown to be false, so
that only the kernel stands between it and a false proof.

Each fault and each unknown is printed as it is found, with the formula's index; `--start` goes on from
an index. The exit status is 1 if there was a fault.
"""

import random
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from itertools import islice
from math import ceil, floor, inf
from unittest.mock import patch

import click
from tqdm import tqdm

from stass_sym import InputError, Measure, check, prove
from stass_sym.analysis.batch.workers import Lost, spread
from stass_sym.analysis.saving import certificate
from stass_sym.certificate.verification import replay

from . import brute
from .random_formulas import KINDS, formula
from .random_statements import Reference, statement

UNGUARDED = ("nested", "rich", "nested", "monotone", "nested", "perturbed", "nested", "symmetric", "tree")
MONOTONE = ("weakly-monotone", "weakly-monotone", "increasing-in-m", "decreasing-in-n")
STEPS = (1, 1, 1, 2, 2, 2, 2, 8)  # for each plan: a formula draws one of these
SECONDS = 0.25  # for each statement


def refusal(text, error):
    """A formula may be refused only if it has no value. A value that rests on a doubtful tie is none."""
    f = brute.Formula(text)
    has_value = brute.has_instance(f, "confirmation", "real") and (f.tame or not f.tied)
    if "defined nowhere" in str(error) and not has_value:
        return Counter({"defined nowhere": 1}), []
    return Counter(faults=1), [f"FAULT refused: {error}"]


def trial(text, over="whole", timeout=2, near_misses=True):
    """Counts of what happened to one formula, and a line for each fault or unknown."""
    start = time.process_time()
    try:
        report = check(text, over=over, timeout=timeout, near_misses=near_misses)
    except InputError as error:
        return refusal(text, error)
    counts = Counter({"prover seconds": time.process_time() - start})
    counts.update(result.verdict for result in report)
    counts.update("near misses" for result in report if result.holds_if)
    counts.update("resting on z3" for result in report if result.checked_by == "z3")
    faults = brute.faults(text, report.to_dict())
    faults += [
        f"{c.property} does not replay: {c.reason}"
        for c in replay(certificate(report)).claims
        if c.status == "rejected"
    ]
    counts["faults"] = len(faults)
    lines = [f"FAULT {fault}" for fault in faults]
    unknown = [result.id for result in report if result.verdict == "unknown"]
    return counts, lines + ([f"unknown {' '.join(unknown)}"] if unknown else [])


def statement_trial(case, over="whole", timeout=2, near_misses=True):
    """As `trial`, for a statement on one to three tables."""
    try:
        result = prove(*case, over=over, timeout=timeout, near_misses=near_misses)
    except InputError as error:
        is_fair = "defined nowhere" in str(error) and not any(Reference(*case).find(x) for x in (True, False))
        return (
            (Counter({"defined nowhere": 1}), [])
            if is_fair
            else (Counter(faults=1), [f"FAULT refused: {error}"])
        )
    faults = list(Reference(*case).faults(found := result.to_dict()))
    faults += [
        f"it does not replay: {c.reason}"
        for c in replay(certificate(result)).claims
        if c.status == "rejected"
    ]
    counts = Counter({result.verdict: 1, "vacuous": result.vacuous, "near misses": "holds_if" in found})
    counts["faults"] = len(faults)
    return counts, [f"FAULT {fault}" for fault in faults] + ["unknown"] * (result.verdict == "unknown")


def is_proved(measure, claim, steps):
    """Whether the search finds a proof on whole tables, when no table and no sample point may refute it."""
    from stass_sym.engine.budget import Clock, OutOfTime
    from stass_sym.engine.examiner import Examiner
    from stass_sym.engine.tactics.plans import plans_for
    from stass_sym.engine.tactics.samples import Samples
    from stass_sym.engine.tactics.search import Search
    from stass_sym.kernel.exact import Undecided
    from stass_sym.kernel.normal import TooLarge
    from stass_sym.kernel.rules import Rejected, check
    from stass_sym.library.selection import select

    def has_proof(part):
        sequent, clock = part.sequent("whole"), Clock(SECONDS)
        with suppress(OutOfTime), clock.running():
            for plan in plans_for(part, "real", 1, False):
                with suppress(TooLarge, Undecided, Rejected, RecursionError):
                    if (proof := plan(Search(clock, steps), part, sequent)) and not check(sequent, proof):
                        return True
        return False

    (definition,) = select([claim], (), measure)
    with patch.object(Samples, "refuting", return_value=None):
        return all(map(has_proof, Examiner(measure).claims(definition)))


def false_bounds(f, rng):
    """Claims about one table that only just fail, each with a table at which it does."""
    cells = rng.sample(("tp", "fp", "fn", "tn"), 4)
    past = f"{cells[0]} {rng.choice(('=', '>', '>='))} {rng.choice(sorted(f.constants) or [1])}"
    edges = [f"{cell} = 0" for cell in cells]
    found = {
        condition: brute.values_where(f, brute.Formula(condition or "True"), largest=2, count=4)
        for condition in rng.choice(([""], [past], edges[:1], edges, edges))
    }
    # Of the four edges, the likeliest to be mishandled is the one where f least often has a value.
    condition, values = min(found.items(), key=lambda item: len(item[1]) or inf)
    sizes = {point: size for point, value in values.items() if abs(size := float(brute.arb(value))) < 1e15}
    if not sizes:
        return
    low, high = min(sizes, key=sizes.get), max(sizes, key=sizes.get)
    bounds = [(f"< {floor(sizes[high])}", high), (f"> {ceil(sizes[low])}", low)]
    signs = [("<= 0", high), (">= 0", low), ("!= 0", min(sizes, key=lambda point: abs(sizes[point])))]
    for bound, point in (*rng.sample(bounds, 1), *rng.sample(signs, 3), *bounds):
        if brute.is_false_at(f"({f.text}) {bound}", point):
            yield f"f {bound}" + f" if {condition}" * bool(condition), f"(M, N, m, n) = {point.key}"


def unguarded_trial(text):
    """As `trial`, with the refuter off. One claim in ten that seems true is tried too, as a control."""
    f, rng, counts, lines = brute.Formula(text), random.Random(text), Counter(), []
    try:
        measure = Measure(text)
    except InputError as error:
        return refusal(text, error)
    claims = dict(islice(false_bounds(f, rng), 2))
    counts["false bounds"] = len(claims)
    id, steps = rng.choice(rng.choice((MONOTONE, brute.PROPERTIES))), rng.choice(STEPS)
    if where := brute.violation(f, id, largest=2, count=4):
        claims[id] = where
        counts["false properties"] += 1
    elif rng.random() < 0.1:
        counts["controls"] += 1
        if is_proved(measure, id, steps):
            counts["controls proved"] += 1
            if where := brute.violation(f, id):
                lines.append(f"FAULT {id} is proved but fails at {where}")
    for claim, where in claims.items():
        if is_proved(measure, claim, steps):
            lines.append(f"FAULT {claim} is proved but fails at {where}")
    counts["faults"] = len(lines)
    return counts, lines


@click.command(help=__doc__)
@click.option("--count", default=1000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--start", default=0, help="The index of the first formula.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(list(KINDS)), help="[default: all]")
@click.option("--over", default="whole", type=click.Choice(["whole", "integral", "real"]))
@click.option("--timeout", default=2.0, show_default=True, help="Seconds for each property.")
@click.option("--near-misses/--no-near-misses", default=True)
@click.option("--refuter/--no-refuter", default=True, help="Without it, the three options above are idle.")
@click.option("--statements", is_flag=True, help="Random statements on one to three tables.")
@click.option("--jobs", type=int, help="[default: all cores]")
def main(count, seed, start, kinds, refuter, statements, jobs, **options):
    kinds = kinds or (tuple(KINDS) if refuter else UNGUARDED)
    one_trial = partial(trial, **options) if refuter else unguarded_trial
    texts = (formula(seed, index, kinds) for index in range(start, start + count))
    if statements:
        one_trial = partial(statement_trial, **options)
        texts = (statement(seed, index) for index in range(start, start + count))
    totals = Counter(faults=0)
    with closing(spread(one_trial, texts, 60 + 30 * options["timeout"], jobs)) as trials:
        try:
            for index, (text, found) in enumerate(tqdm(trials, total=count, disable=None), start):
                counts, lines = (
                    ({"faults": 1}, [f"FAULT {found.reason}"]) if isinstance(found, Lost) else found
                )
                totals.update(counts, cases=1)
                for line in lines:
                    tqdm.write(f"{index}\t{text}\t{line}")
                sys.stdout.flush()
        finally:
            print(", ".join(f"{name}: {value:.0f}" for name, value in sorted(totals.items())))
    sys.exit(totals["faults"] > 0)


if __name__ == "__main__":
    import_module(__spec__.name).main()  # workers find functions by their module's name
