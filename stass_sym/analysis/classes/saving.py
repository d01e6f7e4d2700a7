"""Results on K classes as a certificate file. `certificate/matrices.py` checks it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...certificate.packing import Packer
from ...engine.verdict import Verdict
from ..saving import file_text
from .results import MatrixResult, assume_key


def _proof(verdict: Verdict, size: Any, packer: Packer) -> dict[str, Any]:
    if verdict.general is None:
        return {"steps": [packer.step(theorem.proof) for theorem in verdict.written_out[size]]}
    lines = [
        [rule, depth, packer.term(subject), *([*map(packer.term, x)] for x in terms), by and packer.step(by)]
        for rule, depth, subject, *terms, by in verdict.general.lines
    ]
    return {"lines": lines}


def _entries(result: MatrixResult, packer: Packer) -> Iterator[dict[str, Any]]:
    """Each K for which an open claim is proved has an entry of its own."""
    subject = result.stated.saved if result.stated else {"property": result.id}

    def proved(size: Any) -> dict[str, Any]:
        entry = {"classes": size, "verdict": "proved"} | ({"vacuous": True} if result.vacuous else {})
        return subject | entry | {"proofs": [_proof(verdict, size, packer) for verdict in result.verdicts]}

    entry = subject | {"classes": result.classes, "verdict": result.verdict}
    if (found := result.counterexample) is not None:
        conclusions = [one.conclusion for one in result.definition.statements]
        instance: dict[str, Any] = {"comparison": conclusions.index(found.claim.statement.conclusion)}
        instance |= {"named": found.placing.named, "permutation": found.placing.permutation}
        instance["counts"] = {v.value: x for v, x in found.assignment.items()}
        entry |= {"counterexample": found.to_dict(), "instance": instance}
    yield proved(result.classes) if result.verdict == "proved" else entry
    yield from map(proved, result.proved_for)


def matrix_file(results: Sequence[Any]) -> str:
    first = results[0]
    head = ({} if first.stated else {"measure": first.measure.to_dict()}) | {"over": first.over}
    packer = Packer()
    entries = [entry for result in results for entry in _entries(result, packer)]
    return file_text(head | assume_key(first.condition), entries, packer)
