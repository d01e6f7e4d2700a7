"""The properties on K classes by brute force, from their definitions. It shares no code with the prover.

python -m tests.brute_classes --count 150 --seed 1     random formulas, and the catalogue with --catalogue
"""

import argparse
import math
import random
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, permutations, product

CLOSE = 1e-12  # floats nearer than this are taken to tie


def rows(c):
    return [sum(row) for row in c]


def cols(c):
    return [sum(column) for column in zip(*c, strict=True)]


def frozen(c):
    return tuple(map(tuple, c))


def changed(c, *changes):
    c = [list(row) for row in c]
    for i, j, step in changes:
        c[i][j] += step
        if c[i][j] < 0:
            return None
    return frozen(c)


def diagonal(c):
    return [c[i][i] for i in range(len(c))]


def is_diagonal(c):
    return sum(diagonal(c)) == sum(rows(c))


def is_hollow(c):
    return not any(diagonal(c))


def is_constant(c):
    return sum(rows(c)) in rows(c) + cols(c)


def is_independent(c):
    total = sum(rows(c))
    return all(total * c[i][j] == r * k for i, r in enumerate(rows(c)) for j, k in enumerate(cols(c)))


def local(id, c):
    """Each (relation, image) that a property asks of the matrix c."""
    size = range(len(c))
    errors = list(permutations(size, 2))
    if id in ("class-symmetric", "relabel-invariant"):
        for p in permutations(size):
            yield "=", frozen([c[p[i] if id == "class-symmetric" else i][p[j]] for j in size] for i in size)
    if id == "transpose-symmetric":
        yield "=", frozen(zip(*c, strict=True))
    for s in (2, 3, 10, 1000) if id in ("scale-invariant", "prevalence-invariant") else ():
        for scaled in [size] if id == "scale-invariant" else [[i] for i in size]:
            yield "=", frozen([x * s if i in scaled else x for x in c[i]] for i in size)
    for a, b in errors if id in ("prediction-monotone", "correction-monotone") and not is_constant(c) else ():
        for to in (a, b) if id == "correction-monotone" else (a,):
            yield "<", changed(c, (a, b, -1), (to, to, 1))
    for a, b in product(size, size) if id == "strong-monotonicity" and not is_constant(c) else ():
        d = changed(c, (a, b, 1 if a == b else -1))
        if d and not (is_diagonal(c) and is_diagonal(d)) and not (is_hollow(c) and is_hollow(d)):
            yield "<", d
    for a, b in product(size, size) if id == "cell-monotone" else ():
        yield "<=" if a == b else ">=", changed(c, (a, b, 1))
    for (a, b), x in product(errors, size) if id == "swap-monotone" else ():
        if x != a:
            yield "<", changed(c, (a, b, -1), (x, a, -1), (a, a, 1), (x, b, 1))
    for a, b, x, y in product(size, repeat=4) if id == "class-blind" else ():
        if (a == b) == (x == y):
            yield "=", changed(c, (a, b, -1), (x, y, 1))
    if id == "chance-bounded" and is_independent(c):
        yield "<=", frozen([1] * len(c) for _ in size)


def between(id, c, d):
    """The relation that a property asks of any two matrices, if it asks one."""
    if id == "maximal-agreement" and is_diagonal(d):
        return "=" if is_diagonal(c) else "<"
    if id == "minimal-agreement" and is_hollow(d):
        return "=" if is_hollow(c) else ">"
    if id == "approximate-constant-baseline" and is_independent(c) and is_independent(d):
        return "="
    if id == "margin-determined" and all(part(c) == part(d) for part in (diagonal, rows, cols)):
        return "="
    return None


def breaks(relation, x, y):
    if x is None or y is None:
        return False
    order = "=" if math.isclose(x, y, rel_tol=CLOSE, abs_tol=CLOSE) else "<" if x < y else ">"
    return order not in relation


def is_counterexample(id, f, c, d):
    c, d = frozen(c), frozen(d)
    asked = [relation for relation, image in local(id, c) if image == d] + [between(id, c, d)]
    return any(relation and breaks(relation, f(c), f(d)) for relation in asked)


@cache
def every(size, total):
    """The matrices with so many cases."""
    found = (Counter(cases) for cases in combinations_with_replacement(range(size * size), total))
    return [frozen([cases[i * size + j] for j in range(size)] for i in range(size)) for cases in found]


@cache
def matrices(size, most, drawn):
    """Every small one, then random ones: plain, diagonal, hollow and independent."""
    rng, found = random.Random(size), [c for total in range(1, most + 1) for c in every(size, total)]
    for _ in range(drawn):
        top = rng.choice([1, 2, 6, 40])
        c = [[rng.choice([0, 1, rng.randint(0, top), top]) for _ in range(size)] for _ in range(size)]
        found += [frozen(c), frozen([(x + 1) * y for y in c[1]] for x in c[0])]
        for on in (True, False):
            found.append(
                frozen([(x + 1) * ((i == j) == on) for j, x in enumerate(c[i])] for i in range(size))
            )
        cycle = [(i, (i + 1) % size) for i in range(size)]
        found += [changed(c, *((i, j, 1) for i, j in cycle)), changed(c, *((j, i, 1) for i, j in cycle))]
    return [c for c in found if any(rows(c))]


def counterexample(id, f, pool):
    known = [c for c in pool if f(c) is not None]
    firsts = {}
    for d in known:
        if between(id, d, d):
            firsts.setdefault((*diagonal(d), *rows(d), *cols(d)) if id == "margin-determined" else (), d)
    for c in known:
        d = firsts.get((*diagonal(c), *rows(c), *cols(c)) if id == "margin-determined" else ())
        for relation, image in (*local(id, c), (d and between(id, c, d), d)):
            if relation and image and any(rows(image)) and breaks(relation, f(c), f(image)):
                return c, image
    return None


