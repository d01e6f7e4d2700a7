"""One line of a proof for every K, by the kernel, from the known facts that bear on it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import chain

from ...kernel.exact import Undecided
from ...kernel.normal import TooLarge
from ...kernel.rules import Rejected, Sequent, Step
from ...kernel.terms import TRUE, Term, conjuncts, equal, num, substitute, var
from ...kernel.theorems import Theorem
from ...logic.matrices import CLASSES, MatrixClaim
from ...logic.summation import Facts, Line, Terms, has_value, outside, over, sequent, sums_in
from ...syntax.sums import BINDERS, COUNTS
from ..budget import Clock
from ..tactics.samples import samples
from ..tactics.search import Search, Untrue

MAX_VARIABLES = 17  # of one lemma
STEPS, MORE_STEPS = 24, 70  # for a fact that may help, and for one that is needed
INDEX = var("#0")  # of the sums that the search itself writes
FAILURES = (TooLarge, Undecided, Rejected, RecursionError, Untrue)
Lemmas = dict[Sequent, Step | int]  # a proof, or the steps with which none was found


@lru_cache(4096)
def symbols(term: Term) -> frozenset[Term]:
    """The sums, classes and matrices that a term brings into a lemma."""
    parts = (t for t in outside(term) if t.op in (*COUNTS, *BINDERS) or t in CLASSES)
    return frozenset(chain.from_iterable(t.args if t.op in COUNTS else (t,) for t in parts))


class Deducer(Facts):
    def __init__(self, claim: MatrixClaim, clock: Clock, lemmas: Lemmas) -> None:
        super().__init__(claim)
        self.claim, self.clock, self.lemmas = claim, clock, lemmas
        self.at_first = dict(self.known)
        self.assumed = dict(self.known)  # what any lemma may use: these, and then the signs of sums
        self.exact: dict[Term, Term] = {}  # what sums equal
        self.corrected: dict[Term, Term] = {}  # the same, with terms for the named classes
        self.lines: list[tuple[Line, Term, list[Term]]] = []  # with what each adds and what it uses
        self.asked: list[Term] = []

    def holds(self, fact: Term, depth: int) -> bool:
        self.asked += (*conjuncts(fact), *conjuncts(has_value(fact)))
        return super().holds(fact, depth)

    def take(self, line: Line) -> Term:
        self.clock.tick()
        self.asked = []
        self.lines.append((line, fact := super().take(line), self.asked[:]))
        return fact

    def needed(self) -> list[Line]:
        """The lines that the conclusion rests on: each is the first to give a fact that a later one uses."""
        first, known = [], dict(self.at_first)
        for line, fact, _ in self.lines:
            parts = (*conjuncts(fact), *conjuncts(has_value(fact)))
            first.append(new := {x: line.depth for x in parts if known.get(x, line.depth + 1) > line.depth})
            known |= new
        wanted, kept = {*conjuncts(self.goal), *conjuncts(has_value(self.goal))}, []
        for (line, _, used), new in zip(self.lines[::-1], first[::-1], strict=True):
            if not wanted.isdisjoint(new):
                kept.append(line)
                wanted.update(used)
        return kept[::-1]

    def by_kernel(self, claim: Sequent, steps: int) -> Step | None:
        if isinstance(found := self.lemmas.get(claim, -1), int) and found < steps:
            proof = self._searched(claim, steps) if len(claim.nonnegative) <= MAX_VARIABLES else None
            self.lemmas[claim] = found = proof or steps
        return None if isinstance(found, int) else found

    def _searched(self, claim: Sequent, steps: int) -> Step | None:
        with suppress(*FAILURES):
            if steps and samples(claim).refuting(claim.goal) is not None:
                return None
            if proof := Search(self.clock, 0).evident(claim):
                return proof
        for wider in (claim._replace(whole=frozenset()), claim) if steps else ():
            with suppress(*FAILURES):
                if proof := Search(self.clock, steps).prove(wider):
                    return Theorem(claim, proof).proof
        with suppress(*FAILURES):  # the tactics are made for counts, and a sum may have either sign
            signed = [v for v in claim.goal.free if not claim.context.weak_sign(v)]
            if len(signed) == 1 and steps >= MORE_STEPS:
                search = Search(self.clock, steps)
                return search.take(claim, Step("cases", ((signed[0] >= 0, signed[0] < 0),)), search.prove)
        return None

    def rewriter(self, corrected: bool, used: dict[Term, None]) -> Callable[[Term], Term]:
        equals = self.exact | self.corrected if corrected else self.exact

        def written(t: Term) -> Term:
            own = {x: equals[x] for x in sums_in(t) if x in equals}
            used.update({equal(*pair): None for pair in own.items()})
            return substitute(t, {x: written(own[x]) if x in own else x for x in sums_in(t)}) if own else t

        return written

    def rewritten(self, term: Term, corrected: bool = False) -> Term:
        """The term without the sums that equal something else."""
        return self.rewriter(corrected, {})(term)

    def leaf(
        self,
        fact: Term,
        depth: int,
        extra: Terms = (),
        opaque: Terms = (),
        corrected: bool = False,
        steps: int = STEPS,
    ) -> bool:
        """From the extra facts, and from any assumed ones that bring in nothing new."""
        if fact is TRUE or self.holds(fact, depth):
            return True
        if not all(self.leaf(has_value(term), depth) for term in opaque):
            return False
        equations: dict[Term, None] = {}
        hidden = {x: over("sum", var("#opaque"), num(i)) for i, x in enumerate(opaque)}

        def seen(term: Term, used: dict[Term, None]) -> frozenset[Term]:
            if hidden:
                term = substitute(term, {x: x for x in sums_in(term)} | hidden)
            return symbols(self.rewriter(corrected, used)(term))

        own = frozenset().union(*(seen(term, equations) for term in (fact, *extra)))
        bearing = [h for h, at in self.assumed.items() if at <= depth and seen(h, {}) <= own]
        for h in bearing:
            seen(h, equations)
        given = tuple(h for h in dict.fromkeys((*extra, *bearing, *equations)) if self.holds(h, depth))
        with suppress(*FAILURES):
            if proof := self.by_kernel(sequent(len(self.classes(depth)), fact, given, opaque), steps):
                self.take(Line("deduce", depth, fact, given, opaque, proof))
                return True
        return False
