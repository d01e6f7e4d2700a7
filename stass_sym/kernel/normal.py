"""Normal forms: a term as a number times powers of irreducible polynomials.

The polynomials are in the variables and in atoms: |p|, roots and logarithms of |p| for irreducible
p, and other functions of normal arguments. A form equals its term wherever the term is defined.
Equal forms therefore prove terms equal; different forms prove nothing.

One kind of atom may have no value there: xlogy(x, y) becomes x log y, and at x = 0 that can hold a
log of 0. Read each such atom as a negative number of its own, as large as you please. The form is
then defined, and equals its term whichever numbers are chosen. Every rewrite keeps this so, and so
may take a log's argument to be positive only if the form's value would otherwise vary with that log.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache, reduce
from math import comb, floor, lcm
from operator import add, attrgetter, mul
from typing import Any, NamedTuple

from flint import fmpq_mpoly_ctx, fmpz, fmpz_mpoly_ctx

from .terms import (
    CACHED,
    HALF,
    MONOTONE,
    PI,
    SIGNS,
    ZERO,
    Rational,
    Term,
    apply,
    constant,
    num,
    rational_power,
    subterms,
)

MAX_TERMS, MAX_DEGREE = 4000, 80  # of one polynomial, so that no single step takes long
MAX_ROOTS = 200  # square roots, one inside another
MAX_FACTORED = 600  # terms; a longer polynomial only gives up its common monomial
# Called between polynomial operations, so that whoever is waiting can raise an exception to stop them.
interruption: ContextVar[Callable[[], None]] = ContextVar("interruption", default=lambda: None)


class TooLarge(ArithmeticError):
    """The algebra asked for is past a size limit. It says nothing about the claim."""


class Form(NamedTuple):
    number: Rational
    powers: tuple[tuple[Term, int], ...] = ()


_order = attrgetter("order")


def _monomial(number: Rational, powers: Iterable[tuple[Term, int]]) -> Term:
    parts = [factor if k == 1 else Term("pow", (factor, num(k))) for factor, k in powers if k]
    if number != 1 or not parts:
        parts.insert(0, num(number))
    return parts[0] if len(parts) == 1 else Term("mul", tuple(parts))


def term_of(form: Form) -> Term:
    """The form as a term."""
    top = _monomial(form.number, [(f, k) for f, k in form.powers if k > 0])
    below = [(f, -k) for f, k in form.powers if k < 0]
    return top / _monomial(1, below) if below else top


def atom(term: Term) -> Form:
    return Form(1, ((term, 1),))


def root_index(term: Term) -> int:
    """q if the term is a q-th root, else 0."""
    is_root = term.op == "pow" and term.args[1].op == "num" and term.args[1].value.numerator == 1
    return term.args[1].value.denominator if is_root else 0


def is_arithmetic(term: Term) -> bool:
    """Whether a part of a polynomial is built by its ring operations, and so is not a generator."""
    whole_power = term.op == "pow" and isinstance(term.args[1].value, int)
    return whole_power or term.op in ("num", "add", "mul", "neg")


@lru_cache(CACHED)
def generators(polynomial: Term) -> frozenset[Term]:
    if is_arithmetic(polynomial):
        return frozenset().union(*map(generators, polynomial.args))
    return frozenset([polynomial])


@lru_cache(CACHED)
def _relation(factor: Term) -> tuple[int, Form]:
    """(q, r) with factor^q = r for a root or an absolute value, and q = 0 for any other factor."""
    if factor.op == "abs":
        return 2, Form(1, ((factor.args[0], 2),))
    if not root_index(factor):
        return 0, Form(0)
    base = factor.args[0]
    if base.op == "num":
        return root_index(factor), Form(base.value)
    return root_index(factor), Form(-1, ((base.args[0], 1),)) if base.op == "neg" else atom(base)


def _collected(raised: Iterable[tuple[Form, int]]) -> Form:
    number: Rational = 1
    powers: dict[Term, int] = {}
    for form, k in raised:
        if form.number != 1:
            # 1/0 is defined nowhere, so any form will do.
            scale = rational_power(form.number, k) if form.number or k >= 0 else 0
            if scale is None:
                raise TooLarge
            number *= scale
        for factor, e in form.powers:
            powers[factor] = powers.get(factor, 0) + e * k
    if not number:
        return Form(0)
    number = number.numerator if number.denominator == 1 else number
    return Form(number, tuple([(f, powers[f]) for f in sorted(powers, key=_order) if powers[f]]))


@lru_cache(2048)
def product(*raised: tuple[Form, int]) -> Form:
    """The product of forms to whole powers. A factor may cancel, since a divisor is not 0."""
    while True:  # nested roots may take more reductions than Python's stack has room for
        result = _collected(raised)
        for factor, e in result.powers:
            q, value = _relation(factor)
            if q and not 0 < e < q:
                raised = (result, 1), (atom(factor), -q * (e // q)), (value, e // q)
                break
        else:
            return result


def times(*forms: Form) -> Form:
    return product(*[(form, 1) for form in forms])


@lru_cache(1024)
def _ring(own: frozenset[Term]) -> tuple[tuple[Term, ...], Any, dict[Term, Any]]:
    """These generators and those in their relations; FLINT's ring in so many; and its variable for each."""
    found, waiting = set(own), list(own)
    while waiting:
        if _relation(generator := waiting.pop())[0]:
            waiting += (fresh := generators(generator.args[0]) - found)
            found |= fresh
    # An atom precedes what it is made of, so each relation's leading term is the atom's power.
    ordered = tuple(sorted(found, key=_order, reverse=True))
    context = fmpz_mpoly_ctx.get(("x", max(len(found), 1)), "lex")
    return ordered, context, dict(zip(ordered, context.gens(), strict=False))


