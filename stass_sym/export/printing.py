"""Terms as Coq text: as real numbers for a reader, and as data for the checker."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterator

from ..kernel.normal import root_index
from ..kernel.terms import Term, subterms
from .terms import operands

RELATIONS = {"<": "Lt", "<=": "Le", "==": "Eq", "!=": "Ne", ">=": "Ge", ">": "Gt"}
_DECISIONS = {"<": "Rlt_dec", "<=": "Rle_dec", "==": "Req_EM_T", ">=": "Rge_dec", ">": "Rgt_dec"}
_WORDS = {"log": "ln", "abs": "Rabs", "min": "Rmin", "max": "Rmax", "same": "same_sign"}
_WORDS |= {word: word for word in ("exp", "sin", "cos", "asin", "acos", "atan", "xlogy", "power", "whole")}
_KEYWORDS = """as at by cofix discriminated else end exists exists2 fix for forall fun if in IF lazymatch let
    match mod multimatch return then using where with Axiom CoFixpoint Definition Eval Fixpoint Hypothesis
    Inline Parameter Prop SProp Set Theorem Type Variable"""
RESERVED = {*_KEYWORDS.split(), *_WORDS.values(), *_DECISIONS.values(), "R", "PI", "sqrt", "True", "False"}
_OR, _AND, _COMPARISON, _SUM, _PRODUCT, _POWER, _CALL, _ATOM = range(8)
_DEEPEST = 60  # brackets within one definition


def comment(text: str) -> str:
    """Any text, as one comment that it cannot end. Coq reads strings inside comments too."""
    plain = " ".join(text.split()).encode("unicode_escape").decode().replace("\\\\", "\\").replace('"', "'")
    return f"(* {plain.replace('(*', '( *').replace('*)', '* )')} *)"


def _letters(character: str) -> str:
    name = unicodedata.name(character, "")
    return name.split()[-1].lower() if name.startswith("GREEK") else "_"


class Names:
    """Distinct identifiers, each as near as Coq allows to what the user wrote."""

    def __init__(self) -> None:
        self.given: dict[Hashable, str] = {}
        self.taken = set(RESERVED)

    def of(self, thing: Hashable, wish: str) -> str:
        if thing not in self.given:
            stem = re.sub(r"[^A-Za-z0-9_']", lambda found: _letters(found[0]), wish)[:100]
            stem = stem if stem[:1].isalpha() else f"x{stem}"
            names = (f"{stem}_{i}" if i > 1 else stem for i in range(1, len(self.taken) + 2))
            self.given[thing] = next(name for name in names if name not in self.taken)
            self.taken.add(self.given[thing])
        return self.given[thing]


def real(term: Term, name: Callable[[Term], str]) -> str:
    """A lowered term or condition in Coq's own notation. Trusted. A call's operation is @ and its name."""

    def at(level: int, t: Term) -> str:
        text, own = show(t)
        return text if own >= level else f"({text})"

    def applied(function: str, *args: Term) -> tuple[str, int]:
        return " ".join([function, *(at(_ATOM, arg) for arg in args)]), _CALL

    def show(t: Term) -> tuple[str, int]:
        x, y = (t.args[0], t.args[-1]) if t.args else (t, t)
        match t.op:
            case "num":
                return str(t.value), _ATOM if t.value >= 0 else _SUM
            case "var" | "pi":
                return name(t) if t.op == "var" else "PI", _ATOM
            case "neg":  # -1 is a numeral, and - (1) is not
                return f"- {at(_ATOM + (x.op == 'num'), x)}", _SUM
            case "add":
                rest = (
                    f"- {at(_PRODUCT, *u.args)}" if u.op == "neg" else f"+ {at(_PRODUCT, u)}"
                    for u in t.args[1:]
                )
                return " ".join([at(_SUM, x), *rest]), _SUM
            case "mul" | "div":
                sign = " * " if t.op == "mul" else " / "
                return sign.join([at(_PRODUCT, x), *(at(_POWER, u) for u in t.args[1:])]), _PRODUCT
            case "pow" if isinstance(y.value, int):
                return f"{at(_ATOM, x)} ^ {y.value}", _POWER
            case "pow":
                return (
                    applied("sqrt", x)
                    if root_index(t) == 2
                    else (f"power {at(_ATOM, x)} (1 / {root_index(t)})", _CALL)
                )
            case "hold":
                return show(x)
            case "if":
                yes, no = t.args[:0:-1] if x.op == "!=" else t.args[1:]
                test, _ = applied(_DECISIONS["==" if x.op == "!=" else x.op], *x.args)
                return f"(if {test} then {at(_SUM, yes)} else {at(_SUM, no)})", _ATOM
            case "and" | "or" if not t.args:
                return "True" if t.op == "and" else "False", _ATOM
            case "and" | "or":
                word, level = (" /\\ ", _AND) if t.op == "and" else (" \\/ ", _OR)
                return word.join(at(_COMPARISON, u) for u in t.args), level
            case "differ":
                return f"~ {applied('same_sign', x, y)[0]}", _COMPARISON
            case op if op in RELATIONS:
                return f"{at(_SUM, x)} {({'==': '=', '!=': '<>'}).get(op, op)} {at(_SUM, y)}", _COMPARISON
        return applied(t.op[1:] if t.op[0] == "@" else _WORDS[t.op], *t.args)

    return show(term)[0]


def function_name(term: Term) -> str:
    """The constructor of theories/Syntax.v for a term's outermost function."""
    if term.op == "pow":
        return (
            f"(Pow {term.args[1].value})"
            if isinstance(term.args[1].value, int)
            else f"(Root {root_index(term)})"
        )
    return {"log": "Ln", "xlogy": "XLogY"}.get(term.op, term.op.title())


