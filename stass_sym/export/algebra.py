"""Normal forms that come with proofs.

The forms are the kernel's. Coq's functions are total, so where the kernel takes a term to be defined, the
fact has to be proved: that a divisor is not 0, say. A term for which it cannot be is left as an unknown, and
the condition is noted as a `doubt`, to be split on if all else fails.

A condition is proved in two steps: by cases on the signs of its factors, and then by restating it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..kernel.normal import Algebra, Form, atom, product, times, total
from ..kernel.signs import difference
from ..kernel.terms import SIGNS, TRUE, Term, apply, equal, negation, unequal
from ..syntax.cells import sum_of
from . import laws
from .proofs import Facts, Stuck, Theorem, code, conjunction
from .signs import NEGATIVE, Signs
from .terms import both, is_arithmetic, operands, parts, written


def chain(equations: Iterable[Term]) -> Term:
    """Equations as the checker looks them up."""
    return both(*sorted(equations, key=lambda equation: equation.order), TRUE)


class Normaliser(Facts, Algebra):
    """A subclass gives the forms of functions."""

    def __init__(self, hypotheses: Iterable[Term]) -> None:
        Facts.__init__(self, hypotheses)
        Algebra.__init__(self)
        self.signs = Signs()
        self.equations: dict[Term, Term] = {}  # what algebra is to put for a term
        self.relations: dict[Term, Term] = {}  # the equation for a power of a root or an absolute value
        self.weak_signs: dict[Term, int] = {}
        self.doubts: dict[Term, None] = {}
        self.later: list[Callable[[], object]] = []  # facts about signs that few proofs need

    def forget(self) -> None:
        """Drop the forms, which more facts may now improve."""
        for table in (self.forms, self.equations, self.weak_signs, self.doubts):
            table.clear()

    def function(self, term: Term) -> Form:
        raise NotImplementedError

    def declare(self, factor: Term) -> None:
        self.signs.declare(factor)

    def form(self, term: Term) -> Form:
        if term.op == "num":
            return Form(term.value)
        if term not in self.forms:
            self.forms[term] = self._arithmetic(term) if is_arithmetic(term) else self.function(term)
        return self.forms[term]

    def _arithmetic(self, term: Term) -> Form:
        forms = [self.form(part) for part in operands(term)]
        match term.op:
            case "add":
                form = total(*forms)
                if term.free:
                    self.later.append(lambda: self.relate(term, forms, form))
                return form
            case "mul":
                return times(*forms)
            case "neg":
                return times(Form(-1), *forms)
            case "pow":
                return product((forms[0], term.args[1].value))
        if not (forms[1].number and self.sees(unequal(term.args[1], 0))):
            return self.unknown(term)
        self._factor(term.args[1])
        return product((forms[0], 1), (forms[1], -1))

    def _factor(self, divisor: Term) -> None:
        """Coq finds common denominators only among factors that are written alike."""
        if divisor in self.equations or not is_arithmetic(divisor):
            return
        if divisor.op != "add":
            for part in operands(divisor):
                self._factor(part)
        elif (factored := self.normal(divisor)) is not divisor:
            self._restate(TRUE, equal(divisor, factored))
            self.equations[divisor] = factored

    def unknown(self, term: Term) -> Form:
        """A quotient or a root that may have no value."""
        self.add(laws.held(term))
        self.equations[term] = apply("hold", term)
        return atom(self.equations[term])

    def equate(self, term: Term, value: Term) -> Form:
        """The form of a function's value, from the known fact that the two are equal."""
        form = self.form(value)
        if (normal := written(form)) is not term:
            self._restate(equal(term, value), equal(term, normal))
            self.equations[term] = normal
        return form

    def relate(self, term: Term, forms: list[Form], form: Form) -> None:
        """Tie the sign of a sum to those of its parts, unless its own monomials say as much."""
        sums = [factor for factor, _ in form.powers if factor.op == "add"]
        is_plain = len(form.powers) == 1 and all(f.op != "add" for part in forms for f, _ in part.powers)
        if not is_plain and any(map(self._is_mixed, sums)):
            self.take(equal(sum_of([self._written(part) for part in forms]), self._written(form)), TRUE)

    def _is_mixed(self, polynomial: Term) -> bool:
        factors = {f for part in polynomial.args for f in (part.args if part.op == "mul" else (part,))}
        bases = (f.args[0] if is_arithmetic(f) else f for f in factors)
        return any(x.value < 0 if x.op == "num" else self.signs.possible(x) & NEGATIVE for x in bases)

    def _written(self, form: Form) -> Term:
        for factor, _ in form.powers:
            self.declare(factor)
        return written(form)

    def normal(self, term: Term) -> Term:
        """A term or a condition, in factors."""
        if term.op in SIGNS:
            return apply(term.op, self.normal(difference(term)), 0)
        if term.op in ("and", "or", "same", "differ"):
            return Term(term.op, tuple(map(self.normal, term.args)))
        return self._written(self.form(term))

    def _restate(self, known: Term, wanted: Term) -> None:
        """Derive a condition from one with the same forms, or an identity from nothing."""
        if self.knows(wanted):
            return
        equations, relations, divisors, seen = set(), set(), set(), set()
        # Walk as Coq will: each term, whether it is inverted (None inside a factor), and whether rewritten.
        waiting: list[tuple[Term, bool | None, bool]] = [(known, False, True), (wanted, False, True)]
        while waiting:
            if (visit := waiting.pop()) in seen:
                continue
            seen.add(visit)
            term, inverted, rewriting = visit
            if rewriting and term in self.equations:
                equations.add(equal(term, self.equations[term]))
                waiting.append((self.equations[term], inverted, False))
            elif inverted and (term.op == "add" or not is_arithmetic(term)):
                divisors.add(term)
                waiting.append((term, None, rewriting))
            elif term.op == "div":
                waiting += [(term.args[0], inverted, rewriting), (term.args[1], not inverted, rewriting)]
            elif is_arithmetic(term) or term.op in ("and", "or", "same", "differ", *SIGNS):
                waiting += [(part, inverted, rewriting) for part in operands(term)]
            elif term in self.relations:
                relations.add(self.relations[term])
                waiting.append((term.args[0], None, False))
        nonzero = conjunction(unequal(x, 0) for x in divisors if x.op != "num" or not x.value)
        if not self.prove(nonzero):
            raise Stuck
        text = code("by_algebra", chain(equations), chain(relations), known, wanted)
        self.add(Theorem(text, both(known, *equations, *relations, nonzero), wanted))

    def take(self, normal: Term, source: Term) -> None:
        self._restate(source, normal)
        for part in parts(normal):
            self.signs.assume(part)

    def assume(self, fact: Term) -> None:
        """Let a known fact constrain the signs."""
        if fact.op == "same" and fact.args[0] is fact.args[1]:  # it only shows a way of writing a term
            self.form(fact.args[0])
        elif fact.op != "whole":
            self.take(self.normal(fact), fact)

    def prove(self, goal: Term, thorough: bool = False) -> bool:
        """Whether it is now among the facts."""
        if self.knows(goal):
            return True
        if goal.op == "and":
            return all(self.prove(part, thorough) for part in goal.args)
        if goal.op == "whole":
            polynomial = self.normal(goal.args[0])
            law = laws.whole_is(goal.args[0], polynomial)
            return all(self.knows(p) for p in parts(law.premise) if p.op == "whole") and self.cite(law)
        if goal.op == "==" and not self.form(difference(goal)).number:
            self._restate(TRUE, goal)
            return True
        if not self.knows(normal := self.normal(goal)):
            if (theorem := self.signs.prove(normal, thorough)) is None:
                return False
            self.add(theorem)
        self._restate(normal, goal)
        return True

    def cite(self, law: Theorem) -> bool:
        if applies := self.prove(law.premise):
            self.add(law)
        return applies

    def sees(self, condition: Term) -> bool:
        """Whether it can be proved. If it cannot be settled either way, that is a doubt."""
        if self.prove(condition):
            self.assume(condition)  # it may be a hypothesis that has not had its turn
            return True
        if not self.prove(negation(condition)):
            self.doubts[condition] = None
        return False

    def weak_sign(self, term: Term) -> int:
        if term not in self.weak_signs:
            self.weak_signs[term] = 1 if self.sees(term >= 0) else -1 if self.sees(term <= 0) else 0
        return self.weak_signs[term]
