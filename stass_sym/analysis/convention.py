"""What a convention for a measure's gaps, such as "0 where undefined", does to its verdicts."""

from __future__ import annotations

from typing import Any

from ..display import Displayed
from ..engine.examiner import Examiner
from ..library.measure import Measure
from .report import Report


class Convention(Displayed):
    """The report on a measure with `undefined` set, and the verdicts that are different without it."""

    topic = "convention"

    def __init__(self, report: Report, timeout: float = 10) -> None:
        self.report, recipe = report, report.measure.to_dict()
        self.value: str = recipe["undefined"]
        self.bare = Measure.from_dict(recipe | {"undefined": None})
        examiner = Examiner(self.bare, over=report.over, condition=report.condition, timeout=timeout)
        bare = ((examiner.negated if r.negated else examiner).verdict(r.definition) for r in report)
        before = report if self.bare == report.measure else bare
        self.changes = [
            (old, new) for old, new in zip(before, report, strict=True) if old.verdict != new.verdict
        ]

    def to_dict(self) -> dict[str, Any]:
        changes = [
            {"property": new.id, "without": old.verdict, "with": new.verdict} for old, new in self.changes
        ]
        return self.report.to_dict() | {"convention": {"undefined": self.value, "changes": changes}}
