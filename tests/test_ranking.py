"""Ranking data: counting in each container, exact ties, the extended reals and files."""

import csv
import json
import math
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import fisher_exact

from stass_sym import InputError
from stass_sym.analysis.data.ranking import rank

from .running import stass

RANDOM = np.random.default_rng(1)
CASES, BASE = RANDOM.random((600, 70)) < np.linspace(0, 1, 70), RANDOM.random(600) < 0.9
FILE = "failed,s1,s2,é\n1,1,1,0\n1,1,0,0\n0,0,1,1\n0,0,1,0\n"


def points(measure, M, N, *pairs):
    m, n = zip(*pairs, strict=True)
    return {(row.tp, row.fp): row for row in rank({"M": M, "N": N, "m": m, "n": n}, measure=measure)}


@pytest.mark.parametrize(
    "form",
    [
        lambda x: x,
        np.asfortranarray,
        lambda x: x.astype(float),
        lambda x: np.asfortranarray(x, int),
        lambda x: x.tolist(),
        lambda x: np.where(x, " Yes", "FALSE"),
        pd.DataFrame,
        lambda x: pd.DataFrame(x).astype({3: "boolean", 5: str, 7: "Int64", 9: "category", 11: float}),
        sparse.csr_array,
        lambda x: sparse.coo_matrix(x.astype(int)),
    ],
)
def test_containers(form):
    counts = [(sum(map(int, column & BASE)), sum(map(int, column & ~BASE))) for column in CASES.T]
    scores = [F(m * m, m + n) if m + n else None for m, n in counts]
    places = [x if x is None else 1 + sum(y is not None and y > x for y in scores) for x in scores]
    for found in (rank(form(CASES), BASE), rank(form(np.c_[CASES, BASE]), 70)):
        rows = sorted(found, key=lambda row: row.attribute)
        assert [(row.tp, row.fp) for row in rows] == counts and [row.rank for row in rows] == places


def test_exact_ties_and_no_overflow():
    assert {row.rank for row in points("ochiai", 3, 6, (1, 0), (3, 6)).values()} == {1}
    big = 10**18
    assert list(points("op", 2 * big, big, (big, 2), (big, 1), (big + 1, big))) == [
        (big + 1, big),
        (big, 1),
        (big, 2),
    ]
    rows = points("exp(m)", 2000, 1, (1000, 0), (1001, 0))
    assert rows[1001, 0].rank == 1 and f"{rows[1000, 0].value:.3e}" == "1.970e+434"


@pytest.mark.parametrize(
    ("measure", "expected"),
    [  # at (2, 0), (1, 1), (0, 1) and (0, 0), with M = N = 2
        ("dstar2", [math.inf, 0.5, 0, 0]),
        ("zoltar", [1, 1 / 10003, 0, None]),
        ("log(m/n)", [math.inf, 0, -math.inf, None]),
        ("-m/n", [-math.inf, -1, 0, None]),
        ("1/m - 1/n", [-math.inf, 0, math.inf, None]),
        ("m*log(m)", [2 * math.log(2), 0, None, None]),
        ("atan(m/n)", [math.pi / 2, math.pi / 4, 0, None]),
        ("min(1/n, 3) + exp(-1/m)", [3 + math.exp(-0.5), 1 + math.exp(-1), 1, 3]),
        ("(-1/n)^3", [-math.inf, -1, -1, -math.inf]),
        ("m + 5 if 1/n > 2 else 1/(1/m)", [7, 1, 0, 5]),
        ("sqrt(m - 1)", [1, 0, None, None]),
    ],
)
def test_extended_reals(measure, expected):
    pairs = [(2, 0), (1, 1), (0, 1), (0, 0)]
    rows = points(measure, 2, 2, *pairs)
    assert [rows[pair].value for pair in pairs] == pytest.approx(expected)
    places = [x if x is None else 1 + sum(y is not None and y > x for y in expected) for x in expected]
    assert [rows[pair].rank for pair in pairs] == places


