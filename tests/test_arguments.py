"""Each side condition of an argument about all measures, with no search and no refuter."""

from fractions import Fraction

import pytest

from stass_sym.engine.budget import Clock
from stass_sym.engine.impossibility import linear
from stass_sym.kernel.rules import Rejected, Step
from stass_sym.kernel.terms import TRUE, ZERO, M, N, apply, as_term, equal, m, n, negation, var
from stass_sym.logic.arguments import (
    CONTRADICTION,
    EQUAL_TABLES,
    Argument,
    Case,
    Unknowns,
    Use,
    check,
    has_sorts,
    is_about_f,
)
from stass_sym.logic.baseline import MEAN
from stass_sym.logic.spaces import ONE_TABLE, space
from stass_sym.logic.statements import Statement, call, f
from stass_sym.logic.tables import P, Q, Table, k

EVIDENT, HALF = Step("evident"), Fraction(1, 2)
POSITIVE, NEGATIVE = Statement(f(P) > 0), Statement(f(P) < 0)
ON_ANY_TABLE = {"first": POSITIVE._replace(within=ONE_TABLE), "second": NEGATIVE._replace(within=ONE_TABLE)}


def use(statement, *values):
    return Use(statement, tuple(map(as_term, values)))


def argument(uses, goal=CONTRADICTION, condition=TRUE):
    """Its last proof is right, so only an instance or a case can be at fault."""
    unknowns = Unknowns()
    denied = negation(unknowns.said(Use(goal, goal.space.variables)))
    found = linear.reasoning([*map(unknowns.said, uses), denied], Clock(10))
    proofs = (*[EVIDENT] * len(uses), linear.steps(found))
    return Argument(goal, (Case(condition, tuple(uses), proofs),), EVIDENT)


def accepted(uses, over="whole", known=None, **options):
    try:
        check(argument(uses, **options), [one.statement for one in uses] if known is None else known, over)
    except Rejected:
        return False
    return True


def clash_at(*table, first=POSITIVE, second=NEGATIVE):
    return [use(first, *table), use(second, *table)]


@pytest.mark.parametrize(
    "table", [(1, 1, 0, 0), (1, 1, 1, 1), (0, 2, 0, 1), (2, 0, 1, 0), (1, 2, 2, 0), (2, 2, -1, 2)]
)
def test_a_table_with_an_empty_margin_or_a_negative_cell_is_no_instance(table):
    for statements in ({}, ON_ANY_TABLE):
        assert accepted(clash_at(1, 1, 1, 0, **statements))
        assert not accepted(clash_at(*table, **statements))


@pytest.mark.parametrize("image", [Table(M, N, m, ZERO), Table(M, N, m - 1, n + 1)])
def test_nor_may_an_image_have_an_empty_margin_or_a_negative_cell(image):
    both = {"first": Statement(f(P) > f(image)), "second": Statement(f(P) < f(image))}
    assert accepted(clash_at(2, 2, 1, 1, **both))
    assert not accepted(clash_at(2, 2, 0, 1, **both))


@pytest.mark.parametrize(
    ("table", "among"),
    [
        ((1, 2, HALF, 0), {"integral", "real"}),
        ((1, 2, HALF, 1), {"real"}),
        ((1, 3, HALF, 0), {"real"}),
        ((HALF, 1, 0, 1), {"real"}),
    ],
)
def test_a_point_must_be_among_those_that_count(table, among):
    assert {over for over in ("whole", "integral", "real") if accepted(clash_at(*table), over)} == among
    assert not accepted(clash_at(*table, **ON_ANY_TABLE), "integral")  # which only a domain has


@pytest.mark.parametrize(("scale", "among"), [(HALF, {"real"}), (0, set()), (1, {"whole", "real"})])
def test_a_scale_is_positive_and_whole(scale, among):
    image = f(Table(M, N + k, m, n))
    uses = clash_at(1, 1, scale, 1, 0, first=Statement(image > 0), second=Statement(image < 0))
    assert {over for over in ("whole", "real") if accepted(uses, over)} == among


def test_a_term_is_integral_only_if_it_is_for_both_kinds_of_point():
    goal = Statement(f(P) > f(Q))
    assert has_sorts(use(POSITIVE, N, M, N - n, M - m), goal, "integral")
    assert has_sorts(use(POSITIVE, M, N, M * n / N, N * m / M), goal, "integral")
    assert not has_sorts(use(POSITIVE, M, N, M * n / N, N * m / M), goal, "whole")
    for table in ((M, N + 1, m, n), (M, N, m, Q.n)):
        assert has_sorts(use(POSITIVE, *table), goal, "whole")
        assert not has_sorts(use(POSITIVE, *table), goal, "integral")


