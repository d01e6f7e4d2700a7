"""Results as a certificate file, which `verification` checks again without a search."""

from __future__ import annotations

import json
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..certificate.formats import FORMAT, VERSION
from ..certificate.packing import Packer
from ..engine.results import Result, assume_key, spelling
from ..errors import InputError
from ..kernel.terms import TRUE
from ..library.measure import Measure
from ..library.selection import resolve, source
from ..outputs import write_file
from ..syntax.printing import to_text
from .report import Report


def _proofs(result: Result, packer: Packer) -> dict[str, Any]:
    """One for each statement of the property."""
    proofs = []
    for verdict in result.verdicts:
        assert verdict.proof is not None
        proof = {"scope": verdict.scope, "step": packer.step(verdict.proof)}
        conditions = {"assumed": verdict.claim.condition, "given": verdict.claim.given}
        proof |= {key: packer.term(c) for key, c in conditions.items() if c is not TRUE}
        proofs.append(
            proof | ({"witness": list(map(packer.term, verdict.witness))} if verdict.witness else {})
        )
    return {"checked_by": result.checked_by, "proofs": proofs}


def result_entry(result: Result, subject: dict[str, Any], packer: Packer) -> dict[str, Any]:
    """Only what can be verified: an unknown verdict is left bare."""
    entry = subject | {"verdict": result.verdict}
    if result.verdict == "proved":
        entry |= {"scope": result.scope} | ({"vacuous": True} if result.vacuous else {})
        return entry | _proofs(result, packer)
    if result.counterexample is not None:
        entry["counterexample"] = result.counterexample.to_dict()
    if (near := result.near_miss) is not None and near.instance is not None:
        entry |= {
            "holds_if": to_text(near.given, spelling(near.notation)),
            "instance": near.instance.to_dict(),
        }
        entry |= _proofs(near, packer)
    return (
        entry
        if result.negation is None
        else entry | {"negation": result_entry(result.negation, subject, packer)}
    )


def as_a_property(result: Result, measure: Measure) -> dict[str, Any]:
    """By its id or its text, from which it must read back."""
    try:
        if resolve(text := source(result.definition), measure).statements == result.definition.statements:
            return {"property": text} | ({"negated": True} if result.negated else {})
    except InputError:
        pass
    raise InputError(
        f"{result.id!r} cannot be saved, as a certificate names each property by its id or its text."
        ' Write it as text, such as "f(tp+1, fp, fn-1, tn) > f(tp, fp, fn, tn)".'
    )


def certificate(found: Any) -> str:
    """The text of the file: JSON, with a line for each result."""
    if hasattr(found, "certificate"):  # an answer on all measures
        return found.certificate()
    results = [found] if isinstance(found, Result) else list(getattr(found, "results", ()))
    if not results:
        raise InputError("There is nothing to save: no claim was settled by a proof or a counterexample.")
    if results[0].space.kind == "matrices":
        from .classes.saving import matrix_file

        return matrix_file(results)
    packer, head = Packer(), dict[str, Any](over=results[0].over)
    if isinstance(found, Report):
        measure = Measure.from_dict(found.measure.to_dict())
        head = {"measure": found.measure.to_dict()} | head | assume_key(found.condition, measure.notation)
        results += found.distances
        subjects = [as_a_property(result, measure) for result in results]
    elif (stated := getattr(found, "stated", None)) is not None:
        head |= assume_key(found.condition)
        where = {name: measure.to_dict() for name, measure in stated.measures.items()}
        options = {"params": list(stated.params), "notation": stated.notation}
        subjects = [{"statement": found.id, "where": where} | options]
    else:
        results = [replace(result, remedies=None) for result in results]
        subjects = [{"claims": [packer.claim(v.claim) for v in result.verdicts]} for result in results]
    return file_text(
        head, [result_entry(*pair, packer) for pair in zip(results, subjects, strict=True)], packer
    )


def file_text(head: dict[str, Any], entries: list[dict[str, Any]], packer: Packer) -> str:
    head = {"format": FORMAT, "version": VERSION} | head
    lines = [f' "{key}": {json.dumps(value)}' for key, value in head.items()]
    lines.append(' "results": [\n' + ",\n".join(f"  {json.dumps(entry)}" for entry in entries) + "\n ]")
    for key, table in (("terms", packer.terms), ("steps", packer.steps)):
        lines.append(f' "{key}": {json.dumps(table, separators=(",", ":"))}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def save(report: Any, path: str | PathLike[str], *, force: bool = False) -> None:
    """Write a result's proofs and counterexamples to a file that `verify` can check.

    A file that stass did not write is replaced only with `force`.
    """
    write_file(Path(path), certificate(report), force)
