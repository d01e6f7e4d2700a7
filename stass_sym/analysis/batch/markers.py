"""The numbers and bullets of a list, which a parser could take for factors and signs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import InputError

_MARKER = re.compile(
    r"""(?: \d+(?:\.\d+)*[.):]\s+ | \d+[):] | \d+\.(?![eE][-+]?\d)(?=[^\W\d]|[(\\$])
        | (?:\(\d+\)|\[\d+\]|\#\d+[.):]?|(?:[a-zA-Z]|[ivx]+)[.)]|[*+>]|\\item)\s+ | [•◦▪‣●■·\uf0b7]\s* )
        (?![\s/^]|\*(?!\*\w))""",
    re.VERBOSE,
)
_DASH = re.compile(r"[-–—]\s")
_BARE_NUMBER = re.compile(r"(\d{1,9})\s+[^\s*/^+]")


def unmarked(text: str) -> str:
    return text[found.end() :] if (found := _MARKER.match(text)) else text


class Markers(NamedTuple):
    """How the lines of a list begin."""

    numbered: bool = False
    dashed: bool = False
    counted: bool = False  # 1 tp, 2 tp, 3 tp

    @classmethod
    def of(cls, texts: Sequence[str]) -> Markers:
        texts = [text.strip() for text in texts]
        dashes = [i for i, text in enumerate(texts) if _DASH.match(text)]
        counts = [int(found[1]) for text in texts if (found := _BARE_NUMBER.match(text))]
        return cls(
            any(unmarked(text) != text and unmarked(text)[:1] not in "+-−" for text in texts),
            2 * len(dashes) >= len(texts) or any(i + 1 in dashes for i in dashes),
            2 * len(counts) > max(len(texts), 2) and counts == [*range(counts[0], counts[0] + len(counts))],
        )

    def removed(self, text: str) -> str:
        """The formula alone."""
        if self.dashed and _DASH.match(text):
            raise InputError(
                "The dash may be a bullet or a minus sign. Use * as a bullet, or put no space after a minus."
            )
        if self.counted and _BARE_NUMBER.match(text):
            raise InputError(
                "The first number may count the lines or be part of the formula. Put a full stop after"
                " a line's number, or the formula in brackets."
            )
        if not self.numbered and re.match(r"(\d+\.|\(\d+\))\s+[-+−]", text):
            raise InputError(
                "The first number may be a list's number or a term. Remove it, or write it bare."
            )
        return unmarked(text)
