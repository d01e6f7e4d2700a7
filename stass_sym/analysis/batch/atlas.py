"""The atlas: a certificate for every measure of the catalogue, and derivations for the papers' measures."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.decide import CLASSICAL, SHORTLISTING
from ...engine.examiner import Examiner
from ...library import catalogue
from ...library.axioms import DISTANCES
from ...library.catalogue import Entry
from ...library.properties import CORE
from ...progress import counted
from ..classes.atlas import write_atlas
from ..equivalence.rank_classes import RankClass, classes
from ..possibility.mapping import Map, the_map
from ..report import check
from ..saving import certificate
from .finding import INDEX, index_text
from .folder import Folder
from .inequalities import Diagrams, diagrams
from .workers import Lost, spread

CLASSES, INEQUALITIES, INEQUALITY_PROOFS = "classes.md", "inequalities.md", "inequalities.json"
MAP, MAP_PROOFS = "map.md", "map.json"
_OVERALL = (CLASSES, INEQUALITIES, INEQUALITY_PROOFS)  # written only when every measure is checked
HOME = Path(__file__).resolve().parents[3] / "proofs"  # in a checkout of the source


def certificate_name(entry: Entry) -> str:
    return f"certificates/{entry.id}.json"


def derivation_name(entry: Entry) -> str:
    return f"derivations/{entry.id}.tex"


def _names(entry: Entry) -> list[str]:
    return [certificate_name(entry), *([derivation_name(entry)] if entry.paper else [])]


def _pages(entry: Entry, timeout: float) -> dict[str, str]:
    report = check(entry.id, timeout=timeout)
    # z3 and the longest search take minutes over three sets, and add nothing here.
    examiner = Examiner(report.measure, timeout=timeout, schedule=(*SHORTLISTING, CLASSICAL))
    distances = () if entry.distance else tuple(map(examiner.verdict, DISTANCES))
    distances = tuple(result for result in distances if result or result.verdict != "proved")
    pages = {certificate_name(entry): certificate(replace(report, distances=distances))}
    return pages | ({derivation_name(entry): report.to_latex(full=True)} if entry.paper else {})


class Atlas(NamedTuple):
    certificates: dict[Entry, dict[str, Any]]
    failures: dict[str, str]  # the measures that could not be checked, and why

    def to_dict(self) -> dict[str, Any]:
        every = [(e.id, r) for e, found in self.certificates.items() for r in found["results"]]
        results = [(id, r) for id, r in every if r["property"] in CORE]
        verdicts = Counter(r["verdict"] for _, r in results)
        return {
            "measures": len(self.certificates),
            "claims": len(results),
            "proved": verdicts["proved"],
            "resting_on_z3": sum(r["verdict"] == "proved" and r["checked_by"] == "z3" for _, r in results),
            "refuted": verdicts["refuted"],
            "near_misses": sum("holds_if" in r for _, r in results),
            "unknown": [[id, r["property"]] for id, r in results if r["verdict"] == "unknown"],
            "metrics": Counter(r["verdict"] for _, r in every if r["property"] not in CORE),
            "failures": self.failures,
        }


def regenerate(
    path: Path,
    front_page: Callable[[Atlas], str],
    classes_page: Callable[[list[RankClass]], str],
    inequalities_page: Callable[[Diagrams], str],
    only: Iterable[str],
    timeout: float,
    jobs: int | None,
    force: bool = False,
) -> Atlas:
    """Check every measure or `only` some, keeping the rest as they are. Nothing is written until the end."""
    folder, entries = Folder(path, force), catalogue.entries()
    chosen = list(dict.fromkeys(map(catalogue.lookup, only))) or entries
    folder.require_free(["README.md", *_OVERALL, *(name for entry in chosen for name in _names(entry))])
    folder.require_free([MAP, MAP_PROOFS] if chosen is entries else [])  # they are written next
    path.mkdir(parents=True, exist_ok=True)
    files: dict[str, str] = {}
    failures = {}
    with closing(spread(partial(_pages, timeout=timeout), chosen, timeout * len(CORE) + 60, jobs)) as checked:
        for entry, (_, pages) in zip(counted(chosen, "measures"), checked, strict=True):
            if isinstance(pages, Lost):
                failures[entry.id] = pages.reason
            else:
                files |= pages
    if chosen is entries:
        files[CLASSES] = classes_page(classes(timeout=timeout))
        ordered = diagrams(timeout=timeout)
        files |= {INEQUALITIES: inequalities_page(ordered), INEQUALITY_PROOFS: certificate(ordered)}
        write_atlas(path / "matrices", timeout, force)
    names = [*_OVERALL, MAP, MAP_PROOFS, *(name for entry in entries for name in _names(entry))]
    kept = [name for name in names if name not in files and folder.owns(name)]
    texts = files | {name: (path / name).read_text("utf-8") for name in kept}
    certificates = {e: json.loads(texts[name]) for e in entries if (name := certificate_name(e)) in texts}
    atlas = Atlas(certificates, failures)
    folder.write(files | {"README.md": front_page(atlas)}, kept)
    if path.resolve() == HOME and HOME.with_name("pyproject.toml").exists():
        INDEX.write_bytes(index_text({entry.id: found for entry, found in certificates.items()}).encode())
    return atlas


def write_map(path: Path, page: Callable[[Map], str], force: bool = False) -> Map:
    """The map of the core properties, leaving the rest as it is."""
    folder = Folder(path, force)
    folder.require_free([MAP, MAP_PROOFS])
    path.mkdir(parents=True, exist_ok=True)
    found = the_map(CORE)
    folder.write({MAP: page(found), MAP_PROOFS: found.certificate()}, list(folder.digests))
    return found
