"""`identify` and `compare` against SymPy and z3, in CPU time: python -m tests.benchmarks.comparing"""

from statistics import median

import sympy
from tabulate import tabulate

from stass_sym import Measure
from stass_sym.analysis.equivalence.comparison import compare
from stass_sym.analysis.equivalence.identification import identify
from stass_sym.analysis.parameters.families import parameter_sets
from stass_sym.library import catalogue

from .timing import timed

NEW = [
    "1 - (fp+fn)/(2*tp+fp+fn)",
    "tp^2/((tp+fp)*(tp+fn))",
    "(tp*tn)^2/(fp*fn)^2",
    "(1 + (tp*tn-fp*fn)/sqrt((tp+fp)*(tp+fn)*(tn+fp)*(tn+fn)))/2",
    "log(1 + tp + tn)",
    "pearson-3",
    "tp/(tp + 0.3*fp + 4*fn)",
    "tp/(tp + fp + sqrt(fn + 1))",
    "(tp - fp/2)/(tp + fn + tn/10)",
]
PAIRS = [
    ("jaccard", "f1"),
    ("precision", "tarantula"),
    ("accuracy", "euclid-sbfl"),
    ("scott-pi", "rogot1"),
    ("kappa", "gilbert"),
    ("odds-ratio", "yule-y"),
    ("mcc", "crosstab"),
    ("mcc", "kappa"),
]
SAMPLE = 16  # SymPy is timed on one catalogue entry in so many


def by_sympy(formula, others):
    """It tests for identity only."""
    return [sympy.simplify(Measure(formula).expr - other) == 0 for other in others]


def by_z3(first, second):
    """The negated claim that the two rank alike, handed straight to the solver for up to 2 s."""
    import z3

    from stass_sym.analysis.equivalence.comparison import SAME_RANKING
    from stass_sym.certificate.solver import script
    from stass_sym.logic.claims import Claim

    claim = Claim(SAME_RANKING.statements[0], (Measure(first).term, Measure(second).term))
    text = script(claim.sequent("real"))[0].replace("qfnra-nlsat", "(try-for qfnra-nlsat 2000)")
    context = z3.Context()
    return z3.Z3_eval_smtlib2_string(context.ref(), text).split()[0]


def main():
    print(f"Loading the catalogue: {timed(identify, 'tp*tn + fp')[1]:.2f} s")
    found = [timed(identify, formula) for formula in NEW]
    others = [Measure(entry.id).expr for entry in catalogue.entries()[::SAMPLE] if not entry.params]
    ratios = [SAMPLE * timed(by_sympy, NEW[i], others)[1] / found[i][1] for i in (0, 3, 7)]
    rows = [(formula, len(x.matches), seconds) for formula, (x, seconds) in zip(NEW, found, strict=True)]
    print(tabulate(rows, ("identify", "matches", "seconds"), floatfmt=".2f"))
    print(f"SymPy's simplify over the catalogue takes {min(ratios):.0f} to {max(ratios):.0f} times as long\n")

    rows = []
    for pair in PAIRS:
        (ours, seconds), (answer, theirs) = timed(compare, *pair), timed(by_z3, *pair)
        rows.append((" ".join(pair), ours.relation, seconds, answer, theirs))
    print(tabulate(rows, ("compare", "relation", "seconds", "z3", "seconds"), floatfmt=".3f"))
    total, middle = sum(r[4] for r in rows) / sum(r[2] for r in rows), median(r[4] / r[2] for r in rows)
    print(f"z3 takes {total:.1f} times as long in all, and {middle:.1f} times on the median pair\n")

    families = {"planar": None, "f-beta": None, "tversky": "beta=1", "dstar": None, "c1-family": None}
    sets = {name: timed(parameter_sets, name, params=params) for name, params in families.items()}
    rows = [(name, sum(s.exact for s in x), len(x), seconds) for name, (x, seconds) in sets.items()]
    print(tabulate(rows, ("family", "exact sets", "properties", "seconds"), floatfmt=".2f"))


if __name__ == "__main__":
    main()
