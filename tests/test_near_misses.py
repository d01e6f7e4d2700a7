"""A `holds_if` is true as a reader takes it, and a result is true only if it says something."""

import json
from itertools import product

import pytest
from click.testing import CliRunner

from stass_sym import Measure, check, screen
from stass_sym.analysis.saving import certificate
from stass_sym.certificate.verification import replay
from stass_sym.cli import main

F1 = "2*tp/(2*tp + fp + fn)"
IMAGES = {
    "absolute-general-scalable": lambda a, b, c, d: (1, (2 * a, 3 * b, 2 * c, 3 * d)),
    "absolute-null-invariant": lambda a, b, c, d: (1, (a, b, c, d + 2)),
    "absolute-shift-invariant": lambda a, b, c, d: (1, (a, b + 2, c, d)),
    "inversion-invariant": lambda a, b, c, d: (1, (d, c, b, a)),
    "absolute-nm-antisymmetric": lambda a, b, c, d: (-1, (b, a, d, c)),
    "commutative": lambda a, b, c, d: (1, (a, c, b, d)),
}


def value(measure, cells):
    return measure.at(**dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True)))


def test_a_condition_does_not_bind_the_image():
    assert value(Measure(F1), (40, 10, 10, 40)) != value(Measure(F1), (40, 20, 10, 80))
    assert check(F1, "absolute-general-scalable")[0].holds_if is None


@pytest.mark.parametrize(
    "text",
    [F1, "accuracy", "crupi-z", "max(tp*tn - fp*fn, 0)", "m/min(M, N)", "m/min(N, M) if n = 0 else 0"],
)
def test_each_near_miss_holds_from_every_table_that_meets_it(text):
    f, seen = Measure(text), 0
    for result in check(f, list(IMAGES)):
        meets = Measure(f"1 if {result.holds_if} else 0") if result.holds_if else None
        for cells in product(range(4), repeat=4) if result.holds_if else ():
            sign, image = IMAGES[result.id](*cells)
            if all(t[0] + t[2] and t[1] + t[3] for t in (cells, image)) and value(meets, cells):
                before, after = value(f, cells), value(f, image)
                assert None in (before, after) or before == sign * after, (result.id, cells)
                seen += 1
    assert seen or text in (F1, "accuracy")


@pytest.mark.parametrize(
    ("text", "id", "condition"),
    [
        ("m/max(M, N)", "absolute-null-invariant", None),  # M >= N is lost on the way
        ("m/min(M, N)", "absolute-null-invariant", "M <= N"),
        ("max(tp*tn - fp*fn, 0)", "absolute-uniform-scalable", "tp*tn <= fp*fn"),
        ("tp*tn - fp*fn", "absolute-uniform-scalable", None),  # it holds where D = 0, which says nothing
        ("sqrt(tp*tn - fp*fn)", "absolute-uniform-scalable", None),  # nor does D <= 0, here
        ("tp/(tp + fp + fn)", "minimal-agreement", None),  # tp > 0 leaves no worst table to compare with
        ("tp/(tp+fp) + tp/(tp+fn) + tn/(tn+fp) + tn/(tn+fn)", "cover-monotone", "tp*tn > fp*fn"),
    ],
)
def test_conditions(text, id, condition):
    assert check(text, id)[0].holds_if == condition


def test_a_stored_near_miss_must_leave_an_instance():
    document = json.loads(certificate(check(F1, "monotone")))
    document["results"][0]["holds_if"] = "tp > 0 and tp < 0"
    assert [claim.status for claim in replay(json.dumps(document)).claims] == ["confirmed", "rejected"]


@pytest.mark.parametrize(
    ("text", "options", "passes"),
    [
        ("tp - fp", {}, True),
        (F1, {}, False),
        ("tp - fp", {"assume": "tp = 1, fp = 1"}, False),
        ("log(1 - tp - fp)", {}, False),  # it has instances between whole points only
        ("tp - fp + 0*log(1 - tp - fp)", {}, False),
        ("tp - fp", {"assume": "tp^2 = 2*fn^2"}, False),
    ],
)
def test_only_a_proof_with_an_instance_passes(text, options, passes):
    id = "increasing-in-m" if options else "monotone"
    report = check(text, id, timeout=2, **options)
    assert bool(report) is bool(report[0]) is passes
    flags = [f"--{key}={x}" for key, x in options.items()]
    result = CliRunner().invoke(main, ["check", text, "-p", id, "--require", "--timeout=2", *flags])
    assert result.exit_code == (not passes)
    assert next(screen([text], id, timeout=2, jobs=1, **options))["passed"] is passes


def test_four_numbers_are_the_cells_in_every_notation():
    formulas = [("m/(M + n)", None), ("tp/(tp + fp + fn)", None), ("a/(a + b + c)", "abcd-fn")]
    for text, notation in formulas:
        shown = check(text, "absolute-shift-invariant", notation=notation).to_text()
        assert "f(1,1,1,1) = 1/3, f(1,2,1,1) = 1/4" in shown
        assert "f(1, 1, 0, 1) = " in shown


@pytest.mark.parametrize(
    ("text", "params"), [("tp - fn*fp", "fn > 0"), ("m - tp*n", "tp > 0"), ("tp - m*fp", "m = 2")]
)
def test_verify_says_that_a_parameter_shadows_a_cell(text, params):
    shown = replay(certificate(check(text, "monotone", params=params))).to_text()
    assert f"Note: {params.split()[0]} is the parameter, not" in shown


def test_a_kernel_proof_is_not_given_up_for_z3s_word_that_it_is_vacuous():
    assert check("pearson-3", "correlation-consistent", timeout=60)[0].checked_by == "kernel"


def test_a_report_is_a_frame():
    frame = check(F1, ["monotone", "commutative"]).to_frame()
    assert frame["verdict"].to_dict() == {"monotone": "refuted", "commutative": "proved"}
    assert frame.loc["monotone", "holds_if"] == "tp > 0"


@pytest.mark.parametrize(
    ("name", "id", "condition"),
    [
        ("c1", "null-invariant", "tp > 0 and fp > 0"),
        ("c2", "shift-invariant", "fn > 0 and tn > 0"),
        ("jaccard-m", "discriminant-biased", "M >= N"),
        ("gp14", "discriminant-biased", "tp + fn > fp + tn"),
        ("gp20", "discriminant-biased", "tp*tn != fp*fn"),
    ],
)
def test_a_condition_that_takes_the_whole_of_a_short_search_is_found(name, id, condition):
    assert check(name, id, timeout=120)[0].holds_if == condition
