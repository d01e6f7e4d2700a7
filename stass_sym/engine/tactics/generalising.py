"""Plans that put new variables for parts of the goal, and keep only a few facts about those parts."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.rules import Sequent, Step
from ...kernel.terms import CONDITIONS, Term, apply, conjuncts, defined, m, n, substitute, subterms, var
from ...logic.claims import Claim
from .independence import in_rates
from .samples import samples
from .search import Search
from .substitution import opening

MAX_PARTS = 6
_TP, _FP, _FN, _TN = m, n, var("fn"), var("tn")
# Informedness and markedness: no more than these shares of the two entropies are mutual information.
_SHARES = [apply("abs", _TP * _TN - _FP * _FN) / ((_TP + a) * (b + _TN)) for a, b in ((_FN, _FP), (_FP, _FN))]


def count_logs(term: Term) -> int:
    return sum(t.op in ("log", "xlogy") and bool(t.free) for t in subterms(term))


def is_linear_in_logs(term: Term) -> bool:
    """Whether it is linear in logarithms."""
    parts = [arg for arg in term.args if count_logs(arg)]
    if term.op in ("log", "xlogy"):
        return not parts
    scales = (term.op == "mul" and len(parts) == 1) or (term.op == "div" and not count_logs(term.args[1]))
    return (scales or term.op in ("add", "neg")) and all(map(is_linear_in_logs, parts))


def _entropies(claim: Sequent, term: Term, whole: bool) -> Iterator[Term]:
    """The smallest sums of several logarithms in the term that seem never to be negative.

    If `whole`, a sum of such sums is not taken apart, as an information may be written in entropies.
    """
    inner = [found for arg in term.args if count_logs(arg) > 1 for found in _entropies(claim, arg, whole)]
    inner = [] if whole and term.op == "add" and is_linear_in_logs(term) else inner
    if not is_linear_in_logs(term) or not count_logs(substitute(term, dict.fromkeys(inner, var("z")))):
        yield from inner
    elif term.op not in CONDITIONS and samples(claim).signs(term) - {0} == {1}:
        yield term


def _generalised(search: Search, claim: Sequent, parts: tuple[Term, ...], guesses: list[Term]) -> Step | None:
    """Prove the goal for any non-negative parts that meet those of the guesses that seem true."""
    names = tuple(var(f"z{i}") for i in range(len(parts)))
    naming, meanings = dict(zip(parts, names, strict=True)), dict(zip(names, parts, strict=True))
    goal = substitute(claim.goal, naming)
    others = tuple(x for x in claim.nonnegative if x in goal.free)
    allowed = frozenset(names).union(*(substitute(guess, naming).free for guess in guesses))
    if not 0 < len(naming) == len(parts) <= MAX_PARTS or not goal.free <= allowed:
        return None
    if any(-1 in samples(claim).signs(part) for part in parts):
        return None
    general = Sequent((*names, *others), frozenset(), (), goal).given(defined(goal))
    likely = (
        guess for guess in guesses if samples(claim).refuting(guess) is None and claim.entails(defined(guess))
    )
    facts = [fact for guess in likely if (fact := substitute(guess, naming)).free <= goal.free | {*names}]
    if samples(general.given(*facts)).refuting(goal) is not None:
        return None
    for fact in list(facts):
        fewer = [c for c in facts if c is not fact]
        facts = fewer if samples(general.given(*fewer)).refuting(goal) is None else facts
    lemma = Step("lemma", (names, general.given(*facts).hypotheses, goal, parts))

    def establish(case: Sequent, left: list[Term]) -> Step | None:
        if not left:
            return search.take(case, lemma, search.prove, search.evident)

        def alone(part: Sequent) -> Step | None:  # the facts so far would only slow the kernel
            return search.from_only(part, claim.hypotheses, lambda c: in_rates(search, c) or search.prove(c))

        return search.take(case, Step("have", (left[0],)), alone, lambda rest: establish(rest, left[1:]))

    needed = (substitute(c, meanings) for c in (*(z >= 0 for z in names), *facts))
    return establish(claim, [c for c in needed if not claim.entails(c)])


def by_order_of_entropies(search: Search, _: Claim, claim: Sequent) -> Step | None:
    """Prove the claim for any numbers that are in the same order as its entropies."""
    if all(is_linear_in_logs(side) or not count_logs(side) for c in conjuncts(claim.goal) for side in c.args):
        return None

    def in_order(case: Sequent, entropies: tuple[Term, ...]) -> Step | None:
        pairs = list(permutations(entropies, 2))
        guesses = [a <= b for a, b in pairs]
        guesses += [
            a <= share * b for share in _SHARES if share.free <= {*case.nonnegative} for a, b in pairs
        ]
        return _generalised(search, case, entropies, guesses)

    def in_cells(case: Sequent) -> Step | None:
        real = case._replace(whole=frozenset())
        choices = (tuple(dict.fromkeys(_entropies(real, case.goal, whole))) for whole in (False, True))
        return next(filter(None, (in_order(case, entropies) for entropies in dict.fromkeys(choices))), None)

    return search.chain(claim, opening(claim), in_cells)


def by_mediant(search: Search, source: Claim, claim: Sequent) -> Step | None:
    """A quotient on A + B against the same on A and on B, if its two parts are sub- or superadditive."""
    values = [source.values[call] for call in sorted(source.statement.calls, key=lambda call: call.order)]
    if len(values) != 3 or any(value.op != "div" for value in values):
        return None
    tops, bottoms = zip(*(value.args for value in values), strict=True)
    # Of a single cell, a + b may be the very term `both`, and would be given its name.
    guesses = [guess for a, b, both in (tops, bottoms) for guess in (both - a <= b, both - a >= b)]
    return _generalised(search, claim, (*tops, *bottoms), guesses)
