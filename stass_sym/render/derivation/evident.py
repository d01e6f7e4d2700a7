"""Why an `evident` step holds, for each kind of goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import lcm

from ...calculation.simplify import simplified
from ...kernel.normal import Form, is_rational, product, term_of
from ...kernel.signs import difference
from ...kernel.terms import (
    ONE,
    SIGNS,
    TRUE,
    ZERO,
    Term,
    all_of,
    apply,
    conjuncts,
    constant,
    equal,
    substitute,
    subterms,
    unequal,
)
from ...logic.statements import called, has_calls
from ...logic.tables import P, Table, operands
from ..document import Block, Inline, Paragraph, Role, listed
from ..statements import has_branches, is_held, written_out
from .sentences import LARGEST, LONGEST, equation
from .signs import Signs
from .view import factors


def _unordered(term: Term) -> object:
    """Equal for terms that differ only in the order of sums, products, minima and maxima."""
    parts = list(map(_unordered, term.args))
    if term.op in ("add", "mul", "min", "max"):
        return term.op, frozenset(Counter(parts).items())
    return (term.op, *parts) if parts else term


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
            if lead == "Then" and called(left) and has_calls(right):
                both = all_of(equal(left, common), equal(right, common))
                return equation([Role("assert", both), "Both sides equal"], self.printer.math(common))
        images = {
            call: written_out(formula, Table(*call.args), self.printer.notation)
            for call in self.printer.statement.calls
            if not has_branches(formula := self.substitution.claim.formula(call)) and formula.order[0] < 150
        }
        if called(left) and left.args == P and has_calls(right):
            left, right = right, left  # from the image to the measure itself
        links = [substitute(left, images), common]
        if (
            label is self.printer.statement.conclusion
            and {left, right} <= images.keys()
            and _unordered(images[left]) == _unordered(images[right])
        ):
            how = "leaves" if images[left] is images[right] else "only reorders terms or factors in"
            words = f"The substitution {how} the formula{' as it is' * (how == 'leaves')}."
            return [Paragraph(Role("assert", label, words))]
        if right in images and images[right].order[0] <= common.order[0]:
            links[1] = images[right]
        if not (called(right) and right.args == P) and has_calls(right) and links[0] is not left:
            links = links[: 1 + (common.order[0] < links[0].order[0])]
        if any(t.op in ("min", "max", "log", "xlogy") for t in subterms(b)):  # whose normal forms run long
            written = [self.as_written(self.substitution.forth(side)) for side in (left, right)]
            is_better = written[0] is written[1] or written[1].order[0] < common.order[0]
            links = written if is_better else links
        return equation(lead, self._chain(left, *links, right), self._cancelling(*links[:2]))

    def _cancelling(self, before: Term, after: Term = ZERO) -> Inline:
        """Why a scale leaves a sum of logarithms."""
        inside = [x.args[-1] for x in subterms(before) if x.op == "xlogy"]
        scales = [v for v in self.printer.statement.space.scales if v not in after.free]
        logs = [
            self.printer.math(apply("log", v)) for v in scales if any(v in dict(factors(x)) for x in inside)
        ]
        return ["as the terms in ", listed(logs), " cancel"] if logs else ""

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
                words: Inline = (
                    Role("assert", scale > 0, "where the first factor is positive") if scale.free else ""
                )
                if scale.op in ("add", "mul") or not scale.args:
                    words = ["where ", self.printer.math(scale > 0)] if scale.free else ""
                if scale.op == "div" and scale.args[0] is ONE and not has_calls(right):
                    words = (
                        Role("assert", scale > 0, "where the denominator is positive") if scale.free else ""
                    )
                    return equation(lead, self._chain(left, right / scale.args[1]), words) + self.reasons(
                        scale
                    )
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
        (left, other), printer = label.args, self.printer
        if has_calls(left) and (pair := operands(left)) and (found := self._powers(*pair, other)):
            q, result, after, why = found
            signs = listed(printer.math(value >= 0) for value in pair)
            told = equation(
                ["As ", signs, ", their difference has the sign of"],
                self._chain(pair[0] ** q - pair[1] ** q, result),
                after,
            )
            return told + why()
        x = self.context.form(self.claim.goal.args[0])
        shown = self.shown(x) if x.number and term_of(x).order[0] <= LONGEST else ZERO
        for gap, k in factors(shown):
            if k != 1 or not (pair := operands(gap)) or not (found := self._powers(*pair, other)):
                continue
            if self.sign(substitute(shown, {gap: ONE})) == (1,):
                q, result, after, why = found
                how = "squaring both terms" if q == 2 else f"taking the power {q} of both terms"
                words = f"On {how} of the difference, this has the sign of"
                self.explained.add(gap)
                told = equation(lead, self._chain(left, shown)) + self.reasons(shown)
                lead = Role("assert", equal(pair[0] ** q - pair[1] ** q, result), words)
                told += equation(lead, printer.math(result), after)
                return told + why()
        return []

    def _powers(
        self, a: Term, b: Term, other: Term
    ) -> tuple[int, Term, Inline, Callable[[], list[Block]]] | None:
        """q, and a^q - b^q as a positive multiple of the goal's other side, with the reasons."""
        a, b, side = self.substitution.forth(a), self.substitution.forth(b), self.claim.goal.args[1]
        q = lcm(*(Fraction(constant(t.args[1]) or 1).denominator for t in subterms(a, b) if t.op == "pow"))
        y = self.context.form(side)
        if q == 1 or not y.number or any(-1 in self.context.possible(z) for z in (a, b)):
            return None
        scale = product((self.context.form(a**q - b**q), 1), (y, -1))
        poles = [factor for factor, k in scale.powers if k < 0]
        if any(0 in self.context.possible(x) or y.powers == ((x, 1),) for x in poles):
            return None
        unless = [] if self._is_positive(scale) else [unequal(side, 0)]
        there = Leaf(self.claim.given(*unless), self.substitution, self.printer)
        if not there.context.faces or not there._is_positive(scale) or term_of(scale).order[0] > LONGEST:
            return None
        if (factor := self.shown(scale)) is ONE:
            return q, other, "", list
        words: Inline = Role("assert", factor > 0, "the first factor is positive")
        if not unless:
            return q, factor * other, ["where ", words], partial(self.reasons, factor)
        zero = Role("assume", unequal(other, 0), self.printer.math(equal(other, 0)))

        def why() -> list[Block]:
            blocks = there.reasons(factor)
            return [Paragraph(["To see this, let ", self.printer.math(unequal(other, 0)), "."])] * bool(
                blocks
            ) + blocks

        return q, factor * other, ["where either ", zero, " or ", words], why

    def is_a_multiple(self) -> bool:
        """Whether one side of a goal on two signs is a positive multiple of the other, or both are 0."""
        x, y = map(self.context.form, self.claim.goal.args)
        return not x.number or not y.number or self._is_positive(product((x, 1), (y, -1)))

    def _is_positive(self, form: Form) -> bool:
        is_defined = all(0 not in self.context.possible(factor) for factor, _ in form.powers)
        return is_defined and self.context.possible(term_of(form)) == (1,)
