"""Terms, claims and proofs as two JSON tables, in which each row refers to earlier rows by position.

Unpacking is trusted. The kernel takes terms to be well formed, so nothing else may reach it.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from inspect import Parameter, signature
from itertools import combinations
from typing import Any

from ..errors import InputError
from ..kernel.rules import RULES, Step
from ..kernel.terms import ARITY, CONDITIONS, TRUE, Term, all_of, num, subterms, var
from ..logic.assignments import read_number
from ..logic.claims import Claim
from ..logic.spaces import DOMAIN, TABLE_NAMES, THREE_SETS, tables
from ..logic.statements import Statement, called, has_calls
from ..logic.tables import P, Table
from ..syntax.printing import to_text
from ..syntax.sums import BINDERS

MAX_DEPTH = 200  # of a term, and of a proof
MAX_SIZE = 10**7  # nodes of a term, written out as a tree
MAX_STEPS = 10**5  # of a proof, written out as a tree

# What each operation and rule takes: x is a number, c a condition, and X and C are lists of them.
_OPERANDS = {
    **{op: "x" * count for op, count in ARITY.items()},
    **dict.fromkeys(("pi", "undefined"), ""),
    **dict.fromkeys(("neg", "hold"), "x"),
    **dict.fromkeys(("div", "pow", *CONDITIONS), "xx"),
    **dict.fromkeys(("add", "mul"), "x+"),
    **dict.fromkeys(("and", "or"), "c*"),
    "if": "cxx",
}
_ON_MATRICES = {"cell": "xxx", "row": "xx", "col": "xx", "total": "x", "permuted": "x"}
_ON_MATRICES |= dict.fromkeys(BINDERS, "xcx+")
_OPERANDS |= _ON_MATRICES
_CONDITION_PARAMETERS = ("alternatives", "fact", "given", "within")  # of the kernel's rules


@cache
def _arguments(rule: str) -> str:
    pattern = ""
    for parameter in [] if rule == "solver" else list(signature(RULES[rule]).parameters.values())[1:]:
        letter = "c" if parameter.name in _CONDITION_PARAMETERS else "x"
        pattern += f"[{letter.upper()}_]" if parameter.annotation == "Terms" else letter
        pattern += "*" if parameter.kind is Parameter.VAR_POSITIONAL else ""
    return pattern


def _sort(item: Term | tuple[Term, ...]) -> str:
    """One of x, c, X and C; _ for an empty list and ? for a mixed one."""
    if isinstance(item, Term):
        return "c" if item.op in CONDITIONS else "x"
    sorts = set(map(_sort, item))
    return "?" if len(sorts) > 1 else sorts.pop().upper() if sorts else "_"


class Packer:
    def __init__(self) -> None:
        self.terms: list[Any] = []
        self.steps: list[Any] = []
        self._terms: dict[Term, int] = {}
        self._steps: dict[tuple, int] = {}

    def term(self, term: Term) -> int:
        for t in subterms(term, into=lambda t: t not in self._terms):
            if t not in self._terms:
                self._terms[t] = len(self.terms)
                operands = map(self._terms.get, t.args) if t.value is None else [str(t.value)]
                self.terms.append([t.op, *operands])
        return self._terms[term]

    def step(self, step: Step) -> int:
        terms = [self.term(t) if isinstance(t, Term) else list(map(self.term, t)) for t in step.terms]
        proofs = list(map(self.step, step.proofs))
        key = (step.rule, step.terms, *proofs)
        if key not in self._steps:
            self._steps[key] = len(self.steps)
            self.steps.append([step.rule, terms, proofs])
        return self._steps[key]

    def claim(self, claim: Claim) -> dict[str, Any]:
        statement = claim.statement
        found: dict[str, Any] = {"space": [statement.within.kind, *statement.within.names]}
        found["measures"] = dict(zip(statement.names, map(self.term, claim.formulas), strict=False))
        found |= {"conclusion": self.term(statement.conclusion)}
        found |= {"hypotheses": list(map(self.term, statement.hypotheses))}
        return found | {key: self.term(getattr(claim, key)) for key in ("condition", "ranges", "given")}


def _row(table: list, position: Any) -> Any:
    if type(position) is not int or not 0 <= position < len(table) or table[position] is None:
        raise InputError(f"{position!r:.40} is not the position of an earlier row")
    return table[position]


def _term(row: Any, terms: list[Term]) -> Term:
    match row:
        case ["num", str(written)]:
            return num(read_number(written))
        case ["var", str(name)] if re.fullmatch(r"([$#]|[^\W\d])[\w'.]{0,100}", name):
            return var(name)
        case [str(op), *positions] if op in _OPERANDS or re.fullmatch(r"@[^\W\d]\w{0,100}", op):
            args = tuple(_row(terms, position) for position in positions)
            if re.fullmatch(_OPERANDS.get(op, "xxxx"), "".join(map(_sort, args))):
                return Term(op, args)
    raise InputError(f"{row!r:.60} is not a well-formed term")


def _terms(rows: list) -> list[Term]:
    terms: list[Term] = []
    depths: dict[Term, int] = {}
    for row in rows:
        terms.append(term := _term(row, terms))
        depths[term] = 1 + max(map(depths.__getitem__, term.args), default=0)
        if depths[term] > MAX_DEPTH or term.order[0] > MAX_SIZE:
            raise InputError(f"a term is past the limit of {MAX_DEPTH} levels or {MAX_SIZE:,} nodes")
    return terms


def _step(row: Any, terms: list, steps: list[Step]) -> Step:
    match row:
        case [str(rule), list(positions), list(proofs)] if rule in RULES or rule == "solver":
            given = tuple(
                tuple(_row(terms, i) for i in p) if isinstance(p, list) else _row(terms, p) for p in positions
            )
            if re.fullmatch(_arguments(rule), "".join(map(_sort, given))):
                return Step(rule, given, tuple(_row(steps, position) for position in proofs))
    raise InputError(f"{row!r:.60} is not a well-formed step")


def _steps(rows: list, terms: list) -> list[Step]:
    steps: list[Step] = []
    depths: list[int] = []
    sizes: list[int] = []
    for row in rows:
        steps.append(_step(row, terms, steps))
        depths.append(1 + max((depths[i] for i in row[2]), default=0))
        sizes.append(1 + sum(sizes[i] for i in row[2]))
        if depths[-1] > MAX_DEPTH or sizes[-1] > MAX_STEPS:
            raise InputError(f"a proof is past the limit of {MAX_DEPTH} levels or {MAX_STEPS:,} steps")
    return steps


_SPACES = {
    (space.kind, *space.names): space
    for space in (
        DOMAIN,
        THREE_SETS,
        *(tables(*x) for size in (1, 2, 3) for x in combinations(TABLE_NAMES, size)),
    )
}


def _without(terms: list[Term], is_barred: Callable[[Term], Any]) -> list[Term | None]:
    barred: set[Term] = set()
    for term in terms:
        if is_barred(term) or not barred.isdisjoint(term.args):
            barred.add(term)
    return [None if term in barred else term for term in terms]


class Unpacker:
    def __init__(self, terms: list, steps: list) -> None:
        # The kernel knows neither calls nor sums. Only a claim's statement or a line on matrices has them.
        every = _terms(terms)
        self._with_calls = _without(every, lambda term: term.op in _ON_MATRICES)
        self._with_sums = _without(every, called)
        self._terms = _without(every, lambda term: called(term) or term.op in _ON_MATRICES)
        self._steps = _steps(steps, self._terms)

    def step(self, position: Any) -> Step:
        return _row(self._steps, position)

    def term(self, position: Any) -> Term:
        return _row(self._terms, position)

    def quantity(self, position: Any) -> Term:
        return _of_sort(self.term(position), "x")

    def on_matrices(self, position: Any, sort: str) -> Term:
        return _of_sort(_row(self._with_sums, position), sort)

    def claim(self, saved: dict[str, Any]) -> Claim:
        if (space := _SPACES.get(tuple(map(str, saved["space"])))) is None:
            raise InputError(f"{saved['space']!r:.60} is not a space")
        parts = [_row(self._with_calls, i) for i in (saved["conclusion"], *saved["hypotheses"])]
        conclusion, *hypotheses = (_of_sort(part, "c") for part in parts)
        statement = Statement(conclusion, tuple(hypotheses), space, tuple(saved["measures"]))
        formulas = tuple(map(self.quantity, saved["measures"].values()))
        condition, ranges, given = (
            _of_sort(self.term(saved[x]), "c") for x in ("condition", "ranges", "given")
        )
        claim = Claim(statement, formulas, condition, ranges, given)
        is_closed = all(
            term.free <= {*variables, *claim.parameters}
            for terms, variables in (
                (parts, space.variables),
                ((*formulas, condition, given), P),
                ([ranges], ()),
            )
            for term in terms
        )
        if not is_closed or any(
            called(c) not in statement.names or any(map(has_calls, c.args)) for c in statement.calls
        ):
            raise InputError("a claim has a variable or a measure that nothing declares")
        if not all(map(str.isidentifier, statement.names)):
            raise InputError("a claim's measure has a name that is not one word")
        return claim


def _of_sort(term: Term, sort: str) -> Term:
    if _sort(term) != sort:
        raise InputError("a number stands for a condition, or a condition for a number")
    return term


def claim_text(claim: Claim) -> str:
    """All that a claim says, in a line. A parameter keeps its $ if it could be taken for anything else."""
    statement, space = claim.statement, claim.statement.space
    others = {"pi", "undefined", *P.cells, *(v.value for v in space.variables)}
    names = {v: v.value for v in claim.parameters if v.value[1:] in others or not v.value[1:].isidentifier()}

    def text(term: Term) -> str:
        return to_text(term, names=names)

    names |= {
        c: f"{called(c)}({', '.join(map(text, Table(*c.args).cells.values()))})" for c in statement.calls
    }
    conditions = (
        (all_of(*statement.hypotheses, claim.ranges), "if {}"),
        (claim.given, "from tables with {}"),
        (claim.condition, "among tables with {}"),
    )
    words = [text(statement.conclusion), *(form.format(text(c)) for c, form in conditions if c is not TRUE)]
    words += [f"{name} = {text(x)}" for name, x in zip(statement.names, claim.formulas, strict=True)]
    words += [f"{text(v)} being a parameter" for v in claim.parameters]
    return ", ".join(words + ["on domains with both classes"] * (space.kind == "domain"))
