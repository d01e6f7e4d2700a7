"""What each part of the kernel promises, checked against `reference.py`, and random terms to check it on.

    python -m tests.kernel_checks --count 20000 --seed 1

Each check raises AssertionError at a broken promise, and returns how many comparisons it could make.
"""

import random
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product

import click

from stass_sym.calculation.simplify import simplified
from stass_sym.kernel import exact
from stass_sym.kernel.calculus import continuity, derivative
from stass_sym.kernel.normal import TooLarge, term_of
from stass_sym.kernel.rules import Rejected, Sequent, premises
from stass_sym.kernel.signs import Context
from stass_sym.kernel.terms import (
    CONDITIONS,
    HALF,
    ONE,
    PI,
    SIGNS,
    ZERO,
    Term,
    apply,
    as_term,
    defined,
    equal,
    negation,
    num,
    replace,
    substitute,
    subterms,
    var,
)

from .reference import Point, Unsure, div, interval, minus, moderate, overlap, sign

x, y, z, u, v = map(var, "xyzuv")  # in a context, x and y are not negative
log, exp, sin, cos, tan, asin, acos, atan = (
    partial(apply, op) for op in ("log", "exp", "sin", "cos", "tan", "asin", "acos", "atan")
)
size, least, most, xlogy, branch, both, either, same, factorial, binomial = (
    partial(apply, op)
    for op in ("abs", "min", "max", "xlogy", "if", "and", "or", "same", "factorial", "binomial")
)
erf, erfinv, normcdf, probit, floor = (
    partial(apply, op) for op in ("erf", "erfinv", "normcdf", "probit", "floor")
)
VALUES = {
    x: (0, Fraction(1, 2), 1, 2, 5, 1000, 1001),
    y: (0, Fraction(1, 3), 1, 2, 10, 11),
    z: (-1000, -2, -1, Fraction(-1, 2), 0, Fraction(1, 2), 1, 4),
    u: (0, Fraction(1, 2), 1, 2),
    v: (0, Fraction(1, 2), 1, 2),
}
STEP = Fraction(1, 10**80)


def grid(*terms):
    """Every choice of values for the variables that occur. Any other of x, y and z is 1."""
    free = [w for w in VALUES if any(w in term.free for term in terms)]
    rows = product(*map(VALUES.get, free))
    return [{x: 1, y: 1, z: 1} | dict(zip(free, row, strict=True)) for row in rows]


def count_sure(check, points):
    made = 0
    for point in points:
        with suppress(Unsure):
            made += bool(check(point))
    return made


def check_context(term, hypotheses=(), points=None):
    """Faces, signs, truth values and forms are right wherever the hypotheses are true."""
    context = Context((x, y), tuple(hypotheses))
    is_condition = term.op in CONDITIONS
    answers = context.truth(term) if is_condition else context.signs(term)
    form = None if is_condition else context.form(term)

    def check(point):
        at, face = Point(point), (point[x] > 0) + 2 * (point[y] > 0)
        if not all(map(at, hypotheses)):
            return False
        assert context.faces >> face & 1, f"the face of {point} is ruled out"
        if (value := at(term)) is None:
            return False
        if is_condition:
            assert answers[not value] >> face & 1, f"it is {value} at {point}"
            assert value or not context.holds(term), f"it is false at {point}"
            return True
        in_form = Point(point, log_of_zero=True)
        with suppress(Unsure):
            normal = in_form(term_of(form))
            assert normal is not None and overlap(normal, value), f"it is not {term_of(form)} at {point}"
            for factor, _ in form.powers:
                found = sign(in_form(factor))
                assert context.factor_signs(factor)[found + 1] >> face & 1, f"{factor} at {point}"
        assert answers[sign(value) + 1] >> face & 1, f"its sign is {sign(value)} at {point}"
        return True

    return count_sure(check, points or grid(term, *hypotheses))


