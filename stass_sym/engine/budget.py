"""Limits on a search. Work is counted in steps, so that results do not depend on the machine's speed."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import Any, TypeVar

from ..kernel.normal import interruption

T = TypeVar("T")
_deadline = ContextVar("deadline", default=inf)
_running: ContextVar[Clock] = ContextVar("running")


class OutOfTime(Exception):
    """The user's time limit has passed."""


class Clock:
    def __init__(self, seconds: float) -> None:
        self.end = min(monotonic() + seconds, _deadline.get())

    @property
    def left(self) -> float:
        return self.end - monotonic()

    def tick(self) -> None:
        if monotonic() > self.end:
            raise OutOfTime

    @contextmanager
    def overall(self) -> Iterator[None]:
        """No clock that is started meanwhile runs longer than this one."""
        token = _deadline.set(self.end)
        try:
            yield
        finally:
            _deadline.reset(token)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Let the clock stop the kernel's algebra too."""
        token, own = interruption.set(self.tick), _running.set(self)
        try:
            with collector_at_rest():
                yield
        finally:
            interruption.reset(token)
            _running.reset(own)


def running_clock() -> Clock:
    """For a library that cannot be interrupted, but can be given a time limit."""
    return _running.get(None) or Clock(inf)


class Allowance:
    """Seconds that several later searches share. They run down only while one is at work."""

    def __init__(self, seconds: float) -> None:
        self.left = seconds

    def spend(self, search: Callable[..., T], *arguments: Any) -> T:
        """The search takes a clock as its last argument."""
        found = search(*arguments, clock := Clock(self.left))
        self.left = clock.left
        return found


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
