"""Formulas exactly as typed, and where each is defined.

A term is a partial real function of its variables, and a condition is a term with a truth value.
Nothing is simplified on construction, so `m/m` keeps its gap. Equal terms are one object.

    num, var, pi, undefined      leaves; `value` holds the number or the name
    add, mul                     any number of arguments; a - b is add(a, neg(b))
    neg, div, pow                a root is a power; 0^0 is 1
    log, exp, sin, cos, tan, asin, acos, atan, erf, erfinv, abs, floor, factorial
    normcdf, probit              the standard normal distribution function, and its inverse
    min, max, xlogy, binomial    two arguments
    hypertail                    of (tp, fp, fn, tn): the chance of tp or more, margins fixed
    twotail                      likewise: the chance of a table that is no likelier than this one
    if                           (condition, then, otherwise); only the branch taken counts
    hold                         its argument, which algebra does not look into
    <, <=, ==, !=, >=, >         comparisons
    same, differ                 whether two terms have the same sign
    and, or                      any number of conditions, read left to right until settled
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from math import inf
from operator import add, mul
from threading import RLock
from typing import Any, NamedTuple
from weakref import ref
from zlib import crc32

from ..display import Mathematics

Rational = int | Fraction
CACHED = 1 << 12  # entries in each table of remembered results, so that memory stays flat
MAX_BITS = 1 << 16  # of a power that is written out in full

SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
_OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "same": "differ", "and": "or"}
_OPPOSITE |= {b: a for a, b in _OPPOSITE.items()}
CONDITIONS = frozenset(_OPPOSITE)


class Monotone(NamedTuple):
    """A function that is analytic and strictly monotone on an interval, which is its domain."""

    direction: int
    zero: Rational | None  # where it is 0, if it ever is
    inverse: str


MONOTONE = {
    "log": Monotone(1, 1, "exp"),
    "exp": Monotone(1, None, "log"),
    "asin": Monotone(1, 0, "sin"),
    "acos": Monotone(-1, 1, "cos"),
    "atan": Monotone(1, 0, "tan"),
    "erf": Monotone(1, 0, "erfinv"),
    "erfinv": Monotone(1, 0, "erf"),
    "normcdf": Monotone(1, None, "probit"),
    "probit": Monotone(1, Fraction(1, 2), "normcdf"),
}
TAILS = ("hypertail", "twotail")
COUNTING = ("factorial", "binomial", *TAILS)
# Every named function, with its number of arguments.
ARITY = {
    **dict.fromkeys((*MONOTONE, "sin", "cos", "tan", "abs", "floor", "factorial"), 1),
    **dict.fromkeys(("min", "max", "xlogy", "binomial"), 2),
    **dict.fromkeys(TAILS, 4),
}


class _Made(dict[tuple, "ref[Term]"]):
    """Weak references to all terms. A `WeakValueDictionary` would double the cost of making one."""

    lock, limit = RLock(), CACHED

    def add(self, key: tuple, term: Term) -> Term:
        with self.lock:
            if (known := self.get(key)) is not None and (first := known()) is not None:
                return first  # another thread made it meanwhile
            self[key] = ref(term)
            if len(self) > self.limit:
                keys = list(self)
                while keys:  # latest first, since a key keeps its arguments alive
                    if self[old := keys.pop()]() is None:
                        del self[old]
                self.limit = 2 * len(self) + CACHED
        return term


_made = _Made()
_find = _made.get
_NO_VARIABLES: frozenset[Term] = frozenset()


class Term(Mathematics):
    """A node of a formula. Arithmetic and order operators build terms; `==` is identity."""

    __slots__ = ("__weakref__", "args", "free", "op", "order", "value")
    op: str
    args: tuple[Term, ...]
    value: Any
    free: frozenset[Term]  # its variables
    order: tuple[int, int]  # size, then a digest: a sort key that is the same in every run

    def __new__(cls, op: str, args: tuple[Term, ...] = (), value: Any = None) -> Term:
        key = (op, args, value)
        if (known := _find(key)) is not None and (term := known()) is not None:
            return term
        if not args and op in ("add", "mul"):  # an empty sum is 0, and an empty product 1
            return ZERO if op == "add" else ONE
        term = object.__new__(cls)
        term.op, term.args, term.value = key
        free: frozenset[Term] = frozenset([term]) if op == "var" else _NO_VARIABLES
        size, digest = 1, crc32((value if op == "var" else op).encode())
        if op == "num":
            digest = hash((value, value < 0, 0))
        for arg in args:
            own, order = arg.free, arg.order
            if not own <= free:
                free = own if free <= own else free | own
            size, digest = size + order[0], hash((digest, order[1]))
        term.free, term.order = free, (size, digest)
        return _made.add(key, term)

    def __reduce__(self) -> tuple:
        return Term, (self.op, self.args, self.value)

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value until it is evaluated")

    def __neg__(self) -> Term:
        return Term("neg", (self,))

    def __add__(self, other: Operand) -> Term:
        return apply("add", self, other)

    def __radd__(self, other: Rational) -> Term:
        return apply("add", other, self)

    def __sub__(self, other: Operand) -> Term:
        return Term("add", (self, Term("neg", (as_term(other),))))

    def __rsub__(self, other: Rational) -> Term:
        return apply("add", other, -self)

    def __mul__(self, other: Operand) -> Term:
        return apply("mul", self, other)

    def __rmul__(self, other: Rational) -> Term:
        return apply("mul", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return apply("div", self, other)

    def __rtruediv__(self, other: Rational) -> Term:
        return apply("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return apply("pow", self, other)

    def __lt__(self, other: Operand) -> Term:
        return apply("<", self, other)

    def __le__(self, other: Operand) -> Term:
        return apply("<=", self, other)

    def __gt__(self, other: Operand) -> Term:
        return apply(">", self, other)

    def __ge__(self, other: Operand) -> Term:
        return apply(">=", self, other)


Operand = Term | Rational


@lru_cache(1024)
def num(value: Rational) -> Term:
    return Term("num", (), value.numerator if value.denominator == 1 else value)


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else num(value)


def var(name: str) -> Term:
    return Term("var", (), name)


def apply(op: str, *args: Operand) -> Term:
    for x in args:
        if type(x) is not Term:
            return Term(op, tuple(map(as_term, args)))
    return Term(op, args)  # type: ignore[arg-type]


ZERO, ONE, HALF, PI, UNDEFINED = num(0), num(1), num(Fraction(1, 2)), Term("pi"), Term("undefined")
TRUE, FALSE = Term("and"), Term("or")
M, N, m, n = var("M"), var("N"), var("m"), var("n")


def equal(a: Operand, b: Operand) -> Term:
    return apply("==", a, b)


def unequal(a: Operand, b: Operand) -> Term:
    return apply("!=", a, b)


def _joined(op: str, conditions: Iterable[Term]) -> Term:
    parts = tuple(dict.fromkeys(p for c in conditions for p in (c.args if c.op == op else (c,))))
    if parts and parts[0] is Term(_OPPOSITE[op]):
        return parts[0]
    return parts[0] if len(parts) == 1 else Term(op, parts)


def all_of(*conditions: Term) -> Term:
    return _joined("and", conditions)


def any_of(*conditions: Term) -> Term:
    return TRUE if TRUE in conditions else _joined("or", conditions)


def conjuncts(condition: Term) -> tuple[Term, ...]:
    return condition.args if condition.op == "and" else (condition,)


def negation(condition: Term) -> Term:
    if condition.op in ("and", "or"):
        return Term(_OPPOSITE[condition.op], tuple(map(negation, condition.args)))
    return Term(_OPPOSITE[condition.op], condition.args)


def subterms(*terms: Term, into: Callable[[Term], bool] = lambda _: True) -> Iterator[Term]:
    """Each distinct subterm once, arguments before the term that uses them."""
    seen: set[Term] = set()
    stack = [(term, False) for term in reversed(terms)]
    while stack:
        term, ready = stack.pop()
        if ready:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            stack.extend((arg, False) for arg in reversed(term.args) if into(term))


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Make all the replacements at once."""
    return substitute_in((term,), replacements)[0]


