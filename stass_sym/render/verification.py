"""What became of the claims in certificate files."""

from __future__ import annotations

from collections.abc import Sequence

from ..certificate.verification import CONFIRMED, NOT_REPLAYED, REJECTED, Verification, VerifiedFile
from .document import Block, Heading, Inline, Math, Paragraph, Styled, Table

_STYLES = {CONFIRMED: "proved", NOT_REPLAYED: "unknown", REJECTED: "refuted"}


def describe_file(file: VerifiedFile, confirmed: bool = True) -> list[Block]:
    """Without `confirmed`, only the other claims."""
    rows = [
        (Styled(_STYLES[c.status], c.status), c.property, c.claim + (f": {c.reason}" if c.reason else ""))
        for c in file.claims
        if confirmed or c.status != CONFIRMED
    ]
    title: list[Inline] = [f"On {file.over} points"]
    notes: Sequence[str] = ()
    if (measure := file.measure) is not None:
        title = [Math("f = ", measure.term, notation=measure.notation), f", on {file.over} points"]
        title += [f", for {', '.join(declared)}"] if (declared := measure.to_dict()["params"]) else []
        notes = measure.notes
    title += [f", assuming {file.assume}"] if file.assume else []
    said = [Paragraph(title), *(Paragraph(f"Note: {note}") for note in notes)]
    return [Heading(file.path), *said, Table((), rows, "lpp" if measure is None else "llp")] if rows else []


def describe(result: Verification | VerifiedFile, confirmed: bool = True) -> list[Block]:
    if isinstance(result, VerifiedFile):
        return describe_file(result)
    counts = ", ".join(f"{count} {status.replace('-', ' ')}" for status, count in result.counts.items())
    total = Paragraph(f"{len(result.files)} file{'s' * (len(result.files) != 1)}: {counts}.")
    return [*(block for file in result.files for block in describe_file(file, confirmed)), total]
