"""The export to Coq. Tests that run Coq share one compiled folder, and are skipped without it."""

import json
import re
import shutil
import subprocess
from itertools import product
from pathlib import Path

import pytest

from stass_sym import Measure, check, prove, save
from stass_sym.certificate.verification import verify_file
from stass_sym.export import checking, laws, replay, signs
from stass_sym.export.checking import compile_files, write
from stass_sym.export.evident import evident
from stass_sym.export.modules import IMPORTS, Module
from stass_sym.export.printing import Data, Names, comment
from stass_sym.export.proofs import Theorem, code
from stass_sym.export.slope import continuity, derivative
from stass_sym.export.statements import Glossary, Stated
from stass_sym.export.terms import both, root
from stass_sym.kernel import rules
from stass_sym.kernel.exact import Evaluation
from stass_sym.kernel.terms import FALSE, ONE, PI, TRUE, M, N, apply, m, n, num, substitute, var
from stass_sym.library.properties import CORE
from stass_sym.logic.claims import Claim

from .running import stass

DATA = Path(__file__).parent / "data"
ATLAS = Path(__file__).parent.parent / "proofs" / "certificates"
needs_coq = pytest.mark.skipif(
    not shutil.which("coqc"), reason="Coq is not installed, so it checks no export"
)
# The axioms of Coq's reals and of classical logic, and the machine numbers on which `interval` computes.
COQS_OWN = ("ClassicalDedekindReals.", "FunctionalExtensionality.", "Classical_Prop.")
MACHINE_NUMBERS = ("Uint63.", "PrimInt63.", "PrimFloat.", "FloatAxioms.")


def module_of(found, folder, name="sample"):
    save(found, folder / f"{name}.json")
    return Module(verify_file(folder / f"{name}.json"), name)


