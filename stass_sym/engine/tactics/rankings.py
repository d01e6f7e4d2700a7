"""The method for a claim about how two functions, f and g, order two tables.

They may be two measures, or a measure and its dual. `monotone_maps` guesses a φ with g = φ(f), the kernel
checks that equation, and `transfer` proves that φ is monotone. Failing that, the proof goes through a third
function that ranks as each does. What the claim says then follows by cases.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice, permutations
from typing import NamedTuple

from ...calculation.local import TOO_HARD
from ...kernel.normal import is_rational
from ...kernel.rules import Rejected, Sequent, Step
from ...kernel.terms import TRUE, Term, all_of, conjuncts, defined, equal, substitute
from ...kernel.theorems import Theorem
from ...logic.claims import Claim
from ...logic.spaces import DOMAIN, ONE_TABLE, Space, cells_of
from ...logic.statements import Statement, f, g, has_value, same_sign
from ...logic.tables import TO_SECOND, P, Table
from ...syntax.printing import to_text
from ..budget import Clock
from ..refute.enumeration import exhaustive
from ..refute.sweep import sweep
from ..verdict import Verdict
from . import fingerprint, monotone_maps, transfer
from .fingerprint import Setting
from .search import Search, Untrue
from .transfer import Link, Pair

Argument = Callable[[Search, Sequent], Step | None]
BOTH_CLASSES = all_of(P.M > 0, P.N > 0)
SAME_VALUE = Statement(equal(f(P), g(P)))
MAX_THIRDS = 2
# A map that is fitted at a simple value would take the scale for a constant.
_SCALES = (Fraction(1009, 467), Fraction(1531, 499), Fraction(2003, 421))


def ranking(space: Space, direction: int) -> Statement:
    """f and g order the two tables of the space alike, or in reverse if `direction` is -1."""
    a, b = space.tables.values()
    return Statement(same_sign(f(a) - f(b), g(a) - g(b) if direction > 0 else -g(a) - -g(b)), (), space)


class Conversion(NamedTuple):
    """One function is proved to be φ of the other, wherever both are defined."""

    phi: Term  # in monotone_maps.X
    source: int  # 0 if g = φ(f), and 1 if f = φ(g)
    identity: Verdict

    def text(self) -> str:
        return f"{'gf'[self.source]} = {to_text(self.phi, 'naish', {monotone_maps.X: 'fg'[self.source]})}"


def _proved(
    argument: Argument, claim: Claim, scopes: Sequence[str], search: Callable[[], Search]
) -> Verdict | None:
    """On the first of the scopes where the kernel accepts the argument. The last is the one asked for."""
    for scope in dict.fromkeys(scopes):
        with suppress(*TOO_HARD, Rejected, Untrue, RecursionError):
            if proof := argument(search(), sequent := claim.sequent(scope)):
                return Verdict(claim, scopes[-1], Theorem(sequent, proof), scope)
    return None


def _link(verdict: Verdict) -> Link | None:
    theorem = verdict.theorem
    return None if theorem is None or theorem.assumed else (theorem.sequent, theorem.proof)


class Functions:
    """f and g on one table, and what has been proved of them. Claims on any two tables share it."""

    def __init__(self, one: Claim, over: str) -> None:
        """`one` gives the two formulas, and all that is assumed of a table."""
        self.one, self.over = one, over
        scales = zip(one.statement.space.scales, _SCALES, strict=False)
        self.setting: Setting = (*fingerprint.typical(one.parameters, one.ranges), *scales)
        self.conversions: dict[tuple[int, ...], Conversion | None] = {}
        self.rankings: dict[Claim, Verdict | None] = {}
        self.proved: dict[Sequent, Step] = {}

    def between(self, *formulas: Term) -> Functions:
        return functions(self.one._replace(formulas=formulas), self.over)

    def about(self, statement: Statement) -> Claim:
        """The claim that the statement makes of f and g."""
        own = self.one.statement
        is_wider = own.within is DOMAIN and statement.within.kind == "tables"
        condition = all_of(BOTH_CLASSES, self.one.condition) if is_wider else self.one.condition
        return self.one._replace(statement=statement._replace(hypotheses=own.hypotheses), condition=condition)

    def _sampled(self, term: Term) -> Term:
        return fingerprint.restricted(term, all_of(self.one.condition, self.one.given))

    def directions(self, scale: float = 1) -> list[int]:
        """Those that floats do not rule out, on the sample's tables times the scale."""
        values = (fingerprint.values(self._sampled(x), self.setting, scale) for x in self.one.formulas)
        first, second = (fingerprint.order(x, fingerprint.pairs()) for x in values)
        return [way for way in (1, -1) if not first.clashes(second, way).any()]

    def may_pass_through(self, third: Term) -> bool:
        """Whether it has a value on each table of the sample that f and g both have one on."""
        a, b, c = (fingerprint.has_value(self._sampled(x), self.setting) for x in (*self.one.formulas, third))
        return not (a & b & ~c).any()

    def conversion(self, clock: Clock, sources: tuple[int, ...] = (0, 1)) -> Conversion | None:
        if sources not in self.conversions:
            self.conversions[sources] = next(self._conversions(clock, sources), None)
        return self.conversions[sources]

    def _fails_early(self, claim: Claim, clock: Clock) -> bool:
        if claim.statement.space.scales:  # a batch gives scales to tables, and not to formulas
            return False
        _, smallest = next(exhaustive(claim, self.over))
        return sweep(claim, smallest, self.over).some_failure(clock) is not None

    def _conversions(self, clock: Clock, sources: tuple[int, ...]) -> Iterator[Conversion]:
        formulas, calls, scopes = self.one.formulas, (f(P), g(P)), ("real", self.over)
        argument, search = partial(transfer.identity, formulas), partial(Search, clock, transfer.STEPS)
        for phi, source in (x for x in monotone_maps.guesses(formulas, self.setting) if x[1] in sources):
            image = monotone_maps.of(phi, calls[source])
            stated = all_of(defined(image), equal(calls[1 - source], image))
            claim = self.about(self.one.statement._replace(conclusion=stated))
            if not self._fails_early(claim, clock) and (found := _proved(argument, claim, scopes, search)):
                yield Conversion(phi, source, found)