def as_function(code):
    """A Python expression in the names of the text, where `I` is the classes, numbered from 0."""
    compiled = compile(code, "formula", "eval")

    @cache
    def f(c):
        row, col, tp, total = rows(c), cols(c), diagonal(c), sum(rows(c))
        fp, fn = ([x - y for x, y in zip(margin, tp, strict=True)] for margin in (col, row))
        names = {"C": c, "row": row, "col": col, "T": total, "K": len(c), "I": range(len(c))}
        names |= {"tp": tp, "fp": fp, "fn": fn, "tn": [total - r - x for r, x in zip(row, fp, strict=True)]}
        names |= {"sqrt": math.sqrt, "log": math.log, "prod": math.prod, "math": math}
        names["mean"] = lambda terms: sum(terms := list(terms)) / len(terms)
        try:
            return eval(compiled, names)
        except (ZeroDivisionError, ValueError):
            return None

    return f


def in_python(text):
    for ours, theirs in (
        ("for i, j", "for i in I for j in I"),
        ("for i)", "for i in I)"),
        ("for j)", "for j in I)"),
    ):
        text = text.replace(ours, theirs)
    for a, b in product("ij", repeat=2):
        text = text.replace(f"C[{a},{b}]", f"C[{a}][{b}]")
    return as_function(text.replace("for i if", "for i in I if").replace("^", "**"))


def random_formula(rng):
    """Most are near a sensible measure, so that many properties are true or nearly so."""

    def part():
        return "+".join(
            f"{rng.choice([1, 1, 2])}*{x}[i]" for x in rng.sample(["tp", "fp", "fn", "tn"], rng.randint(1, 3))
        )

    def of_a_class():
        return rng.choice(
            [
                f"tp[i]/(tp[i]+{part()})",
                f"({part()})/({part()}+{rng.choice(['1', 'T', 'K', 'tp[i]'])})",
                f"tp[i]-{rng.choice(['fp[i]', 'fn[i]', 'fp[i]*fn[i]/T', '(K-2)*fn[i]'])}",
                "(tp[i]*tn[i]-fp[i]*fn[i])/" + rng.choice(["T^2", "(row[i]*col[i])", "(row[i]*(T-row[i]))"]),
                f"tp[i]/{rng.choice(['row[i]', 'col[i]', 'max(row[i],col[i])', 'sqrt(row[i]*col[i])', 'T'])}",
                f"(tp[i]/row[i] if row[i] > 0 else {rng.choice('01')})",
                f"tp[i]/(1+{rng.choice(['max', 'sum', 'min'])}(C[{rng.choice(['i,j', 'j,i'])}] for j))",
                "log((1+tp[i])/(1+row[i]))",
                f"row[i]*{rng.choice(['col[i]', 'row[i]', 'tp[i]'])}/T^2",
            ]
        )

    def whole():
        if rng.random() < 0.2:
            body = rng.choice(
                ["C[i,j]^2/T^2", "abs(i-j)*C[i,j]/T", "C[i,j]*C[j,i]", "C[i,j]/row[i]", "C[i,j]*col[i]"]
            )
            where = rng.choice(["", " if i != j", " if i < j", " if C[i,j] > 0"])
            return f"(-{rng.choice(['sum', 'sum', 'mean', 'max'])}({body} for i, j{where}))"
        where = rng.choice(["", "", "", "", " if row[i] > 0"])
        kind = rng.choice(["sum", "mean", "mean", "mean", "min", "max", "prod"])
        return f"{kind}({of_a_class()} for i{where})"

    a, b = whole(), whole()
    return rng.choice([a, a, a, f"{a}+{b}", f"{a}*{b}", f"{a}/(1+{b}^2)", f"{a}/(K-3)", f"({a}-{b})/(2-{b})"])


def faults(report, f, extent):
    """Where a report disagrees with the function f. `extent` has the arguments of `matrices` for each K."""
    for result in report:
        if result.verdict == "refuted":
            pairs = (x.matrices for x in (result.counterexample, result.convincing) if x)
            yield from (
                (result.id, "false", pair) for pair in pairs if not is_counterexample(result.id, f, *pair)
            )
        for size, *amounts in extent:
            is_covered = result.verdict == "proved" and result.classes in ("all", size)
            if is_covered or size in result.proved_for:
                found = counterexample(result.id, f, matrices(size, *amounts))
                yield from [(result.id, "missed", found)] if found else []


if __name__ == "__main__":
    from stass_sym import InputError, check
    from stass_sym.analysis.saving import certificate
    from stass_sym.certificate.verification import replay

    parser = argparse.ArgumentParser()
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--catalogue", action="store_true")
    options, tally = parser.parse_args(), Counter()
    rng = random.Random(options.seed)
    texts = [random_formula(rng) for _ in range(options.count)]
    functions = dict(zip(texts, map(in_python, texts), strict=True))
    if options.catalogue:
        from .test_classes_values import by_hand

        functions = by_hand()
    for text, function in functions.items():
        try:
            report = check(text, classes="all")
        except InputError:
            continue
        wrong = list(faults(report, function, [(2, 9, 40), (3, 4, 40), (4, 2, 25), (5, 1, 6)]))
        wrong += [claim for claim in replay(certificate(report)).claims if claim.status == "rejected"]
        tally.update([result.verdict for result in report] + ["wrong"] * len(wrong))
        tally["decided at K = 3"] += sum(r.verdict != "unknown" or 3 in r.proved_for for r in report)
        if wrong:
            print(text, wrong, flush=True)
    print(dict(tally))