def check_exact(term, points=None):
    """`defined` always has a value and is right, and so are exact values and signs."""

    def check(point):
        at = Point(point)
        value = at(term)
        with suppress(Unsure):
            assert at(defined(term)) is (value is not None), f"`defined` is wrong at {point}"
        with suppress(exact.Undecided):
            if term.op in CONDITIONS:
                assert exact.Evaluation(point).truth(term) is value, f"at {point}"
                return True
            ours = exact.Evaluation(point).value(term)
            assert (ours is None) == (value is None), f"it is {ours} at {point}"
            if ours is not None:
                for written in (ours, exact.simplest(ours)):
                    number = at(as_term(written))
                    assert number is not None and overlap(number, value), f"it is not {written} at {point}"
                assert (
                    overlap(value, Fraction(0)) if not exact.sign(ours) else exact.sign(ours) == sign(value)
                )
            return True
        return False

    return count_sure(check, points or grid(term))


def near(a, b, tolerance):
    return abs(interval(minus(a, b))).a <= tolerance * (1 + abs(interval(a)).b)


def require_gentle(at):
    """Where some part is huge, or a root is very high, a tiny step may move a continuous term a long way."""
    for term, value in list(at.known.items()):
        if not isinstance(value, bool):
            moderate(value, 10**30)
        if term.op == "pow" and sign(exponent := at(term.args[1])):
            moderate(1 / exponent, 50)


def check_continuity(term, points=None):
    """Where `continuity` holds, the term has a value, and a tiny step in z moves that little."""
    condition = continuity(term, {z: ONE})

    def check(point):
        at = Point(point)
        assert at(condition) is not None, f"the condition is undefined at {point}"
        if not at(condition):
            return False
        assert at(term) is not None, f"it is undefined at {point}"
        require_gentle(at)
        for step in (STEP**5, -(STEP**5)):
            beside = Point(point | {z: point[z] + step})(term)
            assert beside is None or near(at(term), beside, 0.01), f"it jumps at {point}"
        return True

    return count_sure(check, points or grid(term, z))


def check_derivative(term, points=None):
    """A little off the grid, where points are generic, it has a value and matches a difference quotient."""
    slope, smooth = derivative(term, {z: ONE}), continuity(term, {z: ONE})

    def check(point):
        point = point | {z: point[z] + Fraction(37, 1013)}
        at, beside = Point(point), Point(point | {z: point[z] + STEP})
        if not at(smooth) or beside(term) is None:
            return False
        assert at(slope) is not None, f"the derivative is undefined at {point}"
        require_gentle(at)
        assert near(at(slope), div(minus(beside(term), at(term)), STEP), 1e-9), f"at {point}"
        return True

    return count_sure(check, points or grid(term, z))


def refutes(point, claim):
    if any(point.get(w, 0) < 0 for w in claim.nonnegative) or any(point.get(w, 0) % 1 for w in claim.whole):
        return False
    at = Point(point)
    return all(map(at, claim.hypotheses)) and at(claim.goal) is False


def check_step(claim, rule, terms, points):
    """A point that refutes the claim refutes one of those left, once it has values for new variables."""
    left = premises(claim, rule, terms)

    def check(point):
        if not refutes(point, claim):
            return False
        at, images = Point(point), [point]
        if rule == "let":
            images = [point | {terms[2]: minus(*map(at, terms[3].args))}]
        if rule == "lemma":
            images += [point | dict(zip(terms[0], map(at, values), strict=True)) for values in terms[3:]]
        if not all(isinstance(value, int | Fraction) for image in images for value in image.values()):
            return False
        assert any(refutes(image, part) for image in images for part in left), f"{point} is lost"
        return True

    return count_sure(check, points) + (not left)


LEAVES = (x, y, z, x, y, z, 1000 - x, y - 10, x - y, z + 1000, ZERO, ONE, num(2), HALF, num(1000), PI)
EXPONENTS = (2, 3, -1, -2, 0, HALF, HALF, Fraction(1, 3), Fraction(-3, 4), Fraction(3, 2), x, z)


