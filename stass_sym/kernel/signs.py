"""The signs that a term can take under hypotheses.

The non-negative variables split space into faces, one for each choice of which are zero. A set of
faces is a bit mask, and `Signs` says on which faces a term may be negative, zero and positive, at
points where the term is defined. A polynomial with no negative coefficient has one known sign on
each face, which is how strict inequalities and edge cases come out without a case split.

Every answer errs on the side of "may". Nothing here searches: the same question gets the same work.

Why it is sound. Take any point at which the hypotheses are true. Three things always hold:

1. Its face is in `faces`.
2. Each term that is defined there has its sign among those given for that face: by `signs`, by
   `factor_signs`, and in `facts`, where a tuple of factors stands for their product.
3. Each condition that is defined there has its truth value among those given by `truth`.

They hold at the start, when only the variables have facts. Each rule below derives a mask from masks
for which they hold, one face at a time, and two such masks may be intersected. A fact comes only from
a condition that is true at the point, and so defined there. New facts only narrow, so an answer that
was remembered earlier is still right. The forms of `normal.py` rest on 2 and 3, and 2 uses forms,
but each answer uses only earlier ones.

A factor of a form may hold a log of 0. It counts as defined, with that log read as in `normal.py`:
a negative number as large as you please. So log p has the sign of p - 1 at p = 0 too, and a sum of
logs has the sign that `same_sign_as` gives it unless logs of 0 pull both ways.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cache, lru_cache, reduce

from .exact import Evaluation, Undecided, sign
from .normal import Algebra, Form, TooLarge, is_arithmetic, is_rational
from .terms import CACHED, MONOTONE, ONE, PI, SIGNS, Term, constant

Signs = tuple[int, int, int]  # negative, zero, positive. The mask -1 is every face.
ANY: Signs = (-1, -1, -1)
EXACTLY: dict[int, Signs] = {-1: (-1, 0, 0), 0: (0, -1, 0), 1: (0, 0, -1)}
_POSITIVE = EXACTLY[1]
MAX_VARIABLES = 18


def _meet(a: Signs, b: Signs) -> Signs:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2]


def _plus(a: Signs, b: Signs) -> Signs:
    """A sum has a sign only if a part has it, and is 0 only if both parts are or they are opposed."""
    return a[0] | b[0], a[1] & b[1] | a[0] & b[2] | a[2] & b[0], a[2] | b[2]


def _times(a: Signs, b: Signs) -> Signs:
    return a[0] & b[2] | a[2] & b[0], a[1] | b[1], a[0] & b[0] | a[2] & b[2]


def _over(a: Signs, b: Signs) -> Signs:
    """The signs of x for which x times something with signs b can have signs a."""
    idle = a[1] & b[1]  # x times 0 is 0, whatever x is
    return a[0] & b[2] | a[2] & b[0] | idle, a[1], a[0] & b[0] | a[2] & b[2] | idle


def _power(a: Signs, k: int) -> Signs:
    """An odd power keeps the sign, an even one drops it, and 0^0 is 1."""
    return a if k % 2 else (0, a[1], a[0] | a[2]) if k else EXACTLY[1]


def _mixed(a: Signs, b: Signs) -> int:
    """Where the two may have different signs."""
    return a[0] & (b[1] | b[2]) | a[1] & (b[0] | b[2]) | a[2] & (b[0] | b[1])


@cache
def _allowed(relation: str) -> Signs:
    return -(-1 in SIGNS[relation]), -(0 in SIGNS[relation]), -(1 in SIGNS[relation])


@cache
def _positive_faces(index: int, count: int) -> int:
    """Bit f is set if bit `index` of f is: face f has those variables positive whose bits it has."""
    width = 1 << index
    return ((1 << (1 << count)) - 1) // ((1 << 2 * width) - 1) * ((1 << width) - 1 << width)


@lru_cache(CACHED)
def difference(comparison: Term) -> Term:
    """Left side minus right side."""
    a, b = comparison.args
    return a if b.op == "num" and b.value == 0 else a - b


def two_values(term: Term) -> tuple[Term, Term] | None:
    """(a, b) if the term is g(a) - g(b), for one function g."""
    if term.op == "add" and len(term.args) == 2 and term.args[1].op == "neg":
        x, y = term.args[0], term.args[1].args[0]
        if x.args and y.args and x.op == y.op and x.args[1:] == y.args[1:]:
            return x.args[0], y.args[0]
    return None


@lru_cache(CACHED)
def same_sign_as(term: Term) -> Term | None:
    """A simpler term of the same sign, because the outermost function is strictly monotone."""
    x = term.args[0] if term.args else term
    if term.op in MONOTONE and (zero := MONOTONE[term.op].zero) is not None:
        return zero - x if MONOTONE[term.op].direction < 0 else x - zero if zero else x
    if term.op == "pow" and _keeps_order(term):
        return x
    if (pair := two_values(term)) and (x.op in MONOTONE or (x.op == "pow" and _keeps_order(x))):
        a, b = pair
        return b - a if x.op in MONOTONE and MONOTONE[x.op].direction < 0 else a - b
    # A sum of whole multiples of logs is the log of a quotient.
    if is_rational(term):
        return None
    logs = [(t.args[0].value, t.args[1]) if t.op == "mul" and len(t.args) == 2 else (1, t) for t in term.args]
    if term.op == "add" and all(t.op == "log" and isinstance(k, int) and abs(k) < 20 for k, t in logs):
        up, down = (Term("mul", (ONE, *(t.args[0] ** abs(k) for k, t in logs if k * s > 0))) for s in (1, -1))
        return up - down
    return None


def _keeps_order(power: Term) -> bool:
    """A positive power is increasing if it is odd, or a fraction and so defined only from 0 up."""
    k = constant(power.args[1])
    return k is not None and k > 0 and k % 2 != 0


class Context(Algebra):
    """What follows at a glance from some hypotheses. `faces` is 0 if they contradict each other."""

    def __init__(self, nonnegative: tuple[Term, ...], hypotheses: tuple[Term, ...]) -> None:
        super().__init__()
        if len(nonnegative) > MAX_VARIABLES:
            raise TooLarge
        self.faces = (1 << (1 << len(nonnegative))) - 1
        self.nonnegative = frozenset(nonnegative)
        self.facts: dict[Term | tuple[Term, ...], Signs] = {}
        self.has_products = False  # among the facts
        self.known: dict[Term, Signs] = {}
        self.shapes: dict[Term, Signs] = {}
        self.truths: dict[Term, tuple[int, int]] = {}
        self.loose: list[tuple[dict, Term]] = []  # where those three hold an answer that may yet sharpen
        for i, variable in enumerate(nonnegative):
            positive = _positive_faces(i, len(nonnegative))
            self.facts[variable] = (0, ~positive, positive)
        # What coefficients alone show is the same under any hypotheses, so it is worked out once.
        self.blank = context(nonnegative, ()) if hypotheses else self
        waiting = []
        for h in hypotheses:
            if (faces := _faces_left(nonnegative, h)) is None:
                waiting.append(h)
            else:
                self.faces &= faces
        # Later hypotheses tend to settle the branches and signs inside earlier ones.
        waiting.reverse()
        waiting.sort(key=lambda h: not is_rational(h))
        for _ in range(4):
            before = self.faces, dict(self.facts)
            for hypothesis in waiting:
                self._assume(hypothesis, -1)
            if not self.faces or before == (self.faces, self.facts):
                break
            self.forms.clear()
            self._forget()

    def _forget(self) -> None:
        """Drop the answers that a new fact could sharpen."""
        for answers, term in self.loose:
            if (old := answers.get(term)) and (
                old[0] & old[1] & self.faces if answers is self.truths else not self.settled(old)
            ):
                del answers[term]
        self.loose.clear()

    def settled(self, signs: Signs) -> bool:
        """Whether there is just one sign on each face."""
        return not self.faces & (signs[0] & signs[2] | signs[1] & (signs[0] | signs[2]))

    def possible(self, term: Term) -> tuple[int, ...]:
        (negative, zero, positive), faces = self.signs(term), self.faces
        return (-1,) * bool(negative & faces) + (0,) * bool(zero & faces) + (1,) * bool(positive & faces)

    def weak_sign(self, term: Term) -> int:
        negative, _, positive = self.signs(term)
        return 1 if not negative & self.faces else 0 if positive & self.faces else -1

    def decide(self, condition: Term) -> bool | None:
        true, false = self.truth(condition)
        return True if not false & self.faces else None if true & self.faces else False

    def holds(self, condition: Term) -> bool:
        return not self.faces or self.decide(condition) is True

    def truth(self, condition: Term) -> tuple[int, int]:
        """The faces where it may be true, and where it may be false."""
        if (found := self.truths.get(condition)) is None:
            found = self.truths[condition] = self._truth(condition)
            if found[0] & found[1] & self.faces:
                self.loose.append((self.truths, condition))
        return found

    def _truth(self, condition: Term) -> tuple[int, int]:
        if condition.op in SIGNS:
            signs, allowed = self.signs(difference(condition)), _allowed(condition.op)
            true = signs[0] & allowed[0] | signs[1] & allowed[1] | signs[2] & allowed[2]
            return true, signs[0] & ~allowed[0] | signs[1] & ~allowed[1] | signs[2] & ~allowed[2]
        if condition.op in ("same", "differ"):
            return self._agreement(*condition.args)[:: 1 if condition.op == "same" else -1]  # type: ignore[return-value]
        flip = {"and": 1, "or": -1}[condition.op]
        every, some = -1, 0  # where the reading may go on past every part so far, and where it may stop
        for part in condition.args:
            if every & self.faces:
                goes_on, stops = self.truth(part)[::flip]
                every, some = every & goes_on, some | every & stops
        return (every, some) if flip == 1 else (some, every)

    def _agreement(self, x: Term, y: Term) -> tuple[int, int]:
        """Factors that the two share, to powers of one parity, cannot make their signs differ."""
        a, b = self.signs(x), self.signs(y)
        if differ := _mixed(a, b) & self.faces:
            f, g = self.form(x), self.form(y)
            shared = {(p, k % 2) for p, k in f.powers} & {(p, k % 2) for p, k in g.powers}
            rests = [
                Form(h.number, tuple(e for e in h.powers if (e[0], e[1] % 2) not in shared)) for h in (f, g)
            ]
            common = self._by_factors(Form(1, tuple(e for e in f.powers if (e[0], e[1] % 2) in shared)))
            differ &= (common[0] | common[2]) & _mixed(*map(self._by_factors, rests))
        return a[0] & b[0] | a[1] & b[1] | a[2] & b[2], differ

    def signs(self, term: Term) -> Signs:
        """From its parts and, if they leave doubt, from its factors too."""
        if (signs := self.known.get(term)) is not None:
            return signs
        if self.blank is self and len(self.known) > CACHED:
            self.known, self.shapes, self.truths, self.forms, self.loose = {}, {}, {}, {}, []
        signs = self.blank.signs(term) if self.blank is not self and is_rational(term) else ANY
        if not self.settled(signs):
            signs = _meet(signs, self._by_parts(term, self.signs))
            if term in self.facts:
                signs = _meet(signs, self.facts[term])
            if not self.settled(signs):
                signs = _meet(signs, self._by_factors(self.form(term)))
                self.loose.append((self.known, term))
        self.known[term] = signs
        return signs

    def factor_signs(self, factor: Term) -> Signs:
        """The signs of an irreducible factor, read off its monomials."""
        if (signs := self.shapes.get(factor)) is not None:
            return signs
        if self.blank is not self and factor.free <= self.nonnegative and is_rational(factor):
            signs = self.blank.factor_signs(factor)
        else:
            signs = self._by_parts(factor, self.factor_signs if is_arithmetic(factor) else self.signs)
        self.shapes[factor] = signs = _meet(signs, self.facts[factor]) if factor in self.facts else signs
        self.loose.append((self.shapes, factor))
        return signs

    def _open(self, form: Form) -> tuple[Term, ...]:
        """The factors that can change the form's sign within a face."""
        signs, faces = self.factor_signs, self.faces
        return tuple([f for f, k in form.powers if k % 2 and (s := signs(f))[0] & s[2] & faces])

    def _rest(self, form: Form, left_out: Container[Term] = ()) -> Signs:
        signs = EXACTLY[(form.number > 0) - (form.number < 0)]
        for f, k in form.powers:
            if f not in left_out:
                own = self.factor_signs(f) if k == 1 else _power(self.factor_signs(f), k)
                signs = own if signs is _POSITIVE else _times(signs, own)
        return signs

    def _by_factors(self, form: Form) -> Signs:
        """A fact on a product of odd powers serves for any others of the same factors."""
        signs = self._rest(form)
        if self.has_products and (core := self._open(form)) in self.facts:
            signs = _meet(signs, _times(self.facts[core], self._rest(form, core)))
        return signs

    def _by_parts(self, term: Term, part: Callable[[Term], Signs]) -> Signs:
        """From the signs of the arguments, which are defined since the term is, but for a branch."""
        if term.op == "num":
            return EXACTLY[sign(term.value)]
        if term.op == "var":
            return ANY
        if not term.free:
            try:
                value = Evaluation({}).value(term)
                return ANY if value is None else EXACTLY[sign(value)]
            except Undecided:
                return ANY
        if term.op == "hold":
            return ANY
        if (simpler := same_sign_as(term)) is not None:
            return self._by_simpler(term, simpler)
        x, y = term.args[0], term.args[-1]
        match term.op:
            case "add" if x.op == "floor" and (pair := two_values(term)):  # floor never falls
                negative, _, positive = self.signs(pair[0] - pair[1])
                return negative, -1, positive
            case "add" if len(term.args) == 2 and x.op == "sin" and constant(y) in (1, -1):  # |sin| <= 1
                return _allowed(">=" if constant(y) == 1 else "<=")
            case "floor":
                below, past = self.signs(x), self.signs(x - 1)
                return below[0], (below[1] | below[2]) & past[0], past[1] | past[2]
            case "add" | "mul":
                return reduce(_plus if term.op == "add" else _times, map(part, term.args))
            case "neg":
                return part(x)[::-1]
            case "div":
                return _times(part(x), _meet(part(y), _allowed("!=")))
            case "abs":
                return _power(part(x), 2)
            case "pow" if (k := constant(y)) is not None:  # a fraction here is negative, so x > 0
                return _power(part(x), int(k)) if k.denominator == 1 else EXACTLY[1]
            case "pow":  # a negative base can give either sign, and 0 gives 0 or 1
                (negative, zero, positive), exponent = part(x), part(y)
                return negative, zero & exponent[2], negative | zero & exponent[1] | positive
            case "exp" | "normcdf":
                return EXACTLY[1]
            case "min" | "max":
                flip = 1 if term.op == "min" else -1
                a, b = part(x)[::flip], part(y)[::flip]
                least = a[0] | b[0], a[1] & (b[1] | b[2]) | b[1] & a[2], a[2] & b[2]
                return least if flip == 1 else least[::-1]
            case "if":  # each branch counts on the faces where it may be taken
                true, false = self.truth(x)
                a, b = (
                    part(t) if mask & self.faces else ANY for t, mask in ((term.args[1], true), (y, false))
                )
                return a[0] & true | b[0] & false, a[1] & true | b[1] & false, a[2] & true | b[2] & false
            case "sin" if self.weak_sign(PI - x) == self.weak_sign(PI + x) == 1:
                # From -pi to pi, these are its only zeros.
                return reduce(_times, map(part, (x, PI - x, PI + x)))
            case "factorial" | "hypertail" | "twotail" if self.weak_sign(x) == 1:  # gamma is positive past 0
                return EXACTLY[1]
        return ANY

    def _by_simpler(self, term: Term, simpler: Term) -> Signs:
        signs = self.signs(simpler)
        if term.op == "acos" or (term.op == "pow" and not isinstance(constant(term.args[1]), int)):
            return _meet(signs, _allowed(">="))  # acos and roots are never negative
        if term.op == "add" and term.args[-1].op != "neg" and signs[1] & self.faces:
            # A sum of logs, as one product against another. If both are 0, it has a log of 0 on each side.
            up, down = simpler.args[0], simpler.args[1].args[0]
            both = signs[1] & self.signs(up)[1] & self.signs(down)[1]
            return signs[0] | both, signs[1], signs[2] | both
        return signs

    def _assume(self, condition: Term, where: int) -> None:
        """Take in that the condition is true on the given faces."""
        if not where & self.faces:
            return
        if condition.op in SIGNS:
            self._record(difference(condition), _allowed(condition.op), where)
        elif condition.op == "same":
            for x, y in dict.fromkeys((condition.args, condition.args[::-1])):
                self._record(x, self.signs(y), where)
        elif condition.op == "and":
            for part in condition.args:
                self._assume(part, where)
        elif condition.op == "or":  # a part is known to be true only on faces where no other can be
            may = [self.truth(part)[0] for part in condition.args]
            self.faces &= reduce(int.__or__, may, ~where)
            for i, part in enumerate(condition.args):
                self._assume(part, where & ~reduce(int.__or__, may[:i] + may[i + 1 :], 0))

    def _record(self, term: Term, allowed: Signs, where: int) -> None:
        """Take in that, on the faces `where`, the term is defined and has an allowed sign.

        Each factor then has a sign that the other factors can turn into the term's. Under an even
        power, that says only whether it is 0. Nothing is learnt about the other faces.
        """
        signs = _meet(self.signs(term), allowed)
        self.faces &= signs[0] | signs[1] | signs[2] | ~where
        if (simpler := same_sign_as(term)) is not None:
            self._record(simpler, signs, where)
        form = self.form(term)
        news: list[tuple[Term | tuple[Term, ...], Signs]] = []
        for factor, k in form.powers:
            if not self.settled(self.factor_signs(factor)):
                negative, zero, positive = _over(signs, self._rest(form, {factor}))
                news.append((factor, (negative if k % 2 else positive, zero, positive)))
        if len(core := self._open(form)) > 1:
            news.append((core, _over(signs, self._rest(form, core))))
            self.has_products = True
        by_factors = self._by_factors(form)
        self.faces &= reduce(int.__or__, _meet(signs, by_factors), ~where)
        if not self.settled(by_factors):
            news.append((term, signs))
        for key, new in news:
            old = self.facts.get(key, ANY)
            self.facts[key] = now = _meet(old, (new[0] | ~where, new[1] | ~where, new[2] | ~where))
            if ((old[0] ^ now[0]) | (old[1] ^ now[1]) | (old[2] ^ now[2])) & self.faces:
                self._forget()
                if isinstance(key, Term) and key is not term and (simpler := same_sign_as(key)) is not None:
                    self._record(simpler, new, where)
                elif isinstance(key, Term) and key.op == "abs":
                    self._record(key.args[0], (new[2], new[1], new[2]), where)
            else:
                self.facts[key] = old


@lru_cache(CACHED)
def _faces_left(nonnegative: tuple[Term, ...], hypothesis: Term) -> int | None:
    """The faces on which it is true, if it says no more than that."""
    blank = context(nonnegative, ())
    is_plain = is_rational(hypothesis) and blank.settled(blank.signs(difference(hypothesis)))
    return blank.truth(hypothesis)[0] if is_plain else None


@lru_cache(256)
def context(nonnegative: tuple[Term, ...], hypotheses: tuple[Term, ...]) -> Context:
    return Context(nonnegative, hypotheses)
