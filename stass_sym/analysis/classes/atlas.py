"""The atlas of the measures on K classes: a table of their properties, and a certificate for each."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from ...library import matrix_catalogue
from ...progress import counted
from ..batch.folder import Folder
from ..report import check
from ..saving import certificate
from ..table import PropertyTable


def write_atlas(path: Path, timeout: float, force: bool = False) -> None:
    ids, folder = [entry.id for entry in matrix_catalogue.entries()], Folder(path, force)
    folder.require_free(["README.md", *(f"{id}.json" for id in ids)])
    reports = {id: check(id, timeout=timeout, classes="all") for id in counted(ids, "measures")}
    tally = Counter(result.verdict for report in reports.values() for result in report)
    page = (
        f"# Measures on K classes\n\nWritten by `stass atlas`. Of {tally.total()} claims about every K,"
        f" {tally['proved']} are proved, {tally['refuted']} refuted and {tally['unknown']} open."
        " `stass verify` checks this folder, and `stass list --field classes` gives the formulas.\n\n"
    )
    table = PropertyTable(reports, transpose=True)
    files = {f"{id}.json": certificate(report) for id, report in reports.items()}
    folder.write(files | {"README.md": page + table.to_markdown()})