def random_term(rng, depth=3, leaves=LEAVES):
    """Nested functions. Some shapes repeat a part, since only then does much cancel."""
    if depth == 0 or rng.random() < 0.12:
        return rng.choice(leaves)
    a, b = (random_term(rng, d, leaves) for d in (depth - 1, rng.randrange(depth)))
    f, c = rng.choice((log, exp, sin, cos, tan, asin, acos, atan, size, size, log, exp)), rng.choice(leaves)
    f = rng.choice((erf, erfinv, normcdf, probit, floor)) if rng.random() < 0.2 else f
    k = rng.choice(EXPONENTS)
    shapes = (
        *(a + b, a - b, a * b, a / b, -a, f(a), f(a), f(a), a**k, a**k, c**a, least(a, b), most(a, b)),
        *(xlogy(a, b), xlogy(c, a), f(xlogy(c, b) + a), xlogy(c, a) - xlogy(c, b), f(a / size(a))),
        *(f(a) - f(b), a**k - b**k, (a * b) ** k, (a**2) ** k, f(a * b), f(a / b), exp(c * log(a) + b)),
        branch(random_condition(rng, depth - 1, leaves), a, b),
        rng.choice(
            (factorial(c), binomial(c, b), f(PI * a), apply("hold", a), apply("hypertail", c, y, 2, x))
        ),
    )
    return rng.choice(shapes)


def random_condition(rng, depth=2, leaves=LEAVES):
    if depth and rng.random() < 0.2:
        return rng.choice((both, either))(*(random_condition(rng, depth - 1, leaves) for _ in range(2)))
    right = rng.choice((ZERO, random_term(rng, min(depth, 1), leaves)))
    return apply(rng.choice((*SIGNS, *SIGNS, "same", "differ")), random_term(rng, depth, leaves), right)


def random_points(rng, count=12):
    """Each differs from the first in a variable or two, so that many meet the same hypotheses."""
    first = {w: rng.choice((0, *VALUES[w])) for w in (x, y, z)}
    return [first] + [
        first | {w: rng.choice(VALUES[w]) for w in rng.sample((x, y, z), 2)} for _ in range(count - 1)
    ]


def true_at(point, conditions):
    """Each condition or its negation, whichever is true."""
    found = []
    for condition in conditions:
        with suppress(Unsure):
            if (truth := Point(point)(condition)) is not None:
                found.append(condition if truth else negation(condition))
    return tuple(found)


def random_setting(rng, term, point):
    """Hypotheses, most of them about the term's own parts, and those parts."""
    parts = [t for t in subterms(term) if t.op not in CONDITIONS]
    leaves = (*parts, *parts, x, y, z, ZERO)
    conditions = [random_condition(rng, rng.randrange(3), leaves) for _ in range(rng.randrange(4))]
    return true_at(point, conditions + [defined(term)] * rng.randrange(2)), leaves


def try_forms(rng):
    term, points = random_term(rng), random_points(rng)
    return check_context, term, random_setting(rng, term, points[0])[0], points


def try_truth(rng):
    term, points = random_condition(rng), random_points(rng)
    return check_context, term, random_setting(rng, term, points[0])[0], points


def try_exact(rng):
    return check_exact, rng.choice((random_term, random_term, random_condition))(rng), random_points(rng, 5)


def try_continuity(rng):
    return check_continuity, random_term(rng, 3, (*LEAVES, z, z, z, z - 1)), random_points(rng, 6)


def try_derivative(rng):
    return check_derivative, random_term(rng, 3, (*LEAVES, z, z, z, z - z)), random_points(rng, 4)


def try_rules(rng):
    """A random step on a claim that is false at the first point."""
    term, points = random_condition(rng), random_points(rng)
    hypotheses, leaves = random_setting(rng, term, points[0])
    a, b, w = rng.choice(leaves), random_term(rng, 1, leaves), rng.choice((x, y, z))
    fact = random_condition(rng, 1, leaves)
    relation = rng.choice((">", ">="))
    rule, terms, helpful = rng.choice(
        (
            ("evident", (), fact),
            ("each", (), fact),
            ("cases", (tuple(apply(op, a, b) for op in rng.sample(list(SIGNS), 2)),), a >= b),
            ("have", (fact,), defined(fact)),
            ("note", (b,), defined(b)),
            ("let", (w, b + u, u, apply(relation, w, b)), apply(relation, w, b)),
            ("put", (a, b), equal(a, b)),
            ("hold", ((a, b),), fact),
            ("whole", (b,), b > 0),
            ("sine", (b,), fact),
            ("lemma", ((w,), (random_condition(rng, 0, leaves),), fact, (a,), (b,)), b >= 0),
        )
    )
    (goal,) = true_at(points[0], [both(fact, term) if rule == "each" else term]) or [ZERO < ONE]
    whole = frozenset(w for w in (x, y, z) if not points[0][w] % 1 and rng.random() < 0.7)
    claim = Sequent((x, y), whole, hypotheses, negation(goal)).given(*true_at(points[0], [helpful]))
    return check_step, claim, rule, terms, points


