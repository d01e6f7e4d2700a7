"""Formulas as a mathematician would write them: factored, with tidy signs and roots and logs gathered.

The result equals the formula wherever that is defined, but may have fewer gaps. It is for showing only.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import NamedTuple

from ..kernel.normal import Algebra, Form, TooLarge, atom, root_index
from ..kernel.terms import (
    CONDITIONS,
    FALSE,
    ONE,
    PI,
    SIGNS,
    TRUE,
    ZERO,
    M,
    N,
    Rational,
    Term,
    all_of,
    any_of,
    apply,
    constant,
    m,
    n,
    num,
    subterms,
)
from ..logic.faces import KINDS, TWO_CLASS
from ..syntax.cells import product_of
from ..syntax.printing import to_text
from .polynomials import is_positive, monomials, opposite, place, sign_in_cells, signed_sum, summands, written

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_ALGEBRAIC = ("add", "mul", "neg", "div", "abs")
LARGEST_POWER = 3  # to which the argument of a log is raised in gathering


class Product(NamedTuple):
    """A number times rational powers of finished terms."""

    number: Rational
    powers: dict[Term, Rational]


def _times(raised: Iterable[tuple[Product, Rational]]) -> Product:
    number: Rational = 1
    powers: dict[Term, Rational] = {}
    for part, k in raised:
        if not part.number:  # 1/0 is defined nowhere, so anything will do
            return part
        number *= Fraction(part.number) ** int(k) if k.denominator == 1 else 1
        roots = {} if k.denominator == 1 or part.number == 1 else {num(part.number): 1}
        for base, e in (roots | part.powers).items():
            powers[base] = powers.get(base, 0) + e * k
    return Product(number, {base: e for base, e in powers.items() if e})


def _over(top: list[Term], bottom: list[Term]) -> Term:
    return product_of(top) / product_of(bottom) if bottom else product_of(top)


class _Writer(Algebra):
    """Algebra on tables. A function that it cannot gather again is held whole, its arguments simplified."""

    def __init__(self, notation: str, factored: bool, one_class: bool) -> None:
        super().__init__()
        self.notation, self.factored, self.one_class = notation, factored, one_class
        self.finished: dict[Term, Term] = {}
        self.signs: dict[Term, int] = {}

    def weak_sign(self, term: Term) -> int:
        try:
            form = self.form(term)
        except TooLarge:
            return 0
        sign = -1 if form.number < 0 else 1
        for factor, k in form.powers:
            sign *= self._sign(factor) if k % 2 else 1
        return sign

    def _sign(self, factor: Term) -> int:
        if factor not in self.signs:
            if factor.op in ("add", "var"):
                signs = (
                    {self.weak_sign(part) for part in self._parts(factor)} if _has_atoms(factor) else set()
                )
                sign = sign_in_cells(factor) if not signs else signs.pop() if len(signs) == 1 else 0
            elif factor.op == "hold":
                inner = factor.args[0]
                if inner.op in ("min", "max", "factorial", "pow"):
                    sign = all(self.weak_sign(x) > 0 for x in inner.args[: 1 if inner.op == "pow" else 2])
                    sign = int(sign or (inner.op == "pow" and (constant(inner.args[1]) or 0) % 1 > 0))
                else:
                    is_log_of_number = inner.op == "log" and (constant(inner.args[0]) or 0) > 1
                    sign = int(is_log_of_number or inner.op in ("exp", "acos"))
            else:
                sign = int(factor is PI or factor.op == "abs" or root_index(factor) > 0)
            self.signs[factor] = sign
        return self.signs[factor]

    def _parts(self, polynomial: Term) -> list[Term]:
        """The polynomial as a sum, with one part for each product of atoms."""
        groups: dict[tuple, list[Term]] = {}
        for summand, (_, powers) in zip(polynomial.args, monomials(polynomial), strict=True):
            groups.setdefault(tuple((g, k) for g, k in powers.items() if g.op != "var"), []).append(summand)
        return [Term("add", tuple(group)) for group in groups.values()]

    def _lower(self, term: Term) -> Form:
        if not term.args or term.op in (*_ALGEBRAIC, "hold"):
            return super()._lower(term)
        x, power = term.args[0], constant(term.args[-1]) if term.op == "pow" else None
        if power is not None and power.denominator == 1:
            return super()._lower(term)
        if power is not None and self.weak_sign(x) > 0:  # else splitting the root would bring in bars
            return super()._lower(term)
        held = self._rebuilt(term)
        return atom(apply("hold", held)) if held.op == term.op else self.form(held)

    def write(self, term: Term) -> Term:
        if term not in self.finished:
            choices = []
            with suppress(TooLarge):
                if term.op not in CONDITIONS:
                    choices.append(self._as_fraction(self._product(self.form(term))))
                elif term.op in SIGNS:
                    choices.append(self._comparison(term))
            if not choices or not self.factored or term.op in SIGNS:
                choices.append(self._rebuilt(term))
            settled = choices[0] in (TRUE, FALSE) or choices[0] is choices[-1]
            self.finished[term] = choices[0] if settled else self._shorter(*choices)
        return self.finished[term]

    def _shorter(self, factored: Term, other: Term) -> Term:
        """The factored form, unless the other is well shorter and has no fraction within a fraction."""
        a, b = (len(to_text(term, self.notation).replace(" ", "")) for term in (factored, other))
        has_branches = other.op == "add" and any(t.op == "if" for t in subterms(other))
        return other if (b < 0.85 * a or has_branches) and _depth(other) < 2 else factored

    def _turned(self, term: Term) -> Term | None:
        """Minus a finished term, if that can be written with no sign in front."""
        if term.op == "if":
            branches = [self.write(-branch) for branch in term.args[1:]]
            return None if any(x.op == "neg" for x in branches) else apply("if", term.args[0], *branches)
        if term.op == "log" and term.args[0].op == "div":
            return apply("log", self.write(1 / term.args[0]))
        if term.op in ("min", "max", "add") and self.weak_sign(term) <= 0:
            if term.op != "add":
                return apply("min" if term.op == "max" else "max", *(self.write(-x) for x in term.args))
            if term.free & {M, N, m, n} and any(part.op == "neg" for part in summands(term)):
                return signed_sum(list(map(opposite, summands(term))))
        return None

    def _rebuilt(self, term: Term) -> Term:
        """The same operation on simplified arguments."""
        if not term.args:
            return term
        args = [self.write(arg) for arg in term.args]
        x, y = args[0], args[-1]
        match term.op:
            case "and" | "or":
                joined = all_of(*args) if term.op == "and" else any_of(*args)
                return FALSE if term.op == "and" and FALSE in args else joined
            case "if" if x in (TRUE, FALSE) or args[1] is y:
                return y if x is FALSE else args[1]
            case "pow" if (power := constant(y)) is not None:
                return x**power
            case "min" | "max" if x is y:
                return x
            case "log" | "exp" if x is (ONE if term.op == "log" else ZERO):
                return ZERO if term.op == "log" else ONE
            case "log" | "exp" if {term.op, x.op} == {"log", "exp"}:
                return x.args[0]
            case "neg" if (turned := self._turned(x)) is not None:
                return turned
            case "add" | "neg":
                parts = [part for arg in args for part in summands(arg) if part is not ZERO]
                return signed_sum([opposite(part) for part in parts] if term.op == "neg" else parts)
            case "mul" | "div":
                sizes = [arg.args[0] if arg.op == "neg" else arg for arg in args]
                flat = [
                    f for size in sizes for f in (size.args if size.op == "mul" else [size]) if f is not ONE
                ]
                whole = product_of(flat) if term.op == "mul" else sizes[0] / sizes[1]
                return -whole if sum(arg.op == "neg" for arg in args) % 2 else whole
        return Term(term.op, tuple(args))

    def _is_positive(self, term: Term) -> bool:
        kinds = KINDS if self.one_class else (TWO_CLASS,)
        return all(is_positive(kind.restricted(term)) for kind in kinds)

    def _comparison(self, condition: Term) -> Term:
        """With the factors of known strict sign taken out, and no minus sign on either side."""
        op, (a, b) = condition.op, condition.args
        number, powers = self._product(self.form(a - b))
        powers = {
            f: k for f, k in powers.items() if not (self._is_positive(f) or (k < 0 and self.weak_sign(f) > 0))
        }
        if not powers or not number:
            return TRUE if (number > 0) - (number < 0) in SIGNS[op] else FALSE
        op = op if number > 0 else MIRRORED[op]
        rest = self._as_fraction(
            Product(
                1, {f: 1 if k > 0 and (k % 2 == 1 or self.weak_sign(f) > 0) else k for f, k in powers.items()}
            )
        )
        if op in ("<", ">=") and self.weak_sign(rest) > 0:
            return TRUE if op == ">=" else FALSE
        if op in ("<=", "!=") and self.weak_sign(rest) > 0:
            op = "==" if op == "<=" else ">"
        parts = summands(rest, cells_whole=self.notation != "naish")
        left, right = [p for p in parts if p.op != "neg"], [p.args[0] for p in parts if p.op == "neg"]
        if left in ([M], [N]) and right and right[0] not in (M, N) and right[0].free:
            op, left, right = MIRRORED[op], right, left
        return apply(op, signed_sum(left), signed_sum(right))

    def _product(self, form: Form) -> Product:
        return _times([(Product(form.number, {}), 1), *((self._factor(f), k) for f, k in form.powers)])

    def _factor(self, factor: Term) -> Product:
        x = factor.args[0] if factor.args else factor
        if factor.op == "num":
            return Product(factor.value, {})
        if factor.op == "neg":
            return _times([(Product(-1, {}), 1), (self._factor(x), 1)])
        if root_index(factor):
            return _times([(self._factor(x), factor.args[1].value)])
        if factor.op == "abs":
            number, powers = self._factor(x)
            return Product(max(number, -number), {apply("abs", self._as_fraction(Product(1, powers))): 1})
        if factor.op != "add":
            return Product(1, {x if factor.op == "hold" else factor: 1})
        if not _has_atoms(factor):
            sign, polynomial = written(factor, self.notation == "naish")
            return Product(sign, {polynomial: 1})
        parts = [self._product(self.form(part)) for part in self._parts(factor)]
        bases = {base for part in parts for base in part.powers}
        common = Product(
            1, {b: min(part.powers.get(b, 0) for part in parts) for b in sorted(bases, key=place)}
        )
        parts = self._logs_gathered([_times([(part, 1), (common, -1)]) for part in parts])
        if len(parts) < 2:
            return _times([(common, 1), (parts[0], 1)]) if parts else Product(0, {})
        parts.sort(key=lambda part: sorted(map(place, part.powers)) or [(9,)])
        sign = self._sign(factor) or (-1 if 2 * sum(part.number < 0 for part in parts) > len(parts) else 1)
        terms = [self._as_fraction(Product(sign * part.number, part.powers), turn=False) for part in parts]
        total = signed_sum([t for term in terms for t in summands(term)])
        return _times([(common, 1), (Product(sign, {total: 1}), 1)])

    def _logs_gathered(self, parts: list[Product]) -> list[Product]:
        """a log x - a log y becomes a log(x/y)."""
        groups: dict[frozenset, list[tuple[Rational, Term]]] = {}
        gathered = []
        for part in parts:
            logs = [f for f, k in part.powers.items() if f.op == "log" and k == 1]
            logs = [f for f in logs if f.free] or logs
            if len(logs) == 1:
                rest = frozenset((f, k) for f, k in part.powers.items() if f is not logs[0])
                groups.setdefault(rest, []).append((part.number, logs[0]))
            else:
                gathered.append(part)
        for rest, group in groups.items():
            unit = Fraction(gcd(*(k.numerator for k, _ in group)), lcm(*(k.denominator for k, _ in group)))
            unit = -unit if all(k < 0 for k, _ in group) else unit
            if len(group) > 1 and all(abs(k / unit) <= LARGEST_POWER for k, _ in group):
                inside = _times((self._product(self.form(log.args[0])), k / unit) for k, log in group)
                group = [(unit, apply("log", self._as_fraction(inside)))] if inside != (1, {}) else []
            gathered += [Product(k, {**dict(rest), log: 1}) for k, log in group]
        return gathered

    def _as_fraction(self, product: Product, turn: bool = True) -> Term:
        """One fraction. A minus sign goes, if it can, into a difference whose sign is not known."""
        number, powers = Fraction(product.number), dict(product.powers)
        if not number:
            return ZERO
        exponentials = [base for base in powers if base.op == "exp"]
        if len(exponentials) > 1 or any(abs(powers[base]) != 1 for base in exponentials):
            exponent = self.write(apply("add", *(powers.pop(base) * base.args[0] for base in exponentials)))
            powers |= {} if exponent is ZERO else {apply("exp", exponent): 1}
        for base, k in list(powers.items()):
            if number < 0 and turn and k % 2 == 1 and (base.op != "if" or len(powers) == 1):
                turned = self._turned(base)
                if turned is not None and turned not in powers:
                    number, powers[turned] = -number, powers.pop(base)
        below = {-k for base, k in powers.items() if base.free and -1 < k < 0}
        for base, k in powers.items():  # 1/sqrt(2x), not sqrt(2)/(2 sqrt(x))
            if base.op == "num" and 1 - k in below and number.denominator % base.value == 0:
                number, powers[base] = number * base.value, k - 1
        sides: tuple[list[Term], list[Term]] = ([], [])
        roots: dict[Rational, tuple[list[Term], list[Term]]] = {}
        for base in sorted(powers, key=place):
            k = max(powers[base], -powers[base])
            home = roots.setdefault(k, ([], [])) if k < 1 else sides
            home[powers[base] < 0].append(base**k if k > 1 else base)
        for k, (top, bottom) in roots.items():
            sides[not top].append((_over(top, bottom) if top else product_of(bottom)) ** k)
        for side, whole in zip(sides, (abs(number.numerator), number.denominator), strict=True):
            side.sort(key=lambda factor: factor.op in ("log", "if", "min", "max"))
            side[:0] = [num(whole)] if whole != 1 else []
        return -_over(*sides) if number < 0 else _over(*sides)


def _depth(term: Term) -> int:
    """Of fractions within fractions, not counting those of numbers or inside a function."""
    if not term.free or term.op not in ("add", "mul", "neg", "div", *SIGNS):
        return 0
    return (term.op == "div") + max(map(_depth, term.args))


def _has_atoms(polynomial: Term) -> bool:
    return any(g.op != "var" for _, powers in monomials(polynomial) for g in powers)


@lru_cache(1 << 10)
def simplified(
    term: Term, notation: str = "confusion", factored: bool = True, one_class: bool = False
) -> Term:
    """A term or condition that agrees with this one wherever this one is defined.

    It is one factored fraction unless `factored` is false, when a sum stays a sum if that is shorter.
    It takes M and N to be positive, unless it must agree on `one_class` tables too.
    """
    return _Writer(notation, factored, one_class).write(term)
