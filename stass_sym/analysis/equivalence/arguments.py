"""What a Python function's arguments stand for, read from their names as a formula's are."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from inspect import Parameter
from operator import mul
from typing import Any, NamedTuple

from lark import Token

from ...errors import InputError
from ...kernel.exact import Evaluation, approximate
from ...kernel.terms import Term
from ...logic.points import table_of
from ...syntax.naming import Names, Naming, key, owners
from ...syntax.notations import CELLS, NOTATIONS

Cells = tuple[int, ...]  # tp, fp, fn, tn
_UNITS = [Evaluation(table_of({cell: int(cell == one) for cell in CELLS})) for one in CELLS]


def _weights(count: Term) -> Cells:
    """1 for each cell that a count takes in."""
    return tuple(round(approximate(unit.value(count) or 0)) for unit in _UNITS)


class Argument(NamedTuple):
    name: str
    by_position: bool
    sums: tuple[Cells, ...]  # a count's weights, or those above and below the line of a rate

    def at(self, cells: Cells, kind: Callable[[int], Any] = int) -> Any:
        top, *bottom = (sum(map(mul, weights, cells)) for weights in self.sums)
        return top / bottom[0] if bottom else kind(top)


def call(function: Callable, arguments: list[Argument], cells: Cells, kind: Callable[[int], Any]) -> Any:
    return function(
        *(x.at(cells, kind) for x in arguments if x.by_position),
        **{x.name: x.at(cells, kind) for x in arguments if not x.by_position},
    )


def _readings(names: list[str], notation: str | None) -> list[Naming]:
    """In the chosen notation if the names belong to it. Unlike a word of a formula, none is a product."""
    tokens = [Token("NAME", name, 0, end_pos=len(name)) for name in names]
    for chosen in dict.fromkeys((notation, None)) if names and all(owners(key(x)) for x in names) else ():
        with suppress(InputError):
            found = Names(", ".join(names), tokens, {}, mixing=False).namings(chosen)
            if all(len(way) == 1 for way in found[0].pieces.values()):
                return found
    return []


def _is_count(name: str, notation: str) -> bool:
    meaning = NOTATIONS[notation].meaning(key(name))
    return meaning is not None and meaning.op != "div"


def _refusal(signature: inspect.Signature | str, why: str) -> InputError:
    return InputError(
        f"the function takes {signature}, and {why}. Name its arguments tp, fp, fn, tn, or wrap it to say"
        " which is which, as in lambda tp, fp, fn, tn: function(...)"
    )


def arguments_of(function: Callable, notation: str | None) -> list[Argument]:
    """The arguments that the table fills. Their order says nothing, since libraries differ in it."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # some compiled functions do not say
        raise _refusal("arguments with no names", "their order is not guessed") from None
    given = list(signature.parameters.values())
    if [p.kind for p in given] == [Parameter.VAR_KEYWORD]:
        given = [Parameter(cell, Parameter.KEYWORD_ONLY) for cell in CELLS]
    named = [p for p in given if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    filled = [p for p in named if p.default is p.empty]
    optional = [p for p in named if p.default is not p.empty and owners(key(p.name))]
    readings = _readings([p.name for p in filled or optional], notation)
    for p in optional if readings and len(filled) < len(CELLS) else ():
        if _is_count(p.name, readings[0].notation):
            if not (p.default is None or (isinstance(p.default, int | float) and p.default == 0)):
                raise _refusal(signature, f"{p.name} may be a count or a setting")
            filled.append(p)
    readings = _readings([p.name for p in filled], notation)
    if not readings:
        strangers = ", ".join(p.name for p in filled if not owners(key(p.name)))
        why = f"no notation has {strangers}" if strangers else "no one notation says what they stand for"
        raise _refusal(signature, why)
    if any(other.meanings != readings[0].meanings for other in readings):
        raise InputError(
            f"the function takes {signature}, and authors differ on whether b or c is fp. Wrap it, as in"
            " lambda tp, fp, fn, tn: function(tp, fp, fn, tn) if b is fp, or give notation='abcd-fp' or"
            " 'abcd-fn' with a formula in the same letters"
        )
    positional = [p for p in named if p.kind is p.POSITIONAL_ONLY]
    if skipped := [p for p in positional[: sum(p in filled for p in positional)] if p not in filled]:
        raise _refusal(signature, f"{skipped[0].name} is not a count")
    meanings = [readings[0].meanings[key(p.name)] for p in filled]
    return [
        Argument(p.name, p.kind is p.POSITIONAL_ONLY, tuple(map(_weights, x.args if x.op == "div" else (x,))))
        for p, x in zip(filled, meanings, strict=True)
    ]