def test_a_value_through_infinity_ties_with_an_ordinary_one():
    rows = points("m + 1/(1/n)", 3, 3, (2, 0), (1, 1), (0, 1), (3, 0), (0, 0))
    assert [row.rank for row in rows.values()] == [1, 2, 2, 4, 5]


def test_distances_rank_nearest_first():
    assert list(points("jaccard-distance", 2, 2, (0, 2), (2, 0))) == [(2, 0), (0, 2)]


@pytest.mark.parametrize("cell", [2, 0.5, np.nan, None, "", "maybe"])
def test_bad_cells_are_named(cell):
    frame = pd.DataFrame({"b": [1, 0, 1], "x": [1, 1, 1], "y": [0, cell, 1]}, index=["t1", "t2", "t3"])
    with pytest.raises(InputError, match="row t2, column 'y'"):
        rank(frame, "b")
    assert len(rank(frame, "b", ignore="y")) == 1


def test_bad_data():
    frame = pd.DataFrame({"x": [1, 0]})
    for data, base, message in [
        (sparse.coo_array(([1, 1], ([0, 0], [1, 1])), (2, 2)), [1, 0], "row 0, column 1 holds '2'"),
        (frame, pd.Series([1, 0], [1, 0]), "indexes"),
        (frame, [1, 1], "every case"),
        (frame, [1], "one cell for each"),
        (frame, "y", "no column"),
        (frame, None, "ready counts"),
        ({"tp": [1, 1], "fp": [1, 1], "fn": [1, 2], "tn": [1, 1]}, None, "one base set"),
        ({"tp": [1.5], "fp": [1], "fn": [1], "tn": [1]}, None, "whole"),
    ]:
        with pytest.raises(InputError, match=message):
            rank(data, base)


@pytest.mark.parametrize(
    "content",
    [
        FILE.encode(),
        FILE.encode("utf-16"),
        FILE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        FILE.replace(",", "\t").encode("utf-8-sig"),
        ("Coverage, run 7\n\n" + FILE.replace("\n1,1,0", "\n\n,,,\n1,1,0")).encode(),
        ("Run 7;;;\n;;;\n" + FILE.replace(",", ";").replace("failed", " Failed ")).encode(),
        ("Tests that passed, failed\n" + FILE).encode(),
        ("failed\n" + FILE).encode(),
        "".join(
            f"{label},{line},\n" for label, line in zip(["", *"abcd"], FILE.split(), strict=True)
        ).encode(),
        FILE.replace(",0", ", No").replace("\n1", "\nTRUE").encode(),
    ],
    ids=range(10),
)
def test_files(content, tmp_path):
    (path := tmp_path / "data[1].csv").write_bytes(content)
    assert [(row.attribute, row.tp, row.fp) for row in rank(path, "failed")] == [
        ("s1", 2, 0),
        ("s2", 1, 2),
        ("é", 0, 1),
    ]


@pytest.mark.parametrize("row", ["1,1", "1,1,1,1,1", "1,,1,1", '1,"1,1,1', "#1,1,1,1"])
@pytest.mark.parametrize("before", [0, 30_000])
def test_no_bad_row_is_skipped(row, before, tmp_path):
    header, body = FILE.split("\n", 1)
    (path := tmp_path / "data.csv").write_text("\n".join([header, *["1,0,1,0"] * before, row, body]), "utf-8")
    with pytest.raises(InputError, match=rf"line {before + 2}\b"):
        rank(path, "failed")


