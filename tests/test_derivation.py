"""A derivation must be true as printed: each of its equations and signs is tried on numbers."""

import math
import random
import re

import pytest

from stass_sym import check
from stass_sym.engine.verdict import Verdict
from stass_sym.kernel import rules
from stass_sym.kernel.rules import Step
from stass_sym.kernel.terms import Term, var
from stass_sym.kernel.theorems import Theorem
from stass_sym.render import derivation
from stass_sym.render.document import Display, Math, pieces
from stass_sym.render.terminal import text

OPERATIONS = {
    "add": lambda *x: sum(x),
    "mul": lambda *x: math.prod(x),
    "neg": lambda x: -x,
    "div": lambda x, y: x / snapped(y),
    "pow": lambda x, y: math.pow(snapped(x), y),
    "log": lambda x: math.log(snapped(x)),
    "xlogy": lambda x, y: x * math.log(snapped(y)) if snapped(x) else 0,
    "hold": lambda x: x,
    "pi": lambda: math.pi,
    "abs": abs,
    "min": min,
    "max": max,
    "same": lambda x, y: sign(x) == sign(y),
    "differ": lambda x, y: sign(x) != sign(y),
} | {name: getattr(math, name) for name in ("exp", "sin", "cos", "tan", "asin", "acos", "atan")}
SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
WORDS = {"positive": ">", "negative": "<", "zero": "==", "non-negative": ">=", "non-positive": "<="}
NO_VALUE = (ZeroDivisionError, ValueError, OverflowError)


def snapped(x):
    return 0 if abs(x) < 1e-11 else x


def sign(x):
    return (snapped(x) > 0) - (snapped(x) < 0)


def value(term, at):
    if term in at:
        return value(at[term], at) if isinstance(at[term], Term) else at[term]
    if term.op == "num":
        return float(term.value)
    if term.op == "if":
        return value(term.args[1 if value(term.args[0], at) else 2], at)
    if term.op in ("and", "or"):
        return (all if term.op == "and" else any)(value(part, at) for part in term.args)
    values = [value(arg, at) for arg in term.args]
    return sign(values[0] - values[1]) in SIGNS[term.op] if term.op in SIGNS else OPERATIONS[term.op](*values)


def instances(place, count=4, tries=150):
    """Values of the reader's variables that meet the hypotheses at a place in a proof."""
    rng, substitution, claim = random.Random(0), place.substitution, place.claim
    names = claim.goal.free.union(*(x.free for x in (*claim.hypotheses, *substitution.behind.values())))
    names = sorted(names | set(map(var, ["M", "N", "m", "n", "m'", "n'", *"stk"])), key=repr)
    for _ in range(tries):
        at = {
            v: rng.choice([0.25, 0.5, 1, 2] if v.value[0] in "$z" else [0, 1, 1, 2, 3, 4, 12]) for v in names
        }
        try:
            reader = {v: x for v, x in at.items() if v not in substitution.behind}
            reader |= {v: value(x, at) for v, x in substitution.ahead.items() if v.op == "var"}
            own = at | reader | {v: value(x, reader) for v, x in substitution.behind.items() if v.op == "var"}
            agree = all(
                not sign(value(x, own) - reader[v]) for v, x in substitution.ahead.items() if v.op == "var"
            )
            kinds = all(own[v] >= 0 for v in claim.nonnegative if v in own) and all(
                own.get(v, 0) % 1 == 0 for v in claim.whole
            )
            if agree and kinds and all(value(h, own) for h in claim.hypotheses):
                M, N, m, n = (reader[var(x)] for x in "MNmn")
                # In a lemma about the cells themselves, they are the free variables.
                cells = {var("fn"): M - m, var("tn"): N - n}
                yield (
                    reader
                    | dict(substitution.values)
                    | {v: own[v] if v in claim.nonnegative else x for v, x in cells.items()}
                )
                if not (count := count - 1):
                    return
        except NO_VALUE:
            continue


def links(formula):
    """The sides of a = b = c. A derivative's name is no term, and is left out."""
    found = []
    for part in formula.parts:
        while isinstance(part, Math) and len(part.parts) == 1:
            part = part.parts[0]
        found += [part] if isinstance(part, Term) else []
    return found


