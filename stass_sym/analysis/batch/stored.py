"""Reading an atlas back from its folder."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...library import catalogue
from ...library.catalogue import Entry
from ...library.measure import Measure
from ...progress import counted
from ..report import Report
from ..restoring import restored
from .atlas import certificate_name
from .workers import Lost, spread

SECONDS = 600  # for one measure


def stored(folder: Path) -> list[Entry]:
    """The measures that have a certificate there."""
    return [entry for entry in catalogue.entries() if (folder / certificate_name(entry)).is_file()]


def _shown(entry: Entry, folder: Path, show: Callable[[Entry, Report], Any]) -> Any:
    try:
        return show(entry, restored((folder / certificate_name(entry)).read_bytes(), Measure(entry.id)))
    except InputError as error:
        return Lost(str(error))


def each_shown(folder: Path, show: Callable[[Entry, Report], Any], jobs: int | None) -> list[Any]:
    """What `show` makes of each stored report."""
    entries, found = stored(folder), []
    with closing(spread(partial(_shown, folder=folder, show=show), entries, SECONDS, jobs)) as results:
        for entry, (_, shown) in zip(counted(entries, "pages"), results, strict=True):
            if isinstance(shown, Lost):
                raise InputError(
                    f"{entry.id} cannot be shown: {shown.reason.rstrip('.')}."
                    f" `stass atlas {folder}` writes the certificates afresh."
                )
            found.append(shown)
    return found
