import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from itertools import count, islice, product

import psutil
import pytest

from stass_sym import InputError, check
from stass_sym.analysis.batch import workers
from stass_sym.analysis.batch.listing import lines
from stass_sym.analysis.batch.screening import screen

from . import brute, random_formulas
from .running import stass
from .small_tables import value
from .troubles import obey

FORMULAS = ["ef - ep", "ef/(ef + ep + nf)", "ef +", "", "2*(ef - ep)", "ef - 2*ep", "(ef - ep)^3", "ep - ef"]
PROPERTIES = ["monotone", "uniform-scalable"]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "formulas.txt").write_text("\n".join(FORMULAS))
    return tmp_path / "formulas.txt"


def test_records_are_the_reports_of_check(path):
    records = list(screen(path, PROPERTIES, near_misses=True, jobs=2))
    assert [record["line"] for record in records] == [1, 2, 3, 5, 6, 7, 8]
    assert set(records.pop(2)) == {"line", "input", "error", "run"}
    for record in records:
        assert record | check(record["input"], PROPERTIES).to_dict() == record
    assert [record["passed"] for record in records] == [True, False, True, True, True, False]


def test_a_formula_that_is_defined_nowhere_does_not_pass():
    (record,) = screen(["log(ef*ep - ef^2 - ep^2)"], PROPERTIES, jobs=1)
    assert "defined nowhere" in record["error"]


def test_the_slow_methods_are_for_a_thorough_screen():
    hard = ["ef/(ef - sqrt(ef/ep))"]
    for options, verdict in (({}, "unknown"), ({"thorough": True, "timeout": 60}, "proved")):
        (record,) = screen(hard, PROPERTIES, jobs=1, **options)
        assert [result["verdict"] for result in record["results"]] == ["refuted", verdict]


@pytest.mark.parametrize("fail_fast", [False, True])
def test_a_formula_that_may_pass_gets_more_effort(fail_fast):
    (record,) = screen(["np/(np + nf)*exp(-ep/(ep + np)) - 2*nf"], PROPERTIES, jobs=1, fail_fast=fail_fast)
    assert record["passed"]


def test_a_small_counterexample_to_any_property_comes_before_a_proof():
    (record,) = screen(["sqrt(ef) + np"], PROPERTIES, fail_fast=True, jobs=1)
    assert [(r["property"], r["verdict"]) for r in record["results"]] == [("uniform-scalable", "refuted")]
    assert record["results"] == check("sqrt(ef) + np", PROPERTIES, near_misses=False).to_dict()["results"][1:]


@pytest.mark.parametrize(
    ("formula", "has_a_value"),
    [
        ("sqrt(sqrt(ep/nf) - sqrt(ep + nf))", False),
        ("sqrt(sqrt(np)*(ep - np) - ep*ep - sqrt(nf))", False),
        ("sqrt(sqrt(ep/nf/(ep - ef) - (ep + nf + sqrt(nf))))", False),  # a divisor of either sign
        ("sqrt(ef - 2*nf)/sqrt(sqrt(nf) - ef - np)", False),  # it takes both needs, and one is strict
        ("ep*sqrt(sqrt(sqrt(ep)) - 2*ep - ef)", True),
        ("sqrt(sqrt(sqrt(np)) - sqrt(nf) - np*nf)", True),
    ],
)
def test_a_formula_with_a_value_on_few_whole_tables_or_none(formula, has_a_value):
    (record,) = screen([formula], PROPERTIES, jobs=1, timeout=120)
    assert [result["verdict"] for result in record["results"]] == ["proved", "proved"]
    assert has_a_value or all(result["vacuous"] for result in record["results"])
    own = brute.Formula(formula)
    tables = [c for c in product(range(4), repeat=4) if c[0] + c[2] and c[1] + c[3]]
    assert any(value(own, *cells) is not None for cells in tables) == has_a_value


@pytest.mark.parametrize("undefined", [None, 0])
def test_failing_fast_refuses_what_is_defined_nowhere(undefined):
    formulas = ["1/0", "log(-1)", "ef/(ep - ep)", "sqrt(-1 - ef) - np", "undefined", "mcc/(0*jaccard)"]
    for record in screen(formulas, PROPERTIES, fail_fast=True, undefined=undefined, jobs=1):
        assert "defined nowhere" in record["error"]


