"""Why a term has its sign: the factored form, and the reason for the sign of each factor.

Every sign that is stated here is asked of the kernel's context at that step, and every equation is one
between a term and its normal form there.
"""

from __future__ import annotations

from functools import cached_property

from ...calculation.polynomials import opposite, sign_in_cells
from ...kernel.normal import (
    Form,
    atom,
    is_rational,
    product,
    term_of,
)
from ...kernel.rules import Sequent
from ...kernel.signs import difference, same_sign_as
from ...kernel.terms import (
    ONE,
    SIGNS,
    ZERO,
    Term,
    all_of,
    constant,
    substitute,
    subterms,
    unequal,
)
from ...logic.statements import has_calls
from ...logic.tables import P, operands
from ..document import Block, Inline, Math, Paragraph, Role, chain, listed
from ..statements import StatementPrinter, has_branches, is_held, is_linear
from .sentences import INLINE, LARGEST, LONGEST, RELATIONS, WORDS, equation, in_symbols, one_sign, opposed
from .substitution import Substitution
from .variables import OF_CELLS, NewVariables
from .view import factors, without

MAX_DEPTH = 6


class Signs(NewVariables):
    def __init__(self, claim: Sequent, substitution: Substitution, printer: StatementPrinter) -> None:
        super().__init__(claim, substitution, printer)
        self.explained: set[Term] = set()
        self.latest: Term | None = None  # the formula just displayed, which "this" can stand for

    def _chain(self, *links: Term | Math) -> Math:
        return chain(*map(self.printer.math, links))

    def _has_held(self, form: Form) -> bool:
        return is_held(term_of(form))

    def signed(self, lead: Inline, name: Term | Math, term: Term, depth: int = 0) -> list[Block]:
        """The sign of a term, which the reader knows by `name`."""
        form, signs = self.context.form(term), self.context.possible(term)
        if not form.number:
            return equation(lead, self._chain(name, ZERO))
        if term_of(form).order[0] > LARGEST:
            return [Paragraph([lead, " ", self._too_long(self.printer.math(name), form, signs)])]
        if self._has_held(form) and isinstance(name, Term):
            return self._by_writing(lead, name, term, depth) or self._by_parts(lead, name, term, depth)
        if isinstance(name, Term) and not is_rational(term) and self._sides_settle(term, signs):
            return self._by_sides(lead, name, term, depth)
        if (shown := self.shown(form)).order[0] > LONGEST:
            return [Paragraph([lead, " ", self._too_long(self.printer.math(name), form, signs)])]
        verdict = self._verdict(shown, signs)
        if verdict is None and isinstance(name, Term) and self._sides_settle(term, signs):
            return self._by_sides(lead, name, term, depth)
        if verdict is None and not is_rational(term):
            whole = self.as_written(term)
            if whole.order[0] < LONGEST and (better := self._verdict(whole, signs)):
                shown, verdict = whole, better
        logs = [x for x in subterms(shown) if x.op == "log" and x.free] if signs == (0,) else []
        if len(logs) > 1 and all(self.sign(x) == (0,) for x in logs):
            verdict = "which is zero, as the argument of each logarithm is 1"
            return equation(lead, self._chain(name, shown), verdict)
        if verdict is None and signs in RELATIONS:
            grounds = listed(map(self.printer.condition, self.grounds(Term(RELATIONS[signs], (term, ZERO)))))
            verdict = (
                [f"which is {WORDS[signs]}, since ", grounds]
                if any(grounds)
                else f"which the assumptions make {WORDS[signs]}"
            )
        if not shown.free and signs in RELATIONS and shown is not ZERO:
            verdict = f"which is {WORDS[signs]}"
        formula, self.latest = self._chain(name, shown), shown
        last = () if depth else signs  # a reason ends in words, as it follows "has the sign of"
        cells = self._filled(shown) if signs in ((1,), (-1,)) else []
        if verdict and (told := self._expanded(lead, name, shown, verdict, last)):
            return told + cells + self.reasons(shown, depth)
        if len(formula.parts) == 1 and not depth and signs in RELATIONS:
            if not shown.free or lead == "Also," and is_rational(term) and self._is_given(term):
                return []
            formula, verdict = self._signed_as(shown, signs), ""
        return equation(lead, *in_symbols(formula, verdict or "", last)) + cells + self.reasons(shown, depth)

    def _filled(self, shown: Term) -> list[Block]:
        """Why the cells that multiply the term are positive, where that takes a condition such as D > 0."""
        given = self.substitution.claim.given
        if given.op not in SIGNS or is_linear(difference(given)):
            return []
        cells = [x for x, k in factors(shown) if k > 0 and x in P.cells.values() and self.sign(x) == (1,)]
        facts = all_of(*(x > 0 for x in cells))
        grounds = self.grounds(self.substitution.forth(facts)) if cells else []
        if facts in grounds or not any(c.op in SIGNS and not is_linear(difference(c)) for c in grounds):
            return []
        why = listed(map(self.printer.condition, grounds))
        return [Paragraph(["Here ", self.printer.condition(facts), ", since ", why, "."])]

    def _expanded(
        self, lead: Inline, name: Term | Math, shown: Term, verdict: Inline, signs: tuple[int, ...]
    ) -> list[Block]:
        """With each polynomial that hides its sign given straight away in variables that show it."""
        plain, multiples, way = {}, {}, 1
        for x, k in factors(shown):
            is_polynomial = x.op == "add" and is_rational(x) and not is_linear(x)
            if is_polynomial and not self._is_plain(x) and not self._is_given(self.substitution.forth(x)):
                if (writing := self._by_multiple(x)) is not None and writing.order[0] <= INLINE / 2:
                    multiples[x] = writing
                elif (form := self._in_new_variables(x)) is not None and all(e > 0 for _, e in form.powers):
                    plain[x] = term_of(Form(max(form.number, -form.number), form.powers))
                    way *= -1 if form.number < 0 and k % 2 else 1
        if not plain and not multiples:
            return []
        letters = self._introduced(*plain.values())
        self.explained.update(plain, multiples)
        named = {x.term.args[1]: x.term.args[0] for x in letters}
        own = {x: named[x] for x, _ in factors(shown) if x in named and named[x] not in OF_CELLS}
        shown = substitute(shown, own | multiples | {x: self._lettered(term) for x, term in plain.items()})
        lead = [lead, *(Role(x.role, x.term) for x in letters)]
        formula, verdict = in_symbols(
            self._chain(name, shown if way > 0 else opposite(shown)), verdict, signs
        )
        where: Inline = [verdict, "; here " if verdict else "with ", listed(letters)]
        return equation(lead, formula, where if letters else verdict)

    def _sides_settle(self, difference: Term, signs: tuple[int, ...]) -> bool:
        """Whether it is a - b with 0 between the two, which is all that its sign needs."""
        if operands(difference) is None or signs == (0,):
            return False
        a, b = map(self.context.possible, difference.args)
        totals = {x + y for x in a for y in b}
        return not {-1, 1} <= {*a, *b} and {(x > 0) - (x < 0) for x in totals} <= set(signs)

    def _by_sides(self, lead: Inline, name: Term, difference: Term, depth: int) -> list[Block]:
        names, sides = operands(name), operands(difference)
        if names is None or sides is None or not has_calls(name):
            return self._by_parts(lead, name, difference, depth)
        blocks: list[Block] = []
        for label, side in zip(names, sides, strict=True):
            shown, signs = self.as_written(side), self.context.possible(side)
            last = shown if shown is ZERO else Term(RELATIONS[signs], (shown, ZERO))
            formula = self._chain(label, last) if label is not shown else self.printer.math(last)
            if label.free:
                blocks += equation("Also," if blocks else lead, formula) + self.reasons(shown, depth + 1)
        return blocks

    def _too_long(self, name: Math, form: Form, signs: tuple[int, ...]) -> Inline:
        terms = max(len(factor.args) for factor, _ in form.powers)
        return [
            name,
            f" has factors of up to {terms} terms, too long to print. The kernel checks the sign of each",
            f", and finds the whole {WORDS[signs]}." if signs in WORDS else ".",
        ]

    def _verdict(self, shown: Term, signs: tuple[int, ...]) -> Inline | None:
        """How the signs of the factors give that of the whole, if they do."""
        if signs not in WORDS:
            return None
        known, total = {}, {1}
        for factor, k in factors(shown):
            own = self.sign(factor)
            total = {a * (b if k % 2 else b * b) for a in total for b in own}
            known[factor if k % 2 or own in ((1,), (0,)) else factor**2] = (
                own if k % 2 else tuple({b * b for b in own})
            )
        if not total <= set(signs):
            return None
        varying = {factor: own for factor, own in known.items() if factor.free}
        which, branches = f"which is {WORDS[signs]}", " in each branch" * has_branches(shown)
        if len(varying) < 2 or (
            signs != (0,) and signs[0] < 0 and all(-1 not in x for x in varying.values())
        ):
            return which + branches
        # A sign that a later sentence is to show is not offered as a reason.
        if not all(self._is_plain(x) or self._is_given(self.substitution.forth(x)) for x in varying):
            return which + branches
        if all(own == (1,) for own in known.values()) and all(map(self._is_plain, varying)):
            return f"and every factor is positive{branches}"
        if signs != (0,) and all(-1 not in own for own in known.values()):
            return (
                f"and no factor is negative{branches.replace('each', 'any')}"
                if 0 in signs and all(map(self._is_plain, varying))
                else which + branches
            )
        odd = [
            self.printer.math(Term(RELATIONS[own], (factor, ZERO)))
            for factor, own in varying.items()
            if own in RELATIONS and (own == (0,) if signs == (0,) else own != (1,))
        ]
        if not odd or sum(len(x.spelt("text")) for x in odd) > INLINE / 2:
            return which
        rest = [own for own in known.values() if own == (1,)]
        others = " and the other factors are positive" * (
            len(odd) + len(rest) == len(known) > len(odd) and signs != (0,)
        )
        return [f"{which}, as ", listed(odd), others]

    def _is_plain(self, shown: Term) -> bool:
        """Whether anyone can see that its sign never changes."""
        if not shown.free or shown.op in ("abs", "exp"):
            return True
        if shown.op == "var":
            return len(self.sign(shown)) < 3
        if shown.op == "pow" and (k := constant(shown.args[1])) is not None:
            return k % 2 != 1 or self._is_plain(shown.args[0])
        if is_linear(shown) and sign_in_cells(shown):
            return True
        if shown.op == "add":
            ways = {sign for part in shown.args for sign in self.sign(part)}
            return not {-1, 1} <= ways and all(map(self._is_plain, shown.args))
        return shown.op in ("mul", "div", "neg") and all(map(self._is_plain, shown.args))

    def _core(self, form: Form) -> frozenset[Term]:
        """Its factors, but for denominators and single cells."""
        new = self.substitution.behind.keys() - OF_CELLS.keys()
        return frozenset(f for f, k in form.powers if k > 0 and (f.op != "var" or f in new))

    @cached_property
    def _known(self) -> set[frozenset[Term]]:
        terms = [difference(h) for h in self.claim.hypotheses if h.op in SIGNS and h.op != "!="]
        terms += [x for h in self.claim.hypotheses if h.op == "same" and len(set(h.args)) > 1 for x in h.args]
        return {self._core(self.context.form(term)) for term in terms} - {frozenset()}

    def _is_given(self, term: Term) -> bool:
        """Whether an assumption or a lemma speaks of this very quantity."""
        return self._core(self.context.form(term)) in self._known

    def reasons(self, shown: Term, depth: int = 0) -> list[Block]:
        """Sentences for the parts of a displayed term whose signs cannot be seen."""
        if depth > MAX_DEPTH or shown in self.explained or self._is_plain(shown):
            return []
        self.explained.add(shown)
        term = self.substitution.forth(shown)
        if shown.op in ("mul", "div", "neg", "pow", "if"):
            parts = shown.args[:1] if shown.op == "pow" else shown.args[shown.op == "if" :]
            return [block for part in parts for block in self.reasons(part, depth)]
        if len(self.context.possible(term)) == 3:
            return []
        if self._is_given(term):
            return [] if is_rational(term) else self._by_lemma(shown, term)
        if (simpler := same_sign_as(shown)) is not None:
            return self._through("Here", shown, self.substitution.forth(simpler), 1, depth)
        alike = not {-1, 1} <= {sign for part in shown.args for sign in self.sign(part)}
        if shown.op in ("add", "min", "max") and alike and not is_rational(shown):
            return [block for part in shown.args for block in self.reasons(part, depth)]
        return (
            self._by_assumption(shown)
            or self._by_coefficients(shown)
            or self._by_writing("Here", shown, term, depth)
        )

    def _by_assumption(self, shown: Term) -> list[Block]:
        if (writing := self._by_multiple(shown)) is None:
            return []
        return equation("Here", self._chain(shown, writing), one_sign(self.sign(shown), self.sign(shown)))

    def _by_lemma(self, shown: Term, term: Term) -> list[Block]:
        """The term as a multiple of one whose sign has been shown, or assumed, in another shape."""
        form = self.context.form(term)
        for fact in reversed([h for h in self.claim.hypotheses if h.op in SIGNS and h.op != "!="]):
            known = self.context.form(difference(fact))
            ratio = product((form, 1), (known, -1))
            if self._core(known) == self._core(form) and self.context.possible(term_of(ratio)) in (
                (1,),
                (-1,),
            ):
                scale, written = self.shown(ratio), self.as_written(difference(fact))
                formula = self._chain(shown, written if scale is ONE else scale * written)
                sign = self._signed_as(written, SIGNS[fact.op])
                return (
                    equation("Here", formula, ["and ", sign, " as above"]) if len(formula.parts) > 1 else []
                )
        return []

    def _through(self, lead: Inline, name: Term, simpler: Term, way: int, depth: int) -> list[Block]:
        """The term has the sign of a simpler one, or the opposite if `way` is negative."""
        if name.op == "log" and way > 0:
            x = name.args[0]
            less = x.args[0] - x.args[1] if x.op == "div" and self.sign(x.args[1]) == (1,) else x - 1
            logs = sum(x.op == "log" and bool(x.free) for x in subterms(*self.explained))
            which: Inline = "Indeed, the logarithm" if logs < 2 else ["Here ", self.printer.math(name)]
            return self.signed([which, " has the sign of"], less, self.substitution.forth(less), depth + 1)
        simpler = simpler if way > 0 else -simpler
        words: Inline = [
            lead,
            " ",
            "this" if name is self.latest else self.printer.math(name),
            " has the sign of",
        ]
        if term_of(form := self.context.form(simpler)).order[0] > LONGEST:
            return self.signed(
                [words, " an algebraic expression:"], self._called("E", simpler), simpler, depth + 1
            )
        return self.signed(words, self.shown(form), simpler, depth + 1)

    def _called(self, letter: str, term: Term) -> Math:
        meaning = self.substitution.back(term)
        return Math(meaning, names={meaning: Math(letter)})

    def _by_coefficients(self, shown: Term) -> list[Block]:
        if (form := self._in_new_variables(shown)) is None:
            return []
        letters = self._introduced(term := term_of(form))
        if len((formula := self._chain(shown, self._lettered(term))).parts) < 2:
            return []
        return equation(["Indeed, with ", listed(letters), ","] if letters else "Indeed,", formula)

    def _by_writing(self, lead: Inline, name: Term, term: Term, depth: int) -> list[Block]:
        """By a way of writing the term that the certificate notes."""
        form = self.context.form(term)
        for note in reversed(self.claim.hypotheses):
            if note.op != "same" or note.args[0] is not note.args[1]:
                continue
            writing = note.args[0]
            ratio = product((form, 1), (self.context.form(writing), -1))
            ways = self.context.possible(term_of(ratio))
            if ways not in ((1,), (-1,)) or self._core(form).isdisjoint(
                self._core(self.context.form(writing))
            ):
                continue
            if any(f.op == "add" and self.is_mixed(f) for f, _ in ratio.powers):
                continue
            if poles := [f for f, _ in ratio.powers if 0 in self.context.possible(f)]:
                nonzero = all_of(*(unequal(self.shown(atom(f)), 0) for f in poles))
                lead = ["Where ", self.printer.condition(nonzero, "assume"), ","]
            if (simpler := same_sign_as(writing)) is not None:
                how = "On comparing powers," if writing.args[0].op == "pow" and lead == "Here" else lead
                return self._through(how, name, simpler, ways[0], depth)
            if writing.op == "neg":
                writing, ratio = writing.args[0], Form(-ratio.number, ratio.powers)
            if writing.order[0] > LONGEST:
                words = f" is a sum of {len(writing.args)} terms of one sign, which the certificate lists."
                return [Paragraph([lead, " ", self.printer.math(name), words])]
            return self._by_parts(lead, name, writing, depth, self.shown(ratio))
        return []

    def _signed_as(self, shown: Term, signs: tuple[int, ...]) -> Math:
        if shown.op == "neg":
            return self._signed_as(shown.args[0], tuple(-s for s in reversed(signs)))
        return self.printer.math(Term(RELATIONS[signs], (shown, ZERO)))

    def _by_parts(self, lead: Inline, name: Term, term: Term, depth: int, scale: Term = ONE) -> list[Block]:
        """The term, which is `name` over `scale`, as a sum whose parts have known signs."""
        parts = [x for x in term.args if self.context.form(x).number] if term.op == "add" else [term]
        shown = [self.as_written(part) for part in parts]
        for x in (x for x, k in factors(scale) if k == -1 and self.sign(x) == (1,)):
            if all(dict(factors(part)).get(x) == 1 for part in shown):
                scale, shown = self.printer.tidy(scale * x), [without(part, x) for part in shown]
        total = Term("add", tuple(shown)) if len(shown) > 1 else shown[0]
        brackets = {
            x: Math("(", self.printer.math(x), ")") for x in shown if x.op == "add" and len(shown) > 1
        }
        right = Math(
            total if scale is ONE else scale * total,
            notation=self.printer.notation,
            names=self.printer.names | brackets,
        )
        formula = chain(self.printer.math(name), right)
        signs = [self.context.possible(part) for part in parts]
        seen, whole = {s for own in signs for s in own}, self.context.possible(term)
        why = opposed(term, whole) if {-1, 1} <= seen else one_sign(seen, whole)
        if all(map(self._is_plain, shown)) and all(x.op != "add" for x in shown):
            return equation(
                lead,
                formula,
                why
                if shown[1:]
                else f"which is {WORDS[self.sign(total)]}"
                if self.sign(total) in WORDS and scale is ONE
                else "",
            )
        facts = [
            self._signed_as(x, own)
            for x, own in zip(shown, signs, strict=True)
            if x.free and own in RELATIONS
        ]
        if any(own not in RELATIONS for own in signs):
            word = WORDS.get(sign := self.sign(name))
            if len(formula.parts) == 1 and sign in RELATIONS:
                formula, word = self._signed_as(name, sign), None
            blocks = equation(lead, formula, f"which is {word}, whichever cells are zero" if word else "")
        elif len(formula.parts) == 1:
            blocks = [Paragraph([lead, " ", listed(facts), "."])]
        elif len(facts) > 3 or not facts or sum(len(x.spelt("text")) for x in facts) > INLINE:
            each = all_of(*(Term(RELATIONS[own], (x, ZERO)) for x, own in zip(shown, signs, strict=True)))
            words: Inline = ["the terms are, in turn, ", listed(WORDS[own] for own in signs)]
            words = [f"each term is {WORDS[signs[0]]}"] if len(set(signs)) == 1 else words
            where = "in which " if scale is ONE else "in which, inside the outer brackets, "
            verdict: Inline = Role("assert", each, where, words)
            verdict = why if len(set(signs)) > 1 and signs[3:] else verdict
            blocks = equation(lead, formula, verdict)
        else:
            blocks = equation(lead, formula, ["where ", listed(facts)])
        return blocks + [block for x in shown for block in self.reasons(x, depth + 1)]
