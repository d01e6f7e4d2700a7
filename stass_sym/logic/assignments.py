"""An instance of a claim as JSON, in the shape that suits its space, and back."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..kernel.exact import Evaluation
from ..kernel.terms import Rational, Term, num
from .claims import Assignment, Claim
from .points import MAX_DIGITS, json_number
from .spaces import REGIONS
from .tables import P


def read_number(written: Any) -> Rational:
    """An integer, or a string such as "5/3"."""
    digits = rf"\d{{1,{MAX_DIGITS}}}"
    if type(written) not in (int, str) or not re.fullmatch(
        rf"-?{digits}(/(?!0){digits})?", str(written), re.A
    ):
        raise InputError(
            f'{written!r:.40} is not an integer or a fraction such as "5/3", of up to {MAX_DIGITS} digits'
        )
    return num(Fraction(written)).value


def layout(claim: Claim) -> dict[str, Any]:
    """The JSON of an instance, with the term that each number gives a value to."""
    space = claim.statement.space
    parameters = {"parameters": {v.value[1:]: v for v in claim.parameters}}
    if space.kind == "tables":
        blocks = (P.cells.values() if P.M in block else block for block in space.blocks)
        tables = [dict(zip(P.cells, cells, strict=True)) for cells in blocks]
        return {"tables": dict(zip(space.names, tables, strict=True))} | parameters
    found: dict[str, Any] = {"regions": list(REGIONS)}
    if space.kind == "domain":
        found = {"M": P.M, "N": P.N, "points": [[p.m, p.n] for p in space.tables.values()]}
    return found | {v.value: v for v in space.scales} | (parameters if claim.parameters else {})


def filled(shape: Any, value: Any) -> Any:
    """The layout, with `value(term)` for each term."""
    if isinstance(shape, dict):
        return {key: filled(part, value) for key, part in shape.items()}
    return [filled(part, value) for part in shape] if isinstance(shape, list) else value(shape)


def written(claim: Claim, assignment: Assignment) -> dict[str, Any]:
    at: Any = Evaluation(assignment)
    return filled(layout(claim), lambda term: json_number(at.value(term)))


def _matched(shape: Any, data: Any, found: dict[Term, Rational]) -> bool:
    if isinstance(shape, Term):
        found[shape] = read_number(data)
        return True
    if isinstance(shape, dict):
        is_alike = isinstance(data, dict) and data.keys() == shape.keys()
        return is_alike and all(_matched(shape[key], data[key], found) for key in shape)
    is_alike = isinstance(data, list) and len(data) == len(shape)
    return is_alike and all(_matched(*pair, found) for pair in zip(shape, data, strict=True))


def read(claim: Claim, data: Any) -> Assignment | None:
    """The values of the claim's variables, if the JSON gives just those."""
    found: dict[Term, Rational] = {}
    if not _matched(layout(claim), data, found):
        return None
    for margin, count in ((P.M, P.m), (P.N, P.n)):
        if margin - count in found:
            found[margin] = found[count] + found.pop(margin - count)
    return found
