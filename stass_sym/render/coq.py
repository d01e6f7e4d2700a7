"""What became of each claim on its way through Coq."""

from __future__ import annotations

from ..export.checking import ACCEPTED, FAILED
from ..export.project import EXPORTED, NOT_EXPORTED, Exported
from .document import Block, Paragraph, Styled
from .verification import file_table, tally

_STYLES = {EXPORTED: "proved", ACCEPTED: "proved", NOT_EXPORTED: "unknown", FAILED: "refuted"}


def describe(result: Exported, every: bool = True) -> list[Block]:
    """Without `every`, only the claims that have no theorem, or whose theorem Coq did not accept."""
    blocks = []
    for file, _, outcomes in result.files:
        rows = [
            (Styled(_STYLES[status], status), c.property, f"{c.claim}: {reason}" if reason else c.claim)
            for c, (status, _, reason) in zip(file.claims, outcomes, strict=True)
            if every or reason
        ]
        blocks += file_table(file, rows)
    kernel = tally(result.verification.counts, len(result.files))
    return [*blocks, Paragraph(f"{kernel} For Coq: {tally(result.counts)}")]
