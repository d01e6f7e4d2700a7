"""A folder of generated files, which may hold other people's too. A manifest tells them apart."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...errors import InputError
from ...outputs import digest

MANIFEST, VERSION = ".manifest", 1


class Folder:
    def __init__(self, path: Path, force: bool = False, command: str = "atlas") -> None:
        self.path, self.force, self.command, self.digests = path, force, command, {}
        if (manifest := path / MANIFEST).exists():
            try:
                saved = json.loads(manifest.read_bytes())
                self.digests = dict(saved["files"].items())
                is_valid = saved["version"] == VERSION
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                is_valid = False
            if not is_valid or not all(re.fullmatch(r"(\w+/)?[\w-]+(\.\w+)?", name) for name in self.digests):
                self.digests = {}
                self._refuse(f"{manifest} is not a manifest of version {VERSION}.")

    def _refuse(self, cause: str) -> None:
        if not self.force:
            raise InputError(f"{cause} Move it away, name another folder, or replace it with --force.")

    def owns(self, name: str) -> bool:
        """Whether the file is as it was written."""
        file = self.path / name
        return (
            file.is_file() and not file.is_symlink() and digest(file.read_bytes()) == self.digests.get(name)
        )

    def require_free(self, names: Iterable[str]) -> None:
        for name in names:
            if ((file := self.path / name).exists() or file.is_symlink()) and not self.owns(name):
                self._refuse(f"{file} was not written by `stass {self.command}`, or has been changed since.")

    def write(self, files: Mapping[str, str], keep: Iterable[str] = ()) -> None:
        """Write some files, and remove those written before that are neither among them nor in `keep`."""
        self.require_free(files)
        try:
            for name in sorted(self.digests.keys() - {*files, *keep}):
                if self.owns(name):
                    (self.path / name).unlink()
                del self.digests[name]
            for name, text in files.items():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).unlink(missing_ok=True)  # it may be a link to a file elsewhere
                (self.path / name).write_bytes(text.encode())
                self.digests[name] = digest(text.encode())
        finally:
            saved = {"version": VERSION, "files": dict(sorted(self.digests.items()))}
            (self.path / MANIFEST).write_bytes(json.dumps(saved, indent=1).encode() + b"\n")
