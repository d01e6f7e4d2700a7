"""Counts from a test suite's coverage, as fault localisers save it. The failed tests are the base set."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from ...errors import InputError
from .counting import Counts, attribute_columns
from .delimited import Header, count_rows

_OUTCOMES = {"-": "1", "+": "0"}


def _check_base(base: Any) -> None:
    if base is not None and str(base).lower() != "failed":
        raise InputError("in a coverage file the base set is the failed tests: leave out --base")


def _with_flags(lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and line[-1] not in _OUTCOMES:
            raise InputError(f"line {number} does not end in + or -, as a row of GZoltar's matrix does")
        yield line and f"{line[:-1]}{_OUTCOMES[line[-1]]}\n"


def count_gzoltar(lines: Iterator[str], spectra: list[str] | None, base: Any, ignore: list[Any]) -> Counts:
    """A row of 0s and 1s for each test, then - if it failed and + if not. `spectra` names the columns."""
    _check_base(base)
    rows = _with_flags(lines)
    first = list(islice(rows, 50))
    width = next((len(row.split()) - 1 for row in first if row), 0)
    names = [str(j + 1) for j in range(width)] if spectra is None else list(filter(None, spectra))
    names = names[1:] if names[:1] == ["name"] else names
    if len(names) != width:
        raise InputError(f"the matrix has {width} columns, but the spectra file beside it names {len(names)}")
    return count_rows(chain(first, rows), Header(0, " ", [*names, "failed"]), width, ignore)


def _section(lines: Iterator[tuple[int, str]], until: str) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        if line == until:
            return
        if line:
            yield number, line
    raise InputError(f"there is no line {until}: a TCM file has #tests, #uuts and #matrix, in that order")


def count_tcm(text: Iterator[str], base: Any, ignore: list[Any]) -> Counts:
    """Lists of tests and of units, then a row for each test with pairs of a unit's index and a count."""
    _check_base(base)
    lines = enumerate(map(str.strip, text), 1)
    list(_section(lines, "#tests"))
    failed = []
    for number, line in _section(lines, "#uuts"):
        if not (outcome := re.search(r"\s(PASSED|FAILED|ERROR)(?!\S)", line)):
            raise InputError(f"line {number} does not say whether its test PASSED or FAILED")
        failed.append(outcome[1] != "PASSED")
    names = [
        re.sub(r"(\s+\|\s*\d+)+$", "", line) for _, line in _section(lines, "#matrix")
    ]  # | marks a fault
    found, rows = np.zeros((2, len(names)), np.int64), 0
    for number, line in lines:  # an empty row is a test that ran nothing
        if line:
            if rows >= len(failed):
                raise InputError(f"line {number} is a row too many, as there are {len(failed)} tests")
            try:
                units, counts = np.loadtxt([line], np.uint64, comments=None, ndmin=1).reshape(-1, 2).T
            except ValueError:
                raise InputError(f"line {number} is not pairs of a unit's index and a count") from None
            if units.max() >= len(names):
                raise InputError(f"line {number} has unit {units.max()}, but the last is {len(names) - 1}")
            found[int(not failed[rows]), units[counts > 0]] += 1
        rows += 1
    if rows < len(failed):
        raise InputError(f"there are {len(failed)} tests, but only {rows} rows in the matrix")
    kept = attribute_columns(names, ignore, None)
    return Counts([names[j] for j in kept], sum(failed), failed.count(False), *found[:, kept])
