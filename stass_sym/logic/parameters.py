"""A family's parameters: each is declared with a range, a fixed value, or neither."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel.exact import Evaluation, Undecided
from ..kernel.terms import TRUE, Term, all_of, substitute
from ..syntax.markup import bare
from ..syntax.notations import GREEK, parameter
from ..syntax.reading import read, read_condition
from .points import is_never_met

Params = str | Iterable[str] | Mapping[str, Any] | None

_GREEK = rf"\\(?:var)?(?:{'|'.join(sorted(GREEK))})(?![A-Za-z])"
_WORD = rf"(?:{_GREEK}|(?<![\w.\\])[^\W\d])\w*(?:(?<=_)\{{\w+\}})?"
_NAME = rf"{_WORD}(?!\w|\s*[({{])"
_KEYWORDS = {"and", "or", "not", "pi", "π", r"\pi"}
_NAMES = rf"(?:^|(?<=[,;])|(?<=\band ))\s*(?P<names>{_WORD}(?:\s*,\s*{_WORD})*)\s*"
_MEMBER = r"(?:∈|\\in\b|\bin\b)\s*"
_END = r"(?:[^][(),;]|\([^(),;]*\))+?"
_INTERVAL = rf"(?P<left>[][(])(?P<low>{_END})[,;](?P<high>{_END})(?P<right>[][)])"
_RANGE = rf"{_NAMES}{_MEMBER}(?:{_INTERVAL}|R)(?=\s*(?:[,;]|and\b|$))"
_ORDER = r"(?:[<>!]=|[<>≤≥≠]|\\(?:[lg]t|[lgn]e(?:q|qslant)?)(?![a-z]))"
_SHARED = rf"{_NAMES}(?P<bound>{_ORDER}[^,;]*?)(?=[,;]|\band\b|$)"
_INFINITY = r"\s*(?i:inf(?:inity)?|\\infty|∞|oo)\s*"
_LONGEST = 500  # characters in a declaration
_HELP = 'Write it like "alpha>0", "p in [0,1]" or "beta=2", or give its name alone for any real number'


class Declaration(NamedTuple):
    text: str
    names: tuple[str, ...]

    @property
    def variables(self) -> frozenset[Term]:
        return frozenset(map(parameter, self.names))

    @property
    def value(self) -> Term | None:
        """The value, if this fixes one."""
        fixing = re.fullmatch(r"(\S+?)\s*==?\s*([^<=>]+)", self.text)
        return number(fixing[2], fixing[1]) if fixing and self.names == (fixing[1],) else None

    @property
    def conditions(self) -> list[Term]:
        if self.names == (self.text,) or self.value is not None:
            return []
        try:
            return [read_condition(self.text, "naish", self.names)]
        except InputError as error:
            raise InputError(f"cannot read the parameter {self.text!r}. {_HELP}.\n{error}") from None


def number(value: Any, what: str) -> Term:
    """A number given as a Python value or as a formula with no variables."""
    try:
        term = read(str(value), "naish").term
        if not term.free and Evaluation({}).value(term) is not None:
            return term
    except (InputError, Undecided):
        pass
    raise InputError(f"{what} must be a number such as 2, 0.5 or 1/3, not {str(value)[:60]!r}")


def _declaration_text(name: str, value: Any) -> str:
    text = "" if value is None else str(value).strip()
    if not text or text[0] in "<>=!≤≥≠":
        return name + text
    if isinstance(value, str) and re.fullmatch(f"(?:{_MEMBER})?{_INTERVAL}", text):
        return f"{name} in {re.sub(f'^{_MEMBER}', '', text)}"
    if isinstance(value, tuple | list):
        raise InputError(f'Say whether the ends of the range of {name} count, as in "[0, 1]" or "(0, 1)".')
    return text if re.search(f"[<>=≤≥≠]|{_MEMBER}", text) else f"{name}={text}"


def _inequalities(found: re.Match[str]) -> str:
    """alpha, beta in (0, 1] is 0 < alpha <= 1, 0 < beta <= 1."""
    low, high = found["low"], found["high"]
    below = above = ""
    if low and not re.fullmatch(rf"\s*-{_INFINITY}", low):
        below = low.strip() + (" <= " if found["left"] == "[" else " < ")
    if high and not re.fullmatch(rf"\s*\+?{_INFINITY}", high):
        above = (" <= " if found["right"] == "]" else " < ") + high.strip()
    return " " + ", ".join(below + name.strip() + above for name in found["names"].split(","))


def _one_by_one(text: str) -> list[str]:
    """A text's declarations. As in a condition, "alpha, beta > 0" bounds both."""
    if len(text) > _LONGEST:
        raise InputError(
            f"a parameter's declaration has {len(text)} characters, past the limit of {_LONGEST}"
        )
    text = re.sub(_RANGE, _inequalities, " ".join(bare(text).split()))
    if re.search(_MEMBER, text):
        raise InputError(f"cannot read the range in {text!r}. {_HELP}.")
    if re.search(rf"(?:^|[,;])[-\s\d./]+{_ORDER}\s*{_WORD}(?:\s*,\s*{_WORD})+\s*{_ORDER}", text):
        raise InputError(
            f"{text!r} may bound each name once or twice. Write each range in full,"
            ' as in "0<a<1, 0<b<1", or as in "a, b in (0,1)".'
        )
    text = re.sub(_SHARED, lambda x: ",".join(f" {name}{x['bound']}" for name in x["names"].split(",")), text)
    return [part.strip() for part in re.split(r"[,;]|\band\b", text)]


def declarations(params: Params) -> list[Declaration]:
    if isinstance(params, Mapping):
        params = [_declaration_text(str(name), value) for name, value in params.items()]
    texts = [params] if isinstance(params, str) else map(str, params or ())
    found = []
    for text in (part for whole in texts for part in _one_by_one(whole)):
        names = tuple(dict.fromkeys(name for name in re.findall(_NAME, text) if name not in _KEYWORDS))
        if text and not names:
            raise InputError(f"{text!r} names no parameter. {_HELP}.")
        found += [Declaration(text, names)] if text else []
    return list(dict.fromkeys(found))


def names_of(declared: Iterable[Declaration]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for d in declared for name in d.names))


def settled(declared: list[Declaration]) -> tuple[dict[Term, Term], Term]:
    """The fixed values, and the condition on the other parameters."""
    values = {v: value for d in declared if (value := d.value) is not None for v in d.variables}
    ranges = substitute(all_of(*(c for d in declared for c in d.conditions)), values)
    if ranges is not TRUE and is_never_met(ranges):
        raise InputError(f"no values of the parameters meet {', '.join(d.text for d in declared)}")
    return values, ranges if ranges.free else TRUE


def overriding(new: list[Declaration], old: list[Declaration]) -> list[Declaration]:
    """Both lists, less what the old one says of a parameter that the new one declares on its own."""
    declared = {d.variables for d in new if len(d.names) == 1}
    merged = [d for d in old if d.variables not in declared] + new
    alone = [d for d in merged if len(d.names) == 1]
    for d in merged:
        if missing := [name for name in d.names if {parameter(name)} not in [e.variables for e in alone]]:
            raise InputError(
                f"{d.text!r} ties several names together, so each needs a declaration of its own:"
                f' add "{missing[0]}". A range cannot depend on the table.'
            )
    fixes = [d.variables for d in alone if d.value is not None]
    if twice := [d for d in alone if fixes.count(d.variables) > 1]:
        raise InputError(f"{twice[0].names[0]} is given two values: keep one")
    return merged
