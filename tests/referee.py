"""Reads a proof as printed, and tries each equation and sign on tables that meet the hypotheses so far.

It knows the claim and the document, and nothing of the certificate or of the kernel's algebra.
"""

import re
from functools import reduce

import numpy as np
from scipy.special import gamma

from stass_sym.kernel.terms import ZERO, M, N, Term, m, n, substitute, subterms, var
from stass_sym.logic.claims import frame
from stass_sym.logic.statements import called
from stass_sym.render.document import Display, Math, Nested, Role
from stass_sym.render.statements import is_linear
from stass_sym.render.terminal import plain

COUNT = 6000
SIGNS = {"<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}
WORDS = {"positive": ">", "negative": "<", "zero": "==", "non-negative": ">=", "non-positive": "<="}
WORDS["non-zero"] = "!="
ROUNDING = 1e-11
LARGEST = 20  # exponent that floats are trusted with


def snapped(x):
    return np.where(abs(x) < ROUNDING, 0, x)


def total(*parts):
    whole = sum(parts)
    return np.where(abs(whole) < ROUNDING * sum(map(abs, parts)), 0, whole)


FUNCTIONS = {
    "add": total,
    "mul": lambda *x: reduce(np.multiply, x, 1.0),
    "neg": np.negative,
    "div": np.divide,
    "pow": lambda x, y: np.power(x, y) + 0 * x,
    "log": lambda x: snapped(np.log(x)),
    "xlogy": lambda x, y: np.where(x == 0, 0 * y, x * snapped(np.log(y))),
    "hold": lambda x: x,
    "pi": lambda: np.pi,
    "undefined": lambda: np.nan,
    "abs": abs,
    "min": np.minimum,
    "max": np.maximum,
    "exp": np.exp,
    "sin": lambda x: snapped(np.sin(x)),
    "cos": lambda x: snapped(np.cos(x)),
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "factorial": lambda x: gamma(x + 1),
    "binomial": lambda x, y: gamma(x + 1) / gamma(y + 1) / gamma(x - y + 1),
    "same": lambda x, y: (np.sign(x) == np.sign(y)) + 0 * x * y,
    "differ": lambda x, y: (np.sign(x) != np.sign(y)) + 0 * x * y,
    "if": lambda c, x, y: np.where(c == 1, x, y) + 0 * c,
    "and": lambda *x: reduce(lambda a, b: np.where(a == 1, b, a), x, 1.0),
    "or": lambda *x: reduce(lambda a, b: np.where(a == 0, b, a), x, 0.0),
}
FUNCTIONS |= {op: lambda x, y, op=op: np.isin(np.sign(total(x, -y)), SIGNS[op]) + 0 * x * y for op in SIGNS}


def factors(term):
    if term.op in ("mul", "div"):
        return [x for part in term.args for x in factors(part)]
    return [term]


def links(formula):
    """The terms of a = b = c, or of a lone formula."""
    if all(part == " = " for part in formula.parts[1::2] if isinstance(part, str)):
        found = [links(x) if isinstance(x, Math) else [x] for x in formula.parts[::2]]
        if all(isinstance(x, str) for x in formula.parts[1::2]):
            return [x for own in found for x in own if isinstance(x, Term)]
    return []


class Referee:
    def __init__(self, claim, scope):
        self.claim, self.faults, self.tried = claim, [], 0
        self.rng, self.whole = np.random.default_rng(0), scope != "real"
        self.values, self.letters, self.last = {}, {}, None
        self.has_xlogy = any(
            t.op == "xlogy" for t in subterms(*claim.formulas)
        )  # the text then says that 0 log 0 is 0
        self.too_large = np.zeros(COUNT, bool)
        tp, fp, fn, tn = (self.drawn(var(x)) for x in "1234")
        self.values |= {M: tp + fn, N: fp + tn, m: tp, n: fp}
        for name, own, margin in (("m'", tp, tp + fn), ("n'", fp, fp + tn)):
            other = np.minimum(self.drawn(var(name)), margin)
            self.values[var(name)] = np.where(self.rng.random(COUNT) < 0.2, own, other)
        self.letters = {var("fn"): M - m, var("tn"): N - n}
        self.base = self.holds(*frame(claim.statement), claim.ranges)
        self.live = self.base & self.holds(*claim.assumptions)
        for call in claim.statement.calls:
            self.live &= np.isfinite(self.value(call))
        # Where only the printed equations hold. An identity that fails here has used one that is not printed.
        self.loose = self.base & self.equations(*claim.assumptions)
        self.is_algebra = not self.has_cases(*claim.formulas)
        self.outer = []

    def drawn(self, v):
        if v not in self.values:
            choices = [0, 0, 1, 1, 2, 2, 3, 4, 6, 13] + [0.5, 0.25] * (not self.whole)
            choices = [-1, 0, 0.25, 0.5, 0.75, 1, 2, 3] if v.value[0] == "$" else choices
            self.values[v] = self.rng.choice(np.array(choices, float), COUNT)
        return self.values[v]

    def has_cases(self, *terms):
        plain_ops = ("num", "var", "add", "mul", "neg", "div", "hold", "slope")
        is_whole_power = lambda t: t.op == "pow" and isinstance(t.args[1].value, int)  # noqa: E731
        return not all(t.op in plain_ops or called(t) or is_whole_power(t) for t in subterms(*terms))

    def value(self, term):
        done = {}
        for t in subterms(term, into=lambda t: t.op != "slope"):
            if t.op == "var":
                x = self.value(self.letters[t]) if t in self.letters else self.drawn(t)
            elif t.op == "num":
                x = float(t.value)
            elif called(t):
                x = self.value(
                    substitute(self.claim.formula(t), dict(zip((M, N, m, n), t.args, strict=True)))
                )
            elif t.op == "mul" and self.has_xlogy and any(arg.op == "log" for arg in t.args):
                is_zero = reduce(np.logical_or, (done[arg] == 0 for arg in t.args))
                x = np.where(is_zero, 0, FUNCTIONS["mul"](*(done[arg] for arg in t.args)))
            elif t.op == "slope":
                x = self.slope(t)
            else:
                x = FUNCTIONS[t.op](*(done[arg] for arg in t.args))
            self.too_large |= (abs(np.log(x)) > LARGEST) if t.op == "exp" else False
            done[t] = np.where(np.isfinite(x), x, np.nan) + np.zeros(COUNT)
        return done[term]

    def slope(self, term):
        """By differences. It has no value at a kink, or where rounding hides it."""
        h, *rest = term.args
        moves = list(zip(rest[: len(rest) // 2], rest[len(rest) // 2 :], strict=True))

        def at(step):
            return self.value(substitute(h, {x: x + c * Term("num", (), step) for x, c in moves}))

        ahead, behind = (at(1e-6) - at(0)) / 1e-6, (at(0) - at(-1e-6)) / 1e-6
        is_clear = (abs(ahead - behind) < 1e-4 * abs(ahead)) & (abs(ahead) > 1e-4 * abs(at(0)))
        return np.where(is_clear, (ahead + behind) / 2, np.nan)

    def holds(self, *conditions):
        return self.value(Term("and", conditions)) == 1

    def equations(self, *conditions):
        """Where what the conditions say of equality holds."""

        def kept(c):
            if c.op in ("and", "or"):
                return Term(c.op, tuple(map(kept, c.args)))
            return c if c.op == "==" else Term("and")

        return self.holds(*map(kept, conditions))

    def require(self, truth, words, where=None):
        where = self.live if where is None else where
        self.tried += bool(where.any())
        if (bad := where & ~truth & ~self.too_large).any():
            at = {v.value: float(x[bad.argmax()]) for v, x in self.values.items() if not v.value.isdigit()}
            self.faults.append(f"{words} at {at}")

    def assertion(self, condition, words):
        unclear = np.zeros(COUNT, bool)
        for t in subterms(condition):
            unclear |= np.isnan(self.value(t)) if t.op == "slope" else False
        self.require(self.holds(condition) | unclear, words)
        self.loose = self.loose & self.equations(condition)

    def formula(self, formula):
        terms, words = links(formula), formula.spelt("text")
        if len(formula.parts) == 3 and formula.parts[2] == "0" and isinstance(formula.parts[1], Math):
            self.formula(formula.parts[0])  # a = b > 0
            self.assertion(Term(formula.parts[1].parts[0].op, (self.last, ZERO)), f"false: {words}")
            return
        sides = [t.args[0] if t.op in SIGNS else t for t in terms]
        for a, b in zip(sides, sides[1:], strict=False):
            x, y = self.value(a), self.value(b)
            near = 1e-3 if a.op == "slope" else 1e-7
            agree = (abs(x - y) <= near * (abs(x) + abs(y)) + 1e-9) | (np.isnan(x) & (a.op == "slope"))
            self.require(agree, f"false: {words}")
            if self.is_algebra and not self.has_cases(a, b):
                self.require(agree | np.isnan(x - y), f"uses an unprinted equation: {words}", self.loose)
        for term in terms:
            if term.op in SIGNS:
                self.assertion(term, f"false: {words}")
        self.last = sides[-1] if sides else self.last

    def prose(self, words):
        if self.last is None:
            return
        about = f"{words!r} of {self.last}"
        if (said := re.search(r"which (?:is|the assumptions make) ([\w-]+)", words)) and said[1] in WORDS:
            self.assertion(Term(WORDS[said[1]], (self.last, ZERO)), about)
        for phrase, op in (("every factor is positive", ">"), ("no factor is negative", ">=")):
            for factor in factors(self.last) if phrase in words else ():
                self.assertion(Term(op, (factor, ZERO)), about)
        if "every factor is positive" in words:  # which a reader must be able to see
            for factor in factors(self.last):
                parts = factor.args if factor.op == "add" and not is_linear(factor) else ()
                for part in parts:
                    self.require(self.value(part) >= 0, f"terms of mixed sign: {about}")
        if said := re.search(r"no term of the sum is (\w+)", words):
            total = substitute(self.last, {x: y for x, y in self.letters.items() if x.value[0] == "$"})
            while total.op in ("neg", "mul", "div"):
                total = total.args[-1 if total.op == "mul" else 0]
            for part in total.args if total.op == "add" else [total]:
                self.assertion(Term("<=" if said[1] == "positive" else ">=", (part, ZERO)), about)
            if "not all are 0" in words:
                self.assertion(Term("!=", (total, ZERO)), about)

    def role(self, words):
        if words.role == "claim":
            self.outer.append((self.live, self.loose))
            self.live, self.loose = self.base, self.base
        if words.role in ("assume", "claim"):
            self.live, self.loose = (
                self.live & self.holds(words.term),
                self.loose & self.equations(words.term),
            )
        elif words.role == "end":
            self.live, self.loose = self.outer.pop()
        elif words.role == "define":
            self.letters[words.term.args[0]] = words.term.args[1]
            self.inline([part for part in words if isinstance(part, Role)])
        elif words.role == "assert":
            self.assertion(words.term, f"false: {plain(words)}")
        elif words.role == "deny":
            self.require(~self.holds(words.term), f"not ruled out: {plain(words)}")

    def inline(self, content):
        if isinstance(content, Role):
            self.role(content)
        elif isinstance(content, list):
            for part in content:
                self.inline(part)
        elif isinstance(content, Math):
            self.formula(content)
        elif isinstance(content, str):
            self.prose(content)

    def read(self, blocks):
        for block in blocks:
            if isinstance(block, Nested):
                before = self.live.copy(), self.loose.copy(), dict(self.letters)
                self.read(block.blocks)
                self.live, self.loose, self.letters = before
            else:
                self.inline(list(block.lines) if isinstance(block, Display) else block.content)


def refereed(verdict, blocks):
    """How many things were tried on some table, and those that failed."""
    with np.errstate(all="ignore"):
        referee = Referee(verdict.claim, verdict.scope)
        referee.read(blocks)
    return referee.tried, referee.faults
