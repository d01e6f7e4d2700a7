"""Statements on named measures and free tables, read and then evaluated against plain Python."""

import json
import re
from fractions import Fraction
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest

from stass_sym import InputError, Measure
from stass_sym.kernel.terms import TRUE, M, N, m, n, negation, var
from stass_sym.library import catalogue
from stass_sym.library.stating import read_assumption, read_theorem
from stass_sym.logic.claims import Claim
from stass_sym.logic.spaces import cells_of, tables
from stass_sym.logic.statements import call, same_sign
from stass_sym.logic.tables import P
from stass_sym.syntax.printing import to_text

SMALL = [cells for cells in product(range(3), repeat=4) if any(cells)]


def table(*cells):
    if min(cells) < 0 or not any(cells):
        raise ZeroDivisionError  # no table, so no instance
    return SimpleNamespace(**dict(zip(("tp", "fp", "fn", "tn"), map(Fraction, cells), strict=True)))


def mix(x, a, y, b):
    return table(*(x * p + y * q for p, q in zip(vars(a).values(), vars(b).values(), strict=True)))


def f1(t):
    return 2 * t.tp / (2 * t.tp + t.fp + t.fn)


def jac(t):
    return t.tp / (t.tp + t.fp + t.fn)


def tpr(t):
    return t.tp / (t.tp + t.fn)


def det(t):
    return t.tp * t.tn - t.fp * t.fn


def odds(t):
    return t.tp * t.tn / (t.fp * t.fn)


def fails(stated, *cells, **parameters):
    """Whether the claim fails at these tables, as the engine sees it."""
    names = stated.definition.statements[0].space.names
    if names[1:]:
        values = {
            v: x for name, t in zip(names, cells, strict=True) for v, x in zip(cells_of(name), t, strict=True)
        }
    else:
        tp, fp, fn, tn = cells[0]
        values = {M: tp + fn, N: fp + tn, m: tp, n: fp}
    values |= {var(f"${name}"): value for name, value in parameters.items()}
    formulas = tuple(f.term for f in stated.measures.values())
    claims = [Claim(s, formulas, ranges=stated.ranges) for s in stated.definition.statements]
    return any(claim.fails_at(values, "whole") for claim in claims)


def again(stated, notation=None):
    where = {name: Measure.from_dict(f.to_dict()) for name, f in stated.measures.items()}
    return read_theorem(stated.definition.words, where, stated.params, notation)


# & and | evaluate both sides, so that a gap anywhere leaves no instance.
READINGS = [
    ("f1 <= jaccard", lambda a: f1(a) <= jac(a)),
    (r"F_1 \le \mathrm{Jaccard}", lambda a: f1(a) <= jac(a)),
    ("0 < jaccard < f1 ≤ 2/3", lambda a: (0 < jac(a)) & (jac(a) < f1(a)) & (f1(a) <= Fraction(2, 3))),
    ("TPR > 1/2 if f1 > 1/2", lambda a: (tpr(a) > 0.5) | (f1(a) <= 0.5)),
    ("tp = 0 or fp/fn > 1", lambda a: (a.tp == 0) | (a.fp / a.fn > 1)),
    ("not (tp > 0 and odds_ratio > 1)", lambda a: not (a.tp > 0) & (odds(a) > 1)),
    ("log_odds_ratio(A) > 0", lambda a: 1 / odds(a) < 1),
    ("f1 > 1/2 iff TPR > 1/2", lambda a: (f1(a) > 0.5) == (tpr(a) > 0.5)),
    (r"tp > 0 \iff fp > 0 if fn = 1", lambda a: ((a.tp > 0) == (a.fp > 0)) | (a.fn != 1)),
    ("tn = 1 or (tp > 0 ⇔ fp/fn > 0)", lambda a: (a.tn == 1) | ((a.tp > 0) == (a.fp / a.fn > 0))),
    (
        "(tp > 0 if fp > 0) and (tn > 0 if fn > 1)",
        lambda a: (a.tp > 0 or not a.fp) and (a.tn > 0 or a.fn < 2),
    ),
    ("tp > 0 if fp > 0, fn > 0", lambda a: a.tp > 0 or not a.fp or not a.fn),
    ("(tp/fp if fp > 0 else 0) >= 1", lambda a: (a.tp / a.fp if a.fp else 0) >= 1),
    ("|D| <= |fp - fn|", lambda a: abs(det(a)) <= abs(a.fp - a.fn)),
    ("sign(D) = sign(f1 - 1/2)", lambda a: (det(a) > 0, det(a) < 0) == (f1(a) > 0.5, f1(a) < 0.5)),
    ("f1(tp+1, fp, fn-1, tn) > 2*f1", lambda a: f1(table(a.tp + 1, a.fp, a.fn - 1, a.tn)) > 2 * f1(a)),
    ("recall(tn, fn, fp, tp) >= recall", lambda a: tpr(table(a.tn, a.fn, a.fp, a.tp)) >= tpr(a)),
    ("support(A) > 1/3", lambda a: 3 * a.tp > a.tp + a.fp + a.fn + a.tn),
    ("f1(B) > B.fp/2", lambda b: f1(b) > b.fp / 2),
    ("tp(fp + 1) > 2 jaccard", lambda a: a.tp * (a.fp + 1) > 2 * jac(a)),
    ("ad - bc > 0 iff f1 > 1/2", lambda a: (det(a) > 0) == (f1(a) > 0.5)),
    ("f1(2*A + B) >= f1(B)", lambda a, b: f1(mix(2, a, 1, b)) >= f1(b)),
    ("f1((A + 3B)/2)^2 >= f1(A)/2", lambda a, b: f1(mix(1, a, 3, b)) ** 2 >= f1(a) / 2),
    ("jaccard(A - C) < jaccard(A)", lambda a, c: jac(mix(1, a, -1, c)) < jac(a)),
    ("(A - B).fn > 0", lambda a, b: mix(1, a, -1, b).fn > 0),
    ("A.TPR <= TPR(B) if A.tp <= B.tp", lambda a, b: (tpr(a) <= tpr(b)) | (a.tp > b.tp)),
    (r"\mathit{tp}_{A} \ge tn(B) + D(A)", lambda a, b: a.tp >= b.tn + det(a)),
    ("f1(A.tp, B.fp, A.fn, B.tn) > B.f1", lambda a, b: f1(table(a.tp, b.fp, a.fn, b.tn)) > f1(b)),
    ("f1(B.tp*A + B) > 1/2", lambda a, b: f1(mix(b.tp, a, 1, b)) > 0.5),
    ("f1(A) + f1(B) >= 2*f1(C)", lambda a, b, c: f1(a) + f1(b) >= 2 * f1(c)),
]