def fault_of(project, text):
    write(project, {"proofs/scratch.v": text})
    return compile_files(project, ["proofs/scratch.v"])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder written by `stass coq`, and built as its own header says."""
    given, folder = tmp_path_factory.mktemp("certificates"), tmp_path_factory.mktemp("coq")
    shutil.copy(ATLAS / "ochiai.json", given)
    found = {
        "corner": check("tp/max(tp + fp, tp + fn)", ["monotone", "support-monotone"], timeout=60),
        "entropy": prove("xlogy(tp, tp/(tp + fp)) >= -fp", timeout=60),
        "pooled": prove("min(f1(A), f1(B)) <= f1(A + B)", timeout=60),
        "integral": check("tp - fp/(fp + tn + 1)", ["general-scalable", "error-symmetric"], over="integral"),
        '1 *) "Axiom': prove(
            "g <= tp", {"g": "tp - fun*fp - whole*fn - R*tn - λ"}, ["fun>0", "whole>0", "R>0", "λ>0"]
        ),
    }
    for name, result in found.items():
        save(result, given / f"{name}.json")
    assert "0 not exported" in " ".join(stass("coq", given, "-o", folder, "-j", 1).output.split())
    command = re.search("Check it with: (.*)", (folder / "_CoqProject").read_text())[1]
    made = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
    assert made.returncode == 0, made.stderr
    return folder


@needs_coq
def test_each_verdict_is_a_theorem_named_after_its_property(project):
    names = re.findall(r"^Theorem (\w+)", (project / "theorems" / "ochiai.v").read_text(), re.M)
    results = json.loads((ATLAS / "ochiai.json").read_text())["results"]
    for result in (result for result in results if result["property"] in CORE):
        name = result["property"].replace("-", "_")
        assert {"proved": name, "refuted": f"not_{name}"}[result["verdict"]] in names
        assert (f"{name}_if" in names) == ("holds_if" in result)


@needs_coq
def test_theorems_rest_on_no_axiom_of_ours(project):
    for path in project.glob("*/*.v"):
        text = re.sub(r"\(\*.*?\*\)", "", path.read_text(), flags=re.S)
        assert not re.search(r"\b(Admitted|admit|Axioms?|Parameters?|Conjecture|Unset|bypass_check)\b", text)
    theorems = "ochiai.increasing_in_m, ochiai.not_confirmation, entropy.statement, corner.support_monotone"
    script = (
        f"From Theorems Require ochiai entropy corner. Definition x := ({theorems}). Print Assumptions x."
    )
    write(project, {"proofs/axioms.v": script})
    options = (project / "_CoqProject").read_text().splitlines()[2:5]
    command = ["coqc", *" ".join(options).split(), "proofs/axioms.v"]
    printed = subprocess.run(command, cwd=project, capture_output=True, text=True, check=True).stdout
    axioms = re.findall(r"^(\S+)(?: :|$)", printed.removeprefix("Axioms:"), re.M)
    assert "ClassicalDedekindReals.sig_forall_dec" in axioms
    assert [name for name in axioms if not name.startswith(COQS_OWN + MACHINE_NUMBERS)] == []


@needs_coq
@pytest.mark.parametrize(
    ("old", "new"),
    [("tp / Rmax", "fp / Rmax"), ("Rmax (tp + fp) (tp + fn) <> 0", "True"), (" > f tp'", " < f tp'")],
)
def test_coq_refuses_an_altered_statement(project, old, new):
    text = (project / "theorems" / "corner.v").read_text()
    assert old in text
    assert "coqc says" in fault_of(project, text.replace(old, new))


@pytest.fixture
def credulous_kernel(monkeypatch):
    monkeypatch.setattr(rules, "_require", lambda *_: None)
    monkeypatch.setattr(Claim, "truth_at", lambda *_: True)
    yield
    rules.premises.cache_clear()
    replay._follow.cache_clear()


def altered(folder):
    """The evidence for one measure, in a file about another."""
    save(
        check("tp - fp", ["increasing-in-m", "commutative"], near_misses=False),
        path := folder / "altered.json",
    )
    document = json.loads(path.read_text())
    document["measure"]["formula"] = "fp + fn"
    path.write_text(json.dumps(document))
    return path


def false_files(folder):
    return [DATA / "false-atan.json", DATA / "false-exp.json", altered(folder)]


def test_what_the_kernel_rejects_is_listed_and_not_exported(tmp_path):
    result = stass("coq", *false_files(tmp_path), "-o", tmp_path / "out", "-j", 1)
    assert result.exit_code == 1
    assert result.output.count("not-exported") == 4
    assert not any("Theorem " in path.read_text() for path in (tmp_path / "out" / "theorems").iterdir())


def test_a_false_claim_gets_no_theorem_even_if_the_kernel_lets_it_by(tmp_path, request):
    paths = false_files(tmp_path)
    request.getfixturevalue("credulous_kernel")
    for file in map(verify_file, paths):
        assert all(claim.evidence for claim in file.claims)
        assert not any(export.theorem for export in Module(file, "false").exports)


@needs_coq
def test_coq_refuses_a_false_claim_that_the_exporter_believes_too(project, tmp_path, request, monkeypatch):
    def believed(hypotheses, goal):
        try:
            return evident(hypotheses, goal)
        except replay.Unexportable:
            return Theorem(code("by_signs", goal, code("Holds")), TRUE, goal)

    paths = false_files(tmp_path)
    request.getfixturevalue("credulous_kernel")
    monkeypatch.setattr(replay, "evident", believed)
    for module in (Module(verify_file(path), "false") for path in paths):
        for export in module.exports:
            assert export.theorem
            assert "coqc says" in fault_of(project, module.sources([export])["proofs/false.v"])


FORMULAS = [
    "(tp - 2*fp - (fn - 3*tn))/(tp + fp)/2 - 1/3",
    "-tp^2 + (-fp)^3*fn^(-2) - (-1)",
    "sqrt(tp - fp) + fn^(3/2) + tn^(1/3) + (tp + 1)^(-1/4)",
    "log(tp/fn) + xlogy(fp, tn) + exp(-tp)",
    "abs(fp - tp) + min(fp, fn) - max(tp, 2*tn)",
    "Piecewise((1/fn, tp > fp and tn != 1), (2, tp <= 0 or fn >= 3), (log(fp), tp < tn), (5, True))",
    "tp^(fp - 1)",
    "sin(tp) + cos(fp) + tan(fn) + atan(tn) + asin(fp/4) + acos(tp/4) + pi",
    "m/(M + 2*n) - sqrt(N - 2*n)",
]
TABLES = [(3, 1, 2, 7), (0, 0, 3, 1), (2, 5, 0, 0), (0, 1, 1, 2)]


@needs_coq
def test_coq_evaluates_f_and_defined_as_we_do(project):
    lemmas, blocks, gaps = [], [], 0
    for i, measure in enumerate(map(Measure, FORMULAS)):
        glossary, claim = Glossary(), Claim(CORE["confirmation"].statements[0], (measure.term,))
        Stated(claim, "whole", measure.notation, glossary)
        blocks += [f"Module F{i}.", *map(glossary.definition, ("f", "defined")), f"End F{i}."]
        for tp, fp, fn, tn in TABLES:
            point = (tp + fn, fp + tn, tp, fp) if measure.notation == "naish" else (tp, fp, fn, tn)
            at = dict(zip(glossary.definitions["f"].variables, map(num, point), strict=True))
            f, defined = (substitute(glossary.definitions[name].body, at) for name in ("f", "defined"))
            args, value = " ".join(map(str, point)), measure.at(tp=tp, fp=fp, fn=fn, tn=tn)
            if value is None:
                gaps += 1
                lemmas.append((f"~ F{i}.defined {args}", defined, FALSE))
            else:
                near = int(value * 10**6)
                text = f"F{i}.defined {args} /\\ {near - 2} < 1000000 * F{i}.f {args} < {near + 2}"
                lemmas.append((text, TRUE, both(defined, num(near - 2) < 10**6 * f, 10**6 * f < near + 2)))
    proofs = [replay._Chain([given]).then(replay.done(goal)).code for _, given, goal in lemmas]
    data = Data(*proofs)
    for (text, given, goal), proof in zip(lemmas, proofs, strict=True):
        claim = f"[{'' if given is TRUE else data.text(given)}] {data.text(goal)} {data.text(proof)}"
        data.lines.append(f"Goal {text}. refine (by_proof {claim} _ (values [])). now vm_compute. Qed.")
    assert 8 < gaps < 20
    assert not fault_of(
        project, "\n".join(["From Interval Require Import Tactic.", IMPORTS, *blocks, *data.lines])
    )


@pytest.mark.parametrize("notation", ["confusion", "naish"])
@pytest.mark.parametrize("id", CORE)
def test_a_statement_has_just_the_instances_of_its_claim(id, notation):
    formula, outcomes = Measure("(tp - 2*fp + tn)/(tp + 3*fn - 1)").term, set()
    for statement in CORE[id].statements:
        claim = Claim(statement, (formula,), condition=n < 2, given=M - m < 2)
        stated = Stated(claim, "real", notation, Glossary())
        variables = statement.space.variables
        choices = [
            (0, 2) if x in (M, N) else (1,) if x in statement.space.scales else (0, 1, 2, 3)
            for x in variables
        ]
        for values in (dict(zip(variables, some, strict=True)) for some in product(*choices)):
            at = Evaluation(stated.values(values))
            is_instance = at.truth(stated.meaning(both(*stated.hypotheses)))
            truth = at.truth(stated.meaning(stated.conclusion)) if is_instance else None
            assert truth is next((x for x in (True, False) if claim.truth_at(values, "real", x)), None)
            outcomes.add(truth)
    assert len(outcomes) > 1


def test_a_statement_reads_as_the_claim(tmp_path):
    measure = Measure("tp/(tp + w*fp)", params="w > 0")
    module = module_of(check(measure, "inversion-invariant", near_misses=False), tmp_path)
    assert """
