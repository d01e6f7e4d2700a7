"""The normal form of each function, and what is known of its sign."""

from __future__ import annotations

from fractions import Fraction

from flint import ctx

from ..kernel.exact import enclosure
from ..kernel.normal import Form, atom, generators, product, root_index, times
from ..kernel.terms import PI, TRUE, Term, apply, equal, num, subterms, unequal
from . import laws
from .algebra import Normaliser
from .proofs import Stuck, Theorem
from .terms import quotient, root, written

MAX_LOG_BITS = 2000  # of the product that a sum of logarithms of numbers stands for
MAX_LOG_WEIGHT = 20  # of a multiple of any other logarithm
MAX_SPLIT = 16  # past this p or q, the number exp(p/q x) is not written as a power of a root
MAX_NESTING = 5  # of roots in a number: the time that `interval` takes grows steeply with it
PRECISIONS = (32, 64, 256, 1024)


def _nesting(term: Term) -> int:
    return bool(root_index(term)) + max(map(_nesting, term.args), default=0)


def numerical_sign(number: Term) -> Theorem | None:
    """Left to Coq's `interval`, at twice a precision that is enough here."""
    if any(part.op in ("hold", "if", "power", "xlogy", "min", "max") for part in subterms(number)):
        return None
    for precision in PRECISIONS if _nesting(number) <= MAX_NESTING else ():
        with ctx.workprec(precision):
            ball = enclosure(number)
        if ball > 0 or ball < 0:
            fact = number > 0 if ball > 0 else number < 0
            return Theorem(Term("interval", (fact,), 2 * precision), TRUE, fact)
    return None


