"""The browsable atlas is built from stored certificates. `test_browser.py` uses the page."""

import json
import shutil
from pathlib import Path

import pytest

from stass_sym import InputError, Measure, check
from stass_sym.analysis.restoring import restored
from stass_sym.analysis.saving import certificate

from .running import stass


def atlas(*arguments):
    return stass("atlas", "-j", "1", *arguments)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    result = atlas(folder, "--only", "op", "--html")
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "atlas")


@pytest.mark.parametrize("id", ["ochiai", "f-beta", "hamming-distance", "mcc"])
def test_a_restored_report_reads_as_the_original(id):
    report = check(id)
    again = restored(certificate(report).encode(), Measure(id))
    assert again.to_dict() == report.to_dict()
    assert [result.to_text() for result in again] == [result.to_text() for result in report]


def test_a_certificate_of_something_else_is_not_restored():
    for report in (check("f1", "monotone"), check("jaccard", "monotone", assume="tp > 0")):
        with pytest.raises(InputError, match="not of the catalogue's formula"):
            restored(certificate(report).encode(), Measure("jaccard"))
    with pytest.raises(InputError, match="older format"):
        restored((Path(__file__).parent / "data/0.2.0/f1.json").read_bytes(), Measure("f1"))


def test_the_page_alone_is_written_again_with_the_same_bytes(folder, monkeypatch):
    monkeypatch.delattr("stass_sym.analysis.batch.atlas.spread")  # by which measures are checked
    before = (folder / "atlas.html").read_bytes()
    (folder / "atlas.html").unlink()
    assert atlas(folder, "--html").exit_code == 0
    assert (folder / "atlas.html").read_bytes() == before


def test_an_edited_page_is_kept(folder):
    (page := folder / "atlas.html").write_bytes(edited := page.read_bytes() + b"Mine.")
    assert (atlas(folder, "--html").exit_code, page.read_bytes()) == (2, edited)
    assert atlas(folder, "--html", "--force").exit_code == 0 and page.read_bytes() != edited


def test_a_false_certificate_is_not_shown(folder):
    saved = json.loads((path := folder / "certificates/op.json").read_bytes())
    proved = next(result for result in saved["results"] if result["property"] == "monotone")
    saved["results"] = [proved | {"property": "weakly-monotone", "proofs": []}]
    path.write_text(json.dumps(saved))
    result = atlas(folder, "--html")
    assert result.exit_code == 2 and "op cannot be shown" in result.stderr and "rejected" in result.stderr
