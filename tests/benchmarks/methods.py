"""How many claims each method and each plan settles. A plan that settles none should be retired.

python -m tests.benchmarks.methods [--count 1500]

The claims are the atlas's, those of `edges` on the catalogue, the theorems, the traps and random ones.
"""

from collections import Counter
from contextlib import suppress
from functools import cache
from importlib import import_module

import click
from tqdm import tqdm

from stass_sym import InputError, check, edges
from stass_sym.analysis.batch.workers import Lost, spread
from stass_sym.engine import decide, decision
from stass_sym.engine.tactics import classical, plans
from stass_sym.library import catalogue
from stass_sym.library.axioms import DISTANCES

from ..random_formulas import formula
from .theorems import DATA, rows, settle

SETTLED = Counter()


@cache
def _watch():
    """Count a method once it leaves a claim settled, and with it each plan that gave part of the proof."""
    attempt, done, proving = decision.Decision._try, decision.Decision.__init__, set()

    def watched(plan):
        def run(*arguments):
            proof = plan(*arguments)
            proving.update([plan.__name__] if proof else [])
            return proof

        return run

    def tried(work, plan, *rest):
        proving.clear()
        attempt(work, plan, *rest)
        SETTLED.update({plan.__name__, *proving} if work.verdict.theorem else ())

    class Done(set):
        def add(self, name):
            super().add(name)
            SETTLED.update([] if self.work.is_open else [name])

    def started(work, *arguments, **options):
        done(work, *arguments, **options)
        work.done = Done()
        work.done.work = work

    classical.PLANS = tuple(map(watched, classical.PLANS))
    decision.Decision._try, decision.Decision.__init__ = tried, started


def _settled(task):
    _watch()
    SETTLED.clear()
    with suppress(InputError):
        if isinstance(task, dict):
            settle(task)
        elif catalogue.meanings(task):
            check(task).to_dict()
            check(task, [*DISTANCES, "constant-baseline"], timeout=3, near_misses=False)
            edges(task, timeout=3)
        else:
            check(task, timeout=3, near_misses=False)
    return dict(SETTLED)


@click.command(help=__doc__)
@click.option("--count", default=1500, show_default=True, help="Random formulas.")
def main(count):
    tasks = [e.id for e in catalogue.entries()] + [formula(0, index) for index in range(count)]
    tasks += [
        row
        for kind in ("theorems", "distances")
        for path in DATA.glob(f"*{kind}.jsonl")
        for row in rows(path)
    ]
    tasks += [row["formula"] for row in rows(DATA / "traps.jsonl")]
    every = (*classical.PLANS, *plans.SHORTCUTS, *plans.ON_TABLES, *plans.ON_A_DOMAIN)
    counts = Counter(dict.fromkeys([*(plan.__name__ for plan in every), *(m.name for m in decide.FULL)], 0))
    for _, found in tqdm(spread(_settled, tasks), total=len(tasks), leave=False, disable=None):
        counts.update({} if isinstance(found, Lost) else found)
    for name, settled in counts.most_common():
        print(f"{settled:7} {name}")


if __name__ == "__main__":
    import_module(__spec__.name).main()  # workers find functions by their module's name
