"""The time of each catalogue measure's report, with near misses: python -m tests.benchmarks.catalogue"""

from statistics import median

from stass_sym import check
from stass_sym.library import catalogue

from .timing import timed


def main():
    seconds = {e.id: timed(lambda id: check(id).to_dict(), e.id)[1] for e in catalogue.entries()}
    slowest = sorted(seconds, key=seconds.get, reverse=True)[:6]
    print(f"median {median(seconds.values()):.2f} s;", ", ".join(f"{id} {seconds[id]:.1f}" for id in slowest))


if __name__ == "__main__":
    main()
