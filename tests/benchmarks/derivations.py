"""The time to describe a report, against the time to find it, on the measures of the two papers."""

from statistics import median

from stass_sym import check
from stass_sym.library import catalogue

from .timing import timed


def searched(id):
    report = check(id)
    report.to_dict()  # the near misses
    return report


def main():
    check("tp - fp").to_latex()  # the imports
    rows = []
    for entry in (e for e in catalogue.entries() if e.paper):
        report, search = timed(searched, entry.id)
        rows.append((entry.id, search, timed(str, report)[1], timed(report.to_latex)[1]))
    _, search, text, latex = zip(*rows, strict=True)
    ratios = sorted((row[3] / row[1], row[0]) for row in rows)
    print(f"terminal report: median {1000 * median(text):.0f} ms, worst {1000 * max(text):.0f} ms")
    total, typical = sum(latex) / sum(search), median(ratio for ratio, _ in ratios)
    print(f"LaTeX over search: {total:.2f} in total, median {typical:.2f}")
    print("  worst {:.2f} ({})".format(*ratios[-1]))


if __name__ == "__main__":
    main()