@pytest.mark.parametrize(("text", "holds"), READINGS, ids=[text for text, _ in READINGS])
def test_a_reading_fails_exactly_where_python_says(text, holds):
    stated, count = read_theorem(text), holds.__code__.co_argcount
    seen = set()
    for cells in list(product(SMALL[:: 1 + 2 * (count > 2)], repeat=count))[:: 1 + 22 * (count > 1)]:
        try:
            expected = not holds(*(table(*t) for t in cells))
        except ZeroDivisionError:
            expected = False
        assert fails(stated, *cells) == expected, cells
        seen.add(expected)
    assert seen == {True, False}
    assert again(stated) == stated


def test_named_tables_are_the_spaces_own():
    (one,) = read_theorem("  mcc <=\n f1(A) ").definition.statements
    assert one == (call("mcc", P) <= call("f1", P), (), tables("A"), ("mcc", "f1"))
    space = tables("A", "C")
    (two,) = read_theorem("sign(mcc(A)) = sign(mcc(C))").definition.statements
    assert two.within is space
    assert two.conclusion is same_sign(*(call("mcc", t) for t in space.tables.values()))


def test_gaps_are_assumed_away_first_and_iff_is_two_statements():
    there, back = read_theorem("mcc > 0 iff tp/fp > f1 if fn > 0").definition.statements
    assert to_text(there.hypotheses[0]) == to_text(back.hypotheses[0]) == "fp != 0"
    assert back.hypotheses[-1] is negation(there.hypotheses[-1])
    assert back.conclusion is negation(there.conclusion)
    assert set(there.calls) == set(back.calls) == {call("mcc", P), call("f1", P)}


@pytest.mark.parametrize(
    "name", ["neg", "pos", "det", "total", "acc", "rec", "add", "mcc", "m", "D", "pi", "B"]
)
def test_a_where_name_shadows_any_other(name):
    stated = read_theorem(f"{name}(A) <= {name}(C)", {name: "fp + 2*tn", "unused": "tp"})
    assert list(stated.measures) == [name]
    assert fails(stated, (0, 1, 0, 1), (5, 2, 5, 0))
    assert not fails(stated, (5, 2, 5, 0), (0, 1, 0, 1))
    assert ("shadows" in "".join(stated.notes)) == (name in ("acc", "rec", "total", "mcc", "m", "B", "D"))
    assert again(stated) == stated


def test_where_formulas_use_parameters_the_catalogue_and_earlier_names(monkeypatch):
    where = ["g = 1 - jaccard", "h=w*g + f_beta", "spare = v*tp"]
    stated = read_theorem("h <= u", where, {"w": (0, 1), "u": [1, None], "v": None, "beta": 1})
    assert stated.params == ("0 < w < 1", "1 < u", "beta=1")
    assert to_text(stated.ranges) == "0 < w and w < 1 and 1 < u"
    cells, w = (1, 1, 0, 0), Fraction(9, 10)
    value = w * (1 - jac(table(*cells))) + f1(table(*cells))
    assert fails(stated, cells, w=w, u=value - Fraction(1, 1000))
    assert not fails(stated, cells, w=w, u=value)
    monkeypatch.setattr(catalogue, "_index", dict)
    assert again(stated)[:4] == stated[:4]