@pytest.mark.parametrize("before", [0, 5000])
@pytest.mark.parametrize(
    "rows",
    [
        ['1,1,"open', "0,1,b"],
        ['1,1,"open', "0,1"],
        ['1,1,"open', *["0,1,b"] * 40_000],
        ['1,1,"open', "0,1,b", '0,0,"closed"'],
        ['1,1,"', '0,1,"'],
        ['1,1,"open', "0,1,b", '0,0,5 in"'],
    ],
    ids=range(6),
)
def test_a_stray_quote_in_an_ignored_column_loses_no_row(rows, before, tmp_path):
    lines = ["failed,s1,note", "0,0,a", *["1,0,a"] * before, *rows]
    (path := tmp_path / "data.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match=f"line {before + 3} opens a quotation mark"):
        rank(path, "failed", ignore="note")


@pytest.mark.parametrize(
    ("text", "base", "line"),
    [
        ('tp,fp,fn,tn,name\n1,1,1,1,"a\n2,0,0,2,b\n', None, 2),
        ('failed,"s1\n1,1\n0,1"\n1,0\n0,0\n', "failed", 1),
        ('"failed,s1\n1,1\n0,1\n', "failed", 1),
    ],
)
def test_a_stray_quote_in_ready_counts_or_a_header(text, base, line, tmp_path):
    (path := tmp_path / "data.csv").write_text(text)
    with pytest.raises(InputError, match=f"line {line} opens"):
        rank(path, base)


def test_a_cell_may_hold_line_breaks_and_quotes(tmp_path):
    text = 'failed,note,"line\n1"\n1,"expected 1, 2,\ngot ""3""",1\n0,5" disk,1\n0,,0\n'
    (path := tmp_path / "data.csv").write_text(text)
    assert rank(path, "failed", ignore="note")[0][1:] == ("line\n1", pytest.approx(0.5**0.5), 1, 1, 0, 1)


def test_rows_above_a_second_header_are_no_title(tmp_path):
    (path := tmp_path / "data.csv").write_text("failed,s1\n1,1\n0,1\nfailed,s1,s2\n1,0,1\n0,0,0\n")
    with pytest.raises(InputError, match="line 4"):
        rank(path, "failed")


def test_command(tmp_path):
    (path := tmp_path / "counts.csv").write_text("name,ef,ep,nf,np\n=1+1,2,0,0,2\n-b,0,0,2,2\n007,1,1,1,1\n")
    out, run = tmp_path / "out.csv", lambda *words: stass("rank", path, *words)
    found = json.loads(run("--measure", "ef/ep", "--json", "-o", str(out)).output)["ranking"]
    assert [(row["attribute"], row["value"]) for row in found] == [("=1+1", "inf"), ("007", 1), ("-b", None)]
    assert [row[1] for row in csv.reader(out.read_text().splitlines())] == [
        "attribute",
        "'=1+1",
        "007",
        "'-b",
    ]
    assert run("-o", str(path)).exit_code == 2 and path.read_text().startswith("name")


@pytest.mark.parametrize(("M", "N", "rate"), [(3000, 5000, 0.3), (40_000, 90_000, 0.002)])
def test_fisher_ranks_large_tables_as_scipy_does(M, N, rate):
    draw = np.random.default_rng(0).binomial
    rows = list(points("fisher", M, N, *zip(draw(M, rate, 20), draw(N, rate, 20), strict=True)).values())
    chances = [fisher_exact([[r.tp, r.fp], [r.fn, r.tn]], alternative="greater").pvalue for r in rows]
    assert chances == sorted(chances) and [1 - row.value for row in rows] == pytest.approx(chances, abs=1e-7)


def test_fisher_parts_values_that_round_to_1_and_names_its_limit():
    found = points("fisher", 3000, 5000, (2000, 5), (2001, 5))
    assert [(point, row.rank) for point, row in found.items()] == [((2001, 5), 1), ((2000, 5), 2)]
    with pytest.raises(InputError, match="hypertail is exact only"):
        points("fisher", 10**8, 10**8, (10**7, 10**6), (10**7 + 1, 10**6))


def test_a_long_ranking_is_cut_short_unless_asked_for_in_full():
    found = rank({"M": 40, "N": 6, "m": range(33), "n": [1] * 33}, names=[f"<{i}>&_" for i in range(33)])
    assert "first 30 of 33" in repr(found) and "<0>" not in repr(found) and "<0>" in found.to_text()
    assert "&lt;0&gt;&amp;_" in found._repr_html_() and r"\&\_" in found.to_latex()
