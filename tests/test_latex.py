"""LaTeX output. The tests marked `tex` run pdflatex, and are skipped without it."""

import re
import shutil
import subprocess
from functools import cache

import pytest
from click.testing import CliRunner

from stass_sym import Measure, check
from stass_sym.analysis.equivalence.comparison import compare
from stass_sym.analysis.table import table
from stass_sym.cli import main
from stass_sym.library import catalogue
from stass_sym.render import layout
from stass_sym.render.document import Display, Math
from stass_sym.render.latex import escaped, latex

ENTRIES = catalogue.entries()
LONGEST = sorted((e for e in ENTRIES if not e.paper), key=lambda e: -len(e.formula))[:4]
PAGES = {"ochiai": 4, "mcc": 4, "op": 4, "mutual-information": 4, "c1": 8}
CLASSES = {
    "[conference]{IEEEtran}": ["IEEEtran.cls", "ptmr7t.tfm"],
    "[sigconf]{acmart}": ["acmart.cls", "xstring.sty", "ptmr7t.tfm"],
}
AWKWARD = "my_m 50% & \\input{x} <b> #1 ~^$ [x] Szczęch β 漢"


def tex(test):
    absent = pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not installed")
    return pytest.mark.tex(absent(test))


def compiles(source, folder, overflow=10):
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, re.findall(r"^!.*\n.*", run.stdout, re.MULTILINE)
    assert [
        x for x in map(float, re.findall(r"Overfull \\hbox \(([\d.]+)pt", run.stdout)) if x > overflow
    ] == []
    return run.stdout


def in_a_paper(fragment, preamble="", kind="{article}"):
    """With only the packages that the fragment asks for."""
    packages = re.search(r"\\usepackage\{.*\}", fragment)[0]
    start = f"\\documentclass{kind}{packages}{preamble}"
    return f"{start}\\begin{{document}}\n{fragment}\\end{{document}}"


@tex
@pytest.mark.parametrize("id", [e.id for e in (*(e for e in ENTRIES if e.paper), *LONGEST)])
def test_derivations_compile_and_fit_the_line(id, tmp_path):
    compiles(in_a_paper(check(id, timeout=1).to_latex(fragment=True, full=True)), tmp_path)


@cache
def report(id):
    return check(id, timeout=2)


def in_two_columns(fragments, kind):
    for file in CLASSES[kind]:
        if not subprocess.run(["kpsewhich", file], capture_output=True).stdout:
            pytest.skip(f"{file} is not installed")
    title = r"\title{A paper}\author{A}\maketitle" * ("acmart" in kind)  # which starts its two columns
    return in_a_paper(title + "\n" + fragments, kind=kind)


@cache
def sections(full):
    return "".join(report(id).to_latex(fragment=True, full=full) for id in PAGES)


@tex
@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("kind", CLASSES)
def test_fragments_fit_two_columns(kind, full, tmp_path):
    compiles(in_two_columns(sections(full), kind), tmp_path, overflow=1)


@tex
@pytest.mark.parametrize("kind", CLASSES)
def test_long_and_wide_tables_fit_two_columns(kind, tmp_path):
    formulas = {f"measure {i}": f"tp - {i}*fp" for i in range(40)}
    wide = table(dict(list(formulas.items())[:8]), "absolute-uniform-scalable", near_misses=False).to_latex(
        True
    )
    long = table(formulas, "commutative", near_misses=False, transpose=True).to_latex(True, prefix="long")
    assert long.count(r"\toprule") == 2 and long.count("measure ") == 40
    compiles(in_two_columns(wide + long, kind), tmp_path, overflow=1)


@tex
@pytest.mark.parametrize("id", PAGES)
def test_a_report_is_a_few_pages(id, tmp_path):
    shipped = re.findall(r"\[(\d+)[\]{\s]", compiles(report(id).to_latex(), tmp_path, overflow=1))
    assert 2 <= max(map(int, shipped)) <= PAGES[id]


@pytest.mark.parametrize("full", [False, True])
def test_labels_are_distinct_and_every_reference_has_one(full):
    source = "".join(report("op").to_latex(True, full=full, prefix=prefix) for prefix in (None, "second"))
    labels = re.findall(r"\\label\{(.*?)\}", source)
    assert (
        len(labels)
        == len(set(labels))
        == len(re.findall(r"\\begin\{(prop|lemma|counter|table|equation)", source))
    )
    assert {"prop:op-general-scalable", "tab:second-properties"} <= set(labels)
    assert set(re.findall(r"\\ref\{(.*?)\}", source)) <= set(labels)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["tp/(tp + w*fp + fn)", "--param", "w>0"], "just for $w = 1$"),
        (["tp/fp", "--undefined", "0"], "Taking 0"),
    ],
)
def test_a_family_or_a_filled_gap_is_a_section_too(options, words):
    source = CliRunner().invoke(main, ["latex", *options, "-p", "commutative", "-p", "monotone"]).output
    assert "Properties that fail" in source and "False claim" not in source and words in source