Definition f (w tp fp fn tn : R) : R :=
  tp / (tp + w * fp).

Definition defined (w tp fp fn tn : R) : Prop :=
  tp + w * fp <> 0.

(* inversion-invariant: refuted *)
Theorem not_inversion_invariant : ~ forall w tp fp fn tn : R,
  whole tp /\\ whole fp /\\ whole fn /\\ whole tn ->
  tp >= 0 /\\ fp >= 0 /\\ fn >= 0 /\\ tn >= 0 ->
  tp + fn > 0 /\\ fp + tn > 0 ->
  w > 0 ->
  defined w tp fp fn tn /\\ defined w tn fn fp tp ->
  f w tp fp fn tn = f w tn fn fp tp.
""" in module.sources()["theorems/sample.v"]  # fmt: skip


x, y = var("x"), var("y")
OF_ONE = [-x, x**2, x**3, root(x, 2), root(x, 3)]
OF_ONE += [apply(op, x) for op in ("abs", "log", "exp", "sin", "cos", "asin", "acos", "atan", "hold")]
OF_TWO = [x + y, x * y, x / y, *(apply(op, x, y) for op in ("min", "max", "xlogy", "power"))]
CHOICES = [apply("if", apply(op, x, y), 1 / x, y) for op in signs.SIGNS]


@needs_coq
def test_laws_and_derivatives_are_as_coq_has_them(project):
    size = apply("mul", root(x, 2), apply("exp", y), (x + y) ** 3) / 2
    theorems = [
        *(laws.argument_is(t, y) for t in OF_ONE),
        *(laws.sign_of(t) for t in (PI, *OF_ONE[3:], *OF_TWO)),
        *(laws.increasing(t, substitute(t, {x: y})) for t in OF_ONE if laws.is_increasing(t)),
        *(laws.branch(t, taken) for t in CHOICES for taken in (True, False)),
        *(laws.abs_is(x, y, sign) for sign in (-1, 0, 1)),
        *(laws.extreme_is(apply(op, x, y)) for op in ("min", "max")),
        *(laws.relation(t) for t in OF_ONE[3:6]),
        *(laws.odd(apply(op, x), y) for op in ("sin", "asin", "atan")),
        *(laws.complement(apply(op, x)) for op in ("cos", "acos", "asin", "atan")),
        *(law(k, x) for k in laws.SPECIAL for law in (laws.special_sine, laws.special_tangent)),
        *(law(x) for law in (laws.held, laws.at_least_one, laws.whole_sine)),
        *(law(apply("power", x, y)) for law in (laws.power_is, laws.zero_raised)),
        *(laws.ln_is(t, size) for t in (apply("log", x), apply("xlogy", x, y))),
        laws.root_is(root(x, 3), y),
        laws.exp_is(apply("exp", x), y),
        laws.xlogy_zero(apply("xlogy", x, y)),
        laws.whole_is(x, apply("add", -x, 2 * y**2, 1)),
    ]
    terms = [*OF_ONE, *OF_TWO, *CHOICES, apply("mul", x, y, x, y), apply("add", x, y, x)]
    terms += [substitute(t, {y: x}) for t in terms]
    data, checks = Data(), []
    for text, premise, conclusion in (map(data.text, theorem) for theorem in theorems):
        checks.append(f"check {premise} {conclusion} (Use {text} Done)")
    for t, v in product(terms, (x, y)):
        term, slope, smooth = map(data.text, (t, derivative(t, {v: ONE}), continuity(t, frozenset([v]))))
        checks.append(f"same_term (derivative {data.index(v)} {term}) {slope}")
        checks.append(f"same_formula (continuity {data.index(v)} {term}) {smooth}")
    goals = [f"Goal {one} = true. reflexivity. Qed." for one in checks]
    assert not fault_of(project, "\n".join([IMPORTS, *data.lines, *goals]))


@pytest.mark.parametrize("name", ["c1", "dstar", "pearson-heron-2", "tversky", "j-measure-tks"])
def test_every_verdict_on_a_hard_measure_is_exported(name):
    exports = Module(verify_file(ATLAS / f"{name}.json"), "hard").exports
    assert [x.checked.property for x in exports if not x.theorem and x.checked.claim != "unknown"] == []


@pytest.mark.parametrize(
    ("measure", "id", "reason"),
    [
        ("floor(tp/2)", "increasing-in-m", "has no floor"),
        ("binomial(tp + fn, tp)", "commutative", "has no binomial"),
        ("tp^0.0001", "commutative", "exponent past 1000"),
        ("tp", "constant-baseline", "a mean"),
        ("sum(C[i,i] for i)/T", "transpose-symmetric", "every number of classes"),
    ],
)
def test_what_cannot_be_exported_is_listed_with_the_reason(measure, id, reason, tmp_path):
    module = module_of(check(measure, id, near_misses=False), tmp_path)
    text = module.sources()["theorems/sample.v"]
    assert reason in module.exports[0].reason
    assert reason in text
    assert "Theorem " not in text


def test_a_long_exponent_is_not_written_as_nested_roots(tmp_path):
    """Coq's `interval` does not get through ten of them."""
    module = module_of(check("exp(tp/1024) - fp", "commutative", near_misses=False), tmp_path)
    assert module.exports[0].theorem
    assert "Root" not in module.sources()["proofs/sample.v"]


