"""The rules for every K, with no refuter: each side condition, and the truth of each fact that is derived."""

import random
from contextlib import suppress
from itertools import permutations

import pytest

from stass_sym import Measure
from stass_sym.engine.budget import Clock, OutOfTime
from stass_sym.engine.summing.plans import _Planner, for_every_size
from stass_sym.kernel.exact import Evaluation, Undecided
from stass_sym.kernel.rules import Rejected, Step
from stass_sym.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, apply, equal, num, var
from stass_sym.library.matrix_properties import ANY, MATRIX_PROPERTIES, Stated, claims_of
from stass_sym.logic.matrices import NAMED, OTHERS, PERMUTED, MatrixClaim, treats_classes_alike, written_out
from stass_sym.logic.summation import Facts, GeneralTheorem, Line, has_value, over, term_at
from stass_sym.syntax.sums import BINDERS, K, T, cell, col, row

from .brute_classes import random_formula

a, b = NAMED[:2]
i, j = OTHERS[:2]
x, y = var("#1"), var("#2")
EVIDENT = Step("evident")
TRACE = over("sum", x, cell(x, x))


def claims(definition, text):
    return list(map(MatrixClaim.of, claims_of(definition, (Measure(text, "matrix").formula,))))


def facts(*known, named=(a,), values=()):
    """Each known fact is given with its depth."""
    found = Facts(MatrixClaim(TRUE, tuple(equal(v, v) for v in named), values, (ANY,), False))
    for fact, depth in known:
        found.learn(fact, depth)
    return found


def pointwise(relation, left, right, at=(a, i)):
    return [(Term(relation, (term_at(left, c), term_at(right, c))), int(c is i)) for c in at]


def deduce(fact, *given, depth=0, opaque=()):
    return Line("deduce", depth, fact, given, opaque, EVIDENT)


ROWS, COLUMNS = (over("sum", x, margin(x) * margin(x)) for margin in (row, col))
P, Q = (over("prod", x, margin(x) - 1) for margin in (row, col))
LOW, LOWER = (over("least", x, margin(x)) for margin in (row, col))
POSITIVE = [(col(a) - 1 >= 0, 0), (col(i) - 1 >= 0, 1)]
GAPPY = over("least", x, 1 / row(x))

