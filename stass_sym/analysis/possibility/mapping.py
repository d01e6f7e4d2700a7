"""The map: every set of up to three core properties, and every implication from one to another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, permutations
from math import inf
from typing import Any, NamedTuple

from ...engine.budget import Clock
from ...engine.decide import QUICK
from ...library.properties import CORE
from ...progress import counted
from .answers import Impossibility, Witness, certificate_of, ids
from .question import examined, possible

# A question is a set of (id, verdict wanted), so a witness settles each subset of its own verdicts, and an
# impossibility each superset of its question.
Wanted = frozenset[tuple[str, str]]
KINDS = ("pairs", "triples", "implications")


def wanted(having: Iterable[str], lacking: Iterable[str] = ()) -> Wanted:
    return frozenset([*((id, "proved") for id in having), *((id, "refuted") for id in lacking)])


def questions(names: Iterable[str]) -> dict[str, list[Wanted]]:
    pairs, triples = (list(map(wanted, combinations(names, size))) for size in (2, 3))
    return dict(
        zip(KINDS, (pairs, triples, [wanted([p], [q]) for p, q in permutations(names, 2)]), strict=True)
    )


def named(question: Wanted, verdict: str) -> list[str]:
    return [id for id in CORE if (id, verdict) in question]


def _verdicts(witness: Witness) -> Wanted:
    return frozenset((result.id, result.verdict) for result in witness.report)


class Map(NamedTuple):
    names: tuple[str, ...]
    impossibilities: dict[Wanted, Impossibility]  # none holds another
    witnesses: list[Witness]
    unknown: list[Wanted]

    def certificate(self) -> str:
        return certificate_of([*self.impossibilities.values(), *self.witnesses], "whole")

    def to_dict(self) -> dict[str, Any]:
        found = {}
        for kind, own in questions(self.names).items():
            impossible = sum(any(map(one.issuperset, self.impossibilities)) for one in own)
            unknown = len(set(own).intersection(self.unknown))
            found[kind] = {
                "possible": len(own) - impossible - unknown,
                "impossible": impossible,
                "unknown": unknown,
            }
        return found


def _extended(witness: Witness, names: Iterable[str]) -> Witness:
    """With a verdict on each property."""
    measure, known = witness.report.measure, {result.id: result for result in witness.report}
    results = (known.get(id) or examined(measure, CORE[id], "whole", Clock(inf), QUICK) for id in names)
    return witness._replace(report=replace(witness.report, results=tuple(results)))


def _size(witness: Witness) -> int:
    """About what its proofs cost to check."""
    return 10 + witness.report.measure.term.order[0]


def _fewest(witnesses: list[Witness], settled: set[Wanted]) -> Iterator[Witness]:
    """Few and short ones that settle them all, each with only the verdicts that it is needed for."""
    reach = [(one, set(filter(_verdicts(one).issuperset, settled))) for one in witnesses]
    while settled:
        best, own = max(reach, key=lambda pair: len(pair[1] & settled) / _size(pair[0]))
        needed = frozenset().union(*(own & settled))
        results = sorted((x for x in best.report if (x.id, x.verdict) in needed), key=lambda x: x.verdict)
        yield best._replace(report=replace(best.report, results=tuple(results)))
        settled = settled - own


def the_map(names: Iterable[str] = CORE) -> Map:
    found = Map(tuple(names), {}, [], [])
    every = [one for own in questions(found.names).values() for one in own]
    verdicts: list[Wanted] = []
    for question in counted(every, "questions"):
        if any(map(question.issubset, verdicts)) or any(map(question.issuperset, found.impossibilities)):
            continue
        answer = possible(named(question, "proved"), lacking=named(question, "refuted"), timeout=None)
        if (clash := answer.impossibility) is not None:
            found.impossibilities[wanted(ids(clash.having), ids(clash.lacking))] = clash
        elif answer.witness is not None:
            found.witnesses.append(_extended(answer.witness, found.names))
            verdicts.append(_verdicts(found.witnesses[-1]))
    settled = {one for one in every if any(map(one.issubset, verdicts))}
    unknown = [
        one for one in every if one not in settled and not any(map(one.issuperset, found.impossibilities))
    ]
    return found._replace(witnesses=list(_fewest(found.witnesses, settled)), unknown=unknown)