def _powers(generators: tuple[Term, ...], exponents: Iterable[Any]) -> list[tuple[Term, int]]:
    return [(g, int(k)) for g, k in zip(generators, exponents, strict=False) if k]


class _Printed(str):
    """A polynomial as FLINT prints it. That is exact, and unlike the polynomial it can be a cache's key."""

    polynomial: Any


@lru_cache(2048)
def _written(generators: tuple[Term, ...], printed: _Printed) -> Term:
    parts = [_monomial(int(c), _powers(generators, powers)) for powers, c in printed.polynomial.terms()]
    return parts[0] if len(parts) == 1 else Term("add", tuple(parts))


def _is_evidently_irreducible(polynomial: Any) -> bool:
    """Whether it is a x + b, with a and b coprime and free of x. Only one of its factors could hold x."""
    degrees = polynomial.degrees()
    return 1 in degrees and polynomial.gcd(polynomial.derivative(degrees.index(1))).is_one()


class Ring:
    """Integer polynomials in the generators of some factors, modulo the generators' relations."""

    def __init__(self, factors: Iterable[Term]) -> None:
        self.generators, self.context, known = _ring(frozenset().union(*map(generators, factors)))
        self.known = known.copy()

    def expand(self, term: Term) -> Any:
        if (value := self.known.get(term)) is None:
            if term.op == "pow":
                value = self.expand(term.args[0]) ** term.args[1].value
            elif term.op == "num":
                value = self.context.constant(term.value)
            elif term.op == "neg":
                value = -self.expand(term.args[0])
            else:
                value = reduce(add if term.op == "add" else mul, map(self.expand, term.args))
            self.known[term] = value
        return value

    def multiply(self, number: int, powers: Iterable[tuple[Term, int]]) -> Any:
        result = self.context.constant(number)
        for factor, k in powers:
            if not 0 <= k <= MAX_DEGREE:
                raise TooLarge
            for value in [self.expand(factor)] * k:
                if len(result) > 4 * MAX_TERMS or len(result) * len(value) > 250 * MAX_TERMS:
                    raise TooLarge
                result *= value
        return result

    def reduce(self, polynomial: Any) -> Any:
        for i, generator in enumerate(self.generators):
            q, value = _relation(generator)
            if q and polynomial.degrees()[i] >= q:
                size = len(self.expand(generator.args[0]))
                if comb(size + int(polynomial.degrees()[i]) // q, size) > 100 * MAX_TERMS:
                    raise TooLarge
                polynomial %= self.known[generator] ** q - self.multiply(int(value.number), value.powers)
        return polynomial

    def term(self, polynomial: Any) -> Term:
        printed = _Printed(polynomial)
        printed.polynomial = polynomial
        return _written(self.generators, printed)

    def factor(self, polynomial: Any) -> Form:
        if len(polynomial) > MAX_TERMS or polynomial.total_degree() > MAX_DEGREE:
            raise TooLarge
        if not polynomial:
            return Form(0)
        common = polynomial.term_content() * (1 if polynomial.leading_coefficient() > 0 else -1)
        rest = polynomial / common
        if len(rest) == 1 or len(rest) > MAX_FACTORED or _is_evidently_irreducible(rest):
            ((powers, c),) = common.terms()
            whole = [(self.term(rest), 1)] if len(rest) > 1 else []
            return Form(int(c), (*_powers(self.generators, powers), *whole))
        try:
            content, factors = polynomial.factor()
        except OverflowError:  # python-flint 0.9 cannot sort integer factors with coefficients past 2^31
            rationals = fmpq_mpoly_ctx.get(self.context.names(), "lex")
            content, factors = rationals.from_dict(polynomial.to_dict()).factor()
            # FLINT gives primitive integer factors here too, but its type allows fractions.
            if any(c.q != 1 for c in (content, *(c for f, _ in factors for c in f.coeffs()))):
                raise TooLarge from None
        return Form(int(content), tuple((self.term(f), int(k)) for f, k in factors))


def _common(forms: Sequence[Form]) -> Form:
    """The least power of each factor. If a root of p occurs it has a value, so p counts as its power."""
    roots = sorted({f for form in forms for f, _ in form.powers if root_index(f)}, key=_order)
    units = {base: (root, root_index(root)) for root in roots for base, _ in _relation(root)[1].powers}
    tables: list[dict[Term, int]] = [{} for _ in forms]
    for table, form in zip(tables, forms, strict=True):
        for factor, k in form.powers:
            unit, q = units.get(factor, (factor, 1))
            table[unit] = table.get(unit, 0) + q * k
    wanted = set(tables[0]).intersection(*tables) | {f for t in tables for f, k in t.items() if k < 0}
    return Form(1, tuple([(f, min([table.get(f, 0) for table in tables])) for f in wanted]))


@lru_cache(CACHED)
def total(*forms: Form) -> Form:
    """The sum: common factors come out, and the rest is expanded and factored again."""
    forms = tuple([form for form in forms if form.number])
    if len(forms) < 2:
        return forms[0] if forms else Form(0)
    if len(forms) == 2 and forms[0].powers == forms[1].powers:
        return times(Form(forms[0].number + forms[1].number), Form(1, forms[0].powers))
    interruption.get()()
    common = _common(forms)
    rests = [product((form, 1), (common, -1)) for form in forms] if common.powers else forms
    scale = lcm(*(rest.number.denominator for rest in rests))
    ring = Ring({f for rest in rests for f, _ in rest.powers})
    top = reduce(add, [ring.multiply(int(rest.number * scale), rest.powers) for rest in rests])
    return product((Form(scale), -1), (common, 1), (ring.factor(ring.reduce(top)), 1))


def _negated(form: Form) -> Form:
    return Form(-form.number, form.powers)


@lru_cache(1024)
def _root_of(sizes: tuple[tuple[Term, int], ...], exponent: Rational) -> Form:
    """A rational power of a product of factors that are never negative."""
    raised = []
    for size, k in sizes:
        whole, part = divmod(Fraction(k * exponent), 1)
        base = Form(-1, ((size.args[0], 1),)) if size.op == "neg" else atom(size)
        raised.append((Form(size.value) if size.op == "num" else base, int(whole)))
        q = part.denominator
        if q % (1 << MAX_ROOTS) == 0:
            raise TooLarge
        while q > 1:  # a fourth root is the root of a root, so that the two are related
            step = 2 if q % 2 == 0 else q
            size, q = size ** Fraction(1, step), q // step
        raised.append((atom(size), part.numerator))
    return product(*raised)


@lru_cache(256)
def _primes(number: Rational) -> tuple[tuple[Term, int], ...]:
    """Its size, as powers of its small primes and of what is left."""
    sizes = []
    for part, direction in ((abs(number.numerator), 1), (number.denominator, -1)):
        primes = fmpz(part).factor_smooth(16) if 0 < part < 1 << 256 else [(part, 1)]
        sizes += [(num(int(p)), direction * int(k)) for p, k in primes]
    return tuple(sizes)


@lru_cache(CACHED)
def is_rational(term: Term) -> bool:
    """Whether the term is a rational function, or a comparison of two."""
    plain = is_arithmetic(term) or term.op in ("var", "div") or term.op in SIGNS
    return plain and all(map(is_rational, term.args))


@lru_cache(CACHED)
def rational_form(term: Term) -> Form:
    """The form of a rational function, which needs no knowledge of signs."""
    return _RATIONAL._lower(term)


class Algebra:
    """Lowers terms to forms. A subclass says what is known about signs and conditions.

    A rewrite may assume that its term is defined. Whatever else it needs is its side condition.
    """

    def __init__(self) -> None:
        self.forms: dict[Term, Form] = {}

    def weak_sign(self, term: Term) -> int:
        """1 if the term is never negative, else -1 if it is never positive, else 0."""
        raise NotImplementedError

    def decide(self, condition: Term) -> bool | None:
        raise NotImplementedError

    def form(self, term: Term) -> Form:
        if (form := self.forms.get(term)) is None:
            form = self.forms[term] = rational_form(term) if is_rational(term) else self._lower(term)
        return form

    def _lower(self, term: Term) -> Form:
        if term.op == "num":
            return Form(term.value)
        if not term.args:
            return atom(term)
        x, y = term.args[0], term.args[-1]
        match term.op:
            case "add":
                return total(*map(self.form, term.args))
            case "mul":
                return times(*map(self.form, term.args))
            case "neg":
                return _negated(self.form(x))
            case "div":
                return product((self.form(x), 1), (self.form(y), -1))
            case "pow":
                return self._power(x, self.form(y))
            case "abs":  # x or -x if x has one sign, and otherwise the product of its factors' sizes
                sign = self.weak_sign(x)
                return times(Form(sign), self.form(x)) if sign else self._root(self.form(x), 1)
            case "min" | "max":
                gap = apply("abs", x - y)
                return self.form(HALF * apply("add", x, y, gap if term.op == "max" else -gap))
            case "if" if (taken := self.decide(x)) is not None:  # one branch is always taken
                return self.form(term.args[1 if taken else 2])
            case "log":  # x > 0, so x is the product of its factors' sizes, and none is 0
                return total(*(times(Form(k), self._log(p)) for p, k in self._sizes(self.form(x))))
            case "xlogy":  # where x = 0, whatever stands for log y is multiplied away
                return self.form(x * apply("log", y))
            case "exp":
                return self._exp(self.form(x))
            case "sin" | "asin" | "atan":
                return self._odd(term.op, self.form(x))
            case "cos":
                return self.form(apply("sin", HALF * PI - x))
            case "tan":
                return self.form(apply("sin", x) / apply("cos", x))
            case "acos":
                return self.form(HALF * PI - apply("asin", x))
            case "erf" | "erfinv":
                return self._error_function(term.op, self.form(x))
            case "normcdf":
                return self.form((1 + apply("erf", x / num(2) ** HALF)) / 2)
            case "probit":
                return self.form(num(2) ** HALF * apply("erfinv", 2 * x - 1))
            case "floor" if not self.form(x).powers:
                return Form(floor(self.form(x).number))
            case "binomial" if self.weak_sign(y) == self.weak_sign(x - y) == 1:
                # With 0 <= y <= x, no factorial has a pole.
                return self.form(apply("factorial", x) / (apply("factorial", y) * apply("factorial", x - y)))
            case "hypertail" | "twotail":  # each term of the sum is symmetric in tp and tn, and in fp and fn
                tp, fp, fn, tn = (term_of(self.form(arg)) for arg in term.args)
                (tp, tn), (fp, fn) = sorted((tp, tn), key=_order), sorted((fp, fn), key=_order)
                return atom(apply(term.op, tp, fp, fn, tn))
            case "factorial" | "binomial" | "floor":
                return atom(Term(term.op, tuple(term_of(self.form(arg)) for arg in term.args)))
        return atom(term)

    def _sizes(self, form: Form) -> list[tuple[Term, int]]:
        """The absolute value of a form, as powers of numbers and of factors that are never negative.

        A factor goes without bars only if it has one sign. Roots, logs and powers split over these.
        """
        sizes = list(_primes(form.number))
        for factor, k in form.powers:
            sign = 1 if factor.op == "exp" else self.weak_sign(factor)
            sizes.append((factor if sign > 0 else -factor if sign else apply("abs", factor), k))
        return sizes

    def _root(self, form: Form, exponent: Rational) -> Form:
        """|form| to a rational power."""
        return _root_of(tuple(self._sizes(form) if form.number else [(ZERO, exponent.denominator)]), exponent)

    def _power(self, x: Term, exponent: Form) -> Form:
        """A fractional power has a value only if x >= 0. A variable one splits only if x >= 0 is known."""
        base, k = self.form(x), exponent.number
        if not exponent.powers:
            return product((base, k.numerator)) if k.denominator == 1 else self._root(base, k)
        if base.number and self.weak_sign(x) == 1:
            return product(*((self._size_to(size, exponent), e) for size, e in self._sizes(base)))
        if not base.number and self.decide(term_of(exponent) > 0):
            return base
        return atom(term_of(base) ** term_of(exponent))

    def _size_to(self, size: Term, exponent: Form) -> Form:
        """(p^a)^b is p^(ab) if p >= 0. Only a variable a is worth it: a root stays as it is."""
        if size.op == "pow" and size.args[1].free and self.weak_sign(size.args[0]) == 1:
            return self._power(size.args[0], times(self.form(size.args[1]), exponent))
        return atom(size ** term_of(exponent))

    def _log(self, size: Term) -> Form:
        """log undoes a root or exp. The size is 0 only under an xlogy that multiplies the result by 0."""
        if root_index(size):
            return times(Form(size.args[1].value), self._log(size.args[0]))
        return self.form(size.args[0]) if size.op == "exp" else atom(apply("log", size))

    def _may_be_log_of_zero(self, part: Term, polynomial: Term) -> bool:
        """Whether a monomial is k log p, where p may be 0 because other monomials can cancel it."""
        log = part.args[1] if part.op == "mul" and len(part.args) == 2 and part.args[0].op == "num" else part
        return (
            log.op == "log"
            and log in subterms(*(other for other in polynomial.args if other is not part))
            and not self.decide(log.args[0] > 0)
        )

    def _exp(self, form: Form) -> Form:
        """exp(a + b) = exp a exp b, and exp(k log p) = p^k if p > 0: so no log of 0 may be split off."""
        if not form.number:
            return Form(1)
        inner = term_of(Form(1, form.powers))
        if inner.op == "add" and not any(self._may_be_log_of_zero(part, inner) for part in inner.args):
            return times(*(self._exp(times(Form(form.number), self.form(part))) for part in inner.args))
        return self._root(
            self.form(inner.args[0]) if inner.op == "log" else atom(apply("exp", inner)), form.number
        )

    def _error_function(self, op: str, form: Form) -> Form:
        """erf and its inverse are odd, and each undoes the other."""
        if form.number < 0:
            return _negated(self._error_function(op, _negated(form)))
        inner = term_of(form)
        if inner.op == MONOTONE[op].inverse:
            return self.form(inner.args[0])
        return atom(apply(op, inner)) if form.number else form

    def _odd(self, op: str, form: Form) -> Form:
        """sin, asin or atan, with their values at multiples of 30 and 45 degrees."""
        if form.number <= 0:
            return _negated(self._odd(op, _negated(form))) if form.number else form
        if op == "sin" and form.powers == ((PI, 1),):  # a rational multiple of pi, brought into [0, pi/2]
            half_turns, angle = divmod(Fraction(form.number), 1)
            angle = min(angle, 1 - angle)
            known = self.form(num(_SINE_SQUARED[angle]) ** HALF) if angle in _SINE_SQUARED else None
            return times(
                Form(-1 if half_turns % 2 else 1), known or atom(apply(op, term_of(Form(angle, form.powers))))
            )
        if op != "sin" and (square := constant(term_of(product((form, 2))))) is not None:
            for angle, sine in _SINE_SQUARED.items():
                is_angle = sine == (square if op == "asin" else Fraction(square) / (1 + square))
                # The square gives only the size: p/|p| has the square 1 and either sign.
                if is_angle and (sign := self.weak_sign(term_of(form))):
                    return Form(sign * angle, ((PI, 1),))
        if op != "sin" and self.decide(term_of(form) > 0 if op == "atan" else term_of(form) >= 0):
            # Of two complementary angles, the one that is shorter to write stands for both.
            # They sum to pi/2 only if the argument is not negative, and atan's must have a reciprocal.
            squared = product((form, 2))
            other = (
                product((form, -1))
                if op == "atan"
                else self._root(total(Form(1), _negated(squared)), HALF.value)
            )
            if term_of(other).order < term_of(form).order:
                return total(Form(HALF.value, ((PI, 1),)), _negated(atom(apply(op, term_of(other)))))
        return atom(apply(op, term_of(form)))


class _Rational(Algebra):
    form = staticmethod(rational_form)


_RATIONAL = _Rational()
_SINE_SQUARED = {Fraction(a, 12): Fraction(s, 4) for a, s in ((0, 0), (2, 1), (3, 2), (4, 3), (6, 4))}
