"""Reads P(H|E), supp(A => B) and the like, each as one name of the probability notation."""

from __future__ import annotations

import re
import unicodedata

from ..errors import InputError

PROBABILITY = (
    r"(\\?Pr|[Pp]rob|pr|[Pp]|[Ss]up(?:p|port)?|[Cc]onf(?:idence)?)"
    r"\s*(?:\(([^()]{1,120})\)|\[([^][]{1,120})\])"
)
_REWRITES = [
    (r"\\(?:mid|vert)(?![a-z])", "|"),
    (r"\\(?:neg|lnot|sim)(?![a-z])|\bnot\b|[¬!]", "~"),
    (r"\\(?:overline|bar)\s*(?:\{\s*([A-Za-z])\s*\}|([A-Za-z]))", r"~\1\2"),
    (r"([A-Za-z])\s*(?:[\u0304\u0305']|\^\s*(?:[cC]|\{[cC]\}))", r"~\1"),
    (r"\\(?:cap|wedge|land|&)|\band\b|[∩∧&]", ","),
    (r"\\(?:to|(?:[lL]ong)?[rR]ightarrow|implies)(?![a-z])|[-=]>|[→⇒⟹]", ">"),
    (r"\\(?:cup|vee|lor)|\bor\b|[∪∨]", "+"),
    (r"\s", ""),
]
_EVENTS = r"(~?)([ABHEXYhe])(?:([|,>+]?)(~?)([ABHEXYhe]))?"
_ROLES = {"A": "E", "B": "H", "X": "E", "Y": "H", "E": "E", "H": "H", "e": "E", "h": "H"}
_HOW = "Write P(H), P(H,E), P(H|~E) or the like. H (B, Y) is the base set, and E (A, X) the attribute."


def probability_key(function: str, inside: str) -> str | None:
    """The name as `notations` spells it, or None if this is a product such as p(m + n)."""
    inside = unicodedata.normalize("NFD", inside)
    for pattern, replacement in _REWRITES:
        inside = re.sub(pattern, replacement, inside)
    kind = function.lstrip("\\")[0].lower()  # probability, support or confidence
    found = re.fullmatch(_EVENTS, inside if kind == "p" else inside.replace("C", "H"))  # a rule's consequent
    if found is None:
        if function in ("p", "P") and not re.search(r"\\(overline|bar)|^[~A-Z]+[|,][~A-Z,]+$", inside):
            return None
        raise InputError(f"These events are not understood. {_HOW}")
    first, link = found[1] + _ROLES[found[2]], found[3]
    if link is None and kind != "c":
        return f"P({first})"
    if link is None or _ROLES[found[2]] == _ROLES[found[5]] or (kind, link) in (("p", ">"), ("s", "|")):
        raise InputError(f"These events are not understood. {_HOW}")
    second = found[4] + _ROLES[found[5]]
    if link == "+" and kind != "s":  # the support of a union of item sets counts cases with both
        if function in ("p", "P") and "+" in inside and inside.islower():
            return None
        raise InputError("A union may mean both events or either. Write P(A,B), or P(A) + P(B) - P(A,B).")
    if link == "|":
        return f"P({first}|{second})"
    if kind == "c":
        return f"P({second}|{first})"
    return f"P({first},{second})" if first.endswith("H") else f"P({second},{first})"
