"""Reading the text of a stored certificate, which must mean what it meant when its proofs were found.

No stored formula is refused for a sign of copying. One of format 1 is read literally: nothing in it is taken
for another language's way of writing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_format = ContextVar("format", default=0)


def is_stored() -> bool:
    return _format.get() > 0


def is_literal() -> bool:
    return _format.get() == 1


@contextmanager
def stored_in(version: int) -> Iterator[None]:
    token = _format.set(version)
    try:
        yield
    finally:
        _format.reset(token)
