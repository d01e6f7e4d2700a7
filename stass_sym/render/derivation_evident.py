"""Why an `evident` step holds, for each kind of goal."""

from __future__ import annotations

from fractions import Fraction
from math import lcm

from ..calculation.simplify import simplified
from ..kernel.normal import Form, is_rational, product, term_of
from ..kernel.signs import difference
from ..kernel.terms import (
    ONE,
    SIGNS,
    TRUE,
    ZERO,
    Term,
    conjuncts,
    constant,
    equal,
    substitute,
    subterms,
    unequal,
)
from ..logic.statements import called, has_calls
from ..logic.tables import P, Table, operands
from .derivation_signs import LARGEST, LONGEST, Signs, equation
from .derivation_view import factors
from .document import Block, Inline, Paragraph, Role, listed
from .statements import has_branches, is_held, written_out


class Leaf(Signs):
    def goal(self, label: Term, lead: Inline) -> list[Block]:
        """`label` is the goal as the reader knows it."""
        goal = self.claim.goal
        if goal.op != "same" and not is_rational(goal) and set(conjuncts(goal)) <= set(self.claim.hypotheses):
            return [Paragraph([lead, " ", self.printer.condition(label), "."])]
        if goal.op == "==":
            return self._identity(label, lead)
        if goal.op == "same":
            return self._agreement(label, lead)
        if goal.op in SIGNS:
            if not has_calls(label) and self._is_given(difference(goal)):
                return [Paragraph([lead, " ", self.printer.condition(label), "."])]
            closing = [Paragraph(["So ", self.printer.condition(label), "."])]
            held = self._has_held(self.context.form(difference(goal)))
            return self.signed(lead, difference(label), difference(goal)) + closing * held
        pairs = zip(goal.args, label.args, strict=False)
        parts = [pair for pair in pairs if goal.op != "differ" and self.context.holds(pair[0])]
        if goal.op == "and":
            parts = [
                (part, name) for part, name in parts if has_calls(name) or self.printer.tidy(name) is not TRUE
            ]
        else:
            del parts[1:]
        blocks = [
            block
            for i, (part, name) in enumerate(parts)
            for block in Leaf(self.claim.show(part), self.substitution, self.printer).goal(
                name, "Also," if i else lead
            )
        ]
        return blocks or [
            Paragraph([lead, " ", self.printer.condition(label), ", whichever cells are zero."])
        ]

    def _identity(self, label: Term, lead: Inline) -> list[Block]:
        (left, right), (a, b) = label.args, self.claim.goal.args
        form = self.context.form(b)
        if form != self.context.form(a):
            if self.context.form(a - b).number:
                return self.signed(lead, difference(label), a - b)
            return equation(lead, self._chain(left, right), "as their difference reduces to 0")
        if term_of(form).order[0] > LARGEST or (common := self.shown(form)).order[0] > LONGEST:
            return equation(lead, self._chain(left, right), "as the two sides expand to the same expression")
        own = self.substitution.forth(right if right.args == P else left)
        if has_branches(b) and is_rational(branch := self.as_taken(own)):
            common = simplified(self.substitution.back(branch), self.printer.notation, factored=False)
        images = {
            call: written_out(formula, Table(*call.args), self.printer.notation)
            for call in self.printer.statement.calls
            if not has_branches(formula := self.substitution.claim.formula(call)) and formula.order[0] < 150
        }
        if called(left) and left.args == P and has_calls(right):
            left, right = right, left  # from the image to the measure itself
        links = [substitute(left, images), common]
        if any(t.op in ("min", "max", "log", "xlogy") for t in subterms(b)):  # whose normal forms run long
            written = [self.as_written(self.substitution.forth(side)) for side in (left, right)]
            is_better = written[0] is written[1] or written[1].order[0] < common.order[0]
            links = written if is_better else links
        return equation(lead, self._chain(left, *links, right))

    def _agreement(self, label: Term, lead: Inline) -> list[Block]:
        """Two terms have one sign: one is a positive multiple of the other, or each has a known sign."""
        sides = list(zip(label.args, self.claim.goal.args, strict=True))
        if label.args[0].op == "add" and self._has_held(self.context.form(sides[0][1])):
            sides.reverse()  # the transformed measure, in terms of the measure
        (left, x), (right, y) = sides
        first, second = self.context.form(x), self.context.form(y)
        if not first.number and not second.number:
            return equation(lead, self._chain(left, right, ZERO))
        if is_held(self.claim.goal) and (signs := self.context.possible(x)) in ((1,), (-1,)):
            both = (self.printer.math(side > 0 if signs == (1,) else side < 0) for side in label.args)
            return [Paragraph([lead, " ", listed(both), "."])]
        ratio = product((first, 1), (second, -1))
        if second.number and self._is_positive(ratio) and term_of(ratio).order[0] <= LONGEST:
            scale, held = self.shown(ratio), self._has_held(first)
            if scale is ONE:
                return equation(lead, self._chain(left, *([] if held else [self.shown(first)]), right))
            if held or len(self.context.possible(x)) > 1 or self._is_plain(scale):
                words: Inline = "where the first factor is positive" if scale.free else ""
                if scale.op in ("add", "mul") or not scale.args:
                    words = ["where ", self.printer.math(scale > 0)] if scale.free else ""
                return equation(lead, self._chain(left, scale * right), words) + self.reasons(scale)
        if is_held(self.claim.goal):
            return [Paragraph([lead, " ", self.printer.condition(label), "."])]
        if blocks := self.by_powers(label, lead):
            return blocks
        blocks = self.signed(lead, left, x) + self.signed("Also,", right, y)
        if len(self.context.possible(x)) == 1:
            return blocks
        return [*blocks, Paragraph("Factor by factor, the two have the same sign, whichever cells are zero.")]

    def by_powers(self, label: Term, lead: Inline) -> list[Block]:
        """Two terms have one sign, if one has a factor a - b and a^q - b^q is a multiple of the other."""
        if self.claim.goal.op != "same" or label.op != "same" or is_held(self.claim.goal):
            return []
        x, y = map(self.context.form, self.claim.goal.args)
        shown = self.shown(x) if x.number and y.number and term_of(x).order[0] <= LONGEST else ZERO
        for gap, k in factors(shown):
            q = lcm(*(Fraction(constant(t.args[1]) or 1).denominator for t in subterms(gap) if t.op == "pow"))
            if k != 1 or q == 1 or (pair := operands(gap)) is None or any(-1 in self.sign(z) for z in pair):
                continue
            a, b = (self.substitution.forth(z) for z in pair)
            scale = product((self.context.form(a**q - b**q), 1), (y, -1))
            unless = [] if self._is_positive(scale) else [unequal(self.claim.goal.args[1], 0)]
            there = Leaf(self.claim.given(*unless), self.substitution, self.printer)
            has_poles = any(k < 0 and 0 in self.context.possible(factor) for factor, k in scale.powers)
            is_positive = there.context.faces and there._is_positive(scale) and not has_poles
            if is_positive and self.sign(substitute(shown, {gap: ONE})) == (1,):
                factor, other = self.shown(scale), label.args[1]
                result = other if factor is ONE else factor * other
                how = "squaring both terms" if q == 2 else f"taking the power {q} of both terms"
                words = f"On {how} of the difference, this has the sign of"
                lead_in = Role("assert", equal(pair[0] ** q - pair[1] ** q, result), words)
                after: Inline = [
                    "a positive multiple of ",
                    self.printer.math(other),
                    " unless that is 0" * len(unless),
                ]
                self.explained.add(gap)
                told = equation(lead, self._chain(label.args[0], shown)) + self.reasons(shown)
                told += equation(lead_in, self.printer.math(result), "" if factor is ONE else after)
                return told + self.reasons(factor)
        return []

    def _is_positive(self, form: Form) -> bool:
        is_defined = all(0 not in self.context.possible(factor) for factor, _ in form.powers)
        return is_defined and self.context.possible(term_of(form)) == (1,)