def _held(term: Term) -> tuple[Term, ...]:
    """The terms that are written inside one."""
    if term.op == "if":
        return (*term.args[0].args, *term.args[1:])
    return () if term.op == "index" else operands(term)


class Data:
    """Writes terms, formulas, theorems and proofs for the checker. A part that recurs is defined once."""

    def __init__(self, *roots: Term) -> None:
        self.uses = Counter(roots)
        for term in subterms(*roots):
            self.uses.update(_held(term))
        self.texts: dict[Term, tuple[str, int]] = {}  # with the depth of its brackets
        self.indices: dict[Term, int] = {}
        self.lines: list[str] = []
        self.needs_interval = False

    def index(self, variable: Term) -> str:
        return f"{self.indices.setdefault(variable, len(self.indices) + 1)}%positive"

    def _define(self, text: str) -> tuple[str, int]:
        self.lines.append(f"Definition {(name := f'd{len(self.lines)}')} := {text}.")
        return name, 0

    def _apply(self, head: str, *args: tuple[str, int]) -> tuple[str, int]:
        text, depth = " ".join([head, *(text for text, _ in args)]), 1 + max((d for _, d in args), default=0)
        return self._define(text) if depth > _DEEPEST else (f"({text})", depth)

    def _interval(self, term: Term) -> tuple[str, int]:
        """The sign of a number, proved by interval arithmetic on the functions that it knows."""
        self.needs_interval = True
        (fact,), name = term.args, f"sign{len(self.lines)}"
        number, tactic = real(fact.args[0], str), f"interval with (i_prec {term.value})"
        known = {"asin": f"rewrite !asin_atan by (split; {tactic}); unfold Rsqr. "}
        known["power"] = f"rewrite !power_positive by (apply Rlt_gt; {tactic}). "
        self.lines += [
            f"Lemma {name} : {f'0 < {number}' if fact.op == '>' else f'{number} < 0'}.",
            f"Proof. {''.join(step for word, step in known.items() if word in number)}{tactic}. Qed.",
        ]
        return self._define(f"@law Top {self.texts[fact][0]} (fun _ _ => {name})")

    def _text(self, term: Term) -> tuple[str, int]:
        args = [self.texts[part] for part in _held(term)]
        match term.op:
            case "var":
                return self._apply(f"Var {self.index(term)}")
            case "index":
                return self.index(term.args[0]), 0
            case "num":
                return self._apply(f"Num ({term.value})")
            case "pi":
                return "Pi", 0
            case "list" | "tuple":
                texts, depth = [text for text, _ in args], 1 + max((d for _, d in args), default=0)
                return f"[{'; '.join(texts)}]" if term.op == "list" else f"({', '.join(texts)})", depth
            case "interval":
                return self._interval(term)
            case "add" | "mul":
                total = args[0]
                for i, arg in enumerate(args[1:], 2):
                    total = self._apply(f"Op2 {term.op.title()}{'On' * (i < len(args))}", total, arg)
                return total
            case "and" | "or":
                total = args.pop() if args else ("Top" if term.op == "and" else "Bottom", 0)
                for arg in reversed(args):
                    total = self._apply(term.op.title(), arg, total)
                return total
            case "if":
                return self._apply(f"If {RELATIONS[term.args[0].op]}", *args)
            case "same" | "differ" | "whole":
                return self._apply(term.op.title(), *args)
            case op if op in RELATIONS:
                return self._apply(f"Cmp {RELATIONS[op]}", *args)
            case op if op[0] == "#":
                return self._apply(op[1:], *args) if args else (op[1:], 0)
        return self._apply(f"Op{len(args)} {function_name(term)}", *args)

    def _unwritten(self, root: Term) -> Iterator[Term]:
        waiting = [root]
        while waiting:
            if missing := [part for part in _held(waiting[-1]) if part not in self.texts]:
                waiting += reversed(missing)
            elif (term := waiting.pop()) not in self.texts:
                yield term

    def text(self, root: Term) -> str:
        """The definitions that it refers to are added to `lines`."""
        for term in self._unwritten(root):
            text, depth = self._text(term)
            is_shared = depth and self.uses[term] > 1 and term.op not in ("list", "tuple")
            self.texts[term] = self._define(text[1:-1]) if is_shared else (text, depth)
        return self.texts[root][0]