def test_failing_fast_gives_the_least_counterexample_to_either_statement():
    trees = [random_formulas.formula(7, i, ("tree",)) for i in range(200)]
    records = screen(trees, "monotone", fail_fast=True, jobs=1)
    refuted = [r for r in records if "results" in r and r["results"][0]["verdict"] == "refuted"]
    assert len(refuted) > 150
    for record in refuted:
        assert record["results"] == check(record["input"], "monotone", near_misses=False).to_dict()["results"]


def test_a_repeated_formula_gets_an_equal_record_of_its_own():
    records = list(screen([(name, "ep - ef") for name in "abcdef"], PROPERTIES, jobs=1))
    assert [(r.pop("line"), r.pop("name")) for r in records] == list(enumerate("abcdef", 1))
    assert all(record == records[0] for record in records)
    assert len({id(record["results"]) for record in records}) == len(records)


def test_dropping_grouping_and_resuming(path, tmp_path):
    output = tmp_path / "out.jsonl"
    arguments = [
        "screen",
        str(path),
        "-p",
        "monotone",
        "-p",
        "uniform-scalable",
        "-j",
        "1",
        "-o",
        str(output),
    ]
    arguments += ["--fail-fast", "--group"]
    result = stass(*arguments)
    assert "passed: 4, refuted: 2, unknown: 0, errors: 1, groups: 2" in result.stderr
    assert "line 3:" in result.stderr
    whole = output.read_bytes()
    records = list(map(json.loads, whole.splitlines()))
    assert {r["line"]: r["group"] for r in records if "group" in r} == {1: 1, 5: 1, 6: 6, 7: 1}
    assert len(records[1]["results"]) == 1
    for cut in (whole.index(b"\n") + 4, len(whole) - 1, len(whole)):
        output.write_bytes(whole[:cut])
        assert stass(*arguments).stderr == result.stderr
        assert output.read_bytes() == whole
    for formulas, properties, message in [
        (["ef"], PROPERTIES, "other formulas"),
        (path, "monotone", "options"),
    ]:
        with pytest.raises(InputError, match=message):
            list(screen(formulas, properties, fail_fast=True, group=True, output=output))
    assert output.read_bytes() == whole


def test_another_file_is_never_overwritten(path):
    with pytest.raises(InputError, match="something other"):
        list(screen(path, output=path))
    assert path.read_text() == "\n".join(FORMULAS)


@pytest.mark.parametrize(
    "options",
    [{"properties": "monotonic"}, {"over": "all"}, {"jobs": 0}, {"notation": "x"}, {"assume": "tp >"}],
)
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(InputError):
        screen(["ef"], **options)


@pytest.mark.parametrize(
    "data",
    [
        'name,formula\nα,"max(ef, ep)"\nb,ef × ep\n'.encode(),
        "α,max(ef, ep)\nb,ef × ep".encode("utf-8-sig"),
        "Run 4\r\n\r\nName;Formula;;\r\nα;max(ef, ep);;\r\n;;;\r\nb;ef × ep;;\r\n".encode("utf-16"),
        "Expression\tfitness\tID\rmax(ef, ep)\t0,5\tα\r# best\ref × ep\t1\tb\r".encode(),
    ],
)
def test_tables_as_people_save_them(tmp_path, data):
    (path := tmp_path / "formulas.csv").write_bytes(data)
    found = [(line.name, line.text.replace(" ", "")) for line in lines(path)]
    assert found == [("α", "max(ef,ep)"), ("b", "ef×ep")]


def test_a_bad_row_costs_only_itself(tmp_path):
    rows = ["formula,name", '"ef,a', "ef,ep,b", "e" * 250_000, "ep,c"]
    (path := tmp_path / "formulas.csv").write_text("\n".join(rows))
    assert [(line.number, bool(line.error)) for line in lines(path)] == [(2, 1), (3, 1), (4, 1), (5, 0)]


