"""Claims, the rules of proof, and the checker.

A `Sequent` claims that its goal is false at no point where its hypotheses are all true. Each rule
takes a sequent and the terms that a certificate supplies, and returns the sequents that are left to
prove, or raises `Rejected`. `check` walks a certificate with these rules, and trusts nothing in it.

A rule is sound if any point that refutes its sequent gives a point that refutes one that is left.
An undefined goal is not false, but an undefined hypothesis is not true either, and would hide the
point. So whatever a rule adds to the hypotheses must first be shown to be defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from .calculus import continuity, derivative
from .normal import TooLarge, is_arithmetic, is_rational, rational_form
from .signs import Context, context, difference
from .terms import (
    CACHED,
    SIGNS,
    TAILS,
    ZERO,
    Term,
    all_of,
    any_of,
    apply,
    conjuncts,
    defined,
    equal,
    is_integer,
    replace,
    substitute,
    substitute_in,
    unequal,
)

Terms = tuple[Term, ...]


class Rejected(Exception):
    """A step does not follow."""


@lru_cache(CACHED)
def _is_linear(term: Term) -> bool:
    return term.op in ("num", "var", "add", "neg", *SIGNS) and all(map(_is_linear, term.args))


@lru_cache(512)
def _sorted_out(hypotheses: Terms) -> tuple[frozenset[Term], Terms]:
    return frozenset(hypotheses), tuple([h for h in hypotheses if h.op != "!=" and _is_linear(h)])


@lru_cache(CACHED)
def _is_algebra(term: Term) -> bool:
    """Whether its normal forms are the same under any hypotheses."""
    is_plain = is_arithmetic(term) or term.op in ("div", "same", *SIGNS)
    return term.op in ("var", "hold") or (is_plain and all(map(_is_algebra, term.args)))


def is_identity(condition: Term) -> bool:
    """Whether it equates two ways of writing one rational function."""
    return condition.op == "==" and is_rational(condition) and not rational_form(difference(condition)).number


class Sequent(NamedTuple):
    nonnegative: Terms  # variables; any other variable may have either sign
    whole: frozenset[Term]  # variables that are integers
    hypotheses: Terms
    goal: Term

    @property
    def context(self) -> Context:
        return context(self.nonnegative, self.hypotheses)

    def assuming(self, hypotheses: Iterable[Term], goal: Term) -> Sequent:
        """Another claim on the same variables."""
        return Sequent(self.nonnegative, self.whole, tuple(dict.fromkeys(hypotheses)), goal)

    def given(self, *conditions: Term) -> Sequent:
        added = [part for condition in conditions for part in conjuncts(condition)]
        return self.assuming((*self.hypotheses, *added), self.goal)

    def show(self, goal: Term) -> Sequent:
        return Sequent(self.nonnegative, self.whole, self.hypotheses, goal)

    def rewritten(self, replacements: dict[Term, Term]) -> Sequent:
        *hypotheses, goal = substitute_in((*self.hypotheses, self.goal), replacements)
        return self.assuming(hypotheses, goal)

    @property
    def stated(self) -> frozenset[Term]:
        """The hypotheses. To look for a term in a tuple is slow, since terms define their own order."""
        return _sorted_out(self.hypotheses)[0]

    @property
    def frame(self) -> Terms:
        """The linear hypotheses. They are often enough, and far cheaper to take in than all."""
        return _sorted_out(self.hypotheses)[1]

    @property
    def frame_context(self) -> Context:
        return context(self.nonnegative, self.frame)

    def entails(self, condition: Term) -> bool:
        """Whether the condition is evidently true wherever it is defined."""
        stated = self.stated
        return stated.issuperset(conjuncts(condition)) or all(
            part in stated
            or is_identity(part)
            or (_is_algebra(part) and self.frame_context.holds(part))
            or self.context.holds(part)
            for part in conjuncts(condition)
        )

    def is_whole(self, term: Term) -> bool:
        """Whether the term is a polynomial, with integer coefficients, in whole variables."""
        if not is_rational(term) or not term.free <= self.whole:
            return False
        form = rational_form(term)
        return form.number.denominator == 1 and all(k > 0 for _, k in form.powers)

    def is_fresh(self, variable: Term) -> bool:
        used = (*self.nonnegative, *self.whole, *self.hypotheses, self.goal)
        return variable.op == "var" and not any(variable in term.free for term in used)


class Step(NamedTuple):
    """A rule, the terms that it is given, and a proof of each sequent that it leaves."""

    rule: str
    terms: tuple[Term | Terms, ...] = ()
    proofs: tuple[Step, ...] = ()


def _require(truth: bool, what: str) -> None:
    if not truth:
        raise Rejected(f"cannot see that {what}")


def _require_defined(claim: Sequent, *terms: Term) -> None:
    _require(all(map(claim.entails, map(defined, terms))), "the terms given are defined")


def evident(claim: Sequent) -> list[Sequent]:
    """The goal follows, or the hypotheses clash, by normal forms and the signs of factors."""
    _require(claim.entails(claim.goal), "the goal holds")
    return []


def each(claim: Sequent) -> list[Sequent]:
    """Prove the parts of a conjunction in turn. The first false part has only true ones before it."""
    parts = conjuncts(claim.goal)
    return [claim.given(*parts[:i]).show(part) for i, part in enumerate(parts)] if parts else []


def cases(claim: Sequent, alternatives: Terms) -> list[Sequent]:
    """Comparisons of one pair of defined terms. One holds, if they cover each sign that the gap can have."""
    _require(all(c.op in SIGNS and c.args == alternatives[0].args for c in alternatives), "the cases match")
    _require_defined(claim, alternatives[0])
    covered = {sign for c in alternatives for sign in SIGNS[c.op]}
    complete = len(covered) == 3 or covered.issuperset(claim.context.possible(difference(alternatives[0])))
    _require(complete, "the cases cover everything")
    return [claim.given(c) for c in alternatives]


def have(claim: Sequent, fact: Term) -> list[Sequent]:
    """Prove a fact, then use it. It must be defined, so that it is true where it is not false."""
    _require_defined(claim, fact)
    return [claim.show(fact), claim.given(fact)]


def note(claim: Sequent, term: Term) -> list[Sequent]:
    """Keep in mind a way of writing something, such as a sum of squares, that shows its sign.

    A defined term has the same sign as itself, so the new hypothesis is true.
    """
    _require_defined(claim, term)
    return [claim.given(apply("same", term, term))]


def let(claim: Sequent, x: Term, value: Term, u: Term, fact: Term) -> list[Sequent]:
    """Call u the amount by which `fact`, a >= b or a > b, holds, and eliminate x: it equals `value`.

    Nothing mentions u, so a point may be given u = a - b. That is not negative, since the fact holds,
    and it is whole if a - b is.
    """
    _require(x.op == "var" and x not in value.free and claim.is_fresh(u), "the variables are apart")
    _require(fact.op in (">", ">="), "the fact is an inequality")
    meaning = substitute(value, {u: difference(fact)})
    _require_defined(claim, fact, meaning)
    _require(claim.entails(fact) and claim.entails(equal(x, meaning)), "the change of variable is right")
    whole = claim.whole | {u} if claim.is_whole(difference(fact)) else claim.whole
    wider = claim._replace(nonnegative=(*claim.nonnegative, u), whole=whole)
    return [_without(wider, x, value)]


def _without(claim: Sequent, x: Term, value: Term) -> Sequent:
    """Eliminate a variable, keeping what was known of it."""
    claim = claim.given(defined(value), *([value >= 0] if x in claim.nonnegative else []))
    hypotheses = tuple(dict.fromkeys([replace(h, x, value) for h in claim.hypotheses]))
    left = tuple(v for v in claim.nonnegative if v is not x)
    return Sequent(left, claim.whole, hypotheses, replace(claim.goal, x, value))


def put(claim: Sequent, old: Term, new: Term) -> list[Sequent]:
    """Replace a term by its equal. Both are defined at every point, so no value changes."""
    _require_defined(claim, old, new)
    _require(claim.entails(equal(old, new)), "the two are equal")
    eliminates = old.op == "var" and old not in new.free
    return [_without(claim, old, new) if eliminates else claim.rewritten({old: new})]


def hold(claim: Sequent, terms: Terms) -> list[Sequent]:
    """Treat some terms as unknown numbers from here on. No value changes."""
    return [claim.rewritten({term: apply("hold", term) for term in terms})]


def whole(claim: Sequent, term: Term) -> list[Sequent]:
    """A positive integer is at least 1."""
    _require_defined(claim, term)
    _require(claim.is_whole(term) and claim.entails(term > 0), "the term is a positive integer")
    return [claim.given(term >= 1)]


def sine(claim: Sequent, term: Term) -> list[Sequent]:
    """The sine of pi times an integer is 0."""
    _require_defined(claim, term)
    _require(claim.is_whole(term), "the term is an integer")
    return [claim.given(is_integer(term))]


def _require_table(claim: Sequent, cells: Terms) -> None:
    _require_defined(claim, *cells)
    is_table = len(cells) == 4 and all(claim.is_whole(x) and claim.entails(x >= 0) for x in cells)
    _require(is_table, "the cells are whole and not negative")


def chance(claim: Sequent, cells: Terms) -> list[Sequent]:
    """On a whole table, each tail is a sum of distinct hypergeometric probabilities that includes its own.

    If tp or tn is 0, no table with these margins has a smaller tp, and so the upper tail has them all.
    """
    _require_table(claim, cells)
    tp, fp, fn, tn = cells
    ways = apply("binomial", tp + fn, tp) * apply("binomial", fp + tn, fp)
    own = ways / apply("binomial", tp + fp + fn + tn, tp + fp)
    upper, both = (Term(op, cells) for op in TAILS)
    return [claim.given(own <= 1, both <= 1, upper <= 1, any_of(tp * tn > 0, equal(upper, 1)))]


def tails(claim: Sequent, weaker: Terms, stronger: Terms) -> list[Sequent]:
    """Fisher's one-sided p does not rise with tp or tn, nor fall with fp or fn.

    On a whole table with tp tn > 0 it is P(X < Y), for independent X ~ Beta(tp, fn + 1) and
    Y ~ Beta(fp + 1, tn), and otherwise it is 1 (Altham, "Exact Bayesian Analysis of a 2 x 2 Contingency
    Table, and Fisher's 'Exact' Significance Test", at second hand). A beta variable rises strictly with its
    first parameter and falls with its second. So p falls strictly if a cell changes and tp tn > 0 after.
    """
    _require_table(claim, weaker)
    _require_table(claim, stronger)
    gains = [a - b if i in (0, 3) else b - a for i, (a, b) in enumerate(zip(stronger, weaker, strict=True))]
    _require(all(claim.entails(gain >= 0) for gain in gains), "each cell moves the right way")
    is_strict = claim.entails(apply("add", *gains) > 0) and claim.entails(stronger[0] * stronger[3] > 0)
    return [
        claim.given(apply("<" if is_strict else "<=", Term("hypertail", stronger), Term("hypertail", weaker)))
    ]


def _general(claim: Sequent, variables: Terms, whole: set[Term], given: Terms, goal: Term) -> Sequent:
    """A claim about any non-negative values of `variables`. Other variables keep their kinds."""
    _require(
        len(set(variables)) == len(variables) and all(v.op == "var" for v in variables), "they are variables"
    )
    used = goal.free.union(*(condition.free for condition in given))
    nonnegative = tuple(v for v in dict.fromkeys((*claim.nonnegative, *variables)) if v in used)
    return Sequent(nonnegative, (claim.whole - set(variables) | whole) & used, (), goal).given(*given)


def lemma(claim: Sequent, variables: Terms, given: Terms, fact: Term, *instances: Terms) -> list[Sequent]:
    """Prove a fact once, from `given` alone, and use it at each of several values of the variables.

    Each instance must be a point of the general claim: defined, not negative, and meeting `given`. A
    variable is whole only if it is so in every instance. The fact must be defined there, to be true.
    """
    whole = {v for i, v in enumerate(variables) if all(claim.is_whole(values[i]) for values in instances)}
    rest = claim
    for values in instances:
        there = dict(zip(variables, values, strict=True))
        needs = all_of(*(value >= 0 for value in values if value not in claim.nonnegative))
        _require_defined(claim, *values)
        *conditions, conclusion = substitute_in((*given, defined(fact), fact), there)
        for condition in (needs, *conditions):
            is_stated = claim.stated.issuperset(conjuncts(condition))
            _require(is_stated or claim.entails(all_of(defined(condition), condition)), "the lemma applies")
        rest = rest.given(conclusion)
    return [_general(claim, variables, whole, given, fact), rest]


def slope(
    claim: Sequent,
    h: Term,
    variables: Terms,
    speeds: Terms,
    start: Terms,
    end: Terms,
    length: Term,
    v: Term,
    within: Terms,
    generic: Terms,
) -> list[Sequent]:
    """The mean value theorem: h at `end` compares with h at `start` as its derivative does with 0.

    Left to prove: h is continuous at the two ends; it is continuous between them, and the segment
    stays `within` some conditions; and the derivative has the sign wherever those hold. For the last,
    each `generic` term may be taken to be non-zero unless its own derivative is zero too.

    The speeds are numbers and v is new, so the path is a line; its length is positive, and it reaches
    `end`. A variable that moves is not whole along the way. A polynomial that is not constant on a line
    has finitely many zeros there, and `calculus.py` says why such points may be passed over.
    """

    def at(values: Terms, term: Term) -> Term:
        return substitute(term, dict(zip(variables, values, strict=True)))

    relation = claim.goal.op
    _require(relation in SIGNS and relation != "!=", "the goal is an inequality or an equation")
    _require(claim.goal.args == (at(end, h), at(start, h)), "the goal compares the two ends")
    fixed = all(v not in term.free for term in (h, length, *variables, *start, *within, *generic))
    _require(fixed and claim.is_fresh(v) and all(c.op == "num" for c in speeds), "the path is a line")
    direction = {x: c for x, c in zip(variables, speeds, strict=True) if c is not ZERO}
    reached = (equal(b, a + c * length) for a, b, c in zip(start, end, speeds, strict=True))
    _require_defined(claim, length, *start, *end)
    _require(
        all(map(is_rational, generic)) and all(defined(e) is all_of() for e in generic),
        "they are polynomials",
    )
    smooth = continuity(h, direction)
    ends = all_of(length > 0, *reached, at(start, smooth), at(end, smooth))

    inner = tuple(a if c is ZERO else a + c * v for a, c in zip(start, speeds, strict=True))
    inside = all_of(*(x >= 0 for x in variables), *(all_of(defined(c), c) for c in within), smooth)
    between = claim._replace(nonnegative=(*claim.nonnegative, v)).given(v > 0, length > v)

    whole = {x for x, a in zip(variables, start, strict=True) if x not in direction and claim.is_whole(a)}
    typical = (any_of(unequal(e, 0), equal(derivative(e, direction), 0)) for e in generic)
    rising = apply(relation, derivative(h, direction), 0)
    sign = _general(claim, variables, whole, (*within, defined(h), *typical), rising)
    return [claim.show(ends), between.show(at(inner, inside)), sign]


RULES: dict[str, Callable[..., list[Sequent]]] = {
    rule.__name__: rule
    for rule in (evident, each, cases, have, note, let, put, hold, whole, sine, chance, tails, lemma, slope)
}
ON_WHOLE_NUMBERS = ("whole", "sine", "chance", "tails")


@lru_cache(1024)
def premises(claim: Sequent, rule: str, terms: tuple[Any, ...]) -> tuple[Sequent, ...]:
    """What is left to prove after one step."""
    try:
        left = tuple(RULES[rule](claim, *terms))
    except (TooLarge, KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise Rejected(f"the step '{rule}' is malformed or too large") from error
    return left


def check(claim: Sequent, proof: Step) -> list[Sequent]:
    """Replay a proof. Returns the sequents that it leaves to the solver's word: none, for a full proof."""
    if proof.rule == "solver":
        return [claim]
    left = premises(claim, proof.rule, proof.terms)
    _require(len(left) == len(proof.proofs), "each part has its proof")
    return [
        difference for part, step in zip(left, proof.proofs, strict=True) for difference in check(part, step)
    ]
