"""Files written by each release, which every later one must open."""

import json
import shutil
from pathlib import Path

import pytest

from stass_sym import InputError, Measure, screen, verify

from .running import stass

DATA = Path(__file__).parent / "data"
RELEASES = sorted(path for path in DATA.iterdir() if path.is_dir())


@pytest.mark.parametrize("folder", RELEASES, ids=lambda path: path.name)
def test_certificates_are_confirmed(folder):
    counts = verify(folder).counts
    assert counts["confirmed"] > 90
    assert counts["rejected"] == counts["not-replayed"] == 0


@pytest.mark.parametrize("folder", RELEASES, ids=lambda path: path.name)
def test_a_screen_is_resumed(folder, tmp_path):
    output = Path(shutil.copy(folder / "screen.jsonl", tmp_path))
    stored = list(map(json.loads, output.read_text().splitlines()))
    formulas = [*(record["input"] for record in stored), "2*(ef - ep)"]
    *earlier, last = screen(formulas, ["monotone", "uniform-scalable"], group=True, output=output, jobs=1)
    assert earlier == stored
    assert last["group"] == 1


def test_format_1_is_verified_as_the_claims_that_it_made():
    def claims(name):
        return [claim[:3] for claim in verify(DATA / "0.2.0" / name).files[0].claims]

    near_miss = "holds among tables that all have tp + fn = fp + tn, images too"
    assert ("absolute-general-scalable", near_miss, "confirmed") in claims("f1.json")
    baselines = [claim for claim in claims("yule-q.json") if "baseline" in claim[0]]
    assert baselines == [("approximate-constant-baseline", "proved on real points", "confirmed")]


@pytest.mark.parametrize("name", ["f1.json", "yule-q.json"])
def test_format_1_does_not_pass_for_format_2(name, tmp_path):
    document = json.loads((DATA / "0.2.0" / name).read_text()) | {"version": 2}
    if name == "yule-q.json":
        document["results"] = [r for r in document["results"] if r["property"] == "constant-baseline"]
    (path := tmp_path / name).write_text(json.dumps(document))
    assert stass("verify", path).exit_code in (1, 2)


def test_a_proof_that_only_names_z3_is_rejected():
    result = stass("verify", DATA / "forged.json")
    assert result.exit_code == 1
    assert "rejected  monotone" in result.output


def test_records_of_format_1_say_what_was_shown(tmp_path):
    output = Path(shutil.copy(DATA / "0.2.0" / "changed.jsonl", tmp_path))
    formulas = [json.loads(line)["input"] for line in output.read_text().splitlines()]
    asked = ["weakly-monotone", "absolute-general-scalable", "approximate-constant-baseline"]
    angle, f1, yule = records = list(screen(formulas, asked, near_misses=True, output=output, jobs=1))
    assert angle["results"][0]["verdict"] == "refuted"
    assert "holds_if" not in f1["results"][1]
    assert f1["results"][1]["holds_assuming"] == "tp + fn = fp + tn"
    assert (yule["results"][2]["property"], yule["passed"]) == (asked[2], True)
    assert list(map(json.loads, output.read_text().splitlines())) == records


def test_format_1_keeps_the_literal_reading_of_text_that_is_now_refused_or_read_otherwise():
    files = verify(DATA / "0.2.0" / "literal").files
    assert {claim.status for file in files for claim in file.claims} == {"confirmed"}
    values = {file.measure.to_dict()["formula"]: file.measure.at(tp=7, fp=3, fn=5, tn=11) for file in files}
    assert {text: str(value) for text, value in values.items()} == {
        "TP TP + FP": "52",
        "TP - FP [12]": "-29",
        "2. tp - fp": "11",
        "Log[2, tp]": "log(2)/log(7)",
        "PP/tn": "144/11",
    }
    with pytest.raises(InputError, match="bar may have been lost"):
        Measure("TP TP + FP")