def check_slope(h, relation, start, end):
    """If all that `slope` leaves is evident, the two ends do compare so."""
    goal = apply(relation, replace(h, z, end), replace(h, z, start))
    claim = Sequent((x, y), frozenset(), (end > start,), goal).given(defined(goal))
    for part in premises(claim, "slope", (h, (z,), (ONE,), (start,), (end,), end - start, v, (), ())):
        premises(part, "evident", ())

    def check(point):
        assert not refutes(point, claim), f"it fails at {point}"
        return True

    return count_sure(check, grid(goal))


def try_slope(rng):
    h = random_term(rng, 2, (z, z, z, z + 1, z - 1, 1000 - z, y, ONE, num(2)))
    start = rng.choice((ZERO, y, y + 1))
    return check_slope, h, rng.choice(("<", "<=", "==", ">=", ">")), start, start + x


def check_simplified(term, notation, factored, points):
    """It is not the kernel's, but it is built on the kernel's algebra, and readers copy it."""
    simple = simplified(term, notation, factored)

    def check(point):
        at = Point(point)
        if (value := at(term)) is None:
            return False
        found = at(simple)
        agrees = found is value if term.op in CONDITIONS else found is not None and overlap(found, value)
        assert agrees, f"it is not {simple} at {point}"
        return True

    return count_sure(check, points)


def try_simplified(rng):
    M, N, m, n = map(var, "MNmn")
    leaves = (M, N, m, n, m, n, M - m, N - n, 1000 - m, n - 10, N * m - M * n, z, ZERO, ONE, num(2), HALF)
    points = [
        {m: p[x], n: p[y], z: p[z], M: p[x] + rng.choice((0, 3)) or 1, N: p[y] + rng.choice((0, 1)) or 2}
        for p in random_points(rng, 6)
    ]
    term = rng.choice((random_term, random_condition))(rng, rng.choice((2, 3)), leaves)
    term = substitute(term, {x: m, y: n})
    return check_simplified, term, rng.choice(("naish", "confusion")), rng.random() < 0.5, points


TRIALS = {
    "forms": try_forms,
    "truth": try_truth,
    "exact": try_exact,
    "continuity": try_continuity,
    "derivative": try_derivative,
    "rules": try_rules,
    "slope": try_slope,
    "simplified": try_simplified,
}


def run(name, seed, index):
    """One random trial, which can be made again alone."""
    check, *arguments = TRIALS[name](random.Random(f"{name}/{seed}/{index}"))
    try:
        return check(*arguments)
    except (TooLarge, Rejected):
        return 0
    except AssertionError as error:
        shown = [a for a in arguments if isinstance(a, Term | tuple | str)]
        raise AssertionError(f"{name} {index}: {shown}: {error}") from None


@click.command(help=__doc__)
@click.option("--count", default=1000, show_default=True, help="Trials of each part.")
@click.option("--seed", default=1, show_default=True)
@click.option("--part", "parts", multiple=True, type=click.Choice(list(TRIALS)), help="[default: all]")
def main(count, seed, parts):
    totals = Counter(faults=0)
    for index, name in product(range(count), parts or TRIALS):
        try:
            totals[name] += run(name, seed, index)
        except AssertionError as error:
            totals["faults"] += 1
            print(error, flush=True)
        except Exception as error:  # a crash proves nothing false, but is worth seeing
            totals["crashes"] += 1
            print(f"{name} {index}: {error!r}", flush=True)
    print(", ".join(f"{name}: {value}" for name, value in totals.items()))
    sys.exit(totals["faults"] > 0)


if __name__ == "__main__":
    main()
