"""The command line as a whole: sloppy typing, bad input, odd terminals and flags that agree."""

import json
import os
import subprocess
import sys

import click
import pytest

from stass_sym.cli import main

from .running import printed

TABLE = ["tp=3", "fp=1", "fn=2", "tn=4"]
COMMANDS = {name: main.get_command(None, name) for name in main.list_commands(None)}
# Each command that reads a formula, with {} where it goes.
READERS = [
    "check {} --save kept.json",
    "choose {} --per 0.5",
    "compare jaccard {}",
    "concordance {} --plot kept.png",
    "dual {}",
    "edges {}",
    "eval {} tp=1 fp=1 fn=1 tn=1",
    "family {}",
    "identify {}",
    "latex {} -o kept.tex",
    "models {} -o kept.png",
    "plot contours {} -o kept.png",
    "possible monotone --near {} --save kept.json",
    "prove g<=1 --where g={} --save kept.json",
    "rank data.csv --base y --measure {} -o kept.csv",
    "roc {} --model M1 -o kept.png",
    "table jaccard {} -o kept.csv",
    "weight {} -o kept.png",
]
BAD = {
    "jacard": "Did you mean jaccard",
    "tp/(tp+fq)": "Did you mean fp or fn",
    "tp/(tp+fp": "never closed",
    "1/(m-m)": "defined nowhere",
    "9^9^9^9": "size limit",
    "(" * 4000 + "m" + ")" * 4000: "limit",
    "m\udcff": "not understood",
    "": "no formula",
}


def process(*words, env=None, **streams):
    command = [sys.executable, "-m", "stass_sym", *words]
    return subprocess.run(command, env=os.environ | (env or {}), stderr=subprocess.PIPE, **streams)


def test_every_command_that_reads_a_formula_is_tried():
    readers = {name for name, c in COMMANDS.items() if any("--param" in p.opts for p in c.params)}
    assert readers == {line.split()[0] for line in READERS}


@pytest.mark.parametrize("line", READERS)
def test_bad_formulas_are_refused_and_nothing_is_overwritten(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {f"kept.{end}": "mine" for end in ("json", "png", "tex", "csv")} | {"data.csv": "y,x\n1,1\n0,0\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    line += " --force" * ("kept." in line)
    for formula, message in BAD.items():
        assert message in printed(*(word.replace("{}", formula) for word in line.split()), status=2)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("chek jaccard", "Did you mean check?"),
        ("tp/(tp+fp)", "stass check 'tp/(tp+fp)'"),
        ("check tp / tp + fp", "'tp / tp + fp'"),
        ("check tp -fp", "'tp -fp'"),
        ("check simple matching", "'simple matching'"),
        ("table tp - fp", "in quotes"),
        ("dual m - n", "in quotes"),
        ("check jaccard -p monotone commutative", "its own -p"),
        ("check jaccard -json", "Did you mean --json?"),
        ("check jaccard —json", "Did you mean --json?"),
        ("check jaccard --ovre real", "--over"),
        ("check 1-odds-ratio", "Write odds_ratio"),
    ],
)
def test_slips_get_advice(line, advice):
    assert advice in printed(*line.split(), status=2)


def test_commands_and_names_in_any_case():
    assert json.loads(printed("Eval", "JACCARD", *TABLE, "--json"))["value"] == "1/2"
    assert printed("help") == printed("--help") and printed("help", "eval") == printed("eval", "-h")


@pytest.mark.parametrize(("formula", "value"), [("-fp", -1), ("-p+m", -1), ("-(m)", -3), ("−tp/5", "-3/5")])
def test_a_formula_may_start_with_a_minus_sign(formula, value):
    for words in ([formula, *TABLE, "--json"], ["--json", "--", formula, *TABLE]):
        assert json.loads(printed("eval", *words))["value"] == value


def test_an_options_value_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed("check", "-p/N", "-pcommutative", "--undefined", "-1", "--save", "-x.json")
    assert os.listdir() == ["-x.json"]


def test_one_parameter_gets_its_exact_set():
    words = ["p*m/M - (1-p)*n/N", "--param", "p in [0,1]", "-p", "error-symmetric"]
    assert "holds just for p = 1/2" in printed("check", *words)
    assert "holds just for $p = " in printed("latex", *words)
    assert "parameter_set" in json.loads(printed("check", *words, "--json"))["results"][0]
    assert "refuted" in printed("check", "m - w*n", "--param", "exp(w) + w < 3", "-p", "monotone")


def test_latex_says_what_a_convention_changes():
    assert "turns" in printed("latex", "precision", "--undefined", "2", "-p", "weakly-monotone")


def test_a_flag_means_one_thing():
    options = [p for c in COMMANDS.values() for p in c.params if isinstance(p, click.Option)]
    assert {o.metavar for o in options if "--timeout" in o.opts} == {"SECONDS"}
    for flag in ("--json", "--full", "--param", "--undefined", "--jobs"):
        assert len({(o.help, *o.opts) for o in options if flag in o.opts}) == 1, flag
    assert all(option.help for option in options)


@pytest.mark.parametrize(
    "line", ["prove tp>=0", "possible monotone", "models", "roc op --model M1", "weight op"]
)
def test_an_ending_that_names_no_format_is_refused_at_once(line, tmp_path):
    assert "should end in one of" in printed(*line.split(), "-o", tmp_path / "out.json", status=2)
    assert not list(tmp_path.iterdir())


def test_help_is_whole_and_loads_nothing_heavy():
    assert "...\n" not in printed("--help").partition("\n")[2]  # past the line of usage
    imports = process("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}, stdout=subprocess.DEVNULL).stderr
    assert b"click" in imports and not any(name in imports for name in (b"numpy", b"sympy", b"flint"))


@pytest.mark.parametrize("words", [["eval", "ochiai", *TABLE], ["concordance", "--help"]])
def test_a_terminal_that_lacks_a_sign(words):
    run = process(*words, env={"PYTHONIOENCODING": "cp1252"}, stdout=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (0, b"") and run.stdout


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert process("list", stdout=pipe).stderr == b""


@pytest.mark.parametrize(
    "ids", ["class-symmetric,transpose-symmetric", "Class_Symmetric, Transpose symmetric"]
)
def test_properties_on_k_classes_are_known_however_they_are_typed(ids):
    results = json.loads(printed("check", "accuracy", "-p", ids, "--json"))["results"]
    found = {result["property"]: result["verdict"] for result in results}
    assert found == {"class-symmetric": "proved", "transpose-symmetric": "proved"}


def test_the_set_for_k_classes_is_never_said_not_to_exist():
    assert "class-symmetric" in printed("properties", "--set", "Classes")
    assert "--classes all" in printed("check", "accuracy", "--set", "classes", status=2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("latex jaccard -o page.html", "writes .tex and .pdf"),
        ("table jaccard --json -o table.tex", "named as latex, but json"),
        ("table jaccard --format csv -o table.pdf", "named as pdf, but csv"),
        ("table jaccard --format csv --json", "either --json or --format"),
    ],
)
def test_no_file_is_written_in_a_format_that_its_name_belies(line, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in printed(*line.split(), status=2)
    assert not list(tmp_path.iterdir())