# For each side condition: facts that would do without it, and a line whose fact would then be unsound.
UNSOUND = {
    "a fact is known": ([], deduce(K > 5, K > 5)),
    "no fact moves to a lesser depth": ([(K >= 3, 2)], deduce(K >= 3, K >= 3)),
    "there may be no further class": ([], deduce(K >= 3, depth=1)),
    "a class is in hand": ([], deduce(row(i) >= 0)),
    "a fact has a value": ([], deduce(1 / row(a) >= 0)),
    "an opaque term has a value": ([], deduce((1 / row(a)) ** 2 >= 0, opaque=(1 / row(a),))),
    "a sum is an unknown number": ([], deduce(TRACE >= 0)),
    "the rest of the matrix may hold cases": ([], deduce(equal(T, row(a)))),
    "a subscript is a class": ([], deduce(row(num(1)) + row(num(2)) <= T)),
    "a permuted class is not another": ([], deduce(row(a) + row(Term("permuted", (a,))) <= T)),
    "nothing is left to z3": ([], Line("deduce", 0, FALSE, proof=Step("solver"))),
    "the other classes compare": (pointwise(">=", ROWS, COLUMNS, [a]), Line("add_up", 0, ROWS >= COLUMNS)),
    "the named classes compare": (pointwise(">=", ROWS, COLUMNS, [i]), Line("add_up", 0, ROWS >= COLUMNS)),
    "the others cannot be set apart": ([], Line("add_up", 0, ROWS >= COLUMNS, (a, i))),
    "classes apart leave it weak": (
        pointwise(">", ROWS, COLUMNS, [i]),
        Line("add_up", 0, ROWS > COLUMNS, (a,)),
    ),
    "a class apart has a value": (
        [(1 / row(i) >= 0, 1)],
        Line("add_up", 0, over("sum", x, 1 / row(x)) >= 0, (a,)),
    ),
    "a coefficient is the same for each class": (
        [((row(i) - 1) * cell(c, c) >= 0, 1) for c in (a, i)],
        Line("add_up", 0, (row(i) - 1) * TRACE >= 0),
    ),
    "!= does not add up": (pointwise("!=", ROWS, COLUMNS), Line("add_up", 0, apply("!=", ROWS, COLUMNS))),
    "only sums add up": (pointwise(">=", P, Q), Line("add_up", 0, P >= Q)),
    "factors are not negative": (pointwise(">=", P, Q), Line("compare", 0, P >= Q)),
    "strict factors are positive": (
        [*pointwise(">=", P, Q), *pointwise(">", P, Q, [a]), *POSITIVE],
        Line("compare", 0, P > Q),
    ),
    "a strict least term is beside a constant": (
        [*pointwise(">=", LOW, LOWER), *pointwise(">", LOW, LOWER, [a])],
        Line("compare", 0, LOW > LOWER),
    ),
    "the strict class exists": (
        [(ONE >= col(a), 0), (ONE >= col(i), 1), (ONE > col(i), 1)],
        Line("compare", 0, over("least", x, ONE) > LOWER),
    ),
    "two of one kind": (pointwise(">=", LOW, LOWER), Line("compare", 0, LOW >= over("greatest", x, col(x)))),
    "a coefficient of a least term is not negative": (
        [(equal(row(c), (3 - K) * col(c)), int(c is i)) for c in (a, i)],
        Line("compare", 0, equal(LOW, (3 - K) * LOWER)),
    ),
    "a product has no coefficient": (
        [(K >= 0, 0), *((equal(row(c) - 1, K * (col(c) - 1)), int(c is i)) for c in (a, i))],
        Line("compare", 0, equal(P, K * Q)),
    ),
    "a bounded term has a value": ([], Line("bound", 0, GAPPY, (a,))),
    "a bound is at a class": ([], Line("bound", 0, over("least", x, x), (ZERO,))),
    "only a least or greatest term bounds": ([], Line("bound", 0, P, (a,))),
    "equal terms have a value": ([], Line("evaluate", 0, over("sum", x, 1 / (K - 2)))),
    "a diagonal is no margin": ([], Line("evaluate", 0, TRACE)),
    "only sums exchange": ([], Line("exchange", 0, over("least", y, over("sum", x, cell(y, x))))),
    "an index as a number cannot be reordered": (
        [],
        Line("reorder", 0, over("sum", x, x * PERMUTED.put_in(row(x)))),
    ),
    "a class is not bound": ([], Line("evaluate", 0, over("sum", a, row(a)))),
}


@pytest.mark.parametrize("condition", UNSOUND)
def test_side_conditions(condition):
    known, line = UNSOUND[condition]
    with pytest.raises(Rejected):
        facts(*known, values=(line.subject,) * (line.rule == "reorder")).take(line)


def test_the_rules_do_apply():
    assert facts().take(deduce(row(a) + row(i) <= T, depth=1)) is (row(a) + row(i) <= T)
    assert facts().take(deduce(K >= 3, depth=2)) is (K >= 3)
    assert facts(*pointwise(">=", P, Q), *POSITIVE).take(Line("compare", 0, P >= Q)) is (P >= Q)
    added = facts(*pointwise(">=", ROWS, COLUMNS, [i])).take(Line("add_up", 0, ROWS >= COLUMNS, (a,)))
    assert added is (ROWS >= COLUMNS + (row(a) * row(a) - col(a) * col(a)))


def test_a_sum_in_a_branch_need_not_have_a_value():
    inside = over("sum", x, 1 / row(x))
    assert facts(values=(inside,)).holds(has_value(1 / row(a)), 0)
    assert not facts(values=(apply("if", T > 5, inside, 0),)).holds(has_value(1 / row(a)), 0)


def test_lines_must_reach_the_conclusion():
    with pytest.raises(Rejected):
        GeneralTheorem(claims(Stated.read("accuracy <= 1").definition, "T")[0], [deduce(T >= 0)])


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