def checked_facts(blocks, at):
    """How many things the sentences say that can be tried. Fails if one is false."""
    count, last = 0, None
    for block in blocks:
        for piece in block.lines if isinstance(block, Display) else pieces(block.content):
            if isinstance(piece, str):
                said = re.search(
                    r"which (?:is|the assumptions make) ([\w-]+)|every factor is (positive)", piece
                )
                if said and last is not None and (word := said[1] or said[2]) in WORDS:
                    assert sign(last) in SIGNS[WORDS[word]], piece
                    count += 1
            elif isinstance(piece, Math) and (terms := links(piece)):
                if (
                    piece.parts[0] is terms[0] and len(terms) == 2 and terms[0].op == "var"
                ):  # with u = ... > 0
                    at = at | {terms[0]: value(terms[1].args[0], at)}
                assert all(value(term, at) for term in terms if term.op in SIGNS), piece.spelt("text")
                if any(term.op == "same" for term in terms):
                    continue
                values = [value(term.args[0] if term.op in SIGNS else term, at) for term in terms]
                assert values == pytest.approx([values[0]] * len(values), rel=1e-6, abs=1e-7), piece.spelt(
                    "text"
                )
                count, last = count + (len(terms) > 1), values[-1]
    return count


def tried(report, monkeypatch):
    leaves, evident = [], derivation.ProofWriter.evident

    def spy(self, place, step):
        leaves.append((place, evident(self, place, step)))
        return leaves[-1][1]

    with monkeypatch.context() as patch:
        patch.setattr(derivation.ProofWriter, "evident", spy)
        report.to_text()
    return sum(checked_facts(blocks, at) for place, blocks in leaves for at in instances(place))


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("ochiai", {}),
        ("sqrt(sqrt(tp) - tp) - fp", {"properties": "uniform-scalable"}),
        ("m - n/(N + 2)", {"properties": ["uniform-scalable", "discriminant-biased"]}),
        ("c4", {"properties": ["monotone", "nm-antisymmetric", "correlation-consistent"]}),
        ("mutual-information", {"properties": ["increasing-in-m", "commutative", "uniform-scalable"]}),
        ("tp/(tp + alpha*fp + fn)", {"params": "alpha>0", "sets": "greco", "near_misses": False}),
        ("ef*log(1 + 1/(ef + 1)) - ep^2", {"properties": "monotone"}),
    ],
)
def test_every_printed_equation_and_sign_is_true(source, options, monkeypatch):
    assert tried(check(source, **options), monkeypatch) > 3


def proof(source, id, **options):
    return " ".join(check(source, id, **options).to_text().split())


def test_a_derivative_is_shown_factored_with_its_continuity():
    told = proof("ochiai", "increasing-in-m")
    assert "df/dm = (m + 2*n)/(2*(m + n)^(3/2)*sqrt(M)), and every factor is positive" in told
    assert "f is continuous on it" in told


def test_a_ranking_is_shown_by_its_positive_multiple():
    told = proof("m/(M + N)", "null-invariant")
    assert "h(m, n) - h(m', n') = (M + N)/(k + M + N)*(f(m, n) - f(m', n'))" in told


def test_the_users_notation_is_kept_throughout():
    told = proof("ef/sqrt((ef + nf)*(ef + ep))", "monotone").partition("Proposition")[2]
    assert "df/def - df/dnf" in told
    assert not re.search(r"\b(tp|fp|fn|tn|[MN])\b", told.replace("increasing in", ""))


def test_a_proof_on_whole_tables_says_so():
    told = proof("op", "uniform-scalable")
    assert "whole points" in told and "positive integer" in told


def test_a_lemma_on_two_tables_is_stated_with_all_that_it_needs():
    told = proof("op", "general-scalable")
    assert "f(m, n) > f(m', n') for any two whole tables of one domain with m > m'." in told
    assert "We apply this to (m, n) and (m', n'), and to (s*m, t*n; s*M, t*N) and" in told
    assert "n/n = 1" in proof("sqrt(m) + m + n/n", "rotation-antisymmetric")


def test_every_rule_of_the_kernel_can_be_told():
    assert all(hasattr(derivation.ProofWriter, rule) for rule in (*rules.RULES, "solver"))


def test_a_step_that_rests_on_the_solver_says_so():
    claim = check("jaccard", "increasing-in-m")[0].verdicts[0].claim
    outcome = Verdict(claim, "whole", Theorem(claim.sequent("real"), Step("solver")), "real")
    assert "rests on z3" in text(derivation.derivation(outcome, "naish"))


def test_a_conjunction_is_taken_part_by_part():
    told = proof(
        "tp - fp", "f(tp+1, fp, fn, tn) > f(tp, fp, fn, tn) and f(tp, fp+1, fn, tn) < f(tp, fp, fn, tn)"
    )
    assert "= 1 > 0" in told and "= -1 < 0" in told
