"""Limits on a search. Work is counted in steps, so that results do not depend on the machine's speed."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from ..kernel.normal import interruption


class OutOfTime(Exception):
    """The user's time limit has passed."""


class Clock:
    def __init__(self, seconds: float) -> None:
        self.end = monotonic() + seconds

    @property
    def left(self) -> float:
        return self.end - monotonic()

    def tick(self) -> None:
        if monotonic() > self.end:
            raise OutOfTime

    @contextmanager
    def running(self) -> Iterator[None]:
        """Let the clock stop the kernel's algebra too."""
        token = interruption.set(self.tick)
        try:
            with collector_at_rest():
                yield
        finally:
            interruption.reset(token)


@contextmanager
def collector_at_rest() -> Iterator[None]:
    """The search leaves little cyclic garbage, but many live terms for the collector to walk."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
