"""What became of the claims in certificate files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..certificate.verification import CONFIRMED, NOT_REPLAYED, REJECTED, Verification, VerifiedFile
from .document import Block, Heading, Inline, Math, Paragraph, Styled, Table

_STYLES = {CONFIRMED: "proved", NOT_REPLAYED: "unknown", REJECTED: "refuted"}


def file_table(file: VerifiedFile, rows: Sequence[tuple[Inline, ...]]) -> list[Block]:
    """Rows of status, property and claim, under what the file is about."""
    title: list[Inline] = [f"On {file.over} points"]
    notes: Sequence[str] = ()
    if (measure := file.measure) is not None:
        if hasattr(measure, "formula"):  # on K classes, which has no term
            from .classes_proofs import formula

            shown = Math("f = ", formula(measure.formula))
        else:
            shown = Math("f = ", measure.term, notation=measure.notation)
        title = [shown, f", on {file.over} points"]
        title += [f", for {', '.join(declared)}"] if (declared := measure.to_dict()["params"]) else []
        notes = measure.notes
    title += [f", assuming {file.assume}"] if file.assume else []
    said = [Paragraph(title), *(Paragraph(f"Note: {note}") for note in notes)]
    return [Heading(file.path), *said, Table((), rows, "lpp" if measure is None else "llp")] if rows else []


def describe_file(file: VerifiedFile, confirmed: bool = True) -> list[Block]:
    """Without `confirmed`, only the other claims."""
    rows = [
        (Styled(_STYLES[c.status], c.status), c.property, c.claim + (f": {c.reason}" if c.reason else ""))
        for c in file.claims
        if confirmed or c.status != CONFIRMED
    ]
    return file_table(file, rows)


def tally(counts: Mapping[str, int], files: int | None = None) -> str:
    start = "" if files is None else f"{files} file{'s' * (files != 1)}: "
    return start + ", ".join(f"{count} {status.replace('-', ' ')}" for status, count in counts.items()) + "."


def describe(result: Verification | VerifiedFile, confirmed: bool = True) -> list[Block]:
    if isinstance(result, VerifiedFile):
        return describe_file(result)
    total = Paragraph(tally(result.counts, len(result.files)))
    return [*(block for file in result.files for block in describe_file(file, confirmed)), total]
