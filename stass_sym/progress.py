"""How far long work has got, for an interface to show. Nothing here prints."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Stage:
    unit: str
    total: int
    done: int = 0


stages: list[Stage] = []  # those under way, outermost first


def counted(items: Collection[T], unit: str) -> Iterator[T]:
    """The items, as a stage of the work."""
    stages.append(stage := Stage(unit, len(items)))
    try:
        for stage.done, item in enumerate(items):
            yield item
    finally:
        stages.remove(stage)