_functions = lru_cache(128)(Functions)


def functions(claim: Claim, over: str) -> Functions:
    """The claim's two formulas, at one table of its space."""
    used = frozenset().union(*(formula.free for formula in claim.formulas))
    scales = tuple(v > 0 for v in DOMAIN.scales if v in used)
    assumed, classes = conjuncts(claim.condition), conjuncts(BOTH_CLASSES)
    if claim.statement.within.kind == "tables" and not set(classes).issubset(assumed):
        return _functions(claim._replace(statement=Statement(TRUE, (), ONE_TABLE)), over)
    condition = all_of(*(c for c in assumed if c not in classes))
    return _functions(claim._replace(statement=Statement(TRUE, scales), condition=condition), over)


def _formulas(claim: Claim) -> tuple[Term, ...]:
    """The functions of a table, in M, N, m, n, whose values at the two tables are the claim's calls."""
    statement, space = claim.statement, claim.statement.space
    if len(statement.points) != 2:
        return ()
    (first, second), values = statement.points, claim.values
    own, back = set(TO_SECOND), {}
    if space.kind == "tables":
        own = set(cells_of(space.names[0]))
        back = dict(zip((*cells_of(space.names[0]), *first), (*P.cells.values(), *P), strict=True))
    calls = [call for call in statement.calls if not own.isdisjoint(call.free)]
    calls.sort(key=lambda call: (call.args != first, statement.names.index(call.op[1:])))
    places = (Table(*(substitute(x, back) for x in call.args)) for call in calls)
    found = tuple(at.put_in(claim.formula(call)) for at, call in zip(places, calls, strict=True))
    is_of_one = all(x.free <= {*P, *space.scales, *claim.parameters} for x in found)
    at_both = {at.put_in(x) for x in found for at in (first, second)}
    return found if is_of_one and at_both == set(values.values()) else ()


