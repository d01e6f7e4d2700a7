"""Naish's debugging models (section 5.3), and the exact chance that a measure ranks a cause high.

Whether a correct statement runs is independent of all else. So, once M and N are known, its m and n and
those of a bug are four independent binomials, and an expectation is a short sum of whole numbers.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import comb, lcm, prod
from typing import Any, NamedTuple

import numpy as np

from ...calculation.floats import Array
from ...errors import InputError
from ...logic.points import json_number
from ..order import Points
from .domains import positive_integer, rational, whole_points

HALF = Fraction(1, 2)
SCORES = ("pairs", "rank")
MAX_TESTS, MAX_STATEMENTS, MAX_DENOMINATOR = 60, 50, 10**9
MAX_PAIR_WORK = 5 * 10**7  # kinds of pair of bugs, times the fourth power of the tests


def chance(value: Any, name: str) -> Fraction:
    """A number from 0 to 1, exactly: 0.2, "1/5" or "20%"."""
    text = str(value).strip()
    exact = rational(text.removesuffix("%"))
    number = Fraction(-1 if exact is None else exact, 100 if text.endswith("%") else 1)
    if not 0 <= number <= 1:
        raise InputError(f"{name} must be from 0 to 1, such as 0.2, 1/5 or 20%, not {text[:40]!r}")
    # A float such as 1/3 stands for the simple fraction that rounds to it.
    if isinstance(value, float) and float(simple := number.limit_denominator(10**6)) == value:
        return simple
    if number.denominator > MAX_DENOMINATOR:
        raise InputError(f"{name} has too many digits: round {text[:40]} to at most nine places")
    return number


class Rates(NamedTuple):
    """The chances that an attribute holds of a case in the base set, and of a case outside it."""

    tpr: Fraction
    fpr: Fraction

    @property
    def fnr(self) -> Fraction:
        return 1 - self.tpr

    @property
    def per(self) -> Fraction:
        """The positive error rate (Definition 24)."""
        return self.fpr / (self.fnr + self.fpr) if self.fnr or self.fpr else HALF

    def to_dict(self) -> dict[str, Any]:
        return {name: json_number(getattr(self, name)) for name in ("tpr", "fnr", "fpr", "per")}


class ProgramLine(NamedTuple):
    fails: Fraction  # the chance that running it fails the test: 0 for a correct statement
    runs: Fraction = HALF


@dataclass(frozen=True, init=False)
class Model:
    """A program whose statements run, and fail, independently. A test fails if any statement does.

    `source` is one of "M1" to "M6", or lists each statement's chance of failing when it runs, as in
    "0.3, 0.9, 0, 0". A statement runs in half the tests, unless written "0.3@0.8" or (0.3, 0.8).
    """

    statements: tuple[ProgramLine, ...]
    name: str

    def __init__(self, source: Model | str | Iterable[Any], name: str | None = None) -> None:
        if isinstance(source, Model):
            name, source = name or source.name, source.statements
        elif isinstance(source, str) and (key := source.strip().upper()) in NAISH:
            source, name = NAISH[key], name or key
        if isinstance(source, str):
            source = re.sub(r"\s*@\s*", "@", source).strip("()[] ")
            parts = re.split(r"\s*;\s*|\s*,\s*|\s+", source.rstrip(",;"))
            if re.search("[a-df-z]", source, re.I):
                raise InputError(
                    f'no model is called {source[:40]!r}: use M1 to M6, or chances such as "0.3, 0.9, 0, 0"'
                )
            if re.search(r"\d,\d", source) and re.search(r";|\d\s+\d", source):
                raise InputError(
                    'write the model with decimal points and one kind of separator: "0.3, 0.9, 0, 0"'
                )
            source = [part.split("@") for part in parts]
        statements = tuple(map(_statement, source if isinstance(source, Iterable) else [source]))
        if len(statements) > MAX_STATEMENTS:
            raise InputError(f"a model may have at most {MAX_STATEMENTS} statements")
        name = name or ",".join(
            f"{float(s.fails):g}" + f"@{float(s.runs):g}" * (s.runs != HALF) for s in statements
        )
        vars(self).update(statements=statements, name=name)
        if not self.bugs or len(self.bugs) == len(statements):
            raise InputError(
                'a model needs a bug and a correct statement, as in "0.3, 0": 0 marks a correct one'
            )
        if self.passes in (0, 1):
            raise InputError(f"in the model {name} every test {'passes' if self.passes else 'fails'}")

    @property
    def bugs(self) -> list[ProgramLine]:
        return [s for s in self.statements if s.fails]

    @cached_property
    def passes(self) -> Fraction:
        return Fraction(prod(1 - s.runs * s.fails for s in self.statements))

    def joint(self, *chosen: ProgramLine) -> tuple[list[Fraction], list[Fraction]]:
        """The chance of each pattern of these statements running, in a failed test and in a passed one.

        The patterns count in binary, from none running to all.
        """
        happens, passes = [Fraction(1)], [self.passes / prod(1 - s.runs * s.fails for s in chosen)]
        for s in chosen:
            happens = [x * y for x in happens for y in (1 - s.runs, s.runs)]
            passes = [x * y for x in passes for y in (1 - s.runs, s.runs * (1 - s.fails))]
        failed = [(x - y) / (1 - self.passes) for x, y in zip(happens, passes, strict=True)]
        return failed, [x / self.passes for x in passes]

    def rates_of(self, statement: ProgramLine) -> Rates:
        return Rates(*(side[1] for side in self.joint(statement)))

    @property
    def rates(self) -> Rates:
        """Of a bug, on average."""
        each = list(map(self.rates_of, self.bugs))
        return Rates(*(Fraction(sum(side), len(each)) for side in zip(*each, strict=True)))

    def table(self, tests: int = 400) -> dict[str, Fraction]:
        """The expected table of a bug."""
        M, N, rates = tests * (1 - self.passes), tests * self.passes, self.rates
        return {"tp": M * rates.tpr, "fp": N * rates.fpr, "fn": M * rates.fnr, "tn": N * (1 - rates.fpr)}

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "statements": [
                {"fails": json_number(s.fails), "runs": json_number(s.runs)} for s in self.statements
            ],
            "table": {cell: json_number(value) for cell, value in self.table().items()},
            **self.rates.to_dict(),
        }


def _statement(given: Any) -> ProgramLine:
    parts = given if isinstance(given, list | tuple) else [given]
    if not 1 <= len(parts) <= 2:
        raise InputError(
            'a statement is its chance of failing, then perhaps its chance of running: "0.3@0.8"'
        )
    return ProgramLine(*map(chance, parts, ("a chance of failing", "a chance of running")))


NAISH = {"M1": "20%, 0, 0, 0"} | {f"M{k + 1}": f"{20 * k}%, {20 * k}%, 0, 0" for k in range(1, 6)}


class Spread(NamedTuple):
    """Chances, as whole numbers over one denominator."""

    weights: Array
    total: int


def _multinomial(trials: int, chances: list[Fraction]) -> Spread:
    """How often one statement runs, given (1 - p, p); or, given four chances, how often each of two does."""
    unit = lcm(*(c.denominator for c in chances))
    step = [int(c * unit) for c in chances]
    if len(step) == 2:
        row = [comb(trials, k) * step[1] ** k * step[0] ** (trials - k) for k in range(trials + 1)]
        return Spread(np.array(row, object), unit**trials)
    weights = np.ones((1, 1), object)
    for size in range(1, trials + 1):
        weights, before = np.zeros((size + 1, size + 1), object), weights
        for (i, j), weight in zip(np.ndindex(2, 2), step, strict=True):
            weights[i : i + size, j : j + size] += before * weight
    return Spread(weights, unit**trials)


def landing(rates: Rates, M: int, N: int) -> Spread:
    """The chance that an attribute lands on each whole point of the domain."""
    a, b = (_multinomial(size, [1 - rate, rate]) for size, rate in zip((M, N), rates, strict=True))
    return Spread(np.outer(a.weights, b.weights).ravel(), a.total * b.total)


def by_rank(ranks: Array, *weights: Array) -> tuple[Array, list[Array]]:
    """A point of each rank, lowest first, and each array of weights summed over the points of that rank."""
    order = np.argsort(ranks, kind="stable")
    starts = np.flatnonzero(np.diff(ranks[order], prepend=-2))
    return order[starts], [np.add.reduceat(w[order], starts) for w in weights]


def contest(ranks: Array, first: Spread, second: Spread) -> tuple[Fraction, Fraction]:
    """The chances that one attribute outranks an independent one, and that they tie."""
    _, (a, b) = by_rank(ranks, first.weights, second.weights)
    total = first.total * second.total
    return Fraction(a @ (np.cumsum(b) - b), total), Fraction(a @ b, total)


def _mixture(spreads: list[Spread]) -> Spread:
    """Of one of these attributes, taken at random."""
    total = lcm(*(s.total for s in spreads))
    return Spread(sum(s.weights * (total // s.total) for s in spreads), total * len(spreads))


def suite_points(tests: int) -> Points:
    """Every table of a suite in which some tests fail and some pass, domain by domain."""
    tests = positive_integer(tests, "the number of tests")
    if not 2 <= tests <= MAX_TESTS:
        raise InputError(f"the number of tests must be from 2 to {MAX_TESTS}")
    domains = [whole_points(M, tests - M) for M in range(1, tests)]
    M = np.repeat(np.arange(1, tests), list(map(len, domains)))
    return Points(
        M, tests - M, np.concatenate([d.m for d in domains]), np.concatenate([d.n for d in domains])
    )


class Suites:
    """A model's random suites of some number of tests, given that some fail and some pass."""

    def __init__(self, model: Model, tests: int) -> None:
        self.model, self.points = model, suite_points(tests)
        self.tests = tests = int(self.points.M[0] + self.points.N[0])
        odds = _multinomial(tests, [model.passes, 1 - model.passes]).weights[1:-1]
        self.chances = [Fraction(weight, odds.sum()) for weight in odds]
        self.cuts = np.flatnonzero(np.diff(self.points.M)) + 1
        self.bug, self.correct = (
            [_mixture([landing(rates, M, tests - M) for rates in group]) for M in range(1, tests)]
            for is_bug in (True, False)
            for group in [[model.rates_of(s) for s in model.statements if bool(s.fails) == is_bug]]
        )

    def overall(self, spreads: list[Spread]) -> Spread:
        """Over all the domains at once."""
        scales = [c / s.total for c, s in zip(self.chances, spreads, strict=True)]
        total = lcm(*(scale.denominator for scale in scales))
        return Spread(
            np.concatenate([s.weights * int(k * total) for s, k in zip(spreads, scales, strict=True)]), total
        )

    @cached_property
    def _pairs_of_bugs(self) -> list[list[tuple[int, Spread, Spread]]]:
        """For each domain and kind of pair: their number, and the chances of their m's and of their n's."""
        kinds = [
            (k, self.model.joint(*pair)) for pair, k in Counter(combinations(self.model.bugs, 2)).items()
        ]
        if len(kinds) * self.tests**4 > MAX_PAIR_WORK:
            raise InputError("too many unlike bugs for the rank score: use fewer tests, or the pairs score")
        return [
            [
                (k, _multinomial(M, failed), _multinomial(self.tests - M, passed))
                for k, (failed, passed) in kinds
            ]
            for M in range(1, self.tests)
        ]

    def _tied_bugs(self, ranks: Array, M: int) -> Fraction:
        """The expected number of pairs of bugs that tie. Bugs are not independent, as they share failures."""
        order = np.argsort(ranks)
        starts, ends = (np.searchsorted(ranks[order], ranks[order], side) for side in ("left", "right"))
        sizes = ends - starts
        partners = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes - starts, sizes)
        (m1, n1), (m2, n2) = (
            np.divmod(p, self.tests - M + 1) for p in (np.repeat(order, sizes), order[partners])
        )
        pairs = self._pairs_of_bugs[M - 1]
        return Fraction(
            sum(Fraction(k * (a.weights[m1, m2] @ b.weights[n1, n2]), a.total * b.total) for k, a, b in pairs)
        )

    def score(self, ranks: Array, rule: str) -> Fraction:
        """The expected score out of 100 of a ranking of `points`."""
        if rule not in SCORES:
            raise InputError(f"the score is {' or '.join(SCORES)}, not {rule!r}")
        size, bugs = len(self.model.statements), len(self.model.bugs)
        total = Fraction(0)
        for i, own in enumerate(np.split(ranks, self.cuts)):
            wins, ties = contest(own, self.bug[i], self.correct[i])
            if rule == "pairs":
                total += self.chances[i] * (wins + ties / 2)
            else:  # how far the mean rank of a bug falls short of the best possible, with ties ranked last
                shortfall = (size - bugs) * (1 - wins) + self._tied_bugs(own, i + 1) / bugs
                total += self.chances[i] * (1 - shortfall / size)
        return 100 * total
