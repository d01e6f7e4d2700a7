"""The rules for every K, with no refuter: each side condition, and the truth of each fact that is derived."""

import random
from contextlib import suppress
from itertools import permutations

import pytest

from stass_sym import Measure
from stass_sym.engine.budget import Clock, OutOfTime
from stass_sym.engine.summing.plans import _Planner, for_every_size
from stass_sym.kernel.exact import Evaluation, Undecided
from stass_sym.kernel.rules import Rejected
from stass_sym.kernel.terms import Term, apply
from stass_sym.library.matrix_properties import MATRIX_PROPERTIES, claims_of
from stass_sym.logic.matrices import OTHERS, MatrixClaim, treats_classes_alike, written_out
from stass_sym.logic.summation import has_value
from stass_sym.syntax.sums import BINDERS

from .brute_classes import random_formula


def claims(definition, text):
    return list(map(MatrixClaim.of, claims_of(definition, (Measure(text, "matrix").formula,))))


@pytest.mark.parametrize(
    "text, alike",
    [
        ("sum(C[i,j]*row[j] for i, j if i != j)", True),
        ("sum(C[i,i] + i for i)", True),
        ("sum(C[i,i]*i for i)", False),
        ("prod(C[i,i] + i for i)", False),
        ("sum(C[i,j] for i, j if i < j)", False),
        ("sum(C[i,i]*j for i, j if i != j)", False),
        ("C[1,1]", False),
        ("C[K,K]", False),
    ],
)
def test_which_formulas_treat_classes_alike(text, alike):
    assert treats_classes_alike(Measure(text).formula) is alike


@pytest.mark.parametrize(
    "text, id",
    [
        ("quadratic-kappa", "margin-determined"),
        ("weighted(precision)", "cell-monotone"),
        ("multiclass kappa", "cell-monotone"),
        ("macro F1", "relabel-invariant"),
        ("macro(jaccard)", "chance-bounded"),
        ("sum(row[i]*col[i] for i)", "relabel-invariant"),
        ("sum(C[i,j] for i, j if i < j)*max(K - 7, 0)", "transpose-symmetric"),
    ],
)
def test_false_properties_are_not_proved(text, id):
    assert not all(for_every_size(c, Clock(120), {}) for c in claims(MATRIX_PROPERTIES[id], text))


def totalled(term):
    """As `summation` reads it: a sum passes over terms with no value."""
    if term.op not in BINDERS:
        return Term(term.op, tuple(map(totalled, term.args))) if term.args else term
    body = totalled(term.args[0])
    return Term(
        term.op, (apply("if", has_value(body), body, 0) if term.op == "sum" else body, *term.args[1:])
    )


def false_facts(text, rng, instances=4):
    """Each derived fact that fails at a random instance, and then the number of trials."""
    trials = 0
    for claim in claims(rng.choice(list(MATRIX_PROPERTIES.values())), text)[-2:]:
        planner = _Planner(claim, Clock(1), {}, rng.choice([1, 1, 3]))
        with suppress(OutOfTime, ArithmeticError, Rejected):
            planner.show(planner.goal)
        for size in (rng.randint(max(2, len(claim.named)), 4) for _ in range(instances)):
            placing = rng.choice(list(claim._replace(is_symmetric=False).placings(size)))
            fixed = claim.at(placing).statement
            at = {v: rng.choice([0, 1, 1, 2, 7]) + (v in fixed.space.scales) for v in fixed.space.variables}
            others = [k for k in range(1, size + 1) if k not in placing.named]
            for fact, depth in (
                planner.known.items() if all(map(Evaluation(at).truth, fixed.hypotheses)) else ()
            ):
                for chosen in list(permutations(others, depth))[:2]:
                    with suppress(Undecided, KeyError):
                        spelt = written_out(totalled(fact), placing, dict(zip(OTHERS, chosen, strict=False)))
                        trials, truth = trials + 1, Evaluation(at).truth(spelt)
                        yield from [(text, fact, placing, at)] if truth is False else []
    yield trials


def test_every_fact_that_is_derived_is_true():
    rng = random.Random(1)
    found = [x for _ in range(6) for x in false_facts(random_formula(rng), rng)]
    assert [x for x in found if not isinstance(x, int)] == [] and sum(found) > 100
