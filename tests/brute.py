"""The 26 core properties by brute force. Nothing here comes from the product.

Text is read by Python's own parser. Values are exact rationals where they can be, and balls otherwise.
A failure that is seen at low precision is reported only if it stands at 16,384 bits.
"""

import ast
import math
import operator
import random
import re
from contextlib import suppress
from fractions import Fraction
from functools import cache, cmp_to_key, reduce
from itertools import pairwise, permutations, product

from flint import arb, ctx, fmpq

ROUGH, FINE = 256, 16_384  # bits
ZERO, ONE = fmpq(0), fmpq(1)


class Undefined(Exception):
    pass


class Unsure(Exception):
    """The precision does not settle a sign."""


def rational(x):
    x = Fraction(str(x))
    return fmpq(x.numerator, x.denominator)


class Formula:
    """A formula or a condition, in M, N, m, n or tp, fp, fn, tn or ef, ep, nf, np."""

    is_a_near_miss = False

    def __init__(self, text, **parameters):
        self.text = re.sub(r"(?<![<>=!])=(?!=)", "==", text.strip().replace("^", "**"))
        self.parameters = {name: rational(value) for name, value in parameters.items()}
        self.tame = True  # no exponentials, so values that agree to thousands of digits are equal
        self.tied = False  # whether a ball has been taken for zero
        self.constants = set()  # sizes of a cell at which it may change its ways, past the small tables
        self.run = self.compile(ast.parse(self.text, mode="eval").body)
        self.known = {}

    def at(self, table):
        """None where undefined."""
        if table not in self.known:
            try:
                self.known[table] = self.run(table.names)
            except (Undefined, ZeroDivisionError):
                self.known[table] = None
        return self.known[table]

    def sign(self, x):
        if x > 0:
            return 1
        if x < 0:
            return -1
        if isinstance(x, arb) and not x.is_zero():
            if not x.rad() < arb(2) ** (-ctx.prec // 2):
                raise Unsure
            self.tied = True
        return 0

    def compile(self, node):
        match node:
            case ast.Constant(value=bool(truth)):
                return lambda _: truth
            case ast.Constant():
                number = rational(ast.get_source_segment(self.text, node))
                if number and (large := int(max(number, 1 / number).floor())) > 4:
                    self.constants.add(large)
                return lambda _: number
            case ast.Name(id="pi"):
                return lambda _: arb.pi()
            case ast.Name(id=name):
                return (lambda _: self.parameters[name]) if name in self.parameters else lambda v: v[name]
            case ast.UnaryOp(op=op, operand=x):
                return self.call({ast.USub: operator.neg, ast.Not: operator.not_}[type(op)], x)
            case ast.BinOp(left=x, op=op, right=y):
                if isinstance(op, ast.Pow) and any(isinstance(part, ast.Name) for part in ast.walk(y)):
                    self.tame = False
                plain = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
                return self.call((plain | {ast.Div: self.divide, ast.Pow: self.power})[type(op)], x, y)
            case ast.BoolOp(op=op, values=values):
                parts, join = list(map(self.compile, values)), all if isinstance(op, ast.And) else any
                return lambda v: join(part(v) for part in parts)
            case ast.Compare(left=x, ops=[op], comparators=[y]):
                relation = getattr(
                    operator,
                    {"NotEq": "ne", "LtE": "le", "GtE": "ge"}.get(
                        type(op).__name__, type(op).__name__.lower()
                    ),
                )
                return self.call(lambda a, b: relation(self.sign(a - b), 0), x, y)
            case ast.IfExp(test=test, body=body, orelse=orelse):
                guard, then, otherwise = map(self.compile, (test, body, orelse))
                return lambda v: then(v) if guard(v) else otherwise(v)
            case ast.Call(func=ast.Name(id="Piecewise"), args=branches):
                rest = ast.Call(ast.Name("nothing"), [])
                for branch in reversed(branches):
                    rest = ast.IfExp(branch.elts[1], branch.elts[0], rest)
                return self.compile(rest)
            case ast.Call(func=ast.Name(id=name), args=args):
                self.tame &= name not in ("exp", "binomial", "hypertail")
                return self.call(getattr(self, f"f_{name.lower()}"), *args)
        raise ValueError(f"the brute force cannot read {ast.unparse(node)}")

    def call(self, function, *nodes):
        parts = list(map(self.compile, nodes))
        if len(parts) == 2:
            a, b = parts
            return lambda v: function(a(v), b(v))
        return lambda v: function(*[part(v) for part in parts])

    def need(self, truth):
        if not truth:
            raise Undefined

    def f_sin(self, x):
        return arb(x).sin()

    def f_nothing(self):
        raise Undefined

    def divide(self, x, y):
        self.need(self.sign(y))
        return x / y

    def power(self, x, y):
        side = self.sign(x)
        if side == 0:
            self.need(self.sign(y) >= 0)
            return ZERO if self.sign(y) else ONE
        if isinstance(y, arb) and side < 0:
            self.need(y.contains_integer())
            raise Unsure
        self.need(side > 0 or y.q == 1)
        if isinstance(x, fmpq) and isinstance(y, fmpq) and abs(y.p) <= 200 and y.q <= 200:
            root = x if y.q == 1 else fmpq(x.p.root(int(y.q)), x.q.root(int(y.q)))
            if root ** int(y.q) == x:
                return root ** int(y.p)
        return arb(x) ** (y.p if isinstance(y, fmpq) and y.q == 1 else arb(y))

    def f_sqrt(self, x):
        return self.power(x, ONE / 2)

    def f_log(self, x):
        self.need(self.sign(x) > 0)
        return arb(x).log() if self.sign(x - 1) else ZERO

    def f_xlogy(self, x, y):
        return x * self.f_log(y) if self.sign(x) else ZERO

    def f_exp(self, x):
        return arb(x).exp() if self.sign(x) else ONE

    def f_abs(self, x):
        return abs(x)

    def f_eq(self, x, y):
        return self.sign(x - y) == 0

    def f_min(self, *values):
        return reduce(lambda x, y: x if self.sign(x - y) <= 0 else y, values)

    def f_max(self, *values):
        return -self.f_min(*(-x for x in values))

    def f_probit(self, x):
        self.need(self.sign(x) > 0 and self.sign(1 - x) > 0)
        return arb(2).sqrt() * arb(2 * x - 1).erfinv() if self.sign(2 * x - 1) else ZERO

    def f_atan(self, x):
        return arb(x).atan()

    def f_cos(self, x):
        return arb(x).cos()

    def f_tan(self, x):
        return self.divide(self.f_sin(x), self.f_cos(x))

    def f_asin(self, x):
        return arb.pi() / 2 - self.f_acos(x) if self.sign(x) else ZERO

    def f_acos(self, x):
        below, above = self.sign(1 - x), self.sign(1 + x)
        self.need(below >= 0 and above >= 0)
        return ZERO if not below else arb.pi() if not above else arb(x).acos()

    def f_binomial(self, x, y):
        if all(isinstance(z, fmpq) and z.q == 1 for z in (x, y)):
            self.need(x >= 0)
            if x < 2000:
                return fmpq(math.comb(int(x), int(y))) if y >= 0 else ZERO
        return arb(x + 1).gamma() * arb(y + 1).rgamma() * arb(x - y + 1).rgamma()

    def f_hypertail(self, tp, fp, fn, tn):
        if min(fp, fn) > 200:
            raise Unsure
        choose, more = self.f_binomial, range(int(min(fp, fn).floor()) + 1)
        ways = sum(choose(tp + fn, tp + j) * choose(fp + tn, fp - j) for j in more)
        return ways / choose(tp + fp + fn + tn, tp + fp)


class NearMiss(Formula):
    """A condition that binds the tables that one starts from, and not their images."""

    is_a_near_miss = True


class Table:
    def __init__(self, M, N, m, n):
        self.key = self.M, self.N, self.m, self.n = M, N, m, n
        self.valid = M > 0 and N > 0 and 0 <= m <= M and 0 <= n <= N
        self.D = N * m - M * n
        self.names = dict(zip("MNmn", self.key, strict=True))
        for cells in (("tp", "fp", "fn", "tn"), ("ef", "ep", "nf", "np")):
            self.names.update(zip(cells, (m, n, M - m, N - n), strict=True))

    def is_among(self, over):
        if over == "real":
            return True
        M, N, m, n = self.key
        return whole(M, N) and (whole(m, n) or (over == "integral" and whole(N * m / M, M * n / N)))


table = cache(Table)  # one object a table, so that a formula finds its values quickly


def whole(*numbers):
    return all(x.q == 1 for x in numbers)


def C(x, y):
    return (x > y) - (x < y)


# The properties of equal values and of equal rankings, the sign, the map's own variables, and the map.
MAPS = [
    (
        "absolute-uniform-scalable",
        "uniform-scalable",
        1,
        "s",
        lambda M, N, m, n, s: (s * M, s * N, s * m, s * n),
    ),
    (
        "absolute-general-scalable",
        "general-scalable",
        1,
        "st",
        lambda M, N, m, n, s, t: (s * M, t * N, s * m, t * n),
    ),
    ("absolute-null-invariant", "null-invariant", 1, "k", lambda M, N, m, n, k: (M, N + k, m, n)),
    ("absolute-shift-invariant", "shift-invariant", 1, "k", lambda M, N, m, n, k: (M, N + k, m, n + k)),
    ("inversion-invariant", "inversion-symmetric", 1, "", lambda M, N, m, n: (N, M, N - n, M - m)),
    ("absolute-nm-antisymmetric", "nm-antisymmetric", -1, "", lambda M, N, m, n: (N, M, n, m)),
    (
        "absolute-rotation-antisymmetric",
        "rotation-antisymmetric",
        -1,
        "",
        lambda M, N, m, n: (M, N, M - m, N - n),
    ),
    (None, "correlation-antisymmetric", -1, "", lambda M, N, m, n: (M, N, M * n / N, N * m / M)),
    (None, "error-symmetric", 1, "", lambda M, N, m, n: (M, N, M - M * n / N, N - N * m / M)),
    ("commutative", None, 1, "", lambda M, N, m, n: (m + n, M + N - m - n, m, M - m)),
]
SAME_VALUE = {row[0]: row[2:] for row in MAPS if row[0]}
SAME_RANKING = {row[1]: row[2:] for row in MAPS if row[1]}
MAPPED = SAME_VALUE | SAME_RANKING


def more_m(p, q):
    return p.n == q.n and p.m > q.m


def less_n(p, q):
    return p.m == q.m and p.n < q.n


def same_precision(p, q):
    return p.m + p.n > 0 and q.m + q.n > 0 and p.m / (p.m + p.n) == q.m / (q.m + q.n)


def error_duals(p, q):
    return q.key == MAPPED["error-symmetric"][2](*p.key)


# The values that C(f(p), f(q)) may take, or a false value if the property says nothing of p and q.
ORDERS = {
    "increasing-in-m": lambda p, q: more_m(p, q) and (1,),
    "decreasing-in-n": lambda p, q: less_n(p, q) and (1,),
    "monotone": lambda p, q: (more_m(p, q) or less_n(p, q)) and (1,),
    "weakly-monotone": lambda p, q: (more_m(p, q) or less_n(p, q)) and (0, 1),
    "cover-monotone": lambda p, q: same_precision(p, q) and (C(p.m + p.n, q.m + q.n),),
    "support-monotone": lambda p, q: p.m + p.n == q.m + q.n and p.m > q.m and (1,),
    "correlation-consistent": lambda p, q: C(p.D, 0) > C(q.D, 0) and (1,),
    "discriminant-biased": lambda p, q: error_duals(p, q) and (C(p.m, q.m),),
}
PROPERTIES = (*MAPPED, *ORDERS, "confirmation")


class Instance:
    """A property at one or two points, with the values of s, t or k that it needs."""

    def __init__(self, id, points, extras=(), make=table):
        self.id, self.points, self.extras = id, points, extras
        self.images = [make(*MAPPED[id][2](*p.key, *extras)) for p in points] if id in MAPPED else []
        self.tables = [*points, *self.images]
        self.allowed = ORDERS[id](*points) if id in ORDERS else True
        self.applies = self.allowed and all(t.valid for t in self.tables) and all(x > 0 for x in extras)

    def __repr__(self):
        points = " and ".join(f"({p.m}, {p.n})" for p in self.points)
        return f"M={self.points[0].M}, N={self.points[0].N}, {points}, extras {list(self.extras)}"

    def values(self, f, conditions):
        """None unless every table meets the conditions and has a value."""
        starts = self.points[: 1 if self.id == "discriminant-biased" else 2]
        if any(not c.at(t) for c in conditions for t in (starts if c.is_a_near_miss else self.tables)):
            return None
        values = [f.at(t) for t in self.tables]
        return None if any(v is None for v in values) else values

    def fails(self, f, conditions):
        v = self.values(f, conditions)
        if v is None:
            return False
        if self.id in ORDERS:
            return f.sign(v[0] - v[1]) not in self.allowed
        if self.id in SAME_VALUE:
            return f.sign(v[0] - MAPPED[self.id][0] * v[1]) != 0
        if self.id in SAME_RANKING:
            return f.sign(v[0] - v[1]) != MAPPED[self.id][0] * f.sign(v[2] - v[3])
        return f.sign(v[0]) != C(self.points[0].D, 0)

    def finely(self, f, conditions):
        """Whether it fails at high precision, or None if that is not certain."""
        fresh = Formula(f.text, **f.parameters)
        with ctx.workprec(FINE):
            try:
                failed = self.fails(fresh, [type(c)(c.text, **c.parameters) for c in conditions])
            except Unsure:
                return None
        return None if fresh.tied and not fresh.tame else failed


def small_domains(over, largest):
    sizes = [fmpq(i) for i in range(1, largest + 1)]
    for M, N in product(sizes, sizes):
        points = set(product(map(fmpq, range(int(M) + 1)), map(fmpq, range(int(N) + 1))))
        if over != "whole" and largest + 2 >= M + N:
            points |= {(M * i / N, N * j / M) for j, i in product(range(int(M) + 1), range(int(N) + 1))}
        yield M, N, sorted(points)
    if over == "real":
        for M, N in product((fmpq(1, 3), ONE, fmpq(5, 2)), repeat=2):
            yield M, N, [(M * i / 4, N * j / 4) for i, j in product(range(5), repeat=2)]


def size(rng, over):
    x = fmpq(int(10 ** rng.uniform(0, rng.choice((1, 2, 4, 10)))))
    return x / rng.choice((1, 7, 1000, 10**6)) if over == "real" else x


def large_domains(over, count, rng):
    """Each with a few points that the properties relate: in line, near an edge, on the diagonal, dual."""
    for _ in range(count):
        a, b = size(rng, "whole"), size(rng, "whole")
        b = rng.choice((a, a + 1, b, b, b))
        g = rng.choice((1, 2, 6))
        unit = size(rng, over) if over == "real" else ONE
        M, N = a * g, b * g
        m, n = (
            fmpq(rng.choice((rng.randint(0, int(x)), rng.randint(0, int(x)), 1, int(x) - 1))) for x in (M, N)
        )
        d = size(rng, "whole")
        points = {(m, n), (m + 1, n), (m, n + 1), (m + d, n), (m, n + d), (m + 1, n - 1), (m - d, n + d)}
        points |= {(2 * m, 2 * n), (3 * m, 3 * n), (a, b), (a + 1, b), (a, b + 1)}
        points |= {(ZERO, n), (M, n), (m, ZERO), (m, N), (m + 1, ZERO), (ZERO, n + 1), (M - a, N)}
        points |= {(M - M * y / N, N - N * x / M) for x, y in sorted(points)[::3]}
        yield M * unit, N * unit, sorted((x * unit, y * unit) for x, y in points)


def domains_past(c):
    """Each cell in turn is just short of c, at it and just past it, and so is each margin."""
    wide = 2 * c + 3
    counts = {wide: (0, 1, c - 1, c, c + 1, c + 3, c + 4, wide), 2: (0, 1, 2)} | {
        total: (0, 1, total) for total in (c, c + 1)
    }
    for M, N in ((wide, 2), (2, wide), (wide, wide), (c, c + 1), (c + 1, c)):
        yield fmpq(M), fmpq(N), [(fmpq(m), fmpq(n)) for m, n in product(counts[M], counts[N])]


@cache
def groups(id, over, largest, count):
    """Lists of instances. For a ranking, each list has the single points of one domain, to be paired."""
    rng = random.Random(0)
    return grouped(id, over, [*small_domains(over, largest), *large_domains(over, count, rng)], largest, rng)


@cache
def groups_past(id, over, c):
    return grouped(id, over, domains_past(c), 0, random.Random(0))


def groups_for(f, id, over, largest, count):
    yield from groups(id, over, largest, count)
    for c in sorted(f.constants):
        yield from groups_past(id, over, c)


def grouped(id, over, domains, largest, rng):
    letters = MAPPED[id][1] if id in MAPPED else ""
    plain = {"": [()], "s": [(2,), (3,)], "st": [(1, 2), (3, 1), (2, 3)], "k": [(1,), (4,)]}[letters]
    found = []
    for M, N, points in domains:
        tables = [t for m, n in points if (t := table(M, N, m, n)).valid and t.is_among(over)]
        settings = [tuple(map(fmpq, row)) for row in plain] if max(M, N) <= largest else []
        for extras in dict.fromkeys([*settings, tuple(size(rng, over) for _ in letters)]):
            chosen = permutations(tables, 2 if id in ORDERS else 1)
            found.append([i for points in chosen if (i := Instance(id, points, extras)).applies])
    return found


def neighbours(group, f, conditions):
    """Two rankings agree if they agree on each pair that is adjacent in one of them."""
    live = [i for i in group if i.values(f, conditions)]
    live.sort(key=cmp_to_key(lambda a, b: f.sign(f.at(a.points[0]) - f.at(b.points[0]))))
    for a, b in pairwise(live):
        pair = object.__new__(Instance)
        vars(pair).update(
            vars(a), points=a.points + b.points, tables=[*a.points, *b.points, *a.images, *b.images]
        )
        yield pair


def violation(f, id, over="whole", conditions=(), largest=4, count=30):
    """A certain failure, with M and N up to `largest`, in `count` large domains, or past a constant."""
    doubts = 0
    with ctx.workprec(ROUGH):
        for group in groups_for(f, id, over, largest, count):
            try:
                for instance in neighbours(group, f, conditions) if id in SAME_RANKING else group:
                    if instance.fails(f, conditions):
                        if instance.finely(f, conditions):
                            return instance
                        if (doubts := doubts + 1) > 20:
                            return None
                        break
            except Unsure:
                continue
    return None


def has_instance(f, id, over="whole", conditions=(), largest=4, count=30):
    with ctx.workprec(ROUGH):
        for group in groups_for(f, id, over, largest, count):
            try:
                if any(instance.values(f, conditions) for instance in group):
                    return True
            except Unsure:
                continue
    return False


def values_where(f, condition, largest=4, count=30):
    """The formula's value at each whole table tried that meets a condition."""
    values = {}
    with ctx.workprec(ROUGH):
        for group in groups_for(f, "confirmation", "whole", largest, count):
            for (point,) in (instance.points for instance in group):
                with suppress(Unsure):
                    if condition.at(point) and (value := f.at(point)) is not None:
                        values[point] = value
    return values


def is_false_at(text, point):
    """Whether a condition is certainly false at a table."""
    condition = Formula(text)
    with ctx.workprec(FINE), suppress(Unsure):
        return condition.at(point) is False and (condition.tame or not condition.tied)
    return False


def refutes(f, id, example, over="whole", conditions=()):
    """Whether a counterexample in the JSON of a report is one. None if the precision cannot tell."""
    M, N = rational(example["M"]), rational(example["N"])
    points = [Table(M, N, rational(m), rational(n)) for m, n in example["points"]]
    extras = [rational(example[letter]) for letter in (MAPPED[id][1] if id in MAPPED else "")]
    if len(points) != (2 if id in ORDERS or id in SAME_RANKING else 1):
        return False
    if not all(p.valid and p.is_among(over) for p in points) or not (over == "real" or whole(*extras)):
        return False
    instance = Instance(id, points, extras, Table)
    if not instance.applies:
        return False
    f = Formula(f.text, **example["parameters"]) if "parameters" in example else f
    with ctx.workprec(ROUGH):
        fresh = Formula(f.text, **f.parameters)
        try:
            if instance.fails(fresh, [Formula(c.text) for c in conditions]) and not fresh.tied:
                return True
        except Unsure:
            pass
    return instance.finely(f, conditions)


def faults(text, report, largest=4, count=30, **parameters):
    """What is wrong in `check(text).to_dict()`, a line each. A family's proofs are tried at `parameters`."""
    assumed = [Formula(report["assume"])] if "assume" in report else []
    f, over, found = Formula(text, **parameters), report["over"], []

    def examine(f, result, label):
        id = result["property"]
        if result["verdict"] == "proved":
            if where := violation(f, id, result["scope"], assumed, largest, count):
                found.append(f"{label}{id} is proved over {result['scope']} points but fails at {where}")
            if result.get("vacuous") and has_instance(f, id, over, assumed, largest, count):
                found.append(f"{label}{id} is called vacuous but has an instance")
        elif result["verdict"] == "refuted":
            if refutes(f, id, result["counterexample"], over, assumed) is False:
                found.append(f"{label}{id} is not refuted by {result['counterexample']}")
            condition = result.get("holds_if")
            if condition and (
                where := violation(f, id, over, [*assumed, NearMiss(condition)], largest, count)
            ):
                found.append(f"{label}{id} is said to hold if {condition} but fails at {where}")
            if "negation" in result:
                examine(Formula(f"-({text})", **parameters), result["negation"], "the negation's ")

    for result in report["results"]:
        if result["property"] in PROPERTIES:
            examine(f, result, "")
    return found
