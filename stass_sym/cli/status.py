"""A line on the terminal that says how far a slow command has got."""

from __future__ import annotations

import sys
from threading import Event, Thread
from time import monotonic

from .. import progress

DELAY, REFRESH = 2.0, 0.25  # seconds


class StatusLine(Thread):
    """A thread of its own, so that it goes on during one long step. It must `end` before any other output."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.ended, self.started = Event(), monotonic()
        if sys.stderr.isatty():
            self.start()

    def run(self) -> None:
        if self.ended.wait(DELAY):
            return
        from tqdm import tqdm

        with tqdm(bar_format="{desc}", leave=False) as line:
            while not self.ended.is_set():
                counts = "".join(f"; {x.done} of {x.total} {x.unit} done" for x in progress.stages[:2])
                line.set_description_str(f"Working: {monotonic() - self.started:.0f} s{counts}")
                self.ended.wait(REFRESH)

    def end(self) -> None:
        self.ended.set()
        if self.is_alive():
            self.join()