def test_a_claim_on_a_fixed_number_of_classes_is_exported(tmp_path):
    report = check("macro(f1)", ["transpose-symmetric", "prevalence-invariant"], classes=3, timeout=60)
    module = module_of(report, tmp_path)
    assert [export.theorem for export in module.exports] == [
        "transpose_symmetric",
        "not_prevalence_invariant",
    ]
    assert "for the first ones alone" in module.sources()["theorems/sample.v"]


@pytest.mark.parametrize("text", ['a *) Axiom no : False. (* "', "(*)", "**))", "x\n*\x00) é", "((**"])
def test_text_stays_inside_its_comment_and_names_are_distinct_identifiers(text):
    assert re.fullmatch(r"\(\* ((?!\(\*|\*\))[ !#-~])* \*\)", comment(text))
    names = Names()
    given = [
        names.of(i, wish) for i, wish in enumerate([text, text, "forall", "sqrt", "_", "1", "α", "alpha"])
    ]
    assert len(set(given)) == len(given)
    assert all(re.fullmatch(r"[A-Za-z][\w']*", name, re.A) for name in given)
    assert not {"forall", "sqrt"} & set(given)


def test_a_folder_is_replaced_only_as_it_was_written(tmp_path):
    for name in ("a", "b"):
        save(check("tp - fp", "monotone"), tmp_path / f"{name}.json")
    out, mine = tmp_path / "out", tmp_path / "out" / "theorems" / "b.v"
    for name in ("a", "b"):
        assert stass("coq", tmp_path / f"{name}.json", "-o", out, "-j", 1).exit_code == 0
    assert list(mine.parent.iterdir()) == [mine]
    mine.write_text("my own work")
    result = stass("coq", tmp_path / "b.json", "-o", out, "-j", 1)
    assert (result.exit_code, mine.read_text()) == (2, "my own work")
    assert stass("coq", tmp_path / "b.json", "-o", mine).exit_code == 2
    assert stass("coq", mine, "-o", tmp_path / "new", "-j", 1).exit_code == 2
    assert not (tmp_path / "new").exists()


