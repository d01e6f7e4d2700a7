"""The rules for every K, with no search and no refuter: a case for each side condition."""

import pytest

from stass_sym.kernel.rules import Rejected, Step
from stass_sym.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, apply, equal, num, var
from stass_sym.logic.matrices import NAMED, OTHERS, PERMUTED, H, Matrix, MatrixClaim
from stass_sym.logic.summation import Facts, GeneralTheorem, Line, has_value, over, plain, term_at
from stass_sym.logic.tables import s
from stass_sym.syntax.sums import C, K, T, cell, col, row, total

ANY = Matrix.free(C)
a, i = NAMED[0], OTHERS[0]
x, y = var("#1"), var("#2")
EVIDENT = Step("evident")
TRACE = over("sum", x, cell(x, x))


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
HIGH, HIGHER = (over("greatest", x, margin(x)) for margin in (row, col))
UNITS = over("least", x, ONE), over("greatest", x, ONE)
CELLS = over("sum", x, cell(y, x))


def filtered(binder):
    return Term(binder.op, (binder.args[0], row(binder.args[2]) > 1, binder.args[2]))


def one_strict(left, right):
    return [*pointwise(">=", left, right), *pointwise(">", left, right, [a])], Line(
        "compare", 0, left > right
    )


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
    "a strict least term is beside a constant": one_strict(LOW, LOWER),
    "a least term is strictly below a constant, not above": one_strict(LOW, UNITS[0]),
    "a greatest term is strictly above a constant, not below": one_strict(UNITS[1], HIGH),
    "a strict comparison has no coefficient": (
        [(K >= 0, 0), *((ONE >= K * col(c), int(c is i)) for c in (a, i)), (ONE > K * col(a), 0)],
        Line("compare", 0, UNITS[1] > K * HIGHER),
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
    "a depth is not negative": ([], deduce(K >= 4, depth=-1)),
    "a symbol is left for the other classes": ([], Line("add_up", 4, ROWS >= ROWS)),
    "only a comparison has two sides": ([], Line("compare", 0, TRUE)),
    "a deduction has a proof": ([], Line("deduce", 0, FALSE)),
    "a term is not above itself": ([], deduce(FALSE, T > T)),
    "a term that equals itself has a value": ([], deduce(row(a) > 0, equal(1 / row(a), 1 / row(a)))),
    "s may be 1": ([], deduce(s > 1)),
    "two sums are two unknowns": ([], deduce(equal(ROWS, COLUMNS))),
    "a bound on a sum is not its value": ([(ROWS >= 0, 0)], deduce(ROWS <= 0, ROWS >= 0)),
    "the other classes may have errors": ([], deduce(equal(total(H), 0))),
    "a permuted class is no number": ([], deduce(Term("permuted", (a,)) ** 2 >= 0)),
    "a filtered sum does not add up": (
        pointwise(">=", ROWS, COLUMNS),
        Line("add_up", 0, filtered(ROWS) >= COLUMNS),
    ),
    "a mean is not its sum": ([], Line("evaluate", 0, over("mean", x, ONE))),
    "a filtered sum has fewer terms": ([], Line("evaluate", 0, filtered(over("sum", x, ONE)))),
    "a double sum has more terms": ([], Line("evaluate", 0, Term("sum", (ONE, TRUE, x, y)))),
    "only a sum is a margin": ([], Line("evaluate", 0, LOW)),
    "a margin is of a class": ([], Line("evaluate", 0, over("sum", x, cell(x, x + 1)))),
    "a filtered sum does not exchange": ([], Line("exchange", 0, filtered(over("sum", y, CELLS)))),
    "nor with a filtered one": ([], Line("exchange", 0, over("sum", y, filtered(CELLS)))),
    "nor with a least term": ([], Line("exchange", 0, over("sum", y, over("least", x, cell(y, x))))),
    "< is not >=": (pointwise(">=", LOW, LOWER), Line("compare", 0, LOW < LOWER)),
    "== is not >=": (pointwise(">=", LOW, LOWER), Line("compare", 0, equal(LOW, LOWER))),
    "a filtered greatest term may be less": (
        pointwise(">=", HIGH, HIGHER),
        Line("compare", 0, filtered(HIGH) >= HIGHER),
    ),
    "sums are left to add_up": (pointwise(">=", ROWS, COLUMNS), Line("compare", 0, ROWS >= COLUMNS)),
    "least terms do not add up": (
        [(row(c) >= col(c) + row(c), int(c is i)) for c in (a, i)],
        Line("compare", 0, LOW >= LOWER + LOW),
    ),
    "a bound has its class": ([], Line("bound", 0, LOW)),
    "a filter may leave the class out": ([], Line("bound", 0, filtered(LOW), (a,))),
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


def test_what_each_rule_gives():
    for op, value in {"sum": K * T, "prod": T**K, "least": T}.items():
        equal_terms = over(op, x, T)
        assert facts((has_value(value), 0)).take(Line("evaluate", 0, equal_terms)) is equal(
            equal_terms, value
        )
    assert facts().take(Line("bound", 0, HIGH, (a,))) is (HIGH >= row(a))
    exchanged = over("sum", y, over("sum", x, cell(x, y)))
    assert facts().take(Line("exchange", 0, over("sum", y, CELLS))).args[1] is exchanged


def test_a_fact_is_kept_at_its_own_depth():
    found = facts()
    assert not found.holds(found.take(deduce(K >= 3, depth=2)), 1)
    with pytest.raises(Rejected):
        GeneralTheorem(MatrixClaim(K >= 3, (), (), (ANY,), False), [deduce(K >= 3, depth=3)])


def test_filters_and_means_are_written_as_plain_sums():
    def only(term, otherwise):
        return apply("if", row(x) > 1, term, otherwise)

    mean = over("sum", x, only(T, 0)) / over("sum", x, only(ONE, 0))
    assert plain(filtered(over("mean", x, T))) is mean
    assert plain(filtered(P)) is over("prod", x, only(row(x) - 1, 1))
    assert plain(filtered(LOW)) is filtered(LOW)
    assert plain(Term("mean", (T, TRUE, y, x))).args[1] is over("sum", y, over("sum", x, ONE))


def test_a_count_has_a_value_whatever_its_subscript():
    assert has_value(row(over("sum", x, ONE / 0))) is TRUE


def test_only_a_term_that_has_a_value_as_typed_is_reordered():
    line = Line("reorder", 0, PERMUTED.put_in(ROWS))
    assert facts(values=(line.subject,)).take(line) is equal(ROWS, line.subject)
    with pytest.raises(Rejected):
        facts().take(line)


def test_a_term_in_a_branch_or_under_a_filter_need_not_have_a_value():
    inside = over("sum", x, 1 / row(x))
    assert facts(values=(inside,)).holds(has_value(1 / row(a)), 0)
    assert not facts(values=(apply("if", T > 5, inside, 0),)).holds(has_value(1 / row(a)), 0)
    assert not facts(values=(filtered(GAPPY),)).holds(has_value(1 / row(a)), 0)


def test_lines_must_reach_the_conclusion():
    with pytest.raises(Rejected):
        GeneralTheorem(MatrixClaim(TRACE <= T, (), (), (ANY,), False), [deduce(T >= 0)])
