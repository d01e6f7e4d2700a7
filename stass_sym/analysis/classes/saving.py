"""Results on K classes as a certificate file. `certificate/matrices.py` checks it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...certificate.formats import FORMAT, VERSION
from ...certificate.packing import Packer
from ...errors import InputError
from ...kernel.terms import TRUE
from ...library.matrix_measure import MatrixMeasure
from ...library.matrix_properties import MatrixProperty
from ...logic.matrices import MatrixClaim
from ...syntax.sums import matrix_text
from ..saving import file_text
from .results import MatrixResult


def _proof(result: MatrixResult, claim: MatrixClaim, size: Any, packer: Packer) -> dict[str, Any]:
    if (verdicts := result.findings.written_out.get((claim, size))) is not None and not result.vacuous:
        return {"steps": [packer.step(verdict.proof) for verdict in verdicts.values() if verdict.proof]}
    lines = [
        [
            rule,
            depth,
            packer.term(subject),
            *([*map(packer.term, x)] for x in terms),
            proof and packer.step(proof),
        ]
        for rule, depth, subject, *terms, proof in result.findings.general[claim].lines
    ]
    return {"lines": lines}


def _entries(result: MatrixResult, packer: Packer) -> Iterator[dict[str, Any]]:
    """Each K for which an open claim is proved has an entry of its own."""
    definition, found = result.definition, result.findings
    subject = {"property": definition.id} if isinstance(definition, MatrixProperty) else definition.saved

    def proved(size: Any) -> dict[str, Any]:
        entry = (
            subject | {"classes": size, "verdict": "proved"} | ({"vacuous": True} if found.vacuous else {})
        )
        return entry | {"proofs": [_proof(result, claim, size, packer) for claim in found.claims]}

    entry = subject | {"classes": result.classes, "verdict": result.verdict}
    if (failure := found.failure) is not None:
        instance = {"comparison": found.claims.index(failure.claim), "named": failure.placing.named}
        instance["permutation"] = failure.placing.permutation
        instance["counts"] = {v.value: x for v, x in failure.assignment.items()}
        entry |= {"counterexample": {"matrices": failure.matrices}, "instance": instance}
    yield proved(result.classes) if result.verdict == "proved" else entry
    yield from map(proved, result.proved_for)


def certificate(results: Sequence[MatrixResult], measure: MatrixMeasure | None = None) -> str:
    if not results:
        raise InputError("There is nothing to save: no claim was settled by a proof or a counterexample.")
    head: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    if measure is None and isinstance(results[0].definition, MatrixProperty):
        raise InputError("Save the whole report, which has the measure that the property is about.")
    head |= ({} if measure is None else {"measure": measure.to_dict()}) | {"over": "whole"}
    head |= {} if results[0].condition is TRUE else {"assume": matrix_text(results[0].condition)}
    packer = Packer()
    return file_text(head, [entry for result in results for entry in _entries(result, packer)], packer)
