"""The terms at one step of a certificate, as the reader is to see them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from ...calculation.polynomials import opposite, sign_in_cells, signed_sum
from ...kernel.normal import Form, TooLarge, is_rational, product, rational_form, root_index, term_of
from ...kernel.rules import Sequent, is_identity
from ...kernel.signs import Context, difference
from ...kernel.terms import (
    FALSE,
    ONE,
    SIGNS,
    TRUE,
    ZERO,
    Term,
    all_of,
    apply,
    conjuncts,
    constant,
    defined,
    num,
    substitute,
    subterms,
    var,
)
from ...logic.claims import frame
from ...logic.tables import IN_CELLS, P, Q, Table
from ..statements import StatementPrinter, has_branches, is_held, is_linear, written_out
from .substitution import Substitution

QUOTED = 120  # size of the longest assumption that is quoted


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


def without(term: Term, factor: Term) -> Term:
    """Less one of its `factors`, which has the power 1."""
    if term is factor:
        return ONE
    i = next(i for i, part in enumerate(term.args) if dict(factors(part)).get(factor) == 1)
    parts = (*term.args[:i], without(term.args[i], factor), *term.args[i + 1 :])
    parts = tuple(x for x in parts if x is not ONE or term.op != "mul") or (ONE,)
    return parts[0] if term.op == "mul" and len(parts) == 1 else Term(term.op, parts)


def known_at(claim: Sequent) -> Context:
    """A step can be checked without the algebra of all its hypotheses, which may then be too large."""
    try:
        return claim.context
    except TooLarge:
        return claim.frame_context


def is_seen(condition: Term, *wherever: Term) -> bool:
    """Whether it evidently holds on every real table with both classes that meets the other conditions."""
    needs, *given = (substitute(c, IN_CELLS) for c in (condition, P.M > 0, P.N > 0, *wherever))
    with suppress(TooLarge):
        return Sequent((P.m, P.n, var("fn"), var("tn")), frozenset(), (), TRUE).given(*given).entails(needs)
    return False


def is_defined(formula: Term, *wherever: Term) -> bool:
    return is_seen(defined(formula), *wherever)


class View:
    def __init__(self, claim: Sequent, substitution: Substitution, printer: StatementPrinter) -> None:
        self.claim, self.substitution, self.printer = claim, substitution, printer
        self.context = known_at(claim)

    def needed(self, suffices: Callable[[Sequent], bool]) -> list[Term]:
        """Hypotheses of which none can be left out. The longest are the first to go."""
        kept = list(self.claim.hypotheses)
        for h in sorted(kept, key=lambda h: h.order, reverse=True):
            rest = [x for x in kept if x is not h]
            with suppress(TooLarge):
                kept = rest if suffices(self.claim._replace(hypotheses=tuple(rest))) else kept
        return kept

    def quoted(self, hypotheses: list[Term]) -> list[Term]:
        """As the statement has them, or else factored in the reader's variables. Empty if any is too long."""
        substitution, printer = self.substitution, self.printer
        stated = {substitution.forth(c): c for c in conjuncts(all_of(*substitution.claim.assumptions))}

        def shown(h: Term) -> Term:
            if h in stated:
                return stated[h]
            if h.op == "==" and is_rational(h) and (bare := self.condition(h)) not in (TRUE, FALSE):
                return bare
            if h.op in SIGNS and is_rational(h):
                h = Term(h.op, (substitution.back(term_of(rational_form(difference(h)))), ZERO))
            elif not is_held(h) and h.op not in ("same", "differ"):
                return printer.tidy(substitution.back(h))
            return substitution.fact(h, printer)

        facts = (h for h in hypotheses if h.op != "same" or h.args[0] is not h.args[1])  # unlike a note
        found = [x for x in dict.fromkeys(map(shown, facts)) if x not in (TRUE, FALSE)]
        return [] if any(x.order[0] > QUOTED for x in found) else found

    def grounds(self, fact: Term) -> list[Term]:
        """The assumptions that make a fact evident, as the reader knows them."""
        found = self.quoted(self.needed(lambda less: less.entails(fact)))
        standing = (
            frame(self.substitution.claim.statement) if self.printer.statement.space.kind == "domain" else ()
        )
        # An equation that has been solved and put in is no longer a hypothesis, but is still a reason.
        solved = [
            c
            for c in self.printer.statement.hypotheses
            if found and not is_linear(Term("add", c.args)) and is_identity(self.substitution.forth(c))
        ]
        return list(dict.fromkeys([*([c for c in found if c not in standing] or found), *solved]))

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

    def as_taken(self, term: Term) -> Term:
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
        form, whole = self._kept_whole(self._without_zeros(form))
        term = self.substitution.back(self.as_taken(term_of(form)))
        empty = {
            x: ZERO for x in Q[2:] if x in term.free and self.sign(x) == (0,)
        }  # which going back brings in
        if empty and is_rational(term) and self.sign(term) != (0,):
            term = substitute(term, empty)
        return self._upright(self._pruned(self.printer.tidy(Term("mul", (term, *whole)) if whole else term)))

    def _without_zeros(self, form: Form) -> Form:
        """With 0 for each variable that can only be 0, unless that would leave nothing to see."""
        term = term_of(form)
        zeros = {
            v: ZERO for v in self.claim.nonnegative if v in term.free and self.context.possible(v) == (0,)
        }
        if not zeros or any(t.op in ("hold", "log") for t in subterms(term)):
            return form
        return less if (less := self.context.form(substitute(term, zeros))).number else form

    def _kept_whole(self, form: Form) -> tuple[Form, list[Term]]:
        """The form less the factors that read better as the formula has them, and those, held."""
        whole, powers = [], dict(form.powers)
        # sqrt(x)/x is 1/sqrt(x), which tidying sees only if x is plainly positive.
        for root in [x for x in powers if root_index(x) and powers.get(x.args[0]) == -1]:
            if (base := self.substitution.back(root.args[0])).op == "add" and not sign_in_cells(base):
                power = Fraction(powers.pop(root), root_index(root)) + powers.pop(root.args[0])
                whole.append(apply("hold", self.printer.tidy(base) ** -power) ** -1)
        form = Form(form.number, tuple(powers.items()))
        for factor, own, typed in self._sums:
            if k := dict(form.powers).get(factor):
                form = product((form, 1), (own, -k))
                whole.append(apply("hold", typed) ** k)
        return form, whole

    @cached_property
    def _sums(self) -> list[tuple[Term, Form, Term]]:
        """The sums in the formula that expand to a long factor: that factor, their form, and as typed."""
        found, claim = [], self.substitution.claim
        for call in claim.statement.calls:
            table = Table(*call.args)
            for part in subterms(claim.formula(call), into=lambda t: t.op != "if"):
                if part.op != "add" or has_branches(part):
                    continue
                form = self.context.form(self.substitution.forth(table.put_in(part)))
                long = [
                    (x, k)
                    for x, k in form.powers
                    if k > 0 and len(x.args) > 3 - is_linear(part) and not is_linear(x)
                ]
                is_nonzero = all(
                    0 not in self.context.possible(x) for x, k in form.powers if (x, k) not in long
                )
                is_cleared = any(t.op == "div" and t.args[1].free for t in subterms(part))  # and then simpler
                if (
                    [k for _, k in long] == [1]
                    and is_nonzero
                    and not is_cleared
                    and (is_rational(part) or part is not claim.formula(call))
                ):
                    found.append((long[0][0], form, written_out(part, table, self.printer.notation)))
        return found

    def is_mixed(self, total: Term) -> bool:
        """Whether a sum may have terms of both signs."""
        return {-1, 1} <= {sign for part in total.args for sign in self.context.possible(part)}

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

        written, kinds = walk(self.as_taken(term)), {t.op for t in subterms(term)}
        if "log" in kinds and kinds.isdisjoint(("hold", "min", "max", "abs")):  # which may have been expanded
            gathered = self.printer.tidy(written)
            return gathered if gathered.order[0] < 0.7 * written.order[0] else written
        return written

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
