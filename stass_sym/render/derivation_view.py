"""The terms at one step of a certificate, as the reader is to see them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from ..calculation.polynomials import opposite, signed_sum
from ..kernel.normal import Form, TooLarge, is_rational, term_of
from ..kernel.rules import Sequent
from ..kernel.signs import Context, difference
from ..kernel.terms import ONE, ZERO, Term, constant, num, substitute, subterms
from ..logic.tables import Table
from .derivation_substitution import Substitution
from .statements import StatementPrinter, is_linear, written_out


def factors(term: Term, power: Fraction = Fraction(1)) -> Iterator[tuple[Term, Fraction]]:
    """The factors that a reader sees, and their powers. A root is one factor."""
    k = constant(term.args[1]) if term.op == "pow" else None
    if term.op == "neg":
        yield num(-1), power
    if term.op in ("mul", "div", "neg"):
        for i, part in enumerate(term.args):
            yield from factors(part, -power if i and term.op == "div" else power)
    elif k is not None and k.denominator == 1:
        yield from factors(term.args[0], power * k)
    else:
        yield term, power


def known_at(claim: Sequent) -> Context:
    """A step can be checked without the algebra of all its hypotheses, which may then be too large."""
    try:
        return claim.context
    except TooLarge:
        return claim.frame_context


class View:
    def __init__(self, claim: Sequent, substitution: Substitution, printer: StatementPrinter) -> None:
        self.claim, self.context, self.substitution, self.printer = (
            claim,
            known_at(claim),
            substitution,
            printer,
        )

    @cached_property
    def _originals(self) -> dict[Term, Term]:
        """The parts of the statement's values, as they were before any change of variable."""
        found: dict[Term, Term] = {}
        waiting = [(self.substitution.forth(value), value) for value in self.substitution.values.values()]
        while waiting:
            now, before = waiting.pop()
            if before.args and now.op == before.op and now not in found:
                found[now] = before
                waiting += zip(now.args, before.args, strict=True)
        return found

    def _back(self, term: Term) -> Term:
        return self._originals[term] if term in self._originals else self.substitution.back(term)

    def sign(self, shown: Term) -> tuple[int, ...]:
        return self.context.possible(self.substitution.forth(shown))

    def _resolved(self, term: Term) -> Term:
        """Without the branches that are not taken."""
        while taken := {
            t: t.args[1 if way else 2]
            for t in subterms(term, into=lambda t: t.op != "hold")
            if t.op == "if" and (way := self.context.decide(t.args[0])) is not None
        }:
            term = substitute(term, taken)
        return term

    def shown(self, form: Form) -> Term:
        """A normal form, factored again in the reader's variables."""
        term = self.substitution.back(self._resolved(term_of(form)))
        term = self._upright(self._pruned(self.printer.tidy(term)))
        sums = (x for x, _ in factors(term) if x.op == "add" and len(x.args) > 3 and not is_linear(x))
        return substitute(term, {x: typed for x in sums if (typed := self._as_typed(x)) is not None})

    def _pruned(self, term: Term) -> Term:
        """Without the monomials that have an empty cell in them, which going back to cells brings in."""
        if term.op not in ("add", "mul", "div", "neg") or is_linear(term):
            return term
        if term.op != "add":
            return Term(term.op, tuple(map(self._pruned, term.args)))
        kept = [
            part
            for part in term.args
            if not any(k > 0 and is_linear(x) and self.sign(x) == (0,) for x, k in factors(part))
        ]
        return signed_sum(kept) if 0 < len(kept) < len(term.args) else term

    def _upright(self, term: Term) -> Term:
        """With a minus sign in front moved into a factor that is known to be negative."""
        parts = (
            [(x, k) for x, k in factors(term) if x.op == "add" and abs(k) == 1] if term.op == "neg" else []
        )
        for factor, _ in parts:
            once = sum(factor in x.args for x in subterms(term)) == 1
            if once and factor is not term.args[0] and self.sign(factor) in ((-1,), (-1, 0)):
                return substitute(term.args[0], {factor: signed_sum(list(map(opposite, factor.args)))})
        return term

    def _as_typed(self, polynomial: Term) -> Term | None:
        """The user's own way of writing an expanded polynomial, if it is a part of the formula."""
        form, claim = self.context.form(self.substitution.forth(polynomial)), self.substitution.claim
        for call in claim.statement.calls if is_rational(polynomial) else ():
            table = Table(*call.args)
            for part in subterms(claim.formula(call)):
                is_sum = part.op == "add" and is_rational(part) and not is_linear(part)
                if is_sum and self.context.form(self.substitution.forth(table.put_in(part))) == form:
                    return written_out(part, table, self.printer.notation)
        return None

    def as_written(self, term: Term) -> Term:
        """In the reader's variables, with only its rational parts simplified."""

        def walk(t: Term) -> Term:
            if t.op == "hold" or not t.args:
                return self.substitution.back(t)
            if is_rational(t):
                return self._pruned(self.printer.tidy(self._back(t)))
            parts = tuple(x for x in map(walk, t.args) if t.op != "mul" or x is not ONE)
            if t.op == "div" and parts[0].op == "div":
                return parts[0].args[0] / (parts[0].args[1] * parts[1])
            return Term(t.op, parts)

        return walk(self._resolved(term))

    def condition(self, comparison: Term) -> Term:
        """A comparison in the reader's variables, less the factors of known strict sign."""
        if not is_rational(comparison):
            return self.printer.tidy(Term(comparison.op, tuple(map(self.as_written, comparison.args))))
        way, kept = 1, []
        for factor, k in factors(
            self.printer.tidy(difference(Term(comparison.op, tuple(map(self._back, comparison.args)))))
        ):
            if (own := self.sign(factor)) in ((1,), (-1,)):
                way *= own[0] ** abs(int(k))
            else:
                kept.append(factor if k == 1 else factor ** int(k))
        rest = Term("mul", (num(way), *kept))
        return self.printer.tidy(Term(comparison.op, (rest, ZERO)))
