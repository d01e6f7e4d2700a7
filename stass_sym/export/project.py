"""A folder that Coq can check by itself, and what became of each claim on the way there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..analysis.batch.folder import Folder
from ..analysis.batch.workers import Lost, spread
from ..certificate.verification import Verification, VerifiedFile, certificate_files, verify_file
from ..display import Displayed
from ..errors import InputError
from ..progress import counted
from .modules import Module
from .printing import Names

# Each row needs only the rows before it.
LIBRARY = (
    ("Vocabulary",),
    ("Syntax",),
    ("Signs", "Algebra", "Checker", "Functions"),
    ("Laws", "Crowded"),
    ("Slope",),
)
PREFIXES = {"library": "Stass", "proofs": "Proofs", "theorems": "Theorems"}
EXPORTED, NOT_EXPORTED = "exported", "not-exported"
SECONDS = 600  # to export one file
_HEADER = """\
# Written by stass_sym. Check it with: coq_makefile -f _CoqProject -o Makefile && make
# It needs Coq and its Interval library. A reader need look only at theorems/ and library/Vocabulary.v.
"""


class Outcome(NamedTuple):
    status: str
    theorem: str | None
    reason: str | None = None


class ExportedFile(NamedTuple):
    file: VerifiedFile
    module: str
    outcomes: tuple[Outcome, ...]  # one for each claim

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = self.file.to_dict() | {"module": self.module}
        for claim, outcome in zip(found["claims"], self.outcomes, strict=True):
            claim["coq"] = outcome._asdict()
        return found


@dataclass(frozen=True, repr=False)
class Exported(Displayed):
    topic = "coq"
    files: tuple[ExportedFile, ...]
    statuses: tuple[str, ...] = (EXPORTED, NOT_EXPORTED)

    @property
    def verification(self) -> Verification:
        """The kernel's own findings."""
        return Verification(tuple(one.file for one in self.files))

    @property
    def counts(self) -> dict[str, int]:
        found = [outcome.status for one in self.files for outcome in one.outcomes]
        return {status: found.count(status) for status in self.statuses}

    def to_dict(self) -> dict[str, Any]:
        return {
            "counts": self.verification.counts,
            "coq": self.counts,
            "files": [x.to_dict() for x in self.files],
        }


def library() -> dict[str, str]:
    theories = files("stass_sym.export") / "theories"
    return {
        f"library/{x}.v": (theories / f"{x}.v").read_text(encoding="utf-8") for row in LIBRARY for x in row
    }


def _exported(file: VerifiedFile, name: str, outcomes: Iterable[Outcome]) -> ExportedFile:
    """Without the evidence, which would be checked again on its way between processes."""
    claims = tuple(claim._replace(evidence=()) for claim in file.claims)
    return ExportedFile(replace(file, claims=claims), name, tuple(outcomes))


def _translate(task: tuple[Path, str]) -> tuple[ExportedFile, dict[str, str]] | InputError | OSError:
    try:
        module = Module(verify_file(task[0]), task[1])
    except (InputError, OSError) as error:
        return error
    outcomes = [Outcome(EXPORTED if x.theorem else NOT_EXPORTED, x.theorem, x.reason) for x in module.exports]
    return _exported(module.file, module.name, outcomes), module.sources()


def translate(paths: Sequence[str | PathLike[str]], jobs: int | None) -> tuple[Exported, dict[str, str]]:
    """The outcomes, and the text of each file of the folder."""
    names, certificates = Names(), dict.fromkeys(certificate_files(*paths))
    # In lower case, since some file systems do not tell the cases apart.
    tasks = [(path, names.of(path, path.stem.lower().replace("'", "_"))) for path in certificates]
    found, sources = [], library()
    with closing(spread(_translate, tasks, SECONDS, jobs)) as results:
        for (path, name), (_, result) in zip(counted(tasks, "files"), results, strict=True):
            if isinstance(result, Exception):
                raise result
            if isinstance(result, Lost):
                file = verify_file(path)
                result = (
                    _exported(file, name, [Outcome(NOT_EXPORTED, None, result.reason)] * len(file.claims)),
                    {},
                )
            found.append(result[0])
            sources |= result[1]
    lines = [*(f"-Q {folder} {prefix}" for folder, prefix in PREFIXES.items()), *sources]
    return Exported(tuple(found)), sources | {"_CoqProject": _HEADER + "\n".join(lines) + "\n"}


def export(
    *paths: str | PathLike[str], to: str | PathLike[str], force: bool = False, jobs: int | None = None
) -> Exported:
    """Write certificates, or folders of them, as a Coq project, in place of any earlier one."""
    if (target := Path(to)).exists() and not target.is_dir():
        raise InputError(f"{target} is a file. Name a folder.")
    folder = Folder(target, force, "coq")
    folder.require_free([*library(), "_CoqProject"])
    found, sources = translate(paths, jobs)
    folder.write(sources)
    return found