class Functions(Normaliser):
    def function(self, term: Term) -> Form:
        match term.op:
            case "if":
                for taken in (True, False):
                    if self.sees(laws.branch(term, taken).premise):
                        return self._by(term, laws.branch(term, taken))
            case "min" | "max":
                self._note_sign(term)
                return self._by(term, laws.extreme_is(term))
            case "abs":
                x, sign = term.args[0], self.weak_sign(term.args[0])
                size = times(Form(sign), self.form(x)) if sign else self._root(self.form(x), 1)
                return self._by(term, self._abs_is(x, self._adopted(size)))
            case "pow":
                return self._radical(term)
            case "log" | "xlogy":
                return self._logarithm(term)
            case "exp":
                value = self._adopted(self._exponential(self.form(term.args[0])))
                return self._by(term, laws.exp_is(term, value))
            case "power" if self.sees(term.args[0] > 0):
                return self._by(term, laws.power_is(term))
            case "power" if self.sees(equal(term.args[0], 0)):
                return self._by(term, laws.zero_raised(term))
            case "cos" | "acos":
                return self._by(term, laws.complement(term))
            case "sin" | "asin" | "atan":
                return self._angular(term)
            case "pi":
                self._adopt(term)
        return atom(term)

    def _by(self, term: Term, law: Theorem) -> Form:
        """The form that a law gives for a term."""
        if (value := law.conclusion.args[1]) is term:
            return atom(term)
        if not self.cite(law):
            raise Stuck
        return self.equate(term, value)

    def _state(self, law: Theorem) -> None:
        if self.cite(law):
            self.assume(law.conclusion)

    def _note_sign(self, term: Term) -> None:
        if term.free:
            self.later.append(lambda: self._state(laws.sign_of(term)))

    def _adopt(self, factor: Term) -> None:
        """Take a function of normal arguments as it stands."""
        if factor in self.equations:
            raise Stuck
        if factor in self.forms or factor.op in ("var", "hold", "if", "power", "xlogy"):
            return
        self.forms[factor] = atom(factor)
        if factor.op in ("abs", "pow", "log"):
            self._adopted(atom(factor.args[0]))
        if factor.op in ("abs", "pow"):
            if not self.cite(law := laws.relation(factor)):
                raise Stuck
            self.relations[factor] = law.conclusion
        if factor.op in ("abs", "pow", "exp") or not factor.free:
            self._state(laws.sign_of(factor))
        else:
            self._note_sign(factor)

    def _adopted(self, form: Form) -> Term:
        for factor, _ in form.powers:
            for part in sorted(generators(factor), key=lambda part: part.order):
                self._adopt(part)
        return written(form)

    def _abs_is(self, x: Term, size: Term) -> Theorem:
        form = self.form(size)
        return laws.abs_is(x, size, next((s for s in (1, -1) if times(Form(s), self.form(x)) == form), 0))

    def _radical(self, term: Term) -> Form:
        x, q = term.args[0], root_index(term)
        if not self.sees(x >= 0):
            return self.unknown(term)
        value = self._adopted(self._root(self.form(x), Fraction(1, q)))
        if value is not term:
            self.cite(self._abs_is(x, value**q))
        return self._by(term, laws.root_is(term, value))

    def _logarithm(self, term: Term) -> Form:
        x, y = term.args[0], term.args[-1]
        if term.op == "xlogy" and self.prove(equal(x, 0)):
            return self._by(term, laws.xlogy_zero(term))
        if not self.sees(laws.ln_is(term, y).premise.args[0]) or not self.form(y).number:
            return atom(term)
        if term.op == "xlogy":
            self.sees(unequal(x, 0))
        sizes = quotient(self._sizes(self.form(y)))
        for size in laws.spread(sizes)[1]:
            self._adopt(apply("log", size))
        if term not in self.forms:
            self._note_sign(apply("log", y))
            self.cite(self._abs_is(y, sizes))
        return self._by(term, laws.ln_is(term, sizes))

    def _exponential(self, form: Form) -> Form:
        """exp(a + b) = exp a exp b, and exp(k log p) = p^k."""
        sums = [f for f, k in form.powers if f.op == "add" and k == 1]
        logs = [f for f in sums if any(part.op == "log" for part in generators(f))]
        if logs or (sums and len(form.powers) == 1):
            rest = product((form, 1), (atom(split := (logs or sums)[0]), -1))
            return times(*(self._exponential(times(rest, self.form(part))) for part in split.args))
        inner = written(Form(1, form.powers))
        is_log = inner.op == "log" and self.sees(inner.args[0] > 0)
        top, index = abs(form.number.numerator), form.number.denominator
        if not inner.free and max(index, 0 if is_log else top) > MAX_SPLIT:
            size = written(Form(Fraction(top, index), form.powers))
            return product((atom(apply("exp", size)), 1 if form.number > 0 else -1))
        return self._root(self.form(inner.args[0]) if is_log else atom(apply("exp", inner)), form.number)

    def _angular(self, term: Term) -> Form:
        (x,), form = term.args, self.form(term.args[0])
        if form.number < 0:
            return self._by(term, laws.odd(term, written(times(Form(-1), form))))
        for k, quarters in laws.SPECIAL.items():
            if term.op == "sin" and form == times(Form(Fraction(k, 12)), atom(PI)):
                sine = root(num(quarters), 2) / 2
                self.cite(laws.special_sine(k, sine))
                self.equate(apply("sin", laws.angle(k)), sine)
                self.forms[apply("sin", laws.angle(k))] = self.form(sine)
                return (
                    self.form(sine)
                    if x is laws.angle(k)
                    else self._by(term, laws.argument_is(term, laws.angle(k)))
                )
            law = (laws.special_tangent if term.op == "atan" else laws.special_sine)(k, x)
            if term.op != "sin" and not written(form).free and self.cite(law):
                return self.equate(term, laws.angle(k))
        if written(form) is not x:
            return self._by(term, laws.argument_is(term, written(form)))
        if term.op != "sin" and self.prove((law := laws.complement(term)).premise):
            other = law.conclusion.args[1].args[1].args[0].args[0]
            if self.normal(other).order < x.order:
                return self._by(term, law)
        self._adopt(term)
        return atom(term)

    def relate(self, term: Term, forms: list[Form], form: Form) -> None:
        """An increasing function keeps the order of its arguments."""
        super().relate(term, forms, form)
        if len(term.args) == 2 and term.args[1].op == "neg":
            s, t = term.args[0], term.args[1].args[0]
            if s.op == t.op == "acos":
                s, t = apply("asin", *t.args), apply("asin", *s.args)
            if s.op == t.op and s.args[1:] == t.args[1:] and laws.is_increasing(s):
                self._state(laws.increasing(s, t))

    def declare(self, factor: Term) -> None:
        """A sum of logarithms has the sign of one logarithm, and a number's sign is worked out."""
        if factor in self.signs.watching:
            return
        super().declare(factor)
        if factor.op == "add" and (single := _one_logarithm(factor)) is not None:
            if factor.free:
                self._note_sign(single)
            else:
                self._state(laws.sign_of(single))
        is_open = not factor.free and self.signs.possible(factor).bit_count() > 1
        if is_open and factor.op in ("add", "sin") and (theorem := numerical_sign(factor)):
            self.add(theorem)
            self.signs.assume(theorem.conclusion)


def _one_logarithm(polynomial: Term) -> Term | None:
    powers = []
    for part in polynomial.args:
        weight, log = part.args if part.op == "mul" and len(part.args) == 2 else (num(1), part)
        if log.op != "log" or weight.op != "num":
            return None
        powers.append((log.args[0], weight.value))
    bits = sum(abs(k) * x.value.bit_length() for x, k in powers if x.op == "num")
    is_short = bits <= MAX_LOG_BITS and all(x.op == "num" or abs(k) < MAX_LOG_WEIGHT for x, k in powers)
    return apply("log", quotient(powers)) if is_short else None
