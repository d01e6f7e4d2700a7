"""Reads the sizes of two sets, such as |A ∩ B|, each as one name of the sets notation."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from lark import Token

from ..errors import InputError

_LINKS = {
    "∩": r"∩|\\cap(?![a-z])",
    "∪": r"∪|\\cup(?![a-z])",
    "∖": r"∖|\\(?:(?:small)?setminus|backslash)(?![a-z])|\\(?=[A-Z]\W)|-",
    "△": r"[△▵∆Δ⊕⊖]|\\(?:(?:bigtriangleup|triangle)|Delta|oplus|ominus)(?![a-z])",
}
_NAME = r"(?:[A-Za-z](?:\s*_\s*(?:\w|\{[\w\s]+\}))?|[A-Za-z]{2,20}(?: [a-z]{2,20})?)"
_COMPLEMENT = rf"\\(?:overline|bar)\s*\{{?\s*{_NAME}\s*\}}?"
_SET = rf"(?:{_COMPLEMENT}|(?:\\?\{{\s*)+{_NAME}(?:\s*\\?\}})+|{_NAME}(?:\^c|\^\{{c\}}|')?)"
_INSIDE = rf"\s*(?P<first>{_SET})\s*(?:(?P<link>{'|'.join(_LINKS.values())})\s*(?P<second>{_SET})\s*)?"
_BAR = r"(?:\\(?:left|right|[bB]igg?[lr])\s*)?(?:\||\\[lr]?vert(?![a-z]))"
_SIZE = rf"(?:(?P<bar>{_BAR})|(?:\b(?:n|card)|\\?\#)\s*\(){_INSIDE}(?(bar){_BAR}|\))"
_SIGN = re.compile(r"[∩∪∖△▵∆]|\\(?:c[au]p|setminus|triangle)")
_ROLES = {"A": "A", "X": "A", "retrieved": "A", "predicted": "A", "B": "B", "Y": "B", "relevant": "B"}


class Sizes(NamedTuple):
    found: dict[int, tuple[int, str]]  # from where each starts, to where it ends and its name
    sets: tuple[str, ...] = ()  # the attribute and the base set, as typed
    is_ordered: bool = True  # whether their names say which is which


def _name(typed: str) -> str:
    return " ".join(re.sub(r"\\overline|\\bar|\^\{?c|[\\{}']", "", typed).split())


def sizes(text: str, start: int) -> Sizes:
    """A bar is a size only in a text that joins two sets: elsewhere |A - B| is an absolute value."""
    matches = list(re.compile(_SIZE).finditer(text, start)) if _SIGN.search(text) else []
    joins = [found for found in matches if found["link"] not in (None, "-")]
    if not joins:
        return Sizes({})
    names = [_name(joins[0][part]) for part in ("first", "second")]
    roles = [_ROLES.get(name.split()[0]) for name in names]
    attribute, base = names[::-1] if roles == ["B", "A"] else names
    found = {}
    for match in matches:
        typed = [match[part] for part in ("first", "second") if match[part]]
        if {*map(_name, typed)} <= {attribute, base}:
            sides = ["~" * bool(re.search(r"\\over|\\bar|[\^']", x)) + "AB"[_name(x) == base] for x in typed]
            link = next((x for x, form in _LINKS.items() if re.fullmatch(form, match["link"] or "")), "")
            found[match.start()] = match.end(), f"|{(link or '∖' * bool(match['link'])).join(sides)}|"
        elif match["link"] not in (None, "-"):
            raise InputError(
                f"A formula speaks of two sets, here {attribute} and {base}: {match[0]} has another."
            )
    return Sizes(found, (attribute, base), set(roles) == {"A", "B"})


def counts(stream: list[Token], own: Collection[str]) -> list[Token]:
    """N_A, n_{XY} and the like as sizes. They are told from products, such as NA, by their subscripts."""
    keys = {"A": "|A|", "B": "|B|", "AB": "|A∩B|", "X": "|A|", "Y": "|B|", "XY": "|A∩B|"}
    if "N_A" in stream:  # elsewhere N_C counts the tests that cover a statement
        keys["C"] = keys["AB"]
    names = {f"{n}_{'_'.join(letters)}": key for letters, key in keys.items() for n in "Nn"}
    names |= {f"{n}_{letters}": key for letters, key in keys.items() for n in "Nn"}
    return [
        token.update(value=names[token]) if token in names and token.replace("_", "") not in own else token
        for token in stream
    ]