def test_a_vacuous_proof_does_not_pass(tmp_path):
    (path := tmp_path / "formulas.txt").write_text("sqrt(-tp*tp - fp)\n")
    output = tmp_path / "out.jsonl"
    arguments = ["screen", str(path), "-p", "monotone", "--group", "-j", "1", "-o", str(output)]
    summary = "passed: 0, refuted: 0, unknown: 0, errors: 0, vacuous: 1\n"
    assert stass(*arguments).stderr == summary
    record = json.loads(output.read_text())
    assert (record["passed"], record["vacuous"], "group" in record) == (False, ["monotone"], False)
    passing = {key: record[key] for key in record if key != "vacuous"} | {"passed": True}
    output.write_text(json.dumps(passing | {"sketch": "0", "group": 1}) + "\n")
    assert stass(*arguments).stderr == summary
    assert json.loads(output.read_text()) == record


def test_force_starts_afresh_but_spares_the_formulas(path, tmp_path):
    (output := tmp_path / "out.jsonl").write_text('{"line": 7, "text": "mine"}')
    with pytest.raises(InputError, match="--force"):
        list(screen(["ef"], "monotone", output=output, jobs=1))
    assert "mine" in output.read_text()
    assert list(screen(["ef"], "monotone", output=output, force=True, jobs=1)) == [
        json.loads(output.read_text())
    ]
    with pytest.raises(InputError, match="destroy the formulas"):
        screen(path, output=path, force=True)


def test_a_crash_a_hang_or_a_kill_costs_one_item():
    items = [*range(30), "raise", "hang", 30, "die", *range(31, 60)]
    found = list(workers.spread(obey, items, limit=0.5, jobs=2))
    assert [item for item, _ in found] == items
    assert [item for item, result in found if result != item] == ["raise", "hang", "die"]
    assert all(isinstance(result, workers.Lost) for item, result in found if result != item)


def test_a_process_keeps_its_linear_algebra_to_one_core(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    assert [value for _, value in workers.spread(os.getenv, ["OPENBLAS_NUM_THREADS"], jobs=1)] == ["1"]


def test_a_process_that_has_grown_is_replaced(monkeypatch):
    def processes():
        return {pid for _, pid in workers.spread(lambda _: os.getpid(), range(3), jobs=1)}

    assert len(processes()) == 1
    monkeypatch.setattr(workers, "MAX_MEMORY", 0)
    assert len(processes()) > 1


def test_items_are_read_only_a_little_ahead(monkeypatch):
    monkeypatch.setattr(workers, "WINDOW", 50)
    numbers = count()
    results = workers.spread(obey, ("nap" if i == 0 else i for i in numbers), jobs=2)
    assert len(list(islice(results, 2))) == 2
    results.close()
    assert next(numbers) < 100 + 8 * workers.MAX_CHUNK


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_unguarded_script_that_is_ended_leaves_no_process(tmp_path, ending):
    script = tmp_path / "script.py"
    script.write_text(
        "from itertools import count\nfrom stass_sym.analysis.batch.screening import screen\n"
        "for record in screen((f'ef - {i}*ep' for i in count(1)), 'monotone', jobs=2):\n"
        "    print(record['passed'], flush=True)\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "True\n"
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(ending)
            process.communicate(timeout=30)  # the children hold the pipe open while they live
        finally:
            process.kill()
    assert len(children) >= 2
    for _ in range(600):  # they have closed the pipe, but may take a moment to go
        running = (p for p in psutil.process_iter(["status"]) if p.info["status"] != psutil.STATUS_ZOMBIE)
        if not (left := set(children).intersection(running)):
            break
        time.sleep(0.1)
    assert not left


def _passes(formula):
    return [record["passed"] for record in screen([formula], "monotone", jobs=1)]


def test_inside_a_pool_of_daemons():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(_passes, ["ef - ep", "ep"]) == [[True], [False]]


def test_standard_input():
    result = stass("screen", "-", "-p", "monotone", "-j", "1", input="ef - ep\nep\n")
    assert [json.loads(line)["passed"] for line in result.stdout.splitlines()] == [True, False]


def test_dask_with_a_worker_killed():
    distributed = pytest.importorskip("distributed")
    formulas = [f"ef - ({i} - 20)*ep" for i in range(80)]
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster:
        records = screen(formulas, "monotone", scheduler=cluster.scheduler_address)
        first = list(islice(records, 3))
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        found = [(record["input"], record["passed"]) for record in (*first, *records)]
    assert found == [(formula, i > 20) for i, formula in enumerate(formulas)]
