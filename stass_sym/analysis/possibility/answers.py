"""The answer to a question about all measures, with its evidence."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...certificate.packing import Packer
from ...display import Displayed
from ...engine.impossibility.search import Proved
from ...engine.impossibility.tables import tidy
from ...errors import InputError
from ...kernel.rules import Step
from ...library.measure import Measure
from ...library.selection import source
from ...logic.arguments import EQUAL_TABLES, Case, Use
from ...logic.statements import Property
from ...syntax.printing import to_text
from ..report import Report
from ..saving import as_a_property, file_text, result_entry
from .repair import SIZE, Agreement

Properties = tuple[Property, ...]


def ids(properties: Iterable[Property]) -> list[str]:
    return [definition.id for definition in properties]


class Impossibility(NamedTuple):
    """No measure has these properties and lacks that one, if there is one."""

    having: Properties
    lacking: Properties
    proofs: tuple[Proved, ...]  # one for each statement of the lacked property, or else one

    def owner(self, use: Use) -> Property | None:
        return next((one for one in self.having if use.statement in one.statements), None)

    def to_dict(self) -> dict[str, Any]:
        def step(use: Use) -> dict[str, Any]:
            owner = self.owner(use)
            tables = (
                [to_text(tidy(use.put_in(x)), "naish") for x in call.args] for call in use.statement.calls
            )
            return {
                "property": owner and owner.id,
                "tables": [dict(zip("MNmn", x, strict=True)) for x in tables],
            }

        cases = [
            {"if": to_text(case.condition, "naish"), "steps": list(map(step, case.uses))}
            for proof in self.proofs
            for case in proof.argument.cases
        ]
        clash = {"having": ids(self.having), "lacking": ids(self.lacking)}
        return {"checked_by": "kernel", "clash": clash, "argument": cases}

    def entry(self, packer: Packer) -> dict[str, Any]:
        known = [EQUAL_TABLES, *(statement for one in self.having for statement in one.statements)]

        def packed(case: Case) -> dict[str, Any]:
            uses = [[known.index(use.statement), *map(packer.term, use.values)] for use in case.uses]
            return {
                "if": packer.term(case.condition),
                "uses": uses,
                "steps": list(map(packer.step, case.proofs)),
            }

        arguments = [
            {"cases": list(map(packed, proof.argument.cases)), "cover": packer.step(proof.argument.cover)}
            for proof in self.proofs
        ]
        question = {"having": list(map(source, self.having)), "lacking": list(map(source, self.lacking))}
        return question | {"verdict": "impossible", "arguments": arguments}


class Witness(NamedTuple):
    report: Report  # on tables with no empty margin: the properties proved, then those refuted
    defined: Step  # the proof that it has a value on each
    ranks: bool  # it is not constant on every domain

    def entry(self, packer: Packer) -> dict[str, Any]:
        measure = self.report.measure
        results = [result_entry(one, as_a_property(one, measure), packer) for one in self.report]
        question = {
            key: [one["property"] for one in results if one["verdict"] == verdict]
            for key, verdict in (("having", "proved"), ("lacking", "refuted"))
        }
        found = {"verdict": "possible", "measure": measure.to_dict(), "defined": packer.step(self.defined)}
        return question | found | {"results": results}


class Repair(NamedTuple):
    of: Measure
    changes: tuple[str, ...] | None  # None if no small change was found, and the witness is another measure
    agreement: Agreement

    def to_dict(self) -> dict[str, Any]:
        changes = None if self.changes is None else list(self.changes)
        return {"of": str(self.of), "changes": changes, **self.agreement._asdict(), "max_total": SIZE}


def certificate_of(found: Iterable[Impossibility | Witness], over: str) -> str:
    """JSON, with a line for each answer."""
    packer = Packer()
    return file_text({"over": over}, [one.entry(packer) for one in found], packer)


@dataclass(frozen=True, repr=False)
class Possibility(Displayed):
    """True only if the verdict is `possible`."""

    topic = "possibility"
    having: Properties
    lacking: Properties
    over: str
    witness: Witness | None = None
    impossibility: Impossibility | None = None
    repair: Repair | None = None
    tried: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.witness is not None

    @property
    def verdict(self) -> str:
        return "possible" if self.witness else "impossible" if self.impossibility else "unknown"

    @property
    def measure(self) -> Measure | None:
        return self.witness.report.measure if self.witness else None

    @property
    def report(self) -> Report | None:
        """The prover's verdicts on the measure."""
        return self.witness.report if self.witness else None

    @property
    def clash(self) -> list[str]:
        """The fewest properties that were found to be impossible together."""
        return ids((*self.impossibility.having, *self.impossibility.lacking)) if self.impossibility else []

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"having": ids(self.having), "lacking": ids(self.lacking), "over": self.over}
        found["verdict"] = self.verdict
        if self.witness is None:
            return found | (
                self.impossibility.to_dict() if self.impossibility else {"tried": list(self.tried)}
            )
        report = self.witness.report.to_dict(gaps=False)
        found |= {
            "measure": report["formula"],
            "name": report.get("name"),
            "constant": not self.witness.ranks,
        }
        found |= {"assume": report["assume"], "results": report["results"]}
        return found | ({"repair": self.repair.to_dict()} if self.repair else {})

    def certificate(self) -> str:
        if (found := self.witness or self.impossibility) is None:
            raise InputError("There is nothing to save: the question is not settled.")
        return certificate_of([found], self.over)
