import json
from pathlib import Path

import pytest

from stass_sym import InputError, Measure
from stass_sym.analysis.batch import finding
from stass_sym.analysis.batch.finding import find, index_text
from stass_sym.analysis.batch.folder import Folder
from stass_sym.analysis.equivalence.rank_classes import RankClass
from stass_sym.library import catalogue
from stass_sym.render.atlas import classes_page

from .running import stass

PROOFS = Path(__file__).parents[1] / "proofs"
IDS = ["jaccard", "accuracy", "recall", "informedness"]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def certificates(folder, ids):
    return {id: json.loads((folder / "certificates" / f"{id}.json").read_bytes()) for id in ids}


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    (folder / "notes.txt").write_text("mine")
    result = stass("atlas", folder, "-j", 2, *(f"--only={id}" for id in IDS))
    assert result.exit_code == 0, result.output
    assert "4 measures, 104 claims" in result.output
    return folder


def test_it_verifies_and_shows_the_verdicts(atlas):
    assert stass("verify", "--strict", atlas).exit_code == 0
    page = (atlas / "README.md").read_text("utf-8")
    cells = next(line for line in page.splitlines() if line.startswith("| [jaccard]")).split(" | ")
    assert (cells[1], cells[4]) == ("✓", "✓")
    assert f"\n{cells[3].strip('()')}. `tp > 0`" in page
    assert "\\begin{document}" in (atlas / "derivations/jaccard.tex").read_text("utf-8")


def test_another_process_in_another_order_writes_the_same_bytes(atlas):
    before = contents(atlas)
    assert stass("atlas", atlas, "-j", 1, *(f"--only={id}" for id in IDS[2::-1])).exit_code == 0
    assert contents(atlas) == before
    assert before["notes.txt"] == b"mine"


def test_other_files_are_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    result = stass("atlas", tmp_path)
    assert (result.exit_code, contents(tmp_path)) == (2, {"README.md": b"mine"})
    Folder(tmp_path).write({"a/stale.json": "1", "a/edited.json": "2"})
    (tmp_path / "a/edited.json").write_text("3")
    Folder(tmp_path).write({"a/new.json": "4"})
    assert set(contents(tmp_path)) == {"README.md", ".manifest", "a/edited.json", "a/new.json"}
    (tmp_path / ".manifest").write_text('{"version": 1, "files": {"../other.txt": "0"}}')
    with pytest.raises(InputError, match="manifest"):
        Folder(tmp_path)


def test_force_replaces_other_files(tmp_path):
    for name in ("README.md", ".manifest"):
        (tmp_path / name).write_text("mine")
    assert stass("atlas", tmp_path, "--only", "op", "-j", 1, "--force").exit_code == 0
    assert Folder(tmp_path).owns("README.md")


def test_find_leaves_out_a_vacuous_proof(atlas, tmp_path, monkeypatch):
    found = certificates(atlas, IDS)
    for result in found["informedness"]["results"]:
        result["vacuous"] = result["property"] == "monotone"
    monkeypatch.setattr(finding, "INDEX", tmp_path / "verdicts.json")
    finding.INDEX.write_text(index_text(found))
    assert "informedness" not in [*find("monotone"), *find(lacking="monotone")]
    assert "vacuous: informedness" in repr(find("monotone"))


def test_the_page_of_classes():
    row = "| [jaccard](certificates/jaccard.json), [f1](certificates/f1.json) |  |"
    assert row in classes_page([RankClass(("jaccard", "f1"), ())])


def test_find(atlas, tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "INDEX", tmp_path / "verdicts.json")
    finding.INDEX.write_text(index_text(certificates(atlas, IDS)))
    assert list(find("monotone", "General scalable")) == ["informedness"]
    assert find("monotone").near_misses["jaccard"] == {"monotone": "m > 0"}
    assert "f1" in find("monotone").undecided
    result = stass("find", "monotone", "--not", "error-symmetric", "--json")
    assert json.loads(result.stdout)["matches"] == ["accuracy"]
    assert "monotone if m > 0" in stass("find", "monotone", "--near").output
    for arguments in ([], ["monotonic"], ["monotone", "--not", "monotone"]):
        assert stass("find", *arguments).exit_code == 2


def test_the_published_atlas_is_of_the_catalogue_and_agrees_with_the_index():
    published = certificates(PROOFS, [entry.id for entry in catalogue.entries()])
    assert finding.INDEX.read_text("utf-8") == index_text(published)
    for id, certificate in published.items():
        assert (certificate["measure"], certificate["over"]) == (Measure(id).to_dict(), "whole")
        assert "assume" not in certificate
    assert sum(map(len, contents(PROOFS).values())) < 20 * 10**6