def test_a_hypothesis_must_hold_and_be_defined():
    for hypothesis in (n > 0, equal(n / n, 1)):
        assert accepted(clash_at(2, 2, 1, 1, first=Statement(f(P) > 0, (hypothesis,))))
        assert not accepted(clash_at(2, 2, 1, 0, first=Statement(f(P) > 0, (hypothesis,))))


def test_a_hypothesis_on_f_is_not_taken_for_granted():
    uses = clash_at(1, 1, 1, 0, first=Statement(f(P) > 0, (f(P) > 5,)))
    cases = argument(clash_at(1, 1, 1, 0)).cases
    with pytest.raises(Rejected):
        check(
            Argument(CONTRADICTION, (cases[0]._replace(uses=tuple(uses)),), EVIDENT),
            [*uses[0][:1], NEGATIVE],
            "whole",
        )


def test_a_conclusion_with_no_value_says_nothing():
    never = Statement(f(P) * 0 / n > 0)
    for fp, is_accepted in ((1, True), (0, False)):
        found = Argument(
            CONTRADICTION, (Case(TRUE, (use(never, 2, 2, 1, fp),), (EVIDENT, EVIDENT)),), EVIDENT
        )
        if is_accepted:
            check(found, [never], "whole")
        else:
            with pytest.raises(Rejected):
                check(found, [never], "whole")


def test_only_the_properties_assumed_may_be_used():
    assert not accepted(clash_at(1, 1, 1, 0), known=[POSITIVE])


@pytest.mark.parametrize("other", [(3, 2, 1, 1), (2, 3, 1, 1), (2, 2, 0, 1), (2, 2, 1, 0)])
def test_only_equal_tables_have_one_value(other):
    equated = use(EQUAL_TABLES, 1, 1, 1, 1, *Table(*other).cells.values())
    assert not accepted([use(POSITIVE, 2, 2, 1, 1), use(NEGATIVE, *other), equated])


def test_only_equal_tables_share_an_unknown():
    unknowns = Unknowns()
    assert unknowns.at((M, N, apply("abs", m), n)) is not unknowns.at((M, N, apply("abs", n), n))
    assert unknowns.at((M, N, M - (M - m), n)) is unknowns.at(P) is not unknowns.at((M, N, n, m))


def test_the_cases_must_cover_the_goal():
    partly = Statement(f(P) > 0, (m > 0,))
    assert accepted([use(partly, *P)], goal=partly, condition=m > 0)
    assert not accepted([use(partly, *P)], goal=POSITIVE, condition=m > 0)
    assert not accepted([use(partly, *P)], goal=POSITIVE)
    with pytest.raises(Rejected):
        check(Argument(POSITIVE, (), EVIDENT), [], "whole")
    assert not accepted([use(POSITIVE, *P)], goal=POSITIVE, condition=equal(m / m, 1))  # it has a gap


def test_a_case_may_not_speak_of_the_unknown_values():
    value = var("f.0")
    assert not accepted([use(POSITIVE, *P)], goal=POSITIVE, condition=equal(value, value))
    assert not accepted([use(POSITIVE, M, N, m + 0 * value, n)], "real", goal=POSITIVE)


def test_a_use_gives_each_variable_a_value():
    assert not accepted([use(POSITIVE, M, N, m * m / m, n)], goal=POSITIVE)
    with pytest.raises(Rejected):
        check(Argument(POSITIVE, (Case(TRUE, (use(POSITIVE, M),), ()),), EVIDENT), [POSITIVE], "whole")


def test_a_mean_is_not_a_value_of_f():
    assert not accepted(clash_at(1, 1, 1, 0, first=Statement(call(MEAN, P) > 0)))
    assert not accepted([use(POSITIVE, *P)], goal=Statement(call(MEAN, P) > 0))


def test_nor_is_a_statement_on_f_of_f_or_on_a_parameter_or_on_a_matrix():
    on_counts = Statement(var("c") > 0, (), space("counts", ("c",), ()))
    for other in (Statement(f(Table(M, N, f(P), n)) > 0), Statement(f(P) > var("$a")), on_counts):
        assert not is_about_f(other)


def test_each_part_needs_the_kernels_own_proof():
    (case,) = argument(clash_at(1, 1, 1, 0)).cases
    for proofs in (case.proofs[:-1], (*case.proofs[:-1], Step("solver"))):
        with pytest.raises(Rejected):
            check(
                Argument(CONTRADICTION, (case._replace(proofs=proofs),), EVIDENT),
                [POSITIVE, NEGATIVE],
                "whole",
            )
