"""What a line of Python, R, MATLAB, Excel, Mathematica or C has that a formula has not."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import partial

from lark import Token

from ..kernel.terms import HALF, UNDEFINED, Term, apply, defined, equal, num
from .faults import fault
from .functions import FUNCTIONS, Function, root
from .grammar import ENDS_VALUE, outermost, span
from .limits import MAX_DEPTH
from .notations import NOTATIONS

LIBRARY = r"(?:(?:[Mm]ath|np|jnp|numpy|sympy|sp|torch|(?:scipy\.)?(?:special|stats))\.|(?:std|base)::)"
_CELL = r"(?i:[tf][pn])"
# These patterns are compiled when a text first shows a sign of them, so that a plain formula starts fast.
_NOISE = rf"""(?x)^\s*(?:=(?!=) | >(?:>>?)?\s
        | (?:(?:const|final|let|var|val|auto|double|float)\s+)+(?=\w+\s*=))
    | (?:\blambda(?:\s+\w+(?:\s*,\s*\w+)+\s*:) | \bfunction\s*\([\w\s,.]*\) | @\([\w\s,]*\))
    | ^\s*def\s+\w+\([\w\s,:]*\)[\w\s>-]*: | \breturn\b | \bself\. | \#(?={_CELL}\b)
    | \((?:double|float)\) | \b(?:(?:np\.)?float(?:32|64)?|double|as\.(?:numeric|double))(?=\()
    | \.(?=[*/^]) | (?<=,)\s*base\s*=(?!=) | (?<=\b(?i:pi))\(\)"""
_SIGNS_OF_NOISE = (*"=>@#.:", "function", "return", "double", "float", "()")
_COMMENT = r"""(?x)(?<![\w^_.])[0-9.]+\s*%  # a percentage
    | (?P<comment>(?<=[\w)\]};])[ \t]+\#(?![A-Z]\b|\([A-Z]\s*[∩∪]).* | (?m:^)[ \t]*\#\s.* | ;\s*(?:%|//).*
        | (?<!\\)%[ \t]*[A-Za-z]{4}.* | (?<=[}$])[ \t]*%.* | /\*.*?\*/)"""
_COLUMN = rf"""(?<![\w$\\])(\w+)(?:\$({_CELL})\b|\[["']({_CELL})["']\])|\[@\[?({_CELL})\]\]?"""
_DOTTED = {"norm.ppf": "probit", "norm.cdf": "normcdf", "NORM.S.INV": "probit", "math.prod": "prod"}
_LETTERS = {"gamma": "gamma", "Gamma": "gamma", "Phi": "normcdf", "z": "probit", "Z": "probit"}


def blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def without_code(text: str) -> str:
    """Blanks out comments, casts, `return`, MATLAB's dots and the like. Every character keeps its place."""
    for dotted, name in _DOTTED.items() if "." in text else ():
        text = text.replace(dotted, name.ljust(len(dotted)))
    if any(sign in text for sign in _SIGNS_OF_NOISE):
        text = re.sub(_NOISE, blank, text)
    if "#" in text or "%" in text or ";" in text or "/*" in text:
        text = re.sub(_COMMENT, lambda found: blank(found) if found["comment"] else found[0], text)
    if ("[" in text or "$" in text) and len({found[1] for found in re.finditer(_COLUMN, text)}) == 1:
        text = re.sub(_COLUMN, lambda found: found[found.lastindex or 0].ljust(len(found[0])), text)
    return text


def is_excel(text: str) -> bool:
    return text.lstrip(" \t\n'\"`").startswith("=") and "\\" not in text


def _mean(*terms: Term) -> Term:
    return Term("add", terms) / len(terms)


def _geometric_mean(*terms: Term) -> Term:
    return root(Term("mul", terms), num(len(terms)))


def _harmonic_mean(*terms: Term) -> Term:
    return len(terms) / Term("add", tuple(1 / x for x in terms))


# Read only before a bracket, so that these words stay free for parameters and in the names of measures.
BORROWED = {
    alias: FUNCTIONS[name]
    for name, aliases in {
        "ifelse": "if_else iif",
        "min": "pmin fmin",
        "max": "pmax fmax",
        "abs": "absolute",
        "factorial": "fact",
        "binomial": "combin nchoosek",
        "probit": "normsinv",
        "root": "nthroot",
    }.items()
    for alias in aliases.split()
} | {
    "divide": Function(partial(apply, "div"), 2, 2),
    "multiply": Function(partial(apply, "mul"), 2, 2),
    **dict.fromkeys(["logit", "qlogis"], Function(lambda x: apply("log", x / (1 - x)))),
    "square": Function(lambda x: x**2),
    "iferror": Function(lambda x, y: apply("if", defined(x), x, y), 2, 2),
    "SUM": Function(lambda *terms: Term("add", terms), 2, MAX_DEPTH),
    "nullif": Function(lambda x, y: apply("if", equal(x, y), UNDEFINED, x), 2, 2),
    "hypot": Function(lambda x, y: (x**2 + y**2) ** HALF, 2, 2),
    "clip": Function(lambda x, low, high: apply("min", apply("max", x, low), high), 3, 3),
    "PRODUCT": Function(lambda *terms: Term("mul", terms), 2, MAX_DEPTH),
    "AVERAGE": Function(_mean, 2, MAX_DEPTH),
    "GEOMEAN": Function(_geometric_mean, 2, MAX_DEPTH),
    "HARMEAN": Function(_harmonic_mean, 2, MAX_DEPTH),
}
OF_LISTS = {"sum": "SUM", "prod": "PRODUCT", "mean": "AVERAGE", "geomean": "GEOMEAN", "harmmean": "HARMEAN"}


def _arguments(stream: list[Token], i: int) -> tuple[int, list[int]]:
    """Where the bracket that opens at i closes, and the commas directly inside it."""
    end = i + next(j for j, _ in outermost(stream[i:]))
    return end, [i + 1 + j for j, token in outermost(stream[i + 1 : end]) if token.type == "COMMA"]


def _logarithm(text: str, stream: list[Token], i: int, notes: list[str]) -> None:
    """Languages differ on the default base, and on where a base goes."""
    token, bracket = stream[i : i + 2]
    typed, (end, commas) = text[slice(*span(token))], _arguments(stream, i + 1)
    if not commas:
        if typed == "LOG" and is_excel(text):
            stream[i] = token.update(value="log10")
            notes.append("LOG has base 10, as in Excel.")
        elif typed == "LOG" or is_excel(text):
            message = f"{typed} has base 10 in Excel, and e elsewhere. Write ln or log10."
            raise fault(text, *span(token), message)
        elif bracket == "[" and end == i + 3 and stream[i + 2].type == "NUMBER":  # Maple's log[2](x)
            stream.insert(i + 1, bracket.update("UNDER", "_"))
    elif typed == "Log" and bracket == "[":
        stream[i + 2 : end] = [*stream[commas[0] + 1 : end], stream[commas[0]], *stream[i + 2 : commas[0]]]
        notes.append("Log[b, x] has base b, as in Mathematica.")
    elif bracket == "[" or (
        commas == [i + 3] and stream[i + 2].type == "NUMBER" and stream[i + 4].type != "NUMBER"
    ):
        raise fault(text, *span(token), "Either argument may be the base. Write log(x)/log(base).")


def _conditional(stream: list[Token], i: int) -> None:
    """Excel's IF(c, x, y) is a call, and R's `if (c) x else y` becomes `x if (c) else y`."""
    end, commas = _arguments(stream, i + 1)
    if commas:
        stream[i] = stream[i].update("FUNCTION", "ifelse")
    elif others := [end + 1 + j for j, token in outermost(stream[end + 1 :]) if token.type == "ELSE"]:
        stream[i : others[0]] = stream[end + 1 : others[0]] + stream[i : end + 1]


def _vector(stream: list[Token], i: int) -> None:
    """R's c(x, y) becomes [x, y], and a sum, product or mean of such a list becomes a call."""
    end, commas = _arguments(stream, i + 1)
    if stream[i] == "c" and commas and i and stream[i - 1] == "(":
        stream[i : end + 1] = [stream[i + 1].update(value="["), *stream[i + 2 : end + 1]]
    elif stream[i] != "c" and (commas or stream[i + 2] == "["):
        stream[i] = stream[i].update("FUNCTION", OF_LISTS[stream[i]])


def _is_of_a_statement(call: list[Token], own: Collection[str]) -> bool:
    """Fault localisers write ef(s) for the count of a statement s."""
    if call[2].value not in ("s", "e") or call[2] in own or call[3].type != "CLOSE":
        return False
    return call[0] in ("failed", "passed") or NOTATIONS["spectrum"].mark(call[0].replace("_", "")) is not None


def _function(text: str, stream: list[Token], i: int, notes: list[str]) -> None:
    """A letter that stands for a function where it is not declared, as in Γ(x), Φ^{-1}(x) and z(x)."""
    token, after = stream[i], "".join(stream[i + 1 : i + 7])
    if token == "gamma" and text[span(token)[0]] != "g":  # γ is a weight
        return
    if token == "Phi" and (inverse := re.match(r"\^(-1|\{-1\{|\(-1\()\(", after)):
        stream[i : i + len(inverse[0])] = [token.update("FUNCTION", "probit")]
    elif after.startswith("("):
        stream[i] = token.update("FUNCTION", _LETTERS[token])
        notes += [f"{token} is the normal quantile, probit."] * (token in "zZ")


def translate(text: str, stream: list[Token], own: Collection[str], notes: list[str]) -> None:
    """Rewrites the tokens of other languages' calls in place, and adds to the notes of the echo."""
    for i in reversed(range(len(stream) - 1)):
        if stream[i].value in _LETTERS and stream[i] not in own:
            _function(text, stream, i, notes)
        elif stream[i + 1].type == "OPEN" and stream[i + 1] in "([":
            before = stream[i - 1].type if i else ""
            if stream[i].value in ("c", *OF_LISTS) and stream[i] not in own:
                _vector(stream, i)
            elif _is_of_a_statement(stream[i : i + 4], own):
                del stream[i + 1 : i + 4]
            elif stream[i].type == "IF" and before not in ENDS_VALUE:
                _conditional(stream, i)
            elif stream[i].type == "FUNCTION" and stream[i] == "log":
                _logarithm(text, stream, i, notes)
    for token in stream if is_excel(text) else ():
        if token.type == "NAME" and re.fullmatch("[A-Z][1-9][0-9]?", token) and token[1:] not in ("10", "11"):
            raise fault(
                text, *span(token), f"{token} is a spreadsheet's cell. Write TP, FP, FN or TN for it."
            )
