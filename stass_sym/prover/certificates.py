"""A report as a certificate file, which `verification` checks again without a search."""

from __future__ import annotations

import json
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..kernel.terms import TRUE
from ..outputs import write_file
from ..theory.measure import Measure
from ..theory.selection import resolve, source
from .packing import Packer

if TYPE_CHECKING:
    from .report import Report
    from .results import Result

FORMAT, VERSION = "stass-certificate", 1


def _proofs(result: Result, packer: Packer) -> list[dict[str, Any]]:
    """One for each statement of the property."""
    return [
        {"scope": outcome.scope, "step": packer.step(outcome.proof)}
        | ({} if outcome.claim.condition is TRUE else {"given": packer.term(outcome.claim.condition)})
        for outcome in result.outcomes
        if outcome.proof
    ]


def _entry(result: Result, packer: Packer) -> dict[str, Any]:
    """Only what can be verified: an unknown verdict is left bare."""
    stated = result.to_dict()
    keys = ("verdict", "scope", "checked_by", "vacuous", "counterexample", "holds_if")
    entry = {"property": source(result.definition)} | {key: stated[key] for key in keys if key in stated}
    if proved := result if result.verdict == "proved" else result.near_miss:
        entry |= {"checked_by": proved.checked_by, "proofs": _proofs(proved, packer)}
    return entry | ({"negation": _entry(result.negation, packer)} if result.negation else {})


def _reads_back(result: Result, measure: Measure) -> bool:
    try:
        return resolve(source(result.definition), measure).statements == result.definition.statements
    except InputError:
        return False


def certificate(report: Report) -> str:
    """The text of the file: JSON, with a line for each result."""
    measure = Measure.from_dict(report.measure.to_dict())
    if unnamed := [result.id for result in report if not _reads_back(result, measure)]:
        raise InputError(
            f"{unnamed[0]!r} cannot be saved, as a certificate names each property by its id or its text."
            ' Write it as text, such as "f(tp+1, fp, fn-1, tn) > f(tp, fp, fn, tn)".'
        )
    packer, stated = Packer(), report.to_dict()
    head = {"format": FORMAT, "version": VERSION, "measure": report.measure.to_dict(), "over": report.over}
    head |= {"assume": stated["assume"]} if "assume" in stated else {}
    results = ",\n".join(f"  {json.dumps(_entry(result, packer))}" for result in report)
    lines = [f' "{key}": {json.dumps(value)}' for key, value in head.items()]
    lines.append(f' "results": [\n{results}\n ]')
    for key, table in (("terms", packer.terms), ("steps", packer.steps)):
        lines.append(f' "{key}": {json.dumps(table, separators=(",", ":"))}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def save(report: Report, path: str | PathLike[str], *, force: bool = False) -> None:
    """Write a report's proofs and counterexamples to a file that `verify` can check.

    A file that stass did not write is replaced only with `force`.
    """
    write_file(Path(path), certificate(report), force)
