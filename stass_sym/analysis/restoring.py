"""A certificate of a measure's properties as a report again, to be shown without being proved anew."""

from __future__ import annotations

import json
from dataclasses import replace
from math import inf
from typing import Any

from ..certificate.formats import VERSION
from ..certificate.packing import Unpacker
from ..certificate.verification import REJECTED, replay
from ..engine.examiner import Examiner
from ..engine.near_misses import in_cells
from ..engine.results import Instance, Result
from ..engine.verdict import Verdict
from ..errors import InputError
from ..kernel.terms import TRUE
from ..kernel.theorems import Theorem
from ..library.measure import Measure
from ..library.selection import resolve
from ..logic import assignments
from ..logic.claims import Claim
from ..syntax.reading import read_condition
from .report import Report


def _result(entry: dict[str, Any], examiner: Examiner, rows: Unpacker) -> Result:
    (measure,), over = examiner.measures, examiner.over
    definition = resolve(entry["property"], measure)
    claims = examiner.claims(definition)
    bare = Result((measure,), definition, tuple(Verdict(claim, over) for claim in claims))

    def proved(claim: Claim, proof: dict[str, Any]) -> Verdict:
        claim = claim._replace(given=rows.term(proof["given"]) if "given" in proof else TRUE)
        theorem = Theorem(claim.sequent(proof["scope"]), rows.step(proof["step"]))
        return Verdict(claim, over, theorem, proof["scope"], vacuous=bool(entry.get("vacuous")))

    def instances(key: str, truth: bool) -> list[Instance]:
        read = ((claim, assignments.read(claim, entry[key])) for claim in claims)
        return [Instance(claim, at) for claim, at in read if at and claim.truth_at(at, over, truth)]

    proofs = tuple(map(proved, claims, entry.get("proofs", ())))
    examiner.known |= {verdict.claim: verdict for verdict in proofs}
    if entry["verdict"] != "refuted":
        return replace(bare, verdicts=proofs or bare.verdicts)
    near_miss = negation = None
    if "holds_if" in entry:
        given = read_condition(entry["holds_if"], None, tuple(v.value[1:] for v in measure.parameters))
        given = given if bare.notation == "naish" else in_cells(given)
        near_miss = replace(bare, verdicts=proofs, given=given, instance=instances("instance", True)[0])
    if "negation" in entry:
        negation = _result(entry["negation"], examiner.negated, rows)
    for found in instances("counterexample", False):
        examiner.known[found.claim] = Verdict(found.claim, over, counterexample=found.assignment)
    return replace(examiner.examine(definition), remedies=lambda: (near_miss, negation))


def restored(data: bytes, measure: Measure) -> Report:
    """The report on this measure that the atlas stored. Nothing is restored that does not verify."""
    for claim in replay(data).claims:
        if claim.status == REJECTED:
            raise InputError(f"its certificate of {claim.property} is rejected: {claim.reason}")
    saved = json.loads(data)
    if saved["version"] != VERSION:
        raise InputError("its certificate is in an older format")
    is_plain = not saved.get("assume") and not any(entry.get("negated") for entry in saved["results"])
    if saved.get("measure") != measure.to_dict() or saved["over"] != "whole" or not is_plain:
        raise InputError("its certificate is not of the catalogue's formula on all whole tables")
    examiner, rows = Examiner(measure, timeout=inf), Unpacker(saved["terms"], saved["steps"])
    return Report(measure, "whole", TRUE, tuple(_result(x, examiner, rows) for x in saved["results"]))
