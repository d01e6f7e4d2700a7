"""Files written by each release, which every later one must open."""

import json
import shutil
from pathlib import Path

import pytest

from stass_sym import screen, verify

RELEASES = sorted(path for path in (Path(__file__).parent / "data").iterdir() if path.is_dir())


@pytest.mark.parametrize("folder", RELEASES, ids=lambda path: path.name)
def test_certificates_are_confirmed(folder):
    counts = verify(folder).counts
    assert counts["confirmed"] > 100
    assert counts["rejected"] == counts["not-replayed"] == 0


@pytest.mark.parametrize("folder", RELEASES, ids=lambda path: path.name)
def test_a_screen_is_resumed(folder, tmp_path):
    output = Path(shutil.copy(folder / "screen.jsonl", tmp_path))
    stored = list(map(json.loads, output.read_text().splitlines()))
    formulas = [*(record["input"] for record in stored), "2*(ef - ep)"]
    *earlier, last = screen(formulas, ["monotone", "uniform-scalable"], group=True, output=output, jobs=1)
    assert earlier == stored
    assert last["group"] == 1
