"""One data set in each format that `rank` and `roc` read, and what is refused."""

import gzip
import json
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from stass_sym import InputError, rank
from stass_sym.analysis.data import delimited
from stass_sym.cli import main

FRAME = pd.DataFrame({"failed": [1, 0, 1, 0], "a": [1, 1, 1, 0], "b": [1, 0, 1, 0], "c": [0, 1, 1, 0]})
COUNTS = {"a": (2, 1, 0, 1), "b": (2, 0, 0, 2), "c": (1, 1, 1, 1)}
CSV = FRAME.to_csv(index=False, lineterminator="\n")
MATRIX = "1 1 0 -\n1 0 1 +\n1 1 1 -\n0 0 0 +\n"
TCM = """#tests
t1 FAILED java.lang.Error PASSED
t2 PASSED
t3 ERROR
t4 PASSED

#uuts
a
b | 0 | 1
c

#matrix
0 1 1 7 2 0
0 2 2 1
0 1 1 1 2 1

"""
TEXTS = {
    "letters": CSV.replace("1", "T").replace("0", "F"),
    "spaces": CSV.replace(",", " "),
    "aligned": FRAME.to_string(index=False),
    "write.table": '"failed" "a" "b" "c"\n"1" 1 1 1 0\n"2" 0 1 0 1\n"3" 1 1 1 1\n"4" 0 0 0 0\n',
    "row names": FRAME.set_axis(["x, y", "z", "u", "v"]).to_csv(index_label=False),
    "tcm": TCM,
    "baskets": "Item 1,Item 2,Item 3\nfailed,a,b\na,c,c\nb, A,Failed,c\nd\n",
}


def counts(ranking):
    return {row.attribute: row[3:] for row in ranking if row.attribute != "d"}


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
@pytest.mark.parametrize("kind", [*TEXTS, "parquet", "xlsx"])
def test_formats_are_told_by_their_content(kind, packed, tmp_path):
    path = tmp_path / "data.xlsx"
    if kind in TEXTS:
        path.write_text(TEXTS[kind])
    else:
        FRAME.to_parquet(path) if kind == "parquet" else FRAME.to_excel(path, startrow=2, index=False)
    path.write_bytes(content := packed(path.read_bytes()))
    assert counts(rank(path, "failed")) == COUNTS
    found = CliRunner().invoke(main, ["rank", "-", "--base", "failed", "--json"], input=content)
    assert [row["attribute"] for row in json.loads(found.stdout)["ranking"]][:3] == ["b", "a", "c"]


def test_gzoltar(tmp_path):
    (tmp_path / "matrix.txt").write_text(MATRIX)
    assert [row.attribute for row in rank(tmp_path / "matrix.txt")] == ["2", "1", "3"]
    for header in ("", "name\n"):
        (tmp_path / "spectra.csv").write_text(header + "a\nb\nc\n")
        assert counts(rank(tmp_path)) == COUNTS
    found = CliRunner().invoke(main, ["roc", "ochiai", str(tmp_path), "--cause", "b", "--format", "gzoltar"])
    assert "1.0000" in found.stdout
    (tmp_path / "spectra.csv").write_text("a\nb\n")
    with pytest.raises(InputError, match="3 columns"):
        rank(tmp_path)


@pytest.mark.parametrize(
    "title", ["Sales in March\n", "Shop\n\n", "Items\n", "Values,,\n", "Till 3, all sales\n"]
)
def test_a_title_is_not_counted_as_a_basket(tmp_path, title):
    baskets = "tea,lemon\ntea\ncoffee,rye bread\n"
    (path := tmp_path / "data").write_text(title + baskets)
    with pytest.raises(InputError, match="line 1 .* may be a title"):
        rank(path, "tea")
    path.write_text(f"# {title}milk\n{baskets}")
    assert counts(rank(path, "tea"))["lemon"] == (1, 0, 1, 2)


def test_a_table_may_be_fenced_or_on_a_later_sheet(tmp_path):
    from openpyxl import Workbook

    (text := tmp_path / "data").write_text("```csv\nfailed,s1\n1,1\n0,1\n0,0\n```\n")
    book = Workbook()
    book.active.append(["Notes on", "the run"])
    sheet = book.create_sheet()
    for row in (["failed", "s1"], [1, 1], [0, 1], [0, 0]):
        sheet.append(row)
    book.save(tmp_path / "data.xlsx")
    for path in (text, tmp_path / "data.xlsx"):
        assert counts(rank(path, "failed")) == {"s1": (1, 1, 0, 1)}


def test_baskets_of_numbers_need_their_format(tmp_path):
    (path := tmp_path / "data").write_text("7 1 2\n1 3\n7 1\n")
    assert counts(rank(path, 7, format="baskets")) == {
        "1": (2, 1, 0, 0),
        "2": (1, 0, 1, 1),
        "3": (0, 1, 2, 0),
    }
    with pytest.raises(InputError):
        rank(path, "7")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (MATRIX + "1 1 +\n", "line 5"),
        (MATRIX + "1 1 0 1\n", r"line 5 does not end in \+"),
        (TCM.replace("t2 PASSED", "t2"), "line 3"),
        (TCM.replace("0 2 2 1", "0 2 2"), "line 14 is not pairs"),
        (TCM.replace("0 2 2 1", "-1 2"), "line 14 is not pairs"),
        (TCM.replace("0 2 2 1", "3 1"), "line 14 has unit 3"),
        (TCM[:-1], "only 3 rows"),
        (TCM + "0 1\n", "row too many"),
        (TCM.replace("#uuts", ""), "does not say"),
        ("failed,a\n1,1,0\n0,1,1\n", "no name"),
        (gzip.compress(CSV.encode())[:-12], "cut short"),
        (b"PAR1 and no more", "not a Parquet"),
        (b"PK\x03\x04 and no more", "not a workbook"),
    ],
    ids=range(13),
)
def test_damage_is_named(content, cause, tmp_path):
    (path := tmp_path / "data").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=cause):
        rank(path, "failed")


CELLS = ["0", "1"] * 12 + ["T", "FALSE", "1.0", "", " 1", "2", "10", '"1"', '"0,1"', '"', "1,0", "\n", "é"]


@settings(max_examples=400)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), min_size=1, max_size=3),
    st.sampled_from(",\t "),
    st.sampled_from(["x", ""]),
)
def test_plain_rows_are_counted_as_the_csv_reader_counts_them(rows, separator, last):
    lines = "".join(separator.join(row) + "\n" for row in rows).splitlines(keepends=True)
    header = delimited.Header(1, separator, ["note", "failed", last])

    def outcome():
        try:
            return np.hstack(delimited.count_rows(iter(lines), header, 1, ["note"])[1:]).tolist()
        except InputError as error:
            return str(error)

    found = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_plain", lambda *_: None)
        assert found == outcome()


def test_ctrl_c_during_a_read():
    command = [sys.executable, "-m", "stass_sym", "rank", "-", "--base", "failed"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"1,0\n" * 100_000)  # more than a pipe holds, so it is being read
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].strip() == b"Aborted!"
