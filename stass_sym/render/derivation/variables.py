"""Polynomials rewritten in non-negative quantities, so that their coefficients show their signs."""

from __future__ import annotations

from itertools import count
from typing import Any

from ...calculation.polynomials import place
from ...calculation.simplify import simplified
from ...engine.tactics.polynomials import Polynomial
from ...kernel.normal import (
    Form,
    generators,
    is_arithmetic,
    is_rational,
    rational_form,
    term_of,
)
from ...kernel.rules import Sequent, is_identity
from ...kernel.terms import (
    ZERO,
    Term,
    apply,
    equal,
    substitute,
    subterms,
    var,
)
from ...logic.tables import IN_CELLS, D, P, Q
from ..document import Role
from ..statements import StatementPrinter, is_linear
from .sentences import LONGEST, RELATIONS
from .substitution import Substitution
from .view import View, factors

OF_CELLS = {var(name): P.cells[name] for name in ("fn", "tn")}
DIVISIONS = 6  # rounds of dividing out the negative terms


def _negative_part(value: Any) -> Any:
    return value.context().from_dict({powers: -c for powers, c in value.terms() if c < 0})


class NewVariables(View):
    def __init__(self, claim: Sequent, substitution: Substitution, printer: StatementPrinter) -> None:
        super().__init__(claim, substitution, printer)
        self.letters: dict[Term, Term] = {}  # the new variables that have been introduced, as printed

    def _introduced(self, *terms: Term) -> list[Role]:
        """Definitions of the new variables in the terms, if the reader has not met them."""
        definitions = []
        used = self.printer.taken | {v.value for v in self.letters.values()}
        letters = (f"{x}{i or ''}" for i in count() for x in "uvw" if f"{x}{i or ''}" not in used)
        for v in self.substitution.new_variables(*terms):
            if v not in self.letters:
                meaning = self.substitution.behind[v]
                is_cell, plain = OF_CELLS.get(v) is meaning, self.printer.tidy(meaning)
                has_name = is_cell or plain.op == "var" or " " not in self.printer.math(plain).spelt("text")
                has_name = has_name and (is_cell or is_linear(plain) and plain.op != "neg")
                has_name |= any(is_identity(equal(plain, x)) for x in (D, Q.put_in(D)))
                self.letters[v] = v if is_cell else apply("hold", plain) if has_name else var(next(letters))
                if not has_name or (is_cell and self.printer.notation == "naish"):
                    bound = Term(RELATIONS.get(self.context.possible(v), ">="), (plain, ZERO))
                    words = self.printer.math(self.letters[v], " = ", bound)
                    definitions.append(Role("define", equal(self.letters[v], plain), words))
        return definitions

    def _in_new_variables(self, shown: Term) -> Form | None:
        """The term in non-negative variables, if its coefficients then show its sign."""
        form = self.context.form(self.substitution.forth(shown))
        mixed = any(factor.op == "add" and k % 2 and self.is_mixed(factor) for factor, k in form.powers)
        term = term_of(form)
        return None if mixed or not self.substitution.new_variables(term) or term.order[0] > LONGEST else form

    def _lettered(self, term: Term) -> Term:
        """With the reader's letters, and each monomial's in the usual order."""

        def walk(t: Term) -> Term:
            if t.op == "hold" or not t.args:
                return self.letters.get(t, self.substitution.back(t))
            args = list(map(walk, t.args))
            if t.op == "mul":
                args.sort(key=lambda x: place(x.args[0] if x.op == "pow" else x))
            return Term(t.op, tuple(args))

        return walk(self._collected(term))

    def _collected(self, term: Term) -> Term:
        """A polynomial gathered by powers of the new variables, with each coefficient factored."""
        if term.op != "add" or not is_rational(term):
            return Term(term.op, tuple(map(self._collected, term.args))) if term.op == "mul" else term
        new = {v for v, letter in self.letters.items() if letter.op == "var" and v not in OF_CELLS}
        groups: dict[frozenset, list[Term]] = {}
        for part in term.args:
            groups.setdefault(frozenset(x for x in factors(part) if x[0] in new), []).append(part)
        parts = [term_of(rational_form(Term("add", tuple(own)))) for own in groups.values()]
        gathered = Term(
            "add", tuple(x for part in parts for x in (part.args if part.op == "add" else [part]))
        )
        is_plain = not any(x.op == "add" and self.is_mixed(x) for x in subterms(gathered))
        return gathered if is_plain and len(parts) > 1 else term

    def _by_multiple(self, shown: Term) -> Term | None:
        """A polynomial as a multiple of one that is assumed positive, plus terms that plainly are."""
        way = -1 if -1 in self.sign(shown) else 1
        new = self.substitution.new_variables(self.substitution.forth(shown))
        for given in (self.printer.tidy(self.substitution.behind[v]) for v in new):
            terms = [substitute(x, IN_CELLS) for x in (way * shown, given)]
            if is_linear(given) or not all(map(self._is_polynomial, terms)):
                continue
            poly = Polynomial(*terms)
            rest, divisor = poly.value, poly.ring.expand(terms[1])
            times = 0 * divisor
            for _ in range(DIVISIONS * (len(_negative_part(divisor)) == 1)):
                more = _negative_part(rest) // _negative_part(divisor)
                rest, times = rest - more * divisor, times + more
            if times and not _negative_part(rest):
                a, b = (
                    simplified(substitute(x, OF_CELLS)) for x in (poly.term(times), way * poly.term(rest))
                )
                given = self.printer.tidy(way * given)
                return apply("hold", a) * given + b
        return None

    def _is_polynomial(self, term: Term) -> bool:
        """With whole coefficients, in quantities that are not negative."""
        parts = list(subterms(term, into=is_arithmetic))
        is_whole = all(isinstance(x.value, int) for x in parts if x.op == "num")
        is_whole &= all(x.args[1].value >= 0 for x in parts if x.op == "pow" and is_arithmetic(x))
        return is_whole and all(-1 not in self.sign(substitute(g, OF_CELLS)) for g in generators(term))