class _Prover:
    def __init__(self, space: Space, clock: Clock, lemmas: Sequence[Verdict]) -> None:
        self.space, self.clock = space, clock
        self.known = {verdict.claim: verdict for verdict in lemmas if _link(verdict)}

    def pair(self, both: Functions) -> Pair:
        one = both.one.statement
        given = both.about(one._replace(conclusion=all_of(has_value(f(P)), has_value(g(P))))).sequent("real")
        first, second = self.space.tables.values()
        return Pair(first, second, given.hypotheses)

    def first(self, both: Functions, claim: Claim, way: int, arguments: Iterator[Argument]) -> Verdict | None:
        # A map with M and N in it may turn over on tiny tables.
        scopes = ("real", both.over) if way in both.directions(2**-12) else (both.over,)
        search = partial(Search, self.clock, transfer.STEPS, both.proved)
        return next(filter(None, (_proved(x, claim, scopes, search) for x in arguments)), None)

    def by_map(self, both: Functions, way: int) -> Iterator[Argument]:
        def conversions() -> Iterator[Conversion]:
            if same := self.known.get(both.about(SAME_VALUE)):
                yield Conversion(monotone_maps.X, 1, same)
            elif found := both.conversion(self.clock):
                yield found
                yield from filter(None, [both.conversion(self.clock, (1 - found.source,))])

        yield from self.as_written(both, way)
        for phi, source, identity in conversions():
            if self.space is not DOMAIN and not phi.free.isdisjoint(P):
                return  # the two tables do not share M and N
            a, b = both.one.formulas[:: -1 if source else 1]
            yield partial(transfer.through, a, b, phi, way, _link(identity), self.pair(both))

    def as_written(self, both: Functions, way: int) -> Iterator[Argument]:
        """One is written as a function of the other. A fitted map would hide that the outer is defined."""
        for inner, outer in permutations(both.one.formulas):
            phi = substitute(outer, {inner: monotone_maps.X})
            if monotone_maps.X in phi.free and phi.free.isdisjoint(P) and not is_rational(phi):
                yield partial(transfer.through, inner, outer, phi, way, None, self.pair(both))

    def link(self, both: Functions, way: int) -> Link | None:
        claim = both.about(ranking(self.space, way))
        if claim not in self.known and claim not in both.rankings and way in both.directions():
            both.rankings[claim] = self.first(both, claim, way, self.by_map(both, way))
        found = self.known.get(claim) or both.rankings.get(claim)
        return None if found is None else _link(found)

    def by_third(self, both: Functions, way: int, thirds: Sequence[Term]) -> Iterator[Argument]:
        own, other = both.one.formulas
        for third in islice(filter(both.may_pass_through, thirds), MAX_THIRDS):
            near, far = both.between(own, third), both.between(third, other)
            for turn in near.directions():
                if (first := self.link(near, turn)) and (second := self.link(far, turn * way)):
                    yield partial(transfer.chained, (first, second), (own, third, other), self.pair(both))

    def arguments(self, both: Functions, way: int) -> Iterator[Argument]:
        """A proof through the map reads best, but maps are hard to follow from a large irrational formula."""
        formulas = both.one.formulas
        simpler = [c.formulas[1] for c in self.known if c.formulas[1].order < formulas[0].order]
        simpler = [] if is_rational(formulas[0]) else [x for x in simpler if x not in formulas]
        yield from self.by_third(both, way, simpler)
        yield from self.by_map(both, way)
        wrapped = [core for *_, (core, _) in map(monotone_maps.cores, formulas)] + [
            *map(monotone_maps.innermost, formulas)
        ]
        thirds = dict.fromkeys((*(claim.formulas[1] for claim in self.known), *wrapped))
        left = [x for x in thirds if x not in (*simpler, *formulas) and x.free & {P.m, P.n}]
        yield from self.by_third(both, way, left)


def by_monotone_map(
    claim: Claim, over: str, clock: Clock, lemmas: Sequence[Verdict] = ()
) -> tuple[Theorem, str] | None:
    """A theorem and its scope, if the claim follows from f and g ranking alike or in reverse."""
    if len(formulas := _formulas(claim)) != 2:
        return None
    space, both = claim.statement.within, functions(claim._replace(formulas=formulas), over)
    prover, ways = _Prover(space, clock, lemmas), both.directions()
    stated = [way for way in (1, -1) if claim.statement.conclusion is ranking(space, way).conclusion]
    for way in [way for way in stated or ways if way in ways]:
        alike = claim if claim.statement == ranking(space, way) else both.about(ranking(space, way))
        found = prover.first(both, alike, way, prover.arguments(both, way))
        if found and alike is not claim and (link := _link(found)):
            argument = partial(transfer.from_rankings, [link], formulas, prover.pair(both))
            found = _proved(
                argument, claim, (found.scope or over, over), partial(Search, clock, transfer.STEPS)
            )
        if found and found.theorem and found.scope:
            return found.theorem, found.scope
    return None
