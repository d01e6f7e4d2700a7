"""A file is replaced only if stass wrote it and nobody has changed it, or with --force."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest
from PIL import Image

from stass_sym import InputError, check, save
from stass_sym.cli import main
from stass_sym.outputs import replacing, write_file

from .running import stass

TEX = [pytest.mark.tex, pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")]
LINES = [
    "check {} -p monotone --save out.json",
    "check {} -p monotone -o out.html",
    "prove {}>=0 -o out.html",
    "latex {} -p monotone -o out.tex",
    "latex {} -p monotone --fragment -o out.tex",
    pytest.param("latex {} -p monotone -o out.pdf", marks=TEX),
    *(f"table {{}} -p monotone -o out.{ending}" for ending in ("txt", "md", "tex", "csv", "json", "html")),
    *(f"plot contours {{}} -o out.{ending}" for ending in ("png", "pdf", "svg", "jpg")),
    "rank data.csv --base failed --measure {} -o out.csv",
    "roc {} --model M1 --tests 3 -o out.png",
    "models {} --model M1 --tests 3 -o out.svg",
    "weight {} faith --domain 2 2 -o out.png",
    "concordance {} --total 6 --histogram out.png",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("failed,s1,s2\n1,1,1\n0,1,0\n0,0,0\n")


def run(line):
    return stass(*line.split())


@pytest.mark.parametrize("line", LINES)
def test_each_command_replaces_only_its_own_unedited_file(line):
    (path := Path(line.split()[-1])).write_text("mine")
    refusal = run(line.format("unreadable+"))  # before the formula is so much as read
    assert (refusal.exit_code, "--force" in refusal.stderr, path.read_text()) == (2, True, "mine")
    assert run(line.format("jaccard") + " --force").exit_code == 0
    first = path.read_bytes()
    assert run(line.format("op")).exit_code == 0
    assert path.read_bytes() != first
    path.write_bytes(edited := first + b"My remark.\n")
    assert (run(line.format("jaccard")).exit_code, path.read_bytes()) == (2, edited)


def test_every_option_that_names_an_output_comes_with_force():
    commands = [main.get_command(None, name) for name in main.list_commands(None)]
    writers = [
        c for c in commands if any(isinstance(p.type, click.Path) and p.type.writable for p in c.params)
    ]
    assert {[p.name for p in command.params].count("force") for command in writers} == {1}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_pdf_beside_the_source_is_not_replaced():
    Path("paper.pdf").write_text("%PDF mine")
    line = "latex op -p monotone -o paper.tex --pdf"
    assert "paper.pdf exists" in run(line).stderr and not Path("paper.tex").exists()
    assert [run(line + flag).exit_code for flag in (" --force", "")] == [0, 0]


def test_a_checksum_survives_other_line_ends():
    run("latex op -p monotone -o out.tex")
    Path("out.tex").write_bytes(Path("out.tex").read_bytes().replace(b"\n", b"\r\n"))
    assert run("latex jaccard -p monotone -o out.tex").exit_code == 0


@pytest.mark.parametrize("line", ["latex op -p monotone", "table op -p monotone --format markdown"])
def test_a_document_with_no_checksum_is_replaced_only_by_the_same(line):
    Path("out").write_text(edited := run(line).stdout + "My remark.\n")
    assert "no checksum" in run(f"{line} -o out").stderr and Path("out").read_text() == edited
    Path("out").write_text(run(line).stdout)
    assert run(f"{line} -o out").exit_code == 0


def test_postscript_has_a_checksum_too():
    for picture in (b"%!PS-Adobe-3.0 EPSF-3.0\n1\n", b"%!PS-Adobe-3.0 EPSF-3.0\n2\n"):
        write_file(path := Path("out.eps"), picture, False)
        assert path.read_bytes().startswith(picture + b"% ")


def test_pictures_with_a_checksum_are_sound():
    for ending in ("png", "jpg", "svg"):
        run(f"plot contours op -o out.{ending}")
    with Image.open("out.png") as png, Image.open("out.jpg") as jpeg:
        assert "stass_sym" in png.text["Comment"] and b"stass_sym" in jpeg.info["comment"]
    assert ElementTree.parse("out.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize("second", ["a.png", "b.txt"])
def test_a_bad_second_output_keeps_the_first_from_being_written(second):
    assert run(f"concordance op --total 6 --plot a.png --histogram {second}").exit_code == 2
    assert not Path("a.png").exists()


def test_save():
    report, path = check("op", "monotone"), Path("data.csv")
    with pytest.raises(InputError, match="force=True"):
        save(report, path)
    assert path.read_text().startswith("failed")
    save(report, path, force=True)
    save(check("jaccard", "monotone"), path)
    assert "jaccard" in path.read_text()


def test_a_failed_write_keeps_the_old_file():
    with pytest.raises(InputError), replacing(Path("data.csv")) as scratch:
        scratch.write_text("new")
        raise InputError
    assert [file.read_text()[:6] for file in Path().iterdir()] == ["failed"]
