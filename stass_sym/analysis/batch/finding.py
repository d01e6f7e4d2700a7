"""`find`: the catalogue's measures that have some properties, from the index that the atlas leaves."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...display import Displayed
from ...errors import InputError
from ...library import catalogue
from ...library.properties import CORE, lookup

INDEX, VERSION = Path(__file__).with_name("verdicts.json"), 1


def index_text(certificates: Mapping[str, Mapping[str, Any]]) -> str:
    """For each measure, the initials of its verdicts on the core properties, and its near misses."""

    def initial(result: Mapping[str, Any]) -> str:
        return "v" if result.get("vacuous") else result["verdict"][0]

    rows = []
    for id, certificate in certificates.items():
        results = {result["property"]: result for result in certificate["results"]}
        near = {p: result["holds_if"] for p, result in results.items() if "holds_if" in result}
        rows.append(f'  "{id}": {json.dumps(["".join(initial(results[p]) for p in CORE), near])}')
    head = f'{{\n "version": {VERSION},\n "properties": {json.dumps(list(CORE))},\n "measures": {{\n'
    return head + ",\n".join(rows) + "\n }\n}\n"


@dataclass(frozen=True, repr=False)
class Found(Displayed):
    """Catalogue ids, in the catalogue's order. Iterating gives the `matches`."""

    topic = "finding"
    having: tuple[str, ...]
    lacking: tuple[str, ...]
    matches: list[str]
    near_misses: dict[str, dict[str, str]]  # would match but for properties that hold under these conditions
    undecided: list[str]  # might match: a verdict is unknown
    vacuous: list[str]  # would match but that a property holds only for want of an instance

    def __iter__(self) -> Iterator[str]:
        return iter(self.matches)

    def __len__(self) -> int:
        return len(self.matches)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"having": list(self.having), "lacking": list(self.lacking)}


def _ids(names: Iterable[Iterable[str] | str]) -> tuple[str, ...]:
    texts = [text for item in names for text in ([item] if isinstance(item, str) else item)]
    return tuple(dict.fromkeys(lookup(name).id for text in texts for name in text.split(",") if name.strip()))


def find(*having: Iterable[str] | str, lacking: Iterable[str] | str = (), field: str | None = None) -> Found:
    """The catalogue's measures that have some core properties and lack others, on whole tables."""
    wanted = dict.fromkeys(yes := _ids(having), "p") | dict.fromkeys(no := _ids([lacking]), "r")
    if not wanted:
        raise InputError("Name a property, such as monotone. `stass properties` lists them.")
    if both := [id for id in yes if id in no]:
        raise InputError(f"{both[0]} is asked for and also ruled out.")
    index = json.loads(INDEX.read_bytes())
    found = Found(yes, no, [], {}, [], [])
    for entry in catalogue.search(field=field):
        initials, near = index["measures"].get(entry.id, ("u" * len(CORE), {}))
        verdicts = dict(zip(index["properties"], initials, strict=True))
        wrong = [id for id in wanted if verdicts[id] != wanted[id]]
        if not wrong:
            found.matches.append(entry.id)
        elif all(verdicts[id] == "u" for id in wrong):
            found.undecided.append(entry.id)
        elif all(verdicts[id] == "v" and id in yes for id in wrong):
            found.vacuous.append(entry.id)
        elif all(id in near for id in wrong):
            found.near_misses[entry.id] = {id: near[id] for id in wrong}
    return found