@pytest.mark.parametrize(
    ("params", "declared"),
    [
        (None, ("alpha>=0", "beta>=0")),
        ("beta>1", ("beta>1", "alpha>=0")),
        ("alpha<beta", ("alpha<beta", "alpha>=0", "beta>=0")),
        ("beta=2", ("beta=2", "alpha>=0")),
    ],
)
def test_a_family_takes_the_given_range_or_its_own(params, declared):
    stated = read_theorem("tversky <= jaccard if alpha >= 1", params=params)
    assert stated.params == declared
    assert again(stated) == stated


def test_a_given_measure_keeps_its_values_and_ranges():
    g = Measure("tversky", params=["alpha<beta", "beta=2"])
    stated = read_theorem("g <= f_beta", {"g": g}, undefined=0)
    assert to_text(stated.ranges) == "alpha >= 0 and alpha < 2 and beta > 0"
    assert stated.measures["f_beta"].to_dict()["undefined"] == "0"
    assert again(stated) == stated
    assert read_theorem("g < 1", {"g": Measure("f-beta", params="beta=2")}).ranges is TRUE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("jacard <= f1", "did you mean jaccard"),
        ("tanimoto <= f1", "Write jaccard or rogers_tanimoto"),
        ("odds-ratio > 1", "Write odds_ratio"),
        ("f1-score > 0", "may be one name"),
        ("jaccard-m > 0", "Write jaccard_m"),
        ("balanced accuracy > 0", "Write balanced_accuracy"),
        ("A <= B", "A is a table, not a number"),
        ("abs(A) > 0", "A is a table, not a number"),
        ("mcc(tp) > 0", "not a table"),
        ("mcc(2) > 0", "not a table"),
        ("mcc(A + 1) > 0", "cannot be added to a table"),
        ("mcc(A*B) > 0", "not multiplied"),
        ("mcc(1/A) > 0", "not multiplied"),
        ("mcc(A^2) > 0", "not a table"),
        ("mcc(sqrt(A)*B) > 0", "where a number must"),
        ("mcc(A, B) > 0", "has 2 arguments"),
        ("mcc(A, B, C, A) > 0", "A is a table, not a number"),
        ("mcc(f1(A)*B) > 0", "made from a measure's value"),
        ("mcc(M, N, m, n) > 0", "not the margins"),
        ("mcc(A + D) > 0", "up to three tables"),
        ("X.tp > 0", "up to three tables"),
        ("f1(A) <= f1(B) if tp > 0", "write tp(A) or tp(B)"),
        ("f1(B) <= mcc", "write mcc(B)"),
        ("mcc + 1", "compares nothing"),
        ("N*mcc^2 = chi2", "Write T for the total"),
        ("P(A) > 0", "tables here"),
        ("mn > op", "Write o*p or op(A)"),
        ("mcc > 0 if tp > 0 iff fp > 0", "unclear"),
        ("mcc > 0 iff tp > 0 iff fp > 0", "unclear"),
        ("mcc > 0 if tp > 0 and f1 > 0 if fp > 0", "Use one if"),
        ("mcc > 0 if tp > 0, f1 > 0 if fp > 0", "unclear"),
        ("mcc > lambda", "declare it"),
        ("A. > 0", "follow the dot"),
        ("", "no formula"),
    ],
)
def test_bad_statements_are_refused(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_theorem(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": ["g"]}, "Name a measure as in"),
        ({"where": {"my-g": "tp"}}, "cannot name a measure"),
        ({"where": {"g_1": "tp", "g1": "fp"}}, "two formulas"),
        ({"where": {"g": "tp +"}}, "In the formula of g"),
        ({"where": 3}, "where maps names"),
        ({"params": "bta>1"}, "lack"),
        ({"params": "beta=2, beta>3"}, "no values"),
        ({"params": {"beta": (1, 2, 3)}}, "two ends"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        read_theorem("f_beta <= 1", **options)


def test_limits_hold_once_names_are_written_out():
    doubling = {"g0": "mcc"} | {f"g{i + 1}": f"g{i}*g{i} + 1" for i in range(40)}
    for text, where in [
        ("g40 > 0", doubling),
        ("g^900 > 0", {"g": "tp^900"}),
        ("+".join(["mi"] * 900) + ">0", {}),
    ]:
        with pytest.raises(InputError, match="limit"):
            read_theorem(text, where)


def test_an_assumption_has_the_names_of_its_statement():
    where = {"mcc": "w*tp", "g": "mcc + fp"}
    stated = read_theorem("mcc >= 0", where, "w>0")
    read = read_assumption("g > jaccard, fn > 0", stated, where)
    assert to_text(read) == "w*tp + fp > tp/(tp + fp + fn) and fn > 0"
    for text in ("f1(B) > 0", "f_beta > 0", "f1(tn, fn, fp, tp) > 0"):
        with pytest.raises(InputError, match="assumption"):
            read_assumption(text, stated, where)


def test_every_published_statement_reads_and_reads_back():
    for line in (Path(__file__).parent / "data" / "theorems.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        stated = read_theorem(row["statement"], row["where"], row.get("params"))
        assert stated.measures.keys() == row["where"].keys()
        assert again(stated) == stated
