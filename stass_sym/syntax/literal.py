"""Reading text literally, as it was read for a certificate of format 1.

Such a file holds its formula as typed, and its proofs are about the literal reading. So nothing in it may be
refused as a sign of copying, or be taken for another language's way of writing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_literal = ContextVar("literal", default=False)
is_literal = _literal.get


@contextmanager
def literally(wanted: bool) -> Iterator[None]:
    token = _literal.set(wanted)
    try:
        yield
    finally:
        _literal.reset(token)