def substitute_in(terms: Iterable[Term], replacements: Mapping[Term, Term]) -> list[Term]:
    # A term can hold another only if it has that one's variables, and is larger.
    variables: set[Term] = set()
    least, has_constant = inf, False
    for old in replacements:
        variables |= old.free
        least, has_constant = min(least, old.order[0]), has_constant or not old.free
    return _substituted(terms, dict(replacements), None if has_constant else variables, least)


def _substituted(
    terms: Iterable[Term], done: dict[Term, Term], variables: set[Term] | None, least: float
) -> list[Term]:
    found = []
    for term in terms:
        if (new := done.get(term)) is None:
            if term.order[0] <= least or (variables is not None and variables.isdisjoint(term.free)):
                new = term
            else:
                new = done[term] = Term(term.op, tuple(_substituted(term.args, done, variables, least)))
        found.append(new)
    return found


@lru_cache(CACHED)
def replace(term: Term, x: Term, value: Term) -> Term:
    """Put a value for one variable."""
    if x not in term.free:
        return term
    return value if term is x else Term(term.op, tuple([replace(arg, x, value) for arg in term.args]))


def rational_power(base: Rational, exponent: int) -> Rational | None:
    """None if it divides by zero or is too long to write out."""
    if base == 1:
        return 1
    bits = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
    if bits * abs(exponent) > MAX_BITS or (base == 0 and exponent < 0):
        return None
    return base**exponent if exponent >= 0 else Fraction(base) ** exponent


