"""Random statements on one to three tables, and a brute force that shares no code with the product."""

import random
import re
from itertools import product

from flint import ctx, fmpq

from . import brute
from .random_formulas import formula

CELLS = ("tp", "fp", "fn", "tn")
_VALUE = re.compile(r"\b([uv])\(([^()]*)\)|\b([ABC])\.(\w\w)")
ONE_TABLE = (
    "u(A) R v(A)",
    "abs(u(A)) R abs(v(A))",
    "u(A)^2 R u(A)*v(A) + K",
    "u(A) R K",
    "u(2*A) R u(A)",
    "u(A.tp + 1, A.fp, A.fn, A.tn) R u(A)",
    "u(A.tp, A.fp - 1, A.fn, A.tn + 1) R u(A)",
    "min(u(A), v(A)) <= (u(A) + K*v(A))/(1 + K) or u(A) R K",
    "u(A) > K iff u(A) + v(A)^2 R K",
)
TWO_TABLES = (
    "u(A+B) R max(u(A), u(B))",
    "min(u(A), u(B)) R u(A+B)",
    "u(A+B) R u(A) + u(B)",
    "u(A) R u(B)",
    "u(2*A+B) R u(A+B) or u(A) R u(B)",
    "u(A) < u(B) iff v(A) < v(B)",
)
THREE_TABLES = ("u(A+B+C) R max(u(A), u(B), u(C))", "u(A+C) R u(B+C)", "u(A+C) + u(B) R u(A) + u(B+C)")
OF_ONE = ("A.tp > 0", "A.fp = 0", "A.tp*A.tn > A.fp*A.fn", "v(A) > K", "u(A) <= K", "A.tp + A.fn = 0")
OF_TWO = (
    "A.tp + A.fn = B.tp + B.fn and A.fp + A.tn = B.fp + B.tn",
    "A.tp <= B.tp and A.fp >= B.fp and A.fn >= B.fn and A.tn <= B.tn",
    "v(A) <= v(B)",
    "u(A) < u(B)",
)


def _measure(rng):
    """Ratios of sums of cells often make a statement true, and wilder formulas test the edges."""

    def total(cells):
        return " + ".join(f"{rng.choice((1, 1, 2, 3))}*{cell}" for cell in cells)

    below = rng.sample(CELLS, rng.randint(2, 4))
    ratio = f"({total(below[: rng.randint(1, 2)])})/({total(below)})"
    kinds = (ratio, ratio, ratio, f"sqrt({ratio})", f"log(1 + {ratio})", f"{total(below[:2])} - {below[-1]}")
    wild = formula(rng.random(), 0, ("tree", "rich", "monotone", "nested"))
    return rng.choice((*kinds, wild, wild))


def statement(seed, index):
    """The text, and the formulas of those of u and v that it uses."""
    rng = random.Random(f"{seed} {index}")
    templates = rng.choice((ONE_TABLE, ONE_TABLE, TWO_TABLES, TWO_TABLES, THREE_TABLES))
    conditions = rng.sample(
        OF_ONE if templates is ONE_TABLE else (*OF_ONE, *OF_TWO * 3), rng.choice((0, 1, 1, 2))
    )
    text = " if ".join(filter(None, (rng.choice(templates), " and ".join(conditions))))
    text = re.sub("R", lambda _: rng.choice(("<=", "<=", ">=", ">=", "<", ">", "=", "!=")), text)
    text = re.sub("K", lambda _: rng.choice(("0", "0.5", "1", "2", "1000")), text)
    where = {"u": _measure(rng), "v": _measure(rng)}
    return text, {name: own for name, own in where.items() if f"{name}(" in text}


