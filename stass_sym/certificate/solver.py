"""z3, in a process that can be killed. Its `unsat` is taken on trust, and results that rest on it say so."""

from __future__ import annotations

import re
import subprocess
import sys
from fractions import Fraction
from math import ceil

from ..kernel.rules import Sequent
from ..kernel.terms import SIGNS, Rational, Term, constant, subterms

# The alarm ends the solver even if this process is killed first and cannot.
PROGRAM = """
import signal, sys, z3
getattr(signal, "alarm", id)(int(sys.argv[1]))
question, values = sys.stdin.read().split(";")
answer = z3.Z3_eval_smtlib2_string(z3.main_ctx().ref(), question)
print(answer + z3.Z3_eval_smtlib2_string(z3.main_ctx().ref(), values) if answer == "sat\\n" else answer)
"""
_OPERATORS = {"add": "+", "mul": "*", "neg": "-", "div": "/", "if": "ite", "==": "=", "!=": "distinct"}
MAX_POWER = 64


def _number(value: Rational) -> str:
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def _repeated(x: str, count: int) -> str:
    return f"(* 1.0 {' '.join([x] * count)})" if count else "1.0"


def is_algebraic(*terms: Term) -> bool:
    return all(_expression(t, ["x"] * len(t.args), "r", []) or t.op == "var" for t in subterms(*terms))


def _expression(term: Term, args: list[str], root: str, side: list[str]) -> str | None:
    """The term in SMT-LIB, exact wherever it is defined. None if the solver must take it as unknown."""
    x, y = args[:1] + args[-1:] or ("", "")
    match term.op:
        case "num":
            return _number(term.value)
        case "undefined":
            return "0.0"
        case "and" | "or":
            return f"({term.op} {'true' if term.op == 'and' else 'false'} {' '.join(args)})"
        case "same" | "differ":
            same = f"(and (= (> {x} 0.0) (> {y} 0.0)) (= (< {x} 0.0) (< {y} 0.0)))"
            return same if term.op == "same" else f"(not {same})"
        case "abs":
            return f"(ite (< {x} 0.0) (- {x}) {x})"
        case "min" | "max":
            return f"(ite ({'<' if term.op == 'min' else '>'} {x} {y}) {x} {y})"
        case "pow":
            k = constant(term.args[1])
            if k is None or max(abs(k.numerator), k.denominator) > MAX_POWER:
                return None
            if k.denominator > 1:
                is_root = f"(and (>= {root} 0.0) (= {_repeated(root, k.denominator)} {x}))"
                side.append(f"(declare-const {root} Real)(assert (=> (>= {x} 0.0) {is_root}))")
            power = _repeated(root if k.denominator > 1 else x, abs(k.numerator))
            return power if k >= 0 else f"(/ 1.0 {power})"
    if term.op in _OPERATORS or term.op in SIGNS:
        return f"({_OPERATORS.get(term.op, term.op)} {' '.join(args)})"
    return None


def script(claim: Sequent) -> tuple[str, dict[str, Term]]:
    """SMT-LIB text that is satisfiable if the claim is false, and the variable behind each name in it."""
    names: dict[Term, str] = {}
    lines: list[str] = []
    for i, term in enumerate(subterms(*claim.nonnegative, *claim.hypotheses, claim.goal)):
        names[term] = name = f"x{i}"
        body = _expression(term, [names[arg] for arg in term.args], f"r{i}", lines)
        if term in claim.whole:
            lines.append(f"(declare-const i{i} Int)(define-fun {name} () Real (to_real i{i}))")
        elif body is None:
            lines.append(f"(declare-const {name} Real)")
        else:
            sort = "Bool" if term.op in ("and", "or", "same", "differ", *SIGNS) else "Real"
            lines.append(f"(define-fun {name} () {sort} {body})")
    lines += [f"(assert (>= {names[v]} 0.0))" for v in claim.nonnegative]
    lines += [f"(assert {names[h]})" for h in claim.hypotheses] + [f"(assert (not {names[claim.goal]}))"]
    lines.append("(check-sat)" if claim.whole else "(check-sat-using qfnra-nlsat)")
    return "\n".join(lines), {name: term for term, name in names.items() if term.op == "var"}


def ask(claim: Sequent, seconds: float) -> bool | dict[Term, Fraction] | None:
    """True if the claim holds, a point near a counterexample if there is one, None if z3 cannot tell."""
    text, variables = script(claim)
    text += ";(set-option :pp.decimal true)(set-option :pp.decimal_precision 12)"
    text += "".join(f'(echo "{name}")(eval {name} :completion true)' for name in variables)
    command = [sys.executable, "-P", "-c", PROGRAM, str(ceil(seconds) + 1)]
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, timeout=max(seconds, 0), check=False
        )
    except subprocess.TimeoutExpired:
        return None
    if not done.stdout.startswith("sat\n"):
        return True if done.stdout.strip() == "unsat" else None
    values = re.findall(r"^(x\d+)\n(\(- )?([\d.]+)", done.stdout, re.M)
    return {variables[name]: Fraction(digits) * (-1 if minus else 1) for name, minus, digits in values}
