"""The plain way to settle a property: hand its negation to z3's nlsat, for 2 s at most.

Each division is guarded by a non-zero divisor and each root is a variable. The points are real, as nlsat
has no integers, and any answer counts as a decision, though a real counterexample need not be a whole one.
A property of two statements is one question.
"""

from functools import reduce
from operator import add, eq, ge, gt, le, lt, mul, ne
from threading import Event, Thread
from time import process_time

import z3

from stass_sym.analysis.batch.workers import Lost, spread
from stass_sym.kernel.terms import constant, negation, substitute, subterms
from stass_sym.logic.claims import Claim, frame

SECONDS = 2
RELATIONS = {"<": lt, "<=": le, "==": eq, "!=": ne, ">=": ge, ">": gt}
PLAIN = {
    "num",
    "var",
    "undefined",
    "add",
    "mul",
    "neg",
    "div",
    "abs",
    "min",
    "max",
    "if",
    "and",
    "or",
    *RELATIONS,
}


def is_algebraic(formula):
    return all(
        t.op in PLAIN or (t.op == "pow" and constant(t.args[1]) is not None) for t in subterms(formula)
    )


def _power(x, k):
    return reduce(mul, [x] * k) if k else z3.RealVal(1)


class Encoding:
    """`needs` gathers what must hold for the terms to have values; only the branch taken counts."""

    def __init__(self, formula, roots, variables=None):
        self.formula, self.roots, self.needs, self.known = formula, roots, [], dict(variables or {})

    def branch(self, term, guard):
        inner = Encoding(self.formula, self.roots, self.known)
        value = inner(term)
        self.needs += [z3.Implies(guard, z3.And(inner.needs))] if inner.needs else []
        return value

    def __call__(self, term):
        if term not in self.known:
            self.known[term] = self.encode(term)
        return self.known[term]

    def encode(self, term):
        if (number := constant(term)) is not None:
            return z3.RealVal(str(number))
        if term.op == "if":
            guard = self(term.args[0])
            return z3.If(guard, self.branch(term.args[1], guard), self.branch(term.args[2], z3.Not(guard)))
        args = list(map(self, term.args))
        x, y = args[:1] + args[-1:] or (None, None)
        match term.op:
            case "var":
                return z3.Real(term.value)
            case "@f":
                variables = {v: args["MNmn".index(v.value)] for v in self.formula.free if v.value in "MNmn"}
                inner = Encoding(None, self.roots, variables)
                value = inner(self.formula)
                self.needs += inner.needs
                return value
            case "undefined":
                self.needs.append(z3.BoolVal(False))
                return z3.RealVal(0)
            case "add" | "mul":
                return reduce(add if term.op == "add" else mul, args)
            case "neg":
                return -x
            case "div":
                self.needs.append(y != 0)
                return x / y
            case "abs":
                return z3.If(x < 0, -x, x)
            case "min" | "max":
                return z3.If(x < y if term.op == "min" else x > y, x, y)
            case "and" | "or":
                return (z3.And if term.op == "and" else z3.Or)(args)
            case "same":
                return z3.And((x > 0) == (y > 0), (x < 0) == (y < 0))
            case "pow":
                return self.power(x, constant(term.args[1]))
        return RELATIONS[term.op](x, y)

    def power(self, x, k):
        if k.denominator > 1:
            root = self.roots.setdefault((x.sexpr(), k.denominator), z3.FreshReal())
            self.needs += [root >= 0, _power(root, k.denominator) == x]
            x = root
        if k < 0:
            self.needs.append(x != 0)
            return 1 / _power(x, -k.numerator)
        return _power(x, k.numerator)


def verdict(measure, definition):
    ways, roots = [], {}
    for statement in definition.statements:
        encode = Encoding(measure.term, roots)
        given = [encode(c) for c in (measure.ranges, *frame(statement), *statement.hypotheses)]
        ways.append(z3.And(*given, z3.Not(encode(statement.conclusion)), *encode.needs))
    return _answer(z3.Or(ways))


def verdict_on_tables(claim):
    """The same for a statement on free tables, or on three sets."""
    statement, values, encode = claim.statement, claim.values, Encoding(None, {})
    given = (*(x >= 0 for x in statement.space.variables), *statement.space.hypotheses(), *frame(statement))
    given += (*claim.assumptions, negation(statement.conclusion))
    return _answer(z3.And(*(encode(substitute(c, values)) for c in given), *encode.needs))


def _answer(question):
    solver = z3.Tactic("qfnra-nlsat").solver()
    solver.add(question)
    done = Event()
    watch = Thread(target=_interrupt, args=(solver, process_time() + SECONDS, done))
    watch.start()
    answer = str(solver.check())
    done.set()
    watch.join()
    return {"sat": "refuted", "unsat": "proved"}.get(answer, "unknown")


def _interrupt(solver, end, done):
    """z3's own limit is by the clock, which would cut it short on a busy machine."""
    while not done.wait(0.05):
        if process_time() > end:
            solver.interrupt()


def _timed(claim):
    start = process_time()
    return verdict_on_tables(claim) if isinstance(claim, Claim) else verdict(*claim), process_time() - start


def timed(claims):
    """The verdict and CPU seconds for each claim or (measure, property), with z3 loaded once.

    z3 can overrun its limit by minutes. It is then killed, and charged only the limit.
    """
    for _, found in spread(_timed, claims, limit=5 * SECONDS, jobs=1):
        if isinstance(found, Lost) and "stopped" not in found.reason:
            raise RuntimeError(found.reason)
        yield ("unknown", SECONDS) if isinstance(found, Lost) else (found[0], min(found[1], SECONDS))