class Reference:
    """A statement, evaluated as Python would, wherever every value in it is defined."""

    def __init__(self, text, where):
        self.where = {name: brute.Formula(own) for name, own in where.items()}
        self.names = sorted(set(re.findall(r"\b[ABC]\b", text)))
        self.values = list(dict.fromkeys(found[0] for found in _VALUE.finditer(text)))
        claim, _, condition = _VALUE.sub(lambda x: f"x{self.values.index(x[0])}", text).partition(" if ")
        self.sides = [brute.Formula(side) for side in claim.split(" iff ")]
        self.condition = brute.Formula(condition or "True")
        self.comparisons = [brute.Formula(c) for c in re.split(" and | or | iff ", claim)]

    def _value(self, text, tables):
        name, argument, table, cell = _VALUE.fullmatch(text).groups()
        if table:
            return tables[table][CELLS.index(cell)]
        if "," in argument:
            names = {f"A_{own}": x for own, x in zip(CELLS, tables["A"], strict=True)}
            cells = [brute.Formula(part.replace(".", "_")).run(names) for part in argument.split(",")]
        else:
            total = brute.Formula(argument)
            cells = [total.run({own: table[i] for own, table in tables.items()}) for i in range(4)]
        tp, fp, fn, tn = cells
        is_table = min(cells) >= 0 and sum(cells) > 0
        return self.where[name].at(brute.Table(tp + fn, fp + tn, tp, fp)) if is_table else None

    def truth(self, tables):
        """None unless the tables are an instance. Raises `Unsure` where the precision cannot tell."""
        values = {f"x{i}": self._value(text, tables) for i, text in enumerate(self.values)}
        if any(x is None for x in values.values()) or not all(map(sum, tables.values())):
            return None
        try:
            for comparison in self.comparisons:
                comparison.run(values)
            if not self.condition.run(values):
                return None
            truths = [bool(side.run(values)) for side in self.sides]
        except (brute.Undefined, ZeroDivisionError):
            return None
        return truths[0] == truths[1] if truths[1:] else truths[0]

    def sure_truth(self, tables):
        """At high precision, and "unsure" if it rests on a tie that balls cannot vouch for."""
        for f in self.where.values():
            f.known.clear()
        try:
            with ctx.workprec(brute.FINE):
                found = self.truth(tables)
        except brute.Unsure:
            return "unsure"
        finally:
            for f in self.where.values():
                f.known.clear()
        return found if all(f.tame for f in self.where.values()) else "unsure"

    def instances(self, real=False):
        rng = random.Random(0)
        if len(self.names) == 1:
            yield from ({self.names[0]: tuple(map(fmpq, cells))} for cells in product(range(4), repeat=4))
        sizes = (0, 0, 1, 1, 2, 3, 7, 30, 999, 1000, 1001, 10**6)
        for turn in range(300):
            reach, first = sizes[: 5 + turn % 8], None
            tables = {}
            for name in self.names:
                cells = [fmpq(rng.choice(reach), rng.choice((1, 2, 100)) if real else 1) for _ in CELLS]
                if first and turn % 2:  # on the first table's domain
                    up, down = min(cells[0], first[2]), min(cells[1], first[1])
                    cells = [first[0] + up, first[1] - down, first[2] - up, first[3] + down]
                tables[name] = first = tuple(cells)
            yield tables

    def find(self, truth, real=False, meets=lambda tables: True):
        """An instance at which the statement surely has this truth."""
        for tables in filter(meets, self.instances(real)):
            try:
                with ctx.workprec(brute.ROUGH):
                    is_likely = self.truth(tables) is truth
            except brute.Unsure:
                continue
            if is_likely and self.sure_truth(tables) is truth:
                return tables
        return None

    def faults(self, result):
        """What is wrong in `prove(...).to_dict()`, a line each."""
        if result["verdict"] == "proved":
            if where := self.find(False, result["scope"] == "real"):
                yield f"it is proved but fails at {where}"
            if result.get("vacuous") and (where := self.find(True)):
                yield f"it is called vacuous but has the instance {where}"
        if result["verdict"] == "refuted":
            given = result["counterexample"]["tables"].values()
            cells = [tuple(brute.rational(table[cell]) for cell in CELLS) for table in given]
            if self.sure_truth(dict(zip(self.names, cells, strict=True))) not in (False, "unsure"):
                yield f"it is not refuted by {result['counterexample']}"
        if text := result.get("holds_if"):
            condition = brute.Formula(re.sub(r"\b[ABC]\.", lambda x: x[0][0] + "_", text))

            def meets(tables):
                cells = [
                    (name, *pair) for name, own in tables.items() for pair in zip(CELLS, own, strict=True)
                ]
                return condition.run({key: x for name, cell, x in cells for key in (cell, f"{name}_{cell}")})

            if where := self.find(False, meets=meets):
                yield f"it is said to hold if {text} but fails at {where}"
