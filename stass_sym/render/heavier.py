"""Set m-weight on every domain: the usual account, and what each verdict rests on."""

from __future__ import annotations

from functools import partial

from ..analysis.weighing.domains import label
from ..analysis.weighing.heavier import SetWeightEverywhere
from . import weight
from .document import Block, Fold, Inline, Math, Paragraph
from .evidence import evidence
from .verdicts import reason


def describe(result: SetWeightEverywhere) -> list[Block]:
    blocks = weight.describe(result)
    first, second = label(result.first), label(result.second)
    for found, (heavier, lighter) in (
        (result.at_least, (first, second)),
        (result.at_most, (second, first)),
    ):
        if found.counterexample is None:
            title: Inline = [f"{heavier} ", weight.AT_LEAST, f" {lighter}"]
            roles = Paragraph(["Here ", Math("f"), f" is {heavier} and ", Math("g"), f" is {lighter}."])
            blocks.append(Paragraph([title, ": ", reason(found), "."]))
            blocks.append(Fold(title, partial(lambda roles, found: [roles, *evidence(found)], roles, found)))
    return blocks