@lru_cache(CACHED)
def constant(term: Term) -> Rational | None:
    """The value of a term that is plain arithmetic on numbers."""
    if term.op == "num":
        return term.value
    if term.free or term.op not in ("add", "mul", "neg", "div", "pow"):
        return None
    values = [value for value in map(constant, term.args) if value is not None]
    return arithmetic(term.op, values) if len(values) == len(term.args) else None


def arithmetic(op: str, values: list[Rational]) -> Rational | None:
    """The operation on rationals, if it is one of + - * / or a whole power, and has a value."""
    result: Rational | None = None
    if op in ("add", "mul"):
        result = reduce(add if op == "add" else mul, values) if values else int(op == "mul")
    elif op == "neg":
        result = -values[0]
    elif op == "div" and values[1]:
        result = Fraction(values[0], values[1])
    elif op == "pow" and values[1].denominator == 1:
        result = rational_power(values[0], values[1].numerator)
    return result.numerator if result is not None and result.denominator == 1 else result


def is_integer(x: Term) -> Term:
    return equal(apply("sin", PI * x), 0)


@lru_cache(CACHED)
def domain(term: Term) -> Term:
    """What the outermost function asks of its arguments."""
    if not term.args or term.op in ("add", "mul", "neg"):
        return FALSE if term is UNDEFINED else TRUE
    x, y = term.args[0], term.args[-1]
    match term.op:
        case "div":
            return TRUE if constant(y) else unequal(y, 0)
        case "pow":
            power = constant(y)
            if power is None:
                return any_of(x > 0, all_of(equal(x, 0), y >= 0), all_of(x < 0, is_integer(y)))
            if power.denominator == 1:
                return unequal(x, 0) if power < 0 else TRUE
            return x > 0 if power < 0 else x >= 0
        case "log":
            return x > 0
        case "xlogy":
            return any_of(equal(x, 0), y > 0)
        case "tan":
            return unequal(apply("cos", x), 0)
        case "asin" | "acos":
            return all_of(x >= -1, x <= 1)
        case "erfinv":
            return all_of(x > -1, x < 1)
        case "probit":
            return all_of(x > 0, x < 1)
        case "factorial" | "binomial":
            return any_of(x >= 0, negation(is_integer(x)))
        case "hypertail" | "twotail":
            return all_of(*(cell >= 0 for cell in term.args))
    return TRUE


@lru_cache(CACHED)
def defined(term: Term) -> Term:
    """The condition under which a term has a value. That condition itself always has one."""
    if term.op == "if":
        guard, then, otherwise = term.args
        return all_of(
            defined(guard), any_of(negation(guard), defined(then)), any_of(guard, defined(otherwise))
        )
    if term.op in ("and", "or") and term.args:
        first, rest = term.args[0], Term(term.op, term.args[1:])
        settled = negation(first) if term.op == "and" else first
        return all_of(defined(first), any_of(settled, defined(rest)))
    needs = [need for need in (*map(defined, term.args), domain(term)) if need is not TRUE]
    return all_of(*needs) if needs else TRUE