def test_without_coq_verify_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = stass("verify", "--coq", ATLAS / "ochiai.json")
    assert result.exit_code == 2
    assert "apt-get install coq libcoq-interval" in result.output


@needs_coq
def test_verify_reports_each_claim_and_blames_only_the_one_that_coq_refuses(project, tmp_path, monkeypatch):
    def spoilt(folder, sources):
        write(folder, {name: text.replace(" > f tp'", " < f tp'") for name, text in sources.items()})

    report = check("tp - fp", ["increasing-in-m", "commutative", "constant-baseline"], near_misses=False)
    save(report, path := tmp_path / "mine.json")
    monkeypatch.setattr(checking, "write", spoilt)
    copy = lambda folder, _: shutil.copytree(project / "library", folder / "library", dirs_exist_ok=True)  # noqa: E731
    monkeypatch.setattr(checking, "compile_library", copy)
    result = stass("verify", "--coq", "--json", "-j", 1, path)
    statuses = [claim["coq"]["status"] for claim in json.loads(result.output)["files"][0]["claims"]]
    assert (result.exit_code, statuses) == (1, ["failed", "accepted", "not-exported"])
    assert "took more than 0.01 s" in " ".join(
        stass("verify", "--coq", "--timeout", 0.01, path).output.split()
    )
