"""sqrt(x) <= sqrt(y) + sqrt(z), from linear inequalities: the root of a near-metric is a metric.

With z/y between two squares, (sqrt(y) + sqrt(z))^2 is at least its chord there, which is linear in y and z.
So it is enough that x is below each of some chords that cover every ratio.
"""

from __future__ import annotations

from functools import partial
from itertools import pairwise

from ...kernel.normal import root_index
from ...kernel.rules import Sequent, Step
from ...kernel.terms import HALF, Term, all_of, apply, constant, num, substitute, var
from ...logic.claims import Claim
from .branches import by_branches
from .samples import samples
from .search import Search, Tactic

x, y, z = _NAMES = tuple(var(f"z{i}") for i in range(3))
Ratio = tuple[int, int]  # of sqrt(y) to sqrt(z)
_CUTS: tuple[tuple[Ratio, ...], ...] = (
    ((1, 0), (0, 1)),
    ((1, 0), (1, 1), (0, 1)),
    ((1, 0), (2, 1), (1, 1), (1, 2), (0, 1)),
)


def _chord(start: Ratio, end: Ratio) -> Term:
    (a, b), (c, d) = start, end
    weights = (constant(1 + num(2 * product) / (a * d + b * c)) or 1 for product in (b * d, a * c))
    return apply("add", *(v if k == 1 else k * v for k, v in zip(weights, (y, z), strict=True)))


def _from_chords(search: Search, cuts: tuple[Ratio, ...], claim: Sequent) -> Step | None:
    p, q = var("p"), var("q")

    def between(left: tuple[Ratio, ...], case: Sequent) -> Step | None:
        (a, b), (c, d) = left[:2]
        chord = substitute(_chord(*left[:2]), {y: p**2, z: q**2})
        gap = 2 * (a * q - b * p) * (d * p - c * q) / (a * d + b * c) + (chord - x)
        root = ((p + q) ** 2) ** HALF - x**HALF
        here = partial(search.chain, steps=[Step("note", (gap,)), Step("note", (root,))], then=search.evident)
        if not left[2:]:
            return here(case)
        return search.take(
            case, Step("cases", ((c * q <= d * p, c * q > d * p),)), here, partial(between, left[1:])
        )

    named = [Step("let", (v, root**2, root, v**HALF >= 0)) for v, root in ((y, p), (z, q))]
    return search.chain(claim, named, partial(between, cuts))


def subadditive(search: Search, claim: Sequent, then: Tactic) -> Step | None:
    """The tactic proves the linear inequalities, of which as few are taken as seem true."""
    if claim.goal.op != "<=" or claim.goal.args[1].op != "add":
        return None
    roots = (claim.goal.args[0], *claim.goal.args[1].args)
    if len(roots) != 3 or any(root_index(root) != 2 for root in roots):
        return None
    inside = {name: root.args[0] for name, root in zip(_NAMES, roots, strict=True)}
    for cuts in _CUTS:
        given = tuple(x <= _chord(*ends) for ends in pairwise(cuts))
        if samples(claim).refuting(fact := substitute(all_of(*given), inside)) is None:
            use = Step("lemma", (_NAMES, given, x**HALF <= y**HALF + z**HALF, tuple(inside.values())))
            general = partial(_from_chords, search, cuts) if cuts[2:] else search.prove
            rest = partial(_by_lemma, search, use, general)
            if proof := search.take(claim, Step("have", (fact,)), then, rest):
                return proof
    return None


def _by_lemma(search: Search, lemma: Step, by: Tactic, claim: Sequent) -> Step | None:
    return search.take(claim, lemma, by, search.evident)


def by_subadditivity(search: Search, _: Claim, claim: Sequent) -> Step | None:
    def prove(part: Sequent) -> Step | None:
        if part.goal.op == "and":
            return search.take(
                part, Step("each"), partial(search.from_only, hypotheses=claim.hypotheses, then=prove)
            )
        return search.opened(part) or by_branches(search, part) or search.prove(part)

    return subadditive(search, claim, prove)
