"""Every example in the README and the docs is run, and must print what it shows."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from .running import stass

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("stass_sym.analysis.summary.SECONDS", 10)  # or a busy machine would print less
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert not doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed
    for block in blocks(page, "console"):
        for line, shown in re.findall(r"^\$ stass (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            result = stass(*shlex.split(line))
            if shown.strip():
                assert doctest.OutputChecker().check_output(shown, result.output, FLAGS), result.output
            else:
                assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+|[\w./-]+/)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