def test_a_prefix_that_would_not_stay_text_is_refused():
    run = CliRunner().invoke(main, ["latex", "jaccard", "-p", "commutative", "--prefix", "a}b"])
    assert run.exit_code == 2 and "letters, digits" in run.output


def test_scaled_cells_stay_apart_and_no_monomial_is_broken():
    source = check("tp*tn/(tp*tn + fp*fn)", "absolute-general-scalable").to_latex()
    assert r"(s\,\mathit{tp})(t\,\mathit{tn})" in source and r" \cdot " not in source
    formula = Math(Measure("tp*fp*fn + tn*fp").term).spelt("latex")
    assert len(layout.pieces(formula)) == 2


@tex
def test_fragments_share_the_papers_own_propositions(tmp_path):
    fragment = check("jaccard", "monotone").to_latex(fragment=True)
    compiles(in_a_paper(fragment * 2, r"\newtheorem{proposition}{Proposition}[section]"), tmp_path)


@tex
def test_names_stay_text_in_documents_and_tables(tmp_path):
    compiles(check(Measure("tp/(tp+fp)", name=AWKWARD), "commutative").to_latex(), tmp_path)
    compiles(
        table({AWKWARD: "jaccard", "[a]": "mcc", "*b": "f1"}, sets="tan", transpose=True).to_latex(), tmp_path
    )


@tex
def test_comparisons_families_and_wide_tables_compile(tmp_path):
    compiles(compare("yule-q", "yule-y").to_latex(), tmp_path)
    compiles(check("tversky", ["monotone", "commutative"]).to_latex(), tmp_path)
    wide = table(["jaccard", "accuracy"], near_misses=False, transpose=True)
    compiles(in_a_paper(wide.to_latex(fragment=True)), tmp_path)
    many = table({f"measure number {i}": f"tp - {i}*fp" for i in range(30)}, "commutative", near_misses=False)
    compiles(in_a_paper(many.to_latex(fragment=True)), tmp_path)


@tex
def test_pdf_is_written_beside_the_source_and_nothing_else(tmp_path):
    run = CliRunner().invoke(
        main, ["latex", "jaccard", "-p", "monotone", "-o", str(tmp_path / "j.tex"), "--pdf"]
    )
    assert run.exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["j.pdf", "j.tex"]
    assert (tmp_path / "j.pdf").read_bytes().startswith(b"%PDF")


def test_without_tex_pdf_says_how_to_get_one_and_writes_nothing(tmp_path):
    args = ["latex", "jaccard", "-o", str(tmp_path / "j.tex"), "--pdf"]
    run = CliRunner().invoke(main, args, env={"PATH": str(tmp_path)})
    assert run.exit_code == 2 and "TeX Live" in run.output and not list(tmp_path.iterdir())


def test_a_document_has_each_part_and_a_fragment_no_preamble():
    report = check("jaccard", ["error-symmetric", "monotone", "commutative"])
    whole = report.to_latex(full=True)
    for part in (r"\documentclass", r"\toprule", "error dual", r"\begin{proposition}", "Counterexample"):
        assert part in whole
    assert whole.count(r"\begin{proof}") == 3  # commutative, and the two halves of the near miss
    assert r"\documentclass" not in report.to_latex(fragment=True)


def test_special_characters_are_escaped():
    assert escaped(r"a_b%&\<") == r"a\_b\%\&\textbackslash{}\textless{}"


def test_breaking_a_formula_loses_nothing():
    formula = Math("f", " = ", Measure(" + ".join(f"tp^{i}*(fp - {i}*fn)" for i in range(2, 30))).term)
    rows = layout.rows(source := formula.spelt("latex"))
    assert len(rows) > 3 and all(layout.width(row) <= layout.LINE + 1 for row in rows)
    assert re.sub(r"&|\\quad|\s", "", "".join(rows)) == source.replace(" ", "")


def test_a_fraction_too_long_for_a_line_gets_named_parts():
    long = " + ".join(f"tp^{i}*fp" for i in range(2, 30))
    source = latex([Display([Math("f", " = ", Measure(f"({long})/(1 + tn)").term)])], fragment=True)
    assert r"f = \frac{A_{1}}{1 + \mathit{tn}}" in source and "A_{1} &=" in source
